//! A text as people save it gives the same bytes as the clean one.

use crate::shell::Shell;

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes_of)
        .collect()
}

fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let log = "[12:00:01] cache miss for \"sky\" (pass 2), dumping:\n";
    vec![
        ("CRLF", crlf.clone().into()),
        ("a byte order mark", format!("\u{feff}{text}").into()),
        ("UTF-16LE", utf16(&crlf, u16::to_le_bytes)),
        ("UTF-16BE", utf16(text, u16::to_be_bytes)),
        ("tabs", text.replace(", ", ",\t").replace("\n", "\n\t").into()),
        // A blank line would end a macro that is continued.
        (
            "blank lines",
            format!("\n \n{}\n", text.replace('\n', "\n\n").replace("\\\n\n", "\\\n")).into(),
        ),
        ("no last newline", text.trim_end().into()),
        ("a final NUL", format!("{text}\0").into()),
        ("a log line", format!("{log}{text}").into()),
        (
            "all that PowerShell does to a log",
            utf16(&format!("{log}\n{crlf}\0"), u16::to_le_bytes),
        ),
    ]
}

/// Each call reads standard input. `recased` are the text in the other letter cases that its language has.
fn assert_alike(shell: &Shell, text: &str, recased: &[String], calls: &[&str]) {
    let mut forms = saved_forms(text);
    forms.extend(
        recased
            .iter()
            .map(|text| ("another letter case", text.as_bytes().to_vec())),
    );
    for call in calls {
        let clean = shell.pipe(text, call).exits(0).stdout;
        assert!(!clean.is_empty());
        for (form, bytes) in &forms {
            let ran = shell.pipe(bytes, call);
            assert!(ran.stdout == clean, "`{call}` with {form}: {}", ran.stderr);
        }
    }
}

#[test]
fn direct3d_assembly() {
    let shell = Shell::with(&[]);
    let text = shell.text("pixel.asm");
    // A semantic keeps its case, and this one is in capitals already.
    assert_alike(
        &shell,
        &text,
        &[text.to_uppercase()],
        &["asm - -o -", "translate - -o -"],
    );
}

#[test]
fn tgsi_of_both_eras() {
    let shell = Shell::with(&[]);
    for text in ["guest.tgsi", "legacy.tgsi"].map(|name| shell.text(name)) {
        assert_alike(
            &shell,
            &text,
            &[text.to_lowercase()],
            &["asm - -o -", "translate - -o -"],
        );
    }
}

#[test]
fn root_signatures_bare_and_in_hlsl() {
    let shell = Shell::with(&[]);
    let calls = [
        "rootsig compile - -o -",
        "dump -",
        "translate pixel.asm --root-signature - -o -",
    ];
    for text in ["rs.txt", "rs.hlsl"].map(|name| shell.text(name)) {
        assert_alike(&shell, &text, &[text.to_lowercase()], &calls);
    }
}

#[test]
fn spirv_assembly() {
    let shell = Shell::with(&[]);
    assert_alike(
        &shell,
        &shell.text("mesh.spvasm"),
        &[],
        &["asm - -o -", "inspect - --json"],
    );
}

#[test]
fn options_and_interfaces() {
    let shell = Shell::with(&[]);
    assert_alike(
        &shell,
        &shell.text("options.json"),
        &[],
        &["translate pixel.asm --options - -o -"],
    );
    shell.ok("translate pixel.asm --interface -o ps.spv");
    assert_alike(
        &shell,
        &shell.text("ps.spv.json"),
        &[],
        &["translate vertex.asm --next-stage - -o -"],
    );
}

#[test]
fn dumps() {
    let shell = Shell::with(&["rs.rts0"]);
    for source in ["rs.hlsl", "rs.rts0", "guest.tgsi", "kernel.spvasm"] {
        assert_alike(
            &shell,
            shell.ok(&format!("dump {source}")).text(),
            &[],
            &["build - -o -"],
        );
    }
}

#[test]
fn a_mistyped_first_line_is_not_taken_for_a_log() {
    let shell = Shell::with(&[]);
    for text in [
        "CVB(b0),\nSRV(t0)",
        "CVB(b0)\nSRV(t0)",
        "CBV b0,\nSRV(t0)",
        "CBV b0)\nSRV(t0)",
    ] {
        shell.pipe(text, "rootsig compile - -o -").exits(1).says("line 1");
    }
    let text = shell
        .text("kernel.spvasm")
        .replace("OpCapability Kernel", "Capability Kernel");
    shell.pipe(text, "asm - -o -").exits(1).says("line 2");
    shell
        .pipe("\"strip\": true,\n{}", "translate pixel.asm --options - -o -")
        .exits(1)
        .says("not a JSON object");
}

#[test]
fn lines_are_counted_from_above_the_log() {
    let shell = Shell::with(&[]);
    let options = "log\n// a note\n{\"Target\": 1}";
    shell
        .pipe(options, "translate pixel.asm --options - -o -")
        .exits(1)
        .says("line 3");
    shell
        .pipe("log\nCBV(t0)", "rootsig compile - -o -")
        .exits(1)
        .says("line 2, column 5");
}
