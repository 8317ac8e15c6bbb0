//! What a stage needs of a device.

use vsir::{
    Source,
    shader_common::{Access, BindingKind, Descriptor, Feature, Stage},
};
use wgpu::{Features, Limits, TextureFormatFeatureFlags};

use crate::binding_type::texture_format;

pub(crate) fn features(source: &Source) -> Features {
    let Source { interface, needs, .. } = source;
    let lists = |feature| interface.features.contains(&feature);
    let in_vertex_stage = interface.stage == Stage::Vertex;
    let rules = [
        (interface.push_constants.is_some(), Features::IMMEDIATES),
        (lists(Feature::ShaderClipDistance), Features::CLIP_DISTANCES),
        // Without geometry shaders, only `SV_PrimitiveID` asks for this.
        (lists(Feature::GeometryShader), Features::PRIMITIVE_INDEX),
        (lists(Feature::DualSrcBlend), Features::DUAL_SOURCE_BLENDING),
        (
            lists(Feature::VertexPipelineStoresAndAtomics),
            Features::VERTEX_WRITABLE_STORAGE,
        ),
        (needs.subgroups, Features::SUBGROUP),
        (needs.subgroups && in_vertex_stage, Features::SUBGROUP_VERTEX),
        (needs.early_depth_test, Features::SHADER_EARLY_DEPTH_TEST),
    ];

    let of_code = rules
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, feature)| feature);
    let used = interface.bindings.iter().filter(|binding| binding.used);
    of_code
        .chain(used.filter_map(|binding| storage_features(binding.descriptor())))
        .fold(Features::empty(), Features::union)
}

/// What a storage texture needs beyond WebGPU's formats and accesses.
fn storage_features(descriptor: Descriptor) -> Option<Features> {
    let Descriptor::StorageImage { image, access } = descriptor else {
        return None;
    };
    let format = texture_format(image.format).ok()?;
    let access = match access {
        Access::Read => TextureFormatFeatureFlags::STORAGE_READ_ONLY,
        Access::Write => TextureFormatFeatureFlags::STORAGE_WRITE_ONLY,
        Access::ReadWrite => TextureFormatFeatureFlags::STORAGE_READ_WRITE,
    };

    let mut features = format.required_features();
    if !format.guaranteed_format_features(features).flags.contains(access) {
        features |= Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    }
    Some(features)
}

pub(crate) fn raise_limits(limits: &mut Limits, source: &Source) {
    let interface = &source.interface;
    let used = || interface.bindings.iter().filter(|binding| binding.used);
    let count = |kind| used().filter(|binding| binding.kind == kind).count() as u32;

    raise(
        &mut limits.max_bind_groups,
        used().filter_map(|binding| binding.set?.checked_add(1)),
    );
    raise(
        &mut limits.max_bindings_per_bind_group,
        used().filter_map(|binding| binding.binding?.checked_add(1)),
    );
    raise(
        &mut limits.max_uniform_buffers_per_shader_stage,
        [count(BindingKind::UniformBuffer)],
    );
    raise(
        &mut limits.max_storage_buffers_per_shader_stage,
        [count(BindingKind::StorageBuffer)],
    );
    raise(
        &mut limits.max_sampled_textures_per_shader_stage,
        [count(BindingKind::SampledImage)],
    );
    raise(
        &mut limits.max_storage_textures_per_shader_stage,
        [count(BindingKind::StorageImage)],
    );
    raise(
        &mut limits.max_samplers_per_shader_stage,
        [count(BindingKind::Sampler)],
    );
    raise(
        &mut limits.max_buffers_and_acceleration_structures_per_shader_stage,
        [count(BindingKind::UniformBuffer) + count(BindingKind::StorageBuffer)],
    );
    raise(
        &mut limits.max_immediate_size,
        interface
            .push_constants
            .map(|range| range.offset.saturating_add(range.size)),
    );

    let uniforms = used().filter(|binding| binding.kind == BindingKind::UniformBuffer);
    raise(
        &mut limits.max_uniform_buffer_binding_size,
        uniforms.filter_map(|binding| binding.size),
    );

    // The limit is on the highest Location, and an unlinked stage can leave gaps.
    let between_stages = match interface.stage {
        Stage::Vertex => &interface.outputs,
        _ => &interface.inputs,
    };
    raise(
        &mut limits.max_inter_stage_shader_variables,
        between_stages.iter().filter_map(|it| it.location?.checked_add(1)),
    );

    if interface.stage == Stage::Vertex {
        raise(
            &mut limits.max_storage_buffers_in_vertex_stage,
            [count(BindingKind::StorageBuffer)],
        );
        raise(
            &mut limits.max_storage_textures_in_vertex_stage,
            [count(BindingKind::StorageImage)],
        );
        raise(
            &mut limits.max_vertex_attributes,
            interface
                .inputs
                .iter()
                .filter_map(|input| input.location?.checked_add(1)),
        );
    }
    if interface.stage == Stage::Pixel {
        raise(
            &mut limits.max_storage_buffers_in_fragment_stage,
            [count(BindingKind::StorageBuffer)],
        );
        raise(
            &mut limits.max_storage_textures_in_fragment_stage,
            [count(BindingKind::StorageImage)],
        );
    }
    if let Some([x, y, z]) = interface.workgroup_size {
        raise(&mut limits.max_compute_workgroup_size_x, [x]);
        raise(&mut limits.max_compute_workgroup_size_y, [y]);
        raise(&mut limits.max_compute_workgroup_size_z, [z]);
        raise(
            &mut limits.max_compute_invocations_per_workgroup,
            [x.saturating_mul(y).saturating_mul(z)],
        );
        raise(
            &mut limits.max_compute_workgroup_storage_size,
            [source.needs.shared_memory_bytes],
        );
    }
}

fn raise<T: Copy + Ord>(limit: &mut T, needs: impl IntoIterator<Item = T>) {
    *limit = needs.into_iter().fold(*limit, T::max);
}
