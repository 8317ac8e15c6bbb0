use std::path::PathBuf;

use dxcontainer::{Container, Format};
use serde::Serialize;
use shader_common::Limits;

use crate::{
    input::Input,
    kind::Kind,
    output,
    stop::{About, Result},
};

const EXAMPLES: &str = "\
Example:
  shaderlith dump ps.dxbc > ps.json";

/// Print a file's whole model as JSON that `build` takes back
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
    format: Format,
    #[serde(flatten)]
    dump: spirv_types::Dump,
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
        Kind::Spirv | Kind::SpirvText => {
            output::json_file(&SpirvDump { format: Format::Spirv, dump: input.module()?.dump()? })
        }
        _ => {
            let bytes = input.container()?;
            output::json_file(&dxcontainer::dump::Dump::new(&Container::parse(&bytes)?, &Limits::DEFAULT)?)
        }
    }
}
