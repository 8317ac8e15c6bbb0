//! Nesting, cases and subroutines.

use std::collections::{HashMap, HashSet};

use shader_common::Location;

use super::Report;
use crate::sm4::{Opcode, Operand, OperandKind};

/// A subroutine's number, after the number of its hull phase: each phase has its own.
type Label = (u32, u32);

struct Open {
    /// `If`, `Else`, `Loop` or `Switch`.
    opcode: Opcode,
    at: Location,
    /// A switch's values so far; `None` stands for `default`.
    cases: HashSet<Option<u32>>,
}

struct Call {
    from: Option<Label>,
    to: Label,
    at: Location,
}

#[derive(Default)]
pub struct Flow {
    open: Vec<Open>,
    phase: u32,
    /// The subroutine that the walk is in.
    current: Option<Label>,
    labels: HashSet<Label>,
    calls: Vec<Call>,
}

impl Flow {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn step(&mut self, opcode: Opcode, operands: &[Operand<'_>], report: &mut Report) {
        use Opcode::*;
        let label = operands
            .last()
            .filter(|it| it.kind() == OperandKind::Label)
            .map(|it| (self.phase, it.index(0)));
        match opcode {
            If | Loop | Switch => self.open.push(Open {
                opcode,
                at: report.at,
                cases: HashSet::new(),
            }),
            Else => {
                if let Some(open) = self.innermost(opcode, &[If], report) {
                    open.opcode = Else;
                }
            }
            EndIf => self.close(opcode, &[If, Else], report),
            EndLoop => self.close(opcode, &[Loop], report),
            EndSwitch => self.close(opcode, &[Switch], report),
            Case | Default => self.case(opcode, operands.first(), report),
            Break | BreakC if !self.is_inside(&[Loop, Switch]) => {
                report.error("nesting", format!("`{opcode}` is outside any `loop` or `switch`"));
            }
            Continue | ContinueC if !self.is_inside(&[Loop]) => {
                report.error("nesting", format!("`{opcode}` is outside any `loop`"));
            }
            Call | CallC => self.calls.extend(label.map(|to| self::Call {
                from: self.current,
                to,
                at: report.at,
            })),
            Label => {
                self.end_routine(report);
                self.current = label;
                if let Some((_, number)) = label.filter(|&label| !self.labels.insert(label)) {
                    report.error("label", format!("`l{number}` is defined twice"));
                }
            }
            HsControlPointPhase | HsForkPhase | HsJoinPhase => {
                self.end_routine(report);
                (self.phase, self.current) = (self.phase.wrapping_add(1), None);
            }
            _ => {}
        }
    }

    pub fn finish(mut self, report: &mut Report) {
        self.end_routine(report);
        for call in self.calls.iter().filter(|call| !self.labels.contains(&call.to)) {
            report.error_at(call.at, "label", format!("`l{}` is not defined", call.to.1));
        }
        self.find_recursion(report);
    }

    fn is_inside(&self, constructs: &[Opcode]) -> bool {
        self.open
            .iter()
            .rev()
            .any(|open| constructs.contains(&open.opcode))
    }

    fn innermost(&mut self, opcode: Opcode, expected: &[Opcode], report: &mut Report) -> Option<&mut Open> {
        let open = self
            .open
            .last_mut()
            .filter(|open| expected.contains(&open.opcode));
        if open.is_none() {
            report.error(
                "nesting",
                format!("`{opcode}` has no `{}` to belong to", expected[0]),
            );
        }
        open
    }

    fn close(&mut self, opcode: Opcode, expected: &[Opcode], report: &mut Report) {
        if self.innermost(opcode, expected, report).is_some() {
            self.open.pop();
        }
    }

    fn case(&mut self, opcode: Opcode, operand: Option<&Operand<'_>>, report: &mut Report) {
        let value = operand
            .filter(|it| it.kind() == OperandKind::Immediate32)
            .map(|it| it.values()[0]);
        let Some(switch) = self.innermost(opcode, &[Opcode::Switch], report) else {
            return;
        };
        if opcode == Opcode::Case && value.is_none() {
            report.error("operand-kind", "`case` needs an immediate");
        } else if !switch.cases.insert(value) {
            let what = value.map_or("`default`".into(), |value| format!("case {}", value as i32));
            report.error("duplicate-case", format!("the `switch` has {what} twice"));
        }
    }

    fn end_routine(&mut self, report: &mut Report) {
        for open in self.open.drain(..) {
            report.error_at(
                open.at,
                "nesting",
                "the construct that starts here is never closed",
            );
        }
    }

    /// A depth-first walk with a stack of its own, as call chains can be as long as the code.
    fn find_recursion(&self, report: &mut Report) {
        let mut calls_from = HashMap::<Label, Vec<&Call>>::new();
        for call in &self.calls {
            if let Some(from) = call.from {
                calls_from.entry(from).or_default().push(call);
            }
        }
        let mut running = HashSet::new();
        for root in self.calls.iter().filter_map(|call| call.from) {
            let mut stack = vec![root];
            while let Some(&routine) = stack.last() {
                running.insert(routine);
                match calls_from.get_mut(&routine).and_then(Vec::pop) {
                    Some(call) if running.contains(&call.to) => {
                        report.error_at(
                            call.at,
                            "label",
                            format!("this call of `l{}` is recursive", call.to.1),
                        );
                    }
                    Some(call) => stack.push(call.to),
                    None => {
                        running.remove(&routine);
                        stack.pop();
                    }
                }
            }
        }
    }
}
