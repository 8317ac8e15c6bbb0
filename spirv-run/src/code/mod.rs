//! The decoded form of a shader.
//!
//! Calls are inlined and composites are split, so that an [`Op`] works on slots of 32 bits a lane. Most
//! write all lanes of a temporary, whichever are active. Only [`Action::Move`] and stores heed the mask.
//!
//! A pointer is two slots: a byte offset and the number of a [`Region`]. Images and samplers are regions too.

mod allocate;
mod builder;
mod optimize;

use std::ops::Range;

pub(crate) use builder::{Builder, Label, Scalar};
use spirv_types::spirv::GroupOperation;

use crate::{
    image::{Coordinates, Sampling},
    kernel::{AllLanes, Kernel, Widths},
    lanes::Slot,
    shape::Placed,
};

/// What a program is made for, which decides how much of the source it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Speed,
    /// Keeps every load and every operation that could be reported.
    Checks,
    /// Keeps every store and every value too, and marks lines.
    Debugging,
}

#[derive(Clone, Debug)]
pub(crate) struct Op {
    pub action: Action,
    pub site: SiteId,
    /// Its results and then its operands are `Code::slots[start..end]`.
    start: u32,
    results: u32,
    end: u32,
}

/// What an op does. `[results] <- [operands]`; a wide value is a low and a high slot.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// `[value] <- [values]`, all of 32 bits.
    AllLanes(AllLanes, &'static Kernel),
    /// `[value, or wide value] <- [wide values]`, in the active lanes.
    EachLane(&'static Kernel, Widths),
    /// `[temporary] <- [variable]`.
    Copy,
    /// `[variable] <- [value]`, in the active lanes.
    Move {
        is_output: bool,
    },
    /// `[a word for each part] <- [pointer]`.
    Load(Box<[Part]>),
    /// `[] <- [pointer, a word for each part]`.
    Store(Box<[Part]>),
    /// `[wide old value] <- [pointer, wide value, wide comparand]`. Without a kernel it only reads.
    Atomic(Option<&'static Kernel>, Widths),
    /// `[bytes] <- [region]`.
    RegionBytes,
    /// `[offset] <- [image, x, y, z, level, sample]`.
    TexelOffset,
    /// `[four channels] <- [offset, image]`.
    ReadTexel,
    /// `[] <- [offset, image, four channels]`.
    WriteTexel,
    /// `[four channels] <-` the operands that [`Sampling`] lists.
    Sample(Sampling),
    /// `[width, height, depth or layers, levels, samples] <- [image, level]`.
    ImageSize(Coordinates),
    /// `[wide value] <- [wide value]`, combined over runs of lanes.
    Scan(Box<Scan>),
    /// `[value] <- [value, lane within the subgroup]`.
    Shuffle,
    /// `[value] <- [value]`, from the lane `lane & keep | set`, be it active or not.
    QuadPick {
        keep: u8,
        set: u8,
    },
    /// `[] <- [wide value]`, left for the whole workgroup to scan after a barrier.
    Publish,
    Demote,
    /// `[truth] <- []`.
    IsHelper,
    /// `[wide count] <- []`: the steps that the batch has taken.
    Clock,
    SubgroupBarrier,
    /// `[] <- [wide condition or selector]`. It ends a block whose [`Exit`] chooses.
    Decide,
    /// The start of a line.
    Line {
        starts_loop: bool,
    },
    /// `[] <- [pointer]`, after the source has stored a value of this type.
    Stored(Placed),
}

impl Action {
    /// About how many additions take as long.
    fn cost(&self) -> u32 {
        match self {
            Self::Load(parts) | Self::Store(parts) => 4 * parts.len() as u32,
            Self::Sample(_) | Self::Scan(_) => 128,
            Self::EachLane(..)
            | Self::Atomic(..)
            | Self::TexelOffset
            | Self::ReadTexel
            | Self::WriteTexel
            | Self::ImageSize(_) => 32,
            _ => 1,
        }
    }
}

/// A piece of memory of at most a word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub offset: u32,
    pub bytes: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Scan {
    pub kernel: &'static Kernel,
    pub bits: u8,
    pub identity: u64,
    pub operation: GroupOperation,
    /// How many lanes are combined. `None` is the workgroup, from what it has published.
    pub cluster: Option<u32>,
}

pub(crate) type BlockId = u32;

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub ops: Range<usize>,
    /// How many of the module's instructions it stands for.
    pub steps: u32,
    /// What the run's budget pays for it: its steps, or more if those take long.
    pub cost: u32,
    pub exit: Exit,
    pub exit_site: SiteId,
}

#[derive(Clone, Debug)]
pub(crate) enum Exit {
    Jump(BlockId),
    Branch {
        yes: BlockId,
        no: BlockId,
    },
    /// The cases are sorted.
    Switch {
        cases: Vec<(u64, BlockId)>,
        default: BlockId,
    },
    Barrier(BlockId),
    Return,
    Kill,
}

impl Exit {
    fn for_each_target(&mut self, mut visit: impl FnMut(&mut BlockId)) {
        match self {
            Self::Jump(target) | Self::Barrier(target) => visit(target),
            Self::Branch { yes, no } => [yes, no].into_iter().for_each(visit),
            Self::Switch { cases, default } => cases
                .iter_mut()
                .map(|(_, target)| target)
                .chain([default])
                .for_each(visit),
            Self::Return | Self::Kill => {}
        }
    }
}

/// Names an instruction in one inlining of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SiteId(pub u32);

/// What a pointer or a handle can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    Null,
    /// A variable of one invocation, by its place in [`Code::variables`].
    Private(u32),
    /// A variable of one workgroup.
    Shared(u32),
    /// A buffer, an image or a sampler.
    Bound(u32),
}

