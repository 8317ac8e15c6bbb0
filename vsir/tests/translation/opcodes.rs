//! Every opcode that computes a value gives the specification's, when `spirv-run` runs its translation.
//!
//! The cases are the lines of `inputs/opcodes`: `CODE; ROW; ROW => NAME WORDS; NAME WORDS`.
//!
//! - The code is part of a pixel shader, with ` / ` between instructions. `A` to `D` are the rows, which are
//!   constants. `R` and `S` are temporaries that start as zero. `P` is the position, `Q` a quarter of it, and
//!   `V` an input that equals it.
//! - A word is an integer, or a float with a point. `d` after it makes a double, and `l` a 64-bit integer. `~`
//!   before a float allows an error of 1e-5.
//! - The results are the first words of `R`, of `S` or of a resource. The target has 2 by 2 pixels, and the
//!   last one is judged; or just one pixel, if a resource is a result.
//!
//! | Resource | Holds |
//! |---|---|
//! | `t0` | 4 by 4 texels and 3 levels: 100 level + 10 y + x in red, and 1000 more in each later channel |
//! | `t1` | 2 by 2 texels of 4 samples: the same, with the sample for the level |
//! | `t2` | Two cubes of 2 levels: 100 level + the face's number, from 0 to 11 |
//! | `u0`, `u2`, its counter, TGSI's `BUFFER[0]` (`u32`) | 12, -5, 3, 4. `u2` has elements of 8 bytes |
//! | `u1` | The texels 5.0 and 6.0 |

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, bail, ensure};
use shader_common::ImageFormat;
use spirv_run::{Job, Resource, Sampler, Shader};
use vsir::{ErrorKind, Options, Target, Translation};

use crate::read_wgsl::as_spirv;

