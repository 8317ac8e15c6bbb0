//! What a target's consumer drops from a module without a word, so that the translation must say it.

use shader_common::{Code, Diagnostic, Interpolation, Location, Stage};

use crate::{
    back::plan::Plan,
    ir::{Flags, Instruction, Place, Varying},
};

const LOST_PRECISE: Code = Code::new("lost-precise");
const LOST_SAMPLING: Code = Code::new("lost-sampling");

#[inline]
pub fn report(plan: &Plan<'_>, warnings: &mut Vec<Diagnostic>) {
    if !plan.profile.precise {
        warnings.extend(lost_precise(plan));
    }
    if !plan.profile.perspective_sampling && plan.stage == Stage::Pixel {
        warnings.extend(plan.declarations.inputs.iter().filter_map(lost_sampling));
    }
}

fn lost_precise(plan: &Plan<'_>) -> Option<Diagnostic> {
    let is_precise = |each: &Instruction| each.flags.contains(Flags::PRECISE) && each.op.rounds_floats();
    let message =
        "wgpu has no precise arithmetic: a driver may fuse or reorder it, and assume that it meets no NaN";
    plan.program
        .instructions
        .iter()
        .any(is_precise)
        .then(|| Diagnostic::warning(LOST_PRECISE, Location::Unknown, message))
}

fn lost_sampling(input: &Varying) -> Option<Diagnostic> {
    let Place::Location(location) = input.place else {
        return None;
    };
    let has_perspective = input
        .interpolation
        .is_none_or(|mode| mode == Interpolation::Perspective);
    let sampling = input
        .sampling
        .filter(|_| has_perspective && input.scalar.is_float())?;
    let message = format!(
        "wgpu drops `{sampling}` from SPIR-V, so the input at location {location} is taken at the pixel's \
         centre; a translation of both stages to WGSL keeps it"
    );
    Some(Diagnostic::warning(LOST_SAMPLING, Location::Unknown, message))
}
