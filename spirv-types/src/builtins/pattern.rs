//! The parameter lists and result types of builtins, written over one generic type `T`.

use shader_common::ScalarType::{self, Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64};
use spirv::{AccessQualifier, Dim, StorageClass};

use super::{
    suffix::Suffix,
    types::{Addressing, Image, Number, Pointer, Type, Value},
};
use crate::grammar::Kind;

/// The types that `T` stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Generic {
    pub scalars: &'static [ScalarType],
    pub widths: &'static [u8],
}

/// What one parameter may be. The first `T`, `PointerToT` or `AtomicT` fixes `T`, and image patterns look at
/// the first parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Param {
    T,
    /// `T` or one component, which is then repeated.
    TOrScalar,
    /// As many `int`s as `T` has components.
    Ints,
    /// Those, or one that is then repeated.
    IntsOrScalar,
    /// Unsigned integers of `T`'s size.
    Unsigned,
    /// Integers of `T`'s size, of either sign.
    EitherSign,
    /// `T`, or for an integer the same with the other sign: `atomic_uintptr_t` adds a `ptrdiff_t`.
    Operand,
    /// Any vector of unsigned integers as large as `T`'s components.
    Mask,
    Exactly(Value),
    /// `int` or `uint`.
    Int,
    /// An `Int` that must be a constant: what it is, and a typical value.
    Constant(&'static str, u32),
    /// `size_t`, for either addressing model.
    Size,
    Order,
    Scope,
    PointerToT,
    AtomicT,
    PointerToScalar,
    PointerToInts,
    PointerToSize,
    PointerTo(Value),
    AnyPointer,
    /// A pointer to the function that is a block's body.
    Body,
    Pipe(AccessQualifier),
    Image(Images),
    /// Floats or integers.
    SampleCoordinate,
    Coordinate,
    Gradient,
    Texel(ScalarType),
    /// An operand of a `__spirv_` call.
    Spirv(Kind),
    /// Any type, though this one is usual.
    Any(Type),
}

/// Which images a builtin takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Images {
    Any,
    /// With at least this many dimensions.
    Dimensions(u8),
    Arrayed,
    Multisampled,
    /// Neither buffers nor multisampled, so that they have levels and take samplers.
    Mipmapped,
    SingleSampled,
}

impl Images {
    fn contains(self, image: Image) -> bool {
        match self {
            Self::Any => true,
            Self::Dimensions(least) => image.dimensions() >= least,
            Self::Arrayed => image.arrayed,
            Self::Multisampled => image.multisampled,
            Self::Mipmapped => !image.multisampled && image.dim != Dim::DimBuffer,
            Self::SingleSampled => !image.multisampled,
        }
    }
}

/// The type of a builtin's result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Returns {
    T,
    /// This many of `T`'s components.
    Components(u8),
    /// As many of these as `T` has components.
    Like(ScalarType),
    Signed,
    Unsigned,
    /// Integers of twice `T`'s size.
    Wider,
    /// Floats of `T`'s size.
    Float,
    /// An `int` for a scalar, and signed integers of `T`'s size for a vector.
    Truth,
    /// `T`'s components, as many as the last parameter has.
    Shuffled,
    Exactly(Type),
    Size,
    Texel(ScalarType),
    ImageSize,
    /// The type of the parameter at this place.
    Parameter(usize),
    /// What the first parameter points at.
    Pointee,
    /// As many bools as the parameter at this place has components.
    Bools(usize),
    /// The first parameter, in this address space or else the one that the name gives.
    Pointer(Option<StorageClass>),
    SampledImage,
    /// What the name's `_R` suffix says.
    Suffix,
}

/// The parameter lists that one record stands for.
#[derive(Clone, Debug)]
pub(super) struct Form {
    pub generic: Generic,
    pub params: Vec<Param>,
    /// How many of `params` must come.
    pub required: usize,
    pub is_variadic: bool,
    /// Whether signs are ignored: the instruction's own name gives them, or no mangled name does.
    pub is_signless: bool,
    pub returns: Returns,
}

impl Form {
    /// What `T` is in a call with these parameters.
    pub(super) fn generic_type(&self, parameters: &[Type]) -> Option<Number> {
        let at = self
            .params
            .iter()
            .position(|p| matches!(p, Param::T | Param::PointerToT | Param::AtomicT))?;
        parameters.get(at)?.element()
    }

