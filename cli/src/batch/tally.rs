//! The counts that end a batch.

use std::{cmp::Reverse, collections::BTreeMap, fmt::Write};

use shader_common::text::Printable;

const MOST_REASONS_SHOWN: usize = 20;

#[derive(Default)]
pub struct Tally {
    pub done: usize,
    pub skipped: usize,
    /// By pattern: the first message of each, and how many there were.
    reasons: BTreeMap<String, (String, usize)>,
}

impl Tally {
    pub fn fail(&mut self, message: &str) {
        self.reasons
            .entry(pattern(message))
            .or_insert_with(|| (message.to_owned(), 0))
            .1 += 1;
    }

    pub fn failed(&self) -> usize {
        self.reasons.values().map(|(_, count)| count).sum()
    }

    /// `done` says what became of the files that did not fail, as in "translated".
    pub fn summary(&self, done: &str) -> String {
        let mut text = format!(
            "{} {done}, {} failed, {} skipped\n",
            self.done,
            self.failed(),
            self.skipped
        );
        let mut reasons: Vec<_> = self.reasons.values().collect();
        reasons.sort_by_key(|&(_, count)| Reverse(count));
        let (shown, rest) = reasons.split_at(reasons.len().min(MOST_REASONS_SHOWN));
        for (message, count) in shown {
            let _ = writeln!(text, "{count:7}  {}", Printable(message));
        }
        if !rest.is_empty() {
            let count: usize = rest.iter().map(|(_, count)| count).sum();
            let _ = writeln!(text, "{count:7}  for {} other reasons", rest.len());
        }
        text
    }
}

/// A message without the words that hold digits, so that one cause at two registers counts as one reason.
fn pattern(message: &str) -> String {
    message
        .split(' ')
        .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
        .collect()
}
