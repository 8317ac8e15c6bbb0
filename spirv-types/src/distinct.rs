//! Names that do not repeat.

use std::collections::HashMap;

/// Hands out each name once, and numbers those that come again.
#[derive(Default)]
pub(crate) struct Distinct {
    /// Each name given out, with the last number tried after it.
    taken: HashMap<String, u32>,
}

impl Distinct {
    pub fn claim(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while self.taken.contains_key(&name) {
            let number = self.taken.entry(wanted.clone()).or_default();
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}
