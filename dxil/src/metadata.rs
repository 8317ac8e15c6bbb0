//! Metadata: strings, constants, and nodes of those.

use shader_common::Location;

use crate::{
    Error, ErrorKind, FunctionId, MetadataId, MetadataList, Module, Name, Result, ValueId, ValueKind,
};

/// One piece of metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metadata {
    /// A string.
    String(Name),
    /// A constant, a global variable or a function.
    Value(ValueId),
    /// A node. Nodes can be cyclic.
    Node {
        /// Its fields.
        fields: MetadataList,
        /// It is not merged with equal ones.
        distinct: bool,
    },
    /// Debug information with this record code. Its fields are not decoded.
    Debug(u32),
}

/// A node, whose fields are read by position. A field of the wrong kind is an error at the node.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub(crate) module: &'a Module,
    fields: &'a [Option<MetadataId>],
    offset: u32,
}

impl Module {
    /// One piece of metadata.
    #[inline]
    pub fn metadata(&self, id: MetadataId) -> Metadata {
        self.contents.metadata[id.index()].0
    }

    /// The nodes under a name such as `dx.entryPoints`.
    pub fn named_metadata(&self, name: &str) -> Option<Node<'_>> {
        let mut all = self.contents.named_metadata.iter();
        let &(_, fields, offset) = all.find(|(it, ..)| self.scope().name(*it) == name.as_bytes())?;
        Some(self.node(fields, offset))
    }

    #[inline]
    pub(crate) fn node(&self, fields: MetadataList, offset: u32) -> Node<'_> {
        Node {
            module: self,
            fields: fields.0.of(&self.contents.node_fields),
            offset,
        }
    }
}

impl<'a> Node<'a> {
    /// Its fields, of which any may be null.
    #[inline]
    pub fn fields(self) -> &'a [Option<MetadataId>] {
        self.fields
    }

    /// Where its record is.
    #[inline]
    pub fn location(self) -> Location {
        Location::Byte { offset: self.offset }
    }

    /// A field, unless it is null or past the end.
    #[inline]
    pub fn get(self, field: usize) -> Option<Metadata> {
        Some(self.module.metadata((*self.fields.get(field)?)?))
    }

    /// A field that is a value.
    #[inline]
    pub fn value(self, field: usize) -> Result<ValueId> {
        match self.get(field) {
            Some(Metadata::Value(value)) => Ok(value),
            _ => Err(self.wrong(field, "a value")),
        }
    }

    /// The bits of a field that is an integer or a float.
    #[inline]
    pub fn u64(self, field: usize) -> Result<u64> {
        let bits = match self.get(field) {
            Some(Metadata::Value(value)) => self.module.scope().scalar(value),
            _ => None,
        };
        bits.ok_or_else(|| self.wrong(field, "a number"))
    }

    /// The low 32 bits of such a field.
    #[inline]
    pub fn u32(self, field: usize) -> Result<u32> {
        Ok(self.u64(field)? as u32)
    }

    /// A field that is a string. Null is the empty one.
    #[inline]
    pub fn string(self, field: usize) -> Result<&'a [u8]> {
        match self.get(field) {
            Some(Metadata::String(name)) => Ok(self.module.scope().name(name)),
            None => Ok(&[]),
            Some(_) => Err(self.wrong(field, "a string")),
        }
    }

    /// A field that is a function, or null.
    pub fn function(self, field: usize) -> Result<Option<FunctionId>> {
        if self.get(field).is_none() {
            return Ok(None);
        }
        match self.module.scope().value(self.value(field)?).kind {
            ValueKind::Function(function) => Ok(Some(function)),
            _ => Err(self.wrong(field, "a function")),
        }
    }

    /// A field that is a node. Null is the empty one, as DXIL writes empty lists.
    #[inline]
    pub fn node(self, field: usize) -> Result<Self> {
        let Some(&Some(id)) = self.fields.get(field) else {
            return Ok(Self { fields: &[], ..self });
        };
        match self.module.contents.metadata[id.index()] {
            (Metadata::Node { fields, .. }, offset) => Ok(self.module.node(fields, offset)),
            _ => Err(self.wrong(field, "a node")),
        }
    }

    /// All fields, as nodes.
    #[inline]
    pub fn nodes(self) -> impl ExactSizeIterator<Item = Result<Self>> + use<'a> {
        (0..self.fields.len()).map(move |field| self.node(field))
    }

    /// In a list of tags, each before its value: the position of the value of `tag`.
    ///
    /// DXIL has fewer than 64 tags for any list, and repeats none, so no more are looked at.
    #[inline]
    pub fn tagged(self, tag: u32) -> Option<usize> {
        let mut values = (1..self.fields.len().min(128)).step_by(2);
        values.find(|field| self.u32(field - 1).is_ok_and(|found| found == tag))
    }

    /// In such a list, the number that `tag` has.
    #[inline]
    pub fn tagged_u32(self, tag: u32) -> Result<Option<u32>> {
        self.tagged(tag).map(|field| self.u32(field)).transpose()
    }

    /// In such a list, the node that `tag` has.
    #[inline]
    pub fn tagged_node(self, tag: u32) -> Result<Option<Self>> {
        self.tagged(tag).map(|field| self.node(field)).transpose()
    }

    #[cold]
    pub(crate) fn wrong(self, field: usize, expected: &'static str) -> Error {
        ErrorKind::Field { field, expected }.at(self.location())
    }
}
