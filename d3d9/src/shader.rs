//! A shader's bytes, borrowed: a version, then instructions and comments, then the end token.

use shader_common::{Limits, Location};

use crate::{
    ConstantTable, ErrorKind, Instruction, Opcode, Preshader, Result, Version, bytes::Region,
    constants::TableView, instruction,
};

pub(crate) const END: u32 = 0xffff;
const COMMENT: u16 = 0xfffe;
const MAX_COMMENT_WORDS: usize = 0x7fff;

/// A shader of which only the version has been read. It allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shader<'a> {
    version: Version,
    region: Region<'a>,
}

impl<'a> Shader<'a> {
    /// The shader that starts at the first byte.
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        Self::in_region(Region::whole(bytes))
    }

    #[inline]
    pub(crate) fn in_region(region: Region<'a>) -> Result<Self> {
        let token = { region }.word("the version token")?;
        match Version::from_token(token) {
            Some(version) => Ok(Self { version, region }),
            None => Err(region.error(ErrorKind::unknown("Direct3D 9 shader version", token))),
        }
    }

    /// Its type and model.
    #[inline]
    pub const fn version(&self) -> Version {
        self.version
    }

    /// Its bytes, with any that follow the end token.
    pub const fn bytes(&self) -> &'a [u8] {
        self.region.bytes
    }

    /// Where it starts in the effect that holds it. The places in its errors count from the effect's start.
    pub const fn offset(&self) -> usize {
        self.region.offset
    }

    /// Its instructions and comments. An error is the last item.
    #[inline]
    pub fn tokens(&self) -> Tokens<'a> {
        Tokens {
            rest: self.region.after(4),
            version: self.version,
            instructions: 0,
            is_done: false,
        }
    }

    /// Its instructions, decoded, each with its place.
    pub fn instructions(&self) -> impl Iterator<Item = Result<(Instruction, Location)>> + use<'a> {
        self.tokens().filter_map(|token| match token {
            Ok(token) if token.comment().is_some() => None,
            token => Some(token.and_then(|token| Ok((token.decode()?, token.location)))),
        })
    }

    fn comment(&self, tag: &[u8; 4]) -> Option<Region<'a>> {
        self.tokens()
            .map_while(Result::ok)
            .find_map(|token| token.tagged(tag))
    }

    /// Its constant table, without decoding the types. Stripped and assembled shaders have none.
    pub fn constant_table_view(&self) -> Result<Option<TableView<'a>>> {
        self.comment(ConstantTable::TAG).map(TableView::new).transpose()
    }

    /// Its constant table, if it has one.
    pub fn constant_table(&self, limits: &Limits) -> Result<Option<ConstantTable>> {
        self.constant_table_view()?
            .map(|view| view.to_table(limits))
            .transpose()
    }

    /// The arithmetic on uniforms that fxc moved out of it. Only an effect's shaders can have any.
    pub fn preshader(&self, limits: &Limits) -> Result<Option<Preshader>> {
        self.comment(Preshader::TAG)
            .map(|region| Preshader::in_region(region, limits))
            .transpose()
    }
}

/// The tokens of one instruction or one comment, not yet decoded.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// Its place.
    pub location: Location,
    first: u32,
    rest: Region<'a>,
    version: Version,
}

impl<'a> Token<'a> {
    /// The data, if it is a comment.
    #[inline]
    pub fn comment(&self) -> Option<&'a [u8]> {
        (self.first as u16 == COMMENT).then_some(self.rest.bytes)
    }

    /// What follows the tag, if it is a comment that starts with it.
    #[inline]
    pub(crate) fn tagged(&self, tag: &[u8; 4]) -> Option<Region<'a>> {
        self.comment()?
            .starts_with(tag)
            .then(|| self.rest.after(tag.len()))
    }

    /// All its words.
    pub fn words(&self) -> impl Iterator<Item = u32> + use<'a> {
        let rest = self.rest.bytes.as_chunks().0.iter();
        std::iter::once(self.first).chain(rest.map(|&word| u32::from_le_bytes(word)))
    }

    /// The instruction. Reserved bits are passed over.
    pub fn decode(&self) -> Result<Instruction> {
        let mut instruction = Instruction::new(Opcode::Nop);
        self.decode_into(&mut instruction).map(|()| instruction)
    }

    #[inline(always)]
    pub(crate) fn decode_into(&self, new: &mut Instruction) -> Result<()> {
        let decoded = new.decode(self.first, self.rest.bytes.as_chunks().0, self.version);
        decoded.map_err(|kind| kind.at(self.location))
    }

    /// The instruction, if its text would give these very tokens back.
    pub(crate) fn exact(&self) -> Option<Instruction> {
        let instruction = self.decode().ok()?;
        let is_exact =
            instruction.has_spelling() && instruction.words(self.version).into_iter().eq(self.words());
        is_exact.then_some(instruction)
    }
}

/// Frames a shader's instructions and comments, up to the end token.
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    rest: Region<'a>,
    version: Version,
    instructions: u32,
    is_done: bool,
}

impl<'a> Tokens<'a> {
    /// The bytes that have not been read: at the end, those after the end token.
    pub const fn rest(&self) -> &'a [u8] {
        self.rest.bytes
    }

    #[inline(always)]
    fn frame(&mut self) -> Result<Option<Token<'a>>> {
        let location = Location::Instruction {
            offset: self.rest.offset as u32,
            index: self.instructions,
        };
        let first = self.rest.word("the code, before the end token")?;
        let (what, length) = match first {
            END => return Ok(None),
            _ if first as u16 == COMMENT => ("a comment", comment_length(first)),
            _ => {
                self.instructions += 1;
                let length = instruction::length(first, self.version).map_err(|kind| kind.at(location))?;
                ("an instruction", length)
            }
        };
        let rest = self
            .rest
            .take(what, 4 * length)
            .map_err(|error| error.relocated(|_| location))?;
        Ok(Some(Token {
            location,
            first,
            rest,
            version: self.version,
        }))
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Result<Token<'a>>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let token = self.frame().transpose();
        self.is_done = !matches!(token, Some(Ok(_)));
        token
    }
}

#[inline]
fn comment_length(token: u32) -> usize {
    (token >> 16) as usize & MAX_COMMENT_WORDS
}

/// Splits off the data of the comment that `region` starts with, if it starts with one.
pub(crate) fn take_comment<'a>(region: &mut Region<'a>) -> Result<Option<Region<'a>>> {
    let token = region.word("a list of comments")?;
    let is_comment = token as u16 == COMMENT;
    is_comment
        .then(|| region.take("a comment", 4 * comment_length(token)))
        .transpose()
}

/// Appends a comment, whose data is padded to whole words.
pub(crate) fn write_comment(data: &[u8], out: &mut Vec<u8>) -> Result<(), ErrorKind> {
    let words = data.len().div_ceil(4);
    if words > MAX_COMMENT_WORDS {
        return Err(ErrorKind::Malformed("a comment has room for 32,767 words"));
    }
    out.extend(((words as u32) << 16 | u32::from(COMMENT)).to_le_bytes());
    out.extend(data);
    out.resize(out.len() + 4 * words - data.len(), 0);
    Ok(())
}
