//! The conformance suites: whole corpora, judged by outside tools.

#[cfg(feature = "spirv-types")]
mod builtins;
#[cfg(feature = "dxcontainer")]
mod container;
#[cfg(feature = "vsir")]
mod limits;
#[cfg(feature = "vsir")]
pub mod mutations;
#[cfg(feature = "vsir")]
mod packs;
#[cfg(feature = "vsir")]
mod pipelines;
#[cfg(feature = "dxcontainer")]
mod sm4;
#[cfg(feature = "spirv-types")]
mod spirv;
mod tally;
#[cfg(feature = "tgsi")]
mod tgsi;
pub mod tools;
#[cfg(feature = "vsir")]
mod translation;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tally::Tally;

use crate::workspace;

/// A check of one part of a corpus. It reads only its own files there, and asserts no fixed count.
struct Suite {
    name: &'static str,
    run: fn(corpus: &Path) -> Result<Tally>,
}

const SUITES: &[&[Suite]] = &[
    #[cfg(feature = "dxcontainer")]
    container::SUITES,
    #[cfg(feature = "dxcontainer")]
    sm4::SUITES,
    #[cfg(feature = "spirv-types")]
    spirv::SUITES,
    #[cfg(feature = "spirv-types")]
    builtins::SUITES,
    #[cfg(feature = "tgsi")]
    tgsi::SUITES,
    #[cfg(feature = "vsir")]
    translation::SUITES,
    #[cfg(feature = "vsir")]
    pipelines::SUITES,
    #[cfg(feature = "vsir")]
    packs::SUITES,
    #[cfg(feature = "vsir")]
    mutations::SUITES,
    #[cfg(feature = "vsir")]
    limits::SUITES,
];

#[derive(clap::Args)]
pub struct Arguments {
    /// One suite; all by default.
    suite: Option<String>,
    /// A folder that is laid out like the corpus.
    #[arg(long, value_name = "DIR", default_value_os_t = workspace::default_corpus())]
    corpus: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let all = || SUITES.iter().copied().flatten();
    let chosen: Vec<_> =
        all().filter(|s| arguments.suite.as_ref().is_none_or(|name| name == s.name)).collect();
    ensure!(!chosen.is_empty(), "the suites are: {}", all().map(|s| s.name).collect::<Vec<_>>().join(", "));

    let mut failed = Vec::new();
    for suite in chosen {
        let tally = (suite.run)(&arguments.corpus).with_context(|| format!("suite {}", suite.name))?;
        tally.print(suite.name);
        if !tally.is_success() {
            failed.push(suite.name);
        }
    }
    ensure!(failed.is_empty(), "these suites failed or found no case: {}", failed.join(", "));
    Ok(())
}
