//! Functions, blocks, branches and calls.

use shader_common::{
    Limit,
    ScalarType::{Bool, U32},
};
use spirv_types::{
    builder::Section,
    spirv::{LoopControl, Op as Spv},
};

use super::{Marks, NO_RESULT, shared, write_instruction};
use crate::{
    Error, Result,
    back::{
        plan::Plan,
        spirv::{
            emitter::Emitter,
            registers::Registers,
            value::{Lanes, Value},
        },
    },
    ir::{Block, BlockId, FunctionId, Mask, Merge, Operand, OperandId, Register, Span, Terminator},
};

/// One of SPIR-V's universal limits.
const MAX_CASES: usize = 16_383;
/// Within a block, the output's size is checked after this many instructions.
const SIZE_CHECK_INTERVAL: usize = 1024;

/// Writes the entry point, and every function that it may call.
#[inline(never)]
pub fn write_functions(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    mut marks: Option<Marks<'_>>,
) -> Result<()> {
    let Plan { program, scan, .. } = *registers.plan;
    let void = emitter.module.type_void();
    for (function, span) in (0..).map(FunctionId).zip(&program.functions) {
        if !scan.is_called(function) {
            continue;
        }
        let id = emitter.function_id(function);
        emitter.module.begin_function(id, void, &[]);
        for (position, block) in (span.start..).zip(span.of(&program.blocks)) {
            registers.position = position;
            write_block(emitter, registers, block, marks.as_mut())?;
        }
        emitter.module.end_function();
    }
    if let Some(marks) = marks {
        marks.name_arrays(emitter, registers);
    }
    Ok(())
}

fn write_block(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    block: &Block,
    mut marks: Option<&mut Marks<'_>>,
) -> Result<()> {
    let plan = registers.plan;
    let label = emitter.label_id(block.label);
    emitter.begin_block(label);
    if let Some(name) = block.name.filter(|_| !plan.options.strip) {
        emitter.module.name(label, &name.to_string());
    }
    emitter.enter(registers.position, plan.scan.reach(registers.position));
    registers.begin_segment(emitter);

    if registers.position == plan.program.functions[0].start {
        shared::clear_if_guarded(emitter, registers)?;
    }

    let pool = &plan.program.operands[..];
    for instructions in block
        .instructions
        .of(&plan.program.instructions)
        .chunks(SIZE_CHECK_INTERVAL)
    {
        for instruction in instructions {
            let operands = instruction.operands.of(pool);
            match &mut marks {
                Some(marks) => marks.write(emitter, registers, instruction, operands),
                None => write_instruction(emitter, registers, instruction, operands),
            }
            .map_err(|error| error.at(instruction.location))?;
        }
        if instructions.len() == SIZE_CHECK_INTERVAL {
            check_size(emitter, plan)?;
        }
    }

    if let Some(marks) = marks {
        marks.mark_end(emitter, block, block.instructions.of(&plan.program.instructions));
    }
    end_block(emitter, registers, block).map_err(|error| error.at(block.location))?;
    check_size(emitter, plan)
}

fn check_size(emitter: &Emitter, plan: &Plan<'_>) -> Result<()> {
    let bytes = emitter.module.word_count() * 4;
    Ok(plan.options.limits.check(Limit::OutputBytes, bytes)?)
}

