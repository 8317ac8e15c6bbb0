//! The opcodes that are one operation. The opcode table says how wide their operands are.

use tgsi::{Dst, Instruction, LaneRule, Opcode, OpcodeInfo, OperandType, PropertyName};

use super::{Lifter, Sources};
use crate::{
    Error, Result,
    ir::{Flags, Kind, Mask, Op, Operand},
};

#[inline]
fn direct(opcode: Opcode) -> Option<Op> {
    use Opcode as O;
    Some(match opcode {
        O::MOV => Op::Mov,
        O::UCMP => Op::Select,
        O::ADD | O::DADD => Op::FAdd,
        O::MUL | O::DMUL => Op::FMul,
        O::DIV | O::DDIV => Op::FDiv,
        O::MAD | O::FMA | O::DMAD | O::DFMA => Op::FMad,
        O::MIN | O::DMIN => Op::FMin,
        O::MAX | O::DMAX => Op::FMax,
        O::RCP | O::DRCP => Op::Rcp,
        O::RSQ | O::DRSQ => Op::Rsq,
        O::SQRT | O::DSQRT => Op::Sqrt,
        O::EX2 => Op::Exp2,
        O::LG2 => Op::Log2,
        O::POW => Op::Pow,
        O::SIN => Op::Sin,
        O::COS => Op::Cos,
        O::FRC | O::DFRAC => Op::Fract,
        O::FLR | O::DFLR => Op::Floor,
        O::CEIL | O::DCEIL => Op::Ceil,
        O::TRUNC | O::DTRUNC => Op::Trunc,
        O::ROUND | O::DROUND => Op::RoundEven,
        O::SSG | O::DSSG => Op::FSign,
        O::LDEXP | O::DLDEXP => Op::Ldexp,
        O::DP2 => Op::Dot2,
        O::DP3 => Op::Dot3,
        O::DP4 => Op::Dot4,
        O::FSEQ | O::DSEQ => Op::FEq,
        O::FSNE | O::DSNE => Op::FNe,
        O::FSLT | O::DSLT => Op::FLt,
        O::FSGE | O::DSGE => Op::FGe,
        O::DDX => Op::Ddx,
        O::DDY => Op::Ddy,
        O::DDX_FINE => Op::DdxFine,
        O::DDY_FINE => Op::DdyFine,

        O::UADD | O::U64ADD => Op::IAdd,
        O::UMUL | O::U64MUL => Op::IMul,
        O::UMAD => Op::IMad,
        O::INEG | O::I64NEG => Op::INeg,
        O::IABS | O::I64ABS => Op::IAbs,
        O::ISSG | O::I64SSG => Op::ISign,
        O::IMUL_HI => Op::IMulHigh,
        O::UMUL_HI => Op::UMulHigh,
        O::UDIV | O::U64DIV => Op::UDiv,
        O::UMOD | O::U64MOD => Op::URem,
        O::IDIV | O::I64DIV => Op::IDiv,
        O::MOD | O::I64MOD => Op::IRem,
        O::IMIN | O::I64MIN => Op::IMin,
        O::IMAX | O::I64MAX => Op::IMax,
        O::UMIN | O::U64MIN => Op::UMin,
        O::UMAX | O::U64MAX => Op::UMax,
        O::USEQ | O::U64SEQ => Op::IEq,
        O::USNE | O::U64SNE => Op::INe,
        O::ISLT | O::I64SLT => Op::ILt,
        O::ISGE | O::I64SGE => Op::IGe,
        O::USLT | O::U64SLT => Op::ULt,
        O::USGE | O::U64SGE => Op::UGe,
        O::AND => Op::And,
        O::OR => Op::Or,
        O::XOR => Op::Xor,
        O::NOT => Op::Not,
        O::SHL | O::U64SHL => Op::Shl,
        O::ISHR | O::I64SHR => Op::IShr,
        O::USHR | O::U64SHR => Op::UShr,
        O::POPC => Op::BitCount,
        O::BREV => Op::BitReverse,
        O::LSB => Op::LowestBit,
        O::UMSB => Op::UHighestBit,
        O::IMSB => Op::IHighestBit,

        O::F2I | O::D2I | O::F2I64 | O::D2I64 => Op::FToI,
        O::F2U | O::D2U | O::F2U64 | O::D2U64 => Op::FToU,
        O::I2F | O::I2D | O::I642F | O::I642D => Op::IToF,
        O::U2F | O::U2D | O::U642F | O::U642D => Op::UToF,
        O::F2D | O::D2F => Op::FToF,
        O::I2I64 => Op::IWiden,
        O::U2I64 => Op::UWiden,

        O::READ_HELPER => Op::IsHelper,
        O::VOTE_ANY => Op::VoteAny,
        O::VOTE_ALL => Op::VoteAll,
        O::VOTE_EQ => Op::VoteEqual,
        _ => return None,
    })
}

