//! Parsing and printing the TGSI text that compilers made.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use tgsi::{FloatStyle, Limits, Program};

use super::{Benchmark, best_of};
use crate::workspace;

pub(super) const BENCHMARKS: &[Benchmark] = &[Benchmark {
    name: "tgsi-text",
    run,
}];

const RUNS: usize = 15;

fn run(corpus: &Path) -> Result<()> {
    let texts = texts(corpus)?;
    let limits = Limits::default();
    let programs = texts
        .iter()
        .map(|text| tgsi::parse_text(text, &limits))
        .collect::<Result<Vec<_>, _>>()?;
    let bytes: usize = texts.iter().map(String::len).sum();
    println!("{} shaders, {bytes} bytes of text", texts.len());

    let report = |what: &str, mut times: Vec<Duration>| {
        times.sort();
        let rate = bytes as f64 / times.iter().sum::<Duration>().as_secs_f64() / 1e6;
        println!(
            "{what:<28} {rate:>6.0} MB/s, median {:.1?}",
            times[times.len() / 2]
        );
    };
    let mut reused = Program::default();
    report(
        "parse",
        texts
            .iter()
            .map(|text| best_of(RUNS, || tgsi::parse_text(text, &limits)))
            .collect(),
    );
    report(
        "load into a reused program",
        texts
            .iter()
            .map(|text| best_of(RUNS, || reused.load(text.as_bytes(), &limits)))
            .collect(),
    );
    report(
        "print",
        programs
            .iter()
            .map(|program| best_of(RUNS, || program.to_text(FloatStyle::Exact)))
            .collect(),
    );
    report(
        "check",
        programs
            .iter()
            .map(|program| best_of(RUNS, || program.check()))
            .collect(),
    );
    report(
        "recognise",
        texts
            .iter()
            .map(|text| best_of(RUNS, || tgsi::recognize(text.as_bytes())))
            .collect(),
    );
    Ok(())
}

fn texts(corpus: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for path in workspace::compiled_tgsi(corpus)? {
        texts.push(std::fs::read_to_string(&path).with_context(|| path.display().to_string())?);
    }
    ensure!(!texts.is_empty(), "no TGSI text under {}", corpus.display());
    Ok(texts)
}
