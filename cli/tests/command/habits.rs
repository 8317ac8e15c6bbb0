//! What every verb does alike.

use std::{fs::File, io};

use crate::shell::{Ran, Shell};

/// A call of each verb that reads one file. The file's name goes last.
const READERS: [&str; 12] = [
    "inspect",
    "check",
    "disasm",
    "dump",
    "layout",
    "translate -o out",
    "asm -o out",
    "build -o out",
    "parts list",
    "parts rehash -o out",
    "builtins list",
    "builtins lower -o out",
];

#[test]
fn each_verb_has_help_with_an_example_of_itself() {
    let shell = Shell::with(&[]);
    let mut pending = vec![String::new()];
    let mut verbs = 0;
    while let Some(verb) = pending.pop() {
        let help = shell.ok(&format!("{verb} --help"));
        let listed = help
            .text()
            .lines()
            .skip_while(|&line| line != "Commands:")
            .skip(1);
        let names = listed
            .map_while(|line| line.split_whitespace().next())
            .filter(|&name| name != "help");
        pending.extend(names.map(|name| format!("{verb} {name}")));
        if !verb.is_empty() {
            assert!(help.text().contains(&format!("\n  shaderlith{verb} ")), "{verb}");
            verbs += 1;
        }
    }
    assert!(verbs > READERS.len());
}

#[test]
fn version_and_completions_are_printed() {
    let shell = Shell::with(&[]);
    assert_eq!(
        shell.ok("--version").text(),
        format!("shaderlith {}\n", env!("CARGO_PKG_VERSION"))
    );
    for name in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            shell
                .ok(&format!("completions {name}"))
                .text()
                .contains("next-stage"),
            "{name}"
        );
    }
}

#[test]
fn wrong_usage_is_status_2() {
    let shell = Shell::with(&[]);
    for line in [
        "",
        "decompile pixel.asm",
        "translate pixel.asm",
        "translate pixel.asm -o out --target metal",
        "translate pixel.asm -o out --to wgsl --target vulkan1.3",
        "translate pixel.asm -o out -j 0",
        "translate pixel.asm vertex.asm -o -",
        "layout mesh.spvasm --read rs.txt",
    ] {
        assert!(shell.run(line).exits(2).stdout.is_empty(), "{line}");
    }
    assert!(!shell.path("out").exists());
}

#[test]
fn an_empty_file_is_called_empty_unless_it_is_a_root_signature() {
    let shell = Shell::with(&[]);
    for contents in ["", "\u{feff}\r\n \n"] {
        shell.write("nothing", contents);
        for verb in READERS {
            shell.fails(&format!("{verb} nothing"), "is empty");
        }
        shell.fails(
            "translate pixel.asm --options nothing -o out",
            "nothing: the input is empty",
        );
        let words = [2_u32, 0, 24, 0, 24, 0].map(u32::to_le_bytes).concat();
        assert_eq!(shell.ok("rootsig compile nothing --raw -o -").stdout, words);
    }
}

#[test]
fn a_missing_file_is_named() {
    let shell = Shell::with(&[]);
    for verb in READERS.into_iter().chain(["scan", "rootsig print"]) {
        shell.fails(&format!("{verb} absent"), "absent: cannot be read");
    }
}

/// The file is sparse, and too large to be read into memory.
#[cfg(unix)]
#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let shell = Shell::with(&["ps.dxbc"]);
    shell.copy("ps.dxbc", "in/huge");
    File::options()
        .write(true)
        .open(shell.path("in/huge"))
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    for verb in READERS.into_iter().chain(["rootsig print"]) {
        shell.fails(&format!("{verb} in/huge"), "the limit `input_bytes`");
    }
    File::create(shell.path("in/video"))
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    shell.fails("translate in -o out", "0 translated, 1 failed, 1 skipped");
}

#[test]
fn the_options_set_the_limits() {
    let shell = Shell::with(&[]);
    shell.write("tight.json", r#"{"limits": {"input_bytes": 100}}"#);
    let ran = shell.pipe(shell.read("pixel.asm"), "translate - --options tight.json -o out");
    ran.exits(1).says("more than 100 bytes");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let shell = Shell::with(&["ps.dxbc"]);
    for line in [
        "disasm ps.dxbc",
        "inspect .",
        "dump ps.dxbc",
        "scan ps.dxbc",
        "completions bash",
    ] {
        let (_, writer) = io::pipe().unwrap();
        let ran = Ran::from(shell.command(line).stdout(writer).output().unwrap()).exits(0);
        assert!(!ran.stderr.contains("error"), "{line}");
    }
}

#[test]
fn colour_follows_the_environment() {
    let shell = Shell::with(&[]);
    let has_colour = |variables: &[&str]| {
        let mut command = shell.command("inspect pixel.asm");
        command
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_bare_root_signature_may_have_a_gap_after_its_header() {
    let shell = Shell::with(&[]);
    shell.write("gap", [2_u32, 0, 28, 0, 28, 1, 0].map(u32::to_le_bytes).concat());
    assert_eq!(shell.ok("inspect gap --json").json()["format"], "root_signature");
}

#[test]
fn check_gives_each_finding_once_and_a_limit_its_code() {
    let shell = Shell::with(&[]);
    let twice = shell.pipe(
        "FRAG\nDCL OUT[0], COLOR\nADD OUT[0], TEMP[1], TEMP[1]\nEND\n",
        "check - --json",
    );
    assert_eq!(twice.json()["diagnostics"].as_array().unwrap().len(), 1);

    let commas = format!("ps_5_0\n{}", ",".repeat(17 << 20));
    shell
        .pipe(commas, "check -")
        .exits(1)
        .says("error[limit-exceeded]");
    File::create(shell.path("huge"))
        .unwrap()
        .set_len(129 << 20)
        .unwrap();
    shell.fails("check huge", "error[limit-exceeded]");
}

#[test]
fn a_library_function_is_refused_as_one() {
    let function = "lib_5_0\ndcl_input v0.xy\ndcl_output o0.x\nadd o0.x, v0.x, v0.y\nret\n";
    Shell::with(&[])
        .pipe(function, "translate - -o out")
        .exits(1)
        .says("a library function");
}
