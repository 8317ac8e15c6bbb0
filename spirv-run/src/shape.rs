//! Types as a run needs them: how many scalars a value has, and where each lies in memory.
//!
//! Every type has a layout here. Decorations give it where there are any, OpenCL's rules give it in a
//! kernel, and otherwise the parts are packed.

use std::collections::HashMap;

use spirv_types::{
    Type, Types,
    grammar::Open,
    shader_common::{BuiltIn, ScalarType},
    spirv::{Decoration, StorageClass},
    types::{Decorations, Image, TypeId, TypeKind},
};

use crate::error::{Error, Result};

/// Offsets from here on lie in no allocation, and sums of two smaller ones cannot wrap.
pub(crate) const MOST_BYTES: u32 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShapeId(u32);

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub form: Form,
    pub name: Option<String>,
    /// A runtime array counts as empty. At most [`MOST_BYTES`].
    pub bytes: u32,
    pub scalars: u32,
    pub is_block: bool,
    alignment: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Void,
    Scalar(ScalarType),
    Pointer {
        class: Open<StorageClass>,
        pointee: ShapeId,
        stride: Option<u32>,
    },
    /// An image, with or without its sampler. The scalar is what a read gives, unless that is void.
    Image(Image, Option<ScalarType>),
    Sampler,
    AccelerationStructure,
    RayQuery,
    Event,
    Vector {
        element: ShapeId,
        count: u32,
    },
    Matrix {
        column: ShapeId,
        count: u32,
    },
    Array {
        element: ShapeId,
        count: Option<u32>,
        stride: u32,
    },
    Struct(Vec<Member>),
    /// A type that is not built, or one that holds such a type, by name. It fails where it is used.
    Unsupported(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    pub placed: Placed,
    pub offset: u32,
    /// How many scalars the members before it have.
    pub first_scalar: u32,
    pub wiring: Wiring,
}

/// The decorations that join an input or an output to the pipeline.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wiring {
    pub builtin: Option<BuiltIn>,
    pub location: Option<u32>,
    pub component: u32,
    /// 1 for the second source of a blend.
    pub index: u32,
    pub is_flat: bool,
    pub is_linear: bool,
    pub is_per_vertex: bool,
}

impl Wiring {
    pub fn of(decorations: Decorations<'_>) -> Self {
        Self {
            builtin: decorations.value(Decoration::BuiltIn).map(BuiltIn),
            location: decorations.value(Decoration::Location),
            component: decorations.value(Decoration::Component).unwrap_or(0),
            index: decorations.value(Decoration::Index).unwrap_or(0),
            is_flat: decorations.has(Decoration::Flat),
            is_linear: decorations.has(Decoration::NoPerspective),
            is_per_vertex: decorations.has(Decoration::PerVertexKHR),
        }
    }
}

/// How matrices are stored. It belongs to the struct member that holds them, not to their type.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MatrixOrder {
    stride: Option<u32>,
    is_row_major: bool,
}

/// A type as it lies in memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub shape: ShapeId,
    pub order: MatrixOrder,
}

impl From<ShapeId> for Placed {
    fn from(shape: ShapeId) -> Self {
        Self {
            shape,
            order: MatrixOrder::default(),
        }
    }
}

/// The parts of a vector, a matrix or an array.
#[derive(Clone, Copy)]
pub(crate) struct Sequence {
    pub element: Placed,
    pub count: Option<u32>,
    pub stride: u32,
}

/// One scalar in memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    pub offset: u32,
    pub scalar: ScalarType,
    pub bytes: u8,
}

pub(crate) fn bits_of(scalar: ScalarType) -> u8 {
    scalar.bits().map_or(32, |bits| bits as u8)
}

fn capped(bytes: u64) -> u32 {
    bytes.min(MOST_BYTES.into()) as u32
}

