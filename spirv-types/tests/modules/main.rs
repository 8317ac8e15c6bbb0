//! Tests of everything that reads a module, as one program.
//!
//! An input in `inputs/modules` is SPIR-V assembly, or GLSL beside the module that
//! `glslangValidator --target-env vulkan1.1 NAME -o NAME.spv` makes of it.

mod features;
mod hostile;
mod reading;
mod reported;
#[cfg(feature = "serde")]
mod serialized;
#[cfg(feature = "serde")]
mod snapshots;
mod text;
mod types;
mod values;

use std::path::{Path, PathBuf};

use spirv_types::{Module, Reflection};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/modules")
}

fn module(name: &str) -> Module<'static> {
    match name.ends_with(".spvasm") {
        true => Module::assemble(&std::fs::read_to_string(folder().join(name)).unwrap()).unwrap(),
        false => Module::parse(&std::fs::read(folder().join(format!("{name}.spv"))).unwrap()).unwrap(),
    }
}

fn reflect(name: &str) -> Reflection {
    module(name).reflect().unwrap()
}

/// The name of each input.
fn inputs() -> Vec<String> {
    let files = std::fs::read_dir(folder())
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = files.filter(|name| !name.ends_with(".spv")).collect();
    names.sort();
    names
}

/// A compute shader with these annotations and globals, and `%float` and `%uint` declared between them.
fn shader(annotations: &str, globals: &str) -> Module<'static> {
    let text = format!(
        "OpCapability Shader
         OpMemoryModel Logical GLSL450
         OpEntryPoint GLCompute %main \"main\"
         {annotations}
         %void = OpTypeVoid
         %signature = OpTypeFunction %void
         %float = OpTypeFloat 32
         %uint = OpTypeInt 32 0
         {globals}
         %main = OpFunction %void None %signature
         %start = OpLabel
         OpReturn
         OpFunctionEnd"
    );
    Module::assemble(&text).unwrap()
}

/// A [`shader`] whose storage buffer holds the struct `%Block`.
fn with_block(annotations: &str, globals: &str) -> Module<'static> {
    shader(
        &format!(
            "OpName %Block \"Block\" OpDecorate %Block Block OpDecorate %buffer Binding 0 {annotations}"
        ),
        &format!(
            "{globals} %pointer = OpTypePointer StorageBuffer %Block %buffer = OpVariable %pointer StorageBuffer"
        ),
    )
}

fn codes(module: &Module<'_>) -> Vec<String> {
    module
        .check()
        .iter()
        .map(|found| format!("{} {}", found.severity, found.code))
        .collect()
}
