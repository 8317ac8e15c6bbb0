#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod binding_type;
mod bindings;
mod driver;
mod error;
mod filtering;
mod layout;
mod needs;
mod program;
mod shaders;
mod vertex;

pub use bindings::{BindGroups, Bindings, Key};
pub use driver::{DriverValues, Word};
pub use error::{Error, Result};
pub use layout::{Layout, Slot};
pub use program::Program;
pub use shaders::Shaders;
pub use vertex::VertexLayout;
pub use vsir::{self, Options, shader_common};
