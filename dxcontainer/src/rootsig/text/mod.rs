//! The root signature language. This file is the vocabulary that the parser and the printer share.
//!
//! Every argument's value is one 32-bit word, so an element is a register and a list of keyed words.

mod parse;
mod print;
pub(super) mod recognize;
mod value;

pub(super) use parse::parse;
use value::Syntax;
#[cfg(feature = "serde")]
pub(super) use value::decimal;

use super::{DescriptorRange, RangeType};

shader_common::named_enum! {
    /// The word before a parenthesis.
    enum Keyword {
        RootFlags = "RootFlags",
        RootConstants = "RootConstants",
        Cbv = "CBV",
        Srv = "SRV",
        Uav = "UAV",
        DescriptorTable = "DescriptorTable",
        StaticSampler = "StaticSampler",
        Sampler = "Sampler",
    }
}

const RANGES: [(Keyword, RangeType); 4] = [
    (Keyword::Cbv, RangeType::CBV),
    (Keyword::Srv, RangeType::SRV),
    (Keyword::Uav, RangeType::UAV),
    (Keyword::Sampler, RangeType::SAMPLER),
];

/// Before the number of a range type that has no keyword. The range is otherwise written as an SRV's.
const OTHER_RANGE: &str = "RANGE_TYPE_";

impl Keyword {
    fn find(word: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|keyword| keyword.name().eq_ignore_ascii_case(word))
    }

    /// The letter of the register that it takes.
    const fn letter(self) -> char {
        match self {
            Self::Srv => 't',
            Self::Uav => 'u',
            Self::Sampler | Self::StaticSampler => 's',
            _ => 'b',
        }
    }
}

/// Whether a string opens as a root signature does, which tells it from a file's other strings.
pub(super) fn looks_like_one(text: &str) -> bool {
    text.split_once('(')
        .is_some_and(|(word, _)| Keyword::find(word.trim()).is_some())
}

/// One argument of an element.
#[derive(Clone, Copy)]
struct Argument {
    name: &'static str,
    syntax: Syntax,
}

const fn argument(name: &'static str, syntax: Syntax) -> Argument {
    Argument { name, syntax }
}

const REGISTER: Argument = argument("the register", Syntax::Register);
const SPACE: Argument = argument("space", Syntax::Number);
const VISIBILITY: Argument = argument("visibility", Syntax::VISIBILITY);

const CONSTANTS: [Argument; 4] = [
    argument("num32BitConstants", Syntax::Number),
    REGISTER,
    SPACE,
    VISIBILITY,
];
const DESCRIPTOR: [Argument; 4] = [REGISTER, SPACE, argument("flags", Syntax::DATA_FLAGS), VISIBILITY];
const RANGE: [Argument; 5] = [
    REGISTER,
    argument("numDescriptors", Syntax::NumberOr("unbounded")),
    SPACE,
    argument("offset", Syntax::NumberOr("DESCRIPTOR_RANGE_OFFSET_APPEND")),
    argument("flags", Syntax::RANGE_FLAGS),
];
/// In the order of the binary record.
const SAMPLER: [Argument; 14] = [
    argument("filter", Syntax::FILTER),
    argument("addressU", Syntax::ADDRESS),
    argument("addressV", Syntax::ADDRESS),
    argument("addressW", Syntax::ADDRESS),
    argument("mipLODBias", Syntax::Float),
    argument("maxAnisotropy", Syntax::Number),
    argument("comparisonFunc", Syntax::COMPARISON),
    argument("borderColor", Syntax::BORDER),
    argument("minLOD", Syntax::Float),
    argument("maxLOD", Syntax::Float),
    REGISTER,
    SPACE,
    VISIBILITY,
    argument("flags", Syntax::SAMPLER_FLAGS),
];

/// A range's values, in the order of [`RANGE`].
fn range_words(range: &DescriptorRange) -> [u32; 5] {
    let [count, offset] = [range.count, range.offset].map(|word| word.unwrap_or(u32::MAX));
    [range.register, count, range.space, offset, range.flags.bits()]
}

/// The values that an element has where the text gives none; `None` for those that it must give.
fn defaults<const N: usize>(arguments: &[Argument; N], words: [u32; N]) -> [Option<u32>; N] {
    let is_required = |argument: &Argument| [REGISTER.name, CONSTANTS[0].name].contains(&argument.name);
    std::array::from_fn(|index| (!is_required(&arguments[index])).then_some(words[index]))
}
