//! Drives the insta snapshots. A test that takes snapshots has `snapshot` in its name.

use std::{collections::HashSet, fs, path::PathBuf, process::Command};

use anyhow::{Result, ensure};

use crate::workspace::{self, CRATES};

#[derive(clap::Args)]
pub struct Arguments {
    /// Write the snapshots anew, and delete orphaned ones. Read the diff before you commit it.
    #[arg(long)]
    accept: bool,
    /// The folder of one crate; all by default.
    #[arg(value_name = "CRATE", value_parser = CRATES)]
    only: Option<String>,
}

pub fn test_everything() -> Result<()> {
    let mut tests = workspace::cargo();
    tests.args(["test", "--workspace", "--exclude", "xtask", "--all-features"]);
    with_snapshots(tests, &CRATES, false)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut tests = workspace::cargo();
    tests.args(["test", "--all-features", "--tests"]);
    let folders = arguments
        .only
        .as_deref()
        .map_or(CRATES.to_vec(), |folder| vec![folder]);
    match &arguments.only {
        Some(folder) => tests.arg("--manifest-path").arg(format!("{folder}/Cargo.toml")),
        None => tests.args(["--workspace", "--exclude", "xtask"]),
    };
    tests.arg("snapshot");
    with_snapshots(tests, &folders, arguments.accept)
}

/// Runs the tests, then looks in `folders` for snapshots that none of them used.
fn with_snapshots(mut tests: Command, folders: &[&str], accept: bool) -> Result<()> {
    let references = tempfile::NamedTempFile::new()?;
    tests.env("INSTA_UPDATE", if accept { "always" } else { "no" });
    workspace::run(tests.env("INSTA_SNAPSHOT_REFERENCES_FILE", references.path()))?;

    let used: HashSet<PathBuf> = fs::read_to_string(references.path())?
        .lines()
        .map(fs::canonicalize)
        .collect::<Result<_, _>>()?;
    let mut orphans = Vec::new();
    for folder in folders {
        for path in workspace::files(&workspace::root().join(folder), "snap")? {
            if !used.contains(&fs::canonicalize(&path)?) {
                orphans.push(path);
            }
        }
    }
    if accept {
        orphans.drain(..).try_for_each(fs::remove_file)?;
    }
    ensure!(
        orphans.is_empty(),
        "no test uses these snapshots (`--accept` deletes them): {orphans:#?}"
    );
    println!("{} snapshots are up to date", used.len());
    Ok(())
}
