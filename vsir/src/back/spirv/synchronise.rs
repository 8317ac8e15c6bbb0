//! Atomics and barriers.

use shader_common::{
    Dimension, Feature,
    ScalarType::{self, F32, U32},
    Stage,
};
use spirv_types::{
    builder::Id,
    spirv::{Capability, ExecutionMode, MemorySemantics, Op as Spv, Scope, StorageClass},
};

use super::{
    Writer,
    values::{Lane, Value},
};
use crate::{
    Error, Result,
    ir::{Flags, Mask, Op, Operand},
};

/// An atomic instruction, apart from its pointer.
#[derive(Clone, Copy)]
struct Atomic {
    op: Spv,
    scope: Scope,
    value: Value,
    comparator: Option<Value>,
}

impl Writer<'_> {
    pub(super) fn atomic(&mut self, op: Op, sources: &[Operand]) -> Result<Lane> {
        if self
            .image_of(&sources[0])
            .is_some_and(|image| image.dimension != Dimension::Buffer || self.profile.all_images)
        {
            return self.image_atomic(op, sources);
        }
        let memory = self.memory(op, &sources[0])?;
        let element = self.source(&sources[1], Mask::X, U32)[0];
        let word = match self.image_of(&sources[0]) {
            Some(image) => self.check_atomic_format(&image).map(|()| Lane::ZERO)?,
            None => self.word_offset(&sources[2]),
        };
        let (scope, feature) = match memory.class {
            StorageClass::Workgroup => (Scope::Workgroup, Feature::ShaderSharedFloat32AtomicAdd),
            _ => (Scope::Device, Feature::ShaderBufferFloat32AtomicAdd),
        };
        let atomic = self.atomic_operands(op, sources, memory.layout.scalar, scope, feature)?;
        let Some(address) = self.address(&memory, element, word, false) else {
            return Ok(Lane::ZERO);
        };
        let old = self.value_if(address.is_inside, |this| {
            let pointer = this.memory_pointer(&memory, &address.path, 1);
            this.run_atomic(atomic, pointer)
        });
        Ok(old.lane(0))
    }

    fn image_atomic(&mut self, op: Op, sources: &[Operand]) -> Result<Lane> {
        self.only_on_vulkan("atomics on images")?;
        let bound = self.bound_image(op, &sources[0])?;
        self.check_atomic_format(&bound.image)?;
        let atomic = self.atomic_operands(
            op,
            sources,
            bound.image.scalar,
            Scope::Device,
            Feature::ShaderImageFloat32AtomicAdd,
        )?;
        if op == Op::AtomicExchange && bound.image.scalar == F32 {
            // No capability stands for this feature.
            self.features.insert(Feature::ShaderImageFloat32Atomics);
            self.features.insert(Feature::ExtShaderAtomicFloat);
        }
        let sample = bound
            .image
            .multisampled
            .then(|| self.read(&sources[2], Mask::X, U32));
        let coordinates = self.texel_coordinates(&bound, &sources[1], None);
        let is_inside = self.texel_guard(&bound, coordinates, None, sample)?;
        let (sample, scalar) = (
            sample.unwrap_or_else(|| self.uint(0)),
            self.ty(bound.image.scalar, 1),
        );
        let old = self.value_if(is_inside, |this| {
            let image = this.pointer(StorageClass::UniformConstant, bound.ty, &bound.descriptor.path);
            let image = this.derived_from(bound.descriptor.non_uniform, image);
            let ty = this.out.type_pointer(StorageClass::Image, scalar);
            let pointer = this.out.value(
                Spv::ImageTexelPointer,
                ty,
                &[image.0, coordinates.word(), sample.word()],
            );
            let pointer = this.derived_from(bound.descriptor.non_uniform, pointer);
            this.run_atomic(atomic, pointer)
        });
        Ok(old.lane(0))
    }

    fn atomic_operands(
        &mut self,
        op: Op,
        sources: &[Operand],
        scalar: ScalarType,
        scope: Scope,
        float_feature: Feature,
    ) -> Result<Atomic> {
        let spirv = match op {
            Op::AtomicAdd => Spv::AtomicIAdd,
            Op::AtomicAnd => Spv::AtomicAnd,
            Op::AtomicOr => Spv::AtomicOr,
            Op::AtomicXor => Spv::AtomicXor,
            Op::AtomicIMin => Spv::AtomicSMin,
            Op::AtomicIMax => Spv::AtomicSMax,
            Op::AtomicUMin => Spv::AtomicUMin,
            Op::AtomicUMax => Spv::AtomicUMax,
            Op::AtomicFAdd => Spv::AtomicFAddEXT,
            Op::AtomicExchange => Spv::AtomicExchange,
            _ => Spv::AtomicCompareExchange,
        };
        if op != Op::AtomicExchange && (op == Op::AtomicFAdd) != (scalar == F32) {
            return Err(Error::invalid(format!(
                "`{op}` does not suit an image of {scalar}"
            )));
        }
        if op == Op::AtomicFAdd {
            self.require(Capability::AtomicFloat32AddEXT)?;
            self.features.insert(float_feature);
        }
        let value = self.read(&sources[3], Mask::X, scalar);
        let comparator = sources
            .get(4)
            .map(|comparator| self.read(comparator, Mask::X, scalar));
        Ok(Atomic {
            op: spirv,
            scope,
            value,
            comparator,
        })
    }

    fn run_atomic(
        &mut self,
        Atomic {
            op,
            scope,
            value,
            comparator,
        }: Atomic,
        pointer: Id,
    ) -> Value {
        let (scope, relaxed) = (self.uint(scope as u32).word(), self.uint(0).word());
        match comparator {
            Some(comparator) => self.op(
                op,
                value.scalar,
                1,
                &[
                    pointer.0,
                    scope,
                    relaxed,
                    relaxed,
                    value.word(),
                    comparator.word(),
                ],
            ),
            None => self.op(op, value.scalar, 1, &[pointer.0, scope, relaxed, value.word()]),
        }
    }

    pub(super) fn barrier(&mut self, flags: Flags) -> Result<()> {
        let is_compute = self.stage == Stage::Compute;
        let mut semantics = MemorySemantics::empty();
        if flags.contains(Flags::SHARED) && is_compute {
            semantics |= MemorySemantics::WORKGROUP_MEMORY;
        }
        if flags.intersects(Flags::GROUP | Flags::DEVICE) {
            semantics |= MemorySemantics::UNIFORM_MEMORY;
            semantics.set(
                MemorySemantics::IMAGE_MEMORY,
                self.has_storage_images || self.profile.all_images,
            );
        }
        let scope = match semantics.is_empty() {
            true if !is_compute => Scope::Invocation,
            false if flags.contains(Flags::DEVICE) || !is_compute => Scope::Device,
            _ => Scope::Workgroup,
        };
        let orders_memory = !semantics.is_empty();
        semantics.set(MemorySemantics::ACQUIRE_RELEASE, orders_memory);
        let [workgroup, scope, semantics] =
            [Scope::Workgroup as u32, scope as u32, semantics.bits()].map(|word| self.uint(word).word());
        if flags.contains(Flags::WAIT) {
            self.only_in(&[Stage::Compute, Stage::Hull], Op::Barrier)?;
            self.code(Spv::ControlBarrier, &[workgroup, scope, semantics]);
        } else if orders_memory {
            // WGSL's barriers all wait, which would hang where only some invocations get here.
            self.only_on_vulkan("a memory barrier that does not wait for the workgroup")?;
            self.code(Spv::MemoryBarrier, &[scope, semantics]);
        }
        Ok(())
    }

    pub(super) fn interlock(&mut self, op: Op) -> Result<()> {
        self.only_in(&[Stage::Pixel], op)?;
        if !self.has_interlock {
            let (capability, mode) = if self.out.capabilities().contains(&Capability::SampleRateShading) {
                (
                    Capability::FragmentShaderSampleInterlockEXT,
                    ExecutionMode::SampleInterlockOrderedEXT,
                )
            } else {
                (
                    Capability::FragmentShaderPixelInterlockEXT,
                    ExecutionMode::PixelInterlockOrderedEXT,
                )
            };
            self.require(capability)?;
            self.mode(mode, &[]);
            self.has_interlock = true;
        }
        self.code(
            if op == Op::BeginInterlock {
                Spv::BeginInvocationInterlockEXT
            } else {
                Spv::EndInvocationInterlockEXT
            },
            &[],
        );
        Ok(())
    }
}
