//! Shader model 4 and 5 code.

use harness::Format::Sm4;
use shader_common::Limit::*;

use super::{Endless, Make::*, Reader::*, Shape, comments, each};

#[rustfmt::skip]
pub(super) const GROWING: &[Shape] = &[
    Shape { name: "comments", format: Sm4, limit: InputBytes, usual: 100_000,
        make: Text(|size| comments("//", size) + &shader("", "")),
        readers: &[ContainerCheck, Translate] },
    Shape { name: "straight code", format: Sm4, limit: Instructions, usual: 500,
        make: Both(|count| shader("", &"iadd r0.x, r0.x, r0.y\n".repeat(count))),
        readers: &[ContainerCheck, ContainerSummary, ContainerDump, Disassemble, Translate, TranslateForWgpu, Wgsl, Hlsl] },
    Shape { name: "one branch after another", format: Sm4, limit: Instructions, usual: 500,
        make: Both(|count| shader("", &"if_nz r0.x\niadd r0.y, r0.y, r0.x\nendif\n".repeat(count.div_ceil(3)))),
        readers: &[Translate, Wgsl, Hlsl] },
    Shape { name: "nested loops and branches", format: Sm4, limit: Nesting, usual: 8,
        make: Both(|depth| shader("", &("loop\nbreakc_z r0.x\nif_nz r0.y\n".repeat(depth.div_ceil(2))
            + &"endif\nendloop\n".repeat(depth.div_ceil(2))))),
        readers: &[ContainerCheck, Translate, TranslateForWgpu, Wgsl, Hlsl] },
    Shape { name: "temporaries", format: Sm4, limit: Registers, usual: 100,
        make: Both(|count| shader("", &each(count, |at| format!("iadd r{}.x, r{at}.x, r0.y\n", at + 1)))
            .replace("dcl_temps 1", &format!("dcl_temps {}", count + 1))),
        readers: &[Translate, TranslateForWgpu] },
    Shape { name: "indexable temporaries", format: Sm4, limit: Registers, usual: 100,
        make: Both(|count| shader(&format!("dcl_indexableTemp x0[{count}], 4\n"), "mov x0[r0.x + 0].x, r0.y\n")),
        readers: &[Translate, TranslateForWgpu] },
    Shape { name: "resources", format: Sm4, limit: Resources, usual: 50,
        make: Both(|count| shader(
            &each(count, |at| format!("dcl_resource_raw T{at}[{at}:{at}], space=0\n")),
            &each(count, |at| format!("ld_raw r0.x, r0.x, T{at}[{at}].xxxx\n")))),
        readers: &[ContainerCheck, ContainerSummary, Translate, Hlsl] },
];

#[rustfmt::skip]
pub(super) const ENDLESS: &[Endless] = &[
    Endless { name: "sm4: four billion temporaries", limit: Registers,
        make: || Ok(shader("", "").replace("dcl_temps 1", "dcl_temps 4000000000").into()),
        readers: &[Translate] },
    Endless { name: "sm4: an array of four billion registers", limit: Registers,
        make: || Ok(shader("dcl_indexableTemp x0[4000000000], 4\n", "").into()),
        readers: &[Translate] },
    Endless { name: "sm4: many guarded loads", limit: OutputBytes,
        make: || Ok(shader("", &"ld_raw r0.xyzw, r0.x, U0[0].xyzw\n".repeat(1 << 18)).into()),
        readers: &[TranslateForWgpu] },
];

/// The code starts from values that are not known in `r0`, and its result is stored.
fn shader(declarations: &str, code: &str) -> String {
    format!(
        "cs_5_1\ndcl_uav_raw U0[0:0], space=0\n{declarations}dcl_temps 1\ndcl_thread_group 1, 1, 1
         ld_raw r0.xy, l(0), U0[0].xyxx\n{code}store_raw U0[0].xy, l(0), r0.xyxx\nret\n"
    )
}
