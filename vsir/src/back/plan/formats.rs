//! What each texel format holds.

use shader_common::{ImageFormat as F, ScalarType};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Float,
    Unorm,
    Snorm,
    Uint,
    Sint,
}

/// A format's channels, which lie one after the other from the lowest bit up.
#[derive(Clone, Copy, Debug)]
pub struct Channels {
    pub encoding: Encoding,
    pub bits: &'static [u32],
}

use Encoding::{Float, Sint, Snorm, Uint, Unorm};

/// The channels' widths, and the format for each encoding that has one.
type Family = (&'static [u32], &'static [(Encoding, F)]);

const FORMATS: &[Family] = &[
    (&[32], &[(Float, F::R32F), (Uint, F::R32UI), (Sint, F::R32I)]),
    (
        &[32; 2],
        &[(Float, F::RG32F), (Uint, F::RG32UI), (Sint, F::RG32I)],
    ),
    (
        &[32; 4],
        &[(Float, F::RGBA32F), (Uint, F::RGBA32UI), (Sint, F::RGBA32I)],
    ),
    (
        &[16],
        &[
            (Float, F::R16F),
            (Unorm, F::R16),
            (Snorm, F::R16_SNORM),
            (Uint, F::R16UI),
            (Sint, F::R16I),
        ],
    ),
    (
        &[16; 2],
        &[
            (Float, F::RG16F),
            (Unorm, F::RG16),
            (Snorm, F::RG16_SNORM),
            (Uint, F::RG16UI),
            (Sint, F::RG16I),
        ],
    ),
    (
        &[16; 4],
        &[
            (Float, F::RGBA16F),
            (Unorm, F::RGBA16),
            (Snorm, F::RGBA16_SNORM),
            (Uint, F::RGBA16UI),
            (Sint, F::RGBA16I),
        ],
    ),
    (
        &[8],
        &[
            (Unorm, F::R8),
            (Snorm, F::R8_SNORM),
            (Uint, F::R8UI),
            (Sint, F::R8I),
        ],
    ),
    (
        &[8; 2],
        &[
            (Unorm, F::RG8),
            (Snorm, F::RG8_SNORM),
            (Uint, F::RG8UI),
            (Sint, F::RG8I),
        ],
    ),
    (
        &[8; 4],
        &[
            (Unorm, F::RGBA8),
            (Snorm, F::RGBA8_SNORM),
            (Uint, F::RGBA8UI),
            (Sint, F::RGBA8I),
        ],
    ),
    (&[10, 10, 10, 2], &[(Unorm, F::RGB10_A2), (Uint, F::RGB10_A2UI)]),
    (&[11, 11, 10], &[(Float, F::R11F_G11F_B10F)]),
];

impl Channels {
    /// Every format, with its channels.
    pub fn all() -> impl Iterator<Item = (F, Self)> {
        let family = |&(bits, formats): &Family| {
            formats
                .iter()
                .map(move |&(encoding, format)| (format, Self { encoding, bits }))
        };
        FORMATS.iter().flat_map(family)
    }

    pub fn of(format: F) -> Option<Self> {
        Self::all()
            .find(|&(other, _)| other == format)
            .map(|(_, channels)| channels)
    }

    /// What a shader reads the channels as.
    pub fn scalar(self) -> ScalarType {
        match self.encoding {
            Uint => ScalarType::U32,
            Sint => ScalarType::I32,
            Float | Unorm | Snorm => ScalarType::F32,
        }
    }

    pub fn texel_bits(self) -> u32 {
        self.bits.iter().sum()
    }

    /// The bytes of a texel, or of the word that holds several.
    pub fn whole_word_bytes(self) -> u32 {
        self.texel_bits().max(32) / 8
    }
}

/// The smallest format that has this many channels of 32 bits.
pub fn of_words(scalar: ScalarType, channels: u8) -> F {
    let (_, formats) = FORMATS[usize::from(channels.clamp(1, 3)) - 1];
    let is_read_as_scalar =
        |&&(encoding, _): &&(Encoding, F)| Channels { encoding, bits: &[] }.scalar() == scalar;
    formats.iter().find(is_read_as_scalar).unwrap_or(&formats[0]).1
}

/// Whether a storage image needs `StorageImageExtendedFormats` to have it.
pub fn is_extended(format: F) -> bool {
    Channels::of(format).is_none_or(|Channels { encoding, bits }| match bits {
        [32] | [32, 32, 32, 32] | [8, 8, 8, 8] => false,
        [16, 16, 16, 16] => matches!(encoding, Unorm | Snorm),
        _ => true,
    })
}
