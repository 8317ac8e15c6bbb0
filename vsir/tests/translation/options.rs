//! Bindings, linking, and the other options.

use shader_common::{Feature, Interface, PushConstants, Register, RegisterClass, SampleType, Stage};
use vsir::{BindingChoice, Bounds, Options, Target, Translator};

use crate::{inputs, translate};

fn slots(interface: &Interface) -> Vec<String> {
    let slot = |b: &shader_common::Binding| format!("{} {:?}", b.register.unwrap(), b.set.zip(b.binding));
    interface
        .bindings
        .iter()
        .map(slot)
        .map(|line| line.replace("Some", "").replace("((", "(").replace("))", ")"))
        .collect()
}

const RESOURCES: &str = "dcl_constantbuffer CB1[1], immediateIndexed
    dcl_sampler s2, mode_default
    dcl_resource_texture2d (float,float,float,float) t3
    dcl_uav_structured u4, 4
    dcl_temps 1
    imm_atomic_alloc r0.x, u4
    sample_l r0.xyzw, cb1[0].xyxx, t3.xyzw, s2, l(0)
    sampleinfo r0.x, rasterizer.x";

fn pixel() -> String {
    format!("ps_5_0\n{RESOURCES}")
}

fn with_root_signature(text: &str) -> Options {
    Options {
        root_signature: Some(text.parse().unwrap()),
        ..Options::default()
    }
}

#[test]
fn each_stage_has_its_set_and_each_class_its_base() {
    let interface = translate(&pixel(), &Options::default()).interface;
    assert_eq!(
        slots(&interface),
        [
            "b1 (1, 1)",
            "s2 (1, 34)",
            "t3 (1, 67)",
            "u4 (1, 196)",
            "counter4 (1, 260)",
            "driver0 (1, 320)"
        ]
    );
    let domain = translate(
        &format!("ds_5_0\ndcl_tessellator_domain domain_tri\n{RESOURCES}"),
        &Options::default(),
    );
    assert_eq!(slots(&domain.interface)[0], "b1 (3, 513)");
}

#[test]
fn the_callers_bindings_win_and_a_clash_names_both() {
    let register = Register::new(RegisterClass::ShaderResource, 3);
    let choose = |stage, binding| Options {
        bindings: vec![BindingChoice {
            register,
            stage,
            set: 1,
            binding,
        }],
        ..Options::default()
    };
    assert_eq!(
        slots(&translate(&pixel(), &choose(None, 9)).interface)[2],
        "t3 (1, 9)"
    );
    assert_eq!(
        slots(&translate(&pixel(), &choose(Some(Stage::Vertex), 9)).interface)[2],
        "t3 (1, 67)"
    );
    for (binding, message) in [
        (1, "b1 and t3 would both be at set 1, binding 1"),
        (320, "t3 and driver0 would both be at set 1, binding 320"),
    ] {
        assert_eq!(
            vsir::translate(pixel().as_bytes(), &choose(None, binding))
                .unwrap_err()
                .to_string(),
            message
        );
    }
}

#[test]
fn a_root_signature_numbers_one_set() {
    let tables =
        "DescriptorTable(SRV(t0, numDescriptors=5), UAV(u4, numDescriptors=unbounded)), StaticSampler(s2)";
    let options = with_root_signature(&format!(
        "RootConstants(b0, num32BitConstants=3), RootConstants(b1, num32BitConstants=2), {tables}"
    ));
    let interface = translate(&pixel(), &options).interface;
    assert_eq!(
        interface.push_constants,
        Some(PushConstants { offset: 12, size: 8 })
    );
    assert_eq!(
        slots(&interface),
        [
            "s2 (0, 5)",
            "t3 (0, 3)",
            "u4 (0, 6)",
            "counter4 (0, 18)",
            "driver0 (0, 8)"
        ]
    );

    let interface = translate(
        &pixel(),
        &Options {
            push_constant_bytes: 16,
            ..options
        },
    )
    .interface;
    assert_eq!(
        (interface.push_constants, slots(&interface)[0].as_str()),
        (None, "b1 (0, 0)")
    );

    let hidden = with_root_signature(&format!("CBV(b1, visibility=SHADER_VISIBILITY_VERTEX), {tables}"));
    let error = vsir::translate(pixel().as_bytes(), &hidden).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the root signature does not give this stage b1"
    );
}

