//! What each operation takes its operands for, and the shape of what it gives.

use shader_common::{Dimension, ScalarType};

use crate::back::plan::builtins;
use crate::ir::{
    Arithmetic, AtomicOp, Class, Declarations, DotOp, Flags, FlowOp, Image, ImageOp, Kind, Mask, MemoryOp,
    Modifiers, Op, Operand, Place, RayQueryOp, ReduceOp, Register, ResourceKind, Role, Varying, WaveOp,
};

/// What some bits are taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Float,
    Signed,
    Unsigned,
    /// An integer of either sign.
    Integer,
    Truth,
    /// They are passed on as they are.
    Bits,
    /// A resource, shared memory or a function.
    Object,
}

impl Meaning {
    pub(super) fn of_scalar(scalar: ScalarType) -> Self {
        if scalar == ScalarType::Bool {
            Self::Truth
        } else if scalar.is_float() {
            Self::Float
        } else if scalar.is_signed() {
            Self::Signed
        } else {
            Self::Unsigned
        }
    }

    fn of_kind(kind: Kind) -> Self {
        match kind {
            Kind::Float | Kind::Floats => Self::Float,
            Kind::Int => Self::Signed,
            Kind::Uint => Self::Unsigned,
            Kind::Integer | Kind::Count | Kind::Scalar | Kind::Words => Self::Integer,
            Kind::Truth => Self::Truth,
            Kind::Bits => Self::Bits,
            Kind::Object | Kind::Function => Self::Object,
        }
    }

    /// The type that it stands for. What has no sign of its own is unsigned.
    pub(super) fn scalar(self, size: Size) -> ScalarType {
        match (self, size) {
            (Self::Truth, _) => ScalarType::Bool,
            (Self::Float, Size::Word) => ScalarType::F32,
            (Self::Float, Size::Double) => ScalarType::F64,
            (Self::Signed, Size::Word) => ScalarType::I32,
            (Self::Signed, Size::Double) => ScalarType::I64,
            (Self::Unsigned | Self::Integer | Self::Bits | Self::Object, Size::Word) => ScalarType::U32,
            (Self::Unsigned | Self::Integer | Self::Bits | Self::Object, Size::Double) => ScalarType::U64,
        }
    }
}

/// How much of a register one element takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Size {
    /// A lane.
    Word,
    /// Two lanes.
    Double,
}

impl Size {
    pub(super) fn of_scalar(scalar: ScalarType) -> Self {
        if scalar.bits() == Some(64) {
            Self::Double
        } else {
            Self::Word
        }
    }

    fn by_flag(flags: Flags, flag: Flags) -> Self {
        if flags.contains(flag) {
            Self::Double
        } else {
            Self::Word
        }
    }
}

/// Which positions of a source are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Positions {
    /// Those of the result's lanes.
    LaneWise,
    /// The instruction has 64-bit elements, and so reads the positions of the result's elements.
    ElementWise,
    Fixed(Mask),
    /// It is a destination.
    Written,
}

/// How an instruction uses one operand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Usage {
    pub meaning: Meaning,
    pub size: Size,
    pub positions: Positions,
}

impl Usage {
    const fn word(meaning: Meaning, positions: Positions) -> Self {
        Self {
            meaning,
            size: Size::Word,
            positions,
        }
    }

    const fn first(meaning: Meaning, count: u8) -> Self {
        Self::word(meaning, Positions::Fixed(Mask::run(0, count)))
    }

    /// The positions that are read to make these lanes of the result.
    #[inline]
    pub(super) fn positions_for(self, lanes: Mask) -> Mask {
        match self.positions {
            Positions::LaneWise => lanes,
            Positions::Fixed(positions) => positions,
            Positions::Written => Mask::NONE,
            Positions::ElementWise => {
                let firsts = (lanes.bits() | lanes.bits() >> 1) & 0b0101;
                Mask::from_bits(if self.size == Size::Double {
                    firsts * 3
                } else {
                    firsts
                })
            }
        }
    }
}

/// How an operation's result fills its destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// Any of its lanes can be worked out alone.
    LaneWise,
    /// One scalar, in every lane.
    Repeated,
    /// This many components and then zeros, which the swizzle of the first source permutes.
    Permuted(u8),
    /// This many components and then zeros.
    InPlace(u8),
    /// The lanes of the input that is the first source.
    Interpolated,
}

/// The type of an input or an output.
pub(crate) fn scalar_of(varying: &Varying) -> ScalarType {
    match varying.place {
        Place::Nowhere | Place::Location(_) => varying.scalar,
        Place::BuiltIn(builtin) => builtins::row(builtin).map_or(varying.scalar, |row| row.scalar),
    }
}

/// An instruction's sources, with what is needed to judge them.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub declarations: &'a Declarations,
    pub op: Op,
    pub flags: Flags,
    pub operands: &'a [Operand],
}

