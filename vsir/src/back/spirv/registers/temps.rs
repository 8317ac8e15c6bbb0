//! The temporaries' lanes, and their variables.
//!
//! A temporary is only knowledge of where its bits are. A lane that must cross a join gets a scalar
//! variable, which is loaded and stored where the scan's liveness says. Phis would be smaller, but their
//! number can grow with the blocks times the temporaries.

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

#[derive(Clone, Copy, Debug, Default)]
struct Variables {
    /// Zero until one is needed.
    ids: [Id; 4],
    /// The lanes whose variable holds floats, and not unsigned integers.
    floats: Mask,
}

#[derive(Debug, Default)]
pub struct Temps {
    lanes: Vec<[Lane; 4]>,
    /// Empty until the first variable is needed.
    variables: Vec<Variables>,
    /// The number of the segment being written.
    segment: usize,
    /// In a debug build: for each temporary, the segment that last touched it and the lanes it may read there.
    readable: Vec<(usize, Mask)>,
}

impl Temps {
    pub fn reset(&mut self, count: u32) {
        self.lanes.clear();
        self.lanes.resize(count as usize, [Lane::ZERO; 4]);
        self.variables.clear();
        self.readable.clear();
        self.segment = 0;
    }

    /// A temporary's lanes, of which those in `wanted` are right.
    #[inline(always)]
    pub fn read(&self, temp: TempId, wanted: Mask) -> &[Lane; 4] {
        debug_assert!(
            self.readable
                .get(temp.index())
                .is_none_or(|&(segment, lanes)| wanted.is_empty()
                    || segment == self.segment && (wanted & !lanes).is_empty()),
            "the scan does not know that {temp}.{wanted} is read here"
        );
        &self.lanes[temp.index()]
    }

    #[inline(always)]
    pub fn write(&mut self, temp: TempId, mask: Mask, lanes: &Lanes) {
        let all = &mut self.lanes[temp.index()];
        if mask == Mask::ALL {
            return *all = *lanes.repeated();
        }
        for (next, at) in mask.lanes().enumerate() {
            all[usize::from(at)] = lanes.repeated()[next & 3];
        }
    }

    /// Loads the lanes that the segment reads, and that may have come by more than one way.
    pub fn begin_segment(&mut self, emitter: &mut Emitter, scan: &Scan) {
        for access in scan.temps.segment(self.segment) {
            if cfg!(debug_assertions) {
                self.readable.resize(self.lanes.len(), (usize::MAX, Mask::NONE));
                self.readable[access.temp.index()] = (self.segment, access.read | access.written);
            }
            for lane in access.loaded.lanes() {
                let (variable, scalar) = self.variable(emitter, scan, access.temp, lane, Lane::ZERO);
                self.lanes[access.temp.index()][usize::from(lane)] =
                    emitter.load(variable, scalar, 1).lane(0);
            }
        }
    }

    /// Stores the lanes that the segment wrote, and that another may load.
    pub fn end_segment(&mut self, emitter: &mut Emitter, scan: &Scan) {
        for access in scan.temps.segment(self.segment) {
            for lane in access.stored.lanes() {
                let bits = self.lanes[access.temp.index()][usize::from(lane)];
                let (variable, scalar) = self.variable(emitter, scan, access.temp, lane, bits);
                let value = emitter.assemble_lane(bits, scalar);
                emitter.store(variable, value);
            }
        }
        self.segment += 1;
    }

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
        if self.variables.is_empty() {
            self.variables.resize(self.lanes.len(), Variables::default());
        }
        let variables = &mut self.variables[temp.index()];
        if variables.ids[usize::from(lane)] == Id(0) {
            variables.declare(emitter, scan, temp, lane, stored);
        }
        let scalar = if variables.floats.has(lane) { F32 } else { U32 };
        (variables.ids[usize::from(lane)], scalar)
    }
}

impl Variables {
    #[inline(never)]
    fn declare(&mut self, emitter: &mut Emitter, scan: &Scan, temp: TempId, lane: u8, stored: Lane) {
        let usage = scan.temps.usage(temp);
        let mut scalar = U32;
        if is_better_as_float(usage, lane, stored) {
            self.floats |= Mask::lane(lane);
            scalar = F32;
        }

        let ty = emitter.ty(scalar, 1);
        let zero = usage
            .starts_live
            .has(lane)
            .then(|| emitter.module.constant(scalar, 0));
        // Functions share their temporaries.
        self.ids[usize::from(lane)] = if scan.has_calls {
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
    stored
        .scalar()
        .map_or(!as_integer, |scalar| matches!(scalar, F32 | ScalarType::F16))
}
