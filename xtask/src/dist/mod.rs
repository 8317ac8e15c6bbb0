//! Builds what ships beside the crates: the C library, the npm package and the playground.

mod c;
mod npm;

use std::{
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
pub use npm::{Playground, build_package};
use serde_json::Value;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Installs the header, both libraries, a pkg-config file and a CMake package.
    C {
        /// The folder that gets `include` and `lib`.
        #[arg(long, value_name = "DIR")]
        prefix: PathBuf,
    },
    /// Writes the tarball of the npm package.
    Npm {
        /// The folder that gets it.
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

pub fn run(task: &Task) -> Result<()> {
    match task {
        Task::C { prefix } => c::install(prefix),
        Task::Npm { out } => npm::pack(out),
    }
}

/// What building the C crate gave.
struct Built {
    files: Vec<PathBuf>,
    notes: Vec<String>,
}

impl Built {
    /// Builds it with this `cargo`. `arguments` choose the profile, the target and the kinds of library.
    fn with(mut cargo: Command, arguments: &[&str]) -> Result<Self> {
        cargo.args([
            "rustc",
            "--package",
            "shaderlith-c",
            "--lib",
            "--message-format=json",
        ]);
        let output = cargo.args(arguments).stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot start {cargo:?}"))?;

        let mut built = Self {
            files: Vec::new(),
            notes: Vec::new(),
        };
        for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
            let message = message?;
            let said = &message["message"];
            if said["level"] == "note" {
                built.notes.extend(said["message"].as_str().map(str::to_owned));
            } else if let Some(text) = said["rendered"].as_str() {
                eprint!("{text}");
            } else if message["target"]["name"] == "shaderlith_c" {
                built.files = serde_json::from_value(message["filenames"].clone())?;
            }
        }
        ensure!(output.status.success(), "the library did not build");
        Ok(built)
    }

    fn file(&self, extension: &str) -> Result<&PathBuf> {
        let found = self
            .files
            .iter()
            .find(|file| file.extension().is_some_and(|it| it == extension));
        found.with_context(|| format!("the build gave no .{extension} file"))
    }
}