/// A merge instruction must come right before its branch, so each arm reads and stores before it.
fn end_block(emitter: &mut Emitter, registers: &mut Registers<'_>, block: &Block) -> Result<()> {
    let plan = registers.plan;
    let operand = |id: OperandId| &plan.program.operands[id.index()];
    match block.terminator {
        Terminator::Branch(target) => {
            registers.end_segment(emitter);
            write_merge(emitter, block.merge);
            emitter.code(Spv::Branch, &[emitter.label_id(target).0]);
        }
        Terminator::BranchIf {
            condition,
            if_true,
            if_false,
        } => {
            let condition = registers.read(emitter, operand(condition), Mask::X, Bool);
            registers.end_segment(emitter);
            write_merge(
                emitter,
                block.merge.or_else(|| merge_of_exit(plan, registers.position)),
            );
            let targets = [if_true, if_false].map(|target| emitter.label_id(target).0);
            emitter.code(
                Spv::BranchConditional,
                &[condition.word(), targets[0], targets[1]],
            );
        }
        Terminator::Switch {
            selector,
            cases,
            default,
        } => {
            let selector = registers.read(emitter, operand(selector), Mask::X, U32);
            registers.end_segment(emitter);
            check_switch(plan, registers.position, block, cases, default)?;
            write_merge(emitter, block.merge);
            write_switch(emitter, plan, selector, cases, default);
        }
        Terminator::Return => {
            registers.end_segment(emitter);
            emitter.code(Spv::Return, &[]);
        }
        Terminator::Unreachable => {
            registers.end_segment(emitter);
            emitter.code(
                if plan.profile.unreachable {
                    Spv::Unreachable
                } else {
                    Spv::Return
                },
                &[],
            );
        }
    }
    registers.check()
}

/// A conditional `break` or `continue` needs no merge block in SPIR-V. But without one, naga would put the
/// code after it in an `else`, and take the case around it to fall through.
fn merge_of_exit(plan: &Plan<'_>, position: u32) -> Option<Merge> {
    let rest = || Merge::Selection(plan.program.blocks[position as usize + 1].label);
    (!plan.profile.fall_through).then(rest)
}

fn write_merge(emitter: &mut Emitter, merge: Option<Merge>) {
    match merge {
        None => {}
        Some(Merge::Selection(merge)) => emitter.selection_merge(emitter.label_id(merge)),
        Some(Merge::Loop {
            merge,
            continue_target,
        }) => {
            let targets = [merge, continue_target].map(|target| emitter.label_id(target).0);
            emitter.code(
                Spv::LoopMerge,
                &[targets[0], targets[1], LoopControl::NONE.bits()],
            );
        }
    }
}

fn check_switch(plan: &Plan<'_>, position: u32, header: &Block, cases: Span, default: BlockId) -> Result<()> {
    let targets = cases.of(&plan.program.cases).iter().map(|case| case.target);
    if targets.clone().filter(|&target| target != default).count() > MAX_CASES {
        return Err(Error::unsupported(format!(
            "a switch with more than {MAX_CASES} cases"
        )));
    }

    let is_case = |target: &BlockId| header.merge != Some(Merge::Selection(*target));
    let mut cases = targets.chain([default]).filter(is_case);
    if !plan.profile.fall_through && cases.any(|case| plan.scan.graph.is_fallen_into(case, position)) {
        return Err(plan
            .options
            .target
            .lacks("a case that falls through into the next"));
    }
    Ok(())
}

fn write_switch(emitter: &mut Emitter, plan: &Plan<'_>, selector: Value, cases: Span, default: BlockId) {
    let default_label = emitter.label_id(default);
    emitter.scratch.clear();
    emitter.scratch.extend([selector.word(), default_label.0]);

    // A value that leads to the default is left out: naga would join it with the next case.
    for case in cases
        .of(&plan.program.cases)
        .iter()
        .filter(|case| case.target != default)
    {
        let label = emitter.label_id(case.target);
        emitter.scratch.extend([case.value, label.0]);
    }
    emitter.module.emit(Section::Code, Spv::Switch, &emitter.scratch);
}

/// The callee shares all registers, so they go through their variables on the way there and back.
pub(super) fn call(emitter: &mut Emitter, registers: &mut Registers<'_>, callee: &Operand) -> Result<Lanes> {
    let Register::Function(function) = callee.register else {
        return Err(Error::invalid("only a function can be called"));
    };
    if function == FunctionId::MAIN {
        return Err(Error::invalid("a function calls itself"));
    }

    registers.end_segment(emitter);
    let void = emitter.module.type_void();
    let id = emitter.function_id(function);
    emitter.module.value(Spv::FunctionCall, void, &[id.0]);
    registers.begin_segment(emitter);
    Ok(NO_RESULT)
}
