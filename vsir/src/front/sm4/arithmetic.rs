//! Arithmetic: the opcodes that are one VSIR operation, and those that take several.

use dxcontainer::sm4::{Instruction, Opcode, Operands};

use super::{Lifter, operands::dressed};
use crate::{
    Error, Result,
    front::d3d::{Fetch, formulas},
    ir::{Flags, Mask, Op, Operand, Register},
};

/// An opcode that is one operation on the same operands.
#[derive(Clone, Copy)]
pub(super) struct Direct {
    pub op: Op,
    pub flags: Flags,
    /// The operation has the sources in the opposite order.
    pub is_reversed: bool,
}

#[inline(always)]
pub(super) fn direct(opcode: Opcode) -> Option<Direct> {
    // A table, since a `match` becomes a jump that is often mispredicted.
    static TABLE: [Option<Direct>; 256] = {
        let mut table = [None; 256];
        let mut at = 0;
        while at < Opcode::ALL.len() {
            let opcode = Opcode::ALL[at];
            if let Some((op, flags)) = operation(opcode) {
                let is_reversed = matches!(op, Op::UExtract | Op::IExtract | Op::Insert);
                table[opcode as usize] = Some(Direct {
                    op,
                    flags,
                    is_reversed,
                });
            }
            at += 1;
        }
        table
    };
    TABLE[opcode as usize]
}

const fn operation(opcode: Opcode) -> Option<(Op, Flags)> {
    let narrow = match opcode {
        Opcode::Mov => Op::Mov,
        Opcode::MovC => Op::Select,
        Opcode::Add => Op::FAdd,
        Opcode::Mul => Op::FMul,
        Opcode::Mad => Op::FMad,
        Opcode::Div => Op::FDiv,
        Opcode::Min => Op::FMin,
        Opcode::Max => Op::FMax,
        Opcode::Dp2 => Op::Dot2,
        Opcode::Dp3 => Op::Dot3,
        Opcode::Dp4 => Op::Dot4,
        Opcode::Rcp => Op::Rcp,
        Opcode::Rsq => Op::Rsq,
        Opcode::Sqrt => Op::Sqrt,
        Opcode::Exp => Op::Exp2,
        Opcode::Log => Op::Log2,
        Opcode::Frc => Op::Fract,
        Opcode::RoundNe => Op::RoundEven,
        Opcode::RoundNi => Op::Floor,
        Opcode::RoundPi => Op::Ceil,
        Opcode::RoundZ => Op::Trunc,
        Opcode::Eq => Op::FEq,
        Opcode::Ne => Op::FNe,
        Opcode::Lt => Op::FLt,
        Opcode::Ge => Op::FGe,
        Opcode::DerivRtx => Op::Ddx,
        Opcode::DerivRty => Op::Ddy,
        Opcode::DerivRtxCoarse => Op::DdxCoarse,
        Opcode::DerivRtyCoarse => Op::DdyCoarse,
        Opcode::DerivRtxFine => Op::DdxFine,
        Opcode::DerivRtyFine => Op::DdyFine,
        Opcode::IAdd => Op::IAdd,
        Opcode::IMad | Opcode::UMad => Op::IMad,
        Opcode::INeg => Op::INeg,
        Opcode::IMin => Op::IMin,
        Opcode::IMax => Op::IMax,
        Opcode::UMin => Op::UMin,
        Opcode::UMax => Op::UMax,
        Opcode::IEq => Op::IEq,
        Opcode::INe => Op::INe,
        Opcode::ILt => Op::ILt,
        Opcode::IGe => Op::IGe,
        Opcode::ULt => Op::ULt,
        Opcode::UGe => Op::UGe,
        Opcode::And => Op::And,
        Opcode::Or => Op::Or,
        Opcode::Xor => Op::Xor,
        Opcode::Not => Op::Not,
        Opcode::IShl => Op::Shl,
        Opcode::IShr => Op::IShr,
        Opcode::UShr => Op::UShr,
        Opcode::UBfe => Op::UExtract,
        Opcode::IBfe => Op::IExtract,
        Opcode::Bfi => Op::Insert,
        Opcode::CountBits => Op::BitCount,
        Opcode::BfRev => Op::BitReverse,
        Opcode::FirstBitLo => Op::LowestBit,
        Opcode::FtoI => Op::FToI,
        Opcode::FtoU => Op::FToU,
        Opcode::ItoF => Op::IToF,
        Opcode::UtoF => Op::UToF,
        Opcode::F32toF16 => Op::FToHalf,
        Opcode::F16toF32 => Op::HalfToF,
        Opcode::CheckAccessFullyMapped => Op::Resident,
        Opcode::DMov => return Some((Op::Mov, Flags::WIDE)),
        Opcode::DAdd => return Some((Op::FAdd, Flags::WIDE)),
        Opcode::DMul => return Some((Op::FMul, Flags::WIDE)),
        Opcode::DDiv => return Some((Op::FDiv, Flags::WIDE)),
        Opcode::DMin => return Some((Op::FMin, Flags::WIDE)),
        Opcode::DMax => return Some((Op::FMax, Flags::WIDE)),
        Opcode::DRcp => return Some((Op::Rcp, Flags::WIDE)),
        Opcode::DFma => return Some((Op::FMad, Flags::WIDE.union(Flags::PRECISE))),
        _ => return None,
    };
    Some((narrow, Flags::empty()))
}

