//! The built-in variables: their types, who has them, and what they need.

use shader_common::{
    BuiltIn,
    ScalarType::{self, Bool, F32, U32},
    Stage::{self, Compute, Domain, Geometry, Hull, Pixel, Vertex},
};
use spirv_types::{builder::Version, spirv::Capability};

/// How a built-in's values are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// A scalar or a vector of this width.
    Vector(u8),
    /// An array of this length.
    Array(u8),
    /// An array as long as its varyings need, up to 8.
    Distances,
}

pub(super) struct Row {
    pub scalar: ScalarType,
    pub shape: Shape,
    pub read_by: &'static [Stage],
    pub written_by: &'static [Stage],
    /// Each vertex has its own.
    pub per_vertex: bool,
    pub on_wgpu: bool,
}

const BEFORE_RASTERISING: &[Stage] = &[Vertex, Hull, Domain, Geometry];
const LAST_BEFORE_RASTERISING: &[Stage] = &[Vertex, Domain, Geometry];
const AFTER_VERTEX: &[Stage] = &[Hull, Domain, Geometry, Pixel];
const ALL: &[Stage] = &[Vertex, Hull, Domain, Geometry, Pixel, Compute];

pub(super) fn row(builtin: BuiltIn) -> Option<Row> {
    use Shape::{Array, Distances, Vector};
    let only_vulkan = |scalar, shape, read_by, written_by| Row {
        scalar,
        shape,
        read_by,
        written_by,
        per_vertex: false,
        on_wgpu: false,
    };
    let anywhere = |scalar, shape, read_by, written_by| Row {
        on_wgpu: true,
        ..only_vulkan(scalar, shape, read_by, written_by)
    };
    let per_vertex = |row| Row {
        per_vertex: true,
        ..row
    };
    Some(match builtin {
        BuiltIn::POSITION => per_vertex(anywhere(
            F32,
            Vector(4),
            &[Hull, Domain, Geometry],
            BEFORE_RASTERISING,
        )),
        BuiltIn::POINT_SIZE => per_vertex(only_vulkan(
            F32,
            Vector(1),
            &[Hull, Domain, Geometry],
            BEFORE_RASTERISING,
        )),
        BuiltIn::CLIP_DISTANCE => per_vertex(anywhere(F32, Distances, AFTER_VERTEX, BEFORE_RASTERISING)),
        BuiltIn::CULL_DISTANCE => per_vertex(only_vulkan(F32, Distances, AFTER_VERTEX, BEFORE_RASTERISING)),
        BuiltIn::VERTEX_INDEX | BuiltIn::INSTANCE_INDEX | BuiltIn::BASE_VERTEX | BuiltIn::BASE_INSTANCE => {
            anywhere(U32, Vector(1), &[Vertex], &[])
        }
        BuiltIn::DRAW_INDEX => only_vulkan(U32, Vector(1), &[Vertex], &[]),
        BuiltIn::PRIMITIVE_ID => anywhere(U32, Vector(1), AFTER_VERTEX, &[Geometry]),
        BuiltIn::INVOCATION_ID => only_vulkan(U32, Vector(1), &[Hull, Geometry], &[]),
        BuiltIn::LAYER | BuiltIn::VIEWPORT_INDEX => {
            only_vulkan(U32, Vector(1), &[Pixel], LAST_BEFORE_RASTERISING)
        }
        BuiltIn::TESS_LEVEL_OUTER => only_vulkan(F32, Array(4), &[Domain], &[Hull]),
        BuiltIn::TESS_LEVEL_INNER => only_vulkan(F32, Array(2), &[Domain], &[Hull]),
        BuiltIn::TESS_COORD => only_vulkan(F32, Vector(3), &[Domain], &[]),
        BuiltIn::PATCH_VERTICES => only_vulkan(U32, Vector(1), &[Hull, Domain], &[]),
        BuiltIn::FRAG_COORD => anywhere(F32, Vector(4), &[Pixel], &[]),
        BuiltIn::FRONT_FACING => anywhere(Bool, Vector(1), &[Pixel], &[]),
        BuiltIn::SAMPLE_ID => anywhere(U32, Vector(1), &[Pixel], &[]),
        BuiltIn::POINT_COORD | BuiltIn::SAMPLE_POSITION => only_vulkan(F32, Vector(2), &[Pixel], &[]),
        BuiltIn::SAMPLE_MASK => only_vulkan(U32, Array(1), &[Pixel], &[Pixel]),
        BuiltIn::FULLY_COVERED_EXT => only_vulkan(Bool, Vector(1), &[Pixel], &[]),
        BuiltIn::FRAG_DEPTH => anywhere(F32, Vector(1), &[], &[Pixel]),
        BuiltIn::FRAG_STENCIL_REF_EXT => only_vulkan(U32, Vector(1), &[], &[Pixel]),
        BuiltIn::NUM_WORKGROUPS
        | BuiltIn::WORKGROUP_ID
        | BuiltIn::LOCAL_INVOCATION_ID
        | BuiltIn::GLOBAL_INVOCATION_ID => anywhere(U32, Vector(3), &[Compute], &[]),
        BuiltIn::LOCAL_INVOCATION_INDEX => anywhere(U32, Vector(1), &[Compute], &[]),
        BuiltIn::SUBGROUP_SIZE | BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID => {
            only_vulkan(U32, Vector(1), ALL, &[])
        }
        _ if is_subgroup_mask(builtin) => only_vulkan(U32, Vector(4), ALL, &[]),
        _ => return None,
    })
}

