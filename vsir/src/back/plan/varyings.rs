//! Chooses the variable that holds each input and output, and checks that the stage may have it.

use shader_common::{BuiltIn, Interpolation, Sampling, ScalarType, Stage};

use super::{
    Plan,
    builtins::{self, Row, Shape},
};
use crate::{
    Error, Result,
    ir::{Mask, Place, Varying},
};

/// More than any device has; it keeps the searches among varyings short.
const MAX_VARYINGS: usize = 1024;
const MAX_LOCATIONS: usize = 256;
const MAX_DISTANCES: u8 = 8;
const MAX_PATCH_VERTICES: u32 = 32;
/// The most vertices, and the most primitives, of a mesh.
const MAX_MESH_SIZE: u32 = 256;

/// The shape of the variable that holds a varying. Several varyings may share one.
#[derive(Clone, Copy, Debug)]
pub struct Holder {
    pub scalar: ScalarType,
    /// The width of the vector, or the length of the array; 0 if there is no variable.
    pub length: u8,
    pub is_array: bool,
    /// Which of its components the varying's first lane is.
    pub first: u8,
    /// The length of the array of vertices around it; 0 if there is none.
    pub vertices: u16,
    /// The position of an earlier varying that has the same variable.
    pub shared_with: Option<u16>,
}

impl Holder {
    const NONE: Self = Self {
        scalar: ScalarType::F32,
        length: 0,
        is_array: false,
        first: 0,
        vertices: 0,
        shared_with: None,
    };

    #[inline]
    pub fn exists(&self) -> bool {
        self.length != 0
    }

    /// Whether it is one scalar or vector.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.exists() && !self.is_array && self.vertices == 0
    }

    /// Each lane of `mask` that the varying and the variable both have, and which component it is there.
    pub fn components(&self, varying: &Varying, mask: Mask) -> impl Iterator<Item = (u8, u8)> + use<> {
        let first_lane = varying.component;
        let Self { first, length, .. } = *self;
        (mask & varying.lanes())
            .lanes()
            .map(move |lane| (lane, (lane - first_lane).saturating_add(first)))
            .filter(move |&(_, component)| component < length)
    }
}

/// For each Location, the lanes that varyings have.
type Taken = [Mask; MAX_LOCATIONS];

/// The inputs or the outputs.
pub struct Side<'a> {
    pub plan: &'a Plan<'a>,
    pub is_input: bool,
    pub varyings: &'a [Varying],
}

impl<'a> Side<'a> {
    pub fn inputs(plan: &'a Plan<'a>) -> Self {
        Self {
            plan,
            is_input: true,
            varyings: &plan.declarations.inputs,
        }
    }

    pub fn outputs(plan: &'a Plan<'a>) -> Self {
        Self {
            plan,
            is_input: false,
            varyings: &plan.declarations.outputs,
        }
    }

