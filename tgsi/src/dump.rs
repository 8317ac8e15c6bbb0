//! The serialised form of programs. Users keep these files, so their shape is a promise, apart from the
//! model's.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use shader_common::Location;

use crate::{
    Declaration, Dst, Immediate, ImmediateType, Instruction, Item, Operation, Processor, Program, Property,
    Shader, Src, TextureOffset, token::Verbatim,
};

/// A whole shader as a file that people can edit, in JSON or any other serde format.
///
/// It holds all that its tokens held, so [`Shader::to_bytes`] gives those again. Reading a dump of another
/// version or format fails with a message that says so.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dump {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    format: Format,
    /// The shader.
    pub shader: Shader,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Format {
    Tgsi,
}

impl Dump {
    /// The value of the key `version`.
    pub const VERSION: u32 = 1;

    /// The dump of a shader. Its key `format` is `tgsi`.
    pub const fn new(shader: Shader) -> Self {
        Self {
            version: Self::VERSION,
            format: Format::Tgsi,
            shader,
        }
    }
}

fn known_version<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    match u32::deserialize(from)? {
        Dump::VERSION => Ok(Dump::VERSION),
        other => Err(D::Error::custom(format_args!(
            "this dump has version {other}; only version {} can be read",
            Dump::VERSION
        ))),
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Program", deny_unknown_fields)]
struct ProgramModel<'a> {
    processor: Processor,
    items: Vec<ItemModel<'a>>,
    #[serde(default)]
    verbatim: Cow<'a, Verbatim>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Item", rename_all = "snake_case", deny_unknown_fields)]
enum ItemModel<'a> {
    Declaration(Declaration),
    Immediate(Immediate),
    Property(Property),
    Instruction {
        op: Operation,
        #[serde(default)]
        dst: Cow<'a, [Dst]>,
        #[serde(default)]
        src: Cow<'a, [Src]>,
        #[serde(default)]
        offsets: Cow<'a, [TextureOffset]>,
    },
}

impl Serialize for Program {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let items = self.items().map(|(item, _)| match item {
            Item::Declaration(item) => ItemModel::Declaration(item),
            Item::Immediate(item) => ItemModel::Immediate(item),
            Item::Property(item) => ItemModel::Property(item),
            Item::Instruction(Instruction {
                op,
                dst,
                src,
                offsets,
            }) => ItemModel::Instruction {
                op,
                dst: dst.into(),
                src: src.into(),
                offsets: offsets.into(),
            },
        });
        ProgramModel {
            processor: self.processor,
            items: items.collect(),
            verbatim: Cow::Borrowed(&self.verbatim),
        }
        .serialize(to)
    }
}

impl<'de> Deserialize<'de> for Program {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let model = ProgramModel::deserialize(from)?;
        let mut program = Self::new(model.processor);
        for item in &model.items {
            let item = match item {
                ItemModel::Declaration(item) => Item::Declaration(*item),
                ItemModel::Immediate(item) => Item::Immediate(*item),
                ItemModel::Property(item) => Item::Property(*item),
                ItemModel::Instruction {
                    op,
                    dst,
                    src,
                    offsets,
                } => Item::Instruction(Instruction {
                    op: *op,
                    dst,
                    src,
                    offsets,
                }),
            };
            program.push(item, Location::Unknown);
        }
        program.verbatim = model.verbatim.into_owned();
        Ok(program)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Immediate", deny_unknown_fields)]
struct ImmediateModel<'a> {
    #[serde(rename = "type")]
    kind: ImmediateType,
    words: Cow<'a, [u32]>,
}

impl Serialize for Immediate {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        ImmediateModel {
            kind: self.kind(),
            words: self.words().into(),
        }
        .serialize(to)
    }
}

impl<'de> Deserialize<'de> for Immediate {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let model = ImmediateModel::deserialize(from)?;
        Self::new(model.kind, &model.words).map_err(D::Error::custom)
    }
}
