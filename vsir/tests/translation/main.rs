//! Tests of the whole translator that need Rust alone: naga validates, and `spirv-run` runs.
#![cfg(feature = "sm4")]

mod control_flow;
mod derivatives;
mod devices;
mod hlsl;
mod joins;
mod linking;
mod mutations;
#[cfg(feature = "serde")]
mod names;
mod opcodes;
mod options;
mod passes;
#[path = "../support/read_wgsl.rs"]
mod read_wgsl;
mod refusals;
mod shipped;
mod snapshots;
mod stream_output;
mod values;

use vsir::{Options, Translation};

fn translate(text: &str, options: &Options) -> Translation {
    vsir::translate(text.as_bytes(), options).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Runs a compute shader that has `constants` in `b0` and `output` in its one UAV, and gives the latter.
/// Nothing may happen that SPIR-V leaves undefined.
fn execute(translation: &Translation, constants: &[u32], output: &[u32]) -> Vec<u32> {
    let mut registers = translation
        .interface
        .bindings
        .iter()
        .filter_map(|binding| binding.register);
    let uav = registers
        .find(|register| register.class == shader_common::RegisterClass::UnorderedAccess)
        .unwrap()
        .to_string();
    let job = spirv_run::Job::new()
        .resource("b0", constants)
        .resource(&uav, output);
    let shader = spirv_run::Shader::translated(&translation.spirv, &translation.interface).unwrap();
    let outcome = shader.run(&job).unwrap();
    assert_eq!(
        outcome
            .errors()
            .map(|report| report.message.as_str())
            .collect::<Vec<_>>(),
        [""; 0]
    );
    outcome
        .resource(&uav)
        .map_or(output.to_vec(), |written| written.to_vec())
}

/// The module must be one that wgpu takes.
fn validate_with_naga(translation: &Translation) -> Result<(), String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let options = naga::front::spv::Options {
        strict_capabilities: true,
        adjust_coordinate_space: false,
        ..Default::default()
    };
    let module = naga::front::spv::parse_u8_slice(&translation.spirv_bytes(), &options)
        .map_err(|error| error.to_string())?;
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map(drop)
        .map_err(|error| format!("{error:?}"))
}

/// Each file of one folder of `tests/inputs`: its name and its text.
fn inputs(folder: &str) -> Vec<(String, String)> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/inputs")
        .join(folder);
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        (
            path.file_stem().unwrap().to_str().unwrap().to_owned(),
            std::fs::read_to_string(&path).unwrap(),
        )
    };
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(read).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}
