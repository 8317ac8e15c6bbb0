//! Text in, text out.

use insta::assert_snapshot;

use super::{Planter, Style};

const HEAD: &str = "pixel temps=8
in0 place=0
in1 place=1 scalar=i32
out0 place=0
res0 constant_buffer register=b0 rows=8
res1 buffer register=u0 stride=16
f0:
";

fn tree(code: &str) -> String {
    let mut program = format!("{HEAD}{}", code.replace("; ", "\n")).parse().unwrap();
    let style = Style { columns: 100 };
    Planter::default().grow(&mut program, style).unwrap().to_string()
}

#[test]
fn a_reused_register_is_split_and_each_part_typed() {
    let code = "flt r0.x, in0.x, in0.y; if r0.x; mov r0.x, (1.0); else; fmul r0.x, in0.z, in0.z; endif; mov out0, r0.x";
    assert_snapshot!(tree(code), @r"
    f32 v0
    if flt(in0.x, in0.y) {
      v0 = 1.0
    } else {
      v0 = fmul(in0.z, in0.z)
    }
    out0.xyzw = f32x4(v0)
    ");
}

#[test]
fn bits_that_may_be_an_integer_stay_out_of_floats() {
    let code = "fadd r0.x, in0.x, in0.y; if in1.x; iadd r0.x, in1.y, (1); endif; fmul out0.x, r0.x, r0.x
        mov r1.x, res0[0][0].x; if in1.y; mov r1.x, (0.5); endif; store res1.x, (0), (0), r1.x";
    assert_snapshot!(tree(code), @r"
    i32 v0 = as_i32(fadd(in0.x, in0.y))
    if as_bool(in1.x) {
      v0 = iadd(in1.y, 1)
    }
    out0.x = fmul(as_f32(v0), as_f32(v0))
    u32 v1 = res0[0].x
    if as_bool(in1.y) {
      v1 = 1056964608
    }
    store(res1, 0, 0, v1)
    ");
}

#[test]
fn a_copy_from_a_buffer_that_varies_is_no_float() {
    assert_snapshot!(tree("mov r0.x, res0[0][0]!.x; if in1.x; mov r0.x, (0); endif; store res1.x, (0), (0), r0.x"), @r"
    u32 v0 = res0[0].x
    if as_bool(in1.x) {
      v0 = 0
    }
    store(res1, 0, 0, v0)
    ");
}

#[test]
fn a_mask_chooses_between_a_value_and_zero() {
    let code =
        "flt r0.xy, in0, res0[0][1]; and r0.x, r0.x, r0.y; and r0.x, r0.x, (1.0); fmul out0, r0.x, in0";
    assert_snapshot!(tree(code), @r"
    boolx2 v0 = flt(in0.xy, res0[1].xy)
    out0.xyzw = fmul(f32x4(select(and(v0.x, v0.y), 1.0, 0.0)), in0.xyzw)
    ");
}

#[test]
fn all_lanes_are_read_before_any_is_assigned() {
    let code = "mov r0.x, in0.x; mov r0.y, in0.y; loop; break_if in1.x; mov r0.xy, r0.yxxx; endloop; mov out0, r0.xyxy";
    assert_snapshot!(tree(code), @r"
    f32 v0 = in0.x
    f32 v1 = in0.y
    while ieq(in1.x, 0) {
      f32 v3 = v0
      v0 = v1
      v1 = v3
    }
    out0.xyzw = f32x4(v0, v1, v0, v1)
    ");
}

#[test]
fn a_load_does_not_move_past_a_store() {
    let code = "load r0.x, res1, (0), (0); atomic_add null, res1, (0), (0), (1); utof out0.x, r0.x";
    assert_snapshot!(tree(code), @r"
    u32 v0 = load(res1, 0, 0)
    atomic_add(res1, 0, 0, 1)
    out0.x = utof(v0)
    ");
}

#[test]
fn a_derivative_does_not_move_into_a_choice() {
    assert_snapshot!(tree("ddx r0.x, in0.x; select out0.x, in1.x, r0.x, (0)"), @r"
    f32 v0 = ddx(in0.x)
    out0.x = select(as_bool(in1.x), v0, 0.0)
    ");
}

#[test]
fn a_counted_loop_is_a_for() {
    let code = "mov r0, (0); loop; ige r1.x, r0.w, in1.x; break_if r1.x; fadd r0.xyz, r0, res0[0][r0.w]
        iadd r0.w, r0.w, (1); endloop; mov out0.xyz, r0";
    assert_snapshot!(tree(code), @r"
    f32x3 v0 = 0.0|0.0|0.0
    for i32 v1 = 0; ilt(v1, in1.x); v1 = iadd(v1, 1) {
      v0 = fadd(v0, res0[v1 + 0].xyz)
    }
    out0.xyz = v0
    ");
}

#[test]
fn a_step_that_continue_skips_stays_in_the_loop() {
    let code = "loop; uge r1.x, r0.x, (4); break_if r1.x; continue_if in1.x; iadd r0.x, r0.x, (1); endloop";
    assert_snapshot!(tree(code), @r"
    u32 v0
    while ult(v0, 4) {
      if as_bool(in1.x) {
        continue
      }
      v0 = iadd(v0, 1)
    }
    ");
}

#[test]
fn a_value_that_leaves_by_break_is_declared_outside() {
    let code = "loop; fadd r0.x, in0.x, -in0.y; break_if in1.x; mov r0.x, (2.0); break_if in1.y
        mov r0.x, (7); store res1.x, (0), (0), r0.x; endloop; mov out0.x, r0.x";
    assert_snapshot!(tree(code), @r"
    f32 v0
    loop {
      v0 = sub(in0.x, in0.y)
      if as_bool(in1.x) {
        break
      }
      v0 = 2.0
      if as_bool(in1.y) {
        break
      }
      store(res1, 0, 0, 7)
    }
    out0.x = v0
    ");
}

#[test]
fn an_if_alone_in_an_else_joins_it() {
    let code = "if in1.x; mov out0, (1.0); else; if.zero in1.y; mov out0, (2.0); else; mov out0, (3.0); endif; endif";
    assert_snapshot!(tree(code), @r"
    if as_bool(in1.x) {
      out0.xyzw = 1.0|1.0|1.0|1.0
    } else if ieq(in1.y, 0) {
      out0.xyzw = 2.0|2.0|2.0|2.0
    } else {
      out0.xyzw = 3.0|3.0|3.0|3.0
    }
    ");
}

#[test]
fn a_case_that_falls_through_runs_the_next() {
    let code = "switch in1.x; case (5); mov r0.x, (1.0); case (9); fadd r0.x, r0.x, (2.0); endswitch; mov out0.x, r0.x";
    assert_snapshot!(tree(code), @r"
    u32 v0 = -1
    switch in1.x {
      case [Some(5)] {
        v0 = 0
        break
      }
      case [Some(9)] {
        v0 = 1
        break
      }
      case [None] {
        break
      }
    }
    f32 v1
    switch 0 {
      case [None] {
        if uge(0, v0) {
          v1 = 1.0
        }
        if uge(1, v0) {
          v1 = fadd(v1, 2.0)
        }
        break
      }
    }
    out0.x = v1
    ");
}

#[test]
fn only_what_crosses_a_call_is_global() {
    let code = "mov r0.x, in0.x; fmul r1.x, in0.y, in0.y; mov out0.y, r1.x; call f1; mov out0.x, r0.x
        f1:; fmul r1.x, r0.x, r0.x; fadd r0.x, r1.x, r1.x";
    assert_snapshot!(tree(code), @r"
    global f32 v0
    f1:
    f32 v1 = fmul(v0, v0)
    v0 = fadd(v1, v1)
    f0:
    v0 = in0.x
    out0.y = fmul(in0.y, in0.y)
    call(f1)
    out0.x = v0
    ");
}

#[test]
fn doubles_are_scalars_made_of_two_words() {
    let code = "fadd.wide_sources.wide_result r0.xy, res0[0][0], res0[0][1]; fmul.wide_sources.wide_result r0.xy, r0, r0; store res1.xy, (0), (0), r0";
    assert_snapshot!(tree(code), @r"
    f64 v0 = fadd(as_f64(res0[0].xy), as_f64(res0[1].xy))
    store(res1, 0, 0, as_u32x2(fmul(v0, v0)))
    ");
}
