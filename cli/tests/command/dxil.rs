//! DXIL that was assembled from text.

use serde_json::json;

use crate::shell::{Shell, column};

#[test]
fn a_container_with_only_the_code_is_inspected() {
    let shell = Shell::with(&[]);
    shell.write("tinted.ll", include_str!("../../../dxil/tests/inputs/tinted.ll"));
    shell.ok("asm tinted.ll -o tinted.dxil");

    let interface = &shell.ok("inspect tinted.dxil --json").json()["interfaces"][0];
    assert_eq!(interface["stage"], "pixel");
    assert_eq!(column(&interface["bindings"], "name"), json!(["Look"]));
    assert_eq!(column(&interface["outputs"], "semantic"), json!(["SV_Target"]));
}
