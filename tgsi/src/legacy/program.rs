//! The model of a 2009 program. Sizes and the flags that chain words follow from it, so it has none.

use shader_common::{LimitExceeded, Location};

use super::{
    File, Modulate, Opcode, Processor, Saturate, Selector, Target,
    token::{DstExtCode, DstExtPred, InsnExtNv, InsnExtPredicate, SrcExtMod, SrcExtSwz},
};
use crate::{Immediate, InterpolationMode, Mask, Semantic, Swizzle, budget::Budget, token::Verbatim};

/// A program in the 2009 format. Two are equal if their processors and items are.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Program {
    /// The stage.
    pub processor: Processor,
    /// Whether an instruction's size leaves out its first word, as ureg has it but not the assembler.
    #[cfg_attr(feature = "serde", serde(default))]
    pub short_sizes: bool,
    /// The items, in order.
    pub items: Vec<Item>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) verbatim: Verbatim,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) locations: Vec<Location>,
}

impl Program {
    /// A program of these items.
    pub fn new(processor: Processor, items: Vec<Item>) -> Self {
        Self {
            processor,
            items,
            ..Self::default()
        }
    }

    /// Each item, with the place in the input of the item that was read at its position.
    pub fn located_items(&self) -> impl Iterator<Item = (&Item, Location)> + Clone {
        self.items.iter().zip(
            self.locations
                .iter()
                .copied()
                .chain(std::iter::repeat(Location::Unknown)),
        )
    }

    pub(super) fn instructions(&self) -> impl Iterator<Item = (&Instruction, Location)> + Clone {
        self.located_items().filter_map(|(item, location)| match item {
            Item::Instruction(instruction) => Some((instruction, location)),
            _ => None,
        })
    }

    pub(super) fn push(
        &mut self,
        item: Item,
        location: Location,
        budget: &mut Budget,
    ) -> Result<(), LimitExceeded> {
        match &item {
            Item::Declaration(item) => {
                budget.declaration(crate::File(item.file.0), (item.first..=item.last).len())
            }
            Item::Immediate(_) => budget.declaration(crate::File::IMM, 1),
            Item::Instruction(item) => budget.instruction(item.opcode.nests_like()),
        }?;
        self.items.push(item);
        self.locations.push(location);
        Ok(())
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.processor == other.processor && self.items == other.items
    }
}

impl Eq for Program {}

/// One line of text, or one run of tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Item {
    /// `DCL`.
    Declaration(Declaration),
    /// `IMM`. The era had only `FLT32`.
    Immediate(Immediate),
    /// An instruction.
    Instruction(Instruction),
}

/// A range of registers, and what they are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The meaning. There are no streams yet.
    pub semantic: Option<Semantic>,
    /// How a fragment input is interpolated.
    #[cfg_attr(feature = "serde", serde(default))]
    pub interpolation: InterpolationMode,
    /// Whether it is interpolated at the centroid.
    #[cfg_attr(feature = "serde", serde(default))]
    pub centroid: bool,
    /// Whether equal inputs must give equal values in other programs.
    #[cfg_attr(feature = "serde", serde(default))]
    pub invariant: bool,
}

impl Default for Declaration {
    fn default() -> Self {
        Self {
            file: File::default(),
            first: 0,
            last: 0,
            mask: Mask::ALL,
            semantic: None,
            interpolation: InterpolationMode::default(),
            centroid: false,
            invariant: false,
        }
    }
}

/// An instruction. In the extension words that it and its operands hold, `kind` and `extended` are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Instruction {
    /// The opcode.
    pub opcode: Opcode,
    /// How the result is clamped.
    #[cfg_attr(feature = "serde", serde(default))]
    pub saturate: Saturate,
    /// The number of an instruction. Tokens leave out a 0.
    #[cfg_attr(feature = "serde", serde(default))]
    pub label: u32,
    /// The shape of the texture.
    #[cfg_attr(feature = "serde", serde(default))]
    pub target: Target,
    /// Precision and condition registers.
    pub nv: Option<InsnExtNv>,
    /// The predicate that is written.
    pub predicate: Option<InsnExtPredicate>,
    /// Extension words of other kinds.
    #[cfg_attr(feature = "serde", serde(default))]
    pub unknown: Vec<u32>,
    /// The destinations.
    #[cfg_attr(feature = "serde", serde(default))]
    pub dst: Vec<Dst>,
    /// The sources.
    #[cfg_attr(feature = "serde", serde(default))]
    pub src: Vec<Src>,
}

/// What one bracket holds: a number, plus an optional address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Index {
    /// The number.
    pub index: i16,
    /// The address that is added to it.
    pub indirect: Option<Address>,
}

/// The register that holds an address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Address {
    /// The file.
    pub file: File,
    /// The register.
    pub index: i16,
    /// Only its first lane counts.
    #[cfg_attr(feature = "serde", serde(default))]
    pub swizzle: Swizzle,
}

/// A destination.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Dst {
    /// The file.
    pub file: File,
    /// The register.
    pub register: Index,
    /// The lanes that are written.
    #[cfg_attr(feature = "serde", serde(default = "crate::bits::Field::unset"))]
    pub mask: Mask,
    /// The factor on the result.
    #[cfg_attr(feature = "serde", serde(default))]
    pub modulate: Modulate,
    /// The condition code under which lanes are written.
    pub condition: Option<DstExtCode>,
    /// The predicate under which lanes are written.
    pub predicate: Option<DstExtPred>,
    /// Extension words of other kinds.
    #[cfg_attr(feature = "serde", serde(default))]
    pub unknown: Vec<u32>,
}

impl Default for Dst {
    fn default() -> Self {
        Self {
            file: File::default(),
            register: Index::default(),
            mask: Mask::ALL,
            modulate: Modulate::default(),
            condition: None,
            predicate: None,
            unknown: Vec::default(),
        }
    }
}

/// A source. Its parts apply in the order of the fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Src {
    /// The file.
    pub file: File,
    /// The register; or, if there is a dimension, the *outer* index.
    pub register: Index,
    /// The inner index.
    pub dimension: Option<Index>,
    /// The lanes that are read.
    #[cfg_attr(feature = "serde", serde(default))]
    pub swizzle: Swizzle,
    /// The extended swizzle.
    pub selectors: Option<SrcExtSwz>,
    /// Whether the value is negated.
    #[cfg_attr(feature = "serde", serde(default))]
    pub negate: bool,
    /// The modifiers.
    pub modifiers: Option<SrcExtMod>,
    /// Extension words of other kinds.
    #[cfg_attr(feature = "serde", serde(default))]
    pub unknown: Vec<u32>,
}

impl SrcExtSwz {
    /// The selector of each lane.
    pub const fn selectors(self) -> [Selector; 4] {
        [self.x, self.y, self.z, self.w]
    }

    /// Whether each lane selects itself, whatever its sign.
    pub(super) fn is_identity(self) -> bool {
        self.selectors() == [Selector::X, Selector::Y, Selector::Z, Selector::W]
    }
}
