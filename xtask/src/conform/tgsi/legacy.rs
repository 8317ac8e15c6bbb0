//! The 2009 format.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use tgsi::{ErrorKind, FloatStyle, Form, Shader, legacy::Mnemonics};

use super::{LIMITS, Tally, each_row, no_errors, read, same_text, same_tokens_again, tools};

#[derive(Deserialize)]
struct Row {
    path: String,
}

/// Tokens come back exactly, print as the era printed them, and upgrade to valid programs or are refused
/// by name.
pub(super) fn round_trips(corpus: &Path) -> Result<Tally> {
    let mut refusals = BTreeMap::<_, usize>::new();
    let mut tally = each_row(
        corpus,
        "legacy/manifest.tsv",
        |row: &Row| &row.path,
        |path, row| {
            let (tokens, shader) = read(&path.with_added_extension("tokens"), Form::LegacyTokens)?;
            same_tokens_again(&shader, &tokens)?;
            no_errors(&shader.check())?;
            let Shader::Legacy(program) = &shader else {
                bail!("read as a modern program")
            };

            let from_text = row.path.contains("mesa-7.6");
            let (_, listed) = read(&path.with_added_extension("dump"), Form::LegacyText)?;
            let listing = std::fs::read_to_string(path.with_added_extension("dump"))?;
            let mnemonics = if from_text {
                Mnemonics::Mesa76
            } else {
                Mnemonics::Gallium01
            };
            same_text(&program.to_text(FloatStyle::Exact, mnemonics), &listing)?;
            same_text(
                &listed.to_text(FloatStyle::Exact),
                &shader.to_text(FloatStyle::Exact),
            )?;
            if from_text {
                let (_, parsed) = read(&path.with_added_extension("tgsi"), Form::LegacyText)?;
                ensure!(parsed.to_bytes()? == tokens, "the text gives other tokens");
            }

            match program.upgrade().map_err(tgsi::Error::into_kind) {
                Err(ErrorKind::NotUpgradable(what)) => *refusals.entry(what).or_default() += 1,
                upgraded => no_errors(&tgsi::check(&tgsi::to_bytes(&upgraded?.to_tokens()?), &LIMITS))?,
            }
            Ok(())
        },
    )?;
    refusals
        .iter()
        .for_each(|(what, count)| tally.note(format!("{count} not upgraded because of {what}")));
    Ok(tally)
}

#[derive(Deserialize)]
struct Case {
    name: String,
    tokens: Vec<u32>,
    tolerance: f32,
    runs: Vec<Run>,
}

#[derive(Deserialize)]
struct Run {
    constants: Vec<[u32; 4]>,
    /// None if the fragment is discarded.
    expected: Option<[f32; 4]>,
}

/// Upgraded programs compute what the era's interpreter computed from the originals.
pub(super) fn upgrades(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for case in tools::read_jsonl::<Case>(&corpus.join("tgsi/exec/legacy.jsonl"))? {
        tally.record(&case.name, run(&case));
    }
    Ok(tally)
}

fn run(case: &Case) -> Result<()> {
    let translation = vsir::translate(&tgsi::to_bytes(&case.tokens), &vsir::Options::default())?;
    let shader = spirv_run::Shader::translated(&translation.spirv, &translation.interface)?;
    for Run { constants, expected } in &case.runs {
        let outcome = shader.run(&spirv_run::Job::new().resource("b0", constants.as_flattened()))?;
        let got = outcome
            .outputs
            .first()
            .context("there is no output")?
            .get::<f32>(0);
        let is_close =
            |(got, expected): (f32, f32)| (got - expected).abs() <= case.tolerance * expected.abs().max(1.0);
        let agrees = match (got.clone(), *expected) {
            (Some(got), Some(expected)) => got.into_iter().zip(expected).all(is_close),
            (got, expected) => got.is_none() && expected.is_none(),
        };
        ensure!(agrees, "got {got:?} for {expected:?}");
    }
    Ok(())
}
