//! Why a pack cannot be read.

use super::VERSION;

/// Why a pack, or one of its entries, cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no bytes.
    #[error("the input is empty")]
    Empty,
    /// The bytes do not start with [`MAGIC`](super::MAGIC).
    #[error("this is not a shader pack")]
    NotAPack,
    /// The file has a layout that this release does not know.
    #[error(
        "the pack has version {version}, and this release reads up to version {VERSION}: use a newer one"
    )]
    Newer {
        /// The file's version.
        version: u32,
    },
    /// The file ends early.
    #[error("the pack is cut short: it has {size} bytes, and needs {needed}")]
    Truncated {
        /// How many bytes there are.
        size: u64,
        /// How many the header states; if the header itself is cut, how many that has.
        needed: u64,
    },
    /// Something follows the pack.
    #[error("the pack ends at byte {end}, but the file has {size} bytes")]
    TrailingBytes {
        /// How many bytes there are.
        size: u64,
        /// How many the header states.
        end: u64,
    },
    /// The header is not as it was written.
    #[error("the pack's header is damaged")]
    DamagedHeader,
    /// The index is not as it was written.
    #[error("the pack's index is damaged")]
    DamagedIndex,
    /// One entry is not as it was written. The others can still be read.
    #[error("the pack's entry {name:?} is damaged")]
    DamagedEntry {
        /// The entry.
        name: String,
    },
    /// One entry has a value that a later release added. The others can still be read.
    #[error("the pack's entry {name:?} has {what}, which only a newer release knows")]
    NewerEntry {
        /// The entry.
        name: String,
        /// The value, for a person.
        what: String,
    },
    /// The entry holds another kind of code than was asked for.
    #[error("the pack's entry {name:?} holds {language} code")]
    OtherLanguage {
        /// The entry.
        name: String,
        /// What it holds.
        language: super::Language,
    },
}
