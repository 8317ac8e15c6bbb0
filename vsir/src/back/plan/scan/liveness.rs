//! Which lanes of which temporaries go through variables, and where they are loaded and stored.
//!
//! A *segment* is a block, or the part of one between calls. Within it, a temporary is only the knowledge
//! of which values its lanes are. That knowledge lasts throughout the block's [reach](super::graph), unless
//! another path or an earlier iteration may have written the lane. A segment that reads a lane which is not
//! known loads it at its start, and a segment stores at its end what it wrote and such a load may read.
//!
//! The walk over the code only sums up each segment. The two analyses work on those sums, in linear time:
//! where that would not do, they load or store more than they must.

use super::{graph::Graph, refill};
use crate::ir::{Kind, Mask, Span, TempId};

/// A loop nested deeper than this forgets all that is known, which spares looking for what it writes.
const SEARCHED_LOOPS: usize = 4;
/// The backward analysis gives up after this many passes, or if its sets would have more than this many
/// words for each block and access.
const MAX_PASSES: usize = 6;
const MAX_WORDS_EACH: usize = 8;
const TEMPS_PER_WORD: u32 = 16;

/// What one segment does with one temporary.
#[derive(Clone, Copy, Debug, Default)]
pub struct Access {
    pub temp: TempId,
    /// The lanes that it reads before it writes them, and those of them that it must load.
    pub read: Mask,
    pub loaded: Mask,
    /// The lanes that it writes, and those of them that it must store.
    pub written: Mask,
    pub stored: Mask,
    as_float: Mask,
    as_integer: Mask,
}

/// What is known of one temporary in all the code.
#[derive(Clone, Copy, Debug, Default)]
pub struct TempUsage {
    /// The loaded lanes that are read as floats, and as integers.
    pub wanted_as_float: Mask,
    pub wanted_as_integer: Mask,
    /// The lanes that may be loaded before anything has stored them.
    pub starts_live: Mask,
    /// The other lanes are zero throughout.
    written: Mask,
    loaded: Mask,
    /// The lanes that are not known, if `epoch` is the present one. Otherwise none is known.
    unknown: Mask,
    epoch: u32,
    /// One more than the position of its latest [`Access`].
    latest: u32,
    written_in_latest: Mask,
    /// Its place among the temporaries that are ever loaded.
    number: u32,
}

#[derive(Clone, Copy, Debug)]
struct Segment {
    block: u32,
    accesses: Span,
    /// It starts a function other than the entry point, or follows a call, so that nothing is known.
    is_entered: bool,
}

/// Lanes that are known until the block at `reach`.
#[derive(Clone, Copy, Debug)]
struct Known {
    reach: u32,
    temp: TempId,
    lanes: Mask,
}

#[derive(Debug, Default)]
pub struct Liveness {
    temps: Vec<TempUsage>,
    accesses: Vec<Access>,
    segments: Vec<Segment>,
    /// Where the open segment's accesses start.
    first_access: u32,
    known: Vec<Known>,
    epoch: u32,
    /// Where the loops around the present block end.
    loop_ends: Vec<u32>,
    /// The temporaries that are ever loaded.
    loaded: Vec<TempId>,
    /// For each block, and then for the one at hand: four bits for each loaded temporary.
    live: Vec<u64>,
}

impl Liveness {
    #[inline]
    pub fn usage(&self, temp: TempId) -> &TempUsage {
        &self.temps[temp.index()]
    }

    /// What a segment does. They are numbered in the order of the called functions' code.
    #[inline]
    pub fn segment(&self, number: usize) -> &[Access] {
        self.segments
            .get(number)
            .map_or(&[], |segment| segment.accesses.of(&self.accesses))
    }

    pub(super) fn reset(&mut self, temps: u32) {
        refill(&mut self.temps, temps as usize);
        self.accesses.clear();
        self.segments.clear();
        self.first_access = 0;
    }

    /// Sums up the reads and writes since the last call, as a segment of the block at this position.
    pub(super) fn end_segment(&mut self, block: u32, is_entered: bool) {
        let accesses = Span::new(self.first_access as usize, self.accesses.len());
        for access in &mut self.accesses[accesses.range()] {
            let usage = &mut self.temps[access.temp.index()];
            access.written = usage.written_in_latest;
            usage.written |= access.written;
        }
        self.first_access = accesses.end;
        self.segments.push(Segment {
            block,
            accesses,
            is_entered,
        });
    }

    #[inline(always)]
    pub(super) fn read(&mut self, temp: TempId, lanes: Mask, kind: Kind) {
        // Most reads are of what the same segment has just written.
        let usage = &self.temps[temp.index()];
        if usage.latest <= self.first_access || !(lanes & !usage.written_in_latest).is_empty() {
            self.read_exposed(temp, lanes, kind);
        }
    }

