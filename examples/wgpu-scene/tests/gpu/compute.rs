//! Runs one workgroup of a compute shader.

use vsir::Translation;
use wgpu::BufferUsages;
use wgpu_scene::{
    gpu::Gpu,
    layout::{Layout, Slot},
    render::Language,
};

use crate::GPU;

pub fn pipeline(gpu: &Gpu, shader: &Translation, language: Language) -> (wgpu::ComputePipeline, Layout) {
    let layout = Layout::new(&gpu.device, &[&shader.interface]).unwrap();
    let pipeline = gpu
        .device
        .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout.pipeline),
            module: &gpu.module(language(shader).unwrap()),
            entry_point: Some(&shader.interface.entry_point),
            compilation_options: Default::default(),
            cache: None,
        });
    (pipeline, layout)
}

pub fn dispatch<'r>(
    shader: &Translation,
    language: Language,
    find: impl Fn(&Slot) -> Option<wgpu::BindingResource<'r>>,
) {
    let (pipeline, layout) = pipeline(&GPU, shader, language);
    let groups = layout.bind(&GPU.device, find).unwrap();
    GPU.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        (0..)
            .zip(&groups)
            .for_each(|(set, group)| pass.set_bind_group(set, group, &[]));
        pass.dispatch_workgroups(1, 1, 1);
    });
}

pub fn storage(words: &[u32]) -> wgpu::Buffer {
    GPU.buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC, words)
}
