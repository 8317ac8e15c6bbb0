//! Reading, editing, reflecting and finding shaders.

use d3d9::{
    ConstantTable, Item, Program, Shader,
    constants::{Class, Constant, DefaultValue, RegisterSet},
};
use shader_common::buffers::{Array, Contents, Element, Matrix};

use crate::{LIMITS, assemble, samples, to_bytes};

#[test]
fn comments_unknown_tokens_and_trailing_bytes_are_kept() {
    // The comment holds what looks like an end token.
    let words = [
        0xffff_0200,
        0x0001_fffe,
        0xffff,
        0x0100_0063,
        7,
        0x2000_0000,
        0,
        0x8000_fffe,
        0xffff,
    ];
    let bytes = [to_bytes(&words), b"tail!".to_vec()].concat();
    let program = Program::read(&bytes, &LIMITS).unwrap();
    assert!(matches!(
        program.items[..],
        [
            Item::Comment(_),
            Item::Words(_),
            Item::Words(_),
            Item::Instruction(_),
            Item::Words(_)
        ]
    ));
    assert_eq!(program.to_bytes().unwrap(), bytes);
    #[cfg(feature = "serde")]
    assert_eq!(
        d3d9::Dump::read(&bytes, &LIMITS)
            .unwrap()
            .to_bytes(&LIMITS)
            .unwrap(),
        bytes
    );
}

#[test]
fn a_constant_table_is_read_as_it_was_written() {
    let bytes = samples::tinted();
    let table = Shader::new(&bytes)
        .unwrap()
        .constant_table(&LIMITS)
        .unwrap()
        .unwrap();
    assert_eq!(table, samples::table());
    assert_eq!(table.constants[0].declaration().registers(RegisterSet::FLOAT), 8);
}

#[test]
fn an_integer_vector_has_a_register_for_each_number() {
    let default = Some(DefaultValue::Integers(vec![[7, 8, 9, 0]]));
    let counts = Constant {
        set: RegisterSet::INTEGER,
        count: 3,
        columns: 3,
        default,
        ..samples::vector("counts", 0)
    };
    let table = ConstantTable {
        constants: vec![counts],
        ..ConstantTable::default()
    };
    let bytes = samples::with_comments("vs_2_0 rep i2 endrep", &[table.to_comment()]);
    assert_eq!(
        Shader::new(&bytes)
            .unwrap()
            .constant_table(&LIMITS)
            .unwrap()
            .unwrap(),
        table
    );

    let Contents::Variables(variables) = &table.buffer_types().buffers[0].contents else {
        panic!()
    };
    assert_eq!(
        variables[0].ty.arrays,
        [Array {
            length: 3,
            stride: 16
        }]
    );
}

#[test]
fn a_variable_is_cut_to_the_registers_that_the_code_uses() {
    let matrix = Constant {
        class: Class::MATRIX_COLUMNS,
        rows: 4,
        count: 3,
        ..samples::vector("world", 0)
    };
    let table = ConstantTable {
        constants: vec![samples::vector("tint", 3), matrix],
        ..ConstantTable::default()
    };
    let Contents::Variables(variables) = &table.buffer_types().buffers[0].contents else {
        panic!()
    };
    assert!(matches!(
        variables[0].ty.element,
        Element::Matrix(Matrix {
            rows: 4,
            columns: 3,
            ..
        })
    ));
    assert_eq!(variables[1].offset, 48);
}

#[test]
fn new_code_keeps_the_comments() {
    let mut program = Program::read(&samples::tinted(), &LIMITS).unwrap();
    program.replace_code(Program::read(&assemble("ps_3_0 mov oC0, c0"), &LIMITS).unwrap());
    let bytes = program.to_bytes().unwrap();
    let shader = Shader::new(&bytes).unwrap();
    assert_eq!(shader.version().to_string(), "ps_3_0");
    assert_eq!(shader.instructions().count(), 1);
    assert_eq!(shader.constant_table(&LIMITS).unwrap(), Some(samples::table()));
}

fn summary(bytes: &[u8]) -> String {
    let interface = Shader::new(bytes).unwrap().interface(&LIMITS).unwrap();
    let varyings = interface.inputs.iter().chain(&interface.outputs).map(|it| {
        let place = it.location.map_or_else(
            || it.builtin.map_or("?".into(), |it| it.to_string()),
            |it| it.to_string(),
        );
        format!(
            "{}{}@{place}",
            it.semantic.as_ref().unwrap(),
            it.semantic_index.unwrap()
        )
    });
    let bindings = interface.bindings.iter().map(|it| {
        let detail = it
            .size
            .map(|size| size.to_string())
            .or(it.name.clone())
            .or(it.dimension.map(|it| it.to_string()));
        format!("{}:{}", it.register.unwrap(), detail.unwrap_or_default())
    });
    varyings.chain(bindings).collect::<Vec<_>>().join(" ")
}

#[test]
fn interfaces_follow_the_code() {
    assert_eq!(
        summary(&samples::tinted()),
        "TEXCOORD0@0 COLOR0@0 b0:160 s1:maps[1] t1:maps[1]"
    );
    let cases = [
        (
            "vs_1_1 mov oPos, v0 mov oD1, v7",
            "POSITION0@0 TEXCOORD0@7 POSITION0@Position COLOR1@9",
        ),
        (
            "vs_2_0 m4x3 r0.xyz, r0, c2 def c4, 0, 0, 0, 0 rep i1 endrep if b4 endif",
            "b0:64 b1:32 b2:32",
        ),
        (
            "vs_3_0 dcl_sample o1.x dcl_psize o2 mov r0, c[a0.x]",
            "SAMPLE0@? PSIZE0@PointSize b0:4096",
        ),
        (
            "ps_1_3 tex t0 texreg2ar t1, t0",
            "TEXCOORD0@0 COLOR0@0 s0: t0:2d s1: t1:2d",
        ),
        ("ps_1_3 texm3x3tex t3, t0", "TEXCOORD3@3 COLOR0@0 s3: t3:cube"),
        (
            "ps_3_0 dcl vFace dcl_volume s2 mov oDepth, c0",
            "VFACE0@FrontFacing DEPTH0@FragDepth b0:16 s2: t2:3d",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(summary(&assemble(text)), expected, "{text}");
    }
}

#[test]
fn shaders_are_found_at_any_offset() {
    let real = samples::tinted();
    let only_declarations = assemble("vs_1_1 def c0, 1, 2, 3, 4");
    let zeros = to_bytes(&[0xffff_0101, 0, 0, 0xffff]);
    let file = [
        &b"x"[..],
        &real,
        &only_declarations,
        &zeros,
        &real[..real.len() - 6],
        b"...",
        &real,
    ]
    .concat();
    let finds: Vec<_> = d3d9::scan(&file).map(|find| (find.offset, find.bytes)).collect();
    assert_eq!(finds, [(1, &real[..]), (file.len() - real.len(), &real[..])]);
}
