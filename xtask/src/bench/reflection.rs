//! Reflection beside spirq, from a file's bytes to each entry point's resources and varyings.

use std::{hint::black_box, path::Path, time::Duration};

use anyhow::{Result, ensure};
use spirq::ReflectConfig;
use spirv_types::Module;

use super::{Benchmark, best_of};
use crate::workspace;

pub(super) const BENCHMARKS: &[Benchmark] = &[Benchmark {
    name: "reflection",
    run,
}];

const ROUNDS: usize = 60;
const BATCH: usize = 32;

fn ours(bytes: &[u8]) -> bool {
    black_box(Module::parse(bytes).and_then(|module| module.reflect()?.interfaces())).is_ok()
}

fn spirq(bytes: &[u8]) -> bool {
    black_box(ReflectConfig::new().spv(bytes).reflect()).is_ok()
}

fn run(corpus: &Path) -> Result<()> {
    let paths = workspace::files(&corpus.join("spirv/modules"), "spv")?;
    let mut modules = paths.iter().map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
    let we_take = modules.iter().filter(|bytes| ours(bytes)).count();

    // spirq panics on some modules.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    modules.retain(|bytes| ours(bytes) && std::panic::catch_unwind(|| spirq(bytes)).unwrap_or(false));
    std::panic::set_hook(hook);
    ensure!(!modules.is_empty(), "no module that both take");

    let megabytes = modules.iter().map(Vec::len).sum::<usize>() as f64 / 1e6;
    println!(
        "of {} modules we take {we_take}, and both take {} ({megabytes:.1} MB)",
        paths.len(),
        modules.len()
    );
    // Each batch keeps its own best time, since a short run is more often left undisturbed. A round goes
    // through all the modules, so that none is timed while it is still in the caches and the predictor.
    let mut times = [(); 2].map(|()| vec![Duration::MAX; modules.len().div_ceil(BATCH)]);
    for _ in 0..ROUNDS {
        for (times, reflect) in times.iter_mut().zip([ours, spirq]) {
            for (time, batch) in times.iter_mut().zip(modules.chunks(BATCH)) {
                *time = best_of(1, || batch.iter().filter(|bytes| reflect(bytes)).count()).min(*time);
            }
        }
    }
    let best = times.map(|times| times.into_iter().sum::<Duration>());
    for (name, time) in ["spirv-types", "spirq"].into_iter().zip(best) {
        let seconds = time.as_secs_f64();
        println!(
            "{name:12} {:7.2} us a module {:7.0} MB/s",
            seconds * 1e6 / modules.len() as f64,
            megabytes / seconds
        );
    }
    println!(
        "{:.1} times as fast",
        best[1].as_secs_f64() / best[0].as_secs_f64()
    );
    Ok(())
}
