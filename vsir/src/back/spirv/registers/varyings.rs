//! Reads and writes inputs and outputs.

use shader_common::{
    BuiltIn, DriverValueKind, Feature,
    ScalarType::{F32, U32},
};
use spirv_types::{
    builder::Id,
    spirv::{Decoration, Op, StorageClass},
};

use super::{Registers, modify};
use crate::{
    back::{
        plan::{Holder, Plan},
        spirv::{
            code::saturate,
            emitter::{Emitter, Path},
            value::{Lane, Lanes, Value},
        },
    },
    ir::{Index, InputId, Mask, Modifiers, OutputId, Place, Varying},
};

/// The lanes of a varying's register, given the value of its whole variable.
#[inline(always)]
pub fn spread(varying: &Varying, holder: &Holder, value: Value) -> [Lane; 4] {
    let at = |lane: u8| {
        let within = lane.wrapping_sub(varying.component);
        let component = within.saturating_add(holder.first);
        if within < varying.components && component < holder.length {
            value.lane(component)
        } else {
            Lane::ZERO
        }
    };
    [at(0), at(1), at(2), at(3)]
}

impl Registers<'_> {
    pub(super) fn read_input(
        &mut self,
        emitter: &mut Emitter,
        input: InputId,
        vertex: Index,
        wanted: Mask,
    ) -> [Lane; 4] {
        let varying = &self.plan.declarations.inputs[input.index()];
        let holder = &self.plan.inputs[input.index()];
        let variable = self.globals.inputs[input.index()];
        if holder.is_plain() && !(wanted & varying.lanes()).is_empty() {
            let value = emitter.cached_op(Op::Load, holder.scalar, holder.length, [variable.0]);
            if self.plan.scan.has_guarded_index {
                note_range(emitter, self.plan, varying, value);
            }
            return spread(varying, holder, value);
        }
        if holder.exists() {
            return self.read_varying(
                emitter,
                (StorageClass::Input, variable),
                varying,
                holder,
                vertex,
                wanted,
            );
        }

        // With no variable, an input is a built-in that the target lacks, or is connected to nothing.
        let driver_value = if varying.place == Place::BuiltIn(BuiltIn::BASE_VERTEX) {
            DriverValueKind::BaseVertex
        } else if varying.place == Place::BuiltIn(BuiltIn::BASE_INSTANCE) {
            DriverValueKind::BaseInstance
        } else {
            return [Lane::ZERO; 4];
        };
        let mut lanes = [Lane::ZERO; 4];
        lanes[usize::from(varying.component)] = self.files.driver.word(emitter, driver_value, None);
        lanes
    }

    pub(super) fn read_output(
        &mut self,
        emitter: &mut Emitter,
        output: OutputId,
        vertex: Index,
        wanted: Mask,
    ) -> [Lane; 4] {
        let varying = &self.plan.declarations.outputs[output.index()];
        let holder = &self.plan.outputs[output.index()];
        let variable = self.globals.outputs[output.index()];
        let mut lanes = self.read_varying(
            emitter,
            (StorageClass::Output, variable),
            varying,
            holder,
            vertex,
            wanted,
        );
        flip_position(emitter, self.plan, varying, &mut lanes);
        lanes
    }

    fn read_varying(
        &mut self,
        emitter: &mut Emitter,
        (class, variable): (StorageClass, Id),
        varying: &Varying,
        holder: &Holder,
        vertex: Index,
        wanted: Mask,
    ) -> [Lane; 4] {
        let mut lanes = [Lane::ZERO; 4];
        if holder.components(varying, wanted).next().is_none() {
            return lanes;
        }

        let mut path = Path::new(variable);
        if holder.vertices > 0 {
            let vertex = self.index(emitter, vertex);
            path.push(emitter.clamp_index(vertex, u32::from(holder.vertices) - 1).id);
        }

        // An input never changes, so its loads can be shared.
        let load = |emitter: &mut Emitter, path: &Path, width| {
            if class == StorageClass::Input {
                emitter.load_fixed(class, path, holder.scalar, width)
            } else {
                emitter.load_at(class, path, holder.scalar, width)
            }
        };
        if !holder.is_array {
            return spread(varying, holder, load(emitter, &path, holder.length));
        }
        for (lane, component) in holder.components(varying, wanted) {
            let path = emitter.step(path.clone(), component.into());
            lanes[usize::from(lane)] = load(emitter, &path, 1).lane(0);
        }
        lanes
    }

    pub(super) fn write_output(
        &mut self,
        emitter: &mut Emitter,
        output: OutputId,
        vertex: Index,
        mask: Mask,
        written: &Lanes,
    ) {
        let varying = &self.plan.declarations.outputs[output.index()];
        let holder = &self.plan.outputs[output.index()];
        let variable = self.globals.outputs[output.index()];
        let clamped;
        let mut written = written;
        if varying.place == Place::BuiltIn(BuiltIn::FRAG_DEPTH) && !emitter.profile.clamps_depth {
            clamped = clamp_depth(emitter, written);
            written = &clamped;
        }

        let is_whole = mask == varying.lanes() && holder.first == 0 && holder.length == varying.components;
        if is_whole && holder.is_plain() && !self.plan.options.flip_y {
            let value = emitter.assemble(written, holder.scalar);
            return emitter.store(variable, value);
        }

        let mut lanes = [Lane::ZERO; 4];
        for (at, &lane) in mask.lanes().zip(written.iter()) {
            lanes[usize::from(at)] = lane;
        }
        flip_position(emitter, self.plan, varying, &mut lanes);

        let mut path = Path::new(variable);
        if self.plan.stage == shader_common::Stage::Mesh && holder.vertices > 0 {
            let vertex = self.index(emitter, vertex);
            path.push(emitter.clamp_index(vertex, u32::from(holder.vertices) - 1).id);
        } else if holder.vertices > 0 {
            // Vulkan lets a hull shader write no control point but its own.
            path.push(self.invocation_number(emitter, BuiltIn::INVOCATION_ID).id);
        }

        // A variable that is wider than its only varying is still stored at once, with zeros in the other lanes.
        let is_alone = || {
            self.plan
                .declarations
                .outputs
                .iter()
                .filter(|other| other.place == varying.place)
                .count()
                == 1
        };
        let stored: Lanes =
            if varying.whole.is_some() && holder.length == 4 && mask == varying.lanes() && is_alone() {
                lanes.into_iter().collect()
            } else {
                holder
                    .components(varying, mask)
                    .map(|(lane, _)| lanes[usize::from(lane)])
                    .collect()
            };
        if holder.exists() && stored.count() == holder.length && !holder.is_array {
            let value = emitter.assemble(&stored, holder.scalar);
            return emitter.store_at(StorageClass::Output, &path, value);
        }
        for ((_, component), &lane) in holder.components(varying, mask).zip(stored.iter()) {
            let path = emitter.step(path.clone(), component.into());
            let value = emitter.assemble_lane(lane, holder.scalar);
            emitter.store_at(StorageClass::Output, &path, value);
        }
    }

    /// This invocation's number: `InvocationId` in a patch, or `LocalInvocationIndex` in a workgroup.
    pub fn invocation_number(&mut self, emitter: &mut Emitter, builtin: BuiltIn) -> Value {
        let mut inputs = self.plan.declarations.inputs.iter();
        let variable = match inputs.position(|input| input.place == Place::BuiltIn(builtin)) {
            Some(declared) => self.globals.inputs[declared],
            None => *self.invocation_number.get_or_insert_with(|| {
                let ty = emitter.ty(U32, 1);
                let variable = emitter.global(StorageClass::Input, ty, None);
                emitter.decorate_with(variable, Decoration::BuiltIn, builtin.0);
                variable
            }),
        };
        emitter.cached_op(Op::Load, U32, 1, [variable.0])
    }
}

