//! The enumerations and flags of `d3dcommon.h` that `RDEF` stores.

use shader_common::{RegisterClass, open_enum};

open_enum! {
    /// The kind of program that the definitions belong to.
    pub struct ProgramType(u16) {
        PIXEL = 0xffff => "pixel",
        VERTEX = 0xfffe => "vertex",
        GEOMETRY = 0x4753 => "geometry",
        HULL = 0x4853 => "hull",
        DOMAIN = 0x4453 => "domain",
        COMPUTE = 0x4353 => "compute",
        LIBRARY = 0x4c46 => "library",
    }
}

open_enum! {
    /// What is bound (`D3D_SHADER_INPUT_TYPE`).
    pub struct InputType(u32) {
        CBUFFER = 0 => "cbuffer",
        TBUFFER = 1 => "tbuffer",
        TEXTURE = 2 => "texture",
        SAMPLER = 3 => "sampler",
        UAV_TYPED = 4 => "uav_typed",
        STRUCTURED = 5 => "structured",
        UAV_STRUCTURED = 6 => "uav_structured",
        RAW = 7 => "raw",
        UAV_RAW = 8 => "uav_raw",
        UAV_APPEND = 9 => "uav_append",
        UAV_CONSUME = 10 => "uav_consume",
        UAV_STRUCTURED_WITH_COUNTER = 11 => "uav_structured_with_counter",
        ACCELERATION_STRUCTURE = 12 => "acceleration_structure",
        UAV_FEEDBACK_TEXTURE = 13 => "uav_feedback_texture",
    }
}

impl InputType {
    /// The family of registers that it is bound to.
    #[inline]
    pub const fn register_class(self) -> Option<RegisterClass> {
        match self {
            Self::CBUFFER => Some(RegisterClass::ConstantBuffer),
            Self::SAMPLER => Some(RegisterClass::Sampler),
            Self::TBUFFER | Self::TEXTURE | Self::STRUCTURED | Self::RAW | Self::ACCELERATION_STRUCTURE => {
                Some(RegisterClass::ShaderResource)
            }
            Self::UAV_TYPED | Self::UAV_STRUCTURED | Self::UAV_RAW | Self::UAV_FEEDBACK_TEXTURE => {
                Some(RegisterClass::UnorderedAccess)
            }
            _ if self.has_counter() => Some(RegisterClass::UnorderedAccess),
            _ => None,
        }
    }

    /// Whether it is a UAV with a counter.
    #[inline]
    pub const fn has_counter(self) -> bool {
        matches!(
            self,
            Self::UAV_APPEND | Self::UAV_CONSUME | Self::UAV_STRUCTURED_WITH_COUNTER
        )
    }
}

open_enum! {
    /// What reading a resource gives (`D3D_RESOURCE_RETURN_TYPE`).
    pub struct ReturnType(u32) {
        NONE = 0 => "none",
        UNORM = 1 => "unorm",
        SNORM = 2 => "snorm",
        SINT = 3 => "sint",
        UINT = 4 => "uint",
        FLOAT = 5 => "float",
        MIXED = 6 => "mixed",
        DOUBLE = 7 => "double",
        CONTINUED = 8 => "continued",
    }
}

open_enum! {
    /// A resource's shape (`D3D_SRV_DIMENSION`).
    pub struct ViewDimension(u32) {
        UNKNOWN = 0 => "unknown",
        BUFFER = 1 => "buffer",
        TEXTURE_1D = 2 => "texture1d",
        TEXTURE_1D_ARRAY = 3 => "texture1darray",
        TEXTURE_2D = 4 => "texture2d",
        TEXTURE_2D_ARRAY = 5 => "texture2darray",
        TEXTURE_2D_MS = 6 => "texture2dms",
        TEXTURE_2D_MS_ARRAY = 7 => "texture2dmsarray",
        TEXTURE_3D = 8 => "texture3d",
        TEXTURE_CUBE = 9 => "texturecube",
        TEXTURE_CUBE_ARRAY = 10 => "texturecubearray",
        BUFFER_EX = 11 => "bufferex",
    }
}

flags! {
    /// `D3D_SHADER_INPUT_FLAGS`.
    pub struct BindingFlags: u32 {
        /// The source names the register.
        USER_PACKED = 0x1,
        COMPARISON_SAMPLER = 0x2,
        /// With the next bit: a texel's components, less one.
        TEXTURE_COMPONENT_0 = 0x4,
        TEXTURE_COMPONENT_1 = 0x8,
        UNUSED = 0x10,
    }
}

