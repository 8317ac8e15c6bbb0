//! One short program draws with each generation of Direct3D.

use std::process::Command;

#[test]
fn every_generation_draws_its_constant() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/triangle");
    for pair in [
        ["vs_2_0.asm", "ps_2_0.asm"],
        ["vs_5_0.asm", "ps_5_0.asm"],
        ["vs_6_0.ll", "ps_6_0.ll"],
    ] {
        let mut program = Command::new(env!("CARGO_BIN_EXE_triangle"));
        let output = program.current_dir(folder).args(pair).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert_eq!(printed.trim(), "[255, 153, 51, 255]", "{pair:?}: {output:?}");
    }
}
