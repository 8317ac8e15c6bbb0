//! The verbs. Each module has its arguments, and a `run` that calls a library and writes the result.

mod asm;
mod build;
mod builtins;
mod check;
mod completions;
mod debug;
mod diff;
mod disasm;
mod dump;
mod inspect;
mod job;
mod layout;
mod parts;
mod rootsig;
mod run;
mod scan;
mod translate;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::stop::Result;

#[derive(clap::Subcommand)]
pub enum Verb {
    Inspect(inspect::Args),
    Translate(translate::Args),
    Disasm(disasm::Args),
    Run(run::Args),
    Debug(debug::Args),
    Asm(asm::Args),
    Diff(diff::Args),
    Check(check::Args),
    Dump(dump::Args),
    Build(build::Args),
    Scan(scan::Args),
    Parts(parts::Args),
    Rootsig(rootsig::Args),
    Layout(layout::Args),
    Builtins(builtins::Args),
    Completions(completions::Args),
}

impl Verb {
    pub fn run(self) -> Result {
        match self {
            Self::Inspect(args) => args.run(),
            Self::Translate(args) => args.run(),
            Self::Disasm(args) => args.run(),
            Self::Run(args) => args.run(),
            Self::Debug(args) => args.run(),
            Self::Asm(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Dump(args) => args.run(),
            Self::Build(args) => args.run(),
            Self::Scan(args) => args.run(),
            Self::Parts(args) => args.run(),
            Self::Rootsig(args) => args.run(),
            Self::Layout(args) => args.run(),
            Self::Builtins(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}

/// The end of a verb's help.
fn examples(calls: &[&str]) -> String {
    let lines: String = calls
        .iter()
        .map(|call| format!("\n  shaderlith {call}"))
        .collect();
    format!("Example{}:{lines}", if calls.len() == 1 { "" } else { "s" })
}

/// Parses a library's enum by its own spellings, which help and completions then list.
fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(move |given| {
        all.iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&given))
            .ok_or("unknown value")
    })
}
