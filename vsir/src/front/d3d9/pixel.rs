//! Discarding pixels, and what follows a pixel shader: the alpha test and fog.

use d3d9::{Destination, File, Instruction, Source, SourceModifier};
use shader_common::DriverValueKind;

use super::{Lifter, ONE, ZERO};
use crate::{
    Result,
    front::fixed_function::{alpha_test, driver_word},
    ir::{Builder, Flags, Index, Mask, Op, Operand, Register},
};

/// The values of `fog_mode`: those of `D3DFOGMODE`. Any other means no fog.
const FOG_FROM_VERTEX: u32 = 0;
const FOG_EXP: u32 = 1;
const FOG_EXP2: u32 = 2;
const FOG_LINEAR: u32 = 3;

impl Lifter<'_> {
    /// `texkill` discards if a lane is below 0.
    pub(super) fn kill(&mut self, instruction: &Instruction, tested: &Destination) -> Result<()> {
        // Up to 1.3 it tests the coordinate, and not what the register holds.
        let value = match tested.register.file {
            File::Texture => self.inputs.read(tested.register),
            _ => self.source(&Source {
                address: tested.address,
                ..Source::new(tested.register)
            })?,
        };
        let mask = if self.context.is_model_1_pixel() {
            Mask::XYZ
        } else {
            tested.mask
        };

        let mut below = self.out.compute(Op::FLt, mask, &[value, ZERO]);
        if let Some(predicate) = &instruction.predicate {
            let mut holds = self.registers.predicate(self.out, predicate);
            if predicate.modifier == SourceModifier::Not {
                holds = self.out.compute(Op::Not, mask, &[holds]);
            }
            below = self.out.compute(Op::And, mask, &[below, holds]);
        }
        let lanes = mask.lanes().map(|lane| below.splat(lane));
        if let Some(any) = lanes.reduce(|a, b| self.out.compute(Op::Or, Mask::X, &[a, b])) {
            self.out.emit(Op::DiscardIf, &[any]);
        }
        Ok(())
    }

    /// Runs the stages that work on the first colour, in its register.
    pub(super) fn finish_color(&mut self) {
        if self.context.options.d3d9.alpha_test {
            let color = self.registers.single(self.out, File::PixelColor);
            test_alpha(self.out, color.splat(3));
        }
        if let Some([interpolated, position]) = self.inputs.fog {
            let color = self.registers.single(self.out, File::PixelColor);
            let visibility = fog_visibility(self.out, interpolated, position);
            let fog =
                Register::Driver(self.out.driver_value(DriverValueKind::FogColor, 1), Index::ZERO).into();

            // In this form, a visibility of 1 leaves the colour exactly as it is.
            let hidden = self
                .out
                .compute(Op::FAdd, Mask::X, &[ONE, visibility.negated()])
                .splat(0);
            let tint = self.out.compute(Op::FMul, Mask::XYZ, &[fog, hidden]);
            self.out
                .emit(Op::FMad, &[color.masked(Mask::XYZ), color, visibility, tint]);
        }
    }
}

/// Direct3D 9 compares 8 bits of alpha.
fn test_alpha(out: &mut Builder, alpha: Operand) {
    let clamped = out.compute_with(Op::Mov, Flags::SAT, Mask::X, &[alpha]);
    let scaled = out.compute(Op::FMul, Mask::X, &[clamped, Operand::f32(255.0)]);
    let rounded = out.compute(Op::RoundEven, Mask::X, &[scaled]);
    let reference = driver_word(out, DriverValueKind::AlphaReference);
    let reference = out.compute(Op::UToF, Mask::X, &[reference]);
    alpha_test(out, rounded, reference);
}

/// How much of the colour shows through the fog, from 0 to 1, in every lane.
fn fog_visibility(out: &mut Builder, interpolated: Operand, position: Operand) -> Operand {
    use DriverValueKind::{FogDensity, FogEnd, FogMode, FogStart, FogUsesW};
    let [mode, uses_w, start, end, density] =
        [FogMode, FogUsesW, FogStart, FogEnd, FogDensity].map(|kind| driver_word(out, kind));
    let mut step = |op, sources: &[Operand]| out.compute(op, Mask::X, sources);

    let eye_distance = step(Op::Rcp, &[position.splat(3)]);
    let depth = step(Op::Select, &[uses_w, eye_distance, position.splat(2)]);

    let thickness = step(Op::FMul, &[depth, density]);
    let squared = step(Op::FMul, &[thickness, thickness]);
    let [exponential, gaussian] = [thickness, squared].map(|amount| {
        let exponent = step(Op::FMul, &[amount, Operand::f32(-std::f32::consts::LOG2_E)]);
        step(Op::Exp2, &[exponent])
    });

    let remaining = step(Op::FAdd, &[end, depth.negated()]);
    let range = step(Op::FAdd, &[end, start.negated()]);
    let linear = step(Op::FDiv, &[remaining, range]);

    let mut visibility = ONE;
    for (number, value) in [
        (FOG_FROM_VERTEX, interpolated),
        (FOG_EXP, exponential),
        (FOG_EXP2, gaussian),
        (FOG_LINEAR, linear),
    ] {
        let is_chosen = step(Op::IEq, &[mode, Operand::u32(number)]);
        visibility = step(Op::Select, &[is_chosen, value, visibility]);
    }
    out.compute_with(Op::Mov, Flags::SAT, Mask::X, &[visibility])
        .splat(0)
}
