//! What wgpu does to a module: naga parses it, validates it and writes new code.

use std::{fs, path::PathBuf};

use anyhow::{Result, anyhow};
use naga::{
    Module,
    back::spv,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

/// Unoptimised, naga needs this much to recurse through a long expression.
pub const STACK_BYTES: usize = 256 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    input: PathBuf,
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (module, info) = accept(&fs::read(&arguments.input)?)?;
    let options =
        spv::Options { lang_version: (1, 3), flags: spv::WriterFlags::empty(), ..Default::default() };
    let words = spv::write_vec(&module, &info, &options, None)?;
    Ok(fs::write(&arguments.output, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?)
}

fn validate(module: &Module) -> Result<ModuleInfo> {
    Ok(Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(module)
        .map_err(|error| error.into_inner())?)
}

/// Parses and validates with wgpu's options, for a device that has every feature.
pub fn accept(bytes: &[u8]) -> Result<(Module, ModuleInfo)> {
    let options = naga::front::spv::Options {
        strict_capabilities: true,
        adjust_coordinate_space: false,
        ..Default::default()
    };
    let module = std::panic::catch_unwind(|| naga::front::spv::parse_u8_slice(bytes, &options));
    let module = module.map_err(|_| anyhow!("naga panicked"))??;
    validate(&module).map(|info| (module, info))
}

/// Writes WGSL, and reads it back.
pub fn through_wgsl(translation: &vsir::Translation) -> Result<()> {
    validate(&naga::front::wgsl::parse_str(&translation.to_wgsl()?)?).map(drop)
}
