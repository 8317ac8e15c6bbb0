//! Checks the invariants that passes and the back end count on.
//!
//! - Every span and id lies within its array, and there is an entry point.
//! - An instruction has the operands, optional operands and widths that its operation's row allows.
//! - Destinations can be written, sources can be read, and constant rows are in constant buffers.
//! - `case` and the geometry operations have immediates, and interpolation has an input.
//! - Varyings, arrays and memory have sizes and types that make sense.
//! - In the block form, labels are distinct, targets are in the same function, and no marker is left.
//!
//! Nesting is for [`flatten`](crate::pass::flatten()) to judge, and what a stage or a target can do is for
//! the back end.

use shader_common::{Location, ScalarType};

use super::{
    BlockProgram, Class, Declarations, Flags, FlowOp, Instruction, Kind, Merge, Operand, Program, Register,
    ResourceKind, Role, Span, Widths,
};
use crate::{Error, Result};

type Check = std::result::Result<(), &'static str>;

fn ensure(holds: bool, otherwise: &'static str) -> Check {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn fits<T>(span: Span, items: &[T]) -> Check {
    ensure(items.get(span.range()).is_some(), "a span is outside its array")
}

fn at(location: Location) -> impl Fn(&'static str) -> Error {
    move |fault| Error::invalid(fault).at(location)
}

/// Checks a structured program, and gives the first fault.
pub fn verify(program: &Program) -> Result<()> {
    let scope = Scope::new(&program.declarations, &program.functions, &program.operands)?;
    let mut spans = program.functions.iter();
    spans
        .try_for_each(|&span| fits(span, &program.instructions))
        .map_err(Error::invalid)?;
    let total: usize = program.functions.iter().map(|span| span.range().len()).sum();
    ensure(
        total <= program.instructions.len(),
        "functions share instructions",
    )
    .map_err(Error::invalid)?;
    program
        .instructions
        .iter()
        .try_for_each(|each| scope.instruction(each).map_err(at(each.location)))
}

/// Checks a program in the block form, and gives the first fault.
pub fn verify_blocks(program: &BlockProgram) -> Result<()> {
    let scope = Scope::new(&program.declarations, &program.functions, &program.operands)?;
    let mut owners = vec![None; program.blocks.len()];
    for (function, &span) in program.functions.iter().enumerate() {
        ensure(!span.of(&program.blocks).is_empty(), "a function has no block").map_err(Error::invalid)?;
        for block in span.of(&program.blocks) {
            let owner = owners
                .get_mut(block.label.index())
                .map(|owner| owner.replace(function));
            ensure(owner == Some(None), "a label is too high, or used twice").map_err(at(block.location))?;
        }
    }
    ensure(owners.iter().all(Option::is_some), "a block is in no function").map_err(Error::invalid)?;
    for block in &program.blocks {
        let merges = match block.merge {
            None => [None, None],
            Some(Merge::Selection(merge)) => [Some(merge), None],
            Some(Merge::Loop {
                merge,
                continue_target,
            }) => [Some(merge), Some(continue_target)],
        };
        let mut targets = program
            .successors(&block.terminator)
            .chain(merges.into_iter().flatten());
        let is_local = targets.all(|target| owners.get(target.index()) == owners.get(block.label.index()));
        ensure(is_local, "a target is not a block of the same function").map_err(at(block.location))?;
        if let Some(id) = block.terminator.operand() {
            let operand = program
                .operands
                .get(id.index())
                .ok_or("a terminator's operand is missing");
            operand
                .and_then(|operand| scope.source(operand, Kind::Scalar))
                .map_err(at(block.location))?;
        }
        fits(block.instructions, &program.instructions).map_err(at(block.location))?;
        for each in block.instructions.of(&program.instructions) {
            let plain = ensure(
                !each.op.is_marker(),
                "a block holds a marker of the structured form",
            );
            plain
                .and_then(|()| scope.instruction(each))
                .map_err(at(each.location))?;
        }
    }
    Ok(())
}

