//! Programs of 2009 give the values that their era's rules define.

use tgsi::{
    Limits,
    legacy::{Condition, Instruction, Item, Program, token::InsnExtNv},
};
use vsir::Options;

use crate::execute::{color_if_kept, with_constants};

const CONSTANTS: [[f32; 4]; 4] = [
    [3.0, 0.0, -4.0, 12.0],
    [2.0, -1.0, 0.5, 8.0],
    [0.5, 0.75, -2.5, 0.0],
    [2.5, 1.0, 1.0, 1.0],
];

fn program(body: &str) -> Program {
    let head = "FRAG1.1 DCL OUT[0], COLOR DCL CONST[0..3] DCL TEMP[0..1] DCL ADDR[0]";
    Program::from_text(&format!("{head}\n{body}\nEND"), &Limits::DEFAULT).unwrap()
}

fn instruction(program: &mut Program, number: usize) -> &mut Instruction {
    let mut all = program.items.iter_mut().filter_map(|item| match item {
        Item::Instruction(item) => Some(item),
        _ => None,
    });
    all.nth(number).unwrap()
}

fn assert_gives(program: &Program, expected: [f32; 4], case: &str) {
    let upgraded = program.upgrade().unwrap();
    assert_eq!(upgraded.check(), [], "{case}");

    let tokens = tgsi::Shader::Modern(upgraded).to_bytes().unwrap();
    let translation = vsir::translate(&tokens, &Options::default()).unwrap();
    let got = color_if_kept(&translation, &with_constants(&CONSTANTS)).unwrap();
    let is_close = |(got, expected): (&f32, f32)| (got - expected).abs() <= expected.abs() * 1e-6;
    assert!(got.iter().zip(expected).all(is_close), "{case}: {got:?}");
}

#[test]
fn extensions_of_2009() {
    let cases = [
        ("SWZ OUT[0], CONST[0].z-x-10", [-4.0, -3.0, -1.0, 0.0]),
        ("MOV OUT[0], -CONST[0].wzyx.-xy1w", [12.0, 4.0, -1.0, -3.0]),
        ("MOV OUT[0], 1-(-CONST[1])", [3.0, 0.0, 1.5, 9.0]),
        ("MOV OUT[0], -(|2*((1-(CONST[1]))-.5)|)", [-3.0, -3.0, 0.0, -15.0]),
        ("MOV OUT[0], |-CONST[1]|", [2.0, 1.0, 0.5, 8.0]),
        ("MOV OUT[0], -(-CONST[1])", CONSTANTS[1]),
        ("MOV OUT[0]_8X, CONST[2]", [4.0, 6.0, -20.0, 0.0]),
        ("ABS_SAT OUT[0]_D4, CONST[1]", [0.5, 0.25, 0.125, 1.0]),
        ("MOV_SATNV OUT[0], CONST[2]", [0.5, 0.75, -1.0, 0.0]),
        ("ROUND OUT[0], CONST[2]", [1.0, 1.0, -2.0, 0.0]),
        ("RSQ OUT[0], CONST[0].zzzz", [0.5; 4]),
        (
            "ARL ADDR[0].x, CONST[3] MOV OUT[0], CONST[ADDR[0].x-1]",
            CONSTANTS[1],
        ),
        (
            "ARR ADDR[0].x, CONST[3] MOV OUT[0], CONST[ADDR[0].x]",
            CONSTANTS[3],
        ),
        (
            "FLR ADDR[0].x, CONST[3] ADD ADDR[0].y, ADDR[0].xxxx, -CONST[3] MOV OUT[0], CONST[ADDR[0].y]",
            CONSTANTS[1],
        ),
        ("MOV TEMP[0], CONST[1] MOV OUT[0], CONST[TEMP[0].x]", CONSTANTS[2]),
    ];
    for (body, expected) in cases {
        assert_gives(&program(body), expected, body);
    }
}

#[test]
fn condition_registers_choose_the_lanes_that_are_written() {
    // The register holds (0, 3, -4, 12) once it is swizzled.
    let cases = [
        (Condition::GT, [0.0, 1.0, 0.0, 1.0]),
        (Condition::EQ, [1.0, 0.0, 0.0, 0.0]),
        (Condition::LT, [0.0, 0.0, 1.0, 0.0]),
        (Condition::GE, [1.0, 1.0, 0.0, 1.0]),
        (Condition::LE, [1.0, 0.0, 1.0, 0.0]),
        (Condition::NE, [0.0, 1.0, 1.0, 1.0]),
        (Condition::TR, [1.0; 4]),
        (Condition::FL, [0.0; 4]),
    ];
    for (condition, expected) in cases {
        let mut program = program("MOV OUT[0], CONST[0] SWZ OUT[0], CONST[0].0000 SWZ OUT[0], CONST[0].1111");
        let none = InsnExtNv::default();
        let cond_swizzle = tgsi::Swizzle::from_letters(b"yxzw").unwrap();
        instruction(&mut program, 0).nv = Some(InsnExtNv {
            cond_dst_update: true,
            cond_dst_index: 1,
            ..none
        });
        instruction(&mut program, 2).nv = Some(InsnExtNv {
            cond_flow_enable: true,
            cond_flow_index: 1,
            condition,
            cond_swizzle,
            ..none
        });
        assert_gives(&program, expected, &condition.to_string());
    }
}

#[test]
fn a_removed_opcode_moves_the_labels_after_it() {
    let text = "FRAG DCL OUT[0], COLOR DCL CONST[0..3] DCL TEMP[0]
        NRM TEMP[0], CONST[0] CAL :3 RET BGNSUB ABS OUT[0], TEMP[0] ENDSUB END";
    let got = crate::execute::color(text, &Options::default(), &with_constants(&CONSTANTS));
    assert!(
        got.iter()
            .zip([0.6, 0.0, 0.8, 1.0])
            .all(|(got, expected)| (got - expected).abs() < 1e-6),
        "{got:?}"
    );
}
