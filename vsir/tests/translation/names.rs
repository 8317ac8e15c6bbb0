//! What RDEF's names become.

use dxcontainer::dump::Dump;
use serde_json::json;
use shader_common::Limits;
use spirv_types::Module;
use vsir::{Options, Translation};

use crate::execute;

/// A shader that copies one row of `cb0[8]` to `u0`, and whose RDEF has these variables: name, offset, size.
pub fn reader_of(row: &str, variables: &[(&str, u32, u32)]) -> Vec<u8> {
    let none = json!({"first": u32::MAX, "count": 0});
    let variable = |&(name, offset, size): &(&str, u32, u32)| {
        json!({"name": name, "offset": offset, "size": size, "flags": "USED", "type": 0, "default": null,
               "textures": none, "samplers": none})
    };
    let rdef = json!({
        "program_type": "compute", "model": [5, 0], "compile_flags": 0, "creator": "", "interface_slots": 0,
        "bindings": [{"name": "Scene", "input_type": "cbuffer", "return_type": "none", "dimension": "unknown",
                      "samples": 0, "register": 0, "count": 1, "flags": "", "space": 0, "range_id": 0}],
        "buffers": [{"name": "Scene", "kind": "cbuffer", "size": 128, "flags": "",
                     "variables": variables.iter().map(variable).collect::<Vec<_>>()}],
        "types": [{"name": "float", "class": "scalar", "base": "float", "rows": 1, "columns": 1, "elements": 0,
                   "members": [], "interfaces": []}],
    });
    let code = [
        "cs_5_0",
        "dcl_constantbuffer CB0[8], dynamicIndexed",
        "dcl_uav_raw u0",
        "dcl_temps 1",
        "dcl_thread_group 1, 1, 1",
        &format!("store_raw u0.xyzw, l(0), cb0[{row}].xyzw"),
    ];
    let parts =
        json!([{"tag": "RDEF", "content": {"rdef": rdef}}, {"tag": "SHEX", "content": {"assembly": code}}]);
    let dump = json!({"version": 1, "format": "dxbc", "container_version": [1, 0], "checksum": "computed", "parts": parts});
    serde_json::from_str::<Dump>(&dump.to_string())
        .unwrap()
        .build(&Limits::DEFAULT)
        .unwrap()
}

fn member_names(translation: &Translation) -> Vec<String> {
    let text = Module::parse(&translation.spirv_bytes())
        .unwrap()
        .disassemble()
        .unwrap();
    let names = text.lines().filter(|line| line.contains("OpMemberName"));
    names
        .map(|line| line.split('"').nth(1).unwrap().to_owned())
        .collect()
}

pub const VARIABLES: &[(&str, u32, u32)] = &[
    ("tint", 16, 12),
    ("fade", 28, 4),
    ("world", 32, 64),
    ("eye", 112, 12),
];

#[test]
fn variables_become_members_unless_a_row_is_computed() {
    let [fixed, computed] = ["1", "r0.x + 1"]
        .map(|row| vsir::translate(&reader_of(row, VARIABLES), &Options::default()).unwrap());
    assert_eq!(
        member_names(&fixed),
        ["unused", "tint_fade", "world", "unused", "eye"]
    );
    assert_eq!(member_names(&computed), ["data"]);
    assert_eq!(fixed.interface.bindings[0].name.as_deref(), Some("Scene"));
}

#[test]
fn every_row_is_read_from_its_place_whatever_rdef_says() {
    let disorderly = &[
        ("late", 96, 16),
        ("early", 0, 16),
        ("empty", 112, 0),
        ("huge", 120, u32::MAX),
    ];
    let constants: Vec<u32> = (100..140).collect();
    for variables in [VARIABLES, disorderly] {
        for row in 0..10 {
            let translation = vsir::translate(&reader_of(&row.to_string(), variables), &Options::default());
            let read = execute(&translation.unwrap(), &constants, &[0; 4]);
            assert_eq!(read, constants[4 * row..][..4], "row {row} of {variables:?}");
        }
    }
}
