//! Finds one resource within its array.

use shader_common::{BindingKind, ScalarType::U32};
use spirv_types::{
    builder::Id,
    spirv::{Capability as C, Decoration, Op, StorageClass},
};

use super::Registers;
use crate::{
    Result,
    back::spirv::emitter::{Emitter, Key, Path},
    ir::{Index, ResourceId},
};

/// One descriptor of a resource.
#[derive(Clone, Copy, Debug)]
pub struct Descriptor {
    pub variable: Id,
    /// Which one, if the variable is an array.
    pub element: Option<Id>,
    /// The element may differ between invocations.
    pub non_uniform: bool,
}

impl Descriptor {
    /// The variable, which is no array of descriptors.
    #[inline]
    pub fn whole(variable: Id) -> Self {
        Self {
            variable,
            element: None,
            non_uniform: false,
        }
    }

    #[inline]
    pub fn path(&self) -> Path {
        let mut path = Path::new(self.variable);
        if let Some(element) = self.element {
            path.push(element);
        }
        path
    }

    /// Vulkan wants each pointer and handle that comes from a non-uniform descriptor to say so.
    #[inline]
    pub fn mark(&self, emitter: &mut Emitter, derived: Id) -> Id {
        if self.non_uniform {
            emitter.decorate(derived, Decoration::NonUniform);
        }
        derived
    }

    /// A pointer to the descriptor itself, whose type is `ty`.
    pub fn pointer(&self, emitter: &mut Emitter, class: StorageClass, ty: Id) -> Id {
        let pointer = emitter.pointer(class, ty, &self.path());
        self.mark(emitter, pointer)
    }

    /// Loads an image or a sampler.
    pub fn handle(&self, emitter: &mut Emitter, ty: Id) -> Id {
        let operands = [self.variable.0, self.element.unwrap_or_default().0, 0, 0];
        emitter.cached(Key::new(Op::Load, self.non_uniform.into(), operands), |emitter| {
            let pointer = self.pointer(emitter, StorageClass::UniformConstant, ty);
            let handle = emitter.module.value(Op::Load, ty, &[pointer.0]);
            self.mark(emitter, handle)
        })
    }
}

impl Registers<'_> {
    #[inline(always)]
    pub fn descriptor(
        &mut self,
        emitter: &mut Emitter,
        id: ResourceId,
        element: Index,
        non_uniform: bool,
    ) -> Result<Descriptor> {
        if self.plan.resource(id).count == Some(1) {
            return Ok(Descriptor::whole(self.globals.resources[id.index()].variable));
        }
        self.descriptor_in_array(emitter, id, element, non_uniform)
    }

    #[inline(never)]
    fn descriptor_in_array(
        &mut self,
        emitter: &mut Emitter,
        id: ResourceId,
        element: Index,
        non_uniform: bool,
    ) -> Result<Descriptor> {
        let element = self.index(emitter, element);
        let is_constant = element.as_immediate().is_some();
        // A constant past the end would make the module invalid, even in code that never runs.
        let index = match self.plan.resource(id).count {
            Some(count) if is_constant || self.plan.guards => emitter.clamp_index(element, count - 1),
            _ => emitter.assemble_lane(element, U32),
        };

        let non_uniform = non_uniform && !is_constant;
        let (dynamic, divergent) = indexing_capabilities(self.plan.resources[id.index()].kind);
        if !is_constant {
            emitter.require(dynamic)?;
        }
        if non_uniform {
            emitter.require(C::ShaderNonUniform)?;
            emitter.require(divergent)?;
        }
        Ok(Descriptor {
            variable: self.globals.resources[id.index()].variable,
            element: Some(index.id),
            non_uniform,
        })
    }
}

/// What an array needs for a computed index, and for one that differs between invocations.
#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "samplers share the capabilities of sampled images"
)]
fn indexing_capabilities(kind: BindingKind) -> (C, C) {
    match kind {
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
    }
}
