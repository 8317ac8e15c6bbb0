//! Decodes 2009 tokens. Instructions are walked by their flags, since writers disagreed on their sizes.

use nom::{
    Parser,
    combinator::cond,
    multi::{count, fill},
};
use shader_common::{Limits, Location};

use super::{
    Address, Declaration, Dst, Index, Instruction, Item, Program, Src, VERSION, kind,
    token::{AnyToken, DstExtCode, DstExtPred, InsnExtNv, InsnExtPredicate, SrcExtMod, SrcExtSwz},
    write,
};
use crate::{
    Error, ErrorKind, Immediate, Semantic,
    budget::Budget,
    token::stream::{self, DECLARATION, Decoded, IMMEDIATE, INSTRUCTION, Words, failure, word},
};

/// The version, the header and the processor.
const HEAD_WORDS: usize = 3;

impl Program {
    /// Reads little-endian tokens.
    pub fn from_tokens(bytes: &[u8], limits: &Limits) -> Result<Self, Error> {
        let mut budget = Budget::new(limits, bytes.len())?;
        budget.weigh_for_legacy();
        if word(bytes).is_ok_and(|(_, version)| VERSION.to_word() != Ok(version)) {
            return Err(ErrorKind::Malformed("these are not the tokens of TGSI 1.1").at(Location::byte(0)));
        }
        let stream = stream::split(bytes, 4)?;
        let processor = AnyToken {
            value: stream.processor,
        }
        .processor()
        .processor;
        if u32::from(processor.0) != stream.processor {
            return Err(ErrorKind::out_of_range("the processor", stream.processor).at(Location::byte(8)));
        }
        let mut program = Self::new(processor, Vec::new());
        let unusual = stream::read_items(
            stream.body,
            HEAD_WORDS,
            &mut budget,
            |input, location, budget, usual| {
                let (rest, item) = item(input)?;
                if matches!(item, Item::Instruction(_)) && budget.instructions() == 0 {
                    let size = token(input)?.1.insn().size;
                    program.short_sizes = (usize::from(size) + 1) * 4 == input.len() - rest.len();
                }
                write::item(&item, program.short_sizes, usual).map_err(failure)?;
                program.push(item, location, budget).map_err(failure)?;
                Ok((rest, ()))
            },
        )?;
        program.verbatim = stream::Verbatim {
            items: unusual,
            trailing: stream.trailing,
            older_stage_order: false,
        };
        Ok(program)
    }
}

/// Whether the bytes start like 2009 tokens.
pub(crate) fn is_plausible(bytes: &[u8]) -> bool {
    let Ok((body, (version, (header, processor)))) = (word, stream::head).parse(bytes) else {
        return false;
    };
    let starts_well = || match item(body) {
        Ok((_, Item::Declaration(item))) => item.file != super::File::NULL && item.first <= item.last,
        other => other.is_ok(),
    };
    VERSION.to_word() == Ok(version)
        && header.header_size == 2
        && (processor as usize) < super::Processor::KNOWN.len()
        && (body.len() == header.body_size as usize * 4 || starts_well())
}

