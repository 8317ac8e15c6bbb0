//! Runs translated cases and scenes on lavapipe, through the corpus's own runner.

use std::{collections::BTreeMap, path::PathBuf, process::Command};

use anyhow::{Context, Result, anyhow, ensure};
use vsir::Target;

use super::{Tally, lavapipe::Lavapipe};
use crate::workspace;

/// Cases that are known to differ.
pub struct Exception {
    /// What each one's line in the report contains.
    pub pieces: &'static [&'static str],
    pub why: &'static str,
}

/// On any device but the one that recorded the scenes.
pub const XENIAS_RACE: Exception = Exception {
    pieces: &["xenia-texture_load_", ": u0:"],
    why: "invocations race on a buffer, and the scene has the order of Mesa 22.3's lavapipe",
};

/// Runs the `.jsonl` files. For wgpu, each module goes through naga first.
pub fn run(files: &[PathBuf], target: Target, driver: Lavapipe, exceptions: &[Exception]) -> Result<Tally> {
    let mut runner = Command::new("python3");
    runner.arg(workspace::shared().join("tools/run_shaders.py"));
    runner.arg("--shaderlith").arg(workspace::command()?);
    runner.args(["--target", target.name()]).args(files);
    if target == Target::Wgpu {
        runner.env("XTASK", std::env::current_exe()?);
        runner.args(["--post", r#""$XTASK" naga {in} {out}"#]);
    }
    driver.select(&mut runner)?;
    judge(&mut runner, exceptions)
}

/// Reads the report of any of the corpus's runners: a line for each case that did not pass, then the counts.
pub fn judge(runner: &mut Command, exceptions: &[Exception]) -> Result<Tally> {
    let output = runner.output().context("cannot start python3")?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "the runner failed: {said}"
    );

    let report = String::from_utf8_lossy(&output.stdout);
    let mut lines = report.lines();
    let totals = lines
        .next_back()
        .with_context(|| format!("the runner printed nothing: {said}"))?;
    let passed = totals.split(' ').next().unwrap_or_default();
    let mut tally = Tally::default();
    tally.add_passed(passed.parse().with_context(|| totals.to_owned())?);

    let mut excepted = BTreeMap::<_, usize>::new();
    for line in lines {
        let is_this = |exception: &&Exception| exception.pieces.iter().all(|piece| line.contains(piece));
        if let Some((shader, reason)) = refusal(line) {
            tally.refused(shader, reason);
        } else if let Some(exception) = exceptions.iter().find(is_this) {
            *excepted.entry(exception.why).or_default() += 1;
        } else {
            tally.record("case", Err(anyhow!("{line}")));
        }
    }
    for (why, count) in excepted {
        tally.note(format_args!("{count} excepted: {why}"));
    }
    Ok(tally)
}

/// Ends the name of a temporary file of cases. A shader whose text is in one has no lasting place, so its id names it.
pub(super) const SAMPLE_SUFFIX: &str = ".sample.jsonl";

/// The shader and the translator's message in `UNTRANSLATED case shader: message`, where the runner for Vulkan
/// puts that in `no output (...)`. A crash leaves no message of the translator's, and is no refusal.
fn refusal(line: &str) -> Option<(&str, &str)> {
    let (case, said) = line.strip_prefix("UNTRANSLATED ")?.split_once(": ")?;
    let (id, shader) = case.rsplit_once(' ')?;
    let shader = if shader.contains(SAMPLE_SUFFIX) {
        id
    } else {
        shader
    };
    let message = match said.strip_prefix("no output") {
        Some(rest) => rest
            .strip_prefix(" (")
            .map(|it| it.strip_suffix(')').unwrap_or(it))?,
        None => Some(said).filter(|it| {
            ["cannot express", "set the option", "cannot be translated"]
                .iter()
                .any(|words| it.contains(words))
        })?,
    };
    let is_located = message.starts_with("byte ") || message.starts_with("line ");
    let message = if is_located {
        message.split_once(": ")?.1
    } else {
        message
    };
    Some((shader, message.split(" (at ").next()?))
}
