//! `run` and `debug`, on the formats that are translated.

use serde_json::{Value, json};

use crate::shell::{Shell, column};

const SCALE: &str = "\
cs_5_0
dcl_constantbuffer CB0[1], immediateIndexed
dcl_uav_raw u0
dcl_input vThreadID.x
dcl_temps 2
dcl_indexableTemp x0[2], 4
dcl_thread_group 2, 1, 1
ishl r0.x, vThreadID.x, l(2)
utof r0.y, vThreadID.x
div r1.xy, cb0[0].xyxx, r0.yyyy
mov x0[1].z, r1.x
store_raw u0.x, r0.x, r1.x
ret
";
const SCALE_JOB: &str = r#"{"resources": {"b0": [3, 0, 0, 0], "u0": {"f32": 0, "count": 2}}}"#;

const TEXTURED: &str = "\
ps_5_0
dcl_sampler s0, mode_default
dcl_resource_texture2d (float,float,float,float) t0
dcl_input_ps linear v0.xy
dcl_output o0.xyzw
sample o0.xyzw, v0.xyxx, t0.xyzw, s0
ret
";

fn shell() -> Shell {
    let shell = Shell::with(&[]);
    shell.write("scale.asm", SCALE);
    shell.write("job.json", SCALE_JOB);
    shell.write("textured.asm", TEXTURED);
    shell.ok("asm scale.asm -o scale.dxbc");
    shell
}

fn session(shell: &Shell, files: &str, commands: &str) -> Vec<Value> {
    shell
        .pipe(commands, &format!("debug {files} --json"))
        .exits(0)
        .json_lines()
}

#[test]
fn a_result_has_the_jobs_types_and_a_report_the_line_of_the_listing() {
    let shell = shell();
    let listing = shell.ok("disasm scale.dxbc").text().to_owned();
    let in_listing = listing.lines().position(|line| line.starts_with("div")).unwrap() + 1;
    for (shader, line) in [("scale.asm", 10), ("scale.dxbc", in_listing)] {
        let result = shell.ok(&format!("run {shader} job.json --json")).json();
        assert_eq!(result["resources"], json!({"u0": {"f32": ["0x7f800000", 3.0]}}));
        let report = &result["reports"][0];
        assert_eq!(
            [&report["kind"], &report["severity"], &report["line"]],
            [&json!("nan"), &json!("warning"), &json!(line)]
        );
        assert_eq!(report["text"], "div r1.xy, cb0[0].xyxx, r0.yyyy");
    }
    assert_eq!(
        shell.ok("run scale.asm job.json --json --no-checks=nan").json()["reports"],
        json!([])
    );
}

