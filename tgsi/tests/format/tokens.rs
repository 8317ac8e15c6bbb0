//! Modern tokens.

use tgsi::{ErrorKind, FloatStyle, Location, to_bytes};

use crate::{LIMITS, parse, read, refusal};

const TEXT: &str = "FRAG
DCL IN[0], GENERIC[1], PERSPECTIVE
DCL OUT[0], COLOR
  0: MOV OUT[0].xy, -IN[0].yxzw
  1: END
";
const WORDS: [u32; 13] = [
    0xb02,
    4,
    0x6f_2040,
    0,
    2,
    0x105,
    0x2f_3030,
    0,
    1,
    0xa0_1022,
    0x33,
    0xb840_0002,
    0x7_5002,
];

#[test]
fn text_and_tokens_are_mesas() {
    assert_eq!(parse(TEXT).to_tokens().unwrap(), WORDS);
    assert_eq!(read(to_bytes(&WORDS)).to_text(FloatStyle::Exact), TEXT);
}

#[test]
fn extra_words_are_those_of_mesas_assembler() {
    let body = |line: &str| parse(&format!("COMP {line}")).to_tokens().unwrap().split_off(2);
    assert_eq!(
        body("TXQS TEMP[0], SAMP[0], 2D")[1],
        0x5002,
        "the return type is unknown, not UNORM"
    );
    assert_eq!(body("SAMPLE_I TEMP[0], IN[0], SVIEW[0]")[1], 0x5012);
    assert_eq!(body("BARRIER"), [0x200a_6012, 0]);
    assert_eq!(body("ATOMFADD TEMP[0], BUFFER[0], IN[0], IN[0]").len(), 5);
    assert_eq!(body("BGNLOOP"), [0x6_3002]);
}

#[test]
fn items_know_their_offsets() {
    let program = tgsi::read_tokens(&to_bytes(&WORDS), &LIMITS).unwrap();
    assert_eq!(program.declarations()[1].1, Location::Byte { offset: 24 });
    assert_eq!(
        program.instruction(1).unwrap().1,
        Location::Instruction { offset: 48, index: 1 }
    );
}

#[test]
fn padding_wrong_sizes_unknown_opcodes_and_trailing_words_survive() {
    let mut words = [&WORDS[..], &[0, 7]].concat();
    words[2] ^= 0x70;
    words[4] |= 0x8000;
    words[12] = 67 << 12 | 2;
    assert_eq!(read(to_bytes(&words)).to_bytes().unwrap(), to_bytes(&words));
}

#[test]
fn cut_tokens_are_refused() {
    assert_eq!(
        refusal(to_bytes(&WORDS[..12])),
        "the header declares a body of 11 words but 10 follow (at byte 0x0)"
    );
    let short = [&[0x902], &WORDS[1..11]].concat();
    assert_eq!(
        refusal(to_bytes(&short)),
        "the tokens end too early (at byte 0x24, instruction 0)"
    );
}

#[test]
fn a_removed_opcode_is_never_given_a_number() {
    let text = "VERT SUB OUT[0], IN[0], IN[1]";
    assert_eq!(
        parse(text).to_tokens().unwrap_err().into_kind(),
        ErrorKind::RemovedOpcode("SUB")
    );
    assert_eq!(
        read(read(text).to_bytes().unwrap()),
        read("VERT ADD OUT[0], IN[0], -IN[1]")
    );
}

#[test]
fn an_emit_without_a_stream_gets_one_only_from_text() {
    let text = "GEOM\nEMIT\nEND";
    let tokens = to_bytes(&parse(text).to_tokens().unwrap());
    assert_eq!(read(&tokens).to_bytes().unwrap(), tokens);
    assert!(
        read(read(text).to_bytes().unwrap())
            .to_text(FloatStyle::Exact)
            .contains("EMIT IMM[0]")
    );
}

#[test]
fn stages_in_mesa_21s_order_are_told_by_what_they_declare() {
    for (text, older_number) in [
        (TEXT, 1),
        ("FRAG\nDCL OUT[0], COLOR\nEND", 1),
        ("GEOM\nPROPERTY GS_INPUT_PRIMITIVE POINTS\nEND", 2),
        ("TESS_CTRL\nPROPERTY TCS_VERTICES_OUT 3\nEND", 3),
        (
            "TESS_EVAL\nPROPERTY TES_PRIM_MODE 4\nDCL OUT[0], POSITION\nEND",
            4,
        ),
    ] {
        let mut words = parse(text).to_tokens().unwrap();
        let printed = read(to_bytes(&words)).to_text(FloatStyle::Exact);
        assert_eq!(printed.lines().next(), text.lines().next());
        words[1] = older_number;
        let older = read(to_bytes(&words));
        assert_eq!(older.to_text(FloatStyle::Exact), printed);
        assert_eq!(older.to_bytes().unwrap(), to_bytes(&words));
    }
}

#[test]
fn other_numberings_of_opcodes_are_refused_by_name() {
    for (end, name) in [(0xc_4002, "virglrenderer"), (0x6_5002, "an older Mesa")] {
        let mut words = WORDS;
        words[12] = end;
        let message = refusal(to_bytes(&words));
        assert!(
            message.starts_with(&format!("these tokens are numbered as {name} ")),
            "{message}"
        );
    }
}
