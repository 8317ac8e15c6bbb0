//! Standard output, standard error, and files that appear whole or not at all.

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;
use tempfile::NamedTempFile;

use crate::{
    input::{display_name, is_standard},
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
    stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()).map_err(stdout_failed)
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
        _ => unwritable(Path::new("<stdout>"), &error),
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
    Ok(serde_json::to_string(&Line { file: display_name(file), facts })? + "\n")
}

pub fn json_file(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// Writes bytes that are no text to a file, or to standard output unless that is a terminal.
pub fn write_binary(path: &Path, bytes: &[u8]) -> Result {
    if is_standard(path) && io::stdout().is_terminal() {
        return Err(Stop::Usage("binary output is not written to a terminal: redirect it, or use `-o FILE`"));
    }
    write_together(&[(path, bytes)])
}

pub fn write_text(path: &Path, text: &str) -> Result {
    write_together(&[(path, text.as_bytes())])
}

/// Replaces no file until the contents of all are on the disk.
pub fn write_together(files: &[(&Path, &[u8])]) -> Result {
    let staged = files.iter().map(|&(path, bytes)| stage(path, bytes).map_err(|it| unwritable(path, &it)));
    for (staged, &(path, bytes)) in staged.collect::<Result<Vec<_>>>()?.into_iter().zip(files) {
        match staged {
            Staged::Stdout => print(bytes)?,
            Staged::Device => fs::write(path, bytes).map_err(|error| unwritable(path, &error))?,
            Staged::File(file, target) => {
                drop(file.persist(target).map_err(|it| unwritable(path, &it.error))?)
            }
        }
    }
    Ok(())
}

pub fn create_folder(path: &Path) -> Result {
    if path.is_dir() { Ok(()) } else { fs::create_dir_all(path).map_err(|error| unwritable(path, &error)) }
}

fn unwritable(path: &Path, error: &io::Error) -> Stop {
    Problem::new(format_args!("cannot be written: {error}")).in_file(path).into()
}

enum Staged {
    Stdout,
    /// `/dev/null`, a pipe or the like, which must not be replaced.
    Device,
    /// The contents under a temporary name, and the name that they are to have.
    File(NamedTempFile, PathBuf),
}

/// A file that is replaced keeps its permissions, and a link to it stays a link.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Staged> {
    if is_standard(path) {
        return Ok(Staged::Stdout);
    }
    let (target, permissions) = match fs::metadata(path) {
        Ok(old) if old.is_file() => (fs::canonicalize(path)?, Some(old.permissions())),
        Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(_) => return Ok(Staged::Device),
        Err(_) => (path.to_owned(), None),
    };
    let folder = target.parent().unwrap_or(Path::new(""));
    // Opened as any new file is, so the umask decides the permissions rather than tempfile's 0600.
    let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file_mut().write_all(bytes)?;
    Ok(Staged::File(file, target))
}
