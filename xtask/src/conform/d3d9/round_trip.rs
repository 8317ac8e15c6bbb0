//! Every shader and effect comes back from its model, its dump and its listing, passes `check`, and is found by
//! `scan`.

use std::{fs, path::Path};

use anyhow::{Result, bail, ensure};
use d3d9::{Assembly, Dump, Effect, ListingOptions, Program, Shader};

use super::{LIMITS, without_comments};
use crate::{conform::Tally, workspace};

pub(super) fn run(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for path in workspace::files(&corpus.join("d3d9"), "d3dbc")? {
        tally.record(path.display(), shader(&fs::read(&path)?));
    }
    for path in workspace::files(&corpus.join("d3d9"), "fxb")? {
        tally.record(path.display(), effect(&fs::read(&path)?));
    }
    Ok(tally)
}

/// `offsets` are those of the file's shaders.
fn any_file(bytes: &[u8], offsets: impl Iterator<Item = usize>) -> Result<()> {
    let dump: Dump = serde_json::from_slice(&serde_json::to_vec(&Dump::read(bytes, LIMITS)?)?)?;
    ensure!(dump.to_bytes(LIMITS)? == bytes, "the dump builds other bytes");
    if let Some(error) = d3d9::check(bytes, LIMITS)
        .iter()
        .find(|finding| finding.is_error())
    {
        bail!("{error}");
    }

    let buried = [&[0xff], bytes, &[0xfe]].concat();
    ensure!(
        d3d9::scan(&buried).map(|find| find.offset - 1).eq(offsets),
        "`scan` finds other shaders"
    );
    Ok(())
}

fn shader(bytes: &[u8]) -> Result<()> {
    ensure!(
        Program::read(bytes, LIMITS)?.to_bytes()? == bytes,
        "the model writes other bytes"
    );
    let text = Shader::new(bytes)?.to_text(
        ListingOptions {
            names: true,
            ..ListingOptions::default()
        },
        LIMITS,
    )?;
    let assembly = Assembly::parse(text.as_bytes(), LIMITS)?;
    ensure!(
        assembly.bytes() == without_comments(bytes)?,
        "the listing assembles to other tokens"
    );
    any_file(bytes, [0].into_iter())
}

fn effect(bytes: &[u8]) -> Result<()> {
    let effect = Effect::read(bytes, LIMITS)?;
    let text = effect.to_text(ListingOptions::default(), LIMITS)?;
    ensure!(
        text.matches("asm {").count() == effect.shaders.len(),
        "the listing lacks a shader"
    );
    any_file(bytes, effect.shaders.iter().map(Shader::offset))
}
