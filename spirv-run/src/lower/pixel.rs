//! What works across a quad, and helper invocations. Coarse derivatives are the fine ones.

use spirv_types::{
    shader_common::{BuiltIn, ScalarType},
    spirv::Op,
};

use super::{
    Inst, Lowered, Lowerer,
    memory::{self, Pointer},
    mismatch,
};
use crate::{
    code::{Action, Builder, Region, Scalar},
    error::Result,
    kernel::{convert, float},
};

/// The bit of a lane's number that changes along an axis.
pub(super) const AXES: [u8; 2] = [1, 2];

pub(super) fn derivative(code: &mut Builder, value: Scalar, axis: u8) -> Scalar {
    let ends = [axis, 0]
        .map(|set| value.map(|word| code.emit::<1>(Action::QuadPick { keep: !axis, set }, &[word])[0]));
    code.same(&float::SUBTRACT, ends)
}

pub(super) fn lower(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    let slope: fn(&mut Builder, Scalar) -> Scalar = match inst.op {
        Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => |code, value| derivative(code, value, AXES[0]),
        Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => |code, value| derivative(code, value, AXES[1]),
        Op::Fwidth | Op::FwidthFine | Op::FwidthCoarse => |code, value| {
            let slopes = AXES.map(|axis| derivative(code, value, axis));
            let sizes = slopes.map(|slope| code.same(&float::ABS, [slope]));
            code.same(&float::ADD, sizes)
        },
        Op::DemoteToHelperInvocation => {
            lowerer.code.push(Action::Demote, &[], &[]);
            return Ok(Some(Vec::new()));
        }
        Op::IsHelperInvocationEXT => {
            return Ok(Some(vec![lowerer.code.emit_scalar(Action::IsHelper, 32, &[])]));
        }
        // A pixel's triangles always run one after the other, in order.
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => return Ok(Some(Vec::new())),
        _ => return Ok(None),
    };
    Ok(Some(
        lowerer
            .scalars(inst, 0)?
            .into_iter()
            .map(|value| slope(&mut lowerer.code, value))
            .collect(),
    ))
}

/// One component of `FragCoord`.
pub(super) fn position(lowerer: &mut Lowerer<'_, '_>, component: u32) -> Scalar {
    let first = lowerer
        .variables
        .hidden_input(&mut lowerer.code, BuiltIn::FRAG_COORD, ScalarType::F32, 4);
    Scalar::word(lowerer.code.read(first.plus(component)))
}

/// An input over w, and 1 over w, are linear on the screen. So their derivatives give them anywhere.
pub(super) fn interpolate_at_offset(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<Vec<Scalar>> {
    let pointer = Pointer::operand(lowerer, inst, 0)?;
    let centres = memory::load(lowerer, pointer)?;
    let offset: [Scalar; 2] = lowerer.scalars(inst, 1)?.try_into().map_err(|_| mismatch())?;
    let region = lowerer
        .code
        .word_of(pointer.address.high)
        .and_then(|region| lowerer.binder.regions.get(region as usize));
    let start = lowerer.code.word_of(pointer.address.low).unwrap_or(0);
    let ports = lowerer
        .variables
        .inputs
        .iter()
        .filter(|port| region == Some(&Region::Private(port.variable)));
    let wiring = ports
        .rev()
        .find(|port| port.leaves[0].offset <= start)
        .map(|port| port.wiring)
        .unwrap_or_default();
    if wiring.is_flat {
        return Ok(centres);
    }

    let bits = lowerer.result_bits(inst)?;
    let weight = if wiring.is_linear {
        lowerer.code.float(1.0, 32)
    } else {
        position(lowerer, 3)
    };
    let code = &mut lowerer.code;
    let [weight, x, y] =
        [weight, offset[0], offset[1]].map(|value| code.apply(&convert::RESIZE_FLOAT, bits, &[value]));
    let moved = |code: &mut Builder, value: Scalar| {
        let slopes = AXES.map(|axis| derivative(code, value, axis));
        let change = super::linear::dot(code, &slopes, &[x, y]);
        code.same(&float::ADD, [value, change])
    };
    let weighted = code.zip(&float::MULTIPLY, &centres, &[weight]);
    let weighted: Vec<Scalar> = weighted.into_iter().map(|value| moved(code, value)).collect();
    let weight = moved(code, weight);
    Ok(code.zip(&float::DIVIDE, &weighted, &[weight]))
}
