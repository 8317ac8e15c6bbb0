//! Text in aligned columns, and the styles of the command's own output.

use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};
use shader_common::text::Printable;

pub const TITLE: Style = Style::new().bold();
pub const HEADING: Style = AnsiColor::Cyan.on_default();
const LABEL: Style = Style::new().dimmed();

/// A longer cell pushes its own row's cells along, and does not widen every row.
const WIDEST_COLUMN: usize = 100;

/// A heading over rows. It leaves out columns that are empty, and prints nothing if it has no rows.
/// Every cell is escaped, so any may hold a name from a shader.
pub struct Table<const N: usize> {
    heading: String,
    /// A label that starts with `>` marks a column of numbers, which is aligned to the right.
    labels: Option<[&'static str; N]>,
    rows: Vec<[String; N]>,
}

impl<const N: usize> Table<N> {
    pub fn new(
        heading: &str,
        labels: [&'static str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        Self {
            labels: Some(labels),
            ..Self::plain(heading, rows)
        }
    }

    pub fn plain(heading: &str, rows: impl IntoIterator<Item = [String; N]>) -> Self {
        let rows = rows
            .into_iter()
            .map(|row| row.map(|cell| Printable(&cell).to_string()))
            .collect();
        Self {
            heading: Printable(heading).to_string(),
            labels: None,
            rows,
        }
    }

    fn label(&self, column: usize) -> &'static str {
        self.labels
            .map_or("", |labels| labels[column].trim_start_matches('>'))
    }

    fn width(&self, column: usize) -> Option<usize> {
        let widest = self
            .rows
            .iter()
            .map(|row| row[column].chars().count())
            .max()
            .filter(|&it| it > 0)?;
        Some(widest.max(self.label(column).len()).min(WIDEST_COLUMN))
    }

    fn line(&self, cells: [&str; N], widths: &[Option<usize>; N]) -> String {
        let padded = cells
            .iter()
            .zip(widths)
            .enumerate()
            .filter_map(|(column, (cell, &width))| {
                let is_numeric = self.labels.is_some_and(|labels| labels[column].starts_with('>'));
                width.map(|width| {
                    if is_numeric {
                        format!("  {cell:>width$}")
                    } else {
                        format!("  {cell:width$}")
                    }
                })
            });
        padded.collect::<String>().trim_end().to_owned()
    }
}

impl<const N: usize> Display for Table<N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() {
            return Ok(());
        }
        let widths = std::array::from_fn(|column| self.width(column));
        if !self.heading.is_empty() {
            writeln!(f, "\n{HEADING}{}{HEADING:#}", self.heading)?;
        }
        if self.labels.is_some() {
            let labels = std::array::from_fn(|column| self.label(column));
            writeln!(f, "{LABEL}{}{LABEL:#}", self.line(labels, &widths))?;
        }
        let mut lines = self
            .rows
            .iter()
            .map(|row| self.line(row.each_ref().map(String::as_str), &widths));
        lines.try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// The value as a cell, which is empty if there is none.
pub fn cell(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Rows of a name and a value, without those whose value is empty.
pub fn facts<const N: usize>(heading: &str, pairs: [(&str, String); N]) -> Table<2> {
    let known = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    Table::plain(heading, known.map(|(name, value)| [name.to_owned(), value]))
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(separator)
}
