//! An instruction and its operands. This is the hot path, so it looks ahead and never backtracks.

use nom::{
    Parser,
    sequence::{delimited, terminated},
};

use super::{
    declaration::{array_number, target},
    lex::{
        Input, Parsed, Problem, after, after_keyword, failure, name, name_or_number, refusal, skip_blanks,
        skip_space, split_word, strip_suffix, symbol,
    },
    number::integer,
};
use crate::{
    Dst, File, Index, Indirect, Lane, Mask, Memory, Opcode, OpcodeInfo, Operation, PipeFormat, Program,
    Register, Src, Swizzle, Target, TextureOffset, Trailer,
};

const MOST_OFFSETS: usize = 4;

/// Pushes the operands of the instruction at `start`, whose first word is `mnemonic`; `input` follows that.
#[inline]
pub(super) fn instruction<'a>(
    start: Input<'a>,
    mnemonic: &[u8],
    mut input: Input<'a>,
    program: &mut Program,
) -> Parsed<'a, Operation> {
    let (mut op, info) = operation(mnemonic).ok_or_else(|| failure(start, Problem::Unknown("an opcode")))?;
    let wrong_count = || refusal(start, info.operand_count_error());
    let count = info.dst.len() + info.src.len();
    if op.opcode.takes_stream() && !starts_operand(input) {
        return Ok((input, op));
    }
    for position in 0..count {
        if position > 0 {
            input = after(input, b',').ok_or_else(|| match skip_blanks(input) {
                [] | [b'\r' | b'\n', ..] => wrong_count(),
                _ => failure(input, Problem::Expected("`,`")),
            })?;
        }
        input = if position < info.dst.len() {
            dst(input).map(|(rest, dst)| (rest, program.dst.push(dst)))?.0
        } else {
            src(input).map(|(rest, src)| (rest, program.src.push(src)))?.0
        };
    }
    if info.trailer != Trailer::Nothing {
        (input, ()) = trailer(input, info.trailer, &mut op, &mut program.offsets)?;
    }
    if after(input, b',').is_some() || count == 0 && starts_operand(input) {
        return Err(wrong_count());
    }
    Ok((input, op))
}

#[inline]
fn operation(mnemonic: &[u8]) -> Option<(Operation, &'static OpcodeInfo)> {
    if let Some((opcode, info)) = Opcode::look_up(mnemonic) {
        return Some((opcode.into(), info));
    }
    let without_precise = strip_suffix(mnemonic, "_PRECISE");
    let stem = without_precise.unwrap_or(mnemonic);
    let without_saturate = strip_suffix(stem, "_SAT");
    let (opcode, info) = Opcode::look_up(without_saturate.unwrap_or(stem))?;
    Some((
        Operation {
            saturate: without_saturate.is_some(),
            precise: without_precise.is_some(),
            ..opcode.into()
        },
        info,
    ))
}

/// Whether an operand comes next on this line.
fn starts_operand(input: Input<'_>) -> bool {
    match skip_blanks(input) {
        [b'-' | b'|', ..] => true,
        next @ [b'A'..=b'Z' | b'a'..=b'z', ..] => file(next).is_ok(),
        _ => false,
    }
}

fn trailer<'a>(
    mut input: Input<'a>,
    trailer: Trailer,
    op: &mut Operation,
    offsets: &mut Vec<TextureOffset>,
) -> Parsed<'a, ()> {
    match trailer {
        Trailer::Nothing => {}
        Trailer::Label => (input, op.label) = label(input)?,
        Trailer::Memory | Trailer::OptionalMemory => {
            while let Some(rest) = after(input, b',') {
                (input, ()) = memory_attribute(rest, op.memory.get_or_insert_default())?;
            }
        }
        Trailer::Target | Trailer::TargetAndMemory | Trailer::Offsets => {
            if trailer != Trailer::Offsets {
                let rest = after(input, b',')
                    .ok_or_else(|| failure(input, Problem::Expected("`,` and a texture target")))?;
                (input, op.texture) = target.map(|target| Some(target.into())).parse(rest)?;
            }
            for _ in 0..MOST_OFFSETS {
                let Some(rest) = after(input, b',') else { break };
                input = offset(rest).map(|(rest, offset)| (rest, offsets.push(offset)))?.0;
            }
        }
    }
    Ok((input, ()))
}

