//! The variables of buffers, from `dx.typeAnnotations`.

use std::collections::HashMap;

use shader_common::{
    Limit, ScalarType,
    buffers::{self, Array, Buffer, BufferTypes, Contents, Element, Matrix, Member, Number, Struct},
};

use super::{ComponentType, Resource, ResourceClass, ResourceKind};
use crate::{ErrorKind, Module, Node, Result, Type, TypeId};

mod tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT_TYPE: u32 = 7;
    pub const USED: u32 = 9;
}

const ROW_MAJOR: u32 = 1;

/// What a module says of the contents of its buffers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variables {
    /// The constant, texture and structured buffers that it describes.
    pub types: BufferTypes,
    /// For each of those, the positions of the variables that the compiler says are not read.
    pub unused: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Packing {
    /// In a constant buffer: each array element, and each row or column of a matrix, starts a row of 16
    /// bytes. The annotations give the members' offsets.
    Rows,
    /// In a structured buffer: each scalar is aligned to its own size.
    Tight,
}

/// Something with its bytes and its alignment.
#[derive(Clone, Copy)]
struct Measured<T> {
    item: T,
    size: u32,
    alignment: u32,
}

impl Packing {
    fn stride(self, size: u32) -> u32 {
        if self == Self::Rows {
            size.div_ceil(16).saturating_mul(16)
        } else {
            size
        }
    }

    /// The size of `count` items. The last is not padded.
    fn repeat(self, size: u32, count: u32) -> u32 {
        self.stride(size)
            .saturating_mul(count.saturating_sub(1))
            .saturating_add(size)
    }
}

struct Walk<'a> {
    module: &'a Module,
    /// For each struct: its size, then a list of tags per member.
    annotations: HashMap<TypeId, Node<'a>>,
    native_16_bit: bool,
    structs: Vec<Struct>,
    known: HashMap<(TypeId, Packing), Measured<usize>>,
    members_spent: usize,
    bytes_spent: usize,
}

impl Module {
    /// The buffers whose variables this module describes. Newer compilers do that only in the module of
    /// the `STAT` part.
    pub fn variables(&self) -> Result<Variables> {
        let entry = self.entry_point()?;
        let mut walk = Walk {
            module: self,
            annotations: self.struct_annotations()?,
            native_16_bit: entry.flags()?.native_16_bit(),
            structs: Vec::new(),
            known: HashMap::new(),
            members_spent: 0,
            bytes_spent: 0,
        };
        let mut variables = Variables::default();
        for class in [
            ResourceClass::ConstantBuffer,
            ResourceClass::ShaderResource,
            ResourceClass::UnorderedAccess,
        ] {
            for resource in entry.resources(class)? {
                if let Some((buffer, unused)) = walk.buffer(&resource?)? {
                    variables.types.buffers.push(buffer);
                    variables.unused.push(unused);
                }
            }
        }
        variables.types.structs = walk.structs;
        Ok(variables)
    }

    fn struct_annotations(&self) -> Result<HashMap<TypeId, Node<'_>>> {
        let mut structs = HashMap::new();
        let lists = self
            .named_metadata("dx.typeAnnotations")
            .into_iter()
            .flat_map(Node::nodes);
        // The list that starts with 0 is of structs; the other is of functions.
        if let Some(list) = lists.flatten().find(|list| list.u32(0) == Ok(0)) {
            for field in (2..list.fields().len()).step_by(2) {
                structs.insert(self.scope().value(list.value(field - 1)?).ty, list.node(field)?);
            }
        }
        Ok(structs)
    }
}

impl<'a> Walk<'a> {
    fn buffer(&mut self, resource: &Resource<'_>) -> Result<Option<(Buffer, Vec<usize>)>> {
        let Some((ty, &annotation)) = resource.ty.and_then(|ty| Some((ty, self.annotations.get(&ty)?)))
        else {
            return Ok(None);
        };
        let (size, contents, count) = match resource.properties.kind {
            ResourceKind::CBUFFER | ResourceKind::TBUFFER => {
                let variables = self.members(ty, Packing::Rows)?;
                let count = variables.item.len();
                (
                    Packing::Rows.stride(variables.size),
                    Contents::Variables(variables.item),
                    count,
                )
            }
            // Its type is a struct whose one member is an element.
            ResourceKind::STRUCTURED_BUFFER
                if let Some(element) = self.members(ty, Packing::Tight)?.item.into_iter().next() =>
            {
                (resource.properties.bytes, Contents::Elements(element.ty), 0)
            }
            _ => return Ok(None),
        };
        let is_unused = |&position: &usize| {
            annotation
                .node(position + 1)
                .and_then(|tags| tags.tagged_u32(tag::USED))
                == Ok(Some(0))
        };
        let buffer = Buffer {
            name: self.text(resource.name)?,
            register: Some(resource.register),
            size,
            contents,
        };
        Ok(Some((buffer, (0..count).filter(is_unused).collect())))
    }

    /// A copy of a name. Names and types can be shared, so the copies are counted.
    fn text(&mut self, bytes: &[u8]) -> Result<String> {
        self.members_spent += 1;
        self.bytes_spent += bytes.len();
        let limits = &self.module.limits;
        let checked = limits
            .check(Limit::Types, self.members_spent)
            .and(limits.check(Limit::OutputBytes, self.bytes_spent));
        checked.map_err(|limit| self.module.fault(ErrorKind::Limit(limit)))?;
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }

