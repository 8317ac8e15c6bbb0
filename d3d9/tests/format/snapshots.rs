//! Each input's listing, findings and tokens.

use std::{fmt::Write, fs, path::Path};

use d3d9::{Assembly, Effect, ListingOptions, Shader};

use crate::{LIMITS, samples};

#[test]
fn inputs() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs")).unwrap() {
        let path = entry.unwrap().path();
        let assembly = Assembly::parse(&fs::read(&path).unwrap(), &LIMITS).unwrap();
        let shader = Shader::new(assembly.bytes()).unwrap();
        let mut text = shader.to_text(ListingOptions::default(), &LIMITS).unwrap();
        assert_eq!(crate::assemble(&text), assembly.bytes());
        for finding in assembly.check(&LIMITS) {
            writeln!(text, "{finding}").unwrap();
        }
        insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), text);
    }
}

#[test]
fn effect() {
    let bytes = samples::effect();
    let options = ListingOptions {
        names: true,
        ..ListingOptions::default()
    };
    insta::assert_snapshot!(
        Effect::read(&bytes, &LIMITS)
            .unwrap()
            .to_text(options, &LIMITS)
            .unwrap()
    );
}
