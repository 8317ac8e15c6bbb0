//! `OpenCL.std`. The `half_`, `native_` and `fast_` forms are as exact as the plain ones.

use spirv_types::{shader_common::ScalarType, spirv::OpenclStd100Op as Cl};

use super::{
    Inst, Lowered, Lowerer, composite, linear,
    memory::{self, Pointer},
    mismatch,
};
use crate::{
    code::Scalar,
    error::Result,
    kernel::{Kernel, convert, float, integer},
    lanes::Slot,
    shape::{Leaf, bits_of},
};

fn kernel(op: Cl) -> Option<&'static Kernel> {
    Some(match op {
        Cl::acos => &float::ACOS,
        Cl::acosh => &float::ACOSH,
        Cl::acospi => &float::ACOS_PI,
        Cl::asin => &float::ASIN,
        Cl::asinh => &float::ASINH,
        Cl::asinpi => &float::ASIN_PI,
        Cl::atan => &float::ATAN,
        Cl::atan2 => &float::ATAN2,
        Cl::atanh => &float::ATANH,
        Cl::atanpi => &float::ATAN_PI,
        Cl::atan2pi => &float::ATAN2_PI,
        Cl::cbrt => &float::CUBE_ROOT,
        Cl::ceil => &float::CEILING,
        Cl::copysign => &float::COPY_SIGN,
        Cl::cos | Cl::half_cos | Cl::native_cos => &float::COS,
        Cl::cosh => &float::COSH,
        Cl::cospi => &float::COS_PI,
        Cl::erfc => &float::ERFC,
        Cl::erf => &float::ERF,
        Cl::exp | Cl::half_exp | Cl::native_exp => &float::EXP,
        Cl::exp2 | Cl::half_exp2 | Cl::native_exp2 => &float::EXP2,
        Cl::exp10 | Cl::half_exp10 | Cl::native_exp10 => &float::EXP10,
        Cl::expm1 => &float::EXP_MINUS_1,
        Cl::fabs => &float::ABS,
        Cl::fdim => &float::POSITIVE_DIFFERENCE,
        Cl::floor => &float::FLOOR,
        Cl::fma => &float::FUSED,
        Cl::fmax | Cl::fmax_common => &float::N_MAX,
        Cl::fmin | Cl::fmin_common => &float::N_MIN,
        Cl::fmod => &float::REMAINDER,
        Cl::hypot => &float::HYPOTENUSE,
        Cl::ilogb => &float::INTEGER_LOG_B,
        Cl::ldexp => &float::SCALE,
        Cl::lgamma => &float::LOG_GAMMA,
        Cl::log | Cl::half_log | Cl::native_log => &float::LOG,
        Cl::log2 | Cl::half_log2 | Cl::native_log2 => &float::LOG2,
        Cl::log10 | Cl::half_log10 | Cl::native_log10 => &float::LOG10,
        Cl::log1p => &float::LOG_1_PLUS,
        Cl::logb => &float::LOG_B,
        Cl::maxmag => &float::GREATEST_MAGNITUDE,
        Cl::minmag => &float::LEAST_MAGNITUDE,
        Cl::nan => &float::NAN,
        Cl::nextafter => &float::NEXT_AFTER,
        Cl::pow => &float::POWER,
        Cl::pown => &float::WHOLE_POWER,
        Cl::powr | Cl::half_powr | Cl::native_powr => &float::POWER_OF_POSITIVE,
        Cl::remainder => &float::NEAREST_REMAINDER,
        Cl::rint => &float::ROUND_EVEN,
        Cl::rootn => &float::WHOLE_ROOT,
        Cl::round => &float::ROUND,
        Cl::sin | Cl::half_sin | Cl::native_sin => &float::SIN,
        Cl::sinh => &float::SINH,
        Cl::sinpi => &float::SIN_PI,
        Cl::sqrt | Cl::half_sqrt | Cl::native_sqrt => &float::SQUARE_ROOT,
        Cl::tan | Cl::half_tan | Cl::native_tan => &float::TAN,
        Cl::tanh => &float::TANH,
        Cl::tanpi => &float::TAN_PI,
        Cl::tgamma => &float::GAMMA,
        Cl::trunc => &float::TRUNCATE,
        Cl::half_divide | Cl::native_divide => &float::DIVIDE,
        Cl::fclamp => &float::N_CLAMP,
        Cl::degrees => &float::DEGREES,
        Cl::mix => &float::MIX,
        Cl::radians => &float::RADIANS,
        Cl::step => &float::STEP,
        Cl::smoothstep => &float::SMOOTH_STEP,
        Cl::sign => &float::SIGN_OR_ZERO,

        Cl::s_abs => &integer::S_ABS,
        Cl::s_abs_diff => &integer::S_DISTANCE,
        Cl::u_abs_diff => &integer::U_DISTANCE,
        Cl::s_add_sat => &integer::S_ADD_SATURATED,
        Cl::u_add_sat => &integer::U_ADD_SATURATED,
        Cl::s_sub_sat => &integer::S_SUBTRACT_SATURATED,
        Cl::u_sub_sat => &integer::U_SUBTRACT_SATURATED,
        Cl::s_mad_sat => &integer::S_MULTIPLY_ADD_SATURATED,
        Cl::u_mad_sat => &integer::U_MULTIPLY_ADD_SATURATED,
        Cl::s_hadd => &integer::S_HALF_SUM,
        Cl::u_hadd => &integer::U_HALF_SUM,
        Cl::s_rhadd => &integer::S_HALF_SUM_UP,
        Cl::u_rhadd => &integer::U_HALF_SUM_UP,
        Cl::s_clamp => &integer::S_CLAMP,
        Cl::u_clamp => &integer::U_CLAMP,
        Cl::clz => &integer::LEADING_ZEROS,
        Cl::ctz => &integer::TRAILING_ZEROS,
        Cl::s_max => &integer::S_MAX,
        Cl::u_max => &integer::U_MAX,
        Cl::s_min => &integer::S_MIN,
        Cl::u_min => &integer::U_MIN,
        Cl::s_mul_hi => &integer::S_MULTIPLY_HIGH,
        Cl::u_mul_hi => &integer::U_MULTIPLY_HIGH,
        Cl::s_mul24 | Cl::u_mul24 => &integer::MULTIPLY,
        Cl::rotate => &integer::ROTATE,
        Cl::s_upsample | Cl::u_upsample => &integer::JOIN,
        Cl::popcount => &integer::COUNT_BITS,
        Cl::bitselect => &integer::BIT_SELECT,
        _ => return None,
    })
}

