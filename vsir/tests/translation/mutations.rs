//! Damaged shaders give a result or an error. In a debug build the translator also verifies its own IR.

use fastrand::Rng;
use vsir::{Options, Target, Translator, ir::Program};

use crate::inputs;

#[test]
fn damaged_containers_never_panic() {
    let (mut random, mut translated) = (Rng::with_seed(1), 0);
    let mut translators = [Target::Vulkan11, Target::Wgpu].map(|target| {
        Translator::new(Options {
            ignore_checksum: true,
            ..Options::new(target)
        })
    });
    for (_, text) in inputs("sm4") {
        let original = dxcontainer::sm4::assemble(&text).unwrap();
        for round in 0..600 {
            let mut bytes = original.clone();
            for _ in 0..random.u8(1..4) {
                let at = random.usize(32..bytes.len());
                bytes[at] = if random.bool() {
                    bytes[at] ^ 1 << random.u8(..8)
                } else {
                    random.choice([0, 1, 4, 0xff]).unwrap()
                };
            }
            translated += usize::from(translators[round % 2].translate(&bytes).is_ok());
        }
    }
    assert!(translated > 500, "only {translated} got as far as a module");
}

#[test]
fn damaged_vsir_text_never_panics() {
    let (mut random, mut compiled) = (Rng::with_seed(2), 0);
    for (_, source) in inputs("sm4") {
        let original = vsir::lift(source.as_bytes(), &Options::default())
            .unwrap()
            .to_string();
        for _ in 0..150 {
            let mut text = original.clone().into_bytes();
            let at = random.usize(..text.len());
            text[at] = *random.choice(b"0129xw .,-[]()\n").unwrap();
            if let Ok(program) = String::from_utf8(text).unwrap().parse::<Program>() {
                compiled += usize::from(vsir::compile(program, &Options::default()).is_ok());
            }
        }
    }
    assert!(compiled > 50, "only {compiled} got as far as a module");
}
