//! Faults that other tools have had, each with its public report.

use dxcontainer::{
    Container, ContainerBuf, Tag,
    parts::psv::Psv,
    rootsig::{RootSignature, Version},
    sm4::assemble,
};

use crate::{LIMITS, built, bytes_of, dumped, error_codes, signature};

/// <https://github.com/microsoft/DirectXShaderCompiler/issues/4236>, and 4755.
#[test]
fn parts_after_an_unpadded_signature_are_read_and_written_back() {
    let file = built("hull_6_0");
    let container = Container::parse(&file).unwrap();
    assert_ne!(container.part(Tag::PSV0).unwrap().offset % 4, 0);
    assert_eq!(Psv::of(&container).unwrap().unwrap().entry_point, "subdivide");
    assert_eq!(ContainerBuf::from(container).to_bytes().unwrap(), file);
    assert_eq!(dumped(&file).build(LIMITS).unwrap(), file);
}

/// <https://github.com/llvm/llvm-project/pull/155521>
#[test]
fn the_sampler_offset_is_set_even_without_samplers() {
    assert_eq!(signature("").to_bytes().unwrap(), bytes_of(&[2, 0, 24, 0, 24, 0]));
    assert_eq!(
        signature("CBV(b7)").to_bytes().unwrap(),
        bytes_of(&[2, 1, 24, 0, 48, 0, 2, 0, 36, 7, 0, 0])
    );
}

/// <https://github.com/GPUOpen-Archive/common-src-ShaderUtils/issues/1>. The values are DXC's, for lengths on
/// both sides of the point at which the ending takes a second block, and of a whole block.
#[test]
fn checksums_are_right_for_every_form_of_the_last_block() {
    let cases = [
        (0, "4fac21f5c7a44356df754d5e9fa25c4d"),
        (31, "3d1660dff3165b9135f4f99a645401fd"),
        (32, "74c1e59968c42f6d1cf47e81826d5bf5"),
        (39, "6f4e5155db7099bd777807cb3bb39fc5"),
        (40, "21dde8e90dec7d3d0330b0779effd476"),
    ];
    for (size, expected) in cases {
        let data: Vec<_> = (0..size).map(|index: u32| (7 * index + 1) as u8).collect();
        let file = ContainerBuf::new().set(Tag::PRIV, data).to_bytes().unwrap();
        assert_eq!(
            Container::parse(&file).unwrap().stored_checksum().to_string(),
            expected,
            "{size}"
        );
    }
}

/// <https://github.com/microsoft/DirectX-Headers/issues/92>
#[test]
fn converting_down_from_1_2_keeps_every_sampler() {
    let samplers =
        "StaticSampler(s0, maxLOD=1), StaticSampler(s1, space=5), StaticSampler(s2, maxAnisotropy=2)";
    let newest = signature(&format!("// rootsig_1_2\n{samplers}"))
        .to_bytes()
        .unwrap();
    let oldest = RootSignature::load(&newest)
        .unwrap()
        .convert(Version::V1_0)
        .unwrap()
        .to_bytes()
        .unwrap();
    assert_eq!((newest.len(), oldest.len()), (24 + 3 * 56, 24 + 3 * 52));
    assert_eq!(
        oldest,
        signature(&format!("// rootsig_1_0\n{samplers}"))
            .to_bytes()
            .unwrap()
    );
}

/// <https://github.com/llvm/wg-hlsl/issues/192>
#[test]
fn the_grammar_is_that_of_dxc() {
    assert_eq!(signature("cbv(b0)"), signature("CBV(b0)"));
    assert_eq!(signature("SRV(space=2, t7)"), signature("SRV(t7, space=2)"));
    assert_eq!(
        signature(
            "DescriptorTable(SRV(t0, offset=DESCRIPTOR_RANGE_OFFSET_APPEND, numDescriptors=4294967295))"
        ),
        signature("DescriptorTable(SRV(t0, numDescriptors=UNBOUNDED))"),
    );
    for refused in ["CBV(B0)", "CBV(b0, space=1, space=1)"] {
        assert!(refused.parse::<RootSignature>().is_err(), "{refused}");
    }
}

fn verdict(text: &str, shader: &[u8]) -> String {
    error_codes(
        &signature(text)
            .check_shader(&Container::parse(shader).unwrap())
            .unwrap(),
    )
    .join(" ")
}

/// <https://github.com/microsoft/DirectX-Graphics-Samples/issues/174>
#[test]
fn hull_shaders_are_checked_like_the_others() {
    let hull = assemble("hs_5_0\nhs_decls\ndcl_constantbuffer CB0[1], immediateIndexed\nhs_fork_phase\ndcl_temps 1\nmov r0.x, cb0[0].x\nret").unwrap();
    assert_eq!(verdict("CBV(b0, visibility=SHADER_VISIBILITY_HULL)", &hull), "");
    assert_eq!(
        verdict("CBV(b0, visibility=SHADER_VISIBILITY_DOMAIN)", &hull),
        "register-not-bound"
    );
    assert_eq!(
        verdict("RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), CBV(b0)", &hull),
        "root-access-denied"
    );
}

/// <https://github.com/llvm/wg-hlsl/issues/101>
#[test]
fn a_root_descriptor_cannot_serve_a_typed_uav() {
    let typed = assemble("cs_5_0\ndcl_uav_typed_buffer (uint,uint,uint,uint) u0\nstore_uav_typed u0.xyzw, l(0,0,0,0), l(1,1,1,1)\nret").unwrap();
    let raw = assemble("cs_5_0\ndcl_uav_raw u0\nstore_raw u0.x, l(0), l(1)\nret").unwrap();
    assert_eq!(verdict("UAV(u0)", &typed), "root-descriptor-type");
    assert_eq!(verdict("DescriptorTable(UAV(u0))", &typed), "");
    assert_eq!(verdict("UAV(u0)", &raw), "");
}
