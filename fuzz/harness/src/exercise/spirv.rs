//! SPIR-V modules, their text, and OpenCL's builtins.

use shader_common::text;
use spirv_types::{
    Module, Reflection, Rule, Type,
    builtins::{self, Signature},
    layout::{Report, Vectors},
    reflect::{Block, PipelineLayout, Specialization},
    rustgen,
};
use toolkit::Kind;

use super::{must, ok, print, say, say_all, survives_serde, to_json};

/// Each of these is asked a dozen questions that may walk all the others.
const TYPES_ASKED: usize = 64;

/// The size of the buffer that a block's values are read from.
const BUFFER_BYTES: usize = 1024;

pub(crate) fn run(bytes: &[u8]) {
    if Kind::evident(bytes) == Some(Kind::Spirv) {
        let Some(parsed) = ok(Module::parse(bytes)) else {
            return;
        };
        assert!(parsed.to_bytes() == bytes, "a module is written otherwise");
        return module(&parsed);
    }
    let text = text::decode(bytes);
    ok(Module::assemble(&text)).iter().for_each(module);
    name(&text);
}

fn name(symbol: &str) {
    ok(builtins::demangle(symbol));
    ok(Signature::from_mangled(symbol)).iter().for_each(say);
    if let Some(explanation) = ok(builtins::explain(symbol)) {
        print(&explanation);
        must(explanation.module.disassemble(), "printing an explanation");
    }
}

fn module(module: &Module<'_>) {
    say_all(&module.check());
    ok(module.variables_in_code());
    if let Some(listing) = ok(module.disassemble()) {
        let again = must(Module::assemble(&listing), "assembling a listing");
        assert!(
            again.words()[5..] == module.words()[5..],
            "a listing gives other words"
        );
    }
    if let Some(dump) = ok(module.dump()) {
        survives_serde(&dump);
        assert!(
            must(dump.build(), "building a dump").to_bytes() == module.to_bytes(),
            "a dump builds other bytes"
        );
    }
    if let Some(reflection) = ok(module.reflect()) {
        reflected(&reflection);
        specialize(module, &reflection);
    }
    ok(builtins::list(module)).iter().flatten().for_each(say);
    if let Some(lowered) = ok(builtins::lower(module)) {
        must(Module::parse(&lowered.to_bytes()), "reading a lowered module");
    }
}

fn specialize(module: &Module<'_>, reflection: &Reflection) {
    let Some(constant) = reflection.specialization_constants().first() else {
        return;
    };
    for value in [0, 7, u32::MAX] {
        let overrides = Specialization::new().with(constant.id, value);
        ok(module
            .reflect_specialized(&overrides)
            .and_then(|it| it.interfaces()));
    }
}

fn reflected(reflection: &Reflection) {
    if let Some(interfaces) = ok(reflection.interfaces()) {
        survives_serde(&interfaces);
        ok(PipelineLayout::merge(&interfaces));
    }
    reflection.types().iter().take(TYPES_ASKED).for_each(ty);
    let blocks = reflection.blocks();
    for rule in Rule::ALL.iter().copied().map(Some).chain([None]) {
        if let Some(report) = ok(Report::new(&blocks, rule)) {
            print(&report);
            to_json(&report);
        }
        ok(rustgen::generate(&blocks, rule));
    }
    blocks.iter().take(TYPES_ASKED).for_each(contents);
}

fn ty(ty: Type<'_>) {
    say(ty);
    let last = ty.element_count().unwrap_or(u64::MAX).saturating_sub(1);
    std::hint::black_box((
        ty.size(),
        ty.element_type(last),
        ty.element_offset(last),
        ty.scalar_type(),
    ));
    for &rule in Rule::ALL {
        let Some(layout) = ok(ty.layout_under(rule)) else {
            continue;
        };
        std::hint::black_box((
            layout.size(),
            layout.block_size(),
            layout.data_size(),
            layout.element(last),
        ));
    }
    ok(ty.violations(Rule::Std140, Vectors::Relaxed))
        .iter()
        .flatten()
        .for_each(say);
}

fn contents(block: &Block<'_>) {
    let Some(layout) = ok(block.layout()) else { return };
    for (member, _) in layout.members().take(TYPES_ASKED) {
        ok(layout.offset_of(&format!("{}[1]", member.label())));
    }
    let mut buffer: Vec<_> = (0..BUFFER_BYTES).map(|at| (at * 37) as u8).collect();
    if let Some(value) = ok(layout.read(&buffer)) {
        say(&value);
        to_json(&value);
        ok(layout.write(&mut buffer, value));
    }
}
