//! Root signatures that depend on other files and on predefined macros.

use std::{io, path::Path};

use dxcontainer::rootsig::{Includes, Loaded, Options, Version, compile};

/// Compiles the first of `files`, with `library` as the one include folder.
fn load(files: &[(&str, &str)], defines: &[&str]) -> Result<Loaded, String> {
    let read = |path: &Path| {
        let path = path.to_str().unwrap().replace("sub/../", "");
        let found = files.iter().find(|(name, _)| *name == path);
        found
            .map(|(_, text)| text.as_bytes().to_vec())
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    };
    let predefined: Vec<_> = defines.iter().map(|text| text.parse().unwrap()).collect();
    let folders = ["library".into()];
    let includes = Includes {
        file: Some(Path::new(files[0].0)),
        folders: &folders,
        read: Some(&read),
    };
    compile(
        files[0].1,
        &Options {
            includes,
            predefined: &predefined,
            ..Options::default()
        },
    )
    .map_err(|error| error.to_string())
}

fn text(files: &[(&str, &str)], defines: &[&str]) -> String {
    let loaded = load(files, defines).unwrap();
    assert_eq!(loaded.diagnostics, []);
    loaded.signature.to_string()
}

const BESIDE: (&str, &str) = ("src/rs.h", "#define RS \"CBV(b0)\"");
const IN_FOLDER: (&str, &str) = ("library/rs.h", "\u{feff}#define RS \\\r\n \"CBV(b1)\"\r\n");

#[test]
fn quotes_look_beside_the_file_first_and_angles_in_the_folders() {
    let quoted = ("src/a.hlsl", "#include \"rs.h\" // the root signature");
    let angled = ("src/a.hlsl", "#define rs 1\n#include <rs.h>");
    assert_eq!(text(&[quoted, BESIDE, IN_FOLDER], &[]), "CBV(b0)");
    assert_eq!(text(&[quoted, IN_FOLDER], &[]), "CBV(b1)");
    assert_eq!(text(&[angled, BESIDE, IN_FOLDER], &[]), "CBV(b1)");
    assert_eq!(
        text(&[("src/a.hlsl", "#include HEADER"), BESIDE], &["HEADER=\"rs.h\""]),
        "CBV(b0)"
    );
}

#[test]
fn a_guard_or_a_pragma_ends_a_cycle_and_nothing_else_does() {
    let main = ("src/a.hlsl", "#include \"sub\\b.h\"");
    let with = |header| [main, ("src/sub/b.h", header), BESIDE];
    assert_eq!(
        text(
            &with("#pragma once\n#include \"../sub/b.h\"\n#include \"../rs.h\""),
            &[]
        ),
        "CBV(b0)"
    );
    assert_eq!(
        text(
            &with("#ifndef B\n#define B\n#include \"b.h\"\n#include \"rs.h\"\n#endif"),
            &[]
        ),
        "CBV(b0)"
    );
    assert_eq!(
        load(&with("\n#include \"b.h\"\n#include \"b.h\""), &[]).unwrap_err(),
        "`b.h` includes itself without a guard, in line 2 of `src/sub/b.h` (at line 1, column 2)"
    );
}

#[test]
fn files_that_each_include_the_next_twice_meet_a_limit() {
    let read = |path: &Path| {
        Ok(format!("#include \"{0}a\"\n#include \"{0}a\"", path.display())
            .repeat(usize::from(path.as_os_str().len() < 40))
            .into())
    };
    let includes = Includes {
        read: Some(&read),
        ..Includes::default()
    };
    let limits = shader_common::Limits::DEFAULT.with(shader_common::Limit::OutputBytes, 1 << 20);
    let error = compile(
        "#include \"a\"",
        &Options {
            includes,
            limits,
            ..Options::default()
        },
    )
    .unwrap_err();
    assert!(error.to_string().contains("output_bytes"), "{error}");
}

#[test]
fn a_missing_file_is_a_warning_and_is_named_in_an_error() {
    let source = "#include \"config.h\"\n#ifndef COUNT\n#error no count\n#endif\n#define RS \"SRV(t0)\"";
    let warnings = load(&[("a.hlsl", source)], &[]).unwrap().diagnostics;
    assert_eq!(
        warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "warning[include-not-found]: `config.h` was not found, so its macros count as undefined (at line 1, column 2)",
            "warning[error-directive]: a compiler would stop at `#error no count` (at line 3, column 2)",
        ]
    );
    let twice = "#include \"rs.h\"\n[RootSignature(RS)] void a() {}\n[RootSignature(RS)] void b() {}";
    assert_eq!(
        load(&[("a.hlsl", twice)], &[]).unwrap_err(),
        "`RS` is no string and no macro; `#include` did not find `rs.h` (at line 2, column 16)"
    );
}

#[test]
fn a_finding_in_an_included_file_names_its_line() {
    let header = ("rs.h", "// rootsig_1_0\n#define RS \"CBV(b0),\" \\\n \"CBV(b0)\"");
    let loaded = load(&[("a.hlsl", "\n#include \"rs.h\""), header], &[]).unwrap();
    assert_eq!(loaded.signature.version, Version::V1_0);
    let finding = loaded.diagnostics[0].to_string();
    assert!(
        finding.ends_with(", in line 3 of `rs.h` (at line 2, column 2)"),
        "{finding}"
    );
}

#[test]
fn the_files_own_root_signature_comes_before_a_headers() {
    assert_eq!(
        text(
            &[
                ("src/a.hlsl", "#include \"rs.h\"\n#define OWN \"UAV(u0)\""),
                BESIDE
            ],
            &[]
        ),
        "UAV(u0)"
    );
}

#[test]
fn predefined_macros_are_a_compilers() {
    let source =
        "#define Q(x) #x\n#define S(x) Q(x)\n#if SKINNED == 1\n#define RS \"CBV(\" S(AT(SLOT)) \")\"\n#endif";
    assert_eq!(
        text(&[("a.hlsl", source)], &["SKINNED", "SLOT=b7", "AT(x)=x"]),
        "CBV(b7)"
    );
}
