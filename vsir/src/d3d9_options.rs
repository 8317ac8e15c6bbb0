//! The device state that a Direct3D 9 shader's translation depends on.

use shader_common::{Dimension, ScalarType};

/// The Direct3D 9 state that changes a translation. Both stages can be given the same: each ignores what is not
/// for it.
///
/// An option adds code, and the values come from driver values. So one translation with `fog`, `alpha_test` and
/// all `clip_planes` serves every such state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct D3d9Options {
    /// 0 times anything is 0, even infinity and NaN, as on Direct3D 9. It is on by default, since games rely on it.
    pub zero_wins: bool,
    /// How many `c` registers a vertex shader has: 256 by default, and at most 8192.
    pub vertex_constants: u32,
    /// The type of each vertex attribute, by register: `f32`, `i32` or `u32`. Those past the end are `f32`.
    pub attribute_types: Vec<ScalarType>,
    /// What is bound to the samplers, where the code does not say or is wrong.
    pub samplers: Vec<SamplerChoice>,
    /// Blend fog into the first colour of a pixel shader before model 3. A vertex shader then always writes `FOG0`.
    pub fog: bool,
    /// Discard a pixel unless `alpha_function` holds between its alpha and `alpha_reference`.
    pub alpha_test: bool,
    /// The enabled clip planes, one bit for each of 6.
    pub clip_planes: u8,
    /// Move the picture half a pixel right and down, in place of a viewport that is moved.
    pub half_pixel: bool,
    /// `COLOR0` and `COLOR1` are flat.
    pub flat_shading: bool,
    /// Every `TEXCOORD` input reads the point sprite's coordinates.
    pub point_sprite: bool,
}

impl Default for D3d9Options {
    fn default() -> Self {
        Self {
            zero_wins: true,
            vertex_constants: 256,
            attribute_types: Vec::new(),
            samplers: Vec::new(),
            fog: false,
            alpha_test: false,
            clip_planes: 0,
            half_pixel: false,
            flat_shading: false,
            point_sprite: false,
        }
    }
}

/// The texture that the caller will bind to one Direct3D 9 sampler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct SamplerChoice {
    /// The sampler's number.
    pub index: u32,
    /// The texture's shape: `2d`, `3d` or `cube`. It overrules a `dcl`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub dimension: Option<Dimension>,
    /// It has a depth format, so sampling compares it with the coordinate's z.
    #[cfg_attr(feature = "serde", serde(default))]
    pub comparison: bool,
    /// `D3DTTFF_PROJECTED`: up to `ps_1_3`, the coordinate is divided by its w.
    #[cfg_attr(feature = "serde", serde(default))]
    pub projected: bool,
}
