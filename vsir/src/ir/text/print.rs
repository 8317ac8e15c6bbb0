//! Prints programs.

use std::fmt::{Display, Formatter, Result};

use super::attributes::Attributes;
use crate::ir::{
    ArrayId, Block, BlockProgram, Declarations, DriverId, FunctionId, Index, InputId, Instruction, Kind,
    Mask, Merge, Modifiers, Op, Operand, OutputId, Program, Register, ResourceId, Role, SharedId, Swizzle,
    Terminator,
};

/// Deeper code is not indented further, so that the text grows linearly.
const MAX_INDENT: usize = 32;

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.declarations.fmt(f)?;
        for (number, function) in (0..).zip(&self.functions) {
            writeln!(f, "\n{}:", FunctionId(number))?;
            let mut depth = 1_usize;
            for instruction in function.of(&self.instructions) {
                let op = instruction.op;
                depth -= usize::from(depth > 1 && matches!(op, Op::EndIf | Op::EndLoop | Op::EndSwitch));
                let indent = depth - usize::from(matches!(op, Op::Else | Op::Case | Op::Default));
                let line = Line(instruction, &self.operands);
                writeln!(f, "{:width$}{line}", "", width = 2 * indent.min(MAX_INDENT))?;
                depth += usize::from(matches!(op, Op::If | Op::Loop | Op::Switch));
            }
        }
        Ok(())
    }
}

impl Display for BlockProgram {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.declarations.fmt(f)?;
        for (number, function) in (0..).zip(&self.functions) {
            writeln!(f, "\n{}:", FunctionId(number))?;
            function
                .of(&self.blocks)
                .iter()
                .try_for_each(|block| BlockText(block, self).fmt(f))?;
        }
        Ok(())
    }
}

/// A block's lines, from its label to its terminator.
pub(super) struct BlockText<'a>(pub &'a Block, pub &'a BlockProgram);

impl Display for BlockText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Self(block, program) = self;
        match block.name {
            Some(name) => writeln!(f, "{} {name}:", block.label)?,
            None => writeln!(f, "{}:", block.label)?,
        }
        for instruction in block.instructions.of(&program.instructions) {
            writeln!(f, "  {}", Line(instruction, &program.operands))?;
        }
        let operand = block
            .terminator
            .operand()
            .and_then(|id| program.operands.get(id.index()));
        let operand = Source(operand.unwrap_or(&Operand::NULL), Kind::Scalar);
        match block.terminator {
            Terminator::Branch(target) => write!(f, "  branch {target}")?,
            Terminator::BranchIf {
                if_true, if_false, ..
            } => write!(f, "  branch_if {operand}, {if_true}, {if_false}")?,
            Terminator::Switch { cases, default, .. } => {
                write!(f, "  switch {operand}")?;
                cases
                    .of(&program.cases)
                    .iter()
                    .try_for_each(|case| write!(f, ", {}: {}", case.value, case.target))?;
                write!(f, ", default: {default}")?;
            }
            Terminator::Return => f.write_str("  return")?,
            Terminator::Unreachable => f.write_str("  unreachable")?,
        }
        match block.merge {
            None => writeln!(f),
            Some(Merge::Selection(merge)) => writeln!(f, " merge={merge}"),
            Some(Merge::Loop {
                merge,
                continue_target,
            }) => {
                writeln!(f, " merge={merge} continue={continue_target}")
            }
        }
    }
}

impl Display for Declarations {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        fn line(f: &mut Formatter<'_>, head: impl Display, declaration: &impl Attributes) -> Result {
            write!(f, "{head}")?;
            declaration.print(f)?;
            writeln!(f)
        }
        line(f, self.stage, self)?;
        (0..)
            .zip(&self.inputs)
            .try_for_each(|(n, input)| line(f, InputId(n), input))?;
        (0..)
            .zip(&self.outputs)
            .try_for_each(|(n, output)| line(f, OutputId(n), output))?;
        for (n, resource) in (0..).zip(&self.resources) {
            line(
                f,
                format_args!("{} {}", ResourceId(n), resource.kind.keyword()),
                resource,
            )?;
        }
        for (n, array) in (0..).zip(&self.arrays) {
            let Some(rows) = array.table else {
                line(f, ArrayId(n), array)?;
                continue;
            };
            writeln!(f, "{} table", ArrayId(n))?;
            rows.of(&self.table_rows)
                .iter()
                .try_for_each(|&row| writeln!(f, "  {}", Words(row, Kind::Bits)))?;
        }
        (0..)
            .zip(&self.shared)
            .try_for_each(|(n, memory)| line(f, SharedId(n), memory))?;
        (0..)
            .zip(&self.driver_values)
            .try_for_each(|(n, value)| line(f, DriverId(n), value))
    }
}

