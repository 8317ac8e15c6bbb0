//! Folders, several inputs, and packs.

use serde_json::json;

use crate::shell::{Ran, Shell, column};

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

#[test]
fn the_status_does_not_depend_on_who_reads_the_report() {
    let shell = Shell::with(&["ps.dxbc"]);
    (0..600).for_each(|number| shell.copy("ps.dxbc", &format!("in/{number:03}")));
    shell.write("in/last", &shell.read("ps.dxbc")[..100]);
    for verb in ["check", "inspect", "disasm", "parts list"] {
        let (_, writer) = std::io::pipe().unwrap();
        let ran = Ran::from(
            shell
                .command(&format!("{verb} in"))
                .stdout(writer)
                .output()
                .unwrap(),
        );
        ran.exits(1).says("in/last");
    }
}

#[test]
fn a_file_that_is_named_as_a_shader_is_not_skipped() {
    let shell = Shell::with(&["ps.dxbc"]);
    shell.copy("ps.dxbc", "in/ps.cso");
    shell.write("in/notes.txt", "not a shader");
    shell.write("in/empty.CSO", "");
    shell.write("in/pointer.spv", "version 1\nsize 372\n");
    for verb in ["check", "inspect", "disasm", "layout", "translate -o out"] {
        shell
            .fails(&format!("{verb} in"), "2 failed, 1 skipped")
            .says("empty.CSO")
            .says("pointer.spv");
    }
}

#[test]
fn a_folder_is_disassembled_to_a_stream_or_a_folder() {
    let shell = Shell::with(&["vs.dxbc", "ps.dxbc"]);
    shell.copy("vs.dxbc", "in/a");
    shell.copy("ps.dxbc", "in/deep/b");
    let vertex = shell.ok("disasm vs.dxbc");
    let pixel = shell.ok("disasm ps.dxbc");
    let both = shell.ok("disasm in").text().replace('\\', "/");
    assert_eq!(
        both,
        format!("in/a\n{}\nin/deep/b\n{}\n", vertex.text(), pixel.text())
    );

    shell.ok("disasm in -o in");
    shell.ok("disasm in -o in");
    assert_eq!(shell.files("in"), ["a", "a.asm", "deep/b", "deep/b.asm"]);
    assert_eq!(shell.text("in/deep/b.asm"), pixel.text());
}

#[cfg(unix)]
#[test]
fn a_folder_is_read_once_and_by_its_own_name() {
    use std::os::unix::fs::symlink;

    let shell = Shell::with(&[]);
    shell.copy("pixel.asm", "chain/30/ps");
    shell.copy("pixel.asm", "in/real/ps");
    symlink("real", shell.path("in/alias")).unwrap();
    symlink("../chain/0", shell.path("in/chain")).unwrap();
    for number in 0..30 {
        shell.write(&format!("chain/{number}/notes"), "");
        for name in ["a", "b"] {
            symlink(
                format!("../{}", number + 1),
                shell.path(&format!("chain/{number}/{name}")),
            )
            .unwrap();
        }
    }
    shell.ok("translate in -o out").says("2 translated");
    assert_eq!(shell.files("out")[1], "real/ps.spv");
}

#[test]
fn a_pack_holds_text_too() {
    let shell = Shell::with(&["ps.dxbc"]);
    shell.ok("translate ps.dxbc --to wgsl --pack -o all.pack");
    shell.ok("check all.pack");
    let text = shell.ok("translate ps.dxbc --to wgsl -o -").stdout;
    assert_eq!(
        shell.ok("inspect all.pack --json").json()["entries"][0]["size"],
        text.len()
    );

    let bytes = shell.read("all.pack");
    let pack = vsir::pack::Pack::open(&bytes).unwrap();
    assert_eq!(pack.get("ps.dxbc").unwrap().contents().unwrap().code, text);
}
