//! Inputs and outputs.

use shader_common::Location;

use super::{ComponentType, InterpolationMode, SystemValue};
use crate::{Node, Result};

shader_common::named_enum! {
    /// One of an entry point's three lists of elements.
    pub enum SignatureKind {
        Input = "input",
        Output = "output",
        /// A hull shader's outputs or a domain shader's inputs per patch; a mesh shader's outputs per primitive.
        PatchOrPrimitive = "patch_or_primitive",
    }
}

/// A rectangle of rows and columns with one semantic. The code names it by its id.
#[derive(Clone, Copy, Debug)]
pub struct Element<'a> {
    /// Its id, which is its position in its list.
    pub id: u32,
    /// The semantic, without an index.
    pub semantic: &'a [u8],
    /// The components' type.
    pub component_type: ComponentType,
    /// What it means to the pipeline.
    pub system_value: SystemValue,
    /// How it is interpolated.
    pub interpolation: InterpolationMode,
    /// How many registers it spans.
    pub rows: u32,
    /// How many lanes of each.
    pub columns: u8,
    /// Its first register and lane, if it is packed into registers at all.
    pub start: Option<(u32, u8)>,
    /// The geometry stream.
    pub stream: u32,
    /// The columns that the code uses, one bit each, if the compiler says.
    pub used_columns: Option<u8>,
    indices: Node<'a>,
    location: Location,
}

const STREAM_TAG: u32 = 0;
const USED_COLUMNS_TAG: u32 = 3;

impl<'a> Element<'a> {
    pub(super) fn read(node: Node<'a>) -> Result<Self> {
        let tags = node.node(10)?;
        let start_row = node.u32(8)?;
        let start_column = node.u32(9)? as u8;
        Ok(Self {
            id: node.u32(0)?,
            semantic: node.string(1)?,
            component_type: ComponentType(node.u32(2)? as u8),
            system_value: SystemValue(node.u32(3)? as u8),
            indices: node.node(4)?,
            interpolation: InterpolationMode(node.u32(5)? as u8),
            rows: node.u32(6)?,
            columns: node.u32(7)? as u8,
            start: (start_row != u32::MAX).then_some((start_row, start_column)),
            stream: tags.tagged_u32(STREAM_TAG)?.unwrap_or_default(),
            used_columns: tags.tagged_u32(USED_COLUMNS_TAG)?.map(|mask| mask as u8),
            location: node.location(),
        })
    }

    /// The semantic's index for one of its rows.
    pub fn semantic_index(&self, row: u32) -> Result<u32> {
        self.indices.u32(row as usize)
    }

    /// Where its metadata is.
    pub fn location(&self) -> Location {
        self.location
    }
}
