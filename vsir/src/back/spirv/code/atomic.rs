//! Atomics on buffers, shared memory and images.

use shader_common::{
    Dimension, Feature, ImageFormat,
    ScalarType::{self, F32, U32, U64},
};
use spirv_types::{
    builder::Id,
    spirv::{Capability, MemorySemantics, Op as Spv, Scope, StorageClass},
};

use super::{
    Operands,
    image::BoundImage,
    memory::{Memory, Purpose, both_halves},
};
use crate::{
    Error, Result,
    back::spirv::{
        emitter::Emitter,
        registers::Registers,
        value::{Lane, Lanes, Value},
    },
    ir::{AtomicOp, Flags, Image, Mask, Op, Swizzle},
};

pub(super) fn write(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: AtomicOp,
    operands: Operands<'_>,
) -> Result<Lanes> {
    let sources = operands.sources;
    let is_packed = |image: &Image| image.dimension == Dimension::Buffer && !emitter.profile.texel_buffers;
    let old = match registers.plan.image_of(&sources[0]) {
        Some(image) if !is_packed(&image) => on_image(emitter, registers, op, operands)?,
        packed => on_memory(emitter, registers, op, operands, packed)?,
    };
    if operands.flags.contains(Flags::WIDE_RESULT) {
        return Ok(Lanes::pick(
            &both_halves(old),
            Swizzle::IDENTITY,
            operands.positions,
        ));
    }
    Ok(operands.everywhere(old))
}

/// `packed` is the texel buffer that the memory stands for, if it does.
fn on_memory(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: AtomicOp,
    operands: Operands<'_>,
    packed: Option<Image>,
) -> Result<Lane> {
    let sources = operands.sources;
    let memory = Memory::named_by(emitter, registers, op.into(), &sources[0])?;
    memory.check_writable(registers.plan)?;
    let element = registers.integer(emitter, &sources[1]);
    let word = match packed {
        Some(image) => check_format(&image).map(|()| Lane::ZERO)?,
        None => memory.word_offset(emitter, registers, &sources[2]),
    };

    let atomic = Atomic::read(emitter, registers, op, operands, memory.layout.scalar)?;
    let (scope, float_feature) = if memory.is_shared() {
        (Scope::Workgroup, Feature::ShaderSharedFloat32AtomicAdd)
    } else {
        (Scope::Device, Feature::ShaderBufferFloat32AtomicAdd)
    };
    if op == AtomicOp::AtomicFAdd {
        emitter.features.insert(float_feature);
    }

    if memory.layout.scalar == U64 {
        emitter.features.insert(if memory.is_shared() {
            Feature::ShaderSharedInt64Atomics
        } else {
            Feature::ShaderBufferInt64Atomics
        });
    }

    let Some(address) = memory.address(emitter, element, word, Purpose::Writing) else {
        return Ok(Lane::ZERO);
    };
    let old = emitter.value_if(address.is_inside, |emitter| {
        let pointer = memory.pointer(emitter, &address.path, 1);
        atomic.run(emitter, pointer, scope)
    });
    Ok(old.lane(0))
}

fn on_image(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: AtomicOp,
    operands: Operands<'_>,
) -> Result<Lane> {
    let sources = operands.sources;
    emitter
        .target
        .demand(emitter.profile.image_atomics, "atomics on images")?;
    let bound = BoundImage::named_by(emitter, registers, op.into(), &sources[0])?;
    check_format(&bound.image)?;

    let scalar = bound.image.scalar;
    let atomic = Atomic::read(emitter, registers, op, operands, scalar)?;
    if op == AtomicOp::AtomicFAdd {
        emitter.features.insert(Feature::ShaderImageFloat32AtomicAdd);
    }
    // No capability stands for this feature.
    if op == AtomicOp::AtomicExchange && scalar == F32 {
        emitter.features.insert(Feature::ShaderImageFloat32Atomics);
        emitter.features.insert(Feature::ExtShaderAtomicFloat);
    }

    let sample = bound
        .image
        .multisampled
        .then(|| registers.read(emitter, &sources[2], Mask::X, U32));
    let coordinates = bound.texel_coordinates(emitter, registers, &sources[1], None);
    let is_inside = bound.texel_guard(emitter, registers, coordinates, None, sample)?;
    let sample = sample.unwrap_or_else(|| emitter.uint(0));
    let texel = emitter.ty(scalar, 1);

    let old = emitter.value_if(is_inside, |emitter| {
        let image = bound
            .descriptor
            .pointer(emitter, StorageClass::UniformConstant, bound.ty);
        let ty = emitter.module.type_pointer(StorageClass::Image, texel);
        let words = [image.0, coordinates.word(), sample.word()];
        let pointer = emitter.module.value(Spv::ImageTexelPointer, ty, &words);
        bound.descriptor.mark(emitter, pointer);
        atomic.run(emitter, pointer, Scope::Device)
    });
    Ok(old.lane(0))
}