/// An optional `:12`. Tokens have 24 bits for it.
pub(crate) fn label(input: Input<'_>) -> Parsed<'_, Option<u32>> {
    let Some(number) = after(input, b':') else {
        return Ok((input, None));
    };
    match integer("a label")(number)? {
        (rest, label @ ..0x100_0000) => Ok((rest, Some(label))),
        _ => Err(failure(number, Problem::OutOfRange("a label"))),
    }
}

fn memory_attribute<'a>(input: Input<'a>, memory: &mut Memory) -> Parsed<'a, ()> {
    for (keyword, flag) in memory.qualifiers() {
        if let Some(rest) = after_keyword(input, keyword) {
            *flag = true;
            return Ok((rest, ()));
        }
    }
    let rest;
    if let Ok((rest, target)) = name("a texture target", Target::from_name)(input) {
        memory.target = target;
        return Ok((rest, ()));
    }
    (rest, memory.format) = name("a qualifier, target or format", name_or_number!(PipeFormat))(input)?;
    Ok((rest, ()))
}

fn offset(input: Input<'_>) -> Parsed<'_, TextureOffset> {
    let (input, (file, index)) = plain_register(input)?;
    let Some(letters) = after(input, b'.') else {
        return Ok((
            input,
            TextureOffset {
                file,
                index,
                lanes: [Lane::X, Lane::Y, Lane::Z],
            },
        ));
    };
    let (rest, word) = split_word(skip_space(letters));
    if let &[x, y, z] = word
        && let [Some(x), Some(y), Some(z)] = [x, y, z].map(Lane::from_letter)
    {
        return Ok((
            rest,
            TextureOffset {
                file,
                index,
                lanes: [x, y, z],
            },
        ));
    }
    Err(failure(letters, Problem::Expected("three of x, y, z and w")))
}

#[inline]
fn dst(input: Input<'_>) -> Parsed<'_, Dst> {
    let (input, register) = register(input)?;
    let (input, mask) = write_mask(input)?;
    Ok((input, Dst { register, mask }))
}

/// An optional mask. A dot alone is the empty one, as Mesa prints it.
#[inline]
pub(crate) fn write_mask(input: Input<'_>) -> Parsed<'_, Mask> {
    let Some(letters) = after(input, b'.') else {
        return Ok((input, Mask::ALL));
    };
    let (rest, word) = split_word(skip_blanks(letters));
    let mask =
        Mask::from_letters(word).ok_or_else(|| failure(letters, Problem::Expected("lanes in xyzw order")))?;
    Ok((rest, mask))
}

#[inline]
fn src(input: Input<'_>) -> Parsed<'_, Src> {
    let input = skip_space(input);
    let (negate, input) = after(input, b'-').map_or((false, input), |rest| (true, rest));
    let (absolute, input) = after(input, b'|').map_or((false, input), |rest| (true, rest));
    let (mut input, register) = register(input)?;
    let mut swizzle = Swizzle::IDENTITY;
    if let Some(letters) = after(input, b'.') {
        let (rest, word) = split_word(skip_space(letters));
        swizzle = Swizzle::from_letters(word)
            .ok_or_else(|| failure(letters, Problem::Expected("four of x, y, z and w")))?;
        input = rest;
    }
    if absolute {
        (input, ()) = symbol("`|`")(input)?;
    }
    Ok((
        input,
        Src {
            register,
            swizzle,
            absolute,
            negate,
        },
    ))
}

#[inline(always)]
pub(super) fn file(input: Input<'_>) -> Parsed<'_, File> {
    Ok(match skip_space(input) {
        [b'T', b'E', b'M', b'P', rest @ ..] if rest.starts_with(b"[") => (rest, File::TEMP),
        [b'I', b'M', b'M', rest @ ..] if rest.starts_with(b"[") => (rest, File::IMM),
        [b'I', b'N', rest @ ..] if rest.starts_with(b"[") => (rest, File::IN),
        [b'O', b'U', b'T', rest @ ..] if rest.starts_with(b"[") => (rest, File::OUT),
        [b'C', b'O', b'N', b'S', b'T', rest @ ..] if rest.starts_with(b"[") => (rest, File::CONST),
        _ => return any_file(input),
    })
}

#[inline(never)]
fn any_file(input: Input<'_>) -> Parsed<'_, File> {
    name("a register file", File::from_name)(input)
}

#[inline(always)]
fn register(input: Input<'_>) -> Parsed<'_, Register> {
    let (input, file) = file(input)?;
    let (input, first) = bracket(input)?;
    if after(input, b'[').is_none() {
        return Ok((
            input,
            Register {
                file,
                index: first.index,
                indirect: first.indirect,
                dimension: None,
            },
        ));
    }
    let (input, Index { index, indirect }) = bracket(input)?;
    Ok((
        input,
        Register {
            file,
            index,
            indirect,
            dimension: Some(first),
        },
    ))
}

#[inline(always)]
fn bracket(input: Input<'_>) -> Parsed<'_, Index> {
    let digit = |byte: &u8| i16::from(byte - b'0');
    match input {
        [b'[', ones @ b'0'..=b'9', b']', rest @ ..] => Ok((
            rest,
            Index {
                index: digit(ones),
                indirect: None,
            },
        )),
        [b'[', tens @ b'0'..=b'9', ones @ b'0'..=b'9', b']', rest @ ..] => Ok((
            rest,
            Index {
                index: digit(tens) * 10 + digit(ones),
                indirect: None,
            },
        )),
        _ => any_bracket(input),
    }
}

/// `[12]`, or `[ADDR[0].x+12](array)` where the lane, the offset and the array are optional.
#[inline(never)]
fn any_bracket(input: Input<'_>) -> Parsed<'_, Index> {
    let (input, ()) = symbol("`[`")(input)?;
    if !skip_space(input).first().is_some_and(u8::is_ascii_alphabetic) {
        return terminated(register_number, symbol("`]`"))
            .map(|index| Index {
                index,
                indirect: None,
            })
            .parse(input);
    }
    let (input, (file, address)) = plain_register(input)?;
    let (input, (lane, index)) = lane_and_offset(input)?;
    let (input, array) = after(input, b'(').map_or(Ok((input, 0)), array_number)?;
    Ok((
        input,
        Index {
            index,
            indirect: Some(Indirect {
                file,
                index: address,
                lane,
                array,
            }),
        },
    ))
}

/// The `.x+12]` that ends an indirect index.
pub(crate) fn lane_and_offset(input: Input<'_>) -> Parsed<'_, (Lane, i16)> {
    let lane = name("a lane", |word| {
        if let &[letter] = word.as_bytes() {
            Lane::from_letter(letter)
        } else {
            None
        }
    });
    let (input, lane) = after(input, b'.').map_or(Ok((input, Lane::X)), lane)?;
    let has_offset = matches!(skip_space(input), [b'+' | b'-', ..]);
    let (input, offset) = if has_offset {
        register_number(input)?
    } else {
        (input, 0)
    };
    symbol("`]`").map(|()| (lane, offset)).parse(input)
}

fn plain_register(input: Input<'_>) -> Parsed<'_, (File, i16)> {
    (file, delimited(symbol("`[`"), register_number, symbol("`]`"))).parse(input)
}

pub(crate) fn register_number(input: Input<'_>) -> Parsed<'_, i16> {
    integer("a register's number")(input)
}
