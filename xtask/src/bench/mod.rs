//! Our speed beside the peers', in one process and on one core.

mod d3d9;
mod dxil;
mod folder;
mod reflection;
mod running;
mod scan;
mod tgsi;
mod translation;
mod verbs;
mod wgsl;

use std::{
    hint::black_box,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use crate::workspace;

struct Benchmark {
    name: &'static str,
    run: fn(corpus: &Path) -> Result<()>,
}

const BENCHMARKS: &[&[Benchmark]] = &[
    translation::BENCHMARKS,
    dxil::BENCHMARKS,
    wgsl::BENCHMARKS,
    reflection::BENCHMARKS,
    d3d9::BENCHMARKS,
    tgsi::BENCHMARKS,
    scan::BENCHMARKS,
    verbs::BENCHMARKS,
    folder::BENCHMARKS,
    running::BENCHMARKS,
];

#[derive(clap::Args)]
pub struct Arguments {
    /// One benchmark; all by default.
    benchmark: Option<String>,
    /// A folder that is laid out like the corpus.
    #[arg(long, value_name = "DIR", default_value_os_t = workspace::default_corpus())]
    corpus: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    // With backtraces on, a peer pays for one at each error that it makes and drops.
    if cfg!(debug_assertions) || std::env::var("RUST_BACKTRACE").as_deref() != Ok("0") {
        let mut optimised = workspace::cargo();
        optimised.args([
            "run",
            "--quiet",
            "--release",
            "--package",
            "xtask",
            "--",
            "bench",
            "--corpus",
        ]);
        optimised.env("RUST_BACKTRACE", "0");
        return workspace::run(
            optimised
                .arg(std::path::absolute(&arguments.corpus)?)
                .args(&arguments.benchmark),
        );
    }
    let all = || BENCHMARKS.iter().copied().flatten();
    let chosen: Vec<_> = all()
        .filter(|b| arguments.benchmark.as_ref().is_none_or(|name| name == b.name))
        .collect();
    ensure!(
        !chosen.is_empty(),
        "the benchmarks are: {}",
        all().map(|b| b.name).collect::<Vec<_>>().join(", ")
    );
    chosen.iter().try_for_each(|benchmark| {
        println!("== {}", benchmark.name);
        (benchmark.run)(&arguments.corpus).context(benchmark.name)
    })
}

/// The shortest of several runs: the one that other programs disturbed least.
fn best_of<T>(runs: usize, mut work: impl FnMut() -> T) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    // This program's allocator counts, which a user's does not, and which a peer in C would be spared.
    let mut best = Duration::ZERO;
    allocation_counter::opt_out(|| best = (0..runs).map(timed).min().unwrap_or_default());
    best
}
