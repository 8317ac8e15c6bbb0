//! Seeded round trips of random instructions, and mutations of the inputs.

use fastrand::Rng;
use tgsi::{
    Dst, File, FloatStyle, Index, Indirect, Instruction, Item, Lane, Location, Mask, Memory, Opcode,
    Operation, PipeFormat, Program, Register, Shader, Src, Swizzle, Target, TextureOffset, Trailer,
};

use crate::{LIMITS, inputs::inputs, parse, read};

fn pick<T: Copy>(random: &mut Rng, from: &[T]) -> T {
    from[random.usize(..from.len())]
}

fn lane(random: &mut Rng) -> Lane {
    pick(random, &Lane::XYZW)
}

fn index(random: &mut Rng) -> Index {
    let (file, array) = (pick(random, File::KNOWN), random.u16(..1024));
    let indirect = Indirect {
        file,
        index: random.i16(..),
        lane: lane(random),
        array,
    };
    Index {
        index: random.i16(..) >> random.u8(..16),
        indirect: random.bool().then_some(indirect),
    }
}

fn register(random: &mut Rng) -> Register {
    let Index {
        index: number,
        indirect,
    } = index(random);
    Register {
        file: pick(random, File::KNOWN),
        index: number,
        indirect,
        dimension: random.bool().then(|| index(random)),
    }
}

fn push_instruction(random: &mut Rng, opcode: Opcode, program: &mut Program) {
    let info = opcode.info().unwrap();
    let dst = |_| Dst {
        register: register(random),
        mask: Mask::from_bits(random.u8(..)),
    };
    let dst: Vec<_> = info.dst.iter().map(dst).collect();
    let src = |_| {
        let swizzle = Swizzle::from_lanes([(); 4].map(|()| lane(random)));
        Src {
            register: register(random),
            swizzle,
            absolute: random.bool(),
            negate: random.bool(),
        }
    };
    let src: Vec<_> = info.src.iter().map(src).collect();
    let mut op = Operation {
        saturate: random.bool(),
        precise: random.bool(),
        ..opcode.into()
    };
    let (target, format) = (pick(random, Target::KNOWN), pick(random, PipeFormat::KNOWN));
    match info.trailer {
        Trailer::Label => op.label = random.bool().then(|| random.u32(..1 << 24)),
        Trailer::Target | Trailer::TargetAndMemory => op.texture = Some(target.into()),
        Trailer::Memory | Trailer::OptionalMemory => {
            op.memory = Some(Memory {
                coherent: true,
                volatile: random.bool(),
                target,
                format,
                ..Memory::default()
            });
        }
        Trailer::Nothing | Trailer::Offsets => {}
    }
    let count = if op.texture.is_some() {
        random.usize(..=4)
    } else {
        0
    };
    let offset = |_| TextureOffset {
        file: File::IMM,
        index: random.i16(..),
        lanes: [(); 3].map(|()| lane(random)),
    };
    let offsets: Vec<_> = (0..count).map(offset).collect();
    program.push(
        Item::Instruction(Instruction {
            op,
            dst: &dst,
            src: &src,
            offsets: &offsets,
        }),
        Location::Unknown,
    );
}

#[test]
fn every_opcode_comes_back_through_text_and_tokens() {
    for seed in 0..20 {
        let (mut random, mut program) = (Rng::with_seed(seed), Program::default());
        let modern = Opcode::KNOWN.iter().filter(|opcode| !opcode.is_removed());
        modern.for_each(|&opcode| push_instruction(&mut random, opcode, &mut program));
        assert!(parse(&program.to_string()) == program, "text, seed {seed}");
        let bytes = tgsi::to_bytes(&program.to_tokens().unwrap());
        assert!(
            tgsi::read_tokens(&bytes, &LIMITS).unwrap() == program,
            "tokens, seed {seed}"
        );
    }
}

fn mutate(random: &mut Rng, bytes: &mut Vec<u8>, is_text: bool) {
    const PIECES: [&str; 12] = [
        "-",
        "9",
        "32767",
        "65535",
        "[",
        "[1]",
        "|",
        ", ",
        ".",
        "\n",
        "é",
        "99999999999999999999",
    ];
    let (at, from) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
    match random.u8(..4) {
        0 if is_text => _ = bytes.splice(at..at, pick(random, &PIECES).bytes()),
        1 if is_text => _ = bytes.drain(at..bytes.len().min(at + random.usize(1..12))),
        2 => bytes[at] = bytes[from],
        _ => bytes[at] ^= 1 << random.u8(..8),
    }
}

/// Runs every call on the bytes, and returns whether they could be read.
fn exercise(bytes: &[u8]) -> bool {
    tgsi::recognize(bytes);
    let Ok(shader) = Shader::read(bytes, &LIMITS) else {
        return false;
    };
    let is_valid = !shader.check().iter().any(|finding| finding.is_error());
    let _ = (shader.interface(), shader.unlisted());
    let text = shader.to_text(FloatStyle::Exact);
    match &shader {
        _ if bytes[0] > 2 => assert_eq!(read(&text).to_text(FloatStyle::Exact), text),
        Shader::Modern(program) => assert_eq!(tgsi::to_bytes(&program.to_tokens().unwrap()), bytes),
        Shader::Legacy(_) => assert_eq!(shader.to_bytes().unwrap(), bytes),
    }
    if let Ok(modern) = shader.into_modern() {
        assert!(
            !is_valid || !modern.check().iter().any(|finding| finding.is_error()),
            "{text}"
        );
    }
    true
}

#[test]
fn mutated_inputs_give_a_result_or_an_error() {
    let mut random = Rng::with_seed(10);
    for (name, text) in inputs() {
        for (original, is_text) in [
            (read(&text).to_bytes().unwrap(), false),
            (text.into_bytes(), true),
        ] {
            let is_readable = |_: &_| {
                let mut bytes = original.clone();
                (0..random.u8(1..4)).for_each(|_| mutate(&mut random, &mut bytes, is_text));
                exercise(&bytes)
            };
            assert!(
                (0..1000).filter(is_readable).count() > 20,
                "too few mutations of {name} get past the reader"
            );
            (0..original.len()).for_each(|length| _ = exercise(&original[..length]));
        }
    }
}
