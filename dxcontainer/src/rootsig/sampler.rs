//! Static samplers.

use std::fmt;

use shader_common::{Visibility, open_enum};

open_enum! {
    /// `D3D12_FILTER`.
    pub struct Filter(u32) {
        MIN_MAG_MIP_POINT = 0x0 => "min_mag_mip_point",
        MIN_MAG_POINT_MIP_LINEAR = 0x1 => "min_mag_point_mip_linear",
        MIN_POINT_MAG_LINEAR_MIP_POINT = 0x4 => "min_point_mag_linear_mip_point",
        MIN_POINT_MAG_MIP_LINEAR = 0x5 => "min_point_mag_mip_linear",
        MIN_LINEAR_MAG_MIP_POINT = 0x10 => "min_linear_mag_mip_point",
        MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x11 => "min_linear_mag_point_mip_linear",
        MIN_MAG_LINEAR_MIP_POINT = 0x14 => "min_mag_linear_mip_point",
        MIN_MAG_MIP_LINEAR = 0x15 => "min_mag_mip_linear",
        MIN_MAG_ANISOTROPIC_MIP_POINT = 0x54 => "min_mag_anisotropic_mip_point",
        ANISOTROPIC = 0x55 => "anisotropic",
        COMPARISON_MIN_MAG_MIP_POINT = 0x80 => "comparison_min_mag_mip_point",
        COMPARISON_MIN_MAG_POINT_MIP_LINEAR = 0x81 => "comparison_min_mag_point_mip_linear",
        COMPARISON_MIN_POINT_MAG_LINEAR_MIP_POINT = 0x84 => "comparison_min_point_mag_linear_mip_point",
        COMPARISON_MIN_POINT_MAG_MIP_LINEAR = 0x85 => "comparison_min_point_mag_mip_linear",
        COMPARISON_MIN_LINEAR_MAG_MIP_POINT = 0x90 => "comparison_min_linear_mag_mip_point",
        COMPARISON_MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x91 => "comparison_min_linear_mag_point_mip_linear",
        COMPARISON_MIN_MAG_LINEAR_MIP_POINT = 0x94 => "comparison_min_mag_linear_mip_point",
        COMPARISON_MIN_MAG_MIP_LINEAR = 0x95 => "comparison_min_mag_mip_linear",
        COMPARISON_MIN_MAG_ANISOTROPIC_MIP_POINT = 0xd4 => "comparison_min_mag_anisotropic_mip_point",
        COMPARISON_ANISOTROPIC = 0xd5 => "comparison_anisotropic",
        MINIMUM_MIN_MAG_MIP_POINT = 0x100 => "minimum_min_mag_mip_point",
        MINIMUM_MIN_MAG_POINT_MIP_LINEAR = 0x101 => "minimum_min_mag_point_mip_linear",
        MINIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT = 0x104 => "minimum_min_point_mag_linear_mip_point",
        MINIMUM_MIN_POINT_MAG_MIP_LINEAR = 0x105 => "minimum_min_point_mag_mip_linear",
        MINIMUM_MIN_LINEAR_MAG_MIP_POINT = 0x110 => "minimum_min_linear_mag_mip_point",
        MINIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x111 => "minimum_min_linear_mag_point_mip_linear",
        MINIMUM_MIN_MAG_LINEAR_MIP_POINT = 0x114 => "minimum_min_mag_linear_mip_point",
        MINIMUM_MIN_MAG_MIP_LINEAR = 0x115 => "minimum_min_mag_mip_linear",
        MINIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT = 0x154 => "minimum_min_mag_anisotropic_mip_point",
        MINIMUM_ANISOTROPIC = 0x155 => "minimum_anisotropic",
        MAXIMUM_MIN_MAG_MIP_POINT = 0x180 => "maximum_min_mag_mip_point",
        MAXIMUM_MIN_MAG_POINT_MIP_LINEAR = 0x181 => "maximum_min_mag_point_mip_linear",
        MAXIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT = 0x184 => "maximum_min_point_mag_linear_mip_point",
        MAXIMUM_MIN_POINT_MAG_MIP_LINEAR = 0x185 => "maximum_min_point_mag_mip_linear",
        MAXIMUM_MIN_LINEAR_MAG_MIP_POINT = 0x190 => "maximum_min_linear_mag_mip_point",
        MAXIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x191 => "maximum_min_linear_mag_point_mip_linear",
        MAXIMUM_MIN_MAG_LINEAR_MIP_POINT = 0x194 => "maximum_min_mag_linear_mip_point",
        MAXIMUM_MIN_MAG_MIP_LINEAR = 0x195 => "maximum_min_mag_mip_linear",
        MAXIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT = 0x1d4 => "maximum_min_mag_anisotropic_mip_point",
        MAXIMUM_ANISOTROPIC = 0x1d5 => "maximum_anisotropic",
    }
}

impl Filter {
    const REDUCTION: u32 = 0x180;

    /// Whether the sampler compares each texel with a reference value.
    pub const fn is_comparison(self) -> bool {
        self.0 & Self::REDUCTION == Self::COMPARISON_MIN_MAG_MIP_POINT.0
    }

    /// The same filter without its comparison, minimum or maximum.
    pub const fn plain(self) -> Self {
        Self(self.0 & !Self::REDUCTION)
    }
}

open_enum! {
    /// `D3D12_TEXTURE_ADDRESS_MODE`.
    pub struct AddressMode(u32) {
        WRAP = 1 => "wrap",
        MIRROR = 2 => "mirror",
        CLAMP = 3 => "clamp",
        BORDER = 4 => "border",
        MIRROR_ONCE = 5 => "mirror_once",
    }
}

