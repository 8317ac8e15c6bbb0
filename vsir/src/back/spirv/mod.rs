//! The SPIR-V back end.
//!
//! It refuses all that a stage or the target cannot do, so that what it writes is valid. Each part owns its
//! state:
//!
//! | Part | Owns | Changes |
//! |---|---|---|
//! | [`plan`](super::plan) | How the program uses its resources and temporaries, and their shapes | First, then never |
//! | [`globals`] | The variables of varyings and resources | Second, then never |
//! | [`registers`] | Where each register's bits are, and the variables that are declared on demand | With the code |
//! | [`emitter`] | The module, its capabilities, and the results that can be shared | Throughout |
//!
//! [`code`] owns nothing: it is one function for each class of operation. One that takes `&mut Emitter`
//! writes instructions, and one that also takes `&mut Registers` reads or writes operands.

mod code;
mod emitter;
mod entry;
mod globals;
mod losses;
mod registers;
mod value;

use self::{
    emitter::Emitter,
    globals::Globals,
    registers::{RegisterFiles, Registers},
};
use super::plan::{Planner, interface};
use crate::{Options, Result, Translation, ir::BlockProgram};

/// The back end's buffers, for reuse.
#[derive(Debug, Default)]
pub(crate) struct Backend {
    planner: Planner,
    emitter: Emitter,
    globals: Globals,
    files: RegisterFiles,
}

impl Backend {
    /// Translates a verified program, and takes the names out of it.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        program: &mut BlockProgram,
        options: &Options,
        guards: bool,
    ) -> Result<Translation> {
        let Self {
            planner,
            emitter,
            globals,
            files,
        } = self;
        let plan = planner.run(
            program,
            options,
            options.target.profile_for(&program.declarations),
            guards,
        )?;

        emitter.reset(options.target, program);
        let marks = plan
            .declarations
            .register_names
            .as_deref()
            .map(|names| code::Marks::new(emitter, names));
        let model = entry::declare_stage(emitter, &plan)?;
        globals.declare(emitter, &plan)?;
        code::write_functions(emitter, &mut Registers::new(&plan, globals, files), marks)?;

        emitter.declare_float_modes(options, plan.declarations.modes.denormals)?;
        entry::declare_subgroups(emitter, &plan)?;

        // Only the code knows which driver values it reads, so their buffer comes after it.
        let driver_slot = files.driver.layout.slot(&plan)?;
        if let Some(slot) = driver_slot {
            files.driver.declare(emitter, &plan, slot);
        }

        let spirv = emitter.finish(model, interface::ENTRY_POINT)?;
        let mut interface = interface::describe(
            &plan,
            &files.driver.layout,
            driver_slot,
            emitter.features.to_vec(),
        );
        losses::report(&plan, &mut interface.warnings);
        interface::move_names(&mut program.declarations, planner.placements(), &mut interface);
        Ok(Translation { spirv, interface })
    }
}
