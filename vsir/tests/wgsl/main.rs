//! WGSL: naga reads it back, and `spirv-run` runs what naga makes of it.
#![cfg(feature = "sm4")]

mod flow;
#[cfg(feature = "wgsl")]
mod from_spirv;
mod resources;
mod text;
mod values;

use naga::{
    back::spv,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use shader_common::Interface;
use spirv_run::{Job, Outcome, Shader};
use vsir::{Options, Source};

/// Reads WGSL, which must be valid and have the interface's entry point and bindings.
#[track_caller]
fn read_back(text: &str, interface: &Interface) -> (naga::Module, ModuleInfo) {
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{}\n{text}", error.emit_to_string(text)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}\n{text}", error.emit_to_string(text)));

    let entry_points: Vec<_> = module.entry_points.iter().map(|entry| &entry.name).collect();
    assert_eq!(entry_points, [&interface.entry_point], "{text}");

    let bound = module
        .global_variables
        .iter()
        .filter_map(|(_, variable)| variable.binding);
    let mut found: Vec<_> = bound.map(|slot| (Some(slot.group), Some(slot.binding))).collect();
    let used = interface.bindings.iter().filter(|binding| binding.used);
    let mut listed: Vec<_> = used.map(|binding| (binding.set, binding.binding)).collect();
    found.sort_unstable();
    listed.sort_unstable();
    assert_eq!(found, listed, "{text}");
    (module, info)
}

/// Translates a shader of any format, or VSIR's text.
#[track_caller]
fn translate(shader: &str, options: &Options) -> Source {
    let source = if shader.contains("f0:") {
        vsir::compile_to_wgsl(shader.parse().unwrap(), options)
    } else {
        vsir::translate_to_wgsl(shader.as_bytes(), options)
    };
    let source = source.unwrap_or_else(|error| panic!("{error}\n{shader}"));
    read_back(&source.text, &source.interface);
    source
}

#[track_caller]
fn run(source: &Source, job: &Job) -> Outcome {
    let (module, info) = read_back(&source.text, &source.interface);
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        ..Default::default()
    };
    let words = spv::write_vec(&module, &info, &options, None).unwrap();
    let outcome = Shader::translated(&words, &source.interface).and_then(|shader| shader.run(job));
    let outcome = outcome.unwrap_or_else(|error| panic!("{error}\n{}", source.text));
    if let Some(report) = outcome.errors().next() {
        panic!("{}\n{}", report.message, source.text);
    }
    outcome
}

/// What the SPIR-V back end makes of the same VSIR text, on Vulkan.
#[track_caller]
fn run_as_spirv(shader: &str, options: &Options, job: &Job) -> Outcome {
    let translation = vsir::compile(shader.parse().unwrap(), options).unwrap();
    Shader::translated(&translation.spirv, &translation.interface)
        .unwrap()
        .run(job)
        .unwrap()
}

fn words(outcome: &Outcome, resource: &str) -> Vec<u32> {
    outcome.resource(resource).unwrap().to_vec()
}
