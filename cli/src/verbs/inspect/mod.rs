pub mod container;
mod interface;
mod pack;
mod spirv;
mod tgsi;

use std::{fmt::Display, path::Path};

use dxcontainer::{Container, Format};
use serde::Serialize;
use shader_common::{Limits, text::Printable};

use self::container::{ContainerFacts, RootSignatureFacts};
use crate::{
    batch::{Batch, Said},
    input::{Input, display_name},
    kind::Kind,
    output,
    stop::Result,
    table::TITLE,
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
            .each("inspected", |_| true, |input| self.inspect(input))
    }

    fn inspect(&self, input: &Input) -> Result<Said> {
        match input.kind()? {
            Kind::Spirv | Kind::SpirvText => self.say(&input.path, &spirv::Facts::of(&input.module()?)?),
            Kind::Tgsi => self.say(&input.path, &tgsi::Facts::of(input)?),
            Kind::Pack => self.say(&input.path, &pack::Facts::of(&input.bytes)?),
            Kind::RootSignature => {
                let root_signature = input.root_signature(&Default::default())?.signature;
                let format = Format::RootSignature;
                self.say(
                    &input.path,
                    &RootSignatureFacts {
                        format,
                        interfaces: [],
                        root_signature,
                    },
                )
            }
            kind => {
                let summary = Container::parse(&input.container()?)?.summary(&Limits::DEFAULT)?;
                self.say(
                    &input.path,
                    &ContainerFacts {
                        summary,
                        is_assembly: kind == Kind::Listing,
                    },
                )
            }
        }
    }

    fn say(&self, path: &Path, facts: &(impl Serialize + Display)) -> Result<Said> {
        if self.batch.json {
            return output::json_line(path, facts).map(Said::from);
        }
        let gap = if self.batch.is_many() { "\n" } else { "" };
        Ok(format!("{TITLE}{}{TITLE:#}\n{facts}{gap}", Printable(&display_name(path))).into())
    }
}
