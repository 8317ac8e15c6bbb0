//! What the caller knows, and the shader does not say.

use shader_common::{ImageFormat, Interface, Limits, Register, ScalarType, Stage};

use crate::{D3d9Options, StreamOutput, Target};

/// How to translate. In JSON, what is left out takes its default, and an unknown key is an error.
///
/// ```
/// let options = vsir::Options { flip_y: true, ..vsir::Options::new(vsir::Target::Vulkan13) };
/// # assert!(options.flip_y);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Options {
    /// The layout of these options in a file.
    pub version: OptionsVersion,
    /// What will consume the SPIR-V.
    pub target: Target,
    /// Translate a container although its checksum is wrong.
    pub ignore_checksum: bool,
    /// Leave names out of the SPIR-V. The `Interface` keeps them.
    pub strip: bool,
    /// Name each block, as in `loop0_header`.
    pub block_names: bool,
    /// Who keeps accesses within buffers and images.
    pub bounds: Bounds,
    /// Ask the device to keep NaN, infinities and the sign of zero in a shader that has precise arithmetic.
    pub float_controls: bool,
    /// Ask the device to flush denormal floats and to keep denormal doubles, as Direct3D does.
    pub denormal_modes: bool,
    /// Give a constant buffer that the code indexes all 64 KiB, even where the caller must then bind that much.
    pub whole_constant_buffers: bool,
    /// Negate the position's y, in place of a viewport with a negative height.
    pub flip_y: bool,
    /// Whether a vertex or domain shader is the last stage before rasterising. It is by default.
    pub rasterized: bool,
    /// Write a point size of 1 in that last stage, even if it is not known that it may make points.
    pub point_size: bool,
    /// Draw into layer 0 where that last stage chooses a layer past the driver value `target_layers`.
    pub guard_layer: bool,
    /// The outputs that the last stage captures into buffers.
    pub stream_output: Option<StreamOutput>,
    /// Make the pixel shader's targets 0 and 1 the two sources of one blend.
    pub dual_source_blending: bool,
    /// Ask the device to keep a wave together wherever the source does, in shaders with wave or quad operations.
    pub maximal_reconvergence: bool,
    /// The caller's own bindings. Other resources keep their defaults.
    pub bindings: Vec<BindingChoice>,
    /// The formats of writable images and of typed buffers.
    pub formats: Vec<FormatChoice>,
    /// In WGSL, take the format of each other typed buffer from the driver value `format`. That costs a branch
    /// at each access.
    pub runtime_formats: bool,
    /// In WGSL, bind each texture that has atomics as a storage buffer of its texels, whose extent is the driver
    /// value `image_size`.
    pub textures_as_buffers: bool,
    /// Write WGSL for native wgpu and not for a browser. It has early depth tests, and no `enable subgroups`.
    pub native_wgsl: bool,
    /// Number the bindings through this root signature, and make its root constants push constants.
    #[cfg(feature = "sm4")]
    pub root_signature: Option<dxcontainer::rootsig::RootSignature>,
    /// How many bytes of root constants become push constants. The rest, and all on wgpu, become uniform buffers.
    pub push_constant_bytes: u32,
    /// The translated stage that reads this one's outputs, which are then made to match its inputs.
    pub next_stage: Option<Interface>,
    /// For a pixel shader after a mesh shader: that translated mesh shader, whose outputs the inputs then follow.
    pub previous_stage: Option<Interface>,
    /// Pack the Locations of the inputs from 0. The stage before must then have this one as its `next_stage`.
    pub linked: bool,
    /// The device state that a Direct3D 9 shader depends on.
    pub d3d9: D3d9Options,
    /// The draw state that a TGSI shader depends on.
    pub tgsi: TgsiOptions,
    /// The bounds on what the input may ask for.
    pub limits: Limits,
}

impl Default for Options {
    fn default() -> Self {
        Self::new(Target::default())
    }
}

impl Options {
    /// The defaults, for a target.
    pub fn new(target: Target) -> Self {
        Self {
            version: OptionsVersion,
            target,
            ignore_checksum: false,
            strip: false,
            block_names: false,
            bounds: Bounds::Auto,
            float_controls: true,
            denormal_modes: false,
            whole_constant_buffers: false,
            flip_y: false,
            rasterized: true,
            point_size: false,
            guard_layer: false,
            stream_output: None,
            dual_source_blending: false,
            maximal_reconvergence: false,
            bindings: Vec::new(),
            formats: Vec::new(),
            runtime_formats: false,
            textures_as_buffers: false,
            native_wgsl: false,
            #[cfg(feature = "sm4")]
            root_signature: None,
            push_constant_bytes: 128,
            next_stage: None,
            previous_stage: None,
            linked: false,
            d3d9: D3d9Options::default(),
            tgsi: TgsiOptions::default(),
            limits: Limits::DEFAULT,
        }
    }

