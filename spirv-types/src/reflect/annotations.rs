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
    /// The bytes of the name in hand.
    scratch: Vec<u8>,
}

/// The name and the decorations of one id.
#[derive(Default)]
pub(super) struct Described {
    pub name: Span,
    pub decorations: DecorationList,
}

impl<'m> Annotations<'m> {
    pub fn with_capacity(count: usize) -> Self {
        Self { all: Vec::with_capacity(count), scratch: Vec::with_capacity(64) }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn add(&mut self, ids: &mut Ids, target: u32, member: Option<u32>, is_name: bool, words: &'m [u32]) {
        let head = &mut ids.get_mut(target).annotations;
        self.all.push(Annotation { words, is_name, member, previous: *head });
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
        let Some((&group, targets)) = apply.operands.split_first() else { return Ok(()) };
        let words_per_target = if apply.op() == Some(Op::GroupMemberDecorate) { 2 } else { 1 };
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
            let name = annotation.is_name.then(|| self.add_name(annotation.words, types));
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

    pub fn add_name(&mut self, words: &[u32], types: &mut Types) -> Span {
        self.scratch.clear();
        for word in words {
            let bytes = word.to_le_bytes();
            self.scratch.extend_from_slice(&bytes);
            if let Some(length) = bytes.iter().position(|&byte| byte == 0) {
                self.scratch.truncate(self.scratch.len() - 4 + length);
                break;
            }
        }
        match str::from_utf8(&self.scratch) {
            Ok(name) => types.add_name(name),
            Err(_) => types.add_name(&String::from_utf8_lossy(&self.scratch)),
        }
    }
}
