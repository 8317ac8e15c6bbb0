//! The conformance suites: whole corpora, judged by outside tools.

mod builtins;
mod container;
mod d3d9;
mod dxil;
mod hlsl;
mod lavapipe;
mod limits;
mod manual;
pub mod mutations;
mod packs;
mod pipelines;
mod refusals;
mod runner;
pub mod running;
mod sm4;
mod spirv;
mod tally;
mod tgsi;
pub mod tools;
mod translation;
mod wgsl;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use tally::Tally;

use crate::workspace;

/// A check of one part of a corpus. It reads only its own files there, and asserts no fixed count.
struct Suite {
    name: &'static str,
    run: fn(corpus: &Path) -> Result<Tally>,
}

const SUITES: &[&[Suite]] = &[
    container::SUITES,
    sm4::SUITES,
    d3d9::SUITES,
    spirv::SUITES,
    builtins::SUITES,
    tgsi::SUITES,
    translation::SUITES,
    dxil::SUITES,
    wgsl::SUITES,
    hlsl::SUITES,
    pipelines::SUITES,
    running::SUITES,
    packs::SUITES,
    mutations::SUITES,
    limits::SUITES,
    manual::SUITES,
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The suites; all by default.
    suites: Vec<String>,
    /// Leave this suite out.
    #[arg(long, value_name = "SUITE")]
    skip: Vec<String>,
    /// Write each suite's list of refusals anew. Read the diff before you commit it.
    #[arg(long)]
    accept_refusals: bool,
    /// A folder that is laid out like the corpus.
    #[arg(long, value_name = "DIR", default_value_os_t = workspace::default_corpus())]
    corpus: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let all = || SUITES.iter().copied().flatten();
    let names: Vec<_> = all().map(|suite| suite.name).collect();
    for name in arguments.suites.iter().chain(&arguments.skip) {
        ensure!(
            names.contains(&name.as_str()),
            "no suite is called {name}: there are {}",
            names.join(", ")
        );
    }
    let is_in = |list: &[String], suite: &Suite| list.iter().any(|name| name == suite.name);
    let chosen = all()
        .filter(|suite| arguments.suites.is_empty() || is_in(&arguments.suites, suite))
        .filter(|suite| !is_in(&arguments.skip, suite));

    let mut failed = Vec::new();
    for suite in chosen {
        let start = Instant::now();
        let mut tally = (suite.run)(&arguments.corpus).with_context(|| format!("suite {}", suite.name))?;
        if arguments.accept_refusals {
            refusals::accept(suite.name, &arguments.corpus, &tally)?;
        }
        refusals::compare(suite.name, &arguments.corpus, &mut tally)?;
        tally.print(suite.name, start.elapsed());
        if !tally.is_success() {
            failed.push(suite.name);
        }
    }
    ensure!(
        failed.is_empty(),
        "these suites failed or found no case: {}",
        failed.join(", ")
    );
    Ok(())
}
