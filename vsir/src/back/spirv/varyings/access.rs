//! Reads, writes and interpolates varyings.

use shader_common::{
    BuiltIn, DriverValueKind,
    ScalarType::{F32, I32, U32},
    Stage,
};
use spirv_types::spirv::{Capability, Decoration, GlslStd450Op as Glsl, Op as Spv, StorageClass};

use super::Variable;
use crate::{
    Result,
    back::spirv::{
        Writer,
        emit::Path,
        values::{Lane, Lanes, Value, pick},
    },
    ir::{Index, InputId, Mask, Modifiers, Op, Operand, OutputId, Place, Register, Varying},
};

/// Each lane of `mask` that the varying and its variable both have, and which component it is there.
fn components(varying: &Varying, variable: &Variable, mask: Mask) -> impl Iterator<Item = (u8, u8)> {
    let (first_lane, Variable { first, length, .. }) = (varying.component, *variable);
    let component = move |lane: u8| (lane, (lane - first_lane).saturating_add(first));
    (mask & varying.lanes())
        .lanes()
        .map(component)
        .filter(move |&(_, component)| component < length)
}

#[inline(always)]
fn spread(varying: &Varying, variable: &Variable, value: Value) -> [Lane; 4] {
    let at = |lane: u8| {
        let within = lane.wrapping_sub(varying.component);
        let component = within.saturating_add(variable.first);
        if within < varying.components && component < variable.length {
            value.lane(component)
        } else {
            Lane::ZERO
        }
    };
    [at(0), at(1), at(2), at(3)]
}

