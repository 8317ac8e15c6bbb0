//! The `key=value` pairs of declarations. One list of fields per type serves printing and parsing.

use std::fmt::{self, Formatter};

use shader_common::{
    BuiltIn, Dimension, DriverValueKind, ImageFormat, Interpolation, MeshTopology, Register, RegisterClass,
    Sampling, ScalarType, SubgroupSize,
};

use crate::ir::{
    AccelerationStructure, Array, Buffer, Capture, ConstantBuffer, Declarations, Denormals, DepthBound,
    Domain, DriverValue, Image, Modes, Numbering, Place, Primitive, Quads, Resource, ResourceId,
    ResourceKind, Sampler, SharedMemory, Spacing, Topology, Varying, Winding, Word,
};

/// What stands after the `=`. It holds no white space.
trait Value: Sized + PartialEq {
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result;
    fn parse(text: &str) -> Option<Self>;
}

macro_rules! values {
    ($parse:expr => $($ty:ty),*) => {$(
        impl Value for $ty {
            fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
                write!(f, "{self}")
            }

            fn parse(text: &str) -> Option<Self> {
                $parse(text)
            }
        }
    )*};
}

values!(|text: &str| text.parse().ok() => u8, u32, bool);
values!(|text: &str| Self::from_name(text).or(text.parse().ok().map(Self)) => ImageFormat);
values!(|text: &str| text.strip_prefix(Self::PREFIX)?.parse().ok().map(Self) => ResourceId);
values!(Self::from_name => Dimension, DriverValueKind, Interpolation, Sampling, ScalarType, Numbering);
values!(Self::from_name => DepthBound, Domain, Primitive, Spacing, Topology, Winding);
values!(Self::from_name => Denormals, MeshTopology, Quads, Word);

impl<T: Value> Value for Option<T> {
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Some(value) => value.print(f),
            None => f.write_str("none"),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        if text == "none" {
            Some(None)
        } else {
            T::parse(text).map(Some)
        }
    }
}

impl Value for [u32; 3] {
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}x{}", self[0], self[1], self[2])
    }

    fn parse(text: &str) -> Option<Self> {
        text.split('x')
            .map(Value::parse)
            .collect::<Option<Vec<u32>>>()?
            .try_into()
            .ok()
    }
}

/// The least, the most, and the preferred one or 0.
impl Value for SubgroupSize {
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
        [self.min, self.max, self.preferred.unwrap_or(0)].print(f)
    }

    fn parse(text: &str) -> Option<Self> {
        let [min, max, preferred] = Value::parse(text)?;
        Some(Self {
            min,
            max,
            preferred: (preferred != 0).then_some(preferred),
        })
    }
}

/// In quotes, with every character that could mean something to a reader written as `\` and six hex digits.
impl Value for String {
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        for c in self.chars() {
            if c.is_ascii_graphic() && !"\"\\;".contains(c) {
                write!(f, "{c}")?
            } else {
                write!(f, "\\{:06x}", c as u32)?
            }
        }
        f.write_str("\"")
    }

    fn parse(text: &str) -> Option<Self> {
        let mut pieces = text.strip_prefix('"')?.strip_suffix('"')?.split('\\');
        let mut name = pieces.next()?.to_owned();
        for piece in pieces {
            let (digits, plain) = piece.split_at_checked(6)?;
            name.push(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?);
            name.push_str(plain);
        }
        Some(name)
    }
}

impl Value for Register {
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.class, self.index)?;
        if self.space == 0 {
            Ok(())
        } else {
            write!(f, ":{}", self.space)
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let (register, space) = text.split_once(':').unwrap_or((text, "0"));
        let (class, index) = register.split_at(register.find(|c: char| c.is_ascii_digit())?);
        Some(Self {
            class: RegisterClass::from_name(class)?,
            index: index.parse().ok()?,
            space: space.parse().ok()?,
        })
    }
}

/// The buffer, the offset and the stride, as in `0:4/16`.
impl Value for Capture {
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}/{}", self.buffer, self.offset, self.stride)
    }

    fn parse(text: &str) -> Option<Self> {
        let (buffer, rest) = text.split_once(':')?;
        let (offset, stride) = rest.split_once('/')?;
        Some(Self {
            buffer: buffer.parse().ok()?,
            offset: offset.parse().ok()?,
            stride: stride.parse().ok()?,
        })
    }
}

