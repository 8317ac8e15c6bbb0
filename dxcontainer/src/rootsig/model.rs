//! What a root signature holds.

use std::str::FromStr;

use shader_common::{RegisterClass, Visibility, named_enum, open_enum};

use super::StaticSampler;
use crate::{Error, ErrorKind};

named_enum! {
    /// The version of the binary form, which decides what flags there are.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Version {
        /// No flags on descriptors: all is volatile.
        V1_0 = "1.0",
        /// Adds [`DescriptorFlags`].
        #[default]
        V1_1 = "1.1",
        /// Adds [`SamplerFlags`](super::SamplerFlags).
        V1_2 = "1.2",
    }
}

impl Version {
    /// The compilers' name for it, such as `rootsig_1_1`.
    pub fn profile(self) -> String {
        format!("rootsig_{}", self.name().replace('.', "_"))
    }
}

/// Takes `1.1` or `rootsig_1_1`.
impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = |version: &&Self| text == version.name() || text.eq_ignore_ascii_case(&version.profile());
        let version = Self::ALL.iter().find(named).copied();
        version.ok_or_else(|| ErrorKind::UnknownRootSignatureVersion(text.to_owned()).into())
    }
}

flags! {
    /// `D3D12_ROOT_SIGNATURE_FLAGS`.
    pub struct RootFlags: u32 {
        ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT = 0x1,
        DENY_VERTEX_SHADER_ROOT_ACCESS = 0x2,
        DENY_HULL_SHADER_ROOT_ACCESS = 0x4,
        DENY_DOMAIN_SHADER_ROOT_ACCESS = 0x8,
        DENY_GEOMETRY_SHADER_ROOT_ACCESS = 0x10,
        DENY_PIXEL_SHADER_ROOT_ACCESS = 0x20,
        ALLOW_STREAM_OUTPUT = 0x40,
        LOCAL_ROOT_SIGNATURE = 0x80,
        DENY_AMPLIFICATION_SHADER_ROOT_ACCESS = 0x100,
        DENY_MESH_SHADER_ROOT_ACCESS = 0x200,
        CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED = 0x400,
        SAMPLER_HEAP_DIRECTLY_INDEXED = 0x800,
    }
}

flags! {
    /// What may change, and when (`D3D12_DESCRIPTOR_RANGE_FLAGS`). A root descriptor takes only the `DATA_` ones.
    ///
    /// Flags that the text leaves out are empty here and in the bytes, as with Microsoft's compilers.
    pub struct DescriptorFlags: u32 {
        DESCRIPTORS_VOLATILE = 0x1,
        DATA_VOLATILE = 0x2,
        DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4,
        DATA_STATIC = 0x8,
        DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS = 0x10000,
    }
}

impl DescriptorFlags {
    pub(super) const DATA: Self = Self::DATA_VOLATILE
        .union(Self::DATA_STATIC_WHILE_SET_AT_EXECUTE)
        .union(Self::DATA_STATIC);
}

open_enum! {
    /// What a range's descriptors are (`D3D12_DESCRIPTOR_RANGE_TYPE`).
    pub struct RangeType(u32) {
        SRV = 0 => "srv",
        UAV = 1 => "uav",
        CBV = 2 => "cbv",
        SAMPLER = 3 => "sampler",
    }
}

impl RangeType {
    /// The family of registers that it binds.
    pub const fn register_class(self) -> Option<RegisterClass> {
        match self {
            Self::SRV => Some(RegisterClass::ShaderResource),
            Self::UAV => Some(RegisterClass::UnorderedAccess),
            Self::CBV => Some(RegisterClass::ConstantBuffer),
            Self::SAMPLER => Some(RegisterClass::Sampler),
            _ => None,
        }
    }
}

named_enum! {
    /// What a parameter is (`D3D12_ROOT_PARAMETER_TYPE`), in the order of that enumeration's numbers.
    pub enum ParameterType {
        Table = "table",
        Constants = "constants",
        Cbv = "cbv",
        Srv = "srv",
        Uav = "uav",
    }
}

