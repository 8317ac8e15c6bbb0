//! The buffers of a Direct3D shader as blocks, so that tables, values and Rust structs come from one code.

use shader_common::{
    Limits, RegisterClass, ScalarType,
    buffers::{self, BufferTypes, Contents, Element, Member},
};
use spirv::Decoration;

use super::{Block, BlockKind, block::find};
use crate::{
    Error, ErrorKind, Types,
    types::{NewMember, TypeId},
};

/// Types for the buffers of a shader that is not SPIR-V.
///
/// A structured buffer is a runtime array. HLSL's rows are SPIR-V's columns, so a matrix is read and written
/// row by row, as HLSL indexes it.
#[derive(Clone, Debug)]
pub struct Buffers {
    types: Types,
    /// For each struct of the source.
    structs: Vec<TypeId>,
    blocks: Vec<(String, BlockKind, TypeId)>,
}

impl Buffers {
    /// The types for what a format crate has described.
    pub fn new(source: &BufferTypes, limits: &Limits) -> Result<Self, Error> {
        let mut buffers = Self {
            types: Types::new(),
            structs: Vec::new(),
            blocks: Vec::new(),
        };
        buffers.types.is_hlsl = true;
        buffers.types.limits = *limits;
        for declared in &source.structs {
            let ty = buffers.structure(declared.name.as_deref().unwrap_or_default(), &declared.members)?;
            buffers.structs.push(ty);
        }
        for buffer in &source.buffers {
            let (kind, ty) = buffers.block_type(buffer)?;
            buffers.blocks.push((buffer.name.clone(), kind, ty));
        }
        Ok(buffers)
    }

    /// Every type that the blocks are made of.
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// A block for each buffer.
    pub fn blocks(&self) -> Vec<Block<'_>> {
        let blocks = self.blocks.iter();
        blocks
            .map(|(name, kind, ty)| Block::named(name, *kind, self.types.at(*ty)))
            .collect()
    }

    /// The buffer with this name.
    pub fn block(&self, name: &str) -> Result<Block<'_>, Error> {
        find(&self.blocks(), name)
    }

    fn block_type(&mut self, buffer: &buffers::Buffer) -> Result<(BlockKind, TypeId), Error> {
        match &buffer.contents {
            Contents::Variables(variables) => {
                let ty = self.structure(&buffer.name, variables)?;
                self.types.declared_sizes.insert(ty, buffer.size);
                let is_texture_buffer = buffer
                    .register
                    .is_some_and(|it| it.class == RegisterClass::ShaderResource);
                Ok((
                    if is_texture_buffer {
                        BlockKind::StorageBuffer
                    } else {
                        BlockKind::UniformBuffer
                    },
                    ty,
                ))
            }
            Contents::Elements(element) => {
                let element = match element.element {
                    // Only a member can say how a matrix is stored.
                    Element::Matrix(_) => self.structure(
                        "",
                        &[Member {
                            name: "value".to_owned(),
                            offset: 0,
                            ty: element.clone(),
                        }],
                    )?,
                    _ => self.ty(element)?,
                };
                Ok((
                    BlockKind::StorageBuffer,
                    self.types.runtime_array(element, Some(buffer.size))?,
                ))
            }
        }
    }

    fn structure(&mut self, name: &str, members: &[Member]) -> Result<TypeId, Error> {
        let mut new_members = Vec::new();
        for member in members {
            let mut new = NewMember::new(&member.name, self.ty(&member.ty)?).at(member.offset);
            if let Element::Matrix(matrix) = member.ty.element {
                let order = if matrix.is_row_major {
                    Decoration::ColMajor
                } else {
                    Decoration::RowMajor
                };
                new = new
                    .decorated(order, &[])
                    .decorated(Decoration::MatrixStride, &[matrix.stride]);
            }
            new_members.push(new);
        }
        self.types.structure(name, &new_members)
    }

    fn ty(&mut self, ty: &buffers::Type) -> Result<TypeId, Error> {
        let mut id = match ty.element {
            Element::Scalar(number) => self.scalar(number.scalar)?,
            Element::Vector(number, count) => self.vector(number.scalar, count)?,
            Element::Matrix(matrix) => {
                let row = self.vector(matrix.number.scalar, matrix.columns)?;
                self.types.matrix(row, matrix.rows.into())?
            }
            Element::Struct(place) => *self
                .structs
                .get(place)
                .ok_or(ErrorKind::InvalidType("it holds a struct that comes after it"))?,
        };
        for array in ty.arrays.iter().rev() {
            id = self.types.array(id, array.length.into(), Some(array.stride))?;
        }
        Ok(id)
    }

    fn vector(&mut self, scalar: ScalarType, count: u8) -> Result<TypeId, Error> {
        let component = self.scalar(scalar)?;
        self.types.vector(component, count.into())
    }

    fn scalar(&mut self, scalar: ScalarType) -> Result<TypeId, Error> {
        match scalar.bits() {
            None => self.types.bool(),
            Some(bits) if scalar.is_float() => self.types.float(bits),
            Some(bits) if scalar.is_signed() => self.types.int(bits),
            Some(bits) => self.types.uint(bits),
        }
    }
}
