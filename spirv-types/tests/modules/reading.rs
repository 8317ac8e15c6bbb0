//! Bytes, text and dumps, in and out.

use shader_common::{Limits, Location};
use spirv_types::{ErrorKind, Module, types::TypeKind};

use crate::{codes, module, shader, with_block};

#[test]
fn unaligned_bytes_and_swapped_words_read_alike() {
    let original = module("scene.vert");
    let shifted = [&[0][..], &original.to_bytes()].concat();
    assert_eq!(Module::parse(&shifted[1..]).unwrap(), original);
    let swapped: Vec<_> = original.words().iter().map(|word| word.swap_bytes()).collect();
    assert_eq!(Module::from_words(&swapped).unwrap().words(), original.words());
}

#[test]
fn broken_framing_is_named_with_its_place() {
    let bytes = module("scene.vert").to_bytes();
    let message = |bytes: &[u8]| Module::parse(bytes).unwrap_err().to_string();
    assert_eq!(message(b""), "the input is empty");
    assert!(message(b"DXBC").starts_with("not a SPIR-V module"));
    assert_eq!(
        message(&bytes[..12]),
        "the module ends inside its 20-byte header (at byte 0xc)"
    );
    assert!(message(&bytes[..26]).starts_with("the module ends inside a word"));
    assert_eq!(
        message(&bytes[..24]),
        "an instruction declares 2 words but 1 remain (at byte 0x14, instruction 0)"
    );
    assert!(message(&[&bytes[..28], &[0; 4]].concat()).starts_with("an instruction has a word count of 0"));
}

#[test]
fn an_unknown_type_fails_only_what_holds_it() {
    let module = with_block(
        "OpMemberDecorate %Block 0 Offset 0",
        "\n!0x0003fff0 %new !7\n%Block = OpTypeStruct %new",
    );
    let reflection = module.reflect().unwrap();
    assert_eq!(reflection.interface("main").unwrap().bindings[0].size, None);
    let block = reflection.block("Block").unwrap();
    assert_eq!(
        block.ty().element_type(0).unwrap().kind(),
        TypeKind::Other { opcode: 0xfff0 }
    );
    assert_eq!(
        codes(&module),
        ["warning unknown-instruction", "warning no-layout"]
    );
}

#[test]
fn a_struct_may_be_continued() {
    let offsets = "OpMemberDecorate %Block 0 Offset 0 OpMemberDecorate %Block 1 Offset 8";
    let module = with_block(
        offsets,
        "%Block = OpTypeStruct %uint OpTypeStructContinuedINTEL %float",
    );
    assert_eq!(
        module.reflect().unwrap().interface("main").unwrap().bindings[0].size,
        Some(12)
    );
}

#[test]
fn an_edited_dump_builds_and_its_mistakes_have_a_place() {
    let mut dump = shader("", "").dump().unwrap();
    dump.instructions
        .insert(7, "%900 = OpConstant %4 -0.5".to_owned());
    assert_eq!(dump.build().unwrap().bound(), 901);
    assert_eq!(codes(&dump.build().unwrap()), [""; 0]);

    dump.instructions[7] = "%900 = OpConstant %5 -1".to_owned();
    let error = dump.build().unwrap_err();
    assert_eq!(
        error.kind().to_string(),
        "expected a number that fits its type, found `-1`"
    );
    assert_eq!(error.location(), Location::Text { line: 8, column: 22 });
    dump.version += 1;
    assert_eq!(dump.build().unwrap_err().kind(), &ErrorKind::DumpVersion(2));
}

#[test]
fn text_as_people_save_it_assembles_alike() {
    let module = module("pipeline.spvasm");
    let text = module.disassemble().unwrap();
    for saved in [
        text.replace('\n', "\r\n\r\n"),
        format!("\u{feff}{}\0", text.trim_end()),
        text.replace("  ", "\t"),
    ] {
        assert_eq!(Module::assemble(&saved).unwrap(), module);
    }
}

#[test]
fn mistakes_in_text_are_named() {
    let message = |text| Module::assemble(text).unwrap_err().to_string();
    assert_eq!(
        message("OpNop\n OpNope"),
        "expected an opcode, found `OpNope` (at line 2, column 2)"
    );
    assert_eq!(
        message("%1 = OpTypeInt 32"),
        "OpTypeInt lacks an operand (at line 1, column 6)"
    );
    assert_eq!(
        message("OpCapability Shaders"),
        "expected a name of Capability, found `Shaders` (at line 1, column 14)"
    );
    assert_eq!(
        message("OpName %1 \"x"),
        "expected a string in quotes, found `\"x` (at line 1, column 11)"
    );
    assert_eq!(
        message("OpReturn 1"),
        "expected the next instruction, found `1` (at line 1, column 10)"
    );
}

#[test]
fn check_finds_broken_ids_and_layouts() {
    assert_eq!(
        codes(&shader("OpName %nothing \"x\"", "")),
        ["error undefined-id"]
    );
    assert_eq!(
        codes(&shader("", "%float = OpTypeFloat 64")),
        ["error duplicate-id"]
    );
    assert_eq!(
        codes(&shader("", "%v = OpTypeVector %void 2")),
        ["error invalid-declaration"]
    );
    assert_eq!(
        codes(&shader("", "%v = OpTypeVector %float !2 !2")),
        ["error invalid-operands"]
    );
    let mut words = shader("", "").words().to_vec();
    words[3] -= 1;
    assert_eq!(
        codes(&Module::from_words(&words).unwrap()),
        ["error id-out-of-bounds"]
    );
    assert_eq!(
        codes(&Module::from_words(&words[..5]).unwrap()),
        ["error memory-model", "error no-entry-point"]
    );

    let vector_at = |offset| {
        let offset = format!("OpMemberDecorate %Block 0 Offset {offset}");
        codes(&with_block(
            &offset,
            "%vec3 = OpTypeVector %float 3 %Block = OpTypeStruct %vec3",
        ))
    };
    assert_eq!(vector_at(4), [""; 0]);
    assert_eq!(vector_at(8), ["warning layout-needs-feature"]);
    assert_eq!(vector_at(2), ["error invalid-layout"]);
}

#[test]
fn a_float_must_fit_its_type() {
    for (width, largest, past) in [
        (16, "65504", "65520"),
        (32, "3e38", "4e38"),
        (64, "1e308", "2e308"),
    ] {
        let fits =
            |text| Module::assemble(&format!("%f = OpTypeFloat {width} %c = OpConstant %f {text}")).is_ok();
        assert_eq!([largest, past].map(fits), [true, false], "{width}");
    }
}

#[test]
fn the_version_is_read_however_its_comment_is_typed() {
    for comment in ["; Version: 1.3", ";version:1.3", "; VERSION :\t1.3"] {
        assert_eq!(
            Module::assemble(&format!("{comment}\nOpNop"))
                .unwrap()
                .version()
                .to_string(),
            "1.3"
        );
    }
}

#[test]
fn check_tells_a_limit_from_a_fault() {
    let limits = Limits {
        types: 1,
        ..Limits::DEFAULT
    };
    let module = Module::assemble_with_limits(&shader("", "").disassemble().unwrap(), &limits).unwrap();
    assert_eq!(codes(&module), ["error limit-exceeded"]);
}
