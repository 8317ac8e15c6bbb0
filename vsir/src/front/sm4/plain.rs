//! A quick way for most code: one operation on temporaries, immediates, inputs and fixed constants.
//!
//! Its operands go straight into the pool. Where it gives up, or meets a fault, the general way starts over.

use dxcontainer::sm4::{Instruction, Opcode, OperandKind as Kind, Operands};
use shader_common::Stage;

use super::{
    Lifter,
    arithmetic::{self, Direct},
    operands::dressed,
};
use crate::{
    front::d3d::Bank,
    ir::{Flags, Index, Op, Operand, Register},
};

impl Lifter<'_> {
    /// Lifts the instruction if it is plain, and says whether it was.
    #[inline(never)]
    pub(super) fn plain(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> bool {
        let mut operands = instruction.operands();
        let direct = match arithmetic::direct(opcode) {
            Some(direct) => direct,
            // Compilers seldom want a product's high half.
            None if opcode == Opcode::IMul
                && operands
                    .read_plain()
                    .is_some_and(|high| high.kind() == Kind::Null) =>
            {
                Direct {
                    op: Op::IMul,
                    flags: Flags::empty(),
                    is_reversed: false,
                }
            }
            None => return false,
        };

        let start = self.out.operand_count();
        if self
            .push_operands(&mut operands, direct.op.info().sources.len())
            .is_none()
        {
            self.out.operands_mut().truncate(start);
            return false;
        }

        if direct.is_reversed {
            self.out.operands_mut()[start + 1..].reverse();
        }
        self.out.emit_pushed(direct.op, self.flags | direct.flags, start);
        true
    }

    /// Temporaries are read here, in a loop that is small enough to keep its state in registers.
    #[inline(always)]
    fn push_operands(&mut self, operands: &mut Operands<'_>, sources: usize) -> Option<()> {
        let temps = self.temps;
        match operands.read_temp_destination() {
            Some((number, mask)) => self
                .out
                .operands_mut()
                .push(Operand::temp(temps.get(number)?).masked(mask)),
            None => self.push_destination(operands)?,
        }
        for _ in 0..sources {
            match operands.read_temp_source() {
                Some((number, swizzle)) => self.out.operands_mut().push(Operand {
                    swizzle,
                    ..Operand::temp(temps.get(number)?)
                }),
                None => self.push_source(operands)?,
            }
        }
        Some(())
    }

    #[inline(always)]
    fn push_destination(&mut self, operands: &mut Operands<'_>) -> Option<()> {
        let operand = operands.read_plain()?;
        let number = operand.index(0);
        let temp = match operand.kind() {
            Kind::Temp => self.temps.get(number)?,
            Kind::Output => self
                .tables
                .varyings
                .output_temp(self.banks.output_bank(), number)?,
            _ => return None,
        };
        let mask = operand.mask();
        self.out.operands_mut().push(Operand::temp(temp).masked(mask));
        Some(())
    }

    #[inline(always)]
    fn push_source(&mut self, operands: &mut Operands<'_>) -> Option<()> {
        let operand = operands.read_plain()?;
        let number = operand.index(0);
        let pool = self.out.operands_mut();

        // Each arm pushes for itself, so that it writes only the fields that it has.
        match operand.kind() {
            Kind::Temp => pool.push(dressed(Register::Temp(self.temps.get(number)?), &operand)),
            Kind::Immediate32 => pool.push(Operand::words(operand.values())),
            Kind::ConstantBuffer if !self.version.has_ranges() => {
                let constant = Register::Constant {
                    buffer: self.tables.ranges[0].get(number)?,
                    element: Index::ZERO,
                    row: Index::at(operand.index(1)),
                };
                pool.push(dressed(constant, &operand))
            }
            kind @ (Kind::Input | Kind::InputControlPoint | Kind::PatchConstant) => {
                let (bank, register, vertex) = match (kind, self.stage, operand.index_count()) {
                    (Kind::Input, Stage::Vertex | Stage::Pixel, 1) => (Bank::Input, number, 0),
                    (Kind::PatchConstant, Stage::Domain, 1) => (Bank::Patch, number, 0),
                    (
                        Kind::Input | Kind::InputControlPoint,
                        Stage::Hull | Stage::Domain | Stage::Geometry,
                        2,
                    ) => (Bank::Input, operand.index(1), number),
                    _ => return None,
                };
                let input = self.tables.varyings.plain_input(bank, register)?;
                pool.push(dressed(Register::Input(input, Index::at(vertex)), &operand))
            }
            kind @ (Kind::DomainPoint
            | Kind::ThreadId
            | Kind::ThreadGroupId
            | Kind::ThreadIdInGroup
            | Kind::ThreadIdInGroupFlattened) => {
                let input = dressed(self.special_input(kind).ok()?, &operand);
                self.out.operands_mut().push(input)
            }
            _ => return None,
        }
        Some(())
    }
}