impl Lifter<'_> {
    /// Any instruction that has a result and names no resource.
    #[inline]
    pub(super) fn arithmetic(
        &mut self,
        item: &Instruction<'_>,
        info: &OpcodeInfo,
        sources: &Sources,
    ) -> Result<()> {
        let opcode = item.op.opcode;
        let has_legacy_form = matches!(
            opcode,
            Opcode::MUL | Opcode::MAD | Opcode::FMA | Opcode::DP2 | Opcode::DP3 | Opcode::DP4 | Opcode::POW
        );
        let is_legacy = has_legacy_form && self.properties.is_set(PropertyName::LEGACY_MATH_RULES);
        let loses_nan =
            opcode == Opcode::FRC && item.op.precise && !self.options.target.profile().nan_operations;
        let Some(op) = direct(opcode).filter(|_| !is_legacy && !loses_nan) else {
            return self.formula(item, sources);
        };
        let sources = &sources[..info.src.len()];
        if info.dst[0].is_64_bit() || info.src.first().is_some_and(|ty| ty.is_64_bit()) {
            return self.wide(op, info, sources);
        }
        if info.lanes == LaneRule::Broadcast && !matches!(op, Op::Dot2 | Op::Dot3 | Op::Dot4) {
            let value = self.out.compute_with(op, self.flags, Mask::X, sources);
            self.out.emit(Op::Mov, &[self.result, value.splat(0)]);
        } else {
            self.finish(op, sources);
        }
        Ok(())
    }

    fn wide(&mut self, op: Op, info: &OpcodeInfo, sources: &[Operand]) -> Result<()> {
        if self.flags.contains(Flags::SAT) && matches!(info.dst[0], OperandType::I64 | OperandType::U64) {
            return Err(Error::invalid(format!(
                "{} gives integers, which cannot be saturated",
                info.name
            )));
        }
        self.flags.set(Flags::WIDE_SOURCES, info.src[0].is_64_bit());
        self.flags.set(Flags::WIDE_RESULT, info.dst[0].is_64_bit());
        if !info.src[0].is_64_bit() {
            self.finish(op, &[sources[0].swizzled([0, 0, 1, 1])]);
        } else if info.dst[0].is_64_bit() || op.info().result == Some(Kind::Truth) {
            self.finish(op, sources);
        } else {
            self.narrow(op, sources);
        }
        Ok(())
    }

    /// The two results go to the first two lanes of the mask, whichever those are.
    fn narrow(&mut self, op: Op, sources: &[Operand]) {
        let (mut positions, mut computed, mut written) = ([0; 4], Mask::NONE, Mask::NONE);
        for (lane, element) in self.result.mask.lanes().zip([0, 2]) {
            positions[usize::from(lane)] = element;
            computed |= Mask::lane(element);
            written |= Mask::lane(lane);
        }
        let value = self.out.compute_with(op, self.flags, computed, sources);
        self.out
            .emit(Op::Mov, &[self.result.masked(written), value.swizzled(positions)]);
    }

    /// `DFRACEXP`, which splits the first double only.
    pub(super) fn split_double(&mut self, value: Operand, mantissa: &Dst, exponent: &Dst) -> Result<()> {
        let fraction = self
            .out
            .compute_with(Op::Mantissa, self.flags | Flags::WIDE, Mask::XY, &[value]);
        let power = self
            .out
            .compute_with(Op::Exponent, Flags::WIDE_SOURCES, Mask::X, &[value]);
        [
            (mantissa, fraction.swizzled([0, 1, 0, 1])),
            (exponent, power.splat(0)),
        ]
        .into_iter()
        .try_for_each(|(destination, part)| {
            self.write(destination, |this| {
                this.out.emit(Op::Mov, &[this.result, part]);
                Ok(())
            })
        })
    }
}
