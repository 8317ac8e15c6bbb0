#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod builder;
pub mod builtins;

pub use builder::Builder;
pub use spirv;
