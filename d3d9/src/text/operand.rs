//! The grammar of sources and destinations.

use arrayvec::ArrayVec;
use nom::{
    Parser,
    character::complete::{alpha1, u16 as number},
    combinator::opt,
};

use super::lex::{self, Parsed, expected};
use crate::{Address, Destination, File, Mask, Register, Source, SourceModifier, Swizzle};

/// `r3` or `oPos`. Before a bracket the number may be left out.
fn register(input: &str) -> Parsed<'_, Register> {
    let (rest, (name, number)) = lex::required("a register", (alpha1, opt(number)), input)?;
    let file = File::ALL
        .iter()
        .find(|file| file.name().eq_ignore_ascii_case(name));
    match (file, number) {
        (Some(&file), None) if file.only_number().is_some() || lex::after('[', rest).is_some() => {
            Ok((rest, Register::new(file, 0)))
        }
        (Some(&file), Some(number)) if file.only_number().is_none() => {
            Ok((rest, Register::new(file, number)))
        }
        _ => Err(expected("a register", input)),
    }
}

/// The lanes after a dot, if there is one, with `rgba` read as `xyzw`.
fn letters<'a>(what: &'static str, input: &'a str) -> Parsed<'a, Option<ArrayVec<u8, 4>>> {
    let Some(start) = input.strip_prefix('.') else {
        return Ok((input, None));
    };
    let (rest, name) = lex::required(
        what,
        alpha1.map_opt(|name: &str| (name.len() <= 4).then_some(name)),
        start,
    )?;
    let renamed = |letter: u8| {
        let color = b"rgba"
            .iter()
            .position(|known| known.eq_ignore_ascii_case(&letter));
        color.map_or(letter, |lane| b"xyzw"[lane])
    };
    Ok((rest, Some(name.bytes().map(renamed).collect())))
}

/// A short swizzle repeats its last letter.
fn swizzle(input: &str) -> Parsed<'_, Swizzle> {
    const WHAT: &str = "a swizzle";
    let (rest, letters) = letters(WHAT, input)?;
    let padded =
        |letters: ArrayVec<u8, 4>| [0, 1, 2, 3].map(|position| letters[position.min(letters.len() - 1)]);
    let swizzle = letters.map_or(Some(Swizzle::IDENTITY), |it| Swizzle::from_letters(&padded(it)));
    Ok((rest, swizzle.ok_or_else(|| expected(WHAT, &input[1..]))?))
}

fn mask(input: &str) -> Parsed<'_, Mask> {
    const WHAT: &str = "a write mask, with its lanes in order";
    let (rest, letters) = letters(WHAT, input)?;
    let mask = letters.map_or(Some(Mask::ALL), |it| Mask::from_letters(&it));
    Ok((rest, mask.ok_or_else(|| expected(WHAT, &input[1..]))?))
}

/// `[a0.x + 2]`: a sum of numbers, which go to the register, and of at most one address.
fn index<'a>(input: &'a str, base: &mut Register) -> Parsed<'a, Option<Address>> {
    let Some(mut rest) = lex::after('[', input) else {
        return Ok((input, None));
    };
    let mut address = None;
    loop {
        let term = rest;
        if address.is_some() || term.starts_with(|c: char| c.is_ascii_digit()) {
            let sum = number.map_opt(|offset| base.number.checked_add(offset));
            (rest, base.number) = lex::required("a register's number", sum, term)?;
        } else {
            let (after, register) = register(term)?;
            let (after, swizzle) = swizzle(after)?;
            (rest, address) = (after, Some(Address { register, swizzle }));
        }
        match lex::after('+', rest) {
            Some(next) => rest = next,
            None => return Ok((lex::symbol(']', "`+` or `]`", rest)?.0, address)),
        }
    }
}

/// Tools disagree on whether `_abs` comes before or after an index and a swizzle.
fn suffix<'a>(input: &'a str, found: &mut &'a str) -> &'a str {
    if !found.is_empty() || !input.starts_with('_') {
        return input;
    }
    let (word, rest) = input.split_at(input.find(|c| !lex::is_word_char(c)).unwrap_or(input.len()));
    *found = word;
    rest
}

fn prefix(input: &str) -> (&str, &'static str) {
    let complement = input.strip_prefix('1').and_then(|rest| lex::after('-', rest));
    let prefixes = [
        (complement, "1-"),
        (lex::after('-', input), "-"),
        (lex::after('!', input), "!"),
    ];
    let found = prefixes
        .into_iter()
        .find_map(|(rest, prefix)| Some((rest?, prefix)));
    found.unwrap_or((input, ""))
}

pub(super) fn source(input: &str) -> Parsed<'_, Source> {
    let (rest, prefix) = prefix(input);
    let mut written = "";
    let (rest, mut register) = register(rest)?;
    let (rest, address) = index(suffix(rest, &mut written), &mut register)?;
    let (rest, swizzle) = swizzle(suffix(rest, &mut written))?;
    let rest = suffix(rest, &mut written);

    let aliases = [("_db", "_dz"), ("_da", "_dw")];
    let alias = aliases
        .iter()
        .find(|(alias, _)| alias.eq_ignore_ascii_case(written));
    let written = alias.map_or(written, |(_, name)| name);
    let is_it = |(before, after): (&str, &str)| before == prefix && after.eq_ignore_ascii_case(written);
    let Some(&modifier) = SourceModifier::ALL
        .iter()
        .find(|modifier| is_it(modifier.affixes()))
    else {
        return Err(expected("a source with one known modifier", input));
    };
    Ok((
        rest,
        Source {
            register,
            address,
            swizzle,
            modifier,
        },
    ))
}

pub(super) fn destination(input: &str) -> Parsed<'_, Destination> {
    let (rest, mut register) = register(input)?;
    let (rest, address) = index(rest, &mut register)?;
    let (rest, mask) = mask(rest)?;
    Ok((
        rest,
        Destination {
            address,
            mask,
            ..Destination::new(register)
        },
    ))
}
