//! wgpu builds a pipeline around every real shader that translates, from its `Interface` alone.

use std::{collections::BTreeMap, fs, path::Path};

use vsir::{
    Options, Target, Translation,
    shader_common::{BindingKind, Interface, ScalarType, Stage},
};
use wgpu::TextureFormat;
use wgpu_scene::{
    gpu::Gpu,
    layout::{Layout, VertexLayout},
    render::Shaders,
};

use crate::{compute, translate};

#[test]
#[ignore = "needs the corpus beside the repository"]
fn every_translation_gives_a_pipeline() {
    let gpu = Gpu::open_with(|adapter| wgpu::DeviceDescriptor {
        required_features: adapter.features() - wgpu::Features::all_experimental_mask(),
        required_limits: adapter.limits(),
        ..Default::default()
    })
    .unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/dxbc/dxbc");
    let options = Options {
        ignore_checksum: true,
        ..Options::new(Target::Wgpu)
    };
    let (mut built, mut failures) = (BTreeMap::<String, u32>::new(), Vec::new());
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "dxbc") {
            continue;
        }
        // Whether a refusal is right is for `cargo xtask conform` to judge.
        let Ok(shader) = vsir::translate(&fs::read(&path).unwrap(), &options) else {
            continue;
        };
        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let what = if is_for_the_driver(&shader.interface) {
            build_pipeline(&gpu, &shader);
            format!("{} pipelines", shader.interface.stage)
        } else {
            gpu.module(Shaders::as_spirv(&shader).unwrap());
            Layout::new(&gpu.device, &[&shader.interface]).unwrap();
            "modules and layouts only".to_owned()
        };
        match pollster::block_on(scope.pop()) {
            None => *built.entry(what).or_default() += 1,
            Some(error) => failures.push(format!("{}: {error}", path.file_name().unwrap().display())),
        }
    }
    println!("built: {built:?}");
    assert!(
        failures.is_empty() && !built.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

/// Class linkage binds every constant buffer slot, and lavapipe 22.3 can crash on such a pipeline.
fn is_for_the_driver(interface: &Interface) -> bool {
    let uniform = interface
        .bindings
        .iter()
        .filter(|it| it.used && it.kind == BindingKind::UniformBuffer);
    uniform.count() < 15
}

fn build_pipeline(gpu: &Gpu, shader: &Translation) {
    match shader.interface.stage {
        Stage::Compute => drop(compute::pipeline(gpu, shader, Shaders::as_spirv)),
        // Linking gives even an empty vertex shader the outputs that the pixel shader needs.
        Stage::Pixel => render_pipeline(
            gpu,
            &translate("vs_4_0\nret", Some(&shader.interface)),
            Some(shader),
        ),
        _ => render_pipeline(gpu, shader, None),
    }
}

fn render_pipeline(gpu: &Gpu, vertex: &Translation, pixel: Option<&Translation>) {
    let stages: Vec<_> = [Some(vertex), pixel]
        .iter()
        .flatten()
        .map(|stage| &stage.interface)
        .collect();
    let module = |shader| gpu.module(Shaders::as_spirv(shader).unwrap());
    let fragment = pixel.map(|pixel| (module(pixel), targets(&pixel.interface)));
    drop(
        gpu.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&Layout::new(&gpu.device, &stages).unwrap().pipeline),
                vertex: wgpu::VertexState {
                    module: &module(vertex),
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[VertexLayout::new(&vertex.interface).unwrap().buffer()],
                },
                fragment: fragment.as_ref().map(|(module, targets)| wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets,
                }),
                primitive: Default::default(),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: TextureFormat::Depth32Float,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            }),
    );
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
