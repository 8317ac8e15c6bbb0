//! Which outputs a draw captures into buffers: Direct3D's stream output, and OpenGL's transform feedback.

use crate::{Error, Result};

/// Direct3D and Gallium have this many buffers, and this many streams.
const BUFFERS: usize = 4;

/// What the last stage before rasterising writes into transform feedback buffers. Other stages ignore it.
///
/// ```
/// use vsir::{Options, StreamOutput, StreamOutputEntry};
///
/// let entries = vec![StreamOutputEntry::new("SV_Position", 0, 4)];
/// let options = Options { stream_output: Some(StreamOutput { strides: vec![16], entries }), ..Options::default() };
/// # let _ = options;
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct StreamOutput {
    /// The bytes of one vertex in each buffer; 0 for a buffer that is not used.
    pub strides: Vec<u32>,
    /// What is written. The bytes between entries stay as they are.
    pub entries: Vec<StreamOutputEntry>,
}

/// Some lanes of one output, and where they go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct StreamOutputEntry {
    /// The geometry stream.
    pub stream: u32,
    /// The output's semantic, in any letter case.
    pub semantic: String,
    /// The semantic's index.
    pub semantic_index: u32,
    /// In place of a semantic, a whole output register, as Gallium names it.
    pub register: Option<u32>,
    /// The first lane, counted from the output's first.
    pub component: u32,
    /// How many lanes.
    pub components: u32,
    /// The buffer.
    pub buffer: u32,
    /// The first byte within a vertex.
    pub offset: u32,
}

impl StreamOutputEntry {
    /// The first lanes of an output of stream 0, at the start of buffer 0.
    pub fn new(semantic: impl Into<String>, semantic_index: u32, components: u32) -> Self {
        Self {
            semantic: semantic.into(),
            semantic_index,
            components,
            ..Self::default()
        }
    }

    fn bytes(&self) -> std::ops::Range<u64> {
        let start = u64::from(self.offset);
        start..start + 4 * u64::from(self.components)
    }

    /// The error for what is wrong with this entry.
    #[cold]
    pub(crate) fn fault(&self, what: &str) -> Error {
        Error::invalid(match self.register {
            Some(register) => format!("the stream output of register {register} {what}"),
            None => format!(
                "the stream output of {}{} {what}",
                self.semantic, self.semantic_index
            ),
        })
    }
}

impl StreamOutput {
    /// More than the 128 words that each of four streams can capture.
    const MAX_ENTRIES: usize = 512;

    /// Refuses what no API would take, whatever the shader.
    pub(crate) fn check(&self) -> Result<()> {
        if self.strides.len() > BUFFERS || self.strides.iter().any(|stride| !stride.is_multiple_of(4)) {
            return Err(Error::invalid(format!(
                "stream output has at most {BUFFERS} strides, each of whole words"
            )));
        }
        if self.entries.len() > Self::MAX_ENTRIES {
            return Err(Error::invalid(format!(
                "stream output has at most {} entries",
                Self::MAX_ENTRIES
            )));
        }

        for (at, entry) in self.entries.iter().enumerate() {
            let stride = self.strides.get(entry.buffer as usize).copied().unwrap_or(0);
            if !(1..=4).contains(&entry.components) || entry.stream as usize >= BUFFERS {
                return Err(entry.fault("must have 1 to 4 components, and a stream from 0 to 3"));
            }
            if !entry.offset.is_multiple_of(4) || entry.bytes().end > stride.into() {
                return Err(entry.fault("must start on a word, and end within its buffer's stride"));
            }

            for other in self.entries[..at]
                .iter()
                .filter(|other| other.buffer == entry.buffer)
            {
                if other.stream != entry.stream {
                    return Err(entry.fault("shares a buffer with another stream"));
                }
                if other.bytes().start < entry.bytes().end && entry.bytes().start < other.bytes().end {
                    return Err(entry.fault("overlaps an earlier entry"));
                }
            }
        }
        Ok(())
    }
}
