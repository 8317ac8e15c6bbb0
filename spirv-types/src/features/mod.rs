//! What a capability asks of a module and of a Vulkan device, for those who write modules.
//!
//! Reflection reads the same table to fill in an `Interface`'s `features`.
//!
//! ```
//! use spirv_types::{Version, features, shader_common::Feature, spirv::Capability};
//!
//! let demote = Capability::DemoteToHelperInvocation;
//! assert_eq!(features::extension_for(demote, Version::new(1, 3)), Some("SPV_EXT_demote_to_helper_invocation"));
//! assert_eq!(features::extension_for(demote, Version::new(1, 6)), None);
//! assert!(features::features_for(demote, Version::new(1, 6)).eq([Feature::ShaderDemoteToHelperInvocation]));
//! ```

mod module;
mod table;

pub(crate) use module::of_module;
use shader_common::Feature;
use spirv::Capability;

use crate::Version;

/// The SPIR-V extension that a module of this version declares beside the capability.
pub fn extension_for(capability: Capability, version: Version) -> Option<&'static str> {
    let name = *table::capability(capability).extensions.first()?;
    let core_since = table::extension(name)?.core_since;
    core_since.is_none_or(|core| version < core).then_some(name)
}

/// The features and extensions that a device needs for the capability, in a module of this version.
///
/// Where Vulkan has a feature for each use, as for atomics on buffers and on shared memory, those are left
/// out: the writer knows which it uses.
pub fn features_for(capability: Capability, version: Version) -> impl Iterator<Item = Feature> {
    let row = table::capability(capability);
    let brought = row
        .extensions
        .first()
        .map(|name| features_for_extension(name, version));
    needed_in(row.needs, version).chain(brought.into_iter().flatten())
}

/// The features and extensions that a device needs for a SPIR-V extension, in a module of this version.
pub fn features_for_extension(name: &str, version: Version) -> impl Iterator<Item = Feature> + use<> {
    let needs = table::extension(name).map_or(&[][..], |row| row.needs);
    needed_in(needs, version)
}

/// `features`, less the extensions that are core on every device that takes a module of this version.
pub fn needed_in(features: &[Feature], version: Version) -> impl Iterator<Item = Feature> {
    let is_needed =
        move |&feature: &Feature| table::needless_since(feature).is_none_or(|core| version < core);
    features.iter().copied().filter(is_needed)
}
