//! Comparisons. Their results stay bools until something needs their bits.

use spirv_types::spirv::Op as Spv;

use super::Step;
use crate::{
    back::spirv::{emitter::Emitter, value::Value},
    ir::CompareOp,
};

#[inline(never)]
pub(super) fn compute(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: CompareOp) -> Value {
    match op {
        CompareOp::FEq => floats(emitter, step, Spv::FOrdEqual),
        CompareOp::FNe if emitter.profile.nan_operations => floats(emitter, step, Spv::FUnordNotEqual),
        CompareOp::FNe => {
            let is_equal = floats(emitter, step, Spv::FOrdEqual);
            emitter.apply(Spv::LogicalNot, [is_equal])
        }
        CompareOp::FLt => floats(emitter, step, Spv::FOrdLessThan),
        CompareOp::FGe => floats(emitter, step, Spv::FOrdGreaterThanEqual),
        CompareOp::IEq => integers(emitter, step, Spv::IEqual),
        CompareOp::INe => integers(emitter, step, Spv::INotEqual),
        CompareOp::ILt => integers(emitter, step, Spv::SLessThan),
        CompareOp::IGe => integers(emitter, step, Spv::SGreaterThanEqual),
        CompareOp::ULt => integers(emitter, step, Spv::ULessThan),
        CompareOp::UGe => integers(emitter, step, Spv::UGreaterThanEqual),
    }
}

fn floats(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Spv) -> Value {
    let [a, b] = step.pair(emitter);
    emitter.compare(op, a, b)
}

fn integers(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Spv) -> Value {
    let [a, b] = step.integer_pair(emitter);
    emitter.compare(op, a, b)
}
