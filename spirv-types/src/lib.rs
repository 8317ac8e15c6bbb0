#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod builder;
pub mod builtins;
mod error;
pub mod grammar;
mod module;

pub use builder::{Builder, Id, Version};
pub use error::{Error, ErrorKind};
pub use module::{ByteOrder, Instruction, Instructions, Module};
pub use spirv;
