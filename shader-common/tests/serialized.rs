//! Every model through JSON and bincode.

#![cfg(feature = "serde")]

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};
use shader_common::*;

fn survives<T: Serialize + DeserializeOwned + PartialEq + Debug>(model: T) {
    assert_eq!(
        serde_json::from_str::<T>(&serde_json::to_string(&model).unwrap()).unwrap(),
        model
    );
    let bytes = bincode::serde::encode_to_vec(&model, bincode::config::standard()).unwrap();
    let decoded = bincode::serde::decode_from_slice(&bytes, bincode::config::standard()).unwrap();
    assert_eq!(decoded, (model, bytes.len()));
}

#[test]
fn every_value_of_every_set_survives() {
    macro_rules! closed {
        ($($set:ident)*) => { $(survives($set::ALL.to_vec());)* };
    }
    closed!(Access BindingKind Dimension DriverValueKind Feature Interpolation RegisterClass);
    closed!(SampleType Sampling ScalarType Severity Stage);
    survives([ImageFormat::KNOWN, &[ImageFormat(u32::MAX)]].concat());
    survives([Visibility::KNOWN, &[Visibility(u32::MAX)]].concat());
    survives([BuiltIn::KNOWN, &[BuiltIn(u32::MAX)]].concat());
}

#[test]
fn an_interface_survives_with_and_without_each_optional_field() {
    let register = Some(Register {
        space: 3,
        ..Register::new(RegisterClass::UnorderedAccess, 2)
    });
    let binding = Binding {
        name: Some("\"é\n".into()),
        register,
        set: Some(1),
        binding: Some(194),
        kind: BindingKind::StorageImage,
        count: None,
        used: false,
        size: Some(u64::MAX),
        dimension: Some(Dimension::Cube),
        arrayed: Some(true),
        multisampled: Some(false),
        sample_type: Some(SampleType::Depth),
        comparison: Some(true),
        format: Some(ImageFormat::RG16F),
        access: Some(Access::Read),
    };
    let varying = Varying {
        name: Some("uv".into()),
        semantic: Some("TEXCOORD".into()),
        semantic_index: Some(1),
        location: Some(2),
        component: Some(3),
        builtin: BuiltIn::KNOWN.first().copied(),
        interpolation: Some(Interpolation::Flat),
        sampling: Some(Sampling::Centroid),
        patch: true,
        stream: 1,
        ..Varying::new(ScalarType::F32, 1)
    };
    let constant = SpecializationConstant {
        name: None,
        id: 7,
        scalar: ScalarType::F64,
        default: u64::MAX,
    };
    survives(Interface::new(Stage::Pixel, "main"));

    let mut interface = Interface::new(Stage::Compute, "main");
    interface.workgroup_size = Some([1, 2, 3]);
    interface.push_constants = Some(PushConstants { offset: 4, size: 8 });
    interface.bindings = vec![binding, Binding::new(BindingKind::Sampler)];
    interface.inputs = vec![varying];
    interface.outputs = vec![Varying::new(ScalarType::U32, 4)];
    interface.driver_values = vec![DriverValue {
        name: DriverValueKind::LayerCount,
        offset: 4,
        register,
        slot: Some(1),
    }];
    interface.specialization_constants = vec![constant];
    interface.features = Feature::ALL.to_vec();
    interface.sampled_pairs = vec![SampledPair { image: 0, sampler: 1 }];
    interface.subgroup_size = Some(SubgroupSize {
        min: 8,
        max: 32,
        preferred: Some(16),
    });
    interface.mesh = Some(Mesh {
        max_vertices: 3,
        max_primitives: 1,
        topology: MeshTopology::Lines,
    });
    interface.payload_size = Some(12);
    interface.warnings = vec![Diagnostic::warning(
        Code::new("some-rule"),
        Location::byte(4),
        "a message",
    )];
    survives(interface);
}

#[test]
fn diagnostics_and_limits_survive() {
    let places = [
        Location::byte(1),
        Location::Instruction { offset: 2, index: 3 },
        Location::in_text("a\nb", 2),
    ];
    survives(places.map(|place| Diagnostic::error(Code::new("some-rule"), place, "a message")));
    survives(Diagnostic::warning(Code::new("another"), Location::Unknown, ""));
    survives(
        Limit::ALL
            .iter()
            .map(|&limit| Limits::DEFAULT.with(limit, 7))
            .collect::<Vec<_>>(),
    );
}
