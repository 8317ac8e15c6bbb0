//! Direct3D's operations that take several of VSIR's. Each gives a scratch temporary, with the lanes of `mask`.

use crate::ir::{ArrayId, Builder, Mask, Op, Operand, Register};

/// The standard sample positions in sixteenths of a pixel. Those for n samples start at n.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0],
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// The table of sample positions, which is declared when it is first read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SamplePositions(Option<ArrayId>);

impl SamplePositions {
    /// The offset from the pixel's centre of one of `count` samples; zero if there is no such sample.
    pub(crate) fn read(&mut self, out: &mut Builder, count: Operand, sample: Operand) -> Register {
        let pixels = |sixteenths: i8| (f32::from(sixteenths) / 16.0).to_bits();
        let rows = || SAMPLE_POSITIONS.map(|[x, y]| [x, y, 0, 0].map(pixels));
        let table = *self.0.get_or_insert_with(|| out.table(rows()));

        let exists = out.compute(Op::ULt, Mask::X, &[sample, count]);
        let row = out.compute(Op::IAdd, Mask::X, &[sample, count]);
        let row = out.compute(Op::And, Mask::X, &[exists, row]);
        Register::Array(table, out.index(row, 0))
    }
}

/// Counts a 32-bit value's highest bit from the top, given its number from the bottom. -1, for none, stays.
pub(crate) fn bit_from_top(out: &mut Builder, mask: Mask, number: Operand) -> Operand {
    let from_top = out.compute(Op::IAdd, mask, &[Operand::u32(31), number.negated()]);
    let is_none = out.compute(Op::IEq, mask, &[number, Operand::u32(u32::MAX)]);
    out.compute(Op::Select, mask, &[is_none, number, from_top])
}

/// `msad`: adds to `sum` how far each byte of `value` is from that of `reference`, unless the latter is 0.
pub(crate) fn masked_differences(
    out: &mut Builder,
    mask: Mask,
    [reference, value, mut sum]: [Operand; 3],
) -> Operand {
    let width = Operand::u32(8);
    for offset in [0, 8, 16, 24].map(Operand::u32) {
        let reference = out.compute(Op::UExtract, mask, &[reference, offset, width]);
        let value = out.compute(Op::UExtract, mask, &[value, offset, width]);
        let difference = out.compute(Op::IAdd, mask, &[reference, value.negated()]);
        let added = out.compute(Op::IAdd, mask, &[sum, difference.abs()]);
        sum = out.compute(Op::Select, mask, &[reference, added, sum]);
    }
    sum
}

/// 1 where `a + b` passes 32 bits, else 0.
pub(crate) fn carry(out: &mut Builder, mask: Mask, a: Operand, b: Operand) -> Operand {
    let sum = out.compute(Op::IAdd, mask, &[a, b]);
    borrow(out, mask, sum, a)
}

/// 1 where `a - b` goes below 0, else 0.
pub(crate) fn borrow(out: &mut Builder, mask: Mask, a: Operand, b: Operand) -> Operand {
    let wraps = out.compute(Op::ULt, mask, &[a, b]);
    out.compute(Op::And, mask, &[wraps, Operand::u32(1)])
}

/// The offset at which an input is evaluated, from x and y in sixteenths of a pixel. Only 4 bits count.
pub(crate) fn snapped_offset(out: &mut Builder, offset: Operand) -> Operand {
    let sixteenths = out.compute(
        Op::IExtract,
        Mask::XY,
        &[offset, Operand::u32(0), Operand::u32(4)],
    );
    let sixteenths = out.compute(Op::IToF, Mask::XY, &[sixteenths]);
    out.compute(Op::FMul, Mask::XY, &[sixteenths, Operand::f32(1.0 / 16.0)])
}

/// A gather's programmable offset, in x and y. Only 6 bits count.
pub(crate) fn gather_offset(out: &mut Builder, offset: Operand) -> Operand {
    const BITS: u32 = 6;
    let low_bits = |word: u32| ((word << (32 - BITS)) as i32 >> (32 - BITS)) as u32;
    match offset.register {
        Register::Immediate(words) if offset.modifiers.is_empty() => Operand {
            register: Register::Immediate(words.map(low_bits)),
            ..offset
        },
        _ => out.compute(
            Op::IExtract,
            Mask::XY,
            &[offset, Operand::u32(0), Operand::u32(BITS)],
        ),
    }
}
