//! The temporaries' lanes, and their variables.

use shader_common::ScalarType::{self, F32, U32};
use spirv_types::{builder::Id, spirv::StorageClass};

use super::{Lane, Lanes};
use crate::{
    back::spirv::Writer,
    ir::{Mask, TempId},
};

#[derive(Clone, Copy, Debug)]
struct Temp {
    lanes: [Lane; 4],
    /// The lanes whose entry above holds in this run of blocks.
    known: Mask,
    /// The lanes that are newer than their variable.
    unsaved: Mask,
    /// The lanes whose variable holds floats, and not unsigned integers.
    saved_as_float: Mask,
    /// Zero until one is needed.
    variables: [Id; 4],
}

const BLANK: Temp = Temp {
    lanes: [Lane::ZERO; 4],
    known: Mask::NONE,
    unsaved: Mask::NONE,
    saved_as_float: Mask::NONE,
    variables: [Id(0); 4],
};

/// The lists keep the cost of a block's end in proportion to the block.
#[derive(Debug, Default)]
pub(in crate::back::spirv) struct Temps {
    all: Vec<Temp>,
    known: Vec<TempId>,
    unsaved: Vec<TempId>,
}

impl Temps {
    /// A temporary's lanes, if those in `wanted` need no loading.
    #[inline(always)]
    pub(super) fn known(&self, temp: TempId, wanted: Mask) -> Option<&[Lane; 4]> {
        self.all
            .get(temp.index())
            .filter(|state| (wanted & !state.known).is_empty())
            .map(|state| &state.lanes)
    }

    pub(in crate::back::spirv) fn reset(&mut self, count: u32) {
        self.all.clear();
        self.all.resize(count as usize, BLANK);
        self.known.clear();
        self.unsaved.clear();
    }
}

impl Writer<'_> {
    /// A temporary's lanes, of which those in `wanted` are right.
    #[inline(always)]
    pub(super) fn temp_lanes(&mut self, temp: TempId, wanted: Mask) -> &[Lane; 4] {
        let missing = wanted & !self.temps.all[temp.index()].known;
        if !missing.is_empty() {
            self.load_temp(temp, missing);
        }
        &self.temps.all[temp.index()].lanes
    }

    #[inline(never)]
    fn load_temp(&mut self, temp: TempId, missing: Mask) {
        for lane in missing.lanes() {
            self.temps.all[temp.index()].lanes[usize::from(lane)] =
                if self.scan.temps[temp.index()].written.has(lane) {
                    let (variable, scalar) = self.temp_variable(temp, lane, Lane::ZERO);
                    self.load(variable, scalar, 1).lane(0)
                } else {
                    Lane::ZERO
                };
        }
        let state = &mut self.temps.all[temp.index()];
        if state.known.is_empty() {
            self.temps.known.push(temp);
        }
        state.known |= missing;
    }

    #[inline(always)]
    pub(super) fn set_temp(&mut self, temp: TempId, mask: Mask, lanes: &Lanes) {
        let state = &mut self.temps.all[temp.index()];
        for (next, at) in mask.lanes().enumerate() {
            state.lanes[usize::from(at)] = lanes.all[next & 3];
        }
        if state.unsaved.is_empty() {
            if state.known.is_empty() {
                self.temps.known.push(temp);
            }
            self.temps.unsaved.push(temp);
        }
        state.known |= mask;
        state.unsaved |= mask;
    }

    /// A lane's variable. Its type is the one that its readers want, else that of the first value stored.
    #[inline(always)]
    fn temp_variable(&mut self, temp: TempId, lane: u8, first: Lane) -> (Id, ScalarType) {
        let state = &self.temps.all[temp.index()];
        match state.variables[usize::from(lane)] {
            Id(0) => self.declare_temp(temp, lane, first),
            known => (known, if state.saved_as_float.has(lane) { F32 } else { U32 }),
        }
    }

    #[inline(never)]
    fn declare_temp(&mut self, temp: TempId, lane: u8, first: Lane) -> (Id, ScalarType) {
        let usage = &self.scan.temps[temp.index()];
        let is_float = match (usage.wanted_as_float.has(lane), usage.wanted_as_integer.has(lane)) {
            (float, integer) if float != integer => float,
            _ if first
                .as_immediate()
                .is_some_and(|word| f32::from_bits(word).is_subnormal()) =>
            {
                false
            }
            (both, _) => first.scalar().map_or(!both, |first| first == F32),
        };
        let scalar = if is_float { F32 } else { U32 };
        let (ty, zero) = (self.ty(scalar, 1), Some(self.out.constant(scalar, 0)));
        let variable = if self.scan.has_calls {
            self.global(StorageClass::Private, ty, zero)
        } else {
            self.out.local_variable(ty, zero)
        };
        let state = &mut self.temps.all[temp.index()];
        state.variables[usize::from(lane)] = variable;
        state.saved_as_float |= if is_float { Mask::lane(lane) } else { Mask::NONE };
        (variable, scalar)
    }

    /// Stores the lanes that were written and that code after the block at `position` may read.
    pub(in crate::back::spirv) fn save_temps(&mut self, position: u32) {
        for at in 0..self.temps.unsaved.len() {
            let temp = self.temps.unsaved[at];
            for lane in std::mem::take(&mut self.temps.all[temp.index()].unsaved).lanes() {
                if self.scan.temps[temp.index()].needed_until[usize::from(lane)] > position {
                    let bits = self.temps.all[temp.index()].lanes[usize::from(lane)];
                    let (variable, scalar) = self.temp_variable(temp, lane, bits);
                    let value = self.assemble_lane(bits, scalar);
                    self.store(variable, value);
                }
            }
        }
        self.temps.unsaved.clear();
    }

    /// Starts code that can be reached in other ways than from the code before it.
    pub(in crate::back::spirv) fn forget_values(&mut self) {
        for temp in self.temps.known.drain(..).chain(self.temps.unsaved.drain(..)) {
            let state = &mut self.temps.all[temp.index()];
            (state.known, state.unsaved) = (Mask::NONE, Mask::NONE);
        }
        self.cache.clear();
    }
}
