//! The constants, inputs, textures and driver values that every case runs with.

use spirv_run::{Compare, Job, Outcome, Resource, Sampler, Shader};
use vsir::{
    Options, Target,
    shader_common::{Binding, Dimension, DriverValueKind, ImageFormat, Interface, RegisterClass},
};

pub const INF: f32 = f32::INFINITY;

/// `c0` to `c3`. From there on, `cN` is (N, 0, 1, 2).
const FLOATS: [[f32; 4]; 4] = [
    [1.0, 2.0, 3.0, 4.0],
    [0.5, -0.25, 8.0, -2.0],
    [0.0, INF, f32::NAN, -0.0],
    [0.25, 0.5, 0.75, 1.0],
];
const INTEGERS: [[i32; 4]; 3] = [[3, 4, 2, 0], [300, 0, 0, 0], [-1, 0, 0, 0]];
const BOOLEANS: [u32; 8] = [7, 0, 0, 0, 0, 1, 0, 0];

const INPUTS: [(&str, [f32; 4]); 9] = [
    ("POSITION0", [0.5, -0.5, 0.25, 2.0]),
    ("NORMAL0", [5.0, 6.0, 7.0, 8.0]),
    ("COLOR0", [0.25, 0.5, 0.75, 1.0]),
    ("COLOR1", [1.0, 0.0, 0.5, 0.25]),
    ("FOG0", [0.25, 0.0, 0.0, 0.0]),
    ("TEXCOORD0", [0.375, 0.625, 0.5, 2.0]),
    ("TEXCOORD1", [0.0, 1.0, 0.0, -3.0]),
    ("TEXCOORD2", [1.0, 0.0, 0.0, -1.0]),
    ("TEXCOORD3", [0.0, 0.0, 2.0, 0.5]),
];

