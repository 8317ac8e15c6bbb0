//! Where a type's bytes lie: as a module declares it, or under a rule.
//!
//! [`Type::layout`] and [`Type::layout_under`] give a [`Layout`], which leads to the layouts of its parts and
//! reads and writes their values. [`Type::violations`] checks declared offsets against a rule, and a
//! [`Report`] is a table of blocks that shows their padding.

mod extent;
mod path;
mod report;
mod violation;

pub(crate) use extent::Tables;
use extent::{Extent, Fault, MatrixLayout, Mode, Table};
pub use report::{BlockReport, Report, Row};
pub(crate) use violation::Checker;
pub use violation::{Problem, Vectors, Violation};

use crate::{
    Error, ErrorKind,
    types::{Member, Type, TypeKind, Unevaluated},
};

shader_common::named_enum! {
    /// A way to lay types out.
    #[non_exhaustive]
    pub enum Rule {
        /// Uniform buffers: arrays, matrices and structs align to at least 16 bytes.
        Std140 = "std140",
        /// Storage buffers and push constants.
        Std430 = "std430",
        /// Everything aligns to its scalars, and a member may lie in the tail of the one before.
        Scalar = "scalar",
        /// C's rules, with a vector of 3 as large as one of 4, and `CPacked` structs unpadded.
        OpenCl = "opencl",
    }
}

/// Why a type has no layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum NoLayout {
    #[error("its member {0} has no Offset")]
    Offset(u32),
    #[error("it has no ArrayStride")]
    ArrayStride,
    #[error("the member that holds it has no MatrixStride")]
    MatrixStride,
    #[error("its length is not known: {0}")]
    Length(Unevaluated),
    #[error("SPIR-V does not say how it is stored")]
    Abstract,
    #[error("its size does not fit 64 bits")]
    TooLarge,
}

impl<'t> Type<'t> {
    /// The layout that the module gives this type: its decorations, or in a kernel OpenCL's rules.
    pub fn layout(self) -> Result<Layout<'t>, Error> {
        Layout::new(self, own_mode(self)).map_err(|fault| fault_error(self, fault))
    }

    /// The layout under `rule`. Of the decorations, only `RowMajor` and `CPacked` count.
    pub fn layout_under(self, rule: Rule) -> Result<Layout<'t>, Error> {
        Layout::new(self, Mode::Rule(rule)).map_err(|fault| fault_error(self, fault))
    }

    /// The layout under `rule` if there is one, and else the module's.
    pub fn layout_with(self, rule: Option<Rule>) -> Result<Layout<'t>, Error> {
        rule.map_or_else(|| self.layout(), |rule| self.layout_under(rule))
    }

    /// [`Type::layout`], where the reason for a failure is of no interest.
    pub(crate) fn known_layout(self) -> Option<Layout<'t>> {
        Layout::new(self, own_mode(self)).ok()
    }
}

fn own_mode(ty: Type<'_>) -> Mode {
    if ty.types.is_kernel {
        Mode::Rule(Rule::OpenCl)
    } else {
        Mode::Declared
    }
}

#[cold]
fn fault_error(root: Type<'_>, Fault { ty, cause }: Fault) -> Error {
    let ty = root.types.at(ty);
    Error::new(
        ErrorKind::NoLayout {
            what: format!("`{ty:#}`"),
            cause,
        },
        ty.location(),
    )
}

/// A type at a place in a buffer.
#[derive(Clone, Copy)]
pub struct Layout<'t> {
    ty: Type<'t>,
    table: &'t Table,
    matrix: MatrixLayout,
    extent: Extent,
    offset: u64,
}

impl<'t> Layout<'t> {
    fn new(ty: Type<'t>, mode: Mode) -> Result<Self, Fault> {
        let (table, matrix) = (Table::of(ty.types, mode), MatrixLayout::default());
        Ok(Self {
            ty,
            table,
            matrix,
            extent: table.extent(ty, matrix)?,
            offset: 0,
        })
    }

    /// The layout behind [`Type::size`].
    pub(crate) fn of_object(ty: Type<'t>) -> Option<Self> {
        let in_kernel = ty.types.is_kernel.then(|| ty.known_layout());
        in_kernel.flatten().or_else(|| Self::new(ty, Mode::Object).ok())
    }

