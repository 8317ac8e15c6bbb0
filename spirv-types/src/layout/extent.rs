//! The arithmetic of layouts.
//!
//! Each struct is laid out once per mode, in order of declaration, so shared types cost nothing more. The
//! rest is computed on demand, since a matrix's stride and order come down from the member that holds it.

use std::sync::OnceLock;

use spirv::{Decoration, StorageClass};

use super::{NoLayout, Rule};
use crate::types::{Member, Type, TypeId, TypeKind, Types};

/// Where offsets and strides come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    /// Decorations, and nothing else.
    Declared,
    /// Decorations where there are some, and no padding elsewhere.
    Object,
    Rule(Rule),
}

/// How the matrices under a member are stored.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MatrixLayout {
    pub stride: Option<u32>,
    pub is_row_major: bool,
}

impl MatrixLayout {
    pub fn of(member: Member<'_>) -> Self {
        let decorations = member.decorations();
        Self {
            stride: decorations.value(Decoration::MatrixStride),
            is_row_major: decorations.has(Decoration::RowMajor),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub size: u64,
    pub block_size: u64,
    pub data_end: u64,
    pub alignment: u64,
    /// Between a vector's components, a matrix's stored vectors or an array's elements.
    pub stride: u64,
}

impl Extent {
    const fn leaf(size: u64) -> Self {
        Self {
            size,
            block_size: size,
            data_end: size,
            alignment: size,
            stride: 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub ty: TypeId,
    pub cause: NoLayout,
}

#[derive(Clone, Debug)]
pub(super) struct Table {
    mode: Mode,
    structs: Vec<Result<Extent, Fault>>,
    /// One for each of the set's members.
    offsets: Vec<u64>,
}

/// One table per mode, made when first asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tables([OnceLock<Table>; 2 + Rule::ALL.len()]);

impl Table {
    pub fn of(types: &Types, mode: Mode) -> &Self {
        let slot = match mode {
            Mode::Declared => 0,
            Mode::Object => 1,
            Mode::Rule(rule) => 2 + rule as usize,
        };
        types.layouts.0[slot].get_or_init(|| {
            let structs = Vec::with_capacity(types.struct_count as usize);
            let mut table = Self {
                mode,
                structs,
                offsets: types.members.iter().map(|_| 0).collect(),
            };
            for ty in types.iter().filter(|ty| ty.is_struct()) {
                let extent = table.place_members(ty);
                table.structs.push(extent);
            }
            table
        })
    }

    pub fn rule(&self) -> Option<Rule> {
        if let Mode::Rule(rule) = self.mode {
            Some(rule)
        } else {
            None
        }
    }

    pub fn offset(&self, parent: Type<'_>, member: Member<'_>) -> u64 {
        self.offsets[parent.node.members.range().start + member.index()]
    }

    pub fn extent(&self, ty: Type<'_>, matrix: MatrixLayout) -> Result<Extent, Fault> {
        let fault = |cause| Fault {
            ty: ty.handle(),
            cause,
        };
        let inner = |handle| self.extent(ty.types.at(handle), matrix);
        let extent = match ty.kind() {
            TypeKind::Struct => return self.structs[ty.node.struct_row as usize],
            TypeKind::Vector { component, count } => self.vector(inner(component)?, count.into()),
            TypeKind::Matrix { column, columns } => {
                let column = ty.types.at(column);
                let (scalar, rows) = (
                    self.extent(column, matrix)?.stride,
                    column.element_count().unwrap_or(1),
                );
                let (count, length) = if matrix.is_row_major {
                    (rows, columns.into())
                } else {
                    (columns.into(), rows)
                };
                let vector = self.vector(Extent::leaf(scalar), length).map_err(fault)?;
                self.sequence(vector, count, matrix.stride, NoLayout::MatrixStride)
            }
            TypeKind::Array { element, length } => {
                let length = length.value().map_err(|cause| fault(NoLayout::Length(cause)))?;
                self.sequence(inner(element)?, length, ty.array_stride(), NoLayout::ArrayStride)
            }
            TypeKind::RuntimeArray { element } => {
                self.sequence(inner(element)?, 0, ty.array_stride(), NoLayout::ArrayStride)
            }
            _ => self.leaf_size(ty).map(Extent::leaf).ok_or(NoLayout::Abstract),
        };
        extent.map_err(fault)
    }

    fn leaf_size(&self, ty: Type<'_>) -> Option<u64> {
        const HANDLE: u64 = 8;
        match (ty.kind(), self.mode) {
            (TypeKind::Int { width, .. } | TypeKind::Float { width, .. }, mode) => {
                (mode == Mode::Object || width % 8 == 0).then_some(width.div_ceil(8).into())
            }
            (TypeKind::Pointer { storage_class, .. }, _) => {
                let is_address = storage_class == StorageClass::PhysicalStorageBuffer;
                Some(if is_address {
                    8
                } else {
                    ty.types.pointer_bytes.into()
                })
            }
            (TypeKind::Bool, Mode::Declared | Mode::Object) if ty.types.is_hlsl => Some(4),
            (TypeKind::Bool, Mode::Object | Mode::Rule(Rule::OpenCl)) => Some(1),
            // GLSL stores a bool as a 32-bit integer.
            (TypeKind::Bool, Mode::Rule(_)) => Some(4),
            (TypeKind::Void | TypeKind::Function { .. }, Mode::Object) => Some(0),
            (TypeKind::Image(_) | TypeKind::Sampler | TypeKind::AccelerationStructure, Mode::Object) => {
                Some(HANDLE)
            }
            (TypeKind::SampledImage { .. }, Mode::Object) => Some(2 * HANDLE),
            _ => None,
        }
    }

    fn vector(&self, component: Extent, count: u64) -> Result<Extent, NoLayout> {
        let times = |count: u64| component.size.checked_mul(count).ok_or(NoLayout::TooLarge);
        let data_end = times(count)?;
        let (size, alignment) = match self.rule() {
            Some(Rule::Std140 | Rule::Std430) => (data_end, times(count.next_power_of_two().min(4))?),
            Some(Rule::OpenCl) => (
                times(count.next_power_of_two())?,
                times(count.next_power_of_two())?,
            ),
            Some(Rule::Scalar) | None => (data_end, component.alignment),
        };
        Ok(Extent {
            size,
            block_size: size,
            data_end,
            alignment,
            stride: component.size,
        })
    }

    fn least_aggregate_alignment(&self) -> u64 {
        if self.rule() == Some(Rule::Std140) { 16 } else { 1 }
    }

    /// An array, or a matrix as an array of vectors.
    fn sequence(
        &self,
        element: Extent,
        count: u64,
        stated: Option<u32>,
        missing: NoLayout,
    ) -> Result<Extent, NoLayout> {
        let alignment = element.alignment.max(self.least_aggregate_alignment());
        let stride = match self.mode {
            Mode::Declared => stated.ok_or(missing)?.into(),
            Mode::Object => stated.map_or(element.size, u64::from),
            Mode::Rule(_) => element
                .size
                .checked_next_multiple_of(alignment)
                .ok_or(NoLayout::TooLarge)?,
        };
        let block_size = stride.checked_mul(count).ok_or(NoLayout::TooLarge)?;
        let past_last = |length: u64| match count {
            0 => Ok(0),
            _ => (block_size - stride)
                .checked_add(length)
                .ok_or(NoLayout::TooLarge),
        };
        let size = if self.rule() == Some(Rule::Scalar) {
            past_last(element.size)?
        } else {
            block_size
        };
        Ok(Extent {
            size,
            block_size,
            data_end: past_last(element.data_end)?,
            alignment,
            stride,
        })
    }

    fn place_members(&mut self, ty: Type<'_>) -> Result<Extent, Fault> {
        let fault = |cause| Fault {
            ty: ty.handle(),
            cause,
        };
        let checked = |number: Option<u64>| number.ok_or(fault(NoLayout::TooLarge));
        let is_packed = self.rule() == Some(Rule::OpenCl) && ty.decorations().has(Decoration::CPacked);
        let (mut next, mut data_end, mut alignment) = (0u64, 0, self.least_aggregate_alignment());
        // The offset, the end and the block end of the member that lies last.
        let mut highest = (0, 0, 0);
        for member in ty.members() {
            let extent = self.extent(member.ty(), MatrixLayout::of(member))?;
            let needed = if is_packed { 1 } else { extent.alignment };
            let stated = || member.decorations().value(Decoration::Offset).map(u64::from);
            let offset = match self.mode {
                Mode::Declared => stated().ok_or(fault(NoLayout::Offset(member.index() as u32)))?,
                Mode::Object => stated().unwrap_or(next),
                Mode::Rule(_) => checked(next.checked_next_multiple_of(needed))?,
            };
            self.offsets[ty.node.members.range().start + member.index()] = offset;
            next = checked(offset.checked_add(extent.size))?;
            highest = highest.max((offset, next, checked(offset.checked_add(extent.block_size))?));
            data_end = data_end.max(checked(offset.checked_add(extent.data_end))?);
            alignment = alignment.max(needed);
        }
        let (_, mut end, mut block_size) = highest;
        if let (None, Some(&declared)) = (self.rule(), ty.types.declared_sizes.get(&ty.handle())) {
            end = data_end.max(declared.into());
            block_size = end;
        }
        let size = match self.rule() {
            Some(Rule::Scalar) | None => end,
            Some(_) => checked(end.checked_next_multiple_of(alignment))?,
        };
        Ok(Extent {
            size,
            block_size,
            data_end,
            alignment,
            stride: 0,
        })
    }
}
