//! Direct3D 9 shaders, their assembly, and effects.

use d3d9::{Assembly, Dump, Effect, ListingOptions, Preshader, Program, Shader, effect::StateValue};

use super::{LIMITS, must, ok, print, say_all, survives_serde, translation};
use crate::Translated;

pub(crate) fn run(bytes: &[u8], translated: &mut Vec<Translated>) {
    say_all(&d3d9::check(bytes, LIMITS));
    for find in d3d9::scan(bytes) {
        must(Program::read(find.bytes, LIMITS), "reading what was found");
    }
    if let (Some(dump), Some(_)) = (ok(Dump::read(bytes, LIMITS)), d3d9::Form::of_binary(bytes)) {
        survives_serde(&dump);
        assert!(
            must(dump.to_bytes(LIMITS), "building a dump") == bytes,
            "a dump builds other bytes"
        );
    }

    if let Some(effect) = ok(Effect::read(bytes, LIMITS)) {
        ok(effect.to_text(ListingOptions::default(), LIMITS));
        ok(effect.buffer_types(LIMITS));
        survives_serde(&effect.parameters);
        for state in effect
            .techniques
            .iter()
            .flat_map(|it| &it.passes)
            .flat_map(|pass| &pass.states)
        {
            if let StateValue::Expression(code) | StateValue::Element { index: code, .. } = &state.value {
                preshader(code);
            }
        }
        effect.shaders.iter().for_each(shader);
    }
    let assembly = ok(Assembly::parse(bytes, LIMITS));
    ok(Shader::new(assembly.as_ref().map_or(bytes, Assembly::bytes)))
        .iter()
        .for_each(shader);
    translation::source(bytes, translated);
}

fn shader(shader: &Shader<'_>) {
    ok(shader.interface(LIMITS)).iter().for_each(survives_serde);
    ok(shader.preshader(LIMITS)).flatten().iter().for_each(preshader);
    if let Some(table) = ok(shader.constant_table(LIMITS)).flatten() {
        survives_serde(&table);
        table.buffer_types();
    }

    let Some(mut program) = ok(Program::read(shader.bytes(), LIMITS)) else {
        return;
    };
    let text = must(
        shader.to_text(
            ListingOptions {
                names: true,
                ..ListingOptions::default()
            },
            LIMITS,
        ),
        "printing",
    );
    let listed = must(Assembly::parse(text.as_bytes(), LIMITS), "reading a listing");
    let words = |shader: Shader<'_>| -> Vec<u32> {
        let code = shader
            .tokens()
            .flatten()
            .filter(|token| token.comment().is_none());
        code.flat_map(|token| token.words()).collect()
    };
    assert!(
        words(must(Shader::new(listed.bytes()), "reading a version")) == words(*shader),
        "a listing reads as other code"
    );
    assert!(
        must(program.to_bytes(), "writing") == shader.bytes(),
        "tokens are written otherwise"
    );
    program.replace_code(must(
        Program::read(listed.bytes(), LIMITS),
        "reading assembled code",
    ));
}

fn preshader(preshader: &Preshader) {
    print(preshader);
    ok(preshader.run(&preshader.default_inputs(), &mut Default::default()));
}
