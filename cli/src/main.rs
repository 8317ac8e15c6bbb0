//! The `shaderlith` command: one module per verb in [`verbs`], and the plumbing that they share.
#![forbid(unsafe_code)]

mod batch;
mod input;
mod kind;
mod output;
mod problem;
mod source;
mod stop;
mod table;
mod tally;
mod verbs;
mod walk;

use std::process::ExitCode;

use clap::Parser;

/// Inspects, checks, edits and translates compiled shaders: DXBC, DXIL, root signatures, SPIR-V and TGSI.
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
    Command::parse()
        .verb
        .run()
        .map_or_else(stop::Stop::exit, |()| ExitCode::SUCCESS)
}
