//! WGSL: naga reads it back, and `spirv-run` runs what naga makes of it.
#![cfg(feature = "sm4")]

mod flow;
#[cfg(feature = "wgsl")]
mod from_spirv;
#[path = "../support/read_wgsl.rs"]
mod read_wgsl;
mod resources;
mod text;
mod values;

use read_wgsl::{as_spirv, read_back};
use spirv_run::{Job, Outcome, Shader};
use vsir::{Options, Source};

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
    let outcome =
        Shader::translated(&as_spirv(source).spirv, &source.interface).and_then(|shader| shader.run(job));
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