fn declarations(all: &Declarations) -> Check {
    let is_word = |scalar| matches!(scalar, ScalarType::F32 | ScalarType::I32 | ScalarType::U32);
    for varying in all.inputs.iter().chain(&all.outputs) {
        let lanes_exist = varying.components > 0 && varying.lanes().count() == varying.components;
        ensure(lanes_exist, "a varying's lanes are outside its register")?;
        ensure(
            is_word(varying.scalar) && varying.whole.is_none_or(is_word),
            "a varying is not of f32, i32 or u32",
        )?;
    }
    for (at, resource) in all.resources.iter().enumerate() {
        ensure(
            resource.twin_of.is_none_or(|first| first.index() < at),
            "a twin comes before its resource",
        )?;
        let is_owner =
            |owner: super::ResourceId| owner.index() < at && all.resources[owner.index()].alias_of.is_none();
        ensure(
            resource.alias_of.is_none_or(is_owner),
            "an alias is not of an earlier resource with a binding of its own",
        )?;
        ensure(resource.count != Some(0), "an array of resources is empty")?;
        match resource.kind {
            ResourceKind::Buffer(buffer) => ensure(
                buffer.stride % buffer.word.bytes() == 0,
                "a stride is not a whole number of words",
            )?,
            ResourceKind::Image(image) => ensure(
                is_word(image.scalar) || image.scalar == ScalarType::U64,
                "an image is not of f32, i32, u32 or u64",
            )?,
            ResourceKind::ConstantBuffer(_)
            | ResourceKind::Sampler(_)
            | ResourceKind::AccelerationStructure(_) => {}
        }
    }
    for array in &all.arrays {
        ensure(
            (1..=4).contains(&array.components),
            "an array's rows do not have 1 to 4 lanes",
        )?;
        let is_whole = |rows: Span| rows.of(&all.table_rows).len() == array.length as usize;
        ensure(array.table.is_none_or(is_whole), "a table's rows are missing")?;
    }
    ensure(
        all.shared.iter().filter(|memory| memory.payload).count() <= 1,
        "there are two payloads",
    )?;
    all.shared.iter().try_for_each(|memory| {
        let word = memory.word.bytes();
        let is_whole = memory.stride % word == 0 && memory.bytes % memory.stride.max(word) == 0;
        ensure(
            memory.bytes > 0 && is_whole,
            "shared memory is not a whole number of words and elements",
        )
    })
}

/// What some operations ask of their sources, beyond the kinds in the table.
fn special_sources(class: Class, sources: &[Operand]) -> Check {
    if matches!(class, Class::Flow(FlowOp::Case) | Class::Geometry(_)) {
        return ensure(sources[0].as_u32().is_some(), "the operand must be an immediate");
    }
    if matches!(class, Class::RayQuery(_)) {
        return ensure(
            sources[0]
                .as_u32()
                .is_some_and(|query| query < super::RAY_QUERIES),
            "a ray query is named by a small immediate",
        );
    }
    if matches!(class, Class::Interpolate(_)) {
        let is_input = matches!(sources[0].register, Register::Input(..));
        return ensure(is_input, "only an input can be interpolated");
    }
    Ok(())
}

fn widths(widths: Widths, flags: Flags) -> Check {
    let sources = flags.contains(Flags::WIDE_SOURCES);
    let result = flags.contains(Flags::WIDE_RESULT);
    let allowed = match widths {
        Widths::Narrow => !sources && !result,
        Widths::Same => sources == result,
        Widths::Sources => !result,
        Widths::Any => true,
        Widths::Differ => sources != result,
        Widths::Widen => !sources && result,
    };
    let is_mixed = flags.contains(Flags::HALF) && flags.intersects(Flags::WIDE);
    ensure(allowed && !is_mixed, "the operation does not have these widths")
}

struct Scope<'a> {
    declarations: &'a Declarations,
    functions: usize,
    operands: &'a [Operand],
}

