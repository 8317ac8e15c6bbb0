//! WGSL beside our SPIR-V, and beside that SPIR-V sent through naga.

use std::{fs, path::Path, time::Duration};

use anyhow::{Result, ensure};
use vsir::{Options, Target, Translator};

use super::{Benchmark, best_of};
use crate::workspace;

pub(super) const BENCHMARKS: &[Benchmark] = &[Benchmark { name: "wgsl", run }];

const RUNS: usize = 15;

fn run(corpus: &Path) -> Result<()> {
    let sources = [
        ("dxbc", workspace::compiled_dxbc(corpus)?),
        ("dxil", workspace::files(&corpus.join("dxil/dxil"), "dxil")?),
        ("d3d9", workspace::files(&corpus.join("d3d9/shaders"), "d3dbc")?),
        ("tgsi", workspace::compiled_tgsi(corpus)?),
    ];
    let mut translator = Translator::new(Options::new(Target::Wgpu));
    println!("source  shaders  WGSL µs  SPIR-V µs  total  median  through naga µs");
    for (name, files) in sources {
        let mut samples = Vec::new();
        for path in files {
            let bytes = fs::read(path)?;
            let (Ok(translation), Ok(_)) =
                (translator.translate(&bytes), translator.translate_to_wgsl(&bytes))
            else {
                continue;
            };
            let wgsl = best_of(RUNS, || translator.translate_to_wgsl(&bytes));
            let spirv = best_of(RUNS, || translator.translate(&bytes));
            samples.push([wgsl, spirv, spirv + best_of(3, || translation.to_wgsl())]);
        }
        ensure!(!samples.is_empty(), "no {name} shader translates both ways");
        report(name, &samples);
    }
    Ok(())
}

fn report(name: &str, samples: &[[Duration; 3]]) {
    let count = samples.len();
    let mean = |way: usize| {
        samples
            .iter()
            .map(|times| times[way].as_secs_f64() * 1e6)
            .sum::<f64>()
            / count as f64
    };
    let [wgsl, spirv, naga] = [0, 1, 2].map(mean);
    let mut ratios: Vec<f64> = samples
        .iter()
        .map(|[wgsl, spirv, _]| wgsl.div_duration_f64(*spirv))
        .collect();
    ratios.sort_by(f64::total_cmp);
    let (total, median) = (wgsl / spirv, ratios[count / 2]);
    println!("{name:<7} {count:>7} {wgsl:>8.1} {spirv:>10.1} {total:>5.1}x {median:>6.1}x {naga:>16.0}");
}
