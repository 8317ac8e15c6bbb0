//! `RDAT`: the functions, resources and subobjects of a DXIL library.
//!
//! The part is a list of sections: strings, lists of indices, raw bytes, and tables whose records refer
//! to those three and to each other. The model has no such references, except from functions to resources.

mod node;
mod read;
mod write;

pub use node::{GridField, LaunchType, Node, NodeAttribute, NodeId, NodePort, PortAttribute};
use shader_common::open_enum;

use super::{
    features::Features,
    program::{ProgramVersion, ShaderKind},
    psv::ResourceKind,
};
use crate::{Bytes, rootsig::RangeType};

const VERSION: u32 = 0x10;
/// The reference to no list and to no record.
const NONE: u32 = u32::MAX;

/// The known sections, with their numbers, in the order in which DXC writes them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Section {
    Strings = 1,
    Resources = 3,
    Functions = 4,
    Lists = 2,
    RawBytes = 5,
    Subobjects = 6,
    NodeIds = 7,
    NodeAttributes = 9,
    PortAttributes = 8,
    Ports = 10,
    Nodes = 11,
}

impl Section {
    const ALL: [Self; 11] = [
        Self::Strings,
        Self::Resources,
        Self::Functions,
        Self::Lists,
        Self::RawBytes,
        Self::Subobjects,
        Self::NodeIds,
        Self::NodeAttributes,
        Self::PortAttributes,
        Self::Ports,
        Self::Nodes,
    ];
}

const BASIC_FUNCTION_WORDS: usize = 11;
const FULL_FUNCTION_WORDS: usize = 13;

/// The numbers of the kinds of subobject (`D3D12_STATE_SUBOBJECT_TYPE`).
mod subobject_kind {
    pub(super) const STATE_OBJECT_CONFIG: u32 = 0;
    pub(super) const GLOBAL_ROOT_SIGNATURE: u32 = 1;
    pub(super) const LOCAL_ROOT_SIGNATURE: u32 = 2;
    pub(super) const ASSOCIATION: u32 = 8;
    pub(super) const SHADER_CONFIG: u32 = 9;
    pub(super) const PIPELINE_CONFIG: u32 = 10;
    pub(super) const HIT_GROUP: u32 = 11;
    pub(super) const PIPELINE_CONFIG_1: u32 = 12;
}

flags! {
    /// How a resource is declared and used.
    pub struct ResourceFlags: u32 {
        GLOBALLY_COHERENT = 0x1,
        COUNTER = 0x2,
        RASTERIZER_ORDERED = 0x4,
        DYNAMIC_INDEXING = 0x8,
        USED_BY_ATOMIC64 = 0x10,
    }
}

flags! {
    /// What a function is or does.
    pub struct FunctionFlags: u16 {
        NODE_PROGRAM_ENTRY = 0x1,
        WRITES_POSITION = 0x2,
        WRITES_DEPTH = 0x4,
        PER_SAMPLE = 0x8,
        USES_VIEW_ID = 0x10,
    }
}

open_enum! {
    /// What a hit group intersects.
    pub struct HitGroupType(u32) {
        TRIANGLES = 0 => "triangles",
        PROCEDURAL = 1 => "procedural",
    }
}

model! {
    /// The `RDAT` part.
    #[derive(Default)]
    pub struct Rdat {
        /// The resources of all functions.
        pub resources: Vec<Resource>,
        /// The exported functions.
        pub functions: Vec<Function>,
        /// The pieces of ray tracing pipelines.
        pub subobjects: Vec<Subobject>,
        /// Whether the part has sections, fields or kinds that are not known here. It then cannot be
        /// written from this model, as their references would be left dangling.
        pub has_newer_fields: bool,
    }

    /// A resource, or an array of them.
    pub struct Resource {
        /// The name in the source.
        pub name: String,
        /// The class of view.
        pub class: RangeType,
        /// The shape.
        pub kind: ResourceKind,
        /// The number by which the code names it, within its class.
        pub id: u32,
        /// The register space.
        pub space: u32,
        /// The first register; `u32::MAX` if the linker is left to choose.
        pub first: u32,
        /// The last register; `u32::MAX` if the array is unbounded.
        pub last: u32,
        /// The flags.
        pub flags: ResourceFlags,
    }

    /// An exported function.
    pub struct Function {
        /// The name in the source.
        pub name: String,
        /// The name in the bitcode.
        pub mangled_name: String,
        /// The kind of shader; `LIBRARY` for a function that is none.
        pub kind: ShaderKind,
        /// The resources that it uses, as places in [`Rdat::resources`].
        pub resources: Vec<u32>,
        /// The mangled names of the outside functions that it calls.
        pub dependencies: Vec<String>,
        /// The size of a ray's payload, or of a callable shader's parameter.
        pub payload_bytes: u32,
        /// The size of a hit's attributes.
        pub attribute_bytes: u32,
        /// What it needs of a device.
        pub features: Features,
        /// The stages that may call it: one bit for each [`ShaderKind`].
        pub stage_mask: u32,
        /// The lowest shader model that can run it.
        pub min_target: ProgramVersion,
        /// What validator 1.8 added. Either every function has it or none.
        pub extension: Option<FunctionExtension>,
    }

    /// The later fields of a [`Function`].
    #[derive(Default)]
    pub struct FunctionExtension {
        /// The fewest and the most lanes in a wave; 0 if the function does not care.
        pub wave_lanes: [u8; 2],
        /// The flags.
        pub flags: FunctionFlags,
        /// Its place in a work graph, if it is a node.
        pub node: Option<Node>,
    }

    /// A named piece of a ray tracing pipeline.
    pub struct Subobject {
        /// The name in the source.
        pub name: String,
        /// What it is.
        pub value: SubobjectValue,
    }

    /// A subobject's kind and contents.
    #[allow(missing_docs, reason = "the variants and fields are named as in HLSL")]
    pub enum SubobjectValue {
        StateObjectConfig { flags: u32 },
        /// `RTS0` data, for [`rootsig::load`](crate::rootsig::load()).
        GlobalRootSignature(Bytes),
        /// `RTS0` data.
        LocalRootSignature(Bytes),
        Association { subobject: String, exports: Vec<String> },
        ShaderConfig { max_payload_bytes: u32, max_attribute_bytes: u32 },
        /// With flags, this is `RaytracingPipelineConfig1`.
        PipelineConfig { max_recursion_depth: u32, flags: Option<u32> },
        HitGroup { geometry: HitGroupType, any_hit: String, closest_hit: String, intersection: String },
        Unknown { kind: u32, words: [u32; 4] },
    }
}
