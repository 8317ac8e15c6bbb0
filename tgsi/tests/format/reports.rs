//! Faults that were reported against other consumers of TGSI, as far as they concern the format.

use shader_common::BuiltIn;
use tgsi::{Opcode, OperandType, Program, PropertyName};

use crate::{parse, read};

/// The program after a trip through tokens, which `check` must accept.
fn through_tokens(text: &str) -> Program {
    let program = read(read(text).to_bytes().unwrap()).into_modern().unwrap();
    assert_eq!(program.check(), []);
    program
}

/// The only instruction of a fragment program, after a trip through tokens.
fn printed(instruction: &str) -> String {
    let program = through_tokens(&format!(
        "FRAG DCL OUT[0], COLOR DCL CONST[0..2] {instruction} END"
    ));
    program.instruction(0).unwrap().0.to_string()
}

/// <https://github.com/iXit/Mesa-3D/issues/131>, and issues 199 and 47 there. `vsir` tests their values.
#[test]
fn modifiers_of_any_source_and_nop_survive_tokens() {
    for instruction in [
        "CMP OUT[0], CONST[0], |CONST[1]|, CONST[2]",
        "MOV OUT[0], -|CONST[0]|",
        "NOP",
    ] {
        assert_eq!(printed(instruction), instruction);
    }
}

/// <https://github.com/iXit/wine-nine-standalone/issues/110>
#[test]
fn gather_is_opcode_182_and_takes_its_component_as_an_integer() {
    let program = through_tokens(
        "FRAG DCL IN[0], GENERIC[0], LINEAR DCL OUT[0], COLOR DCL SAMP[0] IMM INT32 {5, 5, 0, 5}
        TG4 OUT[0], IN[0], IMM[0].zzzz, SAMP[0], 2D END",
    );
    let opcode = program.instruction(0).unwrap().0.op.opcode;
    assert_eq!(opcode, Opcode(182));
    assert_eq!(
        opcode.info().unwrap().src,
        [OperandType::F32, OperandType::U32, OperandType::Sampler]
    );
}

/// <https://github.com/iXit/Mesa-3D/issues/339>
#[test]
fn the_fragment_position_can_be_a_system_value() {
    for declaration in ["DCL SV[0], POSITION", "DCL IN[0], POSITION, LINEAR"] {
        let interface = through_tokens(&format!("FRAG {declaration} END")).interface();
        assert_eq!(interface.inputs[0].builtin, Some(BuiltIn::FRAG_COORD));
    }
    let window_space = through_tokens("VERT PROPERTY VS_WINDOW_SPACE_POSITION 1 END");
    assert_eq!(
        window_space.property(PropertyName::VS_WINDOW_SPACE_POSITION),
        Some(1)
    );
}

/// <https://github.com/termux-user-repository/tur/issues/326>
#[test]
fn fog_has_one_location_in_both_stages() {
    let written = parse("VERT DCL OUT[0], POSITION DCL OUT[1], FOG")
        .interface()
        .outputs[1]
        .location;
    let read = parse("FRAG DCL IN[0], FOG, PERSPECTIVE").interface().inputs[0].location;
    assert_eq!((written, read), (Some(27), Some(27)));
}
