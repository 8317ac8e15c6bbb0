#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[macro_use]
mod macros;

mod bytes;
mod check;
pub mod checksum;
mod container;
pub mod dump;
mod error;
mod inspect;
mod inspect_types;
pub mod parts;
mod reflect;
pub mod rootsig;
pub mod scan;
pub mod sm4;

pub use bytes::{Bytes, Name};
pub use check::{CheckOptions, check};
pub use checksum::{Checksum, ChecksumState};
pub use container::{Container, ContainerBuf, Part, PartBuf, Tag};
pub use error::{Error, ErrorKind, Result};
pub use inspect::{BufferLayout, Format, PartSummary, Summary};
pub use reflect::{NamedRange, counter_name};
pub use shader_common;
