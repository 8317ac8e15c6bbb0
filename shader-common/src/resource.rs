//! Registers, and the kinds and shapes of what is bound to them.

use std::fmt;

crate::named_enum! {
    /// A family of registers in the source shader.
    pub enum RegisterClass {
        ConstantBuffer = "b",
        /// Read-only textures and buffers.
        ShaderResource = "t",
        Sampler = "s",
        /// Writable textures and buffers.
        UnorderedAccess = "u",
        /// The counter of the `u` register with the same number, or a TGSI atomic counter buffer.
        Counter = "counter",
        /// The buffer that holds the [driver values](crate::DriverValue).
        Driver = "driver",
        /// The descriptors of one kind in a descriptor heap of shader model 6.6; the number tells the kind.
        Heap = "heap",
    }
}

/// Where the source shader has a resource. For an array, its first register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Register {
    /// The family.
    pub class: RegisterClass,
    /// The number within the family.
    pub index: u32,
    /// The register space; 0 before shader model 5.1.
    #[cfg_attr(feature = "serde", serde(default))]
    pub space: u32,
}

impl Register {
    /// A register in space 0.
    pub const fn new(class: RegisterClass, index: u32) -> Self {
        Self {
            class,
            index,
            space: 0,
        }
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.class, self.index)?;
        if self.space != 0 {
            write!(f, ", space{}", self.space)?;
        }
        Ok(())
    }
}

crate::named_enum! {
    /// The Vulkan descriptor type that a binding needs.
    #[non_exhaustive]
    pub enum BindingKind {
        UniformBuffer = "uniform_buffer",
        StorageBuffer = "storage_buffer",
        Sampler = "sampler",
        SampledImage = "sampled_image",
        CombinedImageSampler = "combined_image_sampler",
        StorageImage = "storage_image",
        UniformTexelBuffer = "uniform_texel_buffer",
        StorageTexelBuffer = "storage_texel_buffer",
        InputAttachment = "input_attachment",
        AccelerationStructure = "acceleration_structure",
        Tensor = "tensor",
    }
}

crate::named_enum! {
    /// The shape of an image, apart from layers and samples.
    pub enum Dimension {
        D1 = "1d",
        D2 = "2d",
        D3 = "3d",
        Cube = "cube",
        Buffer = "buffer",
    }
}

crate::named_enum! {
    /// What reading an image gives.
    pub enum SampleType {
        Float = "float",
        Sint = "sint",
        Uint = "uint",
        /// Floats, from an image that is declared as, or compared as, depth.
        Depth = "depth",
    }
}

crate::named_enum! {
    /// What a shader may do to a storage buffer or image.
    pub enum Access {
        Read = "read",
        Write = "write",
        ReadWrite = "read_write",
    }
}