    #[inline(never)]
    fn read_exposed(&mut self, temp: TempId, lanes: Mask, kind: Kind) {
        let usage = self.touch(temp);
        let exposed = lanes & !usage.written_in_latest;
        let at = usage.latest as usize - 1;
        let access = &mut self.accesses[at];
        access.read |= exposed;
        if matches!(kind, Kind::Float | Kind::Floats) {
            access.as_float |= exposed;
        } else if !matches!(kind, Kind::Bits | Kind::Words) {
            access.as_integer |= exposed;
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, temp: TempId, lanes: Mask) {
        self.touch(temp).written_in_latest |= lanes;
    }

    /// Gives a temporary an [`Access`] in the open segment, unless it has one.
    #[inline(always)]
    fn touch(&mut self, temp: TempId) -> &mut TempUsage {
        let usage = &mut self.temps[temp.index()];
        if usage.latest <= self.first_access {
            self.accesses.push(Access {
                temp,
                ..Access::default()
            });
            usage.latest = self.accesses.len() as u32;
            usage.written_in_latest = Mask::NONE;
        }
        usage
    }

    /// Decides the loads and the stores, once every segment has been summed up.
    pub(super) fn solve(&mut self, graph: &Graph, has_calls: bool) {
        self.find_loads(graph);
        if self.loaded.is_empty() || !has_calls && self.find_stores(graph) {
            return;
        }

        // Whatever is loaded anywhere is stored wherever it is written.
        for access in &mut self.accesses {
            access.stored = access.written & self.temps[access.temp.index()].loaded;
        }
        for temp in &self.loaded {
            self.temps[temp.index()].starts_live = Mask::ALL;
        }
    }

    /// Goes forwards, and keeps a stack of what is known. At the start all is, since all is zero.
    fn find_loads(&mut self, graph: &Graph) {
        self.known.clear();
        self.loop_ends.clear();
        self.loaded.clear();
        self.epoch = 0;
        for number in 0..self.segments.len() {
            let Segment {
                block,
                accesses,
                is_entered,
            } = self.segments[number];
            while let Some(ended) = self.known.pop_if(|known| known.reach <= block) {
                self.temps[ended.temp.index()].unknown |= ended.lanes;
            }
            let node = graph.nodes[block as usize];
            if is_entered {
                self.forget_all();
            } else if node.loop_end != 0 {
                self.enter_loop(number, block, node.loop_end);
            }

            for access in &mut self.accesses[accesses.range()] {
                let usage = &mut self.temps[access.temp.index()];
                if usage.epoch != self.epoch {
                    usage.epoch = self.epoch;
                    usage.unknown = Mask::ALL;
                }
                access.loaded = access.read & usage.unknown & usage.written;
                if !access.loaded.is_empty() && usage.loaded.is_empty() {
                    usage.number = self.loaded.len() as u32;
                    self.loaded.push(access.temp);
                }
                usage.loaded |= access.loaded;
                usage.wanted_as_float |= access.as_float & access.loaded;
                usage.wanted_as_integer |= access.as_integer & access.loaded;

                let lanes = access.loaded | access.written;
                if !lanes.is_empty() {
                    usage.unknown = usage.unknown & !lanes;
                    self.known.push(Known {
                        reach: node.reach,
                        temp: access.temp,
                        lanes,
                    });
                }
            }
        }
    }

    fn forget_all(&mut self) {
        self.epoch += 1;
        self.known.clear();
    }

    /// Forgets what the loop writes, since its header is also reached from its end.
    fn enter_loop(&mut self, first_segment: usize, header: u32, end: u32) {
        while self.loop_ends.pop_if(|outer| *outer <= header).is_some() {}
        self.loop_ends.push(end);
        if self.loop_ends.len() > SEARCHED_LOOPS {
            return self.forget_all();
        }

        let mut calls = false;
        for segment in self.segments[first_segment..]
            .iter()
            .take_while(|segment| segment.block < end)
        {
            calls |= segment.is_entered;
            for access in segment.accesses.of(&self.accesses) {
                self.temps[access.temp.index()].unknown |= access.written;
            }
        }
        if calls {
            self.forget_all();
        }
    }

    /// Goes backwards with the set of lanes that may yet be loaded, and says whether that came to an end.
    /// With no calls, the segments are the entry point's blocks.
    fn find_stores(&mut self, graph: &Graph) -> bool {
        let blocks = self.segments.len();
        let words = self.loaded.len().div_ceil(TEMPS_PER_WORD as usize);
        if blocks * words > MAX_WORDS_EACH * (blocks + self.accesses.len()) {
            return false;
        }
        refill(&mut self.live, (blocks + 1) * words);

        let has_settled = (0..MAX_PASSES).any(|_| !self.backward_pass(graph, words));
        for &temp in &self.loaded {
            let usage = &mut self.temps[temp.index()];
            let (word, shift) = usage.bits();
            usage.starts_live = Mask::from_bits((self.live[word] >> shift) as u8);
        }
        has_settled
    }

    /// Says whether a loop's header changed, so that the loop's end must be looked at again.
    fn backward_pass(&mut self, graph: &Graph, words: usize) -> bool {
        let (at_starts, live) = self.live.split_at_mut(self.segments.len() * words);
        let mut has_changed = false;
        for (position, segment) in self.segments.iter().enumerate().rev() {
            let successors = graph.successors(position);
            for (word, ours) in live.iter_mut().enumerate() {
                *ours = successors
                    .iter()
                    .fold(0, |all, &next| all | at_starts[next as usize * words + word]);
            }

            for access in &mut self.accesses[segment.accesses.range()] {
                let usage = &self.temps[access.temp.index()];
                if usage.loaded.is_empty() {
                    continue;
                }
                let (word, shift) = usage.bits();
                access.stored = access.written & Mask::from_bits((live[word] >> shift) as u8);
                live[word] &= !(u64::from(access.written.bits()) << shift);
                live[word] |= u64::from(access.loaded.bits()) << shift;
            }

            let at_start = &mut at_starts[position * words..][..words];
            has_changed |= graph.nodes[position].loop_end != 0 && at_start != live;
            at_start
                .iter_mut()
                .zip(&*live)
                .for_each(|(kept, new)| *kept = *new);
        }
        has_changed
    }
}

impl TempUsage {
    /// The word of a set that has its lanes, and their place in it.
    #[inline]
    fn bits(&self) -> (usize, u32) {
        (
            (self.number / TEMPS_PER_WORD) as usize,
            self.number % TEMPS_PER_WORD * 4,
        )
    }
}
