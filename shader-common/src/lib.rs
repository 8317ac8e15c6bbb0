#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod buffers;
mod builtin;
mod descriptor;
mod diagnostic;
mod driver;
mod error;
mod feature;
mod format;
mod interface;
mod lanes;
mod limits;
mod location;
#[doc(hidden)]
pub mod names;
mod resource;
mod scalar;
mod stage;
pub mod text;
mod usage;

pub use builtin::BuiltIn;
pub use descriptor::{Descriptor, Texels};
pub use diagnostic::{Code, Diagnostic, Severity};
pub use driver::{DriverValue, DriverValueKind};
pub use feature::{Feature, FeatureSet};
pub use format::ImageFormat;
pub use interface::{
    Binding, Interface, Interpolation, Mesh, MeshTopology, PushConstants, SampledPair, Sampling,
    SpecializationConstant, SubgroupSize, Varying,
};
pub use lanes::{Lane, Mask, Swizzle};
pub use limits::{Limit, LimitExceeded, Limits};
pub use location::{Lines, Location};
pub use resource::{Access, BindingKind, Dimension, Register, RegisterClass, SampleType};
pub use scalar::ScalarType;
pub use stage::{Stage, Visibility};
pub use usage::Usage;
