//! Runs a compute shader whose bindings are all storage buffers, on the recent lavapipe.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ash::vk;

use crate::conform::lavapipe;

/// It lasts as long as the process, which ends soon after.
pub struct Device {
    device: ash::Device,
    queue: vk::Queue,
    pub subgroup_size: u32,
    _entry: ash::Entry,
}

struct Buffer {
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    words: *mut u32,
}

impl Device {
    /// The driver runs shaders on the queue's thread alone.
    pub fn new() -> Result<Self> {
        let driver = lavapipe::recent_icd()?;
        // SAFETY: no other thread reads the environment now, and each call gets what Vulkan asks of it.
        unsafe {
            std::env::set_var("VK_DRIVER_FILES", driver);
            std::env::set_var("LP_NUM_THREADS", "0");
            let entry = ash::Entry::load().context("cannot load Vulkan")?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let instance = entry.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&application),
                None,
            )?;
            let physical = *instance
                .enumerate_physical_devices()?
                .first()
                .context("lavapipe has no device")?;
            let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
            instance.get_physical_device_properties2(
                physical,
                &mut vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups),
            );
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let device = instance.create_device(
                physical,
                &vk::DeviceCreateInfo::default().queue_create_infos(&queues),
                None,
            )?;
            std::env::remove_var("LP_NUM_THREADS");
            Ok(Self {
                queue: device.get_device_queue(0, 0),
                device,
                subgroup_size: subgroups.subgroup_size,
                _entry: entry,
            })
        }
    }

    /// Gives the buffers after a dispatch, and the best time of so many. Each starts from `contents`.
    pub fn run(
        &self,
        module: &[u32],
        contents: &[Vec<u32>],
        [x, y, z]: [u32; 3],
        runs: usize,
    ) -> Result<(Vec<Vec<u32>>, Duration)> {
        let device = &self.device;
        let compute = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: every object is made, used and destroyed here, and the queue is idle whenever memory is touched.
        unsafe {
            let buffers: Vec<Buffer> = contents
                .iter()
                .map(|words| self.buffer(words.len()))
                .collect::<Result<_>>()?;
            let (set_layout, descriptors, set) = self.bind(&buffers)?;
            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&[set_layout]),
                None,
            )?;
            let shader =
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(module), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(shader)
                .name(c"main");
            let wanted = [vk::ComputePipelineCreateInfo::default()
                .stage(stage)
                .layout(layout)];
            let pipeline = device
                .create_compute_pipelines(vk::PipelineCache::null(), &wanted, None)
                .map_err(|(_, error)| error)?[0];

            let pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None)?;
            let commands = device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default()
                    .command_pool(pool)
                    .command_buffer_count(1),
            )?;
            device.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_pipeline(commands[0], compute, pipeline);
            device.cmd_bind_descriptor_sets(commands[0], compute, layout, 0, &[set], &[]);
            device.cmd_dispatch(commands[0], x, y, z);
            device.end_command_buffer(commands[0])?;

            let mut best = Duration::MAX;
            for _ in 0..runs {
                buffers
                    .iter()
                    .zip(contents)
                    .for_each(|(buffer, words)| buffer.words.copy_from(words.as_ptr(), words.len()));
                let start = Instant::now();
                device.queue_submit(
                    self.queue,
                    &[vk::SubmitInfo::default().command_buffers(&commands)],
                    vk::Fence::null(),
                )?;
                device.queue_wait_idle(self.queue)?;
                best = best.min(start.elapsed());
            }
            let results = buffers
                .iter()
                .zip(contents)
                .map(|(buffer, words)| std::slice::from_raw_parts(buffer.words, words.len()).to_vec())
                .collect();

            device.destroy_command_pool(pool, None);
            device.destroy_pipeline(pipeline, None);
            device.destroy_shader_module(shader, None);
            device.destroy_pipeline_layout(layout, None);
            device.destroy_descriptor_pool(descriptors, None);
            device.destroy_descriptor_set_layout(set_layout, None);
            for Buffer { buffer, memory, .. } in buffers {
                device.destroy_buffer(buffer, None);
                device.free_memory(memory, None);
            }
            Ok((results, best))
        }
    }

    /// Lavapipe has one type of memory, which the host sees.
    fn buffer(&self, words: usize) -> Result<Buffer> {
        let wanted = vk::BufferCreateInfo::default()
            .size(4 * words as u64)
            .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
        // SAFETY: the memory is as large as the buffer asks, and is mapped once.
        unsafe {
            let buffer = self.device.create_buffer(&wanted, None)?;
            let size = self.device.get_buffer_memory_requirements(buffer).size;
            let memory = self
                .device
                .allocate_memory(&vk::MemoryAllocateInfo::default().allocation_size(size), None)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            Ok(Buffer {
                buffer,
                memory,
                words: self
                    .device
                    .map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?
                    .cast(),
            })
        }
    }

    fn bind(
        &self,
        buffers: &[Buffer],
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorPool, vk::DescriptorSet)> {
        let kind = vk::DescriptorType::STORAGE_BUFFER;
        let binding = |number: u32| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        };
        let bindings: Vec<_> = (0..buffers.len() as u32).map(binding).collect();
        let sizes = [vk::DescriptorPoolSize::default()
            .ty(kind)
            .descriptor_count(buffers.len() as u32)];
        // SAFETY: the set has a binding for each buffer, and the pool has room for the set.
        unsafe {
            let layout = self.device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?;
            let pool = self.device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default()
                    .max_sets(1)
                    .pool_sizes(&sizes),
                None,
            )?;
            let set = self.device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default()
                    .descriptor_pool(pool)
                    .set_layouts(&[layout]),
            )?[0];
            for (number, buffer) in (0..).zip(buffers) {
                let whole = [vk::DescriptorBufferInfo::default()
                    .buffer(buffer.buffer)
                    .range(vk::WHOLE_SIZE)];
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(number)
                    .descriptor_type(kind)
                    .buffer_info(&whole);
                self.device.update_descriptor_sets(&[write], &[]);
            }
            Ok((layout, pool, set))
        }
    }
}
