//! Binds a case's data where the interfaces want it, draws, and reads the target back.

use anyhow::{Context, Result, bail};
use ash::{Device, Instance, ext::mesh_shader, vk};
use shader_common::{Binding, BindingKind, DriverValueKind, Interface, Register, RegisterClass};
use vsir::Translation;

use super::{
    case::{CLEAR, Case, LAYERS, Vector},
    objects::{DEPTH_FORMAT, FORMAT, Image, Objects},
    pipeline::{self, Layout, SIDE, State},
    scene,
};

const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;
const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

fn words(vectors: &[Vector]) -> Vec<u32> {
    vectors
        .as_flattened()
        .iter()
        .map(|value| value.to_bits())
        .collect()
}

/// One command buffer, as it is recorded.
struct Recorder<'a> {
    instance: &'a Instance,
    objects: Objects<'a>,
    commands: vk::CommandBuffer,
    case: &'a Case,
}

/// The pixels of each layer, row by row from the top.
pub(super) fn draw(
    instance: &Instance,
    device: &Device,
    case: &Case,
    stages: &[Translation],
    state: &State<'_>,
) -> Result<Vec<Vector>> {
    let mut objects = Objects::new(device);
    let (layout, pass) = (objects.layout(stages)?, objects.render_pass()?);
    let pipeline = objects.pipeline(stages, &layout, pass, state)?;
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
    let target = objects.image(usage, FORMAT, SIDE, LAYERS)?;
    let unwritten = words(&[[f32::NAN; 4]; (SIDE * SIDE * LAYERS) as usize]);
    let pixels = objects.buffer(vk::BufferUsageFlags::TRANSFER_DST, &unwritten)?;
    // SAFETY: each structure outlives the call that reads it, and the queue is idle before anything is read.
    unsafe {
        let pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None);
        let pool = objects.keep(pool, Device::destroy_command_pool)?;
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(pool)
            .command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info)?[0];
        device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
        device.cmd_bind_pipeline(commands, GRAPHICS, pipeline);

        let mut recorder = Recorder {
            instance,
            objects,
            commands,
            case,
        };
        recorder.bind_resources(stages, &layout)?;
        recorder.push_constants(&layout);
        recorder.render(pass, &target)?;
        recorder.barrier(&target, GENERAL);
        device.cmd_copy_image_to_buffer(commands, target.handle, GENERAL, pixels.handle, &[target.region]);

        device.end_command_buffer(commands)?;
        let queue = device.get_device_queue(0, 0);
        device.queue_submit(
            queue,
            &[vk::SubmitInfo::default().command_buffers(&[commands])],
            vk::Fence::null(),
        )?;
        device.queue_wait_idle(queue)?;
        Ok((*pixels.words)
            .as_chunks()
            .0
            .iter()
            .map(|pixel| pixel.map(f32::from_bits))
            .collect())
    }
}

