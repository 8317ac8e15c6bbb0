//! The files that only the invocation sees: `TEMP`, `ADDR`, and `OUT` until it is copied out.
//!
//! A register is a temporary unless an indirect operand can reach it. Then it is a row of an array: of its
//! `ARRAY`, or of one for the whole file if some operand names none.

use std::ops::RangeInclusive;

use tgsi::{File, Opcode, Processor};

use super::Lifter;
use crate::{
    Error, Result,
    ir::{ArrayId, Builder, Index, Register, TempId},
};

const FILES: [File; 3] = [File::TEMP, File::ADDR, File::OUT];

#[derive(Clone, Copy, Debug)]
enum Cell {
    Undeclared,
    Temp(TempId),
    Row(ArrayId, u16),
}

/// A range that was declared with `ARRAY(id)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct NamedRange {
    file: File,
    id: u16,
    first: u16,
    last: u16,
}

#[derive(Debug, Default)]
struct Bank {
    cells: Vec<Cell>,
    whole: Option<ArrayId>,
}

#[derive(Debug, Default)]
pub(super) struct Registers {
    /// One for each of [`FILES`].
    banks: [Bank; 3],
    /// Sorted.
    named: Vec<NamedRange>,
    /// The file and the array id of each indirect operand.
    indexed: Vec<(File, u16)>,
    /// The first and last register of each array in the file that is being declared.
    reached: Vec<(u16, u16)>,
}

impl Registers {
    /// The registers of `ARRAY(id)`.
    pub(super) fn named_range(&self, file: File, id: u16) -> Option<RangeInclusive<u16>> {
        let at = self
            .named
            .binary_search_by_key(&(file, id), |range| (range.file, range.id))
            .ok()?;
        (id != 0).then(|| self.named[at].first..=self.named[at].last)
    }

    /// Whether any operand of this file is indirect.
    pub(super) fn is_indexed(&self, file: File) -> bool {
        self.indexed.iter().any(|&(indexed, _)| indexed == file)
    }

    #[inline]
    fn bank(&self, file: File) -> Option<&Bank> {
        FILES
            .iter()
            .position(|&known| known == file)
            .map(|at| &self.banks[at])
    }

    #[inline]
    pub(super) fn direct(&self, file: File, number: i16) -> Option<Register> {
        match *self.bank(file)?.cells.get(usize::try_from(number).ok()?)? {
            Cell::Undeclared => None,
            Cell::Temp(temp) => Some(Register::Temp(temp)),
            Cell::Row(array, row) => Some(Register::Array(array, Index::at(row.into()))),
        }
    }

    /// The register at an index that counts from the start of the file, and stays within the array `id`.
    pub(super) fn indirect(&self, file: File, id: u16, index: Index) -> Option<Register> {
        let bank = self.bank(file)?;
        if let Some(array) = bank.whole {
            return Some(Register::Array(array, index));
        }
        let first = *self.named_range(file, id)?.start();
        let Cell::Row(array, _) = *bank.cells.get(usize::from(first))? else {
            return None;
        };
        Some(Register::Array(
            array,
            Index {
                offset: index.offset.wrapping_sub(first.into()),
                ..index
            },
        ))
    }

    /// Lists the arrays that indirect operands reach, and says whether they are all that can be reached.
    fn find_reached(&mut self, file: File) -> bool {
        self.reached.clear();
        for &(_, id) in self.indexed.iter().filter(|(of, _)| *of == file) {
            let Some(range) = self.named_range(file, id) else {
                return false;
            };
            self.reached.push(range.into_inner());
        }
        self.reached.sort_unstable();
        self.reached.windows(2).all(|pair| pair[0].1 < pair[1].0)
    }

    fn allocate(&mut self, at: usize, program: &tgsi::Program, out: &mut Builder) {
        let file = FILES[at];
        let ranges = || {
            program
                .declarations()
                .iter()
                .map(|(item, _)| item)
                .filter(|item| item.file == file)
        };
        let length = ranges().map(|item| u32::from(item.last) + 1).max().unwrap_or(0);
        let has_own_arrays = self.find_reached(file);
        let Bank { cells, whole } = &mut self.banks[at];
        cells.resize(length as usize, Cell::Undeclared);
        *whole = (!has_own_arrays && length > 0).then(|| out.array(length, 4));
        for &(first, last) in self.reached.iter().filter(|_| has_own_arrays) {
            let array = out.array(u32::from(last - first) + 1, 4);
            (first..=last).for_each(|number| cells[usize::from(number)] = Cell::Row(array, number - first));
        }
        for number in ranges().flat_map(|item| item.range()) {
            if let cell @ Cell::Undeclared = &mut cells[usize::from(number)] {
                *cell = whole.map_or_else(|| Cell::Temp(out.temps(1)), |array| Cell::Row(array, number));
            }
        }
    }
}

impl Lifter<'_> {
    /// Names the registers for a debugger, if there is one.
    pub(super) fn name_registers(&mut self) {
        let Some(names) = self.out.register_names() else {
            return;
        };
        for (file, bank) in FILES.into_iter().zip(&self.tables.registers.banks) {
            for (number, cell) in bank.cells.iter().enumerate() {
                match *cell {
                    Cell::Undeclared => None,
                    Cell::Temp(temp) => names.temps.insert(temp, format!("{file}[{number}]")),
                    Cell::Row(array, row) => names
                        .arrays
                        .insert(array, format!("{file}[{}..{number}]", number - usize::from(row))),
                };
            }
        }
        if matches!(
            self.processor,
            Processor::Vertex | Processor::Fragment | Processor::Compute
        ) {
            self.out.at(shader_common::Location::Unknown);
            for (file, inputs) in [
                (File::IN, &self.tables.inputs),
                (File::SV, &self.tables.system_values),
            ] {
                for (number, input) in inputs
                    .iter()
                    .enumerate()
                    .filter_map(|(number, input)| Some((number, input.as_ref()?)))
                {
                    self.out.show(
                        format_args!("{file}[{number}]"),
                        input.value,
                        crate::ir::Mask::ALL,
                    );
                }
            }
        }
    }

    /// Gives the registers their places. The same look at the code finds the subroutines.
    pub(super) fn declare_registers(&mut self) -> Result<()> {
        let all = &mut self.tables.registers;
        all.named.clear();
        for &(ref item, location) in self.program.declarations() {
            let tgsi::Declaration {
                file,
                first,
                last,
                array,
                ..
            } = *item;
            if first > last {
                return Err(Error::invalid(format!("the range {first}..{last} runs backwards")).at(location));
            }
            all.named.extend(array.map(|id| NamedRange {
                file,
                id,
                first,
                last,
            }));
        }
        all.named.sort_unstable();

        all.indexed.clear();
        self.tables.subroutines.clear();
        for (number, (item, _)) in self.program.instructions().enumerate() {
            let registers = item
                .dst
                .iter()
                .map(|dst| &dst.register)
                .chain(item.src.iter().map(|src| &src.register));
            all.indexed
                .extend(registers.filter_map(|register| Some((register.file, register.indirect?.array))));
            if item.op.opcode == Opcode::BGNSUB {
                self.tables.subroutines.push((number, self.out.function()));
            }
        }
        all.indexed.sort_unstable();
        all.indexed.dedup();

        for (at, file) in FILES.into_iter().enumerate() {
            all.banks[at].cells.clear();
            all.banks[at].whole = None;
            if (self.processor, file) != (Processor::TessControl, File::OUT) {
                all.allocate(at, self.program, self.out);
            }
        }
        Ok(())
    }
}
