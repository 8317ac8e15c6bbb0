//! A preshader's listing. As in fxc's, inputs and results are both called `c`, and the one lane that `dot` writes is
//! printed as the first of several.

use std::fmt::{self, Display, Formatter, Write};

use super::{Instruction, Lane, Operand, Preshader, Table};
use crate::float::write_nine_digits;

fn write_register(f: &mut Formatter<'_>, Lane { table, offset }: Lane) -> fmt::Result {
    match table {
        Table::INPUT | Table::FLOAT => f.write_char('c')?,
        Table::BOOLEAN => f.write_char('b')?,
        Table::INTEGER => f.write_char('i')?,
        Table::TEMP => f.write_char('r')?,
        other => write!(f, "{other}:")?,
    }
    write!(f, "{}", offset / 4)
}

fn write_lanes(f: &mut Formatter<'_>, first: Lane, count: u8) -> fmt::Result {
    if count == 4 && first.offset.is_multiple_of(4) {
        return Ok(());
    }
    f.write_char('.')?;
    (0..count).try_for_each(|lane| {
        f.write_char(shader_common::Lane::XYZW[(first.offset as usize % 4 + usize::from(lane)) % 4].letter())
    })
}

impl Preshader {
    /// `count` lanes are read, and a scalar literal is repeated to `width`.
    fn write_operand(&self, f: &mut Formatter<'_>, operand: Operand, count: u8, width: u8) -> fmt::Result {
        if operand.lane.table == Table::LITERAL && operand.index.is_none() {
            let literals = self
                .literals
                .iter()
                .skip(operand.lane.offset as usize)
                .take(count.into())
                .cycle()
                .take(width.into());
            f.write_char('(')?;
            for (at, &bits) in literals.enumerate() {
                f.write_str(if at == 0 { "" } else { ", " })?;
                write_nine_digits(f, f64::from_bits(bits))?;
            }
            return f.write_char(')');
        }
        write_register(f, operand.lane)?;
        if let Some(index) = operand.index {
            f.write_char('[')?;
            write_register(f, index)?;
            write_lanes(f, index, 1)?;
            f.write_char(']')?;
        }
        write_lanes(f, operand.lane, count)
    }

    /// The line of one of its instructions.
    pub fn line(&self, instruction: &Instruction) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{} ", instruction.operation)?;
            self.write_operand(f, instruction.destination, instruction.lanes, instruction.lanes)?;
            instruction
                .sources
                .iter()
                .enumerate()
                .try_for_each(|(position, &source)| {
                    f.write_str(", ")?;
                    self.write_operand(f, source, instruction.read_lanes(position), instruction.lanes)
                })
        })
    }
}

impl Display for Preshader {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.inputs.fmt(f)?;
        writeln!(f, "\n    preshader")?;
        self.instructions
            .iter()
            .try_for_each(|instruction| writeln!(f, "    {}", self.line(instruction)))
    }
}
