//! Names and decorations, which come before what they describe.

use shader_common::{Limit, Limits};
use spirv::Op;

use super::ids::Ids;
use crate::{
    ErrorKind, Instruction,
    budget::Budget,
    types::{DecorationList, Span, Types},
};

#[derive(Clone, Copy)]
struct Annotation<'m> {
    /// A name's words, or a decoration's number and operands.
    words: &'m [u32],
    is_name: bool,
    member: Option<u32>,
    /// One more than the index of the target's previous annotation; 0 ends the chain.
    previous: u32,
}

pub(super) struct Annotations<'m> {
    all: Vec<Annotation<'m>>,
    /// The names taken so far, as UTF-8. Checking them all at the end is quicker than one by one.
    names: Vec<u8>,
}

/// The name and the decorations of one id.
#[derive(Default)]
pub(super) struct Described {
    pub name: Span,
    pub decorations: DecorationList,
}

impl<'m> Annotations<'m> {
    pub fn with_capacity(count: usize) -> Self {
        Self {
            all: Vec::with_capacity(count),
            names: Vec::with_capacity(4 * count),
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline(always)]
    pub fn add(&mut self, ids: &mut Ids, target: u32, member: Option<u32>, is_name: bool, words: &'m [u32]) {
        let head = &mut ids.get_mut(target).annotations;
        self.all.push(Annotation {
            words,
            is_name,
            member,
            previous: *head,
        });
        *head = self.all.len() as u32;
    }

    fn link(&self, at: u32) -> Option<Annotation<'m>> {
        self.all.get((at as usize).wrapping_sub(1)).copied()
    }

    /// Copies a group's decorations to the targets of an `OpGroupDecorate` or `OpGroupMemberDecorate`.
    pub fn apply_group(
        &mut self,
        ids: &mut Ids,
        apply: &Instruction<'m>,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Result<(), ErrorKind> {
        let Some((&group, targets)) = apply.operands.split_first() else {
            return Ok(());
        };
        let words_per_target = if apply.op() == Some(Op::GroupMemberDecorate) {
            2
        } else {
            1
        };
        for target in targets.chunks_exact(words_per_target) {
            let mut at = ids.get(group).annotations;
            while let Some(annotation) = self.link(at) {
                at = annotation.previous;
                budget.spend(size_of::<Annotation<'_>>() + size_of_val(annotation.words))?;
                if !annotation.is_name {
                    limits.check(Limit::Instructions, self.all.len())?;
                    self.add(ids, target[0], target.get(1).copied(), false, annotation.words);
                }
            }
        }
        Ok(())
    }

    /// Moves the chain at `head` into `types`. What describes a member goes to that one of `members`.
    #[inline]
    pub fn describe(&mut self, mut head: u32, members: Span, types: &mut Types) -> Described {
        let mut described = Described::default();
        while let Some(annotation) = self.link(head) {
            head = annotation.previous;
            let name = annotation.is_name.then(|| self.add_name(annotation.words));
            let (name_slot, list) = match annotation.member {
                None => (&mut described.name, &mut described.decorations),
                Some(index) => match types.members[members.range()].get_mut(index as usize) {
                    Some(member) => (&mut member.name, &mut member.decorations),
                    None => continue,
                },
            };
            match (name, annotation.words) {
                // The chain runs backwards, and the last name wins.
                (Some(name), _) if name_slot.range().is_empty() => *name_slot = name,
                (None, [kind, operands @ ..]) => types.decorations.add(list, *kind, operands),
                _ => {}
            }
        }
        described
    }

    #[inline(always)]
    pub fn add_name(&mut self, words: &[u32]) -> Span {
        const HIGH_BITS: u32 = 0x8080_8080;
        let (start, mut all_bits, mut unused) = (self.names.len(), 0, 0);
        for &word in words {
            self.names.extend_from_slice(&word.to_le_bytes());
            all_bits |= word;
            // The lowest bit that is set lies in the first byte that is zero.
            let zeros = word.wrapping_sub(0x0101_0101) & !word & HIGH_BITS;
            if zeros != 0 {
                unused = 4 - zeros.trailing_zeros() as usize / 8;
                break;
            }
        }
        self.names.truncate(self.names.len() - unused);
        if all_bits & HIGH_BITS != 0 {
            let bytes = self.names.split_off(start);
            self.names.extend(String::from_utf8_lossy(&bytes).bytes());
        }
        Span::new(start, self.names.len())
    }

    pub fn name(&self, span: Span) -> Option<String> {
        Some(String::from_utf8_lossy(&self.names[span.range()]).into_owned()).filter(|name| !name.is_empty())
    }

    pub fn into_names(self) -> String {
        String::from_utf8(self.names).expect("each name was made UTF-8 when it was added")
    }
}
