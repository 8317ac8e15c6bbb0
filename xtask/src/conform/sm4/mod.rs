//! Shader model 4 and 5 code: round trips through the model and through text, and fxc's own listings.

mod listings;
mod round_trip;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dxcontainer::{Container, sm4::Program};

use super::Suite;
use crate::workspace;

pub(super) const SUITES: &[Suite] = &[
    Suite {
        name: "sm4-round-trip",
        run: round_trip::run,
    },
    Suite {
        name: "sm4-listings",
        run: listings::run,
    },
];

/// The files with this extension under the corpus's `dxbc` folder, in order.
fn files(corpus: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    workspace::files(&corpus.join("dxbc"), extension)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn program<'a>(container: &Container<'a>) -> Result<Program<'a>> {
    let part = container.sm4_code().context("no code")?;
    Ok(Program::parse(part.data, part.offset)?)
}

/// Fails at the first instruction that differs.
fn same_code(real: &Program<'_>, ours: &Program<'_>) -> Result<()> {
    for (real, ours) in real.instructions().zip(ours.instructions()) {
        let (real, ours) = (real?, ours?);
        ensure!(
            real.words() == ours.words(),
            "{}: {:x?} became {:x?}",
            real.location(),
            real.words(),
            ours.words()
        );
    }
    ensure!(real.words() == ours.words(), "the version or the length differs");
    Ok(())
}