struct Line<'a>(&'a Instruction, &'a [Operand]);

impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Self(instruction, pool) = self;
        let info = instruction.op.info();
        f.write_str(info.name)?;
        instruction
            .flags
            .iter_names()
            .try_for_each(|(name, _)| write!(f, ".{}", name.to_ascii_lowercase()))?;
        for (position, operand) in instruction.operands.of(pool).iter().enumerate() {
            f.write_str(if position == 0 { " " } else { ", " })?;
            if operand.role != Role::Fixed {
                write!(f, "{}=", operand.role)?;
            }
            if has_mask(instruction.op, position, operand.role) {
                write_register(f, operand, Kind::Bits)?;
                match operand.mask {
                    Mask::ALL => {}
                    mask if mask.is_empty() => f.write_str("._")?,
                    mask => write!(f, ".{mask}")?,
                }
            } else {
                let kind = info.sources.get(position - usize::from(info.result.is_some()));
                Source(operand, kind.copied().unwrap_or(Kind::Bits)).fmt(f)?;
            }
        }
        Ok(())
    }
}

/// Whether the letters after an operand are a mask rather than a swizzle.
pub(super) fn has_mask(op: Op, position: usize, role: Role) -> bool {
    role == Role::Status || position == 0 && (op.info().result.is_some() || op == Op::Store)
}

struct Source<'a>(&'a Operand, Kind);

impl Display for Source<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Self(operand, kind) = *self;
        let mark = |modifier, text| {
            if operand.modifiers.contains(modifier) {
                text
            } else {
                ""
            }
        };
        write!(f, "{}{}", mark(Modifiers::NEGATE, "-"), mark(Modifiers::ABS, "|"))?;
        write_register(f, operand, kind)?;
        if operand.swizzle != Swizzle::IDENTITY {
            write!(f, ".{:#}", operand.swizzle)?;
        }
        f.write_str(mark(Modifiers::ABS, "|"))
    }
}

fn write_register(f: &mut Formatter<'_>, operand: &Operand, kind: Kind) -> Result {
    let indexed = |f: &mut Formatter<'_>, id: &dyn Display, index: Index| {
        if index == Index::ZERO {
            write!(f, "{id}")
        } else {
            write!(f, "{id}[{index}]")
        }
    };
    match operand.register {
        Register::Null => f.write_str("null"),
        Register::Temp(id) => id.fmt(f),
        Register::Immediate(words) => Words(words, kind).fmt(f),
        Register::Array(id, index) => write!(f, "{id}[{index}]"),
        Register::Input(id, index) => indexed(f, &id, index),
        Register::Output(id, index) => indexed(f, &id, index),
        Register::Constant { buffer, element, row } => write!(f, "{buffer}[{element}][{row}]"),
        Register::Driver(id, index) => indexed(f, &id, index),
        Register::Resource(id, index) => indexed(f, &id, index),
        Register::Shared(id) => id.fmt(f),
        Register::Function(id) => id.fmt(f),
    }?;
    f.write_str(if operand.modifiers.contains(Modifiers::NON_UNIFORM) {
        "!"
    } else {
        ""
    })
}

impl Display for Index {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Some(relative) = self.relative else {
            return self.offset.fmt(f);
        };
        write!(f, "{}.{}", relative.temp(), Mask::lane(relative.lane()))?;
        if self.offset == 0 {
            Ok(())
        } else {
            write!(f, "{:+}", self.offset as i32)
        }
    }
}

struct Words([u32; 4], Kind);

impl Display for Words {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Self(words, kind) = *self;
        let count = if words == [words[0]; 4] { 1 } else { 4 };
        for (position, &word) in words[..count].iter().enumerate() {
            f.write_str(if position == 0 { "(" } else { ", " })?;
            let float = f32::from_bits(word);
            let is_float = match kind {
                Kind::Float | Kind::Floats => float.is_finite(),
                Kind::Bits | Kind::Words => (1e-9..1e9).contains(&float.abs()),
                Kind::Int
                | Kind::Uint
                | Kind::Integer
                | Kind::Truth
                | Kind::Count
                | Kind::Scalar
                | Kind::Object
                | Kind::Function => false,
            };
            match word as i32 {
                _ if is_float => write!(f, "{float:?}")?,
                small @ -0xffff..=0xffff => write!(f, "{small}")?,
                _ => write!(f, "{word:#x}")?,
            }
        }
        f.write_str(")")
    }
}
