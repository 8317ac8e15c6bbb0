//! What five kinds of user try first.

use serde_json::json;

use crate::shell::{Shell, column};

#[test]
fn an_emulator_author_translates_and_links_stages() {
    let shell = Shell::with(&["vs.dxbc", "ps.dxbc"]);
    assert_eq!(
        shell.ok("inspect ps.dxbc --json").json()["interfaces"][0]["stage"],
        "pixel"
    );

    shell.ok("translate ps.dxbc -o ps.spv --interface");
    shell.ok("check ps.spv");
    let pixel = shell.json("ps.spv.json");
    assert_eq!(column(&pixel["bindings"], "set"), json!([1, 1, 1]));
    assert_eq!(column(&pixel["bindings"], "binding"), json!([0, 32, 64]));

    // The vertex shader has TEXCOORD in register 2, and the pixel shader in register 1.
    shell.ok("translate vs.dxbc --next-stage ps.dxbc --target wgpu -o vs.spv");
    let vertex = shell.ok("inspect vs.spv --json").json();
    let mut locations = column(&vertex["interfaces"][0]["outputs"], "location");
    locations
        .as_array_mut()
        .unwrap()
        .retain(|location| !location.is_null());
    assert_eq!(locations, column(&pixel["inputs"], "location"));

    shell.copy("vs.dxbc", "dump/vs.dxbc");
    shell.copy("ps.dxbc", "dump/level1/ps.dxbc");
    shell.write("dump/cut.dxbc", &shell.read("ps.dxbc")[..100]);
    shell.write("dump/notes.txt", "not a shader");
    shell.fails("translate dump/ -o out/", "2 translated, 1 failed, 1 skipped");
    assert_eq!(shell.files("out"), ["level1/ps.dxbc.spv", "vs.dxbc.spv"]);
    assert_eq!(shell.read("out/level1/ps.dxbc.spv"), shell.read("ps.spv"));
}

#[test]
fn a_tools_programmer_compiles_checks_and_attaches_a_root_signature() {
    let shell = Shell::with(&["vs.dxbc", "ps.dxbc"]);
    shell.ok("rootsig compile rs.hlsl --version 1.1 -o rs.bin");
    shell.ok("check vs.dxbc ps.dxbc --root-signature rs.bin");
    shell.write("short.txt", "CBV(b0), StaticSampler(s0)");
    shell.fails("check ps.dxbc --root-signature short.txt", "uses t0");
    shell.write("typo.txt", "CBV(b0),\n  SRV(u0)");
    shell.fails(
        "rootsig compile typo.txt -o typo.bin",
        "typo.txt: line 2, column 7",
    );

    shell.ok("parts set ps.dxbc RTS0 rs.bin -o shader.cso");
    let printed = shell.ok("rootsig print shader.cso");
    assert_eq!(
        shell.pipe(printed.stdout, "rootsig compile - -o -").stdout,
        shell.read("rs.bin")
    );

    shell.write("private", "built on Tuesday");
    shell.ok("parts set shader.cso PRIV private -o debug.cso");
    shell
        .ok("parts strip debug.cso PRIV ILDB -o ship.cso")
        .says("no ILDB part");
    assert_eq!(shell.read("ship.cso"), shell.read("shader.cso"));
    assert_eq!(shell.ok("check ship.cso --json").json()["valid"], true);
}

