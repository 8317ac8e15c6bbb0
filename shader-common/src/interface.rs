//! The reflection model: all that a pipeline needs to know of one entry point.

use crate::{
    Access, BindingKind, BuiltIn, Diagnostic, Dimension, DriverValue, Feature, ImageFormat, Register,
    SampleType, ScalarType, Stage,
};

/// One entry point, seen from outside.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Interface {
    /// The stage.
    pub stage: Stage,
    /// The entry point's name.
    pub entry_point: String,
    /// Invocations along x, y and z, for the stages that have workgroups.
    pub workgroup_size: Option<[u32; 3]>,
    /// The push-constant range that a pipeline layout needs.
    pub push_constants: Option<PushConstants>,
    /// Buffers, images and samplers.
    pub bindings: Vec<Binding>,
    /// One entry per input signature element.
    pub inputs: Vec<Varying>,
    /// One entry per output signature element.
    pub outputs: Vec<Varying>,
    /// What the caller writes into the buffer whose register class is `driver`.
    pub driver_values: Vec<DriverValue>,
    /// The constants that a pipeline may override.
    #[cfg_attr(feature = "serde", serde(default))]
    pub specialization_constants: Vec<SpecializationConstant>,
    /// What the module, and its links to other stages, need of a Vulkan device.
    pub features: Vec<Feature>,
    /// Which textures are sampled with which samplers. A texture that is in no pair is only fetched from.
    #[cfg_attr(feature = "serde", serde(default))]
    pub sampled_pairs: Vec<SampledPair>,
    /// The subgroup size that the caller must require of the pipeline.
    pub subgroup_size: Option<SubgroupSize>,
    /// What a mesh shader gives.
    pub mesh: Option<Mesh>,
    /// The bytes that an amplification shader hands to its mesh shaders.
    pub payload_size: Option<u32>,
    /// Where a translation cannot keep the source's meaning on its target.
    #[cfg_attr(feature = "serde", serde(default))]
    pub warnings: Vec<Diagnostic>,
}

impl Interface {
    /// An interface with nothing in it.
    pub fn new(stage: Stage, entry_point: impl Into<String>) -> Self {
        Self {
            stage,
            entry_point: entry_point.into(),
            workgroup_size: None,
            push_constants: None,
            bindings: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            driver_values: Vec::new(),
            specialization_constants: Vec::new(),
            features: Vec::new(),
            sampled_pairs: Vec::new(),
            subgroup_size: None,
            mesh: None,
            payload_size: None,
            warnings: Vec::new(),
        }
    }

    /// The binding that starts at this register.
    pub fn binding(&self, register: Register) -> Option<&Binding> {
        self.bindings
            .iter()
            .find(|binding| binding.register == Some(register))
    }
}

/// A texture and a sampler that meet in one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SampledPair {
    /// The texture's position in [`Interface::bindings`].
    pub image: usize,
    /// The sampler's position there.
    pub sampler: usize,
}

/// The sizes of subgroup that a shader can run in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SubgroupSize {
    /// The least.
    pub min: u32,
    /// The greatest.
    pub max: u32,
    /// The best one, if the shader names it.
    pub preferred: Option<u32>,
}

/// What one workgroup of a mesh shader gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Mesh {
    /// The most vertices.
    pub max_vertices: u32,
    /// The most primitives.
    pub max_primitives: u32,
    /// What the primitives are.
    pub topology: MeshTopology,
}

crate::named_enum! {
    /// The primitives of a mesh shader.
    pub enum MeshTopology {
        Points = "points",
        Lines = "lines",
        Triangles = "triangles",
    }
}

/// A range of push constants, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PushConstants {
    /// The first byte.
    pub offset: u32,
    /// How many bytes.
    pub size: u32,
}

