//! Values that only the draw knows.

use crate::{Register, ScalarType};

/// A value that only the draw knows, and that the caller writes into the `driver` buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DriverValue {
    /// Which value.
    pub name: DriverValueKind,
    /// Its place in the buffer, in bytes.
    pub offset: u32,
    /// The resource that it describes.
    pub register: Option<Register>,
    /// The class interface slot, the clip plane or the texture stage that it describes.
    pub slot: Option<u32>,
}

macro_rules! driver_values {
    (@slots) => { false };
    (@slots per_slot) => { true };
    ($($(#[$meaning:meta])* $kind:ident $name:literal [$scalar:ident; $lanes:literal] $($slots:ident)?,)*) => {
        crate::named_enum! {
            /// The values that a shader can ask of its caller.
            #[non_exhaustive]
            pub enum DriverValueKind { $($(#[$meaning])* $kind = $name,)* }
        }

        impl DriverValueKind {
            /// The type of each of its words.
            pub const fn scalar(self) -> ScalarType {
                match self { $(Self::$kind => ScalarType::$scalar,)* }
            }

            /// How many words it has.
            pub const fn lanes(self) -> u8 {
                match self { $(Self::$kind => $lanes,)* }
            }

            /// Whether there is one for each `slot`.
            pub const fn has_slots(self) -> bool {
                match self { $(Self::$kind => driver_values!(@slots $($slots)?),)* }
            }
        }
    };
}

driver_values! {
    /// The draw's first vertex, or its vertex offset if it is indexed.
    BaseVertex "base_vertex" [U32; 1],
    /// The draw's first instance.
    BaseInstance "base_instance" [U32; 1],
    /// The render target's samples per pixel.
    SampleCount "sample_count" [U32; 1],
    /// The layers of the image at `register`; a cube array counts cubes.
    LayerCount "layer_count" [U32; 1],
    /// The format of the typed buffer at `register`: the number of an [`ImageFormat`](crate::ImageFormat).
    Format "format" [U32; 1],
    /// The width, the height, and the depth or layers of the texture at `register`, which is bound as a buffer.
    ImageSize "image_size" [U32; 3],
    /// The render target's height in pixels.
    TargetHeight "target_height" [F32; 1],
    /// Of the class instance in `slot`: its constant buffer, its first row there, its first texture and its
    /// first sampler.
    ClassInstance "class_instance" [U32; 4] per_slot,
    /// The function table of the class instance in `slot`.
    FunctionTable "function_table" [U32; 1] per_slot,
    /// The render target's width in pixels.
    TargetWidth "target_width" [F32; 1],
    /// The user clip plane with the number `slot`.
    ClipPlane "clip_plane" [F32; 4] per_slot,
    /// The render target's layers.
    TargetLayers "target_layers" [U32; 1],
    /// The viewport's width in pixels.
    ViewportWidth "viewport_width" [F32; 1],
    /// The viewport's height in pixels.
    ViewportHeight "viewport_height" [F32; 1],
    /// The colour that fog blends towards.
    FogColor "fog_color" [F32; 4],
    /// Where linear fog starts.
    FogStart "fog_start" [F32; 1],
    /// Where linear fog hides everything.
    FogEnd "fog_end" [F32; 1],
    /// The density of exponential fog.
    FogDensity "fog_density" [F32; 1],
    /// How the fog factor is found.
    FogMode "fog_mode" [U32; 1],
    /// Unless 0, fog goes by w and not by z.
    FogUsesW "fog_uses_w" [U32; 1],
    /// The alpha test's comparison, as a `D3DCMPFUNC`: 1 for never up to 8 for always.
    AlphaFunction "alpha_function" [U32; 1],
    /// What alpha is compared with, from 0 to 255.
    AlphaReference "alpha_reference" [U32; 1],
    /// What alpha is compared with, where it is not rounded to 8 bits first.
    AlphaThreshold "alpha_threshold" [F32; 1],
    /// The size of points, where the shader writes none.
    PointSize "point_size" [F32; 1],
    /// The least size of a point.
    PointSizeMin "point_size_min" [F32; 1],
    /// The greatest size of a point.
    PointSizeMax "point_size_max" [F32; 1],
    /// The bump map matrix of the texture stage `slot`: m00, m01, m10 and m11.
    BumpMatrix "bump_matrix" [F32; 4] per_slot,
    /// The bump map's luminance scale and offset of the texture stage `slot`.
    BumpLuminance "bump_luminance" [F32; 2] per_slot,
}
