//! Where things are, and how other programs are called.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

/// The folders of the published crates, each after those that it depends on.
pub const CRATES: [&str; 10] = [
    "shader-common",
    "dxcontainer",
    "dxil",
    "d3d9",
    "spirv-types",
    "tgsi",
    "vsir",
    "spirv-run",
    "toolkit",
    "cli",
];

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is inside the workspace")
}

/// The material that is kept beside the repository: corpora, and the tools that run shaders.
pub fn shared() -> PathBuf {
    root().join("../shared")
}

pub fn default_corpus() -> PathBuf {
    shared().join("corpus")
}

pub fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root());
    command
}

/// Runs a command to its end, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed ({status})");
    Ok(())
}

/// The files under `folder` that have this extension, in order.
pub fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|has| has == extension) {
            found.push(path);
        }
    }
    Ok(found)
}

/// The corpus's DXBC shaders.
pub fn compiled_dxbc(corpus: &Path) -> Result<Vec<PathBuf>> {
    files(&corpus.join("dxbc/dxbc"), "dxbc")
}

/// The corpus's TGSI texts that compilers made.
pub fn compiled_tgsi(corpus: &Path) -> Result<Vec<PathBuf>> {
    let folders = ["tgsi/softpipe-18.3", "tgsi/softpipe-22.3", "tgsi/virgl-22.3"];
    Ok(folders
        .iter()
        .map(|folder| files(&corpus.join(folder), "tgsi"))
        .collect::<Result<Vec<_>>>()?
        .concat())
}

/// The `shaderlith` command: the one that `SHADERLITH_COMMAND` names, or else a build, optimised if this program is.
pub fn command() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("SHADERLITH_COMMAND") {
        return Ok(path.into());
    }
    let mut build = cargo();
    build.args([
        "build",
        "--quiet",
        "--package",
        "shaderlith",
        "--message-format=json-render-diagnostics",
    ]);
    build.args((!cfg!(debug_assertions)).then_some("--release"));
    let output = build.stderr(std::process::Stdio::inherit()).output()?;
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let executable = messages
        .flatten()
        .find_map(|message| message["executable"].as_str().map(PathBuf::from));
    executable.context("the command did not build")
}