impl Writer<'_> {
    pub(in crate::back::spirv) fn read_input(
        &mut self,
        input: InputId,
        vertex: Index,
        wanted: Mask,
    ) -> [Lane; 4] {
        let (varying, variable) = (
            &self.program.declarations.inputs[input.index()],
            self.inputs[input.index()],
        );
        let base = match varying.place {
            _ if variable.is_plain() && !(wanted & varying.lanes()).is_empty() => {
                let Variable {
                    id, scalar, length, ..
                } = variable;
                return spread(
                    varying,
                    &variable,
                    self.cached_op(Spv::Load, scalar, length, [id.0]),
                );
            }
            _ if variable.exists() => {
                return self.read_varying(StorageClass::Input, varying, variable, vertex, wanted);
            }
            Place::BuiltIn(BuiltIn::BASE_VERTEX) => self.driver_word(DriverValueKind::BaseVertex, None),
            Place::BuiltIn(BuiltIn::BASE_INSTANCE) => self.driver_word(DriverValueKind::BaseInstance, None),
            _ => Lane::ZERO,
        };
        std::array::from_fn(|lane| {
            if lane == usize::from(varying.component) {
                base
            } else {
                Lane::ZERO
            }
        })
    }

    pub(in crate::back::spirv) fn read_output(
        &mut self,
        output: OutputId,
        vertex: Index,
        wanted: Mask,
    ) -> [Lane; 4] {
        let (varying, variable) = (
            &self.program.declarations.outputs[output.index()],
            self.outputs[output.index()],
        );
        let mut lanes = self.read_varying(StorageClass::Output, varying, variable, vertex, wanted);
        self.flip_position(varying, &mut lanes);
        lanes
    }

    fn read_varying(
        &mut self,
        class: StorageClass,
        varying: &Varying,
        variable: Variable,
        vertex: Index,
        wanted: Mask,
    ) -> [Lane; 4] {
        if components(varying, &variable, wanted).next().is_none() {
            return [Lane::ZERO; 4];
        }
        let mut path = Path::new(variable.id);
        if variable.vertices > 0 {
            let vertex = self.index(vertex);
            path = path.then(self.clamp_index(vertex, u32::from(variable.vertices) - 1).id);
        }
        let load = |this: &mut Self, path: &Path, width| match class {
            StorageClass::Input => this.load_fixed(class, path, variable.scalar, width),
            _ => this.load_at(class, path, variable.scalar, width),
        };
        if !variable.is_array {
            return spread(varying, &variable, load(self, &path, variable.length));
        }
        let mut lanes = [Lane::ZERO; 4];
        for (lane, component) in components(varying, &variable, wanted) {
            let path = self.step(path, component.into());
            lanes[usize::from(lane)] = load(self, &path, 1).lane(0);
        }
        lanes
    }

    pub(in crate::back::spirv) fn write_output(&mut self, output: OutputId, mask: Mask, written: &Lanes) {
        let (varying, variable) = (
            &self.program.declarations.outputs[output.index()],
            self.outputs[output.index()],
        );
        let is_whole =
            mask == varying.lanes() && (variable.first, variable.length) == (0, varying.components);
        if is_whole && variable.is_plain() && !self.options.flip_y {
            let value = self.assemble(written, variable.scalar);
            return self.store(variable.id, value);
        }
        let mut lanes = [Lane::ZERO; 4];
        mask.lanes()
            .zip(written.iter())
            .for_each(|(at, &lane)| lanes[usize::from(at)] = lane);
        self.flip_position(varying, &mut lanes);
        let mut path = Path::new(variable.id);
        if variable.vertices > 0 {
            path = path.then(self.invocation_id().id);
        }
        let stored: Lanes = components(varying, &variable, mask)
            .map(|(lane, _)| lanes[usize::from(lane)])
            .collect();
        if variable.exists() && stored.count() == variable.length && !variable.is_array {
            let value = self.assemble(&stored, variable.scalar);
            return self.store_at(StorageClass::Output, &path, value);
        }
        for ((_, component), &lane) in components(varying, &variable, mask).zip(stored.iter()) {
            let (path, value) = (
                self.step(path, component.into()),
                self.assemble_lane(lane, variable.scalar),
            );
            self.store_at(StorageClass::Output, &path, value);
        }
    }

    #[inline]
    fn flip_position(&mut self, varying: &Varying, lanes: &mut [Lane; 4]) {
        if self.options.flip_y
            && varying.place == Place::BuiltIn(BuiltIn::POSITION)
            && self.options.is_rasterized(self.stage)
        {
            let y = usize::from((varying.component + 1).wrapping_sub(varying.element)) & 3;
            lanes[y] = self.modify(&Lanes::splat(lanes[y], 1), Modifiers::NEGATE, F32)[0];
        }
    }

    /// The control point that this invocation of a hull shader writes.
    fn invocation_id(&mut self) -> Value {
        let place = Place::BuiltIn(BuiltIn::INVOCATION_ID);
        let declared = self
            .program
            .declarations
            .inputs
            .iter()
            .position(|input| input.place == place);
        let variable = declared
            .map(|at| self.inputs[at].id)
            .or(self.own_invocation_id)
            .unwrap_or_else(|| {
                let ty = self.ty(U32, 1);
                let variable = self.global(StorageClass::Input, ty, None);
                self.out
                    .decorate(variable, Decoration::BuiltIn, &[BuiltIn::INVOCATION_ID.0]);
                *self.own_invocation_id.insert(variable)
            });
        self.cached_op(Spv::Load, U32, 1, [variable.0])
    }

    pub(in crate::back::spirv) fn interpolate(
        &mut self,
        op: Op,
        sources: &[Operand],
        positions: Mask,
    ) -> Result<Lanes> {
        self.only_in(&[Stage::Pixel], op)?;
        let source = &sources[0];
        let Register::Input(input, _) = source.register else {
            return Ok(self.source(source, positions, F32));
        };
        let (varying, variable) = (
            &self.program.declarations.inputs[input.index()],
            self.inputs[input.index()],
        );
        if !variable.exists() || variable.scalar != F32 {
            return Ok(self.source(source, positions, F32));
        }
        if let (Place::BuiltIn(builtin), false) = (varying.place, variable.is_array) {
            return Err(crate::Error::unsupported(format!(
                "interpolating {builtin} at a chosen place"
            )));
        }
        self.require(Capability::InterpolationFunction)?;
        let (function, place) = match op {
            Op::AtSample => (
                Glsl::InterpolateAtSample,
                Some(self.read(&sources[1], Mask::X, I32).word()),
            ),
            Op::AtOffset => (
                Glsl::InterpolateAtOffset,
                Some(self.read(&sources[1], Mask::XY, F32).word()),
            ),
            _ => (Glsl::InterpolateAtCentroid, None),
        };
        let at = |this: &mut Self, path: Path, width| {
            let ty = this.ty(F32, width);
            let operands = [this.pointer(StorageClass::Input, ty, &path).0, place.unwrap_or(0)];
            this.glsl_as(
                function,
                F32,
                width,
                &operands[..1 + usize::from(place.is_some())],
            )
        };
        let mut lanes = [Lane::ZERO; 4];
        if variable.is_array {
            for (lane, component) in components(varying, &variable, source.swizzle.lanes_at(positions)) {
                let path = self.step(Path::new(variable.id), component.into());
                lanes[usize::from(lane)] = at(self, path, 1).lane(0);
            }
        } else {
            lanes = spread(
                varying,
                &variable,
                at(self, Path::new(variable.id), variable.length),
            );
        }
        let picked = pick(&lanes, source.swizzle, positions);
        Ok(if source.modifiers.is_empty() {
            picked
        } else {
            self.modify(&picked, source.modifiers, F32)
        })
    }
}