/// A variable of one invocation. Its words are consecutive slots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub first: Slot,
    pub bytes: u32,
    /// Whether loads and stores reach it by an offset, so that its slots are used with no op naming them.
    pub is_addressed: bool,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Local,
    Input,
    Output,
}

impl Variable {
    pub fn slots(&self) -> Range<usize> {
        self.first.index()..self.first.index() + self.bytes.div_ceil(4) as usize
    }
}

/// A shader's ops. Blocks are in an order in which a merge follows its construct.
#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    pub blocks: Vec<Block>,
    pub ops: Vec<Op>,
    slots: Vec<Slot>,
    /// The values of the first slots.
    pub constants: Vec<u32>,
    pub variables: Vec<Variable>,
    /// The slots after the constants, which start each invocation as 0.
    pub variable_slots: Range<usize>,
    pub slot_count: usize,
}

impl Code {
    /// The results and then the operands.
    #[inline]
    pub fn slots(&self, op: &Op) -> &[Slot] {
        &self.slots[op.start as usize..op.end as usize]
    }

    #[inline]
    pub fn results_and_operands(&self, op: &Op) -> (&[Slot], &[Slot]) {
        self.slots(op).split_at(op.results as usize)
    }

    fn push_slots(&mut self, action: Action, site: SiteId, results: &[Slot], operands: &[Slot]) -> Op {
        let start = self.slots.len() as u32;
        self.slots.extend_from_slice(results);
        self.slots.extend_from_slice(operands);
        Op {
            action,
            site,
            start,
            results: results.len() as u32,
            end: self.slots.len() as u32,
        }
    }

    /// Rebuilds the ops block by block, from what `rewrite` pushes for each.
    fn rewrite(&mut self, mut rewrite: impl FnMut(&mut Self, usize, Op)) {
        let mut old = std::mem::take(&mut self.ops).into_iter().enumerate();
        for block in 0..self.blocks.len() {
            let start = self.ops.len();
            for (position, op) in old.by_ref().take(self.blocks[block].ops.len()) {
                rewrite(self, position, op);
            }
            self.blocks[block].ops = start..self.ops.len();
        }
    }
}

/// What a slot is, until slots are given their final numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Constant(u32),
    /// [`Slot::UNDEFINED`] and [`Slot::LANE`], which never change but must not be folded.
    Fixed,
    /// A word of this entry of [`Code::variables`].
    Variable(u32),
    /// Written by one op.
    Temporary,
    /// A temporary that lanes still need while others go round a loop.
    Kept,
}
