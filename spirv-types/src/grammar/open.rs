//! Enumerations that vendors extend.

use std::{fmt, marker::PhantomData};

use super::Kind;

/// An enumeration of the [`spirv`] crate that [`Open`] can hold.
pub trait Enumeration: Copy {
    /// Its place in the grammar.
    const KIND: Kind;
    /// The enumerant with this value.
    fn from_word(word: u32) -> Option<Self>;
    /// The value.
    fn to_word(self) -> u32;
}

macro_rules! enumerations {
    ($($name:ident)*) => {$(
        impl Enumeration for spirv::$name {
            const KIND: Kind = Kind::$name;
            fn from_word(word: u32) -> Option<Self> {
                Self::from_u32(word)
            }
            fn to_word(self) -> u32 {
                self as u32
            }
        }
    )*};
}

enumerations!(AccessQualifier Capability Decoration Dim ExecutionModel FPEncoding ImageFormat StorageClass);

/// A value of the enumeration `E`, which may be newer than this crate. It compares equal to `E`'s variants.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Open<E>(u32, PhantomData<E>);

impl<E: Enumeration> Open<E> {
    /// The value with this number.
    pub const fn new(word: u32) -> Self {
        Self(word, PhantomData)
    }

    /// The number.
    pub const fn word(self) -> u32 {
        self.0
    }

    /// The variant, if there is one.
    pub fn known(self) -> Option<E> {
        E::from_word(self.0)
    }
}

impl<E: Enumeration> From<E> for Open<E> {
    fn from(known: E) -> Self {
        Self::new(known.to_word())
    }
}

impl<E: Enumeration> PartialEq<E> for Open<E> {
    fn eq(&self, other: &E) -> bool {
        self.0 == other.to_word()
    }
}

impl<E: Enumeration> fmt::Display for Open<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match E::KIND.enumerant(self.0) {
            Some(entry) => f.pad(entry.name()),
            None => self.0.fmt(f),
        }
    }
}

impl<E: Enumeration> fmt::Debug for Open<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
