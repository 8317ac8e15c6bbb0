//! Tests of the TGSI front end that need Rust alone.
#![cfg(feature = "tgsi")]

mod draw_state;
mod execute;
mod legacy;
mod linking;
mod refusals;
mod reports;
mod resources;
mod snapshots;
mod translator;

use std::{fs, path::Path};

use vsir::{Options, TgsiOptions, Translation};

fn translate(text: &str, options: &Options) -> Translation {
    vsir::translate(text.as_bytes(), options).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The structured program as text.
fn lifted(text: &str, options: &Options) -> String {
    vsir::lift(text.as_bytes(), options)
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
        .to_string()
}

fn disassemble(translation: &Translation) -> String {
    spirv_types::Module::parse(&translation.spirv_bytes())
        .unwrap()
        .disassemble()
        .unwrap()
}

fn with_state(tgsi: TgsiOptions) -> Options {
    Options {
        tgsi,
        ..Options::default()
    }
}

/// Whether wgpu would take the module.
fn validate_with_naga(translation: &Translation) -> Result<(), String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let options = naga::front::spv::Options {
        strict_capabilities: true,
        ..Default::default()
    };
    let module = naga::front::spv::parse_u8_slice(&translation.spirv_bytes(), &options);
    let module = module.map_err(|error| error.to_string())?;
    let verdict = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    verdict.map(drop).map_err(|error| format!("{error:?}"))
}

/// The name and the text of each file in `tests/inputs/tgsi`.
fn inputs() -> Vec<(String, String)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/tgsi")).unwrap();
    let read = |path: &Path| {
        (
            path.file_stem().unwrap().display().to_string(),
            fs::read_to_string(path).unwrap(),
        )
    };
    let mut inputs: Vec<_> = folder.map(|entry| read(&entry.unwrap().path())).collect();
    assert!(!inputs.is_empty());
    inputs.sort();
    inputs
}