#[test]
fn guards_in_the_code_need_no_robustness() {
    let features = |bounds| {
        translate(
            &pixel(),
            &Options {
                bounds,
                ..Options::default()
            },
        )
        .interface
        .features
    };
    assert!(features(Bounds::Auto).contains(&Feature::RobustBufferAccess2));
    assert_eq!(features(Bounds::Code), [Feature::FragmentStoresAndAtomics]);
}

#[test]
#[cfg(feature = "tgsi")]
fn exchanging_a_float_texel_needs_its_feature() {
    let needs_it = |format| {
        let text = format!(
            "FRAG\nDCL IMAGE[0], 2D, {format}, WR\nDCL TEMP[0]\n\
             ATOMXCHG TEMP[0].x, IMAGE[0], TEMP[0], TEMP[0], 2D, {format}\nEND"
        );
        translate(&text, &Options::default())
            .interface
            .features
            .contains(&Feature::ShaderImageFloat32Atomics)
    };
    assert!(needs_it("PIPE_FORMAT_R32_FLOAT") && !needs_it("PIPE_FORMAT_R32_UINT"));
}

#[test]
fn linked_outputs_are_exactly_the_consumers_inputs() {
    let pixel = "ps_4_0\ndcl_input_ps linear centroid v3.xy\ndcl_input_ps constant v20.x\ndcl_output o0.xyzw\nadd o0.xyzw, v3.xyxy, v20.xxxx";
    let vertex = "vs_4_0\ndcl_output_siv o0.xyzw, position\ndcl_output o1.xyzw\ndcl_output o3.xy\nmov o3.xy, l(1.0, 2.0, 0, 0)";
    let consumer = translate(pixel, &Options::new(Target::Wgpu)).interface;
    let producer = translate(
        vertex,
        &Options {
            next_stage: Some(consumer.clone()),
            ..Options::new(Target::Wgpu)
        },
    );
    let links = |varyings: &[shader_common::Varying]| -> Vec<_> {
        varyings
            .iter()
            .filter_map(|v| Some((v.location?, v.scalar, v.components, v.interpolation, v.sampling)))
            .collect()
    };
    assert_eq!(
        links(&consumer.inputs)
            .iter()
            .map(|link| link.0)
            .collect::<Vec<_>>(),
        [0, 1]
    );
    assert_eq!(links(&producer.interface.outputs), links(&consumer.inputs));
    assert_eq!(crate::validate_with_naga(&producer), Ok(()));
}

#[test]
fn a_large_range_does_not_push_up_the_bindings_after_it() {
    let options = with_root_signature(
        "DescriptorTable(SRV(t3, numDescriptors=1000000), UAV(u0, numDescriptors=256)), CBV(b1), StaticSampler(s2)",
    );
    assert_eq!(
        slots(&translate(&pixel(), &options).interface)[..4],
        ["b1 (0, 256)", "s2 (0, 257)", "t3 (0, 258)", "u4 (0, 4)"]
    );
}

#[test]
fn a_point_has_a_size_wherever_one_may_be_drawn() {
    let geometry = |topology| {
        format!("gs_5_0\ndcl_inputprimitive point\ndcl_outputtopology {topology}\ndcl_maxout 1\nemit")
    };
    let has_size = |text: &str, target| {
        crate::snapshots::disassemble(&translate(text, &Options::new(target)).spirv_bytes())
            .contains("BuiltIn PointSize")
    };
    assert!(has_size("vs_5_0", Target::Vulkan11) && !has_size("vs_5_0", Target::Wgpu));
    assert!(
        has_size(&geometry("pointlist"), Target::Vulkan11)
            && !has_size(&geometry("linestrip"), Target::Vulkan11)
    );
}

#[test]
fn wgpu_binds_a_compared_and_sampled_texture_twice() {
    let text = "ps_4_0
        dcl_sampler s0, mode_default
        dcl_sampler s1, mode_comparison
        dcl_resource_texture2d (float,float,float,float) t0
        dcl_output o0.xyzw
        sample o0.xyz, l(0), t0.xyzw, s0
        sample_c_lz o0.w, l(0), t0.xxxx, s1, l(0.5)";
    let translation = translate(text, &Options::new(Target::Wgpu));
    assert_eq!(slots(&translation.interface)[2..], ["t0 (1, 64)", "t0 (1, 400)"]);
    let types: Vec<_> = translation
        .interface
        .bindings
        .iter()
        .filter_map(|binding| binding.sample_type)
        .collect();
    assert_eq!(types, [SampleType::Float, SampleType::Depth]);
    assert_eq!(crate::validate_with_naga(&translation), Ok(()));
}

