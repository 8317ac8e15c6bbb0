//! The corpus's heavy jobs, beside the code that lavapipe compiles for them.

use std::{num::NonZeroUsize, path::Path};

use anyhow::{Result, anyhow, ensure};
use shader_common::ScalarType;
use toolkit::spirv_run::{Checks, Options, Shader};

use super::{Benchmark, best_of};
use crate::{conform::running::dispatch::Device, workspace};

pub(super) const BENCHMARKS: &[Benchmark] = &[Benchmark { name: "running", run }];

const RUNS: usize = 15;

fn run(corpus: &Path) -> Result<()> {
    let device = Device::new()?;
    println!(
        "{:10}{:>12}{:>20}{:>20}{:>20}",
        "ms", "lavapipe", "unchecked", "checked", "two threads"
    );
    let mut ratios = Vec::new();
    for file in workspace::files(&corpus.join("run/heavy"), "spv")? {
        let module = spirv_types::Module::parse(&std::fs::read(&file)?)?;
        let job = toolkit::run::read_job(&std::fs::read(file.with_extension("json"))?, &mut |name| {
            std::fs::read(file.with_file_name(name))
        })?;
        let buffers = job.resources.iter().map(|(_, resource)| {
            let bytes = resource
                .data
                .to_bytes(ScalarType::U32)
                .map_err(|why| anyhow!(why))?;
            Ok(bytes
                .as_chunks()
                .0
                .iter()
                .map(|&word| u32::from_le_bytes(word))
                .collect())
        });
        let (_, theirs) = device.run(
            module.words(),
            &buffers.collect::<Result<Vec<_>>>()?,
            job.dispatch.unwrap_or([1; 3]),
            RUNS,
        )?;

        // Ours includes decoding the module and filling the buffers. Theirs is the dispatch alone.
        let shader = Shader::from(module);
        ensure!(
            shader.run(&job)?.reports.is_empty(),
            "{} is not sound",
            file.display()
        );
        let [unchecked, checked, parallel] =
            [(Checks::NONE, 1), (Checks::ALL, 1), (Checks::NONE, 2)].map(|(checks, threads)| {
                let mut options = Options::with_checks(checks);
                options.threads = NonZeroUsize::new(threads);
                best_of(RUNS, || shader.run_with(&job, &options)).as_secs_f64()
            });
        let own = [
            unchecked / theirs.as_secs_f64(),
            checked / theirs.as_secs_f64(),
            unchecked / parallel,
        ];
        let cells = [unchecked, checked, parallel]
            .into_iter()
            .zip(own)
            .map(|(time, ratio)| format!("{:>12.1} {:>7}", 1e3 * time, format!("({ratio:.1}x)")));
        println!(
            "{:10}{:>12.1}{}",
            file.file_stem().unwrap_or_default().display(),
            1e3 * theirs.as_secs_f64(),
            cells.collect::<String>()
        );
        ratios.push(own);
    }
    let mean = |column: usize| {
        ratios
            .iter()
            .map(|row| row[column])
            .product::<f64>()
            .powf(1.0 / ratios.len() as f64)
    };
    println!(
        "geometric means: {:.1} and {:.1} times lavapipe's time; two threads are {:.2} times as fast",
        mean(0),
        mean(1),
        mean(2)
    );
    Ok(())
}
