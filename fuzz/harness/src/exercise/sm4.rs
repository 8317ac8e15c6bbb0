//! Shader model 4 and 5 code and its text.

use dxcontainer::{
    Container,
    sm4::{self, Assembly, PrintOptions, Program, model},
};
use toolkit::{Kind, Source};

use super::{LIMITS, must, ok, print, say_all, survives_serde, translation};
use crate::Translated;

pub(crate) fn run(bytes: &[u8], translated: &mut Vec<Translated>) {
    if let Some(source) = Source::evident(bytes).filter(|it| it.kind() == Kind::Container) {
        ok(source.container()).iter().for_each(shader);
    } else if let Some(file) = assemble(bytes) {
        shader(&must(Container::parse(&file), "reading an assembled container"));
    }
    translation::source(bytes, translated);
}

fn assemble(text: &[u8]) -> Option<Vec<u8>> {
    let assembly = ok(Assembly::parse(text, LIMITS))?;
    // A NUL marks a binary file.
    assert!(
        sm4::is_listing(text) || text.contains(&0),
        "text that assembles is not recognised"
    );
    let mut container = ok(assembly.to_container())?;
    must(
        assembly.replace_code(&mut container),
        "replacing code with itself",
    );
    let file = ok(container.to_bytes())?;
    let findings = sm4::check(
        &must(Container::parse(&file), "reading an assembled container"),
        LIMITS,
    );
    findings
        .iter()
        .for_each(|finding| print(assembly.locate(finding.location)));
    Some(file)
}

fn shader(container: &Container<'_>) {
    say_all(&sm4::check(container, LIMITS));
    ok(container.interfaces(LIMITS));
    let Some(program) = container
        .sm4_code()
        .and_then(|part| ok(Program::parse(part.data, part.offset)))
    else {
        return;
    };
    let words = program.words();
    if let Some(model) = ok(model::Program::read(&program)) {
        assert!(
            must(model.to_words(), "encoding code") == words.to_vec(),
            "the model gives other words"
        );
        survives_serde(&model);
    }
    let options = PrintOptions {
        hex_floats: words.len() % 4 == 0,
        names: words.len() % 3 == 0,
        limits: *LIMITS,
    };
    if let Some(listing) = ok(sm4::disassemble(container, &options)) {
        let assembly = must(Assembly::parse(&listing, LIMITS), "assembling a listing");
        assert!(assembly.code() == words.as_bytes(), "a listing gives other words");
    }
}
