//! Files that appear whole or not at all.

use std::{
    fs::{self, File, Permissions},
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use tempfile::{TempDir, TempPath};

use super::{interrupt, print};
use crate::{
    input::is_standard,
    problem::Problem,
    stop::{Result, Stop},
};

const TEMPORARY_PREFIX: &str = ".shaderlith-";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub fn write_binary(path: &Path, bytes: &[u8]) -> Result {
    refuse_terminal(path)?;
    Writer::default().write_together(&[(path, bytes)])
}

pub fn write_text(path: &Path, text: &str) -> Result {
    Writer::default().write_together(&[(path, text.as_bytes())])
}

/// Fails if bytes that are no text would go to a terminal.
pub fn refuse_terminal(path: &Path) -> Result {
    if is_standard(path) && io::stdout().is_terminal() {
        return Err(Stop::Usage(
            "binary output is not written to a terminal: redirect it, or use `-o FILE`",
        ));
    }
    Ok(())
}

pub fn create_folder(path: &Path) -> Result {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Ok(()),
        Ok(_) => Err(Problem::new("this is a file, and the outputs need a folder")
            .in_file(path)
            .into()),
        Err(_) => Ok(fs::create_dir_all(path).map_err(unwritable(path))?),
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Stop {
    move |error| Problem::unwritable(path, &error).into()
}

/// Writes each file under a temporary name, and renames it.
#[derive(Default)]
pub struct Writer {
    /// Where the temporary files go, if not beside their targets.
    scratch: Option<TempDir>,
}

impl Writer {
    /// One thread's writer for a folder that was empty when the batch began.
    ///
    /// Looking up, creating and renaming a file each lock its folder, and threads then mostly wait for one
    /// another. Here there is nothing to replace and no other disk below, so only the rename needs that lock.
    pub fn for_empty(folder: &Path) -> Result<Self> {
        let make = || {
            tempfile::Builder::new()
                .prefix(TEMPORARY_PREFIX)
                .tempdir_in(folder)
        };
        Ok(Self {
            scratch: Some(interrupt::remove_on_signal(make).map_err(unwritable(folder))?),
        })
    }

    /// Replaces no file until the contents of all are written.
    pub fn write_together(&self, outputs: &[(&Path, &[u8])]) -> Result {
        let mut files = Vec::new();
        for &(path, bytes) in outputs {
            if is_standard(path) {
                print(bytes)?;
            } else if let Some(target) = self.target(path).map_err(unwritable(path))? {
                files.push((path, target, bytes));
            } else {
                let device = File::options().append(true).open(path);
                device
                    .and_then(|mut it| it.write_all(bytes))
                    .map_err(unwritable(path))?;
            }
        }
        let _uninterrupted = interrupt::defer();
        let mut staged = Vec::new();
        for (path, target, bytes) in &files {
            staged.push(
                self.stage(target, staged.len(), bytes)
                    .map_err(unwritable(path))?,
            );
        }
        staged
            .into_iter()
            .zip(&files)
            .try_for_each(|(staged, (path, target, _))| {
                staged
                    .persist(&target.path)
                    .map_err(io::Error::from)
                    .map_err(unwritable(path))
            })
    }

    /// `None` for what must be written to and not replaced: `/dev/null`, a pipe, an open descriptor.
    fn target(&self, path: &Path) -> io::Result<Option<Target>> {
        let mut path = path.to_owned();
        if self.scratch.is_some() {
            return Ok(Some(Target {
                path,
                permissions: None,
            }));
        }
        // One link at a time: the last may lead to no file yet, and one on the way may be a descriptor.
        for _ in 0..MOST_LINKS {
            if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
                return Ok(None);
            }
            match fs::symlink_metadata(&path) {
                Ok(old) if old.is_symlink() => path.set_file_name(fs::read_link(&path)?),
                Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
                Ok(old) => {
                    return Ok(old.is_file().then(|| Target {
                        path,
                        permissions: Some(old.permissions()),
                    }));
                }
                Err(_) => {
                    return Ok(Some(Target {
                        path,
                        permissions: None,
                    }));
                }
            }
        }
        Err(io::Error::other("its links form a loop"))
    }

    /// `number` tells apart the files that are staged together.
    fn stage(&self, target: &Target, number: usize, bytes: &[u8]) -> io::Result<TempPath> {
        let (mut builder, name) = (tempfile::Builder::new(), number.to_string());
        let (builder, folder) = match &self.scratch {
            // A name that is used over and over stays in the kernel's cache.
            Some(scratch) => (builder.prefix(&name).rand_bytes(0), scratch.path()),
            None => (
                builder.prefix(TEMPORARY_PREFIX),
                target.path.parent().unwrap_or(Path::new("")),
            ),
        };
        // Opened as any new file is, so the umask decides the permissions rather than tempfile's 0600.
        let mut file = builder.make_in(folder, |name| File::create_new(name))?;
        if let Some(permissions) = &target.permissions {
            file.as_file().set_permissions(permissions.clone())?;
        }
        file.as_file_mut().write_all(bytes)?;
        Ok(file.into_temp_path())
    }
}

/// What a temporary file is renamed to. A file that exists keeps its permissions, and a link to it stays a link.
struct Target {
    path: PathBuf,
    permissions: Option<Permissions>,
}