/// `base + index * stride`, or [`MOST_BYTES`] if that is less.
pub(crate) fn advance(base: u32, index: u32, stride: u32) -> u32 {
    capped(u64::from(base) + u64::from(index) * u64::from(stride))
}

/// Every type of a module.
#[derive(Clone, Debug)]
pub(crate) struct Shapes {
    shapes: Vec<Shape>,
    by_handle: HashMap<TypeId, ShapeId>,
    by_id: HashMap<u32, ShapeId>,
    /// Whether the module's pointers have 32 bits, which ours do not fit.
    pub has_narrow_pointers: bool,
}

impl std::ops::Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.shapes[id.0 as usize]
    }
}

impl Shapes {
    pub fn new(types: &Types, is_kernel: bool) -> Self {
        let numbered = || types.iter().zip((0..).map(ShapeId));
        let mut shapes = Self {
            shapes: Vec::with_capacity(types.iter().len()),
            by_handle: numbered().map(|(ty, shape)| (ty.handle(), shape)).collect(),
            by_id: numbered()
                .filter_map(|(ty, shape)| Some((ty.id()?.0, shape)))
                .collect(),
            has_narrow_pointers: is_kernel && types.iter().any(|ty| ty.is_pointer() && ty.size() == Some(4)),
        };
        for ty in types.iter() {
            let form = shapes.form(ty, is_kernel).unwrap_or_else(Form::Unsupported);
            let mut shape = shapes.measure(form);
            shape.name = ty.name().map(str::to_owned);
            shape.is_block = ty.is_block();
            if is_kernel
                && !ty.is_pointer()
                && let Some(bytes) = ty.size()
            {
                shape.bytes = capped(bytes);
            }
            shapes.shapes.push(shape);
        }
        shapes
    }

    pub fn of(&self, ty: Type<'_>) -> ShapeId {
        self.by_handle[&ty.handle()]
    }

    /// The type with this result id, if a run can hold its values.
    pub fn find(&self, id: u32) -> Result<ShapeId> {
        let shape = self
            .by_id
            .get(&id)
            .ok_or_else(|| Error::invalid(format!("%{id} is not a type")))?;
        self.supported(*shape)
    }

    pub fn supported(&self, shape: ShapeId) -> Result<ShapeId> {
        match &self[shape].form {
            Form::Unsupported(name) => Err(Error::unsupported(format!("values of the type `{name}`"))),
            _ => Ok(shape),
        }
    }