    pub(super) fn matches(&self, parameters: &[Type]) -> bool {
        if parameters.len() < self.required || parameters.len() > self.params.len() && !self.is_variadic {
            return false;
        }
        let generic = self.generic_type(parameters);
        let allows = |t: Number| {
            self.generic.widths.contains(&t.width)
                && self
                    .generic
                    .scalars
                    .iter()
                    .any(|&scalar| self.same(t.into(), t.with_scalar(scalar)))
        };
        let image = parameters.first().and_then(|first| first.as_image());
        generic.is_none_or(allows)
            && self
                .params
                .iter()
                .zip(parameters)
                .all(|(&param, &ty)| self.fits(param, ty, generic, image) == Some(true))
    }

    fn same(&self, found: Type, wanted: impl Into<Type>) -> bool {
        match (found, wanted.into()) {
            (Type::Value(found), Type::Value(wanted)) if self.is_signless => {
                found.signless() == wanted.signless()
            }
            (found, wanted) => found == wanted,
        }
    }

    fn fits(&self, param: Param, ty: Type, t: Option<Number>, image: Option<Image>) -> Option<bool> {
        let is = |wanted: Number| self.same(ty, wanted);
        let pointee = || ty.as_pointer().map(|pointer| Type::Value(pointer.pointee));
        let is_one_of =
            |ty: Type, scalars: &[ScalarType]| scalars.iter().any(|&scalar| ty == Type::scalar(scalar));
        Some(match param {
            Param::T => is(t?),
            Param::TOrScalar => is(t?) || is(t?.with_width(1)),
            Param::Ints => is(t?.with_scalar(I32)),
            Param::IntsOrScalar => is(t?.with_scalar(I32)) || is(Number::new(I32, 1)),
            Param::Unsigned => is(t?.unsigned()),
            Param::EitherSign => is(t?.unsigned()) || is(t?.signed()),
            Param::Operand => ty.as_number()?.signless() == t?.signless(),
            Param::Mask => {
                let width = ty.as_number()?.width;
                self.generic.widths.contains(&width) && is(t?.unsigned().with_width(width))
            }
            Param::Exactly(value) => self.same(ty, value),
            Param::Int | Param::Constant(..) => is_one_of(ty, &[I32, U32]),
            Param::Size => is_one_of(ty, &[U32, U64, I32, I64]),
            // SPIR 2.0 mangles both enums as `int`.
            Param::Order => ty == Value::MemoryOrder.into() || is_one_of(ty, &[I32, U32]),
            Param::Scope => ty == Value::MemoryScope.into() || is_one_of(ty, &[I32, U32]),
            Param::PointerToT => self.same(pointee()?, t?),
            Param::AtomicT => ty.as_pointer()?.is_atomic && self.same(pointee()?, t?),
            Param::PointerToScalar => self.same(pointee()?, t?.with_width(1)),
            Param::PointerToInts => self.same(pointee()?, t?.with_scalar(I32)),
            Param::PointerToSize => is_one_of(pointee()?, &[U32, U64]),
            Param::PointerTo(value) => self.same(pointee()?, value),
            Param::AnyPointer | Param::Body => pointee().is_some(),
            Param::Pipe(access) => ty == Value::Pipe(access).into(),
            Param::Image(images) => images.contains(ty.as_image()?),
            Param::SampleCoordinate => is(coordinate(image?, F32)) || is(coordinate(image?, I32)),
            Param::Coordinate => is(coordinate(image?, I32)),
            Param::Gradient => is(gradient(image?)),
            Param::Texel(scalar) => is(image?.texel(scalar)),
            Param::Spirv(_) | Param::Any(_) => true,
        })
    }

    /// The result's type, unless only a call can tell it.
    pub(super) fn result(&self, name: &str, parameters: &[Type], addressing: Addressing) -> Option<Type> {
        let t = self.generic_type(parameters);
        let first = parameters.first().copied();
        let number = match self.returns {
            Returns::T => t?,
            Returns::Components(width) => t?.with_width(width),
            Returns::Like(scalar) => t?.with_scalar(scalar),
            Returns::Signed => t?.signed(),
            Returns::Unsigned => t?.unsigned(),
            Returns::Wider => {
                let wider = t?.with_scalar(by_bits(t?, [(8, U16), (16, U32), (32, U64)])?);
                if t?.scalar.is_signed() {
                    wider.signed()
                } else {
                    wider
                }
            }
            Returns::Float => t?.with_scalar(by_bits(t?, [(16, F16), (32, F32), (64, F64)])?),
            Returns::Truth if t?.width == 1 => Number::new(I32, 1),
            Returns::Truth => t?.signed(),
            Returns::Shuffled => t?.with_width(parameters.last()?.as_number()?.width),
            Returns::Size => Number::new(addressing.size_type(), 1),
            Returns::Texel(scalar) => first?.as_image()?.texel(scalar),
            Returns::ImageSize => Number::new(I32, first?.as_image()?.dimensions().next_power_of_two()),
            Returns::Bools(at) => parameters.get(at)?.as_number()?.with_scalar(Bool),
            Returns::Suffix => Suffix::of(name).returns?,
            Returns::Exactly(ty) => return Some(ty),
            Returns::Parameter(at) => return parameters.get(at).copied(),
            Returns::Pointee => return Some(first?.as_pointer()?.pointee.into()),
            Returns::Pointer(class) => {
                return Some(Type::pointer(
                    class.or(Suffix::of(name).class)?,
                    first?.as_pointer()?.pointee,
                ));
            }
            Returns::SampledImage => return Some(Value::SampledImage(first?.as_image()?).into()),
        };
        Some(number.into())
    }

