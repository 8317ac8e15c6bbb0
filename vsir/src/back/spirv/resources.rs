//! Declares the resources that the code names, and finds one within its array.

use shader_common::{Access, BindingKind, Dimension, Feature, ScalarType::U32, Stage};
use spirv_types::{
    builder::Id,
    spirv::{Capability as C, Decoration, Op, StorageClass},
};

use super::{Writer, emit::Path, memory::Layout, scan::Use};
use crate::{
    Error, Result,
    binding::{Placement, Slot},
    ir::{Image, Index, Resource, ResourceId, ResourceKind, Span},
};

/// How many of the latest array types are searched for one to share. Repeating one is legal.
const SHARED_ARRAY_TYPES: usize = 16;

/// A resource as SPIR-V has it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Declared {
    /// Zero if the code does not name it.
    pub variable: Id,
    /// The type of one descriptor.
    pub ty: Id,
    pub class: StorageClass,
    pub kind: BindingKind,
    pub form: Form,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    /// A uniform buffer of this many rows. They are one array, unless they are these of the named members.
    Rows(u32, Span),
    /// This many words of the push constants, in this member of their block.
    Pushed {
        member: u32,
        words: u32,
    },
    Words(Layout),
    /// The image as the target has it, which may be a storage buffer with this layout.
    Image(Image, Option<Layout>),
    Sampler,
}

/// One descriptor of a resource.
#[derive(Clone, Copy, Debug)]
pub(super) struct Descriptor {
    pub path: Path,
    pub non_uniform: bool,
}

pub(super) fn access_of(how: Use) -> Access {
    match (how.contains(Use::READ), how.contains(Use::WRITTEN)) {
        (true, true) => Access::ReadWrite,
        (false, true) => Access::Write,
        (_, false) => Access::Read,
    }
}

impl<'a> Writer<'a> {
    pub(super) fn declare_resources(&mut self) -> Result<()> {
        self.resources.clear();
        self.members.clear();
        for (at, resource) in self.program.declarations.resources.iter().enumerate() {
            let declared = self.describe_resource(ResourceId(at as u32), resource)?;
            self.has_storage_images |= declared.kind == BindingKind::StorageImage;
            self.resources.push(declared);
            if let (true, Placement::Descriptor(slot)) = (self.is_named(at), self.placements[at]) {
                self.declare_resource(at, resource, slot)?;
            }
        }
        self.declare_push_constants();
        Ok(())
    }

    pub(super) fn is_named(&self, at: usize) -> bool {
        self.scan.resources[at].how.contains(Use::NAMED)
    }

    fn describe_resource(&mut self, id: ResourceId, resource: &Resource) -> Result<Declared> {
        let usage = self.scan.resources[id.index()];
        if usage.how.contains(Use::WRITTEN) && !resource.is_writable() {
            return Err(Error::invalid(format!("{} cannot be written", resource.register)));
        }
        let (class, kind, form) = match (resource.kind, self.placements[id.index()]) {
            (ResourceKind::ConstantBuffer(_), Placement::Pushed { words, .. }) => (
                StorageClass::PushConstant,
                BindingKind::UniformBuffer,
                Form::Pushed { member: 0, words },
            ),
            (ResourceKind::ConstantBuffer(buffer), _) => (
                StorageClass::Uniform,
                BindingKind::UniformBuffer,
                Form::Rows(self.declared_rows(buffer, usage), Span::default()),
            ),
            (ResourceKind::Buffer(buffer), _) => (
                StorageClass::StorageBuffer,
                BindingKind::StorageBuffer,
                Form::Words(self.layout_of(buffer.stride, usage.how)?),
            ),
            (ResourceKind::Sampler(_), _) => {
                (StorageClass::UniformConstant, BindingKind::Sampler, Form::Sampler)
            }
            (ResourceKind::Image(image), _) => {
                let (image, layout) = self.image_on_target(resource, image, usage.how)?;
                let (class, kind) = match (image.dimension == Dimension::Buffer, resource.is_writable()) {
                    (true, _) if !self.profile.all_images => {
                        (StorageClass::StorageBuffer, BindingKind::StorageBuffer)
                    }
                    (true, true) => (StorageClass::UniformConstant, BindingKind::StorageTexelBuffer),
                    (true, false) => (StorageClass::UniformConstant, BindingKind::UniformTexelBuffer),
                    (false, true) => (StorageClass::UniformConstant, BindingKind::StorageImage),
                    (false, false) => (StorageClass::UniformConstant, BindingKind::SampledImage),
                };
                (class, kind, Form::Image(image, layout))
            }
        };
        Ok(Declared {
            variable: Id(0),
            ty: Id(0),
            class,
            kind,
            form,
        })
    }

