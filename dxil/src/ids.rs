//! Typed positions in a module's flat arrays.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// As an index.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A type.
    TypeId;
    /// A value: the module's come first, then those of one function.
    ValueId;
    /// A global variable.
    GlobalId;
    /// A function, with or without a body.
    FunctionId;
    /// A basic block of one function. The entry is 0.
    BlockId;
    /// An instruction of one function.
    InstructionId;
    /// A string, value or node of the metadata.
    MetadataId;
}

macro_rules! lists {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name(pub(crate) Span);

        impl $name {
            /// How many items it has.
            #[inline]
            pub const fn len(self) -> usize {
                self.0.length as usize
            }

            /// Whether it has none.
            #[inline]
            pub const fn is_empty(self) -> bool {
                self.0.length == 0
            }
        }
    )*};
}

lists! {
    /// Types, which [`Scope::types`](crate::Scope::types) gives.
    TypeList;
    /// Values, which [`Scope::values`](crate::Scope::values) gives.
    ValueList;
    /// Numbers, which [`Scope::words`](crate::Scope::words) gives.
    WordList;
    /// Pairs of a value and a block, which [`Body::edges`](crate::Body::edges) gives.
    EdgeList;
    /// A node's fields, which [`Node`](crate::Node) gives.
    MetadataList;
    /// Bytes of text, which [`Scope::name`](crate::Scope::name) gives.
    Name;
}

/// A run of items in a pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub length: u32,
}

impl Span {
    #[inline]
    pub fn between(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            length: (end - start) as u32,
        }
    }

    #[inline]
    pub fn of<T>(self, pool: &[T]) -> &[T] {
        &pool[self.start as usize..][..self.length as usize]
    }
}
