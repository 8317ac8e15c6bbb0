//! The reflection model: all that a pipeline needs to know of one entry point.

use crate::{
    Access, BindingKind, BuiltIn, Dimension, Feature, ImageFormat, Register, SampleType, ScalarType, Stage,
};

/// One entry point, seen from outside.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
        }
    }

    /// The binding that starts at this register.
    pub fn binding(&self, register: Register) -> Option<&Binding> {
        self.bindings
            .iter()
            .find(|binding| binding.register == Some(register))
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

/// A buffer, image or sampler, or an array of them.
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
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Varying {
    /// The variable's name, in SPIR-V.
    pub name: Option<String>,
    /// The semantic, in Direct3D and TGSI.
    pub semantic: Option<String>,
    /// The semantic's index.
    pub semantic_index: Option<u32>,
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
}

impl Varying {
    /// A varying of which only the type is known.
    pub const fn new(scalar: ScalarType, components: u32) -> Self {
        Self {
            name: None,
            semantic: None,
            semantic_index: None,
            location: None,
            component: None,
            components,
            scalar,
            builtin: None,
            interpolation: None,
            sampling: None,
            patch: false,
            stream: 0,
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

/// A value that only the draw knows, and that the caller writes into the `driver` buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DriverValue {
    /// Which value.
    pub name: DriverValueKind,
    /// Its place in the buffer, in bytes.
    pub offset: u32,
    /// The resource that it describes.
    pub register: Option<Register>,
    /// The class interface slot or the clip plane that it describes.
    pub slot: Option<u32>,
}

crate::named_enum! {
    /// The values that a shader can ask of its caller.
    #[non_exhaustive]
    pub enum DriverValueKind {
        /// u32: the draw's first vertex, or its vertex offset if it is indexed.
        BaseVertex = "base_vertex",
        /// u32: the draw's first instance.
        BaseInstance = "base_instance",
        /// u32: the render target's samples per pixel.
        SampleCount = "sample_count",
        /// u32: the layers of the image at `register`; a cube array counts cubes.
        LayerCount = "layer_count",
        /// f32: the render target's height in pixels.
        TargetHeight = "target_height",
        /// Four u32 for the class instance in `slot`: its constant buffer, its first row there, its
        /// first texture and its first sampler.
        ClassInstance = "class_instance",
        /// u32: the function table of the class instance in `slot`.
        FunctionTable = "function_table",
        /// f32: the render target's width in pixels.
        TargetWidth = "target_width",
        /// Four f32: the user clip plane with the number `slot`.
        ClipPlane = "clip_plane",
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
