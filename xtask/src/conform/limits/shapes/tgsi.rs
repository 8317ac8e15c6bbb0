//! TGSI of both eras.

use harness::Format::Tgsi;
use shader_common::{Limit::*, Limits};

use super::{Endless, Make::*, Reader, Reader::*, Shape, comments, each};

const READERS: &[Reader] = &[TgsiCheck, TgsiPrint, Translate];
const ADD: &str = "ADD TEMP[0], TEMP[0], IN[0]\n";

#[rustfmt::skip]
pub(super) const GROWING: &[Shape] = &[
    Shape { name: "comments", format: Tgsi, limit: InputBytes, usual: 20_000,
        make: Text(|size| shader("", &comments(";", size))),
        readers: READERS },
    Shape { name: "straight code", format: Tgsi, limit: Instructions, usual: 500,
        make: Both(|count| shader("", &ADD.repeat(count))),
        readers: READERS },
    Shape { name: "straight code of 2009, which counts eight times", format: Tgsi, limit: Instructions, usual: 500,
        make: Both(|count| shader("", &ADD.repeat(count.div_ceil(8))).replace("VERT", "VERT1.1")),
        readers: READERS },
    Shape { name: "nested loops and branches", format: Tgsi, limit: Nesting, usual: 8,
        make: Both(|depth| shader("", &("BGNLOOP\nUIF IN[0].xxxx\n".repeat(depth.div_ceil(2))
            + &"ENDIF\nBRK\nENDLOOP\n".repeat(depth.div_ceil(2))))),
        readers: READERS },
    Shape { name: "temporaries and immediates", format: Tgsi, limit: Registers, usual: 100,
        make: Both(|count| shader(&(format!("DCL TEMP[1..{}]\n", count / 2 - 1)
            + &each(count / 2, |at| format!("IMM[{at}] UINT32 {{{at}, 0, 0, 0}}\n"))), "")),
        readers: READERS },
    Shape { name: "samplers and views", format: Tgsi, limit: Resources, usual: 32,
        make: Both(|count| shader(&format!("DCL SAMP[0..{0}]\nDCL SVIEW[0..{0}], 2D, FLOAT\n", count / 2), "")),
        readers: &[TgsiCheck, TgsiPrint] },
];

#[rustfmt::skip]
pub(super) const ENDLESS: &[Endless] = &[
    Endless { name: "tgsi: one wide range again and again", limit: Registers,
        make: || Ok(shader(&"DCL TEMP[0..32767]\n".repeat(100_000), "").into()), readers: READERS },
    Endless { name: "tgsi: one wide range of samplers again and again", limit: Resources,
        make: || Ok(shader(&"DCL SAMP[0..32767]\n".repeat(100_000), "").into()), readers: READERS },
    Endless { name: "tgsi: removed opcodes that each become several", limit: Instructions,
        make: || Ok(shader("", &"XPD TEMP[0], IN[0], IN[0]\n".repeat(Limits::DEFAULT.instructions as usize / 2)).into()),
        readers: &[Translate] },
];

fn shader(declarations: &str, code: &str) -> String {
    format!(
        "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL TEMP[0]\n{declarations}{code}MOV OUT[0], TEMP[0]\nEND\n"
    )
}
