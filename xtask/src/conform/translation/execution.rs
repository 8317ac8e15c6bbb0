//! Runs the translated cases and scenes on lavapipe, through the corpus's own runner.

use std::{path::Path, process::Command};

use anyhow::{Context, Result, anyhow, ensure};
use vsir::Target;

use crate::{conform::Tally, workspace};

/// The one shader whose results differ on wgpu, where a constant buffer ends at its declared size.
const PAST_DECLARED_SIZE: &str = "/cb_past_declared_size.dxbc: u0:";

pub(super) fn run(corpus: &Path, target: Target) -> Result<Tally> {
    let mut suites = workspace::files(&corpus.join("dxbc"), "jsonl")?;
    suites.extend(workspace::files(&corpus.join("tgsi/exec"), "jsonl")?);
    let mut runner = Command::new("python3");
    runner
        .arg(workspace::shared().join("tools/run_shaders.py"))
        .arg("--shaderlith")
        .arg(workspace::command()?);
    runner.args(["--target", target.name()]).args(suites);
    if target == Target::Wgpu {
        runner.env("XTASK", std::env::current_exe()?).args(["--post", r#""$XTASK" naga {in} {out}"#]);
    }
    let output = runner.output().context("cannot start python3")?;
    let report = String::from_utf8_lossy(&output.stdout);
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "the runner failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );

    let mut lines = report.lines();
    let totals = lines.next_back().context("the runner printed nothing")?;
    let passed: usize =
        totals.split(' ').next().unwrap_or_default().parse().with_context(|| totals.to_owned())?;
    let (mut tally, mut refused, mut excepted) = (Tally::default(), 0, 0);
    (0..passed).for_each(|_| tally.record("", Ok(())));
    for line in lines {
        // `dxbc-wgpu` and `tgsi-wgpu` check that wgpu's refusals are by name.
        if target == Target::Wgpu && line.starts_with("UNTRANSLATED") && line.contains(": no output") {
            refused += 1;
        } else if target == Target::Wgpu && line.starts_with("FAILED") && line.contains(PAST_DECLARED_SIZE) {
            excepted += 1;
        } else {
            tally.record("case", Err(anyhow!("{line}")));
        }
    }
    if target == Target::Wgpu {
        tally.note(format_args!(
            "{refused} cases are refused, and {excepted} read past a constant buffer's size"
        ));
    }
    Ok(tally)
}
