use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Command, output, stop::Result};

const EXAMPLES: [&str; 1] = ["completions bash > ~/.local/share/bash-completion/completions/shaderlith"];

/// Print a script that completes verbs and flags in a shell
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result {
        // Into memory first: the generator panics when a write fails, as it does on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut Command::command(),
            env!("CARGO_BIN_NAME"),
            &mut script,
        );
        output::print(script)
    }
}
