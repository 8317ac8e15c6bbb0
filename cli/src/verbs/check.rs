use std::path::PathBuf;

use dxcontainer::{
    CheckOptions,
    rootsig::{self, RootSignature},
};
use serde::Serialize;
use shader_common::{Code, Diagnostic, Limits, Location, text::Printable};
use vsir::pack::Pack;

use crate::{
    batch::{Batch, Said},
    input::Input,
    kind::Kind,
    output,
    problem::Problem,
    stop::{Result, Stop},
};

const EXAMPLES: [&str; 2] = [
    "check broken.dxbc",
    "check vs.cso ps.cso --root-signature rs.hlsl",
];

const UNREADABLE: Code = Code::new("unreadable");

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

#[derive(Serialize)]
struct Verdict<'a> {
    valid: bool,
    diagnostics: &'a [Diagnostic],
}

impl Args {
    pub fn run(self) -> Result {
        let load = |path| Input::read(path)?.valid_root_signature(&rootsig::Options::default());
        let root_signature = self.root_signature.as_deref().map(load).transpose()?;
        let work = |input: &Input| match findings(input, root_signature.as_ref()) {
            Ok(diagnostics) => self.say(input, &diagnostics),
            Err(Stop::Problem(problem)) => self.say(input, &[problem.into_diagnostic(UNREADABLE)]),
            Err(stop) => Err(stop),
        };
        let takes = |kind| root_signature.is_none() || matches!(kind, Kind::Container | Kind::Listing);
        self.batch.each("passed", takes, work)
    }

    fn say(&self, input: &Input, diagnostics: &[Diagnostic]) -> Result<Said> {
        let first_error = diagnostics.iter().find(|it| it.is_error());
        let failure = first_error.map(|error| error.code.to_string());
        if self.batch.json {
            let stdout = output::json_line(
                &input.path,
                &Verdict {
                    valid: failure.is_none(),
                    diagnostics,
                },
            )?;
            return Ok(Said {
                stdout,
                stderr: String::new(),
                failure,
            });
        }
        let errors = diagnostics.iter().filter(|it| it.is_error()).count();
        let verdict = match (errors, diagnostics.len() - errors) {
            (0, 0) => "ok".to_owned(),
            (0, warnings) => format!("ok, {}", counted(warnings, "warning")),
            (errors, 0) => counted(errors, "error"),
            (errors, warnings) => format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
        };
        let stdout = format!("{}: {verdict}\n", Printable(&input.name()));
        Ok(Said {
            stdout,
            stderr: Problem::render_all(diagnostics, input),
            failure,
        })
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn findings(input: &Input, root_signature: Option<&RootSignature>) -> Result<Vec<Diagnostic>> {
    let options = CheckOptions {
        root_signature,
        ..CheckOptions::default()
    };
    Ok(match input.kind()? {
        Kind::Container => dxcontainer::check(&input.bytes, &options),
        Kind::Listing => {
            let assembly = input.assembly()?;
            let mut found = dxcontainer::check(&assembly.to_container()?.to_bytes()?, &options);
            found
                .iter_mut()
                .for_each(|it| it.location = assembly.locate(it.location));
            found
        }
        Kind::RootSignature => input.root_signature(&Default::default())?.diagnostics,
        other if root_signature.is_some() => {
            return Err(other
                .is_not("a Direct3D shader that a root signature could cover")
                .into());
        }
        Kind::Tgsi => tgsi::check(&input.bytes, &Limits::DEFAULT),
        Kind::Pack => {
            let pack = Pack::open(&input.bytes)?;
            let faults = pack.entries().filter_map(|entry| entry.translation().err());
            faults
                .map(|fault| Problem::from(fault).into_diagnostic(UNREADABLE))
                .collect()
        }
        Kind::SpirvText => {
            // A byte of the assembled module is no place in the text.
            let found = input.module()?.check().into_iter();
            found
                .map(|it| Diagnostic {
                    location: Location::Unknown,
                    ..it
                })
                .collect()
        }
        _ => input.module()?.check(),
    })
}
