//! What can go wrong.

use shader_common::{LimitExceeded, text::Printable};
use spirv::ExecutionModel;

use crate::{
    Id,
    grammar::{Kind, Open},
    layout::NoLayout,
    types::Unevaluated,
};

shader_common::located_error! {
    /// Why something failed, and where in the input.
    #[derive(Clone, PartialEq, Eq)]
    pub struct Error(ErrorKind);
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ErrorKind {
    #[error("the input is empty")]
    Empty,
    #[error("not a SPIR-V module: it does not start with the magic number 0x07230203")]
    NotSpirv,
    #[error("the module ends inside its 20-byte header")]
    TruncatedHeader,
    #[error("the module ends inside a word: its length is not a multiple of 4 bytes")]
    PartialWord,
    #[error("an instruction has a word count of 0")]
    ZeroWordCount,
    #[error("an instruction declares {declared} words but {left} remain")]
    TruncatedInstruction { declared: usize, left: usize },
    #[error("opcode {0} is not in the grammar")]
    UnknownOpcode(u16),
    #[error("{value} is no {kind:?} in the grammar")]
    UnknownEnumerant { kind: Kind, value: u32 },
    #[error("{0} lacks an operand")]
    MissingOperand(&'static str),
    #[error("{0} has more operands than it takes")]
    ExtraOperands(&'static str),
    #[error("a string has no final NUL")]
    UnterminatedString,
    #[error("a literal takes its width from {0}, which is not numeric")]
    NotNumeric(Id),
    #[error("{0} is defined twice")]
    DuplicateId(Id),
    #[error("{0} is used as a type, but no type before it has that id")]
    NotAType(Id),
    #[error("an entry point names {0}, which is not a function")]
    NotAFunction(Id),
    #[error("the module ends inside a function")]
    UnterminatedFunction,
    #[error("invalid type: {0}")]
    InvalidType(&'static str),
    #[error("{what} has no layout: {cause}")]
    NoLayout { what: String, cause: NoLayout },
    #[error("{what} is not known: {cause}")]
    Unevaluated { what: &'static str, cause: Unevaluated },
    #[error("{0} is too large for the 32 bits that Vulkan gives it")]
    TooLarge(&'static str),
    #[error("execution model {0} is no known stage")]
    UnknownStage(Open<ExecutionModel>),
    #[error("no {what} is named `{}`; the module has {}", Printable(name), list(known))]
    NotFound {
        what: &'static str,
        name: String,
        known: Vec<String>,
    },
    #[error(
        "more than one {what} is named `{}`: choose among {}",
        Printable(name),
        list(choices)
    )]
    Ambiguous {
        what: &'static str,
        name: String,
        choices: Vec<String>,
    },
    #[error("set {set}, binding {binding} is both {first} and {second}")]
    BindingConflict {
        set: u32,
        binding: u32,
        first: String,
        second: String,
    },
    #[error("cannot follow `{}`: {why}", Printable(path))]
    Path { path: String, why: String },
    #[error("the data has {length} bytes but {needed} are needed")]
    BufferTooShort { needed: u64, length: usize },
    #[error("{value} does not fit {ty}")]
    ValueMismatch { value: String, ty: String },
    #[error("values of {0} cannot be read or written")]
    NoValue(String),
    #[error("Rust cannot express {what}: {why}")]
    NotRust { what: String, why: &'static str },
    #[error("expected {expected}, found {found}")]
    Syntax { expected: String, found: String },
    #[error("an instruction needs more than SPIR-V's 65535 words")]
    InstructionTooLong,
    #[error("the dump has version {0}, which this release does not read")]
    DumpVersion(u32),
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

fn list(names: &[String]) -> String {
    const SHOWN: usize = 20;
    let mut shown: Vec<_> = names
        .iter()
        .take(SHOWN)
        .map(|name| format!("`{}`", Printable(name)))
        .collect();
    shown.extend((names.len() > SHOWN).then(|| format!("and {} more", names.len() - SHOWN)));
    if shown.is_empty() {
        "none".to_owned()
    } else {
        shown.join(", ")
    }
}
