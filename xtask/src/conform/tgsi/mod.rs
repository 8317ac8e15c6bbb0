//! The TGSI format against what Mesa made of the same programs.

mod legacy;
mod modern;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use tgsi::{Dump, Form, Limits, Shader};

use super::{Suite, Tally, tools};

pub(super) const SUITES: &[Suite] = &[
    Suite {
        name: "tgsi-text",
        run: modern::round_trips,
    },
    Suite {
        name: "tgsi-check",
        run: modern::findings,
    },
    Suite {
        name: "tgsi-legacy",
        run: legacy::round_trips,
    },
    Suite {
        name: "tgsi-upgrade",
        run: legacy::upgrades,
    },
];

const LIMITS: Limits = Limits::DEFAULT;

/// Runs `case` on each row of a manifest, given by its path under the corpus's `tgsi` folder.
fn each_row<Row: DeserializeOwned>(
    corpus: &Path,
    manifest: &str,
    path_of: impl Fn(&Row) -> &str,
    mut case: impl FnMut(PathBuf, &Row) -> Result<()>,
) -> Result<Tally> {
    let (folder, mut tally) = (corpus.join("tgsi"), Tally::default());
    for row in tools::read_tsv(&folder.join(manifest))? {
        tally.record(path_of(&row), case(folder.join(path_of(&row)), &row));
    }
    Ok(tally)
}

fn read(path: &Path, form: Form) -> Result<(Vec<u8>, Shader)> {
    let bytes = std::fs::read(path).with_context(|| path.display().to_string())?;
    ensure!(tgsi::recognize(&bytes) == Some(form), "not recognised as {form}");
    let shader = Shader::read(&bytes, &LIMITS)?;
    Ok((bytes, shader))
}

fn same_text(ours: &str, mesa: &str) -> Result<()> {
    if let Some((ours, mesa)) = ours.lines().zip(mesa.lines()).find(|(ours, mesa)| ours != mesa) {
        bail!("printed `{ours}` for `{mesa}`");
    }
    ensure!(ours == mesa, "the text has another length");
    Ok(())
}

/// The tokens come back from the model, and from its dump.
fn same_tokens_again(shader: &Shader, tokens: &[u8]) -> Result<()> {
    ensure!(shader.to_bytes()? == tokens, "the model gives other tokens");
    let dump: Dump = serde_json::from_str(&serde_json::to_string(&Dump::new(shader.clone()))?)?;
    ensure!(dump.shader.to_bytes()? == tokens, "the dump gives other tokens");
    Ok(())
}

fn no_errors(findings: &[tgsi::Diagnostic]) -> Result<()> {
    findings
        .iter()
        .find(|finding| finding.is_error())
        .map_or(Ok(()), |error| bail!("{error}"))
}
