//! What the command's care for its outputs costs, on a folder of small shaders.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Result, ensure};

use super::{Benchmark, best_of};
use crate::workspace;

pub(super) const BENCHMARKS: &[Benchmark] = &[Benchmark { name: "folder", run }];

const FILES: usize = 4000;
const ROUNDS: usize = 5;

fn run(corpus: &Path) -> Result<()> {
    let command = workspace::command()?;
    let scratch = tempfile::tempdir()?;
    let inputs = scratch.path().join("in");
    fill(&inputs, corpus)?;

    let by_command = |outputs: &Path| {
        let mut translate = Command::new(&command);
        translate
            .args(["translate", "-j", "1"])
            .arg(&inputs)
            .arg("-o")
            .arg(outputs);
        workspace::run(translate.stderr(Stdio::null()))
    };
    let time = |name: &str, is_fresh: bool, work: &dyn Fn(&Path) -> Result<()>| {
        let mut outcome = work(&scratch.path().join(name));
        let mut round = 0;
        let best = best_of(ROUNDS, || {
            round += 1;
            let folder = if is_fresh {
                format!("{name}-{round}")
            } else {
                name.to_owned()
            };
            if outcome.is_ok() {
                outcome = work(&scratch.path().join(folder));
            }
        });
        outcome.map(|()| best.as_secs_f64() * 1e6 / FILES as f64)
    };

    for (case, is_fresh) in [("into a new folder", true), ("over earlier outputs", false)] {
        let plain = time("plain", is_fresh, &|outputs| plainly(&inputs, outputs))?;
        let ours = time("command", is_fresh, &by_command)?;
        println!(
            "{FILES} shaders {case}, on one thread: {ours:.1} us each; plainly {plain:.1} us; {:.2} times",
            ours / plain
        );
    }
    Ok(())
}

/// With copies of the smaller half of the corpus.
fn fill(folder: &Path, corpus: &Path) -> Result<()> {
    let mut shaders = workspace::compiled_dxbc(corpus)?
        .iter()
        .map(fs::read)
        .collect::<Result<Vec<_>, _>>()?;
    shaders.retain(|shader| vsir::translate(shader, &Default::default()).is_ok());
    ensure!(!shaders.is_empty(), "the corpus has no DXBC shader");
    shaders.sort_by_key(Vec::len);
    shaders.truncate(shaders.len().div_ceil(2));

    fs::create_dir(folder)?;
    for (number, shader) in shaders.iter().cycle().take(FILES).enumerate() {
        fs::write(folder.join(format!("{number}.dxbc")), shader)?;
    }
    Ok(())
}

/// Reads, translates and writes, with no temporary file.
fn plainly(inputs: &Path, outputs: &Path) -> Result<()> {
    let mut translator = vsir::Translator::new(Default::default());
    fs::create_dir_all(outputs)?;
    for entry in fs::read_dir(inputs)? {
        let entry = entry?;
        let translation = translator.translate(&fs::read(entry.path())?)?;
        fs::write(outputs.join(entry.file_name()), translation.spirv_bytes())?;
    }
    Ok(())
}
