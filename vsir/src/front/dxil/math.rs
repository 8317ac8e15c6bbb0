//! The operations that are one of VSIR's.

use dxil::Op as Dx;

use super::{
    stage,
    writer::{Call, Scalar, Writer},
};
use crate::{
    Error, Result,
    ir::{Flags, Kind, Op, Operand, Widths},
};

/// How the arguments become sources.
#[derive(Clone, Copy)]
pub(super) enum Direct {
    /// In their order.
    Plain(Op),
    /// In the opposite order, as bit fields have them.
    Reversed(Op),
    /// As two vectors.
    Dot(Op),
    /// At 32 bits, among the invocations of a quad.
    Derivative(Op),
    Absolute,
    Saturate,
}

#[inline]
pub(super) fn direct(op: Dx) -> Option<Direct> {
    Some(Direct::Plain(match op {
        Dx::FABS => return Some(Direct::Absolute),
        Dx::SATURATE => return Some(Direct::Saturate),
        Dx::DOT2 => return Some(Direct::Dot(Op::Dot2)),
        Dx::DOT3 => return Some(Direct::Dot(Op::Dot3)),
        Dx::DOT4 => return Some(Direct::Dot(Op::Dot4)),
        Dx::IBFE => return Some(Direct::Reversed(Op::IExtract)),
        Dx::UBFE => return Some(Direct::Reversed(Op::UExtract)),
        Dx::BFI => return Some(Direct::Reversed(Op::Insert)),
        Dx::DERIV_COARSE_X => return Some(Direct::Derivative(Op::DdxCoarse)),
        Dx::DERIV_COARSE_Y => return Some(Direct::Derivative(Op::DdyCoarse)),
        Dx::DERIV_FINE_X => return Some(Direct::Derivative(Op::DdxFine)),
        Dx::DERIV_FINE_Y => return Some(Direct::Derivative(Op::DdyFine)),
        Dx::COS => Op::Cos,
        Dx::SIN => Op::Sin,
        Dx::TAN => Op::Tan,
        Dx::ACOS => Op::Acos,
        Dx::ASIN => Op::Asin,
        Dx::ATAN => Op::Atan,
        Dx::HCOS => Op::Cosh,
        Dx::HSIN => Op::Sinh,
        Dx::HTAN => Op::Tanh,
        Dx::EXP => Op::Exp2,
        Dx::FRC => Op::Fract,
        Dx::LOG => Op::Log2,
        Dx::SQRT => Op::Sqrt,
        Dx::RSQRT => Op::Rsq,
        Dx::ROUND_NE => Op::RoundEven,
        Dx::ROUND_NI => Op::Floor,
        Dx::ROUND_PI => Op::Ceil,
        Dx::ROUND_Z => Op::Trunc,
        Dx::FMAX => Op::FMax,
        Dx::FMIN => Op::FMin,
        Dx::IMAX => Op::IMax,
        Dx::IMIN => Op::IMin,
        Dx::UMAX => Op::UMax,
        Dx::UMIN => Op::UMin,
        Dx::FMAD | Dx::FMA => Op::FMad,
        Dx::IMAD | Dx::UMAD => Op::IMad,
        Dx::LEGACY_F32_TO_F16 => Op::FToHalf,
        Dx::LEGACY_F16_TO_F32 => Op::HalfToF,
        Dx::CHECK_ACCESS_FULLY_MAPPED => Op::Resident,
        _ => return None,
    }))
}

#[inline]
pub(super) fn lift(writer: &mut Writer<'_>, direct: Direct, call: &Call<'_>) -> Result<Operand> {
    let arguments = call.arguments;
    let ty = writer.scalar_of(arguments[0])?;
    if let Direct::Plain(op) | Direct::Reversed(op) | Direct::Dot(op) | Direct::Derivative(op) = direct
        && ty.is_wide()
        && op.info().widths == Widths::Narrow
    {
        return Err(Error::unsupported(format!("{} on 64 bits", call.op)));
    }

    let mut sources: [Operand; 4] = writer.read_all(arguments)?;
    let sources = &mut sources[..arguments.len().min(4)];
    Ok(match direct {
        Direct::Absolute => writer.compute(Op::Mov, ty, &[sources[0].abs()]),
        Direct::Saturate => {
            writer.flags |= Flags::SAT;
            writer.compute(Op::Mov, ty, sources)
        }
        Direct::Reversed(op) => {
            sources.reverse();
            writer.compute(op, ty, sources)
        }
        Direct::Dot(op) => {
            let (a, b) = arguments.split_at(arguments.len() / 2);
            let vectors = [writer.read_vector(a)?, writer.read_vector(b)?];
            writer.compute(op, ty, &vectors)
        }
        Direct::Derivative(op) => {
            stage::form_quads(writer.shader.stage, &mut writer.out.declarations_mut().modes);
            let derivative = writer.compute(op, Scalar::FLOAT, sources);
            writer.narrow(derivative, ty)
        }
        // A precise `mad` is never fused, and `fma` always is.
        Direct::Plain(_) if call.op == Dx::FMAD && writer.flags.contains(Flags::PRECISE) => {
            let product = writer.compute(Op::FMul, ty, &sources[..2]);
            writer.compute(Op::FAdd, ty, &[product, sources[2]])
        }
        Direct::Plain(op) => {
            if call.op == Dx::FMA {
                writer.flags |= Flags::PRECISE;
            }
            if let kind @ (Kind::Int | Kind::Uint) = op.info().sources[0] {
                sources
                    .iter_mut()
                    .for_each(|source| *source = writer.extend(*source, ty, kind == Kind::Int));
            }
            writer.compute(op, ty, sources)
        }
    })
}
