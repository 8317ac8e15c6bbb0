use std::path::{Path, PathBuf};

use dxcontainer::{BufferLayout, Container};
use serde::Serialize;
use shader_common::Limits;
use spirv_types::{Rule, Value, layout::Report, reflect::Block, rustgen};

use super::{inspect, one_of};
use crate::{
    batch::{Batch, Said},
    input::Input,
    kind::Kind,
    output,
    problem::Problem,
    stop::{About, Result, Stop},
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
    /// Only this block: the name of its type or its variable, or an id such as %12
    #[arg(long, value_name = "NAME")]
    block: Option<String>,
    /// Print this file's bytes as the block's values
    #[arg(long, value_name = "DATA", requires = "block")]
    read: Option<PathBuf>,
}

#[derive(Serialize)]
struct Contents<'a> {
    block: &'a str,
    value: Value,
}

#[derive(Serialize)]
struct Buffers {
    buffers: Vec<BufferLayout>,
}

impl Args {
    pub fn run(self) -> Result {
        if self.batch.is_many() && (self.rust || self.read.is_some()) {
            return Err(Stop::Usage("`--rust` and `--read` take one module"));
        }
        let needs_spirv = self.rule.is_some() || self.rust || self.read.is_some();
        let takes =
            |kind| matches!(kind, Kind::Spirv | Kind::SpirvText) || kind == Kind::Container && !needs_spirv;
        self.batch.each("laid out", takes, |input| match input.kind()? {
            Kind::Container if !needs_spirv => self.container(input),
            kind @ (Kind::Container | Kind::Listing | Kind::Tgsi) => {
                let help = "`shaderlith translate IN -o -` gives a module, which `layout -` reads";
                Err(kind.is_not("SPIR-V").with_help(help).into())
            }
            _ => self.module(input),
        })
    }

    fn module(&self, input: &Input) -> Result<Said> {
        let reflection = input.module()?.reflect()?;
        let blocks = match &self.block {
            Some(name) => vec![reflection.block(name)?],
            None => reflection.blocks(),
        };
        if let (Some(data), [block]) = (&self.read, &blocks[..]) {
            return self.contents(input, block, data);
        }
        if self.rust {
            return Ok(rustgen::generate(&blocks, self.rule)?.into());
        }
        let report = Report::new(&blocks, self.rule)?;
        self.say(input, &report, report.to_string())
    }

    fn contents(&self, input: &Input, block: &Block, data: &Path) -> Result<Said> {
        let (layout, data) = (block.ty().layout_with(self.rule)?, Input::read(data)?);
        let value = layout.read(&data.bytes).about(&data)?;
        let text = format!("{value:#}\n");
        self.say(
            input,
            &Contents {
                block: &block.name(),
                value,
            },
            text,
        )
    }

    fn container(&self, input: &Input) -> Result<Said> {
        let mut buffers = Container::parse(&input.bytes)?.summary(&Limits::DEFAULT)?.buffers;
        if let Some(name) = &self.block {
            buffers.retain(|buffer| buffer.name == *name);
            if buffers.is_empty() {
                return Err(Problem::new(format_args!("no buffer is called `{name}`")).into());
            }
        }
        let tables: String = buffers
            .iter()
            .map(|it| inspect::container::buffer(it).to_string())
            .collect();
        self.say(input, &Buffers { buffers }, tables.trim_start().to_owned())
    }

    fn say(&self, input: &Input, facts: &impl Serialize, text: String) -> Result<Said> {
        if self.batch.json {
            return output::json_line(&input.path, facts).map(Said::from);
        }
        Ok(self.batch.titled(
            input,
            if text.is_empty() {
                "no buffer is described\n".into()
            } else {
                text
            },
        ))
    }
}