impl Recorder<'_> {
    /// Finishes all work on an image, and puts it in the general layout.
    fn barrier(&self, image: &Image, from: vk::ImageLayout) {
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image.handle)
            .subresource_range(image.range)
            .old_layout(from)
            .new_layout(GENERAL)
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let (all, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::DependencyFlags::empty());
        // SAFETY: the buffer is being recorded.
        unsafe {
            self.objects
                .device
                .cmd_pipeline_barrier(self.commands, all, all, flags, &[], &[], &[barrier])
        }
    }

    fn bind_resources(&mut self, stages: &[Translation], layout: &Layout) -> Result<()> {
        if layout.sets.is_empty() {
            return Ok(());
        }
        let device = self.objects.device;
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(layout.sets.len() as u32)
            .pool_sizes(&layout.descriptors);
        // SAFETY: each structure outlives the call that reads it.
        unsafe {
            let pool = self.objects.keep(
                device.create_descriptor_pool(&info, None),
                Device::destroy_descriptor_pool,
            )?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&layout.sets);
            let sets = device.allocate_descriptor_sets(&info)?;
            for (interface, binding) in pipeline::bindings(stages) {
                let (set, entry) = pipeline::descriptor(binding)?;
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(sets[set as usize])
                    .dst_binding(entry.binding)
                    .descriptor_type(entry.descriptor_type);
                for element in 0..entry.descriptor_count {
                    self.write_descriptor(interface, binding, write.dst_array_element(element))?;
                }
            }
            device.cmd_bind_descriptor_sets(self.commands, GRAPHICS, layout.handle, 0, &sets, &[]);
        }
        Ok(())
    }

    fn write_descriptor(
        &mut self,
        interface: &Interface,
        binding: &Binding,
        write: vk::WriteDescriptorSet<'_>,
    ) -> Result<()> {
        let first = binding.register.context("a binding has no register")?;
        let register = Register {
            index: first.index + write.dst_array_element,
            ..first
        };
        let mut contents = match register.class {
            RegisterClass::Driver => self.driver_values(interface, binding)?,
            _ => words(self.case.contents(interface.stage, register)),
        };
        let (device, mut image, mut buffer) =
            (self.objects.device, [Default::default()], [Default::default()]);
        let (scenes, mut traced);
        let write = match binding.kind {
            BindingKind::UniformBuffer | BindingKind::StorageBuffer => {
                contents.resize(contents.len().max(binding.size.unwrap_or(0) as usize / 4), 0);
                let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER;
                let handle = self.objects.buffer(usage, &contents)?.handle;
                buffer[0] = vk::DescriptorBufferInfo::default()
                    .buffer(handle)
                    .range(vk::WHOLE_SIZE);
                write.buffer_info(&buffer)
            }
            BindingKind::SampledImage => {
                image[0] = vk::DescriptorImageInfo::default()
                    .image_view(self.texture(&contents)?)
                    .image_layout(GENERAL);
                write.image_info(&image)
            }
            BindingKind::Sampler => {
                let info = vk::SamplerCreateInfo::default()
                    .compare_enable(!self.case.depths.is_empty())
                    .compare_op(vk::CompareOp::LESS);
                // SAFETY: the rest is the default, which takes the nearest texel and repeats.
                let made = unsafe { device.create_sampler(&info, None) };
                image[0] = vk::DescriptorImageInfo::default()
                    .sampler(self.objects.keep(made, Device::destroy_sampler)?);
                write.image_info(&image)
            }
            BindingKind::AccelerationStructure => {
                let vertices = words(self.case.vertices.as_flattened());
                scenes = [scene::build(
                    self.instance,
                    &mut self.objects,
                    self.commands,
                    &vertices,
                )?];
                traced = vk::WriteDescriptorSetAccelerationStructureKHR::default()
                    .acceleration_structures(&scenes);
                write.descriptor_count(1).push_next(&mut traced)
            }
            other => bail!("no case binds a {other}"),
        };
        // SAFETY: the structure outlives the call.
        unsafe { device.update_descriptor_sets(&[write], &[]) };
        Ok(())
    }

    fn driver_values(&self, interface: &Interface, binding: &Binding) -> Result<Vec<u32>> {
        let mut contents = vec![0; binding.size.context("the driver buffer has no size")? as usize / 4];
        for value in &interface.driver_values {
            let given = match value.name {
                DriverValueKind::TargetWidth | DriverValueKind::TargetHeight => {
                    Some(vec![(SIDE as f32).to_bits()])
                }
                DriverValueKind::TargetLayers => Some(vec![super::case::LAYERS]),
                kind => (self.case.driver_value)(kind, value.slot.unwrap_or(0)),
            };
            let given = given.with_context(|| format!("the case has no {}", value.name))?;
            let place = contents
                .get_mut(value.offset as usize / 4..)
                .and_then(|rest| rest.get_mut(..given.len()));
            place
                .with_context(|| format!("{} is outside the driver buffer", value.name))?
                .copy_from_slice(&given);
        }
        Ok(contents)
    }

    fn texture(&mut self, colors: &[u32]) -> Result<vk::ImageView> {
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let depths: Vec<u32> = self.case.depths.iter().map(|depth| depth.to_bits()).collect();
        let (format, texels, count) = match &depths[..] {
            [] => (FORMAT, colors, colors.len() / 4),
            depths => (DEPTH_FORMAT, depths, depths.len()),
        };
        let image = self.objects.image(usage, format, (count as u32).isqrt(), 1)?;
        let (device, source) = (
            self.objects.device,
            self.objects.buffer(vk::BufferUsageFlags::TRANSFER_SRC, texels)?,
        );
        self.barrier(&image, vk::ImageLayout::UNDEFINED);
        // SAFETY: the buffer is being recorded.
        unsafe {
            device.cmd_copy_buffer_to_image(
                self.commands,
                source.handle,
                image.handle,
                GENERAL,
                &[image.region],
            )
        };
        self.barrier(&image, GENERAL);
        Ok(image.view)
    }

    /// Each word goes to the stages whose ranges hold it, and to no other.
    fn push_constants(&self, layout: &Layout) {
        for (offset, value) in (0..).step_by(4).zip(self.case.root_constants) {
            let ranges = layout
                .pushed
                .iter()
                .filter(|range| (range.offset..range.offset + range.size).contains(&offset));
            if let Some(stages) = ranges
                .map(|range| range.stage_flags)
                .reduce(|all, stage| all | stage)
            {
                let (device, bytes) = (self.objects.device, value.to_ne_bytes());
                // SAFETY: the buffer is being recorded.
                unsafe { device.cmd_push_constants(self.commands, layout.handle, stages, offset, &bytes) };
            }
        }
    }

    fn render(&mut self, pass: vk::RenderPass, target: &Image) -> Result<()> {
        let (device, commands, case, views) = (self.objects.device, self.commands, self.case, [target.view]);
        let vertices = self.objects.buffer(
            vk::BufferUsageFlags::VERTEX_BUFFER,
            &words(case.vertices.as_flattened()),
        )?;
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&views);
        let info = info.width(SIDE).height(SIDE).layers(LAYERS);
        let clear = [vk::ClearValue {
            color: vk::ClearColorValue { float32: CLEAR },
        }];
        let area = vk::Extent2D {
            width: SIDE,
            height: SIDE,
        }
        .into();
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(pass)
            .render_area(area)
            .clear_values(&clear);
        let (instances, first_instance) = (case.instances.len() as u32, case.instances.start);
        // SAFETY: the buffer is being recorded, and each structure outlives the call that reads it.
        unsafe {
            let framebuffer = self.objects.keep(
                device.create_framebuffer(&info, None),
                Device::destroy_framebuffer,
            )?;
            device.cmd_begin_render_pass(
                commands,
                &begin.framebuffer(framebuffer),
                vk::SubpassContents::INLINE,
            );
            device.cmd_bind_vertex_buffers(commands, 0, &[vertices.handle], &[0]);
            if case.mesh_shader().is_some() {
                mesh_shader::Device::new(self.instance, device).cmd_draw_mesh_tasks(commands, 1, 1, 1);
            } else if let Some(indices) = case.indices {
                let buffer = self.objects.buffer(vk::BufferUsageFlags::INDEX_BUFFER, indices)?;
                device.cmd_bind_index_buffer(commands, buffer.handle, 0, vk::IndexType::UINT32);
                let (count, base) = (indices.len() as u32, case.base_vertex.cast_signed());
                device.cmd_draw_indexed(commands, count, instances, 0, base, first_instance);
            } else {
                let count = case.vertices.len() as u32 - case.base_vertex;
                device.cmd_draw(commands, count, instances, case.base_vertex, first_instance);
            }
            device.cmd_end_render_pass(commands);
        }
        Ok(())
    }
}
