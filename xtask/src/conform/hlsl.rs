//! Every Direct3D shader decompiles to HLSL that glslang compiles, or is refused by name.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use vsir::{ErrorKind, Options};

use super::{Suite, Tally};
use crate::workspace;

pub(super) const SUITES: &[Suite] = &[Suite { name: "hlsl", run }];

/// The corpus's folders of Direct3D shaders, each with its files' extension.
const SOURCES: [(&str, &str); 3] = [
    ("dxbc/dxbc", "dxbc"),
    ("dxil/dxil", "dxil"),
    ("d3d9/shaders", "d3dbc"),
];

/// A profile's first letters, and glslang's name for that stage.
const STAGES: [(&str, &str); 8] = [
    ("vs", "vert"),
    ("hs", "tesc"),
    ("ds", "tese"),
    ("gs", "geom"),
    ("ps", "frag"),
    ("cs", "comp"),
    ("as", "task"),
    ("ms", "mesh"),
];

fn run(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for (folder, extension) in SOURCES {
        let files = workspace::files(&corpus.join(folder), extension)?;
        let outcomes: Vec<_> = files.par_iter().map(|path| judge(path)).collect();
        for (path, outcome) in files.iter().zip(outcomes) {
            match outcome {
                Ok(Some(why)) => tally.refused(path.display(), why),
                compiled => tally.record(path.display(), compiled.map(drop)),
            }
        }
    }
    Ok(tally)
}

/// Why it was refused, if it was. glslang lacks parts of HLSL, so the suite's list has its refusals too.
fn judge(path: &Path) -> Result<Option<String>> {
    let options = Options {
        ignore_checksum: true,
        ..Options::default()
    };
    match vsir::translate_to_hlsl(&fs::read(path)?, &options) {
        Ok(text) => Ok(compile(&text)?.map(|complaint| format!("by glslang only: {complaint}"))),
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::Unsupported(_) | ErrorKind::NeedsOption { .. }
            ) =>
        {
            Ok(Some(error.kind().to_string()))
        }
        Err(error) => Err(error.into()),
    }
}

/// glslang's first complaint.
fn compile(text: &str) -> Result<Option<String>> {
    let profile = text.trim_start_matches("// Decompiled from ");
    let Some((_, stage)) = STAGES.iter().find(|(letters, _)| profile.starts_with(letters)) else {
        bail!("the first line names no profile");
    };
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("shader.hlsl"), text)?;
    let output = Command::new("glslangValidator")
        .args([
            "-D",
            "-V",
            "-Od",
            "--target-env",
            "vulkan1.1",
            "-e",
            "main",
            "-S",
            stage,
            "shader.hlsl",
        ])
        .current_dir(folder.path())
        .output()
        .context("cannot start glslangValidator (Debian's glslang-tools)")?;

    // It exits with 0 after "Missing functionality".
    let said = String::from_utf8_lossy(&output.stdout);
    let complaint = said
        .lines()
        .find(|line| line.contains("ERROR") || line.contains("Missing functionality"));
    Ok(match complaint {
        Some(line) => Some(line.splitn(3, ": ").last().unwrap_or(line).trim().to_owned()),
        None => (!output.status.success()).then(|| "it stops without a message".to_owned()),
    })
}
