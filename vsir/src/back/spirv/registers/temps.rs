//! The temporaries' lanes, and their variables.
//!
//! Within a run of blocks a temporary is only knowledge of where its bits are. A lane that outlives its run
//! gets a scalar variable: stored at the end of a block, and loaded when another run first reads it. Phis
//! would be smaller, but their number can grow with the blocks times the temporaries.

use shader_common::ScalarType::{self, F32, U32};
use spirv_types::{builder::Id, spirv::StorageClass};

use crate::{
    back::{
        plan::scan::{Scan, TempUsage},
        spirv::{
            emitter::Emitter,
            value::{Lane, Lanes},
        },
    },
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

#[derive(Debug, Default)]
pub struct Temps {
    all: Vec<Temp>,
    /// The temporaries that have known lanes, and unsaved ones. These lists keep the cost of a block's end
    /// in proportion to the block.
    known: Vec<TempId>,
    unsaved: Vec<TempId>,
}

impl Temps {
    pub fn reset(&mut self, count: u32) {
        self.all.clear();
        self.all.resize(count as usize, BLANK);
        self.known.clear();
        self.unsaved.clear();
    }

    /// A temporary's lanes, if those in `wanted` need no loading.
    #[inline(always)]
    pub fn known(&self, temp: TempId, wanted: Mask) -> Option<&[Lane; 4]> {
        let state = self.all.get(temp.index())?;
        (wanted & !state.known).is_empty().then_some(&state.lanes)
    }

    /// A temporary's lanes, of which those in `wanted` are right.
    #[inline(always)]
    pub fn read(&mut self, emitter: &mut Emitter, scan: &Scan, temp: TempId, wanted: Mask) -> &[Lane; 4] {
        let missing = wanted & !self.all[temp.index()].known;
        if !missing.is_empty() {
            self.load(emitter, scan, temp, missing);
        }
        &self.all[temp.index()].lanes
    }

    #[inline(never)]
    fn load(&mut self, emitter: &mut Emitter, scan: &Scan, temp: TempId, missing: Mask) {
        let state = &mut self.all[temp.index()];
        for lane in missing.lanes() {
            state.lanes[usize::from(lane)] = if scan.temps[temp.index()].written.has(lane) {
                let (variable, scalar) = state.variable(emitter, scan, temp, lane, Lane::ZERO);
                emitter.load(variable, scalar, 1).lane(0)
            } else {
                Lane::ZERO
            };
        }
        if state.known.is_empty() {
            self.known.push(temp);
        }
        state.known |= missing;
    }

    #[inline(always)]
    pub fn write(&mut self, temp: TempId, mask: Mask, lanes: &Lanes) {
        let state = &mut self.all[temp.index()];
        for (next, at) in mask.lanes().enumerate() {
            state.lanes[usize::from(at)] = lanes.repeated()[next & 3];
        }
        if state.unsaved.is_empty() {
            if state.known.is_empty() {
                self.known.push(temp);
            }
            self.unsaved.push(temp);
        }
        state.known |= mask;
        state.unsaved |= mask;
    }

    /// Stores the lanes that were written and that code after the block at `position` may read.
    pub fn save(&mut self, emitter: &mut Emitter, scan: &Scan, position: u32) {
        for temp in self.unsaved.drain(..) {
            let state = &mut self.all[temp.index()];
            let needed_until = &scan.temps[temp.index()].needed_until;
            for lane in std::mem::take(&mut state.unsaved).lanes() {
                if needed_until[usize::from(lane)] > position {
                    let bits = state.lanes[usize::from(lane)];
                    let (variable, scalar) = state.variable(emitter, scan, temp, lane, bits);
                    let value = emitter.assemble_lane(bits, scalar);
                    emitter.store(variable, value);
                }
            }
        }
    }

    /// From here on, every lane must come from its variable.
    pub fn forget(&mut self) {
        for temp in self.known.drain(..).chain(self.unsaved.drain(..)) {
            let state = &mut self.all[temp.index()];
            state.known = Mask::NONE;
            state.unsaved = Mask::NONE;
        }
    }
}

impl Temp {
    /// A lane's variable and its type. `stored` is what is about to be stored, if anything.
    #[inline(always)]
    fn variable(
        &mut self,
        emitter: &mut Emitter,
        scan: &Scan,
        temp: TempId,
        lane: u8,
        stored: Lane,
    ) -> (Id, ScalarType) {
        if self.variables[usize::from(lane)] == Id(0) {
            self.declare(emitter, scan, temp, lane, stored);
        }
        let scalar = if self.saved_as_float.has(lane) { F32 } else { U32 };
        (self.variables[usize::from(lane)], scalar)
    }

    #[inline(never)]
    fn declare(&mut self, emitter: &mut Emitter, scan: &Scan, temp: TempId, lane: u8, stored: Lane) {
        let mut scalar = U32;
        if is_better_as_float(&scan.temps[temp.index()], lane, stored) {
            self.saved_as_float |= Mask::lane(lane);
            scalar = F32;
        }

        let ty = emitter.ty(scalar, 1);
        let zero = Some(emitter.module.constant(scalar, 0));
        // Functions share their temporaries.
        self.variables[usize::from(lane)] = if scan.has_calls {
            emitter.global(StorageClass::Private, ty, zero)
        } else {
            emitter.module.local_variable(ty, zero)
        };
    }
}

/// A variable has the type that its readers want, or else that of the first value stored, to spare casts.
fn is_better_as_float(usage: &TempUsage, lane: u8, stored: Lane) -> bool {
    let as_float = usage.wanted_as_float.has(lane);
    let as_integer = usage.wanted_as_integer.has(lane);
    if as_float != as_integer {
        return as_float;
    }
    let is_small_integer = |word| f32::from_bits(word).is_subnormal();
    if stored.as_immediate().is_some_and(is_small_integer) {
        return false;
    }
    stored.scalar().map_or(!as_integer, |scalar| scalar == F32)
}
