//! The variables of varyings and resources. They are declared before the code, which only looks them up.

mod constant_buffers;
mod images;
mod resources;
mod varyings;

use spirv_types::builder::Id;

pub use self::resources::Declared;
use super::emitter::Emitter;
use crate::{
    Result,
    back::plan::{Plan, Side},
    ir::{ResourceId, Span},
};

#[derive(Debug, Default)]
pub struct Globals {
    /// The variable that holds each input and each output; zero if none does.
    pub inputs: Vec<Id>,
    pub outputs: Vec<Id>,
    /// One for each of the program's resources.
    pub resources: Vec<Declared>,
    /// The rows of each member of the constant buffers that have names.
    pub members: Vec<Span>,
}

impl Globals {
    /// Declares all that a program has, in place of what the last one had.
    #[inline(never)]
    pub fn declare(&mut self, emitter: &mut Emitter, plan: &Plan<'_>) -> Result<()> {
        varyings::declare(emitter, &Side::inputs(plan), plan.inputs, &mut self.inputs)?;
        varyings::declare(emitter, &Side::outputs(plan), plan.outputs, &mut self.outputs)?;
        varyings::allow_wider_outputs(emitter, plan);

        self.resources.clear();
        self.members.clear();
        for id in (0..plan.resources.len() as u32).map(ResourceId) {
            self.resources
                .push(resources::declare(emitter, plan, id, &mut self.members)?);
        }
        constant_buffers::declare_pushed(emitter, plan, &mut self.resources);
        Ok(())
    }
}
