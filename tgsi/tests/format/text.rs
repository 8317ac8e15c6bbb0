//! Text as people save it, floats, messages, limits and recognition.

use tgsi::{FloatStyle, Form, Immediate, ImmediateType, Item, Limits, Location, Opcode, Program};

use crate::{LIMITS, inputs::inputs, parse, read, refusal};

#[test]
fn each_saved_form_gives_the_same_program() {
    for (name, text) in inputs() {
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
        let texts = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace("DCL ", "DCL\u{a0}"),
            text.replace('\n', "  \n\n"),
            text.replace('\n', " ; é, a remark\n"),
            text.replace(' ', "\t"),
            text.replace('\n', " "),
            text.to_lowercase(),
            text.trim_end().to_owned(),
            format!("\u{feff}{text}\0"),
            format!("// A heading\n# and another\n\n{text}"),
            format!("FRAG shader 12 follows:\n---8<---\n{text}"),
        ];
        let files = texts
            .into_iter()
            .map(String::into_bytes)
            .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]);
        for (form, bytes) in files.enumerate() {
            assert_eq!(read(&bytes), read(&text), "{name}, form {form}");
            assert_eq!(
                tgsi::recognize(&bytes),
                tgsi::recognize(text.as_bytes()),
                "{name}, form {form}"
            );
        }
    }
}

#[test]
fn mistakes_are_named_and_placed() {
    let cases = [
        (
            "ADD TEMP[0], IN[0]\nEND",
            "ADD takes 1 destination and 2 source operands (at line 2, column 1)",
        ),
        (
            "MOV TEMP[0], IN[0], IN[1]",
            "MOV takes 1 destination and 1 source operands (at line 2, column 1)",
        ),
        (
            "KILL TEMP[0]",
            "KILL takes 0 destination and 0 source operands (at line 2, column 1)",
        ),
        (
            "MOV TEMP[0] IN[0]",
            "expected `,`, found `IN` (at line 2, column 13)",
        ),
        (
            " 7: FOO TEMP[0]",
            "`FOO` is not a known opcode (at line 2, column 5)",
        ),
        (
            "MOV TEMP[0], IN[0].xy",
            "expected four of x, y, z and w, found `xy` (at line 2, column 20)",
        ),
        (
            "MOV TEMP[0].yx, IN[0]",
            "expected lanes in xyzw order, found `yx` (at line 2, column 13)",
        ),
        (
            "MOV TEMP[32768], IN[0]",
            "32768 is out of range for a register's number (at line 2, column 10)",
        ),
        (
            "MOV TEMP[0], |IN[0]\nEND",
            "expected `|`, found the end of the line (at line 2, column 20)",
        ),
        (
            "TEX TEMP[0], IN[0], SAMP[0]",
            "expected `,` and a texture target, found the end of the text (at line 2, column 28)",
        ),
        (
            "DCL RES[0], 2D, FLOAT",
            "`RES` is not a known register file (at line 2, column 5)",
        ),
        (
            "DCL IN[0], COLOUR",
            "`COLOUR` is not a known semantic or attribute (at line 2, column 12)",
        ),
        (
            "IMM[1] UINT32 {1}",
            "expected immediates in order, found IMM[1] where IMM[0] is due (at line 2, column 5)",
        ),
        (
            "IMM FLT32 {1, 2, 3, 4, 5}",
            "expected `}`, found `,` (at line 2, column 22)",
        ),
        (
            "IMM FLT32 {0x10}",
            "expected 8 hexadecimal digits, found `0x10` (at line 2, column 12)",
        ),
        (
            "IMM UINT32 {4294967296}",
            "4294967296 is out of range for a 32-bit integer (at line 2, column 13)",
        ),
        (
            "END \x1b[2J",
            "expected an opcode, found `\\u{1b}` (at line 2, column 5)",
        ),
    ];
    for (text, message) in cases {
        assert_eq!(refusal(format!("FRAG\n{text}")), message);
    }
    assert_eq!(refusal(""), "the input is empty");
    assert_eq!(refusal(" \r\n"), "the input is empty");
    assert!(refusal("PIXEL\nEND").starts_with("expected VERT, "));
}

#[test]
fn every_mnemonic_is_found_in_any_case() {
    for &opcode in Opcode::KNOWN {
        assert_eq!(
            Opcode::from_name(&opcode.to_string().to_lowercase()),
            Some(opcode)
        );
    }
    assert_eq!(parse("FRAG KIL IN[0] KILP"), parse("FRAG KILL_IF IN[0] KILL"));
}

fn printed(kind: ImmediateType, words: &[u32], style: FloatStyle) -> String {
    let mut program = Program::default();
    program.push(
        Item::Immediate(Immediate::new(kind, words).unwrap()),
        Location::Unknown,
    );
    program
        .to_text(style)
        .split(['{', '}'])
        .nth(1)
        .unwrap()
        .to_owned()
}

