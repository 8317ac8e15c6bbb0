//! From one version to another.

use shader_common::{Code, Diagnostic, Location};

use super::{DescriptorFlags, Payload, RangeType, RootSignature, SamplerFlags, StaticSampler, Version};
use crate::{ErrorKind, Result};

impl RootSignature {
    /// The same root signature in another version.
    ///
    /// Going up from 1.0 marks everything volatile, which is what 1.0 means. Going down to 1.0 drops
    /// the descriptors' flags, which are only promises. Below 1.2, `UINT_BORDER_COLOR` is dropped,
    /// as Direct3D drops it, and [`conversion_warnings`](Self::conversion_warnings) says so. Any other sampler
    /// flag changes what is sampled, and is an error.
    pub fn convert(&self, version: Version) -> Result<Self> {
        let mut converted = Self {
            version,
            ..self.clone()
        };
        if version < Version::V1_2 {
            for (index, sampler) in converted.static_samplers.iter_mut().enumerate() {
                sampler.flags.remove(SamplerFlags::UINT_BORDER_COLOR);
                if !sampler.flags.is_empty() {
                    return Err(ErrorKind::SamplerNeedsVersion12 { index }.into());
                }
            }
        }
        if version == Version::V1_0 {
            converted.set_descriptor_flags(DescriptorFlags::empty());
        } else if self.version == Version::V1_0 {
            converted
                .set_descriptor_flags(DescriptorFlags::DESCRIPTORS_VOLATILE | DescriptorFlags::DATA_VOLATILE);
        }
        Ok(converted)
    }

    /// A warning for each thing that [`convert`](Self::convert) drops, and that is more than a promise.
    pub fn conversion_warnings(&self, version: Version) -> Vec<Diagnostic> {
        let loses_flag = |sampler: &&StaticSampler| {
            version < Version::V1_2 && sampler.flags.contains(SamplerFlags::UINT_BORDER_COLOR)
        };
        let warning = |sampler: &StaticSampler| {
            let message = format!(
                "the static sampler s{}, space {} loses UINT_BORDER_COLOR, which version {version} cannot hold",
                sampler.register, sampler.space
            );
            Diagnostic::warning(Code::new("flag-dropped"), Location::Unknown, message)
        };
        self.static_samplers
            .iter()
            .filter(loses_flag)
            .map(warning)
            .collect()
    }

    /// Gives every descriptor and range those of `flags` that it can take.
    fn set_descriptor_flags(&mut self, flags: DescriptorFlags) {
        for parameter in &mut self.parameters {
            match &mut parameter.payload {
                Payload::Constants(_) => {}
                Payload::Cbv(it) | Payload::Srv(it) | Payload::Uav(it) => {
                    it.flags = flags & DescriptorFlags::DATA
                }
                Payload::Table(ranges) => {
                    for range in ranges {
                        let has_data = range.range_type != RangeType::SAMPLER;
                        range.flags = if has_data {
                            flags
                        } else {
                            flags - DescriptorFlags::DATA
                        };
                    }
                }
            }
        }
    }
}
