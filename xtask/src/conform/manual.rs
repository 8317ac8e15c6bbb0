//! The commands in the manual work, and print what it shows.
//!
//! In a `console` block, a line that starts with `$ ` is a command. It must succeed, unless it ends in a comment
//! such as `# status 1`. The lines under it must be among those that it prints, in that order, apart from `...`.
//! A page's blocks run one after another, in a folder that holds a copy of `examples/shaders`.

use std::{env, fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};

use super::{Suite, Tally};
use crate::workspace;

pub(super) const SUITES: &[Suite] = &[Suite {
    name: "manual",
    run: |_| run(),
}];

struct Step<'a> {
    command: &'a str,
    shown: Vec<&'a str>,
}

fn run() -> Result<Tally> {
    let root = workspace::root();
    let mut pages = workspace::files(&root.join("docs"), "md")?;
    pages.push(root.join("README.md"));
    let command = workspace::command()?;

    let mut tally = Tally::default();
    for page in pages {
        let text = fs::read_to_string(&page)?;
        let folder = tempfile::tempdir()?;
        for example in fs::read_dir(root.join("examples/shaders"))? {
            let example = example?;
            fs::copy(example.path(), folder.path().join(example.file_name()))?;
        }
        for step in steps(&text) {
            let case = format!("{}: {}", page.display(), step.command);
            tally.record(case, step.run(&command, folder.path()));
        }
    }
    Ok(tally)
}

fn steps(page: &str) -> Vec<Step<'_>> {
    let mut steps: Vec<Step<'_>> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match (line.strip_prefix("$ "), steps.last_mut()) {
                (Some(command), _) => steps.push(Step {
                    command,
                    shown: Vec::new(),
                }),
                (None, Some(step)) if line.trim() != "..." => step.shown.push(line.trim()),
                (None, _) => {}
            }
        }
    }
    steps
}

impl Step<'_> {
    fn run(&self, shaderlith: &Path, folder: &Path) -> Result<()> {
        let script = format!(
            "shaderlith() {{ \"$SHADERLITH\" \"$@\"; }}\nexec 2>&1\n{}",
            self.command
        );
        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-c", &script]).current_dir(folder);
        let output = shell
            .env("SHADERLITH", env::current_dir()?.join(shaderlith))
            .output()?;
        let printed = String::from_utf8_lossy(&output.stdout);

        let status = self
            .command
            .split_once("# status ")
            .map_or(Ok(0), |(_, status)| status.parse())?;
        ensure!(
            output.status.code() == Some(status),
            "{}:\n{printed}",
            output.status
        );

        let mut lines = printed.lines().map(str::trim);
        for shown in &self.shown {
            let found = lines.find(|line| line == shown);
            found.with_context(|| format!("it does not print `{shown}`:\n{printed}"))?;
        }
        Ok(())
    }
}
