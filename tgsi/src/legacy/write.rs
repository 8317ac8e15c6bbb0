//! Encodes 2009 tokens as the era's builder does: extensions by rising kind, and none that says nothing.

use super::{
    Address, Declaration, Dst, Instruction, Item, Modulate, Program, Src, Target, VERSION, kind, read,
    token::{
        Decl, DeclRange, DeclSemantic, Dim, DstExtCode, DstExtMod, DstExtPred, DstToken, Imm, Insn,
        InsnExtLabel, InsnExtNv, InsnExtPredicate, InsnExtTexture, ProcessorToken, SrcExtMod, SrcExtSwz,
        SrcToken,
    },
};
use crate::{
    Error, ErrorKind,
    error::narrow,
    token::stream::{self, DECLARATION, IMMEDIATE, INSTRUCTION},
};

/// The flag that another extension word follows, which is the same bit in every view that has one.
pub(super) const EXTENDED: u32 = 1 << 31;

type Written = Result<(), ErrorKind>;

impl Program {
    /// The tokens. A program that was read from tokens gives the same ones again.
    pub fn to_tokens(&self) -> Result<Vec<u32>, Error> {
        let mut words = vec![
            VERSION.to_word()?,
            0,
            ProcessorToken {
                processor: self.processor,
            }
            .to_word()?,
        ];
        let head = words.len();
        for (number, (current, location)) in self.located_items().enumerate() {
            let is_unchanged = |bytes: &[u8]| matches!(read::item(bytes), Ok(([], read)) if read == *current);
            match self.verbatim.words_of(number, is_unchanged) {
                Some(original) => words.extend(original),
                None => item(current, self.short_sizes, &mut words).map_err(|kind| kind.at(location))?,
            }
        }
        words[1] = stream::header(words.len() - head)?;
        words.extend(&self.verbatim.trailing);
        Ok(words)
    }
}

pub(super) fn item(item: &Item, short_sizes: bool, out: &mut Vec<u32>) -> Written {
    match item {
        Item::Declaration(item) => declaration(item, out),
        Item::Instruction(item) => instruction(item, short_sizes, out),
        Item::Immediate(item) => {
            let size = item.words().len() as u8 + 1;
            out.push(
                Imm {
                    kind: IMMEDIATE,
                    size,
                    data_type: item.kind(),
                    extended: false,
                }
                .to_word()?,
            );
            out.extend(item.words());
            Ok(())
        }
    }
}

fn declaration(item: &Declaration, out: &mut Vec<u32>) -> Written {
    let head = Decl {
        kind: DECLARATION,
        size: 2 + u8::from(item.semantic.is_some()),
        file: item.file,
        usage_mask: item.mask,
        interpolate: item.interpolation,
        semantic: item.semantic.is_some(),
        centroid: item.centroid,
        invariant: item.invariant,
        extended: false,
    };
    out.extend([
        head.to_word()?,
        DeclRange {
            first: item.first,
            last: item.last,
        }
        .to_word()?,
    ]);
    if let Some(semantic) = item.semantic {
        if semantic.streams != [0; 4] {
            return Err(ErrorKind::Malformed("TGSI 1.1 has no streams"));
        }
        out.push(
            DeclSemantic {
                name: semantic.name,
                index: semantic.index,
            }
            .to_word()?,
        );
    }
    Ok(())
}

/// Chains extension words to the last word of `out`.
fn chain<const N: usize>(
    known: [Option<Result<u32, ErrorKind>>; N],
    unknown: &[u32],
    out: &mut Vec<u32>,
) -> Written {
    for word in known.into_iter().flatten().chain(unknown.iter().copied().map(Ok)) {
        if let Some(last) = out.last_mut() {
            *last |= EXTENDED;
        }
        out.push(word? & !EXTENDED);
    }
    Ok(())
}

fn instruction(item: &Instruction, short_sizes: bool, out: &mut Vec<u32>) -> Written {
    let &Instruction {
        opcode,
        saturate,
        label,
        target,
        ..
    } = item;
    let start = out.len();
    out.push(0);
    let known = [
        item.nv.map(|word| {
            InsnExtNv {
                kind: kind::NV,
                ..word
            }
            .to_word()
        }),
        (label != 0).then(|| {
            InsnExtLabel {
                kind: kind::LABEL,
                label,
                extended: false,
            }
            .to_word()
        }),
        (target != Target::UNKNOWN).then(|| {
            InsnExtTexture {
                kind: kind::TEXTURE,
                target,
                extended: false,
            }
            .to_word()
        }),
        item.predicate.map(|word| {
            InsnExtPredicate {
                kind: kind::PREDICATE,
                ..word
            }
            .to_word()
        }),
    ];
    chain(known, &item.unknown, out)?;
    item.dst.iter().try_for_each(|operand| dst(operand, out))?;
    item.src.iter().try_for_each(|operand| src(operand, out))?;
    let head = Insn {
        kind: INSTRUCTION,
        size: narrow(
            "the size of an instruction",
            out.len() - start - usize::from(short_sizes),
        )?,
        opcode,
        saturate,
        dst_count: narrow("the number of destinations", item.dst.len())?,
        src_count: narrow("the number of sources", item.src.len())?,
        extended: false,
    };
    out[start] |= head.to_word()?;
    Ok(())
}

fn dst(item: &Dst, out: &mut Vec<u32>) -> Written {
    let &Dst {
        file,
        register,
        mask,
        modulate,
        ..
    } = item;
    let indirect = register.indirect.is_some();
    out.push(
        DstToken {
            file,
            write_mask: mask,
            indirect,
            index: register.index,
            ..DstToken::default()
        }
        .to_word()?,
    );
    let known = [
        item.condition.map(|word| {
            DstExtCode {
                kind: kind::CONDITION,
                ..word
            }
            .to_word()
        }),
        (modulate != Modulate::X1).then(|| {
            DstExtMod {
                kind: kind::MODULATE,
                modulate,
                extended: false,
            }
            .to_word()
        }),
        item.predicate.map(|word| {
            DstExtPred {
                kind: kind::GUARD,
                ..word
            }
            .to_word()
        }),
    ];
    chain(known, &item.unknown, out)?;
    address(register.indirect, out)
}

fn src(item: &Src, out: &mut Vec<u32>) -> Written {
    let &Src {
        file,
        register,
        swizzle,
        negate,
        ..
    } = item;
    let (indirect, dimension) = (register.indirect.is_some(), item.dimension.is_some());
    out.push(
        SrcToken {
            file,
            swizzle,
            negate,
            indirect,
            dimension,
            index: register.index,
            extended: false,
        }
        .to_word()?,
    );
    let known = [
        item.selectors.map(|word| {
            SrcExtSwz {
                kind: kind::SWIZZLE,
                ..word
            }
            .to_word()
        }),
        item.modifiers.map(|word| {
            SrcExtMod {
                kind: kind::MODIFIERS,
                ..word
            }
            .to_word()
        }),
    ];
    chain(known, &item.unknown, out)?;
    address(register.indirect, out)?;
    if let Some(inner) = item.dimension {
        out.push(
            Dim {
                indirect: inner.indirect.is_some(),
                index: inner.index,
                ..Dim::default()
            }
            .to_word()?,
        );
        address(inner.indirect, out)?;
    }
    Ok(())
}

fn address(address: Option<Address>, out: &mut Vec<u32>) -> Written {
    if let Some(Address { file, index, swizzle }) = address {
        out.push(
            SrcToken {
                file,
                index,
                swizzle,
                ..SrcToken::default()
            }
            .to_word()?,
        );
    }
    Ok(())
}
