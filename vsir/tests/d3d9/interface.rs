//! Bindings, Locations and linking.

use d3d9::{
    Assembly, ConstantTable, Item, Limits, Program,
    constants::{BaseType, Class, Constant, RegisterSet},
};
use vsir::{
    D3d9Options, Options, Translator,
    shader_common::{BuiltIn, Interpolation, Sampling, Varying},
};

use crate::{device::run, translate, with};

fn places(varyings: &[Varying]) -> String {
    let place = |it: &Varying| {
        Some(format!(
            "{}{}@{}",
            it.semantic.as_ref()?,
            it.semantic_index?,
            it.location?
        ))
    };
    varyings.iter().filter_map(place).collect::<Vec<_>>().join(" ")
}

#[test]
fn buffers_end_at_the_last_register_that_the_caller_sets() {
    let text =
        "ps_3_0 def c9, 0, 0, 0, 0 dcl_cube s2 if b5 rep i1 texld oC0, c3, s2 add oC1, c9, c1 endrep endif";
    let interface = translate(text, &Options::default()).interface;
    let bindings = interface
        .bindings
        .iter()
        .map(|it| (it.register.unwrap().to_string(), it.set, it.binding, it.size));
    let expected = [
        ("b0", 0, Some(64)),
        ("b1", 1, Some(32)),
        ("b2", 2, Some(32)),
        ("s2", 34, None),
        ("t2", 66, None),
    ];
    assert!(bindings.eq(expected.map(|(name, binding, size)| (
        name.to_owned(),
        Some(1),
        Some(binding),
        size
    ))));
}

#[test]
fn an_unlinked_vertex_shader_fits_every_early_pixel_shader() {
    let outputs = translate("vs_3_0 dcl_position o0 dcl_tangent o1", &Options::default())
        .interface
        .outputs;
    let coordinates = (0..8)
        .map(|index| format!("TEXCOORD{index}@{index} "))
        .collect::<String>();
    assert_eq!(
        places(&outputs),
        format!("TANGENT0@12 {coordinates}COLOR0@8 COLOR1@9")
    );
}

