//! A constructor for each kind of type.
//!
//! They fail on a type that SPIR-V forbids, such as a vector of structs, and past the default `Limits`.

use spirv::{Decoration, StorageClass};

use super::{Image, Length, MemberNode, Node, Span, TypeId, TypeKind, Types};
use crate::{Error, ErrorKind};

/// A member for [`Types::structure`].
#[derive(Clone, Debug)]
pub struct NewMember {
    name: String,
    ty: TypeId,
    decorations: Vec<(Decoration, Vec<u32>)>,
}

impl NewMember {
    /// A member with no decorations. An empty name is no name.
    pub fn new(name: impl Into<String>, ty: TypeId) -> Self {
        Self {
            name: name.into(),
            ty,
            decorations: Vec::new(),
        }
    }

    /// Adds an `Offset` decoration.
    #[must_use]
    pub fn at(self, offset: u32) -> Self {
        self.decorated(Decoration::Offset, &[offset])
    }

    /// Adds any decoration, such as `MatrixStride` or `RowMajor`.
    #[must_use]
    pub fn decorated(mut self, decoration: Decoration, operands: &[u32]) -> Self {
        self.decorations.push((decoration, operands.to_vec()));
        self
    }
}

impl Types {
    /// Adds a type of any kind. A struct or a function made this way has no members or parameters.
    pub fn add(&mut self, kind: TypeKind) -> Result<TypeId, Error> {
        self.add_node(Node::new(kind))
    }

    fn add_node(&mut self, node: Node) -> Result<TypeId, Error> {
        self.layouts = Default::default();
        self.push(node)
    }

    /// Adds the void type.
    pub fn void(&mut self) -> Result<TypeId, Error> {
        self.add(TypeKind::Void)
    }

    /// Adds the Boolean type.
    pub fn bool(&mut self) -> Result<TypeId, Error> {
        self.add(TypeKind::Bool)
    }

    /// Adds a signed integer of `width` bits.
    pub fn int(&mut self, width: u32) -> Result<TypeId, Error> {
        self.add(TypeKind::Int { width, signed: true })
    }

    /// Adds an unsigned integer of `width` bits.
    pub fn uint(&mut self, width: u32) -> Result<TypeId, Error> {
        self.add(TypeKind::Int { width, signed: false })
    }

    /// Adds an IEEE 754 float of `width` bits.
    pub fn float(&mut self, width: u32) -> Result<TypeId, Error> {
        self.add(TypeKind::Float {
            width,
            encoding: None,
        })
    }

    /// Adds a vector of scalars.
    pub fn vector(&mut self, component: TypeId, count: u32) -> Result<TypeId, Error> {
        self.add(TypeKind::Vector { component, count })
    }

    /// Adds a matrix whose columns are vectors.
    pub fn matrix(&mut self, column: TypeId, columns: u32) -> Result<TypeId, Error> {
        self.add(TypeKind::Matrix { column, columns })
    }

    /// Adds an image.
    pub fn image(&mut self, image: Image) -> Result<TypeId, Error> {
        self.add(TypeKind::Image(image))
    }

    /// Adds the sampler type.
    pub fn sampler(&mut self) -> Result<TypeId, Error> {
        self.add(TypeKind::Sampler)
    }

    /// Adds an image with its sampler.
    pub fn sampled_image(&mut self, image: TypeId) -> Result<TypeId, Error> {
        self.add(TypeKind::SampledImage { image })
    }

    /// Adds an array, with an `ArrayStride` if `stride` is given.
    pub fn array(&mut self, element: TypeId, length: u64, stride: Option<u32>) -> Result<TypeId, Error> {
        self.strided(
            TypeKind::Array {
                element,
                length: Length::Fixed(length),
            },
            stride,
        )
    }

    /// Adds a runtime array, with an `ArrayStride` if `stride` is given.
    pub fn runtime_array(&mut self, element: TypeId, stride: Option<u32>) -> Result<TypeId, Error> {
        self.strided(TypeKind::RuntimeArray { element }, stride)
    }

    /// Adds a pointer, with an `ArrayStride` if `stride` is given.
    pub fn pointer(
        &mut self,
        class: StorageClass,
        pointee: TypeId,
        stride: Option<u32>,
    ) -> Result<TypeId, Error> {
        self.strided(
            TypeKind::Pointer {
                storage_class: class.into(),
                pointee: Some(pointee),
            },
            stride,
        )
    }

    /// Adds an untyped pointer. [`Types::set_pointee`] can type it later, which makes a recursive type.
    pub fn untyped_pointer(&mut self, class: StorageClass) -> Result<TypeId, Error> {
        self.add(TypeKind::Pointer {
            storage_class: class.into(),
            pointee: None,
        })
    }

    /// Gives an untyped pointer its pointee.
    pub fn set_pointee(&mut self, pointer: TypeId, target: TypeId) -> Result<(), Error> {
        let is_ours = self.get(target).is_some();
        match self.nodes.get_mut(pointer.0 as usize).map(|node| &mut node.kind) {
            Some(TypeKind::Pointer {
                pointee: pointee @ None,
                ..
            }) if is_ours => {
                *pointee = Some(target);
                Ok(())
            }
            _ => Err(
                ErrorKind::InvalidType("only an untyped pointer takes a pointee, from its own set").into(),
            ),
        }
    }

    /// Adds a struct. An empty name is no name.
    pub fn structure(&mut self, name: &str, members: &[NewMember]) -> Result<TypeId, Error> {
        let start = self.members.len();
        for member in members {
            let mut node = MemberNode {
                name: self.add_name(&member.name),
                ..MemberNode::new(member.ty)
            };
            for (kind, operands) in member.decorations.iter().rev() {
                self.decorations
                    .add(&mut node.decorations, *kind as u32, operands);
            }
            self.members.push(node);
        }
        let (name, members) = (self.add_name(name), Span::new(start, self.members.len()));
        self.add_node(Node {
            name,
            members,
            ..Node::new(TypeKind::Struct)
        })
    }

    /// Adds a function type.
    pub fn function(&mut self, result: TypeId, parameters: &[TypeId]) -> Result<TypeId, Error> {
        let start = self.members.len();
        self.members
            .extend(parameters.iter().copied().map(MemberNode::new));
        let members = Span::new(start, self.members.len());
        self.add_node(Node {
            members,
            ..Node::new(TypeKind::Function { result })
        })
    }

    /// Adds a decoration, such as `Block` or `CPacked`, to a type. Fails if the type has it with other operands.
    pub fn decorate(&mut self, ty: TypeId, decoration: Decoration, operands: &[u32]) -> Result<(), Error> {
        let node = self
            .nodes
            .get_mut(ty.0 as usize)
            .ok_or(ErrorKind::InvalidType("it is from another set"))?;
        if self
            .decorations
            .view(node.decorations)
            .operands(decoration)
            .is_some_and(|old| old != operands)
        {
            return Err(ErrorKind::InvalidType("it has this decoration with another value").into());
        }
        self.decorations
            .add(&mut node.decorations, decoration as u32, operands);
        self.layouts = Default::default();
        Ok(())
    }

    fn strided(&mut self, kind: TypeKind, stride: Option<u32>) -> Result<TypeId, Error> {
        let ty = self.add(kind)?;
        if let Some(stride) = stride {
            self.decorate(ty, Decoration::ArrayStride, &[stride])?;
        }
        Ok(ty)
    }
}
