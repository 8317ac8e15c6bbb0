//! `run` and `debug`: do they give the values that drivers give, and a result for any shader?

mod defaults;
pub mod dispatch;
mod generator;
mod random;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;

use super::{
    Suite, Tally,
    runner::{self, Exception},
};
use crate::workspace;

pub(super) const SUITES: &[Suite] = &[
    Suite {
        name: "jobs",
        run: own_jobs,
    },
    Suite {
        name: "jobs-translated",
        run: translated_jobs,
    },
    Suite {
        name: "jobs-default",
        run: defaults::run,
    },
    Suite {
        name: "jobs-random",
        run: |_| random::run(),
    },
];

/// The scenes whose expected values hold more than the shader's meaning.
const LAVAPIPES_OWN: &[Exception] = &[
    runner::XENIAS_RACE,
    Exception {
        pieces: &["proton-uav_robustness_oob_structure_element", ": u0:"],
        why: "a store passes a structure's stride, which Direct3D leaves undefined",
    },
    Exception {
        pieces: &["dxilconv-double", "got 0xffe00000 (nan), expected 0x80000000"],
        why: "lavapipe flushes denormal doubles, which Direct3D keeps",
    },
    Exception {
        pieces: &["vkd3d-hull_shader_control_point_phase_vs", "vertex_count"],
        why: "the scene counts the vertices of a draw, and its shader has no output",
    },
];

/// The corpus's jobs and debugger sessions, and its kernels.
fn own_jobs(corpus: &Path) -> Result<Tally> {
    let mut suites = workspace::files(&corpus.join("run"), "jsonl")?;
    let kernels = workspace::files(&corpus.join("builtins/kernels"), "json")?;
    suites.extend(kernels.into_iter().filter(|file| file.ends_with("run.json")));
    run_jobs(&suites, &[])
}

/// The executed cases and the scenes of the other formats, with no driver.
fn translated_jobs(corpus: &Path) -> Result<Tally> {
    let mut suites = workspace::files(&corpus.join("dxbc"), "jsonl")?;
    suites.extend(workspace::files(&corpus.join("tgsi/exec"), "jsonl")?);
    run_jobs(&suites, LAVAPIPES_OWN)
}

fn run_jobs(suites: &[PathBuf], exceptions: &[Exception]) -> Result<Tally> {
    let mut script = Command::new("python3");
    script.arg(workspace::shared().join("tools/run_jobs.py"));
    script.arg("--shaderlith").arg(workspace::command()?).args(suites);
    runner::judge(&mut script, exceptions)
}
