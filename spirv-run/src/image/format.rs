//! Texel formats: the bits of each channel, and what they mean.

use spirv_types::shader_common::{ImageFormat, ScalarType};

use crate::{
    kernel::{convert, ones, sign_extend},
    memory::Memory,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Float,
    Unorm,
    Snorm,
    Uint,
    Sint,
}

/// Four channels as a shader has them: the bits of an `f32` or of a 32-bit integer. A 64-bit channel is two.
pub(crate) type Texel = [u32; 4];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    /// From the lowest bits up, and 0 for a channel that it lacks.
    pub bits: [u8; 4],
    pub encoding: Encoding,
    pub bytes: u32,
}

impl Format {
    /// A format's name spells its layout, as in `rg16_snorm`.
    pub fn of(format: ImageFormat) -> Option<Self> {
        let (bits, encoding) = match format {
            ImageFormat::R11F_G11F_B10F => ([11, 11, 10, 0], Encoding::Float),
            ImageFormat::RGB10_A2 => ([10, 10, 10, 2], Encoding::Unorm),
            ImageFormat::RGB10_A2UI => ([10, 10, 10, 2], Encoding::Uint),
            ImageFormat::R64UI | ImageFormat::R64I => ([32, 32, 0, 0], Encoding::Uint),
            _ => {
                let name = format.name()?;
                let (channels, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
                let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit());
                let bits: u8 = rest.strip_suffix(suffix)?.parse().ok()?;
                let encoding = match suffix {
                    "" => Encoding::Unorm,
                    "_snorm" => Encoding::Snorm,
                    "f" => Encoding::Float,
                    "ui" => Encoding::Uint,
                    "i" => Encoding::Sint,
                    _ => return None,
                };
                (
                    std::array::from_fn(|channel| if channel < channels.len() { bits } else { 0 }),
                    encoding,
                )
            }
        };
        Some(Self {
            bits,
            encoding,
            bytes: bits.iter().map(|&bits| u32::from(bits)).sum::<u32>() / 8,
        })
    }

    pub fn channels(&self) -> usize {
        self.bits.iter().filter(|&&bits| bits > 0).count()
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.encoding, Encoding::Uint | Encoding::Sint)
    }

    /// The type of the numbers in its data.
    pub fn scalar(&self) -> ScalarType {
        match (self.encoding, self.bits[0]) {
            (Encoding::Float, 16) => ScalarType::F16,
            (Encoding::Float, 32) => ScalarType::F32,
            (Encoding::Snorm | Encoding::Sint, 8) => ScalarType::I8,
            (Encoding::Snorm | Encoding::Sint, 16) => ScalarType::I16,
            (Encoding::Sint, _) => ScalarType::I32,
            (_, 8) => ScalarType::U8,
            (_, 16) => ScalarType::U16,
            _ => ScalarType::U32,
        }
    }

    /// What a texel of zeros reads as: a format without alpha has 1 there.
    #[inline]
    pub fn zero(&self) -> Texel {
        let one = if self.is_integer() { 1 } else { 1f32.to_bits() };
        [0, 0, 0, if self.bits[3] == 0 { one } else { 0 }]
    }

    #[inline]
    pub fn read(&self, memory: &Memory, offset: u32) -> Texel {
        let mut texel = self.zero();
        if self.bits[0] == 32 {
            for (channel, at) in texel.iter_mut().zip(0..self.bytes / 4) {
                *channel = memory.read(offset.wrapping_add(4 * at), 4);
            }
            return texel;
        }
        let mut packed = u64::from(memory.read(offset, self.bytes.min(4) as u8));
        if self.bytes > 4 {
            packed |= u64::from(memory.read(offset.wrapping_add(4), 4)) << 32;
        }
        for (channel, bits) in texel.iter_mut().zip(self.bits).filter(|&(_, bits)| bits > 0) {
            *channel = self.decode(packed & ones(bits), bits);
            packed >>= bits;
        }
        texel
    }

    #[inline]
    fn decode(&self, field: u64, bits: u8) -> u32 {
        match self.encoding {
            Encoding::Uint => field as u32,
            Encoding::Sint => sign_extend(field, bits) as u32,
            Encoding::Unorm => convert::from_normalized(field as i64, ones(bits) as u32).to_bits(),
            Encoding::Snorm => {
                convert::from_normalized(sign_extend(field, bits), ones(bits - 1) as u32).to_bits()
            }
            // The 10- and 11-bit floats are halves without their sign and their last bits.
            Encoding::Float => (convert::to_f64(field << 15u8.saturating_sub(bits), 16) as f32).to_bits(),
        }
    }

    /// The texel's bytes, as words.
    pub fn encode(&self, texel: Texel) -> [u32; 4] {
        if self.bits[0] == 32 {
            return texel;
        }
        let channels = texel.into_iter().zip(self.bits).filter(|&(_, bits)| bits > 0);
        let packed = channels.rev().fold(0, |packed: u64, (value, bits)| {
            packed << bits | self.encode_channel(value, bits) & ones(bits)
        });
        [packed as u32, (packed >> 32) as u32, 0, 0]
    }

    fn encode_channel(&self, value: u32, bits: u8) -> u64 {
        let float = f32::from_bits(value);
        match self.encoding {
            Encoding::Uint => u64::from(value).min(ones(bits)),
            Encoding::Sint => {
                i64::from(value as i32).clamp(!ones(bits - 1) as i64, ones(bits - 1) as i64) as u64
            }
            Encoding::Unorm => convert::to_normalized(float, 0.0, ones(bits) as u32).into(),
            Encoding::Snorm => convert::to_normalized(float, -1.0, ones(bits - 1) as u32).into(),
            Encoding::Float if bits == 16 => convert::from_f64(float.into(), 16),
            Encoding::Float if float < 0.0 => 0,
            Encoding::Float => {
                convert::from_f64(
                    if float.is_finite() {
                        float.min(65504.0)
                    } else {
                        float
                    }
                    .abs()
                    .into(),
                    16,
                ) >> (15 - bits)
            }
        }
    }

    pub fn write(&self, memory: &Memory, offset: u32, texel: Texel) {
        for (word, at) in self.encode(texel).into_iter().zip((0..self.bytes).step_by(4)) {
            memory.write(offset.wrapping_add(at), self.bytes.min(4) as u8, word);
        }
    }
}
