//! What Direct3D users have around a shader: headers with macros, and buffers to fill from Rust.

use serde_json::json;

use crate::shell::Shell;

#[test]
fn a_root_signature_follows_its_includes_wherever_it_is_taken() {
    let shell = Shell::with(&[]);
    shell.write(
        "src/main.hlsl",
        "#include \"slot.h\"\n#if FAR\n#include <far.h>\n#endif\n#define RS \"CBV(\" SLOT \")\"",
    );
    shell.write("src/slot.h", "#define SLOT \"b1\"");
    shell.write("library/far.h", "#undef SLOT\n#define SLOT \"b9\"");
    assert!(shell.ok("rootsig print src/main.hlsl").text().contains("CBV(b1)"));
    assert!(
        shell
            .ok("rootsig print src/main.hlsl -D FAR -I library")
            .text()
            .contains("CBV(b9)")
    );
    shell
        .ok("rootsig print src/main.hlsl -DFAR")
        .says("`far.h` was not found");
    assert_eq!(shell.ok("check src/main.hlsl").text(), "src/main.hlsl: ok\n");

    shell.write(
        "a.asm",
        "ps_5_0\ndcl_constantbuffer cb1[1], immediateIndexed\ndcl_output o0.x\nmov o0.x, cb1[0].x\nret",
    );
    shell.ok("check a.asm --root-signature src/main.hlsl");
}

#[test]
fn a_conversion_says_what_it_drops() {
    let shell = Shell::with(&[]);
    shell.write("rs.txt", "// rootsig_1_2\nStaticSampler(s0, borderColor = STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT, flags = UINT_BORDER_COLOR)");
    shell
        .ok("rootsig convert rs.txt --version 1.1 -o rs.bin")
        .says("loses UINT_BORDER_COLOR");
}

#[test]
fn the_dumps_in_the_manual_build() {
    let shell = Shell::with(&[]);
    for page in ["containers", "spirv", "tgsi"] {
        let text =
            std::fs::read_to_string(format!("{}/../docs/{page}.md", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let block = text
            .split("```json")
            .nth(1)
            .and_then(|rest| rest.split("```").next());
        shell.write("model.json", block.unwrap());
        shell.ok("build model.json -o built");
        shell.ok("disasm built");
    }
}

/// ```hlsl
/// struct Lamp { float3 place; bool on; };
/// cbuffer Scene { float weights[2]; int steps; float3x2 frame; Lamp lamps[2]; Lamp sun; }
/// StructuredBuffer<Lamp> more;
/// ```
fn shader_with_buffers(shell: &Shell) {
    let ty = |name: &str, class: &str, base: &str, [rows, columns, elements]: [u16; 3], members| {
        json!({
            "name": name, "class": class, "base": base, "rows": rows, "columns": columns, "elements": elements,
            "members": members, "subtype": null, "base_class": null, "interfaces": [],
        })
    };
    let lamp = json!([{"name": "place", "offset": 0, "type": 3}, {"name": "on", "offset": 12, "type": 4}]);
    let none = json!({"first": u32::MAX, "count": 0});
    let variable = |name: &str, offset: u32, size: u32, ty: u32| {
        json!({
            "name": name, "offset": offset, "size": size, "flags": "USED", "type": ty, "default": null, "textures": none, "samplers": none,
        })
    };
    let rdef = json!({
        "program_type": "pixel", "model": [5, 0], "compile_flags": 0, "creator": "", "interface_slots": 0, "bindings": [],
        "buffers": [
            {"name": "Scene", "kind": "cbuffer", "size": 112, "flags": "", "variables": [
                variable("weights", 0, 20, 0), variable("steps", 20, 4, 1), variable("frame", 32, 28, 2),
                variable("lamps", 64, 32, 5), variable("sun", 96, 16, 6),
            ]},
            {"name": "more", "kind": "element", "size": 16, "flags": "", "variables": [variable("$Element", 0, 16, 6)]},
        ],
        "types": [
            ty("float", "scalar", "float", [1, 1, 2], json!([])),
            ty("int", "scalar", "int", [1, 1, 0], json!([])),
            ty("float3x2", "matrix_columns", "float", [3, 2, 0], json!([])),
            ty("float3", "vector", "float", [1, 3, 0], json!([])),
            ty("bool", "scalar", "bool", [1, 1, 0], json!([])),
            ty("Lamp", "struct", "void", [1, 4, 2], lamp.clone()),
            ty("Lamp", "struct", "void", [1, 4, 0], lamp),
        ],
    });
    let dump = json!({
        "version": 1, "format": "dxbc", "container_version": [1, 0], "checksum": "computed", "trailing": "",
        "parts": [{"tag": "RDEF", "content": {"rdef": rdef}}, {"tag": "SHEX", "content": {"assembly": ["ps_5_0", "ret"]}}],
    });
    shell.write("model.json", dump.to_string());
    shell.ok("build model.json -o a.cso");
}

#[test]
fn a_containers_buffers_are_read_by_their_own_types() {
    let shell = Shell::with(&[]);
    shader_with_buffers(&shell);
    // Each word holds its own number.
    let words = (0..28).map(|word| {
        if word == 5 {
            -5_i32 as u32
        } else {
            (word as f32).to_bits()
        }
    });
    shell.write("data", words.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    let lamp = |x: f64| json!({"place": [x, x + 1.0, x + 2.0], "on": true});

    assert_eq!(
        shell.ok("layout a.cso --block Scene --read data --json").json()["value"],
        json!({
            "weights": [0.0, 4.0], "steps": -5, "frame": [[8.0, 12.0], [9.0, 13.0], [10.0, 14.0]],
            "lamps": [lamp(16.0), lamp(20.0)], "sun": lamp(24.0),
        })
    );
    assert_eq!(
        shell.ok("layout a.cso --block more --read data --json").json()["value"][6],
        lamp(24.0)
    );
}

#[test]
fn a_containers_buffers_become_rust_that_compiles() {
    let shell = Shell::with(&[]);
    shader_with_buffers(&shell);
    let source = shell.ok("layout a.cso --rust").text().to_owned();
    assert_eq!(source.matches("pub struct Lamp").count(), 1, "{source}");
    assert!(
        source.contains("unsafe impl ::bytemuck::Pod for Scene {}"),
        "{source}"
    );

    let claims =
        "size_of::<Scene>() == 112 && core::mem::offset_of!(Scene, steps) == 20 && size_of::<more>() == 16";
    shell.write("scene.rs", format!("{source}\nconst _: () = assert!({claims});"));
    let flags = "scene.rs --edition=2024 --crate-type=lib --emit=metadata -Dwarnings --check-cfg=cfg(feature,values())";
    let compiled = shell.program("rustc").args(flags.split(' ')).output().unwrap();
    assert!(
        compiled.status.success(),
        "{}",
        String::from_utf8_lossy(&compiled.stderr)
    );
}
