//! From a token's position back to a place that a person can find.
//!
//! A position counts bytes through the spliced texts of all files, laid end to end with the caller's first.

use shader_common::{Code, Diagnostic, Lines, Location};

use super::lex::unsplice;
use crate::{Error, ErrorKind, error::quoted};

/// How many files that were not found an error lists.
const FILES_LISTED: usize = 4;

/// The files that were read, and what was noticed on the way.
#[derive(Default)]
pub(in crate::rootsig) struct SourceMap {
    /// The joins in the caller's text.
    pub(super) splices: Vec<(usize, usize)>,
    /// In the order of their positions.
    pub(super) included: Vec<Included>,
    /// The name in each `#include` that led to no file, with its position.
    pub(super) missing: Vec<(String, usize)>,
    /// The text of each `#error` that was reached, with its position.
    pub(super) error_directives: Vec<(String, usize)>,
}

pub(super) struct Included {
    pub name: String,
    /// The position of its first byte.
    pub start: usize,
    /// The position of the directive in the caller's text that first led to it.
    pub directive: usize,
    pub splices: Vec<(usize, usize)>,
    /// The offset of each line feed, before splicing.
    pub line_ends: Vec<usize>,
}

impl SourceMap {
    /// Which of `included` has this position. `None` is the caller's text.
    pub(super) fn file_at(&self, position: usize) -> Option<usize> {
        self.included
            .partition_point(|file| file.start <= position)
            .checked_sub(1)
    }

    /// The position in the caller's text that stands for `position`.
    pub(super) fn outermost(&self, position: usize) -> usize {
        self.file_at(position)
            .map_or(position, |file| self.included[file].directive)
    }

    /// What a message adds about a position in an included file.
    fn suffix(&self, position: usize) -> String {
        let Some(file) = self.file_at(position).map(|file| &self.included[file]) else {
            return String::new();
        };
        let offset = unsplice(&file.splices, position - file.start);
        let line = file.line_ends.partition_point(|&end| end < offset) + 1;
        format!(", in line {line} of {}", quoted(&file.name))
    }

    /// An error at `position`. A file that was not found is the likely cause, so it is named.
    pub(in crate::rootsig) fn error(&self, source: &str, position: usize, mut kind: ErrorKind) -> Error {
        if let ErrorKind::RootSignatureText(message) = &mut kind {
            *message += &self.suffix(position);
            let names: Vec<_> = self
                .missing
                .iter()
                .take(FILES_LISTED)
                .map(|(name, _)| quoted(name))
                .collect();
            if !names.is_empty() {
                *message += &format!("; `#include` did not find {}", names.join(", "));
            }
        }
        let offset = unsplice(&self.splices, self.outermost(position));
        Error::new(kind, Location::in_text(source, offset))
    }

    /// Puts each finding at its position, in one pass over the text.
    pub(in crate::rootsig) fn place(
        &self,
        source: &str,
        positions: impl Iterator<Item = usize>,
        findings: &mut [Diagnostic],
    ) {
        let mut placed: Vec<_> = positions.zip(findings).collect();
        placed.sort_by_key(|&(position, _)| self.outermost(position));
        let mut lines = Lines::new(source);
        for (position, finding) in placed {
            finding.location = lines.advance(unsplice(&self.splices, self.outermost(position)));
            finding.message += &self.suffix(position);
        }
    }

    /// The signs that a compiler would have seen another root signature.
    pub(in crate::rootsig) fn warnings(&self, source: &str) -> Vec<Diagnostic> {
        let warning = |code, message| Diagnostic::warning(Code::new(code), Location::Unknown, message);
        let missing = self.missing.iter().map(|(name, _)| {
            warning(
                "include-not-found",
                format!("{} was not found, so its macros count as undefined", quoted(name)),
            )
        });
        let reached = self.error_directives.iter().map(|(text, _)| {
            warning(
                "error-directive",
                format!("a compiler would stop at {}", quoted(text)),
            )
        });
        let mut warnings: Vec<_> = missing.chain(reached).collect();
        let positions = self
            .missing
            .iter()
            .chain(&self.error_directives)
            .map(|&(_, position)| position);
        self.place(source, positions, &mut warnings);
        warnings
    }
}
