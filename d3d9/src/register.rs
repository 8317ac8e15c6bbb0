//! The register files: their spellings, their numbers in tokens, and their sizes in each version.

use std::fmt;

use crate::{ErrorKind, Model, Version};

macro_rules! files {
    ($($(#[$meaning:meta])* $file:ident = $code:literal $name:literal $(only $only:literal)?,)*) => {
        /// A register file. Those that share a number in tokens but not a meaning are kept apart.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum File { $(#[doc = concat!("`", $name, "`:")] $(#[$meaning])* $file,)* }

        impl File {
            /// Every file.
            pub const ALL: &[Self] = &[$(Self::$file),*];

            /// The spelling.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$file => $name,)* }
            }

            /// Its number in `D3DSHADER_PARAM_REGISTER_TYPE`.
            const fn code(self) -> u8 {
                match self { $(Self::$file => $code,)* }
            }

            /// For a single register that is spelled without a number, its number in tokens.
            pub(crate) const fn only_number(self) -> Option<u16> {
                match self { $($(Self::$file => Some($only),)?)* _ => None }
            }
        }
    };
}

files! {
    /// temporaries.
    Temp = 0 "r",
    /// vertex attributes; a pixel shader's colours, or in model 3 any of its inputs.
    Input = 1 "v",
    /// float constants.
    Constant = 2 "c",
    /// a vertex shader's address register.
    Address = 3 "a",
    /// a pixel shader's texture coordinates, or up to model 1.3 its texture results.
    Texture = 3 "t",
    /// the position, before model 3.
    Position = 4 "oPos" only 0,
    /// the fog factor, before model 3.
    Fog = 4 "oFog" only 1,
    /// the point size, before model 3.
    PointSize = 4 "oPts" only 2,
    /// a vertex shader's colours, before model 3.
    VertexColor = 5 "oD",
    /// a vertex shader's texture coordinates, before model 3.
    TexCoordOutput = 6 "oT",
    /// a vertex shader's outputs in model 3.
    Output = 6 "o",
    /// integer constants.
    Integer = 7 "i",
    /// a pixel shader's colours.
    PixelColor = 8 "oC",
    /// a pixel shader's depth.
    Depth = 9 "oDepth" only 0,
    /// samplers.
    Sampler = 10 "s",
    /// boolean constants.
    Boolean = 14 "b",
    /// the counter of the innermost `loop`.
    LoopCounter = 15 "aL" only 0,
    /// the pixel's position.
    PixelPosition = 17 "vPos" only 0,
    /// which way the triangle faces.
    Face = 17 "vFace" only 1,
    /// subroutines.
    Label = 18 "l",
    /// the predicate.
    Predicate = 19 "p",
}

/// How many numbers a token has room for. Constants go on in three more files, from this code on.
const NUMBERS_PER_CODE: u16 = 2048;
const SECOND_CONSTANT_CODE: u8 = 11;
const LAST_CONSTANT_CODE: u8 = 13;

/// By its code, the first file of the table that has it.
static BY_CODE: [Option<File>; 32] = {
    let mut files = [None; 32];
    let mut row = File::ALL.len();
    while row > 0 {
        row -= 1;
        files[File::ALL[row].code() as usize] = Some(File::ALL[row]);
    }
    files
};

impl File {
    /// The most float constants that tokens can name.
    pub const MAX_CONSTANTS: u16 = 4 * NUMBERS_PER_CODE;

    /// How many registers it has in a version, on the most capable device.
    pub fn size(self, version: Version) -> u16 {
        use Model::{V1_4, V2_0, V2X, V3_0};
        let Version { model, .. } = version;
        let (pixel, vertex) = (version.is_pixel(), !version.is_pixel());
        let when = |holds: bool, size: u16| if holds { size } else { 0 };
        let has_flow = model >= if pixel { V2X } else { V2_0 };
        match self {
            Self::Temp if pixel && model < V1_4 => 2,
            Self::Temp if pixel && model == V1_4 => 6,
            Self::Temp => 32,
            Self::Input if pixel && model < V3_0 => 2,
            Self::Input if pixel => 10,
            // Direct3D 8 has a register for each of its 17 fixed meanings.
            Self::Input if model < V2_0 => 17,
            Self::Input => 16,
            Self::Constant if vertex || model.is_software() => Self::MAX_CONSTANTS,
            Self::Constant if model < V2_0 => 8,
            Self::Constant if model < V3_0 => 32,
            Self::Constant => 224,
            Self::Address => when(vertex, 1),
            Self::Texture if model < V1_4 => when(pixel, 4),
            Self::Texture if model == V1_4 => when(pixel, 6),
            Self::Texture => when(pixel && model < V3_0, 8),
            Self::Position | Self::Fog | Self::PointSize => when(vertex && model < V3_0, 1),
            Self::VertexColor => when(vertex && model < V3_0, 2),
            Self::TexCoordOutput => when(vertex && model < V3_0, 8),
            Self::Output => when(vertex && model >= V3_0, if model.is_software() { 16 } else { 12 }),
            Self::Integer | Self::Boolean if model.is_software() => NUMBERS_PER_CODE,
            Self::Integer | Self::Boolean => when(has_flow, 16),
            Self::PixelColor => when(pixel && model >= V2_0, 4),
            Self::Depth => when(pixel && model >= V2_0, 1),
            Self::Sampler if pixel => when(model >= V2_0, 16),
            Self::Sampler => when(model >= V3_0, 4),
            Self::LoopCounter => when(model >= if pixel { V3_0 } else { V2_0 }, 1),
            Self::PixelPosition | Self::Face => when(pixel && model >= V3_0, 1),
            Self::Label => when(has_flow, NUMBERS_PER_CODE),
            Self::Predicate => when(model >= V2X, 1),
        }
    }

    /// Whether it is a vertex or a pixel shader's output.
    #[inline]
    pub const fn is_output(self) -> bool {
        matches!(
            self,
            Self::Position
                | Self::Fog
                | Self::PointSize
                | Self::VertexColor
                | Self::TexCoordOutput
                | Self::Output
                | Self::PixelColor
                | Self::Depth
        )
    }
}

/// One register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    /// Its file.
    pub file: File,
    /// Its number. It is 0 for those that are spelled without one.
    pub number: u16,
}

