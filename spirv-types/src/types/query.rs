//! Questions about one type. A question that does not apply gives `None`.

use std::borrow::Cow;

use shader_common::{Location, ScalarType};
use spirv::{Decoration, Dim, StorageClass};

use super::{Decorations, Image, MemberNode, Node, TypeId, TypeKind, Types};
use crate::{Id, Layout, grammar::Open};

/// One type of a [`Types`]. Two are equal if they are the same declaration.
///
/// `{}` prints the whole structure, as `struct {int32,float32v3[2]}`. `{:#}` prints a struct's name in
/// place of its members, and tells `uint32` from `int32`.
#[derive(Clone, Copy)]
pub struct Type<'t> {
    pub(crate) types: &'t Types,
    pub(crate) node: &'t Node,
    handle: TypeId,
}

impl PartialEq for Type<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.node, other.node)
    }
}

impl Eq for Type<'_> {}

macro_rules! predicates {
    ($($name:ident: $pattern:pat => $what:literal,)*) => {$(
        #[doc = concat!("Whether this is ", $what, ".")]
        pub fn $name(self) -> bool {
            matches!(self.node.kind, $pattern)
        }
    )*};
}

impl<'t> Type<'t> {
    #[inline]
    pub(super) fn new(types: &'t Types, handle: TypeId) -> Self {
        Self {
            types,
            node: &types.nodes[handle.0 as usize],
            handle,
        }
    }

    /// A key for this declaration that, unlike its handle, no type of another set has.
    pub(crate) fn identity(self) -> *const Node {
        self.node
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> TypeKind {
        self.node.kind
    }

    /// Its handle in its [`Types`].
    pub fn handle(self) -> TypeId {
        self.handle
    }

    /// Its result id, if it came from a module.
    pub fn id(self) -> Option<Id> {
        self.node.id
    }

    /// Where the module declares it.
    pub fn location(self) -> Location {
        self.node.location
    }

    /// Its name, if it has one that is not empty.
    #[inline]
    pub fn name(self) -> Option<&'t str> {
        self.types.name(self.node.name)
    }

