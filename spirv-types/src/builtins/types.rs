//! The types of OpenCL C, as far as builtins tell them apart. They are flat, so no name can make them deep.

use std::fmt;

use shader_common::ScalarType;
use spirv::{AccessQualifier, Dim, StorageClass};

use crate::Id;

/// The width of pointers and of `size_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// 32 bits.
    Physical32,
    /// 64 bits.
    Physical64,
}

impl Addressing {
    /// `size_t`.
    pub const fn size_type(self) -> ScalarType {
        match self {
            Self::Physical32 => ScalarType::U32,
            Self::Physical64 => ScalarType::U64,
        }
    }
}

/// The widths that a number can have.
pub(super) const WIDTHS: &[u8] = &[1, 2, 3, 4, 8, 16];

/// OpenCL C's names for the scalars that are numbers.
pub(super) const SCALAR_NAMES: &[(ScalarType, &str)] = &[
    (ScalarType::I8, "char"),
    (ScalarType::U8, "uchar"),
    (ScalarType::I16, "short"),
    (ScalarType::U16, "ushort"),
    (ScalarType::I32, "int"),
    (ScalarType::U32, "uint"),
    (ScalarType::I64, "long"),
    (ScalarType::U64, "ulong"),
    (ScalarType::F16, "half"),
    (ScalarType::F32, "float"),
    (ScalarType::F64, "double"),
];

/// A scalar or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    /// The type of a component.
    pub scalar: ScalarType,
    /// How many components: 1, 2, 3, 4, 8 or 16.
    pub width: u8,
}

impl Number {
    /// A vector, or for a `width` of 1 a scalar.
    pub const fn new(scalar: ScalarType, width: u8) -> Self {
        Self { scalar, width }
    }

    pub(super) const fn with_scalar(self, scalar: ScalarType) -> Self {
        Self { scalar, ..self }
    }

    pub(super) const fn with_width(self, width: u8) -> Self {
        Self { width, ..self }
    }

    pub(super) const fn is_integer(self) -> bool {
        !self.scalar.is_float() && !matches!(self.scalar, ScalarType::Bool)
    }

    /// The unsigned integers of as many bits.
    pub(super) const fn unsigned(self) -> Self {
        self.with_scalar(match self.scalar.bits() {
            Some(8) => ScalarType::U8,
            Some(16) => ScalarType::U16,
            Some(32) => ScalarType::U32,
            Some(_) => ScalarType::U64,
            None => ScalarType::Bool,
        })
    }

    /// The signed integers of as many bits.
    pub(super) const fn signed(self) -> Self {
        self.with_scalar(match self.scalar.bits() {
            Some(8) => ScalarType::I8,
            Some(16) => ScalarType::I16,
            Some(32) => ScalarType::I32,
            Some(_) => ScalarType::I64,
            None => ScalarType::Bool,
        })
    }

    /// The type as a kernel module has it, where integers have no sign.
    pub(super) const fn signless(self) -> Self {
        if self.scalar.is_float() {
            self
        } else {
            self.unsigned()
        }
    }

    /// Reads a name such as `uchar4`.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let (scalar, width) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
        let &(scalar, _) = SCALAR_NAMES.iter().find(|(_, known)| *known == scalar)?;
        let width = if width.is_empty() { 1 } else { width.parse().ok()? };
        WIDTHS.contains(&width).then_some(Self { scalar, width })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = SCALAR_NAMES.iter().find(|(scalar, _)| *scalar == self.scalar);
        f.write_str(name.map_or("bool", |(_, name)| name))?;
        if self.width == 1 {
            Ok(())
        } else {
            self.width.fmt(f)
        }
    }
}

/// An image type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// 1D, 2D, 3D or a buffer.
    pub dim: Dim,
    /// Whether it holds depths.
    pub depth: bool,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether a texel has several samples.
    pub multisampled: bool,
    /// Whether it is read, written or both.
    pub access: AccessQualifier,
}

impl Image {
    /// Reads the operands of `OpTypeImage` that follow the sampled type.
    pub(super) fn from_operands(operands: &[u32]) -> Option<Self> {
        let &[
            dim,
            depth,
            arrayed,
            multisampled,
            _sampled,
            _format,
            ref access @ ..,
        ] = operands
        else {
            return None;
        };
        Some(Self {
            dim: Dim::from_u32(dim)?,
            depth: depth == 1,
            arrayed: arrayed == 1,
            multisampled: multisampled == 1,
            access: AccessQualifier::from_u32(access.first().copied().unwrap_or_default())?,
        })
    }

    /// How many sizes it has, its layers apart.
    pub(super) fn dimensions(self) -> u8 {
        match self.dim {
            Dim::Dim3D => 3,
            Dim::Dim2D => 2,
            _ => 1,
        }
    }

    /// OpenCL C has no coordinates of three components.
    pub(super) fn coordinate_width(self) -> u8 {
        (self.dimensions() + u8::from(self.arrayed)).next_power_of_two()
    }

    pub(super) fn texel(self, scalar: ScalarType) -> Number {
        Number::new(scalar, if self.depth { 1 } else { 4 })
    }
}

fn access_name(access: AccessQualifier) -> &'static str {
    match access {
        AccessQualifier::ReadOnly => "read_only",
        AccessQualifier::WriteOnly => "write_only",
        AccessQualifier::ReadWrite => "read_write",
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} image{}d", access_name(self.access), self.dimensions())?;
        let parts = [
            (self.dim == Dim::DimBuffer, "_buffer"),
            (self.arrayed, "_array"),
            (self.multisampled, "_msaa"),
            (self.depth, "_depth"),
            (true, "_t"),
        ];
        parts
            .iter()
            .filter(|(present, _)| *present)
            .try_for_each(|(_, part)| f.write_str(part))
    }
}

