//! Types and values, in flat arrays. A function's arrays go on where the module's end.

use crate::{
    AddressSpace, BinaryOp, CastOp, FunctionId, GlobalId, InstructionId, Name, TypeId, TypeList, ValueId,
    ValueList, WordList, ids::Span,
};

/// A type. It refers only to types before it, so none is recursive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum Type {
    /// No value.
    Void,
    /// An integer of 1 to 64 bits.
    Integer { bits: u8 },
    /// `half`, `float` or `double`.
    Float { bits: u8 },
    /// A pointer.
    Pointer { to: TypeId, space: AddressSpace },
    /// An array.
    Array { length: u32, element: TypeId },
    /// A vector.
    Vector { length: u32, element: TypeId },
    /// A struct, which may have a name.
    Struct {
        name: Option<Name>,
        members: TypeList,
        packed: bool,
    },
    /// A struct whose members are unknown.
    Opaque { name: Name },
    /// `{T, i1}`, which `cmpxchg` gives: the old value, and whether it was replaced.
    Exchanged { old: TypeId },
    /// A function.
    Function {
        result: TypeId,
        parameters: TypeList,
        variadic: bool,
    },
    /// A basic block.
    Label,
    /// Metadata, as the debug intrinsics take it.
    Metadata,
}

/// Anything that an instruction can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Its type. A function has its function type, not a pointer to it.
    pub ty: TypeId,
    /// What it is.
    pub kind: ValueKind,
}

/// What a value is. Constants can refer forwards and, in a damaged module, to themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum ValueKind {
    /// The address of a global variable.
    Global(GlobalId),
    /// A function.
    Function(FunctionId),
    /// The function's argument with this number.
    Argument(u32),
    /// An instruction's result.
    Instruction(InstructionId),
    /// Any value of its type.
    Undef,
    /// The bits of an integer or a float, with zeros above its width.
    Scalar(u64),
    /// A null pointer, or an aggregate of zeros.
    Zero,
    /// A struct, array or vector of other constants.
    Aggregate(ValueList),
    /// An array or vector of scalars, as their bits.
    Data(WordList),
    /// A constant cast.
    Cast { op: CastOp, value: ValueId },
    /// A constant binary operation.
    Binary {
        op: BinaryOp,
        lhs: ValueId,
        rhs: ValueId,
    },
    /// A constant `getelementptr`.
    Gep {
        in_bounds: bool,
        base: ValueId,
        indices: ValueList,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub types: Vec<Type>,
    pub values: Vec<Value>,
    pub type_lists: Vec<TypeId>,
    pub value_lists: Vec<ValueId>,
    pub words: Vec<u64>,
    pub text: Vec<u8>,
}

/// What stands before a module's table, and after it outside any function.
pub(crate) static EMPTY: Table = Table {
    types: Vec::new(),
    values: Vec::new(),
    type_lists: Vec::new(),
    value_lists: Vec::new(),
    words: Vec::new(),
    text: Vec::new(),
};

impl Table {
    pub fn clear(&mut self) {
        self.types.clear();
        self.values.clear();
        self.type_lists.clear();
        self.value_lists.clear();
        self.words.clear();
        self.text.clear();
    }
}

/// The types and values that a module, or one of its functions, can name.
///
/// Ids and lists must come from the same module and body; others may panic.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    pub(crate) outer: &'a Table,
    pub(crate) inner: &'a Table,
}

#[inline]
fn item<T: Copy>(outer: &[T], inner: &[T], index: usize) -> T {
    outer
        .get(index)
        .copied()
        .unwrap_or_else(|| inner[index - outer.len()])
}

#[inline]
fn run<'a, T>(outer: &'a [T], inner: &'a [T], span: Span) -> &'a [T] {
    match span.start.checked_sub(outer.len() as u32) {
        Some(start) => Span { start, ..span }.of(inner),
        None => span.of(outer),
    }
}

impl<'a> Scope<'a> {
    /// How many types there are.
    #[inline]
    pub fn type_count(self) -> usize {
        self.outer.types.len() + self.inner.types.len()
    }

    /// How many values there are.
    #[inline]
    pub fn value_count(self) -> usize {
        self.outer.values.len() + self.inner.values.len()
    }

    /// A type.
    #[inline]
    pub fn ty(self, id: TypeId) -> Type {
        item(&self.outer.types, &self.inner.types, id.index())
    }

    /// A value.
    #[inline]
    pub fn value(self, id: ValueId) -> Value {
        item(&self.outer.values, &self.inner.values, id.index())
    }

    /// A value's type.
    #[inline]
    pub fn type_of(self, id: ValueId) -> Type {
        self.ty(self.value(id).ty)
    }

    /// The bits of a scalar constant.
    #[inline]
    pub fn scalar(self, id: ValueId) -> Option<u64> {
        match self.value(id).kind {
            ValueKind::Scalar(bits) => Some(bits),
            _ => None,
        }
    }

    /// The bits of one scalar member of a constant struct, array or vector, however that is stored.
    pub fn member(self, id: ValueId, index: usize) -> Option<u64> {
        match self.value(id).kind {
            ValueKind::Zero => Some(0),
            ValueKind::Aggregate(members) => self.scalar(*self.values(members).get(index)?),
            ValueKind::Data(words) => self.words(words).get(index).copied(),
            _ => None,
        }
    }

    /// The types of a list.
    #[inline]
    pub fn types(self, list: TypeList) -> &'a [TypeId] {
        run(&self.outer.type_lists, &self.inner.type_lists, list.0)
    }

    /// The values of a list.
    #[inline]
    pub fn values(self, list: ValueList) -> &'a [ValueId] {
        run(&self.outer.value_lists, &self.inner.value_lists, list.0)
    }

    /// The numbers of a list.
    #[inline]
    pub fn words(self, list: WordList) -> &'a [u64] {
        run(&self.outer.words, &self.inner.words, list.0)
    }

    /// The bytes of a name, which need not be UTF-8.
    #[inline]
    pub fn name(self, name: Name) -> &'a [u8] {
        run(&self.outer.text, &self.inner.text, name.0)
    }
}
