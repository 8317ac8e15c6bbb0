//! Writes control flow so that every invocation passes through all of it.
//!
//! Direct3D lets a barrier stand under any condition that turns out the same for the whole workgroup, and devices
//! forgive invocations that have returned. A browser wants proof. Where there is none, a branch becomes a number:
//! `_skip` is 0 while the invocation is busy, and else the mark of the place where it takes up work again. Plain
//! statements run only while it is 0, barriers always, and a loop repeats until nobody in the workgroup is busy.
//!
//! The same form serves code that nests deeper than a browser allows, since only its loops nest.

use super::{
    Writer,
    expression::Bond,
    lacks,
    outline::{DEEPEST, PLAIN_LEVELS},
    text::{Indent, Uint, put},
};
use crate::{
    Result,
    back::source::tree::{Action, Assignment, ExpressionId, Function},
};

/// A construct that takes more levels is taken apart, whatever it holds.
const DEEPEST_WHOLE: u32 = 40;

/// The most loops around it: each takes two levels, and so does the test of `_skip`.
const MOST_LOOPS: usize = ((DEEPEST - DEEPEST_WHOLE - PLAIN_LEVELS) / 2 - 1) as usize;

/// Only one invocation writes the flag at a time, since two would race.
const VOTE: &str = "var<workgroup> _claim: atomic<u32>;
var<workgroup> _flag: u32;

fn _is_anyone_busy() -> bool {
    if _skip == 0u {
        if atomicExchange(&_claim, 1u) == 0u { _flag = 1u; }
    }
    let result = workgroupUniformLoad(&_flag);
    if atomicExchange(&_claim, 0u) == 1u { _flag = 0u; }
    workgroupBarrier();
    return result == 1u;
}
";

/// The mark of the end of the construct that a statement opens, or of the start of a case.
fn end_of(at: usize) -> Uint {
    Uint(2 * at as u32 + 1)
}

/// The mark of an `if`'s next block, or of the end of a loop's body.
fn next_in(at: usize) -> Uint {
    Uint(2 * at as u32 + 2)
}

