//! The source's words for what the debugger sees.

use spirv_run::{Debugger, Observed};

use super::number::Cast;

#[derive(Clone, Debug, Default)]
pub(super) struct Terms {}

impl Terms {
    pub fn value(&self, debugger: &Debugger, what: &str) -> Result<(Observed, Cast), String> {
        Ok((debugger.value(what)?, Cast::None))
    }

    pub fn locals(&self, debugger: &Debugger) -> Vec<(String, Observed)> {
        debugger
            .locals()
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), debugger.value(name).ok()?)))
            .collect()
    }

    pub fn register_cast(&self) -> Cast {
        Cast::Guess
    }

    pub fn annotated(&self, _line: u32) -> Option<&str> {
        None
    }
}
