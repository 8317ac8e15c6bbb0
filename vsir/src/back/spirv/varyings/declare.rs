//! Gives each input and output its variable, and checks that the stage may have it.

use shader_common::{BuiltIn, Feature, Interpolation, Sampling, ScalarType, Stage};
use spirv_types::spirv::{Capability, Decoration, StorageClass};

use super::{
    Variable,
    builtins::{self, Shape},
};
use crate::{
    Error, Result,
    back::spirv::Writer,
    ir::{Mask, Place, Varying},
};

/// More than any device has; it keeps the searches among varyings short.
const MAX_VARYINGS: usize = 1024;
const MAX_LOCATIONS: usize = 256;
const MAX_DISTANCES: u8 = 8;
const MAX_PATCH_VERTICES: u32 = 32;

/// The inputs or the outputs.
#[derive(Clone, Copy)]
struct Side<'a> {
    class: StorageClass,
    varyings: &'a [Varying],
}

impl Side<'_> {
    fn is_input(&self) -> bool {
        self.class == StorageClass::Input
    }

    fn name(&self) -> &'static str {
        if self.is_input() { "input" } else { "output" }
    }
}

impl<'a> Writer<'a> {
    pub(in crate::back::spirv) fn declare_varyings(&mut self) -> Result<()> {
        let all = &self.program.declarations;
        self.declare_side(Side {
            class: StorageClass::Input,
            varyings: &all.inputs,
        })?;
        self.declare_side(Side {
            class: StorageClass::Output,
            varyings: &all.outputs,
        })
    }

    fn variables(&mut self, side: Side<'_>) -> &mut Vec<Variable> {
        if side.is_input() {
            self.inputs
        } else {
            self.outputs
        }
    }

    fn declare_side(&mut self, side: Side<'a>) -> Result<()> {
        if side.varyings.len() > MAX_VARYINGS {
            return Err(Error::invalid(format!(
                "there are more than {MAX_VARYINGS} {}s",
                side.name()
            )));
        }
        self.variables(side).clear();
        let mut taken = [Mask::NONE; MAX_LOCATIONS];
        for (at, varying) in side.varyings.iter().enumerate() {
            let variable = match varying.place {
                Place::Nowhere => Variable::NONE,
                Place::BuiltIn(builtin) => self.builtin_variable(side, at, builtin)?,
                Place::Location(location) => {
                    let lanes = taken
                        .get_mut(location as usize)
                        .filter(|lanes| (**lanes & varying.lanes()).is_empty());
                    let fault = || {
                        Error::invalid(format!(
                            "{} location {location} is too high, or used twice",
                            side.name()
                        ))
                    };
                    *lanes.ok_or_else(fault)? |= varying.lanes();
                    self.location_variable(side, at, location)?
                }
            };
            self.variables(side).push(variable);
        }
        // The stage before may write a wider vector than is read here. Linked, only a hull shader does.
        let is_fitted = self.options.linked && self.stage != Stage::Domain;
        if side.is_input() && self.stage != Stage::Vertex && self.profile.components && !is_fitted {
            let has_room_after = |v: &Varying| match v.place {
                Place::Location(location) => {
                    let next = v.component + v.components;
                    next < 4 && !taken[location as usize].has(next)
                }
                _ => false,
            };
            if side.varyings.iter().any(has_room_after) {
                self.features.insert(Feature::Maintenance4);
                if self.profile.version.minor < 6 {
                    self.features.insert(Feature::KhrMaintenance4);
                }
            }
        }
        Ok(())
    }

    /// The variable of an earlier varying in the same place.
    fn shared_variable(&mut self, side: Side<'_>, at: usize) -> Option<Variable> {
        let earlier = side.varyings[..at]
            .iter()
            .position(|other| other.place == side.varyings[at].place)?;
        Some(self.variables(side)[earlier])
    }

