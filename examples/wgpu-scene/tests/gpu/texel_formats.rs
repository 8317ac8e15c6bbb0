//! Direct3D's conversions between texels and registers, worked out from a format's name alone.

use half::f16;
use vsir::shader_common::ImageFormat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Float,
    Unorm,
    Snorm,
    Uint,
    Sint,
}

pub struct Format {
    pub id: ImageFormat,
    pub kind: Kind,
    /// The width of each channel, from the lowest bits up.
    pub channels: Vec<u32>,
}

impl Format {
    /// All but those of 64 bits, which Direct3D's shader model 5 cannot read.
    pub fn all() -> impl Iterator<Item = Self> {
        ImageFormat::KNOWN
            .iter()
            .map(|&id| Self::new(id))
            .filter(|format| format.channels[0] < 64)
    }

    fn new(id: ImageFormat) -> Self {
        let name = id.to_string();
        let suffixes = [
            ("_snorm", Kind::Snorm),
            ("ui", Kind::Uint),
            ("i", Kind::Sint),
            ("f", Kind::Float),
        ];
        let kind = suffixes
            .iter()
            .find(|(suffix, _)| name.ends_with(suffix))
            .map_or(Kind::Unorm, |it| it.1);
        let group = |group: &str| {
            let bits = group.trim_matches(char::is_alphabetic).parse().ok();
            bits.map(|bits| vec![bits; group.find(char::is_numeric).unwrap()])
        };
        Self {
            id,
            kind,
            channels: name.split('_').filter_map(group).flatten().collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.channels.iter().sum::<u32>() as usize / 8
    }

    /// As a resource's declaration has it.
    pub fn return_type(&self) -> String {
        let name = format!("{:?}", self.kind).to_lowercase();
        format!("({name},{name},{name},{name})")
    }

    pub fn gives_floats(&self) -> bool {
        !matches!(self.kind, Kind::Uint | Kind::Sint)
    }

    /// What a load gives.
    pub fn decode(&self, texel: &[u8]) -> [u32; 4] {
        let mut rest = texel
            .iter()
            .rev()
            .fold(0_u128, |all, &byte| all << 8 | u128::from(byte));
        let mut lanes = [0, 0, 0, if self.gives_floats() { 1_f32.to_bits() } else { 1 }];
        for (lane, &bits) in lanes.iter_mut().zip(&self.channels) {
            let highest = u32::MAX >> (32 - bits);
            let field = rest as u32 & highest;
            let signed = (field << (32 - bits)).cast_signed() >> (32 - bits);
            *lane = match (self.kind, bits) {
                (Kind::Uint, _) | (Kind::Float, 32) => field,
                (Kind::Sint, _) => signed.cast_unsigned(),
                (Kind::Unorm, _) => (field as f32 / highest as f32).to_bits(),
                (Kind::Snorm, _) => (signed as f32 / (highest / 2) as f32).max(-1.0).to_bits(),
                (Kind::Float, 16) => f16::from_bits(field as u16).to_f32().to_bits(),
                (Kind::Float, _) => small_float(field, bits - 5).to_bits(),
            };
            rest >>= bits;
        }
        lanes
    }

    /// What a store leaves. A float that it cannot hold exactly, and is in its range, is not asked for.
    pub fn encode(&self, lanes: [u32; 4]) -> Vec<u8> {
        let mut texel = 0_u128;
        for (&lane, &bits) in lanes.iter().zip(&self.channels).rev() {
            let (highest, float) = (u32::MAX >> (32 - bits), f32::from_bits(lane));
            let half_range = (highest / 2).cast_signed();
            let field = match (self.kind, bits) {
                (_, 32) => lane,
                (Kind::Uint, _) => lane.min(highest),
                (Kind::Sint, _) => lane
                    .cast_signed()
                    .clamp(-half_range - 1, half_range)
                    .cast_unsigned(),
                (Kind::Unorm, _) => (float.clamp(0.0, 1.0) * highest as f32).round() as u32,
                (Kind::Snorm, _) => {
                    ((float.clamp(-1.0, 1.0) * half_range as f32).round() as i32).cast_unsigned()
                }
                (Kind::Float, 16) => f16::from_f32(float).to_bits().into(),
                (Kind::Float, _) => {
                    u32::from(f16::from_f32(float.max(0.0)).to_bits() & 0x7fff) >> (15 - bits)
                }
            };
            texel = texel << bits | u128::from(field & highest);
        }
        texel.to_le_bytes()[..self.bytes()].to_vec()
    }
}

/// A float without a sign, with five bits of exponent.
fn small_float(field: u32, fraction_bits: u32) -> f32 {
    let fraction = (field % (1 << fraction_bits)) as f32 / (1 << fraction_bits) as f32;
    match (field >> fraction_bits).cast_signed() {
        0 => fraction * 2_f32.powi(-14),
        31 if fraction == 0.0 => f32::INFINITY,
        31 => f32::NAN,
        exponent => (1.0 + fraction) * 2_f32.powi(exponent - 15),
    }
}
