//! What parses and makes no sense is refused, with its place.

use fastrand::Rng;
use shader_common::Location;
use vsir::{Options, Target, Translator};

use crate::{inputs, validate_with_naga};

#[test]
fn each_fault_is_named() {
    for (lines, message) in [
        ("MOV OUT[0], TEMP[1]", "TEMP[1] is not declared"),
        ("MOV OUT[0], TEMP[-1]", "TEMP[-1] is not declared"),
        ("MOV OUT[0], IMM[0]", "IMM[0] is not declared"),
        ("MOV OUT[0], IN[TEMP[0].x]", "IN[TEMP[0].x] is not declared"),
        (
            "DCL CONST[0..3]\nMOV OUT[0], CONST[4]",
            "CONST[4] is not declared",
        ),
        ("TEX OUT[0], TEMP[0], SAMP[0], 2D", "SAMP[0] is not declared"),
        (
            "DCL CONST[0]\nMOV CONST[0], TEMP[0]",
            "CONST[0] cannot be written",
        ),
        (
            "DCL SAMP[0]\nMOV OUT[0], SAMP[0]",
            "SAMP[0] cannot be read as a value",
        ),
        (
            "DCL SAMP[0]\nLOAD OUT[0], SAMP[0], TEMP[0]",
            "LOAD cannot use SAMP[0]",
        ),
        ("TEX OUT[0], TEMP[0], TEMP[0], 2D", "bindless handle"),
        (
            "DCL SAMP[0]\nTXB OUT[0], TEMP[0], SAMP[0], CUBEARRAY",
            "too few operands",
        ),
        (
            "DCL SAMP[0]\nTEX OUT[0], TEMP[0], SAMP[0], 2D\nTEX OUT[0], TEMP[0], SAMP[0], 3D",
            "both as 2D and as 3D",
        ),
        (
            "DCL SVIEW[0], 2D, FLOAT\nDCL SVIEW[0], 2D, UINT",
            "SVIEW[0] is declared twice",
        ),
        ("DCL OUT[1], COLOR", "COLOR[0] split between OUT[0] and OUT[1]"),
        (
            "DCL IN[0].x, GENERIC[0], LINEAR\nDCL IN[1].y, GENERIC[0], CONSTANT",
            "GENERIC[0] split between",
        ),
        ("DCL TEMP[3..1]", "runs backwards"),
        ("DCL IN[0..999], GENERIC[0]", "past the 128 registers"),
        ("DCL CONST[0..4096]", "more than 4096 registers"),
        (
            "DCL IMAGE[32], 2D, PIPE_FORMAT_R32_UINT",
            "IMAGE[32], which is past the 32",
        ),
        ("DCL OUT[1], GENERIC[0]", "cannot have the output GENERIC"),
        (
            "DCL MEMORY[0], SHARED\nLOAD OUT[0], MEMORY[0], TEMP[0]",
            "no such shared memory",
        ),
        ("CAL :0", "not the number of a BGNSUB"),
        ("CAL :2\nEND\nBGNSUB\nCAL :2\nENDSUB", "calls itself"),
        (
            "SWITCH TEMP[0]\nCASE TEMP[0]\nENDSWITCH",
            "must be a plain immediate",
        ),
    ] {
        let text = format!("FRAG\nDCL OUT[0], COLOR\nDCL TEMP[0]\n{lines}\nEND");
        let error = vsir::translate(text.as_bytes(), &Options::default()).expect_err(lines);
        assert!(error.to_string().contains(message), "{lines}: {error}");
        assert_ne!(error.location(), Location::Unknown, "{lines}");
    }
}

#[test]
fn an_output_in_two_registers_loses_no_lane() {
    let start = "GEOM\nPROPERTY GS_INPUT_PRIMITIVE POINTS\nPROPERTY GS_OUTPUT_PRIMITIVE POINTS\nPROPERTY GS_MAX_OUTPUT_VERTICES 1";
    let is_taken = |(name, more)| {
        let text = format!("{start}\nDCL OUT[0].xy, {name}\nDCL OUT[1].zw, {name}{more}\nEND");
        vsir::translate(text.as_bytes(), &Options::default()).is_ok()
    };
    let cases = [
        ("GENERIC", ""),
        ("GENERIC", ", STREAM(0, 0, 1, 1)"),
        ("POSITION", ""),
        ("CLIPDIST", ""),
    ];
    assert_eq!(cases.map(is_taken), [true, false, false, false]);
}

/// Puts a word of some input in the place of another of its kind, so that most results still parse.
fn swap_a_word(text: &str, donors: &[(String, String)], random: &mut Rng) -> String {
    let words = |text: &str| -> Vec<String> {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let runs = text.as_bytes().chunk_by(|&a, &b| is_word(a) == is_word(b));
        runs.map(|run| String::from_utf8_lossy(run).into_owned())
            .collect()
    };
    let kind = |word: &str| match word {
        "IN" | "OUT" | "SV" | "TEMP" | "ADDR" | "IMM" | "CONST" | "SAMP" | "IMAGE" | "BUFFER" | "MEMORY" => 0,
        _ if word.parse::<u32>().is_ok() => 1,
        _ if tgsi::Opcode::from_name(word).is_some() => 2,
        _ if word.starts_with(|first: char| first.is_ascii_uppercase()) => 3,
        _ => 4,
    };
    let (mut own, others) = (words(text), words(&random.choice(donors).unwrap().1));
    let at = random.usize(..own.len());
    let alike: Vec<_> = others
        .iter()
        .filter(|word| kind(word) == kind(&own[at]) && kind(word) < 4)
        .collect();
    if let Some(word) = random.choice(alike) {
        own[at].clone_from(word);
    }
    own.concat()
}

/// In a debug build the translator also verifies its own IR.
#[test]
fn damaged_shaders_give_an_error_or_a_valid_module() {
    let (mut random, inputs, mut validated) = (Rng::with_seed(1), inputs(), 0);
    let [mut vulkan, mut wgpu] =
        [Target::Vulkan11, Target::Wgpu].map(|target| Translator::new(Options::new(target)));
    for (_, original) in &inputs {
        for _ in 0..150 {
            let text = (0..4).fold(original.clone(), |text, _| {
                swap_a_word(&text, &inputs, &mut random)
            });
            drop(vulkan.translate(text.as_bytes()));
            if let Ok(translation) = wgpu.translate(text.as_bytes()) {
                assert_eq!(validate_with_naga(&translation), Ok(()), "{text}");
                validated += 1;
            }
        }
    }
    assert!(validated > 50, "only {validated} got as far as a module");
}
