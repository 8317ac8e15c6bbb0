//! WGSL: naga takes all that is written, and Chromium compiles it and gets the right values.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::Value;
use vsir::{ErrorKind, Options};

use super::{
    Suite, Tally,
    runner::{self, Exception},
};
use crate::{naga, workspace};

pub(super) const SUITES: &[Suite] = &[
    Suite {
        name: "wgsl",
        run: validity,
    },
    Suite {
        name: "browser",
        run: browser,
    },
];

/// Unless this variable is set, the browser runs about one in so many cases of the large files.
const WHOLE: &str = "SHADERLITH_WHOLE";

/// A file of cases, and the step between those of a sample.
type Cases = (&'static str, usize);

/// These run as on a device that keeps no denormal and no NaN's bits in a float.
const WITH_STRICT_FLOATS: &[Cases] = &[
    ("faults/browser/cases.jsonl", 1),
    ("dxbc/exec/cases.jsonl", 12),
    ("dxbc/exec-spec/cases.jsonl", 12),
    ("dxbc/scenes.jsonl", 40),
    ("dxil/exec/cases.jsonl", 20),
    ("dxil/exec-spec/cases.jsonl", 20),
    ("dxil/flow/cases.jsonl", 20),
];

/// These write their integers to a target of floats, so they cannot.
const WITH_PLAIN_FLOATS: &[Cases] = &[("tgsi/exec/opcode.jsonl", 12), ("tgsi/exec/flow.jsonl", 12)];

const WRITES_INTEGERS: &str =
    "it writes integers to a target of floats, whose denormals and NaNs WGSL leaves open";

const EXCEPTIONS: &[Exception] = &[
    Exception {
        pieces: &["SKIPPED "],
        why: "WebGPU cannot be given the case's inputs, or it is past this device's limits",
    },
    Exception {
        pieces: &[" skipped"],
        why: "a line that counts those cases",
    },
    Exception {
        pieces: &["heap", "KeyError('register')"],
        why: "the runner cannot bind a descriptor heap",
    },
    runner::XENIAS_RACE,
    Exception {
        pieces: &["TransparencyAA10_1_FX_5", "SV_Target0"],
        why: "a derivative may be coarse or fine, and the devices choose differently",
    },
    Exception {
        pieces: &["FAILED cs_cbv_layout_modern_uint16", "2 of 16 wrong"],
        why: "it reads past a constant buffer's declared size, which takes `whole_constant_buffers`",
    },
    Exception {
        pieces: &["/vkd3d-shader_instructions_ps_fto", "seed 5: SV_Target0"],
        why: WRITES_INTEGERS,
    },
    Exception {
        pieces: &["/vkd3d-shader_instructions_ps_ne.dxbc", "seed 0: SV_Target0"],
        why: WRITES_INTEGERS,
    },
];

/// Every shader gives WGSL that naga takes, or is refused by name.
fn validity(corpus: &Path) -> Result<Tally> {
    let files = [
        workspace::compiled_dxbc(corpus)?,
        workspace::compiled_tgsi(corpus)?,
        workspace::files(&corpus.join("dxil/dxil"), "dxil")?,
        workspace::files(&corpus.join("d3d9/shaders"), "d3dbc")?,
    ];
    let files = files.concat();
    let options = Options {
        ignore_checksum: true,
        runtime_formats: true,
        native_wgsl: true,
        textures_as_buffers: true,
        ..Options::default()
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(naga::STACK_BYTES)
        .build()?;
    let judged = |path: &PathBuf| refusal_of(&fs::read(path)?, &options);
    let outcomes: Vec<_> = pool.install(|| files.par_iter().map(judged).collect());

    let mut tally = Tally::default();
    for (path, outcome) in files.iter().zip(outcomes) {
        match outcome {
            Ok(Some(why)) => tally.refused(path.display(), why),
            valid => tally.record(path.display(), valid.map(drop)),
        }
    }
    Ok(tally)
}

fn refusal_of(bytes: &[u8], options: &Options) -> Result<Option<String>> {
    match vsir::translate_to_wgsl(bytes, options) {
        Ok(source) => naga::read_wgsl(&source.text).map(|()| None),
        Err(error) => match error.kind() {
            named @ (ErrorKind::Unsupported(_)
            | ErrorKind::NotOnTarget { .. }
            | ErrorKind::NeedsOption { .. }) => Ok(Some(named.to_string())),
            _ => Err(error.into()),
        },
    }
}

fn browser(corpus: &Path) -> Result<Tally> {
    let is_whole = std::env::var_os(WHOLE).is_some();
    let folder = tempfile::tempdir()?;
    let mut tally = Tally::default();
    for (files, flag) in [
        (WITH_STRICT_FLOATS, Some("--strict-floats")),
        (WITH_PLAIN_FLOATS, None),
    ] {
        let mut runner = Command::new("python3");
        runner.arg(workspace::shared().join("tools/run_in_browser.py"));
        runner.arg("--shaderlith").arg(workspace::command()?).args(flag);
        runner
            .arg("--skip")
            .arg(corpus.join("faults/browser/not-comparable.txt"));
        for &(file, step) in files {
            let sample = folder
                .path()
                .join(file.replace('/', "-").replace(".jsonl", runner::SAMPLE_SUFFIX));
            write_sample(&corpus.join(file), if is_whole { 1 } else { step }, &sample).context(file)?;
            runner.arg(sample);
        }
        tally.absorb(runner::judge(&mut runner, EXCEPTIONS)?);
    }
    tally.is_sample = !is_whole;
    Ok(tally)
}

/// Copies every so many cases, with paths that lead back to their shaders.
fn write_sample(cases: &Path, step: usize, to: &Path) -> Result<()> {
    let folder = std::path::absolute(cases.with_file_name(""))?;
    let mut sample = String::new();
    for line in fs::read_to_string(cases)?.lines().step_by(step) {
        let mut case: Value = serde_json::from_str(line)?;
        for key in ["blob", "shader"] {
            if let Some(Value::String(path)) = case.get_mut(key) {
                *path = folder.join(&*path).display().to_string();
            }
        }
        sample += &format!("{case}\n");
    }
    Ok(fs::write(to, sample)?)
}
