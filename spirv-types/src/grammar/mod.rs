//! What each word of an instruction means.
//!
//! One table, with the facts of the Khronos grammar (SPIR-V 1.6, revision 7), drives the [`Decoder`], the
//! disassembler, the assembler and the search for static use.
//!
//! ```
//! use spirv_types::{Id, Module, grammar::Decoder};
//!
//! // %3 = OpCompositeExtract %1 %2 2: the last word is an index, not an id.
//! let words = [0x0723_0203, 0x1_0000, 0, 4, 0, 5 << 16 | 81, 1, 3, 2, 2];
//! let module = Module::from_words(&words)?;
//! let extract = module.instructions().next().unwrap();
//! let mut ids = Vec::new();
//! Decoder::new(&module).for_each_id(&extract, |_, id| ids.push(id))?;
//! assert_eq!((extract.result_type(), extract.result_id(), ids), (Some(Id(1)), Some(Id(3)), vec![Id(2)]));
//! # Ok::<(), spirv_types::Error>(())
//! ```

mod decoder;
mod open;
mod tables;

pub use decoder::{Decoder, NumberType, Operand};
pub use open::{Enumeration, Open};
pub use tables::Kind;

/// An instruction or an enumerant: its number, its name, and the operands that follow it.
#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    name: &'static str,
    aliases: &'static [&'static str],
    kinds: &'static [Kind],
    value: u32,
    required: u8,
    optional: u8,
    leading_ids: u8,
}

/// How many of `kinds` are ids, up to the first that is not. [`u8::MAX`] if all are.
const fn leading_ids(kinds: &[Kind]) -> u8 {
    let mut count = 0;
    while count < kinds.len() {
        if !matches!(kinds[count], Kind::ResultType | Kind::Result | Kind::Id) {
            return count as u8;
        }
        count += 1;
    }
    u8::MAX
}

impl Entry {
    /// Whether `OpSpecConstantOp` can name this instruction. It cannot name itself, which would nest without end.
    pub(crate) fn can_be_spec_operation(&self) -> bool {
        !self.kinds.contains(&Kind::SpecOp)
    }

    /// The opcode, or the enumerant's value.
    pub fn value(&self) -> u32 {
        self.value
    }

    /// The specification's name. Core instructions start with `Op`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The name, and then those that it had in extensions and in earlier revisions.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    /// The operands that must come.
    pub fn required(&self) -> &'static [Kind] {
        &self.kinds[..usize::from(self.required)]
    }

    /// The operands that may come next.
    pub fn optional(&self) -> &'static [Kind] {
        &self.kinds[usize::from(self.required)..][..usize::from(self.optional)]
    }

    /// The group of operands that may then come any number of times.
    pub fn repeated(&self) -> &'static [Kind] {
        &self.kinds[usize::from(self.required + self.optional)..]
    }

    /// An instruction with no more operands than this holds ids alone.
    pub(crate) fn leading_ids(&self) -> usize {
        self.leading_ids.into()
    }

    /// Whether the first operand is a result type.
    pub fn has_result_type(&self) -> bool {
        matches!(self.kinds, [Kind::ResultType, ..])
    }

    /// Which operand is the result id.
    pub fn result_position(&self) -> Option<usize> {
        self.kinds.iter().take(2).position(|&kind| kind == Kind::Result)
    }
}

fn find(table: &'static [Entry], value: u32) -> Option<&'static Entry> {
    table
        .binary_search_by_key(&value, |entry| entry.value)
        .ok()
        .map(|at| &table[at])
}

/// Every core instruction, by opcode.
pub fn instructions() -> &'static [Entry] {
    tables::CORE
}

/// The core instruction with this opcode.
#[inline]
pub fn instruction(opcode: u16) -> Option<&'static Entry> {
    /// Rows of the opcodes that no vendor owns, which are nearly all that modules use.
    static ROWS: [u16; 512] = {
        let mut rows = [u16::MAX; 512];
        let mut row = 0;
        while (tables::CORE[row].value as usize) < rows.len() {
            rows[tables::CORE[row].value as usize] = row as u16;
            row += 1;
        }
        rows
    };
    match ROWS.get(usize::from(opcode)) {
        Some(&row) => tables::CORE.get(usize::from(row)),
        None => find(tables::CORE, opcode.into()),
    }
}

impl Kind {
    /// The enumerants, by value. Kinds that are no enumeration have none.
    pub fn enumerants(self) -> &'static [Entry] {
        self.enumeration().map_or(&[], |(_, entries)| entries)
    }

    /// The enumerant with this value, or for a mask this one bit.
    pub fn enumerant(self, value: u32) -> Option<&'static Entry> {
        find(self.enumerants(), value)
    }

    /// Whether the enumerants are bits that combine.
    pub fn is_mask(self) -> bool {
        matches!(self.enumeration(), Some((tables::Category::Mask, _)))
    }
}

/// An extended instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExtSet {
    /// `GLSL.std.450`.
    Glsl,
    /// `OpenCL.std`.
    OpenCl,
    /// `DebugInfo`.
    DebugInfo,
    /// `OpenCL.DebugInfo.100`.
    OpenClDebugInfo,
    /// `NonSemantic.Shader.DebugInfo.100`.
    ShaderDebugInfo,
    /// Any other set whose name starts with `NonSemantic.`. Its operands are ids.
    NonSemantic,
    /// Any other set. Its operands are taken to be ids, as the core grammar has them.
    Other,
}

impl ExtSet {
    /// The set that `OpExtInstImport` names.
    pub fn from_name(name: &str) -> Self {
        match name {
            "GLSL.std.450" => Self::Glsl,
            "OpenCL.std" => Self::OpenCl,
            "DebugInfo" => Self::DebugInfo,
            "OpenCL.DebugInfo.100" => Self::OpenClDebugInfo,
            "NonSemantic.Shader.DebugInfo.100" => Self::ShaderDebugInfo,
            _ if name.starts_with("NonSemantic.") => Self::NonSemantic,
            _ => Self::Other,
        }
    }

    /// The instructions that the table has for this set, by number.
    pub fn instructions(self) -> &'static [Entry] {
        match self {
            Self::Glsl => tables::GLSL,
            Self::OpenCl => tables::OPENCL,
            Self::DebugInfo => tables::DEBUG_INFO,
            Self::OpenClDebugInfo => tables::OPENCL_DEBUG_INFO,
            Self::ShaderDebugInfo => tables::SHADER_DEBUG_INFO,
            Self::NonSemantic | Self::Other => &[],
        }
    }

    /// The instruction with this number.
    pub fn instruction(self, number: u32) -> Option<&'static Entry> {
        find(self.instructions(), number)
    }
}
