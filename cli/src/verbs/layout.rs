use std::path::PathBuf;

use serde::Serialize;
use spirv_types::{Rule, rustgen::Bytemuck};
use toolkit::{Kind, Layout, LayoutOptions, Source};

use super::one_of;
use crate::{
    batch::{Batch, Said},
    input::{Input, about_either},
    output,
    show::{self, table::joined},
    stop::{Result, Stop},
};

const EXAMPLES: [&str; 3] = [
    "layout mesh.spv",
    "layout mesh.spv --rule scalar --rust > blocks.rs",
    "layout mesh.spv --block Scene --read scene.bin",
];

/// Show the offsets, sizes and padding of buffers, or write Rust structs for them
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Lay the blocks out under this rule, not as the module does
    #[arg(long, ignore_case = true, value_parser = one_of(Rule::ALL, Rule::name))]
    rule: Option<Rule>,
    /// Print Rust structs with explicit padding
    #[arg(long, conflicts_with_all = ["read", "json"])]
    rust: bool,
    /// Make the structs bytemuck's `Pod` always, and not only under a Cargo feature called `bytemuck`
    #[arg(long, requires = "rust")]
    bytemuck: bool,
    /// Only this block: the name of its type or its variable, or an id such as %12
    #[arg(long, value_name = "NAME")]
    block: Option<String>,
    /// Print this file's bytes as the block's values
    #[arg(long, value_name = "DATA", requires = "block")]
    read: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result {
        if self.batch.is_many() && (self.rust || self.read.is_some()) {
            return Err(Stop::Usage("`--rust` and `--read` take one shader"));
        }

        let takes = |source: &Source| {
            matches!(
                source.kind(),
                Kind::Container | Kind::Direct3d9(_) | Kind::Spirv | Kind::SpirvText
            )
        };
        self.batch.each("laid out", &takes, |input| self.lay_out(input))
    }

    fn lay_out(&self, input: &Input) -> Result<Said> {
        if let (Some(block), Some(data)) = (&self.block, &self.read) {
            let data = Input::read(data)?;
            let read = toolkit::read_block(&input.bytes, block, self.rule, &data.bytes);
            let contents = about_either(read, input, &data)?;
            return self.say(input, &contents, format!("{:#}\n", contents.value));
        }

        let options = LayoutOptions {
            rule: self.rule,
            block: self.block.as_deref(),
            bytemuck: if self.bytemuck {
                Bytemuck::Always
            } else {
                Bytemuck::AsFeature
            },
        };
        if self.rust {
            return Ok(toolkit::rust_structs(&input.bytes, &options)?.into());
        }

        let layout = toolkit::layout(&input.bytes, &options)?;
        let text = match &layout {
            Layout::Blocks(report) => report.to_string(),
            Layout::Buffers { buffers } => joined(buffers.iter().map(show::container::buffer), ""),
        };
        self.say(input, &layout, text.trim_start().to_owned())
    }

    fn say(&self, input: &Input, facts: &impl Serialize, text: String) -> Result<Said> {
        if self.batch.json {
            return output::json_line(&input.path, facts).map(Said::from);
        }
        let text = if text.is_empty() {
            "no buffer is described\n".into()
        } else {
            text
        };
        Ok(self.batch.titled(input, text))
    }
}
