//! How fast `scan` goes through inputs of several kinds.

use std::{fs, path::Path};

use anyhow::{Result, ensure};
use dxcontainer::scan::scan;

use super::{Benchmark, best_of};
use crate::workspace;

pub(super) const BENCHMARKS: &[Benchmark] = &[Benchmark { name: "scan", run }];

const INPUT_BYTES: usize = 128 << 20;
const NOISE_BETWEEN_SHADERS: usize = 256 << 10;
const RUNS: usize = 5;

fn run(corpus: &Path) -> Result<()> {
    let load = |folder: &str, extension| -> Result<Vec<Vec<u8>>> {
        let paths = workspace::files(&corpus.join(folder), extension)?;
        ensure!(!paths.is_empty(), "no shader under {folder}");
        Ok(paths.iter().map(fs::read).collect::<Result<_, _>>()?)
    };
    let (containers, modules) = (load("dxbc/dxbc", "dxbc")?, load("spirv", "spv")?);
    let mut noise = vec![0; INPUT_BYTES];
    fastrand::Rng::with_seed(4).fill(&mut noise);
    measure("noise", &noise);

    let shaders = containers
        .iter()
        .zip(&modules)
        .flat_map(|(container, module)| [container, module]);
    for (room, shader) in noise.chunks_mut(NOISE_BETWEEN_SHADERS + 1).zip(shaders.cycle()) {
        room.iter_mut().zip(shader).for_each(|(slot, &byte)| *slot = byte);
    }
    measure("shaders in noise", &noise);

    let repeated = |unit: &[u8]| unit.repeat(INPUT_BYTES / unit.len() + 1);
    measure("zeros", &repeated(&[0]));
    measure("containers alone", &repeated(&containers.concat()));
    measure("modules alone", &repeated(&modules.concat()));
    measure("broken headers alone", &repeated(&containers[0][..40]));
    Ok(())
}

fn measure(name: &str, input: &[u8]) {
    let speed = |time: std::time::Duration| input.len() as f64 / time.as_secs_f64() / 1e9;
    let ours = speed(best_of(RUNS, || scan(input).count()));
    println!("{name:<22} {ours:6.2} GB/s, {} finds", scan(input).count());
}
