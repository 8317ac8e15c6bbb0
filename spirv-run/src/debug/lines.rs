//! Decides when an invocation has come to a new line.

use crate::{
    code::SiteId,
    program::{Line, Symbols},
};

/// A line is marked in each block that has a part of it. Going on within it, or coming back to it from a
/// call, is no new visit. Going round a loop that is all on that line is.
#[derive(Default)]
pub(super) struct Visits {
    /// For each function that is running: its frame, and the line that it is on.
    stack: Vec<(u32, Option<Line>)>,
    /// The loop that was last entered, unless a line has been visited since.
    quiet_loop: Option<SiteId>,
}

impl Visits {
    pub fn is_new(&mut self, symbols: &Symbols, site: SiteId, starts_loop: bool) -> bool {
        let here = (symbols[site].frame, symbols[site].line);
        let depth = symbols.frames[here.0 as usize].depth.max(1) as usize;
        self.stack.resize(depth, (0, None));
        let has_moved = std::mem::replace(&mut self.stack[depth - 1], here) != here;
        let has_looped = starts_loop && self.quiet_loop == Some(site);
        if starts_loop || has_moved {
            self.quiet_loop = starts_loop.then_some(site);
        }
        has_moved || has_looped
    }
}