open_enum! {
    /// What a buffer's variables describe (`D3D_CBUFFER_TYPE`).
    pub struct BufferKind(u32) {
        CBUFFER = 0 => "cbuffer",
        TBUFFER = 1 => "tbuffer",
        INTERFACE_POINTERS = 2 => "interface_pointers",
        /// One element of a structured buffer.
        ELEMENT = 3 => "element",
    }
}

flags! {
    /// `D3D_SHADER_CBUFFER_FLAGS`.
    pub struct BufferFlags: u32 {
        USER_PACKED = 0x1,
    }
}

flags! {
    /// `D3D_SHADER_VARIABLE_FLAGS`.
    pub struct VariableFlags: u32 {
        /// The source has a `packoffset`.
        USER_PACKED = 0x1,
        USED = 0x2,
        INTERFACE_POINTER = 0x4,
        INTERFACE_PARAMETER = 0x8,
    }
}

open_enum! {
    /// A type's form (`D3D_SHADER_VARIABLE_CLASS`).
    pub struct TypeClass(u16) {
        SCALAR = 0 => "scalar",
        VECTOR = 1 => "vector",
        MATRIX_ROWS = 2 => "matrix_rows",
        MATRIX_COLUMNS = 3 => "matrix_columns",
        OBJECT = 4 => "object",
        STRUCT = 5 => "struct",
        INTERFACE_CLASS = 6 => "interface_class",
        INTERFACE_POINTER = 7 => "interface_pointer",
    }
}

open_enum! {
    /// A type's component or object type (`D3D_SHADER_VARIABLE_TYPE`), under its name in HLSL.
    pub struct BaseType(u16) {
        VOID = 0 => "void",
        BOOL = 1 => "bool",
        INT = 2 => "int",
        FLOAT = 3 => "float",
        STRING = 4 => "string",
        TEXTURE = 5 => "texture",
        TEXTURE_1D = 6 => "Texture1D",
        TEXTURE_2D = 7 => "Texture2D",
        TEXTURE_3D = 8 => "Texture3D",
        TEXTURE_CUBE = 9 => "TextureCube",
        SAMPLER = 10 => "sampler",
        UINT = 19 => "uint",
        UINT8 = 20 => "uint8",
        BUFFER = 25 => "Buffer",
        CBUFFER = 26 => "cbuffer",
        TBUFFER = 27 => "tbuffer",
        TEXTURE_1D_ARRAY = 28 => "Texture1DArray",
        TEXTURE_2D_ARRAY = 29 => "Texture2DArray",
        TEXTURE_2D_MS = 32 => "Texture2DMS",
        TEXTURE_2D_MS_ARRAY = 33 => "Texture2DMSArray",
        TEXTURE_CUBE_ARRAY = 34 => "TextureCubeArray",
        INTERFACE_POINTER = 37 => "interface",
        DOUBLE = 39 => "double",
        RW_TEXTURE_1D = 40 => "RWTexture1D",
        RW_TEXTURE_1D_ARRAY = 41 => "RWTexture1DArray",
        RW_TEXTURE_2D = 42 => "RWTexture2D",
        RW_TEXTURE_2D_ARRAY = 43 => "RWTexture2DArray",
        RW_TEXTURE_3D = 44 => "RWTexture3D",
        RW_BUFFER = 45 => "RWBuffer",
        BYTE_ADDRESS_BUFFER = 46 => "ByteAddressBuffer",
        RW_BYTE_ADDRESS_BUFFER = 47 => "RWByteAddressBuffer",
        STRUCTURED_BUFFER = 48 => "StructuredBuffer",
        RW_STRUCTURED_BUFFER = 49 => "RWStructuredBuffer",
        APPEND_STRUCTURED_BUFFER = 50 => "AppendStructuredBuffer",
        CONSUME_STRUCTURED_BUFFER = 51 => "ConsumeStructuredBuffer",
        MIN8_FLOAT = 52 => "min8float",
        MIN10_FLOAT = 53 => "min10float",
        MIN16_FLOAT = 54 => "min16float",
        MIN12_INT = 55 => "min12int",
        MIN16_INT = 56 => "min16int",
        MIN16_UINT = 57 => "min16uint",
    }
}
