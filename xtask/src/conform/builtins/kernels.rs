//! Runs each lowered kernel on PoCL, and compares its outputs.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::modules::lower_file;
use crate::{conform::Tally, workspace};

/// Names a conda environment with `pocl-cpu`, `ocl-icd`, `pyopencl` and `numpy`.
const ENVIRONMENT: &str = "SHADERLITH_POCL";

pub fn run(corpus: &Path) -> Result<Tally> {
    let environment = std::env::var_os(ENVIRONMENT).map(PathBuf::from);
    let environment = environment.with_context(|| format!("set {ENVIRONMENT} as docs/builtins.md says"))?;
    let mut paths = workspace::files(&corpus.join("builtins/kernels"), "spv")?;
    paths.retain(|path| path.ends_with("unlowered.spv") || path.ends_with("unlowered-typed.spv"));
    let results: Vec<_> = paths
        .par_iter()
        .map(|path| lower_and_run(&environment, path))
        .collect();
    let mut tally = Tally::default();
    paths
        .iter()
        .zip(results)
        .for_each(|(path, result)| tally.record(path.display(), result));
    Ok(tally)
}

/// PoCL would resolve an import that was left from its own library, so `lower_file` checks that none is.
fn lower_and_run(environment: &Path, path: &Path) -> Result<()> {
    let lowered = tempfile::Builder::new().suffix(".spv").tempfile()?;
    std::fs::write(&lowered, lower_file(path)?.to_bytes())?;
    let mut python = Command::new(environment.join("bin/python3"));
    python.env("OCL_ICD_VENDORS", environment.join("etc/OpenCL/vendors"));
    python
        .arg(workspace::shared().join("tools/run_kernel.py"))
        .args(path.parent())
        .arg(lowered.path());
    let output = python
        .output()
        .with_context(|| format!("cannot start {python:?}"))?;
    let said = String::from_utf8_lossy(if output.stdout.is_empty() {
        &output.stderr
    } else {
        &output.stdout
    });
    ensure!(
        output.status.success(),
        "{} ({})",
        said.lines().last().unwrap_or_default(),
        output.status
    );
    Ok(())
}
