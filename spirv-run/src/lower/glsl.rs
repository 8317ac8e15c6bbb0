//! `GLSL.std.450`.

use spirv_types::spirv::GlslStd450Op as Glsl;

use super::{Inst, Lowered, Lowerer, linear, memory, pixel};
use crate::{
    code::{Builder, Scalar},
    error::Result,
    kernel::{Kernel, convert, float, integer},
    lanes::Slot,
};

fn kernel(op: Glsl) -> Option<&'static Kernel> {
    Some(match op {
        Glsl::Round => &float::ROUND,
        Glsl::RoundEven => &float::ROUND_EVEN,
        Glsl::Trunc => &float::TRUNCATE,
        Glsl::FAbs => &float::ABS,
        Glsl::FSign => &float::SIGN,
        Glsl::Floor => &float::FLOOR,
        Glsl::Ceil => &float::CEILING,
        Glsl::Fract => &float::FRACTION,
        Glsl::Radians => &float::RADIANS,
        Glsl::Degrees => &float::DEGREES,
        Glsl::Sin => &float::SIN,
        Glsl::Cos => &float::COS,
        Glsl::Tan => &float::TAN,
        Glsl::Asin => &float::ASIN,
        Glsl::Acos => &float::ACOS,
        Glsl::Atan => &float::ATAN,
        Glsl::Sinh => &float::SINH,
        Glsl::Cosh => &float::COSH,
        Glsl::Tanh => &float::TANH,
        Glsl::Asinh => &float::ASINH,
        Glsl::Acosh => &float::ACOSH,
        Glsl::Atanh => &float::ATANH,
        Glsl::Atan2 => &float::ATAN2,
        Glsl::Pow => &float::POWER_OF_POSITIVE,
        Glsl::Exp => &float::EXP,
        Glsl::Log => &float::LOG,
        Glsl::Exp2 => &float::EXP2,
        Glsl::Log2 => &float::LOG2,
        Glsl::Sqrt => &float::SQUARE_ROOT,
        Glsl::FMin => &float::MIN,
        Glsl::FMax => &float::MAX,
        Glsl::FClamp => &float::CLAMP,
        Glsl::NMin => &float::N_MIN,
        Glsl::NMax => &float::N_MAX,
        Glsl::NClamp => &float::N_CLAMP,
        Glsl::FMix => &float::MIX,
        Glsl::Step => &float::STEP,
        Glsl::SmoothStep => &float::SMOOTH_STEP,
        Glsl::Fma => &float::FUSED,
        Glsl::SAbs => &integer::S_ABS,
        Glsl::SSign => &integer::S_SIGN,
        Glsl::UMin => &integer::U_MIN,
        Glsl::SMin => &integer::S_MIN,
        Glsl::UMax => &integer::U_MAX,
        Glsl::SMax => &integer::S_MAX,
        Glsl::UClamp => &integer::U_CLAMP,
        Glsl::SClamp => &integer::S_CLAMP,
        Glsl::FindILsb => &integer::LOWEST_BIT,
        Glsl::FindSMsb => &integer::S_HIGHEST_BIT,
        Glsl::FindUMsb => &integer::U_HIGHEST_BIT,
        _ => return None,
    })
}

pub(super) fn lower(lowerer: &mut Lowerer<'_, '_>, number: u32, inst: &Inst<'_>) -> Lowered {
    let Some(op) = Glsl::from_u32(number) else {
        return Ok(None);
    };
    if let Some(kernel) = kernel(op) {
        return lowerer.each(kernel, inst).map(Some);
    }
    let first = lowerer.scalars(inst, 0)?;
    let second = lowerer.scalars(inst, 1);
    let third = lowerer.scalars(inst, 2);
    let bits = first[0].bits;
    let code = &mut lowerer.code;
    Ok(Some(match op {
        Glsl::InverseSqrt => {
            let roots = code.map(&float::SQUARE_ROOT, bits, &[&first]);
            linear::reciprocal(code, &roots)
        }
        Glsl::Ldexp => {
            let exponents: Vec<Scalar> = second?
                .into_iter()
                .map(|exponent| code.resize_signed(exponent, 32))
                .collect();
            code.zip(&float::SCALE, &first, &exponents)
        }
        Glsl::Modf | Glsl::ModfStruct => {
            let parts =
                [&float::SIGNED_FRACTION, &float::TRUNCATE].map(|kernel| code.map(kernel, bits, &[&first]));
            two_results(lowerer, inst, parts)?
        }
        Glsl::Frexp | Glsl::FrexpStruct => {
            let parts = [
                code.map(&float::SIGNIFICAND, bits, &[&first]),
                code.map(&float::EXPONENT, 32, &[&first]),
            ];
            two_results(lowerer, inst, parts)?
        }
        Glsl::PackSnorm4x8 => pack(code, &convert::TO_SNORM, 8, &first),
        Glsl::PackUnorm4x8 => pack(code, &convert::TO_UNORM, 8, &first),
        Glsl::PackSnorm2x16 => pack(code, &convert::TO_SNORM, 16, &first),
        Glsl::PackUnorm2x16 => pack(code, &convert::TO_UNORM, 16, &first),
        Glsl::PackHalf2x16 => pack(code, &convert::RESIZE_FLOAT, 16, &first),
        Glsl::PackDouble2x32 => code.regroup(&first, 64),
        Glsl::UnpackSnorm4x8 => unpack(code, &convert::FROM_SNORM, 8, &first),
        Glsl::UnpackUnorm4x8 => unpack(code, &convert::FROM_UNORM, 8, &first),
        Glsl::UnpackSnorm2x16 => unpack(code, &convert::FROM_SNORM, 16, &first),
        Glsl::UnpackUnorm2x16 => unpack(code, &convert::FROM_UNORM, 16, &first),
        Glsl::UnpackHalf2x16 => unpack(code, &convert::RESIZE_FLOAT, 16, &first),
        Glsl::UnpackDouble2x32 => code.regroup(&first, 32),
        Glsl::Length => vec![linear::length(code, &first)],
        Glsl::Distance => vec![linear::distance(code, &first, &second?)],
        Glsl::Cross => linear::cross(code, &first, &second?)?,
        Glsl::Normalize => linear::normalize(code, &first),
        Glsl::FaceForward => face_forward(code, &first, &second?, &third?),
        Glsl::Reflect => reflect(code, &first, &second?),
        Glsl::Refract => refract(code, &first, &second?, third?[0]),
        Glsl::Determinant => {
            let matrix = linear::square_matrix(lowerer, inst)?;
            vec![linear::determinant(&mut lowerer.code, &matrix)]
        }
        Glsl::MatrixInverse => {
            let matrix = linear::square_matrix(lowerer, inst)?;
            linear::inverse(&mut lowerer.code, &matrix)
        }
        // The one sample is at the pixel's centre.
        Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample => {
            memory::load(lowerer, memory::Pointer::operand(lowerer, inst, 0)?)?
        }
        Glsl::InterpolateAtOffset => pixel::interpolate_at_offset(lowerer, inst)?,
        _ => return Ok(None),
    }))
}

