//! A translator that is used again, and the forms that one shader comes in.

use vsir::{Options, Translator};

use crate::{inputs, translate};

#[test]
fn a_warm_translator_forgets_each_shader_and_allocates_only_what_it_returns() {
    let (mut translator, inputs) = (Translator::new(Options::default()), inputs());
    // The structured form and the block form trade their buffers, so each must have seen each shader.
    for (_, text) in inputs.iter().rev().flat_map(|input| [input; 2]) {
        translator.translate(text.as_bytes()).unwrap();
    }
    for (name, text) in &inputs {
        let mut result = None;
        let counts = allocation_counter::measure(|| result = translator.translate(text.as_bytes()).ok());
        // A debug build verifies the block form, and that takes one.
        let others = counts.count_total as i64 - counts.count_current;
        assert_eq!(others, i64::from(cfg!(debug_assertions)), "{name}");
        assert_eq!(result, Some(translate(text, &Options::default())), "{name}");
    }
}

#[test]
fn tokens_and_untidy_text_give_the_same_module() {
    for (name, text) in inputs() {
        let expected = translate(&text, &Options::default());
        let tokens = tgsi::Shader::read(text.as_bytes(), &tgsi::Limits::DEFAULT)
            .unwrap()
            .to_bytes()
            .unwrap();
        assert_eq!(
            vsir::translate(&tokens, &Options::default()).unwrap(),
            expected,
            "{name}"
        );
        let untidy = format!(
            "\u{feff}shader 7:\r\n{}\0",
            text.to_lowercase().replace('\n', "\r\n")
        );
        assert_eq!(translate(&untidy, &Options::default()), expected, "{name}");
    }
}
