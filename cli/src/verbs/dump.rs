use std::path::PathBuf;

use crate::{input::Input, output, stop::Result};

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

impl Args {
    pub fn run(self) -> Result {
        output::spare(&self.output, [&self.input])?;
        let input = Input::read(&self.input)?;
        output::write_text(&self.output, &input.accept(toolkit::dump(&input.bytes))?)
    }
}
