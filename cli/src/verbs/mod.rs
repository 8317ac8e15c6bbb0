//! The verbs. Each module has its arguments, and a `run` that calls a library and writes the result.

mod translate;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::stop::Result;

#[derive(clap::Subcommand)]
pub enum Verb {
    Translate(translate::Args),
}

impl Verb {
    pub fn run(self) -> Result {
        match self {
            Self::Translate(args) => args.run(),
        }
    }
}

/// Parses a library's enum by its own spellings, which help and completions then list.
fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(move |given| {
        all.iter().copied().find(|&value| name(value).eq_ignore_ascii_case(&given)).ok_or("unknown value")
    })
}
