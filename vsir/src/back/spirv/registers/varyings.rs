//! Reads and writes inputs and outputs.

use shader_common::{
    BuiltIn, DriverValueKind,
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
        mask: Mask,
        written: &Lanes,
    ) {
        let varying = &self.plan.declarations.outputs[output.index()];
        let holder = &self.plan.outputs[output.index()];
        let variable = self.globals.outputs[output.index()];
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
        if holder.vertices > 0 {
            path.push(self.own_vertex(emitter).id);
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

    /// The control point that this invocation of a hull shader writes. Vulkan allows it no other.
    fn own_vertex(&mut self, emitter: &mut Emitter) -> Value {
        let place = Place::BuiltIn(BuiltIn::INVOCATION_ID);
        let variable = match self
            .plan
            .declarations
            .inputs
            .iter()
            .position(|input| input.place == place)
        {
            Some(declared) => self.globals.inputs[declared],
            None => *self.invocation_id.get_or_insert_with(|| {
                let ty = emitter.ty(U32, 1);
                let variable = emitter.global(StorageClass::Input, ty, None);
                emitter.decorate_with(variable, Decoration::BuiltIn, BuiltIn::INVOCATION_ID.0);
                variable
            }),
        };
        emitter.cached_op(Op::Load, U32, 1, [variable.0])
    }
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
