//! Texel formats.

macro_rules! formats {
    ($($constant:ident = $number:literal, $glsl:literal, $webgpu:literal, $dxgi:literal;)*) => {
        crate::open_enum! {
            /// The format of a storage image or a typed buffer, with SPIR-V's number and GLSL's name.
            /// WebGPU's and DXGI's names are read too.
            pub struct ImageFormat(u32) {
                $($constant = $number => $glsl [$webgpu, $dxgi, concat!("DXGI_FORMAT_", $dxgi)],)*
            }
        }

        impl ImageFormat {
            /// The name in WebGPU and wgpu.
            pub const fn webgpu_name(self) -> Option<&'static str> {
                match self.0 { $($number => Some($webgpu),)* _ => None }
            }
        }
    };
}

formats! {
    RGBA32F = 1, "rgba32f", "rgba32float", "R32G32B32A32_FLOAT";
    RGBA16F = 2, "rgba16f", "rgba16float", "R16G16B16A16_FLOAT";
    R32F = 3, "r32f", "r32float", "R32_FLOAT";
    RGBA8 = 4, "rgba8", "rgba8unorm", "R8G8B8A8_UNORM";
    RGBA8_SNORM = 5, "rgba8_snorm", "rgba8snorm", "R8G8B8A8_SNORM";
    RG32F = 6, "rg32f", "rg32float", "R32G32_FLOAT";
    RG16F = 7, "rg16f", "rg16float", "R16G16_FLOAT";
    R11F_G11F_B10F = 8, "r11f_g11f_b10f", "rg11b10ufloat", "R11G11B10_FLOAT";
    R16F = 9, "r16f", "r16float", "R16_FLOAT";
    RGBA16 = 10, "rgba16", "rgba16unorm", "R16G16B16A16_UNORM";
    RGB10_A2 = 11, "rgb10_a2", "rgb10a2unorm", "R10G10B10A2_UNORM";
    RG16 = 12, "rg16", "rg16unorm", "R16G16_UNORM";
    RG8 = 13, "rg8", "rg8unorm", "R8G8_UNORM";
    R16 = 14, "r16", "r16unorm", "R16_UNORM";
    R8 = 15, "r8", "r8unorm", "R8_UNORM";
    RGBA16_SNORM = 16, "rgba16_snorm", "rgba16snorm", "R16G16B16A16_SNORM";
    RG16_SNORM = 17, "rg16_snorm", "rg16snorm", "R16G16_SNORM";
    RG8_SNORM = 18, "rg8_snorm", "rg8snorm", "R8G8_SNORM";
    R16_SNORM = 19, "r16_snorm", "r16snorm", "R16_SNORM";
    R8_SNORM = 20, "r8_snorm", "r8snorm", "R8_SNORM";
    RGBA32I = 21, "rgba32i", "rgba32sint", "R32G32B32A32_SINT";
    RGBA16I = 22, "rgba16i", "rgba16sint", "R16G16B16A16_SINT";
    RGBA8I = 23, "rgba8i", "rgba8sint", "R8G8B8A8_SINT";
    R32I = 24, "r32i", "r32sint", "R32_SINT";
    RG32I = 25, "rg32i", "rg32sint", "R32G32_SINT";
    RG16I = 26, "rg16i", "rg16sint", "R16G16_SINT";
    RG8I = 27, "rg8i", "rg8sint", "R8G8_SINT";
    R16I = 28, "r16i", "r16sint", "R16_SINT";
    R8I = 29, "r8i", "r8sint", "R8_SINT";
    RGBA32UI = 30, "rgba32ui", "rgba32uint", "R32G32B32A32_UINT";
    RGBA16UI = 31, "rgba16ui", "rgba16uint", "R16G16B16A16_UINT";
    RGBA8UI = 32, "rgba8ui", "rgba8uint", "R8G8B8A8_UINT";
    R32UI = 33, "r32ui", "r32uint", "R32_UINT";
    RGB10_A2UI = 34, "rgb10_a2ui", "rgb10a2uint", "R10G10B10A2_UINT";
    RG32UI = 35, "rg32ui", "rg32uint", "R32G32_UINT";
    RG16UI = 36, "rg16ui", "rg16uint", "R16G16_UINT";
    RG8UI = 37, "rg8ui", "rg8uint", "R8G8_UINT";
    R16UI = 38, "r16ui", "r16uint", "R16_UINT";
    R8UI = 39, "r8ui", "r8uint", "R8_UINT";
    R64UI = 40, "r64ui", "r64uint", "R64_UINT";
    R64I = 41, "r64i", "r64sint", "R64_SINT";
}

#[cfg(test)]
mod tests {
    use super::ImageFormat;

    #[test]
    fn each_api_s_name_is_read_in_any_case() {
        for name in ["rg8_snorm", "rg8snorm", "R8G8_SNORM", "dxgi_format_r8g8_snorm"] {
            assert_eq!(ImageFormat::from_name(name), Some(ImageFormat::RG8_SNORM));
        }
    }

    #[cfg(feature = "serde")]
    #[test]
    fn an_unknown_name_is_answered_with_the_known_ones() {
        let error = serde_json::from_str::<ImageFormat>(r#""colour""#).unwrap_err();
        assert!(error.to_string().contains("rgba32f, rgba16f, r32f"), "{error}");
    }
}
