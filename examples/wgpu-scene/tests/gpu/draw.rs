//! Draws with a pair of shaders into a small target.

use vsir::Translation;
use wgpu_scene::{
    layout::{Layout, Slot, VertexLayout},
    render::Shaders,
};

use crate::GPU;

pub struct Draw<'a> {
    pub vertex: &'a Translation,
    pub pixel: &'a Translation,
    pub size: [u32; 2],
    pub samples: u32,
    pub topology: wgpu::PrimitiveTopology,
}

impl Draw<'_> {
    /// Gives the pixels from the top left on. They start as 0.
    pub fn run<'r>(
        &self,
        find: impl Fn(&Slot) -> Option<wgpu::BindingResource<'r>>,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Vec<[u8; 4]> {
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let layout = Layout::new(&GPU.device, &[&self.vertex.interface, &self.pixel.interface]).unwrap();
        let pipeline = GPU
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&layout.pipeline),
                vertex: wgpu::VertexState {
                    module: &GPU.module(Shaders::as_spirv(self.vertex).unwrap()),
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[VertexLayout::new(&self.vertex.interface).unwrap().buffer()],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &GPU.module(Shaders::as_spirv(self.pixel).unwrap()),
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                primitive: wgpu::PrimitiveState {
                    topology: self.topology,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: wgpu::MultisampleState {
                    count: self.samples,
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            });
        let groups = layout.bind(&GPU.device, find).unwrap();
        let target = |samples| GPU.texture([self.size[0], self.size[1], 1], format, samples);
        let (view, resolved) = (target(self.samples), (self.samples > 1).then(|| target(1)));
        GPU.submit(|encoder| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &view,
                    depth_slice: None,
                    resolve_target: resolved.as_ref(),
                    ops: Default::default(),
                })],
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            (0..)
                .zip(&groups)
                .for_each(|(set, group)| pass.set_bind_group(set, group, &[]));
            draw(&mut pass);
        });
        GPU.read_texture(resolved.unwrap_or(view).texture()).unwrap()
    }
}
