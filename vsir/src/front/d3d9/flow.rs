//! Branches, loops and subroutines. They are structured already; loops only need their counters.

use std::collections::BTreeMap;

use d3d9::{File, Instruction, Opcode, Source, SourceModifier, reflect::ConstantBuffer};
use shader_common::{Limit, Location};

use super::{Lifter, arithmetic::comparison, operands::misplaced};
use crate::{
    Error, Result,
    ir::{Flags, FunctionId, Mask, Op, Operand, Register},
};

/// Direct3D runs no loop more often.
const MOST_ITERATIONS: i32 = 255;

/// A block that is open.
#[derive(Clone, Copy, Debug)]
enum Block {
    If,
    /// It has the iterations that are left in lane x of a temporary.
    Rep(Operand),
    /// As `Rep`, and lane y has the `aL` from before it. `step` is added to `aL`.
    Loop {
        state: Operand,
        step: Operand,
    },
}

#[derive(Clone, Copy, Debug)]
struct Subroutine {
    function: FunctionId,
    /// Its first call, until its `label` is met.
    awaited_at: Option<Location>,
}

#[derive(Debug, Default)]
pub(super) struct Flow {
    open: Vec<Block>,
    subroutines: BTreeMap<u16, Subroutine>,
}

impl Flow {
    pub fn reset(&mut self) {
        self.open.clear();
        self.subroutines.clear();
    }

    fn outermost_loop(&self) -> Option<Operand> {
        self.open.iter().find_map(|block| match *block {
            Block::Loop { state, .. } => Some(state),
            Block::If | Block::Rep(_) => None,
        })
    }
}

fn number_in(file: File, source: &Source) -> Result<u16> {
    if source.register.file == file {
        Ok(source.register.number)
    } else {
        Err(misplaced(source.register))
    }
}

