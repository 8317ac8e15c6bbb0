//! The layouts of a shader's buffers, Rust types for them, and their values.

use dxcontainer::{BufferLayout, Container};
use serde::Serialize;
use shader_common::Limits;
use spirv_types::{Reflection, Rule, Value, layout::Report, reflect::Block, rustgen};

use crate::{Error, Kind, Result, Source};

/// Which blocks to lay out, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct LayoutOptions<'a> {
    /// Lay them out under this rule, not as the shader does.
    pub rule: Option<Rule>,
    /// Only this block: the name of its type or its variable, or an id such as `%12`.
    pub block: Option<&'a str>,
}

/// Offsets, sizes and padding.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Layout {
    /// The blocks of a SPIR-V module.
    Blocks(Report),
    /// What a container's `RDEF` describes.
    Buffers {
        /// The buffers, in its order.
        buffers: Vec<BufferLayout>,
    },
}

/// A buffer's bytes as typed values.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BlockValue {
    /// The block's name.
    pub block: String,
    /// Its members.
    pub value: Value,
}

/// The layout of each buffer of a shader.
pub fn layout(bytes: &[u8], options: &LayoutOptions<'_>) -> Result<Layout> {
    let source = Source::new(bytes)?;
    if source.kind() == Kind::Container && options.rule.is_none() {
        return buffers(&source.container()?, options.block);
    }

    let reflection = source.module()?.reflect()?;
    Ok(Layout::Blocks(Report::new(
        &chosen(&reflection, options.block)?,
        options.rule,
    )?))
}

/// Rust structs with those layouts, with explicit padding.
pub fn rust_structs(bytes: &[u8], options: &LayoutOptions<'_>) -> Result<String> {
    let reflection = Source::new(bytes)?.module()?.reflect()?;
    Ok(rustgen::generate(
        &chosen(&reflection, options.block)?,
        options.rule,
    )?)
}

/// Reads `data` as the contents of a block. A fault of the data [is about the other
/// input](Error::is_about_other_input).
pub fn read_block(bytes: &[u8], block: &str, rule: Option<Rule>, data: &[u8]) -> Result<BlockValue> {
    let reflection = Source::new(bytes)?.module()?.reflect()?;
    let block = reflection.block(block)?;
    let value = block
        .ty()
        .layout_with(rule)?
        .read(data)
        .map_err(Error::about_other_input)?;
    Ok(BlockValue {
        block: block.name().to_string(),
        value,
    })
}

fn chosen<'a>(reflection: &'a Reflection, name: Option<&str>) -> Result<Vec<Block<'a>>> {
    Ok(match name {
        Some(name) => vec![reflection.block(name)?],
        None => reflection.blocks(),
    })
}

fn buffers(container: &Container<'_>, name: Option<&str>) -> Result<Layout> {
    let mut buffers = container.summary(&Limits::DEFAULT)?.buffers;
    if let Some(name) = name {
        buffers.retain(|buffer| buffer.name == name);
        if buffers.is_empty() {
            return Err(Error::unreadable(format_args!(
                "no buffer is called `{}`",
                name.escape_debug()
            )));
        }
    }
    Ok(Layout::Buffers { buffers })
}
