//! Runs the modules in `tests/inputs`. Every expected value is worked out from a specification.

mod compute;
mod debugging;
mod graphics;
mod hostile;
mod operations;
mod reports;

use std::path::Path;

use spirv_run::{Checks, Job, Options, Outcome, Shader, spirv_types::Module};

fn module(name: &str) -> Module<'static> {
    let bytes = std::fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/inputs")
            .join(name),
    )
    .unwrap();
    if name.ends_with(".spvasm") {
        Module::assemble(str::from_utf8(&bytes).unwrap())
    } else {
        Module::parse(&bytes)
    }
    .unwrap()
}

fn shader(name: &str) -> Shader {
    module(name).into()
}

/// Runs a sound job. The code differs with checks, without them and in a trace, and all three must agree.
#[track_caller]
fn run(shader: &Shader, job: &Job) -> Outcome {
    let checked = shader.run(job).unwrap();
    assert_eq!(checked.reports, []);
    let unchecked = shader.run_with(job, &Options::with_checks(Checks::NONE)).unwrap();
    let traced = shader.trace(job, &Options::default(), drop).unwrap();
    for other in [unchecked, traced] {
        assert_eq!(
            (&other.resources, &other.outputs, other.steps),
            (&checked.resources, &checked.outputs, checked.steps)
        );
    }
    checked
}
