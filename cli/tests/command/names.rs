//! A name from a shader, or a file's name, stays text.

use crate::shell::Shell;

const HOSTILE: &str = "../x\u{1b}[2J\u{9b}\u{202e}\nerror: forged";

fn assert_harmless(shell: &Shell, line: &str) {
    // With colour on, nothing strips escape sequences on the way out.
    let output = shell.command(line).env("CLICOLOR_FORCE", "1").output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains("forged"), "{line} does not show the name:\n{said}");
    for raw in ["\u{1b}[2J", "\u{9b}", "\u{202e}", "\nerror: forged"] {
        assert!(!said.contains(raw), "{line} prints {raw:?}");
    }
}

#[test]
fn names_in_a_container_stay_text() {
    let shell = Shell::with(&[]);
    let quoted = serde_json::to_string(HOSTILE).unwrap();
    let model = ["\"Scene\"", "\"time\"", "\"Scene tools\""]
        .iter()
        .fold(shell.text("named.json"), |model, name| {
            model.replace(name, &quoted)
        });
    shell.pipe(model, "build - -o cs").exits(0);
    shell.write("empty.rs", "");
    for verb in [
        "inspect",
        "inspect --json",
        "layout",
        "dump",
        "disasm",
        "disasm --as vsir",
        "check --root-signature empty.rs",
        "translate -o cs.spv --json",
    ] {
        assert_harmless(&shell, &format!("{verb} cs"));
    }
    assert_eq!(
        shell.ok("inspect cs --json").json()["interfaces"][0]["bindings"][0]["name"],
        HOSTILE
    );
    assert_eq!(
        shell.pipe(shell.ok("dump cs").stdout, "build - -o -").stdout,
        shell.read("cs")
    );
}

#[test]
fn names_in_a_module_stay_text() {
    let shell = Shell::with(&[]);
    let text = ["\"main\"", "\"Scene\"", "\"time\""]
        .iter()
        .fold(shell.text("mesh.spvasm"), |text, name| {
            text.replace(name, &format!("\"{HOSTILE}\""))
        });
    shell.pipe(text, "asm - -o vs").exits(0);
    shell.write("data", [0; 32]);
    for verb in [
        "inspect",
        "inspect --json",
        "layout",
        "layout --rust",
        "layout --block scene --read data",
    ] {
        assert_harmless(&shell, &format!("{verb} vs"));
    }
    assert_harmless(&shell, "layout vs --block absent");
    assert!(shell.ok("disasm vs").text().is_ascii());

    shell.ok("scan vs --extract out");
    let [name] = &shell.files("out")[..] else {
        panic!("one module gives one file")
    };
    assert!(
        name.strip_suffix(".spv")
            .unwrap()
            .chars()
            .all(|c| c.is_ascii_hexdigit())
    );
}

#[cfg(unix)]
#[test]
fn file_names_and_quoted_lines_stay_text() {
    let shell = Shell::with(&["ps.dxbc"]);
    let name = HOSTILE.trim_start_matches("../");
    shell.copy("ps.dxbc", &format!("in/{name}"));
    shell.write(
        &format!("in/{name}.asm"),
        format!("ps_5_0\nmov {}", HOSTILE.replace('\n', "")),
    );
    for line in [
        "inspect in",
        "check in",
        "check in --json",
        "scan in",
        "translate in --pack -o all.pack",
    ] {
        assert_harmless(&shell, line);
    }
    assert_harmless(&shell, "inspect all.pack");
}
