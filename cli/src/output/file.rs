//! Files that appear whole or not at all.

use std::{
    fs::{self, File, Metadata},
    io::{self, IsTerminal, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use tempfile::{TempDir, TempPath};

use super::{interrupt, print};
use crate::{
    paths::is_standard,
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

/// For the only copy of something: the new contents are on the disk before they take the old ones' place.
pub fn replace_durably(path: &Path, bytes: &[u8]) -> Result {
    let writer = Writer {
        syncs: true,
        ..Writer::default()
    };
    writer.write_together(&[(path, bytes)])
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

/// Writes each file under a temporary name, and renames it. Missing folders are made.
#[derive(Default)]
pub struct Writer {
    /// Where the temporary files go, if not beside their targets.
    scratch: Option<TempDir>,
    syncs: bool,
}

/// What a temporary file is renamed to. A file that exists keeps its permissions, and a link to it stays a link.
struct Target {
    path: PathBuf,
    /// Of the file that is there now.
    old: Option<Metadata>,
}

impl Writer {
    /// Makes the output folder of a batch, and gives the way to make each thread's writer for it.
    ///
    /// Looking up, creating and renaming a file each lock its folder, and threads then mostly wait for one
    /// another. An empty folder has nothing to replace and no other disk below, so there each thread stages its
    /// files in a folder of its own, and only the rename needs that lock.
    pub fn for_folder(folder: &Path) -> Result<impl Fn() -> Result<Self>> {
        create_folder(folder)?;
        let is_empty = folder.read_dir().is_ok_and(|mut files| files.next().is_none());

        Ok(move || {
            let make = || {
                tempfile::Builder::new()
                    .prefix(TEMPORARY_PREFIX)
                    .tempdir_in(folder)
            };
            let scratch = is_empty.then(|| interrupt::remove_on_signal(make)).transpose();
            Ok(Self {
                scratch: scratch.map_err(unwritable(folder))?,
                syncs: false,
            })
        })
    }

    /// Replaces no file until the contents of all are written.
    pub fn write_together(&self, outputs: &[(&Path, &[u8])]) -> Result {
        let mut files = Vec::new();
        for &(path, bytes) in outputs {
            if is_standard(path) {
                print(bytes)?;
            } else if let Some(target) = self.target(path).map_err(unwritable(path))? {
                if !target.renew_if_same(bytes) {
                    files.push((path, target, bytes));
                }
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
        for (temporary, (path, target, _)) in staged.into_iter().zip(&files) {
            self.rename(temporary, target).map_err(unwritable(path))?;
        }
        Ok(())
    }

    /// `None` for what must be written to and not replaced: `/dev/null`, a pipe, an open descriptor.
    fn target(&self, path: &Path) -> io::Result<Option<Target>> {
        let mut target = Target {
            path: path.to_owned(),
            old: None,
        };
        if self.scratch.is_some() {
            return Ok(Some(target));
        }

        // One link at a time: the last may lead to no file yet, and one on the way may be a descriptor.
        for _ in 0..MOST_LINKS {
            if target.path.starts_with("/dev/fd") || target.path.starts_with("/proc/self/fd") {
                return Ok(None);
            }
            match fs::symlink_metadata(&target.path) {
                Ok(old) if old.is_symlink() => target.path.set_file_name(fs::read_link(&target.path)?),
                Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
                Ok(old) => {
                    let is_file = old.is_file();
                    target.old = Some(old);
                    return Ok(is_file.then_some(target));
                }
                Err(_) => return Ok(Some(target)),
            }
        }
        Err(io::Error::other("its links form a loop"))
    }

    /// `number` tells apart the files that are staged together.
    fn stage(&self, target: &Target, number: usize, bytes: &[u8]) -> io::Result<TempPath> {
        let name = number.to_string();
        let mut builder = tempfile::Builder::new();
        let (builder, folder) = match &self.scratch {
            // A name that is used over and over stays in the kernel's cache.
            Some(scratch) => (builder.prefix(&name).rand_bytes(0), scratch.path()),
            None => (builder.prefix(TEMPORARY_PREFIX), target.folder()),
        };

        // Opened as any new file is, so the umask decides the permissions rather than tempfile's 0600.
        let mut file = target.with_folder(|| builder.make_in(folder, |name| File::create_new(name)))?;
        if let Some(old) = &target.old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file_mut().write_all(bytes)?;
        if self.syncs {
            file.as_file().sync_all()?;
        }
        Ok(file.into_temp_path())
    }

    fn rename(&self, mut temporary: TempPath, target: &Target) -> io::Result<()> {
        target.with_folder(|| fs::rename(&temporary, &target.path))?;
        temporary.disable_cleanup(true);

        // The rename lasts once the folder is synced. Without that the old file is still whole, and not every
        // system can sync a folder, so a failure is no error.
        if self.syncs {
            let _ = File::open(target.folder()).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

impl Target {
    /// If the file has these bytes already, gives it a new time, as build tools expect of an output.
    ///
    /// Most outputs of a second run are the same. Renaming over a file makes some file systems write it out at
    /// once, which costs several times what the translation does.
    fn renew_if_same(&self, bytes: &[u8]) -> bool {
        let renew = || -> io::Result<bool> {
            let mut file = File::options().read(true).write(true).open(&self.path)?;
            let mut contents = vec![0; bytes.len()];
            file.read_exact(&mut contents)?;
            Ok(contents == bytes && file.set_modified(SystemTime::now()).is_ok())
        };
        self.old
            .as_ref()
            .is_some_and(|old| old.len() == bytes.len() as u64)
            && renew().unwrap_or(false)
    }

    fn folder(&self) -> &Path {
        let parent = self.path.parent().filter(|it| !it.as_os_str().is_empty());
        parent.unwrap_or(Path::new("."))
    }

    /// Makes the folder only after a step has missed it, so that the usual case costs nothing.
    fn with_folder<T>(&self, step: impl Fn() -> io::Result<T>) -> io::Result<T> {
        match step() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                fs::create_dir_all(self.folder())?;
                step()
            }
            result => result,
        }
    }
}
