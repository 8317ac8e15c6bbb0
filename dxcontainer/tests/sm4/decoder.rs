//! The borrowed view and the owned model.

use dxcontainer::sm4::{
    Components, Declaration, DecodeErrorKind, MAX_INDEX_DEPTH, Mask, MinPrecision, Modifier, Opcode,
    OperandKind, Program, RegisterRange, Swizzle, Test,
    model::{self, EncodeError},
};
use shader_common::{Location, Stage};

use crate::{assembly, code};

fn first_operand_error(words: &[u32]) -> DecodeErrorKind {
    let code = code(words);
    let instruction = Program::parse(&code, 0)
        .unwrap()
        .instructions()
        .next()
        .unwrap()
        .unwrap();
    *instruction.operands().read().unwrap_err().kind()
}

#[test]
fn operands_give_their_fields() {
    // add_sat r1.yw, -|cb2[r3.z + 5].wzyx| {min16f}, l(7)
    let code = code(&[
        0x0b00_2000,
        0x0010_00a2,
        1,
        0x8620_81b6,
        0x40c1,
        2,
        5,
        0x0010_002a,
        3,
        0x4001,
        7,
    ]);
    let program = Program::parse(&code, 0).unwrap();
    assert_eq!(program.stage(), Some(Stage::Pixel));
    let add = program.instructions().next().unwrap().unwrap();
    assert_eq!(
        (add.opcode(), add.controls().saturate(), add.controls().test()),
        (Ok(Opcode::Add), true, Test::Zero)
    );

    let mut operands = add.operands();
    let [result, buffer, seven] = [(); 3].map(|()| operands.read().unwrap());
    assert_eq!(
        (result.kind(), result.index(0), result.mask()),
        (OperandKind::Temp, 1, Mask::from_bits(0b1010))
    );
    assert_eq!(
        (buffer.index_count(), buffer.index(0), buffer.index(1)),
        (2, 2, 5)
    );
    assert_eq!(buffer.swizzle().lanes(), [3, 2, 1, 0]);
    assert_eq!(
        (buffer.modifier(), buffer.min_precision()),
        (Modifier::AbsNeg, MinPrecision::FLOAT_16)
    );
    assert!(buffer.relative(0).is_none() && buffer.relative(2).is_none());
    let relative = buffer.relative(1).unwrap();
    assert_eq!(
        (relative.index(0), relative.components()),
        (3, Components::Select(2))
    );
    assert_eq!(
        (seven.values(), seven.swizzle(), seven.index(0)),
        ([7; 4], Swizzle::splat(0), 0)
    );
    assert_eq!(*operands.read().unwrap_err().kind(), DecodeErrorKind::Truncated);
}

#[test]
fn a_range_keeps_its_size_apart_from_its_space() {
    let code = code(&[0x0700_0859, 0x0030_8e46, 1, 2, u32::MAX, 16, 3]);
    let declaration = Program::parse(&code, 0)
        .unwrap()
        .instructions()
        .next()
        .unwrap()
        .unwrap()
        .declaration()
        .unwrap();
    let expected = RegisterRange {
        id: 1,
        first: 2,
        last: RegisterRange::UNBOUNDED,
        space: 3,
    };
    let Declaration::ConstantBuffer {
        range,
        size,
        dynamically_indexed,
    } = declaration
    else {
        panic!("{declaration:?}")
    };
    assert_eq!((range, size, dynamically_indexed), (expected, 16, true));
}

#[test]
fn locations_are_file_offsets_and_the_code_may_be_unaligned() {
    let file = [&[0][..], &code(&[0x0200_07ff, 0, 0x0100_003e, 0])].concat();
    let mut instructions = Program::parse(&file[1..], 101).unwrap().instructions();
    let unknown = instructions.next().unwrap().unwrap().opcode().unwrap_err();
    assert_eq!(
        unknown.to_string(),
        "unknown opcode 2047 (at byte 0x6d, instruction 0)"
    );
    assert_eq!(
        instructions.next().unwrap().unwrap().location(),
        Location::Instruction {
            offset: 117,
            index: 1
        }
    );
    let empty = instructions.next().unwrap().unwrap_err();
    assert_eq!(
        *empty.kind(),
        DecodeErrorKind::InstructionLength { declared: 0, left: 1 }
    );
    assert!(instructions.next().is_none());
}

