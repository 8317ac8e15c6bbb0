//! Code that is owned, and can be edited, serialised and written.
//!
//! Reading and then writing gives the same words. An instruction whose fields would not give its words back
//! is kept as [`Instruction::Words`].
//!
//! ```
//! use dxcontainer::sm4::{self, Opcode, model};
//!
//! let assembly = sm4::Assembly::parse("cs_5_0\nnop\nret", &Default::default())?;
//! let mut program = model::Program::read(&sm4::Program::parse(assembly.code(), 0)?)?;
//! program.instructions.retain(|instruction| instruction.opcode() != Some(Opcode::Nop));
//! assert_eq!(program.to_words()?, [0x0005_0050, 3, 0x0100_003e]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod encode;
mod operand;

pub use encode::EncodeError;
pub(super) use encode::version_word;
pub use operand::{Index, Operand};

use super::{Controls, DecodeError, Extensions, Form, Opcode, Version, Words, decode::bytes_of, token::bits};

/// A declaration that owns its operand and its words.
pub type Declaration = super::Declaration<Operand, Vec<u32>>;

/// The code of one shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Program {
    /// The stage and the shader model.
    pub version: Version,
    /// Bits 15:8 of the version word, which compilers leave 0.
    pub reserved: u8,
    /// The declarations and instructions, in order.
    pub instructions: Vec<Instruction>,
}

/// One entry of a [`Program`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Instruction {
    /// An instruction that runs, or that marks a phase or a subroutine.
    Operation(Operation),
    /// A declaration or custom data.
    Declaration(Declaration),
    /// All words of an instruction that is unknown, malformed or unusually encoded.
    Words(Vec<u32>),
}

/// An instruction that is no declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Operation {
    /// What it does.
    pub opcode: Opcode,
    /// Saturation, the test, the precise mask and the like.
    pub controls: Controls,
    /// Texel offsets, and the resource's shape and return types.
    pub extensions: Extensions,
    /// The call site of `fcall`. Other opcodes ignore it.
    pub call_site: u32,
    /// The destinations, then the sources.
    pub operands: Vec<Operand>,
    /// Words after the operands, which mean nothing. fxc leaves one after `samplepos`, for example.
    pub spare: Vec<u32>,
}

impl Program {
    /// A program with no instructions.
    pub const fn new(version: Version) -> Self {
        Self {
            version,
            reserved: 0,
            instructions: Vec::new(),
        }
    }

    /// Copies the code. This fails only if an instruction's length is wrong.
    pub fn read(code: &super::Program<'_>) -> Result<Self, DecodeError> {
        let version = code.version();
        let mut scratch = Vec::new();
        let instructions = code.instructions().map(|view| {
            let view = view?;
            let exact = Instruction::decode(&view)
                .ok()
                .filter(|it| it.encodes_as(view.words(), version, &mut scratch));
            Ok::<_, DecodeError>(exact.unwrap_or_else(|| Instruction::Words(view.words().to_vec())))
        });
        let reserved = code.words().get(0).map_or(0, |word| bits(word, 8, 8) as u8);
        Ok(Self {
            version,
            reserved,
            instructions: instructions.collect::<Result<_, _>>()?,
        })
    }

    /// The words of the code part, its header included.
    pub fn to_words(&self) -> Result<Vec<u32>, EncodeError> {
        let mut words = vec![version_word(self.version)? | u32::from(self.reserved) << 8, 0];
        for (index, instruction) in self.instructions.iter().enumerate() {
            let placed = |error| EncodeError::Instruction {
                index,
                cause: Box::new(error),
            };
            instruction.encode(self.version, &mut words).map_err(placed)?;
        }
        words[1] = u32::try_from(words.len()).map_err(|_| EncodeError::TooLong)?;
        Ok(words)
    }

    /// The data of the code part.
    pub fn to_bytes(&self) -> Result<Vec<u8>, EncodeError> {
        self.to_words().map(|words| bytes_of(&words))
    }
}

impl Instruction {
    /// The opcode, unless it is unknown.
    pub fn opcode(&self) -> Option<Opcode> {
        match self {
            Self::Operation(operation) => Some(operation.opcode),
            Self::Declaration(declaration) => Some(declaration.opcode()),
            Self::Words(words) => Opcode::from_code(bits(*words.first()?, 0, 11)),
        }
    }

    /// What the instruction means. Bits without a meaning may be lost.
    pub(super) fn decode(view: &super::Instruction<'_>) -> Result<Self, DecodeError> {
        let opcode = view.opcode()?;
        if opcode.is_declaration() {
            return Ok(Self::Declaration(
                view.declaration()?.map(Operand::from, Words::to_vec),
            ));
        }
        let mut reader = view.operands();
        Ok(Self::Operation(Operation {
            opcode,
            controls: view.controls(),
            extensions: view.extensions()?,
            call_site: if opcode.form() == Form::InterfaceCall {
                view.call_site()?
            } else {
                0
            },
            operands: opcode
                .operand_types()
                .map(|_| reader.read().map(Operand::from))
                .collect::<Result<_, _>>()?,
            spare: reader.rest().to_vec(),
        }))
    }

    pub(super) fn encodes_as(&self, words: Words<'_>, version: Version, scratch: &mut Vec<u32>) -> bool {
        scratch.clear();
        self.encode(version, scratch).is_ok() && scratch.iter().copied().eq(words.iter())
    }
}

impl Operation {
    /// An operation with no controls and no extensions.
    pub fn new(opcode: Opcode, operands: Vec<Operand>) -> Self {
        let (controls, extensions) = Default::default();
        Self {
            opcode,
            controls,
            extensions,
            call_site: 0,
            operands,
            spare: Vec::new(),
        }
    }
}
