//! Every opcode and modifier. `device` has the constants, the inputs and the textures.

use d3d9::{Assembly, Limits, Opcode, Shader};
use vsir::Options;

use crate::device::{INF, assert_near, check, run, run_job, whole};

type Cases = &'static [(&'static str, &'static [f32])];

const NAN: f32 = f32::NAN;
const DISCARDED: &[f32] = &[];

#[rustfmt::skip]
const ARITHMETIC: Cases = &[
    ("vs_1_1 nop mov r0.yw, -c0.wzyx", &[0.0, -3.0, 0.0, -1.0]),
    ("vs_1_1 mov r0, c0 mov r0, r0.yzwx", &[2.0, 3.0, 4.0, 1.0]),
    ("vs_1_1 add r0, c0, c1", &[1.5, 1.75, 11.0, 2.0]),
    ("vs_1_1 sub r0, c0, c1", &[0.5, 2.25, -5.0, 6.0]),
    ("vs_1_1 mul r0, c0, c1", &[0.5, -0.5, 24.0, -8.0]),
    ("vs_1_1 mul r0.yw, c0.wzyx, c1.z", &[0.0, 24.0, 0.0, 8.0]),
    ("vs_1_1 mad r0.xyz, c0, c1, c3 mad r0.w, r0.z, c1.x, r0.x", &[0.75, 0.0, 24.75, 13.125]),
    ("vs_1_1 mad r0.xz, -c0.wwyy, c1.zzxx, -c3.yyww", &[-32.5, 0.0, -2.0, 0.0]),
    ("vs_1_1 dp3 r0.x, -c0.wzyx, c1 dp3 r0.y, c1, -c0 dp4 r0.z, -c0, c1 mul r0.w, -r0.x, c1.y", &[-17.25, -24.0, -16.0, -4.3125]),
    ("vs_1_1 dp3 r0.xy, c0, c1 dp4 r0.zw, c0, c1", &[24.0, 24.0, 16.0, 16.0]),
    ("vs_1_1 min r0, c0, c2", &[0.0, 2.0, 3.0, 0.0]),
    ("vs_1_1 max r0, c2, c0", &[1.0, INF, 3.0, 4.0]),
    ("vs_1_1 slt r0, c1, c2", &[0.0, 1.0, 0.0, 1.0]),
    ("vs_1_1 sge r0, c1, c2", &[1.0, 0.0, 0.0, 0.0]),
    ("vs_1_1 rcp r0.xy, c0 rcp r0.z, c2.x rcp r0.w, c2.w", &[0.25, 0.25, INF, -INF]),
    ("vs_1_1 rsq r0.x, -c0 rsq r0.y, c2.w", &[0.5, INF, 0.0, 0.0]),
    ("vs_1_1 exp r0.x, c1 log r0.y, -c1.z log r0.z, c2.x logp r0.w, c0", &[0.25, 3.0, -INF, 2.0]),
    ("vs_1_1 expp r0, c1.y", &[0.5, 0.75, 0.840_896_4, 1.0]),
    ("vs_1_1 frc r0, c1", &[0.5, 0.75, 0.0, 0.0]),
    ("vs_1_1 lit r0, c0.xzzy", &[1.0, 1.0, 9.0, 1.0]),
    ("vs_1_1 lit r0, c1.yzzx", &[1.0, 0.0, 0.0, 1.0]),
    ("vs_1_1 dst r0, c0, c1", &[1.0, -0.5, 3.0, -2.0]),
    ("vs_1_1 m4x4 r0, c0, c4", &[15.0, 16.0, 17.0, 18.0]),
    ("vs_1_1 mov r0, c0 m4x3 r0.xyz, r0, c4 def c5, 1, 1, 1, 1", &[15.0, 10.0, 17.0, 4.0]),
    ("vs_1_1 m3x4 r0, c0, c4", &[7.0, 8.0, 9.0, 10.0]),
    ("vs_1_1 m3x3 r0.xz, c0, c4", &[7.0, 0.0, 9.0, 0.0]),
    ("vs_1_1 m3x2 r0, c0, c4", &[7.0, 8.0, 0.0, 0.0]),
    ("vs_2_0 abs r0, c1", &[0.5, 0.25, 8.0, 2.0]),
    ("vs_2_0 sgn r0.xyw, c1, r1, r2 sgn r0.z, c2.x, r1, r2", &[1.0, -1.0, 0.0, -1.0]),
    ("vs_2_0 lrp r0, c3, c0, c1", &[0.625, 0.875, 4.25, 4.0]),
    ("vs_2_0 crs r0, c0, c1", &[16.75, -6.5, -1.25, 0.0]),
    ("vs_2_0 nrm r0, c0.yyxw", &[0.666_666_7, 0.666_666_7, 0.333_333_3, 1.333_333_3]),
    ("vs_2_0 nrm r0, c2.x", &[0.0; 4]),
    ("vs_2_0 pow r0.x, c1, c0.z pow r0.y, c2.x, c2.x pow r0.z, c2.x, c1 pow r0.w, c2.x, c0", &[8.0, 1.0, INF, 0.0]),
    ("vs_2_0 sincos r0.xy, c0.x, c6, c7", &[0.540_302_3, 0.841_471, 0.0, 0.0]),
    ("vs_3_0 sincos r0.y, c0.x mov_sat r0.zw, c1 add r0.x, -c1_abs.y, c1_abs.w", &[1.75, 0.841_471, 1.0, 0.0]),
    ("ps_2_0 cmp r0, c2, c0, c1", &[1.0, 2.0, 8.0, 4.0]),
    ("ps_2_0 dp2add_pp r0, c0, c3, c1.z", &[9.25; 4]),
    ("ps_2_0 mov_sat r0, c2", &[0.0, 1.0, 0.0, 0.0]),
    ("ps_3_0 dcl vPos.xy mul r1, vPos.xyxy, c0 dsx r0.xy, r1 dsy r0.zw, r1", &[1.0, 0.0, 0.0, 4.0]),
    // 0 wins in every product, and a NaN that meets no 0 stays.
    ("vs_2_0 mul r0, c2, c2.yxxz", &[0.0; 4]),
    ("vs_2_0 mul r0, c2, c0", &[0.0, INF, NAN, 0.0]),
    ("vs_2_0 def c9, 0, 0, 0, 2 mad r0, c2.yyzx, c9, c0", &[1.0, 2.0, 3.0, 4.0]),
    ("vs_2_0 dp3 r0.x, c2, c2.yxxz dp4 r0.y, c2.xxxy, c4.xzwy dp3 r0.z, c0, c2.xxxz", &[0.0; 4]),
    ("vs_2_0 lrp r0, c2.x, c2.y, c0", &[1.0, 2.0, 3.0, 4.0]),
];

