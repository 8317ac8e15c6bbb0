//! Direct3D's stages join by register and lane, with a link or without.

use shader_common::{BuiltIn, Feature, Interface, ScalarType, Varying};
use vsir::{Options, Target};

use crate::translate;

fn interface(text: &str) -> Interface {
    translate(text, &Options::default()).interface
}

/// The producer's and the consumer's interfaces, after a link.
fn linked(producer: &str, consumer: &str, target: Target) -> [Interface; 2] {
    let options = Options {
        linked: true,
        ..Options::new(target)
    };
    let consumer = translate(consumer, &options).interface;
    let next_stage = Some(consumer.clone());
    [
        translate(
            producer,
            &Options {
                next_stage,
                ..options
            },
        )
        .interface,
        consumer,
    ]
}

/// Each variable's Location, Component, width and type.
fn variables(varyings: &[Varying]) -> Vec<(u32, u32, u32, ScalarType)> {
    let variable = |it: &Varying| Some((it.location?, it.component?, it.components, it.scalar));
    let mut all: Vec<_> = varyings.iter().filter_map(variable).collect();
    all.sort_by_key(|variable| variable.0);
    all.dedup();
    all
}

const SPLIT: &str = "// Output signature:
    // COLOR 0 xy 1 NONE float xy
    // NORMAL 0 z 1 NONE float z
    // FOG 0 x 2 NONE float x
    // COUNT 0 y 2 NONE uint y
    vs_5_0
    dcl_output o1.xyz
    dcl_output o2.xy";

#[test]
fn a_register_is_one_variable_however_each_side_splits_it() {
    let pixel = interface(
        "// Input signature:
        // A 0 x 1 NONE float x
        // B 0 x 2 NONE float x
        // C 0 y 2 NONE uint
        ps_5_0
        dcl_input_ps linear v1.x
        dcl_input_ps constant v2.x",
    );
    let expected = [(1, 0, 4, ScalarType::F32), (2, 0, 4, ScalarType::U32)];
    assert_eq!(variables(&interface(SPLIT).outputs), expected);
    assert_eq!(variables(&pixel.inputs), expected);
    assert!(!pixel.features.contains(&Feature::Maintenance4));
}

#[test]
fn what_the_rasteriser_makes_does_not_change_its_neighbours_type() {
    let pixel =
        interface("ps_5_0\ndcl_input_ps constant v1.x\ndcl_input_ps_sgv constant v1.y, is_front_face");
    assert_eq!(variables(&pixel.inputs), [(1, 0, 4, ScalarType::F32)]);
}

#[test]
fn a_link_goes_by_register_whatever_the_names() {
    let pixel = "// Input signature:\n// FOG 0 xyz 1 NONE float xyz\nps_5_0\ndcl_input_ps linear v1.xyz";
    for target in [Target::Vulkan11, Target::Wgpu] {
        let [vertex, pixel] = linked(SPLIT, pixel, target);
        let locations: Vec<_> = vertex.outputs.iter().map(|output| output.location).collect();
        assert_eq!(locations, [Some(0), Some(0), None, None]);
        assert_eq!(variables(&vertex.outputs), variables(&pixel.inputs));
        assert_eq!(vertex.warnings, []);
    }
}

#[test]
fn an_interface_with_no_registers_links_by_semantic() {
    let mut pixel =
        interface("// Input signature:\n// FOG 0 x 7 NONE float x\nps_5_0\ndcl_input_ps linear v7.x");
    pixel.inputs[0].register = None;
    let vertex = translate(
        SPLIT,
        &Options {
            next_stage: Some(pixel),
            ..Options::default()
        },
    )
    .interface;
    assert_eq!(vertex.outputs[2].location, Some(7));
}

#[test]
fn an_input_that_nothing_writes_is_named() {
    let pixel = "// Input signature:\n// TANGENT 1 x 3 NONE float x\nps_5_0\ndcl_input_ps linear v3.x";
    let [vertex, pixel] = linked(SPLIT, pixel, Target::Vulkan11);
    assert_eq!(variables(&vertex.outputs), variables(&pixel.inputs));
    assert_eq!(
        vertex.warnings[0].message,
        "the next stage reads TANGENT1 from register 3, which this one does not write"
    );
}

const GEOMETRY: &str = "gs_5_0\ndcl_inputprimitive point\ndcl_maxout 1";

#[test]
fn a_layer_reaches_the_rasteriser_and_a_geometry_shader() {
    let vertex = interface("vs_5_0\ndcl_output_siv o1.x, rendertarget_array_index");
    let geometry = interface(&format!(
        "{GEOMETRY}\ndcl_input_siv v[1][1].x, rendertarget_array_index"
    ));
    assert_eq!(vertex.outputs[0].builtin, Some(BuiltIn::LAYER));
    assert_eq!(variables(&vertex.outputs), [(1, 0, 4, ScalarType::U32)]);
    assert_eq!(variables(&vertex.outputs), variables(&geometry.inputs));
}

#[test]
fn a_link_joins_a_position_to_a_plain_varying() {
    let position = "vs_5_0\ndcl_output_siv o0.xyzw, position";
    let [vertex, geometry] = linked(
        position,
        &format!("{GEOMETRY}\ndcl_input v[1][0].xyzw"),
        Target::Vulkan11,
    );
    assert_eq!(variables(&vertex.outputs), variables(&geometry.inputs));
    assert_eq!(vertex.warnings, []);

    let next_stage = Some(interface(&format!(
        "{GEOMETRY}\ndcl_input_siv v[1][0].xyzw, position"
    )));
    let plain = translate(
        "vs_5_0\ndcl_output o0.xyzw",
        &Options {
            next_stage,
            ..Options::default()
        },
    );
    assert!(crate::snapshots::disassemble(&plain.spirv_bytes()).contains("BuiltIn Position"));
}

#[test]
fn patch_constants_take_the_locations_that_control_points_leave() {
    let hull = interface(
        "hs_5_0\nhs_decls\ndcl_input_control_point_count 1\ndcl_output_control_point_count 1
        hs_control_point_phase\ndcl_output o0.xyzw\ndcl_output o31.xyzw
        hs_fork_phase\ndcl_output_siv o0.x, finalLineDensityTessFactor\ndcl_output o9.xyzw\ndcl_output o31.x",
    );
    let domain = interface(
        "ds_5_0\ndcl_tessellator_domain domain_isoline
        dcl_input vicp[1][0].xyzw\ndcl_input vicp[1][31].xyzw\ndcl_input vpc9.xyzw\ndcl_input vpc31.x",
    );
    for varyings in [hull.outputs, domain.inputs] {
        let places: Vec<_> = varyings
            .iter()
            .filter_map(|it| Some((it.patch, it.register?, it.location?)))
            .collect();
        assert_eq!(
            places,
            [(false, 0, 0), (false, 31, 31), (true, 9, 1), (true, 31, 2)]
        );
    }
}

#[test]
fn varyings_that_share_a_variable_take_its_type() {
    let [agreeing, differing] = ["f32", "u32"].map(|whole| {
        let program = format!(
            "geometry primitive=point topology=points output_vertices=1
            in0 place=0 components=1 per_vertex=true whole=f32
            in1 place=0 component=1 components=1 scalar=u32 per_vertex=true whole={whole}
            res0 buffer register=u0
            f0:
            store res0.x, (0), (0), in0[0].x
            store res0.x, (0), (4), in1[0].y"
        );
        vsir::compile(program.parse().unwrap(), &vsir::Options::default())
            .unwrap()
            .spirv
    });
    assert_eq!(agreeing, differing);
}
