//! Shaders on a device.

use vsir::{
    Source,
    shader_common::{Interface, Stage},
};

use crate::{Bindings, Error, Layout, Result, VertexLayout};

/// The modules and the layouts of one pipeline's stages.
#[derive(Debug)]
pub struct Program {
    device: wgpu::Device,
    stages: Vec<(wgpu::ShaderModule, Interface)>,
    layout: Layout,
    vertices: VertexLayout,
}

impl Program {
    pub(crate) fn new(device: &wgpu::Device, sources: &[Source], layout: Layout) -> Result<Self> {
        let module = |source: &Source| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(source.interface.stage.name()),
                source: wgpu::ShaderSource::Wgsl(source.text.as_str().into()),
            })
        };
        let stages = sources
            .iter()
            .map(|source| (module(source), source.interface.clone()))
            .collect();

        let vertex = sources
            .iter()
            .find(|source| source.interface.stage == Stage::Vertex);
        let vertices = vertex
            .map(|vertex| VertexLayout::new(&vertex.interface))
            .transpose()?;
        Ok(Self {
            device: device.clone(),
            stages,
            layout,
            vertices: vertices.unwrap_or_default(),
        })
    }

    /// The layouts of the pipeline and of its bind groups.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The vertex shader's inputs, packed into one buffer.
    pub fn vertex_layout(&self) -> &VertexLayout {
        &self.vertices
    }

    /// A stage's module.
    pub fn module(&self, stage: Stage) -> Result<&wgpu::ShaderModule> {
        let found = self.stages.iter().find(|(_, interface)| interface.stage == stage);
        found.map(|(module, _)| module).ok_or(Error::NoStage(stage))
    }

    /// A pipeline that draws triangles from one buffer of [`vertex_layout`](Self::vertex_layout), with no
    /// culling, depth test or multisampling. For any other state, change a
    /// [`render_descriptor`](Self::render_descriptor).
    pub fn render_pipeline(
        &self,
        targets: &[Option<wgpu::ColorTargetState>],
    ) -> Result<wgpu::RenderPipeline> {
        let buffers = [self.vertices.buffer()];
        Ok(self
            .device
            .create_render_pipeline(&self.render_descriptor(&buffers, targets)?))
    }

    /// A pipeline's description with the stages and the layout filled in. Front faces are clockwise, as in
    /// Direct3D; the rest has wgpu's defaults.
    pub fn render_descriptor<'a>(
        &'a self,
        buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
        targets: &'a [Option<wgpu::ColorTargetState>],
    ) -> Result<wgpu::RenderPipelineDescriptor<'a>> {
        let vertex = wgpu::VertexState {
            module: self.module(Stage::Vertex)?,
            entry_point: None,
            compilation_options: Default::default(),
            buffers,
        };
        let fragment = self.module(Stage::Pixel).ok().map(|module| wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        });
        Ok(wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.layout.pipeline),
            vertex,
            fragment,
            primitive: wgpu::PrimitiveState {
                front_face: wgpu::FrontFace::Cw,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    /// The compute shader's pipeline.
    pub fn compute_pipeline(&self) -> Result<wgpu::ComputePipeline> {
        Ok(self
            .device
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&self.layout.pipeline),
                module: self.module(Stage::Compute)?,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            }))
    }

    /// Starts a set of bind groups.
    pub fn bind(&self) -> Bindings<'_> {
        let interfaces = self.stages.iter().map(|(_, interface)| interface).collect();
        Bindings::new(&self.device, &self.layout, interfaces)
    }
}
