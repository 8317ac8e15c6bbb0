//! Builds a pipeline and its layout from what the stages' interfaces say.

use std::{collections::BTreeMap, ffi::CString};

use anyhow::{Context, Result, bail, ensure};
use ash::{Device, vk};
use shader_common::{Binding, BindingKind, Interface, ScalarType, Stage};
use vsir::Translation;

use super::objects::{FORMAT, Objects};

/// The side of the square target, in pixels.
pub(super) const SIDE: u32 = 8;

/// How many descriptors an unbounded array is given.
const UNBOUNDED_LENGTH: u32 = 4;

/// What the application chooses, and no shader says.
pub(super) struct State<'a> {
    pub flags: vk::PipelineCreateFlags,
    pub topology: vk::PrimitiveTopology,
    pub control_points: u32,
    /// Each attribute has four words, and its Location is its place in the vertex.
    pub attributes: u32,
    pub front_face: vk::FrontFace,
    pub viewports: &'a [vk::Viewport],
    /// The factors for the source and the destination.
    pub blend: Option<[vk::BlendFactor; 2]>,
}

pub(super) struct Layout {
    pub handle: vk::PipelineLayout,
    pub sets: Vec<vk::DescriptorSetLayout>,
    pub descriptors: Vec<vk::DescriptorPoolSize>,
    pub pushed: Vec<vk::PushConstantRange>,
}

fn stage_flag(stage: Stage) -> vk::ShaderStageFlags {
    match stage {
        Stage::Vertex => vk::ShaderStageFlags::VERTEX,
        Stage::Hull => vk::ShaderStageFlags::TESSELLATION_CONTROL,
        Stage::Domain => vk::ShaderStageFlags::TESSELLATION_EVALUATION,
        Stage::Geometry => vk::ShaderStageFlags::GEOMETRY,
        Stage::Pixel => vk::ShaderStageFlags::FRAGMENT,
        Stage::Mesh => vk::ShaderStageFlags::MESH_EXT,
        Stage::Amplification => vk::ShaderStageFlags::TASK_EXT,
        _ => vk::ShaderStageFlags::COMPUTE,
    }
}

/// A binding's set, and its entry there.
pub(super) fn descriptor(binding: &Binding) -> Result<(u32, vk::DescriptorSetLayoutBinding<'static>)> {
    let kind = match binding.kind {
        BindingKind::UniformBuffer => vk::DescriptorType::UNIFORM_BUFFER,
        BindingKind::StorageBuffer => vk::DescriptorType::STORAGE_BUFFER,
        BindingKind::Sampler => vk::DescriptorType::SAMPLER,
        BindingKind::SampledImage => vk::DescriptorType::SAMPLED_IMAGE,
        BindingKind::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
        BindingKind::UniformTexelBuffer => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        BindingKind::StorageTexelBuffer => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        BindingKind::AccelerationStructure => vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
        other => bail!("a translation has a {other}"),
    };
    let (set, number) = binding
        .set
        .zip(binding.binding)
        .context("a used resource has no binding")?;
    let entry = vk::DescriptorSetLayoutBinding::default()
        .binding(number)
        .descriptor_type(kind);
    Ok((
        set,
        entry.descriptor_count(binding.count.unwrap_or(UNBOUNDED_LENGTH)),
    ))
}

/// The bindings that the stages use.
pub(super) fn bindings(stages: &[Translation]) -> impl Iterator<Item = (&Interface, &Binding)> {
    let interfaces = stages.iter().map(|stage| &stage.interface);
    interfaces.flat_map(|it| {
        it.bindings
            .iter()
            .filter(|binding| binding.used)
            .map(move |binding| (it, binding))
    })
}

fn attributes(vertex: &Interface) -> Vec<vk::VertexInputAttributeDescription> {
    let located = vertex
        .inputs
        .iter()
        .filter_map(|input| Some((input.location?, input.scalar)));
    let attribute = |(location, scalar)| {
        let format = match scalar {
            ScalarType::U32 => vk::Format::R32G32B32A32_UINT,
            ScalarType::I32 => vk::Format::R32G32B32A32_SINT,
            _ => vk::Format::R32G32B32A32_SFLOAT,
        };
        vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset: 16 * location,
        }
    };
    located
        .collect::<BTreeMap<_, _>>()
        .into_iter()
        .map(attribute)
        .collect()
}

