//! Shaders that are saved as C arrays.

use serde_json::json;

use crate::shell::{Shell, column};

fn array(name: &str, elements: impl Iterator<Item = String>) -> String {
    let elements: Vec<_> = elements.collect();
    let lines: Vec<_> = elements.chunks(6).map(|line| line.join(", ")).collect();
    format!("const BYTE {name}[] =\n{{\n    {}\n}};\n", lines.join(",\n    "))
}

fn decimal(name: &str, bytes: &[u8]) -> String {
    array(name, bytes.iter().map(|byte| format!("{byte:3}")))
}

#[test]
fn a_header_gives_what_its_shader_does() {
    let shell = Shell::with(&["ps.dxbc"]);
    let shader = shell.read("ps.dxbc");
    let from_fxc = format!(
        "#if 0\n{}#endif\n\n{}",
        shell.ok("disasm ps.dxbc").text(),
        decimal("g_main", &shader)
    );
    let words = shader
        .as_chunks()
        .0
        .iter()
        .map(|&word| format!("{:#010x}u /* a */", u32::from_le_bytes(word)));
    let utf16 = ("\u{feff}".to_owned() + &from_fxc)
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();

    for header in [
        from_fxc.replace('\n', "\r\n").into_bytes(),
        array("g_main", shader.iter().map(|byte| format!("{byte:#04x}"))).into_bytes(),
        array("g_main", shader.iter().map(|&byte| (byte as i8).to_string())).into_bytes(),
        array("code", words)
            .replace("{\n", "{\n#if 0\nfloat4 main() {}\n#endif\n")
            .into_bytes(),
        utf16,
    ] {
        shell.write("in/ps.h", header);
        for verb in [
            "translate -o -",
            "disasm",
            "dump",
            "parts rehash -o -",
            "parts list",
        ] {
            assert_eq!(
                shell.ok(&format!("{verb} in/ps.h")).stdout,
                shell.ok(&format!("{verb} ps.dxbc")).stdout
            );
        }
        shell.ok("check in").says("1 passed");
        assert_eq!(shell.ok("scan in/ps.h --json").json()["size"], shader.len());
    }
}

#[test]
fn a_header_of_several_shaders_counts_as_a_folder() {
    let shell = Shell::with(&["vs.dxbc", "ps.dxbc"]);
    let arrays = [
        decimal("g_vs", &shell.read("vs.dxbc")),
        decimal("g_palette", &[1, 2, 3, 4]),
        decimal("g_ps", &shell.read("ps.dxbc")),
    ];
    shell.write("both.h", arrays.concat());

    shell.ok("translate both.h -o out").says("2 translated");
    assert_eq!(shell.files("out"), ["both.h.0.spv", "both.h.1.spv"]);
    assert_eq!(
        shell.read("out/both.h.1.spv"),
        shell.ok("translate ps.dxbc -o -").stdout
    );

    let inspected = shell.ok("inspect both.h --json").json();
    assert_eq!(column(&inspected["entries"], "name"), json!(["g_vs", "g_ps"]));
    assert_eq!(shell.ok("scan both.h --json").json_lines().len(), 2);
    shell.fails("dump both.h", "several shaders");
}

#[test]
fn a_header_that_is_cut_short_names_the_array() {
    let shell = Shell::with(&["ps.dxbc"]);
    let whole = decimal("g_whole", &shell.read("ps.dxbc"));
    shell.write("cut.h", whole.clone() + &whole.replace("whole", "cut")[..600]);
    shell.fails("check cut.h", "in `g_cut`: the container declares");
}
