//! DXIL to SPIR-V, beside the times that the corpus records for its peers.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use vsir::{Options, Translator};

use super::{Benchmark, best_of};
use crate::conform::tools::read_tsv;

pub(super) const BENCHMARKS: &[Benchmark] = &[Benchmark {
    name: "translate-dxil",
    run,
}];

const RUNS: usize = 25;
/// From this many instructions on, the fixed costs no longer matter.
const LARGE: usize = 300;

#[derive(Deserialize)]
struct Listed {
    file: String,
    instructions: usize,
}

#[derive(Deserialize)]
struct PeerResult {
    file: String,
    peer: String,
    status: String,
    microseconds: Option<f64>,
}

fn run(corpus: &Path) -> Result<()> {
    let folder = corpus.join("dxil");
    let mut translator = Translator::new(Options::default());
    let mut ours = Vec::new();
    for listed in read_tsv::<Listed>(&folder.join("manifest.tsv"))? {
        let bytes = fs::read(folder.join(&listed.file)).with_context(|| listed.file.clone())?;
        if translator.translate(&bytes).is_ok() {
            ours.push((
                listed,
                best_of(RUNS, || translator.translate(&bytes)).as_secs_f64() * 1e6,
            ));
        }
    }
    ensure!(!ours.is_empty(), "no shader translates");

    let peers: Vec<PeerResult> = read_tsv(&folder.join("peers.tsv"))?;
    println!("The peers' times are recorded ones, from another run.");
    println!("beside      shaders  median µs: ours  theirs   ns per instruction: ours  theirs");
    for peer in ["dxil-spirv", "vkd3d-2.0"] {
        let theirs = |file: &str| {
            peers
                .iter()
                .find(|row| row.file == file && row.peer == peer && row.status == "valid")?
                .microseconds
        };
        let both: Vec<_> = ours
            .iter()
            .filter_map(|(listed, time)| Some((listed.instructions, [*time, theirs(&listed.file)?])))
            .collect();
        let [[our_median, our_rate], [their_median, their_rate]] = [0, 1].map(|who| figures(&both, who));
        println!(
            "{peer:<11} {:>7} {our_median:>16.1} {their_median:>7.1} {our_rate:>26.0} {their_rate:>7.0}",
            both.len()
        );
    }
    Ok(())
}

/// The median in microseconds, and the large shaders' nanoseconds per instruction.
fn figures(samples: &[(usize, [f64; 2])], who: usize) -> [f64; 2] {
    let mut times: Vec<f64> = samples.iter().map(|(_, times)| times[who]).collect();
    times.sort_by(f64::total_cmp);
    let large = samples.iter().filter(|(instructions, _)| *instructions >= LARGE);
    let instructions: usize = large.clone().map(|(instructions, _)| instructions).sum();
    let total: f64 = large.map(|(_, times)| times[who]).sum();
    [
        times.get(times.len() / 2).copied().unwrap_or(f64::NAN),
        total * 1e3 / instructions as f64,
    ]
}