/// The operation that gives the first or the second of an opcode's two results from the same sources.
fn single(opcode: Opcode, is_first: bool) -> Option<Op> {
    let [first, second] = match opcode {
        Opcode::SinCos => [Op::Sin, Op::Cos],
        Opcode::IMul => [Op::IMulHigh, Op::IMul],
        Opcode::UMul => [Op::UMulHigh, Op::IMul],
        Opcode::UDiv => [Op::UDiv, Op::URem],
        _ => return None,
    };
    Some(if is_first { first } else { second })
}

/// Puts the values for two doubles where VSIR has them: in x and z.
const SPREAD: [u8; 4] = [0, 0, 1, 1];

impl Lifter<'_> {
    pub(super) fn direct(&mut self, direct: Direct, instruction: &Instruction<'_>) -> Result<()> {
        let mut operands = instruction.operands();
        let count = direct.op.info().fixed_operands();
        let mut all = [self.destination(&mut operands)?; 5];
        for source in &mut all[1..count] {
            *source = self.source(&mut operands)?;
        }
        if direct.is_reversed {
            all[1..count].reverse();
        }
        self.out
            .emit_with(direct.op, self.flags | direct.flags, &all[..count]);
        Ok(())
    }

    /// Writes an instruction's result, with its flags.
    pub(super) fn finish(&mut self, op: Op, operands: &[Operand]) {
        self.out.emit_with(op, self.flags, operands);
    }

    /// The arithmetic that is more than one operation.
    pub(super) fn composite(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let operands = &mut instruction.operands();
        if opcode.destinations().len() == 2 {
            return self.two_results(opcode, operands);
        }
        let destination = self.destination(operands)?;
        match opcode {
            Opcode::FirstBitHi | Opcode::FirstBitShi => {
                let op = if opcode == Opcode::FirstBitHi {
                    Op::UHighestBit
                } else {
                    Op::IHighestBit
                };
                let value = self.source(operands)?;
                let number = self.out.compute(op, destination.mask, &[value]);
                let from_top = formulas::bit_from_top(self.out, destination.mask, number);
                self.finish(Op::Mov, &[destination, from_top]);
            }
            Opcode::Msad => {
                let sources = self.sources(operands)?;
                let sum = formulas::masked_differences(self.out, destination.mask, sources);
                self.finish(Op::Mov, &[destination, sum]);
            }
            Opcode::EvalCentroid | Opcode::EvalSampleIndex | Opcode::EvalSnapped => {
                self.evaluate(opcode, destination, operands)?
            }
            _ => self.mixed_widths(opcode, destination, operands)?,
        }
        Ok(())
    }

    fn evaluate(&mut self, opcode: Opcode, destination: Operand, operands: &mut Operands<'_>) -> Result<()> {
        let input = operands.read()?;
        let fetch = match opcode {
            Opcode::EvalCentroid => Fetch::Centroid,
            Opcode::EvalSampleIndex => Fetch::Sample(self.source(operands)?),
            _ => {
                let offset = self.source(operands)?;
                Fetch::Offset(formulas::snapped_offset(self.out, offset))
            }
        };

        let Some(bank) = self.input_bank_of(input.kind()) else {
            return Err(Error::invalid("only an input can be evaluated"));
        };
        let value = self.read_bank(bank, &input, fetch)?;
        self.finish(Op::Mov, &[destination, dressed(value, &input)]);
        Ok(())
    }

    /// The instructions that have both doubles and 32-bit operands.
    fn mixed_widths(
        &mut self,
        opcode: Opcode,
        destination: Operand,
        operands: &mut Operands<'_>,
    ) -> Result<()> {
        let (op, widths) = match opcode {
            Opcode::DMovC => (Op::Select, Flags::WIDE),
            Opcode::FtoD => (Op::FToF, Flags::WIDE_RESULT),
            Opcode::ItoD => (Op::IToF, Flags::WIDE_RESULT),
            Opcode::UtoD => (Op::UToF, Flags::WIDE_RESULT),
            Opcode::DtoF => (Op::FToF, Flags::WIDE_SOURCES),
            Opcode::DtoI => (Op::FToI, Flags::WIDE_SOURCES),
            Opcode::DtoU => (Op::FToU, Flags::WIDE_SOURCES),
            Opcode::DEq => (Op::FEq, Flags::WIDE_SOURCES),
            Opcode::DNe => (Op::FNe, Flags::WIDE_SOURCES),
            Opcode::DLt => (Op::FLt, Flags::WIDE_SOURCES),
            Opcode::DGe => (Op::FGe, Flags::WIDE_SOURCES),
            _ => return Err(Error::unsupported(format!("`{opcode}`"))),
        };

        let mut all = [destination; 4];
        let count = 1 + opcode.sources().len();
        for source in &mut all[1..count] {
            *source = self.source(operands)?;
        }

        // The n-th position of a 32-bit source is for the n-th double of the mask.
        if widths.contains(Flags::WIDE_RESULT) {
            let has_one_double = op != Op::Select && (destination.mask & Mask::XY).is_empty();
            all[1] = if has_one_double {
                all[1].splat(0)
            } else {
                all[1].swizzled(SPREAD)
            };
            self.out.emit_with(op, self.flags | widths, &all[..count]);
            return Ok(());
        }

        // The n-th double's result goes to the n-th lane of the mask.
        let elements = if destination.mask.count() > 1 {
            Mask::X | Mask::Z
        } else {
            Mask::X
        };
        let results = self.out.compute_with(op, widths, elements, &all[1..count]);
        let first = destination.mask.lanes().next().unwrap_or(0);
        let positions = [0, 1, 2, 3].map(|lane| if lane <= first { 0 } else { 2 });
        self.finish(Op::Mov, &[destination, results.swizzled(positions)]);
        Ok(())
    }

    /// Both results are made before either is written, since a destination may be a source too.
    fn two_results(&mut self, opcode: Opcode, operands: &mut Operands<'_>) -> Result<()> {
        let mut destinations = [self.destination(operands)?, self.destination(operands)?];
        // The first result may overwrite the register that indexes the second.
        if let Register::Array(array, index) = destinations[1].register {
            let row = self.out.index_value(index);
            let row = self.out.compute(Op::Mov, Mask::X, &[row]);
            destinations[1].register = Register::Array(array, self.out.index(row, 0));
        }
        let mut sources = [Operand::NULL; 3];
        for source in &mut sources[..opcode.sources().len()] {
            *source = self.source(operands)?;
        }

        // Most code wants only one of the two.
        let is_unused = destinations.map(|destination| destination.mask.is_empty());
        if let Some(op) = single(opcode, is_unused[1]).filter(|_| is_unused[0] != is_unused[1]) {
            let operands = [destinations[usize::from(is_unused[0])], sources[0], sources[1]];
            self.finish(op, &operands[..op.info().fixed_operands()]);
            return Ok(());
        }

        let results = [0, 1].map(|which| {
            let mask = destinations[which].mask;
            (!mask.is_empty()).then(|| self.one_of_two(opcode, which == 0, mask, sources))
        });
        for (destination, result) in destinations.into_iter().zip(results) {
            if let Some(result) = result {
                self.finish(Op::Mov, &[destination, result]);
            }
        }
        Ok(())
    }

    fn one_of_two(&mut self, opcode: Opcode, is_first: bool, mask: Mask, [a, b, c]: [Operand; 3]) -> Operand {
        if let Some(op) = single(opcode, is_first) {
            return self.out.compute(op, mask, &[a, b][..op.info().sources.len()]);
        }
        match (opcode, is_first) {
            (Opcode::UAddC, true) => self.out.compute(Op::IAdd, mask, &[a, b]),
            (Opcode::UAddC, false) => formulas::carry(self.out, mask, a, b),
            (Opcode::USubB, true) => self.out.compute(Op::IAdd, mask, &[a, b.negated()]),
            (Opcode::USubB, false) => formulas::borrow(self.out, mask, a, b),
            // What is left is `swapc`.
            (_, true) => self.out.compute(Op::Select, mask, &[a, c, b]),
            (_, false) => self.out.compute(Op::Select, mask, &[a, b, c]),
        }
    }
}
