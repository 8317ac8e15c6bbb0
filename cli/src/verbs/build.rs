use std::path::PathBuf;

use crate::{
    input::{About, Input},
    output,
    stop::Result,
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

impl Args {
    pub fn run(self) -> Result {
        output::spare(&self.output, [&self.input])?;
        let input = Input::read(&self.input)?;
        output::write_binary(&self.output, &toolkit::build(&input.bytes).about(&input)?)
    }
}
