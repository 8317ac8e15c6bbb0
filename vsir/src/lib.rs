#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// A new operation must not compile until the passes and every back end have handled it.
#[warn(clippy::wildcard_enum_match_arm)]
mod back;
mod binding;
mod d3d9_options;
mod debugging;
mod error;
mod format;
mod front;
#[cfg(feature = "sm4")]
mod hlsl;
#[warn(clippy::wildcard_enum_match_arm)]
pub mod ir;
mod language;
mod options;
#[cfg(feature = "bincode")]
pub mod pack;
#[warn(clippy::wildcard_enum_match_arm)]
pub mod pass;
mod source;
#[cfg(feature = "wgsl")]
mod spirv_to_wgsl;
#[cfg_attr(
    not(any(feature = "sm4", feature = "tgsi")),
    allow(dead_code, reason = "Direct3D 9 has no stream output")
)]
mod stream_output;
mod target;
mod translator;

pub use d3d9_options::{D3d9Options, SamplerChoice};
pub use debugging::translate_for_debugging;
pub use error::{Error, ErrorKind, Result};
pub use format::{Foreign, Format};
#[cfg(feature = "sm4")]
pub use hlsl::translate_to_hlsl;
pub use language::Language;
pub use options::*;
pub use shader_common;
pub use source::{Source, WgslNeeds};
#[cfg(feature = "wgsl")]
pub use spirv_to_wgsl::{WgslError, spirv_to_wgsl};
pub use stream_output::{StreamOutput, StreamOutputEntry};
pub use target::Target;
pub use translator::{Translation, Translator, compile, compile_to_wgsl, lift, translate, translate_to_wgsl};
