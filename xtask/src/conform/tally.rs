//! What a suite found.

use std::{fmt::Display, time::Duration};

use anyhow::Result;

const FAILURES_SHOWN: usize = 40;

#[derive(Default)]
pub struct Tally {
    passed: usize,
    failures: Vec<String>,
    notes: Vec<String>,
}

impl Tally {
    pub fn record(&mut self, case: impl Display, result: Result<()>) {
        match result {
            Ok(()) => self.passed += 1,
            Err(error) => self.failures.push(format!("{case}: {error:#}")),
        }
    }

    /// Adds a line to the report: a figure, or a case that is excepted and why.
    pub fn note(&mut self, line: impl Display) {
        self.notes.push(line.to_string());
    }

    pub fn is_success(&self) -> bool {
        self.failures.is_empty() && self.passed > 0
    }

    pub fn print(&self, suite: &str, time: Duration) {
        self.notes.iter().for_each(|note| println!("  {note}"));
        self.failures
            .iter()
            .take(FAILURES_SHOWN)
            .for_each(|failure| println!("  FAILED {failure}"));
        println!(
            "{suite}: {} passed, {} failed, in {time:.0?}",
            self.passed,
            self.failures.len()
        );
    }
}
