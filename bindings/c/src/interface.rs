//! The `Interface` as plain structs.
//!
//! A C enum has 0 for "none", and then the values of its Rust enum in their order. The header's generator writes
//! them from the same tables, so a Rust enum may only grow at its end.

use std::ffi::c_char;

use toolkit::shader_common::{
    Binding, BindingKind, DriverValue, Interface, Register, SpecializationConstant, Stage, Varying,
};

use crate::{SHADERLITH_NONE, boundary::Strings, diagnostic::plain_diagnostics, shaderlith_diagnostic};

/// Declares the C enums. cbindgen does not expand macros, which leaves them to the header's generator.
macro_rules! c_enums {
    ($($name:ident = $($rust:ident)::+,)*) => {
        $(
            #[doc = concat!("0 for none, or 1 plus the position of a value in `", stringify!($($rust)::+), "::ALL`.")]
            pub type $name = u32;
        )*

        /// Each C enum's name, with the spellings of its values from 1 on.
        #[doc(hidden)]
        pub fn enums() -> Vec<(&'static str, Vec<&'static str>)> {
            use toolkit::shader_common::*;
            vec![$((stringify!($name), $($rust)::+::ALL.iter().map(|it| it.name()).collect()),)*]
        }
    };
}

c_enums! {
    shaderlith_language = toolkit::Language,
    shaderlith_stage = Stage,
    shaderlith_register_class = RegisterClass,
    shaderlith_binding_kind = BindingKind,
    shaderlith_dimension = Dimension,
    shaderlith_sample_type = SampleType,
    shaderlith_access = Access,
    shaderlith_scalar = ScalarType,
    shaderlith_interpolation = Interpolation,
    shaderlith_sampling = Sampling,
    shaderlith_driver_value_kind = DriverValueKind,
    shaderlith_mesh_topology = MeshTopology,
}

/// The C value of an optional Rust enum.
macro_rules! c_value {
    ($value:expr) => {
        $value.map_or(0, |value| value as u32 + 1)
    };
}

/// Where the source shader has a resource. For an array, its first register.
#[repr(C)]
#[derive(Debug)]
pub struct shaderlith_register {
    /// The family.
    pub register_class: shaderlith_register_class,
    /// The number within the family.
    pub index: u32,
    /// The register space.
    pub space: u32,
}

/// A buffer, image or sampler, or an array of them.
#[repr(C)]
#[derive(Debug)]
pub struct shaderlith_binding {
    /// The name in the source, or null.
    pub name: *const c_char,
    /// Where the source has it.
    pub source_register: shaderlith_register,
    /// The descriptor set.
    pub set: u32,
    /// The binding number.
    pub binding: u32,
    /// What it is.
    pub kind: shaderlith_binding_kind,
    /// The same as a `VkDescriptorType`.
    pub vk_descriptor_type: u32,
    /// How many descriptors; `SHADERLITH_NONE` for an unbounded array.
    pub count: u32,
    /// A block's size in bytes, with a runtime array counted as empty. 0 for other kinds.
    pub size: u64,
    /// For images and texel buffers: the shape.
    pub dimension: shaderlith_dimension,
    /// For images and texel buffers: what a read gives.
    pub sample_type: shaderlith_sample_type,
    /// For storage buffers and images: what the shader may do.
    pub access: shaderlith_access,
    /// The `SpvImageFormat` that the view must have; 0 if any will do.
    pub format: u32,
    /// Whether the code names it.
    pub used: bool,
    /// For images: whether there are layers.
    pub arrayed: bool,
    /// For images: whether there are samples.
    pub multisampled: bool,
    /// For samplers and sampled images: whether they are used to compare depths.
    pub comparison: bool,
}

