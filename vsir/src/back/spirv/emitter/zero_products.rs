//! Products in which 0 wins against infinity and NaN.
//!
//! Written in place, their two comparisons and two selections would double the size of a Direct3D 9 shader. So
//! they are calls of three functions, and every vector is widened to four lanes. A driver inlines the calls, and
//! drops the lanes that nobody reads.

use shader_common::ScalarType::F32;
use spirv_types::{
    builder::Id,
    spirv::{GlslStd450Op as Glsl, Op},
};

use super::Emitter;
use crate::{
    back::spirv::value::{Lane, Lanes, Value},
    ir::{Mask, Swizzle},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Function {
    ScalarMultiplyAdd,
    MultiplyAdd,
    Dot,
}

impl Function {
    const ALL: [Self; 3] = [Self::ScalarMultiplyAdd, Self::MultiplyAdd, Self::Dot];

    /// The lanes of each parameter, and of the result.
    fn widths(self) -> (u8, u8) {
        match self {
            Self::ScalarMultiplyAdd => (1, 1),
            Self::MultiplyAdd => (4, 4),
            Self::Dot => (4, 1),
        }
    }
}

/// The ids of the functions that the code calls.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ZeroProducts([Option<Id>; Function::ALL.len()]);

/// Four lanes: these at their positions, and elsewhere whatever `filler` gives for the position.
#[inline]
fn spread(lanes: &Lanes, positions: Mask, filler: impl Fn(u8) -> Lane) -> Lanes {
    let mut all = [filler(0), filler(1), filler(2), filler(3)];
    for (position, &lane) in positions.lanes().zip(lanes.repeated()) {
        all[usize::from(position)] = lane;
    }
    Lanes::pick(&all, Swizzle::IDENTITY, Mask::ALL)
}

/// Four lanes that are cheap to assemble: at best a vector that is there already.
#[inline]
fn widened(lanes: &Lanes, positions: Mask) -> Lanes {
    let first = lanes.repeated()[0];
    match first.width() {
        _ if positions == Mask::ALL => *lanes,
        _ if lanes.is_splat() => Lanes::splat(first, 4),
        4 => spread(lanes, positions, |position| first.value().lane(position)),
        _ if lanes.as_whole(F32).is_some() => spread(lanes, positions, |_| Lane::ZERO),
        _ => spread(lanes, positions, |_| first),
    }
}

impl Emitter {
    /// a × b + c, at some positions.
    pub fn zero_multiply_add(&mut self, [a, b, c]: [&Lanes; 3], positions: Mask) -> Lanes {
        if positions.count() == 1 {
            let arguments = [
                self.assemble(a, F32),
                self.assemble(b, F32),
                self.assemble(c, F32),
            ];
            return self.call(Function::ScalarMultiplyAdd, arguments).lanes();
        }
        let mut argument = |lanes| self.assemble(&widened(lanes, positions), F32);
        let arguments = [argument(a), argument(b), argument(c)];
        let sum = self.call(Function::MultiplyAdd, arguments);
        Lanes::pick_with(|lane| sum.lane(lane as u8), Swizzle::IDENTITY, positions)
    }

    /// A shorter dot product is one of four lanes, in which a factor's last are 0 and so win.
    pub fn zero_dot(&mut self, a: &Lanes, b: &Lanes) -> Value {
        let positions = Mask::run(0, a.count());
        // Zeros cost nothing in a factor that must be assembled anyway.
        let is_ready = |lanes| widened(lanes, positions).as_whole(F32).is_some();
        let (padded, other) = if positions == Mask::ALL || is_ready(b) {
            (a, b)
        } else {
            (b, a)
        };

        let is_shuffled = positions != Mask::ALL && padded.repeated().iter().all(|lane| lane.width() == 4);
        let zero = if is_shuffled {
            self.constant(F32, 0, 4).lane(0)
        } else {
            Lane::ZERO
        };
        let padded = self.assemble(&spread(padded, positions, |_| zero), F32);
        let other = self.assemble(&widened(other, positions), F32);
        self.call(Function::Dot, [padded, other])
    }

    #[inline]
    fn call<const N: usize>(&mut self, function: Function, arguments: [Value; N]) -> Value {
        let id = *self.zero_products.0[function as usize].get_or_insert_with(|| self.module.id());
        let mut operands = [id.0; 4];
        for (word, argument) in operands[1..].iter_mut().zip(arguments) {
            *word = argument.word();
        }
        self.op(Op::FunctionCall, F32, function.widths().1, &operands[..=N])
    }

    pub(super) fn define_zero_products(&mut self) {
        for (function, id) in Function::ALL.into_iter().zip(self.zero_products.0) {
            if let Some(id) = id {
                self.define_zero_product(function, id);
            }
        }
    }

    /// `(b == 0 ? 0 : a) × (a == 0 ? 0 : b)`: some drivers know this form, and make one instruction of it.
    fn define_zero_product(&mut self, function: Function, id: Id) {
        let (width, result_width) = function.widths();
        let parameters = [self.ty(F32, width); 3];
        let returned = self.ty(F32, result_width);
        let has_addend = function != Function::Dot;
        self.module
            .begin_function(id, returned, &parameters[..2 + usize::from(has_addend)]);
        let a = self.op(Op::FunctionParameter, F32, width, &[]);
        let b = self.op(Op::FunctionParameter, F32, width, &[]);
        let addend = has_addend.then(|| self.op(Op::FunctionParameter, F32, width, &[]));
        let body = self.module.id();
        self.begin_block(body);

        let zero = self.constant_like(a, 0);
        let [a, b] = [(a, b), (b, a)].map(|(kept, other)| {
            let is_lost = self.compare(Op::FOrdEqual, other, zero);
            self.select(is_lost, zero, kept)
        });
        let result = match addend {
            Some(addend) => self.glsl(Glsl::Fma, [a, b, addend]),
            None => self.op(Op::Dot, F32, 1, &[a.word(), b.word()]),
        };
        self.code(Op::ReturnValue, &[result.word()]);
        self.module.end_function();
    }
}
