//! SPIR-V's types: read from a module, or built by hand.
//!
//! A [`Types`] owns them, a [`TypeId`] names one, and a [`Type`] answers questions about one. Equal-looking
//! types are not merged, because their decorations may differ.
//!
//! ```
//! use spirv_types::{Rule, Types, types::NewMember};
//!
//! let mut types = Types::new();
//! let float = types.float(32)?;
//! let vec3 = types.vector(float, 3)?;
//! let light = types.structure("Light", &[NewMember::new("power", float), NewMember::new("color", vec3)])?;
//!
//! let light = types.get(light).unwrap();
//! assert_eq!(light.to_string(), "struct {float32,float32v3}");
//! assert_eq!(light.layout_under(Rule::Std140)?.offset_of("color")?, 16);
//! assert_eq!(light.layout_under(Rule::Scalar)?.offset_of("color")?, 4);
//! # Ok::<(), spirv_types::Error>(())
//! ```

mod construct;
mod decoration;
mod kind;
mod print;
mod query;

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
    sync::OnceLock,
};

pub use construct::NewMember;
pub use decoration::{Decorated, Decorations};
pub(crate) use decoration::{DecorationList, DecorationStore};
pub use kind::{Image, Length, TypeKind, Unevaluated};
pub use query::{Member, Type};
use shader_common::{Limit, Limits, Location};

use crate::{Error, ErrorKind, Id, layout};

/// Names a type within the [`Types`] that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub(crate) u32);

/// A stretch of one of the flat arrays.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: TypeKind,
    pub id: Option<Id>,
    pub location: Location,
    pub name: Span,
    pub decorations: DecorationList,
    /// A struct's members, or a function's parameters.
    pub members: Span,
    /// How many structs come before it: its row in the layout tables.
    pub struct_row: u32,
    depth: u32,
}

impl Node {
    pub fn new(kind: TypeKind) -> Self {
        Self {
            kind,
            id: None,
            location: Location::Unknown,
            name: Span::default(),
            decorations: DecorationList::default(),
            members: Span::default(),
            struct_row: 0,
            depth: 1,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct MemberNode {
    pub ty: TypeId,
    pub name: Span,
    pub decorations: DecorationList,
}

impl MemberNode {
    pub fn new(ty: TypeId) -> Self {
        Self {
            ty,
            name: Span::default(),
            decorations: DecorationList::default(),
        }
    }
}

/// A set of types. Each comes after those that it contains; only pointers can point ahead.
#[derive(Clone, Debug)]
pub struct Types {
    pub(crate) nodes: Vec<Node>,
    pub(crate) members: Vec<MemberNode>,
    pub(crate) decorations: DecorationStore,
    pub(crate) names: String,
    pub(crate) struct_count: u32,
    pub(crate) is_kernel: bool,
    /// Whether they describe HLSL's buffers, where a bool has 4 bytes and a matrix is a list of rows.
    pub(crate) is_hlsl: bool,
    /// The sizes of constant buffers, which go on past their last member.
    pub(crate) declared_sizes: BTreeMap<TypeId, u32>,
    pub(crate) pointer_bytes: u8,
    pub(crate) limits: Limits,
    pub(crate) layouts: layout::Tables,
    by_id: OnceLock<HashMap<Id, TypeId>>,
}

impl Default for Types {
    fn default() -> Self {
        Self::new()
    }
}

impl Types {
    /// An empty set for a shader, where decorations give the layout.
    pub fn new() -> Self {
        Self {
            nodes: Vec::new(),
            members: Vec::new(),
            decorations: DecorationStore::default(),
            names: String::new(),
            struct_count: 0,
            is_kernel: false,
            is_hlsl: false,
            declared_sizes: BTreeMap::new(),
            pointer_bytes: 8,
            limits: Limits::DEFAULT,
            layouts: layout::Tables::default(),
            by_id: OnceLock::new(),
        }
    }

    /// An empty set for an OpenCL kernel, where [`Rule::OpenCl`](crate::Rule::OpenCl) gives the layout.
    /// Pointers take 4 bytes under `Physical32`, and otherwise 8.
    pub fn for_kernel(addressing: spirv::AddressingModel) -> Self {
        let pointer_bytes = if addressing == spirv::AddressingModel::Physical32 {
            4
        } else {
            8
        };
        Self {
            is_kernel: true,
            pointer_bytes,
            ..Self::new()
        }
    }

    /// The type with this handle.
    pub fn get(&self, handle: TypeId) -> Option<Type<'_>> {
        ((handle.0 as usize) < self.nodes.len()).then(|| self.at(handle))
    }

    /// The type that the module defines with this result id.
    pub fn find(&self, id: Id) -> Option<Type<'_>> {
        let index = || {
            self.iter()
                .filter_map(|ty| Some((ty.id()?, ty.handle())))
                .collect()
        };
        self.by_id
            .get_or_init(index)
            .get(&id)
            .map(|&handle| self.at(handle))
    }

    /// Every type, in order of declaration.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Type<'_>> {
        (0..self.nodes.len() as u32).map(|index| self.at(TypeId(index)))
    }

