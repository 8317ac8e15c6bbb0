//! Runs and steps whatever is a shader, and reads whatever is a job.

use toolkit::{
    run::{Runner, read_job, write_job},
    spirv_run::{Checks, Job, Options},
};

use super::{ok, to_json};

/// A shader with one resource of each kind, for jobs to be tried on.
const SHADER: &str = "ps_5_0
dcl_constantbuffer CB0[1], immediateIndexed
dcl_sampler s0, mode_default
dcl_resource_texture2d (float,float,float,float) t0
dcl_uav_raw u1
dcl_input_ps linear v0.xy
dcl_output o0.xyzw
sample o0.xyzw, v0.xyxx, t0.xyzw, s0
store_raw u1.x, cb0[0].x, v0.x
ret
";

fn small_budget(checks: Checks) -> Options {
    let mut options = Options::with_checks(checks);
    options.max_steps = 2_000;
    options.max_total_steps = 1;
    options.threads = std::num::NonZeroUsize::new(1);
    options
}

fn run_job(runner: &Runner, job: &Job) -> Option<()> {
    ok(runner.run(job, &small_budget(Checks::NONE)))?;
    let finished = ok(runner.run(job, &small_budget(Checks::ALL)))?;
    drop(finished.to_string());
    Some(())
}

pub(crate) fn run(bytes: &[u8]) {
    _ = if toolkit::json::is_object(bytes) {
        job(bytes)
    } else {
        shader(bytes)
    };
}

fn shader(bytes: &[u8]) -> Option<()> {
    let runner = ok(Runner::new(
        bytes,
        &vsir::Options {
            ignore_checksum: true,
            ..Default::default()
        },
    ))?;
    let job = Job::new();
    run_job(&runner, &job)?;
    ok(write_job(&ok(runner.complete(&job))?));
    ok(runner.trace(&job, &small_budget(Checks::ALL), |_| {}));

    let mut session = ok(runner.debug(&job, &small_budget(Checks::ALL)))?;
    for command in [
        "step 3",
        "locals",
        "where",
        "list",
        "print %9",
        "print r0.x",
        "back",
        "continue",
        "locals",
    ] {
        let answer = session.answer(command)?;
        drop((answer.to_string(), to_json(&answer)));
    }
    Some(())
}

fn job(bytes: &[u8]) -> Option<()> {
    let job = ok(read_job(bytes, &mut |_| Ok(bytes.to_vec())))?;
    ok(write_job(&job));
    run_job(&ok(Runner::new(SHADER.as_bytes(), &Default::default()))?, &job)
}