/// A product, and the sum of it and the third operand.
fn multiply_add(op: Cl) -> Option<[&'static Kernel; 2]> {
    Some(match op {
        Cl::mad => [&float::MULTIPLY, &float::ADD],
        Cl::s_mad24 | Cl::u_mad24 => [&integer::MULTIPLY, &integer::ADD],
        Cl::s_mad_hi => [&integer::S_MULTIPLY_HIGH, &integer::ADD],
        Cl::u_mad_hi => [&integer::U_MULTIPLY_HIGH, &integer::ADD],
        _ => return None,
    })
}

/// The result, and what goes through the pointer that is the last operand.
fn with_pointer(op: Cl) -> Option<[&'static Kernel; 2]> {
    Some(match op {
        Cl::fract => [&float::FRACTION_BELOW_1, &float::FLOOR],
        Cl::frexp => [&float::SIGNIFICAND, &float::EXPONENT],
        Cl::lgamma_r => [&float::LOG_GAMMA, &float::GAMMA_SIGN],
        Cl::modf => [&float::SIGNED_FRACTION, &float::TRUNCATE],
        Cl::remquo => [&float::NEAREST_REMAINDER, &float::QUOTIENT_BITS],
        Cl::sincos => [&float::SIN, &float::COS],
        _ => return None,
    })
}

