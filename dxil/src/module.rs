//! A module: all that lies outside the functions' code.

use shader_common::{Limits, open_enum};

use crate::{
    Body, Error, ErrorKind, FunctionId, GlobalId, MetadataId, MetadataList, Name, Op, Operation, Result,
    Scope, TypeId, ValueId, ValueKind,
    bitstream::{Buffers, Header},
    ids::Span,
    metadata::Metadata,
    table::{EMPTY, Table},
};

open_enum! {
    /// Which memory a pointer points into.
    pub struct AddressSpace(u32) {
        /// What one invocation owns, and constant tables.
        PRIVATE = 0 => "private",
        DEVICE = 1 => "device",
        CONSTANT_BUFFER = 2 => "constant_buffer",
        GROUP_SHARED = 3 => "groupshared",
        NODE_RECORD = 6 => "node_record",
    }
}

/// A global variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Global {
    /// Its name.
    pub name: Name,
    /// The value that is its address.
    pub value: ValueId,
    /// The type of what it holds.
    pub pointee: TypeId,
    /// Where it lies.
    pub space: AddressSpace,
    /// It is never written.
    pub constant: bool,
    /// What it starts as.
    pub initializer: Option<ValueId>,
    /// LLVM's number for its linkage: 0 is external, 3 internal.
    pub linkage: u8,
    /// One more than the logarithm of its alignment, or 0 for none.
    pub alignment: u8,
}

/// A function.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Its name.
    pub name: Name,
    /// Its [`Type::Function`](crate::Type::Function).
    pub ty: TypeId,
    /// LLVM's number for its linkage: 0 is external, 3 internal.
    pub linkage: u8,
    /// It is only declared, and its name starts with `dx.op.`: a call of it is an [`Op`].
    pub is_operation: bool,
    /// One more than the number of its list of attributes, or 0.
    pub(crate) attributes: u32,
    pub(crate) body: Option<Header>,
}

impl Function {
    /// Whether the module has its code.
    #[inline]
    pub const fn has_body(&self) -> bool {
        self.body.is_some()
    }
}

/// An attribute of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    /// One of LLVM's own, such as 18 for `nounwind`, with the number that some of them take.
    Known(u32, Option<u64>),
    /// A key, such as `fp32-denorm-mode`, and its value, which may be empty.
    Text(Name, Name),
}

/// A DXIL module. It keeps its buffers, so reading one module after another hardly allocates.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub(crate) bitcode: Vec<u8>,
    /// The bitcode's offset in its file.
    pub(crate) base: u32,
    pub(crate) limits: Limits,
    pub(crate) buffers: Buffers,
    pub(crate) contents: Contents,
}

/// What the module's records say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub table: Table,
    /// How deeply each type nests.
    pub type_depths: Vec<u32>,
    /// `i1`, which comparisons give whether or not the file lists it.
    pub truth: TypeId,
    pub triple: Name,
    pub data_layout: Name,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    /// Each with the byte in which its record starts.
    pub metadata: Vec<(Metadata, u32)>,
    pub node_fields: Vec<Option<MetadataId>>,
    pub named_metadata: Vec<(Name, MetadataList, u32)>,
    pub attachment_kinds: Vec<(u32, Name)>,
    pub attributes: Vec<Attribute>,
    /// The groups that apply to a function itself, by their numbers.
    pub attribute_groups: Vec<(u64, Span)>,
    /// For each list, the attributes of the function itself.
    pub attribute_lists: Vec<Span>,
}

impl Contents {
    pub fn clear(&mut self) {
        self.table.clear();
        self.type_depths.clear();
        self.triple = Name::default();
        self.data_layout = Name::default();
        self.globals.clear();
        self.functions.clear();
        self.metadata.clear();
        self.node_fields.clear();
        self.named_metadata.clear();
        self.attachment_kinds.clear();
        self.attributes.clear();
        self.attribute_groups.clear();
        self.attribute_lists.clear();
    }
}

impl Module {
    /// Reads a `DXIL`, `ILDB` or `STAT` part, or bare bitcode. `offset` is where `data` starts in its
    /// file, so that errors point into that. The functions' code is left for [`body`](Self::body).
    pub fn parse(data: &[u8], offset: usize, limits: &Limits) -> Result<Self> {
        let mut module = Self::default();
        module.read(data, offset, limits)?;
        Ok(module)
    }

    /// Decodes a function's code.
    pub fn body(&self, function: FunctionId) -> Result<Body> {
        let mut body = Body::default();
        self.read_body(function, &mut body)?;
        Ok(body)
    }

    /// The module's own types and values.
    #[inline]
    pub fn scope(&self) -> Scope<'_> {
        Scope {
            outer: &self.contents.table,
            inner: &EMPTY,
        }
    }

    /// The types and values that the code in `body` can name.
    #[inline]
    pub fn scope_of<'a>(&'a self, body: &'a Body) -> Scope<'a> {
        Scope {
            outer: &self.contents.table,
            inner: &body.table,
        }
    }

    /// The global variables, by [`GlobalId`].
    #[inline]
    pub fn globals(&self) -> &[Global] {
        &self.contents.globals
    }

    /// One global variable.
    #[inline]
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.contents.globals[id.index()]
    }

    /// The functions, by [`FunctionId`].
    #[inline]
    pub fn functions(&self) -> &[Function] {
        &self.contents.functions
    }

    /// One function.
    #[inline]
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.contents.functions[id.index()]
    }

    /// The functions that have code.
    pub fn definitions(&self) -> impl Iterator<Item = FunctionId> {
        (0..)
            .map(FunctionId)
            .zip(self.functions())
            .filter(|(_, it)| it.has_body())
            .map(|(id, _)| id)
    }

    /// If `operation` in `body` calls a `dx.op.` function: the operation, and the arguments after its number.
    #[inline]
    pub fn op<'a>(&'a self, body: &'a Body, operation: &Operation) -> Option<(Op, &'a [ValueId])> {
        let &Operation::Call { callee, arguments } = operation else {
            return None;
        };
        let scope = self.scope_of(body);
        let ValueKind::Function(function) = scope.value(callee).kind else {
            return None;
        };
        let (&number, arguments) = scope.values(arguments).split_first()?;
        let number = scope
            .scalar(number)
            .filter(|_| self.function(function).is_operation)?;
        Some((Op(number as u32), arguments))
    }

    /// The attributes of a function itself, as opposed to those of its parameters.
    pub fn attributes(&self, function: FunctionId) -> &[Attribute] {
        let list = self.function(function).attributes.checked_sub(1);
        let list = list.and_then(|list| self.contents.attribute_lists.get(list as usize));
        list.map_or(&[], |list| list.of(&self.contents.attributes))
    }

    /// The value of a function's attribute with this key.
    pub fn attribute(&self, function: FunctionId, key: &str) -> Option<&[u8]> {
        let scope = self.scope();
        self.attributes(function)
            .iter()
            .find_map(|attribute| match *attribute {
                Attribute::Text(name, value) if scope.name(name) == key.as_bytes() => Some(scope.name(value)),
                _ => None,
            })
    }

    /// The number that this module gives to attachments such as `dx.precise`.
    pub fn attachment_kind(&self, name: &str) -> Option<u32> {
        let mut kinds = self.contents.attachment_kinds.iter();
        kinds
            .find(|(_, it)| self.scope().name(*it) == name.as_bytes())
            .map(|&(kind, _)| kind)
    }

    /// An error about the module as a whole.
    #[cold]
    pub(crate) fn fault(&self, kind: impl Into<ErrorKind>) -> Error {
        kind.into().at_byte(self.base)
    }
}
