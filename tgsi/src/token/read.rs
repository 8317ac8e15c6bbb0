//! Decodes one modern item. Like Mesa, it walks declarations and instructions by their flags, not their
//! sizes.

use nom::{Parser, bytes::complete::take, combinator::cond, multi::fill};
use shader_common::Location;

use super::{
    stream::{DECLARATION, Decoded, IMMEDIATE, INSTRUCTION, PROPERTY, Words, failure, word},
    words,
};
use crate::{
    Declaration, Dst, ErrorKind, File, Image, Immediate, Index, Indirect, Interpolation, Item, Memory,
    Operation, Program, Property, Register, Semantic, Src, Texture, TextureOffset, View,
};

/// Appends the item at the start of `input` to the program.
pub(super) fn item<'a>(input: Words<'a>, program: &mut Program, location: Location) -> Decoded<'a, ()> {
    let (input, first) = word(input)?;
    let (input, item) = match words::Declaration::from_word(first).kind {
        DECLARATION => declaration(input, words::Declaration::from_word(first))?,
        IMMEDIATE => immediate(input, words::Immediate::from_word(first))?,
        PROPERTY => property(input, words::Property::from_word(first))?,
        INSTRUCTION => {
            let (input, op) = instruction(input, words::Instruction::from_word(first), program)?;
            program.close_instruction(op, location);
            return Ok((input, ()));
        }
        kind => return Err(failure(ErrorKind::out_of_range("the type of a token", kind))),
    };
    program.push(item, location);
    Ok((input, ()))
}

fn declaration(input: Words<'_>, head: words::Declaration) -> Decoded<'_, Item<'static>> {
    let (input, (range, dimension, interpolation, semantic, image, view, array)) = (
        word.map(words::Range::from_word),
        cond(head.has_dimension, word.map(words::DeclaredDimension::from_word)),
        cond(head.has_interpolation, word.map(words::Interpolation::from_word)),
        cond(head.has_semantic, word.map(words::Semantic::from_word)),
        cond(head.file == File::IMAGE, word.map(words::Image::from_word)),
        cond(head.file == File::SVIEW, word.map(words::View::from_word)),
        cond(head.has_array, word.map(words::Array::from_word)),
    )
        .parse(input)?;
    let declaration = Declaration {
        file: head.file,
        first: range.first,
        last: range.last,
        mask: head.mask,
        dimension: dimension.map(|dimension| dimension.index),
        array: array.map(|array| array.id),
        semantic: semantic.map(
            |words::Semantic {
                 name,
                 index,
                 stream_x,
                 stream_y,
                 stream_z,
                 stream_w,
             }| {
                Semantic {
                    name,
                    index,
                    streams: [stream_x, stream_y, stream_z, stream_w],
                }
            },
        ),
        interpolation: interpolation
            .map(|words::Interpolation { mode, location }| Interpolation { mode, location }),
        image: image.map(
            |words::Image {
                 target,
                 raw,
                 writable,
                 format,
             }| Image {
                target,
                format,
                writable,
                raw,
            },
        ),
        view: view.map(|words::View { target, x, y, z, w }| View {
            target,
            return_types: [x, y, z, w],
        }),
        memory: head.memory,
        invariant: head.invariant,
        local: head.local,
        atomic: head.atomic,
    };
    Ok((input, Item::Declaration(declaration)))
}

fn immediate(input: Words<'_>, head: words::Immediate) -> Decoded<'_, Item<'static>> {
    let mut lanes = [0; 4];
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

fn property(input: Words<'_>, head: words::Property) -> Decoded<'_, Item<'static>> {
    let (input, data) = take(usize::from(head.size.saturating_sub(1)) * 4).parse(input)?;
    let (_, value) = word(data).map_err(|_| failure(ErrorKind::Malformed("a property has no value")))?;
    Ok((
        input,
        Item::Property(Property {
            name: head.name,
            value,
        }),
    ))
}

fn instruction<'a>(
    input: Words<'a>,
    head: words::Instruction,
    program: &mut Program,
) -> Decoded<'a, Operation> {
    let (input, label) = cond(head.has_label, word.map(words::Label::from_word)).parse(input)?;
    let (mut input, texture) = cond(head.has_texture, word.map(words::Texture::from_word)).parse(input)?;
    for _ in 0..texture.map_or(0, |texture| texture.offset_count) {
        let (rest, words::Offset { index, file, x, y, z }) =
            word.map(words::Offset::from_word).parse(input)?;
        program.offsets.push(TextureOffset {
            file,
            index,
            lanes: [x, y, z],
        });
        input = rest;
    }
    let (mut input, memory) = cond(head.has_memory, memory).parse(input)?;
    for _ in 0..head.dst_count {
        let (rest, dst) = word.map(words::Dst::from_word).parse(input)?;
        let (rest, register) = register(rest, dst.file, dst.index, dst.has_indirect, dst.has_dimension)?;
        program.dst.push(Dst {
            register,
            mask: dst.mask,
        });
        input = rest;
    }
    for _ in 0..head.src_count {
        let (rest, src) = word.map(words::Src::from_word).parse(input)?;
        let (rest, register) = register(rest, src.file, src.index, src.has_indirect, src.has_dimension)?;
        program.src.push(Src {
            register,
            swizzle: src.swizzle,
            absolute: src.absolute,
            negate: src.negate,
        });
        input = rest;
    }
    let op = Operation {
        opcode: head.opcode,
        saturate: head.saturate,
        precise: head.precise,
        label: label.map(|label| label.label),
        texture: texture.map(|texture| Texture {
            target: texture.target,
            return_type: texture.return_type,
        }),
        memory,
    };
    Ok((input, op))
}

fn memory(input: Words<'_>) -> Decoded<'_, Memory> {
    let (
        input,
        words::Memory {
            coherent,
            restrict,
            volatile,
            stream_cache_policy,
            target,
            format,
        },
    ) = word.map(words::Memory::from_word).parse(input)?;
    Ok((
        input,
        Memory {
            coherent,
            restrict,
            volatile,
            stream_cache_policy,
            target,
            format,
        },
    ))
}

fn register(
    input: Words<'_>,
    file: File,
    index: i16,
    has_indirect: bool,
    has_dimension: bool,
) -> Decoded<'_, Register> {
    let (input, (indirect, dimension)) =
        (cond(has_indirect, indirect), cond(has_dimension, dimension)).parse(input)?;
    Ok((
        input,
        Register {
            file,
            index,
            indirect,
            dimension,
        },
    ))
}

fn indirect(input: Words<'_>) -> Decoded<'_, Indirect> {
    let (
        input,
        words::Indirect {
            file,
            index,
            lane,
            array,
        },
    ) = word.map(words::Indirect::from_word).parse(input)?;
    Ok((
        input,
        Indirect {
            file,
            index,
            lane,
            array,
        },
    ))
}

fn dimension(input: Words<'_>) -> Decoded<'_, Index> {
    let (input, dimension) = word.map(words::Dimension::from_word).parse(input)?;
    if dimension.has_dimension {
        return Err(failure(ErrorKind::Malformed(
            "an operand has more than two dimensions",
        )));
    }
    let (input, indirect) = cond(dimension.has_indirect, indirect).parse(input)?;
    Ok((
        input,
        Index {
            index: dimension.index,
            indirect,
        },
    ))
}
