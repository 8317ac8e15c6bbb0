use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shader_common::{Limits, Location};

use super::dump::Rts0Dump;
use crate::{
    input::Input,
    output,
    problem::Problem,
    stop::{About, Result},
};

const EXAMPLES: [&str; 1] = ["build ps.json -o ps.dxbc"];

/// Make a file from the JSON that `dump` printed
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    /// The model, or `-` for standard input
    #[arg(value_name = "MODEL.json")]
    input: PathBuf,
    /// The output file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

/// The one key that every dump has. It says which model the rest is.
#[derive(Deserialize)]
struct Head {
    format: Format,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Dxbc,
    Dxil,
    RootSignature,
    Rts0,
    Spirv,
    Tgsi,
}

impl Args {
    pub fn run(self) -> Result {
        let input = Input::read(&self.input)?;
        output::write_binary(&self.output, &build(&input).about(&input)?)
    }
}

fn build(input: &Input) -> Result<Vec<u8>> {
    Ok(match input.json::<Head>()?.format {
        Format::Dxbc | Format::Dxil | Format::RootSignature => {
            input.json::<dxcontainer::dump::Dump>()?.build(&Limits::DEFAULT)?
        }
        Format::Rts0 => input.json::<Rts0Dump>()?.build()?,
        Format::Spirv => input
            .json::<spirv_types::Dump>()?
            .build()
            .map_err(in_instructions)?
            .to_bytes(),
        Format::Tgsi => input.json::<tgsi::Dump>()?.shader.to_bytes()?,
    })
}

/// The library's line is a place in the list of instructions, not in the JSON text.
fn in_instructions(error: spirv_types::Error) -> Problem {
    match error.location() {
        Location::Text { line, column } => Problem::new(format_args!(
            "line {line} of `instructions`, column {column}: {}",
            error.kind()
        )),
        _ => error.into(),
    }
}
