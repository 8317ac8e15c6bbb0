//! The derives that every owned model and every flag word share.

/// Structs and enums that are compared, cloned and serialised. A key that is not known is refused,
/// so that a typing error in an edited dump does not pass unseen.
macro_rules! model {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
        $item
    )*};
}

/// A flag word that keeps the bits it has no name for.
macro_rules! flags {
    ($(#[$meta:meta])* pub struct $name:ident: $repr:ty { $($(#[doc = $doc:literal])* $flag:ident = $bit:expr,)* }) => {
        bitflags::bitflags! {
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
            pub struct $name: $repr {
                $(#[doc = concat!("`", stringify!($bit), "`.")] $(#[doc = $doc])* const $flag = $bit;)*
            }
        }
    };
}
