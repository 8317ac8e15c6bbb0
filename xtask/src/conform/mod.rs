//! The conformance suites: whole corpora, judged by outside tools.

mod builtins;
mod container;
mod limits;
pub mod mutations;
mod packs;
mod pipelines;
mod sm4;
mod spirv;
mod tally;
mod tgsi;
pub mod tools;
mod translation;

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
    spirv::SUITES,
    builtins::SUITES,
    tgsi::SUITES,
    translation::SUITES,
    pipelines::SUITES,
    packs::SUITES,
    mutations::SUITES,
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
    let chosen: Vec<_> = all()
        .filter(|s| arguments.suite.as_ref().is_none_or(|name| name == s.name))
        .collect();
    ensure!(
        !chosen.is_empty(),
        "the suites are: {}",
        all().map(|s| s.name).collect::<Vec<_>>().join(", ")
    );

    let mut failed = Vec::new();
    for suite in chosen {
        let start = Instant::now();
        let tally = (suite.run)(&arguments.corpus).with_context(|| format!("suite {}", suite.name))?;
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
