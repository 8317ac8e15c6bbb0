//! Reading, writing, printing and checking.

mod bitstream;
mod damage;

use dxil::{ErrorKind, Module, Op};
use shader_common::{
    Limits, Location,
    buffers::{Array, Contents, Element},
};

const LIMITS: &Limits = &Limits::DEFAULT;
const TINTED: &str = include_str!("../inputs/tinted.ll");
const MEMORY: &str = include_str!("../inputs/memory.ll");

fn assemble(text: &str) -> Vec<u8> {
    dxil::assemble(text.as_bytes(), LIMITS).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_listing_assembles_to_itself() {
    for (name, text) in [("tinted", TINTED), ("memory", MEMORY)] {
        let listing = dxil::disassemble(&assemble(text), 0, LIMITS).unwrap();
        assert_eq!(
            dxil::disassemble(&assemble(&listing), 0, LIMITS).unwrap(),
            listing
        );
        assert_eq!(dxil::check(&assemble(text), 0, LIMITS), []);
        insta::assert_snapshot!(name, listing);
    }
}

#[test]
fn text_may_be_saved_with_a_bom_and_any_line_end() {
    assert_eq!(assemble(&TINTED.replace('\n', "; a remark\r")), assemble(TINTED));
    assert_eq!(
        assemble(&format!("\u{feff}{}", TINTED.replace('\n', "\r\n"))),
        assemble(TINTED)
    );
}

#[test]
fn a_fault_in_text_has_its_line_and_column() {
    let error = dxil::assemble(TINTED.replace("%u, %scaleX", "%u, %typo").as_bytes(), LIMITS).unwrap_err();
    assert_eq!(
        (error.kind(), error.location()),
        (
            &ErrorKind::Undefined("value"),
            Location::Text { line: 20, column: 29 }
        )
    );
}

#[test]
fn operations_are_found_in_a_body() {
    let module = Module::parse(&assemble(MEMORY), 0, LIMITS).unwrap();
    let function = module.entry_point().unwrap().function.unwrap();
    let body = module.body(function).unwrap();
    let operations: Vec<_> = body
        .instructions()
        .iter()
        .filter_map(|it| Some(module.op(&body, &it.operation)?.0))
        .collect();
    assert_eq!(
        operations,
        [
            Op::CREATE_HANDLE,
            Op::FLATTENED_THREAD_ID_IN_GROUP,
            Op::BARRIER,
            Op::RAW_BUFFER_STORE
        ]
    );
    assert_eq!(module.attribute(function, "fp32-denorm-mode"), Some(&b"any"[..]));
}

#[test]
fn a_constant_buffer_has_its_variables() {
    let variables = Module::parse(&assemble(TINTED), 0, LIMITS)
        .unwrap()
        .variables()
        .unwrap();
    let Contents::Variables(members) = &variables.types.buffers[0].contents else {
        panic!("{variables:?}")
    };
    let places: Vec<_> = members
        .iter()
        .map(|member| (&member.name[..], member.offset))
        .collect();
    assert_eq!(
        places,
        [
            ("tint", 0),
            ("scale", 16),
            ("edge", 24),
            ("lights", 32),
            ("colours", 64)
        ]
    );
    assert_eq!(
        members[3].ty.arrays,
        [Array {
            length: 2,
            stride: 16
        }]
    );
    assert!(matches!(members[4].ty.element, Element::Matrix(matrix) if matrix.stored_vectors() == (4, 3)));
    assert_eq!(
        (variables.types.buffers[0].size, &variables.unused[0][..]),
        (128, &[3, 4][..])
    );
}

#[test]
fn check_finds_each_kind_of_fault() {
    for (text, from, to, code) in [
        (
            TINTED,
            "(i32 4, i32 1, i32 0, i8 1",
            "(i32 4, i32 2, i32 0, i8 1",
            "dxil-signature",
        ),
        (
            TINTED,
            "i32 1, i8 2, i32 1, i8 0",
            "i32 1, i8 2, i32 1, i8 3",
            "dxil-signature",
        ),
        (TINTED, "[ 1.0, %0 ], [ %x", "[ %x", "dxil-phi"),
        (TINTED, "!{!4}", "!{!4, !4}", "dxil-resource-overlap"),
        (MEMORY, "i32 6, i32 2}", "i32 6, i32 0}", "dxil-model"),
        (MEMORY, "(i32 80, i32 9)", "(i32 80)", "dxil-arguments"),
        (MEMORY, "(i32 80,", "(i32 999,", "dxil-unknown-operation"),
        (MEMORY, "i32 4, !{i32 8", "i32 99, !{i32 8", "dxil-entry-point"),
        (MEMORY, "!dx.entryPoints", "!other", "dxil-unreadable"),
    ] {
        let findings = dxil::check(&assemble(&text.replace(from, to)), 0, LIMITS);
        assert_eq!(
            findings.iter().map(|it| it.code.as_str()).collect::<Vec<_>>(),
            [code],
            "{to}"
        );
    }
}
