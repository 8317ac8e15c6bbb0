//! An acceleration structure with one instance of a case's triangles, none of them opaque.

use anyhow::Result;
use ash::{
    Instance,
    khr::{acceleration_structure, buffer_device_address},
    vk::{self, AccelerationStructureTypeKHR as Level, BufferUsageFlags as Usage},
};

use super::{case::Vertex, objects::Objects};

pub(super) const INSTANCE_ID: u32 = 5;

struct Builder<'a, 'b> {
    objects: &'b mut Objects<'a>,
    commands: vk::CommandBuffer,
    structures: acceleration_structure::Device,
    addresses: buffer_device_address::Device,
}

/// `vertices` are the words of whole [`Vertex`] values.
pub(super) fn build(
    instance: &Instance,
    objects: &mut Objects<'_>,
    commands: vk::CommandBuffer,
    vertices: &[u32],
) -> Result<vk::AccelerationStructureKHR> {
    let mut builder = Builder {
        structures: acceleration_structure::Device::new(instance, objects.device),
        addresses: buffer_device_address::Device::new(instance, objects.device),
        objects,
        commands,
    };
    let count = (size_of_val(vertices) / size_of::<Vertex>()) as u32;
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(builder.input(vertices)?)
        .vertex_stride(size_of::<Vertex>() as u64)
        .max_vertex(count - 1)
        .index_type(vk::IndexType::NONE_KHR);
    let geometry = vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { triangles });
    let bottom = builder.level(Level::BOTTOM_LEVEL, geometry, count / 3)?;

    let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(bottom);
    // SAFETY: the structure outlives the call.
    let address = unsafe {
        builder
            .structures
            .get_acceleration_structure_device_address(&info)
    };
    // A `VkAccelerationStructureInstanceKHR`: the transform, the id and the mask, no flags, and the address.
    let mut record = [0; 16];
    for diagonal in [0, 5, 10] {
        record[diagonal] = 1_f32.to_bits();
    }
    record[12..].copy_from_slice(&[
        INSTANCE_ID | 0xFF << 24,
        0,
        address as u32,
        (address >> 32) as u32,
    ]);
    let instances =
        vk::AccelerationStructureGeometryInstancesDataKHR::default().data(builder.input(&record)?);
    let geometry = vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::INSTANCES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
    builder.level(Level::TOP_LEVEL, geometry, 1)
}

impl Builder<'_, '_> {
    fn buffer(&mut self, usage: Usage, contents: &[u32]) -> Result<(vk::Buffer, vk::DeviceAddress)> {
        let handle = self
            .objects
            .buffer(usage | Usage::SHADER_DEVICE_ADDRESS, contents)?
            .handle;
        let info = vk::BufferDeviceAddressInfo::default().buffer(handle);
        // SAFETY: the structure outlives the call.
        Ok((handle, unsafe { self.addresses.get_buffer_device_address(&info) }))
    }

    fn input(&mut self, contents: &[u32]) -> Result<vk::DeviceOrHostAddressConstKHR> {
        let (_, device_address) =
            self.buffer(Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR, contents)?;
        Ok(vk::DeviceOrHostAddressConstKHR { device_address })
    }

    fn level(
        &mut self,
        level: Level,
        geometry: vk::AccelerationStructureGeometryKHR<'_>,
        count: u32,
    ) -> Result<vk::AccelerationStructureKHR> {
        let geometries = [geometry];
        let build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(level)
            .geometries(&geometries);
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        let zeros = |bytes: u64| vec![0; bytes as usize / 4 + 1];
        // SAFETY: the buffer is being recorded, and each structure outlives the call that reads it.
        unsafe {
            let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
            self.structures
                .get_acceleration_structure_build_sizes(on_device, &build, &[count], &mut sizes);
            let size = sizes.acceleration_structure_size;
            let (storage, _) = self.buffer(Usage::ACCELERATION_STRUCTURE_STORAGE_KHR, &zeros(size))?;
            let (_, device_address) = self.buffer(Usage::STORAGE_BUFFER, &zeros(sizes.build_scratch_size))?;

            let info = vk::AccelerationStructureCreateInfoKHR::default()
                .buffer(storage)
                .size(size)
                .ty(level);
            let made = self.structures.create_acceleration_structure(&info, None)?;
            let structures = self.structures.clone();
            self.objects
                .at_end(move || structures.destroy_acceleration_structure(made, None));

            let build = build
                .dst_acceleration_structure(made)
                .scratch_data(vk::DeviceOrHostAddressKHR { device_address });
            let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
            self.structures
                .cmd_build_acceleration_structures(self.commands, &[build], &[&[range]]);
            let barrier = vk::MemoryBarrier::default()
                .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
                .dst_access_mask(vk::AccessFlags::MEMORY_READ);
            let (all, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::DependencyFlags::empty());
            self.objects
                .device
                .cmd_pipeline_barrier(self.commands, all, all, flags, &[barrier], &[], &[]);
            Ok(made)
        }
    }
}
