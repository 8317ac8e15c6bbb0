//! The constant table: the comment `CTAB`, in which the compiler names a shader's constants and samplers.
//!
//! It is a header, then entries, types and names that are found by their offsets from the header.

mod buffers;
mod print;
mod read;
mod write;

pub(crate) use self::print::type_name;
pub use self::read::{Entry, TableView};
use crate::{File, Float};

shader_common::open_enum! {
    /// The registers that hold a constant (`D3DXREGISTER_SET`). They do not follow from its type: an `int` or a
    /// `bool` often lies in `c`, as a float.
    pub struct RegisterSet(u16) {
        BOOLEAN = 0 => "b",
        INTEGER = 1 => "i",
        FLOAT = 2 => "c",
        SAMPLER = 3 => "s",
    }
}

impl RegisterSet {
    /// The set of a register file that the caller fills.
    pub const fn of(file: File) -> Option<Self> {
        match file {
            File::Boolean => Some(Self::BOOLEAN),
            File::Integer => Some(Self::INTEGER),
            File::Constant => Some(Self::FLOAT),
            File::Sampler => Some(Self::SAMPLER),
            _ => None,
        }
    }

    /// How many bytes each register takes in its uniform buffer, and in a default value.
    pub const fn register_bytes(self) -> u32 {
        match self {
            Self::FLOAT | Self::INTEGER => 16,
            Self::BOOLEAN => 4,
            _ => 0,
        }
    }
}

shader_common::open_enum! {
    /// The shape of a type (`D3DXPARAMETER_CLASS`).
    pub struct Class(u32) {
        SCALAR = 0 => "scalar",
        VECTOR = 1 => "vector",
        /// A register holds a row.
        MATRIX_ROWS = 2 => "matrix_rows",
        /// A register holds a column.
        MATRIX_COLUMNS = 3 => "matrix_columns",
        OBJECT = 4 => "object",
        STRUCT = 5 => "struct",
    }
}

shader_common::open_enum! {
    /// What a type is made of (`D3DXPARAMETER_TYPE`).
    pub struct BaseType(u32) {
        /// Also the type of every struct.
        VOID = 0 => "void",
        BOOL = 1 => "bool",
        INT = 2 => "int",
        FLOAT = 3 => "float",
        STRING = 4 => "string",
        TEXTURE = 5 => "texture",
        TEXTURE_1D = 6 => "texture_1d",
        TEXTURE_2D = 7 => "texture_2d",
        TEXTURE_3D = 8 => "texture_3d",
        TEXTURE_CUBE = 9 => "texture_cube",
        SAMPLER = 10 => "sampler",
        SAMPLER_1D = 11 => "sampler_1d",
        SAMPLER_2D = 12 => "sampler_2d",
        SAMPLER_3D = 13 => "sampler_3d",
        SAMPLER_CUBE = 14 => "sampler_cube",
        PIXEL_SHADER = 15 => "pixel_shader",
        VERTEX_SHADER = 16 => "vertex_shader",
        PIXEL_FRAGMENT = 17 => "pixel_fragment",
        VERTEX_FRAGMENT = 18 => "vertex_fragment",
    }
}

impl BaseType {
    /// Whether it is a sampler of any shape.
    pub fn is_sampler(self) -> bool {
        (Self::SAMPLER..=Self::SAMPLER_CUBE).contains(&self)
    }
}

model! {
    /// A shader's constants and samplers. It prints as the head of fxc's listing.
    #[derive(Default)]
    pub struct ConstantTable {
        /// The compiler.
        pub creator: String,
        /// The profile that was asked for, which can be finer than the version: `ps_2_b`.
        pub target: String,
        /// The version token.
        pub version: u32,
        /// The compiler's `D3DXSHADER` flags.
        pub flags: u32,
        /// The entries, which fxc sorts by name.
        pub constants: Vec<Constant>,
    }

    /// One uniform variable, in one register set.
    pub struct Constant {
        /// Its name. That of an entry point's parameter starts with `$`.
        pub name: String,
        /// The registers that hold it.
        pub set: RegisterSet,
        /// The first of them.
        pub index: u16,
        /// How many of them the code uses, which can be fewer than the type needs.
        pub count: u16,
        /// Its shape.
        pub class: Class,
        /// What it is made of.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub base: BaseType,
        /// Its rows.
        pub rows: u16,
        /// Its columns.
        pub columns: u16,
        /// The length of an array, or 1.
        pub elements: u16,
        /// A struct's members.
        pub members: Vec<Member>,
        /// Its value unless the program sets another.
        pub default: Option<DefaultValue>,
    }

    /// A member of a struct. Each starts a register of its own.
    pub struct Member {
        /// Its name.
        pub name: String,
        /// Its shape.
        pub class: Class,
        /// What it is made of.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub base: BaseType,
        /// Its rows.
        pub rows: u16,
        /// Its columns.
        pub columns: u16,
        /// The length of an array, or 1.
        pub elements: u16,
        /// A struct's members.
        pub members: Vec<Member>,
    }

    /// The value that a constant's source gives it.
    pub enum DefaultValue {
        /// One item for each `c` register.
        Floats(Vec<[Float; 4]>),
        /// For `i` registers, in vectors as it would lie in `c`.
        Integers(Vec<[i32; 4]>),
        /// One item for each `b` register.
        Booleans(Vec<bool>),
    }
}

impl ConstantTable {
    /// The first four bytes of its comment.
    pub const TAG: &'static [u8; 4] = b"CTAB";
}

impl Constant {
    /// Its name and type, as a struct's member has them.
    pub fn declaration(&self) -> Member {
        Member {
            name: self.name.clone(),
            class: self.class,
            base: self.base,
            rows: self.rows,
            columns: self.columns,
            elements: self.elements,
            members: self.members.clone(),
        }
    }
}

impl Member {
    /// How many registers of a set the whole type takes. Only `c` holds vectors: in `b` and `i`, each number has
    /// a register of its own.
    pub fn registers(&self, set: RegisterSet) -> u32 {
        let each = match self.class {
            Class::STRUCT => self
                .members
                .iter()
                .map(|it| it.registers(set))
                .fold(0, u32::saturating_add),
            _ if set != RegisterSet::FLOAT => u32::from(self.rows) * u32::from(self.columns),
            Class::MATRIX_COLUMNS => self.columns.into(),
            _ => self.rows.into(),
        };
        each.saturating_mul(self.elements.max(1).into())
    }

    /// The type in HLSL, without an array's length: `float4x3`, `sampler2D` or `struct`.
    pub fn type_name(&self) -> String {
        type_name(self.class, self.base, self.rows.into(), self.columns.into())
    }
}

const HEADER_BYTES: usize = 28;
const ENTRY_BYTES: usize = 20;