/// The second result goes through a pointer if there is one, and else into the same struct.
fn two_results(
    lowerer: &mut Lowerer<'_, '_>,
    inst: &Inst<'_>,
    [first, second]: [Vec<Scalar>; 2],
) -> Result<Vec<Scalar>> {
    if inst.operands.len() < 2 {
        let widths = lowerer.filled(inst.shape()?, Slot::ZERO)?;
        return Ok(first
            .into_iter()
            .chain(second)
            .zip(widths)
            .map(|(value, like)| lowerer.code.resize_signed(value, like.bits))
            .collect());
    }
    memory::store(lowerer, &lowerer.operand(inst, 1)?, &second)?;
    Ok(first)
}

fn pack(code: &mut Builder, narrow: &'static Kernel, bits: u8, floats: &[Scalar]) -> Vec<Scalar> {
    let fields = code.map(narrow, bits, &[floats]);
    code.regroup(&fields, 32)
}

fn unpack(code: &mut Builder, widen: &'static Kernel, bits: u8, word: &[Scalar]) -> Vec<Scalar> {
    let fields = code.regroup(word, bits);
    code.map(widen, 32, &[&fields])
}

fn is_negative(code: &mut Builder, value: Scalar) -> Scalar {
    code.test(&float::LESS, [value, Scalar::filled(Slot::ZERO, value.bits)])
}

fn face_forward(
    code: &mut Builder,
    normal: &[Scalar],
    incident: &[Scalar],
    reference: &[Scalar],
) -> Vec<Scalar> {
    let along = linear::dot(code, reference, incident);
    let faces = is_negative(code, along);
    let turn = |&component: &Scalar| {
        let turned = code.same(&float::NEGATE, [component]);
        code.select(faces, component, turned)
    };
    normal.iter().map(turn).collect()
}

fn reflect(code: &mut Builder, incident: &[Scalar], normal: &[Scalar]) -> Vec<Scalar> {
    let along = linear::dot(code, normal, incident);
    let twice = code.same(&float::ADD, [along, along]);
    let back = code.zip(&float::MULTIPLY, normal, &[twice]);
    code.zip(&float::SUBTRACT, incident, &back)
}

fn refract(code: &mut Builder, incident: &[Scalar], normal: &[Scalar], ratio: Scalar) -> Vec<Scalar> {
    let cosine = linear::dot(code, normal, incident);
    let ratio = if ratio.bits == cosine.bits {
        ratio
    } else {
        code.apply(&convert::RESIZE_FLOAT, cosine.bits, &[ratio])
    };
    let zero = Scalar::filled(Slot::ZERO, cosine.bits);
    let one = code.float(1.0, cosine.bits);

    let cosine_squared = code.same(&float::MULTIPLY, [cosine, cosine]);
    let sine_squared = code.same(&float::SUBTRACT, [one, cosine_squared]);
    let bent_sine_squared = code.reduce(&float::MULTIPLY, &[ratio, ratio, sine_squared]);
    let bent_cosine_squared = code.same(&float::SUBTRACT, [one, bent_sine_squared]);
    let is_reflected = is_negative(code, bent_cosine_squared);

    // The root of a negative number would be reported, although it is never chosen.
    let rooted = code.select(is_reflected, zero, bent_cosine_squared);
    let bent_cosine = code.same(&float::SQUARE_ROOT, [rooted]);
    let scaled_cosine = code.same(&float::MULTIPLY, [ratio, cosine]);
    let push = code.same(&float::ADD, [scaled_cosine, bent_cosine]);
    let scaled = code.zip(&float::MULTIPLY, incident, &[ratio]);
    let pushed = code.zip(&float::MULTIPLY, normal, &[push]);
    code.zip(&float::SUBTRACT, &scaled, &pushed)
        .into_iter()
        .map(|component| code.select(is_reflected, zero, component))
        .collect()
}
