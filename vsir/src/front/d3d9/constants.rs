//! The `c`, `i` and `b` registers: the caller's buffers, and the shader's own `def`s, which overrule them.

use d3d9::{
    File,
    constants::TableView,
    reflect::{ConstantBuffer as Buffer, DEFAULT_CONSTANTS, Definition, Survey},
};

use super::Context;
use crate::{
    Error, Result,
    ir::{
        ArrayId, Builder, ConstantBuffer, Index, Mask, Op, Operand, Register, Resource, ResourceId,
        ResourceKind, Span, TempId,
    },
};

/// Up to this many neighbouring `def`s are compared one by one in a relative read. More become a table.
const MOST_COMPARED: usize = 3;

/// How many relative reads are kept for reuse.
const MOST_REMEMBERED: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Constants {
    /// In the order of [`Buffer::ALL`].
    buffers: [Option<ResourceId>; 3],
    /// One for each long run of `def`s, once a relative read has needed it.
    tables: Vec<ArrayId>,
    /// The relative reads whose values are still good, and the temporary for each place in that list.
    recent: Vec<Index>,
    holders: Vec<TempId>,
    /// Room to sort the constant table's entries: their first register, and their position.
    order: Vec<(u16, u32)>,
}

fn file_size(context: Context<'_>) -> Result<u16> {
    if context.version.is_pixel() {
        return Ok(DEFAULT_CONSTANTS);
    }
    let size = u16::try_from(context.options.d3d9.vertex_constants).ok();
    let size = size.filter(|size| (1..=File::MAX_CONSTANTS).contains(size));
    size.ok_or_else(|| Error::invalid("the option `d3d9.vertex_constants` must be from 1 to 8192"))
}

#[cold]
fn past_the_file(context: Context<'_>, size: u16) -> Error {
    let floats = &context.survey.floats;
    let why = format!(
        "`c{}` is past the {size} constants that the caller sets",
        floats.end - 1
    );
    let error = if context.version.is_pixel() {
        Error::invalid(why)
    } else {
        Error::needs_option(why, "d3d9.vertex_constants")
    };
    error.at(floats.end_location)
}

impl Constants {
    pub fn declare(
        &mut self,
        out: &mut Builder,
        context: Context<'_>,
        table: Option<&TableView<'_>>,
    ) -> Result<()> {
        let size = file_size(context)?;
        if context.survey.floats.end > size {
            return Err(past_the_file(context, size));
        }
        self.tables.clear();
        self.recent.clear();
        self.holders.clear();
        for buffer in Buffer::ALL {
            let rows = context.survey.rows(buffer, size);
            let kind = ResourceKind::ConstantBuffer(ConstantBuffer { rows });
            let id = (rows != 0).then(|| out.resource(Resource::new(buffer.register(), kind)));
            self.buffers[buffer as usize] = id;
            if let (Some(id), Some(table)) = (id, table) {
                self.name_rows(out, buffer, id, table);
            }
        }
        Ok(())
    }

    /// The table is sorted by name, and rows are named in their own order.
    fn name_rows(&mut self, out: &mut Builder, buffer: Buffer, id: ResourceId, table: &TableView<'_>) {
        let entries = table
            .entries()
            .zip(0..)
            .filter(|(entry, _)| entry.set == buffer.set() && entry.count != 0);
        self.order.clear();
        self.order
            .extend(entries.map(|(entry, position)| (entry.index, position)));
        self.order.sort_unstable();
        for entry in self
            .order
            .iter()
            .filter_map(|&(_, position)| table.entry(position as usize))
        {
            let rows = buffer.rows(entry.index.into(), entry.count.into());
            if let Ok(Ok(name)) = entry.name().map(str::from_utf8) {
                out.declarations_mut().row_names.add(
                    id,
                    Span {
                        start: rows.start,
                        end: rows.end,
                    },
                    name,
                );
            }
        }
    }

    /// The survey has seen every read, so the buffer is there.
    #[inline]
    fn row(&self, buffer: Buffer, row: Index) -> Operand {
        let row = |buffer| Register::Constant {
            buffer,
            element: Index::ZERO,
            row,
        };
        self.buffers[buffer as usize]
            .map_or(Register::Immediate([0; 4]), row)
            .into()
    }

    /// A register at a fixed number. A `b` is in every lane.
    #[inline]
    pub fn read(&self, survey: &Survey, buffer: Buffer, number: u16) -> Operand {
        match (survey.constants(buffer).defined(number), buffer) {
            (Some(value), _) => Operand::words(value),
            (None, Buffer::Booleans) => self
                .row(buffer, Index::at((number / 4).into()))
                .splat(number as u8 % 4),
            (None, _) => self.row(buffer, Index::at(number.into())),
        }
    }

    /// Forgets the relative reads so far, since an address has changed or another path may lead here.
    pub fn forget_reads(&mut self) {
        self.recent.clear();
    }

    /// A relative read of `c`. Skinning reads each row of a matrix several times, so the latest are kept.
    pub fn read_indexed(&mut self, out: &mut Builder, survey: &Survey, index: Index) -> Operand {
        if let Some(known) = self.recent.iter().position(|&recent| recent == index) {
            return Operand::temp(self.holders[known]);
        }
        let holder = match self.recent.len() {
            MOST_REMEMBERED => out.scratch(),
            next => {
                self.recent.push(index);
                self.holders
                    .extend((next == self.holders.len()).then(|| out.temps(1)));
                self.holders[next]
            }
        };
        let value = Operand::temp(holder);
        out.emit(Op::Mov, &[value, self.row(Buffer::Floats, index)]);
        self.select_definitions(out, &survey.floats.definitions, index, value);
        value
    }

    /// The caller never patches its buffer, so `value` is replaced here if the index is that of a `def`.
    fn select_definitions(
        &mut self,
        out: &mut Builder,
        definitions: &[Definition],
        index: Index,
        value: Operand,
    ) {
        let address = out.index_value(Index { offset: 0, ..index });
        let address_of = |definition: &Definition| u32::from(definition.number).wrapping_sub(index.offset);
        let is_picked = Operand::temp(out.scratch());
        let mut long_runs = 0;
        for run in definitions.chunk_by(|a, b| a.number + 1 == b.number) {
            if run.len() <= MOST_COMPARED {
                for definition in run {
                    out.emit(
                        Op::IEq,
                        &[
                            is_picked.masked(Mask::X),
                            address,
                            Operand::u32(address_of(definition)),
                        ],
                    );
                    out.emit(
                        Op::Select,
                        &[value, is_picked.splat(0), Operand::words(definition.value), value],
                    );
                }
                continue;
            }
            let within = Index {
                offset: address_of(&run[0]).wrapping_neg(),
                ..index
            };
            let defined = Register::Array(self.table(out, long_runs, run), within);
            long_runs += 1;
            let row = out.index_value(within);
            out.emit(
                Op::ULt,
                &[is_picked.masked(Mask::X), row, Operand::u32(run.len() as u32)],
            );
            out.emit(Op::Select, &[value, is_picked.splat(0), defined.into(), value]);
        }
    }

    fn table(&mut self, out: &mut Builder, number: usize, run: &[Definition]) -> ArrayId {
        if number == self.tables.len() {
            self.tables
                .push(out.table(run.iter().map(|definition| definition.value)));
        }
        self.tables[number]
    }
}
