//! Every verb, for every format, through the library, C, JavaScript and the command.

mod table;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use self::table::{Call, VERBS, Verb};
use super::{Benchmark, best_of};
use crate::{dist, workspace};

pub(super) const BENCHMARKS: &[Benchmark] = &[Benchmark { name: "verbs", run }];

/// Each format's name, its folder in the corpus, and its extension there.
const FORMATS: [(&str, &str, &str); 5] = [
    ("dxbc", "dxbc/dxbc", "dxbc"),
    ("dxil", "dxil/dxil", "dxil"),
    ("d3d9", "d3d9/shaders", "d3dbc"),
    ("tgsi", "tgsi/virgl-22.3", "tgsi"),
    ("spirv", "spirv/modules", "spv"),
];

const SAMPLE: usize = 12;
const ROUNDS: usize = 7;

/// The programs that are timed from outside.
struct Programs {
    command: PathBuf,
    script: PathBuf,
    scratch: tempfile::TempDir,
}

fn run(corpus: &Path) -> Result<()> {
    let package = dist::build_package()?;
    workspace::run(
        Command::new("npx")
            .args(["tsc", "-p", "tests"])
            .current_dir(&package),
    )?;
    let programs = Programs {
        command: workspace::command()?,
        script: package.join("build/tests/bench.js"),
        scratch: tempfile::tempdir()?,
    };

    println!(
        "Microseconds for one file. The command starts a process for each; the last column is the library's"
    );
    println!("time over that of translating the same shaders.");
    println!(
        "{:6} {:6} {:10} {:>8} {:>9} {:>9} {:>9} {:>9} {:>6} {:>6} {:>10}",
        "format", "size", "verb", "bytes", "library", "C", "Node", "command", "C/lib", "JS/lib", "/translate"
    );
    for (format, folder, extension) in FORMATS {
        let files = workspace::files(&corpus.join(folder), extension)?;
        let mut shaders = files.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
        ensure!(!shaders.is_empty(), "the corpus has no {format} shader");
        shaders.sort_by_key(Vec::len);

        // The smaller half, and the largest twentieth.
        let sizes = [
            ("small", &shaders[..shaders.len().div_ceil(2)]),
            ("large", &shaders[shaders.len() * 19 / 20..]),
        ];
        for (size, shaders) in sizes {
            let sample: Vec<_> = shaders.iter().step_by(shaders.len().div_ceil(SAMPLE)).collect();
            for verb in VERBS {
                // That takes naga, which the bindings are built without.
                if (format, verb.name) == ("spirv", "wgsl") {
                    continue;
                }
                if let Some(row) = programs.row(verb, &sample).context(verb.name)? {
                    println!("{format:6} {size:6} {:10} {row}", verb.name);
                }
            }
        }
    }
    Ok(())
}

fn in_process(mut call: Call, files: &[impl AsRef<[u8]>]) -> Result<Duration> {
    ensure!(
        files.iter().all(|file| call(file.as_ref())),
        "an interface refuses what the library takes"
    );
    Ok(best_of(ROUNDS, || {
        files.iter().filter(|file| call(file.as_ref())).count()
    }))
}

impl Programs {
    /// `None` if the verb takes none of the shaders.
    fn row(&self, verb: &Verb, sample: &[&Vec<u8>]) -> Result<Option<String>> {
        let mut takes = (verb.library)();
        let taken = sample
            .iter()
            .filter_map(|&shader| Some((shader, (verb.input)(shader).filter(|it| takes(it))?)));
        let (shaders, inputs): (Vec<_>, Vec<_>) = taken.unzip();
        if inputs.is_empty() {
            return Ok(None);
        }

        let mut paths = Vec::new();
        for (number, input) in inputs.iter().enumerate() {
            let path = self.scratch.path().join(number.to_string());
            fs::write(&path, input)?;
            paths.push(path);
        }

        let each = |time: Duration| time.as_secs_f64() * 1e6 / inputs.len() as f64;
        let library = each(in_process((verb.library)(), &inputs)?);
        let c = each(in_process((verb.c)(), &inputs)?);
        let node = each(self.in_node(verb, &paths)?);
        let command = each(self.as_command(verb, &paths)?);
        let translation = in_process((VERBS[0].library)(), &shaders).map(each);

        let bytes = inputs.iter().map(Vec::len).sum::<usize>() / inputs.len();
        let ratio = translation.map_or("-".to_owned(), |time| format!("{:.1}", library / time));
        Ok(Some(format!(
            "{bytes:8} {library:9.1} {c:9.1} {node:9.1} {command:9.0} {:6.2} {:6.2} {ratio:>10}",
            c / library,
            node / library
        )))
    }

    fn in_node(&self, verb: &Verb, paths: &[PathBuf]) -> Result<Duration> {
        let mut node = Command::new("node");
        node.arg(&self.script)
            .args([verb.name, &ROUNDS.to_string()])
            .args(paths);
        let output = node.stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "the script failed");
        Ok(Duration::from_nanos(
            str::from_utf8(&output.stdout)?.trim().parse()?,
        ))
    }

    fn as_command(&self, verb: &Verb, paths: &[PathBuf]) -> Result<Duration> {
        let succeeds = |path: &PathBuf| {
            let mut command = Command::new(&self.command);
            command
                .args(verb.command)
                .arg(path)
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            command.status().is_ok_and(|status| status.success())
        };

        let mut all_succeed = true;
        let time = best_of(2, || all_succeed &= paths.iter().all(succeeds));
        ensure!(all_succeed, "the command refuses what the library takes");
        Ok(time)
    }
}
