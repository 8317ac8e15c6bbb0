#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod back;
mod binding;
mod error;
mod format;
mod front;
pub mod ir;
mod options;
#[cfg(feature = "bincode")]
pub mod pack;
pub mod pass;
mod target;
mod translator;
#[cfg(feature = "wgsl")]
mod wgsl;

pub use error::{Error, ErrorKind, Result};
pub use format::{Foreign, Format};
pub use options::*;
pub use shader_common;
pub use target::Target;
pub use translator::{Translation, Translator, compile, lift, translate};
#[cfg(feature = "wgsl")]
pub use wgsl::WgslError;
