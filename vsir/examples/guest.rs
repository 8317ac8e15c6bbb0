//! Translates the TGSI text that a virtual machine's guest sends, as a host that does not trust it would.
//!
//! `cargo run -p shaderlith-vsir --example guest [FILE...]`

use std::{env, fs, io};

use vsir::{DepthRange, Options, TgsiOptions, Translator, shader_common::Limits};

const SAMPLES: [(&str, &str); 4] = [
    (
        "a fragment shader, with virgl's final NUL",
        "FRAG\nDCL IN[0], COLOR, COLOR\nDCL OUT[0], COLOR\nDCL CONST[0..3]\nDCL ADDR[0]\n\
         ARL ADDR[0].x, IN[0].wwww\nMUL OUT[0], IN[0], CONST[ADDR[0].x]\nEND\n\0",
    ),
    ("too many registers", "FRAG\nDCL TEMP[0..30000]\nEND\n"),
    (
        "an undeclared register",
        "FRAG\nDCL OUT[0], COLOR\nMOV OUT[0], TEMP[7]\nEND\n",
    ),
    ("a loop with no end", "FRAG\nBGNLOOP\nEND\n"),
];

fn main() -> io::Result<()> {
    let mut shaders = Vec::new();
    for path in env::args().skip(1) {
        shaders.push((fs::read(&path)?, path));
    }
    if shaders.is_empty() {
        shaders.extend(SAMPLES.map(|(name, text)| (text.into(), name.to_owned())));
    }

    let mut translator = Translator::new(Options {
        // The draw state that the guest has set.
        tgsi: TgsiOptions {
            flat_shading: true,
            depth_range: DepthRange::ZeroToOne,
            ..TgsiOptions::default()
        },
        flip_y: true,
        // What one shader may cost the host. Indices and buffer accesses are guarded in the output by default.
        limits: Limits {
            input_bytes: 1 << 20,
            registers: 4096,
            nesting: 64,
            ..Limits::DEFAULT
        },
        ..Options::default()
    });
    for (text, name) in shaders {
        match translator.translate(&text) {
            Ok(done) => println!(
                "{name}: a {} shader of {} words",
                done.interface.stage,
                done.spirv.len()
            ),
            Err(error) => println!("{name}: refused: {error}"),
        }
    }
    Ok(())
}
