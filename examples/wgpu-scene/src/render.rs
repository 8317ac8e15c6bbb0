//! Translates the shaders, builds pipelines from their interfaces, and draws: first the sun's shadow map, then
//! the picture. No set, binding, location or binding type is written here.

use anyhow::Result;
use glam::Mat4;
use shaderlith_wgpu::{
    BindGroups, Options, Program, Shaders,
    shader_common::{Register, RegisterClass, Stage},
};
use wgpu::{BufferUsages, TextureFormat, util::TextureBlitterBuilder};

use crate::{
    gpu::Gpu,
    patterns::{self, Pattern},
    scene::{self, HEIGHT, Triangle, WIDTH},
};

const COLOUR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SHADOW_MAP_SIZE: u32 = 4096;

// Compiled `.cso` files go in just as this assembly does.
const VERTEX_SHADER: &[u8] = include_bytes!("../shaders/scene.vs.asm");
const PIXEL_SHADER: &[u8] = include_bytes!("../shaders/scene.ps.asm");

/// A pipeline, and the program to bind its resources through.
struct Pass {
    pipeline: wgpu::RenderPipeline,
    program: Program,
}

impl Pass {
    fn new(gpu: &Gpu, shaders: &Shaders) -> Result<Self> {
        let program = shaders.load(&gpu.device)?;
        let buffers = [program.vertex_layout().buffer()];
        let targets = [Some(COLOUR.into())];

        // Direct3D's default state. Nothing is flipped, since wgpu has the same clip space.
        let mut descriptor = program.render_descriptor(&buffers, &targets)?;
        descriptor.primitive.cull_mode = Some(wgpu::Face::Back);
        descriptor.depth_stencil = Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        });
        let pipeline = gpu.device.create_render_pipeline(&descriptor);
        Ok(Self { pipeline, program })
    }
}

/// A register of one stage, as a Direct3D 11 program binds to it.
fn register(stage: Stage, class: RegisterClass, index: u32) -> (Stage, Register) {
    (stage, Register::new(class, index))
}

pub struct Renderer<'g> {
    gpu: &'g Gpu,
    shadows: Pass,
    picture: Pass,
    vertices: wgpu::Buffer,
    vertex_count: u32,
}

impl<'g> Renderer<'g> {
    pub fn new(gpu: &'g Gpu) -> Result<Self> {
        let options = Options::default();
        let vertices: Vec<_> = scene::triangles().iter().flat_map(Triangle::vertices).collect();
        Ok(Self {
            gpu,
            shadows: Pass::new(gpu, &Shaders::depth_only(VERTEX_SHADER, &options)?)?,
            picture: Pass::new(gpu, &Shaders::render(VERTEX_SHADER, PIXEL_SHADER, &options)?)?,
            vertices: gpu.buffer(BufferUsages::VERTEX, &vertices),
            vertex_count: vertices.len().try_into()?,
        })
    }

    /// The picture in sRGB, row by row from the top.
    pub fn draw(&self) -> Result<Vec<[u8; 4]>> {
        let gpu = self.gpu;
        let shadow_map = gpu.texture([SHADOW_MAP_SIZE, SHADOW_MAP_SIZE, 1], DEPTH, 1);
        let view = self.view(scene::sun_camera());
        let cb0 = register(Stage::Vertex, RegisterClass::ConstantBuffer, 0);
        let groups = self.shadows.program.bind().buffer(cb0, &view).finish()?;
        self.run(&self.shadows, &groups, &[], &shadow_map);

        // Drawn at twice the size and then shrunk, which smooths the edges of textures and shadows too.
        let [large, depths] =
            [COLOUR, DEPTH].map(|format| gpu.texture([2 * WIDTH, 2 * HEIGHT, 1], format, 1));
        let [r, g, b] = scene::HAZE_COLOUR.to_array().map(f64::from);
        let target = wgpu::RenderPassColorAttachment {
            view: &large,
            depth_slice: None,
            resolve_target: None,
            ops: cleared_to(wgpu::Color { r, g, b, a: 1.0 }),
        };
        self.run(
            &self.picture,
            &self.bind_picture(&shadow_map)?,
            &[Some(target)],
            &depths,
        );

        let picture = gpu.texture([WIDTH, HEIGHT, 1], COLOUR, 1);
        let shrinker = TextureBlitterBuilder::new(&gpu.device, COLOUR)
            .sample_type(wgpu::FilterMode::Linear)
            .build();
        gpu.submit(|encoder| shrinker.copy(&gpu.device, encoder, &large, &picture));
        gpu.read_texture(picture.texture())
    }

    fn bind_picture(&self, shadow_map: &wgpu::TextureView) -> Result<BindGroups> {
        use RegisterClass::{ConstantBuffer, Sampler, ShaderResource};
        let device = &self.gpu.device;
        let view = self.view(scene::camera());
        let lights = self.lights();
        let patterns = self.patterns();
        let repeating = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            ..Default::default()
        });
        let comparing = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });

        let bindings = self
            .picture
            .program
            .bind()
            .buffer(register(Stage::Vertex, ConstantBuffer, 0), &view)
            .buffer(register(Stage::Pixel, ConstantBuffer, 0), &lights)
            .texture(register(Stage::Pixel, ShaderResource, 0), &patterns)
            .texture(register(Stage::Pixel, ShaderResource, 1), shadow_map)
            .sampler(register(Stage::Pixel, Sampler, 0), &repeating)
            .sampler(register(Stage::Pixel, Sampler, 1), &comparing);
        Ok(bindings.finish()?)
    }

    fn run(
        &self,
        pass: &Pass,
        groups: &BindGroups,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
        depths: &wgpu::TextureView,
    ) {
        self.gpu.submit(|encoder| {
            let mut commands = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments,
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: depths,
                    depth_ops: Some(cleared_to(1.0)),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            commands.set_pipeline(&pass.pipeline);
            groups.set_for_draws(&mut commands);
            commands.set_vertex_buffer(0, self.vertices.slice(..));
            commands.draw(0..self.vertex_count, 0..1);
        });
    }

    /// The vertex shader's `cb0`.
    fn view(&self, camera: Mat4) -> wgpu::Buffer {
        let rows = [camera, scene::sun_camera()].map(|matrix| matrix.transpose().to_cols_array());
        self.gpu.buffer(BufferUsages::UNIFORM, &rows)
    }

    /// The pixel shader's `cb0`.
    fn lights(&self) -> wgpu::Buffer {
        let rows = [
            scene::to_sun().extend(0.0),
            scene::SUN_COLOUR.extend(0.0),
            scene::SKY_COLOUR.extend(0.0),
            scene::GLOW_COLOUR.extend(0.0),
            scene::HAZE_COLOUR.extend(scene::HAZE_DENSITY),
        ];
        self.gpu
            .buffer(BufferUsages::UNIFORM, &rows.map(|row| row.to_array()))
    }

    fn patterns(&self) -> wgpu::TextureView {
        let size = patterns::SIZE as u32;
        let view = self.gpu.texture(
            [size, size, Pattern::ALL.len() as u32],
            TextureFormat::Rgba8Unorm,
            1,
        );
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(size * 4),
            rows_per_image: Some(size),
        };
        let (texture, texels) = (view.texture(), Pattern::texels());
        self.gpu.queue.write_texture(
            texture.as_image_copy(),
            texels.as_flattened(),
            layout,
            texture.size(),
        );
        view
    }
}

fn cleared_to<V>(value: V) -> wgpu::Operations<V> {
    wgpu::Operations {
        load: wgpu::LoadOp::Clear(value),
        store: wgpu::StoreOp::Store,
    }
}
