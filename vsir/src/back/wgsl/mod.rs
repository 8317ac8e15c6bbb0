//! The WGSL back end: it spells the [tree](super::source::tree) around the [plan](super::plan) of the wgpu target.
//!
//! The code is written first. It notes its [`Demands`], and only then are the declarations before it and the small
//! functions after it known.
//!
//! | Module | Writes |
//! |---|---|
//! | [`globals`], [`entry`] | Declarations, and the entry point's inputs and outputs |
//! | [`statement`], [`lockstep`] | Functions: plainly, or so that a whole workgroup reaches each barrier |
//! | [`expression`], [`arithmetic`], [`memory`], [`texels`], [`image`], [`wave`] | Expressions, by class |
//! | [`helpers`] | Functions for the operations that mean something else in WGSL |
//!
//! A browser's compiler evaluates any expression of literals itself, and refuses one that overflows. So no
//! operation is written on literals alone: see [`Writer::operand`].

mod arithmetic;
mod demands;
mod entry;
mod expression;
mod globals;
mod helpers;
mod image;
mod lockstep;
mod memory;
mod outline;
mod reserved;
mod statement;
mod symbols;
mod texels;
mod text;
mod uniformity;
mod wave;

use shader_common::{Limit, Stage};

use self::{demands::Demands, outline::Outline, symbols::Symbols, text::Text};
use super::{
    plan::{Plan, Planner, interface},
    source::{Style, tree::Tree},
};
use crate::{Options, Result, Source, Target, ir::BlockProgram, target};

pub(crate) const STYLE: Style = Style { columns: 100 };

/// The back end's buffers, for reuse.
#[derive(Debug, Default)]
pub(crate) struct Backend {
    planner: Planner,
    symbols: Symbols,
    outline: Outline,
    demands: Demands,
    head: Text,
    code: Text,
}

/// What is being written, and where to.
struct Writer<'a> {
    plan: &'a Plan<'a>,
    tree: &'a Tree,
    symbols: &'a Symbols,
    outline: &'a Outline,
    demands: &'a mut Demands,
    out: &'a mut Text,
}

impl Backend {
    /// Translates a verified program that has this tree, and takes the names out of it.
    pub(crate) fn run(
        &mut self,
        program: &mut BlockProgram,
        tree: &Tree,
        options: &Options,
        guards: bool,
    ) -> Result<Source> {
        let plan = self.planner.run(program, options, &target::WGSL, guards)?;
        self.symbols.assign(&plan, tree);
        self.outline.trace(&plan, tree);
        self.demands.reset(&plan);
        self.head.clear();
        self.code.clear();

        let mut writer = Writer {
            plan: &plan,
            tree,
            symbols: &self.symbols,
            outline: &self.outline,
            demands: &mut self.demands,
            out: &mut self.code,
        };
        writer.check_stage()?;
        writer.functions()?;
        writer.accessors()?;
        writer.helpers();

        let driver_slot = writer.demands.driver.slot(&plan)?;
        writer.out = &mut self.head;
        writer.directives();
        writer.globals(driver_slot)?;
        writer.varyings()?;

        let text = [self.head.as_str(), self.code.as_str()].concat();
        options.limits.check(Limit::OutputBytes, text.len())?;
        let demands = &mut self.demands;
        let mut interface =
            interface::describe(&plan, &demands.driver, driver_slot, demands.features.to_vec());
        for (code, location, message) in demands.warnings.drain(..) {
            program.declarations.warn(code, location, message);
        }
        interface::move_names(
            &mut program.declarations,
            self.planner.placements(),
            &mut interface,
        );
        Ok(Source {
            text,
            interface,
            needs: demands.needs,
        })
    }
}

/// The error for what WGSL cannot do, though Vulkan can.
#[cold]
fn lacks(what: impl Into<std::borrow::Cow<'static, str>>) -> crate::Error {
    Target::Wgpu.lacks(what)
}

impl Writer<'_> {
    /// An expression may be written several times, so the text can be far longer than the program.
    fn check_length(&self) -> Result<()> {
        Ok(self
            .plan
            .options
            .limits
            .check(Limit::OutputBytes, self.out.as_str().len())?)
    }

    fn is_pixel(&self) -> bool {
        self.plan.stage == Stage::Pixel
    }
}
