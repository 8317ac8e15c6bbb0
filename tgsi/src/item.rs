//! The four kinds of item that a program is a list of.

use std::ops::RangeInclusive;

use crate::{
    Dst, ErrorKind, File, ImmediateType, InterpolationLocation, InterpolationMode, Mask, MemoryType, Opcode,
    PipeFormat, PropertyName, ReturnType, SemanticName, Src, Target, TextureOffset,
};

/// One line of text, or one run of tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item<'a> {
    /// `DCL`.
    Declaration(Declaration),
    /// `IMM`.
    Immediate(Immediate),
    /// `PROPERTY`.
    Property(Property),
    /// An instruction.
    Instruction(Instruction<'a>),
}

/// A range of registers, and what they are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Declaration {
    /// The file.
    pub file: File,
    /// The first register.
    pub first: u16,
    /// The last register.
    pub last: u16,
    /// The lanes that are used.
    #[cfg_attr(feature = "serde", serde(default = "crate::bits::Field::unset"))]
    pub mask: Mask,
    /// The constant or counter buffer. None means buffer 0.
    pub dimension: Option<u16>,
    /// The number by which indirect operands name this range.
    pub array: Option<u16>,
    /// The meaning of the first register. The index rises with each further one.
    pub semantic: Option<Semantic>,
    /// How a fragment input is interpolated.
    pub interpolation: Option<Interpolation>,
    /// Present exactly in the file `IMAGE`.
    pub image: Option<Image>,
    /// Present exactly in the file `SVIEW`.
    pub view: Option<View>,
    /// The address space, in the file `MEMORY`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub memory: MemoryType,
    /// Whether equal inputs must give equal values in other programs.
    #[cfg_attr(feature = "serde", serde(default))]
    pub invariant: bool,
    /// Whether a temporary's value need not outlive a subroutine.
    #[cfg_attr(feature = "serde", serde(default))]
    pub local: bool,
    /// Whether a `BUFFER` holds atomic counters.
    #[cfg_attr(feature = "serde", serde(default))]
    pub atomic: bool,
}

impl Default for Declaration {
    fn default() -> Self {
        Self {
            file: File::default(),
            first: 0,
            last: 0,
            mask: Mask::ALL,
            dimension: None,
            array: None,
            semantic: None,
            interpolation: None,
            image: None,
            view: None,
            memory: MemoryType::default(),
            invariant: false,
            local: false,
            atomic: false,
        }
    }
}

impl Declaration {
    /// `DCL FILE[first..last]`.
    pub fn new(file: File, range: RangeInclusive<u16>) -> Self {
        Self {
            file,
            first: *range.start(),
            last: *range.end(),
            ..Self::default()
        }
    }

    /// The registers.
    pub const fn range(&self) -> RangeInclusive<u16> {
        self.first..=self.last
    }

    /// The semantic of one of the registers. Its index counts up through the range.
    pub fn semantic_at(&self, register: u16) -> Option<Semantic> {
        let further = register.saturating_sub(self.first);
        self.semantic.map(|first| Semantic {
            index: first.index.saturating_add(further),
            ..first
        })
    }
}

/// The meaning of an input, an output or a system value. Stages are linked by name and index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Semantic {
    /// The name.
    pub name: SemanticName,
    /// The index.
    #[cfg_attr(feature = "serde", serde(default))]
    pub index: u16,
    /// The geometry stream of each lane, from 0 to 3.
    #[cfg_attr(feature = "serde", serde(default))]
    pub streams: [u8; 4],
}

impl Semantic {
    /// `NAME[index]`, in stream 0.
    pub const fn new(name: SemanticName, index: u16) -> Self {
        Self {
            name,
            index,
            streams: [0; 4],
        }
    }
}

/// How and where a fragment input is interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Interpolation {
    /// How.
    pub mode: InterpolationMode,
    /// Where.
    #[cfg_attr(feature = "serde", serde(default))]
    pub location: InterpolationLocation,
}

/// What the declaration of an `IMAGE` says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Image {
    /// The shape.
    pub target: Target,
    /// The format, which may be `NONE` if the image is never read.
    #[cfg_attr(feature = "serde", serde(default))]
    pub format: PipeFormat,
    /// Whether the program may write it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub writable: bool,
    /// Whether accesses skip the format's conversion.
    #[cfg_attr(feature = "serde", serde(default))]
    pub raw: bool,
}

/// What the declaration of an `SVIEW` says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct View {
    /// The shape.
    pub target: Target,
    /// The type of each lane of a texel.
    pub return_types: [ReturnType; 4],
}

/// A constant register of one to four words. Immediates are numbered in the order they appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Immediate {
    kind: ImmediateType,
    len: u8,
    lanes: [u32; 4],
}

impl Immediate {
    /// Fails unless the words are one to four, and make whole values of the type.
    pub fn new(kind: ImmediateType, words: &[u32]) -> Result<Self, ErrorKind> {
        if !(1..=4).contains(&words.len()) || !words.len().is_multiple_of(kind.words()) {
            return Err(ErrorKind::Malformed(
                "an immediate must hold one to four words, of whole values",
            ));
        }
        let lanes = std::array::from_fn(|lane| words.get(lane).copied().unwrap_or(0));
        Ok(Self {
            kind,
            len: words.len() as u8,
            lanes,
        })
    }

