//! What `run` and `debug` share: a shader, its job, and the budgets.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

use shader_common::Limits;
use toolkit::{
    run::{Runner, read_job},
    spirv_run::{Checks, Job, Kind, Options},
};

use super::one_of;
use crate::{
    input::{self, About, Input, about_either},
    output,
    paths::is_standard,
    problem::Problem,
    stop::{Result, Stop},
};

/// No more of a job's made-up resources are listed.
const MOST_NOTES: usize = 12;

#[derive(clap::Args)]
pub struct JobArgs {
    /// SPIR-V, or any compute, vertex or pixel shader that `translate` takes
    #[arg(value_name = "SHADER")]
    pub shader: PathBuf,
    /// Its resources, inputs and size; what is left out is made up
    #[arg(value_name = "JOB.json")]
    pub job: Option<PathBuf>,
    /// Print JSON, one object to a line
    #[arg(long)]
    pub json: bool,
    /// Leave out these checks, or all
    #[arg(long, value_name = "KIND,...", num_args = 0..=1, require_equals = true, value_delimiter = ',',
          ignore_case = true, value_parser = one_of(Kind::ALL, Kind::name))]
    no_checks: Option<Vec<Kind>>,
    /// The most instructions that one invocation may run
    #[arg(long, value_name = "N", default_value_t = Options::default().max_steps)]
    max_steps: u64,
    /// The most work that all invocations may do together, in steps
    #[arg(long, value_name = "N", default_value_t = Options::default().max_total_steps)]
    max_total_steps: u64,
    /// Accept a container whose checksum is wrong
    #[arg(long)]
    ignore_checksum: bool,
    /// The options of `translate`, for a shader that is not SPIR-V
    #[arg(long, value_name = "FILE.json")]
    pub options: Option<PathBuf>,
}

/// A shader and its job, read.
pub struct Loaded {
    pub runner: Runner,
    pub job: Job,
    pub shader_file: Input,
    job_file: Option<Input>,
    /// The files that the job names.
    pub named_files: Vec<PathBuf>,
}

impl JobArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::with_checks(match self.no_checks.as_deref() {
            Some([]) => Checks::NONE,
            kinds => kinds
                .into_iter()
                .flatten()
                .fold(Checks::ALL, |checks, &kind| checks.without(kind)),
        });
        options.max_steps = self.max_steps;
        options.max_total_steps = self.max_total_steps;
        options
    }

    /// How many of the files are standard input.
    pub fn standard_inputs(&self) -> usize {
        [&self.shader]
            .into_iter()
            .chain(&self.job)
            .chain(&self.options)
            .filter(|path| is_standard(path))
            .count()
    }

    pub fn load(&self) -> Result<Loaded> {
        if self.standard_inputs() > 1 {
            return Err(Stop::Usage("only one of the files can be standard input"));
        }
        let mut translation: vsir::Options = match &self.options {
            Some(path) => Input::read(path)?.json()?,
            None => vsir::Options::default(),
        };
        translation.ignore_checksum |= self.ignore_checksum;
        let shader_file = Input::read(&self.shader)?;
        let runner = Runner::new(&shader_file.bytes, &translation).about(&shader_file)?;

        let job_file = self.job.as_deref().map(Input::read).transpose()?;
        let mut named_files = Vec::new();
        let job = match &job_file {
            Some(file) => {
                let mut read = |name: &str| {
                    // `./` keeps a file that is named `-` from being standard input.
                    let path = Path::new(".").join(file.path.with_file_name("")).join(name);
                    named_files.push(path.clone());
                    read_data(&path)
                };
                read_job(&file.bytes, &mut read).about(file)?
            }
            None => Job::new(),
        };
        Ok(Loaded {
            runner,
            job,
            shader_file,
            job_file,
            named_files,
        })
    }
}

fn read_data(path: &Path) -> io::Result<Vec<u8>> {
    let limit = Limits::DEFAULT.input_bytes;
    let mut bytes = Vec::new();
    input::open(path)?
        .0
        .take(u64::from(limit) + 1)
        .read_to_end(&mut bytes)?;
    Limits::DEFAULT
        .check(shader_common::Limit::InputBytes, bytes.len())
        .map_err(io::Error::other)?;
    Ok(bytes)
}

impl Loaded {
    /// Blames the shader or the job.
    pub fn blame<T>(&self, result: toolkit::Result<T>) -> Result<T> {
        about_either(
            result,
            &self.shader_file,
            self.job_file.as_ref().unwrap_or(&self.shader_file),
        )
    }

    /// Says what was made up, and what the job has to no purpose.
    pub fn tell_notes(&self, made_up: &[String], warnings: &[String]) {
        let file = &self.job_file.as_ref().unwrap_or(&self.shader_file).path;
        let mut text: String = warnings
            .iter()
            .map(|warning| Problem::warning(warning).in_file(file).render())
            .collect();
        for note in made_up.iter().take(MOST_NOTES) {
            text += &format!("made up: {}\n", shader_common::text::Printable(note));
        }
        if made_up.len() > MOST_NOTES {
            text += &format!(
                "made up: {} more, which `run --print-job` lists\n",
                made_up.len() - MOST_NOTES
            );
        }
        output::tell(&text);
    }
}
