//! Draws with a pair of shaders into a small target.

use shaderlith_wgpu::{Bindings, Program};

use crate::GPU;

pub struct Draw<'a> {
    pub program: &'a Program,
    pub size: [u32; 2],
    pub samples: u32,
    pub topology: wgpu::PrimitiveTopology,
}

impl Draw<'_> {
    /// Gives the pixels from the top left on. They start as 0.
    pub fn run(&self, bindings: Bindings<'_>, draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> Vec<[u8; 4]> {
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let buffers = [self.program.vertex_layout().buffer()];
        let targets = [Some(format.into())];
        let mut descriptor = self.program.render_descriptor(&buffers, &targets).unwrap();
        descriptor.primitive.topology = self.topology;
        descriptor.multisample.count = self.samples;
        let pipeline = GPU.device.create_render_pipeline(&descriptor);

        let groups = bindings.finish().unwrap();
        let target = |samples| GPU.texture([self.size[0], self.size[1], 1], format, samples);
        let view = target(self.samples);
        let resolved = (self.samples > 1).then(|| target(1));
        GPU.draw_to(&view, resolved.as_ref(), |pass| {
            pass.set_pipeline(&pipeline);
            groups.set_for_draws(pass);
            draw(pass);
        });
        GPU.read_texture(resolved.unwrap_or(view).texture()).unwrap()
    }
}
