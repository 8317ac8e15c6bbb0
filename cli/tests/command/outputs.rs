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
fn an_edit_may_replace_its_input() {
    let shell = Shell::with(&["ps.dxbc"]);
    for line in [
        "parts set ps.dxbc PRIV rs.txt",
        "asm pixel.asm --into ps.dxbc",
        "parts rehash ps.dxbc",
    ] {
        let expected = shell.ok(&format!("{line} -o -")).stdout;
        shell.ok(&format!("{line} -o ps.dxbc"));
        assert_eq!(shell.read("ps.dxbc"), expected, "{line}");
    }
}

#[test]
fn nothing_else_replaces_its_source() {
    let shell = Shell::with(&["ps.dxbc"]);
    shell.ok("parts set ps.dxbc RTS0 rs.hlsl -o ps.dxbc");
    shell.copy("ps.dxbc", "in/ps");
    for (line, source) in [
        ("translate ps.dxbc", "ps.dxbc"),
        ("translate ps.dxbc --pack", "ps.dxbc"),
        ("translate in --pack", "in/ps"),
        ("translate vertex.asm --next-stage ps.dxbc", "ps.dxbc"),
        ("translate ps.dxbc --options options.json", "options.json"),
        ("disasm ps.dxbc", "ps.dxbc"),
        ("dump ps.dxbc", "ps.dxbc"),
        ("build named.json", "named.json"),
        ("asm pixel.asm", "pixel.asm"),
        ("asm pixel.asm --into ps.dxbc", "pixel.asm"),
        ("parts extract ps.dxbc ISGN", "ps.dxbc"),
        ("parts set ps.dxbc PRIV rs.txt", "rs.txt"),
        ("rootsig compile rs.hlsl", "rs.hlsl"),
        ("rootsig print rs.hlsl", "rs.hlsl"),
        ("rootsig convert rs.hlsl --version 1.0", "rs.hlsl"),
        ("rootsig convert ps.dxbc --version 1.0", "ps.dxbc"),
        ("builtins lower kernel.spvasm", "kernel.spvasm"),
    ] {
        let before = shell.read(source);
        shell.fails(
            &format!("{line} -o in/../{source}"),
            "would replace its own source",
        );
        assert_eq!(shell.read(source), before, "{line}");
    }
}

#[test]
fn an_output_is_right_and_new_whatever_was_there() {
    let shell = Shell::with(&["ps.dxbc"]);
    let module = shell.ok("translate ps.dxbc -o -").stdout;
    for earlier in [module.clone(), vec![0; module.len()]] {
        shell.write("out", earlier);
        let file = std::fs::File::options()
            .write(true)
            .open(shell.path("out"))
            .unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        drop(file);

        shell.ok("translate ps.dxbc -o out");
        assert_eq!(shell.read("out"), module);
        assert!(shell.path("out").metadata().unwrap().modified().unwrap() > std::time::UNIX_EPOCH);
    }
}

#[test]
fn every_verb_makes_missing_folders() {
    let shell = Shell::with(&["ps.dxbc"]);
    let lines = [
        "translate ps.dxbc --interface",
        "translate ps.dxbc --pack",
        "disasm ps.dxbc",
        "asm pixel.asm",
        "dump ps.dxbc",
        "parts rehash ps.dxbc",
        "rootsig compile rs.hlsl",
    ];
    for (number, line) in lines.iter().enumerate() {
        shell.ok(&format!("{line} -o {number}/deep/out"));
        assert!(!shell.read(&format!("{number}/deep/out")).is_empty(), "{line}");
    }
}

#[test]
fn the_outputs_name_chooses_the_language() {
    let shell = Shell::with(&["ps.dxbc"]);
    shell.ok("translate ps.dxbc -o ps.WGSL");
    assert!(shell.text("ps.WGSL").contains("@fragment"));
    shell.ok("translate ps.dxbc --to spirv -o ps.wgsl");
    assert_eq!(shell.ok("inspect ps.wgsl --json").json()["format"], "spirv");
}

#[test]
fn damage_gets_no_fresh_checksum_without_a_warning() {
    let shell = Shell::with(&["ps.dxbc"]);
    shell.ok("parts set ps.dxbc RTS0 rs.hlsl -o whole");
    let mut damaged = shell.read("whole");
    damaged[4] ^= 1;
    shell.write("damaged", damaged);

    for line in [
        "parts strip damaged OSGN",
        "parts set damaged PRIV rs.txt",
        "parts set ps.dxbc RTS0 damaged",
        "asm pixel.asm --into damaged",
        "rootsig convert damaged --version 1.0",
        "dump damaged",
    ] {
        shell
            .ok(&format!("{line} -o out"))
            .says("warning[checksum-wrong]");
        let sound = shell.ok(&format!("{} -o out", line.replace("damaged", "whole")));
        assert_eq!(sound.stderr, "", "{line}");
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
        io::Write,
        os::unix::fs::{PermissionsExt, symlink},
        process::{Child, Command, Stdio},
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

    /// A batch whose last input ends only when the caller closes it, so that a signal always finds it running.
    fn signalled_batch(shell: &Shell, preamble: &str, signal: &str) -> Child {
        (0..400).for_each(|number| shell.copy("ps.dxbc", &format!("in/{number:03}")));
        let script = format!(r#"{preamble} exec "$0" translate in - -o out"#);
        let mut command = shell.program("sh");
        let mut batch = command
            .args(["-c", &script, SHADERLITH])
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while !shell.path("out/000.spv").exists() {
            assert_eq!(batch.try_wait().unwrap(), None);
            std::thread::yield_now();
        }

        let kill = format!("kill -{signal} {}", batch.id());
        assert!(
            shell
                .program("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        batch
    }

    #[test]
    fn an_interrupted_batch_leaves_only_whole_files() {
        // Where the tests themselves run under `nohup`, so does the command.
        let hangup = Ran::from(Command::new("sh").args(["-c", "kill -HUP $$"]).output().unwrap());
        for signal in ["TERM", if hangup.status.is_none() { "HUP" } else { "TERM" }] {
            let shell = Shell::with(&["ps.dxbc"]);
            let whole = shell.ok("translate ps.dxbc -o -").stdout;
            let mut batch = signalled_batch(&shell, "", signal);
            let _open = batch.stdin.take();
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
    }

    #[test]
    fn a_hangup_that_is_ignored_stays_so() {
        let shell = Shell::with(&["ps.dxbc"]);
        let mut batch = signalled_batch(&shell, "trap '' HUP;", "HUP");
        batch
            .stdin
            .take()
            .unwrap()
            .write_all(&shell.read("ps.dxbc"))
            .unwrap();
        assert_eq!(batch.wait().unwrap().code(), Some(0));
        assert_eq!(fs::read_dir(shell.path("out")).unwrap().count(), 401);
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
