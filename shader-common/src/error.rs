//! The shape that the errors of all Shaderlith crates have.

/// Declares an error that is a cause and a [`Location`](crate::Location), one pointer wide so that results
/// stay small. Whatever converts into the cause converts into the error, with no place yet.
#[doc(hidden)]
#[macro_export]
macro_rules! located_error {
    ($(#[$meta:meta])* $vis:vis struct $name:ident($kind:ty);) => {
        $(#[$meta])*
        #[derive(Debug)]
        $vis struct $name(::std::boxed::Box<($kind, $crate::Location)>);

        impl $name {
            /// An error at `location`.
            #[cold]
            pub fn new(kind: impl Into<$kind>, location: $crate::Location) -> Self {
                Self(::std::boxed::Box::new((kind.into(), location)))
            }

            /// The cause. It prints without the place.
            pub fn kind(&self) -> &$kind {
                &self.0.0
            }

            /// The cause, by value.
            pub fn into_kind(self) -> $kind {
                self.0.0
            }

            /// The place in the input.
            pub fn location(&self) -> $crate::Location {
                self.0.1
            }

            /// Gives the error a place, unless it has one.
            #[cold]
            pub fn at(self, location: $crate::Location) -> Self {
                self.relocated(|known| if known == $crate::Location::Unknown { location } else { known })
            }

            /// The same cause at another place, such as the line that an instruction was assembled from.
            #[cold]
            pub fn relocated(mut self, place: impl FnOnce($crate::Location) -> $crate::Location) -> Self {
                self.0.1 = place(self.0.1);
                self
            }
        }

        impl<K: Into<$kind>> From<K> for $name {
            #[cold]
            fn from(kind: K) -> Self {
                Self::new(kind, $crate::Location::Unknown)
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                write!(f, "{}{}", self.kind(), self.location().suffix())
            }
        }

        impl ::std::error::Error for $name {}
    };
}
