//! What a pixel shader sees when it runs for each sample.
//!
//! In Direct3D the position's own interpolation mode picks its point, and the coverage is the whole pixel's.
//! In Vulkan both are the sample's, as soon as anything makes the shader run for each sample.

use shader_common::{BuiltIn, Code, Sampling};

use super::Varyings;
use crate::ir::{Builder, Mask, Op, Operand, Place};

const COVERAGE_OF_ONE_SAMPLE: Code = Code::new("coverage-of-one-sample");

impl Varyings {
    /// Whether the inputs that are connected so far make the shader run for each sample.
    fn runs_per_sample(&self, out: &Builder) -> bool {
        let sample_id = Place::BuiltIn(BuiltIn::SAMPLE_ID);
        let inputs = &out.declarations().inputs;
        // Model 6 lists the sample's number with no register, and asks for it in the code.
        self.elements
            .iter()
            .any(|element| element.place == sample_id && element.register.is_none())
            || inputs
                .iter()
                .any(|input| input.place == sample_id || input.sampling == Some(Sampling::Sample))
    }

    /// Moves a position that was read from `input` into `value` to the point that its declaration names.
    pub(super) fn move_position(
        &self,
        out: &mut Builder,
        input: Operand,
        sampling: Option<Sampling>,
        value: Operand,
    ) {
        match sampling {
            // A sample that the shader runs for is covered, so it will do as a centroid.
            Some(Sampling::Centroid) => {}
            // `Sample` on the built-in need not make the shader run for each sample. Reading this does.
            Some(Sampling::Sample) if self.reads_sample_positions => {
                let within = self.builtin_input(out, BuiltIn::SAMPLE_POSITION, 2);
                let corner = out.compute(Op::Floor, Mask::XY, &[input]);
                out.emit(Op::FAdd, &[value.masked(value.mask & Mask::XY), corner, within]);
            }
            None if self.runs_per_sample(out) => move_to_centre(out, input, value),
            Some(Sampling::Sample) | None => {}
        }
    }

    /// Vulkan has no input from which the other samples' bits could be found.
    pub(super) fn check_coverage(&self, out: &mut Builder) {
        if self.runs_per_sample(out) {
            out.warn(
                COVERAGE_OF_ONE_SAMPLE,
                "the shader runs for each sample, so its input coverage has that sample's bit alone, \
                 where Direct3D gives the whole pixel's",
            );
        }
    }
}

fn move_to_centre(out: &mut Builder, input: Operand, value: Operand) {
    let corner = out.compute(Op::Floor, Mask::XY, &[input]);
    let centre = out.compute(Op::FAdd, Mask::XY, &[corner, Operand::f32(0.5)]);
    out.emit(Op::Mov, &[value.masked(value.mask & Mask::XY), centre]);

    // z and 1 / w are linear on the screen, so their slopes carry them there.
    let lanes = value.mask & Mask::ZW;
    if !lanes.is_empty() {
        let step = out.compute(Op::FAdd, Mask::XY, &[centre, input.negated()]);
        for (axis, derivative) in [(0, Op::Ddx), (1, Op::Ddy)] {
            let slope = out.compute(derivative, lanes, &[input]);
            out.emit(
                Op::FMad,
                &[
                    value.masked(lanes),
                    slope,
                    step.splat(axis),
                    value.masked(Mask::ALL),
                ],
            );
        }
    }
}
