//! The opcodes that take several operations, or one with its operands rearranged.

use tgsi::{Instruction, Opcode, PropertyName};

use super::{Lifter, Sources};
use crate::{
    Error, Result,
    ir::{Flags, Mask, Op, Operand, Register},
};

const ZERO: Operand = Operand::f32(0.0);
const ONE: Operand = Operand::f32(1.0);

/// Normalised integers that share one word.
#[derive(Clone, Copy)]
struct Packing {
    bits: u32,
    is_signed: bool,
}

impl Packing {
    fn of(opcode: Opcode) -> Self {
        let bits = if matches!(opcode, Opcode::PK2US | Opcode::UP2US) {
            16
        } else {
            8
        };
        Self {
            bits,
            is_signed: matches!(opcode, Opcode::PK4B | Opcode::UP4B),
        }
    }

    /// The integer that stands for 1.
    fn scale(self) -> Operand {
        Operand::f32(((1 << (self.bits - u32::from(self.is_signed))) - 1) as f32)
    }
}

/// Where each lane's field starts in a word. Two fields are repeated.
fn field_offsets(bits: u32) -> Operand {
    Operand::words([0, 1, 2, 3].map(|lane| lane * bits % 32))
}

impl Lifter<'_> {
    pub(super) fn formula(&mut self, item: &Instruction<'_>, sources: &Sources) -> Result<()> {
        let opcode = item.op.opcode;
        let mask = self.result.mask;
        let [a, b, c, ..] = *sources;
        match opcode {
            Opcode::SEQ => self.one_if(Op::FEq, a, b),
            Opcode::SNE => self.one_if(Op::FNe, a, b),
            Opcode::SLT => self.one_if(Op::FLt, a, b),
            Opcode::SGE => self.one_if(Op::FGe, a, b),
            Opcode::SGT => self.one_if(Op::FLt, b, a),
            Opcode::SLE => self.one_if(Op::FGe, b, a),
            Opcode::CMP => {
                let is_negative = self.step(Op::FLt, mask, &[a, ZERO]);
                self.finish(Op::Select, &[is_negative, b, c]);
            }
            Opcode::ARL | Opcode::ARR => {
                let value = if opcode == Opcode::ARR {
                    self.step(Op::FAdd, mask, &[a, Operand::f32(0.5)])
                } else {
                    a
                };
                let whole = self.step(Op::Floor, mask, &[value]);
                self.finish(Op::FToI, &[whole]);
            }
            Opcode::UARL if !a.modifiers.is_empty() => self.finish(Op::IAdd, &[a, Operand::u32(0)]),
            Opcode::UARL => self.finish(Op::Mov, &[a]),
            Opcode::DABS | Opcode::DNEG => {
                self.flags |= Flags::WIDE;
                self.finish(
                    Op::Mov,
                    &[if opcode == Opcode::DABS {
                        a.abs()
                    } else {
                        a.negated()
                    }],
                );
            }
            Opcode::IBFE | Opcode::UBFE | Opcode::BFI => self.bit_field(opcode, sources),
            Opcode::INTERP_CENTROID => self.interpolate(Op::AtCentroid, &item.src[0], &[])?,
            Opcode::INTERP_SAMPLE => self.interpolate(Op::AtSample, &item.src[0], &[b])?,
            Opcode::INTERP_OFFSET => self.interpolate(Op::AtOffset, &item.src[0], &[b])?,
            Opcode::CLOCK => self.finish(Op::Clock, &[]),
            Opcode::BALLOT => self.finish(Op::Ballot, &[a]),
            Opcode::READ_FIRST | Opcode::READ_INVOC => {
                // The move takes any modifiers for a float's.
                let value = self.step(Op::Mov, Mask::ALL, &[a]);
                match opcode {
                    Opcode::READ_FIRST => self.finish(Op::ReadFirst, &[value]),
                    _ => self.finish(Op::ReadInvocation, &[value, b]),
                }
            }
            _ => {
                let value = self.formula_value(opcode, [a, b, c])?;
                self.finish(Op::Mov, &[value]);
            }
        }
        Ok(())
    }

    fn formula_value(&mut self, opcode: Opcode, [a, b, c]: [Operand; 3]) -> Result<Operand> {
        let mask = self.result.mask;
        Ok(match opcode {
            Opcode::MUL => self.product(mask, a, b),
            Opcode::MAD | Opcode::FMA => {
                let product = self.product(mask, a, b);
                self.step(Op::FAdd, mask, &[product, c])
            }
            Opcode::LRP => {
                let rest = self.step(Op::FAdd, mask, &[ONE, a.negated()]);
                let shares = [self.product(mask, a, b), self.product(mask, rest, c)];
                self.step(Op::FAdd, mask, &shares)
            }
            Opcode::DP2 => self.dot(2, a, b),
            Opcode::DP3 => self.dot(3, a, b),
            Opcode::DP4 => self.dot(4, a, b),
            Opcode::POW => self.power(a, b),
            Opcode::FRC => self.precise_fraction(a),
            Opcode::DST => {
                let y = self.product(Mask::Y, a, b);
                self.vector([ONE, y, a, b])
            }
            Opcode::LIT => self.lighting(a),
            Opcode::EXP => {
                let whole = self.scalar(Op::Floor, &[a]);
                let fraction = self.scalar(Op::Fract, &[a]);
                let lanes = [
                    self.scalar(Op::Exp2, &[whole]),
                    fraction,
                    self.scalar(Op::Exp2, &[a]),
                    ONE,
                ];
                self.vector(lanes)
            }
            Opcode::LOG => {
                let logarithm = self.scalar(Op::Log2, &[a.abs()]);
                let whole = self.scalar(Op::Floor, &[logarithm]);
                let scale = self.scalar(Op::Exp2, &[whole]);
                let mantissa = self.scalar(Op::FDiv, &[a.abs(), scale]);
                self.vector([whole, mantissa, logarithm, ONE])
            }
            Opcode::PK2H => {
                let halves = self.step(Op::FToHalfAny, Mask::XY, &[a]);
                self.join_fields(halves, 16)
            }
            Opcode::UP2H => {
                let halves = self.step(Op::UShr, mask, &[a.splat(0), field_offsets(16)]);
                self.step(Op::HalfToF, mask, &[halves])
            }
            Opcode::PK2US | Opcode::PK4B | Opcode::PK4UB => self.pack(Packing::of(opcode), a),
            Opcode::UP2US | Opcode::UP4B | Opcode::UP4UB => self.unpack(Packing::of(opcode), a.splat(0)),
            Opcode::FBFETCH => return Err(Error::unsupported("FBFETCH, which reads the render target,")),
            _ => return Err(Error::unsupported(opcode.to_string())),
        })
    }

    fn one_if(&mut self, comparison: Op, a: Operand, b: Operand) {
        let holds = self.step(comparison, self.result.mask, &[a, b]);
        self.finish(Op::Select, &[holds, ONE, ZERO]);
    }

    /// Under `LEGACY_MATH_RULES`, 0 times anything is 0.
    fn product(&mut self, mask: Mask, a: Operand, b: Operand) -> Operand {
        let product = self.step(Op::FMul, mask, &[a, b]);
        if !self.properties.is_set(PropertyName::LEGACY_MATH_RULES) {
            return product;
        }
        let least = self.step(Op::FMin, mask, &[a.abs(), b.abs()]);
        let has_zero = self.step(Op::FEq, mask, &[least, ZERO]);
        self.step(Op::Select, mask, &[has_zero, ZERO, product])
    }

    fn dot(&mut self, lanes: u8, a: Operand, b: Operand) -> Operand {
        let terms = self.product(Mask::run(0, lanes), a, b);
        (1..lanes).fold(terms, |sum, lane| {
            self.scalar(Op::FAdd, &[sum, terms.splat(lane)])
        })
    }

    /// A power in which 0 to the power of 0 is 1.
    fn power(&mut self, base: Operand, exponent: Operand) -> Operand {
        let power = self.scalar(Op::Pow, &[base, exponent]);
        let is_zero = self.scalar(Op::FEq, &[exponent, ZERO]);
        self.scalar(Op::Select, &[is_zero, ONE, power])
    }

    /// naga drops `NoContraction`, and a driver then takes the fraction of any `FLR` for 0, even of a NaN.
    fn precise_fraction(&mut self, a: Operand) -> Operand {
        let mask = self.result.mask;
        let infinity = Operand::f32(f32::INFINITY);
        let value = self.step(Op::Mov, mask, &[a]);
        let exponent = self.step(Op::And, mask, &[value, infinity]);
        let is_finite = self.step(Op::INe, mask, &[exponent, infinity]);
        let fraction = self.step(Op::Fract, mask, &[value]);
        self.step(Op::Select, mask, &[is_finite, fraction, Operand::f32(f32::NAN)])
    }

    fn lighting(&mut self, a: Operand) -> Operand {
        let positive = self.step(Op::FMax, Mask::XY, &[a, ZERO]);
        let exponent = self.scalar(Op::FMax, &[a.splat(3), Operand::f32(-128.0)]);
        let exponent = self.scalar(Op::FMin, &[exponent, Operand::f32(128.0)]);
        let power = self.power(positive.splat(1), exponent);
        let is_lit = self.scalar(Op::FLt, &[ZERO, a]);
        let specular = self.scalar(Op::Select, &[is_lit, power, ZERO]);
        self.vector([ONE, positive.splat(0), specular, ONE])
    }

    /// Unlike the operations, these opcodes take a field of all 32 bits.
    fn bit_field(&mut self, opcode: Opcode, sources: &Sources) {
        let (op, count, whole) = match opcode {
            Opcode::IBFE => (Op::IExtract, 3, sources[0]),
            Opcode::UBFE => (Op::UExtract, 3, sources[0]),
            _ => (Op::Insert, 4, sources[1]),
        };
        let mask = self.result.mask;
        let offset = sources[count - 2];
        let width = sources[count - 1];
        if matches!(width.register, Register::Immediate(_))
            && mask
                .lanes()
                .all(|lane| width.splat(lane).as_u32().is_some_and(|bits| bits != 32))
        {
            return self.finish(op, &sources[..count]);
        }
        let field = self.step(op, mask, &sources[..count]);
        let mut is_whole = self.step(Op::IEq, mask, &[width, Operand::u32(32)]);
        if op != Op::Insert {
            let start = self.step(Op::And, mask, &[offset, Operand::u32(31)]);
            let starts_at_zero = self.step(Op::IEq, mask, &[start, Operand::u32(0)]);
            is_whole = self.step(Op::And, mask, &[is_whole, starts_at_zero]);
        }
        let whole = if whole.modifiers.is_empty() {
            whole
        } else {
            self.step(Op::IAdd, mask, &[whole, ZERO])
        };
        self.finish(Op::Select, &[is_whole, whole, field]);
    }

    /// One word from the low bits of the first lanes.
    fn join_fields(&mut self, fields: Operand, bits: u32) -> Operand {
        (1..32 / bits).fold(fields, |word, lane| {
            let place = [Operand::u32(lane * bits), Operand::u32(bits)];
            self.scalar(Op::Insert, &[word, fields.splat(lane as u8), place[0], place[1]])
        })
    }

    fn pack(&mut self, packing: Packing, value: Operand) -> Operand {
        let mask = Mask::run(0, (32 / packing.bits) as u8);
        let value = self.step(
            Op::FMax,
            mask,
            &[value, if packing.is_signed { ONE.negated() } else { ZERO }],
        );
        let value = self.step(Op::FMin, mask, &[value, ONE]);
        let scaled = self.step(Op::FMul, mask, &[value, packing.scale()]);
        let rounded = self.step(Op::RoundEven, mask, &[scaled]);
        let fields = self.step(Op::FToI, mask, &[rounded]);
        self.join_fields(fields, packing.bits)
    }

    fn unpack(&mut self, packing: Packing, word: Operand) -> Operand {
        let mask = self.result.mask;
        let extract = if packing.is_signed {
            Op::IExtract
        } else {
            Op::UExtract
        };
        let fields = self.step(
            extract,
            mask,
            &[word, field_offsets(packing.bits), Operand::u32(packing.bits)],
        );
        let floats = self.step(Op::IToF, mask, &[fields]);
        let value = self.step(Op::FDiv, mask, &[floats, packing.scale()]);
        if packing.is_signed {
            self.step(Op::FMax, mask, &[value, ONE.negated()])
        } else {
            value
        }
    }
}
