//! Translation for every target, and the printed forms of its steps.

use std::cell::RefCell;

use dxcontainer::rootsig::RootSignature;
use shader_common::text;
use vsir::{
    Bounds, D3d9Options, Options, SamplerChoice, Target, Translator,
    ir::{self, Dot, Program},
    pass::{flatten, flatten::Names},
};

use super::{LIMITS, must, ok, print, survives_serde};
use crate::Translated;

/// A shader in any format that a front end takes.
pub(super) fn source(bytes: &[u8], translated: &mut Vec<Translated>) {
    if let Some(program) = ok(vsir::lift(bytes, &options(bytes, Target::default()))) {
        must(ir::verify(&program), "verifying a lifted program");
        printed_forms(program);
    }
    for &target in Target::ALL {
        translate(bytes, options(bytes, target), translated);
    }
    languages(bytes, translated);
}

/// Runs `call` on a new translator and on one that was used before, which must agree.
fn both_ways<T: PartialEq>(
    options: &Options,
    call: impl Fn(&mut Translator) -> vsir::Result<T>,
) -> Option<T> {
    thread_local!(static WARM: RefCell<Option<Translator>> = const { RefCell::new(None) });
    // Taken out, so that one which has panicked is not used again.
    let mut warm = WARM.take().unwrap_or_else(|| Translator::new(Options::default()));
    warm.options_mut().clone_from(options);
    let result = ok(call(&mut Translator::new(options.clone())));
    assert!(
        call(&mut warm).ok() == result,
        "a translator that was used before gives another result"
    );
    WARM.set(Some(warm));
    result
}

pub(super) fn translate(bytes: &[u8], options: Options, translated: &mut Vec<Translated>) {
    if let Some(translation) = both_ways(&options, |translator| translator.translate(bytes)) {
        survives_serde(&translation.interface);
        translated.push(Translated::Spirv(options.target, translation.into()));
    }
}

/// The back ends that write text.
pub(crate) fn languages(bytes: &[u8], translated: &mut Vec<Translated>) {
    let options = options(bytes, Target::Wgpu);
    let wgsl = both_ways(&options, |translator| translator.translate_to_wgsl(bytes));
    translated.extend(wgsl.map(|source| Translated::Wgsl(source.text)));
    if let Some(hlsl) = both_ways(&options, |translator| translator.translate_to_hlsl(bytes)) {
        let count = |brace| hlsl.bytes().filter(|&byte| byte == brace).count();
        assert!(
            hlsl.is_ascii() && count(b'{') == count(b'}'),
            "a name has broken out of the HLSL"
        );
    }
}

pub(crate) fn vsir_text(bytes: &[u8], translated: &mut Vec<Translated>) {
    let Some(program) = ok(text::decode(bytes).parse::<Program>()) else {
        return;
    };
    for &target in Target::ALL {
        let options = options(bytes, target);
        let translation = ok(vsir::compile(program.clone(), &options));
        translated.extend(translation.map(|translation| Translated::Spirv(target, translation.into())));
    }
    let wgsl = ok(vsir::compile_to_wgsl(
        program.clone(),
        &options(bytes, Target::Wgpu),
    ));
    translated.extend(wgsl.map(|source| Translated::Wgsl(source.text)));
    if ok(ir::verify(&program)).is_some() {
        printed_forms(program);
    }
}

fn printed_forms(program: Program) {
    let text = program.to_string();
    let again: Program = must(text.parse(), "reading printed VSIR");
    assert!(again.to_string() == text, "printed VSIR reads as another program");
    if let Some(blocks) = ok(flatten(program, Names::Given, LIMITS)) {
        print(&blocks);
        print(Dot(&blocks));
    }
}

/// The defaults for half of all inputs, and for the rest switches that are drawn from the input's hash.
fn options(bytes: &[u8], target: Target) -> Options {
    let defaults = Options {
        ignore_checksum: true,
        // naga judges the WGSL, and it refuses what a browser needs for subgroups.
        native_wgsl: true,
        ..Options::new(target)
    };
    let mut random = fastrand::Rng::with_seed(crc32fast::hash(bytes).into());
    if random.bool() {
        return defaults;
    }
    Options {
        strip: random.bool(),
        block_names: random.bool(),
        bounds: Bounds::ALL[random.usize(..Bounds::ALL.len())],
        flip_y: random.bool(),
        rasterized: random.bool(),
        point_size: random.bool(),
        dual_source_blending: random.u8(..4) == 0,
        linked: random.bool(),
        runtime_formats: random.bool(),
        textures_as_buffers: random.bool(),
        d3d9: D3d9Options {
            zero_wins: random.bool(),
            samplers: vec![SamplerChoice {
                comparison: random.bool(),
                projected: random.bool(),
                ..Default::default()
            }],
            fog: random.bool(),
            alpha_test: random.bool(),
            clip_planes: random.u8(..64),
            half_pixel: random.bool(),
            flat_shading: random.bool(),
            point_sprite: random.u8(..4) == 0,
            ..Default::default()
        },
        root_signature: RootSignature::load(bytes)
            .ok()
            .filter(|_| bytes.starts_with(b"DXBC")),
        ..defaults
    }
}
