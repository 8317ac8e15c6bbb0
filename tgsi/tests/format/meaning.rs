//! Rewritten and upgraded programs give the values that the originals define.

use tgsi::{
    Program,
    legacy::{Condition, token::InsnExtNv},
};

use crate::{evaluate::evaluate, legacy, parse};

const CONSTANTS: [[f32; 4]; 4] = [
    [3.0, 0.0, -4.0, 12.0],
    [2.0, -1.0, 0.5, 8.0],
    [0.5, 0.75, -2.5, 0.0],
    [2.5, 1.0, 1.0, 1.0],
];

fn assert_gives(program: &Program, expected: [f32; 4], case: &str) {
    assert_eq!(program.check(), [], "{case}");
    let got = evaluate(program, &CONSTANTS.map(|row| row.map(f32::to_bits)))
        .unwrap()
        .unwrap();
    let is_close = |(got, expected): (&f32, f32)| (got - expected).abs() <= expected.abs() * 1e-6;
    assert!(got.iter().zip(expected).all(is_close), "{case}: {got:?}");
}

/// The first source is also the destination, which no expansion may write too early.
#[test]
fn removed_opcodes() {
    let limit = 2f32.powi(64);
    let cases = [
        ("SUB TEMP[0], TEMP[0], -|CONST[1]|", [5.0, 1.0, -3.5, 20.0]),
        ("ABS TEMP[0], -TEMP[0]", [3.0, 0.0, 4.0, 12.0]),
        (
            "CLAMP TEMP[0], TEMP[0], CONST[2], CONST[3]",
            [2.5, 0.75, -2.5, 1.0],
        ),
        ("XPD TEMP[0], TEMP[0], CONST[1]", [-4.0, -9.5, -3.0, 1.0]),
        ("XPD_SAT TEMP[0].yz, CONST[1], TEMP[0]", [3.0, 1.0, 1.0, 12.0]),
        ("DPH TEMP[0], TEMP[0], CONST[1]", [12.0; 4]),
        ("DP2A TEMP[0], TEMP[0], CONST[1], CONST[2].zyxw", [3.5; 4]),
        ("SCS TEMP[0], TEMP[0]", [3f32.cos(), 3f32.sin(), 0.0, 1.0]),
        ("CND TEMP[0], TEMP[0], CONST[1], CONST[2]", [2.0, 0.0, 0.5, 8.0]),
        ("CND0 TEMP[0], TEMP[0], CONST[1], CONST[2]", [3.0, 0.0, 0.5, 12.0]),
        ("NRM TEMP[0], TEMP[0]", [0.6, 0.0, -0.8, 1.0]),
        (
            "NRM4 TEMP[0], TEMP[0]",
            [3.0 / 13.0, 0.0, -4.0 / 13.0, 12.0 / 13.0],
        ),
        ("RFL TEMP[0], TEMP[0], CONST[1]", [-1.04, 1.0, -1.78, 1.0]),
        (
            "X2D TEMP[0], TEMP[0], CONST[1], CONST[2]",
            [3.25, -5.0, 3.25, -5.0],
        ),
        ("RCC TEMP[0], TEMP[0].zzzz", [-0.25; 4]),
        ("RCC TEMP[0], TEMP[0].yyyy", [limit; 4]),
        ("RCC TEMP[0], -TEMP[0].yyyy", [-limit; 4]),
        (
            "SFL TEMP[0].x, TEMP[0], TEMP[0] STR TEMP[0].y, TEMP[0], TEMP[0]",
            [0.0, 1.0, -4.0, 12.0],
        ),
        (
            "BGNLOOP BREAKC TEMP[0].yyyy MOV TEMP[0], CONST[3] ENDLOOP",
            CONSTANTS[3],
        ),
        (
            "NRM TEMP[0], TEMP[0] CAL :4 RET BGNSUB ABS OUT[0], TEMP[0] ENDSUB",
            [0.6, 0.0, 0.8, 1.0],
        ),
    ];
    for (body, expected) in cases {
        let head = "FRAG DCL OUT[0], COLOR DCL CONST[0..3] DCL TEMP[0] MOV TEMP[0], CONST[0]";
        let mut program = parse(&format!("{head} {body} MOV OUT[0], TEMP[0] END"));
        assert_eq!((program.modernize(), program.modernize()), (Ok(true), Ok(false)));
        assert_gives(&program, expected, body);
    }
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
        assert_gives(&legacy::program(body).upgrade().unwrap(), expected, body);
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
        let mut program =
            legacy::program("MOV OUT[0], CONST[0] SWZ OUT[0], CONST[0].0000 SWZ OUT[0], CONST[0].1111");
        let (none, cond_swizzle) = (
            InsnExtNv::default(),
            tgsi::Swizzle::from_letters("yxzw".as_bytes()).unwrap(),
        );
        legacy::instruction(&mut program, 0).nv = Some(InsnExtNv {
            cond_dst_update: true,
            cond_dst_index: 1,
            ..none
        });
        legacy::instruction(&mut program, 2).nv = Some(InsnExtNv {
            cond_flow_enable: true,
            cond_flow_index: 1,
            condition,
            cond_swizzle,
            ..none
        });
        assert_gives(&program.upgrade().unwrap(), expected, &condition.to_string());
    }
}
