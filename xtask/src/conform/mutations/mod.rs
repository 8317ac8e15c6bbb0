//! Mutated corpus files give no panic, no hang and no invalid SPIR-V or WGSL.
//!
//! | Variable | Sets |
//! |---|---|
//! | `SHADERLITH_MUTATIONS` | How many cases there are, shared evenly among the formats |
//! | `SHADERLITH_FORMATS` | Which formats, with commas between them |
//! | `SHADERLITH_SEED` | Which cases: each depends on the seed, its format and its number alone |

mod cases;
pub mod judge;

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use harness::Format;
use rayon::prelude::*;

use self::{cases::Cases, judge::Judge};
use super::{Suite, Tally};
use crate::workspace;

pub(super) const SUITES: &[Suite] = &[Suite {
    name: "mutations",
    run,
}];

/// About half a minute on two cores.
const QUICK_SHARE: u64 = if cfg!(debug_assertions) { 2100 } else { 21_000 };

fn number(variable: &str, default: u64) -> Result<u64> {
    env::var(variable).map_or(Ok(default), |value| value.parse().context(variable.to_owned()))
}

fn formats() -> Result<Vec<Format>> {
    let Ok(names) = env::var("SHADERLITH_FORMATS") else {
        return Ok(Format::ALL.to_vec());
    };
    names.split(',').map(judge::format_named).collect()
}

fn run(corpus: &Path) -> Result<Tally> {
    let (formats, seed) = (formats()?, number("SHADERLITH_SEED", 0)?);
    let count = number("SHADERLITH_MUTATIONS", QUICK_SHARE)?.div_ceil(formats.len() as u64);
    let folder = workspace::root().join("target/mutations");
    fs::create_dir_all(&folder)?;

    judge::capture_panics();
    let (mut tally, judge) = (Tally::default(), Judge::default());
    for format in formats {
        let cases = Cases::new(corpus, format, seed)?;
        let one = |number| {
            // Saved first, so that it is there after a stack overflow or a hang too.
            let (input, path) = (
                cases.make(number)?,
                folder.join(format!("{format}-{seed}-{number}")),
            );
            fs::write(&path, &input)?;
            let verdict = judge
                .run(format, Arc::from(input))
                .with_context(|| path.display().to_string())?;
            if verdict.fault.is_none() {
                fs::remove_file(&path)?;
            }
            Ok((path, verdict))
        };
        let verdicts = (0..count).into_par_iter().map(one).collect::<Result<Vec<_>>>()?;
        report(format, verdicts, &mut tally);
    }
    tally.note(format_args!(
        "{} different outputs were validated",
        judge.validated()
    ));
    Ok(tally)
}

fn report(format: Format, verdicts: Vec<(PathBuf, judge::Verdict)>, tally: &mut Tally) {
    let all = || verdicts.iter().map(|(_, verdict)| verdict);
    tally.note(format_args!(
        "{format}: {} cases, {} translated; at most {:.2} s and {} MiB",
        verdicts.len(),
        all().filter(|it| it.is_translated).count(),
        all()
            .map(|it| it.time)
            .max()
            .unwrap_or(Duration::ZERO)
            .as_secs_f64(),
        all().map(|it| it.peak_bytes).max().unwrap_or(0).div_ceil(1 << 20),
    ));
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for (path, verdict) in verdicts {
        match verdict.fault {
            Some(fault) => kinds
                .entry(kind_of(&fault))
                .or_default()
                .push((verdict.input_bytes, path, fault)),
            None => tally.record(format, Ok(())),
        }
    }
    for cases in kinds.into_values() {
        let count = cases.len();
        if let Some((_, smallest, fault)) = cases.into_iter().min() {
            tally.record(
                format_args!("{count} like {}", smallest.display()),
                Err(anyhow!(fault)),
            );
        }
    }
}

/// What faults with one cause have in common: the place of a panic, or the start of a message without numbers.
fn kind_of(fault: &str) -> String {
    match fault
        .strip_prefix(judge::PANIC)
        .and_then(|rest| rest.split_once(": "))
    {
        Some((place, message)) => place.chars().chain(letters(message).take(40)).collect(),
        None => letters(fault.split_once(": ").map_or(fault, |(_target, rest)| rest))
            .take(70)
            .collect(),
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    // What is quoted comes from the input.
    text.split(['`', '"', '\''])
        .step_by(2)
        .flat_map(str::chars)
        .filter(char::is_ascii_alphabetic)
}
