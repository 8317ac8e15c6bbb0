//! Text in, text out.

use insta::assert_snapshot;

use super::{Planter, Style};

const HEAD: &str = "pixel temps=8
in0 place=0
in1 place=1 scalar=i32
out0 place=0
res0 constants register=b0 rows=8
res1 buffer register=u0 stride=16
f0:
";

fn tree(code: &str) -> String {
    let mut program = format!("{HEAD}{}", code.replace("; ", "\n")).parse().unwrap();
    let style = Style { columns: 100, scalars: false };
    Planter::default().grow(&mut program, style).unwrap().to_string()
}

#[test]
fn a_reused_register_is_split_and_each_part_typed() {
    let code = "flt r0.x, in0.x, in0.y; if r0.x; mov r0.x, (1.0); else; fmul r0.x, in0.z, in0.z; endif; mov out0, r0.x";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn bits_that_may_be_an_integer_stay_out_of_floats() {
    let code = "fadd r0.x, in0.x, in0.y; if in1.x; iadd r0.x, in1.y, (1); endif; fmul out0.x, r0.x, r0.x
        mov r1.x, res0[0].x; if in1.y; mov r1.x, (0.5); endif; store res1.x, (0), (0), r1.x";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn a_mask_chooses_between_a_value_and_zero() {
    let code = "flt r0.xy, in0, res0[1]; and r0.x, r0.x, r0.y; and r0.x, r0.x, (1.0); fmul out0, r0.x, in0";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn all_lanes_are_read_before_any_is_assigned() {
    let code = "mov r0.x, in0.x; mov r0.y, in0.y; loop; break_if in1.x; mov r0.xy, r0.yxxx; endloop; mov out0, r0.xyxy";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn a_load_does_not_move_past_a_store() {
    let code = "load r0.x, res1, (0), (0); atomic_add null, res1, (0), (0), (1); utof out0.x, r0.x";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn a_derivative_does_not_move_into_a_choice() {
    assert_snapshot!(tree("ddx r0.x, in0.x; select out0.x, in1.x, r0.x, (0)"), @"");
}

#[test]
fn a_counted_loop_is_a_for() {
    let code = "mov r0, (0); loop; ige r1.x, r0.w, in1.x; break_if r1.x; fadd r0.xyz, r0, res0[r0.w]
        iadd r0.w, r0.w, (1); endloop; mov out0.xyz, r0";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn a_step_that_continue_skips_stays_in_the_loop() {
    let code = "loop; uge r1.x, r0.x, (4); break_if r1.x; continue_if in1.x; iadd r0.x, r0.x, (1); endloop";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn a_value_that_leaves_by_break_is_declared_outside() {
    let code = "loop; fadd r0.x, in0.x, -in0.y; break_if in1.x; mov r0.x, (2.0); break_if in1.y
        mov r0.x, (7); store res1.x, (0), (0), r0.x; endloop; mov out0.x, r0.x";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn an_if_alone_in_an_else_joins_it() {
    let code = "if in1.x; mov out0, (1.0); else; if.zero in1.y; mov out0, (2.0); else; mov out0, (3.0); endif; endif";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn a_case_that_falls_through_runs_the_next() {
    let code = "switch in1.x; case (5); mov r0.x, (1.0); case (9); fadd r0.x, r0.x, (2.0); endswitch; mov out0.x, r0.x";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn only_what_crosses_a_call_is_global() {
    let code = "mov r0.x, in0.x; fmul r1.x, in0.y, in0.y; mov out0.y, r1.x; call f1; mov out0.x, r0.x
        f1:; fmul r1.x, r0.x, r0.x; fadd r0.x, r1.x, r1.x";
    assert_snapshot!(tree(code), @"");
}

#[test]
fn doubles_are_scalars_made_of_two_words() {
    let code = "fadd.wide r0.xy, res0[0], res0[1]; fmul.wide r0.xy, r0, r0; store res1.xy, (0), (0), r0";
    assert_snapshot!(tree(code), @"");
}
