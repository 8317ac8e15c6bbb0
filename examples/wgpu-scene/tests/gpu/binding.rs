//! Resources reach a shader by name or register, and what is missing is named.

use shaderlith_wgpu::{
    DriverValues, Options, Shaders,
    shader_common::{DriverValueKind, Register, RegisterClass},
};
use wgpu::{BindingType, SamplerBindingType, TextureSampleType};

use crate::{GPU, compute, pair};

const T0: Register = Register::new(RegisterClass::ShaderResource, 0);
const S0: Register = Register::new(RegisterClass::Sampler, 0);
const U0: Register = Register::new(RegisterClass::UnorderedAccess, 0);

/// `t0` is sampled, and `t1` only loaded.
const SAMPLES_AND_LOADS: &str = "cs_5_0
    dcl_sampler s0, mode_default
    dcl_resource_texture2d (float,float,float,float) t0
    dcl_resource_texture2d (float,float,float,float) t1
    dcl_uav_raw u0
    dcl_temps 1
    dcl_thread_group 1, 1, 1
    sample_l r0.x, l(0.5, 0.5, 0, 0), t0.xxxx, s0, l(0)
    ld r0.y, l(0, 0, 0, 0), t1.xxxx
    store_raw u0.xy, l(0), r0.xyxx
    ret";

fn compute_shader(source: &str) -> Shaders {
    Shaders::compute(source.as_bytes(), &Options::default()).unwrap()
}

/// Whether `s0`, `t0` and `t1` take part in filtering.
fn filtering(shaders: &Shaders) -> Vec<bool> {
    let program = shaders.load(&GPU.device).unwrap();
    let slots = program.layout().groups().flat_map(|(_, slots)| slots);
    let filters = slots.filter_map(|slot| match slot.entry.ty {
        BindingType::Sampler(kind) => Some(kind == SamplerBindingType::Filtering),
        BindingType::Texture { sample_type, .. } => {
            Some(sample_type == TextureSampleType::Float { filterable: true })
        }
        _ => None,
    });
    filters.collect()
}

#[test]
fn only_a_texture_that_meets_a_filtering_sampler_must_be_filterable() {
    let shaders = compute_shader(SAMPLES_AND_LOADS);
    assert_eq!(filtering(&shaders), [true, true, false]);
    assert_eq!(filtering(&shaders.nearest(S0)), [false, false, false]);
}

#[test]
fn floats_of_32_bits_are_sampled_through_a_nearest_sampler() {
    let program = compute_shader(SAMPLES_AND_LOADS)
        .nearest(S0)
        .load(&GPU.device)
        .unwrap();
    let view = GPU.texture([1, 1, 1], wgpu::TextureFormat::R32Float, 1);
    let texture = view.texture();
    GPU.queue.write_texture(
        texture.as_image_copy(),
        &2.5_f32.to_le_bytes(),
        Default::default(),
        texture.size(),
    );

    let sampler = GPU.device.create_sampler(&Default::default());
    let results = compute::storage(&[0; 2]);
    let t1 = Register { index: 1, ..T0 };
    compute::run(
        &program,
        program
            .bind()
            .sampler(S0, &sampler)
            .texture(T0, &view)
            .texture(t1, &view)
            .buffer(U0, &results),
    );
    assert_eq!(GPU.read_buffer::<f32>(&results).unwrap(), [2.5, 2.5]);
}

#[test]
fn a_resource_is_found_by_its_name() {
    let mut source = vsir::translate_to_wgsl(
        b"cs_5_0\ndcl_uav_raw u0\ndcl_thread_group 1, 1, 1\nstore_raw u0.x, l(0), l(7)\nret",
        &Options::default(),
    )
    .unwrap();
    source.interface.bindings[0].name = Some("Results".into());
    let program = Shaders::from_sources(vec![source]).load(&GPU.device).unwrap();

    let results = compute::storage(&[0]);
    let missing = program.bind().buffer("Other", &results).finish().unwrap_err();
    assert_eq!(
        missing.to_string(),
        r#"nothing is bound to the compute shader's u0 ("Results")"#
    );
    compute::run(&program, program.bind().buffer("Results", &results));
    assert_eq!(GPU.read_buffer::<u32>(&results).unwrap(), [7]);
}

#[test]
fn a_driver_value_is_never_guessed() {
    let vertex =
        "vs_4_0\ndcl_input_sgv v0.x, vertex_id\ndcl_output_siv o0.xyzw, position\nutof o0.xyzw, v0.xxxx\nret";
    let program = pair(vertex, "ps_4_0\nret").load(&GPU.device).unwrap();
    let error = |values| {
        program
            .bind()
            .driver_values(values)
            .finish()
            .unwrap_err()
            .to_string()
    };

    assert_eq!(
        error(DriverValues::new()),
        "the vertex shader needs the driver value `base_vertex`"
    );
    let as_float = DriverValues::new().set(DriverValueKind::BaseVertex, &[1_f32]);
    assert_eq!(error(as_float), "the driver value `base_vertex` is 1 of u32");
}

#[test]
fn limits_rise_to_what_direct3d_allows() {
    let limits = compute_shader(
        "cs_5_0
        dcl_input vThreadIDInGroupFlattened
        dcl_tgsm_raw g0, 32768
        dcl_thread_group 1024, 1, 1
        store_raw g0.x, vThreadIDInGroupFlattened.x, l(1)
        ret",
    )
    .limits();
    assert_eq!(limits.max_compute_invocations_per_workgroup, 1024);
    assert_eq!(limits.max_compute_workgroup_storage_size, 32768);
    assert_eq!(
        compute_shader(SAMPLES_AND_LOADS).limits(),
        wgpu::Limits::default()
    );
}

#[test]
fn swapped_stages_are_refused() {
    let error = Shaders::render(b"ps_4_0\nret", b"vs_4_0\nret", &Options::default()).unwrap_err();
    assert_eq!(error.to_string(), "a vertex shader was given as the pixel shader");
}
