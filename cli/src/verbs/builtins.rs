use std::path::PathBuf;

use serde::Serialize;
use spirv_types::builtins::{self, Import, ImportKind};
use toolkit::{Kind, Source};

use super::examples;
use crate::{
    batch::{Batch, Said},
    input::{About, Input},
    output,
    stop::Result,
};

const EXAMPLES: [&str; 3] = [
    "builtins explain _Z3maxDv4_jj",
    "builtins list kernel.spv",
    "builtins lower kernel.spv -o lowered.spv",
];

/// Turn calls of OpenCL's builtin functions into SPIR-V instructions
#[derive(clap::Args)]
#[command(after_help = examples(&EXAMPLES))]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show what a builtin's name means, and the SPIR-V for a call of it
    #[command(after_help = examples(&[EXAMPLES[0]]))]
    Explain {
        /// A mangled name such as _Z3sinf, or a plain one such as printf
        name: String,
    },
    /// List the functions that a module imports, and which are builtins
    #[command(after_help = examples(&[EXAMPLES[1]]))]
    List(Batch),
    /// Replace the calls of imported builtins
    #[command(after_help = examples(&[EXAMPLES[2]]))]
    Lower {
        /// A module, or `-` for standard input
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The output file, which may be the input
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
}

#[derive(Serialize)]
struct Listed<'a> {
    imports: Vec<Imported<'a>>,
}

#[derive(Serialize)]
struct Imported<'a> {
    symbol: &'a str,
    kind: &'static str,
    signature: Option<String>,
    calls: usize,
}

impl Args {
    pub fn run(self) -> Result {
        match self.action {
            Action::Explain { name } => {
                let explanation = builtins::explain(&name)?;
                output::print(format!("{explanation}{}", explanation.module.disassemble()?))
            }
            Action::List(batch) => batch.each(
                "listed",
                &|source| matches!(source.kind(), Kind::Spirv | Kind::SpirvText),
                |it| list(it, &batch),
            ),
            Action::Lower { input, output } => {
                let input = Input::read(&input)?;
                let lowered = lower(&input).about(&input)?;
                input.write_edited(&output, &lowered)
            }
        }
    }
}

fn lower(input: &Input) -> Result<Vec<u8>> {
    Ok(builtins::lower(&Source::new(&input.bytes)?.module()?)?.to_bytes())
}

fn list(input: &Input, batch: &Batch) -> Result<Said> {
    let imports = builtins::list(&Source::new(&input.bytes)?.module()?)?;
    if batch.json {
        let listed = Listed {
            imports: imports.iter().map(imported).collect(),
        };
        return output::json_line(&input.path, &listed).map(Said::from);
    }
    Ok(batch.titled(
        input,
        imports.iter().map(|import| format!("{import}\n")).collect(),
    ))
}

fn imported(import: &Import) -> Imported<'_> {
    let (kind, signature) = match &import.kind {
        ImportKind::Builtin(signature) => ("builtin", Some(signature.to_string())),
        ImportKind::UnknownBuiltin => ("unknown_builtin", None),
        ImportKind::Foreign => ("foreign", None),
    };
    Imported {
        symbol: &import.symbol,
        kind,
        signature,
        calls: import.calls,
    }
}
