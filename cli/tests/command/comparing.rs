//! `diff`, and `disasm --names`.

use crate::shell::Shell;

const SHADER: &str = "ps_5_0
dcl_input_ps linear v1.xy
dcl_output o0.xyzw
dcl_temps 2
mul r0.xy, v1.xyxx, v1.xyxx
add r1.xy, v1.xyxx, v1.xyxx
div o0.xyzw, r0.xyxy, r1.xyxy
ret";

fn diff(before: &str, after: &str) -> (Option<i32>, String) {
    let shell = Shell::with(&[]);
    shell.write("a", before);
    shell.write("b", after);
    let ran = shell.run("diff a b");
    (ran.status, ran.text().to_owned())
}

/// The lines that are marked as removed or added.
fn changed(before: &str, after: &str) -> Vec<String> {
    let (status, text) = diff(before, after);
    assert_eq!(status, Some(1));
    text.lines()
        .skip(2)
        .filter(|line| line.starts_with(['-', '+']))
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_shader_equals_its_binary_and_its_renumbered_self() {
    Shell::with(&["ps.dxbc"]).ok("diff pixel.asm ps.dxbc");

    let renumbered = SHADER
        .replace("r0", "r5")
        .replace("r1", "r0")
        .replace("temps 2", "temps 6");
    assert_eq!(diff(SHADER, &renumbered), (Some(0), String::new()));
}

#[test]
fn swapping_temporaries_in_one_instruction_is_a_change() {
    let swapped = SHADER.replace("r0.xyxy, r1.xyxy", "r1.xyxy, r0.xyxy");
    assert_eq!(
        changed(SHADER, &swapped),
        ["-div o0.xyzw, r0.xyxy, r1.xyxy", "+div o0.xyzw, r1.xyxy, r0.xyxy"]
    );
}

#[test]
fn merging_two_temporaries_is_a_change() {
    assert!(!changed(SHADER, &SHADER.replace("r1", "r0")).is_empty());
}

#[test]
fn a_new_temporary_that_shifts_the_others_is_one_line() {
    let shifted = SHADER
        .replace("r1", "r2")
        .replace("r0", "r1")
        .replace("temps 2", "temps 3\nmov r0.x, v1.x");
    assert_eq!(changed(SHADER, &shifted), ["+mov r0.x, v1.x"]);
}

#[test]
fn tgsi_is_compared_without_its_line_numbers() {
    let before = "FRAG\nDCL OUT[0], COLOR\nDCL TEMP[0]\nIF TEMP[0].xxxx\nMOV OUT[0], TEMP[0]\nENDIF\nEND";
    let after = before
        .replace("TEMP[0]", "TEMP[3]")
        .replace("ENDIF", "KILL\nENDIF");
    assert_eq!(changed(before, &after), ["+  KILL"]);
}

#[test]
fn interfaces_and_layouts_have_sections_of_their_own() {
    let shell = Shell::with(&["named.dxbc"]);
    let edited = shell.text("named.json").replace("8, 4, 1", "8, 8, 1");
    shell.write("edited.json", edited);
    shell.ok("build edited.json -o edited.dxbc");
    shell.ok("parts strip named.dxbc RDEF -o stripped.dxbc");

    let resized = shell.run("diff named.dxbc edited.dxbc --json").exits(1).json();
    assert!(
        resized["interface"][0]["lines"][1]["added"]
            .as_str()
            .unwrap()
            .contains("workgroup_size=[8,8,1]")
    );
    assert_eq!(resized["layouts"], serde_json::json!([]));

    let stripped = shell.run("diff named.dxbc stripped.dxbc --json").exits(1).json();
    assert!(
        stripped["layouts"][0]["lines"][0]["removed"]
            .as_str()
            .unwrap()
            .starts_with("buffers: ")
    );
    assert_eq!(stripped["code"], serde_json::json!([]));
}

#[test]
fn trouble_is_status_2_and_names_its_file() {
    let shell = Shell::with(&[]);
    shell.write("broken.cso", "DXBC");
    shell.run("diff pixel.asm broken.cso").exits(2).says("broken.cso");
    shell
        .run("diff missing.cso pixel.asm")
        .exits(2)
        .says("missing.cso");
}

#[test]
fn names_annotate_a_listing_that_still_assembles() {
    let shell = Shell::with(&[]);
    let dump = include_str!("../stored/0.1/dumps/pixel_5_0.json").replace("cb0[0].xyzz", "cb0[3].xyzz");
    shell.write("dump.json", dump);
    shell.ok("build dump.json -o ps.dxbc");
    shell.ok("disasm ps.dxbc --names -o named.asm");

    let listing = shell.text("named.asm");
    let comment = |start: &str| {
        listing
            .lines()
            .find(|line| line.starts_with(start))?
            .split_once("// ")
            .map(|it| it.1)
    };
    assert_eq!(comment("dcl_constantbuffer"), Some("Scene"));
    assert_eq!(comment("sample_c_lz"), Some("TEXCOORD0, Cascades[1], Shadow"));
    assert_eq!(comment("mul"), Some("SV_Target0, lights[1].colour"));
    assert_eq!(comment("ret"), None);

    shell.ok("asm named.asm --into ps.dxbc -o again.dxbc");
    assert!(shell.read("again.dxbc") == shell.read("ps.dxbc"));
}
