//! Vulkan objects that live as long as one case.

use anyhow::Result;
use ash::{Device, prelude::VkResult, vk};

/// Targets and textures hold exactly what the shaders compute.
pub(super) const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

pub(super) const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

type Destroy<T> = unsafe fn(&Device, T, Option<&vk::AllocationCallbacks<'_>>);

pub(super) struct Objects<'a> {
    pub device: &'a Device,
    destructors: Vec<Box<dyn FnOnce() + 'a>>,
}

pub(super) struct Buffer {
    pub handle: vk::Buffer,
    /// Mapped until the objects are dropped.
    pub words: *mut [u32],
}

pub(super) struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub range: vk::ImageSubresourceRange,
    /// All of it, for a copy to or from a buffer.
    pub region: vk::BufferImageCopy,
}

impl<'a> Objects<'a> {
    pub(super) fn new(device: &'a Device) -> Self {
        Self {
            device,
            destructors: Vec::new(),
        }
    }

    pub(super) fn keep<T: Copy + 'a>(&mut self, made: VkResult<T>, destroy: Destroy<T>) -> Result<T> {
        let (object, device) = (made?, self.device);
        // SAFETY: it runs once, after all that was made later is gone.
        self.at_end(move || unsafe { destroy(device, object, None) });
        Ok(object)
    }

    pub(super) fn at_end(&mut self, destroy: impl FnOnce() + 'a) {
        self.destructors.push(Box::new(destroy));
    }

    /// Lavapipe has one type of memory, which the host sees coherently.
    fn memory(&mut self, needs: vk::MemoryRequirements, is_addressed: bool) -> Result<vk::DeviceMemory> {
        let mut flags = vk::MemoryAllocateFlagsInfo::default();
        if is_addressed {
            flags.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
        }
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .push_next(&mut flags);
        // SAFETY: the structure outlives the call.
        self.keep(
            unsafe { self.device.allocate_memory(&info, None) },
            Device::free_memory,
        )
    }

    pub(super) fn buffer(&mut self, usage: vk::BufferUsageFlags, contents: &[u32]) -> Result<Buffer> {
        let (device, size) = (self.device, size_of_val(contents) as u64);
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the mapping is as long as `contents`.
        unsafe {
            let handle = self.keep(device.create_buffer(&info, None), Device::destroy_buffer)?;
            let memory = self.memory(
                device.get_buffer_memory_requirements(handle),
                usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS),
            )?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let start = device
                .map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?
                .cast::<u32>();
            start.copy_from(contents.as_ptr(), contents.len());
            Ok(Buffer {
                handle,
                words: std::ptr::slice_from_raw_parts_mut(start, contents.len()),
            })
        }
    }

    /// A square image.
    pub(super) fn image(
        &mut self,
        usage: vk::ImageUsageFlags,
        format: vk::Format,
        side: u32,
        layers: u32,
    ) -> Result<Image> {
        let device = self.device;
        let aspect = if format == DEPTH_FORMAT {
            vk::ImageAspectFlags::DEPTH
        } else {
            vk::ImageAspectFlags::COLOR
        };
        let extent = vk::Extent3D {
            width: side,
            height: side,
            depth: 1,
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent)
            .mip_levels(1)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(1)
            .layer_count(layers);
        let region = vk::BufferImageCopy::default()
            .image_subresource(
                vk::ImageSubresourceLayers::default()
                    .aspect_mask(aspect)
                    .layer_count(layers),
            )
            .image_extent(extent);
        let shape = if layers == 1 {
            vk::ImageViewType::TYPE_2D
        } else {
            vk::ImageViewType::TYPE_2D_ARRAY
        };
        let view = vk::ImageViewCreateInfo::default()
            .view_type(shape)
            .format(format)
            .subresource_range(range);
        // SAFETY: each structure outlives the call that reads it.
        unsafe {
            let handle = self.keep(device.create_image(&info, None), Device::destroy_image)?;
            device.bind_image_memory(
                handle,
                self.memory(device.get_image_memory_requirements(handle), false)?,
                0,
            )?;
            let view = self.keep(
                device.create_image_view(&view.image(handle), None),
                Device::destroy_image_view,
            )?;
            Ok(Image {
                handle,
                view,
                range,
                region,
            })
        }
    }
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy());
    }
}
