//! A 2009 program as a modern one with the same meaning.
//!
//! `operand` resolves sources, and `result` applies all that stood between a result and its destination.

mod operand;
mod result;

use std::collections::BTreeMap;

use shader_common::{Limits, Location};

use super::{Declaration, File, Index, Instruction, Item, Opcode, Processor, Program, Target};
use crate::{
    Error, ErrorKind, Interpolation, InterpolationLocation, Operation, Register, Trailer,
    rewrite::{Rewriter, room_to_grow},
};

/// The size of one constant buffer in the era's interpreter.
const CONSTANTS_PER_BUFFER: u16 = 4096;

type Upgraded<T = ()> = Result<T, ErrorKind>;

fn refuse<T>(what: impl Into<String>) -> Upgraded<T> {
    Err(ErrorKind::NotUpgradable(what.into()))
}

impl Program {
    /// The modern program with the same meaning, free of removed opcodes. Its items keep their locations.
    ///
    /// Refused by name, because nothing defines their meaning: predicates, the condition codes of
    /// destinations and of branches, counted loops, and the opcodes that no driver implemented.
    pub fn upgrade(&self) -> Result<crate::Program, Error> {
        self.upgrade_with(None, Err)
    }

    /// Gives each refusal to `refused`. If that lets it pass, the item is replaced by one that only nests
    /// alike, which serves checking and reflection.
    pub(crate) fn upgrade_with(
        &self,
        limits: Option<&Limits>,
        mut refused: impl FnMut(Error) -> Result<(), Error>,
    ) -> Result<crate::Program, Error> {
        let limits = limits.copied().unwrap_or_else(|| room_to_grow(self.items.len()));
        let head = self.upgraded_head(&mut refused)?;
        let used = self.instructions().flat_map(|(item, location)| {
            let operands = item.dst.iter().map(|dst| (dst.file, dst.register));
            let operands = operands.chain(item.src.iter().map(|src| (src.file, src.register)));
            let direct = operands.filter(|(_, register)| register.indirect.is_none());
            direct.map(move |(file, register)| (Register::new(crate::File(file.0), register.index), location))
        });
        let mut upgrade = Upgrade {
            out: Rewriter::new(head, used)?,
            conditions: BTreeMap::new(),
        };
        upgrade.declare_conditions(self.instructions().filter_map(|(item, _)| item.nv));
        for (item, location) in self.instructions() {
            upgrade.out.begin(location);
            if let Err(kind) = upgrade.instruction(item) {
                refused(kind.at(location))?;
                upgrade.stand_in(item.opcode);
            }
            upgrade.out.check_size(&limits)?;
        }
        Ok(upgrade.out.finish())
    }

    fn upgraded_head(
        &self,
        refused: &mut impl FnMut(Error) -> Result<(), Error>,
    ) -> Result<crate::Program, Error> {
        let mut head = crate::Program::new(match self.processor {
            Processor::FRAG => crate::Processor::Fragment,
            Processor::VERT => crate::Processor::Vertex,
            Processor::GEOM => crate::Processor::Geometry,
            other => return Err(ErrorKind::out_of_range("the processor", other).into()),
        });
        for (item, location) in self.located_items() {
            match item {
                Item::Declaration(item) => match declaration(item, self.processor) {
                    Ok(item) => head.push(crate::Item::Declaration(item), location),
                    Err(kind) => refused(kind.at(location))?,
                },
                Item::Immediate(item) => head.push(crate::Item::Immediate(*item), location),
                Item::Instruction(_) => {}
            }
        }
        for (buffer, last) in self.constant_buffers() {
            let declaration = crate::Declaration::new(crate::File::CONST, 0..=last);
            head.push(
                crate::Item::Declaration(crate::Declaration {
                    dimension: Some(buffer),
                    ..declaration
                }),
                Location::Unknown,
            );
        }
        Ok(head)
    }

    /// The last row that is read of each buffer that a dimension names. The era could not declare those.
    fn constant_buffers(&self) -> BTreeMap<u16, u16> {
        let mut buffers = BTreeMap::new();
        for src in self
            .instructions()
            .flat_map(|(item, _)| &item.src)
            .filter(|src| src.file == File::CONST)
        {
            if let (Some(Index { index, indirect }), Ok(buffer)) =
                (src.dimension, u16::try_from(src.register.index))
            {
                let row = if indirect.is_some() {
                    CONSTANTS_PER_BUFFER - 1
                } else {
                    index.max(0).cast_unsigned()
                };
                let last = buffers.entry(buffer).or_insert(row);
                *last = row.max(*last);
            }
        }
        buffers
    }
}

