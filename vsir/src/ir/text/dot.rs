//! The block form as a graph.

use std::fmt::{Display, Formatter, Result};

use super::print::BlockText;
use crate::ir::{BlockProgram, FunctionId, Merge};

/// Prints a program's blocks for Graphviz. Merge targets are dashed, and continue targets dotted.
///
/// Only code is shown, and code holds no name from the shader, so nothing needs quoting.
#[derive(Clone, Copy, Debug)]
pub struct Dot<'a>(pub &'a BlockProgram);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let program = self.0;
        writeln!(f, "digraph shader {{\n  node [shape=box, fontname=monospace];")?;
        for (number, function) in (0..).zip(&program.functions) {
            writeln!(
                f,
                "  subgraph cluster_{0} {{\n    label=\"{0}\";",
                FunctionId(number)
            )?;
            for block in function.of(&program.blocks) {
                let label = block.label;
                writeln!(
                    f,
                    "    {label} [label=\"{}\"];",
                    BlockText(block, program).to_string().replace('\n', "\\l")
                )?;
                program
                    .successors(&block.terminator)
                    .try_for_each(|to| writeln!(f, "    {label} -> {to};"))?;
                if let Some(Merge::Selection(merge) | Merge::Loop { merge, .. }) = block.merge {
                    writeln!(f, "    {label} -> {merge} [style=dashed];")?;
                }
                if let Some(Merge::Loop { continue_target, .. }) = block.merge {
                    writeln!(f, "    {label} -> {continue_target} [style=dotted];")?;
                }
            }
            writeln!(f, "  }}")?;
        }
        writeln!(f, "}}")
    }
}
