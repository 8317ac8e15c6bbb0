//! Text to words, the forms that people and tools save, and errors.

use dxcontainer::{
    ChecksumState, Container, ContainerBuf, Tag,
    parts::signature::{SignatureKind, SignatureView},
    sm4::{self, Assembly, PrintOptions, Program},
};
use shader_common::Limits;

use crate::{assembly, code, inputs, print, words};

#[test]
fn statements_give_the_words_of_the_specification() {
    let cases: &[(&str, &[u32])] = &[
        (
            "dcl_constantbuffer cb1[4], dynamicIndexed",
            &[0x0400_0859, 0x0020_8e46, 1, 4],
        ),
        (
            "dcl_resource_texture2d (float,float,float,float) t3",
            &[0x0400_1858, 0x0010_7000, 3, 0x5555],
        ),
        (
            "dcl_input_ps_siv linear noperspective v0.xy, position",
            &[0x0400_2064, 0x0010_1032, 0, 1],
        ),
        ("dcl_output oDepth", &[0x0200_0065, 0xc001]),
        ("dcl_inputprimitive patch3", &[0x0100_505d]),
        ("if_nz r0.y", &[0x0304_001f, 0x0010_001a, 0]),
        ("sync_g_t", &[0x0100_18be]),
        (
            "mov [precise(x)] r0.x, -v[r1.x + 0][2].w",
            &[0x0808_0036, 0x0010_0012, 0, 0x80a0_103a, 0x41, 0x0010_000a, 1, 2],
        ),
        (
            "atomic_or u1, l(0), l(-1)",
            &[0x0700_00aa, 0x0011_e000, 1, 0x4001, 0, 0x4001, u32::MAX],
        ),
        ("fcall fp2[1][3]", &[0x0500_0078, 3, 0x0021_3000, 2, 1]),
        (
            "ld_aoffimmi_indexable(-1,2,0)(texture2d)(uint,uint,uint,uint) r0.x, r0.x, t0.x",
            &[
                0x8a00_002d,
                0x8000_5e01,
                0x8000_00c2,
                0x0011_1103,
                0x0010_0012,
                0,
                0x0010_000a,
                0,
                0x0010_700a,
                0,
            ],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(words("ps_5_0", text), *expected, "{text}");
    }
}

#[test]
fn other_spellings_give_the_same_words() {
    for (other, usual) in [
        ("discard r0.x", "discard_nz r0.x"),
        (
            "dcl_resource_texture2d ( float , float , float , float ) t0",
            "dcl_resource_texture2d (float) t0",
        ),
        (
            "  12  0x000001B8: ld_ms r0, r1.xy, t0, l(0) ; remark",
            "ldms r0.xyzw, r1.xyyy, t0.xyzw, l(0)",
        ),
        (
            "#line 3 \"a.hlsl\"\n 7: mov r0.rg, cb0[2 + r1.x].b /* remark */",
            "mov r0.xy, cb0[r1.x + 2].z",
        ),
        ("mov r0.x, x0[r1.x - 1].x", "mov r0.x, x0[r1.x + -1].x"),
        (
            "mov r0, l(1.#INF00, -1.#IND00, nan, -0.0)",
            "mov r0, l(0x7f800000, 0xffc00000, 0x7fc00000, 0x80000000)",
        ),
        (
            "mul r0, r0, l(1.0e+1, .5f, 0, 0.100000001)",
            "mul r0, r0, l(10.0, 0.5, 0.0, 0x3dcccccd)",
        ),
        (
            "dmov r0, d(0x00000000, 0x3ff00000, 0x00000000, 0x00000000)",
            "dmov r0, d(1.000000l, 0.000000l)",
        ),
        ("mov r0.x, |r0.x {min16f as def32}|", "mov r0.x, |r0.x| {min16f}"),
        (
            "ld_indexable [precise](buffer)(float) r0, r0, t0",
            "ld_indexable(buffer)(float) [precise] r0, r0, t0",
        ),
        (
            "undecipherable custom data 00001035 00000003 0000002a",
            "customdata opaque, {42}",
        ),
        ("ret\n\0\n", "ret"),
    ] {
        assert_eq!(words("ps_5_0", other), words("ps_5_0", usual), "{other}");
    }
}

#[test]
fn saved_forms_give_the_same_container() {
    for (name, text) in inputs() {
        let utf16: Vec<_> = "\u{feff}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect();
        let forms = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', "\r") + "\n",
            text.replace('\n', " \n\n"),
            text.replace(", ", " ,\t"),
            format!("\u{feff}{}\0", text.trim_end()),
            format!("Microsoft (R) Direct3D Shader Compiler\ncompiling for ps_4_0\n{text}"),
            format!("    vs_2_0\n    dcl_texcoord v0\n    mov oPos, v0\n{text}"),
        ];
        let clean = sm4::assemble(&text).unwrap();
        for form in forms.map(String::into_bytes).into_iter().chain([utf16]) {
            assert!(sm4::is_listing(&form), "{name}");
            assert_eq!(sm4::assemble(&form).unwrap(), clean, "{name}");
        }
        if !text.contains("printf") {
            assert_eq!(
                assembly(&text.to_uppercase()).code(),
                assembly(&text).code(),
                "{name}"
            );
        }
    }
}