model! {
    /// A root signature. Any values can be held; [`validate`](Self::validate) judges them.
    #[derive(Default)]
    pub struct RootSignature {
        /// The version that it is written in. [`convert`](Self::convert) changes it and keeps the meaning.
        pub version: Version,
        /// The flags.
        pub flags: RootFlags,
        /// The parameters. A parameter's place here is the index by which a command list sets it.
        pub parameters: Vec<Parameter>,
        /// The static samplers.
        pub static_samplers: Vec<StaticSampler>,
    }

    /// One root parameter.
    pub struct Parameter {
        /// The stages that see it.
        pub visibility: Visibility,
        /// What it is.
        pub payload: Payload,
    }

    /// A parameter's type together with its contents, so that the two cannot disagree.
    pub enum Payload {
        /// A descriptor table.
        Table(Vec<DescriptorRange>),
        /// Constants that a shader sees as a constant buffer.
        Constants(RootConstants),
        /// The address of a constant buffer.
        Cbv(RootDescriptor),
        /// The address of a read-only raw or structured buffer.
        Srv(RootDescriptor),
        /// The address of a writable raw or structured buffer.
        Uav(RootDescriptor),
    }

    /// 32-bit values that lie in the root signature itself.
    #[derive(Copy)]
    pub struct RootConstants {
        /// The `b` register.
        pub register: u32,
        /// The register space.
        pub space: u32,
        /// How many values.
        pub count: u32,
    }

    /// A buffer that is bound by its address.
    #[derive(Copy)]
    pub struct RootDescriptor {
        /// The register.
        pub register: u32,
        /// The register space.
        pub space: u32,
        /// The flags. Empty in version 1.0.
        pub flags: DescriptorFlags,
    }

    /// Consecutive registers that are bound to consecutive descriptors of a table.
    #[derive(Copy)]
    pub struct DescriptorRange {
        /// What the descriptors are.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub range_type: RangeType,
        /// The first register.
        pub register: u32,
        /// The register space.
        pub space: u32,
        /// How many descriptors; `None` if unbounded. The binary form spells that `u32::MAX`.
        pub count: Option<u32>,
        /// The first descriptor's place in the table; `None` to follow the range before. The binary form
        /// spells that `u32::MAX`.
        pub offset: Option<u32>,
        /// The flags. Empty in version 1.0.
        pub flags: DescriptorFlags,
    }
}

/// A count or an offset as the binary form and the text hold it.
pub(super) fn unless_max(word: u32) -> Option<u32> {
    (word != u32::MAX).then_some(word)
}

impl RootSignature {
    /// The most that a root signature may [cost](Self::cost_in_dwords) on any device.
    pub const MAX_COST_IN_DWORDS: u64 = 64;

    /// The room that the parameters take.
    pub fn cost_in_dwords(&self) -> u64 {
        self.parameters
            .iter()
            .map(|parameter| u64::from(parameter.cost_in_dwords()))
            .sum()
    }

    /// Appends a parameter and gives its index.
    pub fn push(&mut self, payload: Payload, visibility: Visibility) -> usize {
        self.parameters.push(Parameter { visibility, payload });
        self.parameters.len() - 1
    }
}

impl Parameter {
    /// The type, which the payload decides.
    pub const fn parameter_type(&self) -> ParameterType {
        match self.payload {
            Payload::Table(_) => ParameterType::Table,
            Payload::Constants(_) => ParameterType::Constants,
            Payload::Cbv(_) => ParameterType::Cbv,
            Payload::Srv(_) => ParameterType::Srv,
            Payload::Uav(_) => ParameterType::Uav,
        }
    }

    /// The ranges, if this is a descriptor table.
    pub fn table(&self) -> Option<&[DescriptorRange]> {
        if let Payload::Table(ranges) = &self.payload {
            Some(ranges)
        } else {
            None
        }
    }

    /// The constants, if that is what this is.
    pub const fn constants(&self) -> Option<&RootConstants> {
        if let Payload::Constants(constants) = &self.payload {
            Some(constants)
        } else {
            None
        }
    }

    /// The descriptor, if this is a root CBV, SRV or UAV.
    pub const fn descriptor(&self) -> Option<&RootDescriptor> {
        match &self.payload {
            Payload::Cbv(descriptor) | Payload::Srv(descriptor) | Payload::Uav(descriptor) => {
                Some(descriptor)
            }
            Payload::Table(_) | Payload::Constants(_) => None,
        }
    }

    /// One for a table, two for a root descriptor, and one for each constant.
    pub const fn cost_in_dwords(&self) -> u32 {
        match &self.payload {
            Payload::Table(_) => 1,
            Payload::Constants(constants) => constants.count,
            Payload::Cbv(_) | Payload::Srv(_) | Payload::Uav(_) => 2,
        }
    }
}
