use std::{fmt::Write, path::PathBuf};

use anstyle::{AnsiColor, Style};
use toolkit::diff::{Difference, Line};

use crate::{
    input::{Input, about_either},
    output,
    stop::{Result, Stop},
};

const EXAMPLES: [&str; 2] = ["diff before.cso after.cso", "diff ps.cso edited.asm --json"];

/// Show what changed between two shaders
///
/// The status is 0 if nothing did, 1 if something did, and 2 for trouble.
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    /// A shader in any format, or its listing
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The shader to compare it with
    #[arg(value_name = "B")]
    after: PathBuf,
    /// Print one JSON object, with the keys `interface`, `layouts` and `code`
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result {
        match self.show() {
            Ok(difference) if difference.is_empty() => Ok(()),
            Ok(_) => Err(Stop::Reported),
            Err(Stop::Problem(problem)) => Err(Stop::Trouble(problem)),
            Err(other) => Err(other),
        }
    }

    fn show(&self) -> Result<Difference> {
        let before = Input::read(&self.before)?;
        let after = Input::read(&self.after)?;
        let difference = about_either(toolkit::diff::diff(&before.bytes, &after.bytes), &before, &after)?;

        if self.json {
            output::print(output::json_line(&self.before, &difference)?)?;
        } else if !difference.is_empty() {
            output::print_styled(&format!(
                "--- {}\n+++ {}\n{}",
                before.name(),
                after.name(),
                hunks(&difference)
            ))?;
        }
        Ok(difference)
    }
}

fn hunks(difference: &Difference) -> String {
    let heading = AnsiColor::Cyan.on_default();
    let sections = [
        ("interface", &difference.interface),
        ("layouts", &difference.layouts),
        ("code", &difference.code),
    ];

    let mut text = String::new();
    for (section, hunks) in sections {
        for (position, hunk) in hunks.iter().enumerate() {
            let _ = match hunk.start {
                Some([old, new]) => writeln!(text, "{heading}@@ {section} -{old} +{new} @@{heading:#}"),
                None if position == 0 => writeln!(text, "{heading}@@ {section} @@{heading:#}"),
                None => Ok(()),
            };
            for line in &hunk.lines {
                let (style, mark, line) = match line {
                    Line::Same(line) => (Style::new(), ' ', line),
                    Line::Removed(line) => (AnsiColor::Red.on_default(), '-', line),
                    Line::Added(line) => (AnsiColor::Green.on_default(), '+', line),
                };
                let _ = writeln!(text, "{style}{mark}{line}{style:#}");
            }
        }
    }
    text
}
