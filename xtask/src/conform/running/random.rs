//! Seeded random programs, run on lavapipe and in each of our three ways: unchecked, checked and traced.

use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use naga::{
    proc::BoundsCheckPolicy,
    valid::{Capabilities, ValidationFlags, Validator},
};
use toolkit::spirv_run::{Checks, Job, Options, Shader};

use super::{
    Tally,
    dispatch::Device,
    generator::{self, COUNTERS, GROUP_SIZE, VARIABLES},
};

/// Names the number of programs. The default is small, since lavapipe takes long to compile some.
const COUNT_VARIABLE: &str = "SHADERLITH_PROGRAMS";
const DEFAULT_COUNT: u64 = 24;
const GROUPS: u32 = 2;

pub(super) fn run() -> Result<Tally> {
    let count = std::env::var(COUNT_VARIABLE)
        .map_or(Ok(DEFAULT_COUNT), |count| count.parse())
        .context(COUNT_VARIABLE)?;
    let device = Device::new()?;
    let mut tally = Tally::default();
    for seed in 0..count {
        tally.record(format_args!("seed {seed}"), compare(&device, seed));
    }
    Ok(tally)
}

/// naga's module loads and stores every variable. After spirv-opt it has phis and no calls.
fn compile(source: &str) -> Result<[Vec<u32>; 2]> {
    let module =
        naga::front::wgsl::parse_str(source).map_err(|error| anyhow!(error.emit_to_string(source)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| anyhow!(error.emit_to_string(source)))?;
    let plain = crate::naga::rewrite(&module, &info, BoundsCheckPolicy::Unchecked)?;

    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, spirv_types::Module::from_words(&plain)?.to_bytes())?;
    let optimised = Command::new("spirv-opt")
        .arg("-O")
        .arg(file.path())
        .args(["-o", "-"])
        .output()
        .context("cannot start spirv-opt")?;
    ensure!(
        optimised.status.success(),
        "spirv-opt: {}",
        String::from_utf8_lossy(&optimised.stderr)
    );
    Ok([
        plain,
        spirv_types::Module::parse(&optimised.stdout)?.words().to_vec(),
    ])
}

fn compare(device: &Device, seed: u64) -> Result<()> {
    let modules = compile(&generator::shader(seed))?;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut words = |count: usize| -> Vec<u32> {
        (0..count)
            .map(|_| random.u32(..) >> (8 * random.u32(..4)).saturating_sub(8))
            .collect()
    };
    let buffers = [words(GROUPS as usize * GROUP_SIZE * VARIABLES), words(COUNTERS)];
    let (expected, _) = device.run(&modules[0], &buffers, [GROUPS, 1, 1], 1)?;

    let job = Job::new()
        .dispatch([GROUPS, 1, 1])
        .subgroup_size(device.subgroup_size)
        .resource("0.0", &buffers[0][..])
        .resource("0.1", &buffers[1][..]);
    for (module, form) in modules.iter().zip(["plain", "optimised"]) {
        let shader = Shader::new(module)?;
        let outcomes = [
            (
                "unchecked",
                shader.run_with(&job, &Options::with_checks(Checks::NONE))?,
            ),
            ("checked", shader.run(&job)?),
            ("traced", shader.trace(&job, &Options::default(), drop)?),
        ];
        for (way, outcome) in outcomes {
            ensure!(
                outcome.reports.is_empty(),
                "{form}, {way}: a false report: {}",
                outcome.reports[0]
            );
            for (key, expected) in ["0.0", "0.1"].into_iter().zip(&expected) {
                let Some(got) = outcome.resource(key).map(|resource| resource.to_vec::<u32>()) else {
                    continue;
                };
                let wrong = got
                    .iter()
                    .zip(expected)
                    .position(|(got, expected)| got != expected);
                ensure!(
                    wrong.is_none(),
                    "{form}, {way}: word {wrong:?} of {key} differs from lavapipe's"
                );
            }
            ensure!(
                outcome.resource("0.0").is_some(),
                "{form}, {way}: the values are missing"
            );
        }
    }
    Ok(())
}