    /// The decorations of the type itself.
    #[inline]
    pub fn decorations(self) -> Decorations<'t> {
        self.types.decorations.view(self.node.decorations)
    }

    predicates! {
        is_void: TypeKind::Void => "void",
        is_bool: TypeKind::Bool => "the Boolean type",
        is_int: TypeKind::Int { .. } => "an integer",
        is_float: TypeKind::Float { .. } => "a float",
        is_scalar: TypeKind::Bool | TypeKind::Int { .. } | TypeKind::Float { .. }
            => "a bool, an integer or a float",
        is_vector: TypeKind::Vector { .. } => "a vector",
        is_matrix: TypeKind::Matrix { .. } => "a matrix",
        is_image: TypeKind::Image(_) => "an image",
        is_sampler: TypeKind::Sampler => "a sampler",
        is_sampled_image: TypeKind::SampledImage { .. } => "an image with its sampler",
        is_array: TypeKind::Array { .. } => "an array of a set length",
        is_runtime_array: TypeKind::RuntimeArray { .. } => "a runtime array",
        is_struct: TypeKind::Struct => "a struct",
        is_pointer: TypeKind::Pointer { .. } => "a pointer",
        is_function: TypeKind::Function { .. } => "a function type",
        is_composite:
            TypeKind::Vector { .. } | TypeKind::Matrix { .. } | TypeKind::Array { .. } | TypeKind::Struct
            => "a vector, a matrix, a struct or an array of a set length",
    }

    /// Whether this is a struct decorated `Block` or `BufferBlock`.
    pub fn is_block(self) -> bool {
        self.decorations().has(Decoration::Block) || self.decorations().has(Decoration::BufferBlock)
    }

    /// The bytes that an interpreter needs for one object of this type.
    ///
    /// Offsets and strides are followed where they are stated; elsewhere nothing is padded, a bool takes 1
    /// byte, an image or a sampler is an 8-byte handle, and void, functions and runtime arrays take none. In
    /// a kernel, OpenCL's rules hold instead. For a buffer's contents use [`Type::layout`], which never
    /// falls back on a convention.
    pub fn size(self) -> Option<u64> {
        Layout::of_object(self).map(|layout| layout.size())
    }

    /// The width of an integer or a float.
    #[inline]
    pub fn bit_width(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Int { width, .. } | TypeKind::Float { width, .. } => Some(width),
            _ => None,
        }
    }

    /// Whether an integer is signed.
    pub fn is_signed(self) -> Option<bool> {
        if let TypeKind::Int { signed, .. } = self.kind() {
            Some(signed)
        } else {
            None
        }
    }

    /// How many components, columns, elements or members a composite has.
    pub fn element_count(self) -> Option<u64> {
        match self.kind() {
            TypeKind::Vector { count, .. } | TypeKind::Matrix { columns: count, .. } => Some(count.into()),
            TypeKind::Array { length, .. } => length.value().ok(),
            TypeKind::Struct => Some(self.members().len() as u64),
            _ => None,
        }
    }

    /// The type of the component, column, element or member at `index`, if there is one. At any index, a
    /// pointer gives its pointee, an image its sampled type and a sampled image its image.
    pub fn element_type(self, index: u64) -> Option<Self> {
        match self.kind() {
            TypeKind::Struct => self.member(usize::try_from(index).ok()?).map(Member::ty),
            TypeKind::Function { .. } => None,
            _ if self.element_count().is_some_and(|count| index >= count) => None,
            kind => kind.inner().map(|inner| self.types.at(inner)),
        }
    }

    /// Where the element at `index` starts, with the conventions of [`Type::size`]. A pointer counts as
    /// pointing into an array.
    pub fn element_offset(self, index: u64) -> Option<u64> {
        if self.is_pointer() {
            let stride = self
                .array_stride()
                .map(u64::from)
                .or_else(|| self.element_type(0)?.size());
            return stride?.checked_mul(index);
        }
        Layout::of_object(self)?
            .element(index)
            .map(|element| element.offset())
    }

    /// The `ArrayStride` of an array or a pointer.
    pub fn array_stride(self) -> Option<u32> {
        self.decorations().value(Decoration::ArrayStride)
    }

    /// A scalar itself, or the components of a vector or a matrix.
    pub fn scalar_type(self) -> Option<Self> {
        match self.kind() {
            TypeKind::Vector { component: inner, .. }
            | TypeKind::Matrix { column: inner, .. }
            | TypeKind::CooperativeMatrix { component: inner, .. } => self.types.at(inner).scalar_type(),
            _ => self.is_scalar().then_some(self),
        }
    }

    /// The memory that a pointer points into.
    pub fn storage_class(self) -> Option<Open<StorageClass>> {
        if let TypeKind::Pointer { storage_class, .. } = self.kind() {
            Some(storage_class)
        } else {
            None
        }
    }

    /// The operands of an image, or of a sampled image's image.
    pub fn image(self) -> Option<Image> {
        match self.kind() {
            TypeKind::Image(image) => Some(image),
            TypeKind::SampledImage { image } => self.types.at(image).image(),
            _ => None,
        }
    }

    /// An image's shape.
    pub fn dimension(self) -> Option<Open<Dim>> {
        self.image().map(|image| image.dim)
    }

    /// Whether an image has layers.
    pub fn is_arrayed(self) -> Option<bool> {
        self.image().map(|image| image.arrayed)
    }

    /// A struct's members, in order of declaration. Other types have none.
    pub fn members(self) -> impl ExactSizeIterator<Item = Member<'t>> + Clone {
        let nodes = if self.is_struct() {
            &self.types.members[self.node.members.range()]
        } else {
            &[]
        };
        nodes.iter().enumerate().map(move |(index, node)| Member {
            types: self.types,
            node,
            index,
        })
    }

    /// The member of a struct at `index`.
    pub fn member(self, index: usize) -> Option<Member<'t>> {
        let node = self.types.members[self.node.members.range()]
            .get(index)
            .filter(|_| self.is_struct())?;
        Some(Member {
            types: self.types,
            node,
            index,
        })
    }

    /// What a function returns.
    pub fn return_type(self) -> Option<Self> {
        if let TypeKind::Function { result } = self.kind() {
            Some(self.types.at(result))
        } else {
            None
        }
    }

    /// A function's parameters. Other types have none.
    pub fn parameters(self) -> impl ExactSizeIterator<Item = Self> {
        let nodes = if self.is_function() {
            &self.types.members[self.node.members.range()]
        } else {
            &[]
        };
        nodes.iter().map(move |node| self.types.at(node.ty))
    }

    /// The elements of either kind of array.
    #[inline]
    pub(crate) fn array_element(self) -> Option<Self> {
        match self.kind() {
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } => {
                Some(self.types.at(element))
            }
            _ => None,
        }
    }

    /// What is left when every level of array is taken off.
    #[inline]
    pub(crate) fn innermost(mut self) -> Self {
        while let Some(element) = self.array_element() {
            self = element;
        }
        self
    }

    /// The shared name of a scalar. What has none there is given as the unsigned integer that holds its bits.
    pub(crate) fn shared_scalar(self) -> Option<ScalarType> {
        use ScalarType::*;
        let (choices, width) = match self.kind() {
            TypeKind::Bool => return Some(Bool),
            TypeKind::Pointer { .. } => return Some(U64),
            TypeKind::Float {
                width: width @ 16..,
                encoding: None,
            } => (&[F16, F32, F64][..], width),
            TypeKind::Int { width, signed: true } => (&[I8, I16, I32, I64][..], width),
            _ => (&[U8, U16, U32, U64][..], self.bit_width()?),
        };
        choices
            .iter()
            .copied()
            .find(|scalar| scalar.bits() >= Some(width))
    }
}

/// One member of a struct.
#[derive(Clone, Copy)]
pub struct Member<'t> {
    types: &'t Types,
    node: &'t MemberNode,
    index: usize,
}

impl<'t> Member<'t> {
    /// How many members are declared before it.
    pub fn index(self) -> usize {
        self.index
    }

    /// Its name, if it has one that is not empty.
    #[inline]
    pub fn name(self) -> Option<&'t str> {
        self.types.name(self.node.name)
    }

    /// Its name, or else an underscore and its index.
    pub fn label(self) -> Cow<'t, str> {
        self.name()
            .map_or_else(|| format!("_{}", self.index).into(), Cow::Borrowed)
    }

    /// Its type.
    #[inline]
    pub fn ty(self) -> Type<'t> {
        self.types.at(self.node.ty)
    }

    /// Its decorations.
    #[inline]
    pub fn decorations(self) -> Decorations<'t> {
        self.types.decorations.view(self.node.decorations)
    }
}

impl std::fmt::Debug for Member<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}: {:?}", self.label(), self.ty())
    }
}