    fn form(&self, ty: Type<'_>, is_kernel: bool) -> Result<Form, String> {
        use ScalarType::*;
        let part = |handle: TypeId| {
            let shape = self.by_handle[&handle];
            match &self[shape].form {
                Form::Unsupported(name) => Err(name.clone()),
                Form::Pointer { .. } if self.has_narrow_pointers => {
                    Err("a composite of 32-bit pointers".to_owned())
                }
                _ => Ok(shape),
            }
        };
        let array = |element: TypeId, count: Option<u32>| {
            let element = part(element)?;
            let stride = ty
                .array_stride()
                .map_or(self[element].bytes, |stride| capped(stride.into()));
            Ok(Form::Array {
                element,
                count,
                stride,
            })
        };
        Ok(match ty.kind() {
            TypeKind::Void | TypeKind::Function { .. } => Form::Void,
            TypeKind::Bool => Form::Scalar(Bool),
            TypeKind::Int { width: 8, signed } => Form::Scalar(if signed { I8 } else { U8 }),
            TypeKind::Int { width: 16, signed } => Form::Scalar(if signed { I16 } else { U16 }),
            TypeKind::Int { width: 32, signed } => Form::Scalar(if signed { I32 } else { U32 }),
            TypeKind::Int { width: 64, signed } => Form::Scalar(if signed { I64 } else { U64 }),
            TypeKind::Float {
                width: 16,
                encoding: None,
            } => Form::Scalar(F16),
            TypeKind::Float {
                width: 32,
                encoding: None,
            } => Form::Scalar(F32),
            TypeKind::Float {
                width: 64,
                encoding: None,
            } => Form::Scalar(F64),
            TypeKind::Vector {
                component,
                count: count @ ..=16,
            } => Form::Vector {
                element: part(component)?,
                count,
            },
            TypeKind::Matrix {
                column,
                columns: count @ ..=4,
            } => Form::Matrix {
                column: part(column)?,
                count,
            },
            TypeKind::Image(image) => Form::Image(image, self.scalar(self.by_handle[&image.sampled_type])),
            TypeKind::SampledImage { image } => self[part(image)?].form.clone(),
            TypeKind::Sampler => Form::Sampler,
            TypeKind::AccelerationStructure => Form::AccelerationStructure,
            TypeKind::RayQuery => Form::RayQuery,
            TypeKind::Event => Form::Event,
            TypeKind::Array { element, length } => match length.value() {
                Ok(count) => return array(element, Some(capped(count))),
                Err(cause) => return Err(format!("an array whose length is not known: {cause}")),
            },
            TypeKind::RuntimeArray { element } => return array(element, None),
            TypeKind::Struct => {
                ty.members()
                    .try_for_each(|member| part(member.ty().handle()).map(drop))?;
                Form::Struct(self.members(ty, is_kernel))
            }
            TypeKind::Pointer {
                storage_class,
                pointee: Some(pointee),
            } => Form::Pointer {
                class: storage_class,
                pointee: self.by_handle[&pointee],
                stride: ty.array_stride(),
            },
            _ => return Err(format!("{:.200}", ty.to_string())),
        })
    }

    fn members(&self, ty: Type<'_>, is_kernel: bool) -> Vec<Member> {
        let mut end: u32 = 0;
        let mut scalars: u32 = 0;
        let members = ty.members().map(|member| {
            let decorations = member.decorations();
            let order = MatrixOrder {
                stride: decorations
                    .value(Decoration::MatrixStride)
                    .map(|stride| capped(stride.into())),
                is_row_major: decorations.has(Decoration::RowMajor),
            };
            let placed = Placed {
                shape: self.of(member.ty()),
                order,
            };
            let stated = match decorations.value(Decoration::Offset) {
                None if is_kernel => ty.element_offset(member.index() as u64),
                declared => declared.map(u64::from),
            };
            let offset = stated.map_or(end.next_multiple_of(self[placed.shape].alignment), capped);
            let first_scalar = scalars;
            end = advance(offset, 1, self.bytes(placed));
            scalars = advance(scalars, 1, self[placed.shape].scalars);
            Member {
                name: member.label().into_owned(),
                placed,
                offset,
                first_scalar,
                wiring: Wiring::of(decorations),
            }
        });
        members.collect()
    }

    fn measure(&self, form: Form) -> Shape {
        let repeated = |element: ShapeId, count: u32, stride: u32| {
            (
                advance(0, count, stride),
                advance(0, count, self[element].scalars),
                self[element].alignment,
            )
        };
        let (bytes, scalars, alignment) = match &form {
            Form::Void | Form::Unsupported(_) => (0, 0, 1),
            Form::Scalar(scalar) => (
                u32::from(bits_of(*scalar) / 8),
                1,
                u32::from(bits_of(*scalar) / 8),
            ),
            Form::Pointer { .. }
            | Form::Image(..)
            | Form::Sampler
            | Form::AccelerationStructure
            | Form::Event => (8, 1, 8),
            Form::RayQuery => (crate::lower::RAY_QUERY_BYTES, 0, 4),
            &(Form::Vector { element, count }
            | Form::Matrix {
                column: element,
                count,
            }) => repeated(element, count, self[element].bytes),
            &Form::Array {
                element,
                count,
                stride,
            } => repeated(element, count.unwrap_or(0), stride),
            Form::Struct(members) => {
                let ends = members
                    .iter()
                    .map(|member| advance(member.offset, 1, self.bytes(member.placed)));
                let alignment = members
                    .iter()
                    .map(|member| self[member.placed.shape].alignment)
                    .max()
                    .unwrap_or(1);
                let scalars = members.last().map_or(0, |last| {
                    advance(last.first_scalar, 1, self[last.placed.shape].scalars)
                });
                (
                    ends.max().unwrap_or(0).next_multiple_of(alignment),
                    scalars,
                    alignment,
                )
            }
        };
        Shape {
            form,
            name: None,
            bytes,
            scalars,
            is_block: false,
            alignment,
        }
    }