    fn name(&self) -> &'static str {
        if self.is_input { "input" } else { "output" }
    }

    /// Whether another stage is at the far end, and not vertex buffers or render targets.
    pub fn is_link(&self) -> bool {
        let outermost = if self.is_input {
            Stage::Vertex
        } else {
            Stage::Pixel
        };
        self.plan.stage != outermost
    }

    /// Whether these are the two sources of one blend.
    pub fn is_dual_source(&self) -> bool {
        self.plan.options.dual_source_blending && self.plan.stage == Stage::Pixel && !self.is_input
    }

    /// The varyings in one place.
    pub fn sharing(&self, place: Place) -> impl Iterator<Item = &Varying> {
        self.varyings.iter().filter(move |other| other.place == place)
    }

    /// Whether the variables at Locations say how they are interpolated.
    pub fn states_interpolation(&self) -> bool {
        self.is_link() && (self.plan.stage == Stage::Pixel || !self.plan.profile.free_interpolation)
    }

    /// How the variable at a Location is interpolated, and where, if it says so.
    pub fn interpolation(
        &self,
        varying: &Varying,
        holder: &Holder,
    ) -> Option<(Interpolation, Option<Sampling>)> {
        let stated = varying.interpolation.unwrap_or(Interpolation::Perspective);
        let interpolation = if holder.scalar.is_float() {
            stated
        } else {
            Interpolation::Flat
        };
        let sampling = varying.sampling.filter(|_| interpolation != Interpolation::Flat);
        self.states_interpolation().then_some((interpolation, sampling))
    }

    pub(super) fn choose_holders(&self, holders: &mut Vec<Holder>) -> Result<()> {
        if self.varyings.len() > MAX_VARYINGS {
            let fault = format!("there are more than {MAX_VARYINGS} {}s", self.name());
            return Err(Error::invalid(fault));
        }
        holders.clear();
        let mut taken = [Mask::NONE; MAX_LOCATIONS];
        for (at, varying) in self.varyings.iter().enumerate() {
            holders.push(match varying.place {
                Place::Nowhere => Holder::NONE,
                Place::BuiltIn(builtin) => self.builtin_holder(at, builtin)?,
                Place::Location(location) => {
                    self.claim(&mut taken, varying, location)?;
                    self.location_holder(at, location)?
                }
            });
        }
        Ok(())
    }

    /// The first varying before `at` that is in the same place.
    fn earlier_in_place(&self, at: usize) -> Option<u16> {
        let place = self.varyings[at].place;
        let earlier = self.varyings[..at]
            .iter()
            .position(|other| other.place == place)?;
        Some(earlier as u16)
    }

    fn claim(&self, taken: &mut Taken, varying: &Varying, location: u32) -> Result<()> {
        // A variable of all four lanes leaves none for a variable of its neighbour's own.
        let can_share = || {
            let fills = self.fills_location(varying);
            self.sharing(varying.place)
                .all(|other| self.fills_location(other) == fills)
        };
        match taken.get_mut(location as usize) {
            Some(lanes) if lanes.is_empty() || (*lanes & varying.lanes()).is_empty() && can_share() => {
                *lanes |= varying.lanes();
                Ok(())
            }
            _ => Err(Error::invalid(format!(
                "{} location {location} is too high, or used twice",
                self.name()
            ))),
        }
    }

    fn builtin_holder(&self, at: usize, builtin: BuiltIn) -> Result<Holder> {
        let varying = &self.varyings[at];
        let (row, vertices) = self.check_builtin(varying, builtin)?;
        if !self.plan.profile.draw_parameters
            && matches!(builtin, BuiltIn::BASE_VERTEX | BuiltIn::BASE_INSTANCE)
        {
            return Ok(Holder::NONE);
        }

        let end = |varying: &Varying| varying.element.saturating_add(varying.components);
        let length = match row.shape {
            Shape::Vector(length) | Shape::Array(length) => length,
            Shape::Distances => self
                .sharing(varying.place)
                .map(end)
                .max()
                .unwrap_or(1)
                .min(MAX_DISTANCES),
        };
        let is_array = !matches!(row.shape, Shape::Vector(_));
        if is_array && end(varying) > length {
            return Err(Error::invalid(format!("{builtin} has at most {length} elements")));
        }

        Ok(Holder {
            scalar: row.scalar,
            length,
            is_array,
            first: varying.element,
            vertices,
            shared_with: self.earlier_in_place(at),
        })
    }

    /// The built-in's row and its count of vertices, if both the stage and the target can have it.
    fn check_builtin(&self, varying: &Varying, builtin: BuiltIn) -> Result<(Row, u16)> {
        let stage = self.plan.stage;
        let refusal = || {
            Error::invalid(format!(
                "a {stage} shader cannot have the {} {builtin}",
                self.name()
            ))
        };
        let row = builtins::row(builtin).ok_or_else(refusal)?;
        let vertices = self.vertex_count(varying, row.per_vertex)?;
        let stages = if self.is_input {
            row.read_by
        } else {
            row.written_by
        };
        // What a mesh does not have for each vertex, it has for each primitive.
        let is_misplaced = stage == Stage::Mesh && !self.is_input && varying.per_primitive == row.per_vertex;
        if !stages.contains(&stage) || self.is_arrayed(varying) != (vertices > 0) || is_misplaced {
            return Err(refusal());
        }

        let profile = self.plan.profile;
        let is_known = profile.builtins.is_none_or(|known| known.contains(&builtin));
        let is_distance_input = self.is_input && row.shape == Shape::Distances;
        if !is_known || is_distance_input && !profile.distance_inputs {
            return Err(self
                .plan
                .options
                .target
                .lacks(format!("the {} {builtin}", self.name())));
        }
        Ok((row, vertices))
    }

    fn location_holder(&self, at: usize, location: u32) -> Result<Holder> {
        let varying = &self.varyings[at];
        let stage = self.plan.stage;
        let has_patches = stage == if self.is_input { Stage::Domain } else { Stage::Hull };
        let vertices = self.vertex_count(varying, !varying.patch)?;
        let has_locations = !stage.has_workgroup() || stage == Stage::Mesh && !self.is_input;
        if !has_locations || varying.patch && !has_patches || self.is_arrayed(varying) != (vertices > 0) {
            return Err(Error::invalid(format!(
                "a {stage} shader cannot have this {} at location {location}",
                self.name()
            )));
        }
        if self.is_dual_source() {
            self.check_blend_source(location)?;
        }

        let own = Holder {
            scalar: varying.scalar,
            length: varying.components,
            vertices,
            ..Holder::NONE
        };
        if !self.fills_location(varying) {
            return Ok(own);
        }
        let is_mixed = self
            .sharing(varying.place)
            .any(|other| other.scalar != varying.scalar);
        let common = if is_mixed { ScalarType::U32 } else { varying.scalar };
        // The variable is the first one's, whatever type the others ask for.
        let owner = self.sharing(varying.place).next().unwrap_or(varying);
        Ok(Holder {
            scalar: owner.whole.unwrap_or(common),
            length: 4,
            first: varying.component,
            shared_with: self.earlier_in_place(at),
            ..own
        })
    }

    /// Whether one variable must hold all the varyings at this one's Location.
    ///
    /// An attribute and a render target have one type each, and so has every Location of wgpu.
    fn fills_location(&self, varying: &Varying) -> bool {
        if self.is_link() {
            return varying.whole.is_some() || !self.plan.profile.components;
        }
        let is_too_narrow = !self.is_input && !self.plan.profile.narrow_targets;
        is_too_narrow
            || varying.component != 0
            || self.sharing(varying.place).count() > 1
            || self.is_dual_source()
    }

    fn check_blend_source(&self, location: u32) -> Result<()> {
        let has = |wanted| self.sharing(Place::Location(wanted)).next().is_some();
        if location > 1 || !has(0) || !has(1) {
            return Err(Error::invalid(
                "dual-source blending needs the targets 0 and 1, and no other",
            ));
        }
        let is_of_integers =
            |output: &Varying| matches!(output.place, Place::Location(_)) && !output.scalar.is_float();
        if self.varyings.iter().any(is_of_integers) {
            return Err(Error::invalid("dual-source blending needs targets of floats"));
        }
        Ok(())
    }

    fn is_arrayed(&self, varying: &Varying) -> bool {
        varying.per_vertex || varying.per_primitive && !self.is_input
    }

    /// The length of the array around a value that each vertex has; 0 where the stage sees one vertex.
    fn vertex_count(&self, varying: &Varying, per_vertex: bool) -> Result<u16> {
        let modes = &self.plan.declarations.modes;
        if self.plan.stage == Stage::Mesh && !self.is_input {
            let count = if varying.per_primitive {
                modes.output_primitives
            } else {
                modes.output_vertices
            };
            if count > MAX_MESH_SIZE {
                return Err(Error::invalid(format!(
                    "a mesh has at most {MAX_MESH_SIZE} vertices and as many primitives"
                )));
            }
            return Ok(count.max(1) as u16);
        }

        let count = match (self.plan.stage, self.is_input) {
            _ if !per_vertex => 0,
            (Stage::Pixel, true) if varying.per_vertex && matches!(varying.place, Place::Location(_)) => 3,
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
        Ok(count as u16)
    }
}
