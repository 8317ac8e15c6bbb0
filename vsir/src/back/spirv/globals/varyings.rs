//! Declares the variables of inputs and outputs.

use shader_common::{BuiltIn, Feature, Interpolation, Sampling, ScalarType, Stage};
use spirv_types::{
    builder::Id,
    spirv::{Capability, Decoration, ExecutionMode, StorageClass},
};

use crate::{
    Result,
    back::{
        plan::{Holder, Plan, Side, builtins},
        spirv::emitter::Emitter,
    },
    ir::{Place, Varying},
};

pub(super) fn declare(
    emitter: &mut Emitter,
    side: &Side<'_>,
    holders: &[Holder],
    variables: &mut Vec<Id>,
) -> Result<()> {
    variables.clear();
    for (varying, holder) in side.varyings.iter().zip(holders) {
        let variable = match (varying.place, holder.shared_with) {
            _ if !holder.exists() => Id(0),
            (_, Some(earlier)) => variables[usize::from(earlier)],
            (Place::Nowhere, None) => Id(0),
            (Place::BuiltIn(builtin), None) => {
                require_builtin(emitter, side.plan, builtin)?;
                let variable = new_variable(emitter, side, holder, varying)?;
                decorate_builtin(emitter, side, variable, holder, varying, builtin)?;
                variable
            }
            (Place::Location(location), None) => {
                let variable = new_variable(emitter, side, holder, varying)?;
                decorate_location(emitter, side, variable, holder, varying, location)?;
                variable
            }
        };
        variables.push(variable);
    }

    if !side.is_input && side.varyings.iter().any(|output| output.capture.is_some()) {
        emitter.require(Capability::TransformFeedback)?;
        emitter.mode(ExecutionMode::Xfb, &[]);
    }
    Ok(())
}

/// The stage before may write a wider vector than is read here, which Vulkan allows only as a feature.
pub(super) fn allow_wider_outputs(emitter: &mut Emitter, plan: &Plan<'_>) {
    let side = Side::inputs(plan);
    // Linked, only a hull shader writes more than is read.
    let is_fitted = plan.options.linked && plan.stage != Stage::Domain;
    if !side.is_link() || !plan.profile.components || is_fitted {
        return;
    }

    let has_room_after = |varying: &Varying| {
        let next = varying.component + varying.components;
        let is_at_location = matches!(varying.place, Place::Location(_));
        is_at_location
            && varying.whole.is_none()
            && next < 4
            && !side.sharing(varying.place).any(|other| other.lanes().has(next))
    };
    if side.varyings.iter().any(has_room_after) {
        emitter.features.insert(Feature::Maintenance4);
        if plan.profile.version.minor < 6 {
            emitter.features.insert(Feature::KhrMaintenance4);
        }
    }
}

/// Declares a variable, with what built-ins and Locations have in common.
#[inline(always)]
fn new_variable(emitter: &mut Emitter, side: &Side<'_>, holder: &Holder, varying: &Varying) -> Result<Id> {
    let mut ty = emitter.ty(holder.scalar, if holder.is_array { 1 } else { holder.length });
    if holder.is_array {
        ty = emitter.module.type_array(ty, holder.length.into());
    }
    if holder.vertices > 0 {
        ty = emitter.module.type_array(ty, holder.vertices.into());
    }
    let class = if side.is_input {
        StorageClass::Input
    } else {
        StorageClass::Output
    };
    let id = emitter.global(class, ty, None);

    if varying.invariant && !side.is_input {
        emitter.decorate(id, Decoration::Invariant);
    }
    // The indices are per primitive by their nature, and a built-in input says nothing of where it is from.
    let is_implied = matches!(varying.place, Place::BuiltIn(builtin) if side.is_input || matches!(builtin, BuiltIn::PRIMITIVE_LINE_INDICES_EXT | BuiltIn::PRIMITIVE_TRIANGLE_INDICES_EXT));
    if varying.per_primitive && !is_implied {
        emitter.require(Capability::MeshShadingEXT)?;
        emitter.features.insert(Feature::MeshShader);
        emitter.decorate(id, Decoration::PerPrimitiveEXT);
    }
    if varying.stream != 0 && side.plan.stage == Stage::Geometry && !side.is_input {
        emitter.require(Capability::GeometryStreams)?;
        emitter.decorate_with(id, Decoration::Stream, varying.stream.into());
    }
    if let Some(capture) = varying.capture.filter(|_| !side.is_input) {
        emitter.decorate_with(id, Decoration::XfbBuffer, capture.buffer);
        emitter.decorate_with(id, Decoration::XfbStride, capture.stride);
        emitter.decorate_with(id, Decoration::Offset, capture.offset);
    }
    if let Some(semantic) = &varying.semantic
        && matches!(varying.place, Place::Location(_))
        && !(side.plan.options.strip || varying.filler)
    {
        let prefix = if side.is_input { "in_" } else { "out_" };
        emitter.name(id, prefix, semantic, varying.semantic_index);
    }
    Ok(id)
}

