//! The decorations of a type, a member or a variable.

use spirv::Decoration;

use super::Span;
use crate::grammar::Open;

/// Two chains through a [`DecorationStore`]. The first holds each decoration below 64 at most once, so
/// that looking one up takes bounded time however many decorations a module piles on a target.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DecorationList {
    in_core: u64,
    core: u32,
    others: u32,
}

#[derive(Clone, Debug)]
struct Link {
    kind: u32,
    operands: Span,
    /// One more than the next link's index; 0 ends the chain.
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DecorationStore {
    links: Vec<Link>,
    operands: Vec<u32>,
}

fn core_bit(kind: u32) -> u64 {
    1u64.checked_shl(kind).unwrap_or(0)
}

impl DecorationStore {
    pub fn with_capacity(decorations: usize) -> Self {
        Self { links: Vec::with_capacity(decorations), operands: Vec::with_capacity(decorations) }
    }

    #[inline]
    pub fn add(&mut self, list: &mut DecorationList, kind: u32, operands: &[u32]) {
        let head = if core_bit(kind) & !list.in_core != 0 { &mut list.core } else { &mut list.others };
        let start = self.operands.len();
        operands.iter().for_each(|&word| self.operands.push(word));
        self.links.push(Link { kind, operands: Span::new(start, self.operands.len()), next: *head });
        *head = self.links.len() as u32;
        list.in_core |= core_bit(kind);
    }

    pub fn view(&self, list: DecorationList) -> Decorations<'_> {
        Decorations { store: self, list }
    }

    fn chain(&self, head: u32) -> impl Iterator<Item = Decorated<'_>> {
        let link = |at: u32| self.links.get((at as usize).wrapping_sub(1));
        std::iter::successors(link(head), move |previous| link(previous.next)).map(|link| Decorated {
            kind: Open::new(link.kind),
            operands: &self.operands[link.operands.range()],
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
        self.store.chain(self.list.core).chain(self.store.chain(self.list.others))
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
        self.store.chain(head).find(|found| found.kind == kind).map(|found| found.operands)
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
