//! Inputs and outputs, from the signatures.

use std::collections::HashMap;

use shader_common::{BuiltIn, Interface, Interpolation, Limit, Limits, Sampling, ScalarType, Stage, Varying};

use crate::{
    Container, Result,
    parts::signature::{Element, SignatureKind, SignatureView, SystemValue},
    sm4::InterpolationMode,
};

/// How each lane of each input register is interpolated.
pub(super) type Modes = HashMap<(u32, u8), InterpolationMode>;

pub(super) fn add(
    interface: &mut Interface,
    container: &Container<'_>,
    modes: &Modes,
    limits: &Limits,
) -> Result<()> {
    let stage = interface.stage;
    for &kind in SignatureKind::ALL {
        let signature = SignatureView::of(container, kind)?;
        limits.check(Limit::Registers, signature.len())?;
        let is_patch = kind == SignatureKind::PatchConstant && stage != Stage::Mesh;
        let is_input = kind == SignatureKind::Input || is_patch && stage == Stage::Domain;
        let list = if is_input {
            &mut interface.inputs
        } else {
            &mut interface.outputs
        };
        list.extend(signature.to_signature()?.elements.into_iter().map(|element| {
            let is_pixel_input = is_input && stage == Stage::Pixel;
            let mut lanes = (0..4).filter(|lane| is_pixel_input && element.mask >> lane & 1 != 0);
            let mode = lanes.find_map(|lane| modes.get(&(element.register?, lane)).copied());
            let meaning = mode.and_then(InterpolationMode::meaning);
            Varying {
                interpolation: meaning.map(|(interpolation, _)| interpolation),
                sampling: meaning.and_then(|(_, sampling)| sampling),
                patch: is_patch,
                ..varying(element, stage, is_input)
            }
        }));
    }
    Ok(())
}

fn varying(element: Element, stage: Stage, is_input: bool) -> Varying {
    let value = element.effective_system_value();
    // From a hull shader to a domain shader, a position is a plain value.
    let is_plain = value == SystemValue::POSITION
        && matches!((stage, is_input), (Stage::Hull, false) | (Stage::Domain, true));
    let builtin = value
        .builtin(is_input && stage == Stage::Pixel)
        .filter(|_| !is_plain);
    let location = element.register.filter(|_| builtin.is_none());
    let mask = element.mask & 15;
    // A register is four untyped words, so an element of unknown type is so many words.
    let scalar = element.component_type.scalar().unwrap_or(ScalarType::U32);
    Varying {
        semantic: Some(element.semantic),
        semantic_index: Some(element.semantic_index),
        register: element.register,
        location,
        component: location.map(|_| mask.trailing_zeros() % 8),
        builtin,
        stream: element.stream,
        ..Varying::new(scalar, mask.count_ones())
    }
}

impl SystemValue {
    /// The SPIR-V built-in that it is, in a stage where it has its meaning.
    #[inline]
    pub fn builtin(self, is_pixel_input: bool) -> Option<BuiltIn> {
        Some(match self {
            Self::POSITION if is_pixel_input => BuiltIn::FRAG_COORD,
            Self::POSITION => BuiltIn::POSITION,
            Self::CLIP_DISTANCE => BuiltIn::CLIP_DISTANCE,
            Self::CULL_DISTANCE => BuiltIn::CULL_DISTANCE,
            Self::RENDER_TARGET_ARRAY_INDEX => BuiltIn::LAYER,
            Self::VIEWPORT_ARRAY_INDEX => BuiltIn::VIEWPORT_INDEX,
            Self::VERTEX_ID => BuiltIn::VERTEX_INDEX,
            Self::PRIMITIVE_ID => BuiltIn::PRIMITIVE_ID,
            Self::INSTANCE_ID => BuiltIn::INSTANCE_INDEX,
            Self::IS_FRONT_FACE => BuiltIn::FRONT_FACING,
            Self::SAMPLE_INDEX => BuiltIn::SAMPLE_ID,
            Self::QUAD_EDGE_TESS_FACTOR
            | Self::TRI_EDGE_TESS_FACTOR
            | Self::LINE_DETAIL_TESS_FACTOR
            | Self::LINE_DENSITY_TESS_FACTOR => BuiltIn::TESS_LEVEL_OUTER,
            Self::QUAD_INSIDE_TESS_FACTOR | Self::TRI_INSIDE_TESS_FACTOR => BuiltIn::TESS_LEVEL_INNER,
            Self::BARYCENTRICS => BuiltIn::BARY_COORD_KHR,
            Self::SHADING_RATE if is_pixel_input => BuiltIn::SHADING_RATE_KHR,
            Self::SHADING_RATE => BuiltIn::PRIMITIVE_SHADING_RATE_KHR,
            Self::CULL_PRIMITIVE => BuiltIn::CULL_PRIMITIVE_EXT,
            Self::DEPTH | Self::DEPTH_GREATER_EQUAL | Self::DEPTH_LESS_EQUAL => BuiltIn::FRAG_DEPTH,
            Self::COVERAGE => BuiltIn::SAMPLE_MASK,
            Self::STENCIL_REF => BuiltIn::FRAG_STENCIL_REF_EXT,
            Self::INNER_COVERAGE => BuiltIn::FULLY_COVERED_EXT,
            _ => return None,
        })
    }
}

impl InterpolationMode {
    /// How an input is interpolated, and where, unless the mode is undefined.
    #[inline]
    pub fn meaning(self) -> Option<(Interpolation, Option<Sampling>)> {
        Some(match self {
            Self::CONSTANT => (Interpolation::Flat, None),
            Self::LINEAR => (Interpolation::Perspective, None),
            Self::LINEAR_CENTROID => (Interpolation::Perspective, Some(Sampling::Centroid)),
            Self::LINEAR_SAMPLE => (Interpolation::Perspective, Some(Sampling::Sample)),
            Self::NOPERSPECTIVE => (Interpolation::Linear, None),
            Self::NOPERSPECTIVE_CENTROID => (Interpolation::Linear, Some(Sampling::Centroid)),
            Self::NOPERSPECTIVE_SAMPLE => (Interpolation::Linear, Some(Sampling::Sample)),
            _ => return None,
        })
    }
}
