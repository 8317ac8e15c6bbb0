//! The macro that states the bits of a token's fields once, for reading and for writing.

use shader_common::{Lane, Mask, Swizzle};

/// A value that can sit in a field of a token.
pub(crate) trait Field: Copy + Default {
    /// What it holds where nothing is said.
    fn unset() -> Self {
        Self::default()
    }
    fn from_raw(raw: u32) -> Self;
    fn to_raw(self) -> u32;
}

macro_rules! integer_fields {
    ($($integer:ty as $unsigned:ty),*) => {$(
        impl Field for $integer {
            fn from_raw(raw: u32) -> Self {
                raw as Self
            }
            fn to_raw(self) -> u32 {
                u32::from(self as $unsigned)
            }
        }
    )*};
}
integer_fields!(u8 as u8, u16 as u16, u32 as u32, i16 as u16);

impl Field for bool {
    fn from_raw(raw: u32) -> Self {
        raw != 0
    }
    fn to_raw(self) -> u32 {
        self.into()
    }
}

impl Field for Lane {
    fn from_raw(raw: u32) -> Self {
        Self::from_index(raw as usize)
    }
    fn to_raw(self) -> u32 {
        self as u32
    }
}

impl Field for Mask {
    fn unset() -> Self {
        Self::ALL
    }
    fn from_raw(raw: u32) -> Self {
        Self::from_bits(raw as u8)
    }
    fn to_raw(self) -> u32 {
        self.bits().into()
    }
}

impl Field for Swizzle {
    fn from_raw(raw: u32) -> Self {
        Self::from_bits(raw as u8)
    }
    fn to_raw(self) -> u32 {
        self.bits().into()
    }
}

/// Makes fields of integer newtypes.
macro_rules! newtype_fields {
    ($($name:ty),*) => {$(
        impl $crate::bits::Field for $name {
            fn from_raw(raw: u32) -> Self {
                Self($crate::bits::Field::from_raw(raw))
            }
            fn to_raw(self) -> u32 {
                self.0.into()
            }
        }
    )*};
}

pub(crate) const fn mask(low: u32, high: u32) -> u32 {
    u32::MAX >> (31 - (high - low))
}

/// Structs that are one token each. A field is `name: Type = low..=high`, in bits.
macro_rules! bitfields {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty = $low:literal..=$high:literal,)*
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis struct $name {
            $(
                $(#[$field_meta])*
                #[doc = concat!("Bits ", $low, " to ", $high, ".")]
                pub $field: $type,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::bits::Field::unset(),)* }
            }
        }

        impl $name {
            /// The fields of a word. Its padding is ignored.
            #[inline]
            pub fn from_word(word: u32) -> Self {
                use $crate::bits::{Field, mask};
                Self { $($field: Field::from_raw(word >> $low & mask($low, $high)),)* }
            }

            /// The word with these fields and zero padding. Fails if a value does not fit its field.
            #[inline]
            pub fn to_word(self) -> Result<u32, $crate::ErrorKind> {
                use $crate::bits::{Field, mask};
                let mut word = 0;
                $(
                    let raw = self.$field.to_raw();
                    if raw > mask($low, $high) {
                        let what = concat!("the field `", stringify!($name), ".", stringify!($field), "`");
                        return Err($crate::ErrorKind::out_of_range(what, raw));
                    }
                    word |= raw << $low;
                )*
                Ok(word)
            }
        }
    )*};
}

pub(crate) use {bitfields, newtype_fields};