fn check_format(image: &Image) -> Result<()> {
    match image.format {
        Some(ImageFormat::R32UI | ImageFormat::R32I | ImageFormat::R32F | ImageFormat::R64UI) => Ok(()),
        _ => Err(Error::invalid("atomics need a format of one 32-bit channel")),
    }
}

/// An atomic instruction, apart from what it works on.
struct Atomic {
    op: Spv,
    value: Value,
    comparator: Option<Value>,
}

impl Atomic {
    /// Reads the operands as `scalar`, which is the type of the memory.
    fn read(
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        op: AtomicOp,
        operands: Operands<'_>,
        scalar: ScalarType,
    ) -> Result<Self> {
        let sources = operands.sources;
        let is_wide = operands.flags.contains(Flags::WIDE_RESULT);
        if scalar.bits() != Some(if is_wide { 64 } else { 32 }) {
            return Err(Error::invalid(format!(
                "`{}` does not have the width of its memory's words",
                Op::from(op)
            )));
        }
        if is_wide {
            emitter.require(Capability::Int64Atomics)?;
        }

        let is_float_add = op == AtomicOp::AtomicFAdd;
        if op != AtomicOp::AtomicExchange && is_float_add != (scalar == F32) {
            let op = Op::from(op);
            return Err(Error::invalid(format!(
                "`{op}` does not suit an image of {scalar}"
            )));
        }
        if is_float_add {
            emitter.require(Capability::AtomicFloat32AddEXT)?;
        }

        let mut read =
            |source| registers.read(emitter, source, if is_wide { Mask::XY } else { Mask::X }, scalar);
        Ok(Self {
            op: opcode(op),
            value: read(&sources[3]),
            comparator: sources.get(4).map(read),
        })
    }

    /// Gives the old value. It orders no other memory: only barriers do.
    fn run(&self, emitter: &mut Emitter, pointer: Id, scope: Scope) -> Value {
        let scope = emitter.uint(scope as u32).word();
        let relaxed = emitter.uint(MemorySemantics::RELAXED.bits()).word();
        let value = self.value;
        match self.comparator {
            Some(comparator) => {
                let words = [
                    pointer.0,
                    scope,
                    relaxed,
                    relaxed,
                    value.word(),
                    comparator.word(),
                ];
                emitter.op(self.op, value.scalar, 1, &words)
            }
            None => emitter.op(
                self.op,
                value.scalar,
                1,
                &[pointer.0, scope, relaxed, value.word()],
            ),
        }
    }
}

fn opcode(op: AtomicOp) -> Spv {
    match op {
        AtomicOp::AtomicAdd => Spv::AtomicIAdd,
        AtomicOp::AtomicAnd => Spv::AtomicAnd,
        AtomicOp::AtomicOr => Spv::AtomicOr,
        AtomicOp::AtomicXor => Spv::AtomicXor,
        AtomicOp::AtomicIMin => Spv::AtomicSMin,
        AtomicOp::AtomicIMax => Spv::AtomicSMax,
        AtomicOp::AtomicUMin => Spv::AtomicUMin,
        AtomicOp::AtomicUMax => Spv::AtomicUMax,
        AtomicOp::AtomicFAdd => Spv::AtomicFAddEXT,
        AtomicOp::AtomicExchange => Spv::AtomicExchange,
        AtomicOp::AtomicCompareExchange => Spv::AtomicCompareExchange,
    }
}
