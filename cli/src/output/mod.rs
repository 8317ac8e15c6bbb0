//! Standard output, standard error, and files.

mod file;
mod interrupt;

use std::{
    io::{self, Write},
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

use anstream::stream::{AsLockedWrite, RawStream};
use serde::Serialize;

pub use self::{
    file::{Writer, create_folder, refuse_terminal, replace_durably, write_binary, write_text},
    interrupt::watch_signals,
};
use crate::{
    paths::{display_name, would_replace},
    problem::Problem,
    stop::{Result, Stop},
};

/// Set once the reader of standard output has left, as `head` does.
static READER_GONE: AtomicBool = AtomicBool::new(false);

pub fn is_reader_gone() -> bool {
    READER_GONE.load(Ordering::Relaxed)
}

/// Writes to standard error, in colour where that is wanted. If that fails, there is nobody left to tell.
pub fn tell(text: &str) {
    if !text.is_empty() {
        let _ = write_styled(io::stderr().lock(), text);
    }
}

/// Writes to standard output, byte for byte. A reader that has left is no failure.
pub fn print(bytes: impl AsRef<[u8]>) -> Result {
    let mut stdout = io::stdout().lock();
    printed(stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()))
}

/// Writes to standard output, in colour where that is wanted.
pub fn print_styled(text: &str) -> Result {
    printed(write_styled(io::stdout().lock(), text))
}

fn write_styled(stream: impl RawStream + AsLockedWrite, text: &str) -> io::Result<()> {
    let mut stream = anstream::AutoStream::auto(stream);
    // Stripping here keeps it to one write; the stream would make one for each run between styles.
    match stream.current_choice() {
        anstream::ColorChoice::Never => {
            let plain = anstream::adapter::strip_str(text).to_string();
            stream.into_inner().write_all(plain.as_bytes())
        }
        _ => stream.write_all(text.as_bytes()).and_then(|()| stream.flush()),
    }
}

fn printed(result: io::Result<()>) -> Result {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => READER_GONE.store(true, Ordering::Relaxed),
        Err(error) => return Err(Problem::unwritable(Path::new("<stdout>"), &error).into()),
        Ok(()) => {}
    }
    Ok(())
}

/// Fails if `output` is one of the files that it is made from. Only an edit may replace its input.
pub fn spare<P: AsRef<Path>>(output: &Path, sources: impl IntoIterator<Item = P>) -> Result {
    if sources
        .into_iter()
        .any(|source| would_replace(output, source.as_ref()))
    {
        return Err(replaces_source(output));
    }
    Ok(())
}

pub fn replaces_source(output: &Path) -> Stop {
    let problem = Problem::new("not written: the output would replace its own source");
    problem.with_help("give `-o` another name").in_file(output).into()
}

/// One line of `--json`: the key `file`, and then those of `facts`.
pub fn json_line(file: &Path, facts: &impl Serialize) -> Result<String> {
    #[derive(Serialize)]
    struct Line<'a, T> {
        file: String,
        #[serde(flatten)]
        facts: &'a T,
    }
    Ok(toolkit::json::line(&Line {
        file: display_name(file),
        facts,
    })?)
}