fn is_subgroup_mask(builtin: BuiltIn) -> bool {
    (BuiltIn::SUBGROUP_EQ_MASK..=BuiltIn::SUBGROUP_LT_MASK).contains(&builtin)
}

pub(super) fn capability(builtin: BuiltIn, stage: Stage, version: Version) -> Option<Capability> {
    let is_core = version >= Version::new(1, 5);
    Some(match (builtin, stage) {
        (BuiltIn::CLIP_DISTANCE, _) => Capability::ClipDistance,
        (BuiltIn::CULL_DISTANCE, _) => Capability::CullDistance,
        (BuiltIn::POINT_SIZE, Hull | Domain) => Capability::TessellationPointSize,
        (BuiltIn::POINT_SIZE, Geometry) => Capability::GeometryPointSize,
        (BuiltIn::BASE_VERTEX | BuiltIn::BASE_INSTANCE | BuiltIn::DRAW_INDEX, _) => {
            Capability::DrawParameters
        }
        (BuiltIn::PRIMITIVE_ID | BuiltIn::LAYER, Pixel) => Capability::Geometry,
        (BuiltIn::VIEWPORT_INDEX, Pixel | Geometry) => Capability::MultiViewport,
        (BuiltIn::LAYER, Vertex | Domain) if is_core => Capability::ShaderLayer,
        (BuiltIn::VIEWPORT_INDEX, _) if is_core => Capability::ShaderViewportIndex,
        (BuiltIn::LAYER | BuiltIn::VIEWPORT_INDEX, Vertex | Domain) => {
            Capability::ShaderViewportIndexLayerEXT
        }
        (BuiltIn::SAMPLE_ID | BuiltIn::SAMPLE_POSITION, _) => Capability::SampleRateShading,
        (BuiltIn::FULLY_COVERED_EXT, _) => Capability::FragmentFullyCoveredEXT,
        (BuiltIn::FRAG_STENCIL_REF_EXT, _) => Capability::StencilExportEXT,
        (BuiltIn::SUBGROUP_SIZE | BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID, _) => Capability::GroupNonUniform,
        _ if is_subgroup_mask(builtin) => Capability::GroupNonUniformBallot,
        _ => return None,
    })
}
