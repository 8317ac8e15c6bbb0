#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod budget;
pub mod builder;
#[cfg(feature = "builtins")]
pub mod builtins;
mod check;
mod distinct;
mod dump;
mod error;
pub mod features;
pub mod grammar;
pub mod layout;
mod module;
mod recognize;
pub mod reflect;
pub mod rustgen;
mod text;
pub mod types;
mod value;

pub use builder::{Builder, Id, Version};
pub use dump::Dump;
pub use error::{Error, ErrorKind};
pub use layout::{Layout, Rule};
pub use module::{ByteOrder, Instruction, Instructions, Module};
pub use reflect::Reflection;
pub use types::{Type, Types};
pub use value::Value;
pub use {shader_common, spirv};
