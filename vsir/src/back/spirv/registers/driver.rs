//! Reads the values that only the draw knows.

use shader_common::{DriverValueKind, Register, ScalarType::U32};
use spirv_types::{
    builder::{Id, Section},
    spirv::{Op, StorageClass},
};

use crate::{
    back::{
        plan::{DriverLayout, Plan},
        spirv::{
            emitter::{Emitter, Path},
            value::Lane,
        },
    },
    binding::Slot,
    ir,
};

const ROW_BYTES: u32 = DriverLayout::ROW_BYTES;

#[derive(Debug, Default)]
pub struct DriverBuffer {
    variable: Option<Id>,
    pub layout: DriverLayout,
}

impl DriverBuffer {
    pub fn clear(&mut self) {
        self.variable = None;
        self.layout.clear();
    }

    /// A value of one word, which may belong to a resource.
    pub fn word(&mut self, emitter: &mut Emitter, name: DriverValueKind, register: Option<Register>) -> Lane {
        let offset = self.layout.place(name, register, None);
        let row = emitter.uint(offset / ROW_BYTES);
        self.row(emitter, row.id)[(offset % ROW_BYTES / 4) as usize]
    }

    /// A value that the program declares. A slot past the last reads the last.
    pub fn read(&mut self, emitter: &mut Emitter, value: ir::DriverValue, slot: Lane) -> [Lane; 4] {
        let slots = value.kind.has_slots().then_some(value.slots);
        if slots.is_none() && value.kind.lanes() == 1 {
            let word = self.word(emitter, value.kind, None);
            return [word, Lane::ZERO, Lane::ZERO, Lane::ZERO];
        }

        let first_row = self.layout.place(value.kind, None, slots) / ROW_BYTES;
        let slot = match slot.as_immediate() {
            Some(slot) => Lane::immediate(slot.min(value.slots - 1)),
            None => emitter.clamp_index(slot, value.slots - 1).lane(0),
        };
        let row = emitter.offset(slot, first_row);
        let row = emitter.assemble_lane(row, U32);
        self.row(emitter, row.id)
    }

    /// Declares the buffer, now that its size is known.
    pub fn declare(&self, emitter: &mut Emitter, plan: &Plan<'_>, slot: Slot) {
        let Some(variable) = self.variable else {
            return;
        };
        let row = emitter.ty(U32, 4);
        let rows = emitter.laid_out_array(row, Some(self.layout.size() / ROW_BYTES), ROW_BYTES);
        let block = emitter.block_of(rows, (!plan.options.strip).then_some("DriverValues"));

        // The code has used the variable's id already.
        let class = StorageClass::Uniform;
        let pointer = emitter.module.type_pointer(class, block);
        emitter.module.emit(
            Section::Globals,
            Op::Variable,
            &[pointer.0, variable.0, class as u32],
        );
        emitter.list_global(class, variable);
        emitter.decorate_slot(variable, slot);
    }

    fn row(&mut self, emitter: &mut Emitter, row: Id) -> [Lane; 4] {
        let variable = *self.variable.get_or_insert_with(|| emitter.module.id());
        let path = emitter.step(Path::new(variable), 0).then(row);
        emitter
            .load_fixed(StorageClass::Uniform, &path, U32, 4)
            .lanes()
            .padded()
    }
}
