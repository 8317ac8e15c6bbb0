//! The executed cases and scenes of DXBC and TGSI.

use std::path::Path;

use anyhow::Result;
use vsir::Target;

use crate::{
    conform::{
        Tally,
        lavapipe::Lavapipe,
        runner::{self, Exception},
    },
    workspace,
};

/// The cases that differ after naga.
const NOT_ON_WGPU: &[Exception] = &[
    Exception {
        pieces: &["/cb_past_declared_size.dxbc", ": u0:"],
        why: "on wgpu a constant buffer ends at its declared size",
    },
    Exception {
        pieces: &["/dxtk-PBREffect_PSTextured", ": seed 3:"],
        why: "a cube is sampled at NaN: the scene has lavapipe's texel, and naga picks another",
    },
    Exception {
        pieces: &["/shadowfx-PS_SF_T2DA_CUBE_", ": seed 51:"],
        why: "a layer is past 2^31: the scene has lavapipe's overflow to the first, and naga clamps to the last as Direct3D does",
    },
    Exception {
        pieces: &[
            "/vkd3d-hull_shader_control_point_phase_vs.dxbc",
            ": vertex_count:",
        ],
        why: "a vertex shader has no output, and the position that wgpu demands is captured",
    },
];

/// The scenes that hold what Mesa 22.3's lavapipe does where Direct3D and Vulkan allow other results.
const NOT_ON_RECENT: &[Exception] = &[
    runner::XENIAS_RACE,
    Exception {
        pieces: &["/dxdec-Effects_AdvancedEffect_5_0_Child_FX_2.dxbc", ": seed 6:"],
        why: "denormals are added: the recent driver flushes them, as Direct3D does",
    },
    Exception {
        pieces: &["/dxdec-Internal_Textures_PS.dxbc", ": seed 0:"],
        why: "the level of detail is approximated in another way",
    },
    Exception {
        pieces: &["/dxilconv-calc_lod.dxbc", ": seed 1:"],
        why: "the level of detail is approximated in another way",
    },
    Exception {
        pieces: &["/vkd3d-shader_eval_attribute_ps_eval_", ": seed 0:"],
        why: "the drivers interpolate at other places in a multisampled pixel",
    },
];

pub(super) fn run(corpus: &Path, target: Target, driver: Lavapipe) -> Result<Tally> {
    let mut files = workspace::files(&corpus.join("dxbc"), "jsonl")?;
    files.extend(workspace::files(&corpus.join("tgsi/exec"), "jsonl")?);
    let exceptions = match (target, driver) {
        (Target::Wgpu, _) => NOT_ON_WGPU,
        (_, Lavapipe::Recent) => NOT_ON_RECENT,
        (_, Lavapipe::System) => &[],
    };
    runner::run(&files, target, driver, exceptions)
}
