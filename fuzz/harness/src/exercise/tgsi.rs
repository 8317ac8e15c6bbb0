//! TGSI of both eras, as text and as tokens.

use tgsi::{Dump, FloatStyle, Shader};

use super::{LIMITS, must, ok, print, say_all, survives_serde, translation};
use crate::Translated;

pub(crate) fn run(bytes: &[u8], translated: &mut Vec<Translated>) {
    say_all(&tgsi::check(bytes, LIMITS));
    if let Some(read) = ok(Shader::read(bytes, LIMITS)) {
        // Tokens that are too odd to be recognised can still be read. No text starts as they do.
        match bytes {
            [1 | 2, ..] => {
                assert!(
                    must(read.to_bytes(), "writing tokens") == bytes,
                    "tokens are written otherwise"
                );
            }
            _ => listing(&read),
        }
        shader(read);
    }
    translation::source(bytes, translated);
}

/// Tokens can hold more than text can say, but what came from text must print as text that says it again.
fn listing(shader: &Shader) {
    let text = shader.to_text(FloatStyle::Exact);
    let again = must(Shader::read(text.as_bytes(), LIMITS), "reading a listing");
    assert!(
        again.to_text(FloatStyle::Exact) == text,
        "a listing reads as another program"
    );
}

pub(super) fn shader(shader: Shader) {
    say_all(&shader.check());
    say_all(&shader.unlisted());
    for floats in [FloatStyle::Exact, FloatStyle::Hex, FloatStyle::Rounded] {
        print(shader.to_text(floats));
    }
    ok(shader.interface()).iter().for_each(survives_serde);
    if let Some(tokens) = ok(shader.to_bytes()) {
        ok(Shader::read(&tokens, LIMITS));
    }
    let dump = Dump::new(shader);
    survives_serde(&dump);
    if let Some(modern) = ok(dump.shader.into_modern()) {
        say_all(&modern.check());
        ok(modern.to_tokens());
    }
}
