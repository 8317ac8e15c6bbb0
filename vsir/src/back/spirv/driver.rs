//! The one uniform buffer of values that only the draw knows. It is laid out as the code asks for them.

use shader_common::{DriverValue, DriverValueKind, Register, RegisterClass, ScalarType::U32};
use spirv_types::{
    builder::{Id, Section},
    spirv::{Op, StorageClass},
};

use super::{Writer, emit::Path, values::Lane};
use crate::{
    binding::Slot,
    ir::{DriverId, Index},
};

const ROW_BYTES: u32 = 16;

#[derive(Debug, Default)]
pub(super) struct DriverBuffer {
    variable: Option<Id>,
    bytes: u32,
    pub values: Vec<DriverValue>,
}

impl DriverBuffer {
    pub(super) const REGISTER: Register = Register::new(RegisterClass::Driver, 0);

    pub(super) fn clear(&mut self) {
        (self.variable, self.bytes) = (None, 0);
        self.values.clear();
    }

    /// The buffer's size, if there is one.
    pub(super) fn size(&self) -> Option<u32> {
        self.variable.map(|_| self.bytes.next_multiple_of(ROW_BYTES))
    }

    /// The offset of a value's first slot. A value that has slots takes a row for each.
    fn place(&mut self, name: DriverValueKind, register: Option<Register>, slots: Option<u32>) -> u32 {
        if let Some(known) = self
            .values
            .iter()
            .find(|value| (value.name, value.register) == (name, register))
        {
            return known.offset;
        }
        let offset = if slots.is_some() {
            self.bytes.next_multiple_of(ROW_BYTES)
        } else {
            self.bytes
        };
        let value = |slot| DriverValue {
            name,
            offset: offset + slot * ROW_BYTES,
            register,
            slot: slots.map(|_| slot),
        };
        self.values.extend((0..slots.unwrap_or(1)).map(value));
        self.bytes = offset + slots.map_or(4, |slots| slots * ROW_BYTES);
        offset
    }
}

impl Writer<'_> {
    fn driver_row(&mut self, row: Id) -> [Lane; 4] {
        let variable = *self.driver.variable.get_or_insert_with(|| self.out.id());
        let path = self.step(Path::new(variable), 0).then(row);
        self.load_fixed(StorageClass::Uniform, &path, U32, 4)
            .lanes()
            .padded()
    }

    pub(super) fn driver_word(&mut self, name: DriverValueKind, register: Option<Register>) -> Lane {
        let offset = self.driver.place(name, register, None);
        let row = self.uint(offset / ROW_BYTES);
        self.driver_row(row.id)[(offset % ROW_BYTES / 4) as usize]
    }

    pub(super) fn read_driver_value(&mut self, id: DriverId, slot: Index) -> [Lane; 4] {
        let value = self.program.declarations.driver_values[id.index()];
        use DriverValueKind::{ClassInstance, ClipPlane, FunctionTable};
        if !matches!(value.kind, ClassInstance | FunctionTable | ClipPlane) {
            return [
                self.driver_word(value.kind, None),
                Lane::ZERO,
                Lane::ZERO,
                Lane::ZERO,
            ];
        }
        let (first, slot) = (
            self.driver.place(value.kind, None, Some(value.slots)) / ROW_BYTES,
            self.index(slot),
        );
        let row = match slot.as_immediate() {
            Some(slot) => Lane::immediate(slot.min(value.slots - 1)),
            None => self.clamp_index(slot, value.slots - 1).lane(0),
        };
        let row = self.offset(row, first);
        let row = self.assemble_lane(row, U32);
        self.driver_row(row.id)
    }

    /// Declares the buffer, now that its size is known.
    pub(super) fn declare_driver_buffer(&mut self, slot: Slot) {
        let (Some(variable), Some(bytes)) = (self.driver.variable, self.driver.size()) else {
            return;
        };
        let row = self.ty(U32, 4);
        let rows = self.laid_out_array(row, Some(bytes / ROW_BYTES), ROW_BYTES);
        let block = self.block_of(rows, Some("DriverValues"));
        let pointer = self.out.type_pointer(StorageClass::Uniform, block);
        self.out.emit(
            Section::Globals,
            Op::Variable,
            &[pointer.0, variable.0, StorageClass::Uniform as u32],
        );
        self.list_global(StorageClass::Uniform, variable);
        self.decorate_slot(variable, slot);
    }
}