    /// A whole register.
    pub const fn full(kind: ImmediateType, lanes: [u32; 4]) -> Self {
        Self { kind, len: 4, lanes }
    }

    /// How the words are printed.
    pub const fn kind(&self) -> ImmediateType {
        self.kind
    }

    /// The words that are given.
    pub fn words(&self) -> &[u32] {
        &self.lanes[..self.len.into()]
    }

    /// The register's four lanes, with 0 where no word is given.
    pub const fn lanes(&self) -> [u32; 4] {
        self.lanes
    }
}

/// A setting of the whole program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Property {
    /// What is set.
    pub name: PropertyName,
    /// A count, a flag, or the number of an enumerant such as a [`Primitive`](crate::Primitive).
    pub value: u32,
}

/// An instruction, with its operands borrowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction<'a> {
    /// What it does.
    pub op: Operation,
    /// The destinations.
    pub dst: &'a [Dst],
    /// The sources.
    pub src: &'a [Src],
    /// The texel offsets: none, one, or four for a gather.
    pub offsets: &'a [TextureOffset],
}

impl<'a> Instruction<'a> {
    /// An instruction with no offsets.
    pub fn new(op: impl Into<Operation>, dst: &'a [Dst], src: &'a [Src]) -> Self {
        Self {
            op: op.into(),
            dst,
            src,
            offsets: &[],
        }
    }

    /// The registers of all operands, without the addresses inside them.
    pub fn registers(&self) -> impl Iterator<Item = crate::Register> + use<'a> {
        let sources = self
            .src
            .iter()
            .copied()
            .chain(self.offsets.iter().map(|offset| offset.src()));
        self.dst
            .iter()
            .map(|dst| dst.register)
            .chain(sources.map(|src| src.register))
    }

    /// Whether the numbers of operands are the table's. Older text has no stream on `EMIT` and `ENDPRIM`.
    pub(crate) fn has_operands_of(&self, info: &crate::OpcodeInfo) -> bool {
        let has_sources =
            self.src.len() == info.src.len() || self.src.is_empty() && self.op.opcode.takes_stream();
        has_sources && self.dst.len() == info.dst.len()
    }
}

/// All of an instruction but its operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Operation {
    /// The opcode.
    pub opcode: Opcode,
    /// Whether the result is clamped to 0..1, with NaN giving 0.
    #[cfg_attr(feature = "serde", serde(default))]
    pub saturate: bool,
    /// Whether it must not be fused or reordered.
    #[cfg_attr(feature = "serde", serde(default))]
    pub precise: bool,
    /// An instruction's number. Only `CAL`'s can be trusted: match the others by nesting.
    pub label: Option<u32>,
    /// The texture word.
    pub texture: Option<Texture>,
    /// The memory word.
    pub memory: Option<Memory>,
}

impl From<Opcode> for Operation {
    /// The opcode, with the empty texture or memory word that Mesa's assembler always gives it.
    #[inline]
    fn from(opcode: Opcode) -> Self {
        use crate::Trailer;
        let trailer = opcode.info().map_or(Trailer::Nothing, |info| info.trailer);
        Self {
            opcode,
            texture: (trailer == Trailer::Offsets).then_some(Target::UNKNOWN.into()),
            memory: matches!(trailer, Trailer::Memory | Trailer::TargetAndMemory).then(Memory::default),
            ..Self::default()
        }
    }
}

/// What a texture instruction says of its texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Texture {
    /// The shape.
    pub target: Target,
    /// A hint that text does not carry. The sampler view's declaration is the authority.
    pub return_type: ReturnType,
}

impl Default for Texture {
    fn default() -> Self {
        Self {
            target: Target::UNKNOWN,
            return_type: ReturnType::UNKNOWN,
        }
    }
}

impl From<Target> for Texture {
    fn from(target: Target) -> Self {
        Self {
            target,
            ..Self::default()
        }
    }
}

/// What a load, a store or an atomic says of its resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Memory {
    /// Whether other invocations must see the access.
    pub coherent: bool,
    /// Whether no other resource overlaps this one.
    pub restrict: bool,
    /// Whether the value can change at any time.
    pub volatile: bool,
    /// Whether the data will not be used again soon.
    pub stream_cache_policy: bool,
    /// The shape of an image; `BUFFER` for everything else.
    pub target: Target,
    /// The format of an image.
    pub format: PipeFormat,
}

impl Memory {
    /// Each qualifier with its spelling, in the order they are printed.
    pub(crate) fn qualifiers(&mut self) -> [(&'static str, &mut bool); 4] {
        [
            ("COHERENT", &mut self.coherent),
            ("RESTRICT", &mut self.restrict),
            ("VOLATILE", &mut self.volatile),
            ("STREAM_CACHE_POLICY", &mut self.stream_cache_policy),
        ]
    }
}
