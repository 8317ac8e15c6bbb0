//! Keeps the outputs of a batch from overwriting one another, or a shader that is among the inputs.

use std::{
    borrow::Cow,
    collections::HashMap,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use shader_common::Limits;

use crate::{
    paths::{display_name, is_same_file, with_suffix},
    problem::Problem,
    stop::Result,
    walk::{Entry, Takes},
};

pub struct Clashes<'a> {
    entries: &'a [Entry<'a>],
    limits: Limits,
    takes: Takes<'a>,
    /// For each input that must not be written, the input that has the better claim to its output's name.
    rivals: HashMap<&'a Path, &'a Path>,
}

impl<'a> Clashes<'a> {
    /// `arguments` are the paths that gave the `entries`. Within one folder no two files have the same name.
    pub fn new(arguments: &[PathBuf], entries: &'a [Entry], limits: Limits, takes: Takes<'a>) -> Self {
        let mut clashes = Self {
            entries,
            limits,
            takes,
            rivals: HashMap::new(),
        };
        if arguments.len() > 1 {
            clashes.find_namesakes();
        }
        clashes
    }

    /// The first shader to have a name keeps it.
    fn find_namesakes(&mut self) {
        let mut owners = HashMap::with_capacity(self.entries.len());
        for entry in self.entries {
            let owner: &mut &Entry = owners.entry(name_on_disk(entry.relative())).or_insert(entry);
            if std::ptr::eq(*owner, entry) || is_same_file(&owner.path, &entry.path) {
                continue;
            }
            if self.is_shader(owner) {
                self.rivals.insert(&entry.path, &owner.path);
            } else {
                *owner = entry;
            }
        }
    }

    /// Protects inputs in the output folder whose names end with one of the outputs' `suffixes`.
    pub fn protect_inputs(&mut self, folder: &Path, suffixes: &[&str]) {
        let Ok(folder) = folder.canonicalize() else { return };

        let mut endangered = HashMap::new();
        for entry in self.entries {
            let name = entry.path.as_os_str().as_encoded_bytes();
            if suffixes.iter().any(|suffix| name.ends_with(suffix.as_bytes()))
                && let Ok(real) = entry.path.canonicalize()
                && real.starts_with(&folder)
                && self.is_shader(entry)
            {
                endangered.insert(real, &entry.path);
            }
        }
        if endangered.is_empty() {
            return;
        }

        for entry in self.entries {
            let mut outputs = suffixes
                .iter()
                .map(|suffix| with_suffix(folder.join(entry.relative()), suffix));
            if let Some(victim) = outputs.find_map(|output| endangered.get(&output)) {
                self.rivals.insert(&entry.path, victim);
            }
        }
    }

    /// Whether `output` is one of the shaders that the batch reads.
    pub fn is_input(&self, output: &Path) -> bool {
        let Ok(output) = output.canonicalize() else {
            return false;
        };
        let is_output = |entry: &Entry| entry.path.canonicalize().is_ok_and(|real| real == output);
        self.entries
            .iter()
            .any(|entry| is_output(entry) && self.is_shader(entry))
    }

    pub fn check(&self, entry: &Entry) -> Result {
        let Some(rival) = self.rivals.get(entry.path.as_path()) else {
            return Ok(());
        };
        let message = format!(
            "its output would overwrite `{}`, or that file's output",
            display_name(rival)
        );
        Err(Problem::new(message)
            .with_help("write them into different folders")
            .into())
    }

    /// A named input is not opened here: it may be a pipe, which can be read only once.
    fn is_shader(&self, entry: &Entry) -> bool {
        entry.is_named() || matches!(entry.read(&self.limits, self.takes), Ok(Some(_)))
    }
}

/// On Windows and macOS, names that differ only in letter case are usually one file.
fn name_on_disk(path: &Path) -> Cow<'_, OsStr> {
    if cfg!(any(windows, target_os = "macos")) {
        Cow::Owned(path.to_string_lossy().to_lowercase().into())
    } else {
        Cow::Borrowed(path.as_os_str())
    }
}
