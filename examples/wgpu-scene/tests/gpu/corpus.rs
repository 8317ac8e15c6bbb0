//! wgpu builds a pipeline around every real shader that translates, on a device that has only what it asks for.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
};

use shaderlith_wgpu::{
    Options, Shaders,
    shader_common::{BindingKind, Interface, ScalarType, Stage},
};
use wgpu::TextureFormat;
use wgpu_scene::gpu::Gpu;

#[test]
#[ignore = "needs the corpus beside the repository"]
fn every_translation_gives_a_pipeline() {
    let mut devices = HashMap::new();
    let mut outcomes = BTreeMap::<String, u32>::new();
    let mut failures = Vec::new();
    for path in shader_files() {
        // Whether a refusal is right is for `cargo xtask conform` to judge.
        let Some(shaders) = completed(&fs::read(&path).unwrap()) else {
            continue;
        };
        let interface = &shaders.stages().last().unwrap().interface;

        let needs = (shaders.features(), shaders.limits());
        let gpu = devices
            .entry(needs)
            .or_insert_with(|| Gpu::open_with(|_| shaders.device_descriptor()));
        let Ok(gpu) = gpu else {
            *outcomes
                .entry("left out: the adapter has too little".to_owned())
                .or_default() += 1;
            continue;
        };

        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let what = build(gpu, &shaders, interface);
        match pollster::block_on(scope.pop()) {
            None => *outcomes.entry(what).or_default() += 1,
            Some(error) => failures.push(format!("{}: {error}", path.file_name().unwrap().display())),
        }
    }
    println!("{outcomes:#?}");
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
    assert!(outcomes.contains_key("pixel pipelines"));
}

fn shader_files() -> Vec<PathBuf> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    let entries =
        ["dxbc/dxbc", "dxil/dxil", "d3d9/shaders"].map(|folder| fs::read_dir(corpus.join(folder)).unwrap());
    let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension != "asm" && extension != "txt")
        })
        .collect()
}

/// A pixel shader gets an empty vertex shader, which linking gives the outputs that it needs.
fn completed(bytes: &[u8]) -> Option<Shaders> {
    let options = Options {
        ignore_checksum: true,
        native_wgsl: true,
        ..Options::default()
    };
    let alone = vsir::translate_to_wgsl(bytes, &options).ok()?;
    Some(match alone.interface.stage {
        Stage::Pixel => Shaders::render(b"vs_4_0\nret", bytes, &options).unwrap(),
        _ => Shaders::from_sources(vec![alone]),
    })
}

fn build(gpu: &Gpu, shaders: &Shaders, last: &Interface) -> String {
    let program = shaders.load(&gpu.device).unwrap();

    // Class linkage binds every constant buffer slot, and lavapipe 22.3 can crash on such a pipeline.
    let uniforms = last
        .bindings
        .iter()
        .filter(|it| it.used && it.kind == BindingKind::UniformBuffer);
    if uniforms.count() >= 15 {
        return "modules and layouts only".to_owned();
    }

    if last.stage == Stage::Compute {
        program.compute_pipeline().unwrap();
    } else {
        let buffers = [program.vertex_layout().buffer()];
        let targets = if last.stage == Stage::Pixel {
            targets(last)
        } else {
            Vec::new()
        };
        let mut descriptor = program.render_descriptor(&buffers, &targets).unwrap();
        descriptor.depth_stencil = Some(wgpu::DepthStencilState {
            format: TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        });
        drop(gpu.device.create_render_pipeline(&descriptor));
    }
    format!("{} pipelines", last.stage)
}

fn targets(pixel: &Interface) -> Vec<Option<wgpu::ColorTargetState>> {
    let mut targets = Vec::new();
    for output in &pixel.outputs {
        let Some(location) = output.location.map(|location| location as usize) else {
            continue;
        };
        let format = match output.scalar {
            ScalarType::U32 => TextureFormat::R32Uint,
            ScalarType::I32 => TextureFormat::R32Sint,
            _ => TextureFormat::R32Float,
        };
        targets.resize(targets.len().max(location + 1), None);
        targets[location] = Some(format.into());
    }
    targets
}
