//! Runs one workgroup of a compute shader.

use shaderlith_wgpu::{BindGroups, Bindings, Layout, Options, Program, Shaders, Slot};
use vsir::Target;
use wgpu::BufferUsages;

use crate::GPU;

/// How a shader is handed to wgpu.
#[derive(Clone, Copy, Debug)]
pub enum Language {
    Wgsl,
    Spirv,
}

pub fn load(source: &str) -> Program {
    let shaders = Shaders::compute(source.as_bytes(), &Options::default()).unwrap();
    shaders.load(&GPU.device).unwrap()
}

pub fn run(program: &Program, bindings: Bindings<'_>) {
    dispatch(&program.compute_pipeline().unwrap(), &bindings.finish().unwrap());
}

/// Goes through the layout alone, as a program does that has its own modules.
pub fn run_as<'r>(
    language: Language,
    source: &str,
    options: &Options,
    find: impl Fn(&Slot) -> Option<wgpu::BindingResource<'r>>,
) {
    let options = Options {
        target: Target::Wgpu,
        ..options.clone()
    };
    let (code, interface) = match language {
        Language::Wgsl => {
            let shader = vsir::translate_to_wgsl(source.as_bytes(), &options).unwrap();
            (wgpu::ShaderSource::Wgsl(shader.text.into()), shader.interface)
        }
        Language::Spirv => {
            let shader = vsir::translate(source.as_bytes(), &options).unwrap();
            (wgpu::ShaderSource::SpirV(shader.spirv.into()), shader.interface)
        }
    };

    let layout = Layout::new(&GPU.device, &[&interface]).unwrap();
    let pipeline = GPU
        .device
        .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout.pipeline),
            module: &GPU.module(code),
            entry_point: Some(&interface.entry_point),
            compilation_options: Default::default(),
            cache: None,
        });
    dispatch(&pipeline, &BindGroups(layout.bind(&GPU.device, find).unwrap()));
}

fn dispatch(pipeline: &wgpu::ComputePipeline, groups: &BindGroups) {
    GPU.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        groups.set_for_dispatches(&mut pass);
        pass.dispatch_workgroups(1, 1, 1);
    });
}

pub fn storage(words: &[u32]) -> wgpu::Buffer {
    GPU.buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC, words)
}