    /// Whether a shader of this stage hands its vertices to the rasteriser.
    pub(crate) fn is_rasterized(&self, stage: Stage) -> bool {
        match stage {
            Stage::Geometry | Stage::Mesh => true,
            Stage::Vertex | Stage::Domain => {
                self.rasterized
                    && self
                        .next_stage
                        .as_ref()
                        .is_none_or(|next| next.stage == Stage::Pixel)
            }
            _ => false,
        }
    }
}

/// The Gallium state that changes a TGSI shader's translation. The defaults are those of a new OpenGL context.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct TgsiOptions {
    /// The type of each vertex attribute, by register: `f32`, `i32` or `u32`. Those past the end are `f32`.
    pub attribute_types: Vec<ScalarType>,
    /// The type of each colour target, likewise.
    pub target_types: Vec<ScalarType>,
    /// How many colour targets a shader with `FS_COLOR0_WRITES_ALL_CBUFS` writes. The default is 1.
    pub color_targets: u32,
    /// Inputs whose interpolation mode is `COLOR` are flat.
    pub flat_shading: bool,
    /// On back faces, a fragment shader's `COLOR` inputs read `BCOLOR`.
    pub two_sided_color: bool,
    /// The range of z that the shader's positions have.
    pub depth_range: DepthRange,
    /// The enabled clip planes, one bit each. A shader that writes no distances is clipped against the
    /// `clip_plane` driver values. With `None`, the distances that the shader writes are the enabled ones.
    pub clip_planes: Option<u8>,
    /// The size of shared memory. The default, 32 KiB, is all that OpenGL promises a program.
    pub shared_memory_bytes: u32,
    /// The workgroup's size, for a compute shader that does not fix it.
    pub workgroup_size: Option<[u32; 3]>,
    /// Clamp the colours that the shader writes to 0..=1, as `clamp_vertex_color` and `clamp_fragment_color` do.
    pub clamp_color: bool,
    /// Discard a fragment unless `alpha_function` holds between its alpha and `alpha_threshold`: two driver values.
    pub alpha_test: bool,
    /// The `TEXCOORD` inputs that read the point sprite's coordinates, one bit for each index.
    pub sprite_texcoords: u8,
    /// The same for `GENERIC`, where the driver has no `TEXCOORD`.
    pub sprite_generics: u32,
    /// Those coordinates, and `PCOORD`, start at the sprite's lower left and not at its upper left.
    pub sprite_lower_left: bool,
    /// How many iterations all loops together may run in one invocation. After that, each loop ends at once.
    pub max_loop_iterations: Option<u32>,
}

impl Default for TgsiOptions {
    fn default() -> Self {
        Self {
            attribute_types: Vec::new(),
            target_types: Vec::new(),
            color_targets: 1,
            flat_shading: false,
            two_sided_color: false,
            depth_range: DepthRange::default(),
            clip_planes: None,
            shared_memory_bytes: 32 << 10,
            workgroup_size: None,
            clamp_color: false,
            alpha_test: false,
            sprite_texcoords: 0,
            sprite_generics: 0,
            sprite_lower_left: false,
            max_loop_iterations: None,
        }
    }
}

shader_common::named_enum! {
    /// The range of z in clip space, as multiples of w.
    #[derive(Default)]
    pub enum DepthRange {
        /// OpenGL's. The translation moves z to Vulkan's range.
        #[default]
        MinusOneToOne = "minus_one_to_one",
        /// Vulkan's, and Gallium's under `clip_halfz`.
        ZeroToOne = "zero_to_one",
    }
}

/// The version of the options' layout in a file: the number 1. Any other is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "u32", try_from = "u32")
)]
pub struct OptionsVersion;

impl From<OptionsVersion> for u32 {
    fn from(_: OptionsVersion) -> Self {
        1
    }
}

impl TryFrom<u32> for OptionsVersion {
    type Error = crate::Error;

    fn try_from(number: u32) -> crate::Result<Self> {
        if number == u32::from(Self) {
            return Ok(Self);
        }
        Err(crate::Error::invalid(format!(
            "these options have version {number}, and this release reads version {}",
            u32::from(Self)
        )))
    }
}

shader_common::named_enum! {
    /// Who keeps accesses within buffers and images.
    ///
    /// Indexable registers, tables and shared memory are always guarded in the code.
    #[derive(Default)]
    pub enum Bounds {
        /// The device for Direct3D 10 to 12 shaders on Vulkan; the code for Direct3D 9 and TGSI, and on wgpu.
        #[default]
        Auto = "auto",
        /// The device. The `Interface` lists the robustness features that this needs.
        Device = "device",
        /// The code. A constant buffer then ends at its declared size.
        Code = "code",
    }
}

/// The set and the binding that the caller wants for one resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct BindingChoice {
    /// The resource; for an array, its first register.
    pub register: Register,
    /// The stage that this is for; every stage if `None`. The first choice that fits is taken.
    #[cfg_attr(feature = "serde", serde(default))]
    pub stage: Option<Stage>,
    /// The descriptor set.
    pub set: u32,
    /// The binding.
    pub binding: u32,
}

/// The format of the view that the caller will bind to one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct FormatChoice {
    /// The resource; for an array, its first register.
    pub register: Register,
    /// The format.
    pub format: ImageFormat,
}
