//! The 2009 text, with the mnemonics of both the branch and Mesa 7.6.

use nom::{
    Parser,
    combinator::cond,
    sequence::{delimited, preceded, terminated},
};
use shader_common::Limits;

use super::{
    Address, Declaration, Dst, File, Index, Instruction, Item, Mnemonics, Modulate, Opcode, Processor,
    Program, Saturate, Selector, Src, Target, VERSION,
    token::{SrcExtMod, SrcExtSwz},
};
use crate::{
    Error, ErrorKind, ImmediateType, InterpolationMode, Lane, Mask, Semantic, SemanticName, Swizzle,
    text::{
        immediate, instruction_number, label, lane_and_offset,
        lex::{
            Input, Parsed, Problem, after, after_keyword, failure, name, refusal, skip_blanks, skip_space,
            split_word, strip_suffix, symbol,
        },
        range, register_number, semantic_index,
        source::Source,
        write_mask,
    },
};

impl Program {
    /// Parses text that starts with `FRAG1.1`, `VERT1.1` or `GEOM1.1`.
    pub fn from_text(text: &str, limits: &Limits) -> Result<Self, Error> {
        Self::from_source(Source::new(text, limits)?)
    }

    pub(crate) fn from_source(mut source: Source<'_>) -> Result<Self, Error> {
        let processor = Processor::from_name(source.header.processor.name())
            .filter(|_| source.header.version == Some((VERSION.major, VERSION.minor)))
            .ok_or(ErrorKind::Malformed(
                "the 2009 text must start with FRAG1.1, VERT1.1 or GEOM1.1",
            ))?;
        source.budget.weigh_for_legacy();
        let mut program = Self::new(processor, Vec::new());
        let (mut loops, mut immediates) = (Vec::new(), 0);
        source.each_item(|input, source| {
            let (input, ()) = instruction_number(input)?;
            let (rest, item) = if let Some(rest) = after_keyword(input, "DCL") {
                declaration.map(Item::Declaration).parse(rest)?
            } else if let Some(values) = after_keyword(input, "IMM") {
                let (rest, item) = immediate(values, immediates)?;
                if item.kind() != ImmediateType::FLT32 {
                    return Err(failure(values, Problem::Expected("FLT32")));
                }
                immediates += 1;
                (rest, Item::Immediate(item))
            } else {
                instruction(input, &mut loops).map(|(rest, item)| (rest, Item::Instruction(item)))?
            };
            program
                .push(item, source.locate(input), &mut source.budget)
                .map_err(|limit| refusal(input, limit))?;
            Ok((rest, ()))
        })?;
        Ok(program)
    }
}

fn file(input: Input<'_>) -> Parsed<'_, File> {
    name("a register file", File::from_name)(input)
}

fn declaration(input: Input<'_>) -> Parsed<'_, Declaration> {
    let (mut input, (file, range, mask)) = (file, range, write_mask).parse(input)?;
    let mut item = Declaration {
        file,
        first: *range.start(),
        last: *range.end(),
        mask,
        ..Declaration::default()
    };
    while let Some(attribute) = after(input, b',') {
        let (rest, word) = split_word(skip_space(attribute));
        let word = str::from_utf8(word).unwrap_or_default();
        input = rest;
        if let Some(name) = SemanticName::from_name(word).filter(|_| item.semantic.is_none()) {
            (input, item.semantic) = semantic_index
                .map(|index| Some(Semantic::new(name, index)))
                .parse(rest)?;
        } else if let Some(mode) = InterpolationMode::from_name(word) {
            item.interpolation = mode;
        } else if word.eq_ignore_ascii_case("CENTROID") {
            item.centroid = true;
        } else if word.eq_ignore_ascii_case("INVARIANT") {
            item.invariant = true;
        } else {
            return Err(failure(attribute, Problem::Unknown("a semantic or attribute")));
        }
    }
    Ok((input, item))
}

/// `ENDLOOP` ends a counted loop on the branch and a plain one in 7.6, so the open loops decide.
fn operation(word: &str, loops: &[Opcode]) -> Option<(Opcode, Saturate)> {
    let suffixes = [
        ("_SATNV", Saturate::SATNV),
        ("_SAT", Saturate::SAT),
        ("", Saturate::NONE),
    ];
    let (stem, saturate) = suffixes
        .into_iter()
        .find_map(|(suffix, saturate)| Some((strip_suffix(word.as_bytes(), suffix)?, saturate)))?;
    let in_set = |set| {
        let matches = |opcode: &&Opcode| {
            opcode
                .mnemonic(set)
                .is_some_and(|name| name.as_bytes().eq_ignore_ascii_case(stem))
        };
        Opcode::KNOWN.iter().find(matches).copied()
    };
    match in_set(Mnemonics::Gallium01).or_else(|| in_set(Mnemonics::Mesa76))? {
        Opcode::ENDLOOP if loops.last() == Some(&Opcode::BGNLOOP2) => Some((Opcode::ENDLOOP2, saturate)),
        opcode => Some((opcode, saturate)),
    }
}

fn instruction<'a>(start: Input<'a>, loops: &mut Vec<Opcode>) -> Parsed<'a, Instruction> {
    let (mut input, (opcode, saturate)) = name("an opcode", |word| operation(word, loops))(start)?;
    match opcode {
        Opcode::LOOP | Opcode::BGNLOOP2 => loops.push(opcode),
        Opcode::ENDLOOP | Opcode::ENDLOOP2 => loops.truncate(loops.len().saturating_sub(1)),
        _ => {}
    }
    let mut item = Instruction {
        opcode,
        saturate,
        ..Instruction::default()
    };
    let (dsts, srcs) = opcode.operand_counts().unwrap_or_default();
    item.dst.reserve_exact(dsts);
    item.src.reserve_exact(srcs);
    let wrong_count = || {
        refusal(
            start,
            ErrorKind::OperandCount {
                opcode: opcode.name().unwrap_or_default(),
                dst: dsts,
                src: srcs,
            },
        )
    };
    for position in 0..dsts + srcs {
        if position > 0 {
            input = after(input, b',').ok_or_else(|| match skip_blanks(input) {
                [] | [b'\r' | b'\n', ..] => wrong_count(),
                _ => failure(input, Problem::Expected("`,`")),
            })?;
        }
        (input, ()) = if position < dsts {
            dst.map(|operand| item.dst.push(operand)).parse(input)?
        } else {
            src.map(|operand| item.src.push(operand)).parse(input)?
        };
    }
    if let Some(rest) = after(input, b',') {
        if !opcode
            .modern()
            .and_then(crate::Opcode::info)
            .is_some_and(|info| info.trailer == crate::Trailer::Target)
        {
            return Err(wrong_count());
        }
        (input, item.target) = name("a texture target", Target::from_name)(rest)?;
    }
    let (input, label) = label(input)?;
    Ok((
        input,
        Instruction {
            label: label.unwrap_or(0),
            ..item
        },
    ))
}

