//! Shaders and effects as files that people edit. Users keep these, so their shape is a promise.

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use shader_common::Limits;

use crate::{
    Assembly, Effect, ErrorKind, Float, Form, Item, Program, Result, Shader,
    effect::{
        MAGIC, Value,
        file::{Blob, EffectFile, Records, Target},
    },
    recognize,
    text::{write_comment_line, write_words_line},
};

/// A whole shader or effect, for JSON or any other serde format. [`Dump::to_bytes`] gives its bytes again.
///
/// Code is lines of assembly. Of an effect, the shaders and the parameters' default numbers can be edited.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dump {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    format: Format,
    content: Content,
}

model! {
    enum Format {
        D3d9,
        D3d9Effect,
    }

    enum Content {
        Shader(ShaderDump),
        Effect(EffectDump),
    }

    struct ShaderDump {
        /// The version, then a line for each instruction and comment.
        code: Vec<String>,
        #[serde(default, with = "hex")]
        trailing: Vec<u8>,
    }

    struct EffectDump {
        #[serde(with = "hex")]
        header: Vec<u8>,
        /// The records hold offsets into the pool, so no edit may change its size.
        pool_size: u32,
        pool: Vec<Piece>,
        records: Records,
        objects: Vec<Object>,
        resources: Vec<Resource>,
        #[serde(with = "hex")]
        trailing: Vec<u8>,
    }

    enum Piece {
        Bytes(#[serde(with = "hex")] Vec<u8>),
        Floats { parameter: String, values: Vec<Float> },
        Integers { parameter: String, values: Vec<i32> },
    }

    struct Object {
        id: u32,
        data: Data,
    }

    struct Resource {
        target: Target,
        data: Data,
    }

    enum Data {
        Shader(ShaderDump),
        Bytes {
            #[serde(with = "hex")]
            bytes: Vec<u8>,
            #[serde(with = "hex")]
            padding: Vec<u8>,
        },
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

impl Dump {
    /// The value of the key `version`.
    pub const VERSION: u32 = 1;

    /// The dump of a shader, an effect or assembly text. Its key `format` is `d3d9` or `d3d9_effect`.
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Self> {
        let (format, content) = match recognize(bytes) {
            Some(Form::Effect) => (
                Format::D3d9Effect,
                Content::Effect(EffectDump::read(bytes, limits)?),
            ),
            Some(Form::Text) => return Self::read(Assembly::parse(bytes, limits)?.bytes(), limits),
            Some(Form::Shader) | None => (Format::D3d9, Content::Shader(ShaderDump::read(bytes, limits)?)),
        };
        Ok(Self {
            version: Self::VERSION,
            format,
            content,
        })
    }

    /// The shader or the effect. The line in an error counts the items of a shader's `code`.
    pub fn to_bytes(&self, limits: &Limits) -> Result<Vec<u8>> {
        match &self.content {
            Content::Shader(shader) => shader.to_bytes(limits),
            Content::Effect(effect) => effect.to_bytes(limits),
        }
    }
}

impl ShaderDump {
    fn read(bytes: &[u8], limits: &Limits) -> Result<Self> {
        let Program {
            version,
            items,
            trailing,
        } = Program::read(bytes, limits)?;
        let line = |item: &Item| {
            let line = std::fmt::from_fn(|f| match item {
                Item::Instruction(instruction) => write!(f, "{}", instruction.display(version)),
                Item::Comment(data) => write_comment_line(f, data),
                Item::Words(words) => write_words_line(f, words.iter().copied()),
            });
            line.to_string()
        };
        let code = std::iter::once(version.to_string())
            .chain(items.iter().map(line))
            .collect();
        Ok(Self { code, trailing })
    }

    fn to_bytes(&self, limits: &Limits) -> Result<Vec<u8>> {
        let mut bytes = Assembly::parse(self.code.join("\n").as_bytes(), limits)?.into_bytes();
        bytes.extend(&self.trailing);
        Ok(bytes)
    }
}

fn push_words(bytes: &mut Vec<u8>, words: impl IntoIterator<Item = u32>) {
    bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));
}

impl Data {
    fn read(Blob { data, padding }: Blob<'_>, limits: &Limits) -> Self {
        let is_shader = padding.is_empty() && Shader::new(data.bytes).is_ok();
        match is_shader.then(|| ShaderDump::read(data.bytes, limits)) {
            Some(Ok(shader)) => Self::Shader(shader),
            _ => Self::Bytes {
                bytes: data.bytes.to_vec(),
                padding: padding.to_vec(),
            },
        }
    }

    fn write(&self, out: &mut Vec<u8>, limits: &Limits) -> Result<()> {
        let (bytes, padding) = match self {
            Self::Shader(shader) => (&shader.to_bytes(limits)?, &[][..]),
            Self::Bytes { bytes, padding } => (bytes, &padding[..]),
        };
        push_words(out, [bytes.len() as u32]);
        out.extend(bytes);
        out.extend(padding.iter().chain(&[0; 3]).take(bytes.len().wrapping_neg() % 4));
        Ok(())
    }
}

/// Cuts the pool at the default values of the parameters that are numbers.
fn pieces(file: &EffectFile<'_>, effect: &Effect<'_>) -> Vec<Piece> {
    let offsets = file
        .records
        .parameters
        .iter()
        .map(|record| record.typed[1] as usize);
    let mut parameters: Vec<_> = offsets.zip(&effect.parameters).collect();
    parameters.sort_by_key(|&(offset, _)| offset);

    let pool = file.pool.bytes;
    let mut pieces = Vec::new();
    let mut done = 0;
    for (offset, declared) in parameters {
        let count = match &declared.value {
            Value::Floats(values) => values.len(),
            Value::Integers(values) => values.len(),
            Value::Booleans(values) => values.len(),
            _ => continue,
        };
        let (Some(before), Some(value)) = (pool.get(done..offset), pool.get(offset..offset + 4 * count))
        else {
            continue;
        };
        let words = value.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let parameter = declared.name.clone().unwrap_or_default();
        pieces.push(Piece::Bytes(before.to_vec()));
        pieces.push(match declared.value {
            Value::Floats(_) => Piece::Floats {
                parameter,
                values: words.map(Float).collect(),
            },
            _ => Piece::Integers {
                parameter,
                values: words.map(u32::cast_signed).collect(),
            },
        });
        done = offset + value.len();
    }
    pieces.push(Piece::Bytes(pool[done..].to_vec()));
    pieces
}

impl EffectDump {
    fn read(bytes: &[u8], limits: &Limits) -> Result<Self> {
        let effect = Effect::read(bytes, limits)?;
        let file = EffectFile::read(bytes)?;
        let object = |&(id, blob)| Object {
            id,
            data: Data::read(blob, limits),
        };
        let resource = |&(target, blob)| Resource {
            target,
            data: Data::read(blob, limits),
        };
        Ok(Self {
            header: file.header.to_vec(),
            pool_size: file.pool.bytes.len() as u32,
            pool: pieces(&file, &effect),
            objects: file.objects.iter().map(object).collect(),
            resources: file.resources.iter().map(resource).collect(),
            records: file.records,
            trailing: file.trailing.to_vec(),
        })
    }

    fn to_bytes(&self, limits: &Limits) -> Result<Vec<u8>> {
        let mut out = self.header.clone();
        push_words(&mut out, [MAGIC, self.pool_size]);
        let pool_start = out.len();
        for piece in &self.pool {
            match piece {
                Piece::Bytes(bytes) => out.extend(bytes),
                Piece::Floats { values, .. } => push_words(&mut out, values.iter().map(|value| value.0)),
                Piece::Integers { values, .. } => {
                    push_words(&mut out, values.iter().map(|it| it.cast_unsigned()))
                }
            }
        }
        if out.len() - pool_start != self.pool_size as usize {
            return Err(ErrorKind::Malformed(
                "the pool's size has changed: a value must keep its count of numbers",
            )
            .into());
        }

        push_words(&mut out, self.records.to_words());
        push_words(&mut out, [self.objects.len() as u32, self.resources.len() as u32]);
        for Object { id, data } in &self.objects {
            push_words(&mut out, [*id]);
            data.write(&mut out, limits)?;
        }
        for Resource { target, data } in &self.resources {
            let Target {
                technique,
                pass_or_parameter,
                element,
                state,
                usage,
            } = *target;
            push_words(&mut out, [technique, pass_or_parameter, element, state, usage]);
            data.write(&mut out, limits)?;
        }
        out.extend(&self.trailing);
        Ok(out)
    }
}