#[test]
fn other_files_are_no_listings() {
    let decompiled = "float4 main() : SV_Target { return 0; }\n/*~~~\nps_5_0\nret\n~~~*/";
    for file in [
        "",
        "FRAG\nEND",
        "ps_3_0\nmov oC0, c0",
        "ps_5_0 is the profile",
        "DXBC\0\nps_5_0\n",
        decompiled,
    ] {
        assert!(!sm4::is_listing(file), "{file}");
    }
}

#[test]
fn floats_keep_their_bits() {
    let listing = |bits: u32| print(&code(&[0x0500_004b, 0x0010_0012, 0, 0x4001, bits]));
    for (bits, text) in [
        (0.1_f32.to_bits(), "0.100000"),
        ((1.0_f32 / 3.0).to_bits(), "0x3eaaaaab"),
        (0x8000_0000, "-0.000000"),
        (1, "0x00000001"),
        (0x7f80_0000, "0x7f800000"),
        (0xffc0_0001, "0xffc00001"),
    ] {
        assert_eq!(listing(bits), format!("ps_5_0\nsqrt r0.x, l({text})\n"));
    }
    let assembly = assembly("ps_5_0\nmov r0, l(1.0, 2, 0, -0.5)\ndmov r0, d(1.0)");
    let options = PrintOptions {
        hex_floats: true,
        ..PrintOptions::default()
    };
    assert_eq!(
        sm4::disassemble_code(&Program::parse(assembly.code(), 0).unwrap(), &options).unwrap(),
        "ps_5_0\nmov r0.xyzw, l(0x3f800000,2,0,0xbf000000)\ndmov r0.xyzw, d(0x3ff0000000000000)\n"
    );
}

#[test]
fn an_edit_wins_over_the_noted_words() {
    let spare = [0x0400_004c, 0x0010_000a, 0, 0x2000];
    let listing = print(&code(&spare));
    assert_eq!(
        listing,
        "ps_5_0\nswitch r0.x  // encoded as 0x0400004c, 0x0010000a, 0x00000000, 0x00002000\n"
    );
    assert_eq!(assembly(&listing).code(), code(&spare));
    assert_eq!(
        assembly(&listing.replace("r0.x", "r5.x")).code(),
        code(&[0x0300_004c, 0x0010_000a, 5])
    );
}

#[test]
fn replacing_the_code_keeps_the_other_parts() {
    let mut container = assembly("ps_4_0\ndcl_output o0.xyzw\nret")
        .to_container()
        .unwrap();
    container.set(Tag(*b"PRIV"), *b"odd");
    let before = container.clone();
    let edit = assembly("ps_5_0\ndcl_output o0.xyzw\ndcl_output o1.x\nret");
    edit.replace_code(&mut container).unwrap();
    assert_eq!(container.parts().len(), before.parts().len());
    for (new, old) in container.parts().iter().zip(before.parts()) {
        assert!(new == old || (old.tag, new.tag, &new.data[..]) == (Tag::SHDR, Tag::SHEX, edit.code()));
    }

    let file = container.to_bytes().unwrap();
    let container = Container::parse(&file).unwrap();
    assert_eq!(container.checksum_state(), ChecksumState::Valid);
    let findings = sm4::check(&container, &Limits::DEFAULT);
    assert_eq!(
        findings.iter().map(|it| &it.message).collect::<Vec<_>>(),
        ["the output signature has no element for `o1.x`"]
    );
    assert!(edit.replace_code(&mut ContainerBuf::new()).is_err());
}