    fn declare_resource(&mut self, at: usize, resource: &'a Resource, slot: Slot) -> Result<()> {
        let (declared, how, name) = (
            self.resources[at],
            self.scan.resources[at].how,
            resource.name.as_deref(),
        );
        let ty = match declared.form {
            Form::Rows(rows, _) => self.constant_block(ResourceId(at as u32), rows, name),
            Form::Words(layout) | Form::Image(_, Some(layout)) => {
                let elements = self.elements_type(layout, None);
                self.block_of(elements, name)
            }
            Form::Image(image, None) => self.image_type(resource, &image, how)?,
            Form::Sampler | Form::Pushed { .. } => self.out.intern(Op::TypeSampler, None, &[]),
        };
        let whole = match resource.count {
            Some(1) => ty,
            Some(count) => {
                self.only_on_vulkan("arrays of resources")?;
                self.out.type_array(ty, count)
            }
            None => {
                self.require(C::RuntimeDescriptorArray)?;
                self.out.intern(Op::TypeRuntimeArray, None, &[ty.0])
            }
        };
        let variable = self.global(declared.class, whole, None);
        (self.resources[at].variable, self.resources[at].ty) = (variable, ty);
        self.decorate_slot(variable, slot);
        self.decorate_access(variable, resource, declared.kind, how);
        match name {
            _ if self.options.strip => {}
            Some(name) => self.out.name(variable, name),
            None => self.name(
                variable,
                ["", resource.register.class.name()],
                resource.register.index,
            ),
        }
        Ok(())
    }

    fn decorate_access(&mut self, variable: Id, resource: &Resource, kind: BindingKind, how: Use) {
        if !matches!(
            kind,
            BindingKind::StorageBuffer | BindingKind::StorageImage | BindingKind::StorageTexelBuffer
        ) {
            return;
        }
        match access_of(how) {
            Access::Read => self.out.decorate(variable, Decoration::NonWritable, &[]),
            Access::Write if kind != BindingKind::StorageBuffer => {
                self.out.decorate(variable, Decoration::NonReadable, &[])
            }
            _ => {}
        }
        // Without the decoration, a Vulkan barrier does not make writes visible even within the workgroup.
        let is_exchanged = self.scan.orders_resources
            && how.contains(Use::READ | Use::WRITTEN)
            && self.profile.all_capabilities;
        if is_exchanged
            || resource.coherent && (self.profile.all_capabilities || kind == BindingKind::StorageBuffer)
        {
            self.out.decorate(variable, Decoration::Coherent, &[]);
        }
        match self.stage {
            _ if !how.contains(Use::WRITTEN) => {}
            Stage::Compute => {}
            Stage::Pixel => self.features.insert(Feature::FragmentStoresAndAtomics),
            _ => self.features.insert(Feature::VertexPipelineStoresAndAtomics),
        }
    }

    pub(super) fn decorate_slot(&mut self, variable: Id, slot: Slot) {
        self.out
            .decorate(variable, Decoration::DescriptorSet, &[slot.set]);
        self.out.decorate(variable, Decoration::Binding, &[slot.binding]);
    }

