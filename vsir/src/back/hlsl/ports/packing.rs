//! Keeps each element of a signature in its register.
//!
//! A compiler packs neighbours into one register unless they are interpolated differently, or are rows of an array.
//! A signature keeps neither reason, so they are read back from where the elements are.

use super::{Holder, Port, is_system};
use crate::ir::{Place, Varying};

const FLAT: &str = "nointerpolation ";
/// What keeps an element apart from a neighbour that is flat already.
const SMOOTH: &str = "";

/// Whether `next` could be the row after `row` in an array.
fn continues(row: &Varying, next: &Varying) -> bool {
    let shape = |it: &Varying| {
        (
            it.component,
            it.components,
            it.scalar,
            it.stream,
            it.patch,
            it.per_primitive,
        )
    };
    let is_unknown = |it: &Varying| it.place == Place::Nowhere;
    row.register
        .is_some_and(|register| next.register == register.checked_add(1))
        && row.semantic_index.checked_add(1) == Some(next.semantic_index)
        && shape(row) == shape(next)
        && row
            .semantic
            .as_deref()
            .is_some_and(|semantic| !is_system(semantic) && row.semantic == next.semantic)
        && (is_unknown(row)
            || is_unknown(next)
            || (row.interpolation, row.sampling) == (next.interpolation, next.sampling))
}

/// A varying's position in an array, and that array's length, if its rows would otherwise share registers.
pub(super) fn array_of<'v>(varying: &'v Varying, all: &'v [Varying]) -> Option<(u32, u32)> {
    if varying.components > 2 {
        return None;
    }
    let before = |next: &&'v Varying| all.iter().find(|row| continues(row, next));
    let after = |row: &&'v Varying| all.iter().find(|next| continues(row, next));
    let (position, first) = (0..).zip(std::iter::successors(Some(varying), before)).last()?;
    let rows = || std::iter::successors(Some(first), after);
    let is_alone = |row: &Varying| {
        let beside =
            |it: &&Varying| (it.register, it.stream, it.patch) == (row.register, row.stream, row.patch);
        all.iter().filter(beside).count() == 1
    };
    let length = rows().count();
    rows()
        .take(length - 1)
        .any(is_alone)
        .then_some((position, length as u32))
}

/// Gives modifiers to the floats of one side that have none of their own. `is_known` says which do.
pub(super) fn infer_modifiers(ports: &mut [Port], varyings: &[Varying], is_known: impl Fn(&Varying) -> bool) {
    if varyings
        .iter()
        .all(|varying| varying.components == 4 || is_known(varying))
    {
        return;
    }
    let mut order: Vec<_> = (0..ports.len())
        .filter(|&at| varyings[at].register.is_some() && ports[at].holder != Holder::Patch)
        .collect();
    order.sort_by_key(|&at| (varyings[at].stream, varyings[at].per_primitive, ports[at].order));

    // The register before this one: its struct, its free lanes and its modifiers.
    let mut previous: Option<(Holder, u8, &str)> = None;
    let places = |at: usize| {
        (
            varyings[at].stream,
            varyings[at].per_primitive,
            varyings[at].register,
        )
    };
    for register in order.chunk_by(|&one, &other| places(one) == places(other)) {
        let stated = register
            .iter()
            .find_map(|&at| match varyings[at].scalar.is_float() {
                false => Some(FLAT),
                true => is_known(&varyings[at]).then_some(ports[at].modifiers),
            });
        let first = &ports[register[0]];
        let is_plain = |port: &Port| port.element.is_none() && !is_system(&port.semantic);
        let would_join = |&(holder, free, _): &(Holder, u8, &str)| {
            holder == first.holder && first.ty.width <= free && is_plain(first)
        };
        let apart = previous
            .filter(would_join)
            .map(|(_, _, theirs)| if theirs == SMOOTH { FLAT } else { SMOOTH });
        let modifiers = stated.or(apart).unwrap_or(SMOOTH);

        let widths = register.iter().map(|&at| varyings[at].components);
        let free = widths.fold(4, u8::saturating_sub);
        let has_room = register.iter().all(|&at| is_plain(&ports[at]));
        previous = has_room.then_some((first.holder, free, modifiers));
        for &at in register
            .iter()
            .filter(|&&at| varyings[at].scalar.is_float() && !is_known(&varyings[at]))
        {
            ports[at].modifiers = modifiers;
        }
    }
}