    fn bytes(&self, placed: Placed) -> u32 {
        match (&self[placed.shape].form, placed.order.stride) {
            (&Form::Matrix { column, .. }, Some(stride)) if placed.order.is_row_major => {
                advance(0, self[column].scalars, stride)
            }
            (&Form::Matrix { count, .. }, Some(stride)) => advance(0, count, stride),
            _ => self[placed.shape].bytes,
        }
    }

    /// The type of a scalar, or of each scalar in a vector or a matrix.
    pub fn scalar(&self, shape: ShapeId) -> Option<ScalarType> {
        match self[shape].form {
            Form::Scalar(scalar) => Some(scalar),
            Form::Vector { element, .. } | Form::Matrix { column: element, .. } => self.scalar(element),
            _ => None,
        }
    }

    pub fn members_of(&self, shape: ShapeId) -> &[Member] {
        match &self[shape].form {
            Form::Struct(members) => members,
            _ => &[],
        }
    }

    pub fn sequence(&self, placed: Placed) -> Option<Sequence> {
        let MatrixOrder { stride, is_row_major } = placed.order;
        let (element, count, stride) = match self[placed.shape].form {
            Form::Array {
                element,
                count,
                stride,
            } => (element, count, stride),
            // The components of a row-major matrix's column lie one in each row.
            Form::Vector { element, count } => (
                element,
                Some(count),
                stride.filter(|_| is_row_major).unwrap_or(self[element].bytes),
            ),
            Form::Matrix { column, count } if is_row_major && stride.is_some() => (
                column,
                Some(count),
                self.scalar(column)
                    .map_or(4, |scalar| (bits_of(scalar) / 8).into()),
            ),
            Form::Matrix { column, count } => (column, Some(count), stride.unwrap_or(self[column].bytes)),
            _ => return None,
        };
        Some(Sequence {
            element: Placed {
                shape: element,
                order: placed.order,
            },
            count,
            stride,
        })
    }

    /// A member or an element, and its offset.
    pub fn part(&self, placed: Placed, index: u32) -> Option<(Placed, u32)> {
        match self.sequence(placed) {
            Some(Sequence {
                count: Some(count), ..
            }) if index >= count => None,
            Some(sequence) => Some((sequence.element, advance(0, index, sequence.stride))),
            None => self
                .members_of(placed.shape)
                .get(index as usize)
                .map(|member| (member.placed, member.offset)),
        }
    }

    /// A member or an element of a value, and how many scalars come before it.
    pub fn component(&self, shape: ShapeId, index: u32) -> Option<(ShapeId, u32)> {
        let (part, _) = self.part(shape.into(), index)?;
        let first = match self.members_of(shape).get(index as usize) {
            Some(member) => member.first_scalar,
            None => advance(0, index, self[part.shape].scalars),
        };
        Some((part.shape, first))
    }

    /// The runtime array that ends a block, and its offset.
    pub fn runtime_array(&self, placed: Placed) -> Option<(Sequence, u32)> {
        if let Some(sequence) = self.sequence(placed) {
            return sequence.count.is_none().then_some((sequence, 0));
        }
        let last = self.members_of(placed.shape).last()?;
        self.runtime_array(last.placed)
            .map(|(sequence, offset)| (sequence, advance(last.offset, 1, offset)))
    }

