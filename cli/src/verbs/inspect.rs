use shader_common::text::Printable;

use crate::{
    batch::{Batch, Said},
    input::Input,
    output,
    show::{self, table::TITLE},
    stop::Result,
};

const EXAMPLES: [&str; 2] = ["inspect ps.dxbc", "inspect shaders/ --json"];

/// Show what a file is: stage, inputs, outputs, bindings, layouts, root signature
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
}

impl Args {
    pub fn run(self) -> Result {
        self.batch
            .each("inspected", &|_| true, |input| self.inspect(input))
    }

    fn inspect(&self, input: &Input) -> Result<Said> {
        let inspection = toolkit::inspect(&input.bytes)?;
        if self.batch.json {
            return output::json_line(&input.path, &inspection).map(Said::from);
        }

        let tables = show::inspection(&inspection);
        let gap = if self.batch.is_many() { "\n" } else { "" };
        Ok(format!("{TITLE}{}{TITLE:#}\n{tables}{gap}", Printable(&input.name())).into())
    }
}