/// An input or an output.
#[repr(C)]
#[derive(Debug)]
pub struct shaderlith_varying {
    /// The variable's name, or null.
    pub name: *const c_char,
    /// The semantic, or null.
    pub semantic: *const c_char,
    /// The semantic's index.
    pub semantic_index: u32,
    /// The source's register, or `SHADERLITH_NONE`.
    pub source_register: u32,
    /// The Location; `SHADERLITH_NONE` for a built-in.
    pub location: u32,
    /// The variable's first lane within its Location.
    pub component: u32,
    /// How many lanes it has.
    pub components: u32,
    /// The type of each lane.
    pub scalar: shaderlith_scalar,
    /// The `SpvBuiltIn` that it is, or `SHADERLITH_NONE`.
    pub builtin: u32,
    /// How it is interpolated, where that is stated.
    pub interpolation: shaderlith_interpolation,
    /// Where it is sampled, if not at the pixel's centre.
    pub sampling: shaderlith_sampling,
    /// The geometry stream.
    pub stream: u32,
    /// Whether there is one for each patch.
    pub patch: bool,
    /// Whether there is one for each primitive of a mesh shader.
    pub per_primitive: bool,
}

/// A value that the caller writes into the buffer whose register class is `driver`.
#[repr(C)]
#[derive(Debug)]
pub struct shaderlith_driver_value {
    /// Which value.
    pub kind: shaderlith_driver_value_kind,
    /// Its place in the buffer, in bytes.
    pub offset: u32,
    /// The resource that it describes, if any.
    pub source_register: shaderlith_register,
    /// The slot that it describes, or `SHADERLITH_NONE`.
    pub slot: u32,
}

/// A constant whose value a pipeline may replace.
#[repr(C)]
#[derive(Debug)]
pub struct shaderlith_specialization_constant {
    /// The name in the source, or null.
    pub name: *const c_char,
    /// The `SpecId`.
    pub id: u32,
    /// The type.
    pub scalar: shaderlith_scalar,
    /// The bits of the default value.
    pub default_bits: u64,
}

/// A texture and a sampler that meet in one instruction, as positions in `bindings`.
#[repr(C)]
#[derive(Debug)]
pub struct shaderlith_sampled_pair {
    /// The texture.
    pub image: usize,
    /// The sampler.
    pub sampler: usize,
}

/// All that is needed to build a pipeline around a translation. A number that does not apply is 0.
#[repr(C)]
#[derive(Debug)]
pub struct shaderlith_interface {
    /// The stage.
    pub stage: shaderlith_stage,
    /// The same as a `VkShaderStageFlagBits`.
    pub vk_stage: u32,
    /// The entry point's name.
    pub entry_point: *const c_char,
    /// Invocations along x, y and z.
    pub workgroup_size: [u32; 3],
    /// The first byte of the push-constant range.
    pub push_constant_offset: u32,
    /// The bytes of the push-constant range.
    pub push_constant_size: u32,
    /// The least subgroup size that the caller may require of the pipeline.
    pub subgroup_size_min: u32,
    /// The greatest one.
    pub subgroup_size_max: u32,
    /// The best one.
    pub subgroup_size_preferred: u32,
    /// The most vertices of a mesh shader's workgroup.
    pub mesh_max_vertices: u32,
    /// Its most primitives.
    pub mesh_max_primitives: u32,
    /// What its primitives are.
    pub mesh_topology: shaderlith_mesh_topology,
    /// The bytes that an amplification shader hands to its mesh shaders.
    pub payload_size: u32,
    /// Buffers, images and samplers.
    pub bindings: *const shaderlith_binding,
    /// How many `bindings`.
    pub binding_count: usize,
    /// One for each element of the input signature.
    pub inputs: *const shaderlith_varying,
    /// How many `inputs`.
    pub input_count: usize,
    /// One for each element of the output signature.
    pub outputs: *const shaderlith_varying,
    /// How many `outputs`.
    pub output_count: usize,
    /// What only the draw knows.
    pub driver_values: *const shaderlith_driver_value,
    /// How many `driver_values`.
    pub driver_value_count: usize,
    /// The constants that a pipeline may override.
    pub specialization_constants: *const shaderlith_specialization_constant,
    /// How many `specialization_constants`.
    pub specialization_constant_count: usize,
    /// Which textures are sampled with which samplers.
    pub sampled_pairs: *const shaderlith_sampled_pair,
    /// How many `sampled_pairs`.
    pub sampled_pair_count: usize,
    /// Vulkan's names of the features and extensions that the device needs.
    pub features: *const *const c_char,
    /// How many `features`.
    pub feature_count: usize,
    /// Where the translation cannot keep the source's meaning on its target.
    pub warnings: *const shaderlith_diagnostic,
    /// How many `warnings`.
    pub warning_count: usize,
}