#[test]
fn a_position_has_four_components_whichever_are_declared() {
    let text = "ps_4_0\ndcl_input_ps_siv linear v0.y, position\ndcl_input_ps_siv linear v0.w, position\nret";
    let file = assembly(text).to_container().unwrap().to_bytes().unwrap();
    let inputs = SignatureView::of(&Container::parse(&file).unwrap(), SignatureKind::Input).unwrap();
    let masks: Vec<_> = inputs
        .elements()
        .map(|element| (element.mask, element.usage_mask))
        .collect();
    assert_eq!(masks, [(0b1111, 0b1010)]);
}

#[test]
fn a_damaged_part_does_not_hide_the_code() {
    let mut container = assembly("ps_4_0\nret").to_container().unwrap();
    let file = container.set(Tag::RDEF, [1, 2, 3, 4]).to_bytes().unwrap();
    let listing = sm4::disassemble(&Container::parse(&file).unwrap(), &PrintOptions::default()).unwrap();
    assert!(
        listing.contains("// RDEF cannot be shown: ") && listing.ends_with("ps_4_0\nret\n"),
        "{listing}"
    );
}

#[test]
fn limits_are_named() {
    let assembly = assembly("ps_5_0\nloop\nloop\nendloop\nendloop");
    let program = Program::parse(assembly.code(), 0).unwrap();
    let limits = Limits {
        instructions: 1,
        ..Limits::DEFAULT
    };
    let error = Assembly::parse("ps_5_0\nnop\nret", &limits)
        .unwrap_err()
        .to_string();
    assert!(
        error.ends_with("(the limit `instructions`) (at line 3, column 1)"),
        "{error}"
    );
    let options = PrintOptions {
        limits: Limits {
            output_bytes: 16,
            ..Limits::DEFAULT
        },
        ..PrintOptions::default()
    };
    assert!(
        sm4::disassemble_code(&program, &options)
            .unwrap_err()
            .to_string()
            .contains("`output_bytes`")
    );
    assert!(
        sm4::check_code(
            &program,
            &Limits {
                nesting: 1,
                ..Limits::DEFAULT
            }
        )[0]
        .message
        .contains("`nesting`")
    );
}

#[test]
fn error_snapshots() {
    let statements = [
        "mvo r0.x, r1.x",
        "mov_sta r0.x, r1.x",
        "add r0.x, r1.x",
        "mov r0.x, r1.x, r2.x",
        "mov r0.yx, r1.xy",
        "mov r0.x, q1.x",
        "mov r0.xy, l(1, 2)",
        "mov r0.x, l(4294967296)",
        "mov r0.x, l(1e39)",
        "mov r4294967296.x, l(0)",
        "mul r0.x, r0.x, l(2)",
        "mov r0.x, cb0[r0.x + 1.x",
        "ld_aoffimmi(8,0,0) r0, r0, t0",
        "dcl_sampler s0[0:1], mode_default",
        "dcl_resource_texture4d (float) t0",
        "dcl_input_ps constant centroid v0.x",
        "dcl_immediateConstantBuffer { {1, 2, 3, 4},\n  {5, 6} }",
        "words 0x02000036",
        "printf \"open",
        "/* open",
        "vs_5_0",
    ];
    let whole = [
        " \n",
        "ps_3_0\nret",
        "ps_5_1\ndcl_sampler s0, mode_default",
        "// Input signature:\n// UV 0 xy 1 NONE flaot xy\nps_5_0",
    ];
    let texts = statements
        .iter()
        .map(|statement| format!("ps_5_0\n{statement}"))
        .chain(whole.map(String::from));
    let report: String = texts
        .map(|text| format!("{text:?}\n    {}\n", sm4::assemble(&text).unwrap_err()))
        .collect();
    insta::assert_snapshot!("errors", report);
}

#[test]
fn colour_codes_cannot_hide_a_signature() {
    let error = sm4::assemble("\x1b[2m// Input signature:\x1b[0m\nps_5_0\nret").unwrap_err();
    assert!(error.to_string().contains("colour codes"), "{error}");
}