    /// One parameter list that fits, to show a builtin whose name does not give its types.
    pub(super) fn example(&self) -> Option<Vec<Type>> {
        let Generic { scalars, widths } = self.generic;
        let scalar = [F32, I32, U32, I16]
            .into_iter()
            .find(|s| scalars.contains(s))
            .or(scalars.first().copied())?;
        let t = Number::new(scalar, *widths.first()?);
        let image = example_image(
            self.params.first().copied(),
            self.returns == Returns::Exactly(Type::VOID),
        );
        self.params
            .iter()
            .map(|&param| example(param, t, image))
            .collect()
    }
}

fn by_bits(number: Number, choices: [(u32, ScalarType); 3]) -> Option<ScalarType> {
    choices
        .into_iter()
        .find(|&(bits, _)| Some(bits) == number.scalar.bits())
        .map(|(_, scalar)| scalar)
}

fn coordinate(image: Image, scalar: ScalarType) -> Number {
    Number::new(scalar, image.coordinate_width())
}

fn gradient(image: Image) -> Number {
    Number::new(F32, image.dimensions().next_power_of_two())
}

fn example_image(first: Option<Param>, is_written: bool) -> Image {
    let is = |images| first == Some(Param::Image(images));
    Image {
        dim: if is(Images::Dimensions(3)) {
            Dim::Dim3D
        } else {
            Dim::Dim2D
        },
        depth: false,
        arrayed: is(Images::Arrayed),
        multisampled: is(Images::Multisampled),
        access: if is_written {
            AccessQualifier::WriteOnly
        } else {
            AccessQualifier::ReadOnly
        },
    }
}

fn example(param: Param, t: Number, image: Image) -> Option<Type> {
    let global = |pointee| Pointer::new(StorageClass::CrossWorkgroup, Value::Number(pointee));
    Some(match param {
        Param::T | Param::TOrScalar | Param::Operand => t.into(),
        Param::Ints | Param::IntsOrScalar => t.with_scalar(I32).into(),
        Param::Unsigned | Param::EitherSign | Param::Mask => t.unsigned().into(),
        Param::Exactly(value) => value.into(),
        Param::Int | Param::Constant(..) => Type::scalar(U32),
        Param::Size => Type::scalar(U64),
        Param::Order => Value::MemoryOrder.into(),
        Param::Scope => Value::MemoryScope.into(),
        Param::PointerToT => Type::Pointer(global(t)),
        Param::AtomicT => Type::Pointer(Pointer {
            is_atomic: true,
            is_volatile: true,
            ..global(t)
        }),
        Param::PointerToScalar => Type::Pointer(global(t.with_width(1))),
        Param::PointerToInts => Type::Pointer(global(t.with_scalar(I32))),
        Param::PointerToSize => Type::pointer(StorageClass::Generic, Value::number(U64, 1)),
        Param::PointerTo(value) => Type::pointer(StorageClass::Generic, value),
        Param::AnyPointer | Param::Body => Type::pointer(StorageClass::Generic, Value::Void),
        Param::Pipe(access) => Value::Pipe(access).into(),
        Param::Image(_) => Value::Image(image).into(),
        Param::SampleCoordinate => coordinate(image, F32).into(),
        Param::Coordinate => coordinate(image, I32).into(),
        Param::Gradient => gradient(image).into(),
        Param::Texel(scalar) => image.texel(scalar).into(),
        Param::Any(usual) => usual,
        Param::Spirv(Kind::Id) => return None,
        Param::Spirv(_) => Type::scalar(I32),
    })
}
