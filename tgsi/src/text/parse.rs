//! Modern text into a program: the loop over items, immediates and properties.

use nom::{Parser, sequence::terminated};
use shader_common::Limits;

use super::{
    declaration::declaration,
    instruction::instruction,
    lex::{
        Input, Parsed, Problem, after, failure, name, name_or_number, refusal, skip_space, split_word, symbol,
    },
    number::{float_bits, integer, integer_bits},
    source::Source,
};
use crate::{Error, ErrorKind, Immediate, ImmediateType, Item, Primitive, Program, Property, PropertyName};

impl Program {
    /// Replaces the program by the one in `text`, reusing its buffers.
    ///
    /// Removed opcodes are kept as they are. On failure the program is left empty.
    pub fn parse_text(&mut self, text: &str, limits: &Limits) -> Result<(), Error> {
        self.clear();
        let source = Source::new(text, limits)?;
        if source.header.version.is_some() {
            return Err(ErrorKind::Malformed(
                "this is the text of the 2009 format; `Program::load` upgrades it",
            )
            .into());
        }
        self.parse_source(source)
    }

    pub(crate) fn parse_source(&mut self, mut source: Source<'_>) -> Result<(), Error> {
        self.processor = source.header.processor;
        source
            .each_item(|input, source| item(input, source, self))
            .inspect_err(|_| self.clear())
    }
}

#[inline]
fn item<'a>(input: Input<'a>, source: &mut Source<'a>, program: &mut Program) -> Parsed<'a, ()> {
    let (input, ()) = instruction_number(input)?;
    let location = source.locate(input);
    let (rest, word) = split_word(input);
    let (rest, item) = if word.eq_ignore_ascii_case(b"DCL") {
        declaration(rest, program.processor).map(|(rest, item)| (rest, Item::Declaration(item)))?
    } else if word.eq_ignore_ascii_case(b"IMM") {
        immediate(rest, program.immediates().len()).map(|(rest, item)| (rest, Item::Immediate(item)))?
    } else if word.eq_ignore_ascii_case(b"PROPERTY") {
        property.map(Item::Property).parse(rest)?
    } else {
        let (rest, op) = instruction(input, word, rest, program)?;
        source
            .budget
            .instruction(op.opcode)
            .map_err(|limit| refusal(input, limit))?;
        program.close_instruction(op, location);
        return Ok((rest, ()));
    };
    source.budget.item(&item).map_err(|limit| refusal(input, limit))?;
    program.push(item, location);
    Ok((rest, ()))
}

/// Skips an optional `12:` and the white space after it. As in Mesa, the number means nothing.
#[inline]
pub(crate) fn instruction_number(input: Input<'_>) -> Parsed<'_, ()> {
    if !input.first().is_some_and(u8::is_ascii_digit) {
        return Ok((input, ()));
    }
    let (rest, _) = terminated(integer::<u32>("an instruction's number"), symbol("`:`")).parse(input)?;
    Ok((skip_space(rest), ()))
}

/// What follows `IMM`, which is to be the immediate with this number.
pub(crate) fn immediate(mut input: Input<'_>, number: usize) -> Parsed<'_, Immediate> {
    if let Some(inside) = after(input, b'[') {
        let (rest, stated) =
            terminated(integer::<usize>("an immediate's number"), symbol("`]`")).parse(inside)?;
        if stated != number {
            let found = format!("IMM[{stated}] where IMM[{number}] is due");
            return Err(refusal(
                inside,
                ErrorKind::Expected {
                    expected: "immediates in order",
                    found,
                },
            ));
        }
        input = rest;
    }
    let (mut rest, kind) = terminated(
        name("an immediate type", name_or_number!(ImmediateType)),
        symbol("`{`"),
    )
    .parse(input)?;
    let (mut words, mut count) = ([0; 4], 0);
    loop {
        let bits = 32 * kind.words() as u32;
        let (more, value) = match kind {
            ImmediateType::FLT32 | ImmediateType::FLT64 => float_bits(rest, bits)?,
            _ => integer_bits(rest, bits)?,
        };
        words[count..][..kind.words()].copy_from_slice(&[value as u32, (value >> 32) as u32][..kind.words()]);
        count += kind.words();
        match (after(more, b','), after(more, b'}')) {
            (Some(more), _) if count < words.len() => rest = more,
            (_, Some(more)) => {
                return Ok((
                    more,
                    Immediate::new(kind, &words[..count]).map_err(|kind| refusal(input, kind))?,
                ));
            }
            _ => {
                return Err(failure(
                    more,
                    Problem::Expected(if count < words.len() { "`,` or `}`" } else { "`}`" }),
                ));
            }
        }
    }
}

fn property(input: Input<'_>) -> Parsed<'_, Property> {
    let renamed = |word: &str| {
        word.eq_ignore_ascii_case("MUL_ZERO_WINS")
            .then_some(PropertyName::LEGACY_MATH_RULES)
    };
    let (input, property) = name("a property", |word| {
        name_or_number!(PropertyName)(word).or_else(|| renamed(word))
    })(input)?;
    let (rest, value) = if skip_space(input).first().is_some_and(u8::is_ascii_alphabetic) {
        // No property has more named values than there are primitives.
        let values = || 0..Primitive::KNOWN.len() as u32;
        let spells = |word: &str, value| {
            property
                .value_name(value)
                .is_some_and(|name| name.eq_ignore_ascii_case(word))
        };
        name("a value of this property", |word| {
            values().find(|&value| spells(word, value))
        })(input)?
    } else {
        integer_bits(input, 32).map(|(rest, value)| (rest, value as u32))?
    };
    Ok((
        rest,
        Property {
            name: property,
            value,
        },
    ))
}
