//! Direct3D 12 root signatures: the model, its binary and text forms, and their checks.
//!
//! ```
//! use dxcontainer::rootsig::{DescriptorRange, RootDescriptor, RootSignature, Version};
//! use shader_common::Visibility;
//!
//! let built = RootSignature::builder()
//!     .cbv(RootDescriptor::new(0), Visibility::ALL)
//!     .table([DescriptorRange::srv(0).with_count(4)], Visibility::PIXEL)
//!     .build()?;
//! let text = "CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 4), visibility = SHADER_VISIBILITY_PIXEL)";
//! assert_eq!(built, text.parse()?);
//! assert_eq!(built.cost_in_dwords(), 3);
//!
//! let blob = built.convert(Version::V1_0)?.to_container()?; // for `CreateRootSignature`
//! assert_eq!(RootSignature::load(&blob)?.version, Version::V1_0);
//! # Ok::<(), dxcontainer::Error>(())
//! ```

mod binary;
mod builder;
mod convert;
mod cover;
mod entry;
mod hlsl;
mod load;
mod model;
mod sampler;
mod text;
mod validate;

pub use builder::Builder;
pub(crate) use cover::Coverage;
pub use entry::{Entry, Site};
pub use hlsl::{Define, Includes, ReadFile};
pub use load::{Loaded, Options, compile, load};
pub use model::{
    DescriptorFlags, DescriptorRange, Parameter, ParameterType, Payload, RangeType, RootConstants,
    RootDescriptor, RootFlags, RootSignature, Version,
};
pub use sampler::{AddressMode, BorderColor, Comparison, Filter, Lod, SamplerFlags, StaticSampler};
pub use text::recognize::{Form, recognize, starts_as_data, suspect};