/// The struct, and all that it points to.
#[derive(Debug)]
pub(crate) struct PlainInterface {
    pub(crate) root: shaderlith_interface,
    _arrays: Arrays,
    _strings: Strings,
}

#[derive(Debug)]
struct Arrays {
    bindings: Vec<shaderlith_binding>,
    inputs: Vec<shaderlith_varying>,
    outputs: Vec<shaderlith_varying>,
    driver_values: Vec<shaderlith_driver_value>,
    constants: Vec<shaderlith_specialization_constant>,
    sampled_pairs: Vec<shaderlith_sampled_pair>,
    features: Vec<*const c_char>,
    warnings: Vec<shaderlith_diagnostic>,
}

impl Arrays {
    fn new(it: &Interface, strings: &mut Strings) -> Self {
        let pairs = it.sampled_pairs.iter();
        Self {
            bindings: it.bindings.iter().map(|it| binding(it, strings)).collect(),
            inputs: it.inputs.iter().map(|it| varying(it, strings)).collect(),
            outputs: it.outputs.iter().map(|it| varying(it, strings)).collect(),
            driver_values: it.driver_values.iter().map(driver_value).collect(),
            constants: it
                .specialization_constants
                .iter()
                .map(|it| constant(it, strings))
                .collect(),
            sampled_pairs: pairs
                .map(|it| shaderlith_sampled_pair {
                    image: it.image,
                    sampler: it.sampler,
                })
                .collect(),
            features: it.features.iter().map(|it| strings.keep(it.name())).collect(),
            warnings: plain_diagnostics(&it.warnings, strings),
        }
    }
}

impl PlainInterface {
    pub(crate) fn new(it: &Interface) -> Self {
        let mut strings = Strings::default();
        let arrays = Arrays::new(it, &mut strings);
        let root = shaderlith_interface {
            stage: c_value!(Some(it.stage)),
            vk_stage: vk_stage(it.stage),
            entry_point: strings.keep(&it.entry_point),
            workgroup_size: it.workgroup_size.unwrap_or_default(),
            push_constant_offset: it.push_constants.map_or(0, |range| range.offset),
            push_constant_size: it.push_constants.map_or(0, |range| range.size),
            subgroup_size_min: it.subgroup_size.map_or(0, |size| size.min),
            subgroup_size_max: it.subgroup_size.map_or(0, |size| size.max),
            subgroup_size_preferred: it.subgroup_size.and_then(|size| size.preferred).unwrap_or(0),
            mesh_max_vertices: it.mesh.map_or(0, |mesh| mesh.max_vertices),
            mesh_max_primitives: it.mesh.map_or(0, |mesh| mesh.max_primitives),
            mesh_topology: c_value!(it.mesh.map(|mesh| mesh.topology)),
            payload_size: it.payload_size.unwrap_or(0),
            bindings: arrays.bindings.as_ptr(),
            binding_count: arrays.bindings.len(),
            inputs: arrays.inputs.as_ptr(),
            input_count: arrays.inputs.len(),
            outputs: arrays.outputs.as_ptr(),
            output_count: arrays.outputs.len(),
            driver_values: arrays.driver_values.as_ptr(),
            driver_value_count: arrays.driver_values.len(),
            specialization_constants: arrays.constants.as_ptr(),
            specialization_constant_count: arrays.constants.len(),
            sampled_pairs: arrays.sampled_pairs.as_ptr(),
            sampled_pair_count: arrays.sampled_pairs.len(),
            features: arrays.features.as_ptr(),
            feature_count: arrays.features.len(),
            warnings: arrays.warnings.as_ptr(),
            warning_count: arrays.warnings.len(),
        };
        Self {
            root,
            _arrays: arrays,
            _strings: strings,
        }
    }
}

