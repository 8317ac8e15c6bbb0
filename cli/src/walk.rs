//! From the paths on the command line to a list of files, in an order that does not depend on the disk.

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

use shader_common::Limits;
use walkdir::WalkDir;

use crate::{
    input::{Input, is_standard},
    kind::Kind,
    problem::Problem,
    stop::{About, Result},
};

pub struct Entry<'a> {
    pub path: PathBuf,
    origin: Origin<'a>,
}

enum Origin<'a> {
    Named,
    Folder(&'a Path),
    /// A pipe, a device, or a link to a folder that is being walked already.
    NoFile,
    Unreadable(io::Error),
}

pub fn is_folder(path: &Path) -> bool {
    !is_standard(path) && path.is_dir()
}

/// Every file that `paths` name or hold. The list is complete before any output exists that could join it.
pub fn list(paths: &[PathBuf]) -> Vec<Entry<'_>> {
    let (mut entries, mut seen) = (Vec::new(), HashSet::new());
    for path in paths.iter().filter(|&path| seen.insert(path)) {
        if is_folder(path) {
            let start = entries.len();
            entries.extend(
                WalkDir::new(path)
                    .follow_links(true)
                    .into_iter()
                    .filter_map(|it| found(it, path)),
            );
            entries[start..].sort_unstable_by(|a: &Entry, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        } else {
            entries.push(Entry {
                path: path.clone(),
                origin: Origin::Named,
            });
        }
    }
    entries
}

fn found(walked: walkdir::Result<walkdir::DirEntry>, folder: &Path) -> Option<Entry<'_>> {
    Some(match walked {
        Ok(it) if it.file_type().is_dir() => return None,
        Ok(it) if it.file_type().is_file() => Entry {
            path: it.into_path(),
            origin: Origin::Folder(folder),
        },
        Ok(it) => Entry {
            path: it.into_path(),
            origin: Origin::NoFile,
        },
        Err(error) => Entry {
            path: error.path().unwrap_or(folder).to_owned(),
            origin: error.into_io_error().map_or(Origin::NoFile, Origin::Unreadable),
        },
    })
}

impl Entry<'_> {
    /// Its path within the folder that it was found in; for a file named on its own, its name.
    pub fn relative(&self) -> &Path {
        match self.origin {
            Origin::Folder(folder) => self.path.strip_prefix(folder).unwrap_or(&self.path),
            _ if is_standard(&self.path) => Path::new("stdin"),
            _ => self.path.file_name().map_or(Path::new("input"), Path::new),
        }
    }

    pub fn is_named(&self) -> bool {
        matches!(self.origin, Origin::Named)
    }

    /// Whether there is something to open.
    pub fn is_file(&self) -> Result<bool> {
        match &self.origin {
            Origin::Named | Origin::Folder(_) => Ok(true),
            Origin::NoFile => Ok(false),
            Origin::Unreadable(error) => Err(Problem::unreadable(&self.path, error).into()),
        }
    }

    /// Its contents, unless it was found in a folder and is not a file that the verb `takes`.
    pub fn read(&self, limits: &Limits, takes: impl Fn(Kind, &[u8]) -> bool) -> Result<Option<Input>> {
        if !self.is_file()? {
            return Ok(None);
        }
        let (input, size) = Input::read_start(&self.path, limits)?;
        if !self.is_named() && !Kind::evident(&input.bytes).is_some_and(|kind| takes(kind, &input.bytes)) {
            return Ok(None);
        }
        size.about(&input)?;
        Ok(Some(input))
    }
}
