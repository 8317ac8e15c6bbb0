#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// A format is a variant of `Kind`. A verb is a module that matches on it, and calls the format's crate.
mod assemble;
mod bitcode;
mod c_array;
mod check;
pub mod diff;
mod direct3d9;
mod disassemble;
mod dump;
mod edit;
mod error;
pub mod inspect;
pub mod json;
mod kind;
mod layout;
mod members;
mod root_signature;
pub mod run;
mod scan;
mod source;
mod translate;
mod warned;

pub use assemble::{assemble, assemble_into};
pub use check::{CheckOptions, Verdict, check};
pub use disassemble::{DisassembleOptions, View, disassemble};
pub use dump::{build, dump};
pub use edit::{edit, part_data};
pub use error::{Error, ErrorKind, Result};
pub use inspect::{Inspection, inspect};
pub use kind::{Format, Kind};
pub use layout::{BlockValue, Layout, LayoutOptions, layout, read_block, rust_structs};
pub use members::{Member, members};
pub use root_signature::{Packaging, root_signature, write_root_signature};
pub use run::run;
pub use scan::{Find, scan};
pub use source::Source;
pub use translate::{Code, Language, Translation, Translator, is_translatable, stage_interface};
pub use warned::Warned;
pub use {d3d9, dxcontainer, shader_common, spirv_run, spirv_types, tgsi, vsir};
