//! What goes with the fuzz targets: their seeds, and the replay of a saved input.

use std::{collections::BTreeSet, fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use harness::Format;

use crate::{
    conform::mutations::judge::{Judge, format_named},
    workspace,
};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Fills `fuzz/corpus` from the crates' test inputs.
    Seeds,
    /// Runs inputs as the suite `mutations` does. `RUST_BACKTRACE=1` shows where one panics.
    Replay {
        #[arg(value_parser = format_named)]
        format: Format,
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
}

pub fn run(task: &Task) -> Result<()> {
    match task {
        Task::Seeds => seeds(),
        Task::Replay { format, files } => replay(*format, files),
    }
}

fn seeds() -> Result<()> {
    let mut files = Vec::new();
    let folders = workspace::CRATES
        .iter()
        .map(|name| workspace::root().join(name).join("tests"));
    for folder in folders.filter(|folder| folder.is_dir()) {
        for entry in walkdir::WalkDir::new(folder) {
            let path = entry?.into_path();
            if path.is_file()
                && path
                    .extension()
                    .is_some_and(|extension| extension != "rs" && extension != "snap")
            {
                files.push(fs::read(path)?);
            }
        }
    }
    for format in Format::ALL {
        let folder = workspace::root().join("fuzz/corpus").join(format.to_string());
        fs::create_dir_all(&folder)?;
        let seeds: BTreeSet<_> = files.iter().flat_map(|file| format.seeds(file)).collect();
        ensure!(!seeds.is_empty(), "no test input gives a seed for {format}");
        for (number, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(format!("seed-{number}")), seed)?;
        }
        println!("{format}: {} seeds", seeds.len());
    }
    Ok(())
}

fn replay(format: Format, files: &[PathBuf]) -> Result<()> {
    let mut failed = 0;
    for path in files {
        let name = || path.display().to_string();
        let verdict = Judge::default()
            .run(format, fs::read(path).with_context(name)?.into())
            .with_context(name)?;
        failed += usize::from(verdict.fault.is_some());
        println!("{}: {}", name(), verdict.fault.as_deref().unwrap_or("ok"));
    }
    ensure!(failed == 0, "{failed} of {} inputs failed", files.len());
    Ok(())
}
