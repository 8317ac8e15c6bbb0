//! Floats of fewer than 32 bits. Each of their values is exactly an `f32`.

use spirv::FPEncoding;

use crate::grammar::Open;

#[derive(Clone, Copy)]
pub(crate) struct SmallFloat {
    pub exponent_bits: u32,
    pub fraction_bits: u32,
    /// Without infinities, only the highest magnitude is a NaN.
    has_infinity: bool,
}

impl SmallFloat {
    pub const HALF: Self = Self {
        exponent_bits: 5,
        fraction_bits: 10,
        has_infinity: true,
    };

    pub fn new(width: u32, encoding: Option<Open<FPEncoding>>) -> Option<Self> {
        let (exponent_bits, has_infinity) = match (width, encoding.map(Open::known)) {
            (16, None) => return Some(Self::HALF),
            (16, Some(Some(FPEncoding::BFloat16KHR))) => (8, true),
            (8, Some(Some(FPEncoding::Float8E4M3EXT))) => (4, false),
            (8, Some(Some(FPEncoding::Float8E5M2EXT))) => (5, true),
            _ => return None,
        };
        Some(Self {
            exponent_bits,
            fraction_bits: width - 1 - exponent_bits,
            has_infinity,
        })
    }

    fn sign_bit(self) -> u32 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    /// The lowest magnitude that is not finite.
    fn overflow(self) -> u32 {
        self.sign_bit()
            - if self.has_infinity {
                1 << self.fraction_bits
            } else {
                1
            }
    }

    /// What a magnitude would be worth if all were finite.
    fn worth(self, magnitude: u32) -> f64 {
        let (exponent, fraction) = (
            magnitude >> self.fraction_bits,
            magnitude & ((1 << self.fraction_bits) - 1),
        );
        let significand = fraction | u32::from(exponent != 0) << self.fraction_bits;
        let bias = (1 << (self.exponent_bits - 1)) - 1;
        let power = u64::from(1023 + exponent.max(1) - bias - self.fraction_bits);
        f64::from(significand) * f64::from_bits(power << 52)
    }

    pub fn decode(self, bits: u32) -> f32 {
        let magnitude = match bits & (self.sign_bit() - 1) {
            finite if finite < self.overflow() => self.worth(finite) as f32,
            first if first == self.overflow() && self.has_infinity => f32::INFINITY,
            _ => f32::NAN,
        };
        if bits & self.sign_bit() == 0 {
            magnitude
        } else {
            -magnitude
        }
    }

    /// Rounds to the nearest value, and on a tie to the even one.
    pub fn encode(self, value: f64) -> u32 {
        let sign = if value.is_sign_negative() {
            self.sign_bit()
        } else {
            0
        };
        if value.is_nan() {
            return sign | self.overflow() | 1 << (self.fraction_bits - 1);
        }
        // Magnitudes are in the order of their worth, so the nearest is found a bit at a time.
        let below = (0..self.exponent_bits + self.fraction_bits)
            .rev()
            .fold(0, |below, bit| {
                if self.worth(below | 1 << bit) <= value.abs() {
                    below | 1 << bit
                } else {
                    below
                }
            });
        let middle = self.worth(below).midpoint(self.worth(below + 1));
        let rounds_up = value.abs() > middle || (value.abs() == middle && below % 2 == 1);
        sign | (below + u32::from(rounds_up)).min(self.overflow())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(width: u32, encoding: FPEncoding) -> SmallFloat {
        SmallFloat::new(width, Some(encoding.into())).unwrap()
    }

    #[test]
    fn known_values() {
        let half = SmallFloat::HALF;
        assert_eq!(
            [0x3c00, 0x7bff, 0xc000, 1].map(|bits| half.decode(bits)),
            [1.0, 65504.0, -2.0, 1.0 / 16777216.0]
        );
        assert_eq!(
            [2049.0, 2051.0, 65519.0, 65520.0].map(|value| half.encode(value)),
            [0x6800, 0x6802, 0x7bff, 0x7c00]
        );
        assert_eq!(encoded(8, FPEncoding::Float8E4M3EXT).decode(0x7e), 448.0);
        assert_eq!(encoded(8, FPEncoding::Float8E5M2EXT).decode(0x7b), 57344.0);
    }

    #[test]
    fn bfloat16_is_the_top_of_an_f32_and_comes_back() {
        let format = encoded(16, FPEncoding::BFloat16KHR);
        for bits in (0..=0xffff).filter(|bits| !f32::from_bits(bits << 16).is_nan()) {
            assert_eq!(format.decode(bits).to_bits(), bits << 16);
            assert_eq!(format.encode(format.decode(bits).into()), bits);
        }
    }
}
