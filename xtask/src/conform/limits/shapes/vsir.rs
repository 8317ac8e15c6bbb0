//! The text of the structured form.

use harness::Format::Vsir;
use shader_common::{Limit::*, Limits};

use super::{Endless, Make::*, Reader::*, Shape, comments, each};

#[rustfmt::skip]
pub(super) const GROWING: &[Shape] = &[
    Shape { name: "straight code", format: Vsir, limit: Instructions, usual: 500,
        make: Text(|count| program(1, "", &"iadd r0.x, r0.x, r0.y\n".repeat(count))),
        readers: &[Compile] },
    Shape { name: "nested branches", format: Vsir, limit: Nesting, usual: 8,
        make: Text(|depth| program(1, "", &("if r0.x\n".repeat(depth) + &"endif\n".repeat(depth)))),
        readers: &[Compile] },
    Shape { name: "temporaries", format: Vsir, limit: Registers, usual: 100,
        make: Text(|count| program(count, "", "")),
        readers: &[Compile] },
    Shape { name: "samplers", format: Vsir, limit: Resources, usual: 50,
        make: Text(|count| program(1, &each(count, |at| format!("res{at} sampler register=s{at}\n")), "")),
        readers: &[Compile] },
];

#[rustfmt::skip]
pub(super) const ENDLESS: &[Endless] = &[
    Endless { name: "vsir: comments", limit: InputBytes,
        make: || Ok(program(1, "", &comments(";", Limits::DEFAULT.input_bytes as usize)).into()),
        readers: &[Compile] },
    Endless { name: "vsir: four billion temporaries", limit: Registers,
        make: || Ok(program(4_000_000_000, "", "").into()), readers: &[Compile] },
];

fn program(temporaries: usize, declarations: &str, code: &str) -> String {
    format!("compute workgroup_size=1x1x1 numbering=in_order temps={temporaries}\n{declarations}f0:\n{code}")
}
