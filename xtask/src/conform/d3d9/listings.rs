//! Our text beside Microsoft's: fxc's listings, and the texts that Wine's tests give its assembler.

use std::{fs, path::Path};

use anyhow::{Result, bail, ensure};
use d3d9::{Assembly, ListingOptions, Shader};
use serde::Deserialize;

use super::{LIMITS, without_comments};
use crate::{conform::Tally, workspace};

#[derive(Deserialize)]
struct Text {
    text: String,
    /// None if Microsoft's assembler refuses it.
    tokens: Option<Vec<u32>>,
}

pub(super) fn run(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for path in workspace::files(&corpus.join("d3d9/shaders"), "asm")? {
        let outcome = listing(&fs::read(&path)?, &fs::read(path.with_extension("d3dbc"))?);
        tally.record(path.display(), outcome);
    }
    for line in fs::read_to_string(corpus.join("d3d9/assembly.jsonl"))?.lines() {
        let case: Text = serde_json::from_str(line)?;
        tally.record(format_args!("{:?}", case.text), text(&case));
    }
    Ok(tally)
}

/// The lines that the shader alone decides: not the compiler's command line, nor its count of slots.
fn decided_lines(listing: &str) -> impl Iterator<Item = &str> {
    let lines = listing.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let from_table = lines.skip_while(|line| line.starts_with("//") && !line.starts_with("// Parameters:"));
    from_table.filter(|line| !line.starts_with("// approximately"))
}

fn listing(theirs: &[u8], shader: &[u8]) -> Result<()> {
    ensure!(
        Assembly::parse(theirs, LIMITS)?.bytes() == without_comments(shader)?,
        "it assembles to other tokens"
    );

    let theirs = shader_common::text::decode(theirs);
    let ours = Shader::new(shader)?.to_text(ListingOptions::default(), LIMITS)?;
    let pairs = decided_lines(&ours)
        .chain(["the end"])
        .zip(decided_lines(&theirs).chain(["the end"]));
    for (ours, theirs) in pairs {
        ensure!(ours == theirs, "we print `{ours}` for `{theirs}`");
    }
    Ok(())
}

fn text(case: &Text) -> Result<()> {
    let Some(tokens) = &case.tokens else {
        if d3d9::check(case.text.as_bytes(), LIMITS)
            .iter()
            .any(|finding| finding.is_error())
        {
            return Ok(());
        }
        bail!("it is accepted");
    };
    let expected: Vec<u8> = tokens.iter().flat_map(|word| word.to_le_bytes()).collect();
    ensure!(
        Assembly::parse(case.text.as_bytes(), LIMITS)?.bytes() == expected,
        "it assembles to other tokens"
    );
    Ok(())
}
