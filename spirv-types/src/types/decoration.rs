//! The decorations of a type, a member or a variable.

use spirv::Decoration;

use crate::grammar::Open;

/// Two chains through a [`DecorationStore`]. The first holds each decoration below 64 at most once, so
/// that looking one up takes bounded time however many decorations a module piles on a target.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DecorationList {
    in_core: u64,
    core: u32,
    others: u32,
}

/// Each decoration is its link, its number, its operands' count and its operands. A link is one more than
/// the position of the chain's next decoration, or 0 at the end.
#[derive(Clone, Debug, Default)]
pub(crate) struct DecorationStore(Vec<u32>);

fn core_bit(kind: u32) -> u64 {
    1u64.checked_shl(kind).unwrap_or(0)
}

impl DecorationStore {
    pub fn with_capacity(decorations: usize) -> Self {
        Self(Vec::with_capacity(4 * decorations))
    }

    #[inline(always)]
    pub fn add(&mut self, list: &mut DecorationList, kind: u32, operands: &[u32]) {
        let head = if core_bit(kind) & !list.in_core != 0 {
            &mut list.core
        } else {
            &mut list.others
        };
        let (link, count) = (
            std::mem::replace(head, self.0.len() as u32 + 1),
            operands.len() as u32,
        );
        match *operands {
            [] => self.0.extend([link, kind, count]),
            [only] => self.0.extend([link, kind, count, only]),
            _ => self.0.extend([link, kind, count].iter().chain(operands)),
        }
        list.in_core |= core_bit(kind);
    }

    pub fn view(&self, list: DecorationList) -> Decorations<'_> {
        Decorations { store: self, list }
    }

    #[inline]
    fn chain(&self, mut next: u32) -> impl Iterator<Item = Decorated<'_>> {
        std::iter::from_fn(move || {
            let (&[link, kind, count], rest) = self
                .0
                .get((next as usize).wrapping_sub(1)..)?
                .split_first_chunk()?;
            next = link;
            Some(Decorated {
                kind: Open::new(kind),
                operands: rest.get(..count as usize)?,
            })
        })
    }
}

/// One decoration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decorated<'t> {
    /// Which one.
    pub kind: Open<Decoration>,
    /// Its words: none, numbers, ids or a string, as the grammar says.
    pub operands: &'t [u32],
}

/// The decorations of one target, with those of its groups.
#[derive(Clone, Copy)]
pub struct Decorations<'t> {
    store: &'t DecorationStore,
    list: DecorationList,
}

impl<'t> Decorations<'t> {
    /// All of them.
    pub fn iter(self) -> impl Iterator<Item = Decorated<'t>> {
        self.store
            .chain(self.list.core)
            .chain(self.store.chain(self.list.others))
    }

    /// Whether this decoration is among them.
    #[inline]
    pub fn has(self, kind: Decoration) -> bool {
        match core_bit(kind as u32) {
            0 => self.operands(kind).is_some(),
            bit => self.list.in_core & bit != 0,
        }
    }

    /// The operands of this decoration.
    #[inline]
    pub fn operands(self, kind: Decoration) -> Option<&'t [u32]> {
        let head = match core_bit(kind as u32) {
            0 => self.list.others,
            bit if self.list.in_core & bit != 0 => self.list.core,
            _ => return None,
        };
        self.store
            .chain(head)
            .find(|found| found.kind == kind)
            .map(|found| found.operands)
    }

    /// The first operand of this decoration, such as the number of an `Offset`.
    #[inline]
    pub fn value(self, kind: Decoration) -> Option<u32> {
        self.operands(kind)?.first().copied()
    }
}

impl std::fmt::Debug for Decorations<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
