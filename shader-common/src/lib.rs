#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod builtin;
mod diagnostic;
mod feature;
mod format;
mod interface;
mod limits;
mod location;
#[doc(hidden)]
pub mod names;
mod resource;
mod scalar;
mod stage;
pub mod text;

pub use builtin::BuiltIn;
pub use diagnostic::{Code, Diagnostic, Severity};
pub use feature::{Feature, FeatureSet};
pub use format::ImageFormat;
pub use interface::{
    Binding, DriverValue, DriverValueKind, Interface, Interpolation, PushConstants, Sampling,
    SpecializationConstant, Varying,
};
pub use limits::{Limit, LimitExceeded, Limits};
pub use location::{Lines, Location};
pub use resource::{Access, BindingKind, Dimension, Register, RegisterClass, SampleType};
pub use scalar::ScalarType;
pub use stage::{Stage, Visibility};