fn register(it: Option<Register>) -> shaderlith_register {
    shaderlith_register {
        register_class: c_value!(it.map(|it| it.class)),
        index: it.map_or(0, |it| it.index),
        space: it.map_or(0, |it| it.space),
    }
}

fn binding(it: &Binding, strings: &mut Strings) -> shaderlith_binding {
    shaderlith_binding {
        name: strings.keep_optional(it.name.as_deref()),
        source_register: register(it.register),
        set: it.set.unwrap_or(SHADERLITH_NONE),
        binding: it.binding.unwrap_or(SHADERLITH_NONE),
        kind: c_value!(Some(it.kind)),
        vk_descriptor_type: vk_descriptor_type(it.kind),
        count: it.count.unwrap_or(SHADERLITH_NONE),
        size: it.size.unwrap_or(0),
        dimension: c_value!(it.dimension),
        sample_type: c_value!(it.sample_type),
        access: c_value!(it.access),
        format: it.format.map_or(0, |format| format.0),
        used: it.used,
        arrayed: it.arrayed == Some(true),
        multisampled: it.multisampled == Some(true),
        comparison: it.comparison == Some(true),
    }
}

fn varying(it: &Varying, strings: &mut Strings) -> shaderlith_varying {
    shaderlith_varying {
        name: strings.keep_optional(it.name.as_deref()),
        semantic: strings.keep_optional(it.semantic.as_deref()),
        semantic_index: it.semantic_index.unwrap_or(0),
        source_register: it.register.unwrap_or(SHADERLITH_NONE),
        location: it.location.unwrap_or(SHADERLITH_NONE),
        component: it.component.unwrap_or(0),
        components: it.components,
        scalar: c_value!(Some(it.scalar)),
        builtin: it.builtin.map_or(SHADERLITH_NONE, |builtin| builtin.0),
        interpolation: c_value!(it.interpolation),
        sampling: c_value!(it.sampling),
        stream: it.stream,
        patch: it.patch,
        per_primitive: it.per_primitive,
    }
}

fn driver_value(it: &DriverValue) -> shaderlith_driver_value {
    shaderlith_driver_value {
        kind: c_value!(Some(it.name)),
        offset: it.offset,
        source_register: register(it.register),
        slot: it.slot.unwrap_or(SHADERLITH_NONE),
    }
}

fn constant(it: &SpecializationConstant, strings: &mut Strings) -> shaderlith_specialization_constant {
    shaderlith_specialization_constant {
        name: strings.keep_optional(it.name.as_deref()),
        id: it.id,
        scalar: c_value!(Some(it.scalar)),
        default_bits: it.default,
    }
}

/// Only the stages that are translated have a number here.
fn vk_stage(stage: Stage) -> u32 {
    match stage {
        Stage::Vertex => 0x1,
        Stage::Hull => 0x2,
        Stage::Domain => 0x4,
        Stage::Geometry => 0x8,
        Stage::Pixel => 0x10,
        Stage::Compute => 0x20,
        Stage::Amplification => 0x40,
        Stage::Mesh => 0x80,
        _ => 0,
    }
}

fn vk_descriptor_type(kind: BindingKind) -> u32 {
    match kind {
        BindingKind::Sampler => 0,
        BindingKind::CombinedImageSampler => 1,
        BindingKind::SampledImage => 2,
        BindingKind::StorageImage => 3,
        BindingKind::UniformTexelBuffer => 4,
        BindingKind::StorageTexelBuffer => 5,
        BindingKind::UniformBuffer => 6,
        BindingKind::StorageBuffer => 7,
        BindingKind::InputAttachment => 10,
        BindingKind::AccelerationStructure => 1_000_150_000,
        BindingKind::Tensor => 1_000_460_000,
        _ => SHADERLITH_NONE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_binding_has_a_descriptor_type() {
        assert!(
            BindingKind::ALL
                .iter()
                .all(|&kind| vk_descriptor_type(kind) != SHADERLITH_NONE)
        );
    }
}
