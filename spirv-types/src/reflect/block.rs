//! The structs whose bytes the host reads or writes.

use std::{borrow::Cow, collections::HashSet};

use shader_common::BindingKind;
use spirv::StorageClass;

use super::{Reflection, Variable};
use crate::{Error, ErrorKind, Id, Layout, Type};

shader_common::named_enum! {
    /// What a block is for.
    #[non_exhaustive]
    pub enum BlockKind {
        UniformBuffer = "uniform_buffer",
        StorageBuffer = "storage_buffer",
        PushConstants = "push_constants",
        /// A ray-tracing shader's record.
        ShaderRecord = "shader_record",
        /// Shared memory with an explicit layout.
        Workgroup = "workgroup",
        /// What a buffer address points to.
        BufferReference = "buffer_reference",
        /// A struct of an OpenCL kernel.
        Struct = "struct",
    }
}

/// A buffer's contents, or another struct whose layout the host must know.
#[derive(Clone, Copy, Debug)]
pub struct Block<'r> {
    kind: BlockKind,
    ty: Type<'r>,
    variable: Option<Variable<'r>>,
    /// The name of a buffer that no variable holds.
    name: Option<&'r str>,
}

impl<'r> Block<'r> {
    pub(super) fn named(name: &'r str, kind: BlockKind, ty: Type<'r>) -> Self {
        Self {
            kind,
            ty,
            variable: None,
            name: Some(name),
        }
    }

    /// What it is for.
    pub fn kind(&self) -> BlockKind {
        self.kind
    }

    /// Its type; for an array of buffers, the type of one.
    pub fn ty(&self) -> Type<'r> {
        self.ty
    }

    /// The variable that holds it. Buffer references and a kernel's structs have none.
    pub fn variable(&self) -> Option<Variable<'r>> {
        self.variable
    }

    /// The name of its type, or else of its variable, or else its id, as in `%12`.
    pub fn name(&self) -> Cow<'r, str> {
        let name = self.name.or(self.ty.name()).or_else(|| self.variable?.name());
        name.map_or_else(|| self.id().to_string().into(), Cow::Borrowed)
    }

    /// The id of its variable, or else of its type.
    pub fn id(&self) -> Id {
        self.variable
            .map(Variable::id)
            .or(self.ty.id())
            .unwrap_or_default()
    }

    /// The layout that the module gives it.
    pub fn layout(&self) -> Result<Layout<'r>, Error> {
        self.ty.layout()
    }

    /// The offset of a part, such as `lights[2].color`: see [`Layout::at`].
    pub fn offset_of(&self, path: &str) -> Result<u64, Error> {
        self.layout()?.offset_of(path)
    }

    fn of(variable: Variable<'r>) -> Option<Self> {
        let ty = variable.block_type()?;
        let kind = match (variable.storage_class().known()?, variable.descriptor_kind()) {
            (_, Some(BindingKind::UniformBuffer)) => BlockKind::UniformBuffer,
            (_, Some(BindingKind::StorageBuffer)) => BlockKind::StorageBuffer,
            (StorageClass::PushConstant, _) => BlockKind::PushConstants,
            (StorageClass::ShaderRecordBufferKHR, _) => BlockKind::ShaderRecord,
            (StorageClass::Workgroup, _) if ty.is_block() => BlockKind::Workgroup,
            _ => return None,
        };
        Some(Self {
            kind,
            ty,
            variable: Some(variable),
            name: None,
        })
    }
}

impl Reflection {
    /// The blocks of variables, then the structs that buffer addresses point to. In a kernel, every struct
    /// that can be in memory.
    pub fn blocks(&self) -> Vec<Block<'_>> {
        let mut blocks: Vec<_> = self.variables().filter_map(Block::of).collect();
        let mut listed: HashSet<_> = blocks.iter().map(|block| block.ty.handle()).collect();
        for ty in self.types.iter() {
            let (kind, ty) = match ty.element_type(0) {
                _ if self.types.is_kernel && ty.known_layout().is_some() => (BlockKind::Struct, ty),
                Some(pointee) if ty.storage_class() == Some(StorageClass::PhysicalStorageBuffer.into()) => {
                    (BlockKind::BufferReference, pointee)
                }
                _ => continue,
            };
            if ty.is_struct() && listed.insert(ty.handle()) {
                blocks.push(Block {
                    kind,
                    ty,
                    variable: None,
                    name: None,
                });
            }
        }
        blocks
    }

    /// The block with this variable name or type name, or with this id, as in `%12`.
    pub fn block(&self, name: &str) -> Result<Block<'_>, Error> {
        find(&self.blocks(), name)
    }
}

pub(super) fn find<'r>(blocks: &[Block<'r>], name: &str) -> Result<Block<'r>, Error> {
    let what = "block";
    let by_variable = |block: &Block<'_>| block.variable.and_then(Variable::name) == Some(name);
    let mut named: Vec<_> = blocks.iter().filter(|block| by_variable(block)).collect();
    if named.is_empty() {
        named.extend(
            blocks
                .iter()
                .filter(|block| block.name() == name || block.id().to_string() == name),
        );
    }
    match named[..] {
        [] => {
            let known = blocks
                .iter()
                .map(|block| block.name().chars().take(80).collect())
                .collect();
            Err(ErrorKind::NotFound {
                what,
                name: name.to_owned(),
                known,
            }
            .into())
        }
        [first, ref rest @ ..] if rest.iter().all(|other| other.ty == first.ty) => Ok(*first),
        _ => {
            let choices = named.iter().map(|block| block.id().to_string()).collect();
            Err(ErrorKind::Ambiguous {
                what,
                name: name.to_owned(),
                choices,
            }
            .into())
        }
    }
}
