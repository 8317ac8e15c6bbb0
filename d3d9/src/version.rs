//! A shader's first token: its type and its model.

use std::fmt;

use shader_common::Stage;

shader_common::named_enum! {
    /// The two programmable stages.
    pub enum ShaderType {
        Vertex = "vs",
        Pixel = "ps",
    }
}

shader_common::named_enum! {
    /// A shader model. Later ones compare as greater.
    pub enum Model {
        /// Direct3D 8's first, which runs as 1.1.
        V1_0 = "1_0",
        V1_1 = "1_1",
        V1_2 = "1_2",
        V1_3 = "1_3",
        V1_4 = "1_4",
        V2_0 = "2_0",
        /// Also called `2_a` and `2_b`.
        V2X = "2_x",
        /// For software processing, with larger register files.
        V2Sw = "2_sw",
        V3_0 = "3_0",
        /// For software processing, with larger register files.
        V3Sw = "3_sw",
    }
}

impl Model {
    /// The major and the minor number, a byte each.
    const fn number(self) -> u16 {
        match self {
            Self::V1_0 => 0x100,
            Self::V1_1 => 0x101,
            Self::V1_2 => 0x102,
            Self::V1_3 => 0x103,
            Self::V1_4 => 0x104,
            Self::V2_0 => 0x200,
            Self::V2X => 0x201,
            Self::V2Sw => 0x2ff,
            Self::V3_0 => 0x300,
            Self::V3Sw => 0x3ff,
        }
    }

    /// 1, 2 or 3.
    #[inline]
    pub const fn major(self) -> u8 {
        match self {
            Self::V1_0 | Self::V1_1 | Self::V1_2 | Self::V1_3 | Self::V1_4 => 1,
            Self::V2_0 | Self::V2X | Self::V2Sw => 2,
            Self::V3_0 | Self::V3Sw => 3,
        }
    }

    /// Whether it is one for software processing.
    pub const fn is_software(self) -> bool {
        matches!(self, Self::V2Sw | Self::V3Sw)
    }
}

/// A profile such as `ps_2_0`, which is also how it prints and serialises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "String", try_from = "String"))]
pub struct Version {
    /// Vertex or pixel.
    pub shader_type: ShaderType,
    /// The model.
    pub model: Model,
}

const VERTEX_MARK: u32 = 0xfffe;
const PIXEL_MARK: u32 = 0xffff;

impl Version {
    /// The version, if the type has that model: 1.2 to 1.4 are for pixel shaders only.
    pub fn new(shader_type: ShaderType, model: Model) -> Option<Self> {
        let exists = shader_type == ShaderType::Pixel || !(Model::V1_2..=Model::V1_4).contains(&model);
        exists.then_some(Self { shader_type, model })
    }

    /// The version that a token stands for.
    #[inline]
    pub fn from_token(token: u32) -> Option<Self> {
        let shader_type = match token >> 16 {
            VERTEX_MARK => ShaderType::Vertex,
            PIXEL_MARK => ShaderType::Pixel,
            _ => return None,
        };
        let model = Model::ALL.iter().find(|model| model.number() == token as u16)?;
        Self::new(shader_type, *model)
    }

    /// Its token.
    pub const fn token(self) -> u32 {
        let mark = if self.is_pixel() { PIXEL_MARK } else { VERTEX_MARK };
        mark << 16 | self.model.number() as u32
    }

    /// The version with this name, in any letter case and with dots or underscores.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace('.', "_");
        let (shader_type, model) = name.split_once('_')?;
        let model = match model {
            "2_a" | "2_b" | "2_1" => Model::V2X,
            other => Model::from_name(other)?,
        };
        Self::new(ShaderType::from_name(shader_type)?, model)
    }

    /// Whether it is a pixel shader's.
    #[inline]
    pub const fn is_pixel(self) -> bool {
        matches!(self.shader_type, ShaderType::Pixel)
    }

    /// Whether it is `ps_1_0` to `ps_1_3`, where a texture instruction fills a `t` register.
    #[inline]
    pub fn has_texture_stages(self) -> bool {
        self.is_pixel() && self.model < Model::V1_4
    }

    /// The pipeline stage.
    pub const fn stage(self) -> Stage {
        if self.is_pixel() {
            Stage::Pixel
        } else {
            Stage::Vertex
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.shader_type, self.model)
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        version.to_string()
    }
}

impl TryFrom<String> for Version {
    type Error = crate::ErrorKind;

    fn try_from(found: String) -> Result<Self, Self::Error> {
        let expected = "a profile such as `ps_2_0`";
        Self::from_name(&found).ok_or(crate::ErrorKind::Expected { expected, found })
    }
}