impl Objects<'_> {
    pub(super) fn layout(&mut self, stages: &[Translation]) -> Result<Layout> {
        let (mut entries, device) = (BTreeMap::new(), self.device);
        for (interface, binding) in bindings(stages) {
            let (set, entry) = descriptor(binding)?;
            let (register, shared) = entries
                .entry((set, entry.binding))
                .or_insert((binding.register, entry));
            ensure!(
                *register == binding.register,
                "two registers are at set {set}, binding {}",
                entry.binding
            );
            shared.stage_flags |= stage_flag(interface.stage);
        }
        let mut sets = Vec::new();
        for set in 0..entries.keys().last().map_or(0, |&(set, _)| set + 1) {
            let own: Vec<_> = entries
                .range((set, 0)..(set + 1, 0))
                .map(|(_, &(_, entry))| entry)
                .collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&own);
            // SAFETY: the structure outlives the call.
            let made = unsafe { device.create_descriptor_set_layout(&info, None) };
            sets.push(self.keep(made, Device::destroy_descriptor_set_layout)?);
        }
        let range = |Translation { interface, .. }: &Translation| {
            let (range, stage_flags) = (interface.push_constants?, stage_flag(interface.stage));
            Some(vk::PushConstantRange {
                stage_flags,
                offset: range.offset,
                size: range.size,
            })
        };
        let pushed: Vec<_> = stages.iter().filter_map(range).collect();
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&pushed);
        // SAFETY: the structure outlives the call.
        let handle = self.keep(
            unsafe { device.create_pipeline_layout(&info, None) },
            Device::destroy_pipeline_layout,
        )?;
        let descriptors = entries.values().map(|(_, entry)| vk::DescriptorPoolSize {
            ty: entry.descriptor_type,
            descriptor_count: entry.descriptor_count,
        });
        Ok(Layout {
            handle,
            sets,
            descriptors: descriptors.collect(),
            pushed,
        })
    }

    /// A pass that clears one target, draws to it, and leaves it in the general layout.
    pub(super) fn render_pass(&mut self) -> Result<vk::RenderPass> {
        let attachments = [vk::AttachmentDescription::default()
            .format(FORMAT)
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
            .final_layout(vk::ImageLayout::GENERAL)];
        let targets = [vk::AttachmentReference::default().layout(vk::ImageLayout::GENERAL)];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&targets)];
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments)
            .subpasses(&subpasses);
        // SAFETY: the structure outlives the call.
        self.keep(
            unsafe { self.device.create_render_pass(&info, None) },
            Device::destroy_render_pass,
        )
    }

    /// A graphics pipeline that culls back faces, or a compute pipeline.
    pub(super) fn pipeline(
        &mut self,
        stages: &[Translation],
        layout: &Layout,
        pass: vk::RenderPass,
        state: &State<'_>,
    ) -> Result<vk::Pipeline> {
        let (device, first, cache) = (self.device, &stages[0].interface, vk::PipelineCache::null());
        let names = stages
            .iter()
            .map(|stage| CString::new(&*stage.interface.entry_point));
        let (names, mut modules) = (names.collect::<Result<Vec<_>, _>>()?, Vec::new());
        for (Translation { spirv, interface }, name) in stages.iter().zip(&names) {
            // SAFETY: the structure outlives the call.
            let made = unsafe {
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None)
            };
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(stage_flag(interface.stage));
            modules.push(
                stage
                    .module(self.keep(made, Device::destroy_shader_module)?)
                    .name(name),
            );
        }
        let made = if first.stage == Stage::Compute {
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(modules[0])
                .layout(layout.handle);
            // SAFETY: the structure outlives the call.
            unsafe { device.create_compute_pipelines(cache, &[info.flags(state.flags)], None) }
        } else {
            let info = vk::GraphicsPipelineCreateInfo::default()
                .stages(&modules)
                .layout(layout.handle);
            // SAFETY: each structure outlives the call.
            state.complete(info.render_pass(pass), first, |info| unsafe {
                device.create_graphics_pipelines(cache, &[info], None)
            })
        };
        self.keep(
            made.map(|made| made[0]).map_err(|(_, error)| error),
            Device::destroy_pipeline,
        )
    }
}

impl State<'_> {
    fn complete<T>(
        &self,
        info: vk::GraphicsPipelineCreateInfo<'_>,
        vertex: &Interface,
        create: impl FnOnce(vk::GraphicsPipelineCreateInfo<'_>) -> T,
    ) -> T {
        let (buffers, attributes) = (
            [vk::VertexInputBindingDescription::default().stride(16 * self.attributes)],
            attributes(vertex),
        );
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(self.topology);
        let patches =
            vk::PipelineTessellationStateCreateInfo::default().patch_control_points(self.control_points);
        let scissors = vec![
            vk::Extent2D {
                width: SIDE,
                height: SIDE
            }
            .into();
            self.viewports.len()
        ];
        let viewports = vk::PipelineViewportStateCreateInfo::default()
            .viewports(self.viewports)
            .scissors(&scissors);
        let rasterizer = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(vk::CullModeFlags::BACK)
            .front_face(self.front_face)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let [source, destination] = self.blend.unwrap_or_default();
        let targets = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self.blend.is_some())
            .src_color_blend_factor(source)
            .src_alpha_blend_factor(source)
            .dst_color_blend_factor(destination)
            .dst_alpha_blend_factor(destination)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
        create(
            info.flags(self.flags)
                .vertex_input_state(&input)
                .input_assembly_state(&assembly)
                .tessellation_state(&patches)
                .viewport_state(&viewports)
                .rasterization_state(&rasterizer)
                .multisample_state(&samples)
                .color_blend_state(&blend),
        )
    }
}
