//! The `shaderlith` command: arguments, files, progress and output around the `toolkit` crate.
//!
//! Each module uses only those after it in this list: `verbs`, `batch`, `clashes`, `walk`, `input`, `output`,
//! `stop`, `problem`, `show`, `paths`.
#![forbid(unsafe_code)]

mod batch;
mod clashes;
mod input;
mod output;
mod paths;
mod problem;
mod show;
mod stop;
mod verbs;
mod walk;

use std::process::ExitCode;

use clap::Parser;

use crate::{problem::Problem, stop::Stop};

/// Inspects, checks, edits and translates compiled shaders: Direct3D 9, DXBC, DXIL, root signatures, SPIR-V and TGSI.
#[derive(Parser)]
#[command(version, bin_name = "shaderlith", after_help = HABITS)]
struct Command {
    #[command(subcommand)]
    verb: verbs::Verb,
}

const HABITS: &str = "\
Formats are recognised from the bytes. `-` is standard input or output, and a folder is every shader in it.
Exit status: 0 done, 1 some input is bad or cannot be translated, 2 wrong usage.
`shaderlith VERB --help` has examples.";

fn main() -> ExitCode {
    let command = Command::parse();
    output::watch_signals();

    match command.verb.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(Stop::Reported) => ExitCode::FAILURE,
        Err(Stop::Problem(problem)) => {
            output::tell(&problem.render());
            ExitCode::FAILURE
        }
        Err(Stop::Trouble(problem)) => {
            output::tell(&problem.render());
            ExitCode::from(2)
        }
        Err(Stop::Usage(message)) => {
            output::tell(&Problem::new(message).render());
            ExitCode::from(2)
        }
    }
}