#[rustfmt::skip]
const ADDRESSING: Cases = &[
    ("vs_1_1 mov a0.x, c1.y mov r0, c[a0.x + 6]", &[5.0, 0.0, 1.0, 2.0]),
    ("vs_2_0 mova a0, c3 mov r0.x, c6[a0.x] mov r0.y, c6[a0.z].x", &[6.0, 7.0, 0.0, 0.0]),
    ("vs_2_0 mova a0, c1 mov r0.x, c1[a0.w].w mov r0.y, c250[a0.z].w mov r0.z, c247[a0.z].x", &[0.0, 0.0, 255.0, 0.0]),
    ("vs_2_0 mova a0.x, c0.x mov r0.x, c5[a0.x] mova a0.x, c0.y mov r0.y, c5[a0.x].x", &[6.0, 7.0, 0.0, 0.0]),
    ("vs_2_0 mova a0.x, c0.y m4x4 r0, c0, c4[a0.x]", &[17.0, 18.0, 19.0, 20.0]),
    ("vs_3_0 dcl_normal v6 dcl_color v8 loop aL, i0 add r0, r0, v0[aL] endloop", &[5.25, 6.5, 7.75, 9.0]),
    ("vs_3_0 dcl_normal v1 defi i5, 1, 5, 0, 0 loop aL, i5 mov o2[aL], v1 endloop ret", &[5.0, 6.0, 7.0, 8.0]),
    ("ps_3_0 dcl_texcoord1 v3.xy dcl_normal v3.zw mov r0, v3", &[0.0, 1.0, 7.0, 8.0]),
    ("ps_3_0 dcl vFace mov r0, vFace", &[1.0; 4]),
];