#[test]
fn a_bad_header_is_named() {
    let error = |words: &[u32]| {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        Program::parse(&bytes, 0).unwrap_err().kind().to_string()
    };
    assert_eq!(error(&[0x50]), "the code ends before its version and its length");
    assert_eq!(error(&[0x60, 2]), "ps_6_0 is not shader model 4 or 5");
    assert_eq!(
        error(&[0x50, 3]),
        "the code declares 3 words, but its part holds 2"
    );
}

#[test]
fn bad_operands_are_named() {
    assert_eq!(
        first_operand_error(&[0x0300_004c, 0x001f_f00a, 0]),
        DecodeErrorKind::UnknownOperandKind(255)
    );
    assert_eq!(
        first_operand_error(&[0x0400_004c, 0x0050_000a, 0, 0]),
        DecodeErrorKind::WideIndex
    );
    let mut nested = vec![(MAX_INDEX_DEPTH as u32 + 4) << 24 | 0x4c];
    nested.extend(
        [0x0090_900a; MAX_INDEX_DEPTH + 1]
            .into_iter()
            .chain([0x0010_000a, 0]),
    );
    assert_eq!(first_operand_error(&nested), DecodeErrorKind::IndexTooDeep);
}

#[test]
fn a_table_past_127_words_has_a_length_word() {
    let bodies: Vec<_> = (0..200).map(|id| format!("fb{id}")).collect();
    let assembly = assembly(&format!(
        "ps_5_0\ndcl_function_table ft0 = {{{}}}\nret",
        bodies.join(", ")
    ));
    let instructions: Vec<_> = Program::parse(assembly.code(), 0)
        .unwrap()
        .instructions()
        .map(Result::unwrap)
        .collect();
    assert_eq!(instructions[0].words().to_vec()[..4], [0x8000_0091, 204, 0, 200]);
    let Ok(Declaration::FunctionTable { bodies, .. }) = instructions[0].declaration() else {
        panic!("no table")
    };
    assert!(bodies.iter().eq(0..200));
    assert_eq!(instructions[1].opcode(), Ok(Opcode::Ret));
}

#[test]
fn the_encoder_refuses_what_the_format_cannot_hold() {
    let error = |instruction| {
        let mut program = model::Program::new(assembly("ps_5_0").version());
        program.instructions.push(instruction);
        program.to_words().unwrap_err()
    };
    let short = model::Operation::new(Opcode::Add, vec![model::Operand::scalar(0)]);
    assert_eq!(
        error(model::Instruction::Operation(short)).to_string(),
        "instruction 0: `add` takes 3 operands, not 1"
    );
    let cause = Box::new(EncodeError::NotOneInstruction);
    assert_eq!(
        error(model::Instruction::Words(vec![0x0200_003e])),
        EncodeError::Instruction { index: 0, cause }
    );
}

#[cfg(feature = "serde")]
#[test]
fn the_model_survives_json_and_bincode() {
    for (name, text) in crate::inputs() {
        let program = model::Program::read(&Program::parse(assembly(&text).code(), 0).unwrap()).unwrap();
        let json: model::Program = serde_json::from_str(&serde_json::to_string(&program).unwrap()).unwrap();
        let bytes = bincode::serde::encode_to_vec(&program, bincode::config::standard()).unwrap();
        let (binary, _): (model::Program, _) =
            bincode::serde::decode_from_slice(&bytes, bincode::config::standard()).unwrap();
        assert_eq!((&json, &binary), (&program, &program), "{name}");
    }
}
