//! Standard output, standard error, and the JSON that goes to them or to a file.

mod file;
mod interrupt;

use std::{
    io::{self, Write},
    path::Path,
};

use serde::Serialize;
use shader_common::text::is_hidden;

pub use self::file::{Writer, create_folder, refuse_terminal, write_binary, write_text};
use crate::{
    input::display_name,
    problem::Problem,
    stop::{Result, Stop},
};

/// Writes to standard error, in colour where that is wanted. If that fails, there is nobody left to tell.
pub fn tell(text: &str) {
    let _ = write_styled(io::stderr().lock(), text);
}

/// Writes to standard output, byte for byte.
pub fn print(bytes: impl AsRef<[u8]>) -> Result {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(bytes.as_ref())
        .and_then(|()| stdout.flush())
        .map_err(stdout_failed)
}

/// Writes to standard output, in colour where that is wanted.
pub fn print_styled(text: &str) -> Result {
    write_styled(io::stdout().lock(), text).map_err(stdout_failed)
}

fn write_styled<S: anstream::stream::RawStream + anstream::stream::AsLockedWrite>(
    stream: S,
    text: &str,
) -> io::Result<()> {
    let mut stream = anstream::AutoStream::auto(stream);
    // Stripping here keeps it to one write; the stream would make one for each run between styles.
    match stream.current_choice() {
        anstream::ColorChoice::Never => write!(stream, "{}", anstream::adapter::strip_str(text).to_string()),
        _ => stream.write_all(text.as_bytes()),
    }?;
    stream.flush()
}

fn stdout_failed(error: io::Error) -> Stop {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Stop::PipeClosed,
        _ => Problem::unwritable(Path::new("<stdout>"), &error).into(),
    }
}

/// One line of `--json`: the key `file`, and then those of `facts`.
pub fn json_line(file: &Path, facts: &impl Serialize) -> Result<String> {
    #[derive(Serialize)]
    struct Line<'a, T> {
        file: String,
        #[serde(flatten)]
        facts: &'a T,
    }
    Ok(finish_json(serde_json::to_string(&Line {
        file: display_name(file),
        facts,
    })?))
}

pub fn json_file(value: &impl Serialize) -> Result<String> {
    Ok(finish_json(serde_json::to_string_pretty(value)?))
}

/// JSON must escape only the first 32 control characters, but the others can steer a terminal too.
fn finish_json(json: String) -> String {
    let is_raw = |c: char| c >= '\x7f' && is_hidden(c);
    if !json.contains(is_raw) {
        return json + "\n";
    }
    let escaped = |c| {
        if is_raw(c) {
            format!("\\u{:04x}", c as u32)
        } else {
            c.to_string()
        }
    };
    json.chars().map(escaped).collect::<String>() + "\n"
}
