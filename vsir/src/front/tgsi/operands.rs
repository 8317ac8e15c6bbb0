//! Sources and destinations, with their indirect indices.

use tgsi::{Dst, File, Processor, Src};

use super::{Lifter, inputs::Input, resources::Declared};
use crate::{
    Error, Result,
    ir::{Index, Mask, Modifiers, Op, Operand, Register},
};

/// The numbers that an indirect index can usefully have.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Choices(u128);

impl Choices {
    /// One more than the highest number that can be a choice.
    pub(super) const END: u16 = u128::BITS as u16;

    pub(super) fn among(numbers: impl Iterator<Item = u16>) -> Self {
        Self(
            numbers
                .take_while(|&number| number < Self::END)
                .fold(0, |all, number| all | 1 << number),
        )
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn numbers(self) -> impl Iterator<Item = u16> {
        (0..Self::END).filter(move |number| self.0 >> number & 1 != 0)
    }
}

/// The second or only bracket of an operand.
pub(super) fn own_index(register: &tgsi::Register) -> tgsi::Index {
    tgsi::Index {
        index: register.index,
        indirect: register.indirect,
    }
}

#[cold]
pub(super) fn undeclared(register: &tgsi::Register) -> Error {
    Error::invalid(format!("{register} is not declared"))
}

/// A source's swizzle and modifiers, applied to the value of its register.
#[inline]
pub(super) fn as_read(value: Operand, source: &Src) -> Operand {
    let mut modifiers = Modifiers::empty();
    modifiers.set(Modifiers::ABS, source.absolute);
    modifiers.set(Modifiers::NEGATE, source.negate);
    Operand {
        modifiers,
        ..value.swizzled(source.swizzle.lanes())
    }
}

impl Lifter<'_> {
    #[inline]
    pub(super) fn source(&mut self, source: &Src) -> Result<Operand> {
        Ok(as_read(self.value(&source.register)?, source))
    }

    #[inline]
    fn value(&mut self, register: &tgsi::Register) -> Result<Operand> {
        match register.file {
            File::OUT if self.processor == Processor::TessControl => self.varying(register),
            File::TEMP | File::ADDR | File::OUT => self.private(register).map(Operand::new),
            File::IMM => self.immediate(register),
            File::CONST => self.constant(register),
            File::IN | File::SV => self.varying(register),
            File::NULL => Ok(Operand::u32(0)),
            _ => Err(Error::invalid(format!("{register} cannot be read as a value"))),
        }
    }

    #[inline]
    pub(super) fn index(&mut self, index: tgsi::Index) -> Result<Index> {
        let offset = i32::from(index.index).cast_unsigned();
        index.indirect.map_or(Ok(Index::at(offset)), |address| {
            self.relative_index(address, offset)
        })
    }

    fn relative_index(&mut self, address: tgsi::Indirect, offset: u32) -> Result<Index> {
        let value = self.value(&tgsi::Register::new(address.file, address.index))?;
        Ok(self.out.index(value.splat(address.lane as u8), offset))
    }

    /// virgl leaves the vertex number on an output that it has moved to a temporary. It means nothing.
    #[inline]
    fn private(&mut self, register: &tgsi::Register) -> Result<Register> {
        let found = match register.indirect {
            None => self.tables.registers.direct(register.file, register.index),
            Some(address) => {
                let index = self.index(own_index(register))?;
                self.tables
                    .registers
                    .indirect(register.file, address.array, index)
            }
        };
        found.ok_or_else(|| undeclared(register))
    }

    fn immediate(&mut self, register: &tgsi::Register) -> Result<Operand> {
        let all = self.program.immediates();
        let index = self.index(own_index(register))?;
        if index.relative.is_none() || all.is_empty() {
            let (immediate, _) = all
                .get(index.offset as usize)
                .ok_or_else(|| undeclared(register))?;
            return Ok(Operand::words(immediate.lanes()));
        }
        let rows = all.iter().map(|(immediate, _)| immediate.lanes());
        let table = *self.immediate_table.get_or_insert_with(|| self.out.table(rows));
        Ok(Register::Array(table, index).into())
    }

    fn constant(&mut self, register: &tgsi::Register) -> Result<Operand> {
        let buffer = register.dimension.unwrap_or_default();
        let row = self.index(own_index(register))?;
        if buffer.indirect.is_some() {
            let has_row = |found: Declared| row.relative.is_some() || row.offset < found.rows;
            let suits = |number| {
                self.tables
                    .resources
                    .get(File::CONST, number)
                    .is_some_and(has_row)
            };
            let choices = self.choices_in(register, suits)?;
            return self.select_among(buffer, choices, |this, number| this.constant_row(number, row));
        }
        let found = self
            .tables
            .resources
            .get(File::CONST, buffer.index.cast_unsigned());
        let found = found.filter(|found| row.relative.is_some() || row.offset < found.rows);
        let buffer = found.ok_or_else(|| undeclared(register))?.id;
        Ok(Register::Constant {
            buffer,
            element: Index::ZERO,
            row,
        }
        .into())
    }

    pub(super) fn constant_row(&self, buffer: u16, row: Index) -> Result<Operand> {
        Ok(Register::Constant {
            buffer: self.resource(File::CONST, buffer)?.id,
            element: Index::ZERO,
            row,
        }
        .into())
    }

