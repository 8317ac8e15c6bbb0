//! One instruction, and its tokens.
//!
//! The tokens are, in order: the opcode's, a `dcl`'s usage, the destination, the predicate, the sources, and a
//! `def`'s values. From model 2 on, a relative operand is followed by a token for its address.

use arrayvec::ArrayVec;
use shader_common::Dimension;

use crate::{
    Address, Destination, ErrorKind, File, Opcode, Semantic, Source, Usage, Version,
    operand::{RELATIVE, bit_if},
};

shader_common::named_enum! {
    /// How `if`, `break` and `setp` compare, in the order of `D3DSHADER_COMPARISON`, which starts at 1.
    pub enum Comparison {
        Greater = "gt",
        Equal = "eq",
        GreaterEqual = "ge",
        Less = "lt",
        NotEqual = "ne",
        LessEqual = "le",
    }
}

shader_common::open_enum! {
    /// The shape that a sampler is declared with (`D3DSAMPLER_TEXTURE_TYPE`).
    pub struct TextureType(u8) {
        UNKNOWN = 0 => "unknown",
        D2 = 2 => "2d",
        CUBE = 3 => "cube",
        VOLUME = 4 => "volume",
    }
}

impl TextureType {
    /// The shape, if it names one.
    pub const fn dimension(self) -> Option<Dimension> {
        match self {
            Self::D2 => Some(Dimension::D2),
            Self::CUBE => Some(Dimension::Cube),
            Self::VOLUME => Some(Dimension::D3),
            _ => None,
        }
    }
}

/// What an instruction has beside its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    /// Nothing.
    None,
    /// The comparison of `if`, `break` or `setp`.
    Comparison(Comparison),
    /// What a `dcl` says of an input or an output. A `dcl` with no usage has `POSITION0`.
    Semantic(Semantic),
    /// What a `dcl` says of a sampler.
    Texture(TextureType),
    /// The bits of a `def`'s floats or a `defi`'s integers.
    Vector([u32; 4]),
    /// The value of a `defb`.
    Boolean(bool),
}

/// A decoded instruction. It holds nothing on the heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// What it does.
    pub opcode: Opcode,
    /// `+`: it runs at the same time as the instruction before it.
    pub coissue: bool,
    /// The lanes in which it takes effect.
    pub predicate: Option<Source>,
    /// What it writes. `texkill` names here what it tests.
    pub destination: Option<Destination>,
    /// What it reads.
    pub sources: ArrayVec<Source, 4>,
    /// What else it has.
    pub data: Data,
}

const PREDICATED: u32 = 1 << 28;
const COISSUE: u32 = 1 << 30;
const LENGTH_SHIFT: u32 = 24;
const MAX_LENGTH: usize = 15;
const PARAMETER: u32 = 1 << 31;

/// An instruction's tokens: at most the opcode's, six operands with addresses, and four values.
pub(crate) type Words = ArrayVec<u32, 17>;

/// The tokens of an instruction that have not been read yet.
struct Operands<'a> {
    rest: &'a [[u8; 4]],
    opcode: Opcode,
    version: Version,
}

impl Operands<'_> {
    #[cold]
    fn wrong_count(&self) -> ErrorKind {
        ErrorKind::OperandCount {
            opcode: self.opcode,
            expected: operand_count(self.opcode, self.version),
        }
    }

    #[inline(always)]
    fn word(&mut self) -> Result<u32, ErrorKind> {
        match self.rest.split_off_first() {
            Some(word) => Ok(u32::from_le_bytes(*word)),
            None => Err(self.wrong_count()),
        }
    }

    #[inline(always)]
    fn addressed(&mut self) -> Result<(u32, Option<Address>), ErrorKind> {
        let token = self.word()?;
        if token & RELATIVE == 0 {
            Ok((token, None))
        } else if self.version.model.major() == 1 {
            Ok((token, Some(Address::IMPLIED)))
        } else {
            Ok((token, Some(Address::from_token(self.word()?, self.version)?)))
        }
    }

    #[inline(always)]
    fn source(&mut self) -> Result<Source, ErrorKind> {
        let (token, address) = self.addressed()?;
        Source::from_token(token, address, self.version)
    }

    #[inline(always)]
    fn destination(&mut self) -> Result<Destination, ErrorKind> {
        let (token, address) = self.addressed()?;
        Destination::from_token(token, address, self.version)
    }
}

/// How many operands the text of an instruction has, values included.
pub(crate) fn operand_count(opcode: Opcode, version: Version) -> u8 {
    let values = match opcode {
        Opcode::Def | Opcode::DefI => 4,
        Opcode::DefB => 1,
        _ => 0,
    };
    u8::from(opcode.info().has_destination) + opcode.sources(version.model) + values
}

/// How many tokens follow an instruction's first. Model 1 leaves that to the table.
#[inline]
pub(crate) fn length(token: u32, version: Version) -> Result<usize, ErrorKind> {
    if version.model.major() > 1 {
        return Ok((token >> LENGTH_SHIFT) as usize & MAX_LENGTH);
    }
    let opcode = opcode_of(token, version)?;
    let others = u8::from(opcode == Opcode::Dcl) + u8::from(token & PREDICATED != 0);
    Ok(usize::from(operand_count(opcode, version) + others))
}

