//! What a run gives, as JSON and as text.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer, ser::SerializeMap};
use shader_common::{Severity, Stage, text::Printable};
use spirv_run::{Kind, Outcome, Output, Place, Report, Written};

use super::number::Typed;

/// The text shows at most this many rows of a resource or an output.
const MOST_ROWS: usize = 32;
const NUMBERS_IN_ROW: usize = 8;

/// A finished run. It serialises as the result's JSON, and displays what the shader wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// The typed result.
    pub outcome: Outcome,
    /// A pixel shader's width and height.
    pub target: [u32; 2],
}

/// Serialises an iterator.
#[derive(Clone)]
struct Each<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.clone())
    }
}

/// Serialises an iterator of pairs.
struct Keyed<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Keyed<I> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.clone())
    }
}

fn numbers(resource: &Written) -> impl Iterator<Item = Typed> + Clone {
    resource.bits().map(|bits| Typed(resource.scalar, bits))
}

fn rows(output: &Output) -> impl Iterator<Item = Option<impl Iterator<Item = Typed> + Clone>> + Clone {
    (0..output.invocations()).map(|invocation| {
        output
            .bits(invocation)
            .map(|row| row.map(|bits| Typed(output.scalar, bits)))
    })
}

impl Serialize for Finished {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        use std::iter::once;
        let Outcome {
            stage,
            steps,
            resources,
            outputs,
            reports,
            ..
        } = &self.outcome;
        let resources = resources.iter().map(|resource| {
            (
                &resource.key,
                Keyed(once((resource.scalar, Each(numbers(resource))))),
            )
        });
        let outputs = outputs.iter().map(|output| {
            (
                &output.key,
                Keyed(once((output.scalar, Each(rows(output).map(|row| row.map(Each)))))),
            )
        });
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("stage", stage)?;
        map.serialize_entry("steps", steps)?;
        map.serialize_entry("resources", &Keyed(resources))?;
        map.serialize_entry("outputs", &Keyed(outputs))?;
        map.serialize_entry("reports", &Each(reports.iter().map(JsonReport::from)))?;
        map.end()
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct JsonPlace {
    line: Option<u32>,
    text: Option<String>,
    invocation: [u32; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

impl From<&Place> for JsonPlace {
    fn from(place: &Place) -> Self {
        Self {
            line: place.line,
            text: place.text.clone(),
            invocation: place.invocation,
            source: place.file.clone(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct JsonReport {
    kind: Kind,
    severity: Severity,
    #[serde(flatten)]
    place: JsonPlace,
    count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    resource: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<JsonPlace>,
    message: String,
}

impl From<&Report> for JsonReport {
    fn from(report: &Report) -> Self {
        Self {
            kind: report.kind,
            severity: report.severity,
            place: (&report.place).into(),
            count: report.count,
            resource: report.resource.clone(),
            other: report.other.as_ref().map(JsonPlace::from),
            message: report.message.clone(),
        }
    }
}

/// Writes rows under their labels. A run of equal rows is shown once, and a long table is cut short.
fn table<R: PartialEq>(
    f: &mut fmt::Formatter<'_>,
    rows: impl Iterator<Item = R>,
    label: impl Fn(usize) -> String,
    text: impl Fn(&R) -> String,
) -> fmt::Result {
    let mut rows = rows.enumerate().peekable();
    for _ in 0..MOST_ROWS {
        let Some((number, row)) = rows.next() else {
            return Ok(());
        };
        writeln!(f, "  {:>9}  {}", label(number), text(&row))?;
        match std::iter::from_fn(|| rows.next_if(|(_, next)| *next == row)).last() {
            Some((last, _)) if last == number + 1 => writeln!(f, "  {:>9}  {}", label(last), text(&row))?,
            Some((last, _)) => writeln!(f, "  {:>9}  the same, through the row at {}", "...", label(last))?,
            None => {}
        }
    }
    if rows.peek().is_some() {
        writeln!(f, "  {:>9}  {} more rows; the JSON has all", "...", rows.count())
    } else {
        Ok(())
    }
}

impl Display for Finished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |scalar, row: &[u64]| {
            row.iter()
                .map(|&bits| format!("{:>11}", Typed(scalar, bits)))
                .collect::<Vec<_>>()
                .join(" ")
        };
        for resource in &self.outcome.resources {
            writeln!(
                f,
                "{}: {} x {}",
                Printable(&resource.key),
                resource.bits().len(),
                resource.scalar
            )?;
            let mut bits = resource.bits();
            let rows = std::iter::from_fn(|| {
                Some(bits.by_ref().take(NUMBERS_IN_ROW).collect::<Vec<_>>()).filter(|row| !row.is_empty())
            });
            table(
                f,
                rows,
                |row| format!("[{}]", row * NUMBERS_IN_ROW),
                |row| text(resource.scalar, row),
            )?;
        }
        let width = self.target[0].max(1) as usize;
        let label = |number: usize| match self.outcome.stage {
            Stage::Pixel => format!("({}, {})", number % width, number / width),
            _ => number.to_string(),
        };
        for output in &self.outcome.outputs {
            let name = output
                .name
                .as_ref()
                .map_or(String::new(), |name| format!(" ({})", Printable(name)));
            writeln!(
                f,
                "{}{name}: {} x {}",
                Printable(&output.key),
                output.components,
                output.scalar
            )?;
            let rows =
                (0..output.invocations()).map(|invocation| output.bits(invocation).map(Vec::from_iter));
            table(f, rows, label, |row| {
                row.as_ref().map_or("discarded or not covered".to_owned(), |row| {
                    text(output.scalar, row)
                })
            })?;
        }
        Ok(())
    }
}