/// How one source spells the shader around a case.
struct Dialect {
    cases: &'static str,
    head: &'static str,
    tail: &'static str,
    /// What `A`, `B`, `C`, `D`, `R`, `S`, `Q`, `P` and `V` stand for.
    registers: [&'static str; 9],
    /// What follows a register that has no swizzle or mask.
    all_lanes: &'static str,
    /// The keys of the input `V`, and of the outputs that `R` and `S` go to.
    varyings: [&'static str; 3],
}

const SM4: Dialect = Dialect {
    cases: include_str!("../inputs/opcodes/sm4.txt"),
    head: "ps_5_0
        dcl_constantbuffer CB0[4], immediateIndexed
        dcl_sampler s0, mode_default
        dcl_sampler s1, mode_comparison
        dcl_resource_texture2d (float,float,float,float) t0
        dcl_resource_texture2dms(4) (float,float,float,float) t1
        dcl_uav_raw u0
        dcl_uav_typed_texture2d (float,float,float,float) u1
        dcl_uav_structured u2, 8
        dcl_input_ps_siv linear noperspective v0.xyzw, position
        dcl_input_ps linear v1.xyzw
        dcl_output o0.xyzw
        dcl_output o1.xyzw
        dcl_temps 3
        mul r2.xy, v0.xyxx, l(0.25, 0.25, 0.0, 0.0)",
    tail: "mov o0.xyzw, r0.xyzw\nmov o1.xyzw, r1.xyzw\nret",
    registers: [
        "cb0[0]", "cb0[1]", "cb0[2]", "cb0[3]", "r0", "r1", "r2", "v0", "v1",
    ],
    all_lanes: ".xyzw",
    varyings: ["TEXCOORD1", "SV_Target0", "SV_Target1"],
};

#[cfg(feature = "tgsi")]
const TGSI: Dialect = Dialect {
    cases: include_str!("../inputs/opcodes/tgsi.txt"),
    head: "FRAG
        DCL IN[0], POSITION, LINEAR
        DCL IN[1], GENERIC[1], PERSPECTIVE
        DCL OUT[0], COLOR
        DCL OUT[1], COLOR[1]
        DCL CONST[0..3]
        DCL SAMP[0..2]
        DCL SVIEW[0], 2D, FLOAT
        DCL SVIEW[1], 2D_MSAA, FLOAT
        DCL BUFFER[0]
        DCL IMAGE[1], 2D, PIPE_FORMAT_R32_FLOAT, WR
        DCL TEMP[0..2]
        DCL ADDR[0]
        IMM[0] FLT32 {0.25, 0.25, 0.0, 0.0}
        MUL TEMP[2].xy, IN[0], IMM[0]",
    tail: "MOV OUT[0], TEMP[0]\nMOV OUT[1], TEMP[1]\nEND",
    registers: [
        "CONST[0]", "CONST[1]", "CONST[2]", "CONST[3]", "TEMP[0]", "TEMP[1]", "TEMP[2]", "IN[0]", "IN[1]",
    ],
    all_lanes: "",
    varyings: ["GENERIC1", "COLOR0", "COLOR1"],
};

/// What one word must be.
#[derive(Clone, Copy, Debug)]
enum Word {
    Bits(u32),
    Near(f32),
    Nan,
}

impl Word {
    fn bits(self) -> u32 {
        match self {
            Self::Bits(bits) => bits,
            Self::Near(value) => value.to_bits(),
            Self::Nan => f32::NAN.to_bits(),
        }
    }

    fn is(self, found: u32) -> bool {
        match self {
            Self::Bits(bits) => bits == found,
            Self::Near(value) => (f32::from_bits(found) - value).abs() <= 1e-5,
            Self::Nan => f32::from_bits(found).is_nan(),
        }
    }
}

fn words(text: &str) -> Result<Vec<Word>> {
    let pair = |bits: u64| [Word::Bits(bits as u32), Word::Bits((bits >> 32) as u32)];
    let mut all = Vec::new();
    for number in text.split_whitespace() {
        if let Some(digits) = number.strip_prefix("0x") {
            all.push(Word::Bits(u32::from_str_radix(digits, 16)?));
        } else if let Some(float) = number.strip_prefix('~') {
            all.push(Word::Near(float.parse()?));
        } else if let Some(double) = number.strip_suffix('d') {
            all.extend(pair(double.parse::<f64>()?.to_bits()));
        } else if let Some(long) = number.strip_suffix('l') {
            all.extend(pair(long.parse::<i64>()?.cast_unsigned()));
        } else if let Ok(integer) = number.parse::<i64>() {
            all.push(Word::Bits(integer as u32));
        } else if number == "nan" {
            all.push(Word::Nan);
        } else {
            all.push(Word::Bits(number.parse::<f32>()?.to_bits()));
        }
    }
    Ok(all)
}

struct Case {
    line: &'static str,
    instructions: Vec<&'static str>,
    constants: Vec<u32>,
    results: Vec<(&'static str, Vec<Word>)>,
}

impl Case {
    fn parse(line: &'static str) -> Result<Self> {
        let (given, results) = line.split_once(" => ").context("there is no result")?;
        let mut parts = given.split("; ");
        let instructions = parts.next().unwrap_or_default().split(" / ").collect();

        let mut constants = Vec::new();
        for row in parts {
            constants.extend(words(row)?.into_iter().map(Word::bits).chain([0; 4]).take(4));
        }
        constants.resize(16, 0);

        let result = |text: &'static str| {
            let (name, values) = text.split_once(' ').context("a result has no words")?;
            Ok((name, words(values)?))
        };
        let results = results.split("; ").map(result).collect::<Result<_>>()?;
        Ok(Self {
            line,
            instructions,
            constants,
            results,
        })
    }
}

impl Dialect {
    fn cases(&self) -> Vec<Case> {
        let lines = self
            .cases
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines.map(|line| Case::parse(line).expect(line)).collect()
    }

    /// The first word of every instruction of every case.
    fn mnemonics(&self) -> BTreeSet<&'static str> {
        let instructions = self.cases().into_iter().flat_map(|case| case.instructions);
        instructions
            .filter_map(|instruction| instruction.split(' ').next())
            .collect()
    }

    fn shader(&self, case: &Case) -> String {
        let mut code = String::new();
        for piece in
            (case.instructions.join("\n") + "\n").split_inclusive(|c: char| !c.is_alphanumeric() && c != '_')
        {
            let (word, after) = piece.split_at(piece.len() - 1);
            match "ABCDRSQPV".find(word).filter(|_| word.len() == 1) {
                Some(at) => code.extend([
                    self.registers[at],
                    if after == "." { "" } else { self.all_lanes },
                    after,
                ]),
                None => code.push_str(piece),
            }
        }
        format!("{}\n{code}{}", self.head, self.tail)
    }

    fn judge(&self, case: &Case, translation: &Translation) -> Result<()> {
        let has_memory = case.results.iter().any(|(name, _)| !matches!(*name, "R" | "S"));
        let side = if has_memory { 1 } else { 2 };
        let corners =
            [[0, 0], [side, 0], [0, side], [side, side]].map(|[x, y]| [x as f32, y as f32, 0.0, 0.0]);
        let job = resources().resource("b0", case.constants.clone());
        let job = job
            .input(self.varyings[0], corners)
            .target([side, side])
            .subgroup_size(4);

        let outcome = Shader::translated(&translation.spirv, &translation.interface)?.run(&job)?;
        if let Some(report) = outcome.errors().next() {
            bail!("{}", report.message);
        }

        for (name, expected) in &case.results {
            let last_pixel = |key| outcome.output(key)?.get::<u32>((side * side - 1) as usize);
            let found = match *name {
                "R" => last_pixel(self.varyings[1]),
                "S" => last_pixel(self.varyings[2]),
                resource => outcome.resource(resource).map(|written| written.to_vec()),
            };
            let found = found.with_context(|| format!("there is no {name}"))?;
            let is_right = expected.len() <= found.len()
                && expected.iter().zip(&found).all(|(word, &found)| word.is(found));
            ensure!(is_right, "{name} is {found:x?}");
        }
        Ok(())
    }

    /// Runs every case on Vulkan, and on wgpu in both its languages unless it is refused there by name.
    fn check(&self) {
        let mut faults = Vec::new();
        let mut run_on_wgpu = 0;
        let cases = self.cases();
        let for_wgpu = Options {
            native_wgsl: true,
            ..Options::new(Target::Wgpu)
        };
        for case in &cases {
            let shader = self.shader(case).into_bytes();
            let ways = [
                ("Vulkan", vsir::translate(&shader, &Options::default())),
                ("wgpu", vsir::translate(&shader, &for_wgpu)),
                (
                    "WGSL",
                    vsir::translate_to_wgsl(&shader, &for_wgpu).map(|source| as_spirv(&source)),
                ),
            ];
            for (way, translation) in ways {
                let result = match translation.as_ref().map_err(vsir::Error::kind) {
                    Err(ErrorKind::NotOnTarget { .. } | ErrorKind::NeedsOption { .. }) if way != "Vulkan" => {
                        continue;
                    }
                    Err(fault) => Err(anyhow!("{fault}")),
                    Ok(translation) => self.judge(case, translation),
                };
                run_on_wgpu += usize::from(way != "Vulkan");
                faults.extend(
                    result
                        .err()
                        .map(|fault| format!("{}\n    {way}: {fault}", case.line)),
                );
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        assert!(
            run_on_wgpu > cases.len(),
            "wgpu takes only {run_on_wgpu} of twice {} cases",
            cases.len()
        );
    }
}

/// A square image whose red channel is `red(plane, x, y)`. A plane is a level, a sample or a face, in the data's order.
fn image(sides: &[u32], layers: u32, red: impl Fn(u32, u32, u32) -> u32) -> Resource {
    let mut texels = Vec::new();
    for (plane, &side) in (0..).zip(sides) {
        for at in 0..side * side {
            texels.extend([0, 1000, 2000, 3000].map(|more| (red(plane, at % side, at / side) + more) as f32));
        }
    }
    Resource::image(ImageFormat::RGBA32F, [sides[0], sides[0], layers], texels)
}

fn resources() -> Job {
    let numbered = |plane, x, y| 100 * plane + 10 * y + x;
    let mut texture = image(&[4, 2, 1], 1, numbered);
    texture.levels = Some(3);
    let mut multisampled = image(&[2; 4], 1, numbered);
    multisampled.samples = Some(4);
    let mut cubes = image([[2; 12], [1; 12]].as_flattened(), 12, |plane, _, _| {
        100 * (plane / 12) + plane % 12
    });
    cubes.levels = Some(2);

    let mut job = Job::new()
        .resource("t0", texture)
        .resource("t1", multisampled)
        .resource("t2", cubes)
        .resource(
            "u1",
            Resource::image(ImageFormat::R32F, [2, 1, 1], [5.0_f32, 6.0]),
        );
    for key in ["s0", "s1", "s2"] {
        job = job.resource(key, Sampler::nearest());
    }
    for key in ["u0", "u2", "counter2", "u32"] {
        job = job.resource(key, [12, -5, 3, 4].map(i32::cast_unsigned));
    }
    job
}

#[test]
fn sm4_gives_the_specified_values() {
    SM4.check();
}

#[test]
fn every_sm4_opcode_that_has_a_destination_has_a_case() {
    let covered = SM4.mnemonics();
    let computing = dxcontainer::sm4::Opcode::ALL
        .iter()
        .filter(|it| !it.is_declaration() && !it.destinations().is_empty());
    let missing: Vec<_> = computing
        .map(|opcode| opcode.mnemonic())
        .filter(|name| !covered.contains(name))
        .collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
#[cfg(feature = "tgsi")]
fn tgsi_gives_the_specified_values() {
    TGSI.check();
}

#[test]
#[cfg(feature = "tgsi")]
fn every_tgsi_opcode_that_has_a_destination_has_a_case_or_is_refused() {
    let covered = TGSI.mnemonics();
    let computing = tgsi::Opcode::KNOWN
        .iter()
        .filter_map(|opcode| opcode.info())
        .filter(|info| !info.dst.is_empty());
    let missing: Vec<_> = computing
        .map(|info| info.name)
        .filter(|name| !covered.contains(name))
        .collect();
    assert_eq!(
        missing,
        [
            "FBFETCH",
            "SAMPLE_POS",
            "IMG2HND",
            "SAMP2HND",
            "ATOMINC_WRAP",
            "ATOMDEC_WRAP"
        ]
    );
}
