//! Every bound on what an input may ask for.

macro_rules! limits {
    ($($variant:ident, $field:ident = $default:expr, $what:literal;)*) => {
        /// Bounds that keep time and memory in check on untrusted input.
        ///
        /// Each default is far above what real shaders have. Below the limits, work grows linearly.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
        pub struct Limits {
            $(#[doc = concat!("The most ", $what, ". Default: `", stringify!($default), "`.")] pub $field: u32,)*
        }

        impl Limits {
            /// The defaults.
            pub const DEFAULT: Self = Self { $($field: $default,)* };

            /// The value of one limit.
            pub const fn get(&self, limit: Limit) -> u32 {
                match limit { $(Limit::$variant => self.$field,)* }
            }

            /// These limits, with one changed.
            #[must_use]
            pub const fn with(mut self, limit: Limit, value: u32) -> Self {
                match limit { $(Limit::$variant => self.$field = value,)* }
                self
            }
        }

        /// Names one field of [`Limits`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Limit {
            $(#[doc = concat!("[`Limits::", stringify!($field), "`].")] $variant,)*
        }

        impl Limit {
            /// Every limit.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The field's name.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!($field),)* }
            }

            /// What it counts.
            pub const fn what(self) -> &'static str {
                match self { $(Self::$variant => $what,)* }
            }
        }
    };
}

// A buffer grows by doubling, so a limit just under a power of two halves the memory of a refusal.
limits! {
    InputBytes, input_bytes = 128 << 20, "bytes in one shader, container or module";
    Instructions, instructions = 1_000_000, "instructions in one shader";
    Nesting, nesting = 256, "levels of nested control flow";
    TypeDepth, type_depth = 128, "levels of nested types";
    Types, types = 500_000, "types, or members of types once they are expanded";
    Registers, registers = 1 << 16, "registers in one shader, arrays included";
    Resources, resources = 1 << 16, "resources, root parameters, descriptor ranges or parts";
    OutputBytes, output_bytes = 60 << 20, "bytes of output for one input";
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Limits {
    /// Fails if `count` is past the limit.
    #[inline]
    pub fn check(&self, limit: Limit, count: usize) -> Result<(), LimitExceeded> {
        let allowed = self.get(limit);
        if count > allowed as usize {
            Err(LimitExceeded { limit, allowed })
        } else {
            Ok(())
        }
    }
}

/// An input asks for more than a limit allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("more than {allowed} {} (the limit `{}`)", limit.what(), limit.name())]
pub struct LimitExceeded {
    /// Which limit.
    pub limit: Limit,
    /// Its value at the time.
    pub allowed: u32,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_names_the_limit() {
        let limits = Limits::default().with(Limit::Nesting, 2);
        assert_eq!(limits.check(Limit::Nesting, 2), Ok(()));
        let message = limits.check(Limit::Nesting, 3).unwrap_err().to_string();
        assert_eq!(
            message,
            "more than 2 levels of nested control flow (the limit `nesting`)"
        );
    }
}
