//! Edits of words, fields and whole instructions. Sizes that enclose the edit are made to fit it.

use dxcontainer::{ContainerBuf, sm4};
use fastrand::Rng;
use spirv_types::Module;
use tgsi::{Form, to_bytes};

use super::{another_number, bitcode, edit_list, text};
use crate::exercise::LIMITS;

pub(super) fn edit(input: &[u8], donor: &[u8], random: &mut Rng) -> Vec<u8> {
    (container(input, donor, random))
        .or_else(|| module(input, donor, random))
        .or_else(|| tgsi_tokens(input, donor, random))
        .unwrap_or_else(|| edit_data(input, random))
}

pub(super) fn edit_bytes(input: &[u8], random: &mut Rng) -> Vec<u8> {
    let (mut bytes, at) = (input.to_vec(), random.usize(..=input.len()));
    match (random.u8(..6), bytes.get_mut(at)) {
        (0, _) => bytes.truncate(at),
        (1 | 2, Some(byte)) => *byte ^= 1 << random.u8(..8),
        (3 | 4, Some(byte)) => *byte = another_number((*byte).into(), random) as u8,
        _ => edit_list(&mut bytes, input, random),
    }
    bytes
}

/// Data of no known structure, which is mostly aligned words.
fn edit_data(input: &[u8], random: &mut Rng) -> Vec<u8> {
    if random.u8(..4) == 0 {
        return edit_bytes(input, random);
    }
    let mut edited = words(input);
    edit_word(&mut edited, &words(input), random);
    [&to_bytes(&edited), input.as_chunks::<4>().1].concat()
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .collect()
}

/// `others` are likely values: the ids, offsets and operands that the input has elsewhere.
fn edit_word(words: &mut [u32], others: &[u32], random: &mut Rng) {
    let Some(word) = random.choice(words) else { return };
    *word = match random.u8(..4) {
        0 => *word ^ 1 << random.u8(..32),
        1 => {
            let field = (u32::MAX >> random.u8(24..31)) << (2 * random.u8(..16));
            *word & !field | random.u32(..) & field
        }
        2 => random.choice(others).copied().unwrap_or_default(),
        _ => another_number(*word, random),
    };
}

/// `opcode_bits` are where an instruction's first word has its opcode.
fn edit_code(code: &mut Vec<Vec<u32>>, donor: &[Vec<u32>], opcode_bits: u32, random: &mut Rng) {
    let others = code.concat();
    match (random.u8(..8), random.choice(code.iter_mut())) {
        (0..4, Some(instruction)) => edit_word(instruction, &others, random),
        (4, Some(instruction)) => {
            let alike: Vec<_> = donor.iter().filter(|it| it.len() == instruction.len()).collect();
            let opcode = random.choice(alike).map_or(random.u32(..256), |it| it[0]);
            instruction[0] = instruction[0] & !opcode_bits | opcode & opcode_bits;
        }
        _ => edit_list(code, donor, random),
    }
}

fn container(input: &[u8], donor: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut container = ContainerBuf::parse(input).ok()?;
    let donor = ContainerBuf::parse(donor).unwrap_or_default();
    let code_of = |it: &ContainerBuf| it.parts().iter().position(|part| part.tag.is_sm4_code());
    match (random.u8(..16), code_of(&container)) {
        (0, _) => return None,
        (1, _) => edit_list(container.parts_mut(), donor.parts(), random),
        (2..10, Some(at)) => {
            let donor = code_of(&donor).and_then(|at| sm4_instructions(&donor.parts()[at].data));
            let data = &mut container.parts_mut()[at].data;
            let mut code = sm4_instructions(data)?;
            edit_code(&mut code, &donor.unwrap_or_default(), 0x7ff, random);
            let body = code.concat();
            *data = to_bytes(&[&[words(data)[0], body.len() as u32 + 2], &body[..]].concat());
        }
        _ => {
            let part = random.choice(container.parts_mut())?;
            let records = (random.u8(..8) > 0).then(|| bitcode::edit(&part.data, random));
            part.data = records.flatten().unwrap_or_else(|| edit_data(&part.data, random));
        }
    }
    container.to_bytes().ok()
}

fn sm4_instructions(data: &[u8]) -> Option<Vec<Vec<u32>>> {
    sm4::Program::parse(data, 0)
        .ok()?
        .instructions()
        .map(|it| Some(it.ok()?.words().to_vec()))
        .collect()
}

fn module(input: &[u8], donor: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let module = Module::parse(input).ok().filter(|_| random.u8(..16) > 0)?;
    let mut code = spirv_instructions(&module);
    let donor = Module::parse(donor)
        .map(|it| spirv_instructions(&it))
        .unwrap_or_default();
    edit_code(&mut code, &donor, 0xffff, random);
    if let Some(resized) = random.choice(&mut code).filter(|_| random.u8(..8) == 0) {
        resized.resize(
            resized
                .len()
                .saturating_add_signed(random.i8(-2..=2).into())
                .max(1),
            1,
        );
        resized[0] = resized[0] & 0xffff | (resized.len() as u32) << 16;
    }
    Some(to_bytes(&[&module.words()[..5], &code.concat()].concat()))
}

fn spirv_instructions(module: &Module<'_>) -> Vec<Vec<u32>> {
    let whole = |it: spirv_types::Instruction<'_>| {
        [
            &[(it.operands.len() as u32 + 1) << 16 | u32::from(it.opcode)],
            it.operands,
        ]
        .concat()
    };
    module.instructions().map(whole).collect()
}

/// Whole items are edited as text. The caller edits single words when this gives nothing.
fn tgsi_tokens(input: &[u8], donor: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let listing = |bytes| {
        Some(
            tgsi::Shader::read(bytes, LIMITS)
                .ok()?
                .to_text(tgsi::FloatStyle::Exact),
        )
    };
    if random.u8(..3) > 0 || !matches!(tgsi::recognize(input)?, Form::Tokens | Form::LegacyTokens) {
        return None;
    }
    let edited = text::edit(&listing(input)?, &listing(donor)?, random);
    tgsi::Shader::read(edited.as_bytes(), LIMITS)
        .ok()?
        .to_bytes()
        .ok()
}
