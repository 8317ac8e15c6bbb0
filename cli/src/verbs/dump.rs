use std::path::PathBuf;

use dxcontainer::{Container, rootsig::RootSignature};
use serde::{Deserialize, Serialize};
use shader_common::Limits;

use super::build;
use crate::{
    input::Input,
    kind::{Kind, is_rts0},
    output,
    problem::Problem,
    stop::{About, Result},
};

const EXAMPLES: [&str; 1] = ["dump ps.dxbc > ps.json"];

/// Print a file's whole model as JSON that `build` takes back
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    /// A shader or a root signature, or `-` for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The output file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

/// A module's dump with the key by which `build` tells the formats apart. The others have their own.
#[derive(Serialize)]
struct SpirvDump {
    format: build::Format,
    #[serde(flatten)]
    dump: spirv_types::Dump,
}

/// Bare `RTS0` data, which is built bare again.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rts0Dump {
    version: u32,
    format: build::Format,
    root_signature: RootSignature,
}

impl Rts0Dump {
    const VERSION: u32 = 1;

    pub fn build(&self) -> Result<Vec<u8>> {
        if self.version != Self::VERSION {
            let (found, known) = (self.version, Self::VERSION);
            return Err(Problem::new(format_args!("this dump has version {found}, not {known}")).into());
        }
        Ok(self.root_signature.to_bytes()?)
    }
}

impl Args {
    pub fn run(self) -> Result {
        let input = Input::read(&self.input)?;
        output::write_text(&self.output, &dump(&input).about(&input)?)
    }
}

fn dump(input: &Input) -> Result<String> {
    match input.kind()? {
        Kind::Tgsi => output::json_file(&tgsi::Dump::new(input.tgsi()?)),
        Kind::Spirv | Kind::SpirvText => output::json_file(&SpirvDump {
            format: build::Format::Spirv,
            dump: input.module()?.dump()?,
        }),
        Kind::RootSignature if is_rts0(&input.bytes) => output::json_file(&Rts0Dump {
            version: Rts0Dump::VERSION,
            format: build::Format::Rts0,
            root_signature: input.root_signature(&Default::default())?.signature,
        }),
        _ => {
            let bytes = input.container()?;
            output::json_file(&dxcontainer::dump::Dump::new(
                &Container::parse(&bytes)?,
                &Limits::DEFAULT,
            )?)
        }
    }
}
