//! WGSL for the web, written by naga.

use std::iter;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use shader_common::Stage;

use crate::Translation;

/// Direct3D and OpenGL let a pixel shader sample inside any branch. WGSL does so only when told to.
const ALLOW_ANY_DERIVATIVES: &str = "diagnostic(off, derivative_uniformity);\n\n";

/// Why a translation has no WGSL form. Each text is naga's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WgslError {
    /// naga does not take the module.
    #[error("naga refuses the module, so it was not translated for the wgpu target: {0}")]
    Refused(String),
    /// wgpu takes the module as SPIR-V, but WGSL has no words for some of it.
    #[error("WGSL cannot express this shader: {0}")]
    Inexpressible(String),
}

impl Translation {
    /// The module as WGSL, with the same entry point and [`interface`](Self::interface).
    /// The translation must have been made for [`Target::Wgpu`](crate::Target::Wgpu).
    ///
    /// ```
    /// # #[cfg(feature = "sm4")] {
    /// let options = vsir::Options::new(vsir::Target::Wgpu);
    /// let wgsl = vsir::translate(b"cs_5_0\ndcl_thread_group 8, 8, 1\nret\n", &options)?.to_wgsl()?;
    /// assert!(wgsl.contains("@workgroup_size(8, 8, 1)"));
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_wgsl(&self) -> Result<String, WgslError> {
        let as_in_wgpu = naga::front::spv::Options {
            adjust_coordinate_space: false,
            strict_capabilities: true,
            block_ctx_dump_prefix: None,
        };
        let module = naga::front::spv::Frontend::new(self.spirv.iter().copied(), &as_in_wgpu)
            .parse()
            .map_err(|error| WgslError::Refused(with_causes(&error)))?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all())
            .validate(&module)
            .map_err(|error| WgslError::Refused(with_causes(error.as_inner())))?;
        let mut text = naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())
            .map_err(|error| WgslError::Inexpressible(with_causes(&error)))?;
        if self.interface.stage == Stage::Pixel {
            text.insert_str(0, ALLOW_ANY_DERIVATIVES);
        }
        Ok(text)
    }
}

/// naga's outer errors say only which function is at fault.
fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
