//! The npm package, and the playground that is built on it.

use std::{
    env, fs,
    path::{self, Path, PathBuf},
    process::Command,
};

use anyhow::{Result, bail, ensure};

use super::Built;
use crate::workspace;

const TARGET: &str = "wasm32-unknown-unknown";
/// Names a second installation of Rust, for where the first cannot get that target.
const OTHER_RUST: &str = "SHADERLITH_WASM_RUST";
/// As much as a thread of the command has. The linker's default is half.
const STACK_BYTES: u32 = 2 << 20;

fn package() -> PathBuf {
    workspace::root().join("bindings/js")
}

fn npm(arguments: &[&str]) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.current_dir(package()).arg("--silent").args(arguments);
    command
}

/// A `cargo` whose `rustc` has the standard library for WebAssembly.
fn cargo_for_wasm() -> Result<Command> {
    let mut cargo = workspace::cargo();
    let mut rustc = PathBuf::from(env::var_os("RUSTC").unwrap_or("rustc".into()));
    if let Some(installation) = env::var_os(OTHER_RUST) {
        rustc = path::absolute(installation)?.join("bin/rustc");
        cargo.env("RUSTC", &rustc);
    }

    let asked = Command::new(&rustc)
        .args(["--print=target-libdir", "--target", TARGET])
        .output();
    if !asked.is_ok_and(|it| Path::new(String::from_utf8_lossy(&it.stdout).trim()).is_dir()) {
        bail!(
            "{} has no target {TARGET}. Run `rustup target add {TARGET}`; or run \
             `micromamba create -p DIR -c conda-forge rust rust-std-{TARGET}` and set {OTHER_RUST}=DIR",
            rustc.display()
        );
    }
    Ok(cargo)
}

/// Builds the package in its own folder, and gives that.
pub fn build_package() -> Result<PathBuf> {
    ensure!(
        npm(&["--version"]).output().is_ok(),
        "npm is missing. It comes with Node.js 20.19 or later: see nodejs.org, or conda-forge's `nodejs`"
    );
    let stack = format!("-Clink-arg=-zstack-size={STACK_BYTES}");
    let built = Built::with(
        cargo_for_wasm()?,
        &[
            "--profile=wasm",
            "--target",
            TARGET,
            "--crate-type=cdylib",
            "--",
            &stack,
        ],
    )?;

    // npm writes this copy of the lock file when it has installed all.
    let modified = |name: &str| {
        fs::metadata(package().join(name))
            .and_then(|it| it.modified())
            .ok()
    };
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        workspace::run(&mut npm(&["ci"]))?;
    }

    let dist = package().join("dist");
    let _ = fs::remove_dir_all(&dist);
    workspace::run(&mut npm(&["run", "build"]))?;
    fs::copy(built.file("wasm")?, dist.join("shaderlith.wasm"))?;
    for licence in ["LICENSE-MIT", "LICENSE-APACHE"] {
        fs::copy(workspace::root().join(licence), dist.join(licence))?;
    }
    Ok(package())
}

pub fn pack(out: &Path) -> Result<()> {
    build_package()?;
    fs::create_dir_all(out)?;
    workspace::run(npm(&["pack", "--pack-destination"]).arg(path::absolute(out)?))
}

#[derive(clap::Args)]
pub struct Playground {
    /// The port on localhost.
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// Write the static site into this folder, and do not serve it.
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Playground {
    pub fn run(&self) -> Result<()> {
        build_package()?;
        let mut build = npm(&["run", "page", "--", "--logLevel", "error"]);
        if let Some(out) = &self.out {
            // The folder is the user's, so what else is in it stays.
            workspace::run(
                build
                    .args(["--no-emptyOutDir", "--outDir"])
                    .arg(path::absolute(out)?),
            )?;
            println!("the site is in {}", out.display());
            return Ok(());
        }

        workspace::run(&mut build)?;
        let port = self.port.to_string();
        workspace::run(&mut npm(&[
            "run",
            "serve",
            "--",
            "--host",
            "127.0.0.1",
            "--port",
            &port,
        ]))
    }
}
