//! Each suite's committed list of what it refuses, so that a refusal cannot pass for a success.
//!
//! A list is `xtask/refusals/SUITE.txt`: each reason after `# `, and under it one case a line. A suite with no
//! list refuses nothing.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow};

use super::Tally;
use crate::workspace;

/// What a suite refused: the reason for each case.
pub(super) type Refusals = BTreeMap<String, String>;

fn list_of(suite: &str) -> PathBuf {
    workspace::root().join(format!("xtask/refusals/{suite}.txt"))
}

/// A case's name without the place of the corpus.
fn portable(case: &str, corpus: &Path) -> String {
    case.replace(&corpus.join("").display().to_string(), "")
}

/// The cases under each reason. Reasons that differ only in a register's number are one.
pub(super) fn by_reason(refusals: &Refusals) -> BTreeMap<String, Vec<&str>> {
    let is_register = |word: &str| {
        word.starts_with(['b', 't', 's', 'u', '[']) && word.contains(|c: char| c.is_ascii_digit())
    };

    let mut reasons = BTreeMap::<_, Vec<_>>::new();
    for (case, reason) in refusals {
        let words: Vec<_> = reason
            .split(' ')
            .map(|word| if is_register(word) { "#" } else { word })
            .collect();
        reasons.entry(words.join(" ")).or_default().push(case.as_str());
    }
    reasons
}

/// Makes what the suite refused its list.
pub(super) fn accept(suite: &str, corpus: &Path, tally: &Tally) -> Result<()> {
    anyhow::ensure!(!tally.is_sample, "a sample cannot make the list");
    let mut text = String::new();
    for (reason, cases) in by_reason(&tally.refusals) {
        writeln!(text, "# {reason}")?;
        for case in cases {
            writeln!(text, "{}", portable(case, corpus))?;
        }
    }

    let path = list_of(suite);
    if !text.is_empty() {
        fs::write(path, text)?;
    } else if path.exists() {
        fs::remove_file(path)?;
    }
    Ok(())
}

/// Fails each refusal that is not listed, and each listed one that no longer happens.
pub(super) fn compare(suite: &str, corpus: &Path, tally: &mut Tally) -> Result<()> {
    let text = match fs::read_to_string(list_of(suite)) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        text => text?,
    };
    let mut listed: BTreeSet<_> = text.lines().filter(|line| !line.starts_with('#')).collect();

    for (case, reason) in tally.refusals.clone() {
        if !listed.remove(portable(&case, corpus).as_str()) {
            tally.record(case, Err(anyhow!("a new refusal: {reason}")));
        }
    }

    // A sample, or another corpus, need not hold a listed case.
    let tried: BTreeSet<_> = tally.tried.iter().map(|case| portable(case, corpus)).collect();
    let is_whole = !tally.is_sample && corpus == workspace::default_corpus();
    for case in listed
        .into_iter()
        .filter(|case| is_whole || tried.contains(*case))
    {
        tally.record(
            case,
            Err(anyhow!(
                "it is no longer refused (`--accept-refusals` updates the list)"
            )),
        );
    }
    Ok(())
}
