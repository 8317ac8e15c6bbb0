//! The kinds of type, and what each one holds.

use spirv::{AccessQualifier, Dim, FPEncoding, ImageFormat, StorageClass};

use super::TypeId;
use crate::{Id, grammar::Open};

/// What a type is. The fields are the operands of the `OpType` instruction with the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind {
    /// No value.
    Void,
    /// A truth value.
    Bool,
    /// An integer.
    Int {
        /// Its bits.
        width: u32,
        /// Always false in kernels, whose integers say nothing of their sign.
        signed: bool,
    },
    /// A floating-point number.
    Float {
        /// Its bits.
        width: u32,
        /// `None` is IEEE 754.
        encoding: Option<Open<FPEncoding>>,
    },
    /// A vector, also one whose count is a constant's id.
    Vector {
        /// A scalar type.
        component: TypeId,
        /// How many components.
        count: u32,
    },
    /// A matrix. Its stride and order belong to the struct member that holds it.
    Matrix {
        /// A vector type.
        column: TypeId,
        /// How many columns.
        columns: u32,
    },
    /// An image.
    Image(Image),
    /// A sampler.
    Sampler,
    /// An image with its sampler.
    SampledImage {
        /// An image type.
        image: TypeId,
    },
    /// An array of a set length.
    Array {
        /// The elements' type.
        element: TypeId,
        /// How many there are.
        length: Length,
    },
    /// An array that is as long as its buffer allows.
    RuntimeArray {
        /// The elements' type.
        element: TypeId,
    },
    /// A struct: see [`Type::members`](super::Type::members).
    Struct,
    /// A pointer.
    Pointer {
        /// The memory that it points into.
        storage_class: Open<StorageClass>,
        /// `None` for an untyped pointer.
        pointee: Option<TypeId>,
    },
    /// A function: see [`Type::parameters`](super::Type::parameters).
    Function {
        /// What it returns.
        result: TypeId,
    },
    /// An acceleration structure for ray tracing.
    AccelerationStructure,
    /// A ray query.
    RayQuery,
    /// A matrix that is spread over a group of invocations. A field is `None` if its constant is not known.
    CooperativeMatrix {
        /// A scalar type.
        component: TypeId,
        /// How many rows.
        rows: Option<u32>,
        /// How many columns.
        columns: Option<u32>,
        /// The group.
        scope: Option<spirv::Scope>,
        /// Its place in a multiplication. NVIDIA's older form has none.
        usage: Option<spirv::CooperativeMatrixUse>,
    },
    /// A tensor.
    Tensor {
        /// A scalar type.
        element: TypeId,
        /// How many dimensions, if stated.
        rank: Option<u32>,
    },
    /// A struct of which only [the name](super::Type::name) is known.
    Opaque,
    /// An OpenCL event.
    Event,
    /// An OpenCL device-side event.
    DeviceEvent,
    /// An OpenCL pipe reservation.
    ReserveId,
    /// An OpenCL queue.
    Queue,
    /// An OpenCL pipe.
    Pipe {
        /// Which end.
        access: Open<AccessQualifier>,
    },
    /// An OpenCL pipe's storage.
    PipeStorage,
    /// An OpenCL named barrier.
    NamedBarrier,
    /// Any other type. Its operands are in the instruction at [its location](super::Type::location).
    Other {
        /// The opcode that declares it.
        opcode: u16,
    },
}

impl TypeKind {
    /// The one type that this is made of or leads to.
    #[inline]
    pub(super) fn inner(&self) -> Option<TypeId> {
        match *self {
            Self::Vector { component: inner, .. }
            | Self::Matrix { column: inner, .. }
            | Self::Image(Image {
                sampled_type: inner, ..
            })
            | Self::SampledImage { image: inner }
            | Self::Array { element: inner, .. }
            | Self::RuntimeArray { element: inner }
            | Self::Function { result: inner }
            | Self::CooperativeMatrix { component: inner, .. }
            | Self::Tensor { element: inner, .. } => Some(inner),
            Self::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }
}

/// The operands of an image type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// What reading gives; void in OpenCL.
    pub sampled_type: TypeId,
    /// The shape.
    pub dim: Open<Dim>,
    /// Whether it holds depths; `None` if the module does not say.
    pub depth: Option<bool>,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has samples.
    pub multisampled: bool,
    /// True if it is sampled, false for a storage image, `None` if that is decided at run time.
    pub sampled: Option<bool>,
    /// The texel format.
    pub format: Open<ImageFormat>,
    /// In OpenCL, what a kernel may do to it.
    pub access: Option<Open<AccessQualifier>>,
}

impl Image {
    /// A sampled colour image with one layer, one sample and any format.
    pub fn new(sampled_type: TypeId, dim: Dim) -> Self {
        Self {
            sampled_type,
            dim: dim.into(),
            depth: Some(false),
            arrayed: false,
            multisampled: false,
            sampled: Some(true),
            format: ImageFormat::Unknown.into(),
            access: None,
        }
    }
}

/// The length of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// A plain constant.
    Fixed(u64),
    /// It depends on specialization constants.
    Specialized {
        /// The constant or expression.
        constant: Id,
        /// Its value, with the overrides that the module was reflected with.
        value: Result<u64, Unevaluated>,
    },
}

impl Length {
    /// The number of elements.
    pub fn value(self) -> Result<u64, Unevaluated> {
        match self {
            Self::Fixed(length) => Ok(length),
            Self::Specialized { value, .. } => value,
        }
    }
}

/// Why a constant has no usable value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Unevaluated {
    #[error("its expression divides by zero")]
    DivisionByZero,
    #[error("its expression shifts by more bits than the value has")]
    ShiftTooFar,
    #[error("it is below 1")]
    BelowOne,
    #[error("it is not an integer constant that the module alone decides")]
    NotConstant,
}
