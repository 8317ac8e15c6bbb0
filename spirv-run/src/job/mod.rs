//! What a shader is run on.

mod data;

pub use data::{Contents, Data, Element, Literal, Number};
use spirv_types::shader_common::{ImageFormat, named_enum};

/// The resources and inputs of one run, and its size. Whatever is left out has a default.
///
/// Build one with the methods, or set the fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Job {
    /// The entry point's name. By default, the only one.
    pub entry: Option<String>,
    /// By name; by register (`b0`, `u1,space2`); by set and binding (`0.1`, in an array `0.1[2]`); `push`;
    /// or a kernel's `arg0`.
    pub resources: Vec<(String, Resource)>,
    /// Specialization constants, by name or id.
    pub constants: Vec<(String, Number)>,
    /// How many workgroups. By default, one.
    pub dispatch: Option<[u32; 3]>,
    /// A kernel's work-items.
    pub global: Option<Vec<u32>>,
    /// The work-items in each of a kernel's groups.
    pub local: Option<Vec<u32>>,
    /// A power of two from 4 to 64. By default, 32.
    pub subgroup_size: Option<u32>,
    /// By name, by semantic and index (`TEXCOORD0`) or by location (`2`): the components for one vertex,
    /// which all get, or for each vertex.
    pub inputs: Vec<(String, Data)>,
    /// A draw's vertices. By default, as many as the inputs have.
    pub vertices: Option<u32>,
    /// A draw's instances. By default, one.
    pub instances: Option<u32>,
    /// A pixel shader's width and height. By default, 2 by 2.
    pub target: Option<[u32; 2]>,
    /// Three vertices for each triangle: x and y in pixels from the top left, depth, and clip w. By default
    /// the vertices are the target's four corners, in reading order.
    pub triangles: Option<Vec<[f32; 4]>>,
    /// The invocation that is traced or debugged. By default, the first.
    pub follow: Option<[u32; 3]>,
}

/// Methods that set a field which has a default.
macro_rules! setters {
    ($($field:ident: $type:ty),*) => {$(
        #[doc = concat!("Sets the field `", stringify!($field), "`.")]
        #[must_use]
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = Some($field.into());
            self
        }
    )*};
}

impl Job {
    /// A pixel shader's width and height, where the job has none.
    pub const DEFAULT_TARGET: [u32; 2] = [2, 2];

    /// A job with every default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a buffer, an image or a sampler. Numbers, [`Data`] and a [`Sampler`] all convert to one.
    #[must_use]
    pub fn resource(mut self, key: impl Into<String>, resource: impl Into<Resource>) -> Self {
        self.resources.push((key.into(), resource.into()));
        self
    }

    /// Adds the values of a vertex or pixel shader's input.
    #[must_use]
    pub fn input(mut self, key: impl Into<String>, data: impl Into<Data>) -> Self {
        self.inputs.push((key.into(), data.into()));
        self
    }

    /// Sets a specialization constant.
    #[must_use]
    pub fn constant(mut self, key: impl Into<String>, value: impl Into<Number>) -> Self {
        self.constants.push((key.into(), value.into()));
        self
    }

    setters! {
        entry: &str, dispatch: [u32; 3], global: &[u32], local: &[u32], subgroup_size: u32, vertices: u32,
        instances: u32, target: [u32; 2], triangles: &[[f32; 4]], follow: [u32; 3]
    }
}

/// A buffer, an image, a sampler, or an image with its sampler.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Resource {
    /// The contents. An image's are its texels' bytes, by level, sample, layer and row.
    pub data: Data,
    /// The format of an image or a typed buffer. By default it is the one that the shader declares, or else
    /// 32 bits of the shader's type: four channels in an image, and one in a buffer.
    pub format: Option<ImageFormat>,
    /// An image's width, height, and depth or layers, six to a cube.
    pub size: Option<[u32; 3]>,
    /// An image's mip levels. By default, one.
    pub levels: Option<u32>,
    /// An image's samples. By default, one.
    pub samples: Option<u32>,
    /// How to sample.
    pub sampler: Option<Sampler>,
}

impl Resource {
    /// An image with one level and one sample.
    pub fn image(format: ImageFormat, size: [u32; 3], texels: impl Into<Data>) -> Self {
        Self::from(texels).format(format).size(size)
    }

    setters! { format: ImageFormat, size: [u32; 3], levels: u32, samples: u32, sampler: Sampler }
}

impl<T: Into<Data>> From<T> for Resource {
    fn from(data: T) -> Self {
        Self {
            data: data.into(),
            ..Self::default()
        }
    }
}

impl From<Sampler> for Resource {
    fn from(sampler: Sampler) -> Self {
        Self::default().sampler(sampler)
    }
}

/// How an image is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampler {
    /// The filter within a level. By default, linear.
    pub filter: Filter,
    /// The filter between levels. By default, linear.
    pub mip: Filter,
    /// What lies beyond the edges. By default, the image again.
    pub address: Address,
    /// The test of a reference against a depth, where the shader compares. By default, less.
    pub compare: Compare,
    /// Added to the level of detail.
    pub lod_bias: f32,
    /// Whether coordinates run from 0 to 1, as they do by default, or count texels.
    pub normalized: bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            filter: Filter::Linear,
            mip: Filter::Linear,
            address: Address::Repeat,
            compare: Compare::Less,
            lod_bias: 0.0,
            normalized: true,
        }
    }
}

impl Sampler {
    /// The default sampler without filtering.
    pub fn nearest() -> Self {
        Self {
            filter: Filter::Nearest,
            mip: Filter::Nearest,
            ..Self::default()
        }
    }
}

named_enum! {
    /// How texels or levels are combined.
    pub enum Filter {
        Linear = "linear",
        Nearest = "nearest",
    }
}

named_enum! {
    /// What a coordinate beyond an image's edge reads.
    pub enum Address {
        Repeat = "repeat",
        Mirror = "mirror",
        Clamp = "clamp",
        /// Zeros.
        Border = "border",
    }
}

named_enum! {
    /// The test that a reference must pass against a texel's depth.
    pub enum Compare {
        Never = "never",
        Less = "less",
        Equal = "equal",
        LessEqual = "less_equal",
        Greater = "greater",
        NotEqual = "not_equal",
        GreaterEqual = "greater_equal",
        Always = "always",
    }
}
