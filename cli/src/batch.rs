//! Runs a verb over many files on all cores, and reports on them in the order of the list.

use std::{num::NonZeroUsize, path::PathBuf, sync::Mutex};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::json;
use shader_common::{Limits, text::Printable};

use crate::{
    input::Input,
    kind::Kind,
    output,
    problem::Problem,
    stop::{About, Result, Stop},
    table::TITLE,
    tally::Tally,
    walk::{self, Entry},
};

/// How many files' results are held at once.
const ROUND: usize = 512;

#[derive(clap::Args)]
pub struct Batch {
    /// Files, folders, or `-` for standard input
    #[arg(value_name = "IN", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Print one line of JSON for each input
    #[arg(long)]
    pub json: bool,
    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

/// What a batch is run for.
#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    /// What it prints, so it ends when nobody reads on.
    Report,
    /// Files, which are all written whether or not the report is read.
    Files,
}

/// What a verb has to say of one file.
#[derive(Default)]
pub struct Said {
    pub stdout: String,
    pub stderr: String,
    /// Why the file counts as failed, if the text above has told of that.
    pub failure: Option<String>,
}

impl From<String> for Said {
    fn from(stdout: String) -> Self {
        Self {
            stdout,
            ..Self::default()
        }
    }
}

impl Batch {
    /// Whether there is a folder or more than one input.
    pub fn is_many(&self) -> bool {
        !matches!(&self.inputs[..], [only] if !walk::is_folder(only))
    }

    /// Calls `work` for each entry, with the thread's own `state`. It gives `None` for a file that is skipped.
    /// `done` is the summary's word for success.
    pub fn run<S: Send>(
        &self,
        entries: &[Entry],
        done: &str,
        product: Product,
        state: impl Fn() -> Result<S>,
        work: impl Fn(&mut S, &Entry) -> Result<Option<Said>> + Sync,
    ) -> Result {
        let wanted = self
            .jobs
            .or(std::thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get);
        let threads = wanted.min(entries.len()).clamp(1, ROUND);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .use_current_thread()
            .build();
        let pool = pool.map_err(|error| Problem::new(format_args!("cannot start threads: {error}")))?;
        let states = (0..threads)
            .map(|_| state().map(Mutex::new))
            .collect::<Result<Vec<_>>>()?;
        let progress = self.progress_bar(entries.len());
        let work = |entry: &Entry| {
            let state = &states[rayon::current_thread_index().unwrap_or(0)];
            let result = work(&mut state.lock().unwrap_or_else(|it| it.into_inner()), entry);
            progress.inc(1);
            result
        };
        let mut tally = Tally::default();
        let ended = entries.chunks(ROUND).try_for_each(|round| {
            let results: Vec<_> = pool.install(|| round.par_iter().with_max_len(8).map(work).collect());
            let report = |(entry, result)| self.report(entry, result, product, &mut tally);
            progress.suspend(|| round.iter().zip(results).try_for_each(report))
        });
        progress.finish_and_clear();
        if ended.is_ok() && self.is_many() {
            output::tell(&tally.summary(done));
        }
        match ended {
            Ok(()) | Err(Stop::PipeClosed) if tally.failed() > 0 => Err(Stop::Reported),
            ended => ended,
        }
    }

    /// Calls `work` for each named file, and for each file in a folder that the verb `takes`.
    pub fn each(
        &self,
        done: &str,
        takes: impl Fn(Kind) -> bool + Sync,
        work: impl Fn(&Input) -> Result<Said> + Sync,
    ) -> Result {
        let work = |(): &mut (), entry: &Entry| {
            let input = entry.read(&Limits::DEFAULT, |kind, _| takes(kind))?;
            input.map(|input| work(&input).about(&input)).transpose()
        };
        self.run(&walk::list(&self.inputs), done, Product::Report, || Ok(()), work)
    }

    /// Puts the file's name above a text of several lines, if there can be more than one file.
    pub fn titled(&self, input: &Input, text: String) -> Said {
        let name = input.name();
        Said::from(if self.is_many() {
            format!("{TITLE}{}{TITLE:#}\n{text}\n", Printable(&name))
        } else {
            text
        })
    }

    fn progress_bar(&self, files: usize) -> ProgressBar {
        match ProgressStyle::with_template("{bar:40} {pos}/{len} files, {eta} left") {
            Ok(style) if self.is_many() => ProgressBar::new(files as u64).with_style(style),
            _ => ProgressBar::hidden(),
        }
    }

    fn report(
        &self,
        entry: &Entry,
        result: Result<Option<Said>>,
        product: Product,
        tally: &mut Tally,
    ) -> Result {
        let said = match result {
            Ok(Some(said)) => said,
            Ok(None) => {
                tally.skipped += 1;
                return Ok(());
            }
            Err(Stop::Problem(problem)) => self.failure(entry, *problem)?,
            Err(stop) => return Err(stop),
        };
        match &said.failure {
            Some(reason) => tally.fail(reason),
            None => tally.done += 1,
        }
        if !said.stderr.is_empty() {
            output::tell(&said.stderr);
        }
        let printed = match &said.stdout {
            text if text.is_empty() => Ok(()),
            text if self.json => output::print(text),
            text => output::print_styled(text),
        };
        match printed {
            Err(Stop::PipeClosed) if product == Product::Files => Ok(()),
            printed => printed,
        }
    }

    fn failure(&self, entry: &Entry, problem: Problem) -> Result<Said> {
        let error = json!({ "message": problem.message, "location": problem.location });
        let stdout = if self.json {
            output::json_line(&entry.path, &json!({ "error": error }))?
        } else {
            String::new()
        };
        Ok(Said {
            stdout,
            stderr: problem.render(),
            failure: Some(problem.message),
        })
    }
}
