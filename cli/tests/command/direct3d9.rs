//! Every verb on a Direct3D 9 shader and on an effect.

use serde_json::json;

use crate::shell::{Shell, column};

/// With `effect.fxb`, whose shaders are two vertex shaders and `tinted.pso`, which has a table and a preshader.
fn shell() -> Shell {
    let shell = Shell::with(&[]);
    shell.write("effect.json", include_str!("../stored/d3d9_effect.json"));
    shell.ok("build effect.json -o effect.fxb");
    let shader = &shell.ok("inspect effect.fxb --json").json()["shaders"][2];
    let [offset, size] = ["offset", "size"].map(|key| shader[key].as_u64().unwrap() as usize);
    shell.write("tinted.pso", &shell.read("effect.fxb")[offset..][..size]);
    shell
}

#[test]
fn an_effect_is_a_folder_of_shaders() {
    let shell = shell();
    let facts = shell.ok("inspect effect.fxb --json").json();
    assert_eq!(facts["format"], "d3d9_effect");
    assert_eq!(
        column(&facts["shaders"], "profile"),
        json!(["vs_1_1", "vs_2_0", "ps_2_0"])
    );
    assert_eq!(
        facts["techniques"][0]["passes"][0]["vertex_shaders"],
        json!([0, 1])
    );
    assert_eq!(
        facts["parameters"][0]["value"],
        json!({"floats": [1.0, 0.5, 0.25, 1.0]})
    );

    shell.ok("translate effect.fxb -o out");
    shell.ok("translate tinted.pso -o tinted.spv");
    assert_eq!(shell.read("out/effect.fxb.2.spv"), shell.read("tinted.spv"));
    shell.ok("check effect.fxb");
    assert!(
        shell
            .ok("disasm effect.fxb --as vsir")
            .text()
            .contains("// shader 2")
    );

    let finds = shell.ok("scan effect.fxb --json").json_lines();
    assert_eq!(
        column(&finds.into(), "offset"),
        column(&facts["shaders"], "offset")
    );
}

#[test]
fn a_shader_is_edited_through_its_listing() {
    let shell = shell();
    let listing = shell.ok("disasm tinted.pso").text().replace("mul oC0", "add oC0");
    shell.write("edited.asm", listing.replace('\n', "\r\n"));
    shell.ok("asm edited.asm --into tinted.pso -o edited.pso");
    assert_eq!(shell.ok("disasm edited.pso").text(), listing);

    shell.ok("asm edited.asm -o bare.pso");
    assert_eq!(shell.ok("inspect bare.pso --json").json()["constants"], json!([]));

    shell.ok("dump edited.pso -o edited.json");
    shell.ok("build edited.json -o again.pso");
    assert_eq!(shell.read("again.pso"), shell.read("edited.pso"));
}

#[test]
fn what_people_are_shown() {
    let shell = shell();
    let verbs = ["inspect tinted.pso", "inspect effect.fxb", "layout tinted.pso"];
    insta::assert_snapshot!(
        verbs
            .map(|verb| format!("$ {verb}\n{}\n", shell.ok(verb).text()))
            .concat()
    );
}

#[test]
fn a_containers_level_9_code_is_not_found_twice() {
    let shell = shell();
    shell.write("later.asm", "ps_4_0\nret");
    shell.ok("asm later.asm -o later.dxbc");
    shell.ok("parts set later.dxbc Aon9 tinted.pso -o both.dxbc");
    shell.write(
        "archive",
        ["tinted.pso", "both.dxbc", "tinted.pso"]
            .map(|name| shell.read(name))
            .join(&7),
    );
    let finds = shell.ok("scan archive --json").json_lines();
    assert_eq!(column(&finds.into(), "format"), json!(["d3d9", "dxbc", "d3d9"]));
}

#[test]
fn faults_have_their_lines() {
    let shell = Shell::with(&[]);
    shell.write("a.asm", "ps_2_0\nmov oC0, r0_x2\nmov r0, t9\n");
    shell
        .fails("check a.asm", "does not allow the modifier of `r0_x2`")
        .says("a.asm:2:1");
    shell
        .fails("translate a.asm -o a.spv", "ps_2_0 cannot use `t9` here")
        .says("a.asm:3:1");
}