/// An invocation's place in its workgroup is within the workgroup's size.
fn note_range(emitter: &mut Emitter, plan: &Plan<'_>, varying: &Varying, value: Value) {
    let [x, y, z] = plan.declarations.modes.workgroup_size;
    if varying.place == Place::BuiltIn(BuiltIn::LOCAL_INVOCATION_ID) {
        emitter.set_highest(value, [x, y, z, 1].map(|side| side.wrapping_sub(1)));
    } else if varying.place == Place::BuiltIn(BuiltIn::LOCAL_INVOCATION_INDEX) {
        emitter.set_highest(value, [x.saturating_mul(y).saturating_mul(z).wrapping_sub(1); 4]);
    }
}

/// Vulkan leaves a depth outside 0..=1 undefined unless the pipeline clamps it, so the code does. Only the
/// pipeline knows a narrower range of the viewport.
#[cold]
fn clamp_depth(emitter: &mut Emitter, depth: &Lanes) -> Lanes {
    emitter.features.insert(Feature::DepthClamp);
    saturate(emitter, depth, F32)
}

/// Under `flip_y`, the position's variable holds the opposite of the y that the program writes and reads.
#[inline]
fn flip_position(emitter: &mut Emitter, plan: &Plan<'_>, varying: &Varying, lanes: &mut [Lane; 4]) {
    let is_position = varying.place == Place::BuiltIn(BuiltIn::POSITION);
    if plan.options.flip_y && is_position && plan.options.is_rasterized(plan.stage) {
        let y = usize::from((varying.component + 1).wrapping_sub(varying.element)) & 3;
        lanes[y] = modify(emitter, &Lanes::splat(lanes[y], 1), Modifiers::NEGATE, F32)[0];
    }
}