#[rustfmt::skip]
const FLOW: Cases = &[
    ("vs_2_0 if b0 mov r0.x, c0 endif if b1 mov r0.y, c0 else mov r0.z, c0 endif if !b5 mov r0.w, c0 endif", &[1.0, 0.0, 3.0, 0.0]),
    ("vs_2_0 defb b1, true if b1 mov r0, c0 endif", &[1.0, 2.0, 3.0, 4.0]),
    ("vs_2_0 rep i0 add r0.x, r0, c0 endrep rep i1 add r0.y, r0, c0.x endrep rep i2 mov r0, c0 endrep", &[3.0, 255.0, 0.0, 0.0]),
    ("vs_2_0 defi i5, 3, 9, -2, 0 loop aL, i5 add r0, r0, c[aL] endloop", &[21.0, 0.0, 3.0, 6.0]),
    ("vs_2_0 defi i5, 2, 20, 1, 0 loop aL, i0 loop aL, i5 add r0.y, r0, c[aL].x endloop add r0.x, r0, c[aL] endloop", &[18.0, 123.0, 0.0, 0.0]),
    ("vs_2_0 loop aL, i0 call l1 add r0.y, r0, c[aL].x endloop | ret label l1 add r0.x, r0, c[aL] loop aL, i1 ret endloop ret", &[18.0, 18.0, 0.0, 0.0]),
    ("vs_2_0 callnz l1, b0 callnz l1, b1 callnz l1, !b1 | ret label l1 add r0, r0, c0 ret", &[2.0, 4.0, 6.0, 8.0]),
    ("vs_2_x if_gt c0.y, c0.x mov r0.x, c0 endif if_le c2.z, c0.x mov r0.y, c0 endif if_ne c2.z, c2.z mov r0.z, c0 endif", &[1.0, 0.0, 3.0, 0.0]),
    ("vs_2_x rep i1 add r0.x, r0, c0 break_ge r0.x, c0.w endrep rep i1 add r0.y, r0, c0 break endrep", &[4.0, 2.0, 0.0, 0.0]),
    ("vs_2_x rep i1 add r0, r0, c3 setp_eq p0, r0, c0.y breakp p0.y endrep", &[1.0, 2.0, 3.0, 4.0]),
    ("vs_2_x setp_lt p0, c1, c3 (p0) mov r0, c0 (!p0.x) add r0.xy, r0, c3", &[0.25, 2.5, 0.0, 4.0]),
    ("vs_2_x setp_ge p0, c1, c3 if p0.y mov r0.x, c0 endif if !p0.y mov r0.y, c0 endif", &[0.0, 2.0, 0.0, 0.0]),
    ("ps_3_0 if b0 mov oC0, c0 ret endif", &[1.0, 2.0, 3.0, 4.0]),
];

#[rustfmt::skip]
const TEXTURES: Cases = &[
    ("ps_2_0 dcl t0 dcl_2d s3 texld r0, t0, s3", &[0.375, 0.625, 0.5, 0.875]),
    ("ps_2_0 dcl t0 dcl_2d s3 texldp r0, t0, s3", &[0.125, 0.375, 0.5, 0.875]),
    ("ps_2_0 dcl t1 dcl_cube s0 texld r0, -t1, s0", &[3.0; 4]),
    ("ps_2_0 dcl_volume s0 texld r0, c3.xxzz, s0", &[3.0; 4]),
    ("ps_3_0 dcl vPos.xy dcl_2d s0 mul r1.xy, vPos, c3.x mov r1.w, c0.x texldb r0, r1, s0", &[1.0; 4]),
    ("ps_3_0 dcl_2d s0 texldl_sat r0.xy, c0.y, s0 texldl r0.zw, c0.y, s0", &[1.0, 1.0, 2.0, 2.0]),
    ("ps_3_0 dcl_2d s0 def c9, 0.5, 0, 0, 0 texldd r0, c3, s0, c9, c9.yxzw", &[1.0; 4]),
    ("vs_3_0 dcl_2d s1 texldl r0, c0.x, s1", &[1.0; 4]),
    ("ps_2_0 mov r0, c3 texkill r0", &[0.25, 0.5, 0.75, 1.0]),
    ("ps_2_0 mov r0, c1.xxxw texkill r0", DISCARDED),
    ("ps_3_0 mov r0, c1 setp_gt p0, r0, c2.x (p0) texkill r0", &[0.5, -0.25, 8.0, -2.0]),
];

