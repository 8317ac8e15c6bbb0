//! A diagnostic together with its file and its source line, and how it is shown.

use std::{fmt::Display, io, ops::Range, path::Path};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use shader_common::{
    Code, Diagnostic, Location, Severity,
    text::{self, Printable},
};
use toolkit::ErrorKind;

use crate::paths::display_name;

/// A longer line is not quoted: it is not one that a person wrote, and each quotation costs its length.
const LONGEST_QUOTED_LINE: usize = 4096;

#[derive(Debug)]
pub struct Problem {
    pub file: Option<String>,
    pub location: Location,
    pub message: String,
    /// Set if it comes from a library's error.
    pub kind: Option<ErrorKind>,
    severity: Severity,
    code: Option<Code>,
    help: Option<&'static str>,
    source_line: Option<String>,
}

impl Problem {
    pub fn new(message: impl Display) -> Self {
        Self {
            file: None,
            location: Location::Unknown,
            message: message.to_string(),
            kind: None,
            severity: Severity::Error,
            code: None,
            help: None,
            source_line: None,
        }
    }

    pub fn warning(message: impl Display) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::new(message)
        }
    }

    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        let problem = match error.kind() {
            io::ErrorKind::IsADirectory => Self::new("this is a folder, and one file is needed here"),
            _ => Self::new(format_args!("cannot be read: {error}")),
        };
        problem.in_file(path)
    }

    pub fn unwritable(path: &Path, error: &io::Error) -> Self {
        Self::new(format_args!("cannot be written: {error}")).in_file(path)
    }

    pub fn of_finding(finding: &Diagnostic) -> Self {
        Self {
            location: finding.location,
            severity: finding.severity,
            code: Some(finding.code.clone()),
            ..Self::new(&finding.message)
        }
    }

    pub fn with_help(self, help: &'static str) -> Self {
        Self {
            help: Some(help),
            ..self
        }
    }

    pub fn in_file(self, path: &Path) -> Self {
        Self {
            file: Some(display_name(path)),
            ..self
        }
    }

    /// The same, with the text of its line.
    pub fn quoting(self, line: Option<&str>) -> Self {
        Self {
            source_line: line.and_then(quotable),
            ..self
        }
    }

    /// Gives each problem the file's name and its source line, in one pass over the text.
    pub fn place_all(problems: &mut [Self], path: &Path, contents: &[u8]) {
        for problem in problems.iter_mut() {
            problem.file = Some(display_name(path));
        }

        let mut in_text: Vec<_> = problems
            .iter_mut()
            .filter_map(|it| Some((it.line()?, it)))
            .collect();
        if in_text.is_empty() {
            return;
        }
        in_text.sort_by_key(|&(line, _)| line);

        let text = text::with_line_feeds(text::decode(contents));
        let mut lines = text.lines().zip(1..).peekable();
        for (wanted, problem) in in_text {
            while lines.next_if(|&(_, number)| number < wanted).is_some() {}
            problem.source_line = lines.peek().and_then(|(line, _)| quotable(line));
        }
    }

    fn line(&self) -> Option<u32> {
        match self.location {
            Location::Text { line, .. } => Some(line),
            _ => None,
        }
    }

    /// The text for standard error, in colour. Its first line has the file, the place and the cause.
    pub fn render(&self) -> String {
        let file = self.file.as_deref().map(|file| Printable(file).to_string());
        let place = (self.location != Location::Unknown).then(|| self.location.to_string());
        let cause = Some(Printable(&self.message).to_string());
        let headline: Vec<_> = [file.clone(), place, cause].into_iter().flatten().collect();

        let level = match self.severity {
            Severity::Error => Level::ERROR,
            _ => Level::WARNING,
        };
        let mut title = level.primary_title(headline.join(": "));
        if let Some(code) = &self.code {
            title = title.id(code.as_str());
        }

        let mut group = Group::with_title(title);
        if let (Some(source), Location::Text { line, column }) = (&self.source_line, self.location) {
            let snippet = Snippet::source(source).line_start(line as usize).path(file);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(word_at(source, column))));
        }
        if let Some(help) = self.help {
            group = group.element(Level::HELP.message(help));
        }
        Renderer::styled().render(&[group]) + "\n"
    }
}

impl<E: Into<toolkit::Error>> From<E> for Problem {
    fn from(error: E) -> Self {
        let error = error.into();
        Self {
            location: error.location(),
            kind: Some(error.kind()),
            help: remedy(error.kind()),
            ..Self::new(error.message())
        }
    }
}

/// The libraries speak of options; this is the same in the command's words.
fn remedy(kind: ErrorKind) -> Option<&'static str> {
    Some(match kind {
        ErrorKind::Unrecognised => "`shaderlith scan` finds shaders inside other files",
        ErrorKind::Checksum => "pass `--ignore-checksum`, or mend it with `parts rehash`",
        ErrorKind::NeedsOption("linked" | "next_stage") => {
            "pass `--linked` for every stage, and `--next-stage` for all but the last"
        }
        ErrorKind::NeedsOption(_) => "options are given with `--options FILE.json`",
        _ => return None,
    })
}

/// The line with one harmless character for each that could steer a terminal, so that columns hold.
fn quotable(line: &str) -> Option<String> {
    let harmless = |c: char| {
        if text::is_hidden(c) && c != '\t' {
            char::REPLACEMENT_CHARACTER
        } else {
            c
        }
    };
    (line.len() <= LONGEST_QUOTED_LINE).then(|| line.chars().map(harmless).collect())
}

fn word_at(line: &str, column: u32) -> Range<usize> {
    let first = line.char_indices().nth(column.saturating_sub(1) as usize);
    let start = first.map_or(line.len(), |(at, _)| at);
    let after = line[start..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    start..line.len() - after.len()
}