pub(super) fn lower(lowerer: &mut Lowerer<'_, '_>, number: u32, inst: &Inst<'_>) -> Lowered {
    let Some(op) = Cl::from_u32(number) else {
        return Ok(None);
    };
    if let Some(kernel) = kernel(op) {
        return lowerer.each(kernel, inst).map(Some);
    }
    if let Some([multiply, add]) = multiply_add(op) {
        let products = lowerer.each(multiply, inst)?;
        return Ok(Some(lowerer.code.zip(add, &products, &lowerer.scalars(inst, 2)?)));
    }
    if let Some([returned, stored]) = with_pointer(op) {
        let pointer = lowerer.operand(inst, returned.operands.into())?;
        let second = Inst {
            result: Some((memory::pointee(lowerer.shapes, pointer.shape)?, 0)),
            ..*inst
        };
        let scalars = lowerer.each(stored, &second)?;
        memory::store(lowerer, &pointer, &scalars)?;
        return lowerer.each(returned, inst).map(Some);
    }

    let first = lowerer.scalars(inst, 0)?;
    let second = lowerer.scalars(inst, 1);
    let code = &mut lowerer.code;
    Ok(Some(match op {
        Cl::u_abs => first,
        Cl::prefetch => Vec::new(),
        Cl::half_recip | Cl::native_recip => linear::reciprocal(code, &first),
        Cl::rsqrt | Cl::half_rsqrt | Cl::native_rsqrt => {
            let roots = code.map(&float::SQUARE_ROOT, first[0].bits, &[&first]);
            linear::reciprocal(code, &roots)
        }
        Cl::cross => linear::cross(code, &first, &second?)?,
        Cl::distance | Cl::fast_distance => vec![linear::distance(code, &first, &second?)],
        Cl::length | Cl::fast_length => vec![linear::length(code, &first)],
        // A vector of zeros stays as it is.
        Cl::normalize | Cl::fast_normalize => {
            let length = linear::length(code, &first);
            let one = code.float(1.0, length.bits);
            let is_zero = code.test(&float::EQUAL, [length, Scalar::filled(Slot::ZERO, length.bits)]);
            let divisor = code.select(is_zero, one, length);
            code.zip(&float::DIVIDE, &first, &[divisor])
        }
        Cl::shuffle => shuffle(lowerer, &first, &second?),
        Cl::shuffle2 => shuffle(lowerer, &[first, second?].concat(), &lowerer.scalars(inst, 2)?),
        // A vector's components are chosen by their sign, and a scalar by all its bits.
        Cl::select => {
            let test = if first.len() == 1 {
                &integer::NOT_EQUAL
            } else {
                &integer::S_LESS
            };
            let tests = lowerer.code.map(
                test,
                32,
                &[&lowerer.scalars(inst, 2)?, &[Scalar::word(Slot::ZERO)]],
            );
            tests
                .into_iter()
                .zip(second?)
                .zip(first)
                .map(|((test, yes), no)| lowerer.code.select(test, yes, no))
                .collect()
        }
        Cl::vloadn | Cl::vload_half | Cl::vload_halfn => load(lowerer, inst, false)?,
        Cl::vloada_halfn => load(lowerer, inst, true)?,
        Cl::vstoren | Cl::vstore_half | Cl::vstore_half_r | Cl::vstore_halfn | Cl::vstore_halfn_r => {
            store(lowerer, inst, false)?
        }
        Cl::vstorea_halfn | Cl::vstorea_halfn_r => store(lowerer, inst, true)?,
        _ => return Ok(None),
    }))
}

fn shuffle(lowerer: &mut Lowerer<'_, '_>, vector: &[Scalar], picks: &[Scalar]) -> Vec<Scalar> {
    let component = |&pick: &Scalar| {
        let index = lowerer.code.with(&integer::AND, pick, vector.len() as u64 - 1);
        composite::pick(lowerer, &vector[..vector.len().min(32)], index)
    };
    picks.iter().take(16).map(component).collect()
}

/// The place of the vector whose number is the operand `index`, after the pointer that follows that.
fn locate(
    lowerer: &mut Lowerer<'_, '_>,
    inst: &Inst<'_>,
    index: usize,
    count: u32,
    is_aligned: bool,
) -> Result<(Pointer, Vec<Leaf>)> {
    let pointer = Pointer::operand(lowerer, inst, index + 1)?;
    let scalar: ScalarType = lowerer.shapes.scalar(pointer.placed.shape).ok_or_else(mismatch)?;
    let bytes = bits_of(scalar) / 8;
    let spacing = if is_aligned {
        count.next_power_of_two()
    } else {
        count
    };
    let number = lowerer.scalar(inst, index)?;
    let leaves = (0..count)
        .map(|component| Leaf {
            offset: component * u32::from(bytes),
            scalar,
            bytes,
        })
        .collect();
    Ok((
        pointer.stepped(lowerer, number, spacing * u32::from(bytes)),
        leaves,
    ))
}

fn load(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>, is_aligned: bool) -> Result<Vec<Scalar>> {
    let (pointer, leaves) = locate(
        lowerer,
        inst,
        0,
        lowerer.shapes[inst.shape()?].scalars,
        is_aligned,
    )?;
    let scalars = memory::load_leaves(lowerer, pointer.address, pointer.class, &leaves);
    let bits = lowerer.result_bits(inst)?;
    Ok(if scalars.iter().all(|scalar| scalar.bits == bits) {
        scalars
    } else {
        lowerer.code.map(&convert::RESIZE_FLOAT, bits, &[&scalars])
    })
}

fn store(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>, is_aligned: bool) -> Result<Vec<Scalar>> {
    let mut scalars = lowerer.scalars(inst, 0)?;
    let (pointer, leaves) = locate(lowerer, inst, 1, scalars.len() as u32, is_aligned)?;
    if leaves[0].bytes * 8 != scalars[0].bits {
        // Without the last operand it rounds to nearest even, which is mode 0.
        let mode = lowerer.code.word(inst.word(3).unwrap_or(0));
        scalars = lowerer
            .code
            .map(&convert::RESIZE_FLOAT_DIRECTED, 16, &[&scalars, &[mode]]);
    }
    memory::store_leaves(lowerer, pointer.address, pointer.class, &leaves, &scalars);
    Ok(Vec::new())
}
