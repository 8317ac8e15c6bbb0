//! The rules of `check` that the snapshot of `faulty.tgsi` does not reach.

use tgsi::{Instruction, Item, Location, MemoryType, Opcode};

use crate::{LIMITS, parse};

fn codes(text: &str) -> Vec<String> {
    tgsi::check(text.as_bytes(), &LIMITS)
        .iter()
        .map(|finding| finding.code.to_string())
        .collect()
}

#[test]
fn nesting_must_match() {
    let faulty = [
        "IF IN[0] ELSE ELSE ENDIF ENDIF END",
        "BGNLOOP IF IN[0] ENDLOOP ENDIF ENDLOOP END",
        "SWITCH IN[0] CONT ENDSWITCH END",
        "SWITCH IN[0] DEFAULT DEFAULT ENDSWITCH END",
        "DEFAULT END",
        "IF IN[0] END ENDIF",
        "BGNLOOP BGNSUB ENDSUB ENDLOOP END",
    ];
    for body in faulty {
        assert_eq!(
            codes(&format!("VERT DCL IN[0] {body}")),
            ["bad-nesting"],
            "{body}"
        );
    }
}

#[test]
fn only_a_cycle_of_calls_is_recursion() {
    assert_eq!(
        codes("VERT END BGNSUB CAL :5 CAL :5 ENDSUB BGNSUB RET ENDSUB"),
        [""; 0]
    );
    assert_eq!(
        codes("VERT END BGNSUB CAL :4 ENDSUB BGNSUB CAL :1 ENDSUB"),
        ["recursion"]
    );
}

#[test]
fn wrong_operand_counts_are_found_in_text_and_in_models() {
    assert_eq!(codes("VERT\nADD OUT[0], IN[0]\nEND"), ["operand-count"]);
    let (mut program, location) = (parse("VERT END"), Location::Byte { offset: 12 });
    program.push(
        Item::Instruction(Instruction::new(Opcode::MOV, &[], &[])),
        location,
    );
    assert_eq!(
        program.check()[0].to_string(),
        "error[operand-count]: MOV takes 1 destination and 1 source operands, not 0 and 0 (at byte 0xc)"
    );
}

#[test]
fn the_habits_of_compilers_are_no_errors() {
    let shared = "COMP DCL MEMORY[1], SHARED DCL TEMP[0] LOAD TEMP[0], MEMORY[0], TEMP[0] END";
    assert_eq!(codes(shared), [""; 0]);
    assert_eq!(parse(shared).memory_type(0), Some(MemoryType::SHARED));
    assert_eq!(
        codes(&shared.replace("SHARED", "GLOBAL")),
        ["undeclared-register"]
    );
    assert_eq!(
        codes("VERT DCL TEMP[0] MOV TEMP[2][0], TEMP[0] END"),
        ["ignored-dimension"]
    );
}

#[test]
fn findings_are_bounded_and_warnings_hide_no_error() {
    let found = codes(&format!(
        "VERT DCL TEMP[0] {} BRK END",
        "ABS TEMP[0], TEMP[0] ".repeat(1500)
    ));
    assert_eq!(found.len(), 1002);
    assert_eq!(found[1000..], ["bad-nesting", "too-many-findings"]);
}
