//! Reads a pixel shader's input at a chosen place in the pixel.

use arrayvec::ArrayVec;
use shader_common::{
    BuiltIn,
    ScalarType::{F32, I32},
    Stage,
};
use spirv_types::spirv::{Capability, GlslStd450Op as Glsl, StorageClass};

use super::Operands;
use crate::{
    Error, Result,
    back::spirv::{
        emitter::{Emitter, Path},
        registers::{Registers, modify, spread},
        value::{Lane, Lanes, Value},
    },
    ir::{InterpolateOp, Mask, Place, Register},
};

pub(super) fn write(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: InterpolateOp,
    operands: Operands<'_>,
) -> Result<Lanes> {
    registers.plan.only_in(&[Stage::Pixel], op)?;
    let Operands {
        sources, positions, ..
    } = operands;
    let source = &sources[0];
    let Register::Input(input, _) = source.register else {
        return Err(Error::invalid("only an input can be interpolated"));
    };

    // An integer is flat, and so is the same everywhere in the pixel.
    let varying = &registers.plan.declarations.inputs[input.index()];
    let holder = &registers.plan.inputs[input.index()];
    if !holder.exists() || holder.scalar != F32 || holder.vertices > 0 {
        return Ok(registers.lanes(emitter, source, positions, F32));
    }
    if let Place::BuiltIn(builtin) = varying.place
        && !holder.is_array
        && !matches!(
            builtin,
            BuiltIn::BARY_COORD_KHR | BuiltIn::BARY_COORD_NO_PERSP_KHR
        )
    {
        return Err(Error::unsupported(format!(
            "interpolating {builtin} at a chosen place"
        )));
    }

    emitter.require(Capability::InterpolationFunction)?;
    let (function, place) = match op {
        InterpolateOp::AtCentroid => (Glsl::InterpolateAtCentroid, None),
        InterpolateOp::AtSample => {
            let sample = registers.read(emitter, &sources[1], Mask::X, I32);
            (Glsl::InterpolateAtSample, Some(sample))
        }
        InterpolateOp::AtOffset => {
            let offset = registers.read(emitter, &sources[1], Mask::XY, F32);
            (Glsl::InterpolateAtOffset, Some(offset))
        }
    };

    let whole = Path::new(registers.globals.inputs[input.index()]);
    let mut lanes = [Lane::ZERO; 4];
    if holder.is_array {
        for (lane, component) in holder.components(varying, source.swizzle.lanes_at(positions)) {
            let path = emitter.step(whole.clone(), component.into());
            lanes[usize::from(lane)] = interpolate(emitter, function, &path, 1, place).lane(0);
        }
    } else {
        let value = interpolate(emitter, function, &whole, holder.length, place);
        lanes = spread(varying, holder, value);
    }

    let picked = operands.through_swizzle(&lanes);
    if source.modifiers.is_empty() {
        return Ok(picked);
    }
    Ok(modify(emitter, &picked, source.modifiers, F32))
}

/// These functions take a pointer to the input, and not its value.
fn interpolate(emitter: &mut Emitter, function: Glsl, path: &Path, width: u8, place: Option<Value>) -> Value {
    let ty = emitter.ty(F32, width);
    let mut words = ArrayVec::<u32, 2>::new();
    words.push(emitter.pointer(StorageClass::Input, ty, path).0);
    words.extend(place.map(Value::word));
    emitter.glsl_as(function, F32, width, &words)
}
