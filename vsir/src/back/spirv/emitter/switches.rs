//! Floats that are 1 or 0 by a condition, as `step` and a cast of a comparison give.
//!
//! A GPU keeps a condition in one bit for each invocation, and such a float in a whole register. A shadow
//! filter may keep hundreds from one block to the next, and then runs out of registers.

use shader_common::ScalarType::F32;
use spirv_types::builder::Id;

use super::Emitter;
use crate::back::spirv::value::{Lanes, Value};

#[derive(Clone, Copy, Debug)]
pub(super) struct Switch {
    id: Id,
    condition: Value,
    is_on_if_true: bool,
    block: Id,
}

impl Emitter {
    /// Notes a selection's result, if it chose between 1 and 0.
    #[inline]
    pub fn note_selection(&mut self, result: Value, condition: Value, yes: &Lanes, no: &Lanes) {
        const ONE: u32 = 1_f32.to_bits();
        if let (Some(yes @ (0 | ONE)), Some(no)) = (yes.as_one_immediate(), no.as_one_immediate())
            && yes ^ no == ONE
            && result.scalar == F32
            && result.width > 1
        {
            let block = self.current_label;
            self.switches.push(Switch {
                id: result.id,
                condition,
                is_on_if_true: yes == ONE,
                block,
            });
        }
    }

    /// Factors with the same product, which do not keep a switch from an earlier block alive.
    /// A switch that is off then gives 0 even for an infinity, so precise arithmetic must not do this.
    #[inline]
    pub fn without_old_switch(&mut self, [a, b]: [Value; 2]) -> [Value; 2] {
        if self.switches.is_empty() {
            return [a, b];
        }
        for (value, other) in [(a, b), (b, a)] {
            let found = self.switches.binary_search_by_key(&value.id, |switch| switch.id);
            if let Some(switch) = found
                .ok()
                .map(|at| self.switches[at])
                .filter(|it| it.block != self.current_label)
            {
                let zero = self.constant_like(other, 0);
                let (yes, no) = if switch.is_on_if_true {
                    (other, zero)
                } else {
                    (zero, other)
                };
                return [
                    self.select(switch.condition, yes, no),
                    self.float_like(other, 1.0),
                ];
            }
        }
        [a, b]
    }
}
