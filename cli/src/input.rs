//! Reading a file or standard input, within the size limit.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use serde::de::DeserializeOwned;
use shader_common::{Limit, LimitExceeded, Limits, text};

use crate::{
    problem::Problem,
    stop::{About, Result},
};

/// How much is read of a file that is past the limit: enough to tell whether it is a shader at all.
const PROBE_BYTES: u64 = 64 << 10;
/// The limit is for one shader, and a pack holds any number of them.
const LARGEST_PACK: u32 = u32::MAX;

pub struct Input {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// Whether the path is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn display_name(path: &Path) -> String {
    if is_standard(path) {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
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
        let unreadable = |error| Problem::unreadable(path, &error);
        let (mut stream, length) = open(path).map_err(unreadable)?;
        let mut bytes = Vec::new();
        let mut read_to = |end: u64, bytes: &mut Vec<u8>| {
            bytes.reserve_exact((length.min(end) as usize).saturating_sub(bytes.len()));
            stream
                .by_ref()
                .take(end.saturating_sub(bytes.len() as u64))
                .read_to_end(bytes)
        };
        // Most files end within the probe. Of the others, it tells which limit holds.
        let is_longer = read_to(PROBE_BYTES, &mut bytes).map_err(unreadable)? as u64 == PROBE_BYTES;
        let is_pack = bytes.starts_with(&vsir::pack::MAGIC);
        let limits = Limits {
            input_bytes: if is_pack { LARGEST_PACK } else { limits.input_bytes },
            ..*limits
        };
        let stated = limits.check(Limit::InputBytes, usize::try_from(length).unwrap_or(usize::MAX));
        if is_longer && stated.is_ok() {
            read_to(u64::from(limits.input_bytes) + 1, &mut bytes).map_err(unreadable)?;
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

    pub fn is_json(&self) -> bool {
        json_text(&text::decode(&self.bytes))
            .trim_start()
            .starts_with('{')
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let text = text::decode(&self.bytes);
        match json_text(&text) {
            text if text.trim().is_empty() => Err(Problem::new("the input is empty")).about(self),
            text if text.trim_start().starts_with('{') => serde_json::from_str(&text).about(self),
            _ => Err(Problem::new(
                "this is not a JSON object: it does not start with `{`",
            ))
            .about(self),
        }
    }
}

/// The text without a log or comments above it. Its lines keep their numbers.
fn json_text(text: &str) -> String {
    // A line that starts with a quote is no log: it is a key whose brace was lost.
    let is_log = |line: &str| !line.starts_with('"') && !line.contains('\0');
    let text = text::without_log(text, |line| line.starts_with('{'), is_log);
    let is_comment = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with("//");
    let above: Vec<_> = text.split_inclusive('\n').take_while(is_comment).collect();
    "\n".repeat(above.len()) + &text[above.concat().len()..]
}