    /// Types nest no deeper than `Limits::type_depth`, which bounds this recursion.
    fn members(&mut self, ty: TypeId, packing: Packing) -> Result<Measured<Vec<Member>>> {
        let scope = self.module.scope();
        let mut all = Measured {
            item: Vec::new(),
            size: 0,
            alignment: 1,
        };
        let (Type::Struct { members, .. }, Some(&node)) = (scope.ty(ty), self.annotations.get(&ty)) else {
            return Ok(all);
        };

        // An empty struct has one member in LLVM, and none here.
        for (field, &member) in (1..node.fields().len()).zip(scope.types(members)) {
            let tags = node.node(field)?;
            let Some(name) = tags.tagged(tag::NAME) else { break };
            let ty = self.ty(member, tags, packing)?;
            let offset = match packing {
                Packing::Rows => tags.tagged_u32(tag::OFFSET)?.unwrap_or_default(),
                Packing::Tight => all.size.div_ceil(ty.alignment).saturating_mul(ty.alignment),
            };
            all.size = all.size.max(offset.saturating_add(ty.size));
            all.alignment = all.alignment.max(ty.alignment);
            all.item.push(Member {
                name: self.text(tags.string(name)?)?,
                offset,
                ty: ty.item,
            });
        }
        if packing == Packing::Tight {
            all.size = all.size.div_ceil(all.alignment).saturating_mul(all.alignment);
        }
        Ok(all)
    }

    fn ty(&mut self, ty: TypeId, tags: Node<'a>, packing: Packing) -> Result<Measured<buffers::Type>> {
        let scope = self.module.scope();
        let matrix = tags.tagged_node(tag::MATRIX)?;
        let number = self.number(ComponentType(
            tags.tagged_u32(tag::COMPONENT_TYPE)?.unwrap_or_default() as u8,
        ));
        let of_numbers = |item, size| Measured {
            item,
            size,
            alignment: number.size(),
        };
        let element = match (scope.ty(ty), matrix) {
            // A matrix may be spelled as an array of vectors.
            (Type::Array { length, element }, _)
                if matrix.is_none() || !matches!(scope.ty(element), Type::Vector { .. }) =>
            {
                let mut array = self.ty(element, tags, packing)?;
                array.item.arrays.insert(
                    0,
                    Array {
                        length,
                        stride: packing.stride(array.size),
                    },
                );
                return Ok(Measured {
                    size: packing.repeat(array.size, length),
                    ..array
                });
            }
            (_, Some(shape)) => {
                let [rows, columns] = [shape.u32(0)?, shape.u32(1)?].map(|count| count.clamp(1, 4) as u8);
                let mut matrix = Matrix {
                    number,
                    rows,
                    columns,
                    is_row_major: shape.u32(2)? == ROW_MAJOR,
                    stride: 0,
                };
                let (vectors, components) = matrix.stored_vectors();
                let vector_size = number.size() * u32::from(components);
                matrix.stride = packing.stride(vector_size);
                of_numbers(
                    Element::Matrix(matrix),
                    packing.repeat(vector_size, vectors.into()),
                )
            }
            (Type::Struct { .. }, None) => {
                let Measured {
                    item,
                    size,
                    alignment,
                } = self.structure(ty, packing)?;
                Measured {
                    item: Element::Struct(item),
                    size,
                    alignment,
                }
            }
            (Type::Vector { length, .. }, None) => {
                let length = length.clamp(1, 4);
                of_numbers(Element::Vector(number, length as u8), number.size() * length)
            }
            (_, None) => of_numbers(Element::Scalar(number), number.size()),
        };
        Ok(Measured {
            item: buffers::Type {
                element: element.item,
                arrays: Vec::new(),
            },
            size: element.size,
            alignment: element.alignment,
        })
    }

    fn structure(&mut self, ty: TypeId, packing: Packing) -> Result<Measured<usize>> {
        if let Some(&known) = self.known.get(&(ty, packing)) {
            return Ok(known);
        }
        let scope = self.module.scope();
        let Measured {
            item: members,
            size,
            alignment,
        } = self.members(ty, packing)?;
        let name = match scope.ty(ty) {
            Type::Struct { name: Some(name), .. } => {
                let prefixes: [&[u8]; 4] = [b"dx.alignment.legacy.", b"hostlayout.", b"struct.", b"class."];
                Some(self.text(prefixes.iter().fold(scope.name(name), |name, prefix| {
                    name.strip_prefix(*prefix).unwrap_or(name)
                }))?)
            }
            _ => None,
        };
        let sized = Measured {
            item: self.structs.len(),
            size,
            alignment,
        };
        self.structs.push(Struct { name, members });
        self.known.insert((ty, packing), sized);
        Ok(sized)
    }

    fn number(&self, ty: ComponentType) -> Number {
        let scalar = match ty.scalar().unwrap_or(ScalarType::U32) {
            other if self.native_16_bit || other.bits() != Some(16) => return other.into(),
            ScalarType::F16 => ScalarType::F32,
            ScalarType::I16 => ScalarType::I32,
            _ => ScalarType::U32,
        };
        Number {
            scalar,
            min_bits: Some(16),
        }
    }
}