#[test]
fn linking_packs_any_semantics_and_fills_in_the_missing() {
    let linked = Options {
        linked: true,
        ..Options::default()
    };
    let pixel = translate("ps_3_0 dcl_sample3 v0 dcl_color v1 dcl_texcoord9 v2", &linked).interface;
    assert_eq!(places(&pixel.inputs), "SAMPLE3@2 COLOR0@0 TEXCOORD9@1");

    let options = Options {
        next_stage: Some(pixel),
        ..linked
    };
    let vertex = "vs_3_0 dcl_position o0 dcl_tessfactor o1 dcl_sample3 o2 mov o2, c0";
    assert_eq!(
        places(&translate(vertex, &options).interface.outputs),
        "SAMPLE3@2 COLOR0@0 TEXCOORD9@1"
    );
    assert_eq!(run(vertex, &options, &[], "SAMPLE3"), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(run(vertex, &options, &[], "COLOR0"), [1.0; 4]);
}

#[test]
fn colours_are_centroid_or_flat_and_sprites_replace_coordinates() {
    let text = "ps_2_0 dcl v0 dcl t0 add oC0, v0, t0";
    let inputs = translate(text, &Options::default()).interface.inputs;
    assert_eq!(
        [inputs[0].sampling, inputs[1].sampling],
        [Some(Sampling::Centroid), None]
    );

    let options = with(D3d9Options {
        flat_shading: true,
        point_sprite: true,
        ..D3d9Options::default()
    });
    let inputs = translate(text, &options).interface.inputs;
    assert_eq!(
        (places(&inputs).as_str(), inputs[0].interpolation),
        ("COLOR0@8", Some(Interpolation::Flat))
    );
    let program = vsir::lift(text.as_bytes(), &options).unwrap();
    assert_eq!(
        program.declarations.inputs[1].place,
        vsir::ir::Place::BuiltIn(BuiltIn::POINT_COORD)
    );
}

fn with_comment(text: &str, comment: &[u8]) -> Vec<u8> {
    let assembly = Assembly::parse(text.as_bytes(), &Limits::DEFAULT).unwrap();
    let mut program = Program::read(assembly.bytes(), &Limits::DEFAULT).unwrap();
    program.items.insert(0, Item::Comment(comment.to_vec()));
    program.to_bytes().unwrap()
}

/// Two of them, from `c0` on.
fn matrices(name: &str) -> Constant {
    Constant {
        name: name.into(),
        set: RegisterSet::FLOAT,
        index: 0,
        count: 8,
        class: Class::MATRIX_ROWS,
        base: BaseType::FLOAT,
        rows: 4,
        columns: 4,
        elements: 2,
        members: Vec::new(),
        default: None,
    }
}

#[test]
fn snapshot_hlsl_of_an_index_that_runs_from_one_matrix_into_the_next() {
    let table = ConstantTable {
        constants: vec![matrices("bones")],
        ..ConstantTable::default()
    };
    let shader = with_comment(
        "vs_2_0 dcl_position v0 mova a0.x, v0.x mov oPos, c[a0.x]",
        &table.to_comment(),
    );
    insta::assert_snapshot!(vsir::translate_to_hlsl(&shader, &Options::default()).unwrap());
}

#[test]
fn hlsl_reads_the_registers_that_the_table_leaves_out() {
    let tint = Constant {
        class: Class::VECTOR,
        rows: 1,
        columns: 3,
        count: 1,
        elements: 1,
        ..matrices("tint")
    };
    let table = ConstantTable {
        constants: vec![tint],
        ..ConstantTable::default()
    }
    .to_comment();
    let decompile = |code| vsir::translate_to_hlsl(&with_comment(code, &table), &Options::default()).unwrap();

    let hlsl = decompile("ps_2_0 add oC0, c0.x, c5");
    assert!(
        hlsl.contains("float4 c5 : packoffset(c5);") && hlsl.contains("return tint.x + c5;"),
        "{hlsl}"
    );
    let hlsl = decompile("ps_2_0 mov oC0, c0");
    assert!(hlsl.contains("return cb0[0];"), "{hlsl}");
}

#[test]
fn names_come_from_the_constant_table_but_nothing_else_does() {
    let constant = |name: &str, set, index| Constant {
        name: name.into(),
        set,
        index,
        count: 1,
        class: Class::VECTOR,
        base: BaseType::FLOAT,
        rows: 1,
        columns: 4,
        elements: 1,
        members: Vec::new(),
        default: None,
    };
    let constants = vec![
        constant("bias", RegisterSet::FLOAT, 1),
        constant("map", RegisterSet::SAMPLER, 0),
        constant("uv", RegisterSet::FLOAT, 0),
    ];
    let mut comment = ConstantTable {
        constants,
        ..ConstantTable::default()
    }
    .to_comment();
    let text = "ps_2_0 dcl_2d s0 texld r0, c0, s0 add oC0, r0, c1";

    let declarations = vsir::lift(&with_comment(text, &comment), &Options::default())
        .unwrap()
        .declarations;
    assert!(
        declarations
            .row_names
            .of(vsir::ir::ResourceId(0))
            .map(|(_, name)| name)
            .eq(["uv", "bias"])
    );
    assert_eq!(declarations.resources[2].name.as_deref(), Some("map"));

    comment.truncate(40);
    let damaged = vsir::translate(&with_comment(text, &comment), &Options::default()).unwrap();
    assert_eq!(damaged, translate(text, &Options::default()));
}

#[test]
fn a_used_translator_gives_what_a_new_one_does() {
    let texts = [
        "vs_2_0 def c1, 0, 0, 0, 0 mova a0.x, c0 call l0 mul oPos, c[a0.x], c2 ret label l0 ret",
        "vs_2_0 rep i0 call l7",
        "ps_1_1 tex t0 dp3 r0, t0, v0",
        "vs_2_0 mova a0.x, c1 mov oPos, c[a0.x]",
    ];
    let mut translator = Translator::new(Options::default());
    for text in texts {
        assert_eq!(
            translator.translate(text.as_bytes()).ok(),
            vsir::translate(text.as_bytes(), &Options::default()).ok()
        );
    }
}
