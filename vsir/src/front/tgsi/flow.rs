//! Functions, control flow, and the other instructions that have no result.

use tgsi::{Instruction, Opcode, Processor};

use super::{Lifter, Sources};
use crate::{
    Error, Result,
    ir::{Flags, FunctionId, Mask, Op, Operand, Register},
};

/// The bits of `MEMBAR`'s operand: buffers, counters and images; shared memory; the workgroup only.
const ORDERS_RESOURCES: u32 = 7;
const ORDERS_SHARED: u32 = 8;
const WITHIN_WORKGROUP: u32 = 16;

impl Lifter<'_> {
    pub(super) fn functions(&mut self) -> Result<()> {
        self.entry_point()?;
        for at in 0..self.tables.subroutines.len() {
            let (start, function) = self.tables.subroutines[at];
            self.out.begin_function(function);
            for number in start + 1..self.end_of_subroutine(start)? {
                if let Some((item, location)) = self.program.instruction(number) {
                    self.statement(number, &item, location)?;
                }
            }
        }
        Ok(())
    }

    /// The code up to the outermost `END`, without the subroutines that stand in it.
    fn entry_point(&mut self) -> Result<()> {
        let mut number = 0;
        let mut depth = 0_usize;
        while let Some((item, location)) = self.program.instruction(number) {
            match item.op.opcode {
                Opcode::BGNSUB => number = self.end_of_subroutine(number)?,
                Opcode::END if depth == 0 || number + 1 == self.program.instructions().len() => {
                    self.out.at(location);
                    self.leave_entry_point();
                    return Ok(());
                }
                opcode => {
                    depth = depth.saturating_sub(opcode.closes_block().into())
                        + usize::from(opcode.opens_block());
                    self.statement(number, &item, location)?;
                }
            }
            number += 1;
        }
        Err(Error::invalid("the shader has no END").at(self.out.location()))
    }

    fn end_of_subroutine(&self, start: usize) -> Result<usize> {
        let mut rest =
            (start + 1..).map_while(|number| Some((number, self.program.instruction(number)?.0.op.opcode)));
        match rest.find(|&(_, opcode)| matches!(opcode, Opcode::ENDSUB | Opcode::BGNSUB)) {
            Some((number, Opcode::ENDSUB)) => Ok(number),
            _ => {
                let location = self.program.instruction(start).map(|(_, location)| location);
                Err(Error::invalid("this BGNSUB has no ENDSUB").at(location.unwrap_or(self.out.location())))
            }
        }
    }

    fn leave_entry_point(&mut self) {
        if self.processor != Processor::Geometry {
            self.copy_outputs(0);
        }
    }

    /// An instruction that has no destination.
    pub(super) fn effect(&mut self, number: usize, item: &Instruction<'_>, sources: &Sources) -> Result<()> {
        let opcode = item.op.opcode;
        let a = sources[0];
        let is_entry_point = self.out.current_function() == FunctionId::MAIN;
        let (op, operand) = match opcode {
            Opcode::NOP => return Ok(()),
            Opcode::IF => (Op::If, Some(self.scalar(Op::FNe, &[a, Operand::f32(0.0)]))),
            Opcode::UIF => (Op::If, Some(a)),
            Opcode::ELSE => (Op::Else, None),
            Opcode::ENDIF => (Op::EndIf, None),
            Opcode::BGNLOOP => {
                self.begin_loop();
                return Ok(());
            }
            Opcode::ENDLOOP => (Op::EndLoop, None),
            Opcode::BRK => (Op::Break, None),
            Opcode::CONT => (Op::Continue, None),
            Opcode::SWITCH => (Op::Switch, Some(a)),
            Opcode::CASE => (Op::Case, Some(Operand::u32(fixed(opcode, a)?))),
            Opcode::DEFAULT => (Op::Default, None),
            Opcode::ENDSWITCH => (Op::EndSwitch, None),
            Opcode::CAL => (Op::Call, Some(self.callee(item.op.label)?)),
            Opcode::RET | Opcode::END if is_entry_point => {
                self.leave_entry_point();
                (Op::Return, None)
            }
            Opcode::RET => (Op::Return, None),
            Opcode::END => return Err(Error::unsupported("END inside a subroutine")),
            Opcode::ENDSUB => return Err(Error::invalid("this ENDSUB has no BGNSUB")),
            Opcode::KILL | Opcode::DEMOTE => (Op::DiscardIf, Some(Operand::u32(u32::MAX))),
            Opcode::KILL_IF => (Op::DiscardIf, Some(self.any_negative(a))),
            Opcode::EMIT => {
                let stream = fixed(opcode, a)?;
                self.copy_outputs(stream);
                (Op::EmitVertex, Some(Operand::u32(stream)))
            }
            Opcode::ENDPRIM => (Op::EndPrimitive, Some(Operand::u32(fixed(opcode, a)?))),
            Opcode::BARRIER | Opcode::MEMBAR => {
                self.barrier(number, opcode, a);
                return Ok(());
            }
            _ => return Err(Error::unsupported(opcode.to_string())),
        };
        self.out.emit(op, operand.as_slice());
        Ok(())
    }

    /// All loops draw on one budget, so that nesting them does not multiply it.
    fn begin_loop(&mut self) {
        self.out.emit(Op::Loop, &[]);
        let Some(most) = self.options.tgsi.max_loop_iterations else {
            return;
        };

        let count = Operand::temp(*self.iterations.get_or_insert_with(|| self.out.temps(1)));
        let is_spent = self.out.compute(Op::UGe, Mask::X, &[count, Operand::u32(most)]);
        self.out.emit(Op::BreakIf, &[is_spent]);
        self.out
            .emit(Op::IAdd, &[count.masked(Mask::X), count, Operand::u32(1)]);
    }

    fn callee(&self, label: Option<u32>) -> Result<Operand> {
        let all = &self.tables.subroutines;
        let at = label.and_then(|label| {
            all.binary_search_by_key(&(label as usize), |&(start, _)| start)
                .ok()
        });
        let at = at.ok_or_else(|| Error::invalid("the label of CAL is not the number of a BGNSUB"))?;
        Ok(Register::Function(all[at].1).into())
    }

    fn any_negative(&mut self, value: Operand) -> Operand {
        let mut any = None;
        for lane in value.swizzle.lanes_at(Mask::ALL).lanes() {
            let lane = Operand {
                swizzle: crate::ir::Swizzle::splat(lane),
                ..value
            };
            let is_negative = self.scalar(Op::FLt, &[lane, Operand::f32(0.0)]);
            any = Some(any.map_or(is_negative, |earlier| {
                self.scalar(Op::Or, &[earlier, is_negative])
            }));
        }
        any.unwrap_or(Operand::u32(0))
    }

    /// Neighbouring barriers become one, which is the only kind that wgpu has.
    fn barrier(&mut self, number: usize, opcode: Opcode, operand: Operand) {
        let mut flags = std::mem::take(&mut self.pending_barrier);
        if opcode == Opcode::BARRIER {
            flags |= Flags::WAIT | Flags::SHARED;
        } else {
            let bits = operand.as_u32().unwrap_or(ORDERS_RESOURCES | ORDERS_SHARED);
            let scope = if bits & WITHIN_WORKGROUP != 0 {
                Flags::GROUP
            } else {
                Flags::DEVICE
            };
            if bits & ORDERS_RESOURCES != 0 {
                flags |= scope;
            }
            if bits & ORDERS_SHARED != 0 {
                flags |= Flags::SHARED;
            }
        }

        let next = self.program.instruction(number + 1);
        match next.map(|(item, _)| item.op.opcode) {
            Some(Opcode::MEMBAR | Opcode::BARRIER) => self.pending_barrier = flags,
            _ => self.out.emit_with(Op::Barrier, flags, &[]),
        }
    }
}

fn fixed(opcode: Opcode, operand: Operand) -> Result<u32> {
    operand
        .as_u32()
        .ok_or_else(|| Error::invalid(format!("the operand of {opcode} must be a plain immediate")))
}
