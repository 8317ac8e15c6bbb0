//! The layout of an effect file, with nothing resolved.
//!
//! It is a magic word, a pool of names, types and values, the records that point into the pool, and the blobs:
//! objects, which are parameters' strings and shaders, then resources, which are states' values.

use nom::Parser;

use crate::{
    ErrorKind, Result,
    bytes::{Parsed, Region, repeated, words},
};

pub(crate) const MAGIC: u32 = 0xfeff_0901;
/// XNA 4 puts this word, and the offset of the effect, in front.
pub(crate) const XNA_MAGIC: u32 = 0xbcf0_0bcf;

/// The offsets of a type and of a value in the pool.
pub(crate) type Typed = [u32; 2];

model! {
    pub(crate) struct Records {
        pub parameters: Vec<ParameterRecord>,
        pub techniques: Vec<TechniqueRecord>,
        /// A count that loaders ignore.
        pub reserved: u32,
        pub object_ids: u32,
    }

    pub(crate) struct ParameterRecord {
        pub typed: Typed,
        pub flags: u32,
        pub annotations: Vec<Typed>,
    }

    pub(crate) struct TechniqueRecord {
        pub name: u32,
        pub annotations: Vec<Typed>,
        pub passes: Vec<PassRecord>,
    }

    pub(crate) struct PassRecord {
        pub name: u32,
        pub annotations: Vec<Typed>,
        pub states: Vec<StateRecord>,
    }

    pub(crate) struct StateRecord {
        pub kind: u32,
        pub index: u32,
        pub typed: Typed,
    }

    /// The state that a resource gives a value.
    #[derive(Copy)]
    pub(crate) struct Target {
        /// All ones for a sampler parameter.
        pub technique: u32,
        pub pass_or_parameter: u32,
        pub element: u32,
        pub state: u32,
        pub usage: u32,
    }
}

pub(crate) fn state_record(input: &[u8]) -> Parsed<'_, StateRecord> {
    let record = |[kind, index, type_offset, value]: [u32; 4]| StateRecord {
        kind,
        index,
        typed: [type_offset, value],
    };
    words.map(record).parse(input)
}

fn parameter(input: &[u8]) -> Parsed<'_, ParameterRecord> {
    let (rest, (typed, [flags, count])) = (words, words).parse(input)?;
    let (rest, annotations) = repeated(count, words)(rest)?;
    Ok((
        rest,
        ParameterRecord {
            typed,
            flags,
            annotations,
        },
    ))
}

fn pass(input: &[u8]) -> Parsed<'_, PassRecord> {
    let (rest, [name, annotations, states]) = words(input)?;
    let (rest, (annotations, states)) =
        (repeated(annotations, words), repeated(states, state_record)).parse(rest)?;
    Ok((
        rest,
        PassRecord {
            name,
            annotations,
            states,
        },
    ))
}

fn technique(input: &[u8]) -> Parsed<'_, TechniqueRecord> {
    let (rest, [name, annotations, passes]) = words(input)?;
    let (rest, (annotations, passes)) = (repeated(annotations, words), repeated(passes, pass)).parse(rest)?;
    Ok((
        rest,
        TechniqueRecord {
            name,
            annotations,
            passes,
        },
    ))
}

impl Records {
    fn read(rest: &mut Region<'_>) -> Result<Self> {
        let [parameters, techniques, reserved, object_ids] = rest.parse("the effect's counts", words)?;
        Ok(Self {
            parameters: (0..parameters)
                .map(|_| rest.parse("a parameter", parameter))
                .collect::<Result<_>>()?,
            techniques: (0..techniques)
                .map(|_| rest.parse("a technique", technique))
                .collect::<Result<_>>()?,
            reserved,
            object_ids,
        })
    }

    #[cfg(feature = "serde")]
    pub fn to_words(&self) -> Vec<u32> {
        let mut words = vec![
            self.parameters.len() as u32,
            self.techniques.len() as u32,
            self.reserved,
            self.object_ids,
        ];
        for parameter in &self.parameters {
            words.extend(parameter.typed);
            words.extend([parameter.flags, parameter.annotations.len() as u32]);
            words.extend(parameter.annotations.as_flattened());
        }
        for technique in &self.techniques {
            words.extend([
                technique.name,
                technique.annotations.len() as u32,
                technique.passes.len() as u32,
            ]);
            words.extend(technique.annotations.as_flattened());
            for pass in &technique.passes {
                words.extend([pass.name, pass.annotations.len() as u32, pass.states.len() as u32]);
                words.extend(pass.annotations.as_flattened());
                words.extend(
                    pass.states
                        .iter()
                        .flat_map(|it| [it.kind, it.index, it.typed[0], it.typed[1]]),
                );
            }
        }
        words
    }
}

/// A length, that many bytes, and padding to a whole word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blob<'a> {
    pub data: Region<'a>,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only dumps keep it"))]
    pub padding: &'a [u8],
}

impl<'a> Blob<'a> {
    pub fn read(rest: &mut Region<'a>, what: &'static str) -> Result<Self> {
        let length = rest.word(what)? as usize;
        let data = rest.take(what, length)?;
        let padding = rest.take(what, length.wrapping_neg() % 4)?.bytes;
        Ok(Self { data, padding })
    }
}

#[derive(Debug)]
#[cfg_attr(
    not(feature = "serde"),
    expect(dead_code, reason = "only dumps keep the header and the trailing bytes")
)]
pub(crate) struct EffectFile<'a> {
    /// XNA's header, or nothing.
    pub header: &'a [u8],
    pub pool: Region<'a>,
    pub records: Records,
    /// Each with its id.
    pub objects: Vec<(u32, Blob<'a>)>,
    pub resources: Vec<(Target, Blob<'a>)>,
    pub trailing: &'a [u8],
}

impl<'a> EffectFile<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        const WHAT: &str = "the effect's header";
        let mut rest = Region::whole(bytes);
        let header = match { rest }.parse(WHAT, words)? {
            [XNA_MAGIC, offset] => rest.take(WHAT, offset as usize)?.bytes,
            _ => &[],
        };
        let start = rest;
        let [magic, pool_size] = rest.parse(WHAT, words)?;
        if magic != MAGIC {
            return Err(start.error(ErrorKind::unknown("effect version", magic)));
        }
        let pool = rest.take("the effect's pool", pool_size as usize)?;
        let records = Records::read(&mut rest)?;

        let [objects, resources] = rest.parse("the counts of objects and resources", words)?;
        let mut object = || Ok((rest.word("an object")?, Blob::read(&mut rest, "an object")?));
        let objects = (0..objects).map(|_| object()).collect::<Result<_>>()?;
        let mut resource = || {
            let [technique, pass_or_parameter, element, state, usage] = rest.parse("a resource", words)?;
            let target = Target {
                technique,
                pass_or_parameter,
                element,
                state,
                usage,
            };
            Ok((target, Blob::read(&mut rest, "a resource")?))
        };
        let resources = (0..resources).map(|_| resource()).collect::<Result<_>>()?;
        Ok(Self {
            header,
            pool,
            records,
            objects,
            resources,
            trailing: rest.bytes,
        })
    }
}
