//! What several suites need: the validator, and the corpus's tables.

use std::{io::Write, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use shader_common::Feature;
use vsir::{Target, Translation};

/// The environment in which a target's modules must be valid.
pub fn environment(target: Target) -> &'static str {
    if target == Target::Vulkan13 {
        "vulkan1.3"
    } else {
        "vulkan1.1"
    }
}

/// Runs spirv-val on a translation, for a device that has what its interface asks for.
pub fn validate(translation: &Translation, target: Target) -> Result<()> {
    let needs = |feature| translation.interface.features.contains(&feature);
    let environment = match environment(target) {
        "vulkan1.1" if needs(Feature::KhrSpirv14) => "vulkan1.1spv1.4",
        plain => plain,
    };
    let flags = needs(Feature::Maintenance8).then_some("--allow-offset-texture-operand");
    run_spirv_val(&translation.spirv, environment, flags.as_slice())
}

/// Runs spirv-val on a module, with no relaxing flag. `environment` is its `--target-env`.
pub fn spirv_val(words: &[u32], environment: &str) -> Result<()> {
    run_spirv_val(words, environment, &[])
}

fn run_spirv_val(words: &[u32], environment: &str, flags: &[&str]) -> Result<()> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(
        &words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .collect::<Vec<_>>(),
    )?;
    let output = Command::new("spirv-val")
        .args(["--target-env", environment])
        .args(flags)
        .arg(file.path())
        .output();
    let output = output.context("cannot start spirv-val (conda-forge's spirv-tools)")?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "invalid SPIR-V: {}",
        said.lines().take(2).collect::<Vec<_>>().join(" ")
    );
    Ok(())
}

/// The rows of a tab-separated file that has a header line and no quoting.
pub fn read_tsv<Row: DeserializeOwned>(path: &Path) -> Result<Vec<Row>> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .quoting(false)
        .from_path(path);
    reader
        .and_then(|mut rows| rows.deserialize().collect())
        .with_context(|| path.display().to_string())
}

/// The values of a file that has one JSON value a line.
pub fn read_jsonl<Row: DeserializeOwned>(path: &Path) -> Result<Vec<Row>> {
    let name = || path.display().to_string();
    let text = std::fs::read_to_string(path).with_context(name)?;
    serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect::<Result<_, _>>()
        .with_context(name)
}