#[test]
fn floats_keep_their_bits_and_round_as_c_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let eighths = (random.i32(-2_000_000..2_000_000) as f32 / 32.0).to_bits();
        for bits in [random.u32(..), eighths, (random.f32() - 0.5).to_bits()] {
            let value = f64::from(f32::from_bits(bits));
            if !value.is_nan() {
                assert_eq!(
                    printed(ImmediateType::FLT32, &[bits], FloatStyle::Rounded),
                    format!("{value:10.4}")
                );
            }
            for (kind, words) in [
                (ImmediateType::FLT32, &[bits][..]),
                (ImmediateType::FLT64, &[eighths, bits]),
            ] {
                let text = format!("VERT IMM {kind} {{{}}}", printed(kind, words, FloatStyle::Exact));
                assert_eq!(parse(&text).immediates()[0].0.words(), words, "{text}");
            }
        }
    }
    let (half, third) = (0.5f32.to_bits(), (1.0f32 / 3.0).to_bits());
    assert_eq!(
        printed(ImmediateType::FLT32, &[half, third], FloatStyle::Exact),
        "    0.5000, 0x3eaaaaab"
    );
    assert_eq!(
        printed(ImmediateType::FLT32, &[half, third], FloatStyle::Hex),
        "0x3f000000, 0x3eaaaaab"
    );
}

#[test]
fn each_limit_is_met_exactly_in_text_and_in_tokens() {
    let text = "FRAG DCL TEMP[0..4] DCL SAMP[0..1] DCL CONST[0..4095] IMM UINT32 {1} BGNLOOP BGNLOOP ENDLOOP ENDLOOP END";
    for bytes in [text.into(), read(text).to_bytes().unwrap()] {
        let input_bytes = bytes.len() as u32;
        let exact = Limits {
            input_bytes,
            instructions: 5,
            nesting: 2,
            registers: 6,
            resources: 3,
            ..LIMITS
        };
        assert_eq!(Program::default().load(&bytes, &exact), Ok(()));
        let short = [
            (
                "input_bytes",
                Limits {
                    input_bytes: input_bytes - 1,
                    ..exact
                },
            ),
            (
                "instructions",
                Limits {
                    instructions: 4,
                    ..exact
                },
            ),
            ("nesting", Limits { nesting: 1, ..exact }),
            (
                "registers",
                Limits {
                    registers: 5,
                    ..exact
                },
            ),
            (
                "resources",
                Limits {
                    resources: 2,
                    ..exact
                },
            ),
        ];
        for (name, limits) in short {
            let message = Program::default().load(&bytes, &limits).unwrap_err().to_string();
            assert!(message.contains(&format!("the limit `{name}`")), "{message}");
        }
    }
    let grown = Program::default().load(
        b"VERT XPD OUT[0], IN[0], IN[1] END",
        &Limits {
            instructions: 3,
            ..LIMITS
        },
    );
    assert!(
        grown
            .unwrap_err()
            .to_string()
            .contains("the limit `instructions`")
    );
}

#[test]
fn a_reused_program_keeps_nothing_of_the_last_one() {
    let mut program = Program::default();
    for (_, text) in inputs() {
        program.load(text.as_bytes(), &LIMITS).unwrap();
        assert_eq!(program, read(&text).into_modern().unwrap());
        assert!(
            program
                .load(b"FRAG MOV OUT[0], IN[0] ADD OUT[0], IN[1]", &LIMITS)
                .is_err()
        );
        assert_eq!(program.items().count(), 0);
    }
}

#[test]
fn tgsi_is_recognised_and_other_files_are_not() {
    for (name, text) in inputs() {
        let is_legacy = name.starts_with("legacy");
        let tokens = read(&text).to_bytes().unwrap();
        let forms = if is_legacy {
            (Form::LegacyText, Form::LegacyTokens)
        } else {
            (Form::Text, Form::Tokens)
        };
        assert_eq!(tgsi::recognize(text.as_bytes()), Some(forms.0));
        assert_eq!(tgsi::recognize(&tokens), Some(forms.1));
        assert_eq!(
            tgsi::recognize(&tokens[..tokens.len() - 6]),
            Some(forms.1),
            "{name}, cut short"
        );
    }
    assert_eq!(tgsi::recognize(b"FRAG\nMISTAKE"), Some(Form::Text));
    let others: [&[u8]; 9] = [
        b"",
        b"frag and vert are short for two stages",
        b"comp\ngeom\nvert\n",
        b"FRAGMENT\nDCL IN[0]",
        b"ps_4_0\ndcl_output o0.xyzw\nret",
        b"static const char text[] =\n\"FRAG\\n\"\n\"DCL IN[0]\\n\";",
        b"DXBC\0\0\0\0",
        &[2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        &[2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    ];
    others
        .iter()
        .for_each(|bytes| assert_eq!(tgsi::recognize(bytes), None, "{bytes:?}"));
}

#[test]
fn an_item_above_the_stage_is_not_taken_for_a_log() {
    let text = b"PROPERTY FS_COORD_ORIGIN LOWER_LEFT\nFRAG\nDCL OUT[0], COLOR\nEND";
    assert!(tgsi::Shader::read(text, &LIMITS).is_err());
}

#[test]
fn infinity_is_printed_so_that_mesa_can_read_it() {
    let text = b"VERT\nIMM[0] FLT32 {inf, 0, 0, 0}\nIMM[1] FLT64 {-inf, 0}\nEND";
    let text = read(text).to_text(FloatStyle::Exact);
    assert!(
        text.contains("0x7f800000") && text.contains("0xfff0000000000000"),
        "{text}"
    );
}
