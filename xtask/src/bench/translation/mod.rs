//! Translation: beside vkd3d, from TGSI, in memory, and as shaders grow.

mod memory;
mod scaling;
mod vkd3d;

use std::{collections::BTreeMap, fs, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use shader_common::Stage;
use vsir::{Options, Translator};

use super::{Benchmark, best_of};
use crate::{conform::tools::read_tsv, workspace};

pub(super) const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "translate",
        run: beside_vkd3d,
    },
    Benchmark {
        name: "translate-tgsi",
        run: tgsi,
    },
    Benchmark {
        name: "memory",
        run: memory::run,
    },
    Benchmark {
        name: "scaling",
        run: |_| scaling::run(),
    },
];

const RUNS: usize = 25;

#[derive(Deserialize)]
struct Listed {
    file: String,
    instructions: usize,
}

#[derive(Deserialize)]
struct PeerResult {
    file: String,
    #[serde(rename = "vkd3d_1.2_status")]
    status: String,
}

/// One shader that both take; ours first in each pair.
struct Sample {
    times: [Duration; 2],
    words: [usize; 2],
    instructions: usize,
}

fn beside_vkd3d(corpus: &Path) -> Result<()> {
    let (folder, peer) = (corpus.join("dxbc"), vkd3d::Vkd3d::load()?);
    // The peer aborts on some shaders, and would take this process with it.
    let peers: Vec<PeerResult> = read_tsv(&folder.join("peers.tsv"))?;
    let is_safe = |file: &str| peers.iter().any(|row| row.file == file && row.status != "crash");
    let mut ours = Translator::new(Options::default());
    let mut stripped = Translator::new(Options {
        strip: true,
        ignore_checksum: true,
        ..Options::default()
    });
    let (mut stages, mut all_words, mut all_instructions) = (BTreeMap::<Stage, Vec<Sample>>::new(), 0, 0);
    for Listed { file, instructions } in read_tsv(&folder.join("manifest.tsv"))? {
        let bytes = fs::read(folder.join(&file)).with_context(|| file.clone())?;
        let Ok(translation) = stripped.translate(&bytes) else {
            continue;
        };
        (all_words, all_instructions) = (
            all_words + translation.spirv.len(),
            all_instructions + instructions,
        );
        let their_words = is_safe(&file).then(|| peer.translate(&bytes, true)).flatten();
        let (Some(their_words), Ok(_)) = (their_words, ours.translate(&bytes)) else {
            continue;
        };
        let times = [
            best_of(RUNS, || ours.translate(&bytes)),
            best_of(RUNS, || peer.translate(&bytes, false)),
        ];
        let sample = Sample {
            times,
            words: [translation.spirv.len(), their_words],
            instructions,
        };
        stages
            .entry(translation.interface.stage)
            .or_default()
            .push(sample);
    }
    ensure!(!stages.is_empty(), "no shader is taken by both");
    println!("stage    shaders  ours µs  vkd3d µs  total  median  our words  their words");
    stages
        .iter()
        .for_each(|(stage, samples)| report(stage.name(), &samples.iter().collect::<Vec<_>>()));
    report("all", &stages.values().flatten().collect::<Vec<_>>());
    println!(
        "all that we translate: {:.1} words per instruction",
        all_words as f64 / all_instructions as f64
    );
    Ok(())
}

fn report(name: &str, samples: &[&Sample]) {
    let [ours, theirs] = [0, 1].map(|who| {
        samples
            .iter()
            .map(|sample| sample.times[who].as_secs_f64() * 1e6)
            .sum::<f64>()
            / samples.len() as f64
    });
    let mut ratios: Vec<f64> = samples
        .iter()
        .map(|sample| sample.times[1].div_duration_f64(sample.times[0]))
        .collect();
    ratios.sort_by(f64::total_cmp);
    let instructions = samples.iter().map(|sample| sample.instructions).sum::<usize>() as f64;
    let [our_words, their_words] =
        [0, 1].map(|who| samples.iter().map(|sample| sample.words[who]).sum::<usize>() as f64 / instructions);
    let (count, total, median) = (samples.len(), theirs / ours, ratios[ratios.len() / 2]);
    println!(
        "{name:<8} {count:>7} {ours:>8.1} {theirs:>9.1} {total:>5.1}x {median:>6.1}x {our_words:>10.1} {their_words:>12.1}"
    );
}

fn tgsi(corpus: &Path) -> Result<()> {
    let (mut translator, mut times) = (Translator::new(Options::default()), Vec::new());
    for path in workspace::compiled_tgsi(corpus)? {
        let text = fs::read(path)?;
        if translator.translate(&text).is_ok() {
            times.push(best_of(RUNS, || translator.translate(&text)));
        }
    }
    ensure!(!times.is_empty(), "no TGSI shader translates");
    times.sort();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    println!(
        "{} shaders from text to SPIR-V: median {:.1?}, mean {mean:.1?}",
        times.len(),
        times[times.len() / 2]
    );
    Ok(())
}
