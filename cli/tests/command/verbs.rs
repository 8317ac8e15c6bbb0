//! What single verbs and flags promise.

use serde_json::json;

use crate::shell::{Shell, column};

#[test]
fn dump_then_build_gives_the_same_bytes() {
    let binaries = [
        "ps.dxbc",
        "named.dxbc",
        "mesh.spv",
        "legacy.tokens",
        "rs.bin",
        "rs.rts0",
    ];
    let shell = Shell::with(&binaries);
    let big_endian: Vec<_> = shell
        .read("mesh.spv")
        .chunks(4)
        .flat_map(|it| it.iter().rev().copied())
        .collect();
    shell.write("big.spv", big_endian);
    for binary in binaries.into_iter().chain(["big.spv"]) {
        let mut model = shell.ok(&format!("dump {binary}")).json();
        assert_eq!(
            shell.pipe(model.to_string(), "build - -o -").stdout,
            shell.read(binary),
            "{binary}"
        );
        model["version"] = json!(2);
        shell
            .pipe(model.to_string(), "build - -o -")
            .exits(1)
            .says("version");
    }
}

#[test]
fn inspect_tells_the_format_from_the_bytes() {
    let shell = Shell::with(&["ps.dxbc", "mesh.spv", "legacy.tokens", "rs.bin", "rs.rts0"]);
    shell.write("empty.hlsl", "#define RS \"\"");
    for (file, format) in [
        ("ps.dxbc", "dxbc"),
        ("mesh.spv", "spirv"),
        ("legacy.tokens", "tgsi"),
        ("rs.bin", "root_signature"),
        ("rs.rts0", "root_signature"),
        ("empty.hlsl", "root_signature"),
    ] {
        assert_eq!(
            shell.pipe(shell.read(file), "inspect - --json").json()["format"],
            format,
            "{file}"
        );
    }
}

#[test]
fn a_listing_keeps_words_that_the_syntax_cannot_say() {
    let shell = Shell::with(&[]);
    shell.write("odd.asm", "ps_4_0\nret  // encoded as 0x0200003e, 0x00000007\n");
    shell.ok("asm odd.asm -o odd.dxbc");
    let listing = shell.ok("disasm odd.dxbc");
    assert!(listing.text().contains("// encoded as 0x0200003e, 0x00000007"));
    assert_eq!(
        shell.pipe(listing.stdout, "asm - --into odd.dxbc -o -").stdout,
        shell.read("odd.dxbc")
    );
}

#[test]
fn asm_warns_of_code_that_does_not_fit_its_container() {
    let shell = Shell::with(&["ps.dxbc"]);
    let edited = shell
        .text("pixel.asm")
        .replace("dcl_temps 1", "dcl_output o1.x\ndcl_temps 1");
    shell.write("edited.asm", edited.replace("if_nz cb0[1].x", "if_nz r3.x"));
    shell
        .ok("asm edited.asm --into ps.dxbc -o new.dxbc")
        .says("warning[signature-mismatch]: edited.asm: line 9")
        .says("warning[undeclared-register]: edited.asm: line 12");
    let findings = shell.run("check new.dxbc --json").exits(1).json();
    assert_eq!(findings["diagnostics"].as_array().unwrap().len(), 2);
}

#[test]
fn a_zero_checksum_is_kept_until_rehash() {
    let shell = Shell::with(&["ps.dxbc"]);
    let mut bytes = shell.read("ps.dxbc");
    bytes[4..20].fill(0);
    shell.write("zero", bytes);
    shell.ok("dump zero -o zero.json");
    shell.ok("check zero").says("warning");
    for (line, state) in [
        ("parts set zero PRIV rs.txt", "zero"),
        ("asm pixel.asm --into zero", "zero"),
        ("build zero.json", "zero"),
        ("parts rehash zero", "valid"),
    ] {
        shell.ok(&format!("{line} -o out"));
        assert_eq!(shell.ok("inspect out --json").json()["checksum"], state, "{line}");
    }
}

#[test]
fn a_printed_root_signature_keeps_its_version() {
    let shell = Shell::with(&["rs.bin"]);
    for (version, word) in [("1.0", 1), ("1.1", 2), ("1.2", 3)] {
        shell.ok(&format!(
            "rootsig convert rs.bin --version {version} --raw -o converted"
        ));
        assert_eq!(shell.read("converted")[0], word);
        let printed = shell.ok("rootsig print converted").stdout;
        assert_eq!(
            shell.pipe(printed, "rootsig compile - --raw -o -").stdout,
            shell.read("converted")
        );
    }
}

#[test]
fn flags_and_options_reach_the_translation() {
    let shell = Shell::with(&["named.dxbc"]);
    let bindings = |flags: &str| {
        let written = shell
            .ok(&format!("translate pixel.asm -o ps.spv --json {flags}"))
            .json();
        column(&written["interface"]["bindings"], "binding")
    };
    let version = || shell.ok("inspect ps.spv --json").json()["spirv_version"].clone();
    assert_eq!(bindings("--root-signature rs.hlsl"), json!([0, 2, 1]));
    assert_eq!(
        (bindings("--options options.json"), version()),
        (json!([0, 32, 7]), json!("1.6"))
    );
    assert_eq!(
        (bindings("--options options.json --target vulkan1.1"), version()),
        (json!([0, 32, 7]), json!("1.3"))
    );

    let has_name = |line| shell.ok(line).stdout.windows(5).any(|bytes| bytes == b"Scene");
    assert!(has_name("translate named.dxbc -o -") && !has_name("translate named.dxbc --strip -o -"));
}

#[test]
fn wgsl_is_text_with_its_own_suffix() {
    let shell = Shell::with(&[]);
    shell.ok("translate vertex.asm pixel.asm --to wgsl -o out");
    assert!(shell.text("out/vertex.asm.wgsl").contains("@vertex"));
    assert!(
        shell
            .text("out/pixel.asm.wgsl")
            .contains("@group(1) @binding(64)")
    );
}

#[test]
fn lowering_leaves_no_builtin_to_list() {
    let shell = Shell::with(&[]);
    let imports = |file| {
        column(
            &shell.ok(&format!("builtins list {file} --json")).json()["imports"],
            "symbol",
        )
    };
    assert_eq!(imports("kernel.spvasm"), json!(["_Z3sinf"]));
    shell.ok("builtins lower kernel.spvasm -o lowered.spv");
    assert_eq!(imports("lowered.spv"), json!([]));
    assert!(shell.ok("disasm lowered.spv").text().contains(" sin "));
}
