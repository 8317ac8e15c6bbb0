//! The execution modes that say what a device may do to floats.

use shader_common::Feature;
use spirv_types::spirv::{Capability, ExecutionMode};

use super::Emitter;
use crate::{Options, Result, ir::Denormals};

bitflags::bitflags! {
    /// Widths of floats.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct FloatWidths: u8 {
        const SINGLE = 1;
        const DOUBLE = 2;
        const HALF = 4;
    }
}

impl Emitter {
    /// Declares the modes, once the code has said which of its floats are precise.
    ///
    /// `NoContraction` only keeps operations apart. Without a mode, a driver may still fold `x * 0` to 0.
    pub fn declare_float_modes(&mut self, options: &Options, denormals: Option<Denormals>) -> Result<()> {
        if !self.profile.float_controls {
            return Ok(());
        }
        let keep_specials = (
            Capability::SignedZeroInfNanPreserve,
            ExecutionMode::SignedZeroInfNanPreserve,
        );
        if options.float_controls && self.precise_widths.contains(FloatWidths::SINGLE) {
            self.float_mode(keep_specials, 32, Feature::ShaderSignedZeroInfNanPreserveFloat32)?;
        }
        if options.float_controls && self.precise_widths.contains(FloatWidths::DOUBLE) {
            self.float_mode(keep_specials, 64, Feature::ShaderSignedZeroInfNanPreserveFloat64)?;
        }

        if options.float_controls && self.precise_widths.contains(FloatWidths::HALF) {
            self.float_mode(keep_specials, 16, Feature::ShaderSignedZeroInfNanPreserveFloat16)?;
        }

        let keep = (Capability::DenormPreserve, ExecutionMode::DenormPreserve);

        if denormals == Some(Denormals::Preserve) {
            self.float_mode(keep, 32, Feature::ShaderDenormPreserveFloat32)?;
        } else if options.denormal_modes || denormals.is_some() {
            let flush = (Capability::DenormFlushToZero, ExecutionMode::DenormFlushToZero);
            self.float_mode(flush, 32, Feature::ShaderDenormFlushToZeroFloat32)?;
        }
        if options.denormal_modes && self.has(Capability::Float64) {
            self.float_mode(keep, 64, Feature::ShaderDenormPreserveFloat64)?;
        }
        Ok(())
    }

    fn float_mode(
        &mut self,
        (capability, mode): (Capability, ExecutionMode),
        bits: u32,
        feature: Feature,
    ) -> Result<()> {
        self.require(capability)?;
        self.features.insert(feature);
        self.mode(mode, &[bits]);
        Ok(())
    }
}