impl Value for Place {
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nowhere => f.write_str("nowhere"),
            Self::Location(location) => write!(f, "{location}"),
            Self::BuiltIn(builtin) if builtin.name().is_none() => write!(f, "builtin{builtin}"),
            Self::BuiltIn(builtin) => write!(f, "{builtin}"),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let numbered = || text.strip_prefix("builtin")?.parse().ok().map(BuiltIn);
        match text {
            "nowhere" => Some(Self::Nowhere),
            _ => text
                .parse()
                .ok()
                .map(Self::Location)
                .or(BuiltIn::from_name(text).or_else(numbered).map(Self::BuiltIn)),
        }
    }
}

/// A declaration that is written as attributes.
pub(super) trait Attributes: Sized {
    /// The declaration that has no attribute written.
    fn blank() -> Self;
    /// Writes, each after a space, the attributes that differ from those of [`Attributes::blank`].
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result;
    /// `None` if there is no such key, or the value does not suit it.
    fn set(&mut self, key: &str, value: &str) -> Option<()>;
}

macro_rules! attributes {
    ($($ty:ty = $blank:expr, [$($field:ident)*] $(and $nested:ident)?;)*) => {$(
        impl Attributes for $ty {
            fn blank() -> Self {
                $blank
            }

            fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
                let blank = Self::blank();
                $(if self.$field != blank.$field {
                    f.write_str(concat!(" ", stringify!($field), "="))?;
                    self.$field.print(f)?;
                })*
                $(self.$nested.print(f)?;)?
                Ok(())
            }

            fn set(&mut self, key: &str, value: &str) -> Option<()> {
                $(if key == stringify!($field) {
                    return Value::parse(value).map(|value| self.$field = value);
                })*
                None $(.or_else(|| self.$nested.set(key, value)))?
            }
        }
    )*};
}

attributes! {
    Declarations = Self::new(shader_common::Stage::Vertex), [temps value_temps numbering] and modes;
    Modes = Self::default(), [workgroup_size early_tests post_depth_coverage depth_bound primitive topology
        invocations input_vertices output_vertices domain spacing winding point_mode output_primitives mesh_topology payload_bytes
        quads denormals subgroup_size];
    Varying = Self::new(Place::Nowhere, ScalarType::F32, 4), [place component components element scalar
        per_vertex patch per_primitive stream interpolation sampling invariant semantic semantic_index register whole capture];
    Resource = Self::new(Register::new(RegisterClass::Driver, 0), ResourceKind::Sampler(Sampler::blank())),
        [register count coherent volatile aliased twin_of alias_of name] and kind;
    ConstantBuffer = Self::default(), [rows];
    Buffer = Self::default(), [stride word];
    Image = Self::new(Dimension::D2, ScalarType::F32), [dimension arrayed multisampled scalar format channels];
    Sampler = Self::default(), [comparison];
    Array = Self { length: 0, components: 4, table: None }, [length components];
    SharedMemory = Self::default(), [bytes stride word payload];
    DriverValue = Self { kind: DriverValueKind::BaseVertex, slots: 1 }, [kind slots];
}

impl Attributes for AccelerationStructure {
    fn blank() -> Self {
        Self
    }

    fn print(&self, _: &mut Formatter<'_>) -> fmt::Result {
        Ok(())
    }

    fn set(&mut self, _: &str, _: &str) -> Option<()> {
        None
    }
}

macro_rules! resource_kinds {
    ($($variant:ident = $keyword:literal,)*) => {
        impl ResourceKind {
            pub(super) fn keyword(&self) -> &'static str {
                match self { $(Self::$variant(_) => $keyword,)* }
            }

            pub(super) fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword { $($keyword => Some(Self::$variant($variant::blank())),)* _ => None }
            }

            fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
                match self { $(Self::$variant(inner) => inner.print(f),)* }
            }

            fn set(&mut self, key: &str, value: &str) -> Option<()> {
                match self { $(Self::$variant(inner) => inner.set(key, value),)* }
            }
        }
    };
}

resource_kinds! {
    ConstantBuffer = "constant_buffer",
    Buffer = "buffer",
    Image = "image",
    Sampler = "sampler",
    AccelerationStructure = "acceleration_structure",
}
