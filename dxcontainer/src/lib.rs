#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[macro_use]
mod macros;

mod bytes;
pub mod checksum;
mod container;
mod error;
pub mod parts;
pub mod rootsig;
pub mod sm4;

pub use bytes::Name;
pub use checksum::{Checksum, ChecksumState};
pub use container::{Container, ContainerBuf, Part, PartBuf, Tag};
pub use error::{Error, ErrorKind, Result};