    fn builtin_variable(&mut self, side: Side<'a>, at: usize, builtin: BuiltIn) -> Result<Variable> {
        let (varying, stage) = (&side.varyings[at], self.stage);
        let refusal = || {
            Error::invalid(format!(
                "a {stage} shader cannot have the {} {builtin}",
                side.name()
            ))
        };
        let row = builtins::row(builtin).ok_or_else(refusal)?;
        let vertices = self.vertex_count(side, row.per_vertex)?;
        if !(if side.is_input() {
            row.read_by
        } else {
            row.written_by
        })
        .contains(&stage)
            || varying.per_vertex != (vertices > 0)
        {
            return Err(refusal());
        }
        if !self.profile.all_capabilities && (!row.on_wgpu || side.is_input() && row.per_vertex) {
            return Err(self
                .options
                .target
                .lacks(format!("the {} {builtin}", side.name())));
        }
        if !self.profile.draw_parameters && matches!(builtin, BuiltIn::BASE_VERTEX | BuiltIn::BASE_INSTANCE) {
            return Ok(Variable::NONE);
        }
        let end = |varying: &Varying| varying.element.saturating_add(varying.components);
        let (length, is_array) = match row.shape {
            Shape::Vector(width) => (width, false),
            Shape::Array(length) => (length, true),
            Shape::Distances => {
                let same = side.varyings.iter().filter(|other| other.place == varying.place);
                (same.map(end).max().unwrap_or(1).min(MAX_DISTANCES), true)
            }
        };
        if is_array && end(varying) > length {
            return Err(Error::invalid(format!("{builtin} has at most {length} elements")));
        }
        if let Some(shared) = self.shared_variable(side, at) {
            return Ok(Variable {
                first: varying.element,
                ..shared
            });
        }
        if let Some(capability) = builtins::capability(builtin, stage, self.profile.version) {
            self.require(capability)?;
        }
        if builtin == BuiltIn::VIEWPORT_INDEX {
            self.features.insert(Feature::MultiViewport);
        }
        let shape = Variable {
            scalar: row.scalar,
            length,
            is_array,
            first: varying.element,
            vertices,
            ..Variable::NONE
        };
        let variable = self.varying_variable(side, varying, shape)?;
        self.out.decorate(variable.id, Decoration::BuiltIn, &[builtin.0]);
        if matches!(builtin, BuiltIn::TESS_LEVEL_OUTER | BuiltIn::TESS_LEVEL_INNER) {
            self.out.decorate(variable.id, Decoration::Patch, &[]);
        } else if stage == Stage::Pixel && side.is_input() && row.scalar == ScalarType::U32 && !is_array {
            self.out.decorate(variable.id, Decoration::Flat, &[]);
        } else if builtin == BuiltIn::FRAG_COORD && varying.sampling == Some(Sampling::Sample) {
            self.only_on_vulkan("the position at each sample")?;
            self.decorate_sampling(variable, varying)?;
        } else if stage == Stage::Pixel && row.shape == Shape::Distances {
            self.decorate_interpolation(variable, varying)?;
        }
        Ok(variable)
    }

    fn location_variable(&mut self, side: Side<'a>, at: usize, location: u32) -> Result<Variable> {
        let (varying, stage) = (&side.varyings[at], self.stage);
        let may_be_patch = stage
            == if side.is_input() {
                Stage::Domain
            } else {
                Stage::Hull
            };
        let vertices = self.vertex_count(side, !varying.patch)?;
        if stage == Stage::Compute || varying.patch && !may_be_patch || varying.per_vertex != (vertices > 0) {
            return Err(Error::invalid(format!(
                "a {stage} shader cannot have this {} at location {location}",
                side.name()
            )));
        }
        let mut shape = Variable {
            scalar: varying.scalar,
            length: varying.components,
            vertices,
            ..Variable::NONE
        };
        let is_link = stage
            != if side.is_input() {
                Stage::Vertex
            } else {
                Stage::Pixel
            };
        let neighbours = || side.varyings.iter().filter(|other| other.place == varying.place);
        // Attributes and render targets have one type each, and so has every Location of wgpu.
        let is_whole = if is_link {
            !self.profile.components
        } else {
            varying.component != 0
                || neighbours().count() > 1
                || self.options.dual_source_blending && !side.is_input()
        };
        if is_whole {
            if let Some(shared) = self.shared_variable(side, at) {
                return Ok(Variable {
                    first: varying.component,
                    ..shared
                });
            }
            let is_mixed = neighbours().any(|other| other.scalar != varying.scalar);
            shape = Variable {
                scalar: if is_mixed { ScalarType::U32 } else { varying.scalar },
                length: 4,
                first: varying.component,
                ..shape
            };
        }
        let variable = self.varying_variable(side, varying, shape)?;
        self.decorate_location(variable, side, location)?;
        if varying.component != variable.first {
            self.out
                .decorate(variable.id, Decoration::Component, &[varying.component.into()]);
        }
        if varying.patch {
            self.out.decorate(variable.id, Decoration::Patch, &[]);
        }
        if is_link && (stage == Stage::Pixel || !self.profile.components) {
            self.decorate_interpolation(variable, varying)?;
        }
        Ok(variable)
    }

