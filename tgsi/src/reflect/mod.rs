//! What a program asks of a pipeline, in the reflection model that all formats share.

mod bindings;
mod varyings;

use shader_common::Interface;

use crate::{Error, File, Processor, Program, PropertyName, legacy};

impl Program {
    /// The inputs, outputs and resources. Sets and binding numbers are a translation's to give.
    ///
    /// TGSI does not type its attributes and colour outputs, so they are reported as floats.
    pub fn interface(&self) -> Interface {
        let sizes = [
            PropertyName::CS_FIXED_BLOCK_WIDTH,
            PropertyName::CS_FIXED_BLOCK_HEIGHT,
            PropertyName::CS_FIXED_BLOCK_DEPTH,
        ];
        let sizes = sizes.map(|name| self.property(name).filter(|&size| size != 0));
        let has_size = self.processor == Processor::Compute && sizes[0].is_some();

        let mut interface = Interface::new(self.processor.stage(), "main");
        interface.workgroup_size = has_size.then(|| sizes.map(|size| size.unwrap_or(1)));
        interface.bindings = bindings::of(self);
        interface.inputs = varyings::of(self, &[File::IN, File::SV]);
        interface.outputs = varyings::of(self, &[File::OUT]);
        interface
    }
}

impl legacy::Program {
    /// The interface of the upgraded program. Instructions that the upgrade refuses count as using nothing.
    pub fn interface(&self) -> Result<Interface, Error> {
        Ok(self.upgrade_with(None, |_| Ok(()))?.interface())
    }
}
