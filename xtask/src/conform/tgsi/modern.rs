//! Modern text and tokens.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Result, ensure};
use serde::Deserialize;
use tgsi::{ErrorKind, FloatStyle, Form, Shader};

use super::{LIMITS, Tally, each_row, no_errors, read, same_text, same_tokens_again};

#[derive(Deserialize)]
struct Row {
    path: String,
    redump: Redump,
}

/// What Mesa prints from the tokens.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Redump {
    Same,
    SameHex,
    SeeDump,
    /// Mesa 22.3 cannot read this older text, so there are no tokens.
    Rejected,
}

/// Register files of 2011 to 2013, which are refused by name.
const SHORT_LIVED_FILES: [&str; 3] = ["RES", "IMMX", "TEMPX"];

/// Text gives Mesa's tokens, and those give Mesa's text.
pub(super) fn round_trips(corpus: &Path) -> Result<Tally> {
    let (mut pairs, mut rounded, mut rewritten, mut refused) = (0, 0, 0, 0);
    let mut tally = each_row(
        corpus,
        "manifest.tsv",
        |row: &Row| &row.path,
        |path, row| {
            if row.redump == Redump::Rejected {
                *(if older_text(&path)? {
                    &mut rewritten
                } else {
                    &mut refused
                }) += 1;
                return Ok(());
            }
            let (_, parsed) = read(&path, Form::Text)?;
            let (tokens, decoded) = read(&path.with_extension("tokens"), Form::Tokens)?;
            ensure!(parsed.to_bytes()? == tokens, "the text gives other tokens");
            same_tokens_again(&decoded, &tokens)?;

            let mesa = std::fs::read_to_string(if row.redump == Redump::SeeDump {
                path.with_extension("dump")
            } else {
                path
            })?;
            let ours = decoded.to_text(if row.redump == Redump::SameHex {
                FloatStyle::Hex
            } else {
                FloatStyle::Exact
            });
            if Shader::read(mesa.as_bytes(), &LIMITS)? == Shader::read(ours.as_bytes(), &LIMITS)? {
                same_text(&ours, &mesa)?;
            } else {
                // Mesa's digits change a float here, and ours must not.
                ensure!(
                    Shader::read(ours.as_bytes(), &LIMITS)? == decoded,
                    "the printed text is another program"
                );
                same_text(&decoded.to_text(FloatStyle::Rounded), &mesa)?;
                rounded += 1;
            }
            pairs += 1;
            Ok(())
        },
    )?;
    tally.note(format!(
        "{pairs} pairs of text and tokens; in {rounded}, Mesa's listing rounds a float that ours keeps"
    ));
    tally.note(format!(
        "of the texts that Mesa rejects, {rewritten} are read and {refused} have a short-lived file"
    ));
    Ok(tally)
}

/// Whether the text can be read. If so, it must give valid modern tokens.
fn older_text(path: &Path) -> Result<bool> {
    match Shader::read(&std::fs::read(path)?, &LIMITS) {
        Err(error) if matches!(error.kind(), ErrorKind::UnknownName { name, .. } if SHORT_LIVED_FILES.contains(&&**name)) => {
            Ok(false)
        }
        shader => no_errors(&tgsi::read_tokens(&shader?.to_bytes()?, &LIMITS)?.check()).map(|()| true),
    }
}

/// `check` finds no error in what a compiler made, and each program reflects.
pub(super) fn findings(corpus: &Path) -> Result<Tally> {
    let mut counts = BTreeMap::<_, usize>::new();
    let mut tally = each_row(
        corpus,
        "manifest.tsv",
        |row: &Row| &row.path,
        |path, row| {
            let bytes = std::fs::read(path)?;
            let findings = tgsi::check(&bytes, &LIMITS);
            for finding in &findings {
                *counts
                    .entry(format!("{}[{}]", finding.severity, finding.code))
                    .or_default() += 1;
            }
            if row.redump == Redump::Rejected
                && !findings.is_empty()
                && findings
                    .iter()
                    .all(|finding| finding.code.as_str() == "unknown-name")
            {
                return Ok(());
            }
            no_errors(&findings)?;
            let interface = Shader::read(&bytes, &LIMITS)?.interface()?;
            ensure!(
                interface.bindings.is_sorted_by(|a, b| a.register < b.register),
                "two resources share a register"
            );
            Ok(())
        },
    )?;
    counts
        .iter()
        .for_each(|(finding, count)| tally.note(format!("{count} times {finding}")));
    Ok(tally)
}
