//! How blocks nest, and how subroutines call each other.

use std::collections::{BTreeMap, BTreeSet};

use shader_common::{Limit, Limits, Location};

use super::Report;
use crate::{File, Instruction, Opcode};

pub(super) struct Flow {
    limits: Limits,
    /// The opcode that opened each block, and its place.
    open: Vec<(Opcode, Location)>,
    /// How many of those are a `loop` or a `rep`, and how many a `loop`.
    repeats: usize,
    loops: usize,
    /// The subroutine that the code is in.
    label: Option<u16>,
    labels: BTreeSet<u16>,
    /// The first call of each subroutine that was not defined by then.
    awaited: BTreeMap<u16, Location>,
}

impl Flow {
    pub fn new(limits: &Limits) -> Self {
        Self {
            limits: *limits,
            open: Vec::new(),
            repeats: 0,
            loops: 0,
            label: None,
            labels: BTreeSet::new(),
            awaited: BTreeMap::new(),
        }
    }

    pub fn step(&mut self, instruction: &Instruction, report: &mut Report) {
        use Opcode::*;
        let opcode = instruction.opcode;
        let number = instruction
            .sources
            .first()
            .map_or(0, |source| source.register.number);
        match opcode {
            If | IfCompare | Loop | Rep => self.enter(opcode, report),
            Else => {
                let closes_an_if = self.leave(opcode, &[If, IfCompare], report);
                if closes_an_if {
                    self.enter(opcode, report);
                }
            }
            EndIf => _ = self.leave(opcode, &[If, IfCompare, Else], report),
            EndLoop => _ = self.leave(opcode, &[Loop], report),
            EndRep => _ = self.leave(opcode, &[Rep], report),
            Break | BreakCompare | BreakP if self.repeats == 0 => {
                report.error("nesting", format!("`{opcode}` is in no `loop` or `rep`"));
            }
            Label => self.begin_subroutine(number, report),
            // Calls go forward only, which rules recursion out.
            Call | CallNz if self.labels.contains(&number) => {
                report.error("call", format!("`l{number}` must come after every call of it"));
            }
            Call | CallNz => _ = self.awaited.entry(number).or_insert(report.location),
            _ => {}
        }

        let mut addresses = instruction
            .sources
            .iter()
            .map(|it| it.address)
            .chain(instruction.destination.map(|it| it.address));
        let reads_counter =
            addresses.any(|address| address.is_some_and(|it| it.register.file == File::LoopCounter));
        if reads_counter && self.loops == 0 && self.label.is_none() {
            report.error("nesting", "`aL` is read outside any `loop`");
        }
    }

    fn enter(&mut self, opcode: Opcode, report: &mut Report) {
        self.open.push((opcode, report.location));
        self.repeats += usize::from(matches!(opcode, Opcode::Loop | Opcode::Rep));
        self.loops += usize::from(opcode == Opcode::Loop);
        if let Err(limit) = self.limits.check(Limit::Nesting, self.open.len()) {
            report.error("limit-exceeded", limit.to_string());
        }
    }

    /// Closes the innermost block, if one of `openers` opened it.
    fn leave(&mut self, opcode: Opcode, openers: &[Opcode], report: &mut Report) -> bool {
        let Some((opener, _)) = self.open.pop_if(|(opener, _)| openers.contains(opener)) else {
            report.error("nesting", format!("`{opcode}` has no `{}` to close", openers[0]));
            return false;
        };
        self.repeats -= usize::from(matches!(opener, Opcode::Loop | Opcode::Rep));
        self.loops -= usize::from(opener == Opcode::Loop);
        true
    }

    fn begin_subroutine(&mut self, number: u16, report: &mut Report) {
        if !self.labels.insert(number) {
            report.error("call", format!("`l{number}` is defined twice"));
        }
        self.awaited.remove(&number);
        self.label = Some(number);
        self.end_function(report);
    }

    fn end_function(&mut self, report: &mut Report) {
        if let Some(&(opcode, location)) = self.open.last() {
            report.location = location;
            report.error("nesting", format!("this `{opcode}` is never closed"));
        }
        self.open.clear();
        self.repeats = 0;
        self.loops = 0;
    }

    pub fn finish(mut self, report: &mut Report) {
        self.end_function(report);
        for (number, location) in self.awaited {
            report.location = location;
            report.error("call", format!("`l{number}` is called but not defined"));
        }
    }
}
