//! The one uniform buffer of values that only the draw knows. It is laid out as the code asks for them.

use shader_common::{DriverValue, DriverValueKind, Register, RegisterClass};

use super::Plan;
use crate::{Result, binding::Slot};

#[derive(Debug, Default)]
pub struct DriverLayout {
    bytes: u32,
    values: Vec<DriverValue>,
}

impl DriverLayout {
    pub const REGISTER: Register = Register::new(RegisterClass::Driver, 0);
    pub const ROW_BYTES: u32 = 16;

    pub fn clear(&mut self) {
        self.bytes = 0;
        self.values.clear();
    }

    /// The buffer's size in bytes, which is whole rows.
    pub fn size(&self) -> u32 {
        self.bytes.next_multiple_of(Self::ROW_BYTES)
    }

    /// What the code has read so far, and where the caller must put it.
    pub fn values(&self) -> &[DriverValue] {
        &self.values
    }

    /// Where the buffer is bound, if the code reads anything from it.
    pub(crate) fn slot(&self, plan: &Plan<'_>) -> Result<Option<Slot>> {
        if self.values.is_empty() {
            return Ok(None);
        }
        plan.binder.driver_slot(plan.declarations, plan.options).map(Some)
    }

    /// The offset of a value's first slot. A vector takes a row, and so does each slot.
    pub fn place(&mut self, name: DriverValueKind, register: Option<Register>, slots: Option<u32>) -> u32 {
        let is_same = |value: &&DriverValue| value.name == name && value.register == register;
        if let Some(known) = self.values.iter().find(is_same) {
            return known.offset;
        }

        let rows = slots.or((name.lanes() > 1).then_some(1));
        let offset = if rows.is_some() { self.size() } else { self.bytes };
        let value = |slot| DriverValue {
            name,
            offset: offset + slot * Self::ROW_BYTES,
            register,
            slot: slots.map(|_| slot),
        };
        self.values.extend((0..slots.unwrap_or(1)).map(value));
        self.bytes = offset + rows.map_or(4, |rows| rows * Self::ROW_BYTES);
        offset
    }
}
