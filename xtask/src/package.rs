//! Checks what would be published.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::workspace;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    features: BTreeMap<String, Vec<String>>,
    /// The registries that it may go to; any if `None`.
    publish: Option<Vec<String>>,
}

pub fn run() -> Result<()> {
    let output = workspace::cargo()
        .args(["metadata", "--no-deps", "--format-version=1"])
        .output()?;
    let Metadata {
        packages,
        target_directory,
    } = serde_json::from_slice(&output.stdout)?;
    let (published, private): (Vec<_>, Vec<_>) =
        packages.iter().partition(|package| package.publish.is_none());
    published.into_iter().try_for_each(check_each_feature)?;
    // Under a path that it has seen, Cargo would build against the earlier archives of the same version.
    let scratch = tempfile::tempdir()?;
    let mut package = workspace::cargo();
    package.args(["package", "--workspace", "--locked", "--allow-dirty"]);
    package.args(private.iter().flat_map(|package| ["--exclude", &package.name]));
    workspace::run(package.arg("--target-dir").arg(scratch.path()))?;
    translate_in_an_empty_folder(&scratch.path().join("debug/shaderlith"))?;

    let kept = target_directory.join("package");
    fs::create_dir_all(&kept)?;
    for entry in fs::read_dir(scratch.path().join("package"))? {
        let entry = entry?;
        if entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "crate")
        {
            fs::copy(entry.path(), kept.join(entry.file_name()))?;
        }
    }
    println!(
        "each crate builds from its archive; the archives are in {}",
        kept.display()
    );
    Ok(())
}

fn check_each_feature(package: &Package) -> Result<()> {
    for feature in [""]
        .into_iter()
        .chain(package.features.keys().map(String::as_str))
    {
        println!("{} with the features [{feature}]", package.name);
        let mut check = workspace::cargo();
        check.args([
            "clippy",
            "--quiet",
            "--package",
            &package.name,
            "--no-default-features",
        ]);
        workspace::run(check.args(["--features", feature, "--", "--deny", "warnings"]))?;
    }
    Ok(())
}

fn translate_in_an_empty_folder(command: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(
        folder.path().join("red.asm"),
        "ps_5_0\ndcl_output o0.xyzw\nmov o0.xyzw, l(1.0, 0, 0, 1.0)\nret\n",
    )?;
    workspace::run(Command::new(command).current_dir(&folder).args([
        "translate",
        "red.asm",
        "-o",
        "red.spv",
    ]))?;
    let module = fs::read(folder.path().join("red.spv"))?;
    ensure!(
        module.starts_with(&0x0723_0203_u32.to_le_bytes()),
        "the packaged command wrote no SPIR-V"
    );
    Ok(())
}