impl Sources<'_> {
    /// The image that the instruction works on.
    fn image(&self) -> Option<Image> {
        if let Register::Resource(id, _) = self.operands.first()?.register
            && let ResourceKind::Image(image) = self.declarations.resources[id.index()].kind
        {
            Some(image)
        } else {
            None
        }
    }

    /// How many coordinates there are, apart from the layer.
    fn axes(&self) -> u8 {
        let axes = |image: Image| image.axes() + u8::from(image.dimension == Dimension::Cube);
        self.image().map_or(1, axes)
    }

    fn layers(&self) -> u8 {
        self.image().is_some_and(|image| image.arrayed).into()
    }

    /// The third coordinate of a cube's texel counts faces, through all its layers.
    fn texel_coordinates(&self) -> u8 {
        (self.axes() + self.layers()).min(3)
    }

    fn texel(&self) -> Meaning {
        self.image()
            .map_or(Meaning::Unsigned, |image| Meaning::of_scalar(image.scalar))
    }

    /// What the result is taken for.
    #[inline]
    pub(super) fn result(&self) -> Usage {
        let stated = self.op.info().result.map_or(Meaning::Bits, Meaning::of_kind);
        let meaning = match self.op.class() {
            Class::Image(_) if stated == Meaning::Bits => self.texel(),
            Class::Atomic(op) => self.atomic_value(op),
            _ if self.flags.intersects(Flags::SAT | Flags::HALF) && stated == Meaning::Bits => Meaning::Float,
            Class::Arithmetic(_)
            | Class::Memory(_)
            | Class::Sync(_)
            | Class::Image(_)
            | Class::Interpolate(_)
            | Class::Pixel(_)
            | Class::Geometry(_)
            | Class::Reduce(_)
            | Class::Mesh(_)
            | Class::RayQuery(_)
            | Class::Wave(_)
            | Class::Call(_)
            | Class::Flow(_) => stated,
        };
        Usage {
            meaning,
            size: Size::by_flag(self.flags, Flags::WIDE_RESULT),
            positions: Positions::Written,
        }
    }

    fn atomic_value(&self, op: AtomicOp) -> Meaning {
        let stated = Op::from(op).info().result.map_or(Meaning::Bits, Meaning::of_kind);
        if matches!(stated, Meaning::Bits | Meaning::Integer) {
            self.texel()
        } else {
            stated
        }
    }

    /// How the result fills the destination.
    #[inline]
    pub(super) fn shape(&self) -> Shape {
        match self.op.class() {
            Class::Arithmetic(Arithmetic::Dot(_)) => Shape::Repeated,
            Class::Arithmetic(_) | Class::Memory(MemoryOp::Load) => Shape::LaneWise,
            Class::Interpolate(_) => Shape::Interpolated,
            Class::Image(op) => match op {
                ImageOp::Sample if self.operands.iter().any(|it| it.role == Role::Reference) => {
                    Shape::Repeated
                }
                ImageOp::Sample | ImageOp::Gather | ImageOp::Fetch => Shape::Permuted(4),
                ImageOp::ImageSize => {
                    Shape::Permuted(self.image().map_or(1, |image| image.axes()) + self.layers())
                }
                ImageOp::QueryLevel => Shape::Permuted(2),
                ImageOp::ImageLevels | ImageOp::ImageSamples | ImageOp::Resident | ImageOp::WriteTexel => {
                    Shape::Repeated
                }
            },
            Class::Wave(op) => match op {
                WaveOp::Clock => Shape::InPlace(2),
                WaveOp::Ballot => Shape::InPlace(4),
                WaveOp::VoteAny | WaveOp::VoteAll | WaveOp::VoteEqual | WaveOp::Elect => Shape::Repeated,
                WaveOp::ReadFirst | WaveOp::ReadInvocation | WaveOp::QuadSwap | WaveOp::QuadRead => {
                    Shape::LaneWise
                }
            },
            Class::RayQuery(op) if op.width() > 1 => Shape::InPlace(op.width()),
            Class::Reduce(ReduceOp::WaveCount) | Class::Mesh(_) | Class::RayQuery(_) => Shape::Repeated,
            Class::Reduce(_) => Shape::LaneWise,
            Class::Memory(MemoryOp::Store | MemoryOp::BufferSize)
            | Class::Atomic(_)
            | Class::Sync(_)
            | Class::Pixel(_)
            | Class::Geometry(_)
            | Class::Call(_)
            | Class::Flow(_) => Shape::Repeated,
        }
    }

    /// How the source at this position is used.
    #[inline]
    pub(super) fn usage(&self, at: usize) -> Usage {
        let operand = &self.operands[at];
        let Some(&kind) = self.op.info().sources.get(at) else {
            return self.optional(operand.role);
        };
        let meaning = Meaning::of_kind(kind);
        let positions = if self.flags.intersects(Flags::WIDE) {
            Positions::ElementWise
        } else {
            Positions::LaneWise
        };
        let size = Size::by_flag(self.flags, Flags::WIDE_SOURCES);
        match kind {
            Kind::Bits
                if operand.modifiers.intersects(Modifiers::ABS | Modifiers::NEGATE)
                    || self.flags.intersects(Flags::SAT | Flags::HALF) =>
            {
                Usage {
                    meaning: Meaning::Float,
                    size,
                    positions,
                }
            }
            Kind::Float | Kind::Int | Kind::Uint | Kind::Integer | Kind::Bits => Usage {
                meaning,
                size,
                positions,
            },
            Kind::Truth | Kind::Count => Usage::word(meaning, positions),
            Kind::Object | Kind::Function => Usage::first(meaning, 0),
            Kind::Scalar | Kind::Floats | Kind::Words => self.counted(at, meaning),
        }
    }

    /// A source whose kind leaves its count, or its meaning, to the operation.
    fn counted(&self, at: usize, stated: Meaning) -> Usage {
        match (self.op.class(), at) {
            (Class::Arithmetic(Arithmetic::Dot(DotOp::Dot2 | DotOp::Dot2Zero)), _) => Usage::first(stated, 2),
            (Class::Arithmetic(Arithmetic::Dot(DotOp::Dot3 | DotOp::Dot3Zero)), _) => Usage::first(stated, 3),
            (Class::Arithmetic(_), _) => Usage::first(stated, 4),
            (Class::Memory(MemoryOp::Store), 3) => {
                Usage::word(Meaning::Bits, Positions::Fixed(self.operands[0].mask))
            }
            (Class::Atomic(_), 1) => Usage::first(stated, self.texel_coordinates()),
            (Class::Atomic(op), 3..) if self.flags.contains(Flags::WIDE) => Usage {
                size: Size::Double,
                ..Usage::first(self.atomic_value(op), 2)
            },
            (Class::Atomic(op), 3..) => Usage::first(self.atomic_value(op), 1),
            (Class::Image(ImageOp::Sample | ImageOp::Gather), _) => {
                Usage::first(stated, self.axes() + self.layers())
            }
            (Class::Image(ImageOp::QueryLevel), _) => Usage::first(stated, self.axes()),
            (Class::Image(ImageOp::WriteTexel), 2) => Usage::first(self.texel(), 4),
            (Class::Image(ImageOp::Fetch | ImageOp::WriteTexel), _) => {
                Usage::first(stated, self.texel_coordinates())
            }
            (Class::Interpolate(_), _) if stated == Meaning::Float => Usage::first(stated, 2),
            (
                Class::Flow(FlowOp::Switch | FlowOp::Case)
                | Class::Wave(WaveOp::ReadInvocation | WaveOp::QuadSwap | WaveOp::QuadRead),
                _,
            ) => Usage::first(stated, 1),
            (Class::Mesh(_), _) if self.op == Op::EmitMeshTasks => Usage::first(stated, 3),
            (Class::RayQuery(RayQueryOp::RayStart), 4..) => Usage::first(stated, 4),
            (Class::Flow(_) | Class::Pixel(_) | Class::Wave(_) | Class::Reduce(_), _) => {
                Usage::first(Meaning::Truth, 1)
            }
            (
                Class::Memory(_)
                | Class::Atomic(_)
                | Class::Image(_)
                | Class::Interpolate(_)
                | Class::Sync(_)
                | Class::Mesh(_)
                | Class::RayQuery(_)
                | Class::Geometry(_)
                | Class::Call(_),
                _,
            ) => Usage::first(stated, 1),
        }
    }

    fn optional(&self, role: Role) -> Usage {
        match role {
            Role::Offset => Usage::first(Meaning::Signed, self.axes()),
            Role::GradientX | Role::GradientY => Usage::first(Meaning::Float, self.axes()),
            Role::Level if self.op == Op::Sample => Usage::first(Meaning::Float, 1),
            Role::Reference | Role::Bias | Role::MinLevel => Usage::first(Meaning::Float, 1),
            Role::Fixed | Role::Level | Role::Sample => Usage::first(Meaning::Integer, 1),
            Role::Status => Usage::word(Meaning::Unsigned, Positions::Written),
        }
    }
}

/// What keeps an operation in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    /// Its result depends on its operands alone, and on the memory that they name.
    None,
    /// It needs the neighbouring pixels, so it must not move into a branch.
    Neighbours,
    /// Its result depends on when it runs, but it can go if nothing needs that.
    Moment,
    /// It must run, and in its order.
    Change,
}

pub(super) fn effect_of(op: Op) -> Effect {
    match op.class() {
        Class::Arithmetic(Arithmetic::Derivative(_))
        | Class::Image(ImageOp::Sample | ImageOp::QueryLevel) => Effect::Neighbours,
        Class::Memory(MemoryOp::Store)
        | Class::Image(ImageOp::WriteTexel)
        | Class::Atomic(_)
        | Class::Sync(_)
        | Class::Geometry(_)
        | Class::Mesh(_)
        | Class::RayQuery(_)
        | Class::Call(_)
        | Class::Flow(_) => Effect::Change,
        Class::Pixel(_) | Class::Wave(_) if op.info().result.is_none() => Effect::Change,
        Class::Pixel(_) | Class::Wave(_) | Class::Reduce(_) => Effect::Moment,
        Class::Arithmetic(_) | Class::Memory(_) | Class::Image(_) | Class::Interpolate(_) => Effect::None,
    }
}
