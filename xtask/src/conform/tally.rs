//! What a suite found.

use std::{fmt::Display, time::Duration};

use anyhow::Result;

use super::refusals::{self, Refusals};

const FAILURES_SHOWN: usize = 100;

#[derive(Default)]
pub struct Tally {
    passed: usize,
    failures: Vec<String>,
    notes: Vec<String>,
    pub(super) tried: Vec<String>,
    pub(super) refusals: Refusals,
    /// Only a part of the suite was run.
    pub is_sample: bool,
}

impl Tally {
    pub fn record(&mut self, case: impl Display, result: Result<()>) {
        self.tried.push(case.to_string());
        match result {
            Ok(()) => self.passed += 1,
            Err(error) => self.failures.push(format!("{case}: {error:#}")),
        }
    }

    /// Counts cases that another program has judged.
    pub fn add_passed(&mut self, count: usize) {
        self.passed += count;
    }

    /// Adds what another run of the same suite found.
    pub fn absorb(&mut self, other: Self) {
        self.passed += other.passed;
        self.failures.extend(other.failures);
        self.notes.extend(other.notes);
        self.tried.extend(other.tried);
        self.refusals.extend(other.refusals);
    }

    /// Records a refusal by name. It fails the suite unless the suite's list has it.
    pub fn refused(&mut self, case: impl Display, reason: impl Display) {
        self.refusals.insert(case.to_string(), reason.to_string());
    }

    /// Adds a line to the report: a figure, or a case that is excepted and why.
    pub fn note(&mut self, line: impl Display) {
        self.notes.push(line.to_string());
    }

    pub fn is_success(&self) -> bool {
        self.failures.is_empty() && self.passed > 0
    }

    pub fn print(&self, suite: &str, time: Duration) {
        for note in &self.notes {
            println!("  {note}");
        }
        for (reason, cases) in refusals::by_reason(&self.refusals) {
            println!("  {:>4} refused: {reason}", cases.len());
        }
        for failure in self.failures.iter().take(FAILURES_SHOWN) {
            println!("  FAILED {failure}");
        }
        println!(
            "{suite}: {} passed, {} failed, in {time:.0?}",
            self.passed,
            self.failures.len()
        );
    }
}
