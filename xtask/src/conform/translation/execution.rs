//! Runs the translated cases and scenes on lavapipe, through the corpus's own runner.

use std::{collections::BTreeMap, path::Path, process::Command};

use anyhow::{Context, Result, anyhow, ensure};
use vsir::Target;

use crate::{conform::Tally, workspace};

/// The cases that differ after naga: the pieces of each one's line in the report, and why.
const NOT_ON_WGPU: &[([&str; 2], &str)] = &[
    (
        ["/cb_past_declared_size.dxbc", ": u0:"],
        "on wgpu a constant buffer ends at its declared size",
    ),
    (
        ["/dxtk-PBREffect_PSTextured", ": seed 3:"],
        "a cube is sampled at NaN: the scene has lavapipe's texel, and naga picks another",
    ),
    (
        ["/shadowfx-PS_SF_T2DA_CUBE_", ": seed 51:"],
        "a layer is past 2^31: the scene has lavapipe's overflow to the first, and naga clamps to the last as Direct3D does",
    ),
    (
        [
            "/vkd3d-hull_shader_control_point_phase_vs.dxbc",
            ": vertex_count:",
        ],
        "a vertex shader has no output, and the position that wgpu demands is captured",
    ),
];

pub(super) fn run(corpus: &Path, target: Target) -> Result<Tally> {
    let mut suites = workspace::files(&corpus.join("dxbc"), "jsonl")?;
    suites.extend(workspace::files(&corpus.join("tgsi/exec"), "jsonl")?);
    let mut runner = Command::new("python3");
    runner
        .arg(workspace::shared().join("tools/run_shaders.py"))
        .arg("--shaderlith")
        .arg(workspace::command()?);
    runner.args(["--target", target.name()]).args(suites);
    // Most of a first run is lavapipe's optimiser. It can expose undefined values, so one target keeps it.
    if target != Target::Vulkan11 {
        runner.env("GALLIVM_PERF", "nopt");
    }
    if target == Target::Wgpu {
        runner
            .env("XTASK", std::env::current_exe()?)
            .args(["--post", r#""$XTASK" naga {in} {out}"#]);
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
    let passed: usize = totals
        .split(' ')
        .next()
        .unwrap_or_default()
        .parse()
        .with_context(|| totals.to_owned())?;
    let (mut tally, mut refused, mut excepted) = (Tally::default(), 0, BTreeMap::<_, usize>::new());
    (0..passed).for_each(|_| tally.record("", Ok(())));
    for line in lines {
        // `dxbc-wgpu` and `tgsi-wgpu` check that wgpu's refusals are by name. After a crash, no brackets follow.
        if target == Target::Wgpu && line.starts_with("UNTRANSLATED") && line.contains(": no output (") {
            refused += 1;
        } else if target == Target::Wgpu
            && let Some((_, why)) = NOT_ON_WGPU
                .iter()
                .find(|(pieces, _)| pieces.iter().all(|piece| line.contains(piece)))
        {
            *excepted.entry(why).or_default() += 1;
        } else {
            tally.record("case", Err(anyhow!("{line}")));
        }
    }
    if target == Target::Wgpu {
        tally.note(format_args!("{refused} cases are refused"));
    }
    excepted
        .into_iter()
        .for_each(|(why, count)| tally.note(format_args!("{count} excepted: {why}")));
    Ok(tally)
}
