use std::io::{self, BufRead, IsTerminal};

use toolkit::json;

use super::job::JobArgs;
use crate::{
    output,
    problem::Problem,
    stop::{Result, Stop},
};

const EXAMPLES: [&str; 2] = [
    "debug blur.dxbc job.json",
    "debug reduce.spv job.json --json < commands.txt",
];

/// Step one invocation of a shader, forwards and backwards
///
/// Commands come from standard input, one to a line: step, next, back, continue, break, delete, switch, print,
/// locals, where, list, help and quit.
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    #[command(flatten)]
    job: JobArgs,
}

impl Args {
    pub fn run(self) -> Result {
        if self.job.standard_inputs() > 0 {
            return Err(Stop::Usage(
                "`debug` reads its commands from standard input, so no file can be `-`",
            ));
        }
        let loaded = self.job.load()?;
        let mut session = loaded.blame(loaded.runner.debug(&loaded.job, &self.job.options()))?;
        let debugger = session.debugger();
        loaded.tell_notes(&debugger.made_up(), debugger.warnings());
        if !self.job.json {
            output::print(session.stop().to_string())?;
        }

        let is_typed = io::stdin().is_terminal();
        let mut lines = io::stdin().lock().split(b'\n');
        let mut last = String::new();
        while !output::is_reader_gone() {
            if is_typed {
                output::tell("(debug) ");
            }
            let Some(line) = lines.next() else { break };
            let line = line.map_err(|error| Problem::unreadable("-".as_ref(), &error))?;
            // At a terminal an empty line repeats the last command, as in other debuggers.
            match String::from_utf8_lossy(&line).trim() {
                "" if is_typed && !last.is_empty() => {}
                "" => continue,
                command => command.clone_into(&mut last),
            }
            match session.answer(&last) {
                None if self.job.json => return output::print("{}\n"),
                None => break,
                Some(answer) if self.job.json => output::print(json::line(&answer)?)?,
                Some(answer) if answer.is_error() => output::tell(&format!("error: {answer}")),
                Some(answer) => output::print(answer.to_string())?,
            }
        }
        Ok(())
    }
}