#[test]
fn a_translator_gives_what_a_fresh_one_does_also_after_a_failure() {
    let (mut translator, inputs) = (Translator::new(Options::default()), inputs("sm4"));
    for (name, text) in inputs.iter().chain(inputs.iter().rev()) {
        assert!(
            translator
                .translate(format!("{text}\nif_nz l(1)\nabort").as_bytes())
                .is_err()
        );
        assert_eq!(
            translator.translate(text.as_bytes()).unwrap(),
            translate(text, &Options::default()),
            "{name}"
        );
    }
    std::thread::spawn(move || drop(translator)).join().unwrap();
}

#[test]
fn stripping_leaves_out_only_the_names() {
    let [named, stripped] = [false, true].map(|strip| {
        translate(
            &pixel(),
            &Options {
                strip,
                block_names: true,
                ..Options::default()
            },
        )
    });
    let names = |translation: &vsir::Translation| {
        crate::snapshots::disassemble(&translation.spirv_bytes())
            .matches("OpName")
            .count()
    };
    assert!(names(&named) > 0 && names(&stripped) == 0);
    assert_eq!(named.interface, stripped.interface);
}

#[cfg(feature = "serde")]
#[test]
fn models_survive_json_and_bincode() {
    fn survives<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(model: T) {
        assert_eq!(
            serde_json::from_str::<T>(&serde_json::to_string(&model).unwrap()).unwrap(),
            model
        );
        let bytes = bincode::serde::encode_to_vec(&model, bincode::config::standard()).unwrap();
        assert_eq!(
            bincode::serde::decode_from_slice::<T, _>(&bytes, bincode::config::standard())
                .unwrap()
                .0,
            model
        );
    }
    for (_, text) in inputs("sm4") {
        let (translation, program) = (
            translate(&text, &Options::default()),
            vsir::lift(text.as_bytes(), &Options::default()).unwrap(),
        );
        survives(Options {
            next_stage: Some(translation.interface.clone()),
            ..with_root_signature("CBV(b0)")
        });
        survives(translation);
        survives(
            vsir::pass::flatten(
                program.clone(),
                vsir::pass::flatten::Names::Given,
                &Default::default(),
            )
            .unwrap(),
        );
        survives(program);
    }
}

#[cfg(feature = "serde")]
#[test]
fn an_options_file_may_leave_things_out_but_not_invent_them() {
    let read = |text| serde_json::from_str::<Options>(text).map_err(|error| error.to_string());
    assert_eq!(
        read(r#"{"version": 1, "target": "wgpu"}"#),
        Ok(Options::new(Target::Wgpu))
    );
    assert!(read(r#"{"version": 2}"#).unwrap_err().contains("version 2"));
    assert!(
        read(r#"{"flipy": true}"#)
            .unwrap_err()
            .contains("unknown field `flipy`")
    );
}

#[test]
fn root_constants_are_a_uniform_buffer_on_wgpu() {
    let options = Options {
        target: Target::Wgpu,
        ..with_root_signature("RootConstants(num32BitConstants=4, b0)")
    };
    let text =
        "ps_5_0\ndcl_constantbuffer CB0[1], immediateIndexed\ndcl_output o0.xyzw\nmov o0.xyzw, cb0[0].xyzw";
    let translation = translate(text, &options);
    assert_eq!(
        (
            slots(&translation.interface),
            translation.interface.push_constants
        ),
        (vec!["b0 (0, 0)".into()], None)
    );
    assert_eq!(crate::validate_with_naga(&translation), Ok(()));
}

#[test]
fn a_range_without_an_end_has_no_count_whatever_the_model() {
    let mut bytes = dxcontainer::sm4::assemble("ps_5_1\ndcl_resource_raw T0[0:*], space=0\nret").unwrap();
    let version = bytes.windows(4).position(|tag| tag == b"SHEX").unwrap() + 8;
    bytes[4..20].fill(0);
    for model in [0x51, 0x50] {
        bytes[version] = model;
        let interface = vsir::translate(&bytes, &Options::default()).unwrap().interface;
        assert_eq!(interface.bindings[0].count, None);
    }
}
