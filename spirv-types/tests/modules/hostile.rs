//! Damaged modules, and valid ones that are shaped to make work explode.

use shader_common::{Limit, Limits};
use spirv_types::{
    Error, ErrorKind, Module, Rule,
    layout::{Report, Vectors},
    rustgen,
};

use crate::{shader, with_block};

const SMALL: Limits = Limits {
    output_bytes: 1 << 20,
    types: 1 << 12,
    ..Limits::DEFAULT
};

/// Runs every reader and printer. Returns whether the module reflects.
fn exercise(module: &Module<'_>) -> bool {
    assert_eq!(module.dump().unwrap().build().unwrap().words(), module.words());
    module.check();
    let Ok(reflection) = module.reflect() else {
        return false;
    };
    _ = reflection.interfaces();
    for ty in reflection.types().iter() {
        _ = (
            ty.to_string(),
            ty.size(),
            ty.element_offset(u64::MAX),
            ty.violations(Rule::Std140, Vectors::Relaxed),
        );
    }
    let blocks = reflection.blocks();
    for rule in [None, Some(Rule::Scalar), Some(Rule::OpenCl)] {
        _ = Report::new(&blocks, rule).map(|report| report.to_string());
        _ = rustgen::generate(&blocks, rule);
    }
    for layout in blocks.iter().filter_map(|block| block.layout().ok()) {
        let mut buffer = [0x3c; 400];
        _ = layout.read(&buffer).map(|value| layout.write(&mut buffer, value));
    }
    true
}

#[test]
fn mutated_modules_give_a_result_or_an_error() {
    let (mut random, mut reflected) = (fastrand::Rng::with_seed(10), 0);
    let originals: Vec<_> = crate::inputs().iter().map(|name| crate::module(name)).collect();
    for _ in 0..1000 {
        let mut words = originals[random.usize(..originals.len())].words().to_vec();
        for _ in 0..random.u8(1..4) {
            let (at, other) = (random.usize(1..words.len()), random.usize(..words.len()));
            words[at] = match random.u8(..6) {
                0 => [0, 1, 1 << 31, u32::MAX][random.usize(..4)],
                1 => words[at] ^ 1 << random.u32(..32),
                2 => words[other],
                3 => words[at] & !0xffff | random.u32(..90),
                _ => words[at].wrapping_add_signed(random.i32(-3..4)),
            };
        }
        reflected +=
            Module::from_words_with_limits(&words, &SMALL).map_or(0, |module| u32::from(exercise(&module)));
    }
    assert!(reflected > 300, "only {reflected} mutants got past the reader");
}

#[test]
fn mutated_text_gives_a_module_or_an_error() {
    let (mut random, mut assembled) = (fastrand::Rng::with_seed(11), 0);
    let text = crate::module("kernel.spvasm").disassemble().unwrap();
    let tokens: Vec<_> = text
        .split_inclusive([' ', '\n'])
        .filter(|token| *token != " ")
        .collect();
    for _ in 0..1500 {
        let mut mutant = tokens.clone();
        for _ in 0..random.u8(1..3) {
            let odd = [
                "",
                "\"",
                "é ",
                "= ",
                "!1 ",
                "%4294967295 ",
                "-1 ",
                "OpSwitch ",
                "OpSpecConstantOp ",
            ];
            let choices = if random.bool() { &odd[..] } else { &tokens };
            mutant[random.usize(..tokens.len())] = choices[random.usize(..choices.len())];
        }
        assembled += u32::from(Module::assemble(&mutant.concat()).is_ok());
    }
    assert!((50..1450).contains(&assembled), "{assembled} mutants assembled");
}

fn limit<T: std::fmt::Debug>(result: Result<T, Error>) -> Limit {
    match result.unwrap_err().kind() {
        ErrorKind::Limit(exceeded) => exceeded.limit,
        other => panic!("{other}"),
    }
}

fn small(module: &Module<'_>) -> Module<'static> {
    Module::parse_with_limits(&module.to_bytes(), &SMALL).unwrap()
}

/// A block of `levels` structs, each of which holds the one before it twice.
fn doubling(levels: u32, second_offset: impl Fn(u32) -> u32) -> Module<'static> {
    let name = |level| {
        if level == levels {
            "%Block".to_owned()
        } else {
            format!("%s{level}")
        }
    };
    let (mut offsets, mut structs) = (String::new(), "%s0 = OpTypeStruct ".to_owned());
    for level in 1..=levels {
        let (outer, inner, offset) = (name(level), name(level - 1), second_offset(level));
        offsets +=
            &format!("OpMemberDecorate {outer} 0 Offset 0 OpMemberDecorate {outer} 1 Offset {offset} ");
        structs += &format!("{outer} = OpTypeStruct {inner} {inner} ");
    }
    with_block(&offsets, &structs)
}

