//! Runs a translation with `spirv-run`.

use shader_common::{BuiltIn, DriverValueKind};
use spirv_run::{Job, Outcome, Shader};
use vsir::{Options, Translation};

pub type Vector = [f32; 4];

/// Runs a job, in which nothing may happen that SPIR-V leaves undefined.
pub fn execute(translation: &Translation, job: &Job) -> Outcome {
    let shader = Shader::translated(&translation.spirv, &translation.interface).unwrap();
    let outcome = shader.run(job).unwrap();
    assert_eq!(
        outcome
            .errors()
            .map(|report| report.message.as_str())
            .collect::<Vec<_>>(),
        [""; 0]
    );
    outcome
}

/// The first colour of the first pixel; `None` if it is discarded.
pub fn color_if_kept(translation: &Translation, job: &Job) -> Option<Vec<f32>> {
    execute(translation, job).output("COLOR0").unwrap().get(0)
}

pub fn color(text: &str, options: &Options, job: &Job) -> Vec<f32> {
    color_if_kept(&crate::translate(text, options), job).unwrap()
}

pub fn with_constants(rows: &[Vector]) -> Job {
    Job::new().resource("b0", rows.as_flattened())
}

/// Adds the buffer of driver values. `value` gives the words of one slot of a kind.
pub fn with_driver_values(
    job: Job,
    translation: &Translation,
    value: impl Fn(DriverValueKind, u32) -> Vec<u32>,
) -> Job {
    let mut buffer = vec![0; 64];
    for wanted in &translation.interface.driver_values {
        let words = value(wanted.name, wanted.slot.unwrap_or(0));
        buffer[wanted.offset as usize / 4..][..words.len()].copy_from_slice(&words);
    }
    job.resource("driver0", buffer)
}

/// All that the first vertex has of a built-in output.
pub fn builtin(outcome: &Outcome, builtin: BuiltIn) -> Vec<f32> {
    let parts = outcome
        .outputs
        .iter()
        .filter(|output| output.builtin == Some(builtin));
    parts.flat_map(|output| output.get::<f32>(0).unwrap()).collect()
}