fn file(file: File) -> Upgraded<crate::File> {
    if file < File::LOOP {
        Ok(crate::File(file.0))
    } else {
        refuse(format!("the register file {file}"))
    }
}

fn declaration(item: &Declaration, processor: Processor) -> Upgraded<crate::Declaration> {
    let is_input_of = |stage| processor == stage && item.file == File::IN;
    let location = if item.centroid {
        InterpolationLocation::CENTROID
    } else {
        InterpolationLocation::CENTER
    };
    Ok(crate::Declaration {
        mask: item.mask,
        semantic: item.semantic.filter(|_| !is_input_of(Processor::VERT)),
        interpolation: is_input_of(Processor::FRAG).then_some(Interpolation {
            mode: item.interpolation,
            location,
        }),
        invariant: item.invariant,
        ..crate::Declaration::new(file(item.file)?, item.first..=item.last)
    })
}

struct Upgrade {
    out: Rewriter,
    /// For each condition register, the temporary that holds the value from which it was last set.
    conditions: BTreeMap<u8, Register>,
}

impl Upgrade {
    fn instruction(&mut self, item: &Instruction) -> Upgraded {
        let mut op = operation(item)?;
        let mut src = item
            .src
            .iter()
            .map(|src| self.source(src))
            .collect::<Upgraded<Vec<_>>>()?;
        match item.opcode {
            Opcode::RSQ => src[0] = src[0].abs(),
            // The era rounds halves up, where `ROUND` now rounds them to even.
            Opcode::ROUND | Opcode::ARR => {
                let half = self.out.constant(0.5);
                src[0] = self.out.vector(crate::Opcode::ADD, &[src[0], half]);
                op.opcode = crate::Opcode::FLR;
            }
            Opcode::ARL => op.opcode = crate::Opcode::FLR,
            _ => {}
        }
        match item.dst.first() {
            Some(dst) => self.result(item, dst, op, &src),
            None if result::test_of(item).is_some() => refuse(format!("a condition code on {}", item.opcode)),
            None => self.out.lower(crate::Instruction::new(op, &[], &src)),
        }
    }

    fn stand_in(&mut self, opcode: Opcode) {
        let like = opcode.nests_like();
        if like == crate::Opcode::IF {
            let anything = self.out.constant(0.0);
            self.out.push(crate::Instruction::new(like, &[], &[anything]));
        } else {
            let is_structure = like.opens_block() || like.closes_block() || like == crate::Opcode::END;
            self.out.push(crate::Instruction::new(
                if is_structure { like } else { crate::Opcode::NOP },
                &[],
                &[],
            ));
        }
    }
}

/// Refuses what has no modern form, and makes sure that the operands are as many as the opcode takes.
fn operation(item: &Instruction) -> Upgraded<Operation> {
    let (Some(name), Some((dst, src))) = (item.opcode.name(), item.opcode.operand_counts()) else {
        return Err(ErrorKind::UnknownName {
            set: "opcode",
            name: item.opcode.to_string(),
        });
    };
    if (item.dst.len(), item.src.len()) != (dst, src) {
        return Err(ErrorKind::OperandCount {
            opcode: name,
            dst,
            src,
        });
    }
    let Some(opcode) = item.opcode.modern() else {
        return refuse(format!("the opcode {name}"));
    };
    if item.predicate.is_some() || item.dst.iter().any(|dst| dst.predicate.is_some()) {
        return refuse("a predicate");
    }
    if item.has_unknown_words() {
        return refuse("an extension word of an unknown kind");
    }
    let target = match item.target {
        Target::UNKNOWN => crate::Target::UNKNOWN,
        known if known.name().is_some() => crate::Target(known.0),
        other => return refuse(format!("the texture target {other}")),
    };
    Ok(Operation {
        label: item.opcode.has_label().then_some(item.label),
        texture: opcode
            .info()
            .is_some_and(|info| info.trailer == Trailer::Target)
            .then_some(target.into()),
        ..opcode.into()
    })
}