fn register(input: Input<'_>) -> Parsed<'_, (File, Index)> {
    let (input, own_file) = terminated(file, symbol("`[`")).parse(input)?;
    if !skip_space(input).first().is_some_and(u8::is_ascii_alphabetic) {
        let (input, index) = terminated(register_number, symbol("`]`")).parse(input)?;
        return Ok((
            input,
            (
                own_file,
                Index {
                    index,
                    indirect: None,
                },
            ),
        ));
    }
    let (input, (file, address, (lane, index))) = (
        file,
        delimited(symbol("`[`"), register_number, symbol("`]`")),
        lane_and_offset,
    )
        .parse(input)?;
    let indirect = Some(Address {
        file,
        index: address,
        swizzle: Swizzle::splat(lane as u8),
    });
    Ok((input, (own_file, Index { index, indirect })))
}

fn dst(input: Input<'_>) -> Parsed<'_, Dst> {
    let (input, (file, register)) = register(input)?;
    let factor = preceded(symbol("`_`"), name("a factor", Modulate::from_name));
    let (input, (modulate, mask)) = (cond(input.starts_with(b"_"), factor), write_mask).parse(input)?;
    Ok((
        input,
        Dst {
            file,
            register,
            mask,
            modulate: modulate.unwrap_or_default(),
            ..Dst::default()
        },
    ))
}

/// What follows these characters, with any white space between them.
fn after_all<'a>(input: Input<'a>, characters: &str) -> Option<Input<'a>> {
    characters.bytes().try_fold(input, after)
}

fn src(mut input: Input<'_>) -> Parsed<'_, Src> {
    let mut opens = |opener| after_all(input, opener).map(|rest| input = rest).is_some();
    // Mesa 7.6 also takes `-|x|` for `-(|x|)`.
    let (negate, short_form) = (opens("-("), opens("-|"));
    let modifiers = SrcExtMod {
        negate: negate != short_form,
        absolute: short_form || opens("|"),
        scale_2x: opens("2*("),
        bias: opens("("),
        complement: opens("1-("),
        ..SrcExtMod::default()
    };
    let mut item = Src {
        negate: opens("-"),
        ..Src::default()
    };
    (input, (item.file, item.register)) = register(input)?;
    (input, ()) = swizzles(input, &mut item)?;
    let closers = [
        (modifiers.complement, "`)`"),
        (modifiers.bias, "`)-.5`"),
        (modifiers.scale_2x, "`)`"),
        (modifiers.absolute, "`|`"),
        (negate, "`)`"),
    ];
    for (_, closer) in closers.into_iter().filter(|&(is_open, _)| is_open) {
        input = after_all(input, closer.trim_matches('`'))
            .ok_or_else(|| failure(input, Problem::Expected(closer)))?;
    }
    item.modifiers = (modifiers != SrcExtMod::default()).then_some(modifiers);
    Ok((input, item))
}

/// A plain swizzle, an extended one, both or neither.
fn swizzles<'a>(mut input: Input<'a>, item: &mut Src) -> Parsed<'a, ()> {
    if let Some((rest, word)) = after(input, b'.').map(|letters| split_word(skip_space(letters)))
        && let Some(swizzle) = Swizzle::from_letters(word)
    {
        (input, item.swizzle) = (rest, swizzle);
    }
    let Some(letters) = after(input, b'.') else {
        return Ok((input, ()));
    };
    let (mut selectors, mut negate) = ([Selector::X; 4], Mask::NONE);
    input = letters;
    for lane in Lane::XYZW {
        if let Some(rest) = after(input, b'-') {
            (input, negate) = (rest, negate | lane.into());
        }
        let next = skip_space(input).split_at_checked(1);
        (input, selectors[lane.index()]) = next
            .and_then(|(letter, rest)| Some((rest, Selector::from_name(str::from_utf8(letter).ok()?)?)))
            .ok_or_else(|| failure(letters, Problem::Expected("four of x, y, z, w, 0 and 1")))?;
    }
    let [x, y, z, w] = selectors;
    item.selectors = Some(SrcExtSwz {
        x,
        y,
        z,
        w,
        negate,
        ..SrcExtSwz::default()
    });
    Ok((input, ()))
}
