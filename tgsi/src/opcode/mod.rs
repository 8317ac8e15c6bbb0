//! Opcodes, and what readers, printers, the checker and translators need to know of each.

use std::fmt;

use crate::ErrorKind;

/// An operation. A number that has no name survives in tokens and prints as that number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub u16);

/// One row of the opcode table.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpcodeInfo {
    /// The mnemonic.
    pub name: &'static str,
    /// The type of each destination.
    pub dst: &'static [OperandType],
    /// The type of each source.
    pub src: &'static [OperandType],
    /// How the result's lanes follow from the sources'.
    pub lanes: LaneRule,
    /// What follows the operands.
    pub trailer: Trailer,
}

/// How an opcode reads or writes an operand. Registers have no type of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OperandType {
    /// A float in each lane.
    F32,
    /// A signed integer in each lane.
    I32,
    /// An unsigned integer in each lane, or all ones for true and 0 for false.
    U32,
    /// A double in xy and another in zw.
    F64,
    /// A signed integer in xy and another in zw.
    I64,
    /// An unsigned integer in xy and another in zw.
    U64,
    /// Bits that are only moved, or whose type a resource decides. Modifiers treat them as floats.
    Bits,
    /// A `SAMP` register, or a bindless handle in another file.
    Sampler,
    /// An `SVIEW` register.
    View,
    /// An `IMAGE`, `BUFFER`, `MEMORY`, `CONSTBUF` or `HWATOMIC` register, or a bindless handle.
    Resource,
}

impl OperandType {
    /// Whether a value takes two lanes.
    pub const fn is_64_bit(self) -> bool {
        matches!(self, Self::F64 | Self::I64 | Self::U64)
    }
}

/// How the lanes of a result follow from those of the sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LaneRule {
    /// Each value comes from the sources' values at the same position.
    Each,
    /// One value is copied to every written lane.
    Broadcast,
    /// The opcode has a rule of its own, or no result.
    Special,
}

/// What follows an instruction's operands in text, and so which extra words its tokens have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trailer {
    /// Nothing.
    Nothing,
    /// An optional instruction number.
    Label,
    /// A texture target, then optional offsets.
    Target,
    /// Optional offsets. The sampler view has the target, and the texture word says `UNKNOWN`.
    Offsets,
    /// Optional qualifiers, target and format. There is always a memory word.
    Memory,
    /// The same, but there is a memory word only if one of them is given.
    OptionalMemory,
    /// A texture target. Mesa's assembler adds an empty memory word too.
    TargetAndMemory,
}

macro_rules! opcodes {
    ($($name:ident = $number:literal, [$($dst:ident)*] <- [$($src:ident)*], $lanes:ident, $trailer:ident;)*) => {
        use super::{LaneRule, Opcode, OpcodeInfo, OperandType, Trailer};

        impl Opcode {
            $(
                #[doc = concat!("`(", stringify!($($dst),*), ") <- (", stringify!($($src),*), ")`")]
                pub const $name: Self = Self($number);
            )*

            /// Every opcode that has a name, the removed ones last.
            pub const KNOWN: &'static [Self] = &[$(Self::$name),*];

            /// The opcode's row in the table.
            pub const fn info(self) -> Option<&'static OpcodeInfo> {
                match self {
                    $(Self::$name => Some(&OpcodeInfo {
                        name: stringify!($name),
                        dst: &[$(OperandType::$dst),*],
                        src: &[$(OperandType::$src),*],
                        lanes: LaneRule::$lanes,
                        trailer: Trailer::$trailer,
                    }),)*
                    _ => None,
                }
            }
        }
    };
}

mod table;

const FIRST_REMOVED: u16 = 256;
const SLOTS: usize = 1024;

/// An open-addressed hash table of the mnemonics, a quarter full.
static BY_NAME: [Option<(Opcode, &OpcodeInfo)>; SLOTS] = {
    let mut slots: [Option<(Opcode, &OpcodeInfo)>; SLOTS] = [None; SLOTS];
    let mut row = 0;
    while row < Opcode::KNOWN.len() {
        let opcode = Opcode::KNOWN[row];
        let info = opcode.info().unwrap();
        let mut slot = first_slot(info.name.as_bytes());
        while slots[slot].is_some() {
            slot = (slot + 1) % SLOTS;
        }
        slots[slot] = Some((opcode, info));
        row += 1;
    }
    slots
};

const fn first_slot(mut name: &[u8]) -> usize {
    let mut hash = 0u32;
    while let [byte, rest @ ..] = name {
        hash = hash.rotate_left(5) ^ (*byte | 0x20) as u32;
        name = rest;
    }
    (hash.wrapping_mul(0x9e37_79b9) >> (32 - SLOTS.ilog2())) as usize
}

impl Opcode {
    /// The mnemonic.
    pub fn name(self) -> Option<&'static str> {
        self.info().map(|info| info.name)
    }

    /// The opcode with this mnemonic, in any letter case. `KIL` and `KILP` are `KILL_IF` and `KILL`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::look_up(name.as_bytes()).map(|(opcode, _)| opcode)
    }

    #[inline]
    pub(crate) fn look_up(name: &[u8]) -> Option<(Self, &'static OpcodeInfo)> {
        let mut slot = first_slot(name);
        while let Some((opcode, info)) = BY_NAME[slot] {
            if info.name.as_bytes().eq_ignore_ascii_case(name) {
                return Some((opcode, info));
            }
            slot = (slot + 1) % SLOTS;
        }
        let renamed = [(&b"KIL"[..], Self::KILL_IF), (b"KILP", Self::KILL)];
        let (_, opcode) = renamed
            .into_iter()
            .find(|(old, _)| old.eq_ignore_ascii_case(name))?;
        Some((opcode, opcode.info()?))
    }

    /// Whether only older text has it. [`Program::modernize`](crate::Program::modernize) rewrites these.
    pub const fn is_removed(self) -> bool {
        self.0 >= FIRST_REMOVED && self.info().is_some()
    }

    /// Whether its one source is a stream, which older text leaves out.
    pub(crate) const fn takes_stream(self) -> bool {
        matches!(self, Self::EMIT | Self::ENDPRIM)
    }

    /// Whether the instructions after it are one level deeper.
    pub const fn opens_block(self) -> bool {
        matches!(
            self,
            Self::IF | Self::UIF | Self::ELSE | Self::BGNLOOP | Self::BGNSUB | Self::SWITCH
        )
    }

    /// Whether it ends the innermost level. `ELSE` ends one and opens another.
    pub const fn closes_block(self) -> bool {
        matches!(
            self,
            Self::ELSE | Self::ENDIF | Self::ENDLOOP | Self::ENDSUB | Self::ENDSWITCH
        )
    }
}

impl OpcodeInfo {
    pub(crate) fn operand_count_error(&self) -> ErrorKind {
        ErrorKind::OperandCount {
            opcode: self.name,
            dst: self.dst.len(),
            src: self.src.len(),
        }
    }
}

crate::bits::newtype_fields!(Opcode);

impl Default for Opcode {
    fn default() -> Self {
        Self::NOP
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => self.0.fmt(f),
        }
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Opcode {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        shader_common::names::serialize(self.0.into(), self.name(), to)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Opcode {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let by_name = |name: &str| Self::from_name(name).map(|opcode| opcode.0.into());
        let number = shader_common::names::deserialize("Opcode", &[], by_name, from)?;
        number.try_into().map(Self).map_err(serde::de::Error::custom)
    }
}
