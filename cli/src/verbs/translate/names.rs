//! Keeps the outputs of a batch from overwriting one another, or a shader that is among the inputs.

use std::{
    borrow::Cow,
    collections::HashMap,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use shader_common::Limits;

use super::is_translated;
use crate::{input::display_name, problem::Problem, stop::Result, walk::Entry};

/// For each input that must not be written, the input that has the better claim to its output's name.
#[derive(Default)]
pub struct Clashes<'a>(HashMap<&'a Path, &'a Path>);

impl<'a> Clashes<'a> {
    /// The first shader to have a name keeps it.
    pub fn among(entries: &'a [Entry], limits: &Limits) -> Self {
        let (mut owners, mut clashes) = (HashMap::with_capacity(entries.len()), Self::default());
        for entry in entries {
            let owner: &mut &Entry = owners.entry(name_on_disk(entry.relative())).or_insert(entry);
            if std::ptr::eq(*owner, entry) || is_same_file(&owner.path, &entry.path) {
            } else if is_shader(owner, limits) {
                clashes.0.insert(&entry.path, &owner.path);
            } else {
                *owner = entry;
            }
        }
        clashes
    }

    /// Protects inputs in the output folder whose names end with one of the outputs' `suffixes`.
    pub fn protect_inputs(
        &mut self,
        entries: &'a [Entry],
        folder: &Path,
        suffixes: &[&str],
        limits: &Limits,
    ) {
        let Ok(folder) = folder.canonicalize() else { return };
        let mut endangered = HashMap::new();
        for entry in entries {
            let name = entry.path.as_os_str().as_encoded_bytes();
            if suffixes.iter().any(|suffix| name.ends_with(suffix.as_bytes()))
                && let Ok(real) = entry.path.canonicalize()
                && real.starts_with(&folder)
                && is_shader(entry, limits)
            {
                endangered.insert(real, &entry.path);
            }
        }
        for entry in entries.iter().filter(|_| !endangered.is_empty()) {
            let mut outputs = suffixes
                .iter()
                .map(|suffix| with_suffix(folder.join(entry.relative()), suffix));
            if let Some(victim) = outputs.find_map(|output| endangered.get(&output)) {
                self.0.insert(&entry.path, victim);
            }
        }
    }

    pub fn check(&self, entry: &Entry) -> Result {
        let Some(owner) = self.0.get(entry.path.as_path()) else {
            return Ok(());
        };
        let message = format!(
            "its output would overwrite `{}`, or that file's output",
            display_name(owner)
        );
        Err(Problem::new(message)
            .with_help("translate them into different folders")
            .into())
    }
}

pub fn with_suffix(mut path: PathBuf, suffix: &str) -> PathBuf {
    path.as_mut_os_string().push(suffix);
    path
}

/// On Windows and macOS, names that differ only in letter case are usually one file.
fn name_on_disk(path: &Path) -> Cow<'_, OsStr> {
    if cfg!(any(windows, target_os = "macos")) {
        Cow::Owned(path.to_string_lossy().to_lowercase().into())
    } else {
        Cow::Borrowed(path.as_os_str())
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize()
        .is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// A named input is not opened here: it may be a pipe, which can be read only once.
fn is_shader(entry: &Entry, limits: &Limits) -> bool {
    entry.is_named() || !matches!(entry.read(limits, is_translated), Ok(None))
}
