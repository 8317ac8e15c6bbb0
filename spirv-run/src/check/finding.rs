//! What the checks find, before it is put into words.

use std::collections::HashMap;

use crate::{
    code::SiteId,
    lanes::Mask,
    outcome::Kind,
    program::{Line, Symbols},
    stage::Stage,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The offset is that of the first lane, unless an index has left its array or image.
    Outside {
        writes: bool,
        offset: Option<u32>,
    },
    Uninitialized(Sink),
    Race {
        writes: bool,
        other_writes: bool,
    },
    DivergentBarrier,
    StepLimit,
    Budget,
    Nan,
}

/// Where a value that was never written does harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sink {
    Resource,
    Output,
    Address,
    Branch,
}

impl Cause {
    pub fn kind(self) -> Kind {
        match self {
            Self::Outside { .. } => Kind::OutOfBounds,
            Self::Uninitialized(_) => Kind::Uninitialized,
            Self::Race { .. } => Kind::DataRace,
            Self::DivergentBarrier => Kind::DivergentBarrier,
            Self::StepLimit | Self::Budget => Kind::StepLimit,
            Self::Nan => Kind::Nan,
        }
    }
}

/// What went wrong in some lanes of one op.
#[derive(Clone, Copy)]
pub(crate) struct Fault {
    pub cause: Cause,
    pub lanes: Mask,
    pub region: Option<u32>,
    /// The other place, and the number of its invocation if that is another.
    pub other: Option<(SiteId, Option<u32>)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Finding {
    pub cause: Cause,
    pub site: SiteId,
    pub invocation: [u32; 3],
    pub count: u64,
    pub region: Option<u32>,
    pub other: Option<(SiteId, [u32; 3])>,
}

impl Finding {
    pub fn new(fault: &Fault, site: SiteId, invocation: [u32; 3], stage: &Stage) -> Self {
        let numbered =
            |number: u32| stage.invocation((number / stage.unit_size()).into(), number % stage.unit_size());
        let other = fault
            .other
            .map(|(site, number)| (site, number.map_or(invocation, numbered)));
        Self {
            cause: fault.cause,
            site,
            invocation,
            count: 1,
            region: fault.region,
            other,
        }
    }
}

/// One finding for each kind and line, in the order in which they were first made.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub list: Vec<Finding>,
    /// For each: its place in the list, and the lanes that have been counted in one run of a block.
    seen: HashMap<Site, (usize, (u64, Mask))>,
}

/// A kind of finding at one line, or at one instruction where there are no lines.
type Site = (Kind, Result<Line, u32>);

impl Findings {
    /// `moment` tells one run of a block from another, so that a vector counts once.
    pub fn add(&mut self, finding: Finding, symbols: &Symbols, (moment, lanes): (u64, Mask)) {
        let site = symbols[finding.site];
        let key = (finding.cause.kind(), site.line.ok_or(site.instruction));
        let (place, counted) = self.seen.entry(key).or_insert_with(|| {
            self.list.push(Finding { count: 0, ..finding });
            (self.list.len() - 1, (moment, 0))
        });
        let before = if counted.0 == moment { counted.1 } else { 0 };
        *counted = (moment, before | lanes);

        let kept = &mut self.list[*place];
        let count = kept.count + u64::from((lanes & !before).count_ones());
        let is_earlier = finding.invocation.iter().rev().lt(kept.invocation.iter().rev());
        *kept = Finding {
            count,
            ..if is_earlier { finding } else { *kept }
        };
    }
}
