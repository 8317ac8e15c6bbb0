//! The classes of operations, which passes and back ends match on.

use super::table::*;

/// The family of an operation, and which of that family it is.
///
/// Each family has an enum of its own, so code that handles one can match on all of it and nothing else.
/// With no wildcard arm, a new operation does not compile until it is handled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Class {
    /// A result that depends on the sources' values alone, or on their derivatives. It has no other effect.
    Arithmetic(Arithmetic),
    /// An access to the words of a buffer or of shared memory.
    Memory(MemoryOp),
    /// An indivisible change to one word of a buffer, an image or shared memory.
    Atomic(AtomicOp),
    /// Puts invocations, or their memory accesses, in order.
    Sync(SyncOp),
    /// An access to an image or a texel buffer, or a question about one.
    Image(ImageOp),
    /// Reads a pixel shader's input at another place in the pixel.
    Interpolate(InterpolateOp),
    /// Concerns whether a pixel counts.
    Pixel(PixelOp),
    /// Builds a geometry shader's strips.
    Geometry(GeometryOp),
    /// Involves the other invocations of the subgroup.
    Wave(WaveOp),
    /// Combines a value of all active invocations of the subgroup, or of those before this one.
    Reduce(ReduceOp),
    /// Sizes a mesh, or starts mesh shaders.
    Mesh(MeshOp),
    /// Traces a ray, or asks about it.
    RayQuery(RayQueryOp),
    /// Runs another function.
    Call(CallOp),
    /// A marker of the structured form, which the block form does without.
    Flow(FlowOp),
}

/// The families of [`Class::Arithmetic`]. Their sources are all values, typed by the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arithmetic {
    /// Passes bits on unchanged.
    Move(MoveOp),
    /// Floats from floats, lane by lane.
    Float(FloatOp),
    /// A sum of products across lanes.
    Dot(DotOp),
    /// A difference between neighbouring pixels.
    Derivative(DerivativeOp),
    /// A comparison, lane by lane.
    Compare(CompareOp),
    /// Integer arithmetic, lane by lane.
    Integer(IntegerOp),
    /// Logic, shifts and bit fields, lane by lane.
    Bit(BitOp),
    /// A change of type, lane by lane.
    Convert(ConvertOp),
}

// The table calls `class` on a variant of either enum.
impl Class {
    pub(super) const fn class(self) -> Self {
        self
    }
}

impl Arithmetic {
    pub(super) const fn class(self) -> Class {
        Class::Arithmetic(self)
    }
}