    /// The type.
    pub fn ty(&self) -> Type<'t> {
        self.ty
    }

    /// The rule that made it; `None` if decorations did.
    pub fn rule(&self) -> Option<Rule> {
        self.table.rule()
    }

    /// Bytes from the start of the outermost type.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Under a rule, the room that it takes before the next member: C's `sizeof`. From decorations, the
    /// same as [`Layout::block_size`].
    pub fn size(&self) -> u64 {
        self.extent.size
    }

    /// The highest member's offset plus that member's size, with an array or a matrix counted as stride
    /// times count and a runtime array as empty. This is a binding's `size`.
    pub fn block_size(&self) -> u64 {
        self.extent.block_size
    }

    /// Bytes from its start to the end of its last scalar, with a runtime array counted as empty.
    pub fn data_size(&self) -> u64 {
        self.extent.data_end
    }

    /// Its alignment under a rule. Decorations state none.
    pub fn alignment(&self) -> Option<u64> {
        self.rule().map(|_| self.extent.alignment)
    }

    /// Bytes between an array's elements, between a matrix's columns (its rows, if it is row-major), or
    /// between a vector's components.
    pub fn stride(&self) -> Option<u64> {
        let is_sequence = self.ty.is_vector() || self.ty.is_matrix() || self.ty.array_element().is_some();
        is_sequence.then_some(self.extent.stride)
    }

    /// Whether a matrix is stored row by row.
    pub fn is_row_major(&self) -> Option<bool> {
        self.ty.is_matrix().then_some(self.matrix.is_row_major)
    }

    /// The runtime array that this is, or that it ends with.
    pub fn runtime_array(&self) -> Option<Self> {
        if self.ty.is_runtime_array() {
            return Some(*self);
        }
        self.members()
            .map(|(_, layout)| layout)
            .max_by_key(Self::offset)?
            .runtime_array()
    }

    /// A struct's members with their layouts, in order of declaration.
    pub fn members(&self) -> impl Iterator<Item = (Member<'t>, Self)> + use<'t> {
        let parent = *self;
        parent
            .ty
            .members()
            .filter_map(move |member| Some((member, parent.member(member)?)))
    }

    /// A struct's members, lowest offset first.
    pub(crate) fn members_by_offset(&self) -> Vec<(Member<'t>, Self)> {
        let mut members: Vec<_> = self.members().collect();
        members.sort_by_key(|(_, layout)| (layout.offset, layout.data_size() != 0));
        members
    }

    fn member(&self, member: Member<'t>) -> Option<Self> {
        self.part(
            member.ty(),
            MatrixLayout::of(member),
            self.table.offset(self.ty, member),
        )
    }

    /// The component, column, element or member at `index`, if there is one.
    pub fn element(&self, index: u64) -> Option<Self> {
        if self.ty.is_struct() {
            return self.member(self.ty.member(usize::try_from(index).ok()?)?);
        }
        let (stride, inner) = (self.stride()?, self.ty.element_type(index)?);
        match self.ty.kind() {
            TypeKind::Matrix { .. } if self.matrix.is_row_major => {
                // The column's components lie one in each row.
                let scalar = self.table.extent(inner, self.matrix).ok()?.stride;
                let mut column = self.part(inner, self.matrix, index.checked_mul(scalar)?)?;
                let span = stride
                    .checked_mul(inner.element_count()? - 1)?
                    .checked_add(scalar)?;
                column.extent = Extent {
                    size: span,
                    block_size: span,
                    data_end: span,
                    stride,
                    ..column.extent
                };
                Some(column)
            }
            _ => self.part(inner, self.matrix, index.checked_mul(stride)?),
        }
    }

    fn part(&self, ty: Type<'t>, matrix: MatrixLayout, offset: u64) -> Option<Self> {
        let (extent, offset) = (
            self.table.extent(ty, matrix).ok()?,
            self.offset.checked_add(offset)?,
        );
        // Callers add any of the sizes to the offset.
        offset.checked_add(extent.size.max(extent.block_size).max(extent.data_end))?;
        Some(Self {
            ty,
            table: self.table,
            matrix,
            extent,
            offset,
        })
    }

    /// How many vectors a matrix is stored as, and how many scalars each has.
    pub(crate) fn stored_vectors(&self) -> Option<(u64, u64)> {
        let (columns, rows) = (
            self.ty.element_count()?,
            self.ty.element_type(0)?.element_count()?,
        );
        self.is_row_major()
            .map(|by_row| if by_row { (rows, columns) } else { (columns, rows) })
    }
}

impl std::fmt::Debug for Layout<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} at {}, {} bytes", self.ty, self.offset, self.size())
    }
}