impl Register {
    /// The register with this number in a file.
    #[inline]
    pub const fn new(file: File, number: u16) -> Self {
        Self { file, number }
    }

    #[inline(always)]
    pub(crate) fn from_token(token: u32, version: Version) -> Result<Self, ErrorKind> {
        let code = (token >> 28 & 7 | token >> 8 & 0x18) as u8;
        let number = token as u16 % NUMBERS_PER_CODE;
        match BY_CODE[usize::from(code)] {
            Some(file @ (File::Temp | File::Input | File::Constant)) => Ok(Self::new(file, number)),
            file => Self::of_rarer_file(file, code, number, version)
                .ok_or_else(|| ErrorKind::unknown("register", token)),
        }
    }

    fn of_rarer_file(first: Option<File>, code: u8, number: u16, version: Version) -> Option<Self> {
        if (SECOND_CONSTANT_CODE..=LAST_CONSTANT_CODE).contains(&code) {
            let page = u16::from(code - SECOND_CONSTANT_CODE) + 1;
            return Some(Self::new(File::Constant, page * NUMBERS_PER_CODE + number));
        }
        match first? {
            File::Address if version.is_pixel() => Some(Self::new(File::Texture, number)),
            File::TexCoordOutput if version.model >= Model::V3_0 => Some(Self::new(File::Output, number)),
            file if file.only_number().is_some() => {
                let named = |file: &&File| file.code() == code && file.only_number() == Some(number);
                File::ALL[file as usize..]
                    .iter()
                    .find(named)
                    .map(|&file| Self::new(file, 0))
            }
            file => Some(Self::new(file, number)),
        }
    }

    /// The bits that name it. A number that is too large is cut short.
    pub(crate) fn to_token(self) -> u32 {
        let number = self.file.only_number().unwrap_or(self.number);
        let code = match (self.file, number / NUMBERS_PER_CODE) {
            (File::Constant, page @ 1..=3) => SECOND_CONSTANT_CODE + page as u8 - 1,
            _ => self.file.code(),
        };
        let code = u32::from(code);
        1 << 31 | (code & 7) << 28 | (code & 0x18) << 8 | u32::from(number % NUMBERS_PER_CODE)
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.file.name())?;
        match self.file.only_number() {
            Some(_) => Ok(()),
            None => write!(f, "{}", self.number),
        }
    }
}
