//! Time and output per instruction, for generated shaders of several shapes and sizes.

use anyhow::Result;
use shader_common::Limits;
use vsir::{Options, Translator};

use crate::bench::best_of;

const SIZES: [usize; 3] = [4_000, 40_000, 400_000];
const TEMPS: usize = 4096;
const MAX_NESTING: usize = 64;
/// The lines of one nest. It divides every size.
const NEST_LINES: usize = 200;
/// Below SPIR-V's own limit of 16,383.
const MAX_CASES: usize = 16_000;

/// Gives line `n` of a body that has `size` lines.
type Shape = fn(n: usize, size: usize) -> String;

fn work(n: usize) -> String {
    format!(
        "mad r{}.xyzw, r{}.yzwx, cb0[{}].xyzw, r{}.xyzw",
        n % 4,
        (n + 1) % 4,
        n % 16,
        (n + 2) % 4
    )
}

const SHAPES: [(&str, Shape); 6] = [
    ("straight code", |n, _| work(n)),
    ("many ifs", |n, _| {
        [
            "if_nz r0.x".into(),
            work(n),
            "else".into(),
            work(n),
            "endif".into(),
        ][n % 5]
            .clone()
    }),
    ("deep nests", |n, _| match n % NEST_LINES {
        at if at < MAX_NESTING * 2 => {
            if at % 2 == 0 {
                "if_nz r1.y".into()
            } else {
                work(n)
            }
        }
        at if at < MAX_NESTING * 3 => "endif".into(),
        _ => work(n),
    }),
    ("one huge switch", |n, size| {
        let case_lines = size.div_ceil(MAX_CASES).max(4);
        match n {
            0 => "switch r0.x".into(),
            _ if n == size - 1 => "endswitch".into(),
            _ if n % case_lines == 1 => format!("case l({n})"),
            _ if n % case_lines == 0 => "break".into(),
            _ => work(n),
        }
    }),
    ("many temporaries", |n, _| match n % 8 {
        0 => format!("if_nz r{}.x", n % TEMPS),
        7 => "endif".into(),
        _ => format!(
            "add r{}.xyzw, r{}.xyzw, r{}.wzyx",
            n % TEMPS,
            n * 7 % TEMPS,
            (n + TEMPS - 1) % TEMPS
        ),
    }),
    ("many constants", |n, _| {
        format!("add r0.xyzw, r0.xyzw, l({n}.0, {n}.25, {n}.5, {n}.75)")
    }),
];

fn shader(shape: Shape, size: usize) -> Result<Vec<u8>> {
    let mut text = format!(
        "ps_5_0\ndcl_globalFlags refactoringAllowed\ndcl_constantbuffer CB0[16], immediateIndexed\ndcl_output o0.xyzw\ndcl_temps {TEMPS}\n"
    );
    text.extend((0..4).map(|n| format!("mov r{n}.xyzw, cb0[{n}].xyzw\n")));
    text.extend((0..size).map(|n| shape(n, size) + "\n"));
    Ok(dxcontainer::sm4::assemble(text + "mov o0.xyzw, r0.xyzw\nret\n")?)
}

pub(super) fn run() -> Result<()> {
    let mut translator = Translator::new(Options {
        strip: true,
        limits: Limits {
            instructions: u32::MAX,
            output_bytes: u32::MAX,
            ..Limits::DEFAULT
        },
        ..Options::default()
    });
    println!("ns and words per instruction, at {SIZES:?} instructions");
    for (name, shape) in SHAPES {
        print!("{name:<18}");
        for size in SIZES {
            let bytes = shader(shape, size)?;
            let words = translator.translate(&bytes)?.spirv.len();
            let time = best_of(5, || translator.translate(&bytes));
            print!(
                "{:>8.0} {:>5.1}",
                time.as_nanos() as f64 / size as f64,
                words as f64 / size as f64
            );
        }
        println!();
    }
    Ok(())
}
