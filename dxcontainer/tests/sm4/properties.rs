//! Seeded mutations of the inputs: nothing panics, and whatever can be framed survives the round trips.

use dxcontainer::{
    Container,
    sm4::{self, Opcode, PrintOptions, Program, ValueType, Words, model},
};
use fastrand::Rng;
use shader_common::Limits;

use crate::{assembly, inputs, print, words};

#[test]
fn every_operation_reads_back_as_plain_text() {
    for opcode in Opcode::ALL.iter().filter(|opcode| !opcode.is_declaration()) {
        let operand = |ty| match ty {
            ValueType::Resource => "t0",
            ValueType::Sampler => "s0",
            ValueType::Memory => "u0",
            ValueType::Label => "l0",
            ValueType::Stream => "m0",
            ValueType::Interface => "fp0[0][0]",
            _ => "r0.x",
        };
        let text = format!(
            "{opcode} {}",
            opcode.operand_types().map(operand).collect::<Vec<_>>().join(", ")
        );
        let words = words("ps_5_0", &text);
        assert_eq!(words[0] & 0x7ff, opcode.code(), "{text}");
        let listing = print(&crate::code(&words));
        assert!(
            listing.starts_with(&format!("ps_5_0\n{opcode}")) && !listing.contains("//"),
            "{listing}"
        );
    }
}

#[test]
fn mutated_code_keeps_its_words() {
    let mut rng = Rng::with_seed(1);
    let mut framed = 0;
    for (_, text) in inputs() {
        let clean = Words::new(assembly(&text).code()).to_vec();
        for _ in 0..100 {
            let mut words = clean.clone();
            for _ in 0..rng.usize(1..12) {
                let at = rng.usize(..words.len());
                words[at] ^= if rng.u8(..8) == 0 {
                    rng.u32(..) & !0x7f00_0000
                } else {
                    1 << rng.u32(..32)
                };
            }
            let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            let Ok(program) = Program::parse(&bytes, 0) else {
                continue;
            };
            let findings = sm4::check_code(&program, &Limits::DEFAULT);
            let Ok(owned) = model::Program::read(&program) else {
                assert!(
                    findings
                        .iter()
                        .any(|finding| finding.code.as_str() == "malformed-code")
                );
                continue;
            };
            framed += 1;
            assert_eq!(owned.to_words().unwrap(), program.words().to_vec());
            let listing = print(&bytes);
            let file = sm4::assemble(&listing).unwrap_or_else(|error| panic!("{error} in\n{listing}"));
            let container = Container::parse(&file).unwrap();
            assert!(
                container.sm4_code().unwrap().data == program.words().as_bytes(),
                "{listing}"
            );
            let whole = sm4::disassemble(&container, &PrintOptions::default()).unwrap();
            assert!(assembly(&whole).code() == program.words().as_bytes(), "{whole}");
        }
    }
    assert!(framed > 300, "only {framed} mutations were framed");
}

#[test]
fn mutated_text_assembles_or_fails_at_a_place() {
    const PIECES: [&str; 20] = [
        "[",
        "]",
        "(",
        ")",
        "{",
        "}",
        ",",
        ".",
        "-",
        "|",
        "_",
        "\n",
        "\"",
        "é",
        "/*",
        "//",
        "4294967295",
        "0x",
        "r0",
        "\\",
    ];
    let mut rng = Rng::with_seed(2);
    let mut accepted = 0;
    for (_, text) in inputs() {
        for _ in 0..150 {
            let mut text = text.clone();
            let start = rng.usize(..text.len());
            let end = (start + rng.usize(..4)).min(text.len());
            text.replace_range(start..end, rng.choice(PIECES).unwrap());
            match sm4::assemble(&text) {
                Ok(file) => {
                    accepted += 1;
                    let code = Container::parse(&file).unwrap().sm4_code().unwrap().data;
                    assert!(assembly(&print(code)).code() == code, "{text}");
                }
                Err(error) if *error.kind() == sm4::AssembleErrorKind::NoVersion => {}
                Err(error) => assert!(error.to_string().contains("(at line "), "{error}"),
            }
        }
    }
    assert!(accepted > 100, "only {accepted} mutations were accepted");
}
