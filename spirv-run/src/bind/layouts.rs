//! The names and the types that a translated shader's source gives to the contents of its buffers.

use spirv_types::{
    reflect::Buffers,
    shader_common::{Limits, Register, buffers::BufferTypes},
};

use crate::{
    error::Result,
    shape::{ShapeId, Shapes},
};

#[derive(Clone, Debug)]
pub(crate) struct Layouts {
    pub shapes: Shapes,
    pub blocks: Vec<(Register, String, ShapeId)>,
}

impl Layouts {
    pub fn new(types: &BufferTypes) -> Result<Self> {
        let buffers = Buffers::new(types, &Limits::DEFAULT)?;
        let shapes = Shapes::new(buffers.types(), false);
        let blocks = types.buffers.iter().zip(buffers.blocks());
        let blocks = blocks
            .filter_map(|(buffer, block)| {
                Some((buffer.register?, buffer.name.clone(), shapes.of(block.ty())))
            })
            .collect();
        Ok(Self { shapes, blocks })
    }

    pub fn block(&self, register: Register) -> Option<ShapeId> {
        self.blocks
            .iter()
            .find(|block| block.0 == register)
            .map(|block| block.2)
    }
}
