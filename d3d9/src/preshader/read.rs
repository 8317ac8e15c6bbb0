//! Reads a preshader.

use nom::number::complete::le_u64;
use shader_common::{Limit, Limits};

use super::{Instruction, Lane, Operand, Operation, Preshader, Table};
use crate::{
    ConstantTable, ErrorKind, Result,
    bytes::{Region, repeated, words},
    constants::TableView,
    shader::take_comment,
};

/// The high half of its version token: `FX`.
const MARK: u32 = 0x4658;
const MOST_SOURCES: u32 = 8;
const WHAT: &str = "a preshader's code";

impl Preshader {
    /// Reads one from its version token on.
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Self> {
        limits.check(Limit::InputBytes, bytes.len())?;
        Self::in_region(Region::whole(bytes), limits)
    }

    pub(crate) fn in_region(start: Region<'_>, limits: &Limits) -> Result<Self> {
        let mut rest = start;
        let version = rest.word("a preshader")?;
        if version >> 16 != MARK {
            return Err(start.error(ErrorKind::unknown("preshader version", version)));
        }
        let mut preshader = Self {
            inputs: ConstantTable::default(),
            literals: Vec::new(),
            instructions: Vec::new(),
        };
        while let Some(comment) = take_comment(&mut rest)? {
            let mut data = comment.after(4);
            match comment.bytes.first_chunk() {
                Some(ConstantTable::TAG) => preshader.inputs = TableView::new(data)?.to_table(limits)?,
                Some(b"CLIT") => {
                    let count = data.word("a preshader's literals")?;
                    preshader.literals = data.parse("a preshader's literals", repeated(count, le_u64))?;
                }
                Some(b"FXLC") => {
                    let count = data.word(WHAT)?;
                    preshader.instructions = (0..count)
                        .map(|_| instruction(&mut data))
                        .collect::<Result<_>>()?;
                }
                _ => {}
            }
        }
        Ok(preshader)
    }
}

fn instruction(code: &mut Region<'_>) -> Result<Instruction> {
    let start = *code;
    let [token, source_count] = code.parse(WHAT, words)?;
    let lanes = token & 0xffff;
    if !(1..=4).contains(&lanes) || source_count > MOST_SOURCES {
        return Err(start.error(ErrorKind::Malformed(
            "a preshader's instruction has 1 to 4 lanes and up to 8 sources",
        )));
    }
    Ok(Instruction {
        operation: Operation((token >> 20 & 0x7ff) as u16),
        lanes: lanes as u8,
        scalar: token >> 31 != 0,
        sources: (0..source_count).map(|_| operand(code)).collect::<Result<_>>()?,
        destination: operand(code)?,
    })
}

fn operand(code: &mut Region<'_>) -> Result<Operand> {
    let start = *code;
    let index = match code.word(WHAT)? {
        0 => None,
        1 => Some(lane(code)?),
        other => return Err(start.error(ErrorKind::unknown("number of indices", other))),
    };
    Ok(Operand {
        lane: lane(code)?,
        index,
    })
}

fn lane(code: &mut Region<'_>) -> Result<Lane> {
    let [table, offset] = code.parse(WHAT, words)?;
    Ok(Lane {
        table: Table(table),
        offset,
    })
}