/// Any type but a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// `void`.
    Void,
    /// A scalar or a vector.
    Number(Number),
    /// `image2d_t` and the like.
    Image(Image),
    /// An image with its sampler, which only `__spirv_` calls take.
    SampledImage(Image),
    /// `sampler_t`.
    Sampler,
    /// `event_t`.
    Event,
    /// `clk_event_t`.
    DeviceEvent,
    /// `queue_t`.
    Queue,
    /// `ndrange_t`.
    NdRange,
    /// `reserve_id_t`.
    ReserveId,
    /// A pipe.
    Pipe(AccessQualifier),
    /// `memory_order`.
    MemoryOrder,
    /// `memory_scope`.
    MemoryScope,
    /// Any other type of the module at hand, such as a struct.
    Declared(Id),
    /// Any other type in a mangled name, such as a struct, or a pointer behind a pointer.
    Unknown,
}

impl Value {
    /// A vector, or for a `width` of 1 a scalar.
    pub const fn number(scalar: ScalarType, width: u8) -> Self {
        Self::Number(Number::new(scalar, width))
    }

    /// The type as a kernel module has it, where integers have no sign and enums are integers.
    pub(super) const fn signless(self) -> Self {
        match self {
            Self::Number(number) => Self::Number(number.signless()),
            Self::MemoryOrder | Self::MemoryScope => Self::number(ScalarType::U32, 1),
            other => other,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number(number) => return number.fmt(f),
            Self::Image(image) => return image.fmt(f),
            Self::SampledImage(image) => return write!(f, "sampled {image}"),
            Self::Pipe(access) => return write!(f, "{} pipe", access_name(*access)),
            Self::Declared(id) => return write!(f, "type {id}"),
            Self::Void => "void",
            Self::Sampler => "sampler_t",
            Self::Event => "event_t",
            Self::DeviceEvent => "clk_event_t",
            Self::Queue => "queue_t",
            Self::NdRange => "ndrange_t",
            Self::ReserveId => "reserve_id_t",
            Self::MemoryOrder => "memory_order",
            Self::MemoryScope => "memory_scope",
            Self::Unknown => "some other type",
        })
    }
}

/// A pointer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    /// The address space: `CrossWorkgroup` for `global`, `Workgroup` for `local`, `UniformConstant` for
    /// `constant`, `Function` for `private`, or `Generic`.
    pub class: StorageClass,
    /// What it points at.
    pub pointee: Value,
    /// Whether the pointee is `const`.
    pub is_const: bool,
    /// Whether the pointee is `volatile`.
    pub is_volatile: bool,
    /// Whether the pointee is `_Atomic`.
    pub is_atomic: bool,
}

impl Pointer {
    /// A pointer whose pointee has no qualifier.
    pub const fn new(class: StorageClass, pointee: Value) -> Self {
        Self {
            class,
            pointee,
            is_const: false,
            is_volatile: false,
            is_atomic: false,
        }
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class {
            StorageClass::CrossWorkgroup => f.write_str("global "),
            StorageClass::Workgroup => f.write_str("local "),
            StorageClass::UniformConstant => f.write_str("constant "),
            StorageClass::Function => f.write_str("private "),
            StorageClass::Generic => f.write_str("generic "),
            other => write!(f, "{other:?} "),
        }?;
        let words = [
            (self.is_const, "const "),
            (self.is_volatile, "volatile "),
            (self.is_atomic, "atomic_"),
        ];
        words
            .iter()
            .filter(|(present, _)| *present)
            .try_for_each(|(_, word)| f.write_str(word))?;
        write!(f, "{}*", self.pointee)
    }
}

/// The type of a parameter or of a result. It prints as OpenCL C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// Any type but a pointer.
    Value(Value),
    /// A pointer.
    Pointer(Pointer),
}

impl Type {
    pub(super) const VOID: Self = Self::Value(Value::Void);

    /// A scalar.
    pub const fn scalar(scalar: ScalarType) -> Self {
        Self::vector(scalar, 1)
    }

    /// A vector, or for a `width` of 1 a scalar.
    pub const fn vector(scalar: ScalarType, width: u8) -> Self {
        Self::Value(Value::number(scalar, width))
    }

    /// A pointer whose pointee has no qualifier.
    pub const fn pointer(class: StorageClass, pointee: Value) -> Self {
        Self::Pointer(Pointer::new(class, pointee))
    }

    pub(super) const fn as_number(self) -> Option<Number> {
        if let Self::Value(Value::Number(number)) = self {
            Some(number)
        } else {
            None
        }
    }

    pub(super) const fn as_image(self) -> Option<Image> {
        if let Self::Value(Value::Image(image)) = self {
            Some(image)
        } else {
            None
        }
    }

    pub(super) const fn as_pointer(self) -> Option<Pointer> {
        if let Self::Pointer(pointer) = self {
            Some(pointer)
        } else {
            None
        }
    }

    /// The number that this is, or points at.
    pub(super) const fn element(self) -> Option<Number> {
        match self {
            Self::Pointer(pointer) => Self::Value(pointer.pointee).as_number(),
            value => value.as_number(),
        }
    }
}

impl From<Number> for Type {
    fn from(number: Number) -> Self {
        Self::Value(Value::Number(number))
    }
}

impl From<Value> for Type {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => value.fmt(f),
            Self::Pointer(pointer) => pointer.fmt(f),
        }
    }
}

/// Prints types with commas between them.
pub(super) struct List<'a>(pub &'a [Type]);

impl fmt::Display for List<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(at, ty)| write!(f, "{}{ty}", if at == 0 { "" } else { ", " }))
    }
}
