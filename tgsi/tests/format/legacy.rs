//! 2009 streams, and what the upgrade refuses.

use shader_common::Severity;
use tgsi::{
    FloatStyle, Shader,
    legacy::{Condition, Index, Instruction, Item, Mnemonics, Opcode, Program, token},
    to_bytes,
};

use crate::{LIMITS, read};

const HEAD: &str = "FRAG1.1 DCL OUT[0], COLOR DCL CONST[0..3] DCL TEMP[0..1] DCL ADDR[0]";

/// A fragment program with these instructions and `END`.
pub fn program(body: &str) -> Program {
    Program::from_text(&format!("{HEAD}\n{body}\nEND"), &LIMITS).unwrap()
}

pub fn instruction(program: &mut Program, number: usize) -> &mut Instruction {
    let mut all = program.items.iter_mut().filter_map(|item| {
        if let Item::Instruction(item) = item {
            Some(item)
        } else {
            None
        }
    });
    all.nth(number).unwrap()
}

#[test]
fn an_extension_is_chained_as_the_era_chained_it() {
    let words = [0x101, 0x502, 0, 0x0240_8052, 0x8000_00f3, 0x41, 0xe41, 0x8e41];
    let text = "FRAG1.1\n  0: ADD OUT[0]_D2, CONST[0], CONST[1]\n";
    assert_eq!(read(text).to_bytes().unwrap(), to_bytes(&words));
    assert_eq!(read(to_bytes(&words)).to_text(FloatStyle::Exact), text);
}

#[test]
fn both_habits_of_size_and_odd_chains_come_back() {
    let streams: [&[u32]; 3] = [
        &[0x101, 0x102, 1, 0x7_5012],
        &[0x101, 0x102, 1, 0x7_5002],
        // A texture before a label, a label of 0, and a word of an unknown kind.
        &[0x101, 0x402, 1, 0x8003_f042, 0x8000_0022, 0x8000_0001, 0x1239],
    ];
    for words in streams {
        assert_eq!(read(to_bytes(words)).to_bytes().unwrap(), to_bytes(words));
    }
}

#[test]
fn endloop_means_the_loop_that_is_open() {
    let mut nested = program("BGNLOOP :4 LOOP LOOP[0], CONST[0] BRK ENDLOOP ENDLOOP :0");
    assert_eq!(
        [3, 4].map(|number| instruction(&mut nested, number).opcode),
        [Opcode::ENDLOOP, Opcode::ENDLOOP2]
    );
    for mnemonics in [Mnemonics::Gallium01, Mnemonics::Mesa76] {
        assert_eq!(
            read(nested.to_text(FloatStyle::Exact, mnemonics)),
            Shader::Legacy(nested.clone())
        );
    }
}

#[test]
fn what_has_no_defined_meaning_is_kept_and_refused_by_name() {
    type Edit = fn(&mut Instruction);
    let cases: [(&str, Edit); 5] = [
        ("a predicate", |item| {
            item.predicate = Some(token::InsnExtPredicate::default())
        }),
        ("a predicate", |item| {
            item.dst[0].predicate = Some(token::DstExtPred::default())
        }),
        ("the condition code of a destination", |item| {
            item.dst[0].condition = Some(token::DstExtCode::default())
        }),
        ("the opcode NOISE1", |item| item.opcode = Opcode::NOISE1),
        ("a condition code on KILP", |item| {
            let nv = token::InsnExtNv {
                cond_flow_enable: true,
                condition: Condition::LT,
                ..Default::default()
            };
            *item = Instruction {
                opcode: Opcode::KILP,
                nv: Some(nv),
                ..Instruction::default()
            };
        }),
    ];
    for (name, edit) in cases {
        let mut edited = program("MOV OUT[0], CONST[0]");
        edit(instruction(&mut edited, 0));
        let again = Program::from_tokens(&to_bytes(&edited.to_tokens().unwrap()), &LIMITS).unwrap();
        assert_eq!(again, edited);
        let message = format!("{name} cannot be upgraded to modern TGSI (at byte 0x30, instruction 0)");
        assert_eq!(again.upgrade().unwrap_err().to_string(), message);
        assert_eq!(
            again
                .check()
                .iter()
                .map(|finding| finding.severity)
                .collect::<Vec<_>>(),
            [Severity::Warning]
        );
        assert_eq!(again.unlisted().len(), usize::from(!name.contains("NOISE1")));
    }
}

#[test]
fn the_two_indices_change_places() {
    let mut edited = program("MOV OUT[0], CONST[1]");
    instruction(&mut edited, 0).src[0].dimension = Some(Index {
        index: 7,
        indirect: None,
    });
    let upgraded = edited.upgrade().unwrap();
    assert_eq!(
        upgraded.instruction(0).unwrap().0.to_string(),
        "MOV OUT[0], CONST[1][7]"
    );
    assert_eq!(upgraded.check(), []);
}

#[test]
fn an_undeclared_register_never_comes_to_mean_an_added_one() {
    assert!(
        program("SCS OUT[0], IMM[0]")
            .upgrade()
            .unwrap_err()
            .to_string()
            .starts_with("`IMM[0]` is not a known immediate")
    );
    assert_eq!(
        program("SCS OUT[0], TEMP[2]").check()[0].message,
        "TEMP[2] is not declared"
    );
}

#[test]
fn a_long_program_is_refused_at_an_eighth_of_the_limit() {
    const COUNT: u32 = 125_001;
    let words = [vec![0x101, COUNT << 8 | 2, 0], vec![0x6_b012; COUNT as usize]].concat();
    let message = Program::from_tokens(&to_bytes(&words), &LIMITS)
        .unwrap_err()
        .to_string();
    assert!(message.starts_with("more than 125000 instructions"), "{message}");
}
