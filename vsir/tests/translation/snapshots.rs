//! Each input, in each form that it goes through.

use shader_common::Limits;
use vsir::{
    ErrorKind, Options, Target,
    ir::{Dot, Program},
    pass::flatten::{Names, flatten},
};

use crate::{inputs, translate, validate_with_naga};

pub fn disassemble(spirv: &[u8]) -> String {
    spirv_types::Module::parse(spirv).unwrap().disassemble().unwrap()
}

/// The program, the module for Vulkan, and what wgpu makes of it.
fn check_shaders(folder: &str) {
    for (name, text) in inputs(folder) {
        let program = vsir::lift(text.as_bytes(), &Options::default())
            .unwrap()
            .to_string();
        let saved = [("", ""), ("\n", "\r\n"), ("\n", "\r"), (" ", "\u{a0}")];
        for text in saved.map(|(from, to)| program.replace(from, to)) {
            assert_eq!(text.parse::<Program>().unwrap().to_string(), program, "{name}");
        }
        let translation = translate(&text, &Options::default());
        let on_wgpu = match vsir::translate(text.as_bytes(), &Options::new(Target::Wgpu)) {
            Ok(translation) => validate_with_naga(&translation)
                .map_or_else(|fault| panic!("{name}: {fault}"), |()| "naga takes it".to_owned()),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotOnTarget { .. } | ErrorKind::NeedsOption { .. }
                ) =>
            {
                error.to_string()
            }
            Err(error) => panic!("{name}: {error}"),
        };
        let (module, features) = (
            disassemble(&translation.spirv_bytes()),
            translation
                .interface
                .features
                .iter()
                .map(|feature| feature.name()),
        );
        let features = features.collect::<Vec<_>>().join(" ");
        insta::assert_snapshot!(
            format!("{folder}-{name}"),
            format!("{program}\n{module}\nfeatures: {features}\nwgpu: {on_wgpu}")
        );
    }
}

#[test]
fn sm4() {
    check_shaders("sm4");
}

#[test]
fn flattened() {
    for (name, text) in inputs("vsir") {
        let blocks = flatten(text.parse().unwrap(), Names::Given, &Limits::default()).unwrap();
        insta::assert_snapshot!(format!("flatten-{name}"), format!("{blocks}\n{}", Dot(&blocks)));
    }
}