fn require_builtin(emitter: &mut Emitter, plan: &Plan<'_>, builtin: BuiltIn) -> Result<()> {
    if builtin == BuiltIn::VIEWPORT_INDEX {
        emitter.features.insert(Feature::MultiViewport);
    } else if builtin == BuiltIn::SHADING_RATE_KHR {
        emitter.features.insert(Feature::PipelineFragmentShadingRate);
    } else if builtin == BuiltIn::PRIMITIVE_SHADING_RATE_KHR {
        emitter.features.insert(Feature::PrimitiveFragmentShadingRate);
    }
    builtins::capability(builtin, plan.stage, plan.profile.version)
        .map_or(Ok(()), |needed| emitter.require(needed))
}

fn decorate_builtin(
    emitter: &mut Emitter,
    side: &Side<'_>,
    variable: Id,
    holder: &Holder,
    varying: &Varying,
    builtin: BuiltIn,
) -> Result<()> {
    emitter.decorate_with(variable, Decoration::BuiltIn, builtin.0);
    if matches!(builtin, BuiltIn::TESS_LEVEL_OUTER | BuiltIn::TESS_LEVEL_INNER) {
        emitter.decorate(variable, Decoration::Patch);
    }
    if side.plan.stage != Stage::Pixel || !side.is_input {
        return Ok(());
    }

    // Vulkan wants even a built-in integer to be flat.
    if holder.scalar == ScalarType::U32 && !holder.is_array {
        emitter.decorate(variable, Decoration::Flat);
    } else if builtin == BuiltIn::FRAG_COORD && varying.sampling == Some(Sampling::Sample) {
        emitter
            .target
            .demand(emitter.profile.sample_positions, "the position at each sample")?;
        decorate_sampling(emitter, variable, varying)?;
    } else if matches!(
        builtin,
        BuiltIn::BARY_COORD_KHR | BuiltIn::BARY_COORD_NO_PERSP_KHR
    ) {
        decorate_sampling(emitter, variable, varying)?;
    } else if matches!(builtin, BuiltIn::CLIP_DISTANCE | BuiltIn::CULL_DISTANCE) {
        decorate_interpolation(emitter, variable, holder, varying)?;
    }
    Ok(())
}

fn decorate_location(
    emitter: &mut Emitter,
    side: &Side<'_>,
    variable: Id,
    holder: &Holder,
    varying: &Varying,
    location: u32,
) -> Result<()> {
    // The two sources of a blend share Location 0, and differ by their index.
    if side.is_dual_source() {
        emitter.features.insert(Feature::DualSrcBlend);
        emitter.decorate_with(variable, Decoration::Location, 0);
        emitter.decorate_with(variable, Decoration::Index, location);
    } else {
        emitter.decorate_with(variable, Decoration::Location, location);
    }

    if varying.component != holder.first {
        emitter.decorate_with(variable, Decoration::Component, varying.component.into());
    }
    if varying.patch {
        emitter.decorate(variable, Decoration::Patch);
    }
    if side.plan.stage == Stage::Pixel && holder.vertices > 0 {
        emitter.require(Capability::FragmentBarycentricKHR)?;
        emitter.decorate(variable, Decoration::PerVertexKHR);
    } else if side.states_interpolation() {
        decorate_interpolation(emitter, variable, holder, varying)?;
    }
    Ok(())
}

fn decorate_interpolation(
    emitter: &mut Emitter,
    variable: Id,
    holder: &Holder,
    varying: &Varying,
) -> Result<()> {
    if !holder.scalar.is_float() || varying.interpolation == Some(Interpolation::Flat) {
        emitter.decorate(variable, Decoration::Flat);
        return Ok(());
    }
    if varying.interpolation == Some(Interpolation::Linear) {
        emitter.decorate(variable, Decoration::NoPerspective);
    }
    decorate_sampling(emitter, variable, varying)
}

fn decorate_sampling(emitter: &mut Emitter, variable: Id, varying: &Varying) -> Result<()> {
    match varying.sampling {
        Some(Sampling::Centroid) => emitter.decorate(variable, Decoration::Centroid),
        Some(Sampling::Sample) => {
            emitter.require(Capability::SampleRateShading)?;
            emitter.decorate(variable, Decoration::Sample);
        }
        None => {}
    }
    Ok(())
}
