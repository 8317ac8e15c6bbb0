//! The built-in variables: their types, who has them, and what they need.

use shader_common::{
    BuiltIn,
    ScalarType::{self, Bool, F32, U32},
    Stage::{self, Amplification, Compute, Domain, Geometry, Hull, Mesh, Pixel, Vertex},
};
use spirv_types::{builder::Version, spirv::Capability};

/// How a built-in's values are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A scalar or a vector of this width.
    Vector(u8),
    /// An array of this length.
    Array(u8),
    /// An array as long as its varyings need, up to 8.
    Distances,
}

pub struct Row {
    pub scalar: ScalarType,
    pub shape: Shape,
    pub read_by: &'static [Stage],
    pub written_by: &'static [Stage],
    /// Each vertex has its own.
    pub per_vertex: bool,
}

const BEFORE_RASTERISING: &[Stage] = &[Vertex, Hull, Domain, Geometry, Mesh];
const LAST_BEFORE_RASTERISING: &[Stage] = &[Vertex, Domain, Geometry, Mesh];
const WITH_PRIMITIVES: &[Stage] = &[Hull, Domain, Geometry];
const AFTER_VERTEX: &[Stage] = &[Hull, Domain, Geometry, Pixel];
const ALL: &[Stage] = &[
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Mesh,
    Amplification,
];
const WITH_WORKGROUPS: &[Stage] = &[Compute, Mesh, Amplification];

/// The row of a built-in that the back end knows.
pub fn row(builtin: BuiltIn) -> Option<Row> {
    use Shape::{Array, Distances, Vector};
    let one = |scalar, shape, read_by, written_by| Row {
        scalar,
        shape,
        read_by,
        written_by,
        per_vertex: false,
    };
    let per_vertex = |shape, read_by| Row {
        per_vertex: true,
        ..one(F32, shape, read_by, BEFORE_RASTERISING)
    };
    Some(match builtin {
        BuiltIn::POSITION => per_vertex(Vector(4), WITH_PRIMITIVES),
        BuiltIn::POINT_SIZE => per_vertex(Vector(1), WITH_PRIMITIVES),
        BuiltIn::CLIP_DISTANCE | BuiltIn::CULL_DISTANCE => per_vertex(Distances, AFTER_VERTEX),
        BuiltIn::VERTEX_INDEX
        | BuiltIn::INSTANCE_INDEX
        | BuiltIn::BASE_VERTEX
        | BuiltIn::BASE_INSTANCE
        | BuiltIn::DRAW_INDEX => one(U32, Vector(1), &[Vertex], &[]),
        BuiltIn::PRIMITIVE_ID => one(U32, Vector(1), AFTER_VERTEX, &[Geometry, Mesh]),
        BuiltIn::VIEW_INDEX => one(
            U32,
            Vector(1),
            &[Vertex, Hull, Domain, Geometry, Pixel, Mesh],
            &[],
        ),
        BuiltIn::SHADING_RATE_KHR => one(U32, Vector(1), &[Pixel], &[]),
        BuiltIn::PRIMITIVE_SHADING_RATE_KHR => one(U32, Vector(1), &[], &[Vertex, Geometry, Mesh]),
        BuiltIn::BARY_COORD_KHR | BuiltIn::BARY_COORD_NO_PERSP_KHR => one(F32, Vector(3), &[Pixel], &[]),
        BuiltIn::CULL_PRIMITIVE_EXT => one(Bool, Vector(1), &[], &[Mesh]),
        BuiltIn::PRIMITIVE_LINE_INDICES_EXT => one(U32, Vector(2), &[], &[Mesh]),
        BuiltIn::PRIMITIVE_TRIANGLE_INDICES_EXT => one(U32, Vector(3), &[], &[Mesh]),
        BuiltIn::INVOCATION_ID => one(U32, Vector(1), &[Hull, Geometry], &[]),
        BuiltIn::LAYER | BuiltIn::VIEWPORT_INDEX => one(U32, Vector(1), &[Pixel], LAST_BEFORE_RASTERISING),
        BuiltIn::TESS_LEVEL_OUTER => one(F32, Array(4), &[Domain], &[Hull]),
        BuiltIn::TESS_LEVEL_INNER => one(F32, Array(2), &[Domain], &[Hull]),
        BuiltIn::TESS_COORD => one(F32, Vector(3), &[Domain], &[]),
        BuiltIn::PATCH_VERTICES => one(U32, Vector(1), &[Hull, Domain], &[]),
        BuiltIn::FRAG_COORD => one(F32, Vector(4), &[Pixel], &[]),
        BuiltIn::FRONT_FACING | BuiltIn::FULLY_COVERED_EXT => one(Bool, Vector(1), &[Pixel], &[]),
        BuiltIn::SAMPLE_ID => one(U32, Vector(1), &[Pixel], &[]),
        BuiltIn::POINT_COORD | BuiltIn::SAMPLE_POSITION => one(F32, Vector(2), &[Pixel], &[]),
        BuiltIn::SAMPLE_MASK => one(U32, Array(1), &[Pixel], &[Pixel]),
        BuiltIn::FRAG_DEPTH => one(F32, Vector(1), &[], &[Pixel]),
        BuiltIn::FRAG_STENCIL_REF_EXT => one(U32, Vector(1), &[], &[Pixel]),
        BuiltIn::NUM_WORKGROUPS
        | BuiltIn::WORKGROUP_ID
        | BuiltIn::LOCAL_INVOCATION_ID
        | BuiltIn::GLOBAL_INVOCATION_ID => one(U32, Vector(3), WITH_WORKGROUPS, &[]),
        BuiltIn::LOCAL_INVOCATION_INDEX => one(U32, Vector(1), WITH_WORKGROUPS, &[]),
        BuiltIn::SUBGROUP_SIZE | BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID => one(U32, Vector(1), ALL, &[]),
        _ if is_subgroup_mask(builtin) => one(U32, Vector(4), ALL, &[]),
        _ => return None,
    })
}

fn is_subgroup_mask(builtin: BuiltIn) -> bool {
    (BuiltIn::SUBGROUP_EQ_MASK..=BuiltIn::SUBGROUP_LT_MASK).contains(&builtin)
}

/// The capability that a stage needs to name a built-in.
pub fn capability(builtin: BuiltIn, stage: Stage, version: Version) -> Option<Capability> {
    let is_core = version >= Version::new(1, 5);
    Some(match (builtin, stage) {
        (BuiltIn::VIEWPORT_INDEX, Mesh) => return None,
        (BuiltIn::VIEW_INDEX, _) => Capability::MultiView,
        (BuiltIn::SHADING_RATE_KHR | BuiltIn::PRIMITIVE_SHADING_RATE_KHR, _) => {
            Capability::FragmentShadingRateKHR
        }
        (BuiltIn::BARY_COORD_KHR | BuiltIn::BARY_COORD_NO_PERSP_KHR, _) => Capability::FragmentBarycentricKHR,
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