#[test]
fn a_modder_finds_edits_and_checks_a_shader() {
    let shell = Shell::with(&["ps.dxbc", "mesh.spv"]);
    shell.ok("parts set ps.dxbc XTRA rs.txt -o ps.dxbc");
    let (shader, module) = (shell.read("ps.dxbc"), shell.read("mesh.spv"));
    shell.write(
        "cache.bin",
        [b"hdr", &shader[..], &module, b"\0", &shader].concat(),
    );

    let finds = json!(shell.ok("scan cache.bin --json --extract out").json_lines());
    assert_eq!(column(&finds, "format"), json!(["dxbc", "spirv", "dxbc"]));
    assert_eq!(
        column(&finds, "offset"),
        json!([3, 3 + shader.len(), 4 + shader.len() + module.len()])
    );
    assert_eq!(shell.files("out").len(), 2, "copies become one file");
    let found = finds[0]["output"].as_str().unwrap();
    assert_eq!(shell.read(found), shader);

    shell.write(
        "a.asm",
        shell
            .ok(&format!("disasm {found}"))
            .text()
            .replace("0.500000", "0.25"),
    );
    shell.ok(&format!("asm a.asm --into {found} -o new.dxbc"));
    assert!(
        shell
            .ok("disasm new.dxbc")
            .text()
            .contains("l(0.250000, 0.250000, 0.250000, 1.000000)")
    );
    assert_eq!(
        shell.ok("parts extract new.dxbc XTRA -o -").stdout,
        shell.read("rs.txt")
    );
    shell.ok("check new.dxbc");

    let mut broken = shader;
    *broken.last_mut().unwrap() ^= 1;
    shell.write("broken.dxbc", broken);
    shell.fails("check broken.dxbc", "broken.dxbc: byte 0x4: the checksum is");
    shell.fails("translate broken.dxbc -o a.spv", "--ignore-checksum");
    shell.ok("translate broken.dxbc -o a.spv --ignore-checksum");
    shell.ok("disasm broken.dxbc");
    shell.ok("parts rehash broken.dxbc -o broken.dxbc");
    shell.ok("check broken.dxbc");
}

#[test]
fn a_host_translates_or_refuses_what_a_guest_sends() {
    let shell = Shell::with(&[]);
    shell.ok("check guest.tgsi");
    let translate = |text: &str| shell.pipe(text, "translate - --target vulkan1.1 -o fs.spv");
    translate(&(shell.text("guest.tgsi") + "\0")).exits(0);
    let module = shell.ok("inspect fs.spv --json").json();
    assert_eq!(
        (&module["spirv_version"], &module["interfaces"][0]["stage"]),
        (&json!("1.3"), &json!("pixel"))
    );

    translate("FRAG\nDCL TEMP[0..4000000000]\nEND")
        .exits(1)
        .says("<stdin>: line 2");
    translate("FRAG\nDCL OUT[0], COLOR\nMOV OUT[0], TEMP[7]\nEND")
        .exits(1)
        .says("line 3")
        .says("TEMP[7]");
    let nest = format!(
        "FRAG\n{}{}END",
        "BGNLOOP\n".repeat(5000),
        "ENDLOOP\n".repeat(5000)
    );
    translate(&nest).exits(1).says("the limit `nesting`");
}

#[test]
fn an_engine_author_reads_a_modules_layouts() {
    let shell = Shell::with(&["mesh.spv"]);
    let reflected = shell.ok("inspect mesh.spv --json").json();
    let scene = &reflected["interfaces"][0]["bindings"][0];
    assert_eq!(
        json!([scene["set"], scene["binding"], scene["size"]]),
        json!([0, 3, 32])
    );

    assert_eq!(
        shell.ok("layout mesh.spv --json").json()["blocks"][0]["padding"],
        12
    );
    assert_eq!(
        shell.ok("layout mesh.spv --rule scalar --json").json()["blocks"][0]["size"],
        20
    );
    assert!(
        shell
            .ok("layout mesh.spv --rust")
            .text()
            .contains("offset_of!(Scene, origin) == 16")
    );

    shell.write(
        "scene.bin",
        [1.5_f32, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0]
            .map(f32::to_le_bytes)
            .concat(),
    );
    let contents = shell
        .ok("layout mesh.spv --block Scene --read scene.bin --json")
        .json();
    assert_eq!(
        contents["value"],
        json!({"time": 1.5, "origin": [1.0, 2.0, 3.0, 4.0]})
    );
}
