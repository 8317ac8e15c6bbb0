//! Assembly, against tokens worked out from `d3d9types.h`.

use d3d9::{Assembly, Float, Form, ListingOptions, Shader};

use crate::{LIMITS, assemble, to_bytes};

#[test]
fn operands_have_the_documented_tokens() {
    let cases: [(&str, &[u32]); 9] = [
        (
            "vs_1_1 mov oFog, -c3[a0.x + 2].w",
            &[0xfffe_0101, 1, 0xc00f_0001, 0xa1ff_2005],
        ),
        (
            "vs_2_0 mov oT1.yw, c[aL]",
            &[0xfffe_0200, 0x0300_0001, 0xe00a_0001, 0xa0e4_2000, 0xf0e4_0800],
        ),
        (
            "vs_3_sw mov r0, c4100",
            &[0xfffe_03ff, 0x0200_0001, 0x800f_0000, 0xc0e4_0804],
        ),
        (
            "vs_2_a (!p0.y) abs r1, r2",
            &[0xfffe_0201, 0x1300_0023, 0x800f_0001, 0xbd55_1000, 0x80e4_0002],
        ),
        (
            "ps_1_1 +mov_d2_sat r0.a, 1-t1",
            &[0xffff_0101, 0x4000_0001, 0x8f18_0000, 0xb6e4_0001],
        ),
        (
            "ps_2_0 texldb_pp r0, t0, s3",
            &[0xffff_0200, 0x0302_0042, 0x802f_0000, 0xb0e4_0000, 0xa0e4_0803],
        ),
        (
            "ps_3_0 dcl_normal2_centroid v1.xy",
            &[0xffff_0300, 0x0200_001f, 0x8002_0003, 0x9043_0001],
        ),
        (
            "ps_3_0 if_le vFace, vPos.y",
            &[0xffff_0300, 0x0206_0029, 0x90e4_1001, 0x9055_1000],
        ),
        (
            "ps_3_0 break p0.x break",
            &[0xffff_0300, 0x0100_0060, 0xb000_1000, 44],
        ),
    ];
    for (text, words) in cases {
        assert_eq!(assemble(text), to_bytes(&[words, &[0xffff]].concat()), "{text}");
    }
}

#[test]
fn saved_forms_assemble_alike() {
    let clean = assemble("ps_2_0\nmov oC0, c1.x\n");
    let utf16: Vec<u8> = "\u{feff}ps_2_0\r\nmov oC0, c1.x"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms: [&[u8]; 6] = [
        b"\xef\xbb\xbfPS.2.0\r\n\r\n\tMOV OC0 , C1.R ; red\r\n\0",
        b"ps_2_0 // one\rmov oC0, c1.x\r",
        b"[info] 3 shaders dumped\nps_2_0\n/* a\nb */ mov oC0, c1.xx",
        b"// caf\xe9\n  preshader\n  mul c1, c0, (2)\n\n  ps_2_0\n#line 3 \"a.fx\"\n  mov oC0, c1.x",
        b"ps_2_0 mov oC0, c[0 + 1].x",
        &utf16,
    ];
    for form in forms {
        assert_eq!(d3d9::recognize(form), Some(Form::Text));
        assert_eq!(Assembly::parse(form, &LIMITS).unwrap().bytes(), clean);
    }
}

#[test]
fn other_texts_are_not_taken_for_assembly() {
    for text in [
        "vs_4_0\nret",
        "// Level9\nvs_2_x\nmov oPos, v0\nvs_4_0\nret",
        "technique T {\n vs_2_0",
        "FRAG\nEND",
    ] {
        assert_eq!(d3d9::recognize(text.as_bytes()), None, "{text}");
    }
}

#[test]
fn errors_say_where_and_why() {
    let texts = [
        "mov r0, r1\nps_2_0",
        "vs_1_3",
        "ps_2_0\nmove r0, r1",
        "ps_2_0\nmov r0\nmov r0, r1",
        "ps_2_0\nmov r0, r1, r2",
        "ps_2_0\nmov r0.yx, r1",
        "ps_2_0\nmov r0, r1.",
        "ps_2_0\nmov_sat_sat r0, r1",
        "ps_2_0\nnop_sat",
        "ps_2_0\ntex t0",
        "ps_2_0\nmov r2048, r0",
        "ps_1_4\ntexldp r0, t0",
        "vs_1_1\nmov r0, c[a0.y]",
        "vs_3_0\nmov oT0, r0",
        "vs_3_0\nmov r0, c[aL - 1]",
        "vs_3_0\ndefi i0, 1.5, 0, 0, 0",
        "vs_3_0\ndef c0, 1, 2, 3",
        "vs_3_0\n/* never ends",
    ];
    let message = |text: &str| {
        format!(
            "{text:?}: {}\n",
            Assembly::parse(text.as_bytes(), &LIMITS).unwrap_err()
        )
    };
    insta::assert_snapshot!(texts.map(message).concat());
}

#[test]
fn floats_print_as_fxc_prints_them() {
    let values = [
        0.1,
        -0.0,
        1e20,
        1.001_953_1,
        1e-4,
        123_456_792.0,
        f32::NEG_INFINITY,
    ];
    let texts = [
        "0.100000001",
        "-0",
        "1.00000002e+020",
        "1.00195313",
        "9.99999975e-005",
        "123456792",
        "0xff800000",
    ];
    assert_eq!(values.map(|value| Float::from(value).to_string()), texts);
}

/// Whatever the tokens are, the listing gives them back: as an instruction, or else as words.
#[test]
fn any_tokens_survive_the_listing() {
    let mut random = fastrand::Rng::with_seed(9);
    let mut spelled = 0;
    for _ in 0..4000 {
        let version = random
            .choice([0xfffe_0200, 0xfffe_0300, 0xffff_0201, 0xffff_0300])
            .unwrap();
        let count = random.u32(0..6);
        let noise = if random.u8(..8) == 0 {
            random.u32(..) & 0xf0ff_0000
        } else {
            0
        };
        let mut words = vec![version, random.u32(..97) | count << 24 | noise];
        let bits = if count == 5 { u32::MAX } else { 0x71ff_0801 };
        words.extend((0..count).map(|_| random.u32(..) & bits | 1 << 31));
        let bytes = to_bytes(&[&words[..], &[0xffff]].concat());

        let text = Shader::new(&bytes)
            .unwrap()
            .to_text(ListingOptions::default(), &LIMITS)
            .unwrap();
        assert_eq!(assemble(&text), bytes, "{text}");
        spelled += usize::from(!text.contains(".words"));
    }
    assert!(spelled > 100, "only {spelled} were instructions");
}
