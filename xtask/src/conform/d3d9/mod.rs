//! Direct3D 9: are shaders and effects read and written exactly, and is what they translate to valid and right?

mod listings;
mod reflection;
mod round_trip;

use std::{fs, path::Path};

use anyhow::Result;
use d3d9::{Effect, Limits};
use vsir::Target::{self, Vulkan11, Vulkan13, Wgpu};

use super::{
    Suite, Tally,
    lavapipe::Lavapipe::{self, Recent, System},
    runner,
    translation::validity,
};
use crate::workspace;

const LIMITS: &Limits = &Limits::DEFAULT;

#[rustfmt::skip]
pub(super) const SUITES: &[Suite] = &[
    Suite { name: "d3d9-round-trip", run: round_trip::run },
    Suite { name: "d3d9-listings", run: listings::run },
    Suite { name: "d3d9-reflection", run: reflection::run },
    Suite { name: "d3d9-effects", run: effects },
    Suite { name: "d3d9-vulkan1.1", run: |corpus| valid(corpus, Vulkan11) },
    Suite { name: "d3d9-vulkan1.3", run: |corpus| valid(corpus, Vulkan13) },
    Suite { name: "d3d9-wgpu", run: |corpus| valid(corpus, Wgpu) },
    Suite { name: "d3d9-run-vulkan1.1", run: |corpus| execute(corpus, Vulkan11, System) },
    Suite { name: "d3d9-run-wgpu", run: |corpus| execute(corpus, Wgpu, System) },
    Suite { name: "d3d9-run-recent-vulkan1.3", run: |corpus| execute(corpus, Vulkan13, Recent) },
];

fn valid(corpus: &Path, target: Target) -> Result<Tally> {
    validity::check_files(&workspace::files(&corpus.join("d3d9/shaders"), "d3dbc")?, target)
}

/// Every shader of every effect is valid, and every preshader runs.
fn effects(corpus: &Path) -> Result<Tally> {
    let folder = tempfile::tempdir()?;
    let mut shaders = Vec::new();
    let mut preshaders = Vec::new();
    for path in workspace::files(&corpus.join("d3d9"), "fxb")? {
        let bytes = fs::read(&path)?;
        for (number, shader) in Effect::read(&bytes, LIMITS)?.shaders.iter().enumerate() {
            let name = format!("{}.{number}", path.file_name().unwrap_or_default().display());
            fs::write(shaders.push_mut(folder.path().join(&name)), shader.bytes())?;
            preshaders.extend(shader.preshader(LIMITS)?.map(|preshader| (name, preshader)));
        }
    }

    let mut tally = validity::check_files(&shaders, Vulkan11)?;
    tally.note(format_args!(
        "{} shaders, {} preshaders",
        shaders.len(),
        preshaders.len()
    ));
    for (name, preshader) in preshaders {
        let outcome = preshader.run(&preshader.default_inputs(), &mut Default::default());
        tally.record(
            format_args!("the preshader of {name}"),
            outcome.map_err(Into::into),
        );
    }
    Ok(tally)
}

fn execute(corpus: &Path, target: Target, driver: Lavapipe) -> Result<Tally> {
    let mut files = workspace::files(&corpus.join("d3d9"), "jsonl")?;
    files.retain(|path| path.ends_with("cases.jsonl") || path.ends_with("scenes.jsonl"));
    runner::run(&files, target, driver, &[])
}

/// A shader's bytes without its comments, as the assembler would give them.
fn without_comments(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut program = d3d9::Program::read(bytes, LIMITS)?;
    program
        .items
        .retain(|item| !matches!(item, d3d9::Item::Comment(_)));
    program.trailing.clear();
    Ok(program.to_bytes()?)
}