/// The driver values that a case sets. Others are 0, and each slot has the same.
pub type State<'a> = &'a [(DriverValueKind, &'a [f32])];

const BUMP_MAP: State<'_> = &[
    (DriverValueKind::BumpMatrix, &[0.0, -1.0, 1.0, -0.4]),
    (DriverValueKind::BumpLuminance, &[0.5, 0.25]),
];

/// A 2D texel is (u, v, 0.5, 0.875) at its centre, and the later levels are all 1 and all 2. A cube's texel is its
/// face's number and a volume's its slice's. A depth is 0.5.
fn texture(binding: &Binding) -> Resource {
    let numbered = |count: u32| {
        let texels: Vec<f32> = (0..count).flat_map(|number| [number as f32; 4]).collect();
        Resource::image(ImageFormat::RGBA32F, [1, 1, count], texels)
    };
    match binding.dimension {
        _ if binding.comparison == Some(true) => Resource::image(ImageFormat::R32F, [1, 1, 1], [0.5_f32]),
        Some(Dimension::Cube) => numbered(6),
        Some(Dimension::D3) => numbered(4),
        _ => {
            let centre = |index: u8| (f32::from(index) + 0.5) / 4.0;
            let first = (0..16).flat_map(|at| [centre(at % 4), centre(at / 4), 0.5, 0.875]);
            let texels: Vec<f32> = first.chain([1.0; 16]).chain([2.0; 4]).collect();
            Resource::image(ImageFormat::RGBA32F, [4, 4, 1], texels).levels(3_u32)
        }
    }
}

fn driver_words(interface: &Interface, state: State<'_>) -> Vec<u32> {
    let mut words = vec![0; 64];
    for value in &interface.driver_values {
        let given = state.iter().chain(BUMP_MAP).find(|(kind, _)| *kind == value.name);
        for (word, &number) in words[value.offset as usize / 4..]
            .iter_mut()
            .zip(given.map_or(&[][..], |it| it.1))
        {
            *word = if value.name.scalar().is_float() {
                number.to_bits()
            } else {
                number as u32
            };
        }
    }
    words
}

pub fn job(interface: &Interface, state: State<'_>) -> Job {
    let mut job = Job::new();
    for binding in interface.bindings.iter().filter(|binding| binding.used) {
        let register = binding.register.unwrap();
        let row = |number: u64| {
            FLOATS
                .get(number as usize)
                .copied()
                .unwrap_or([number as f32, 0.0, 1.0, 2.0])
        };
        let resource: Resource = match (register.class, register.index) {
            (RegisterClass::ConstantBuffer, 0) => (0..binding.size.unwrap() / 16)
                .flat_map(row)
                .collect::<Vec<_>>()
                .into(),
            (RegisterClass::ConstantBuffer, 1) => INTEGERS.into(),
            (RegisterClass::ConstantBuffer, _) => BOOLEANS.into(),
            (RegisterClass::Sampler, _) => Sampler {
                compare: Compare::LessEqual,
                ..Sampler::nearest()
            }
            .into(),
            (RegisterClass::Driver, _) => driver_words(interface, state).into(),
            _ => texture(binding),
        };
        job = job.resource(register.to_string(), resource);
    }
    for input in interface.inputs.iter().filter(|input| input.location.is_some()) {
        let name = format!(
            "{}{}",
            input.semantic.as_ref().unwrap(),
            input.semantic_index.unwrap()
        );
        let (_, value) = INPUTS.iter().find(|(known, _)| *known == name).unwrap();
        job = job.input(name, *value);
    }
    job
}

/// Runs a shader with changes to its job.
#[track_caller]
pub fn run_job(text: &str, options: &Options, state: State<'_>, change: impl Fn(Job) -> Job) -> Outcome {
    let translation = crate::translate(text, options);
    let shader = Shader::translated(&translation.spirv, &translation.interface).unwrap();
    let outcome = shader
        .run(&change(job(&translation.interface, state)))
        .unwrap_or_else(|error| panic!("{text}: {error}"));
    let errors: Vec<String> = outcome.errors().map(ToString::to_string).collect();
    assert!(errors.is_empty(), "{text}: {errors:?}");
    outcome
}

/// An output of the first vertex or pixel. It is empty if the pixel was discarded.
#[track_caller]
pub fn run(text: &str, options: &Options, state: State<'_>, output: &str) -> Vec<f32> {
    let outcome = run_job(text, options, state, |job| job);
    let found = outcome
        .output(output)
        .unwrap_or_else(|| panic!("{text}: there is no {output}"));
    found.get(0).unwrap_or_default()
}

#[track_caller]
pub fn assert_near(found: &[f32], expected: &[f32], case: &str) {
    let is_near = |(a, b): (&f32, &f32)| a == b || (a - b).abs() < 1e-4 || a.is_nan() && b.is_nan();
    let is_right = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(is_right, "{case}: {found:?} is not {expected:?}");
}

/// A whole shader around code that leaves its result in `r0`, and the output that gets it. Subroutines follow a `|`.
pub fn whole(code: &str) -> (String, &'static str) {
    let (main, subroutines) = code.split_once('|').unwrap_or((code, ""));
    let (end, output) = match &code[..4] {
        "ps_1" => ("", "COLOR0"),
        "ps_2" | "ps_3" => ("mov oC0, r0", "COLOR0"),
        "vs_3" => ("dcl_texcoord7 o7 mov o7, r0", "TEXCOORD7"),
        _ => ("mov oT7, r0", "TEXCOORD7"),
    };
    (format!("{main} {end} {subroutines}"), output)
}

/// Asserts what some code leaves in `r0`, for Vulkan and for wgpu.
#[track_caller]
pub fn check(code: &str, options: &Options, expected: &[f32]) {
    let (text, output) = whole(code);
    for target in [Target::Vulkan11, Target::Wgpu] {
        assert_near(
            &run(
                &text,
                &Options {
                    target,
                    ..options.clone()
                },
                &[],
                output,
            ),
            expected,
            code,
        );
    }
}
