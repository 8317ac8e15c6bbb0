//! The part of the info that each stage uses in its own way: the first four words, and one later half word.

use crate::{
    bytes::{from_halves, halves},
    parts::program::ShaderKind,
    sm4::{InputPrimitive, OutputTopology, TessDomain, TessOutputPrimitive},
};

shader_common::open_enum! {
    /// What a mesh shader puts out.
    pub struct MeshTopology(u8) {
        UNDEFINED = 0 => "undefined",
        LINE = 1 => "line",
        TRIANGLE = 2 => "triangle",
    }
}

model! {
    /// A stage and what is particular to it.
    #[derive(Copy)]
    #[allow(missing_docs, reason = "the fields are named as in HLSL's attributes")]
    pub enum StageInfo {
        Vertex { writes_position: bool },
        Hull { input_control_points: u32, output_control_points: u32, domain: TessDomain, output_primitive: TessOutputPrimitive },
        Domain { input_control_points: u32, writes_position: bool, domain: TessDomain },
        /// `max_vertices` is stored from version 1.
        Geometry { input_primitive: InputPrimitive, output_topology: OutputTopology, stream_mask: u32, writes_position: bool, max_vertices: u16 },
        Pixel { writes_depth: bool, per_sample: bool },
        Compute,
        Mesh { group_shared_bytes: u32, view_dependent_bytes: u32, payload_bytes: u32, max_vertices: u16, max_primitives: u16, topology: MeshTopology },
        Amplification { payload_bytes: u32 },
        /// Any other kind, with its words as they are stored.
        Other { kind: ShaderKind, words: [u32; 4] },
    }
}

impl StageInfo {
    /// The kind of shader.
    pub const fn kind(&self) -> ShaderKind {
        match *self {
            Self::Vertex { .. } => ShaderKind::VERTEX,
            Self::Hull { .. } => ShaderKind::HULL,
            Self::Domain { .. } => ShaderKind::DOMAIN,
            Self::Geometry { .. } => ShaderKind::GEOMETRY,
            Self::Pixel { .. } => ShaderKind::PIXEL,
            Self::Compute => ShaderKind::COMPUTE,
            Self::Mesh { .. } => ShaderKind::MESH,
            Self::Amplification { .. } => ShaderKind::AMPLIFICATION,
            Self::Other { kind, .. } => kind,
        }
    }

    /// Whether the low byte of the half word counts the registers of patch constants.
    pub(super) const fn has_patch_constants(&self) -> bool {
        matches!(self, Self::Hull { .. } | Self::Domain { .. } | Self::Mesh { .. })
    }

    pub(super) fn from_words(kind: ShaderKind, words: [u32; 4], half: u16) -> Self {
        let [a, b, c, d] = words;
        let flag = |word: u32| word as u8 != 0;
        match kind {
            ShaderKind::VERTEX => Self::Vertex {
                writes_position: flag(a),
            },
            ShaderKind::HULL => Self::Hull {
                input_control_points: a,
                output_control_points: b,
                domain: TessDomain(c as u8),
                output_primitive: TessOutputPrimitive(d as u8),
            },
            ShaderKind::DOMAIN => Self::Domain {
                input_control_points: a,
                writes_position: flag(b),
                domain: TessDomain(c as u8),
            },
            ShaderKind::GEOMETRY => Self::Geometry {
                input_primitive: InputPrimitive(a as u8),
                output_topology: OutputTopology(b as u8),
                stream_mask: c,
                writes_position: flag(d),
                max_vertices: half,
            },
            ShaderKind::PIXEL => Self::Pixel {
                writes_depth: flag(a),
                per_sample: flag(a >> 8),
            },
            ShaderKind::COMPUTE => Self::Compute,
            ShaderKind::MESH => Self::Mesh {
                group_shared_bytes: a,
                view_dependent_bytes: b,
                payload_bytes: c,
                max_vertices: halves(d)[0],
                max_primitives: halves(d)[1],
                topology: MeshTopology((half >> 8) as u8),
            },
            ShaderKind::AMPLIFICATION => Self::Amplification { payload_bytes: a },
            _ => Self::Other { kind, words },
        }
    }

    pub(super) fn to_words(self) -> ([u32; 4], u16) {
        match self {
            Self::Vertex { writes_position } => ([writes_position.into(), 0, 0, 0], 0),
            Self::Hull {
                input_control_points,
                output_control_points,
                domain,
                output_primitive,
            } => (
                [
                    input_control_points,
                    output_control_points,
                    domain.0.into(),
                    output_primitive.0.into(),
                ],
                0,
            ),
            Self::Domain {
                input_control_points,
                writes_position,
                domain,
            } => (
                [input_control_points, writes_position.into(), domain.0.into(), 0],
                0,
            ),
            Self::Geometry {
                input_primitive,
                output_topology,
                stream_mask,
                writes_position,
                max_vertices,
            } => (
                [
                    input_primitive.0.into(),
                    output_topology.0.into(),
                    stream_mask,
                    writes_position.into(),
                ],
                max_vertices,
            ),
            Self::Pixel {
                writes_depth,
                per_sample,
            } => ([u32::from(writes_depth) | u32::from(per_sample) << 8, 0, 0, 0], 0),
            Self::Compute => ([0; 4], 0),
            Self::Mesh {
                group_shared_bytes,
                view_dependent_bytes,
                payload_bytes,
                max_vertices,
                max_primitives,
                topology,
            } => {
                let counts = from_halves(max_vertices, max_primitives);
                (
                    [group_shared_bytes, view_dependent_bytes, payload_bytes, counts],
                    u16::from(topology.0) << 8,
                )
            }
            Self::Amplification { payload_bytes } => ([payload_bytes, 0, 0, 0], 0),
            Self::Other { words, .. } => (words, 0),
        }
    }
}
