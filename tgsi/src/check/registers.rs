//! Declarations, and whether each operand names a declared register of a file that fits its role.

use std::collections::BTreeSet;

use shader_common::Location;

use super::Findings;
use crate::{Declaration, File, Instruction, OperandType, Processor, Program, Register};

pub(super) struct Registers {
    processor: Processor,
    /// Sorted, with no two overlapping.
    ranges: Vec<Range>,
    arrays: BTreeSet<(File, u16)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Range {
    file: File,
    /// 0 in the files that have no buffers.
    buffer: i32,
    first: i32,
    last: i32,
}

fn has_buffers(file: File) -> bool {
    matches!(file, File::CONST | File::HWATOMIC)
}

impl Registers {
    pub fn new(program: &Program, findings: &mut Findings) -> Self {
        let mut ranges = Vec::new();
        for (item, location) in program.declarations() {
            declaration(item, program.processor, *location, findings);
            let buffer = item
                .dimension
                .filter(|_| has_buffers(item.file))
                .unwrap_or(0)
                .into();
            ranges.push(Range {
                file: item.file,
                buffer,
                first: item.first.into(),
                last: item.last.into(),
            });
        }
        ranges.retain(|range| range.file != File::IMM);
        if let Some(last) = program.immediates().len().checked_sub(1) {
            ranges.push(Range {
                file: File::IMM,
                buffer: 0,
                first: 0,
                last: last.try_into().unwrap_or(i32::MAX),
            });
        }
        ranges.extend(program.memory_type(0).map(|_| Range {
            file: File::MEMORY,
            buffer: 0,
            first: 0,
            last: 0,
        }));
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let overlaps = (next.file, next.buffer) == (kept.file, kept.buffer) && next.first <= kept.last;
            if overlaps {
                kept.last = kept.last.max(next.last);
            }
            overlaps
        });
        let arrays = program
            .declarations()
            .iter()
            .filter_map(|(item, _)| Some((item.file, item.array?)))
            .collect();
        Self {
            processor: program.processor,
            ranges,
            arrays,
        }
    }

    pub fn check(&self, item: &Instruction<'_>, location: Location, findings: &mut Findings) {
        for register in item.registers() {
            self.operand(&register, location, findings);
        }
        let opcode = item.op.opcode;
        let Some(info) = opcode.info().filter(|info| item.has_operands_of(info)) else {
            return;
        };
        let roles = info
            .dst
            .iter()
            .map(|&role| (role, true))
            .chain(info.src.iter().map(|&role| (role, false)));
        for (register, (role, is_written)) in item.registers().zip(roles) {
            if !fits(register.file, role, is_written) {
                let verb = if is_written { "write" } else { "read" };
                findings.error(
                    "wrong-file",
                    location,
                    format_args!("{opcode} cannot {verb} {register} in this position"),
                );
            }
        }
    }

    fn operand(&self, register: &Register, location: Location, findings: &mut Findings) {
        let addresses = register
            .addresses()
            .map(|address| Register::new(address.file, address.index));
        for used in addresses
            .chain([*register])
            .filter(|used| !self.is_declared(used))
        {
            findings.error(
                "undeclared-register",
                location,
                format_args!("{used} is not declared"),
            );
        }
        let array = register.indirect.map_or(0, |indirect| indirect.array);
        if array != 0 && !self.arrays.contains(&(register.file, array)) {
            findings.warning(
                "undeclared-array",
                location,
                format_args!("{} has no ARRAY({array})", register.file),
            );
        }
        if register.dimension.is_some()
            && !has_buffers(register.file)
            && !self.processor.has_vertex_arrays(register.file)
        {
            // virgl leaves the vertex number behind when it moves an output into a temporary.
            findings.warning(
                "ignored-dimension",
                location,
                format_args!("the first index of {register} means nothing"),
            );
        }
    }

    /// Where an index is indirect, any declaration that it could reach will do.
    fn is_declared(&self, register: &Register) -> bool {
        let direct = |index: i16, indirect: Option<_>| indirect.is_none().then_some(i32::from(index));
        let own = direct(register.index, register.indirect);
        let (file, buffer, index) = match (register.file, register.dimension) {
            (File::NULL, _) => return true,
            (File::CONSTBUF, _) => (File::CONST, own, None),
            (file, Some(outer)) if has_buffers(file) => (file, direct(outer.index, outer.indirect), own),
            (file, _) => (file, Some(0), own),
        };
        let index = index.filter(|_| buffer.is_some());
        let key = (file, buffer.unwrap_or(i32::MAX), index.unwrap_or(i32::MAX));
        let before = &self.ranges[..self
            .ranges
            .partition_point(|range| (range.file, range.buffer, range.first) <= key)];
        before.last().is_some_and(|range| {
            range.file == file
                && buffer.is_none_or(|buffer| buffer == range.buffer)
                && index.is_none_or(|index| index <= range.last)
        })
    }
}

fn fits(file: File, role: OperandType, is_written: bool) -> bool {
    // A value also stands for a resource: it is then a bindless handle.
    let is_value = matches!(
        file,
        File::CONST | File::IN | File::OUT | File::TEMP | File::ADDR | File::IMM | File::SV
    );
    match role {
        OperandType::Sampler => is_value || matches!(file, File::SAMP | File::SVIEW),
        OperandType::View => is_value || file == File::SVIEW,
        OperandType::Resource if file == File::CONSTBUF => !is_written,
        OperandType::Resource => {
            is_value || matches!(file, File::IMAGE | File::BUFFER | File::MEMORY | File::HWATOMIC)
        }
        _ if is_written => matches!(file, File::OUT | File::TEMP | File::ADDR | File::NULL),
        _ => is_value || file == File::NULL,
    }
}

fn declaration(item: &Declaration, processor: Processor, location: Location, findings: &mut Findings) {
    let Declaration {
        file, first, last, ..
    } = *item;
    if file.name().is_none() {
        findings.error(
            "unknown-name",
            location,
            format_args!("the register file {file} is not known"),
        );
    }
    if first > last {
        findings.error(
            "bad-range",
            location,
            format_args!("the range {first}..{last} runs backwards"),
        );
    }
    let needs_semantic =
        matches!(file, File::OUT | File::SV) || file == File::IN && processor != Processor::Vertex;
    match item.semantic {
        None if needs_semantic => findings.warning(
            "missing-semantic",
            location,
            format_args!("{file}[{first}] has no semantic"),
        ),
        Some(semantic) if semantic.name.name().is_none() => {
            findings.warning(
                "unknown-name",
                location,
                format_args!("the semantic {} is not known", semantic.name),
            );
        }
        _ => {}
    }
}
