//! Generates `include/shaderlith.h`, and fails if the committed one differs.

use std::{env, fs, path::Path};

/// Each value has the number that the library gives it.
fn enum_declaration(name: &str, values: &[&str]) -> String {
    let prefix = name.to_uppercase();
    let mut text = format!("\ntypedef enum {name} {{\n  {prefix}_NONE = 0,\n");
    for (value, number) in values.iter().zip(1..) {
        text += &format!("  {prefix}_{} = {number},\n", value.to_uppercase());
    }
    text + &format!("}} {name};\n")
}

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let enums = shaderlith_c::enums()
        .into_iter()
        .map(|(name, values)| enum_declaration(name, &values));
    config.after_includes = Some(enums.collect::<String>().trim_end().to_owned());

    let mut generated = Vec::new();
    let builder = cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"));
    builder.generate().unwrap().write(&mut generated);

    let path = folder.join("include/shaderlith.h");
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(
        committed.as_bytes() == generated,
        "the header is stale: run this test with UPDATE_HEADER=1"
    );
}
