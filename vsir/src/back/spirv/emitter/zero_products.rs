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

/// A source of a product, whose negation is still to come. On the whole vector, that is shared between swizzles.
#[derive(Clone, Copy, Debug)]
pub struct Factor {
    pub lanes: Lanes,
    pub is_negated: bool,
}

/// Where the lanes of an operation go among the four of a call.
#[derive(Clone, Copy, Debug)]
struct Slots {
    places: [u8; 4],
    count: u8,
}

impl Slots {
    fn in_order(count: u8) -> Self {
        Self {
            places: [0, 1, 2, 3],
            count,
        }
    }

    /// The places that the lanes have already, if they are different components of one vector of four.
    #[inline]
    fn kept(lanes: &Lanes) -> Option<Self> {
        let all = lanes.repeated();
        let places = all.map(Lane::index);
        let is_one_vector = all
            .iter()
            .all(|lane| lane.width() == 4 && lane.word() == all[0].word());
        let are_different = Swizzle::new(places).lanes_at(Mask::ALL).count() == lanes.count();
        (is_one_vector && are_different).then_some(Self {
            places,
            count: lanes.count(),
        })
    }

    /// Four lanes: these in their places, and elsewhere whatever `filler` gives.
    #[inline]
    fn spread(self, lanes: &Lanes, filler: impl Fn(u8) -> Lane) -> Lanes {
        let mut all = [filler(0), filler(1), filler(2), filler(3)];
        for (&place, &lane) in self.places.iter().zip(lanes.iter()) {
            all[usize::from(place & 3)] = lane;
        }
        Lanes::pick(&all, Swizzle::IDENTITY, Mask::ALL)
    }

    /// Four lanes that are cheap to assemble: at best a vector that is there already.
    #[inline]
    fn widen(self, lanes: &Lanes) -> Lanes {
        let first = lanes.repeated()[0];
        match first.width() {
            _ if lanes.is_splat() => Lanes::splat(first, 4),
            4 => self.spread(lanes, |place| first.value().lane(place)),
            _ if lanes.as_whole(F32).is_some() => self.spread(lanes, |_| Lane::ZERO),
            _ => self.spread(lanes, |_| first),
        }
    }

    fn narrow(self, vector: Value) -> Lanes {
        Lanes::pick_with(
            |lane| vector.lane(lane as u8),
            Swizzle::new(self.places),
            Mask::run(0, self.count),
        )
    }
}

impl Emitter {
    #[inline]
    fn argument(&mut self, factor: &Factor, lanes: &Lanes) -> Value {
        let value = self.assemble(lanes, F32);
        if factor.is_negated {
            self.negate(value)
        } else {
            value
        }
    }

    /// a × b + c.
    pub fn zero_multiply_add(&mut self, [a, b, c]: [&Factor; 3]) -> Lanes {
        let count = a.lanes.count();
        if count == 1 {
            let mut argument = |factor: &Factor| self.argument(factor, &factor.lanes);
            let arguments = [argument(a), argument(b), argument(c)];
            return self.call(Function::ScalarMultiplyAdd, arguments).lanes();
        }

        // A result of four lanes is most often wanted whole.
        let kept = [c, a, b]
            .into_iter()
            .filter(|_| count < 4)
            .find_map(|factor| Slots::kept(&factor.lanes));
        let slots = kept.unwrap_or(Slots::in_order(count));
        let mut argument = |factor: &Factor| self.argument(factor, &slots.widen(&factor.lanes));
        let arguments = [argument(a), argument(b), argument(c)];
        slots.narrow(self.call(Function::MultiplyAdd, arguments))
    }

    /// A shorter dot product is one of four lanes, in which a factor's last are 0 and so win.
    pub fn zero_dot(&mut self, a: &Factor, b: &Factor) -> Value {
        let slots = Slots::in_order(a.lanes.count());
        if slots.count == 4 {
            let arguments = [self.argument(a, &a.lanes), self.argument(b, &b.lanes)];
            return self.call(Function::Dot, arguments);
        }

        // Zeros cost nothing in a factor that must be assembled anyway.
        let is_ready = slots.widen(&b.lanes).as_whole(F32).is_some();
        let (padded, other) = if is_ready { (a, b) } else { (b, a) };
        let is_shuffled = padded.lanes.iter().all(|lane| lane.width() == 4);
        let zero = if is_shuffled {
            self.constant(F32, 0, 4).lane(0)
        } else {
            Lane::ZERO
        };
        let arguments = [
            self.argument(padded, &slots.spread(&padded.lanes, |_| zero)),
            self.argument(other, &slots.widen(&other.lanes)),
        ];
        self.call(Function::Dot, arguments)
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
