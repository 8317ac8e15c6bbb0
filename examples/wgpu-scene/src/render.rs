//! Translates the shaders, builds pipelines from their interfaces, and draws: first the sun's shadow map, then
//! the picture. No set, binding, location or binding type is written here.

use anyhow::Result;
use glam::Mat4;
use vsir::{
    Options, Target, Translation,
    shader_common::{RegisterClass, Stage},
};
use wgpu::{BindingResource, BufferUsages, TextureFormat, util::TextureBlitterBuilder};

use crate::{
    gpu::Gpu,
    layout::{Layout, VertexLayout},
    patterns::{self, Pattern},
    scene::{self, HEIGHT, Triangle, WIDTH},
};

const COLOUR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SHADOW_MAP_SIZE: u32 = 4096;

/// How a translation is handed to wgpu.
pub type Language = fn(&Translation) -> Result<wgpu::ShaderSource<'_>>;

pub struct Shaders {
    pub vertex: Translation,
    pub pixel: Translation,
}

impl Shaders {
    /// The pixel shader comes first, since the vertex shader's outputs are made to match its inputs.
    /// Compiled `.cso` files go in just as this assembly does.
    pub fn translate() -> Result<Self> {
        let mut options = Options::new(Target::Wgpu);
        let pixel = vsir::translate(include_bytes!("../shaders/scene.ps.asm"), &options)?;
        options.next_stage = Some(pixel.interface.clone());
        let vertex = vsir::translate(include_bytes!("../shaders/scene.vs.asm"), &options)?;
        Ok(Self { vertex, pixel })
    }

    pub fn as_spirv(translation: &Translation) -> Result<wgpu::ShaderSource<'_>> {
        Ok(wgpu::ShaderSource::SpirV(translation.spirv.as_slice().into()))
    }

    /// For browsers.
    pub fn as_wgsl(translation: &Translation) -> Result<wgpu::ShaderSource<'_>> {
        Ok(wgpu::ShaderSource::Wgsl(translation.to_wgsl()?.into()))
    }
}

/// A pipeline, and the layout to bind its resources through.
struct Pass {
    pipeline: wgpu::RenderPipeline,
    layout: Layout,
}

impl Pass {
    /// Without a pixel shader it draws depths alone.
    fn new(gpu: &Gpu, vertex: &Translation, pixel: Option<&Translation>, language: Language) -> Result<Self> {
        let stages: Vec<_> = [Some(vertex), pixel]
            .iter()
            .flatten()
            .map(|stage| &stage.interface)
            .collect();
        let layout = Layout::new(&gpu.device, &stages)?;
        let pixel_module = pixel.map(language).transpose()?.map(|source| gpu.module(source));
        let targets = [Some(COLOUR.into())];
        let pipeline = gpu
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&layout.pipeline),
                vertex: wgpu::VertexState {
                    module: &gpu.module(language(vertex)?),
                    entry_point: Some(&vertex.interface.entry_point),
                    compilation_options: Default::default(),
                    buffers: &[VertexLayout::new(&vertex.interface)?.buffer()],
                },
                fragment: pixel
                    .zip(pixel_module.as_ref())
                    .map(|(pixel, module)| wgpu::FragmentState {
                        module,
                        entry_point: Some(&pixel.interface.entry_point),
                        compilation_options: Default::default(),
                        targets: &targets,
                    }),
                // Direct3D's defaults. Nothing is flipped, since wgpu has the same clip space.
                primitive: wgpu::PrimitiveState {
                    front_face: wgpu::FrontFace::Cw,
                    cull_mode: Some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
        Ok(Self { pipeline, layout })
    }
}

pub struct Renderer<'g> {
    gpu: &'g Gpu,
    shadows: Pass,
    picture: Pass,
    vertices: wgpu::Buffer,
    vertex_count: u32,
}

impl<'g> Renderer<'g> {
    pub fn new(gpu: &'g Gpu, shaders: &Shaders, language: Language) -> Result<Self> {
        let vertices: Vec<_> = scene::triangles().iter().flat_map(Triangle::vertices).collect();
        Ok(Self {
            gpu,
            shadows: Pass::new(gpu, &shaders.vertex, None, language)?,
            picture: Pass::new(gpu, &shaders.vertex, Some(&shaders.pixel), language)?,
            vertices: gpu.buffer(BufferUsages::VERTEX, &vertices),
            vertex_count: vertices.len().try_into()?,
        })
    }

    /// The picture in sRGB, row by row from the top.
    pub fn draw(&self) -> Result<Vec<[u8; 4]>> {
        let gpu = self.gpu;
        let shadow_map = gpu.texture([SHADOW_MAP_SIZE, SHADOW_MAP_SIZE, 1], DEPTH, 1);
        let view = self.view(scene::sun_camera());
        let groups = self
            .shadows
            .layout
            .bind(&gpu.device, |_| Some(view.as_entire_binding()))?;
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

    /// Binds by stage and register, as a Direct3D 11 program does.
    fn bind_picture(&self, shadow_map: &wgpu::TextureView) -> Result<Vec<wgpu::BindGroup>> {
        use RegisterClass::{ConstantBuffer, Sampler, ShaderResource};
        let device = &self.gpu.device;
        let (view, lights, patterns) = (self.view(scene::camera()), self.lights(), self.patterns());
        let repeating = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            ..Default::default()
        });
        let comparing = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        self.picture.layout.bind(device, |slot| {
            match (slot.stage, slot.register.class, slot.register.index) {
                (Stage::Vertex, ConstantBuffer, 0) => Some(view.as_entire_binding()),
                (Stage::Pixel, ConstantBuffer, 0) => Some(lights.as_entire_binding()),
                (Stage::Pixel, ShaderResource, 0) => Some(BindingResource::TextureView(&patterns)),
                (Stage::Pixel, ShaderResource, 1) => Some(BindingResource::TextureView(shadow_map)),
                (Stage::Pixel, Sampler, 0) => Some(BindingResource::Sampler(&repeating)),
                (Stage::Pixel, Sampler, 1) => Some(BindingResource::Sampler(&comparing)),
                _ => None,
            }
        })
    }

    fn run(
        &self,
        pass: &Pass,
        groups: &[wgpu::BindGroup],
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
            (0..)
                .zip(groups)
                .for_each(|(set, group)| commands.set_bind_group(set, group, &[]));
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
