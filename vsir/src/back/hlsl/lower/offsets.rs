//! Takes a computed offset apart into the indices that it was made from.

use super::Lowering;
use crate::back::{
    hlsl::{
        buffers::Address,
        build,
        syntax::{Expression, Kind, Operator, Statement},
    },
    source::tree::Storage,
};
use crate::ir::Word;

/// How many definitions are looked through, and how large an index may be that is repeated for it.
const DEEPEST: usize = 6;
const LARGEST: usize = 12;
/// No buffer has an element this large, so a greater factor is no stride.
const LARGEST_FACTOR: i64 = 1 << 24;

/// One component of a sum of multiples, with the swizzle moved to its leaves.
fn component(value: &Expression, lane: u8) -> Expression {
    match value.shape() {
        (
            Kind::Infix(
                operator @ (Operator::Add | Operator::Subtract | Operator::Multiply | Operator::ShiftLeft),
            ),
            [left, right],
        ) => build::infix(operator, component(left, lane), component(right, lane)),
        (_, _) => build::swizzle(value.clone(), &[lane]),
    }
}

fn greatest_divisor(one: i64, other: i64) -> i64 {
    if other == 0 {
        one.abs()
    } else {
        greatest_divisor(other, one % other)
    }
}

impl Lowering<'_, '_> {
    /// The address of the word that is at `fixed` bytes, plus `value` times `unit`.
    pub(super) fn address(&self, word: Word, fixed: i64, value: Option<Expression>, unit: i64) -> Address {
        let mut address = Address {
            constant: fixed,
            terms: Vec::new(),
            hint: fixed,
            word,
        };
        let Some(value) = value else {
            return address;
        };
        self.add(&mut address, &value, unit, DEEPEST);
        // Addresses are whole words, even where the terms do not show it.
        let size = i64::from(word.bytes());
        if address.constant % size != 0 || address.terms.iter().any(|(_, factor)| factor % size != 0) {
            let divisor = build::constant(value.ty, word.bytes());
            return Address {
                constant: fixed,
                terms: vec![(build::infix(Operator::Divide, value, divisor), size * unit)],
                hint: fixed,
                word,
            };
        }
        address
    }

    fn add(&self, address: &mut Address, value: &Expression, factor: i64, depth: usize) {
        let signed = |value: &Expression| value.constant().map(|word| i64::from(word.cast_signed()));
        let times = |by: Option<i64>| {
            by.and_then(|by| by.checked_mul(factor))
                .filter(|it| (1..LARGEST_FACTOR).contains(it))
        };
        match value.shape() {
            (Kind::Literal(_), _) if let Some(number) = signed(value) => address.constant += number * factor,
            (Kind::Infix(Operator::Add), [left, right]) => {
                self.add(address, left, factor, depth);
                self.add(address, right, factor, depth);
            }
            (Kind::Infix(Operator::Subtract), [left, right]) if let Some(number) = signed(right) => {
                self.add(address, left, factor, depth);
                address.constant -= number * factor;
            }
            (Kind::Infix(Operator::Multiply), [plain, by] | [by, plain])
                if let Some(factor) = times(signed(by)) =>
            {
                self.add(address, plain, factor, depth)
            }
            (Kind::Infix(Operator::ShiftLeft), [plain, by])
                if let Some(factor) = times(by.constant().map(|by| 1 << (by & 31))) =>
            {
                self.add(address, plain, factor, depth)
            }
            (Kind::Convert, [source]) if source.ty.is_word() => self.add(address, source, factor, depth),
            (Kind::Swizzle([lane, ..]), [whole])
                if matches!(whole.kind, Kind::Infix(_)) && component(whole, lane) != *value =>
            {
                self.add(address, &component(whole, lane), factor, depth)
            }
            (_, _) => self.add_variable(address, value, factor, depth),
        }
    }

    /// Looks through a variable, if it was computed as a multiple.
    fn add_variable(&self, address: &mut Address, value: &Expression, factor: i64, depth: usize) {
        let Some((at, definition)) = self.definition_of(value).filter(|_| depth > 0) else {
            return address.terms.push((value.clone(), factor));
        };
        let mut inner = Address::default();
        self.add(&mut inner, &definition, 1, depth - 1);
        let divisor = inner
            .terms
            .iter()
            .fold(0, |divisor, &(_, factor)| greatest_divisor(divisor, factor));
        let is_scaled = inner
            .terms
            .iter()
            .any(|&(_, own)| own > 1 && own * factor < LARGEST_FACTOR);
        // Where the instruction points at no variable, what was added to the index tells which one it is.
        let picks_variable = inner.constant > 0 && address.hint == 0;
        if (is_scaled || picks_variable)
            && inner
                .terms
                .iter()
                .all(|(term, _)| term.size() <= LARGEST && self.is_unchanged_since(term, at))
        {
            address.constant += inner.constant * factor;
            address
                .terms
                .extend(inner.terms.into_iter().map(|(term, own)| (term, own * factor)));
        } else if is_scaled && divisor > 1 || picks_variable && divisor == 1 {
            // The index cannot be named any more, but the division is exact.
            let rest = if picks_variable {
                inner.constant
            } else {
                inner.constant.rem_euclid(divisor)
            };
            let multiple = build::infix(
                Operator::Subtract,
                value.clone(),
                build::constant(value.ty, rest as u32),
            );
            address.constant += rest * factor;
            address.terms.push((
                build::infix(
                    Operator::Divide,
                    multiple,
                    build::constant(value.ty, divisor as u32),
                ),
                divisor * factor,
            ));
        } else {
            address.terms.push((value.clone(), factor));
        }
    }

    /// Where a scalar that is part of a variable got its one value, and that value.
    fn definition_of(&self, value: &Expression) -> Option<(usize, Expression)> {
        let (whole, lanes) = build::picks(value);
        let Kind::Local(local) = whole.kind else {
            return None;
        };
        let at = self.known.get(local.0.checked_sub(self.first_local)?)?.set_at;
        let Statement::Define(defined, definition) = self.body.get(at)? else {
            return None;
        };
        (*defined == local && self.module.locals[local].storage == Storage::Fixed)
            .then(|| (at, component(definition, lanes[0])))
    }

    fn is_unchanged_since(&self, value: &Expression, at: usize) -> bool {
        !value.has(&|part| match part.shape() {
            (Kind::Local(local), _) if self.module.locals[local].storage != Storage::Fixed => {
                self.straight_since > at
                    || self
                        .known
                        .get(local.0 - self.first_local)
                        .is_none_or(|known| known.set_at > at)
            }
            (kind, _) => matches!(kind, Kind::Memory(_)) || part.needs_neighbours(),
        })
    }
}