impl Lifter<'_> {
    /// An instruction that has no destination.
    pub(super) fn control(&mut self, instruction: &Instruction, next: Option<&Instruction>) -> Result<()> {
        let opcode = instruction.opcode;
        if instruction.predicate.is_some() {
            return Err(Error::invalid(format!("`{opcode}` cannot be predicated")));
        }
        match (opcode, &instruction.sources[..]) {
            (Opcode::Nop | Opcode::Phase, _) => {}
            (Opcode::If | Opcode::IfCompare, _) => {
                self.branch(Op::If, instruction)?;
                self.open(Block::If)?;
            }
            (Opcode::Else, _) => self.out.emit(Op::Else, &[]),
            (Opcode::EndIf | Opcode::EndRep | Opcode::EndLoop, _) => self.close(opcode)?,
            (Opcode::Rep | Opcode::Loop, [.., counts]) => self.begin_loop(opcode, counts)?,
            (Opcode::Break, _) => self.out.emit(Op::Break, &[]),
            (Opcode::BreakCompare | Opcode::BreakP, _) => self.branch(Op::BreakIf, instruction)?,
            (Opcode::Call, [label]) => self.call(label)?,
            (Opcode::CallNz, [label, _]) => {
                self.branch(Op::If, instruction)?;
                self.call(label)?;
                self.out.emit(Op::EndIf, &[]);
            }
            (Opcode::Label, [label]) => self.begin_subroutine(number_in(File::Label, label)?)?,
            (Opcode::Ret, _) if next.is_none_or(|next| next.opcode == Opcode::Label) => {}
            (Opcode::Ret, _) => {
                self.leave_function();
                self.out.emit(Op::Return, &[]);
            }
            _ => return Err(Error::invalid(format!("`{opcode}` cannot have these operands"))),
        }
        self.constants.forget_reads();
        Ok(())
    }

    /// Emits `op` on an instruction's condition: a comparison, or its last source.
    fn branch(&mut self, op: Op, instruction: &Instruction) -> Result<()> {
        let (condition, is_inverted) = match &instruction.sources[..] {
            [a, b] if instruction.opcode.compares() => {
                let (op, sources) = comparison(instruction, self.source(a)?, self.source(b)?)?;
                (self.out.compute(op, Mask::X, &sources), false)
            }
            [.., source] => (self.truth(source)?, source.modifier == SourceModifier::Not),
            [] => return Err(Error::invalid("a branch has no condition")),
        };
        self.out.emit_with(
            op,
            if is_inverted { Flags::ZERO } else { Flags::empty() },
            &[condition],
        );
        Ok(())
    }

    fn truth(&mut self, source: &Source) -> Result<Operand> {
        if source.register.file == File::Predicate {
            return Ok(self.registers.predicate(self.out, source));
        }
        Ok(self.constants.read(
            self.context.survey,
            ConstantBuffer::Booleans,
            number_in(File::Boolean, source)?,
        ))
    }

    fn open(&mut self, block: Block) -> Result<()> {
        self.flow.open.push(block);
        Ok(self
            .context
            .options
            .limits
            .check(Limit::Nesting, self.flow.open.len())?)
    }

    /// An `i` register holds the count, then the start and the step of `aL`.
    fn begin_loop(&mut self, opcode: Opcode, source: &Source) -> Result<()> {
        let counts = self.constants.read(
            self.context.survey,
            ConstantBuffer::Integers,
            number_in(File::Integer, source)?,
        );
        let state = Operand::temp(self.out.temps(1));
        self.context
            .options
            .limits
            .check(Limit::Registers, self.out.declarations().temps as usize)?;

        let left = state.masked(Mask::X);
        if let Some(count) = counts.as_u32() {
            let count = count.cast_signed().clamp(0, MOST_ITERATIONS).cast_unsigned();
            self.out.emit(Op::Mov, &[left, Operand::u32(count)]);
        } else {
            let count = self.out.compute(Op::IMax, Mask::X, &[counts, Operand::u32(0)]);
            self.out.emit(
                Op::IMin,
                &[left, count, Operand::u32(MOST_ITERATIONS.cast_unsigned())],
            );
        }

        if opcode == Opcode::Loop {
            let counter = self.registers.single(self.out, File::LoopCounter);
            if self.may_be_in_loop() {
                self.out.emit(Op::Mov, &[state.masked(Mask::Y), counter.splat(0)]);
            }
            self.out
                .emit(Op::Mov, &[counter.masked(Mask::X), counts.splat(1)]);
            self.open(Block::Loop {
                state,
                step: counts.splat(2),
            })?;
        } else {
            self.open(Block::Rep(state))?;
        }
        self.out.emit(Op::Loop, &[]);
        self.out.emit_with(Op::BreakIf, Flags::ZERO, &[state]);
        Ok(())
    }

    /// Whether some `loop` around this place may want its `aL` back.
    fn may_be_in_loop(&self) -> bool {
        self.out.current_function() != FunctionId::MAIN || self.flow.outermost_loop().is_some()
    }

    fn close(&mut self, opcode: Opcode) -> Result<()> {
        match (opcode, self.flow.open.pop()) {
            (Opcode::EndIf, Some(Block::If)) => self.out.emit(Op::EndIf, &[]),
            (Opcode::EndRep, Some(Block::Rep(state))) => self.end_iteration(state),
            (Opcode::EndLoop, Some(Block::Loop { state, step })) => {
                let counter = self.registers.single(self.out, File::LoopCounter);
                self.out.emit(Op::IAdd, &[counter.masked(Mask::X), counter, step]);
                self.end_iteration(state);
                if self.may_be_in_loop() {
                    self.restore_counter(state);
                }
            }
            _ => return Err(Error::invalid(format!("`{opcode}` closes no block of its kind"))),
        }
        Ok(())
    }

    fn end_iteration(&mut self, state: Operand) {
        self.out
            .emit(Op::IAdd, &[state.masked(Mask::X), state, Operand::u32(u32::MAX)]);
        self.out.emit(Op::EndLoop, &[]);
    }

    fn restore_counter(&mut self, state: Operand) {
        let counter = self.registers.single(self.out, File::LoopCounter);
        self.out.emit(Op::Mov, &[counter.masked(Mask::X), state.splat(1)]);
    }

    fn call(&mut self, label: &Source) -> Result<()> {
        let awaited = || Subroutine {
            awaited_at: Some(self.out.location()),
            function: self.out.function(),
        };
        let function = self
            .flow
            .subroutines
            .entry(number_in(File::Label, label)?)
            .or_insert_with(awaited)
            .function;
        self.out.emit(Op::Call, &[Register::Function(function).into()]);
        Ok(())
    }

    fn begin_subroutine(&mut self, number: u16) -> Result<()> {
        self.end_function()?;
        let function = match self.flow.subroutines.get(&number) {
            Some(Subroutine { awaited_at: None, .. }) => {
                return Err(Error::invalid(format!("`l{number}` is defined twice")));
            }
            Some(awaited) => awaited.function,
            None => self.out.function(),
        };
        self.flow.subroutines.insert(
            number,
            Subroutine {
                function,
                awaited_at: None,
            },
        );
        self.out.begin_function(function);
        Ok(())
    }

    /// What must happen on every way out of the function that is being written.
    fn leave_function(&mut self) {
        if self.out.current_function() == FunctionId::MAIN {
            self.export();
        } else if let Some(state) = self.flow.outermost_loop() {
            self.restore_counter(state);
        }
    }

    fn end_function(&mut self) -> Result<()> {
        if !self.flow.open.is_empty() {
            return Err(Error::invalid("an `if`, `loop` or `rep` is never closed"));
        }
        self.leave_function();
        Ok(())
    }

    pub(super) fn end_code(&mut self) -> Result<()> {
        let last = self
            .context
            .survey
            .code
            .last()
            .map_or(Location::Unknown, |&(_, location)| location);
        self.end_function().map_err(|error| error.at(last))?;
        match self
            .flow
            .subroutines
            .iter()
            .find_map(|(number, it)| Some((number, it.awaited_at?)))
        {
            Some((number, call)) => {
                Err(Error::invalid(format!("`l{number}` is called but not defined")).at(call))
            }
            None => Ok(()),
        }
    }
}
