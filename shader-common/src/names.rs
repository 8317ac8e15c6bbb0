//! Macros that state a set's values and their spellings once. Shared by the Shaderlith crates only.

/// A closed enum with one spelling per variant, used by `name`, `from_name`, `Display` and serde.
#[doc(hidden)]
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        $vis enum $name {
            $(
                #[doc = concat!("`", $text, "`.")]
                $(#[$variant_meta])*
                #[cfg_attr(feature = "serde", serde(rename = $text))]
                $variant,
            )*
        }

        impl $name {
            /// Every value, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The spelling in text and in JSON.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            /// The value with exactly this spelling.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

/// An integer newtype for a set that vendors extend: an unknown value survives and prints as its number.
/// Names in brackets after the first are read too. JSON holds the name (or the number, if there is no name);
/// binary formats hold the number.
#[doc(hidden)]
#[macro_export]
macro_rules! open_enum {
    ($(#[$meta:meta])* $vis:vis struct $name:ident($repr:ty) {
        $($(#[$value_meta:meta])* $constant:ident = $value:literal => $text:literal $([$($alias:expr),*])?,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(pub $repr);

        impl $name {
            $(#[doc = concat!("`", $text, "`.")] $(#[$value_meta])* pub const $constant: Self = Self($value);)*

            /// Every value that has a name.
            pub const KNOWN: &'static [Self] = &[$(Self::$constant),*];

            /// The spelling, if the value is a known one.
            pub const fn name(self) -> Option<&'static str> {
                match self.0 { $($value => Some($text),)* _ => None }
            }

            /// The value with this spelling, in any letter case.
            pub fn from_name(name: &str) -> Option<Self> {
                const NAMES: &[(&str, $name)] = &[$(($text, $name::$constant), $($(($alias, $name::$constant),)*)?)*];
                NAMES.iter().find(|(text, _)| text.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => ::core::fmt::Display::fmt(&self.0, f),
                }
            }
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(self, f)
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> ::core::result::Result<S::Ok, S::Error> {
                $crate::names::serialize(self.0.into(), self.name(), to)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> ::core::result::Result<Self, D::Error> {
                let by_name = |name: &str| Self::from_name(name).map(|value| value.0.into());
                let number = $crate::names::deserialize(stringify!($name), &[$($text),*], by_name, from)?;
                <$repr>::try_from(number).map(Self).map_err(serde::de::Error::custom)
            }
        }
    };
}

#[cfg(feature = "serde")]
pub use with_serde::{deserialize, serialize};

#[cfg(feature = "serde")]
mod with_serde {
    use serde::de::{Error, Unexpected, Visitor};

    pub fn serialize<S: serde::Serializer>(
        number: u64,
        name: Option<&str>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        match name {
            Some(name) if to.is_human_readable() => to.serialize_str(name),
            _ => to.serialize_u64(number),
        }
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(
        set: &'static str,
        names: &'static [&'static str],
        by_name: fn(&str) -> Option<u64>,
        from: D,
    ) -> Result<u64, D::Error> {
        let visitor = NameOrNumber { set, names, by_name };
        if from.is_human_readable() {
            from.deserialize_any(visitor)
        } else {
            from.deserialize_u64(visitor)
        }
    }

    struct NameOrNumber {
        set: &'static str,
        names: &'static [&'static str],
        by_name: fn(&str) -> Option<u64>,
    }

    impl Visitor<'_> for NameOrNumber {
        type Value = u64;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            write!(f, "the name or the number of a {}", self.set)?;
            if self.names.is_empty() {
                return Ok(());
            }
            write!(f, " ({})", self.names.join(", "))
        }

        fn visit_u64<E: Error>(self, number: u64) -> Result<u64, E> {
            Ok(number)
        }

        fn visit_str<E: Error>(self, name: &str) -> Result<u64, E> {
            (self.by_name)(name).ok_or_else(|| E::invalid_value(Unexpected::Str(name), &self))
        }
    }
}
