//! Which built-in a system value is.
//!
//! A system value has its meaning only where fixed hardware makes or takes it. Between two shaders, as
//! when a vertex shader hands `SV_VertexID` on, it is an ordinary varying.

use dxcontainer::parts::signature::SystemValue;
use shader_common::{BuiltIn, Stage};

use super::Bank;
use crate::{Options, ir::DepthBound};

/// Where a signature stands in the pipeline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub stage: Stage,
    pub bank: Bank,
    pub is_input: bool,
}

impl Side {
    fn is_input_of(self, stage: Stage) -> bool {
        self.is_input && self.stage == stage
    }

    fn is_output_of(self, stage: Stage) -> bool {
        !self.is_input && self.stage == stage
    }

    /// Whether another shader is at the far end, and not vertex buffers or render targets.
    pub(super) fn faces_a_shader(self) -> bool {
        !self.is_input_of(Stage::Vertex) && !self.is_output_of(Stage::Pixel)
    }

    /// Whether these are a vertex's values, on their way from one shader to the next.
    fn joins_shaders(self) -> bool {
        self.bank != Bank::Patch && self.faces_a_shader()
    }

    /// Whether the shader sees an array of vertices here.
    pub(super) fn has_vertices(self) -> bool {
        match self.bank {
            Bank::Input => !matches!(self.stage, Stage::Vertex | Stage::Pixel),
            Bank::Output => matches!(self.stage, Stage::Hull | Stage::Mesh),
            Bank::Patch => false,
        }
    }
}

/// The built-in that a system value in a register is, if it is one on this side.
pub(super) fn builtin(value: SystemValue, side: Side, options: &Options) -> Option<BuiltIn> {
    let is_vertex_input = side.is_input_of(Stage::Vertex);
    let is_pixel_input = side.is_input_of(Stage::Pixel);
    let meets_rasteriser = is_pixel_input || !side.is_input && options.is_rasterized(side.stage);
    // wgpu lets no shader read distances, so there they arrive at a Location.
    let has_distances = side.joins_shaders() && (!side.is_input || options.target.profile().components);
    let is_patch = side.bank == Bank::Patch;

    let has_its_meaning = match value {
        // The tessellator never sees control points, and compilers disagree on whether their position is a system value.
        SystemValue::POSITION => {
            side.joins_shaders() && !side.is_output_of(Stage::Hull) && !side.is_input_of(Stage::Domain)
        }
        SystemValue::CLIP_DISTANCE | SystemValue::CULL_DISTANCE => has_distances,
        SystemValue::RENDER_TARGET_ARRAY_INDEX | SystemValue::VIEWPORT_ARRAY_INDEX => meets_rasteriser,
        SystemValue::VERTEX_ID | SystemValue::INSTANCE_ID => is_vertex_input,
        SystemValue::PRIMITIVE_ID => {
            is_pixel_input || side.is_output_of(Stage::Geometry) || side.is_output_of(Stage::Mesh)
        }
        SystemValue::SHADING_RATE => meets_rasteriser && side.stage != Stage::Domain,
        SystemValue::CULL_PRIMITIVE => side.is_output_of(Stage::Mesh),
        SystemValue::IS_FRONT_FACE | SystemValue::SAMPLE_INDEX => is_pixel_input,
        SystemValue::QUAD_EDGE_TESS_FACTOR
        | SystemValue::QUAD_INSIDE_TESS_FACTOR
        | SystemValue::TRI_EDGE_TESS_FACTOR
        | SystemValue::TRI_INSIDE_TESS_FACTOR
        | SystemValue::LINE_DENSITY_TESS_FACTOR
        | SystemValue::LINE_DETAIL_TESS_FACTOR => is_patch,
        _ => false,
    };
    value.builtin(is_pixel_input).filter(|_| has_its_meaning)
}

/// Which element of its built-in array a tessellation factor is.
pub(super) fn factor_element(value: SystemValue, semantic_index: u32) -> u8 {
    match value {
        SystemValue::LINE_DENSITY_TESS_FACTOR => 0,
        SystemValue::LINE_DETAIL_TESS_FACTOR => 1,
        _ => u8::try_from(semantic_index).unwrap_or(u8::MAX),
    }
}

/// The built-in of a pixel shader's output that has no register, and what it promises of the depth.
pub(super) fn pixel_output(value: SystemValue) -> Option<(BuiltIn, Option<DepthBound>)> {
    Some(match value {
        SystemValue::DEPTH => (BuiltIn::FRAG_DEPTH, None),
        SystemValue::DEPTH_GREATER_EQUAL => (BuiltIn::FRAG_DEPTH, Some(DepthBound::Greater)),
        SystemValue::DEPTH_LESS_EQUAL => (BuiltIn::FRAG_DEPTH, Some(DepthBound::Less)),
        SystemValue::COVERAGE => (BuiltIn::SAMPLE_MASK, None),
        SystemValue::STENCIL_REF => (BuiltIn::FRAG_STENCIL_REF_EXT, None),
        _ => return None,
    })
}

/// An input that has no register of a signature: a register of its own in model 5, an operation in model 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SystemInput {
    ThreadId,
    GroupId,
    ThreadIdInGroup,
    FlattenedThreadIdInGroup,
    DomainLocation,
    PrimitiveId,
    OutputControlPointId,
    GsInstanceId,
    Coverage,
    InnerCoverage,
}

impl SystemInput {
    /// Its built-in, and how many lanes that has.
    pub(super) fn builtin(self) -> (BuiltIn, u8) {
        match self {
            Self::ThreadId => (BuiltIn::GLOBAL_INVOCATION_ID, 3),
            Self::GroupId => (BuiltIn::WORKGROUP_ID, 3),
            Self::ThreadIdInGroup => (BuiltIn::LOCAL_INVOCATION_ID, 3),
            Self::FlattenedThreadIdInGroup => (BuiltIn::LOCAL_INVOCATION_INDEX, 1),
            Self::DomainLocation => (BuiltIn::TESS_COORD, 3),
            Self::PrimitiveId => (BuiltIn::PRIMITIVE_ID, 1),
            Self::OutputControlPointId | Self::GsInstanceId => (BuiltIn::INVOCATION_ID, 1),
            Self::Coverage => (BuiltIn::SAMPLE_MASK, 1),
            Self::InnerCoverage => (BuiltIn::FULLY_COVERED_EXT, 1),
        }
    }
}

/// The system value under which a signature may list such an input, with no register.
pub(super) fn listed_as(builtin: BuiltIn) -> Option<SystemValue> {
    match builtin {
        BuiltIn::PRIMITIVE_ID => Some(SystemValue::PRIMITIVE_ID),
        BuiltIn::SAMPLE_MASK => Some(SystemValue::COVERAGE),
        BuiltIn::SAMPLE_ID => Some(SystemValue::SAMPLE_INDEX),
        BuiltIn::FULLY_COVERED_EXT => Some(SystemValue::INNER_COVERAGE),
        _ => None,
    }
}
