//! Bindings that follow a root signature, so that all stages agree on one set.
//!
//! The numbering is a promise: `docs/translating.md` gives it.

use dxcontainer::rootsig::{Entry, RootSignature, Site};
use shader_common::{Register, RegisterClass, Stage};

use super::{Placement, Slot};
use crate::{
    Error, ErrorKind, Options, Result,
    ir::{Resource, ResourceKind},
};

/// One for each stage that can be in a pipeline.
const DRIVER_BUFFERS: u64 = 5;

/// A range of more registers is numbered as an unbounded one is. A driver may spend memory on every number
/// below the highest, so a million registers must not push up the bindings after them.
const MAX_NUMBERED_REGISTERS: u32 = 256;

/// Where an entry's first register goes.
#[derive(Clone, Copy)]
enum Start {
    Binding(u64),
    /// Its number among the unbounded and the large ranges.
    Unbounded(u64),
    Pushed {
        offset: u32,
        words: u32,
    },
}

pub(super) struct Layout {
    stage: Stage,
    /// The entries that the stage sees, by register.
    entries: Vec<(Entry, Start)>,
    bounded: u64,
    unbounded: u64,
}

fn key(register: Register) -> (RegisterClass, u32, u32) {
    (register.class, register.space, register.index)
}

fn slot(binding: u64) -> Result<Slot> {
    let too_high = |_| {
        Error::needs_option(
            "the root signature has more registers than there are bindings",
            "bindings",
        )
    };
    Ok(Slot {
        set: 0,
        binding: u32::try_from(binding).map_err(too_high)?,
    })
}

impl Layout {
    pub(super) fn new(signature: &RootSignature, stage: Stage, options: &Options) -> Self {
        let mut layout = Self {
            stage,
            entries: Vec::new(),
            bounded: 0,
            unbounded: 0,
        };
        let most_pushed = if options.target.profile().push_constants {
            options.push_constant_bytes
        } else {
            0
        };
        let mut pushed_bytes = 0_u32;
        for entry in signature.entries() {
            let constants = if let Site::Parameter(at) = entry.site {
                signature.parameters[at].constants()
            } else {
                None
            };
            let room = (most_pushed - pushed_bytes) / 4;
            let pushed = constants.filter(|constants| (1..=room).contains(&constants.count));

            let start = if let Some(constants) = pushed {
                let offset = pushed_bytes;
                pushed_bytes += 4 * constants.count;
                Start::Pushed {
                    offset,
                    words: constants.count,
                }
            } else if let Some(count @ ..=MAX_NUMBERED_REGISTERS) = entry.count {
                layout.bounded += u64::from(count);
                Start::Binding(layout.bounded - u64::from(count))
            } else {
                layout.unbounded += 1;
                Start::Unbounded(layout.unbounded - 1)
            };
            // What other stages see is numbered too, so that all agree.
            if entry.visibility.includes(stage) {
                layout.entries.push((entry, start));
            }
        }
        layout.entries.sort_by_key(|(entry, _)| key(entry.register));
        layout
    }

    pub(super) fn place(&self, resource: &Resource, is_used: bool) -> Result<Placement> {
        let is_counter = resource.register.class == RegisterClass::Counter;
        let register = if is_counter {
            Register {
                class: RegisterClass::UnorderedAccess,
                ..resource.register
            }
        } else {
            resource.register
        };

        let after = self
            .entries
            .partition_point(|(entry, _)| key(entry.register) <= key(register));
        let before = &self.entries[..after];
        let end = u64::from(register.index) + u64::from(resource.count.unwrap_or(1));
        let covers = |entry: &Entry| {
            (entry.register.class, entry.register.space) == (register.class, register.space)
                && end <= entry.end()
        };
        let Some((entry, start)) = before.last().filter(|(entry, _)| covers(entry)) else {
            return if is_used {
                Err(ErrorKind::NotInRootSignature(register).into())
            } else {
                Ok(Placement::Unbound)
            };
        };

        // The bindings are: first registers, driver values, their counters, then later registers and counters in turn.
        let within = u64::from(register.index - entry.register.index);
        let firsts = self.bounded + self.unbounded;
        let counters = u64::from(is_counter) * (firsts + DRIVER_BUFFERS);
        let binding = match *start {
            Start::Pushed { offset, words } if matches!(resource.kind, ResourceKind::ConstantBuffer(_)) => {
                return Ok(Placement::Pushed { offset, words });
            }
            Start::Pushed { .. } => return Err(ErrorKind::NotInRootSignature(register).into()),
            Start::Binding(first) => counters + first + within,
            Start::Unbounded(number) if within == 0 => counters + self.bounded + number,
            Start::Unbounded(number) => {
                let turn = (within - 1) * self.unbounded + number;
                2 * firsts + DRIVER_BUFFERS + 2 * turn + u64::from(is_counter)
            }
        };
        slot(binding).map(Placement::Descriptor)
    }

    pub(super) fn driver_slot(&self) -> Result<Slot> {
        let own = if self.stage == Stage::Amplification {
            Stage::Geometry
        } else {
            self.stage
        };
        let number = [Stage::Pixel, Stage::Geometry, Stage::Hull, Stage::Domain]
            .iter()
            .position(|&stage| stage == own);
        slot(self.bounded + self.unbounded + number.map_or(0, |number| number as u64 + 1))
    }
}
