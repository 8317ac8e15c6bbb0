//! The suites of `spirv-types`, over the corpus's `spirv` folder.

mod cross;
mod grammar;
mod layouts;
mod reflection;
mod round_trip;
mod rust;
mod talvos;

use std::path::Path;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use spirv_types::Module;

use super::Suite;

pub(super) const SUITES: &[Suite] = &[
    Suite {
        name: "layouts",
        run: layouts::run,
    },
    Suite {
        name: "spirv-reflection",
        run: reflection::run,
    },
    Suite {
        name: "spirv-big-endian",
        run: reflection::big_endian,
    },
    Suite {
        name: "spirv-cross",
        run: cross::run,
    },
    Suite {
        name: "spirv-talvos",
        run: talvos::run,
    },
    Suite {
        name: "spirv-rust",
        run: rust::run,
    },
    Suite {
        name: "spirv-round-trip",
        run: round_trip::run,
    },
    Suite {
        name: "spirv-check",
        run: round_trip::check,
    },
    Suite {
        name: "spirv-grammar",
        run: grammar::run,
    },
];

fn read_module(path: &Path) -> Result<Module<'static>> {
    Ok(Module::parse(
        &std::fs::read(path).with_context(|| path.display().to_string())?,
    )?)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let name = || path.display().to_string();
    serde_json::from_slice(&std::fs::read(path).with_context(name)?).with_context(name)
}

fn same<T: PartialEq + std::fmt::Debug>(what: &str, ours: T, expected: T) -> Result<()> {
    anyhow::ensure!(ours == expected, "{what} is {ours:?}, not {expected:?}");
    Ok(())
}
