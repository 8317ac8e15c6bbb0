//! Direct3D's rules, for every front end that reads a container.
//!
//! Shader models 4 to 6 encode one pipeline in two ways. A front end decodes its own, and says what it
//! found in the terms of this module, which knows what Direct3D means by it. Nothing here reads a token.
//!
//! | Module | Rules |
//! |---|---|
//! | [`signature`] | A signature's elements become varyings, each at a Location or a built-in |
//! | [`system_values`] | Which built-in a system value is, in which stage |
//! | [`inputs`], [`outputs`] | Registers are read from their elements, and written through temporaries |
//! | `linking` | Stages join by register and lane; stream output |
//! | `sample_rate` | The position and the coverage of a shader that runs for each sample |
//! | [`hull`] | The entry point that runs a hull shader's phases |
//! | [`modes`] | Primitives, topologies and the tessellator's settings |
//! | [`resources`] | Counters, the formats of UAVs, and rasterizer-ordered views |
//! | [`formulas`] | Operations that take several of VSIR's |
//!
//! Each part owns its state, keeps its buffers between shaders, and is handed the [`Builder`] to write to.
//! A front end calls [`Varyings::reset`], [`Varyings::add`] for each element and [`Varyings::place`];
//! connects the registers that the code declares; and calls [`Varyings::copy_outputs`] wherever a vertex or
//! a pixel is done.
//!
//! [`Builder`]: crate::ir::Builder

pub(crate) mod formulas;
pub(crate) mod hull;
pub(crate) mod inputs;
mod linking;
pub(crate) mod modes;
pub(crate) mod outputs;
pub(crate) mod resources;
mod sample_rate;
pub(crate) mod signature;
pub(crate) mod system_values;
mod table;

use dxcontainer::{ChecksumState, Container};
use shader_common::Location;

pub(crate) use self::{
    hull::Hull,
    inputs::Fetch,
    resources::{Counters, Interlock},
    signature::{Bank, RegisterSet, Row, Varyings},
    system_values::SystemInput,
    table::Table,
};
use crate::{Error, ErrorKind, Options, Result};

/// Refuses a container that Direct3D would refuse. A checksum of zeros, or a bypass value, passes.
pub(crate) fn check_checksum(container: &Container<'_>, options: &Options) -> Result<()> {
    if !options.ignore_checksum && container.checksum_state() == ChecksumState::Wrong {
        let checksum = Location::byte(Container::MAGIC.len());
        return Err(Error::from(ErrorKind::Checksum).at(checksum));
    }
    Ok(())
}

/// The error for a number that an enumeration does not have.
#[cold]
pub(crate) fn unknown(what: &str, value: impl std::fmt::Display) -> Error {
    Error::invalid(format!("{value} is not {what}"))
}
