//! A shader that is owned, and can be edited.

use shader_common::{Limit, Limits};

use crate::{
    Instruction, Result, Shader, Version,
    shader::{END, write_comment},
};

/// One element of a shader's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// An instruction.
    Instruction(Instruction),
    /// A comment's data, such as a constant table after its tag.
    Comment(Vec<u8>),
    /// Tokens that are kept as they are: an unknown opcode or register, or reserved bits that are set.
    Words(Vec<u32>),
}

/// A whole shader. [`Program::to_bytes`] gives the bytes that it was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// Its type and model.
    pub version: Version,
    /// Its code.
    pub items: Vec<Item>,
    /// What follows the end token.
    pub trailing: Vec<u8>,
}

impl Program {
    /// Reads a shader's bytes.
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Self> {
        limits.check(Limit::InputBytes, bytes.len())?;
        let shader = Shader::new(bytes)?;
        let mut tokens = shader.tokens();
        let mut items = Vec::new();
        for token in &mut tokens {
            let token = token?;
            limits.check(Limit::Instructions, items.len() + 1)?;
            let has_reserved_bit = token.words().next().is_some_and(|first| first >> 31 != 0);
            items.push(match token.comment() {
                Some(data) if !has_reserved_bit => Item::Comment(data.to_vec()),
                _ => token
                    .exact()
                    .map_or_else(|| Item::Words(token.words().collect()), Item::Instruction),
            });
        }
        Ok(Self {
            version: shader.version(),
            items,
            trailing: tokens.rest().to_vec(),
        })
    }

    /// The shader's bytes. It fails on an instruction for which the version has no tokens.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = self.version.token().to_le_bytes().to_vec();
        for item in &self.items {
            match item {
                Item::Instruction(instruction) => instruction.encode(self.version, &mut bytes)?,
                Item::Comment(data) => write_comment(data, &mut bytes)?,
                Item::Words(words) => bytes.extend(words.iter().flat_map(|word| word.to_le_bytes())),
            }
        }
        bytes.extend(END.to_le_bytes());
        bytes.extend(&self.trailing);
        Ok(bytes)
    }

    /// Takes the version and the instructions of `code`. Each comment stays after as many instructions as before.
    pub fn replace_code(&mut self, code: Self) {
        let is_comment = |item: &Item| matches!(item, Item::Comment(_));
        let mut instructions = code.items.into_iter().filter(|item| !is_comment(item));
        let kept = std::mem::take(&mut self.items).into_iter();
        self.items = kept
            .filter_map(|item| {
                if is_comment(&item) {
                    Some(item)
                } else {
                    instructions.next()
                }
            })
            .collect();
        self.items.extend(instructions);
        self.version = code.version;
    }
}