fn token(input: Words<'_>) -> Decoded<'_, AnyToken> {
    word.map(|value| AnyToken { value }).parse(input)
}

pub(super) fn item(input: Words<'_>) -> Decoded<'_, Item> {
    let (input, first) = token(input)?;
    match first.token().kind {
        DECLARATION => declaration(input, first),
        IMMEDIATE => immediate(input, first),
        INSTRUCTION => instruction(input, first),
        kind => Err(failure(ErrorKind::out_of_range("the type of a token", kind))),
    }
}

fn declaration(input: Words<'_>, first: AnyToken) -> Decoded<'_, Item> {
    let head = first.decl();
    let (input, (range, semantic)) = (
        token.map(AnyToken::decl_range),
        cond(head.semantic, token.map(AnyToken::decl_semantic)),
    )
        .parse(input)?;
    let declaration = Declaration {
        file: head.file,
        first: range.first,
        last: range.last,
        mask: head.usage_mask,
        semantic: semantic.map(|semantic| Semantic::new(semantic.name, semantic.index)),
        interpolation: head.interpolate,
        centroid: head.centroid,
        invariant: head.invariant,
    };
    Ok((input, Item::Declaration(declaration)))
}

fn immediate(input: Words<'_>, first: AnyToken) -> Decoded<'_, Item> {
    let (head, mut lanes) = (first.imm(), [0; 4]);
    let data = (head
        .size
        .checked_sub(1)
        .and_then(|count| lanes.get_mut(..count.into())))
    .ok_or_else(|| failure(ErrorKind::out_of_range("the size of an immediate", head.size)))?;
    let (input, ()) = fill(word, data).parse(input)?;
    Ok((
        input,
        Item::Immediate(Immediate::new(head.data_type, data).map_err(failure)?),
    ))
}

/// Gives each word of the chain that follows `head` to `keep`, with its kind. Returns the words whose kind
/// `keep` does not know.
fn extensions(
    mut input: Words<'_>,
    head: AnyToken,
    mut keep: impl FnMut(u8, AnyToken) -> bool,
) -> Decoded<'_, Vec<u32>> {
    let (mut last, mut unknown) = (head, Vec::new());
    while last.token().extended {
        (input, last) = token(input)?;
        if !keep(last.token().kind, last) {
            unknown.push(last.value & !write::EXTENDED);
        }
    }
    Ok((input, unknown))
}

fn instruction(input: Words<'_>, first: AnyToken) -> Decoded<'_, Item> {
    let head = first.insn();
    let mut item = Instruction {
        opcode: head.opcode,
        saturate: head.saturate,
        ..Instruction::default()
    };
    let (input, unknown) = extensions(input, first, |kind, word| {
        match kind {
            kind::NV => {
                item.nv = Some(InsnExtNv {
                    kind: 0,
                    extended: false,
                    ..word.insn_ext_nv()
                })
            }
            kind::LABEL => item.label = word.insn_ext_label().label,
            kind::TEXTURE => item.target = word.insn_ext_texture().target,
            kind::PREDICATE => {
                item.predicate = Some(InsnExtPredicate {
                    kind: 0,
                    extended: false,
                    ..word.insn_ext_predicate()
                });
            }
            _ => return false,
        }
        true
    })?;
    let (input, (dst, src)) = (
        count(dst, head.dst_count.into()),
        count(src, head.src_count.into()),
    )
        .parse(input)?;
    Ok((
        input,
        Item::Instruction(Instruction {
            unknown,
            dst,
            src,
            ..item
        }),
    ))
}

fn dst(input: Words<'_>) -> Decoded<'_, Dst> {
    let (input, first) = token(input)?;
    let head = first.dst();
    if head.dimension {
        return Err(failure(ErrorKind::Malformed(
            "a destination has a dimension, for which TGSI 1.1 has no words",
        )));
    }
    let mut item = Dst {
        file: head.file,
        mask: head.write_mask,
        ..Dst::default()
    };
    let (input, unknown) = extensions(input, first, |kind, word| {
        match kind {
            kind::CONDITION => {
                item.condition = Some(DstExtCode {
                    kind: 0,
                    extended: false,
                    ..word.dst_ext_code()
                })
            }
            kind::MODULATE => item.modulate = word.dst_ext_mod().modulate,
            kind::GUARD => {
                item.predicate = Some(DstExtPred {
                    kind: 0,
                    extended: false,
                    ..word.dst_ext_pred()
                })
            }
            _ => return false,
        }
        true
    })?;
    let (input, indirect) = cond(head.indirect, address).parse(input)?;
    Ok((
        input,
        Dst {
            register: Index {
                index: head.index,
                indirect,
            },
            unknown,
            ..item
        },
    ))
}

fn src(input: Words<'_>) -> Decoded<'_, Src> {
    let (input, first) = token(input)?;
    let head = first.src();
    let mut item = Src {
        file: head.file,
        swizzle: head.swizzle,
        negate: head.negate,
        ..Src::default()
    };
    let (input, unknown) = extensions(input, first, |kind, word| {
        match kind {
            kind::SWIZZLE => {
                item.selectors = Some(SrcExtSwz {
                    kind: 0,
                    extended: false,
                    ..word.src_ext_swz()
                })
            }
            kind::MODIFIERS => {
                item.modifiers = Some(SrcExtMod {
                    kind: 0,
                    extended: false,
                    ..word.src_ext_mod()
                })
            }
            _ => return false,
        }
        true
    })?;
    let (input, (indirect, dimension)) =
        (cond(head.indirect, address), cond(head.dimension, dimension)).parse(input)?;
    Ok((
        input,
        Src {
            register: Index {
                index: head.index,
                indirect,
            },
            dimension,
            unknown,
            ..item
        },
    ))
}

fn dimension(input: Words<'_>) -> Decoded<'_, Index> {
    let (input, dim) = token.map(AnyToken::dim).parse(input)?;
    if dim.dimension || dim.extended {
        return Err(failure(ErrorKind::Malformed(
            "a dimension has a dimension or an extension of its own",
        )));
    }
    let (input, indirect) = cond(dim.indirect, address).parse(input)?;
    Ok((
        input,
        Index {
            index: dim.index,
            indirect,
        },
    ))
}

fn address(input: Words<'_>) -> Decoded<'_, Address> {
    let (input, src) = token.map(AnyToken::src).parse(input)?;
    if src.indirect || src.dimension || src.extended {
        return Err(failure(ErrorKind::Malformed(
            "an address is itself indirect, two-dimensional or extended",
        )));
    }
    Ok((
        input,
        Address {
            file: src.file,
            index: src.index,
            swizzle: src.swizzle,
        },
    ))
}
