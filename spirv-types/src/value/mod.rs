//! Typed values, and their printed forms.

mod buffer;
mod scalar;
#[cfg(feature = "serde")]
mod serialize;
mod small_float;

use std::fmt::{self, Formatter};

pub(crate) use scalar::{sign_extend, truncate};
use shader_common::text::Printable;
pub(crate) use small_float::SmallFloat;

/// The contents of a buffer, or of a part of one: see [`Layout::read`](crate::Layout::read).
///
/// `{}` prints it on one line, as `{power: 2.0, color: [1.0, 0.5, 0.0]}`, and `{:#}` on many.
///
/// JSON has plain numbers, lists and maps; a float that is not finite is `"NaN"`, `"inf"` or `"-inf"`. Read back,
/// a number may be another variant, which [`Layout::write`](crate::Layout::write) takes too. Binary formats keep the variants.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A truth value.
    Bool(bool),
    /// A signed integer of any width.
    Int(i64),
    /// An unsigned integer of any width.
    Uint(u64),
    /// A float of 32 bits or fewer.
    Float(f32),
    /// A float of 64 bits.
    Double(f64),
    /// An address.
    Pointer(u64),
    /// A vector's components, a matrix's columns (however it is stored) or an array's elements.
    List(Vec<Value>),
    /// A struct's members, in order of declaration. Names that repeat are numbered.
    Struct(Vec<(String, Value)>),
}

impl Value {
    /// The element or member at `index`.
    pub fn element(&self, index: usize) -> Option<&Self> {
        match self {
            Self::List(elements) => elements.get(index),
            Self::Struct(members) => members.get(index).map(|(_, value)| value),
            _ => None,
        }
    }

    /// The member with this name.
    pub fn member(&self, name: &str) -> Option<&Self> {
        let Self::Struct(members) = self else { return None };
        members
            .iter()
            .find(|(label, _)| label == name)
            .map(|(_, value)| value)
    }

    /// How many elements or members it has.
    fn count(&self) -> Option<usize> {
        match self {
            Self::List(elements) => Some(elements.len()),
            Self::Struct(members) => Some(members.len()),
            _ => None,
        }
    }

    /// `indent` is `None` for one line.
    fn print(&self, f: &mut Formatter<'_>, indent: Option<usize>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Uint(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Double(value) => write!(f, "{value:?}"),
            Self::Pointer(address) => write!(f, "{address:#x}"),
            Self::List(elements) => {
                let is_flat =
                    elements.len() <= 16 && elements.iter().all(|element| element.count().is_none());
                print_parts(
                    f,
                    ['[', ']'],
                    elements.iter().map(|value| (None, value)),
                    indent.filter(|_| !is_flat),
                )
            }
            Self::Struct(members) => print_parts(
                f,
                ['{', '}'],
                members.iter().map(|(name, value)| (Some(&**name), value)),
                indent,
            ),
        }
    }
}

fn print_parts<'v>(
    f: &mut Formatter<'_>,
    [open, close]: [char; 2],
    parts: impl Iterator<Item = (Option<&'v str>, &'v Value)>,
    indent: Option<usize>,
) -> fmt::Result {
    write!(f, "{open}")?;
    let inner = indent.map(|indent| indent + 2);
    for (index, (name, value)) in parts.enumerate() {
        match inner {
            Some(inner) => write!(f, "{}\n{:inner$}", if index == 0 { "" } else { "," }, "")?,
            None => f.write_str(if index == 0 { "" } else { ", " })?,
        }
        if let Some(name) = name {
            write!(f, "{}: ", Printable(name))?;
        }
        value.print(f, inner)?;
    }
    match indent {
        Some(indent) => write!(f, "\n{:indent$}{close}", ""),
        None => write!(f, "{close}"),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let indent = f.alternate().then_some(0);
        self.print(f, indent)
    }
}

macro_rules! conversions {
    ($($variant:ident: $($from:ty)*;)*) => {$($(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

conversions! {
    Bool: bool;
    Int: i8 i16 i32 i64;
    Uint: u8 u16 u32 u64;
    Float: f32;
    Double: f64;
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(elements: [T; N]) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(elements: Vec<T>) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }
}