open_enum! {
    /// `D3D12_COMPARISON_FUNC`.
    pub struct Comparison(u32) {
        NONE = 0 => "none",
        NEVER = 1 => "never",
        LESS = 2 => "less",
        EQUAL = 3 => "equal",
        LESS_EQUAL = 4 => "less_equal",
        GREATER = 5 => "greater",
        NOT_EQUAL = 6 => "not_equal",
        GREATER_EQUAL = 7 => "greater_equal",
        ALWAYS = 8 => "always",
    }
}

open_enum! {
    /// `D3D12_STATIC_BORDER_COLOR`.
    pub struct BorderColor(u32) {
        TRANSPARENT_BLACK = 0 => "transparent_black",
        OPAQUE_BLACK = 1 => "opaque_black",
        OPAQUE_WHITE = 2 => "opaque_white",
        OPAQUE_BLACK_UINT = 3 => "opaque_black_uint",
        OPAQUE_WHITE_UINT = 4 => "opaque_white_uint",
    }
}

flags! {
    /// `D3D12_SAMPLER_FLAGS`, from version 1.2.
    pub struct SamplerFlags: u32 {
        UINT_BORDER_COLOR = 0x1,
        NON_NORMALIZED_COORDINATES = 0x2,
    }
}

/// A level of detail: an `f32` that is kept and compared as its bits.
///
/// JSON holds a number, or the bits as a string such as `"0x7f800000"` where no number would do.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Lod(pub u32);

impl Lod {
    /// The level with this value.
    pub const fn new(value: f32) -> Self {
        Self(value.to_bits())
    }

    /// The value.
    pub const fn get(self) -> f32 {
        f32::from_bits(self.0)
    }
}

impl fmt::Debug for Lod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Lod {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match super::text::decimal(*self) {
            _ if !to.is_human_readable() => to.serialize_u32(self.0),
            Some(number) => to.serialize_f64(number),
            None => to.collect_str(&format_args!("{:#010x}", self.0)),
        }
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Lod {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(untagged)]
        enum Written {
            Number(f64),
            Bits(String),
        }
        if !from.is_human_readable() {
            return u32::deserialize(from).map(Self);
        }
        let lod = match Written::deserialize(from) {
            Ok(Written::Number(number)) => Some(Self::new(number as f32)).filter(|lod| lod.get().is_finite()),
            Ok(Written::Bits(text)) => text
                .strip_prefix("0x")
                .and_then(|hex| u32::from_str_radix(hex, 16).ok())
                .map(Self),
            Err(_) => None,
        };
        lod.ok_or_else(|| {
            serde::de::Error::custom("expected a 32-bit float, or its bits such as \"0x7f800000\"")
        })
    }
}

model! {
    /// A sampler whose state is part of the root signature. It takes no parameter index and costs nothing.
    #[derive(Copy)]
    pub struct StaticSampler {
        /// The `s` register.
        pub register: u32,
        /// The register space.
        pub space: u32,
        /// The stages that see it.
        pub visibility: Visibility,
        /// The filter.
        pub filter: Filter,
        /// The address modes for u, v and w.
        pub address: [AddressMode; 3],
        /// Added to the computed level of detail.
        pub mip_lod_bias: Lod,
        /// The most samples that an anisotropic filter takes.
        pub max_anisotropy: u32,
        /// The test of a comparison filter.
        pub comparison: Comparison,
        /// What lies outside the texture under [`AddressMode::BORDER`].
        pub border_color: BorderColor,
        /// The lowest level of detail.
        pub min_lod: Lod,
        /// The highest level of detail.
        pub max_lod: Lod,
        /// The flags. Empty before version 1.2.
        pub flags: SamplerFlags,
    }
}

impl StaticSampler {
    /// What `StaticSampler(sN)` means: anisotropic, wrapping, and visible to every stage.
    pub const fn new(register: u32) -> Self {
        Self {
            register,
            space: 0,
            visibility: Visibility::ALL,
            filter: Filter::ANISOTROPIC,
            address: [AddressMode::WRAP; 3],
            mip_lod_bias: Lod::new(0.0),
            max_anisotropy: 16,
            comparison: Comparison::LESS_EQUAL,
            border_color: BorderColor::OPAQUE_WHITE,
            min_lod: Lod::new(0.0),
            max_lod: Lod::new(f32::MAX),
            flags: SamplerFlags::empty(),
        }
    }

    /// The fields in the order of the binary record, which the text's arguments follow too.
    pub(super) const fn to_words(self) -> [u32; 14] {
        let [u, v, w] = self.address;
        [
            self.filter.0,
            u.0,
            v.0,
            w.0,
            self.mip_lod_bias.0,
            self.max_anisotropy,
            self.comparison.0,
            self.border_color.0,
            self.min_lod.0,
            self.max_lod.0,
            self.register,
            self.space,
            self.visibility.0,
            self.flags.bits(),
        ]
    }

    pub(super) const fn from_words(words: [u32; 14]) -> Self {
        let [
            filter,
            u,
            v,
            w,
            bias,
            max_anisotropy,
            comparison,
            border,
            rest @ ..,
        ] = words;
        let [min_lod, max_lod, register, space, visibility, flags] = rest;
        Self {
            register,
            space,
            visibility: Visibility(visibility),
            filter: Filter(filter),
            address: [AddressMode(u), AddressMode(v), AddressMode(w)],
            mip_lod_bias: Lod(bias),
            max_anisotropy,
            comparison: Comparison(comparison),
            border_color: BorderColor(border),
            min_lod: Lod(min_lod),
            max_lod: Lod(max_lod),
            flags: SamplerFlags::from_bits_retain(flags),
        }
    }
}
