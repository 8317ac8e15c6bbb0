//! Properties of root signatures, over seeded random ones.

use dxcontainer::{ErrorKind, Part, Tag, rootsig::*};
use fastrand::Rng;
use shader_common::{Binding, BindingKind, Interface, Register, RegisterClass, Stage, Visibility};

use crate::{error_codes, signature};

/// Mostly small, so that entries meet; sometimes at the edge, or anything.
fn word(random: &mut Rng) -> u32 {
    match random.u8(..12) {
        0 => u32::MAX - random.u32(..2),
        1 => random.u32(..),
        _ => random.u32(..5),
    }
}

/// Valid or not.
fn arbitrary(random: &mut Rng) -> RootSignature {
    let version = *random.choice(Version::ALL).unwrap();
    let flags = |random: &mut Rng, since| if version >= since { word(random) } else { 0 };
    let mut signature = RootSignature {
        version,
        flags: RootFlags::from_bits_retain(word(random)),
        ..Default::default()
    };
    for _ in 0..random.u8(..6) {
        let (register, space) = (word(random), random.u32(..2));
        let descriptor = RootDescriptor {
            register,
            space,
            flags: DescriptorFlags::from_bits_retain(flags(random, Version::V1_1)),
        };
        let range = |random: &mut Rng| DescriptorRange {
            count: Some(word(random)).filter(|&count| count != u32::MAX),
            offset: Some(word(random)).filter(|&offset| offset != u32::MAX),
            ..DescriptorRange::new(RangeType(random.u32(..4)), word(random)).with_flags(descriptor.flags)
        };
        let payload = match random.u8(..6) {
            0 => Payload::Constants(RootConstants {
                register,
                space,
                count: word(random),
            }),
            1 => Payload::Cbv(descriptor),
            2 => Payload::Srv(descriptor),
            3 => Payload::Uav(descriptor),
            _ => Payload::Table((0..random.u8(..4)).map(|_| range(random)).collect()),
        };
        signature.push(payload, Visibility(word(random)));
    }
    for _ in 0..random.u8(..3) {
        signature.static_samplers.push(StaticSampler {
            filter: Filter(word(random)),
            comparison: Comparison(word(random)),
            mip_lod_bias: Lod(random.u32(..)),
            min_lod: Lod(word(random) << 31),
            max_lod: Lod::new(
                *random
                    .choice(&[f32::MAX, f32::MIN, f32::INFINITY, f32::NAN, 15.99])
                    .unwrap(),
            ),
            flags: SamplerFlags::from_bits_retain(flags(random, Version::V1_2)),
            ..StaticSampler::new(word(random))
        });
    }
    signature
}

fn many(seed: u64) -> impl Iterator<Item = RootSignature> {
    let mut random = Rng::with_seed(seed);
    (0..500).map(move |_| arbitrary(&mut random))
}

#[test]
fn every_form_gives_the_model_back() {
    for original in many(1) {
        assert_eq!(
            RootSignature::parse(Part::new(Tag::RTS0, &original.to_bytes().unwrap())).unwrap(),
            original
        );
        for file in [
            original.to_container().unwrap(),
            original.to_hlsl("RS").into(),
            original.to_string().into(),
        ] {
            assert_eq!(load(&file, &Options::default()).unwrap().signature, original);
        }
        crate::survives_serde(original);
    }
}

fn holds(entry: &Entry, register: Register, count: u32) -> bool {
    let (first, own) = (u64::from(register.index), entry.register);
    (own.class, own.space) == (register.class, register.space)
        && own.index <= register.index
        && first + u64::from(count) <= entry.end()
}