#[rustfmt::skip]
const MODEL_1: Cases = &[
    ("ps_1_1 def c5, 2, -3, 0.5, 1 add r0, c5, c1", &[1.5, -1.25, 1.5, 0.0]),
    ("ps_1_1 add r0, v0_bias, v1_bx2", &[0.75, -1.0, 0.25, 0.0]),
    ("ps_1_1 add r0, 1-v0, -v1_bias", &[0.25, 1.0, 0.25, 0.25]),
    ("ps_1_4 add r0, v0_x2, -v1_bx2", &[-0.5, 2.0, 1.5, 2.5]),
    ("ps_1_4 mov_x2_sat r0.xyz, v0 mov_d8 r0.w, v0", &[0.5, 1.0, 1.0, 0.125]),
    ("ps_1_1 mov r0, v0 mov r0.xyz, r0.w +mov r0.w, r0.z", &[1.0, 1.0, 1.0, 0.75]),
    ("ps_1_4 cnd r0, v0, c3, v1", &[1.0, 0.0, 0.75, 1.0]),
    ("ps_1_1 mov r0, v1 mov r0.w, v0 +cnd r0.xyz, r0.w, c3, v1", &[0.25, 0.5, 0.75, 1.0]),
    ("ps_1_1 tex t0 mov r0, t0", &[0.375, 0.625, 0.5, 0.875]),
    ("ps_1_1 texcoord t3 mov r0, t3", &[0.0, 0.0, 1.0, 1.0]),
    ("ps_1_1 texkill t1 mov r0, v0", &[0.25, 0.5, 0.75, 1.0]),
    ("ps_1_1 tex t0 texbem t1, t0 mov r0, t1", &[0.625, 0.375, 0.5, 0.875]),
    ("ps_1_1 tex t0 texbeml t1, t0 mov r0, t1", &[0.3125, 0.1875, 0.25, 0.4375]),
    ("ps_1_1 tex t0 texreg2ar t1, t0 mov r0, t1", &[0.875, 0.375, 0.5, 0.875]),
    ("ps_1_1 tex t0 texreg2gb t1, t0 mov r0, t1", &[0.625, 0.625, 0.5, 0.875]),
    ("ps_1_2 tex t0 texreg2rgb t1, t0 mov r0, t1", &[0.375, 0.625, 0.5, 0.875]),
    ("ps_1_2 tex t0 texdp3 t1, t0 mov r0, t1", &[0.625; 4]),
    ("ps_1_2 tex t0 texdp3tex t1, t0 mov r0, t1", &[0.625, 0.125, 0.5, 0.875]),
    ("ps_1_1 tex t0 texm3x2pad t1, t0 texm3x2tex t2, t0 mov r0, t2", &[0.625, 0.375, 0.5, 0.875]),
    ("ps_1_2 tex t0 texm3x3pad t1, t0 texm3x3pad t2, t0 texm3x3 t3, t0 mov r0, t3", &[0.625, 0.375, 1.0, 1.0]),
    ("ps_1_1 tex t0 texm3x3pad t1, t0 texm3x3pad t2, t0 texm3x3tex t3, t0 mov r0, t3", &[4.0; 4]),
    ("ps_1_1 tex t0 texm3x3pad t1, t0 texm3x3pad t2, t0 texm3x3spec t3, t0, c1 mov r0, t3", &[2.0; 4]),
    ("ps_1_1 tex t0 texm3x3pad t1, t0 texm3x3pad t2, t0 texm3x3vspec t3, t0 mov r0, t3", &[5.0; 4]),
    ("ps_1_4 texcrd r0.xy, t0_dw.xyw texcrd r1.xy, t1_dz mov r0.zw, r1.y", &[0.1875, 0.3125, 1.0, 1.0]),
    ("ps_1_4 texcrd r1.xyz, t0 phase texld r0, r1", &[0.375, 0.625, 0.5, 0.875]),
    ("ps_1_4 bem r0.xy, c3, v0", &[0.75, 0.05, 0.0, 0.0]),
];

const DEPTHS: Cases = &[
    ("ps_1_3 tex t0 texm3x2pad t2, t0 texm3x2depth t3, t0", &[0.375]),
    ("ps_1_4 mov r5, v0 phase texdepth r5", &[0.5]),
    ("ps_1_4 mov r5, v1 phase texdepth r5", &[1.0]),
    ("ps_2_0 mov oDepth, c1.y", &[0.0]),
];

fn check_all(cases: Cases) {
    cases
        .iter()
        .for_each(|(code, expected)| check(code, &Options::default(), expected));
}

#[test]
fn arithmetic() {
    check_all(ARITHMETIC);
}

#[test]
fn addressing() {
    check_all(ADDRESSING);
}

#[test]
fn flow() {
    check_all(FLOW);
}

#[test]
fn textures() {
    check_all(TEXTURES);
}

#[test]
fn model_1_pixel_shaders() {
    check_all(MODEL_1);
}

#[test]
fn depths() {
    for (text, expected) in DEPTHS {
        assert_near(&run(text, &Options::default(), &[], "DEPTH0"), expected, text);
    }
}

#[test]
fn pixel_centres_lie_on_whole_numbers() {
    let outcome = run_job(
        "ps_3_0 dcl vPos.xy mov oC0, vPos.xyxy",
        &Options::default(),
        &[],
        |job| job,
    );
    assert_eq!(
        outcome.output("COLOR0").unwrap().get::<f32>(1).unwrap(),
        [1.0, 0.0, 1.0, 0.0]
    );
}

#[test]
fn every_opcode_has_a_case() {
    let mut missing = Opcode::ALL.to_vec();
    for (code, _) in [ARITHMETIC, ADDRESSING, FLOW, TEXTURES, MODEL_1, DEPTHS].concat() {
        let assembly = Assembly::parse(whole(code).0.as_bytes(), &Limits::DEFAULT).unwrap();
        for (instruction, _) in Shader::new(assembly.bytes())
            .unwrap()
            .instructions()
            .map(Result::unwrap)
        {
            missing.retain(|&opcode| opcode != instruction.opcode);
        }
    }
    assert_eq!(missing, []);
}