    fn decorate_location(&mut self, variable: Variable, side: Side<'_>, location: u32) -> Result<()> {
        if !(self.options.dual_source_blending && self.stage == Stage::Pixel && !side.is_input()) {
            self.out.decorate(variable.id, Decoration::Location, &[location]);
            return Ok(());
        }
        let has = |wanted| {
            side.varyings
                .iter()
                .any(|output| output.place == Place::Location(wanted))
        };
        if location > 1 || !has(0) || !has(1) {
            return Err(Error::invalid(
                "dual-source blending needs the targets 0 and 1, and no other",
            ));
        }
        if side
            .varyings
            .iter()
            .any(|output| matches!(output.place, Place::Location(_)) && !output.scalar.is_float())
        {
            return Err(Error::invalid("dual-source blending needs targets of floats"));
        }
        self.features.insert(Feature::DualSrcBlend);
        self.out.decorate(variable.id, Decoration::Location, &[0]);
        self.out.decorate(variable.id, Decoration::Index, &[location]);
        Ok(())
    }

    fn decorate_interpolation(&mut self, variable: Variable, varying: &Varying) -> Result<()> {
        match varying.interpolation.filter(|_| variable.scalar.is_float()) {
            Some(Interpolation::Linear) => self.out.decorate(variable.id, Decoration::NoPerspective, &[]),
            Some(Interpolation::Perspective) | None if variable.scalar.is_float() => {}
            _ => {
                self.out.decorate(variable.id, Decoration::Flat, &[]);
                return Ok(());
            }
        }
        self.decorate_sampling(variable, varying)
    }

    fn decorate_sampling(&mut self, variable: Variable, varying: &Varying) -> Result<()> {
        match varying.sampling {
            Some(Sampling::Centroid) => self.out.decorate(variable.id, Decoration::Centroid, &[]),
            Some(Sampling::Sample) => {
                self.require(Capability::SampleRateShading)?;
                self.out.decorate(variable.id, Decoration::Sample, &[]);
            }
            None => {}
        }
        Ok(())
    }

    /// The length of the array around a value that each vertex has; 0 where the stage sees one vertex.
    fn vertex_count(&self, side: Side<'_>, per_vertex: bool) -> Result<u8> {
        let modes = &self.program.declarations.modes;
        let count = match (self.stage, side.is_input()) {
            _ if !per_vertex => 0,
            (Stage::Geometry, true) => modes.primitive.map_or(1, |primitive| primitive.vertices()),
            (Stage::Hull | Stage::Domain, true) if modes.input_vertices == 0 => MAX_PATCH_VERTICES,
            (Stage::Hull | Stage::Domain, true) => modes.input_vertices,
            (Stage::Hull, false) => modes.output_vertices.max(1),
            _ => 0,
        };
        if count > MAX_PATCH_VERTICES {
            return Err(Error::invalid(format!(
                "a patch has at most {MAX_PATCH_VERTICES} control points, not {count}"
            )));
        }
        Ok(count as u8)
    }

    #[inline(always)]
    fn varying_variable(&mut self, side: Side<'_>, varying: &Varying, shape: Variable) -> Result<Variable> {
        let mut ty = self.ty(shape.scalar, if shape.is_array { 1 } else { shape.length });
        if shape.is_array {
            ty = self.out.type_array(ty, shape.length.into());
        }
        if shape.vertices > 0 {
            ty = self.out.type_array(ty, shape.vertices.into());
        }
        let id = self.global(side.class, ty, None);
        if varying.invariant && !side.is_input() {
            self.out.decorate(id, Decoration::Invariant, &[]);
        }
        if varying.stream != 0 && self.stage == Stage::Geometry && !side.is_input() {
            self.require(Capability::GeometryStreams)?;
            self.out
                .decorate(id, Decoration::Stream, &[varying.stream.into()]);
        }
        if let (Some(semantic), Place::Location(_), false) =
            (&varying.semantic, varying.place, self.options.strip)
        {
            let prefix = if side.is_input() { "in_" } else { "out_" };
            self.name(id, [prefix, semantic], varying.semantic_index);
        }
        Ok(Variable { id, ..shape })
    }
}