    /// An array type that has a stride; a runtime array if it has no length.
    pub(super) fn laid_out_array(&mut self, element: Id, length: Option<u32>, stride: u32) -> Id {
        let key = (element, length, stride);
        if let Some(&(_, known)) = self
            .array_types
            .iter()
            .rev()
            .take(SHARED_ARRAY_TYPES)
            .find(|(other, _)| *other == key)
        {
            return known;
        }
        let array = match length.map(|length| self.uint(length)) {
            Some(length) => self.out.unique(Op::TypeArray, None, &[element.0, length.word()]),
            None => self.out.unique(Op::TypeRuntimeArray, None, &[element.0]),
        };
        self.out.decorate(array, Decoration::ArrayStride, &[stride]);
        self.array_types.push((key, array));
        array
    }

    /// A block that has one member.
    pub(super) fn block_of(&mut self, member: Id, name: Option<&str>) -> Id {
        let block = self.out.unique(Op::TypeStruct, None, &[member.0]);
        self.out.decorate(block, Decoration::Block, &[]);
        self.out.decorate_member(block, 0, Decoration::Offset, &[0]);
        if let (Some(name), false) = (name, self.options.strip) {
            self.out.name(block, name);
            self.out.member_name(block, 0, "data");
        }
        block
    }

    /// Finds a resource within its array.
    #[inline(always)]
    pub(super) fn descriptor(
        &mut self,
        id: ResourceId,
        element: Index,
        non_uniform: bool,
    ) -> Result<Descriptor> {
        let path = Path::new(self.resources[id.index()].variable);
        match self.program.declarations.resources[id.index()].count {
            Some(1) => Ok(Descriptor {
                path,
                non_uniform: false,
            }),
            count => self.descriptor_in_array(id, path, count, element, non_uniform),
        }
    }

    #[inline(never)]
    fn descriptor_in_array(
        &mut self,
        id: ResourceId,
        path: Path,
        count: Option<u32>,
        element: Index,
        non_uniform: bool,
    ) -> Result<Descriptor> {
        let element = self.index(element);
        let is_constant = element.as_immediate().is_some();
        let index = match count {
            Some(count) if is_constant || self.guards => self.clamp_index(element, count - 1),
            _ => self.assemble_lane(element, U32),
        };
        if !is_constant {
            let (dynamic, divergent) = match self.resources[id.index()].kind {
                BindingKind::UniformBuffer => (
                    C::UniformBufferArrayDynamicIndexing,
                    C::UniformBufferArrayNonUniformIndexing,
                ),
                BindingKind::StorageBuffer => (
                    C::StorageBufferArrayDynamicIndexing,
                    C::StorageBufferArrayNonUniformIndexing,
                ),
                BindingKind::StorageImage => (
                    C::StorageImageArrayDynamicIndexing,
                    C::StorageImageArrayNonUniformIndexing,
                ),
                BindingKind::UniformTexelBuffer => (
                    C::UniformTexelBufferArrayDynamicIndexing,
                    C::UniformTexelBufferArrayNonUniformIndexing,
                ),
                BindingKind::StorageTexelBuffer => (
                    C::StorageTexelBufferArrayDynamicIndexing,
                    C::StorageTexelBufferArrayNonUniformIndexing,
                ),
                _ => (
                    C::SampledImageArrayDynamicIndexing,
                    C::SampledImageArrayNonUniformIndexing,
                ),
            };
            self.require(dynamic)?;
            if non_uniform {
                self.require(C::ShaderNonUniform)?;
                self.require(divergent)?;
            }
        }
        Ok(Descriptor {
            path: path.then(index.id),
            non_uniform: non_uniform && !is_constant,
        })
    }

    /// Marks what was derived from a descriptor that may differ between invocations.
    #[inline]
    pub(super) fn derived_from(&mut self, non_uniform: bool, id: Id) -> Id {
        if non_uniform {
            self.out.decorate(id, Decoration::NonUniform, &[]);
        }
        id
    }
}
