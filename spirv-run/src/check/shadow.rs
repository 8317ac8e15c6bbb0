//! Remembers who touched each word of memory, to find races.

use crate::code::SiteId;

const PAGE: usize = 256;

/// The shadows of a run take at most this many pages, which is 1 GiB. Races elsewhere go unseen.
pub(super) const MOST_PAGES: usize = (1 << 30) / (PAGE * size_of::<Cell>());

#[derive(Clone, Copy, Default)]
pub(super) struct Access {
    /// One more than the invocation's number, or 0 for no access.
    who: u32,
    time: u32,
    /// Twice the site, plus 1 for an atomic.
    what: u32,
}

impl Access {
    pub fn site(self) -> SiteId {
        SiteId(self.what / 2)
    }

    pub fn invocation(self) -> u32 {
        self.who - 1
    }

    fn is_atomic(self) -> bool {
        self.what % 2 == 1
    }
}

/// One word, or one byte where accesses are narrower than words.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    /// Two accesses that are not ordered are enough: a later one follows both only after a barrier.
    writes: [Access; 2],
    reads: [Access; 2],
    value: u32,
    /// For shared memory: whether this workgroup has written it, and if so where a value that was never
    /// written came from.
    pub content: Content,
    /// For shared memory: the launch that the rest belongs to.
    pub launch: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Content {
    #[default]
    Unwritten,
    Defined,
    Undefined(SiteId),
}

/// The cells of one allocation, made a page at a time.
#[derive(Clone, Default)]
pub(super) struct Shadow(Vec<Option<Box<[Cell; PAGE]>>>);

impl Shadow {
    #[inline]
    pub fn cell(&mut self, index: usize, pages_left: &mut usize) -> Option<&mut Cell> {
        let number = index / PAGE;
        if self.0.get(number).is_none_or(Option::is_none) {
            self.add_page(number, pages_left)?;
        }
        Some(&mut self.0[number].as_mut()?[index % PAGE])
    }

    #[cold]
    fn add_page(&mut self, number: usize, pages_left: &mut usize) -> Option<()> {
        *pages_left = pages_left.checked_sub(1)?;
        self.0.resize(self.0.len().max(number + 1), None);
        self.0[number] = Some(Box::new([Cell::default(); PAGE]));
        Some(())
    }

    pub fn get(&self, index: usize) -> Option<&Cell> {
        Some(&self.0.get(index / PAGE)?.as_ref()?[index % PAGE])
    }
}

/// Which accesses of the past a barrier lies after.
#[derive(Clone)]
pub(super) struct Clock {
    /// [`Access::who`] of the workgroup's first invocation.
    first: u32,
    size: u32,
    subgroup_shift: u32,
    time: u32,
    /// The time of the last barrier of the workgroup, and of each subgroup.
    barrier: u32,
    subgroup_barriers: Vec<u32>,
}

impl Clock {
    pub fn new(size: u32, subgroup_size: u32) -> Self {
        let subgroup_barriers = vec![0; size.div_ceil(subgroup_size) as usize];
        Self {
            first: 1,
            size,
            subgroup_shift: subgroup_size.ilog2(),
            time: 0,
            barrier: 0,
            subgroup_barriers,
        }
    }

    pub fn launch(&mut self, unit: u64) {
        self.first = unit as u32 * self.size + 1;
        self.time = 0;
        self.barrier = 0;
        self.subgroup_barriers.fill(0);
    }

    pub fn pass_barrier(&mut self) {
        self.time = self.time.saturating_add(1);
        self.barrier = self.time;
    }

    pub fn pass_subgroup_barrier(&mut self, locals: impl Iterator<Item = u32>) {
        self.time = self.time.saturating_add(1);
        locals.for_each(|local| self.subgroup_barriers[(local >> self.subgroup_shift) as usize] = self.time);
    }

    #[inline]
    pub fn access(&self, local: u32, site: SiteId, is_atomic: bool) -> Access {
        Access {
            who: self.first + local,
            time: self.time,
            what: 2 * site.0 + u32::from(is_atomic),
        }
    }

    #[inline(always)]
    fn is_ordered(&self, earlier: &Access, now: &Access) -> bool {
        if earlier.who == 0 || earlier.who == now.who {
            return true;
        }
        let local = earlier.who.wrapping_sub(self.first);
        let subgroup = local >> self.subgroup_shift;
        let in_subgroup = || {
            subgroup == (now.who - self.first) >> self.subgroup_shift
                && earlier.time < self.subgroup_barriers[subgroup as usize]
        };
        local < self.size && (earlier.time < self.barrier || (self.time != self.barrier && in_subgroup()))
    }

    #[inline(always)]
    fn rival(&self, [first, second]: &[Access; 2], now: Access) -> Option<Access> {
        let races =
            |earlier: &Access| !(self.is_ordered(earlier, &now) || earlier.is_atomic() && now.is_atomic());
        if races(first) {
            Some(*first)
        } else {
            races(second).then_some(*second)
        }
    }

    #[inline(always)]
    fn remember(&self, kept: &mut [Access; 2], now: Access) {
        // An atomic must not hide a plain access, which races with more.
        let gives_way = |earlier: Access| {
            self.is_ordered(&earlier, &now) && (earlier.who == 0 || earlier.is_atomic() || !now.is_atomic())
        };
        kept[usize::from(!gives_way(kept[0]))] = now;
    }

    /// Records a read, and gives a write that it races with.
    #[inline(always)]
    pub fn read(&self, cell: &mut Cell, now: Access) -> Option<(Access, bool)> {
        self.remember(&mut cell.reads, now);
        self.rival(&cell.writes, now).map(|rival| (rival, true))
    }

    /// Records a write, and gives an access that it races with, and whether that one writes.
    /// An atomic has no `value`. Plain writes of the same one do not race.
    #[inline(always)]
    pub fn write(&self, cell: &mut Cell, now: Access, value: Option<u32>) -> Option<(Access, bool)> {
        let write = self
            .rival(&cell.writes, now)
            .filter(|rival| rival.is_atomic() || value != Some(cell.value));
        cell.value = value.unwrap_or(cell.value);
        self.remember(&mut cell.writes, now);
        write
            .map(|rival| (rival, true))
            .or_else(|| self.rival(&cell.reads, now).map(|rival| (rival, false)))
    }
}
