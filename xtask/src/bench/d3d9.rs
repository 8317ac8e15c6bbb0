//! Translating, printing and assembling Direct3D 9 shaders.

use std::{fs, path::Path, time::Duration};

use anyhow::{Result, ensure};
use d3d9::{Assembly, Limits, ListingOptions, Shader};
use vsir::{Options, Translator};

use super::{Benchmark, best_of};
use crate::workspace;

pub(super) const BENCHMARKS: &[Benchmark] = &[Benchmark { name: "d3d9", run }];

const RUNS: usize = 12;

fn report<T, R>(what: &str, inputs: &[T], mut work: impl FnMut(&T) -> R) {
    let mut times: Vec<Duration> = inputs.iter().map(|input| best_of(RUNS, || work(input))).collect();
    times.sort();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    println!(
        "{what:<28} median {:.1?}, mean {mean:.1?}",
        times[times.len() / 2]
    );
}

fn run(corpus: &Path) -> Result<()> {
    let paths = workspace::files(&corpus.join("d3d9/shaders"), "d3dbc")?;
    let files: Vec<Vec<u8>> = paths.iter().map(fs::read).collect::<Result<_, _>>()?;
    ensure!(
        !files.is_empty(),
        "no Direct3D 9 shader under {}",
        corpus.display()
    );
    let shaders: Vec<Shader<'_>> = files
        .iter()
        .map(|bytes| Shader::new(bytes))
        .collect::<Result<_, _>>()?;

    let limits = Limits::DEFAULT;
    let options = Options::default();
    let mut translator = Translator::new(options.clone());
    let mut instructions = 0;
    let mut words = 0;
    let mut texts = Vec::new();
    for shader in &shaders {
        instructions += d3d9::reflect::Survey::of(shader, &limits)?.code.len();
        words += translator.translate(shader.bytes())?.spirv.len();
        texts.push(shader.to_text(ListingOptions::default(), &limits)?);
    }
    let each = words as f64 / instructions as f64;
    println!(
        "{} shaders, {instructions} instructions, {each:.1} words of SPIR-V for each",
        shaders.len()
    );

    report("translate, warm", &files, |bytes| translator.translate(bytes));
    report("translate, one call", &files, |bytes| {
        vsir::translate(bytes, &options)
    });
    report("print", &shaders, |shader| {
        shader.to_text(ListingOptions::default(), &limits)
    });
    report("assemble", &texts, |text| {
        Assembly::parse(text.as_bytes(), &limits)
    });
    report("check", &shaders, |shader| shader.check(&limits));
    Ok(())
}
