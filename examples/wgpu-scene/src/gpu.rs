//! A device without a window, and the way to and from its memory.

use anyhow::{Context, Result};
use bytemuck::Pod;
use wgpu::{BufferUsages, util::DeviceExt};

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// A device with no optional feature and the default limits, as on the web.
    pub fn open() -> Result<Self> {
        Self::open_with(|_| wgpu::DeviceDescriptor::default())
    }

    pub fn open_with(
        describe: impl FnOnce(&wgpu::Adapter) -> wgpu::DeviceDescriptor<'static>,
    ) -> Result<Self> {
        // Vulkan's debugging layers are off unless `WGPU_VALIDATION=1` asks. wgpu's own checks are always on.
        let flags = wgpu::InstanceFlags::empty().with_env();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .context("there is no Vulkan device; Mesa's lavapipe is one that needs no graphics card")?;
        let (device, queue) = pollster::block_on(adapter.request_device(&describe(&adapter)))?;
        Ok(Self { device, queue })
    }

    pub fn module(&self, source: wgpu::ShaderSource<'_>) -> wgpu::ShaderModule {
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    pub fn buffer<T: Pod>(&self, usage: BufferUsages, items: &[T]) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(items);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    /// A view of a new 2D texture that can be drawn to, sampled, and, with one sample, copied.
    pub fn texture(
        &self,
        size: [u32; 3],
        format: wgpu::TextureFormat,
        sample_count: u32,
    ) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usages;
        let copies = if sample_count == 1 {
            Usages::COPY_SRC | Usages::COPY_DST
        } else {
            Usages::empty()
        };
        let [width, height, depth_or_array_layers] = size;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers,
            },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | copies,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        texture.create_view(&Default::default())
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// Clears a target to 0 and draws to it. With samples, they are averaged into `resolved`.
    pub fn draw_to(
        &self,
        view: &wgpu::TextureView,
        resolved: Option<&wgpu::TextureView>,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        let target = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: resolved,
            ops: Default::default(),
        };
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        };
        self.submit(|encoder| draw(&mut encoder.begin_render_pass(&descriptor)));
    }

    pub fn read_buffer<T: Pod>(&self, buffer: &wgpu::Buffer) -> Result<Vec<T>> {
        self.read(buffer.size(), |encoder, to| {
            encoder.copy_buffer_to_buffer(buffer, 0, to, 0, None)
        })
    }

    /// The texels, row by row from the top.
    pub fn read_texture<Texel: Pod>(&self, texture: &wgpu::Texture) -> Result<Vec<Texel>> {
        let texel_bytes = size_of::<Texel>() as u32;
        let pitch = (texture.width() * texel_bytes).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(pitch),
            ..Default::default()
        };
        let padded: Vec<Texel> = self.read((pitch * texture.height()).into(), |encoder, buffer| {
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        })?;
        let rows = padded.chunks((pitch / texel_bytes) as usize);
        Ok(rows
            .flat_map(|row| &row[..texture.width() as usize])
            .copied()
            .collect())
    }

    fn read<T: Pod>(
        &self,
        size: wgpu::BufferAddress,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<T>> {
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        };
        let staging = self.device.create_buffer(&descriptor);
        self.submit(|encoder| copy(encoder, &staging));
        // If the mapping fails, so does `get_mapped_range`.
        staging.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(bytemuck::cast_slice(&staging.get_mapped_range(..)?).to_vec())
    }
}
