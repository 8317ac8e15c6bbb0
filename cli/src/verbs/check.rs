use std::path::PathBuf;

use dxcontainer::rootsig;
use shader_common::{Diagnostic, text::Printable};
use toolkit::{CheckOptions, Kind, Source, Verdict};

use crate::{
    batch::{Batch, Said},
    input::Input,
    output,
    stop::{Result, Stop},
    walk::{self, Entry},
};

const EXAMPLES: [&str; 2] = [
    "check broken.dxbc",
    "check vs.cso ps.cso --root-signature rs.hlsl",
];

/// List everything that is wrong with a file
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Also check that this root signature covers each shader: text, a container, or RTS0 data
    #[arg(long, value_name = "FILE")]
    root_signature: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result {
        let load = |path| Input::read(path)?.valid_root_signature(&rootsig::Options::default());
        let root_signature = self.root_signature.as_deref().map(load).transpose()?;
        let options = CheckOptions {
            root_signature: root_signature.as_ref(),
            ..CheckOptions::default()
        };

        let takes = |source: &Source| {
            root_signature.is_none()
                || matches!(source.kind(), Kind::Container | Kind::Listing | Kind::CHeader)
        };
        let work = |(): &mut (), entry: &Entry| match entry.read(&options.limits, &takes) {
            Ok(input) => input
                .iter()
                .map(|it| {
                    let options = CheckOptions {
                        includes: it.includes(&[]),
                        ..options
                    };
                    self.say(it, &toolkit::check(&it.bytes, &options))
                })
                .collect(),
            Err(stop) => Ok(vec![self.refused(entry, stop)?]),
        };
        self.batch
            .run(&walk::list(&self.batch.inputs), "passed", || Ok(()), work)
    }

    /// A file that is too large, or that only has a shader's name, gets a verdict like any other.
    fn refused(&self, entry: &Entry, stop: Stop) -> Result<Said> {
        let Stop::Problem(problem) = &stop else {
            return Err(stop);
        };
        let Some(kind) = problem.kind else {
            return Err(stop);
        };

        let input = Input {
            path: entry.path.clone(),
            bytes: Vec::new(),
        };
        self.say(
            &input,
            &[Diagnostic::error(kind.code(), problem.location, &problem.message)],
        )
    }

    fn say(&self, input: &Input, diagnostics: &[Diagnostic]) -> Result<Said> {
        let first_error = diagnostics.iter().find(|it| it.is_error());
        let mut said = Said {
            failure: first_error.map(|error| error.code.to_string()),
            ..Said::default()
        };

        if self.batch.json {
            said.stdout = output::json_line(&input.path, &Verdict::new(diagnostics))?;
        } else {
            said.stdout = format!("{}: {}\n", Printable(&input.name()), in_words(diagnostics));
            said.stderr = input.render(diagnostics);
        }
        Ok(said)
    }
}

fn in_words(diagnostics: &[Diagnostic]) -> String {
    let errors = diagnostics.iter().filter(|it| it.is_error()).count();
    let verdict = if errors == 0 {
        "ok".to_owned()
    } else {
        counted(errors, "error")
    };
    match diagnostics.len() - errors {
        0 => verdict,
        warnings => format!("{verdict}, {}", counted(warnings, "warning")),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
