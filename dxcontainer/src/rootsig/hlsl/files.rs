//! The texts that the preprocessor reads. Each file is read and spliced once, however often it is included.

use std::{
    collections::{HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use shader_common::{Limit, Limits, text::decode};
use typed_arena::Arena;

use super::{
    Define, Fault, Includes, clean,
    include::{Brackets, identity},
    lex::{self, Outline, Spliced},
    map::{Included, SourceMap},
};
use crate::{ErrorKind, error::quoted, rootsig::Version};

/// What trying one path counts against `output_bytes`. It bounds the calls to the file system.
const PATH_BYTES: usize = 1024;

/// A place in [`Files`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FileId(usize);

impl FileId {
    /// The caller's text.
    pub(super) const MAIN: Self = Self(0);
}

pub(super) struct File<'a> {
    pub text: &'a str,
    /// The position of its first byte.
    pub start: usize,
    pub path: PathBuf,
    /// Whether it has said `#pragma once`.
    pub is_once: bool,
    version: Option<Version>,
    /// What reading it once counts against `output_bytes`.
    cost: usize,
}

pub(super) struct Files<'a> {
    arena: &'a Arena<String>,
    includes: Includes<'a>,
    limits: Limits,
    files: Vec<File<'a>>,
    /// What each path that was tried led to.
    by_path: HashMap<PathBuf, Option<FileId>>,
    missing: HashSet<String>,
    spent: usize,
    pub map: SourceMap,
}

impl<'a> Files<'a> {
    pub(super) fn new(
        text: &'a str,
        outline: &Outline,
        includes: Includes<'a>,
        limits: Limits,
        arena: &'a Arena<String>,
    ) -> Self {
        let path = includes.file.unwrap_or(Path::new("-")).to_owned();
        Self {
            arena,
            includes,
            limits,
            by_path: HashMap::from([(identity(&path), Some(FileId::MAIN))]),
            files: vec![File {
                text,
                start: 0,
                path,
                is_once: false,
                version: outline.version,
                cost: outline.cost,
            }],
            missing: HashSet::new(),
            spent: outline.cost,
            map: SourceMap::default(),
        }
    }

    pub(super) fn get(&mut self, id: FileId) -> &mut File<'a> {
        &mut self.files[id.0]
    }

    /// The version that a comment names in the caller's text, or else in the file that has `position`.
    pub(super) fn version(&self, position: usize) -> Option<Version> {
        let file = self.map.file_at(position).map_or(0, |included| included + 1);
        self.files[0].version.or(self.files[file].version)
    }

    /// A file that defines these macros.
    pub(super) fn predefined(&mut self, defines: &[Define]) -> Result<FileId, Fault> {
        let line = |Define { name, value }: &Define| {
            format!("#define {name} {value}").replace(['\n', '\r'], " ") + "\n"
        };
        self.add(
            &defines.iter().map(line).collect::<String>(),
            "<predefined>".into(),
            0,
        )
    }

    /// The file that the `#include` at `position` names, unless there is nothing to read.
    pub(super) fn include(
        &mut self,
        name: &str,
        brackets: Brackets,
        open: &[FileId],
        position: usize,
    ) -> Result<Option<FileId>, Fault> {
        let open = open.iter().rev().map(|id| self.files[id.0].path.as_path());
        for path in self.includes.paths(name, brackets, open) {
            self.spend(PATH_BYTES + path.as_os_str().len(), position)?;
            let Some(id) = self.open(path, position)? else {
                continue;
            };
            if self.files[id.0].is_once {
                return Ok(None);
            }
            self.spend(self.files[id.0].cost, position)?;
            return Ok(Some(id));
        }
        if self.missing.insert(name.to_owned()) {
            self.map.missing.push((name.to_owned(), position));
        }
        Ok(None)
    }

    fn open(&mut self, path: PathBuf, position: usize) -> Result<Option<FileId>, Fault> {
        let key = identity(&path);
        if let Some(&known) = self.by_path.get(&key) {
            return Ok(known);
        }
        let id = match self.includes.read.map(|read| read(&path)) {
            Some(Ok(bytes)) => Some(self.add(&clean(&decode(&bytes)), path, position)?),
            Some(Err(error))
                if !matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Err(Fault::new(
                    position,
                    format!("cannot read {}: {error}", quoted(&path.to_string_lossy())),
                ));
            }
            _ => None,
        };
        self.by_path.insert(key, id);
        Ok(id)
    }

    fn add(&mut self, source: &str, path: PathBuf, position: usize) -> Result<FileId, Fault> {
        let exceeded = |limit| Fault(position, ErrorKind::Limit(limit));
        // The byte between two files is the place of the first one's end.
        let start = self
            .files
            .last()
            .map_or(0, |last| last.start + last.text.len() + 1);
        self.limits
            .check(Limit::InputBytes, start + source.len())
            .map_err(exceeded)?;
        let Spliced { text, splices } = Spliced::new(source, &self.limits).map_err(exceeded)?;
        let outline = lex::outline(&text, &self.limits).map_err(exceeded)?;
        self.map.included.push(Included {
            name: path.to_string_lossy().into_owned(),
            start,
            directive: self.map.outermost(position),
            splices,
            line_ends: memchr::memchr_iter(b'\n', source.as_bytes()).collect(),
        });
        self.files.push(File {
            cost: outline.cost + text.len(),
            text: self.arena.alloc(text),
            start,
            path,
            is_once: false,
            version: outline.version,
        });
        Ok(FileId(self.files.len() - 1))
    }

    fn spend(&mut self, bytes: usize, position: usize) -> Result<(), Fault> {
        self.spent = self.spent.saturating_add(bytes);
        let allowed = self.limits.check(Limit::OutputBytes, self.spent);
        allowed.map_err(|limit| Fault(position, ErrorKind::Limit(limit)))
    }
}
