//! Folders, several inputs, and packs.

use serde_json::json;

use crate::shell::{Shell, column};

#[test]
fn two_inputs_never_share_an_output() {
    let shell = Shell::with(&["vs.dxbc", "ps.dxbc"]);
    shell.copy("vs.dxbc", "a/main");
    shell.copy("ps.dxbc", "b/main");
    let first = shell.ok("translate a/main -o -").stdout;
    for inputs in ["a/main b/main", "a b"] {
        shell
            .fails(&format!("translate {inputs} -o out"), "would overwrite")
            .says("1 translated, 1 failed");
        assert_eq!(shell.read("out/main.spv"), first);
    }
    shell.fails("translate a b --pack -o all.pack", "would overwrite");
}

#[test]
fn an_output_never_replaces_a_shader_of_the_batch() {
    let shell = Shell::with(&["vs.dxbc", "ps.dxbc"]);
    shell.copy("vs.dxbc", "in/main");
    shell.copy("ps.dxbc", "in/main.spv");
    shell.fails("translate in -o in", "would overwrite");
    assert_eq!(shell.read("in/main.spv"), shell.read("ps.dxbc"));
}

#[test]
fn a_second_run_into_the_input_folder_skips_the_first_ones_outputs() {
    let shell = Shell::with(&[]);
    shell.copy("pixel.asm", "in/ps");
    shell.ok("translate in -o in --interface");
    shell
        .ok("translate in -o in --interface")
        .says("1 translated, 0 failed, 2 skipped");
    assert_eq!(shell.files("in"), ["ps", "ps.spv", "ps.spv.json"]);
}

#[cfg(unix)]
#[test]
fn loops_broken_links_and_sockets_do_not_stop_a_batch() {
    use std::os::unix::{fs::symlink, net::UnixListener};

    let shell = Shell::with(&[]);
    shell.copy("pixel.asm", "in/z/ps");
    symlink("..", shell.path("in/z/up")).unwrap();
    symlink("self", shell.path("in/self")).unwrap();
    symlink("nowhere", shell.path("in/broken")).unwrap();
    let _socket = UnixListener::bind(shell.path("in/socket")).unwrap();
    shell
        .fails("translate in -o out", "in/broken: cannot be read")
        .says("1 translated, 2 failed, 2 skipped");
    assert_eq!(shell.files("out"), ["z/ps.spv"]);
}

#[test]
fn results_do_not_depend_on_the_threads() {
    let shell = Shell::with(&["vs.dxbc", "ps.dxbc"]);
    for (number, source) in ["vs.dxbc", "ps.dxbc", "pixel.asm"]
        .iter()
        .cycle()
        .take(60)
        .enumerate()
    {
        shell.copy(source, &format!("in/{}/{number}", number % 4));
    }
    let results = |threads: usize| {
        let said = shell
            .ok(&format!("translate in -o out --json -j {threads}"))
            .stdout;
        let files: Vec<_> = shell
            .files("out")
            .iter()
            .map(|it| shell.read(&format!("out/{it}")))
            .collect();
        (
            said,
            files,
            shell.ok(&format!("translate in --pack -o - -j {threads}")).stdout,
        )
    };
    let alone = results(1);
    assert_eq!(alone.1.len(), 60);
    assert!(alone == results(5));
}

#[test]
fn json_has_a_line_for_a_failed_file_too() {
    let shell = Shell::with(&["ps.dxbc"]);
    shell.write("cut", &shell.read("ps.dxbc")[..40]);
    let lines = shell.run("inspect cut ps.dxbc --json").exits(1).json_lines();
    assert_eq!(column(&json!(lines), "file"), json!(["cut", "ps.dxbc"]));
    assert_eq!(lines[0]["error"]["location"], json!({"byte": {"offset": 24}}));
}

#[test]
fn a_pack_holds_what_single_translations_give() {
    let shell = Shell::with(&["vs.dxbc", "ps.dxbc"]);
    shell.copy("vs.dxbc", "in/vs");
    shell.copy("ps.dxbc", "in/deep/ps");
    shell.ok("translate in --pack -o all.pack");
    shell.ok("translate ps.dxbc --interface -o ps.spv");

    let inspected = shell.ok("inspect all.pack --json").json();
    assert_eq!(inspected["format"], "pack");
    assert_eq!(column(&inspected["entries"], "name"), json!(["deep/ps", "vs"]));
    assert_eq!(inspected["interfaces"][0], shell.json("ps.spv.json"));
    let mut bytes = shell.read("all.pack");
    let stored = vsir::pack::Pack::open(&bytes)
        .unwrap()
        .get("deep/ps")
        .unwrap()
        .translation()
        .unwrap();
    assert_eq!(stored.spirv_bytes(), shell.read("ps.spv"));

    shell.ok("check all.pack");
    shell.write("cut.pack", &bytes[..bytes.len() - 1]);
    *bytes.last_mut().unwrap() ^= 1;
    shell.write("altered.pack", bytes);
    for verb in ["inspect", "check"] {
        shell.fails(&format!("{verb} cut.pack altered.pack"), "2 failed");
    }
}
