//! Runs a verb over many files on all cores, and reports on them in the order of the list.

mod tally;

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::json;
use shader_common::{Limits, text::Printable};

use self::tally::Tally;
use crate::{
    input::{About, Input},
    output,
    paths::is_folder,
    problem::Problem,
    show::table::TITLE,
    stop::{Result, Stop},
    walk::{self, Entry, Takes},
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

/// What a verb has to say of one shader.
#[derive(Default)]
pub struct Said {
    pub stdout: String,
    pub stderr: String,
    /// Why the shader counts as failed, if the text above has told of that.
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
        !matches!(&self.inputs[..], [only] if !is_folder(only))
    }

    /// Calls `work` for each named file, and for each shader in a folder that the verb `takes`.
    /// `done` is the summary's word for success.
    pub fn each(&self, done: &str, takes: Takes, work: impl Fn(&Input) -> Result<Said> + Sync) -> Result {
        let work = |(): &mut (), entry: &Entry| {
            let input = entry.read(&Limits::DEFAULT, takes)?;
            input.iter().map(|input| work(input).about(input)).collect()
        };
        self.run(&walk::list(&self.inputs), done, || Ok(()), work)
    }

    /// Calls `work` for each entry, with the thread's own `state`. It gives a `Said` for each shader of the file,
    /// so none for a file that is skipped.
    ///
    /// The batch goes on when nobody reads its report any more, since its files and its status are still wanted.
    pub fn run<S: Send>(
        &self,
        entries: &[Entry],
        done: &str,
        state: impl Fn() -> Result<S>,
        work: impl Fn(&mut S, &Entry) -> Result<Vec<Said>> + Sync,
    ) -> Result {
        let pool = self.thread_pool(entries.len())?;
        let states = (0..pool.current_num_threads()).map(|_| state().map(Mutex::new));
        let states = states.collect::<Result<Vec<_>>>()?;

        let progress = self.progress_bar(entries.len());
        let work = |entry: &Entry| {
            let state = &states[rayon::current_thread_index().unwrap_or(0)];
            let result = work(&mut state.lock().unwrap_or_else(PoisonError::into_inner), entry);
            progress.inc(1);
            result.or_else(|stop| Ok(vec![self.failure(&entry.path, stop)?]))
        };

        let mut tally = Tally::default();
        let ended = entries.chunks(ROUND).try_for_each(|round| {
            let results: Result<Vec<_>> =
                pool.install(|| round.par_iter().with_max_len(8).map(work).collect());
            progress.suspend(|| self.report(&results?, &mut tally))
        });
        progress.finish_and_clear();
        ended?;

        if (self.is_many() || tally.done + tally.failed() > 1) && !output::is_reader_gone() {
            output::tell(&tally.summary(done));
        }
        if tally.failed() > 0 {
            return Err(Stop::Reported);
        }
        Ok(())
    }

    /// Puts the file's name above a text of several lines, if there can be more than one file.
    pub fn titled(&self, input: &Input, text: String) -> Said {
        if !self.is_many() {
            return text.into();
        }
        format!("{TITLE}{}{TITLE:#}\n{text}\n", Printable(&input.name())).into()
    }

    /// What is said of a shader that has a problem. Any other reason to stop ends the batch.
    pub fn failure(&self, path: &Path, stop: Stop) -> Result<Said> {
        let Stop::Problem(problem) = stop else {
            return Err(stop);
        };

        let mut said = Said {
            stderr: problem.render(),
            ..Said::default()
        };
        if self.json {
            let error = json!({ "message": problem.message, "location": problem.location });
            said.stdout = output::json_line(path, &json!({ "error": error }))?;
        }
        said.failure = Some(problem.message);
        Ok(said)
    }

    fn thread_pool(&self, files: usize) -> Result<rayon::ThreadPool> {
        let threads = match self.jobs {
            _ if files <= 1 => 1,
            Some(jobs) => jobs.get(),
            None => std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
        };
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.min(files).clamp(1, ROUND));
        let pool = builder.use_current_thread().build();
        Ok(pool.map_err(|error| Problem::new(format_args!("cannot start threads: {error}")))?)
    }

    fn progress_bar(&self, files: usize) -> ProgressBar {
        match ProgressStyle::with_template("{bar:40} {pos}/{len} files, {eta} left") {
            Ok(style) if self.is_many() => ProgressBar::new(files as u64).with_style(style),
            _ => ProgressBar::hidden(),
        }
    }

    /// Results are printed together, up to each diagnostic, so that the two streams stay in order on a terminal.
    fn report(&self, files: &[Vec<Said>], tally: &mut Tally) -> Result {
        tally.skipped += files.iter().filter(|shaders| shaders.is_empty()).count();

        let mut pending = String::new();
        for said in files.iter().flatten() {
            match &said.failure {
                Some(reason) => tally.fail(reason),
                None => tally.done += 1,
            }
            if !said.stderr.is_empty() {
                print(&std::mem::take(&mut pending))?;
                output::tell(&said.stderr);
            }
            pending += &said.stdout;
        }
        print(&pending)
    }
}

fn print(text: &str) -> Result {
    if text.contains('\x1b') {
        output::print_styled(text)
    } else {
        output::print(text)
    }
}
