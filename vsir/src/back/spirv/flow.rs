//! Functions, blocks and branches.

use shader_common::{
    Limit,
    ScalarType::{Bool, U32},
};
use spirv_types::{
    builder::Id,
    spirv::{LoopControl, Op as Spv, SelectionControl},
};

use super::Writer;
use crate::{
    Error, Result,
    ir::{Block, BlockId, FunctionId, Mask, Merge, Span, Terminator},
};

/// SPIR-V's universal limit.
const MAX_CASES: usize = 16_383;

impl Writer<'_> {
    pub(super) fn function_id(&self, function: FunctionId) -> Id {
        Id(self.first_function.0 + function.0)
    }

    fn label_id(&self, block: BlockId) -> u32 {
        self.first_label.0 + block.0
    }

    pub(super) fn functions(&mut self) -> Result<()> {
        let (program, void) = (self.program, self.out.type_void());
        for (function, span) in (0..).map(FunctionId).zip(&program.functions) {
            if !self.scan.is_called(function) {
                continue;
            }
            self.out.begin_function(self.function_id(function), void, &[]);
            for (position, block) in (span.start..).zip(span.of(&program.blocks)) {
                self.position = position;
                self.block(function, block)?;
            }
            self.out.end_function();
        }
        Ok(())
    }

    fn block(&mut self, function: FunctionId, block: &Block) -> Result<()> {
        let label = Id(self.label_id(block.label));
        self.begin_block(label);
        if let (Some(name), false) = (block.name, self.options.strip) {
            self.out.name(label, &name.to_string());
        }
        if !self.scan.continues_run(block, self.position) {
            self.forget_values();
        }
        let program = self.program;
        for (count, instruction) in (1_usize..).zip(block.instructions.of(&program.instructions)) {
            let written = self.instruction(instruction, instruction.operands.of(&program.operands));
            let written = written.and_then(|()| self.failure.take().map_or(Ok(()), Err));
            written.map_err(|error| error.at(instruction.location))?;
            if count.is_multiple_of(1024) {
                self.check_size()?;
            }
        }
        self.terminator(function, block)
            .map_err(|error| error.at(block.location))?;
        self.check_size()
    }

    fn check_size(&self) -> Result<()> {
        Ok(self
            .options
            .limits
            .check(Limit::OutputBytes, self.out.word_count() * 4)?)
    }

    fn terminator(&mut self, function: FunctionId, block: &Block) -> Result<()> {
        let scalar = if matches!(block.terminator, Terminator::Switch { .. }) {
            U32
        } else {
            Bool
        };
        let operand = block
            .terminator
            .operand()
            .map(|id| &self.program.operands[id.index()]);
        let operand = operand.map_or(0, |operand| self.read(operand, Mask::X, scalar).word());
        if !(block.terminator == Terminator::Return && function == FunctionId::MAIN) {
            self.save_temps(self.position);
        }
        match block.merge {
            // naga would put the code after a conditional `break` in an `else`, and take the case to fall through.
            None if !self.profile.fall_through && matches!(block.terminator, Terminator::BranchIf { .. }) => {
                let rest = self.program.blocks[self.position as usize + 1].label;
                self.code(
                    Spv::SelectionMerge,
                    &[self.label_id(rest), SelectionControl::NONE.bits()],
                )
            }
            None => {}
            Some(Merge::Selection(merge)) => self.code(
                Spv::SelectionMerge,
                &[self.label_id(merge), SelectionControl::NONE.bits()],
            ),
            Some(Merge::Loop {
                merge,
                continue_target,
            }) => {
                self.code(
                    Spv::LoopMerge,
                    &[
                        self.label_id(merge),
                        self.label_id(continue_target),
                        LoopControl::NONE.bits(),
                    ],
                );
            }
        }
        match block.terminator {
            Terminator::Branch(target) => self.code(Spv::Branch, &[self.label_id(target)]),
            Terminator::BranchIf {
                if_true, if_false, ..
            } => {
                self.code(
                    Spv::BranchConditional,
                    &[operand, self.label_id(if_true), self.label_id(if_false)],
                );
            }
            Terminator::Switch { cases, default, .. } => self.switch(operand, cases, default, block.merge)?,
            Terminator::Unreachable if self.profile.unreachable => self.code(Spv::Unreachable, &[]),
            Terminator::Return | Terminator::Unreachable => self.code(Spv::Return, &[]),
        }
        self.failure.take().map_or(Ok(()), Err)
    }

    fn switch(&mut self, selector: u32, cases: Span, default: BlockId, merge: Option<Merge>) -> Result<()> {
        // naga would join a value that leads to the default with the next case.
        let cases = cases
            .of(&self.program.cases)
            .iter()
            .filter(|case| case.target != default);
        if cases.clone().count() > MAX_CASES {
            return Err(Error::unsupported(format!(
                "a switch with more than {MAX_CASES} cases"
            )));
        }
        let is_case = |target: &BlockId| merge != Some(Merge::Selection(*target));
        let mut targets = cases
            .clone()
            .map(|case| case.target)
            .chain([default])
            .filter(is_case);
        if !self.profile.fall_through && targets.any(|target| self.scan.is_fallen_into(target, self.position))
        {
            return Err(self
                .options
                .target
                .lacks("a case that falls through into the next"));
        }
        let first_label = self.first_label.0;
        self.words.clear();
        self.words.extend([selector, first_label + default.0]);
        self.words
            .extend(cases.flat_map(|case| [case.value, first_label + case.target.0]));
        self.out
            .emit(spirv_types::builder::Section::Code, Spv::Switch, self.words);
        Ok(())
    }
}
