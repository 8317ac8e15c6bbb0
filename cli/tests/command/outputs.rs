//! Files appear whole or not at all.

use crate::shell::Shell;

#[test]
fn a_failed_run_leaves_the_output_as_it_was() {
    let shell = Shell::with(&["ps.dxbc"]);
    shell.write("bad.asm", "ps_5_0\nfrobnicate r0\n");
    let (before, files) = (shell.read("ps.dxbc"), shell.files("."));
    for line in [
        "asm bad.asm --into ps.dxbc",
        "translate bad.asm --interface",
        "translate bad.asm pixel.asm --pack",
        "translate ps.dxbc --next-stage bad.asm",
        "parts strip ps.dxbc ISGN nope",
        "parts set ps.dxbc RTS0 bad.asm",
        "rootsig convert ps.dxbc --version 1.0",
        "builtins lower ps.dxbc",
        "build bad.asm",
    ] {
        shell.run(&format!("{line} -o ps.dxbc")).exits(1);
        assert_eq!(
            (&shell.read("ps.dxbc"), &shell.files(".")),
            (&before, &files),
            "{line}"
        );
    }
}

#[test]
fn the_output_may_be_the_input() {
    let shell = Shell::with(&["ps.dxbc"]);
    for line in [
        "parts set ps.dxbc PRIV rs.txt",
        "asm pixel.asm --into ps.dxbc",
        "translate ps.dxbc",
    ] {
        let expected = shell.ok(&format!("{line} -o -")).stdout;
        shell.ok(&format!("{line} -o ps.dxbc"));
        assert_eq!(shell.read("ps.dxbc"), expected, "{line}");
    }
}

#[test]
fn a_module_is_not_written_without_its_interface() {
    let shell = Shell::with(&[]);
    shell.write("out/ps.spv.json/in-the-way", "");
    shell.fails(
        "translate pixel.asm --interface -o out/ps.spv",
        "ps.spv.json: cannot be written",
    );
    assert_eq!(shell.files("out"), ["ps.spv.json/in-the-way"]);
}

#[test]
fn a_folder_without_shaders_replaces_no_pack() {
    let shell = Shell::with(&[]);
    shell.write("none/notes", "no shader");
    shell.write("game.pack", "the earlier one");
    shell.fails("translate none --pack -o game.pack", "no shader was found");
    assert_eq!(shell.text("game.pack"), "the earlier one");
}

#[test]
fn an_empty_file_replaces_no_root_signature() {
    let shell = Shell::with(&["ps.dxbc"]);
    shell.write("empty", "\n");
    shell.fails("parts set ps.dxbc RTS0 empty -o ps.dxbc", "the input is empty");
}

#[test]
fn files_are_written_though_nobody_reads_the_report() {
    let shell = Shell::with(&["ps.dxbc", "vs.dxbc"]);
    (0..600).for_each(|number| shell.copy("ps.dxbc", &format!("in/{number:03}")));
    shell.copy("vs.dxbc", "in/last");
    for line in [
        "translate in --json -o out",
        "translate in --json --pack -o pack",
        "scan in --extract found",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        assert!(
            shell
                .command(line)
                .stdout(writer)
                .output()
                .unwrap()
                .status
                .success(),
            "{line}"
        );
    }
    assert_eq!((shell.files("out").len(), shell.files("found").len()), (601, 2));
    assert_eq!(
        shell.ok("inspect pack --json").json()["entries"]
            .as_array()
            .unwrap()
            .len(),
        601
    );
}

#[cfg(unix)]
mod unix {
    use std::{
        fs::{self, Permissions},
        os::unix::fs::{PermissionsExt, symlink},
        process::Stdio,
    };

    use crate::shell::{Ran, SHADERLITH, Shell};

    #[test]
    fn a_write_that_runs_out_of_room_changes_nothing() {
        let shell = Shell::with(&[]);
        shell.write("out/ps.spv", "the earlier one");
        let script = r#"ulimit -f 1 && exec "$0" translate pixel.asm -o out/ps.spv"#;
        let ran = Ran::from(
            shell
                .program("sh")
                .args(["-c", script, SHADERLITH])
                .output()
                .unwrap(),
        );
        ran.exits(1).says("out/ps.spv: cannot be written");
        assert_eq!(shell.files("out"), ["ps.spv"]);
        assert_eq!(shell.text("out/ps.spv"), "the earlier one");
    }

    #[test]
    fn an_interrupted_batch_leaves_only_whole_files() {
        let shell = Shell::with(&["ps.dxbc"]);
        let whole = shell.ok("translate ps.dxbc -o -").stdout;
        (0..400).for_each(|number| shell.copy("ps.dxbc", &format!("in/{number:03}")));
        // The last input never ends, so the signal always finds the batch running.
        let mut batch = shell
            .command("translate in - -o out")
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let _open = batch.stdin.take();
        while !shell.path("out/000.spv").exists() {
            assert_eq!(batch.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        assert!(
            shell
                .program("sh")
                .args(["-c", &format!("kill {}", batch.id())])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(batch.wait().unwrap().code(), None, "it ends by the signal");
        for entry in fs::read_dir(shell.path("out")).unwrap() {
            let path = entry.unwrap().path();
            assert!(
                path.extension().is_some_and(|it| it == "spv"),
                "{path:?} is left over"
            );
            assert_eq!(fs::read(path).unwrap(), whole);
        }
    }

    #[test]
    fn links_permissions_and_devices_are_kept() {
        let shell = Shell::with(&["ps.dxbc"]);
        shell.write("real", "old");
        fs::set_permissions(shell.path("real"), Permissions::from_mode(0o600)).unwrap();
        symlink("real", shell.path("link")).unwrap();
        shell.ok("asm pixel.asm -o link");
        assert!(shell.path("link").is_symlink());
        assert_eq!(shell.read("real"), shell.read("ps.dxbc"));
        assert_eq!(
            fs::metadata(shell.path("real")).unwrap().permissions().mode() & 0o777,
            0o600
        );
        assert_eq!(
            shell.ok("asm pixel.asm -o /dev/stdout").stdout,
            shell.read("ps.dxbc")
        );

        symlink("not-yet", shell.path("ahead")).unwrap();
        shell.ok("asm pixel.asm -o ahead");
        assert_eq!(shell.read("not-yet"), shell.read("ps.dxbc"));
        symlink("loop", shell.path("loop")).unwrap();
        shell.fails("asm pixel.asm -o loop", "loop: cannot be written");
    }

    #[test]
    fn a_log_behind_a_descriptor_is_added_to() {
        let shell = Shell::with(&["ps.dxbc"]);
        shell.write("log", "earlier\n");
        let log = fs::File::options().append(true).open(shell.path("log")).unwrap();
        assert!(
            shell
                .command("disasm ps.dxbc -o /dev/stderr")
                .stderr(log)
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(
            shell.text("log"),
            format!("earlier\n{}", shell.ok("disasm ps.dxbc").text())
        );
    }
}
