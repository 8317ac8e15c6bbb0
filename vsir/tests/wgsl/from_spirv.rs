//! WGSL that naga writes from SPIR-V.

use vsir::{Options, Target, WgslError};

use crate::{read_back, text::PIXEL};

#[test]
fn a_translation_for_wgpu_reads_back_with_its_sampling() {
    let shader = PIXEL.replace("linear v1", "linear centroid v1");
    let translation = vsir::translate(shader.as_bytes(), &Options::new(Target::Wgpu)).unwrap();
    for text in [translation.to_wgsl(), vsir::spirv_to_wgsl(&translation.spirv)].map(Result::unwrap) {
        read_back(&text, &translation.interface);
        assert!(
            text.starts_with("diagnostic(off, derivative_uniformity);"),
            "{text}"
        );
        assert!(text.contains("@interpolate(perspective, centroid)"), "{text}");
    }
}

#[test]
fn a_translation_for_vulkan_is_refused() {
    let translation = vsir::translate(PIXEL.as_bytes(), &Options::default()).unwrap();
    assert_eq!(translation.to_wgsl(), Err(WgslError::WrongTarget));
}

#[test]
fn long_chains_and_deep_nesting_do_not_overflow_the_stack() {
    let to_wgsl = |code: String| {
        let shader =
            format!("ps_4_0\ndcl_input_ps linear v0.xy\ndcl_output o0.x\ndcl_temps 1\n{code}mov o0.x, r0.x");
        vsir::translate(shader.as_bytes(), &Options::new(Target::Wgpu))
            .unwrap()
            .to_wgsl()
    };
    assert_eq!(
        to_wgsl("add r0.x, r0.x, v0.y\n".repeat(5000))
            .unwrap()
            .matches(" + ")
            .count(),
        5000
    );

    let error = to_wgsl("if_nz v0.x\n".repeat(255) + &"endif\n".repeat(255)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "WGSL cannot express this shader: its blocks nest more than 127 deep"
    );
}
