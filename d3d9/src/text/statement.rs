//! The grammar of instructions, and of the two directives that hold what has no mnemonic.

use nom::character::complete::hex_digit0;

use super::{
    lex::{self, Parsed, expected, failure},
    operand,
};
use crate::{
    Comparison, Data, Destination, ErrorKind, File, Instruction, Opcode, Semantic, Shift, TextureType, Usage,
    Version, instruction::operand_count, shader::write_comment,
};

pub(super) const WORDS: &str = ".words";
pub(super) const COMMENT: &str = ".comment";

/// Appends the tokens of the statement that `input` starts with.
pub(super) fn assemble<'a>(input: &'a str, version: Version, out: &mut Vec<u8>) -> Parsed<'a, ()> {
    if let Some(rest) = input.strip_prefix(WORDS) {
        return words(lex::skip_space(rest), out);
    }
    let (rest, written) = if let Some(rest) = input.strip_prefix(COMMENT) {
        let digits = rest.trim_start_matches(' ');
        let (rest, data) = lex::required("hex digits", hex_digit0, digits)?;
        let data = hex::decode(data).map_err(|_| expected("pairs of hex digits", digits))?;
        (rest, write_comment(&data, out))
    } else {
        let (rest, instruction) = instruction(input, version)?;
        (rest, instruction.encode(version, out))
    };
    written.map_err(|kind| failure(input, kind))?;
    Ok((rest, ()))
}

fn words<'a>(mut input: &'a str, out: &mut Vec<u8>) -> Parsed<'a, ()> {
    loop {
        let (rest, word) = lex::unsigned(input)?;
        out.extend(word.to_le_bytes());
        match lex::after(',', rest) {
            Some(next) => input = next,
            None => return Ok((rest, ())),
        }
    }
}

fn opcode_named(name: &str, compares: bool) -> Option<Opcode> {
    let is_it =
        |opcode: &Opcode| opcode.info().name.eq_ignore_ascii_case(name) && opcode.compares() == compares;
    Opcode::ALL.iter().copied().find(is_it)
}

pub(super) fn starts_like_code(line: &str) -> bool {
    let name = line.split(|c: char| !c.is_ascii_alphanumeric()).next();
    name.is_some_and(|name| opcode_named(name, false).is_some())
}

/// `texcoord3`, whose index may be left out.
fn semantic(name: &str) -> Option<Semantic> {
    let (usage, index) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let usage = Usage::ALL
        .iter()
        .find(|known| known.name().eq_ignore_ascii_case(usage))?;
    let index = if index.is_empty() {
        0
    } else {
        index.parse().ok().filter(|&index| index < 16)?
    };
    Some(Semantic::new(*usage, index))
}

/// An instruction with what its first word says, and the modifiers that are left for its destination.
fn mnemonic(word: &str) -> Option<(Instruction, impl Iterator<Item = &str>)> {
    let mut parts = word.split('_').peekable();
    let name = parts.next()?;
    let named = |part: &&str| {
        Comparison::ALL
            .iter()
            .find(|it| it.name().eq_ignore_ascii_case(part))
    };
    let comparison = parts.peek().and_then(named);
    let mut instruction = Instruction::new(opcode_named(name, comparison.is_some())?);

    let declared = |part: &&str| {
        TextureType::from_name(part)
            .map(Data::Texture)
            .or_else(|| semantic(part).map(Data::Semantic))
    };
    let data = match instruction.opcode {
        Opcode::Dcl => parts.peek().and_then(declared),
        _ => comparison.copied().map(Data::Comparison),
    };
    if let Some(data) = data {
        instruction.data = data;
        parts.next();
    }
    // Microsoft's pages write `break_pred`, `if_pred` and `callnz_pred`.
    if matches!(instruction.opcode, Opcode::Break | Opcode::If | Opcode::CallNz) {
        parts.next_if(|part| part.eq_ignore_ascii_case("pred"));
    }
    Some((instruction, parts))
}