#[test]
fn shared_types_are_not_expanded() {
    let module = small(&doubling(100, |_| 0));
    let reflection = module.reflect().unwrap();
    let (blocks, layout) = (reflection.blocks(), reflection.blocks()[0].layout().unwrap());
    assert_eq!(reflection.interface("main").unwrap().bindings[0].size, Some(0));
    assert!(module.check().is_empty());
    assert!(layout.ty().to_string().len() < 1 << 20);
    assert!(rustgen::generate(&blocks, None).unwrap().len() < 100_000);
    assert_eq!(limit(Report::new(&blocks, None)), Limit::OutputBytes);
    assert_eq!(limit(layout.read(&[])), Limit::OutputBytes);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    assert!(doubling(127, |level| level).reflect().is_ok());
    assert_eq!(limit(doubling(128, |level| level).reflect()), Limit::TypeDepth);
}

#[test]
fn a_long_chain_of_pointers_prints() {
    let chain: String = (1..20_000)
        .map(|link| format!("%p{link} = OpTypePointer Private %p{} ", link - 1))
        .collect();
    let reflection = shader("", &format!("%p0 = OpTypePointer Private %float {chain}"))
        .reflect()
        .unwrap();
    assert!(
        reflection
            .types()
            .iter()
            .last()
            .unwrap()
            .to_string()
            .starts_with("...**")
    );
}

#[test]
fn sizes_past_64_bits_are_errors() {
    let arrays = "%most = OpConstant %uint 4294967295
        %a = OpTypeArray %float %most %b = OpTypeArray %a %most %Block = OpTypeStruct %b";
    let reflection = with_block("", arrays).reflect().unwrap();
    let error = reflection.blocks()[0]
        .ty()
        .layout_under(Rule::Std430)
        .unwrap_err();
    assert!(
        error.to_string().contains("its size does not fit 64 bits"),
        "{error}"
    );
}

#[test]
fn the_bound_sizes_nothing() {
    let module = with_block(
        "OpMemberDecorate %Block 0 Offset 0",
        "%4294967294 = OpTypeInt 8 0 %Block = OpTypeStruct %4294967294",
    );
    assert_eq!(module.bound(), u32::MAX);
    assert_eq!(
        module.reflect().unwrap().interface("main").unwrap().bindings[0].size,
        Some(1)
    );
}

#[test]
fn products_of_counts_meet_a_limit() {
    let entries = "OpEntryPoint Vertex %main \"other\" %input ".repeat(200);
    let input = "%count = OpConstant %uint 200 %array = OpTypeArray %float %count
        %in = OpTypePointer Input %array %input = OpVariable %in Input";
    assert_eq!(
        limit(small(&shader(&entries, input)).reflect().unwrap().interfaces()),
        Limit::OutputBytes
    );

    let (decorations, targets) = ("OpDecorate %group Flat ".repeat(500), "%float ".repeat(500));
    let group = format!("{decorations} %group = OpDecorationGroup OpGroupDecorate %group {targets}");
    assert_eq!(limit(small(&shader(&group, "")).reflect()), Limit::OutputBytes);
}

#[test]
fn a_variable_with_a_huge_id_is_still_seen_in_the_code() {
    let text = crate::module("pipeline.spvasm").disassemble().unwrap();
    let original = crate::reflect("pipeline.spvasm");
    let id = original.block("read").unwrap().id();
    let text = text
        .replace('\n', " \n")
        .replace(&format!("{id} "), "%4000000000 ");
    let renumbered = Module::assemble(&text).unwrap().reflect().unwrap();
    assert_eq!(renumbered.block("read").unwrap().id().0, 4_000_000_000);
    assert_eq!(renumbered.interfaces(), original.interfaces());
}

#[test]
fn text_is_refused_for_its_length_before_it_is_assembled() {
    let limits = Limits {
        instructions: 2,
        ..Limits::DEFAULT
    };
    assert!(Module::assemble_with_limits("OpNop OpNop", &limits).is_ok());
    for text in ["wrong OpNop OpNop OpNop", "%1 = OpTypeStruct %2 %3 %4"] {
        assert_eq!(
            limit(Module::assemble_with_limits(text, &limits)),
            Limit::Instructions
        );
    }
}

#[test]
fn any_opcode_as_the_operation_of_a_constant_prints_back() {
    let mut words = shader("", "").words().to_vec();
    for entry in spirv_types::grammar::instructions() {
        for (operands, value) in (0..6).flat_map(|count| [(count, 0), (count, 1), (count, 5)]) {
            words.extend([
                (4 + operands) << 16 | spirv_types::spirv::Op::SpecConstantOp as u32,
                5,
                1,
                entry.value(),
            ]);
            words.extend((0..operands).map(|_| value));
        }
    }
    let text = Module::from_words(&words).unwrap().disassemble().unwrap();
    assert!(Module::assemble(&text).unwrap().words() == words);
}
