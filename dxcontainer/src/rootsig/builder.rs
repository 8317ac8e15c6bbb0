//! Building a root signature in code.

use shader_common::Visibility;

use super::{
    DescriptorFlags, DescriptorRange, Loaded, Payload, RangeType, RootConstants, RootDescriptor, RootFlags,
    RootSignature, StaticSampler, Version,
};
use crate::Result;

/// Adds parameters in order, and validates at the end. It starts empty, at version 1.1.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder(RootSignature);

impl RootSignature {
    /// A builder with nothing in it.
    pub fn builder() -> Builder {
        Builder::default()
    }
}

impl Builder {
    /// Sets the version.
    pub fn version(mut self, version: Version) -> Self {
        self.0.version = version;
        self
    }

    /// Adds flags.
    pub fn flags(mut self, flags: RootFlags) -> Self {
        self.0.flags |= flags;
        self
    }

    /// Adds a parameter of any type.
    pub fn parameter(mut self, payload: Payload, visibility: Visibility) -> Self {
        self.0.push(payload, visibility);
        self
    }

    /// Adds root constants.
    pub fn constants(self, constants: RootConstants, visibility: Visibility) -> Self {
        self.parameter(Payload::Constants(constants), visibility)
    }

    /// Adds a root CBV.
    pub fn cbv(self, descriptor: RootDescriptor, visibility: Visibility) -> Self {
        self.parameter(Payload::Cbv(descriptor), visibility)
    }

    /// Adds a root SRV.
    pub fn srv(self, descriptor: RootDescriptor, visibility: Visibility) -> Self {
        self.parameter(Payload::Srv(descriptor), visibility)
    }

    /// Adds a root UAV.
    pub fn uav(self, descriptor: RootDescriptor, visibility: Visibility) -> Self {
        self.parameter(Payload::Uav(descriptor), visibility)
    }

    /// Adds a descriptor table.
    pub fn table(self, ranges: impl IntoIterator<Item = DescriptorRange>, visibility: Visibility) -> Self {
        self.parameter(Payload::Table(ranges.into_iter().collect()), visibility)
    }

    /// Adds a static sampler.
    pub fn static_sampler(mut self, sampler: StaticSampler) -> Self {
        self.0.static_samplers.push(sampler);
        self
    }

    /// The root signature, or the first rule that it breaks.
    pub fn build(self) -> Result<RootSignature> {
        Loaded {
            diagnostics: self.0.validate(),
            signature: self.0,
        }
        .into_valid()
    }
}

impl RootConstants {
    /// `count` values at a `b` register of space 0.
    pub const fn new(register: u32, count: u32) -> Self {
        Self {
            register,
            space: 0,
            count,
        }
    }

    /// The same in another space.
    pub const fn with_space(self, space: u32) -> Self {
        Self { space, ..self }
    }
}

impl RootDescriptor {
    /// A register of space 0, with no flags.
    pub const fn new(register: u32) -> Self {
        Self {
            register,
            space: 0,
            flags: DescriptorFlags::empty(),
        }
    }

    /// The same in another space.
    pub const fn with_space(self, space: u32) -> Self {
        Self { space, ..self }
    }

    /// The same with these flags.
    pub const fn with_flags(self, flags: DescriptorFlags) -> Self {
        Self { flags, ..self }
    }
}

impl DescriptorRange {
    /// One register of space 0, with no flags, that follows the range before it.
    pub const fn new(range_type: RangeType, register: u32) -> Self {
        Self {
            range_type,
            register,
            space: 0,
            count: Some(1),
            offset: None,
            flags: DescriptorFlags::empty(),
        }
    }

    /// One `b` register.
    pub const fn cbv(register: u32) -> Self {
        Self::new(RangeType::CBV, register)
    }

    /// One `t` register.
    pub const fn srv(register: u32) -> Self {
        Self::new(RangeType::SRV, register)
    }

    /// One `u` register.
    pub const fn uav(register: u32) -> Self {
        Self::new(RangeType::UAV, register)
    }

    /// One `s` register.
    pub const fn sampler(register: u32) -> Self {
        Self::new(RangeType::SAMPLER, register)
    }

    /// The same with `count` registers.
    pub const fn with_count(self, count: u32) -> Self {
        Self {
            count: Some(count),
            ..self
        }
    }

    /// The same with every register from the first on.
    pub const fn unbounded(self) -> Self {
        Self { count: None, ..self }
    }

    /// The same in another space.
    pub const fn with_space(self, space: u32) -> Self {
        Self { space, ..self }
    }

    /// The same at a fixed place in its table.
    pub const fn with_offset(self, offset: u32) -> Self {
        Self {
            offset: Some(offset),
            ..self
        }
    }

    /// The same with these flags.
    pub const fn with_flags(self, flags: DescriptorFlags) -> Self {
        Self { flags, ..self }
    }
}
