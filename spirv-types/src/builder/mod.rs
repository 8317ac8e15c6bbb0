//! Writes SPIR-V modules.
//!
//! A [`Builder`] keeps one buffer per section of the module, so instructions can be written in any order.
//! Types and constants are interned without hashing keys or allocating, and [`Builder::reset`] keeps the
//! buffers, so that writing many small modules costs little. It checks nothing: that is a validator's job.
//!
//! ```
//! use spirv_types::builder::{Builder, Section, Version};
//! use spirv_types::spirv::{AddressingModel, Capability, ExecutionMode, ExecutionModel, MemoryModel, Op};
//!
//! let mut builder = Builder::new(Version::new(1, 3));
//! builder.capability(Capability::Shader);
//! builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
//! let (void, main, entry) = (builder.type_void(), builder.id(), builder.id());
//! builder.begin_function(main, void, &[]);
//! builder.label(entry);
//! builder.emit(Section::Code, Op::Return, &[]);
//! builder.end_function();
//! builder.entry_point(ExecutionModel::GLCompute, main, "main", &[]);
//! builder.execution_mode(main, ExecutionMode::LocalSize, &[1, 1, 1]);
//! assert_eq!(builder.finish().unwrap()[0], 0x0723_0203);
//! ```

mod buffer;
mod function;
mod intern;
mod preamble;
mod types;

use std::fmt;

use spirv::{Capability, Op};

use self::buffer::Buffer;

/// A result id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Id(pub u32);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Version {
    /// Always 1 so far.
    pub major: u8,
    /// The minor version.
    pub minor: u8,
}

impl Version {
    /// The version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// Reads the second word of a module's header.
    pub const fn from_word(word: u32) -> Self {
        Self::new((word >> 16) as u8, (word >> 8) as u8)
    }

    /// The second word of a module's header.
    pub const fn to_word(self) -> u32 {
        (self.major as u32) << 16 | (self.minor as u32) << 8
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// The sections of a module, in the order of its logical layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// `OpCapability`.
    Capabilities,
    /// `OpExtension`.
    Extensions,
    /// `OpExtInstImport`.
    Imports,
    /// `OpMemoryModel`.
    MemoryModel,
    /// `OpEntryPoint`.
    EntryPoints,
    /// `OpExecutionMode`.
    ExecutionModes,
    /// Strings, sources and names.
    Debug,
    /// Decorations.
    Annotations,
    /// Types, constants and global variables.
    Globals,
    /// Functions.
    Code,
}

const SECTIONS: usize = Section::Code as usize + 1;
const HEADER_WORDS: usize = 5;
/// The most words that one instruction can have.
pub const MAX_INSTRUCTION_WORDS: usize = 0xffff;
/// The highest id bound that the specification promises every consumer takes.
pub const MAX_ID_BOUND: u32 = 0x3f_ffff;

/// What was written does not fit SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// An instruction is longer than its word count can say.
    #[error("an instruction with opcode {opcode} needs more than SPIR-V's {MAX_INSTRUCTION_WORDS} words")]
    InstructionTooLong {
        /// Its opcode.
        opcode: u16,
    },
    /// The ids pass [`MAX_ID_BOUND`].
    #[error("the module needs more than SPIR-V's {MAX_ID_BOUND} ids")]
    TooManyIds,
}

/// Writes one module at a time.
#[derive(Clone, Debug)]
pub struct Builder {
    version: Version,
    generator: u32,
    /// Wider than an id, so that it cannot wrap.
    bound: u64,
    sections: [Buffer; SECTIONS],
    capabilities: Vec<Capability>,
    interned: intern::Table,
    common: types::CommonTypes,
    locals: function::Locals,
    error: Option<BuildError>,
}

impl Builder {
    /// An empty module.
    pub fn new(version: Version) -> Self {
        Self {
            version,
            generator: 0,
            bound: 1,
            sections: Default::default(),
            capabilities: Vec::new(),
            interned: intern::Table::default(),
            common: types::CommonTypes::default(),
            locals: function::Locals::default(),
            error: None,
        }
    }

    /// Starts another module, and keeps the buffers.
    pub fn reset(&mut self, version: Version) {
        self.version = version;
        self.generator = 0;
        self.bound = 1;
        self.sections.iter_mut().for_each(Buffer::clear);
        self.capabilities.clear();
        self.interned.clear();
        self.common = types::CommonTypes::default();
        self.locals.clear();
        self.error = None;
    }

    /// The version being written.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Sets the header's generator word, which is 0 otherwise.
    pub fn set_generator(&mut self, generator: u32) {
        self.generator = generator;
    }

    /// Keeps the ids below `bound` for the instructions of another module, which [`Builder::copy`] brings in.
    pub fn reserve_ids(&mut self, bound: u32) {
        self.bound = self.bound.max(bound.into());
    }

    /// A fresh id.
    #[inline]
    pub fn id(&mut self) -> Id {
        self.ids(1)
    }

    /// The first of `count` fresh, consecutive ids.
    #[inline]
    pub fn ids(&mut self, count: u32) -> Id {
        let first = self.bound;
        self.bound += u64::from(count);
        Id(first as u32)
    }

    /// Appends an instruction. `operands` are all its words after the first.
    #[inline(always)]
    pub fn emit(&mut self, section: Section, op: Op, operands: &[u32]) {
        self.emit_parts(section, op as u16, operands, &[]);
    }

    /// Appends an instruction of another module, whatever its opcode.
    ///
    /// Later requests for a capability, an extension, an import, or a type or constant that SPIR-V wants
    /// unique find the copy. Structs and arrays are not found, since decorations tell those apart.
    pub fn copy(&mut self, section: Section, opcode: u16, operands: &[u32]) {
        let at = self.sections[section as usize].len();
        self.emit_parts(section, opcode, operands, &[]);
        match section {
            Section::Capabilities => {
                self.capabilities
                    .extend(operands.first().and_then(|&word| Capability::from_u32(word)));
            }
            Section::Globals if self.error.is_none() => self.adopt(at, opcode, operands),
            _ => {}
        }
    }

    #[inline(always)]
    fn emit_parts(&mut self, section: Section, opcode: u16, head: &[u32], tail: &[u32]) {
        let count = 1 + head.len() + tail.len();
        if count > MAX_INSTRUCTION_WORDS {
            self.error = Some(BuildError::InstructionTooLong { opcode });
            return;
        }
        let words = self.sections[section as usize].append(count);
        words[0] = (count as u32) << 16 | u32::from(opcode);
        words[1..][..head.len()].copy_from_slice(head);
        words[1 + head.len()..].copy_from_slice(tail);
    }

    /// How many words the module has so far.
    pub fn word_count(&self) -> usize {
        HEADER_WORDS + self.sections.iter().map(Buffer::len).sum::<usize>() + self.locals.word_count()
    }

    /// The module's words.
    #[inline]
    pub fn finish(&self) -> Result<Vec<u32>, BuildError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if self.bound > MAX_ID_BOUND.into() {
            return Err(BuildError::TooManyIds);
        }
        let mut words = Vec::with_capacity(self.word_count());
        words.extend([
            spirv::MAGIC_NUMBER,
            self.version.to_word(),
            self.generator,
            self.bound as u32,
            0,
        ]);
        let [before_code @ .., code] = &self.sections;
        let written = before_code.iter().filter(|section| section.len() > 0);
        written.for_each(|section| words.extend_from_slice(section.words()));
        self.locals.splice(code.words(), &mut words);
        Ok(words)
    }
}

#[cfg(test)]
mod tests;
