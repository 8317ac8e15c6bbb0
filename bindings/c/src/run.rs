//! Running a shader on the CPU.

use std::{
    ffi::{c_char, c_void},
    io,
};

use serde::Deserialize;
use spirv_run::Checks;
use toolkit::run::{Runner, read_job};

use crate::{
    boundary::{Result, optional_text, options},
    shaderlith_error, shaderlith_output,
    verbs::verb,
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RunOptions {
    checks: Option<bool>,
    max_steps: Option<u64>,
    translation: toolkit::vsir::Options,
}

/// Runs a shader on the calling thread, and gives the JSON of `shaderlith run --json`. What goes wrong inside the
/// shader is among its `reports`. `job_json` is null, or a job that names no file. `options_json` is null, or has
/// any of `checks` (false turns them off), `max_steps`, and the options of a `translation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_run(
    bytes: *const c_void,
    size: usize,
    job_json: *const c_char,
    options_json: *const c_char,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(bytes, size, error, |shader| {
            run(
                shader,
                optional_text(job_json).unwrap_or(b"{}"),
                &options(options_json)?,
            )
        })
    }
}

fn run(shader: &[u8], job: &[u8], given: &RunOptions) -> Result<shaderlith_output> {
    let no_files = &mut |_: &str| Err(io::Error::other("this job cannot name files"));
    let job =
        read_job(job, no_files).map_err(|error| shaderlith_error::misuse(&format!("in the job: {error}")))?;

    let checks = if given.checks == Some(false) {
        Checks::NONE
    } else {
        Checks::ALL
    };
    let mut options = spirv_run::Options::with_checks(checks);
    options.max_steps = given.max_steps.unwrap_or(options.max_steps);
    options.threads = Some(std::num::NonZeroUsize::MIN);

    let finished = Runner::new(shader, &given.translation)?.run(&job, &options)?;
    Ok(shaderlith_output::json(&finished))
}