#[inline(always)]
fn opcode_of(token: u32, version: Version) -> Result<Opcode, ErrorKind> {
    Opcode::from_token(token, version).ok_or_else(|| ErrorKind::unknown("opcode", token & 0xffff))
}

fn declared(word: u32, file: File) -> Result<Data, ErrorKind> {
    if file == File::Sampler {
        return Ok(Data::Texture(TextureType((word >> 27) as u8 & 15)));
    }
    let usage = Usage::ALL.get(word as usize & 31);
    let usage = usage.ok_or_else(|| ErrorKind::unknown("usage", word & 31))?;
    Ok(Data::Semantic(Semantic::new(*usage, (word >> 16) as u8 & 15)))
}

fn comparison(token: u32) -> Result<Data, ErrorKind> {
    let control = token >> 16 & 7;
    let known = Comparison::ALL.get((control as usize).wrapping_sub(1));
    Ok(Data::Comparison(
        *known.ok_or_else(|| ErrorKind::unknown("comparison", control))?,
    ))
}

impl Instruction {
    /// An instruction with no operand yet.
    #[inline]
    pub const fn new(opcode: Opcode) -> Self {
        Self {
            opcode,
            coissue: false,
            predicate: None,
            destination: None,
            sources: ArrayVec::new_const(),
            data: Data::None,
        }
    }

    /// Fills an instruction that is new from its tokens. Reserved bits are passed over.
    #[inline(always)]
    pub(crate) fn decode(&mut self, token: u32, rest: &[[u8; 4]], version: Version) -> Result<(), ErrorKind> {
        let opcode = opcode_of(token, version)?;
        let mut operands = Operands {
            rest,
            opcode,
            version,
        };
        self.opcode = opcode;
        self.coissue = token & COISSUE != 0;

        if opcode.info().has_destination {
            let usage = (opcode == Opcode::Dcl).then(|| operands.word()).transpose()?;
            let destination = operands.destination()?;
            self.destination = Some(destination);
            if let Some(usage) = usage {
                self.data = declared(usage, destination.register.file)?;
            }
        }
        if token & PREDICATED != 0 {
            self.predicate = Some(operands.source()?);
        }
        match opcode {
            Opcode::Def | Opcode::DefI => {
                let values = [
                    operands.word()?,
                    operands.word()?,
                    operands.word()?,
                    operands.word()?,
                ];
                self.data = Data::Vector(values);
            }
            Opcode::DefB => self.data = Data::Boolean(operands.word()? != 0),
            _ if opcode.compares() => self.data = comparison(token)?,
            _ => {}
        }
        while !operands.rest.is_empty() && !self.sources.is_full() {
            self.sources.push(operands.source()?);
        }

        if operands.rest.is_empty() && opcode.takes_sources(self.sources.len(), version.model) {
            Ok(())
        } else {
            Err(operands.wrong_count())
        }
    }

    /// Its tokens, with no check that they stand for it.
    pub(crate) fn words(&self, version: Version) -> Words {
        let has_addresses = version.model.major() > 1;
        let mut words = Words::new();
        words.push(0);
        match self.data {
            Data::Semantic(it) => words.push(PARAMETER | u32::from(it.index & 15) << 16 | it.usage as u32),
            Data::Texture(it) => words.push(PARAMETER | u32::from(it.0 & 15) << 27),
            _ => {}
        }

        let destination = self.destination.iter().map(|it| (it.to_token(), it.address));
        let sources = self.predicate.iter().chain(&self.sources);
        for (token, address) in destination.chain(sources.map(|it| (it.to_token(), it.address))) {
            words.push(token);
            words.extend(address.filter(|_| has_addresses).map(Address::to_token));
        }

        let mut control = self.opcode.control();
        match self.data {
            Data::Vector(values) => words.extend(values),
            Data::Boolean(value) => words.push(value.into()),
            Data::Comparison(comparison) => control = comparison as u8 + 1,
            _ => {}
        }
        words[0] = u32::from(self.opcode.info().code)
            | u32::from(control) << 16
            | bit_if(
                has_addresses,
                (((words.len() - 1) & MAX_LENGTH) as u32) << LENGTH_SHIFT,
            )
            | bit_if(self.predicate.is_some(), PREDICATED)
            | bit_if(self.coissue, COISSUE);
        words
    }

    /// Appends its tokens. It fails if the version has none that would decode to it.
    pub fn encode(&self, version: Version, out: &mut Vec<u8>) -> Result<(), ErrorKind> {
        let words = self.words(version);
        let bytes: ArrayVec<[u8; 4], 17> = words.iter().map(|word| word.to_le_bytes()).collect();
        let mut again = Self::new(Opcode::Nop);
        let is_exact = length(words[0], version) == Ok(words.len() - 1)
            && again.decode(words[0], &bytes[1..], version).is_ok()
            && again == *self;
        if !is_exact {
            let what = format!("`{}`", self.display(version));
            return Err(ErrorKind::NoEncoding { what, version });
        }
        out.extend_from_slice(bytes.as_flattened());
        Ok(())
    }

    /// Whether text can say all of it.
    pub(crate) fn has_spelling(&self) -> bool {
        let is_spelled = |it: Destination| !it.mask.is_empty() && it.shift.name().is_some();
        self.destination.is_none_or(is_spelled)
            && !matches!(self.data, Data::Texture(it) if it.name().is_none())
    }
}