    #[inline]
    pub(crate) fn at(&self, handle: TypeId) -> Type<'_> {
        Type::new(self, handle)
    }

    pub(crate) fn name(&self, span: Span) -> Option<&str> {
        Some(&self.names[span.range()]).filter(|name| !name.is_empty())
    }

    pub(crate) fn add_name(&mut self, name: &str) -> Span {
        let start = self.names.len();
        self.names.push_str(name);
        Span::new(start, self.names.len())
    }

    /// Adds a type whose members are already in `self.members`.
    #[inline(always)]
    pub(crate) fn push(&mut self, mut node: Node) -> Result<TypeId, Error> {
        let members = self.members[node.members.range()].iter().map(|member| member.ty);
        for part in members.chain(node.kind.inner()) {
            let Some(part) = self.nodes.get(part.0 as usize) else {
                return Err(ErrorKind::InvalidType("it names a type from another set").into());
            };
            node.depth = node.depth.max(part.depth + 1);
        }
        // Nothing that recurses goes through a pointer, so a chain of them may be long.
        if matches!(node.kind, TypeKind::Pointer { .. }) {
            node.depth = 1;
        }
        self.limits.check(Limit::TypeDepth, node.depth as usize)?;
        self.limits
            .check(Limit::Types, self.members.len().max(self.nodes.len() + 1))?;
        if let Some(fault) = self.fault_in(node.kind) {
            return Err(ErrorKind::InvalidType(fault).into());
        }
        node.struct_row = self.struct_count;
        self.struct_count += u32::from(matches!(node.kind, TypeKind::Struct));
        self.nodes.push(node);
        Ok(TypeId(self.nodes.len() as u32 - 1))
    }

    #[inline(always)]
    fn fault_in(&self, kind: TypeKind) -> Option<&'static str> {
        match kind {
            TypeKind::Int { width: 0, .. } | TypeKind::Float { width: 0, .. } => Some("a number has no bits"),
            TypeKind::Vector { count: 0, .. } => Some("a vector has no components"),
            TypeKind::Matrix { columns: 0, .. } => Some("a matrix has no columns"),
            TypeKind::Array {
                length: Length::Fixed(0),
                ..
            } => Some("an array has no elements"),
            TypeKind::Vector { component, .. } => {
                let component = self.at(component);
                // SPV_INTEL_masked_gather_scatter has vectors of pointers.
                let is_allowed = component.is_scalar() || (self.is_kernel && component.is_pointer());
                (!is_allowed).then_some("a vector's components are not scalars")
            }
            TypeKind::Matrix { column, .. } if !self.at(column).is_vector() => {
                Some("a matrix's columns are not vectors")
            }
            TypeKind::SampledImage { image } if !self.at(image).is_image() => {
                Some("a sampled image holds no image")
            }
            _ => None,
        }
    }
}
