//! Products in which 0 wins against infinity and NaN. Each shape is a function of the module: written in place,
//! its two comparisons and two selections would double the size of a Direct3D 9 shader.

use shader_common::ScalarType::F32;
use spirv_types::{builder::Id, spirv::Op};

use super::Emitter;
use crate::back::spirv::value::Value;

/// What is done with the guarded factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    ByLane,
    Dot,
}

impl Product {
    fn result_width(self, width: u8) -> u8 {
        if self == Self::Dot { 1 } else { width }
    }
}

/// The functions that the code calls: by kind of product, then by width less 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ZeroProducts([[Option<Id>; 4]; 2]);

impl Emitter {
    pub fn zero_product(&mut self, product: Product, [a, b]: [Value; 2]) -> Value {
        let known = &mut self.zero_products.0[product as usize][usize::from(a.width - 1)];
        let function = *known.get_or_insert_with(|| self.module.id());
        self.op(
            Op::FunctionCall,
            F32,
            product.result_width(a.width),
            &[function.0, a.word(), b.word()],
        )
    }

    pub(super) fn define_zero_products(&mut self) {
        let ZeroProducts(functions) = self.zero_products;
        for (product, by_width) in [Product::ByLane, Product::Dot].into_iter().zip(functions) {
            for (width, function) in (1..).zip(by_width) {
                if let Some(function) = function {
                    self.define_zero_product(function, product, width);
                }
            }
        }
    }

    /// Some drivers know this form, and make one instruction of it.
    fn define_zero_product(&mut self, function: Id, product: Product, width: u8) {
        let factor = self.ty(F32, width);
        let result_width = product.result_width(width);
        let returned = self.ty(F32, result_width);
        self.module.begin_function(function, returned, &[factor, factor]);
        let a = self.op(Op::FunctionParameter, F32, width, &[]);
        let b = self.op(Op::FunctionParameter, F32, width, &[]);
        let body = self.module.id();
        self.begin_block(body);

        let zero = self.constant_like(a, 0);
        let factors = [(a, b), (b, a)].map(|(kept, other)| {
            let is_lost = self.compare(Op::FOrdEqual, other, zero);
            self.select(is_lost, zero, kept).word()
        });
        let op = if product == Product::Dot {
            Op::Dot
        } else {
            Op::FMul
        };
        let result = self.op(op, F32, result_width, &factors);
        self.code(Op::ReturnValue, &[result.word()]);
        self.module.end_function();
    }
}
