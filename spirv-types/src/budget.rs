//! A cap on work that shared types or many entry points can multiply.

use shader_common::{Limit, LimitExceeded, Limits};

/// Counts the bytes that one call produces against [`Limits::output_bytes`].
pub(crate) struct Budget {
    limits: Limits,
    spent: usize,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        Self {
            limits: *limits,
            spent: 0,
        }
    }

    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Result<(), LimitExceeded> {
        self.spent = self.spent.saturating_add(bytes);
        self.limits.check(Limit::OutputBytes, self.spent)
    }
}
