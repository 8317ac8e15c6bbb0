//! A file or standard input, read within the size limit, and what is said about it.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    slice,
};

use dxcontainer::rootsig::{self, RootSignature};
use serde::de::DeserializeOwned;
use shader_common::{Diagnostic, Limit, LimitExceeded, Limits};
use toolkit::{Kind, Warned};

use crate::{
    output,
    paths::{display_name, is_standard, would_replace},
    problem::Problem,
    stop::{Result, Stop},
};

/// How much is read of a file that is past the limit: enough to tell whether it is a shader at all.
const PROBE_BYTES: u64 = 64 << 10;
/// The limit is for one shader, and a pack holds any number of them.
const LARGEST_PACK: u32 = u32::MAX;

pub struct Input {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// The stream, and its length if that is known, or else 0.
pub fn open(path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
    if is_standard(path) {
        return Ok((Box::new(io::stdin()), 0));
    }
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok((Box::new(file), length))
}

/// The text names the path, so it must not lead to a device or a pipe, which may never end.
fn read_included(path: &Path) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let mut bytes = Vec::new();
    File::open(path)?
        .take(u64::from(Limits::DEFAULT.input_bytes) + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_within(path, &Limits::DEFAULT)
    }

    pub fn read_within(path: &Path, limits: &Limits) -> Result<Self> {
        let (input, size) = Self::read_start(path, limits)?;
        size.about(&input)?;
        Ok(input)
    }

    /// The whole input; or only its start, and the limit that it is past.
    pub fn read_start(path: &Path, limits: &Limits) -> Result<(Self, Result<(), LimitExceeded>)> {
        let unreadable = |error| Stop::from(Problem::unreadable(path, &error));
        let (mut stream, length) = open(path).map_err(unreadable)?;
        let mut read_to = |end: u64, bytes: &mut Vec<u8>| {
            bytes.reserve_exact((length.min(end) as usize).saturating_sub(bytes.len()));
            let wanted = end.saturating_sub(bytes.len() as u64);
            stream
                .by_ref()
                .take(wanted)
                .read_to_end(bytes)
                .map_err(unreadable)
        };

        // Most files end within the probe. Of the others, it tells which limit holds.
        let mut bytes = Vec::new();
        let is_longer = read_to(PROBE_BYTES, &mut bytes)? as u64 == PROBE_BYTES;
        let mut limits = *limits;
        if is_longer && Kind::evident(&bytes) == Some(Kind::Pack) {
            limits.input_bytes = LARGEST_PACK;
        }

        let stated = limits.check(Limit::InputBytes, usize::try_from(length).unwrap_or(usize::MAX));
        if is_longer && stated.is_ok() {
            read_to(u64::from(limits.input_bytes) + 1, &mut bytes)?;
        }
        let size = stated.and(limits.check(Limit::InputBytes, bytes.len()));
        Ok((
            Self {
                path: path.to_owned(),
                bytes,
            },
            size,
        ))
    }

    pub fn name(&self) -> String {
        display_name(&self.path)
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        toolkit::json::read(&self.bytes).about(self)
    }

    /// Lets `#include` in this input find files beside it, and in `folders`.
    pub fn includes<'a>(&'a self, folders: &'a [PathBuf]) -> rootsig::Includes<'a> {
        rootsig::Includes {
            file: Some(&self.path),
            folders,
            read: Some(&read_included),
        }
    }

    /// The root signature, once every rule that it breaks is reported.
    pub fn valid_root_signature(&self, options: &rootsig::Options) -> Result<RootSignature> {
        let includes = self.includes(options.includes.folders);
        let options = rootsig::Options { includes, ..*options };
        let loaded = toolkit::root_signature(&self.bytes, &options).about(self)?;
        self.report(&loaded.diagnostics)?;
        Ok(loaded.signature)
    }

    /// The text for standard error of findings about this input.
    pub fn render(&self, findings: &[Diagnostic]) -> String {
        let mut problems: Vec<_> = findings.iter().map(Problem::of_finding).collect();
        Problem::place_all(&mut problems, &self.path, &self.bytes);
        problems.iter().map(Problem::render).collect()
    }

    /// Shows findings about this input, and fails if any is an error.
    pub fn report(&self, findings: &[Diagnostic]) -> Result {
        output::tell(&self.render(findings));
        if findings.iter().any(Diagnostic::is_error) {
            return Err(Stop::Reported);
        }
        Ok(())
    }

    /// The value of a call on this input, once its warnings are shown.
    pub fn accept<T>(&self, result: toolkit::Result<Warned<T>>) -> Result<T> {
        let warned = result.about(self)?;
        self.report(&warned.warnings)?;
        Ok(warned.value)
    }

    /// Writes a changed copy of this input. It may replace the input, unless that was saved in another form,
    /// such as text, which would be lost.
    pub fn write_edited(&self, path: &Path, bytes: &[u8]) -> Result {
        if !would_replace(path, &self.path) {
            return output::write_binary(path, bytes);
        }
        if Kind::of(&self.bytes).ok() != Kind::of(bytes).ok() {
            return Err(output::replaces_source(path));
        }
        output::replace_durably(path, bytes)
    }
}

pub trait About<T> {
    /// Blames `input` for a problem that has no file yet.
    fn about(self, input: &Input) -> Result<T>;
}

impl<T, E: Into<Stop>> About<T> for Result<T, E> {
    fn about(self, input: &Input) -> Result<T> {
        self.map_err(|error| {
            let mut stop = error.into();
            if let Stop::Problem(problem) = &mut stop
                && problem.file.is_none()
            {
                Problem::place_all(slice::from_mut(problem), &input.path, &input.bytes);
            }
            stop
        })
    }
}

/// Blames whichever of a call's two inputs the error is about.
pub fn about_either<T>(result: toolkit::Result<T>, first: &Input, other: &Input) -> Result<T> {
    let is_other = result.as_ref().is_err_and(toolkit::Error::is_about_other_input);
    result.about(if is_other { other } else { first })
}
