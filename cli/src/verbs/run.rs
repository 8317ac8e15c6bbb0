use std::{
    num::NonZeroUsize,
    path::PathBuf,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use toolkit::{
    run::{Finished, png, write_job},
    spirv_run::{Progress, Report},
};

use super::job::{JobArgs, Loaded};
use crate::{
    output,
    paths::is_standard,
    problem::Problem,
    stop::{Result, Stop},
};

const EXAMPLES: [&str; 4] = [
    "run blur.dxbc --png blur.png",
    "run blur.dxbc --print-job > job.json",
    "run blur.dxbc job.json --trace",
    "run reduce.spv job.json --json --no-checks=data_race",
];

const PNG_TARGET: [u32; 2] = [256, 256];
/// A run that ends sooner shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(500);

/// Run a shader on the CPU, and report what a driver would hide
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    #[command(flatten)]
    job: JobArgs,
    /// Print each line that one invocation runs, and the values that it sets, to standard error
    #[arg(long)]
    trace: bool,
    /// Write a pixel shader's first colour output
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Run nothing, and print the job with its defaults written in
    #[arg(long, conflicts_with_all = ["trace", "png"])]
    print_job: bool,
    /// The threads of a run with `--no-checks` [default: one for each core]
    #[arg(short = 'j', long = "jobs", value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Args {
    pub fn run(self) -> Result {
        if self.job.json && self.png.as_deref().is_some_and(is_standard) {
            return Err(Stop::Usage("`--json` and `--png -` cannot share standard output"));
        }
        let mut loaded = self.job.load()?;
        if self.print_job {
            return output::print(write_job(&loaded.blame(loaded.runner.complete(&loaded.job))?)?);
        }
        if let Some(path) = &self.png {
            output::refuse_terminal(path)?;
            output::spare(
                path,
                [&self.job.shader]
                    .into_iter()
                    .chain(&self.job.job)
                    .chain(&self.job.options)
                    .chain(&loaded.named_files),
            )?;
            loaded.job.target.get_or_insert(PNG_TARGET);
        }

        let finished = self.execute(&loaded)?;
        let outcome = &finished.outcome;
        loaded.tell_notes(&outcome.made_up, &outcome.warnings);
        if let Some(path) = &self.png {
            output::write_binary(path, &loaded.blame(png(outcome, finished.target))?)?;
        }
        if self.job.json {
            output::print(output::json_line(&self.job.shader, &finished)?)?;
        } else {
            if self.png.is_none() {
                output::print(finished.to_string())?;
            }
            output::tell(
                &outcome
                    .reports
                    .iter()
                    .map(|report| problem(report, &loaded).render())
                    .collect::<String>(),
            );
        }
        if outcome.errors().next().is_some() {
            Err(Stop::Reported)
        } else {
            Ok(())
        }
    }

    fn execute(&self, loaded: &Loaded) -> Result<Finished> {
        let mut options = self.job.options();
        options.threads = self.threads;
        if self.trace {
            return loaded.blame(loaded.runner.trace(&loaded.job, &options, output::tell));
        }

        let style = ProgressStyle::with_template("{bar:40} {percent}%, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        let start = Instant::now();
        options.progress = Some(Progress::new(move |begun, all| {
            if start.elapsed() > QUIET_TIME {
                bar.set_length(all);
                bar.set_position(begun);
            }
        }));
        loaded.blame(loaded.runner.run(&loaded.job, &options))
    }
}

fn problem(report: &Report, loaded: &Loaded) -> Problem {
    let times = if report.count > 1 {
        format!(" ({} times on this line)", report.count)
    } else {
        String::new()
    };
    let message = format!(
        "invocation {:?}: {}{times}",
        report.place.invocation, report.message
    );
    let code = shader_common::Code::new(report.kind.name());
    let location = report
        .place
        .line
        .map_or_else(Default::default, |line| shader_common::Location::Text {
            line,
            column: 1,
        });
    let mut finding = shader_common::Diagnostic::error(code, location, message);
    finding.severity = report.severity;
    let file = report
        .place
        .file
        .as_ref()
        .map_or(loaded.shader_file.path.clone(), PathBuf::from);
    Problem::of_finding(&finding)
        .in_file(&file)
        .quoting(report.place.text.as_deref())
}