#[test]
fn the_sweep_finds_an_overlap_exactly_when_some_pair_has_one() {
    let mut outcomes = [0; 2];
    for signature in many(2) {
        let entries: Vec<_> = signature
            .entries()
            .filter(|entry| entry.count != Some(0))
            .collect();
        let meets = |a: &Entry, b: &Entry| {
            a.site != b.site && a.visibility.overlaps(b.visibility) && holds(a, b.register, 1)
        };
        let expected = entries.iter().any(|a| entries.iter().any(|b| meets(a, b)));
        assert_eq!(
            error_codes(&signature.validate()).contains(&"range-overlap"),
            expected,
            "{signature}"
        );
        outcomes[usize::from(expected)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn an_array_is_covered_exactly_when_one_visible_entry_holds_it() {
    let mut outcomes = [0; 2];
    for (signature, step) in many(3).zip(0..) {
        let signature = RootSignature {
            flags: RootFlags::empty(),
            ..signature
        };
        let (register, count) = (
            Register::new(RegisterClass::ShaderResource, step % 5),
            1 + step % 2,
        );
        let mut interface = Interface::new(Stage::Vertex, "main");
        interface.bindings.push(Binding {
            register: Some(register),
            count: Some(count),
            ..Binding::new(BindingKind::StorageBuffer)
        });
        let expected = signature
            .entries()
            .any(|entry| entry.visibility.includes(Stage::Vertex) && holds(&entry, register, count));
        assert_eq!(
            signature.check_interface(&interface).is_empty(),
            expected,
            "{signature}"
        );
        outcomes[usize::from(expected)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
}

#[test]
fn conversion_keeps_the_meaning() {
    let old = signature("// rootsig_1_0\nCBV(b0), DescriptorTable(UAV(u0)), DescriptorTable(Sampler(s0))");
    let new = signature(
        "CBV(b0, flags=DATA_VOLATILE), DescriptorTable(UAV(u0, flags=DESCRIPTORS_VOLATILE|DATA_VOLATILE)),
         DescriptorTable(Sampler(s0, flags=DESCRIPTORS_VOLATILE))",
    );
    assert_eq!(old.convert(Version::V1_1).unwrap(), new);
    assert_eq!(
        new.convert(Version::V1_2)
            .unwrap()
            .convert(Version::V1_0)
            .unwrap(),
        old
    );

    let texel_addressed = signature("// rootsig_1_2\nStaticSampler(s0, flags=NON_NORMALIZED_COORDINATES)");
    assert_eq!(
        texel_addressed.convert(Version::V1_1).unwrap_err().kind(),
        &ErrorKind::SamplerNeedsVersion12 { index: 0 }
    );
}

#[test]
fn numbers_round_as_in_dxc() {
    let lod = |text: &str| {
        signature(&format!("StaticSampler(s0, minLOD={text})")).static_samplers[0]
            .min_lod
            .0
    };
    assert_eq!(
        ["-0", "-0.0", "3.402823466e+38f", "+2.5F", "010"].map(lod),
        [0, 1 << 31, 0x7f7f_ffff, 0x4020_0000, 0x4120_0000]
    );
    assert!(
        "StaticSampler(s0, minLOD=3.4028235e38)"
            .parse::<RootSignature>()
            .is_err()
    );
}

#[test]
fn the_builder_refuses_what_is_invalid() {
    let twice = RootSignature::builder()
        .constants(RootConstants::new(1, 4), Visibility::PIXEL)
        .cbv(RootDescriptor::new(1), Visibility::ALL);
    assert_eq!(
        twice.build().unwrap_err().to_string(),
        "parameter 1 (b1) overlaps parameter 0 (b1)"
    );
}

#[test]
fn anisotropic_filters_with_point_mips_have_their_numbers() {
    for (reduction, number) in [
        ("", 0x54),
        ("COMPARISON_", 0xd4),
        ("MINIMUM_", 0x154),
        ("MAXIMUM_", 0x1d4),
    ] {
        let text = format!("StaticSampler(s0, filter = FILTER_{reduction}MIN_MAG_ANISOTROPIC_MIP_POINT)");
        let loaded = RootSignature::load(text.as_bytes()).unwrap();
        assert_eq!(
            (loaded.static_samplers[0].filter.0, loaded.to_string()),
            (number, text)
        );
    }
}

#[test]
fn a_flag_that_a_conversion_drops_is_a_warning() {
    let text = "// rootsig_1_2\nStaticSampler(s3, borderColor = STATIC_BORDER_COLOR_TRANSPARENT_BLACK, flags = UINT_BORDER_COLOR)";
    let loaded = RootSignature::load(text.as_bytes()).unwrap();
    assert_eq!(loaded.conversion_warnings(Version::V1_2), []);
    assert_eq!(
        loaded.conversion_warnings(Version::V1_1)[0].message,
        "the static sampler s3, space 0 loses UINT_BORDER_COLOR, which version 1.1 cannot hold"
    );
}
