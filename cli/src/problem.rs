//! A diagnostic together with its file and its source line, and the libraries' errors as such.

use std::{fmt::Display, io, path::Path};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use dxcontainer::sm4::{AssembleError, DisassembleError};
use shader_common::{
    Code, Diagnostic, LimitExceeded, Location, Severity,
    text::{self, Printable},
};
use spirv_types::builtins;

use crate::input::{Input, display_name};

/// A longer line is not quoted: it is not one that a person wrote, and each quotation costs its length.
const LONGEST_QUOTED_LINE: usize = 4096;

#[derive(Debug)]
pub struct Problem {
    pub file: Option<String>,
    pub location: Location,
    pub message: String,
    severity: Severity,
    code: Option<Code>,
    help: Option<&'static str>,
    source_line: Option<String>,
}

impl Problem {
    pub fn new(message: impl Display) -> Self {
        Self::at(Location::Unknown, message)
    }

    pub fn at(location: Location, message: impl Display) -> Self {
        let (message, severity) = (message.to_string(), Severity::Error);
        Self {
            file: None,
            location,
            message,
            severity,
            code: None,
            help: None,
            source_line: None,
        }
    }

    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::new(format_args!("cannot be read: {error}")).in_file(path)
    }

    pub fn unwritable(path: &Path, error: &io::Error) -> Self {
        Self::new(format_args!("cannot be written: {error}")).in_file(path)
    }

    pub fn warning(message: impl Display) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::new(message)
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

    pub fn within(self, input: &Input) -> Self {
        Self::all_within(vec![self], input).swap_remove(0)
    }

    /// The text for standard error of all that was found in one input.
    pub fn render_all(diagnostics: &[Diagnostic], input: &Input) -> String {
        let problems = diagnostics.iter().cloned().map(Self::from).collect();
        Self::all_within(problems, input)
            .iter()
            .map(Self::render)
            .collect()
    }

    /// Gives each problem the file's name and its source line, in one pass over the text.
    fn all_within(mut problems: Vec<Self>, input: &Input) -> Vec<Self> {
        problems
            .iter_mut()
            .for_each(|problem| problem.file = Some(input.name()));
        let mut in_text: Vec<_> = problems
            .iter_mut()
            .filter_map(|it| Some((it.line()?, it)))
            .collect();
        if !in_text.is_empty() {
            in_text.sort_by_key(|&(line, _)| line);
            let text = text::decode(&input.bytes);
            let mut lines = text.lines().zip(1..).peekable();
            for (wanted, problem) in in_text {
                while lines.next_if(|&(_, number)| number < wanted).is_some() {}
                problem.source_line = lines.peek().and_then(|(line, _)| quotable(line));
            }
        }
        problems
    }

    /// The same finding as a diagnostic with this code.
    pub fn into_diagnostic(self, code: Code) -> Diagnostic {
        Diagnostic {
            code,
            severity: self.severity,
            location: self.location,
            message: self.message,
        }
    }

    fn line(&self) -> Option<u32> {
        if let Location::Text { line, .. } = self.location {
            Some(line)
        } else {
            None
        }
    }

    /// The text for standard error, in colour. Its first line has the file, the place and the cause.
    pub fn render(&self) -> String {
        let file = self.file.as_deref().map(|file| Printable(file).to_string());
        let place = (self.location != Location::Unknown).then(|| self.location.to_string());
        let cause = Some(Printable(&self.message).to_string());
        let headline = [file.clone(), place, cause]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(": ");
        let level = if self.severity == Severity::Error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let mut title = level.primary_title(headline);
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

fn word_at(line: &str, column: u32) -> std::ops::Range<usize> {
    let start = line
        .char_indices()
        .nth(column.saturating_sub(1) as usize)
        .map_or(line.len(), |(at, _)| at);
    let after = line[start..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    start..line.len() - after.len()
}

impl From<Diagnostic> for Problem {
    fn from(
        Diagnostic {
            code,
            severity,
            location,
            message,
        }: Diagnostic,
    ) -> Self {
        Self {
            severity,
            code: Some(code),
            ..Self::at(location, message)
        }
    }
}

impl From<LimitExceeded> for Problem {
    fn from(limit: LimitExceeded) -> Self {
        Self::new(limit)
    }
}

impl From<vsir::Error> for Problem {
    fn from(error: vsir::Error) -> Self {
        let help = match error.kind() {
            vsir::ErrorKind::Checksum => Some("pass `--ignore-checksum`, or mend it with `parts rehash`"),
            vsir::ErrorKind::NeedsOption {
                option: "linked" | "next_stage",
                ..
            } => Some("pass `--linked` for every stage, and `--next-stage` for all but the last"),
            vsir::ErrorKind::NeedsOption { .. } => Some("options are given with `--options FILE.json`"),
            _ => None,
        };
        Self {
            help,
            ..Self::at(error.location(), error.kind())
        }
    }
}

impl From<vsir::pack::Error> for Problem {
    fn from(error: vsir::pack::Error) -> Self {
        Self::new(error)
    }
}

impl From<vsir::WgslError> for Problem {
    fn from(error: vsir::WgslError) -> Self {
        Self::new(error)
    }
}

impl From<dxcontainer::Error> for Problem {
    fn from(error: dxcontainer::Error) -> Self {
        Self::at(error.location(), error.kind())
    }
}

impl From<AssembleError> for Problem {
    fn from(error: AssembleError) -> Self {
        Self::at(error.location(), error.kind())
    }
}

impl From<DisassembleError> for Problem {
    fn from(error: DisassembleError) -> Self {
        match error {
            DisassembleError::Decode(error) => Self::at(error.location(), error.kind()),
            other => Self::new(other),
        }
    }
}

impl From<spirv_types::Error> for Problem {
    fn from(error: spirv_types::Error) -> Self {
        Self::at(error.location(), error.kind())
    }
}

impl From<tgsi::Error> for Problem {
    fn from(error: tgsi::Error) -> Self {
        Self::at(error.location, error.kind)
    }
}

impl From<serde_json::Error> for Problem {
    fn from(error: serde_json::Error) -> Self {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        match message.strip_suffix(&format!(" at line {line} column {column}")) {
            Some(cause) => Self::at(
                Location::Text {
                    line: line as u32,
                    column: column.max(1) as u32,
                },
                cause,
            ),
            None => Self::new(message),
        }
    }
}

impl From<builtins::Error> for Problem {
    fn from(error: builtins::Error) -> Self {
        match error {
            builtins::Error::Module(error) => error.into(),
            builtins::Error::Call {
                name,
                reason,
                location,
            } => Self::at(location, format_args!("cannot lower `{name}`: {reason}")),
            other => Self::new(other),
        }
    }
}
