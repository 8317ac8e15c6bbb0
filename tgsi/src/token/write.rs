//! Encodes one modern item, as Mesa's assembler does.

use super::{
    stream::{DECLARATION, IMMEDIATE, INSTRUCTION, PROPERTY},
    words,
};
use crate::{
    Declaration, Dst, ErrorKind, File, Image, Indirect, Instruction, Interpolation, Item, Memory, Register,
    Semantic, Src, Texture, TextureOffset, View, error::narrow,
};

type Written = Result<(), ErrorKind>;

pub(super) fn item(item: &Item<'_>, out: &mut Vec<u32>) -> Written {
    let start = out.len();
    out.push(0);
    out[start] = match item {
        Item::Declaration(item) => declaration(item, out)?,
        Item::Instruction(item) => instruction(item, out)?,
        Item::Immediate(item) => {
            out.extend(item.words());
            let size = item.words().len() as u16 + 1;
            words::Immediate {
                kind: IMMEDIATE,
                size,
                data_type: item.kind(),
            }
            .to_word()?
        }
        Item::Property(item) => {
            out.push(item.value);
            words::Property {
                kind: PROPERTY,
                size: 2,
                name: item.name,
            }
            .to_word()?
        }
    };
    Ok(())
}

/// Writes the words after the first, and returns the first.
fn declaration(item: &Declaration, out: &mut Vec<u32>) -> Result<u32, ErrorKind> {
    if item.image.is_some() != (item.file == File::IMAGE) || item.view.is_some() != (item.file == File::SVIEW)
    {
        return Err(ErrorKind::Malformed(
            "`image` must be given exactly for IMAGE, and `view` exactly for SVIEW",
        ));
    }
    let start = out.len();
    out.push(
        words::Range {
            first: item.first,
            last: item.last,
        }
        .to_word()?,
    );
    if let Some(index) = item.dimension {
        out.push(words::DeclaredDimension { index }.to_word()?);
    }
    if let Some(Interpolation { mode, location }) = item.interpolation {
        out.push(words::Interpolation { mode, location }.to_word()?);
    }
    if let Some(Semantic {
        name,
        index,
        streams: [stream_x, stream_y, stream_z, stream_w],
    }) = item.semantic
    {
        out.push(
            words::Semantic {
                name,
                index,
                stream_x,
                stream_y,
                stream_z,
                stream_w,
            }
            .to_word()?,
        );
    }
    if let Some(Image {
        target,
        format,
        writable,
        raw,
    }) = item.image
    {
        out.push(
            words::Image {
                target,
                raw,
                writable,
                format,
            }
            .to_word()?,
        );
    }
    if let Some(View {
        target,
        return_types: [x, y, z, w],
    }) = item.view
    {
        out.push(words::View { target, x, y, z, w }.to_word()?);
    }
    if let Some(id) = item.array {
        out.push(words::Array { id }.to_word()?);
    }
    words::Declaration {
        kind: DECLARATION,
        size: (out.len() - start + 1) as u8,
        file: item.file,
        mask: item.mask,
        has_dimension: item.dimension.is_some(),
        has_semantic: item.semantic.is_some(),
        has_interpolation: item.interpolation.is_some(),
        invariant: item.invariant,
        local: item.local,
        has_array: item.array.is_some(),
        atomic: item.atomic,
        memory: item.memory,
    }
    .to_word()
}

/// Writes the words after the first, and returns the first.
fn instruction(item: &Instruction<'_>, out: &mut Vec<u32>) -> Result<u32, ErrorKind> {
    let (op, start) = (item.op, out.len());
    if let Some(name) = op.opcode.name().filter(|_| op.opcode.is_removed()) {
        return Err(ErrorKind::RemovedOpcode(name));
    }
    extra_words(item, out)?;
    for &Dst { register, mask } in item.dst {
        let Register {
            file,
            index,
            indirect,
            dimension,
        } = register;
        let (has_indirect, has_dimension) = (indirect.is_some(), dimension.is_some());
        out.push(
            words::Dst {
                file,
                mask,
                has_indirect,
                has_dimension,
                index,
            }
            .to_word()?,
        );
        addressing(&register, out)?;
    }
    for &Src {
        register,
        swizzle,
        absolute,
        negate,
    } in item.src
    {
        let Register {
            file,
            index,
            indirect,
            dimension,
        } = register;
        let (has_indirect, has_dimension) = (indirect.is_some(), dimension.is_some());
        out.push(
            words::Src {
                file,
                has_indirect,
                has_dimension,
                index,
                swizzle,
                absolute,
                negate,
            }
            .to_word()?,
        );
        addressing(&register, out)?;
    }
    words::Instruction {
        kind: INSTRUCTION,
        size: narrow("the size of an instruction", out.len() - start)?,
        opcode: op.opcode,
        saturate: op.saturate,
        dst_count: narrow("the number of destinations", item.dst.len())?,
        src_count: narrow("the number of sources", item.src.len())?,
        has_label: op.label.is_some(),
        has_texture: op.texture.is_some(),
        has_memory: op.memory.is_some(),
        precise: op.precise,
    }
    .to_word()
}

fn extra_words(item: &Instruction<'_>, out: &mut Vec<u32>) -> Written {
    if let Some(label) = item.op.label {
        out.push(words::Label { label }.to_word()?);
    }
    if let Some(Texture { target, return_type }) = item.op.texture {
        let offset_count = narrow("the number of texel offsets", item.offsets.len())?;
        out.push(
            words::Texture {
                target,
                offset_count,
                return_type,
            }
            .to_word()?,
        );
    } else if !item.offsets.is_empty() {
        return Err(ErrorKind::Malformed(
            "an instruction has texel offsets but no texture",
        ));
    }
    for &TextureOffset {
        file,
        index,
        lanes: [x, y, z],
    } in item.offsets
    {
        out.push(words::Offset { index, file, x, y, z }.to_word()?);
    }
    if let Some(Memory {
        coherent,
        restrict,
        volatile,
        stream_cache_policy,
        target,
        format,
    }) = item.op.memory
    {
        out.push(
            words::Memory {
                coherent,
                restrict,
                volatile,
                stream_cache_policy,
                target,
                format,
            }
            .to_word()?,
        );
    }
    Ok(())
}

fn addressing(register: &Register, out: &mut Vec<u32>) -> Written {
    indirect(register.indirect, out)?;
    if let Some(dimension) = register.dimension {
        let has_indirect = dimension.indirect.is_some();
        out.push(
            words::Dimension {
                has_indirect,
                has_dimension: false,
                index: dimension.index,
            }
            .to_word()?,
        );
        indirect(dimension.indirect, out)?;
    }
    Ok(())
}

fn indirect(indirect: Option<Indirect>, out: &mut Vec<u32>) -> Written {
    if let Some(Indirect {
        file,
        index,
        lane,
        array,
    }) = indirect
    {
        out.push(
            words::Indirect {
                file,
                index,
                lane,
                array,
            }
            .to_word()?,
        );
    }
    Ok(())
}