impl<'a> Scope<'a> {
    fn new(all: &'a Declarations, functions: &[Span], operands: &'a [Operand]) -> Result<Self> {
        ensure(!functions.is_empty(), "there is no entry point")
            .and(declarations(all))
            .map_err(Error::invalid)?;
        Ok(Self {
            declarations: all,
            functions: functions.len(),
            operands,
        })
    }

    fn instruction(&self, instruction: &Instruction) -> Check {
        let info = instruction.op.info();
        fits(instruction.operands, self.operands)?;
        let split = instruction
            .operands
            .of(self.operands)
            .split_at_checked(info.fixed_operands());
        let (fixed, optional) = split.ok_or("an operand is missing")?;
        ensure(
            fixed.iter().all(|operand| operand.role == Role::Fixed),
            "an operand is missing",
        )?;
        let (destination, sources) = fixed.split_at(info.result.is_some().into());
        destination
            .iter()
            .try_for_each(|operand| self.destination(operand))?;
        sources
            .iter()
            .zip(info.sources)
            .try_for_each(|(operand, &kind)| self.source(operand, kind))?;
        ensure(optional.len() <= info.roles.len(), "there are too many operands")?;
        for (position, operand) in optional.iter().enumerate() {
            let is_new = optional[..position]
                .iter()
                .all(|other| other.role != operand.role);
            ensure(
                is_new && info.roles.contains(&operand.role),
                "an optional operand does not belong here",
            )?;
            if operand.role == Role::Status {
                self.destination(operand)?
            } else {
                self.source(operand, Kind::Words)?
            }
        }
        special_sources(instruction.op.class(), sources)?;
        widths(info.widths, instruction.flags)
    }

    fn destination(&self, operand: &Operand) -> Check {
        self.register(&operand.register)?;
        let can_be_written = if let Register::Array(array, _) = operand.register {
            self.declarations.arrays[array.index()].table.is_none()
        } else {
            matches!(
                operand.register,
                Register::Null | Register::Temp(_) | Register::Output(..)
            )
        };
        ensure(can_be_written, "the destination cannot be written")
    }

    fn source(&self, operand: &Operand, kind: Kind) -> Check {
        self.register(&operand.register)?;
        let suits = match operand.register {
            Register::Null => false,
            Register::Resource(..) | Register::Shared(_) => kind == Kind::Object,
            Register::Function(_) => kind == Kind::Function,
            Register::Temp(_)
            | Register::Immediate(_)
            | Register::Array(..)
            | Register::Input(..)
            | Register::Output(..)
            | Register::Constant { .. }
            | Register::Driver(..) => !matches!(kind, Kind::Object | Kind::Function),
        };
        ensure(suits, "a source is of the wrong kind")
    }

    fn register(&self, register: &Register) -> Check {
        let all = self.declarations;
        let is_declared = match *register {
            Register::Null | Register::Immediate(_) => true,
            Register::Temp(id) => id.0 < all.temps,
            Register::Array(id, _) => id.index() < all.arrays.len(),
            Register::Input(id, _) => id.index() < all.inputs.len(),
            Register::Output(id, _) => id.index() < all.outputs.len(),
            Register::Constant { buffer, .. } => all
                .resources
                .get(buffer.index())
                .is_some_and(|r| matches!(r.kind, ResourceKind::ConstantBuffer(_))),
            Register::Driver(id, _) => all
                .driver_values
                .get(id.index())
                .is_some_and(|value| value.slots > 0),
            Register::Resource(id, _) => id.index() < all.resources.len(),
            Register::Shared(id) => id.index() < all.shared.len(),
            Register::Function(id) => id.index() < self.functions,
        };
        let mut relatives = register.indices().into_iter().filter_map(|index| index.relative);
        ensure(
            is_declared && relatives.all(|lane| lane.temp().0 < all.temps),
            "a register is not declared",
        )
    }
}
