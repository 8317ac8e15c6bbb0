//! Which built-in variables each function reads, itself or through its calls.

use std::collections::HashMap;

use crate::Id;

/// Sets of variables are bits, in the order of the lowerer's list.
#[derive(Default)]
pub(super) struct Reads {
    variables: HashMap<Id, u32>,
    callers: HashMap<Id, Vec<Id>>,
}

impl Reads {
    pub(super) fn add_call(&mut self, caller: Id, callee: Id) {
        self.callers.entry(callee).or_default().push(caller);
    }

    pub(super) fn add_reads(&mut self, function: Id, variables: u32) {
        if variables != 0 {
            *self.variables.entry(function).or_default() |= variables;
        }
    }

    /// Passes each function's variables up to its callers. A function is revisited only when it gains a bit,
    /// so cycles end and the work is linear.
    pub(super) fn close(&mut self) {
        let mut changed: Vec<Id> = self.variables.keys().copied().collect();
        while let Some(callee) = changed.pop() {
            let variables = self.of(callee);
            for &caller in self.callers.get(&callee).into_iter().flatten() {
                let known = self.variables.entry(caller).or_default();
                if variables & !*known != 0 {
                    *known |= variables;
                    changed.push(caller);
                }
            }
        }
    }

    pub(super) fn of(&self, function: Id) -> u32 {
        self.variables.get(&function).copied().unwrap_or_default()
    }
}
