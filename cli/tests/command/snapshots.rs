//! What a person reads.

use crate::shell::Shell;

/// Each call with its standard output, and then its standard error.
fn transcript(shell: &Shell, lines: &[&str]) -> String {
    let shown = lines.iter().map(|line| {
        let ran = shell.run(line);
        let status = ran
            .status
            .filter(|&it| it != 0)
            .map(|it| format!("[exit {it}]\n"))
            .unwrap_or_default();
        format!("$ shaderlith {line}\n{}{}{status}\n", ran.text(), ran.stderr)
    });
    shown.collect()
}

#[test]
fn snapshot_of_help() {
    insta::assert_snapshot!(
        "help",
        transcript(&Shell::with(&[]), &["--help", "translate --help"])
    );
}

#[test]
fn snapshot_of_inspect() {
    let shell = Shell::with(&["ps.dxbc", "named.dxbc", "mesh.spv", "legacy.tokens", "rs.rts0"]);
    let lines = [
        "inspect ps.dxbc named.dxbc",
        "inspect mesh.spv",
        "inspect legacy.tokens",
        "inspect rs.rts0",
    ];
    insta::assert_snapshot!("inspect", transcript(&shell, &lines));
}

#[test]
fn snapshot_of_tables() {
    let shell = Shell::with(&["ps.dxbc", "mesh.spv", "rs.bin"]);
    shell.write(
        "cache.bin",
        ["ps.dxbc", "rs.txt", "mesh.spv", "rs.bin"]
            .map(|it| shell.read(it))
            .concat(),
    );
    let lines = [
        "scan cache.bin",
        "scan rs.txt",
        "parts list ps.dxbc",
        "layout mesh.spv --rule scalar",
        "rootsig print rs.bin",
        "builtins list kernel.spvasm",
    ];
    insta::assert_snapshot!("tables", transcript(&shell, &lines));
}

#[test]
fn snapshot_of_diagnostics() {
    let shell = Shell::with(&["ps.dxbc", "mesh.spv"]);
    shell.write("cut.dxbc", &shell.read("ps.dxbc")[..100]);
    shell.write("shorter.dxbc", &shell.read("ps.dxbc")[..60]);
    shell.write("typo.asm", shell.text("pixel.asm").replace("endif", "endiff"));
    shell.write(
        "typo.tgsi",
        shell.text("guest.tgsi").replace("IMM[0]\n", "IMM[1]\n"),
    );
    shell.write("typo.hlsl", shell.text("rs.hlsl").replace("SRV(t0)", "CBV(b0)"));
    shell.write("typo.json", r#"{"limits": {"nesting": "deep"}}"#);
    shell.write("source.hlsl", "float4 main() : SV_Target { return 1; }");
    let lines = [
        "asm typo.asm -o out",
        "check typo.tgsi ps.dxbc",
        "rootsig compile typo.hlsl -o out",
        "translate ps.dxbc --options typo.json -o out",
        "translate cut.dxbc shorter.dxbc source.hlsl mesh.spv ps.dxbc -o out",
        "translate rs.txt -o out",
        "parts list mesh.spv",
        "rootsig print mesh.spv",
        "layout ps.dxbc --rust",
        "build ps.dxbc -o out",
    ];
    insta::assert_snapshot!("diagnostics", transcript(&shell, &lines));
}