    /// The scalars of a value in order, with their offsets. Pointers and handles count as 64-bit integers.
    pub fn leaves(&self, placed: Placed) -> Result<Vec<Leaf>> {
        let scalars = self[self.supported(placed.shape)?].scalars;
        crate::limits::VALUE_SCALARS.check(scalars.into())?;
        let mut leaves = Vec::with_capacity(scalars as usize);
        self.add_leaves(placed, 0, &mut leaves);
        Ok(leaves)
    }

    fn add_leaves(&self, placed: Placed, offset: u32, leaves: &mut Vec<Leaf>) {
        let shape = &self[placed.shape];
        let parts = match &shape.form {
            _ if shape.scalars == 0 => 0,
            &(Form::Vector { count, .. }
            | Form::Matrix { count, .. }
            | Form::Array {
                count: Some(count), ..
            }) => count,
            Form::Struct(members) => members.len() as u32,
            &Form::Scalar(scalar) => {
                return leaves.push(Leaf {
                    offset,
                    scalar,
                    bytes: shape.bytes as u8,
                });
            }
            _ => {
                return leaves.push(Leaf {
                    offset,
                    scalar: ScalarType::U64,
                    bytes: 8,
                });
            }
        };
        for (part, within) in (0..parts).filter_map(|index| self.part(placed, index)) {
            self.add_leaves(part, advance(offset, 1, within), leaves);
        }
    }

    /// The member or element that holds the byte at `offset`: its index, itself and its offset.
    pub fn part_at(&self, placed: Placed, offset: u32) -> Option<(u32, Placed, u32)> {
        let index = match self.sequence(placed) {
            Some(sequence) => offset.checked_div(sequence.stride)?,
            None => {
                let members = self.members_of(placed.shape).iter().zip(0..);
                members
                    .filter(|(member, _)| member.offset <= offset)
                    .max_by_key(|(member, _)| member.offset)?
                    .1
            }
        };
        self.part(placed, index).map(|(part, start)| (index, part, start))
    }

    /// The type of the scalar that starts at `offset`.
    pub fn scalar_at(&self, placed: Placed, offset: u32) -> Option<ScalarType> {
        match self[placed.shape].form {
            Form::Matrix { .. } => self.scalar(placed.shape),
            Form::Scalar(scalar) => (offset == 0).then_some(scalar),
            _ => self
                .part_at(placed, offset)
                .and_then(|(_, part, start)| self.scalar_at(part, offset - start)),
        }
    }

    /// What an array of descriptors holds, and how many; `None` for any number.
    pub fn descriptors(&self, shape: ShapeId) -> Option<(ShapeId, Option<u32>)> {
        match self[shape].form {
            Form::Array { element, count, .. } => {
                let (descriptor, each) = self.descriptors(element)?;
                Some((
                    descriptor,
                    count.zip(each).map(|(count, each)| advance(0, count, each)),
                ))
            }
            Form::Image(..) | Form::Sampler | Form::AccelerationStructure => Some((shape, Some(1))),
            _ => self[shape].is_block.then_some((shape, Some(1))),
        }
    }

    /// The one type that all the numbers in a block have, if they agree.
    pub fn common_scalar(&self, shape: ShapeId) -> Option<ScalarType> {
        // A struct that is named twice at each level would take exponential time to walk.
        let mut pending = vec![shape];
        let mut seen = std::collections::HashSet::new();
        let mut common = None;
        while let Some(shape) = pending.pop() {
            match &self[shape].form {
                _ if !seen.insert(shape.0) => {}
                Form::Struct(members) => pending.extend(members.iter().map(|member| member.placed.shape)),
                Form::Array { element, .. } => pending.push(*element),
                _ => {
                    let scalar = self.scalar(shape)?;
                    if *common.get_or_insert(scalar) != scalar {
                        return None;
                    }
                }
            }
        }
        common.filter(|&scalar| scalar != ScalarType::Bool)
    }
}
