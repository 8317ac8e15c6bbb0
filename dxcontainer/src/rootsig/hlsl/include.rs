//! What the preprocessor takes from outside the text: predefined macros, and other files.

use std::{
    convert::Infallible,
    fmt, io,
    path::{Component, Path, PathBuf},
    str::FromStr,
};

/// A macro that is defined before the first line. It parses from `NAME` or `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define {
    /// The name, with the parameters in parentheses if it has some.
    pub name: String,
    /// What it stands for.
    pub value: String,
}

impl FromStr for Define {
    type Err = Infallible;

    /// A name alone stands for 1, as in a C compiler.
    fn from_str(text: &str) -> Result<Self, Infallible> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        Ok(Self {
            name: name.to_owned(),
            value: value.to_owned(),
        })
    }
}

/// Where `#include` looks, and how it reads. The library opens no file by itself.
///
/// ```
/// use dxcontainer::rootsig::{self, Includes, Options};
///
/// let read = |path: &std::path::Path| match path.file_name() {
///     Some(name) if name == "count.hlsli" => Ok(b"#define TABLE \"SRV(t0, numDescriptors = 8)\"".to_vec()),
///     _ => Err(std::io::ErrorKind::NotFound.into()),
/// };
/// let includes = Includes { read: Some(&read), ..Includes::default() };
/// let source = "#include \"count.hlsli\"\n#define RS \"DescriptorTable(\" TABLE \")\"";
/// let loaded = rootsig::compile(source, &Options { includes, ..Options::default() })?;
/// assert_eq!(loaded.signature.to_string(), "DescriptorTable(SRV(t0, numDescriptors = 8))");
/// # Ok::<(), dxcontainer::Error>(())
/// ```
#[derive(Clone, Copy, Default)]
pub struct Includes<'a> {
    /// The path of the text itself. Without one, it counts as lying in the current folder.
    pub file: Option<&'a Path>,
    /// The folders to search in turn, as a compiler's `-I` gives them.
    pub folders: &'a [PathBuf],
    /// Gives a file's bytes. The paths come from the text, so this decides what a text may read.
    pub read: Option<&'a ReadFile<'a>>,
}

/// Reads a file for `#include`. The search goes on after [`io::ErrorKind::NotFound`].
pub type ReadFile<'a> = dyn Fn(&Path) -> io::Result<Vec<u8>> + Sync + 'a;

impl fmt::Debug for Includes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Includes")
            .field("file", &self.file)
            .field("folders", &self.folders)
            .finish_non_exhaustive()
    }
}

/// How an `#include` writes its file's name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Brackets {
    Quotes,
    Angles,
}

impl Includes<'_> {
    /// The paths to try for `name`, where `open` are the files being read, innermost first.
    ///
    /// As in fxc and DXC, a name in quotes is first sought beside each of those. One in angle brackets is sought
    /// there last, since engines' include handlers seldom tell the two apart.
    pub(super) fn paths<'p>(
        &self,
        name: &str,
        brackets: Brackets,
        open: impl Iterator<Item = &'p Path>,
    ) -> Vec<PathBuf> {
        // HLSL is written on Windows.
        let name = name.replace('\\', "/");
        let mut folders: Vec<&Path> = open.filter_map(Path::parent).collect();
        folders.dedup();
        let at = if brackets == Brackets::Quotes {
            folders.len()
        } else {
            0
        };
        let mut paths: Vec<_> = folders.iter().map(|folder| folder.join(&name)).collect();
        paths.splice(at..at, self.folders.iter().map(|folder| folder.join(&name)));
        paths
    }
}

/// The same for each way to spell a path with `.` and `..`, so that `#pragma once` knows a file again.
pub(super) fn identity(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
