//! Root signatures as people paste and save them.

use dxcontainer::rootsig::{Options, compile, load};

use crate::{inputs, signature};

#[test]
fn each_saved_form_gives_the_same_result_and_places() {
    for (name, file) in inputs("rootsig") {
        let text = String::from_utf8(file).unwrap();
        let forms = [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', " \t\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{text}\0").into_bytes(),
            text.trim_end().into(),
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect(),
        ];
        for form in forms {
            assert_eq!(
                load(&form, &Options::default()),
                load(text.as_bytes(), &Options::default()),
                "{name}"
            );
        }
    }
}

#[test]
fn the_string_is_found_however_it_is_held() {
    let sources = [
        r#""CBV(b0), " "SRV(t1)""#,
        "\"CBV(b0), \" \\\n\"SRV(t1)\";",
        "\"CBV(b0),\\\n SRV(t1)\"",
        r#""CBV(b0),\n\tSRV(t1)""#,
        "build 7 isn't \"done\n#define RS \"CBV(b0), SRV(t1)\"",
        "#define BASE \"CBV(b0)\"\n#define NAME \"x\"\n#define RS BASE \", SRV(t1)\"",
        "#define A \"CBV(b0), SRV(t1)\"\n#define B A",
        "#define RS \"UAV(u0)\"\n#undef RS\n#define RS \"CBV(b0), SRV(t1)\"",
        "#if 0\n#define RS \"UAV(u0)\"\n#if 1\n#else\n#endif\n#elif (1 << 2) - 3 == 1 ? !X : 0\n#define RS \"CBV(b0), SRV(t1)\"\n#else\n#define RS \"\"\n#endif",
        "#define Q(...) #__VA_ARGS__\n#define RS Q(CBV(b0), SRV(t1))",
        "#define R(k, n) k##n\n#define Q(x) #x\n#define S(x) Q(x)\n#define RS \"CBV(\" S(R(b, 0)) \"), SRV(\" S(R(, t1)) \")\"",
        "#define OTHER \"UAV(u0)\"\n#define SIGN(x) [RootSignature(x)]\nSIGN(\"CBV(b0),\"\n \"SRV(t1)\") void main() {}",
        "[numthreads(1,1,1)] [rootsignature(\"CBV(b0), SRV(t1)\")] void main() {}",
        "GlobalRootSignature Scene = { \"CBV(b0),\" // frame\n \"SRV(t1)\" };",
    ];
    for source in sources {
        assert_eq!(signature(source), signature("CBV(b0), SRV(t1)"), "{source}");
    }
}

#[test]
fn a_name_chooses_among_several() {
    let source = "#define A \"CBV(b0)\"\n#define B A \", SRV(t0)\"\n#define C \"UAV(u0)\"\nGlobalRootSignature D = {C};";
    let named = |name| {
        compile(
            source,
            &Options {
                define: Some(name),
                ..Options::default()
            },
        )
        .map(|it| it.signature.to_string())
    };
    assert_eq!(
        ["A", "B", "D"].map(|name| named(name).unwrap()),
        ["CBV(b0)", "CBV(b0), SRV(t0)", "UAV(u0)"]
    );
    assert_eq!(
        named("E").unwrap_err().kind().to_string(),
        "no macro is called `E`; the file has `B`, `C`"
    );
}

#[test]
fn a_fault_is_named_and_placed() {
    let cases = [
        (
            "CBV(b0) SRV(t0)",
            "expected `,` or the end, found `SRV` (at line 1, column 9)",
        ),
        (
            "RootConstants(b0)",
            "RootConstants needs num32BitConstants (at line 1, column 14)",
        ),
        (
            "CBV(b0) /* frame */",
            "expected `,` or the end, found a comment, which a root signature cannot hold (at line 1, column 9)",
        ),
        (
            "// rootsig_1_0\nCBV(b0, flags=0)",
            "CBV takes flags from version 1.1 on, and this is version 1.0 (at line 2, column 9)",
        ),
        (
            "#define RS \\\n  \"CBV(b0",
            "this string has no closing quote (at line 2, column 3)",
        ),
        (
            "#define RS \"CBV(\" \\\n /*é*/ \"b0\"",
            "expected `,` or `)`, found the end (at line 2, column 11)",
        ),
        (
            "#define RS RS \"CBV(b0)\"",
            "`RS` is no string and no macro (at line 1, column 12)",
        ),
        (
            "/* #define RS \"CBV(b0)\"",
            "found no root signature: the text is nothing but comments (at line 1, column 1)",
        ),
        (
            "#if 1 +\n#endif",
            "this condition is not an integer expression (at line 1, column 2)",
        ),
        (
            "#pragma once\nvoid main() {}",
            "found no root signature: no macro and no `[RootSignature(...)]` holds one (at line 1, column 1)",
        ),
    ];
    for (source, message) in cases {
        assert_eq!(
            compile(source, &Options::default()).unwrap_err().to_string(),
            message
        );
    }
}

#[test]
fn a_lost_backslash_never_gives_a_shorter_root_signature() {
    let options = Options {
        define: Some("RS"),
        ..Options::default()
    };
    for source in [
        "#define RS\n\"CBV(b0)\"",
        "#define MORE \"SRV(t0)\"\n#define RS \"CBV(b0),\"\nMORE",
        "#define BASE \"CBV(b0)\"\n#define RS BASE\n\", SRV(t0)\"",
    ] {
        assert!(compile(source, &options).is_err(), "{source}");
    }
}