impl Writer<'_> {
    pub(super) fn lockstep_globals(&mut self) {
        put!(
            self.out,
            "var<private> _skip: u32;\n",
            self.demands.vote.then_some(VOTE)
        );
        if self.demands.vote {
            self.demands.needs.add_shared_memory(4);
            self.demands.needs.add_shared_memory(4);
        }
    }

    pub(super) fn in_lockstep(&mut self, function: &Function) -> Result<()> {
        let returned = self.tree.statements.len() + function.id.index();
        let end = function.statements.end as usize;
        let mut at = function.statements.start as usize;
        while at < end {
            let start = at;
            while let Some(next) = self.after_whole(at).filter(|_| at < end) {
                at = next;
            }
            if at > start {
                self.while_busy(function, start, at)?;
                continue;
            }
            let location = self.tree.statements[at].location;
            self.divided(function, at, returned)
                .map_err(|error| error.at(location))?;
            at += 1;
        }
        self.wake(end_of(returned));
        Ok(())
    }

    /// The position after a statement or a construct, if that can be written as it is.
    fn after_whole(&self, at: usize) -> Option<usize> {
        let extent = self
            .outline
            .extents
            .get(at)
            .filter(|extent| !extent.has_barrier)?;
        match self.tree.statements[at].action {
            Action::Define(_)
            | Action::Declare(_)
            | Action::Assign(_)
            | Action::Write(..)
            | Action::Run(_)
            | Action::Discard => Some(at + 1),
            Action::If(_) | Action::Loop | Action::While(_) | Action::For { .. } | Action::Switch(_) => {
                (!extent.leaks && extent.levels <= DEEPEST_WHOLE).then_some(extent.partner as usize + 1)
            }
            Action::Case(_)
            | Action::ElseIf(_)
            | Action::Else
            | Action::End
            | Action::Break
            | Action::Continue
            | Action::Return => None,
        }
    }

    /// Writes whole statements and constructs under one test. What they declare must outlive that.
    fn while_busy(&mut self, function: &Function, start: usize, end: usize) -> Result<()> {
        let mut at = start;
        while at < end {
            if let Action::Define(Assignment { variable, .. }) | Action::Declare(variable) =
                self.tree.statements[at].action
            {
                put!(
                    self.out,
                    Indent,
                    "var ",
                    variable,
                    ": ",
                    self.tree[variable].ty,
                    ";\n"
                );
            }
            at = self.after_whole(at).unwrap_or(end);
        }

        put!(self.out, Indent, "if _skip == 0u");
        self.open_block();
        let mut at = start;
        while at < end {
            let next = self.after_whole(at).unwrap_or(end);
            let statement = self.tree.statements[at];
            if let Action::Define(assignment) = statement.action {
                put!(self.out, Indent);
                self.assignment(assignment, ";\n")
                    .map_err(|error| error.at(statement.location))?;
            } else if !matches!(statement.action, Action::Declare(_)) {
                self.statements(function, at..next)?;
            }
            self.check_length()?;
            at = next;
        }
        self.close_block();
        Ok(())
    }

    /// Writes a barrier, a jump, or a part of a construct that is taken apart.
    fn divided(&mut self, function: &Function, at: usize, returned: usize) -> Result<()> {
        let partner = self.outline.extents[at].partner as usize;
        match self.tree.statements[at].action {
            Action::If(condition) => self.skip_unless(condition, next_in(at))?,
            Action::Else => self.next_block(partner),
            Action::ElseIf(condition) => {
                self.next_block(partner);
                self.skip_unless(condition, next_in(partner))?;
            }
            Action::Loop => self.open_loop(at, None)?,
            Action::While(condition) => self.open_loop(at, Some(condition))?,
            Action::For { start, condition, .. } => {
                if let Some(start) = start {
                    put!(self.out, Indent, "var ");
                    self.assignment(start, ";\n")?;
                }
                self.open_loop(at, Some(condition))?;
            }
            Action::Switch(selector) => self.choose_case(at, selector)?,
            Action::Case(_) => self.wake(end_of(at)),
            Action::End => self.end_divided(partner)?,
            Action::Break => self.skip(end_of(partner)),
            Action::Continue => self.skip(next_in(partner)),
            Action::Return => self.skip(end_of(returned)),
            Action::Run(_)
            | Action::Define(_)
            | Action::Declare(_)
            | Action::Assign(_)
            | Action::Write(..)
            | Action::Discard => self.statements(function, at..at + 1)?,
        }
        Ok(())
    }

    fn skip(&mut self, until: Uint) {
        put!(self.out, Indent, "if _skip == 0u { _skip = ", until, "; }\n");
    }

    fn wake(&mut self, mark: Uint) {
        put!(self.out, Indent, "if _skip == ", mark, " { _skip = 0u; }\n");
    }

    fn skip_unless(&mut self, condition: ExpressionId, until: Uint) -> Result<()> {
        put!(self.out, Indent, "if _skip == 0u && !");
        self.expression(condition, Bond::Primary)?;
        put!(self.out, " { _skip = ", until, "; }\n");
        Ok(())
    }

    fn next_block(&mut self, opener: usize) {
        self.skip(end_of(opener));
        self.wake(next_in(opener));
    }

    fn open_loop(&mut self, at: usize, condition: Option<ExpressionId>) -> Result<()> {
        if self.out.depth > MOST_LOOPS {
            return Err(lacks(format!("loops that nest more than {MOST_LOOPS} deep")));
        }
        put!(self.out, Indent, "loop");
        self.open_block();
        if let Some(condition) = condition {
            self.skip_unless(condition, end_of(at))?;
        }
        let extent = &self.outline.extents[at];
        self.demands.vote |= extent.has_barrier;
        let is_over = match (
            extent.has_barrier,
            self.outline.notes_discards && !extent.is_left && condition.is_none(),
        ) {
            (true, _) => "!_is_anyone_busy()",
            (false, true) => "_skip != 0u || _is_discarded",
            (false, false) => "_skip != 0u",
        };
        put!(self.out, Indent, "if ", is_over, " { break; }\n");
        Ok(())
    }

    fn choose_case(&mut self, at: usize, selector: ExpressionId) -> Result<()> {
        put!(self.out, Indent, "if _skip == 0u");
        self.open_block();
        self.header("switch ", selector)?;
        let mut case = at + 1;
        while let Action::Case(labels) = self.tree.statements[case].action {
            self.case(labels, self.selector_of(case));
            put!(self.out, " { _skip = ", end_of(case), "; }\n");
            case = self.outline.extents[case].partner as usize + 1;
        }
        self.close_block();
        self.close_block();
        Ok(())
    }

    fn end_divided(&mut self, opener: usize) -> Result<()> {
        let action = self.tree.statements[opener].action;
        if matches!(action, Action::Case(_)) {
            return Ok(());
        }
        if !matches!(action, Action::Switch(_)) {
            self.wake(next_in(opener));
        }
        if let Action::For { step, .. } = action {
            put!(self.out, Indent, "if _skip == 0u { ");
            self.assignment(step, "; }\n")?;
        }
        if matches!(action, Action::Loop | Action::While(_) | Action::For { .. }) {
            self.close_block();
        }
        self.wake(end_of(opener));
        Ok(())
    }
}
