//! Turns the structured form's registers into typed variables, expressions and statements.
//!
//! The source back ends share this, and only spell the [`Tree`] that it gives. Start at [`tree`] to write one.
//!
//! | Module | Does |
//! |---|---|
//! | [`steps`] | Keeps the instructions that can be reached, and says what each operand is taken for |
//! | [`fall_through`] | Rewrites a switch whose cases run into each other |
//! | [`reach`] | Finds the writes that each read of a temporary's lane may see |
//! | [`webs`] | Drops what nothing needs, and joins the rest into webs: a lane that held five things has five |
//! | [`types`] | Gives each web, array and piece of shared memory a type. On a conflict that is `u32` |
//! | [`variables`] | Makes vectors of the webs that change, and finds where to declare them |
//! | [`lower`] | Writes a statement for each instruction. Copies, literals and inputs need none |
//! | [`fold`] | Moves a value that has one use into that use |
//! | [`idioms`] | Finds `for`, `while` and `else if` |
//! | [`names`] | Makes a shader's names legal and distinct |
//!
//! Each takes time in proportion to the instructions, times at most their depth of nesting.

mod fall_through;
mod fold;
mod idioms;
mod lower;
pub(crate) mod names;
pub(crate) mod operands;
#[cfg(test)]
mod print;
mod reach;
mod steps;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod types;
mod variables;
mod webs;

use self::{
    fold::Folder, idioms::Idioms, lower::Lowering, reach::Reach, steps::Steps, tree::Tree, types::Types,
    variables::Variables, webs::Webs,
};
use crate::{Result, ir::Program};

/// What a language asks of the tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    /// Folding stops where a statement would be about this long.
    pub columns: u32,
}

/// The buffers of all steps, for reuse.
#[derive(Debug, Default)]
pub(crate) struct Planter {
    steps: Steps,
    reach: Reach,
    webs: Webs,
    types: Types,
    variables: Variables,
    folder: Folder,
    idioms: Idioms,
    tree: Tree,
}

impl Planter {
    /// Gives the tree of a program that has been verified, and whose markers nest.
    ///
    /// The program may gain temporaries and instructions. Its pools only grow, and its other declarations stay as they are.
    pub(crate) fn grow(&mut self, program: &mut Program, style: Style) -> Result<&mut Tree> {
        self.steps.collect(program)?;
        if !self.steps.falling_switches.is_empty() {
            fall_through::rewrite(program, &mut self.steps.falling_switches);
            self.steps.collect(program)?;
        }
        let declarations = &program.declarations;

        self.reach.run(&mut self.steps, declarations.temps);
        self.webs.find(&mut self.steps, &mut self.reach);
        self.types.infer(&self.steps, &self.webs, declarations);

        self.tree.clear();
        self.types.describe_memory(&mut self.tree);
        self.variables
            .group(&self.steps, &self.webs, &self.types, &mut self.tree);
        Lowering {
            declarations,
            steps: &self.steps,
            webs: &self.webs,
            types: &self.types,
            variables: &mut self.variables,
            tree: &mut self.tree,
        }
        .run();

        self.folder.run(&mut self.tree, declarations, style);
        self.idioms.run(&mut self.tree);
        Ok(&mut self.tree)
    }
}

/// Makes a buffer hold `count` copies of a value.
fn refill<T: Clone>(items: &mut Vec<T>, count: usize, value: T) {
    items.clear();
    items.resize(count, value);
}