    fn varyings_of(&self, file: File) -> &[Option<Input>] {
        match file {
            File::IN => &self.tables.inputs,
            File::SV => &self.tables.system_values,
            _ => &self.tables.shared_outputs,
        }
    }

    /// The register with this number, in the file of `register`.
    #[inline]
    pub(super) fn varying_at(&self, register: &tgsi::Register, number: u16) -> Result<Input> {
        let found = self
            .varyings_of(register.file)
            .get(usize::from(number))
            .copied()
            .flatten();
        found.ok_or_else(|| undeclared(register))
    }

    fn reachable_varyings(&self, register: &tgsi::Register) -> Result<Choices> {
        let array = register.indirect.map_or(0, |address| address.array);
        let range = self
            .tables
            .registers
            .named_range(register.file, array)
            .unwrap_or(0..=u16::MAX);
        let declared = (0..)
            .zip(self.varyings_of(register.file))
            .filter(|(_, input)| input.is_some());
        let choices = Choices::among(
            declared
                .map(|(number, _)| number)
                .filter(|number| range.contains(number)),
        );
        if choices.is_empty() {
            Err(undeclared(register))
        } else {
            Ok(choices)
        }
    }

    /// The value that `read` gives for the varying that an operand names, directly or not.
    #[inline]
    pub(super) fn read_varying(
        &mut self,
        register: &tgsi::Register,
        mut read: impl FnMut(&mut Self, Input) -> Operand,
    ) -> Result<Operand> {
        let mut read_at =
            |this: &mut Self, number| this.varying_at(register, number).map(|input| read(this, input));
        if register.indirect.is_none() {
            return read_at(self, register.index.cast_unsigned());
        }
        let choices = self.reachable_varyings(register)?;
        self.select_among(own_index(register), choices, read_at)
    }

    fn varying(&mut self, register: &tgsi::Register) -> Result<Operand> {
        let vertex = match register.dimension {
            Some(vertex) => self.index(vertex)?,
            None if register.file == File::OUT => self.own_vertex(),
            None => Index::ZERO,
        };
        self.read_varying(register, |_, input| input.at_vertex(vertex))
    }

    /// The value of the choice that an index has, or zero.
    fn select_among(
        &mut self,
        index: tgsi::Index,
        choices: Choices,
        mut value_of: impl FnMut(&mut Self, u16) -> Result<Operand>,
    ) -> Result<Operand> {
        let index = self.index(index)?;
        let selector = self.out.index_value(index);
        let is_chosen = Operand::temp(self.out.scratch());
        let chosen = self.out.compute(Op::Mov, Mask::ALL, &[Operand::u32(0)]);
        for number in choices.numbers() {
            let value = value_of(self, number)?;
            self.out.emit(
                Op::IEq,
                &[is_chosen.masked(Mask::X), selector, Operand::u32(number.into())],
            );
            self.out
                .emit(Op::Select, &[chosen, is_chosen.splat(0), value, chosen]);
        }
        Ok(chosen)
    }

    /// Runs `body` for the choice that `selector` has. If it has none of them, the result is zero.
    pub(super) fn switch_among(
        &mut self,
        selector: Operand,
        choices: Choices,
        mut body: impl FnMut(&mut Self, u16) -> Result<()>,
    ) -> Result<()> {
        self.out.emit(Op::Switch, &[selector]);
        for number in choices.numbers() {
            self.out.emit(Op::Case, &[Operand::u32(number.into())]);
            body(self, number)?;
            self.out.emit(Op::Break, &[]);
        }
        if self.result.register != Register::Null {
            self.out.emit(Op::Default, &[]);
            self.out.emit(Op::Mov, &[self.result, Operand::u32(0)]);
        }
        self.out.emit(Op::EndSwitch, &[]);
        Ok(())
    }

    /// Makes a destination the result, and runs the code that writes it.
    #[inline]
    pub(super) fn write(
        &mut self,
        destination: &Dst,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let register = &destination.register;
        let mask = destination.mask;
        let is_shared = (self.processor, register.file) == (Processor::TessControl, File::OUT);
        let is_deferred = is_shared && register.indirect.is_some();
        let place = match register.file {
            _ if is_deferred => Register::Temp(self.out.scratch()),
            _ if is_shared => {
                self.varying_at(register, register.index.cast_unsigned())?
                    .value
                    .register
            }
            File::TEMP | File::ADDR | File::OUT => self.private(register)?,
            File::NULL => Register::Null,
            _ => return Err(Error::invalid(format!("{register} cannot be written"))),
        };
        self.result = Operand::new(place).masked(mask);
        body(self)?;
        if is_deferred {
            self.write_shared_output(register, place.into(), mask)
        } else {
            Ok(())
        }
    }

    /// Only the chosen output is written: putting the others back could undo another invocation's writes.
    fn write_shared_output(&mut self, register: &tgsi::Register, value: Operand, mask: Mask) -> Result<()> {
        let index = self.index(own_index(register))?;
        let choices = self.reachable_varyings(register)?;
        let selector = self.out.index_value(index);
        self.result = Operand::NULL;
        self.switch_among(selector, choices, |this, number| {
            let output = this.varying_at(register, number)?.value.register;
            this.out
                .emit(Op::Mov, &[Operand::new(output).masked(mask), value]);
            Ok(())
        })
    }
}
