//! Runs every vertex, pixel and compute shader of the corpus with no job, and then with the job that it prints.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use shader_common::Stage;
use toolkit::{
    run::{Runner, read_job, write_job},
    spirv_run::{Job, Kind, Options},
};

use super::Tally;
use crate::workspace;

/// Many shaders loop for ever on zeros. The suite is not about how long that may take.
const MOST_STEPS: u64 = 200_000;
/// The share of shaders that must give a result, in percent.
const LEAST_PERCENT: usize = 98;

pub(super) fn run(corpus: &Path) -> Result<Tally> {
    let mut files = [
        workspace::compiled_dxbc(corpus)?,
        workspace::compiled_tgsi(corpus)?,
    ]
    .concat();
    for folder in ["d3d9/shaders", "dxil/dxil", "spirv/modules"] {
        let found = walkdir::WalkDir::new(corpus.join(folder))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        files.extend(
            found
                .filter(|entry| entry.file_type().is_file())
                .map(walkdir::DirEntry::into_path),
        );
    }
    let is_sample = std::env::var_os("CI").is_some();
    let files: Vec<&PathBuf> = files.iter().step_by(if is_sample { 4 } else { 1 }).collect();
    let verdicts: Vec<_> = files
        .par_iter()
        .filter_map(|file| Some((file, judge(&std::fs::read(file).ok()?)?)))
        .collect();

    let mut tally = Tally::default();
    let mut refusals = std::collections::BTreeMap::<String, usize>::new();
    let all = verdicts.len();
    for (file, verdict) in verdicts {
        match verdict {
            Verdict::Ran(result) => tally.record(file.display(), result),
            Verdict::Refused(why) => *refusals.entry(why).or_default() += 1,
        }
    }
    let results = all - refusals.values().sum::<usize>();
    refusals
        .iter()
        .for_each(|(why, count)| tally.note(format_args!("{count:>4} refused: {why}")));
    tally.note(format_args!("{results} of {all} give a result"));
    let is_enough = || {
        ensure!(
            100 * results >= LEAST_PERCENT * all,
            "fewer than {LEAST_PERCENT}% give a result"
        );
        Ok(())
    };
    tally.record("the share", is_enough());
    Ok(tally)
}

enum Verdict {
    Ran(Result<()>),
    /// The message, without the names and numbers in it.
    Refused(String),
}

/// `None` for a file that holds no single shader of these stages.
fn judge(bytes: &[u8]) -> Option<Verdict> {
    let inspection = serde_json::to_value(toolkit::inspect(bytes).ok()?).ok()?;
    let [interface] = &inspection["interfaces"].as_array()?[..] else {
        return None;
    };
    Stage::from_name(interface["stage"].as_str()?)
        .filter(|stage| matches!(stage, Stage::Vertex | Stage::Pixel | Stage::Compute))?;

    let mut options = Options::default();
    options.max_steps = MOST_STEPS;
    let lenient = vsir::Options {
        ignore_checksum: true,
        ..Default::default()
    };
    let ran =
        Runner::new(bytes, &lenient).and_then(|runner| Ok((runner.run(&Job::new(), &options)?, runner)));
    Some(match ran {
        Ok((finished, runner)) => Verdict::Ran(reruns(&runner, &finished.outcome, &options)),
        Err(error) => {
            let outside_names = error
                .message()
                .split('`')
                .step_by(2)
                .collect::<Vec<_>>()
                .join("_");
            Verdict::Refused(outside_names.replace(|letter: char| letter.is_ascii_digit(), "#"))
        }
    })
}

/// The printed job must read back, and leave the same bytes in the resources.
fn reruns(runner: &Runner, first: &toolkit::spirv_run::Outcome, options: &Options) -> Result<()> {
    let text = write_job(&runner.complete(&Job::new())?)?;
    let job = read_job(text.as_bytes(), &mut |_| Err(std::io::ErrorKind::NotFound.into()))?;
    let second = runner.run(&job, options)?.outcome;
    // A pixel shader's default inputs are interpolated in another way than the same values in a job.
    let is_comparable =
        first.stage != Stage::Pixel && first.reports.iter().all(|report| report.kind != Kind::StepLimit);
    let bytes = |outcome: &toolkit::spirv_run::Outcome| {
        outcome.resources.first().map(|resource| resource.bytes.clone())
    };
    ensure!(
        !is_comparable || (first.outputs == second.outputs && bytes(first) == bytes(&second)),
        "the printed job gives another result"
    );
    Ok(())
}
