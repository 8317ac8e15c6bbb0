//! From the paths on the command line to a list of files, in an order that does not depend on the disk.

use std::{
    collections::{BTreeSet, HashSet},
    io,
    path::{Path, PathBuf},
};

use shader_common::Limits;
use toolkit::Source;
use walkdir::WalkDir;

use crate::{
    input::{About, Input},
    paths::{is_folder, is_standard},
    problem::Problem,
    stop::Result,
};

/// A file with such a name is meant to be a shader, so in a folder it fails where another is skipped.
const SHADER_EXTENSIONS: [&str; 6] = ["cso", "d3dbc", "dxbc", "dxil", "fxb", "spv"];

/// Which of the shaders in a folder a verb is for.
pub type Takes<'a> = &'a (dyn Fn(&Source<'_>) -> bool + Sync);

pub struct Entry<'a> {
    pub path: PathBuf,
    origin: Origin<'a>,
}

enum Origin<'a> {
    Named,
    Folder(&'a Path),
    /// A pipe, a device, or a link to a folder that is read under another name.
    NoFile,
    Unreadable(io::Error),
}

/// Every file that `paths` name or hold. The list is complete before any output exists that could join it.
pub fn list(paths: &[PathBuf]) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    let mut seen = HashSet::new();
    for path in paths.iter().filter(|&path| seen.insert(path)) {
        if is_folder(path) {
            entries.extend(Walk::all_under(path));
        } else {
            entries.push(Entry {
                path: path.clone(),
                origin: Origin::Named,
            });
        }
    }
    entries
}

/// Reads each folder once, however many links lead to it. Links are followed last and in order, so that a
/// folder's files keep their own names.
struct Walk<'a> {
    root: &'a Path,
    entries: Vec<Entry<'a>>,
    /// The real paths of the folders so far.
    visited: HashSet<PathBuf>,
    linked_folders: BTreeSet<PathBuf>,
}

impl<'a> Walk<'a> {
    fn all_under(root: &'a Path) -> Vec<Entry<'a>> {
        let mut walk = Self {
            root,
            entries: Vec::new(),
            visited: HashSet::new(),
            linked_folders: BTreeSet::new(),
        };
        walk.read(root);

        // A link to a folder above would bring in all that lies beside the root.
        let above = root.canonicalize().unwrap_or_default();
        walk.visited.extend(above.ancestors().map(Path::to_owned));
        while let Some(link) = walk.linked_folders.pop_first() {
            walk.read(&link);
        }

        walk.entries
            .sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        walk.entries
    }

    fn read(&mut self, folder: &Path) {
        if !self.is_new(folder) {
            return self.add(folder.to_owned(), Origin::NoFile);
        }

        let mut found = WalkDir::new(folder).min_depth(1).into_iter();
        while let Some(next) = found.next() {
            match next {
                Ok(it) if it.file_type().is_file() => self.add(it.into_path(), Origin::Folder(self.root)),
                Ok(it) if it.file_type().is_dir() => {
                    if !self.is_new(it.path()) {
                        found.skip_current_dir();
                    }
                }
                Ok(it) => self.follow(it.into_path()),
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    self.add(
                        path,
                        error.into_io_error().map_or(Origin::NoFile, Origin::Unreadable),
                    );
                }
            }
        }
    }

    fn follow(&mut self, path: PathBuf) {
        match path.metadata() {
            Ok(target) if target.is_dir() => drop(self.linked_folders.insert(path)),
            Ok(target) if target.is_file() => self.add(path, Origin::Folder(self.root)),
            Ok(_) => self.add(path, Origin::NoFile),
            Err(error) => self.add(path, Origin::Unreadable(error)),
        }
    }

    /// A folder that has no real path counts as new, so that reading it reports why.
    fn is_new(&mut self, folder: &Path) -> bool {
        folder
            .canonicalize()
            .map_or(true, |real| self.visited.insert(real))
    }

    fn add(&mut self, path: PathBuf, origin: Origin<'a>) {
        self.entries.push(Entry { path, origin });
    }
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

    /// Its contents, unless it was found in a folder and is not for this verb.
    pub fn read(&self, limits: &Limits, takes: Takes) -> Result<Option<Input>> {
        if !self.is_file()? {
            return Ok(None);
        }

        let (input, size) = Input::read_start(&self.path, limits)?;
        let is_wanted = self.is_named()
            || match Source::evident(&input.bytes) {
                Some(source) => takes(&source),
                None if self.has_shader_name() => takes(&Source::new(&input.bytes).about(&input)?),
                None => false,
            };
        if !is_wanted {
            return Ok(None);
        }
        size.about(&input)?;
        Ok(Some(input))
    }

    fn has_shader_name(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        SHADER_EXTENSIONS
            .iter()
            .any(|it| extension.eq_ignore_ascii_case(it))
    }
}
