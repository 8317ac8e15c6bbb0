//! Direct3D 9 shaders.

use harness::Format::D3d9;
use shader_common::Limit::*;

use super::{Make::*, Reader, Reader::*, Shape, comments, each};

const READERS: &[Reader] = &[D3d9Check, D3d9Dump, Translate];

#[rustfmt::skip]
pub(super) const GROWING: &[Shape] = &[
    Shape { name: "comments", format: D3d9, limit: InputBytes, usual: 20_000,
        make: Text(|size| shader(&comments(";", size))),
        readers: READERS },
    Shape { name: "straight code", format: D3d9, limit: Instructions, usual: 5_000,
        make: Both(|count| shader(&"mad r0, r0, v0, c1\n".repeat(count))),
        readers: READERS },
    Shape { name: "definitions in falling order", format: D3d9, limit: Instructions, usual: 200,
        make: Both(|count| shader(&each(count, |at| format!("def c{}, {at}, 0, 0, 0\n", 255 - at % 256)))),
        readers: READERS },
    Shape { name: "nested loops and branches", format: D3d9, limit: Nesting, usual: 8,
        make: Both(|depth| shader(&("loop aL, i0\nif b0\n".repeat(depth.div_ceil(2))
            + &"endif\nendloop\n".repeat(depth.div_ceil(2))))),
        readers: &[D3d9Check, Translate] },
];

fn shader(code: &str) -> String {
    format!("vs_3_0\ndcl_position v0\ndcl_position o0\n{code}mov o0, r0\n")
}
