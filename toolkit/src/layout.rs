//! The layouts of a shader's buffers, Rust types for them, and their values.

use dxcontainer::{BufferLayout, Container};
use serde::Serialize;
use shader_common::{Limits, buffers::BufferTypes};
use spirv_types::{
    Reflection, Rule, Value,
    layout::Report,
    reflect::{Block, Buffers},
    rustgen::{self, Bytemuck},
};

use crate::{Error, Kind, Result, Source};

/// Which blocks to lay out, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct LayoutOptions<'a> {
    /// Lay them out under this rule, not as the shader does.
    pub rule: Option<Rule>,
    /// Only this block: the name of its type or its variable, or an id such as `%12`.
    pub block: Option<&'a str>,
    /// When Rust structs implement bytemuck's traits.
    pub bytemuck: Bytemuck,
}

/// Offsets, sizes and padding.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Layout {
    /// The blocks of a SPIR-V module, or any shader's under a rule.
    Blocks(Report),
    /// What a container's `RDEF`, or its DXIL, describes.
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
    if matches!(source.kind(), Kind::Container | Kind::DxilListing) && options.rule.is_none() {
        return buffers(&Container::parse(&source.to_container()?)?, options.block);
    }

    let blocks = Blocks::of(&source)?;
    Ok(Layout::Blocks(Report::new(
        &blocks.chosen(options.block)?,
        options.rule,
    )?))
}

/// Rust structs with those layouts, with explicit padding.
pub fn rust_structs(bytes: &[u8], options: &LayoutOptions<'_>) -> Result<String> {
    let blocks = Blocks::of(&Source::new(bytes)?)?;
    let chosen = blocks.chosen(options.block)?;
    if chosen.is_empty() {
        return Ok("// The shader describes no buffer.\n".to_owned());
    }
    Ok(rustgen::generate_with(&chosen, options.rule, options.bytemuck)?)
}

/// Reads `data` as the contents of a block. A fault of the data [is about the other
/// input](Error::is_about_other_input).
pub fn read_block(bytes: &[u8], block: &str, rule: Option<Rule>, data: &[u8]) -> Result<BlockValue> {
    let blocks = Blocks::of(&Source::new(bytes)?)?;
    let block = blocks.named(block)?;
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

/// What a shader's blocks borrow from.
enum Blocks {
    Module(Reflection),
    Direct3d(Buffers),
}

impl Blocks {
    fn of(source: &Source<'_>) -> Result<Self> {
        Ok(match buffer_types(source)? {
            Some(types) => Self::Direct3d(Buffers::new(&types, &Limits::DEFAULT)?),
            None => Self::Module(source.module()?.reflect()?),
        })
    }

    fn named(&self, name: &str) -> Result<Block<'_>> {
        Ok(match self {
            Self::Module(reflection) => reflection.block(name)?,
            Self::Direct3d(buffers) => buffers.block(name)?,
        })
    }

    fn chosen(&self, name: Option<&str>) -> Result<Vec<Block<'_>>> {
        Ok(match (self, name) {
            (_, Some(name)) => vec![self.named(name)?],
            (Self::Module(reflection), None) => reflection.blocks(),
            (Self::Direct3d(buffers), None) => buffers.blocks(),
        })
    }
}

/// The variables of a Direct3D shader's buffers. Other formats have `None`.
pub(crate) fn buffer_types(source: &Source<'_>) -> Result<Option<BufferTypes>> {
    Ok(match source.kind() {
        Kind::Container | Kind::DxilListing => {
            let bytes = source.to_container()?;
            let container = Container::parse(&bytes)?;
            Some(match container.format() {
                dxcontainer::Format::Dxil => crate::bitcode::variables(&container)?.types,
                _ => container.buffer_types(&Limits::DEFAULT)?,
            })
        }
        Kind::Direct3d9(form) => Some(crate::direct3d9::buffer_types(source.bytes(), form)?),
        _ => None,
    })
}

fn buffers(container: &Container<'_>, name: Option<&str>) -> Result<Layout> {
    let mut buffers = match container.format() {
        dxcontainer::Format::Dxil => crate::bitcode::buffer_layouts(container)?,
        _ => container.summary(&Limits::DEFAULT)?.buffers,
    };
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
