//! A whole module as a model that people edit and keep.

use shader_common::Limits;

use crate::{ByteOrder, Error, ErrorKind, Module, Version, budget::Budget, text};

/// A module as its header's fields and a line of assembly for each instruction.
///
/// [`Dump::build`] gives back the bytes that [`Module::dump`] started from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Dump {
    /// The version of this model, [`Dump::VERSION`].
    pub version: u32,
    /// The byte order of the file.
    pub byte_order: ByteOrder,
    /// The version of SPIR-V.
    pub spirv_version: Version,
    /// The header's generator word.
    pub generator: u32,
    /// The id bound. Building raises it above the ids of new instructions.
    pub bound: u32,
    /// What the header should leave zero: the other bits of its version word, and its last word.
    #[cfg_attr(feature = "serde", serde(default))]
    pub reserved: [u32; 2],
    /// The instructions, as [`Module::assemble`] reads them. New ones may use named ids, such as `%light`.
    pub instructions: Vec<String>,
}

impl Module<'_> {
    /// The module as an editable model.
    pub fn dump(&self) -> Result<Dump, Error> {
        let mut budget = Budget::new(self.limits());
        let lines = self
            .lines()
            .map(|(_, line)| budget.spend(line.len()).map(|()| line));
        Ok(Dump {
            version: Dump::VERSION,
            byte_order: self.byte_order(),
            spirv_version: self.version(),
            generator: self.generator(),
            bound: self.bound(),
            reserved: [self.words()[1] ^ self.version().to_word(), self.schema()],
            instructions: lines.collect::<Result<_, _>>()?,
        })
    }
}

impl Dump {
    /// The version that this release writes.
    pub const VERSION: u32 = 1;

    /// The module. In an error, the line is the place in `instructions`, from 1.
    pub fn build(&self) -> Result<Module<'static>, Error> {
        self.build_with_limits(&Limits::DEFAULT)
    }

    /// As [`Dump::build`]. The limits also hold for all that is later made from the module.
    pub fn build_with_limits(&self, limits: &Limits) -> Result<Module<'static>, Error> {
        let &Self {
            version,
            generator,
            bound,
            reserved: [version_bits, schema],
            ..
        } = self;
        if version != Self::VERSION {
            return Err(ErrorKind::DumpVersion(version).into());
        }
        let header = text::Header {
            version: self.spirv_version.to_word() | version_bits,
            generator,
            bound,
            schema,
        };
        let lines: Vec<_> = self.instructions.iter().map(String::as_str).collect();
        Ok(text::assemble(&lines, header, limits)?.with_byte_order(self.byte_order))
    }
}