/// A buffer, image or sampler, or an array of them. [`descriptor`](Self::descriptor) gives it by cases.
///
/// Later releases may add fields, so build one with `..Binding::new(kind)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Binding {
    /// The name in the source, if it was kept.
    pub name: Option<String>,
    /// Where the source has it. SPIR-V has no registers.
    pub register: Option<Register>,
    /// The descriptor set. An untranslated shader has none.
    pub set: Option<u32>,
    /// The binding number. An untranslated shader has none.
    pub binding: Option<u32>,
    /// The descriptor type.
    pub kind: BindingKind,
    /// How many descriptors; `None` for an unbounded array.
    pub count: Option<u32>,
    /// Whether the entry point's code names it.
    pub used: bool,
    /// A block's size in bytes, with a runtime array counted as empty.
    pub size: Option<u64>,
    /// For images and texel buffers: the shape.
    pub dimension: Option<Dimension>,
    /// For images: whether there are layers.
    pub arrayed: Option<bool>,
    /// For images: whether there are samples.
    pub multisampled: Option<bool>,
    /// For images and texel buffers: what a read gives.
    pub sample_type: Option<SampleType>,
    /// For samplers and sampled images: whether they are used to compare depths.
    pub comparison: Option<bool>,
    /// The format that the view or the data must have; `None` if any will do.
    pub format: Option<ImageFormat>,
    /// For storage buffers and images: what the shader may do.
    pub access: Option<Access>,
}

impl Binding {
    /// One used descriptor of which nothing else is known.
    pub const fn new(kind: BindingKind) -> Self {
        Self {
            name: None,
            register: None,
            set: None,
            binding: None,
            kind,
            count: Some(1),
            used: true,
            size: None,
            dimension: None,
            arrayed: None,
            multisampled: None,
            sample_type: None,
            comparison: None,
            format: None,
            access: None,
        }
    }
}

/// An input or an output.
///
/// Later releases may add fields, so build one with `..Varying::new(scalar, components)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Varying {
    /// The variable's name, in SPIR-V.
    pub name: Option<String>,
    /// The semantic, in Direct3D and TGSI.
    pub semantic: Option<String>,
    /// The semantic's index.
    pub semantic_index: Option<u32>,
    /// The register of a Direct3D signature. Linked stages join by it.
    pub register: Option<u32>,
    /// The Location. A built-in has none.
    pub location: Option<u32>,
    /// The variable's first lane within its Location.
    pub component: Option<u32>,
    /// How many lanes the variable has.
    pub components: u32,
    /// The type of each lane.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub scalar: ScalarType,
    /// The built-in that it is.
    pub builtin: Option<BuiltIn>,
    /// How it is interpolated, where that is stated.
    pub interpolation: Option<Interpolation>,
    /// Where it is sampled, if not at the pixel's centre.
    pub sampling: Option<Sampling>,
    /// Whether there is one per patch rather than one per vertex.
    pub patch: bool,
    /// The geometry stream.
    pub stream: u32,
    /// Whether there is one per primitive of a mesh shader rather than one per vertex.
    #[cfg_attr(feature = "serde", serde(default))]
    pub per_primitive: bool,
}

impl Varying {
    /// A varying of which only the type is known.
    pub const fn new(scalar: ScalarType, components: u32) -> Self {
        Self {
            name: None,
            semantic: None,
            semantic_index: None,
            register: None,
            location: None,
            component: None,
            components,
            scalar,
            builtin: None,
            interpolation: None,
            sampling: None,
            patch: false,
            stream: 0,
            per_primitive: false,
        }
    }
}

crate::named_enum! {
    /// How a pixel shader's input is made from the vertices' values.
    pub enum Interpolation {
        Perspective = "perspective",
        /// Linear on the screen: Direct3D's `noperspective`.
        Linear = "linear",
        Flat = "flat",
    }
}

crate::named_enum! {
    /// Where in the pixel an input is interpolated.
    pub enum Sampling {
        Centroid = "centroid",
        Sample = "sample",
    }
}

/// A constant whose value a pipeline may replace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SpecializationConstant {
    /// The name in the source, if it was kept.
    pub name: Option<String>,
    /// The `SpecId`.
    pub id: u32,
    /// The type.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub scalar: ScalarType,
    /// The bits of the default value.
    pub default: u64,
}