#[test]
fn a_trace_has_the_registers_that_each_line_sets() {
    let shell = shell();
    shell.write("job.json", SCALE_JOB.replacen('{', r#"{"follow": [1], "#, 1));
    shell
        .ok("run scale.asm job.json --trace")
        .says("r0.x = 4\n")
        .says("r1.xy = [3.0, 0.0]")
        .says("x0[1].z = 3.0")
        .says("u0[1] = 3.0");
}

#[test]
fn the_debugger_reads_registers_as_the_source_spells_them() {
    let commands = "break nan\r\ncontinue\nswitch 1\nstep 4\nprint r0.x,u\nprint R1\nprint x0[1].zz,x\nprint cb0[0].x\n\nprint r9\n";
    let answers = session(&shell(), "scale.asm job.json", commands);
    assert_eq!(column(&json!(answers[1..4]), "line"), json!([10, 8, 12]));
    assert_eq!(
        column(&json!(answers[4..8]), "value"),
        json!([4, [3.0, 0.0, null, null], ["0x40400000", "0x40400000"], 3.0])
    );
    assert!(answers[8]["error"].as_str().unwrap().contains("`r9`"));
}

#[test]
fn tgsi_tokens_are_stepped_in_their_listing() {
    let shell = shell();
    shell.write(
        "a.tgsi",
        "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL TEMP[0..1], ARRAY(1)\nDCL ADDR[0]\n\
         0: ARL ADDR[0].x, IN[0].wwww\n1: MOV TEMP[ADDR[0].x](1), IN[0].wxyz\n2: MOV OUT[0], TEMP[1]\n3: END\n",
    );
    shell.ok("asm a.tgsi -o a.tokens");
    let answers = session(&shell, "a.tokens", "step 2\nprint TEMP[1].x\nprint ADDR[0].x,i\n");
    assert_eq!(
        [&answers[0]["text"], &answers[1]["value"], &answers[2]["value"]],
        [&json!("2: MOV OUT[0], TEMP[1]"), &json!(1.0), &json!(1)]
    );
    assert_eq!(
        shell.ok("run a.tokens --json").json()["outputs"],
        json!({"POSITION0": {"f32": [[1.0, 0.0, 0.0, 0.0]]}})
    );
}

#[test]
fn dxil_text_is_stepped_as_its_binary_is() {
    let shell = shell();
    shell.write("tinted.ll", include_str!("../../../dxil/tests/inputs/tinted.ll"));
    shell.ok("asm tinted.ll -o tinted.dxil");
    let commands = "step 3\nprint %edge\nlocals\nlist\n";
    let answers = session(&shell, "tinted.ll", commands);
    assert_eq!(
        [&answers[0]["text"], &answers[1]["value"]],
        [&json!("%isLeft = fcmp fast olt float %u, %edge"), &json!(0.0)]
    );
    assert_eq!(answers, session(&shell, "tinted.dxil", commands));
}

#[test]
fn direct3d9_constants_are_keys_of_a_job() {
    let shell = shell();
    shell.write("a.asm", "ps_2_0\nadd r0, c1, c3\nmov oC0, r0\n");
    shell.write(
        "job.json",
        r#"{"target": [1, 1], "resources": {"c1": [1, 2, 3, 4], "c3": [10, 20]}}"#,
    );
    assert_eq!(
        shell.ok("run a.asm job.json --json").json()["outputs"]["COLOR0"],
        json!({"f32": [[11.0, 22.0, 3.0, 4.0]]})
    );
    assert_eq!(
        session(&shell, "a.asm job.json", "print c3.y\n")[0]["value"],
        20.0
    );
}

#[test]
fn a_png_that_is_written_reads_back_as_an_image() {
    let shell = shell();
    shell
        .ok("run textured.asm --png out/a.png")
        .says("made up: `t0` is a 64x64 checkerboard");
    shell.write(
        "out/job.json",
        r#"{"target": [8, 8], "resources": {"t0": {"file": "a.png"}, "s0": {"filter": "nearest"}}}"#,
    );
    let result = shell.ok("run textured.asm out/job.json --json").json();
    let reds: Vec<f64> = result["outputs"]["SV_Target0"]["f32"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pixel| pixel[0].as_f64().unwrap())
        .collect();
    assert!(
        reds[..8].chunks(2).all(|pair| pair[0] == 1.0 && pair[1] < 0.3),
        "{reds:?}"
    );
    shell.fails(
        "run textured.asm out/job.json --png out/a.png",
        "would replace its own source",
    );
    shell.fails("run scale.asm --png b.png", "a PNG needs a pixel shader");
}

#[test]
fn the_printed_job_gives_what_no_job_gives() {
    let shell = shell();
    shell.write("printed.json", shell.ok("run textured.asm --print-job").stdout);
    let printed = shell.ok("run textured.asm printed.json --json");
    assert_eq!(
        (printed.json(), &printed.stderr[..]),
        (shell.ok("run textured.asm --json").json(), "")
    );
}

#[test]
fn a_bad_job_names_its_file_and_its_key() {
    let shell = shell();
    let faults = [
        (
            r#"{"dispach": [1]}"#,
            "job.json: `dispach`: there is no such key; there are: entry, resources",
        ),
        (
            r#"{"resources": {"u0": {"u8": 300}}}"#,
            "`resources.u0`: 300 does not fit u8",
        ),
        (
            r#"{"resources": {"u0": {"f32": "x"}}}"#,
            "`resources.u0.f32`: expected a number",
        ),
        (
            r#"{"resources": {"u0": {"f32": 0, "count": 1e15}}}"#,
            "`resources.u0`: it has more than",
        ),
        (
            r#"{"resources": {"u0": {"file": "none.bin"}}}"#,
            "`resources.u0.file`: `none.bin` cannot be read",
        ),
        (
            r#"{"resources": {"Params": 1}}"#,
            "`resources.Params`: the shader has no such resource",
        ),
    ];
    for (job, message) in faults {
        shell.write("job.json", job);
        shell.fails("run scale.asm job.json", message);
    }
}

#[test]
fn an_endless_loop_ends_with_an_error_and_a_result() {
    let shell = shell();
    shell.write(
        "loop.asm",
        "cs_5_0\ndcl_thread_group 1, 1, 1\nloop\nendloop\nret\n",
    );
    shell.fails(
        "run loop.asm --no-checks --max-steps 1000",
        "has not ended after 1000 steps",
    );
    assert_eq!(
        shell.run("run loop.asm --max-steps 1000 --json").exits(1).json()["reports"][0]["kind"],
        "step_limit"
    );
}
