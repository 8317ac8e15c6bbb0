//! Each input as a structured program and as a module.

use vsir::{ErrorKind, Options, Target, ir::Program};

use crate::{disassemble, inputs, lifted, translate, validate_with_naga};

#[test]
fn snapshot_of_each_input() {
    for (name, text) in inputs() {
        let program = lifted(&text, &Options::default());
        assert_eq!(program.parse::<Program>().unwrap().to_string(), program, "{name}");
        let on_wgpu = match vsir::translate(text.as_bytes(), &Options::new(Target::Wgpu)) {
            Ok(translation) => {
                assert_eq!(validate_with_naga(&translation), Ok(()), "{name}");
                "naga takes it".to_owned()
            }
            Err(error) if matches!(error.kind(), ErrorKind::NotOnTarget { .. }) => error.to_string(),
            Err(error) => panic!("{name}: {error}"),
        };
        let translation = translate(&text, &Options::default());
        let features: Vec<_> = translation
            .interface
            .features
            .iter()
            .map(|feature| feature.name())
            .collect();
        let module = disassemble(&translation);
        insta::assert_snapshot!(
            name,
            format!("{program}\n{module}\nfeatures: {features:?}\nwgpu: {on_wgpu}")
        );
    }
}
