use std::path::PathBuf;

use crate::{
    input::{Input, about_either},
    output,
    stop::Result,
};

const EXAMPLES: [&str; 2] = [
    "asm ps.asm -o ps.dxbc",
    "asm edited.asm --into ps.dxbc -o new.dxbc",
];

/// Assemble Direct3D 9, shader model 4 and 5, DXIL, TGSI or SPIR-V text
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    /// The text, or `-` for standard input
    #[arg(value_name = "TEXT")]
    input: PathBuf,
    /// The output file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Take every part but the code from this container
    #[arg(long, value_name = "CONTAINER")]
    into: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result {
        output::spare(&self.output, [&self.input])?;
        let text = Input::read(&self.input)?;
        let Some(into) = &self.into else {
            return output::write_binary(&self.output, &text.accept(toolkit::assemble(&text.bytes))?);
        };

        let shader = Input::read(into)?;
        let assembled = about_either(toolkit::assemble_into(&text.bytes, &shader.bytes), &text, &shader)?;
        text.report(&assembled.warnings)?;
        shader.write_edited(&self.output, &assembled.value)
    }
}
