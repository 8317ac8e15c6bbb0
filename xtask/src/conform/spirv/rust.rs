//! The generated Rust, with its assertions, must compile without a warning.

use std::{fmt::Write, path::Path, process::Command};

use anyhow::{Context, Result, anyhow, ensure};
use spirv_types::rustgen;

use super::read_module;
use crate::{conform::Tally, workspace};

pub fn run(corpus: &Path) -> Result<Tally> {
    let folder = tempfile::tempdir()?;
    let mut root = "#![no_std]\n#![deny(warnings)]\n".to_owned();
    let mut cases = Vec::new();
    let mut paths = workspace::files(&corpus.join("spirv/layouts"), "spv")?;
    paths.extend(workspace::files(&corpus.join("spirv/modules"), "spv")?);
    for (index, path) in paths.into_iter().enumerate() {
        let file = format!("case{index}.rs");
        let written =
            generate(&path).and_then(|source| Ok(std::fs::write(folder.path().join(&file), source)?));
        if written.is_ok() {
            writeln!(root, "pub mod case{index};")?;
        }
        cases.push((path, file, written));
    }
    std::fs::write(folder.path().join("lib.rs"), root)?;

    let mut rustc = Command::new("rustc");
    rustc.args([
        "--edition=2024",
        "--crate-type=lib",
        "--emit=metadata",
        "--error-format=short",
        "lib.rs",
    ]);
    let output = rustc
        .current_dir(&folder)
        .output()
        .context("cannot start rustc")?;
    let said = String::from_utf8_lossy(&output.stderr);
    let mut tally = Tally::default();
    for (path, file, written) in cases {
        let complaint = said.lines().find(|line| line.starts_with(&file));
        tally.record(
            path.display(),
            written.and(complaint.map_or(Ok(()), |line| Err(anyhow!("{line}")))),
        );
    }
    ensure!(
        output.status.success() || !tally.is_success(),
        "rustc failed: {said}"
    );
    Ok(tally)
}

/// For every block that has a layout. The reflection suite checks which ones do.
fn generate(path: &Path) -> Result<String> {
    let reflection = read_module(path)?.reflect()?;
    let mut blocks = reflection.blocks();
    blocks.retain(|block| block.layout().is_ok());
    Ok(rustgen::generate(&blocks, None)?)
}
