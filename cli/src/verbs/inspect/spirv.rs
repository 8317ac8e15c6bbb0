//! What `inspect` says of SPIR-V.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use shader_common::Interface;
use spirv_types::{
    ByteOrder, Module,
    layout::{BlockReport, Report},
};

use super::interface;
use crate::{
    stop::Result,
    table::{HEADING, cell, facts},
};

#[derive(Serialize)]
pub struct Facts {
    format: dxcontainer::Format,
    spirv_version: String,
    byte_order: ByteOrder,
    generator: u32,
    capabilities: Vec<String>,
    extensions: Vec<String>,
    interfaces: Vec<Interface>,
    blocks: Vec<BlockReport>,
}

impl Facts {
    pub fn of(module: &Module) -> Result<Self> {
        let reflection = module.reflect()?;
        Ok(Self {
            format: dxcontainer::Format::Spirv,
            spirv_version: module.version().to_string(),
            byte_order: module.byte_order(),
            generator: module.generator(),
            capabilities: reflection
                .capabilities()
                .iter()
                .map(ToString::to_string)
                .collect(),
            extensions: reflection.extensions().to_vec(),
            interfaces: reflection.interfaces()?,
            blocks: Report::new(&reflection.blocks(), None)?.blocks,
        })
    }
}

impl Display for Facts {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let overview = [
            ("format", self.format.to_string()),
            ("version", self.spirv_version.clone()),
            (
                "byte order",
                cell((self.byte_order != ByteOrder::Little).then_some(self.byte_order)),
            ),
            (
                "generator",
                format!(
                    "tool {}, version {}",
                    self.generator >> 16,
                    self.generator & 0xffff
                ),
            ),
            ("capabilities", self.capabilities.join(", ")),
            ("extensions", self.extensions.join(", ")),
        ];
        write!(f, "{}", facts("", overview))?;
        interface::write_all(f, &self.interfaces)?;
        self.blocks.iter().try_for_each(|block| {
            let text = block.to_string();
            let (heading, rows) = text.split_once('\n').unwrap_or((&text, ""));
            write!(f, "\n{HEADING}Layout of {heading}{HEADING:#}\n{rows}")
        })
    }
}
