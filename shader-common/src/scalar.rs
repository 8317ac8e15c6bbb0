//! The types of single values.

crate::named_enum! {
    /// The type of one component.
    #[non_exhaustive]
    pub enum ScalarType {
        Bool = "bool",
        I8 = "i8",
        U8 = "u8",
        I16 = "i16",
        U16 = "u16",
        I32 = "i32",
        U32 = "u32",
        I64 = "i64",
        U64 = "u64",
        F16 = "f16",
        F32 = "f32",
        F64 = "f64",
    }
}

impl ScalarType {
    /// The width in bits. A bool has none.
    pub const fn bits(self) -> Option<u32> {
        match self {
            Self::Bool => None,
            Self::I8 | Self::U8 => Some(8),
            Self::I16 | Self::U16 | Self::F16 => Some(16),
            Self::I32 | Self::U32 | Self::F32 => Some(32),
            Self::I64 | Self::U64 | Self::F64 => Some(64),
        }
    }

    /// Whether this is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether this is a signed integer type.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }
}