/// Applies one modifier. It gives `None` for one that is unknown or repeated.
fn modify(destination: &mut Destination, name: &str) -> Option<()> {
    let flags = [
        ("sat", &mut destination.saturate),
        ("pp", &mut destination.partial_precision),
        ("centroid", &mut destination.centroid),
    ];
    let was_unset = match flags
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
    {
        Some((_, flag)) => !std::mem::replace(flag, true),
        None => {
            let shift = Shift::from_name(name).filter(|&shift| shift != Shift::NONE)?;
            std::mem::replace(&mut destination.shift, shift) == Shift::NONE
        }
    };
    was_unset.then_some(())
}

fn instruction(input: &str, version: Version) -> Parsed<'_, Instruction> {
    let coissued = lex::after('+', input);
    let mut start = coissued.unwrap_or(input);
    let mut predicate = None;
    if let Some(inside) = lex::after('(', start) {
        let (rest, source) = operand::source(inside)?;
        start = lex::skip_space(lex::symbol(')', "`)`", rest)?.0);
        predicate = Some(source);
    }

    let (rest, word) = lex::word("an instruction", start)?;
    let (mut instruction, mut modifiers) = mnemonic(word).ok_or_else(|| expected("an instruction", start))?;
    instruction.coissue = coissued.is_some();
    instruction.predicate = predicate;
    // fxc prints `breakp p0.x` as `break p0.x`.
    if instruction.opcode == Opcode::Break && operand::source(lex::skip_space(rest)).is_ok() {
        instruction.opcode = Opcode::BreakP;
    }

    let (rest, count) = operands(rest, &mut instruction, version)?;
    let opcode = instruction.opcode;
    let expected_count = operand_count(opcode, version);
    let has_sources_enough =
        !opcode.is_declaration() && opcode.takes_sources(instruction.sources.len(), version.model);
    if lex::after(',', rest).is_some() || count != expected_count && !has_sources_enough {
        return Err(failure(
            start,
            ErrorKind::OperandCount {
                opcode,
                expected: expected_count,
            },
        ));
    }
    if modifiers
        .try_for_each(|name| modify(instruction.destination.as_mut()?, name))
        .is_none()
    {
        return Err(expected(
            "an instruction with known modifiers, each at most once",
            start,
        ));
    }

    if let (Opcode::Dcl, Data::None, Some(declared)) = (opcode, instruction.data, instruction.destination) {
        instruction.data = match declared.register.file {
            File::Sampler => Data::Texture(TextureType::UNKNOWN),
            _ => Data::Semantic(Semantic::POSITION),
        };
    }
    Ok((rest, instruction))
}

/// Reads operands for as long as commas join them and the opcode can have more. Gives their count.
fn operands<'a>(input: &'a str, instruction: &mut Instruction, version: Version) -> Parsed<'a, u8> {
    let opcode = instruction.opcode;
    let most = if opcode == Opcode::SinCos {
        4
    } else {
        operand_count(opcode, version)
    };
    let mut values = [0; 4];
    let mut rest = input;
    for position in 0..most {
        let next = if position == 0 {
            Some(lex::skip_space(rest))
        } else {
            lex::after(',', rest)
        };
        let Some(next) = next else {
            return Ok((rest, position));
        };
        if position == 0 && opcode.info().has_destination {
            let (after, destination) = operand::destination(next)?;
            (rest, instruction.destination) = (after, Some(destination));
        } else if opcode == Opcode::DefB {
            (rest, instruction.data) = boolean(next)?;
        } else if opcode.is_declaration() {
            let value = if opcode == Opcode::Def {
                lex::float
            } else {
                lex::integer
            };
            (rest, values[usize::from(position) - 1]) = value(next)?;
            instruction.data = Data::Vector(values);
        } else {
            let (after, source) = operand::source(next)?;
            instruction.sources.push(source);
            rest = after;
        }
    }
    Ok((rest, most))
}

fn boolean(input: &str) -> Parsed<'_, Data> {
    const WHAT: &str = "`true` or `false`";
    let (rest, word) = lex::word(WHAT, input)?;
    let value = word
        .to_ascii_lowercase()
        .parse()
        .map_err(|_| expected(WHAT, input))?;
    Ok((rest, Data::Boolean(value)))
}
