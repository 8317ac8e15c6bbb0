//! A root signature as a flat list of the registers that it binds.

use std::fmt;

use shader_common::{Register, RegisterClass, Visibility};

use super::{Payload, RootSignature, model::unless_max};

/// A place in a root signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Site {
    /// The root flags.
    Flags,
    /// The parameter with this index.
    Parameter(usize),
    /// A range of a descriptor table.
    Range {
        /// The table's index among the parameters.
        parameter: usize,
        /// The range's index in the table.
        range: usize,
    },
    /// The static sampler with this index.
    StaticSampler(usize),
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flags => f.write_str("the root flags"),
            Self::Parameter(index) => write!(f, "parameter {index}"),
            Self::Range { parameter, range } => write!(f, "range {range} of parameter {parameter}"),
            Self::StaticSampler(index) => write!(f, "static sampler {index}"),
        }
    }
}

/// The registers that one set of constants, root descriptor, range or static sampler binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Where it is declared.
    pub site: Site,
    /// The first register.
    pub register: Register,
    /// How many registers; `None` if unbounded.
    pub count: Option<u32>,
    /// The stages that see it.
    pub visibility: Visibility,
}

impl Entry {
    /// One past the last register's number.
    pub fn end(&self) -> u64 {
        self.count
            .map_or(1 << 32, |count| u64::from(self.register.index) + u64::from(count))
    }

    /// Orders entries so that those which can meet are neighbours.
    pub(super) fn sort_key(register: Register) -> (RegisterClass, u32, u32) {
        (register.class, register.space, register.index)
    }

    /// Whether the register has this entry's class and space.
    pub(super) fn is_beside(&self, register: Register) -> bool {
        (self.register.class, self.register.space) == (register.class, register.space)
    }
}

/// Prints `t0`, `t0 to t3`, or `t0 and up`, and the space if it is not 0.
pub(super) struct Registers(pub(super) Register, pub(super) Option<u32>);

impl fmt::Display for Registers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Register { class, index, space } = self.0;
        write!(f, "{class}{index}")?;
        match self.1 {
            Some(0 | 1) => {}
            Some(count) => write!(f, " to {class}{}", u64::from(index) + u64::from(count) - 1)?,
            None => f.write_str(" and up")?,
        }
        if space == 0 {
            Ok(())
        } else {
            write!(f, ", space{space}")
        }
    }
}

impl RootSignature {
    /// Every entry in order: the parameters, a table range by range, and then the static samplers.
    /// A range of unknown type binds nothing and is left out.
    pub fn entries(&self) -> impl Iterator<Item = Entry> + '_ {
        let parameters = self
            .parameters
            .iter()
            .enumerate()
            .flat_map(|(parameter, declared)| {
                let visibility = declared.visibility;
                let single = match &declared.payload {
                    Payload::Table(_) => None,
                    Payload::Constants(it) => Some((RegisterClass::ConstantBuffer, it.register, it.space)),
                    Payload::Cbv(it) => Some((RegisterClass::ConstantBuffer, it.register, it.space)),
                    Payload::Srv(it) => Some((RegisterClass::ShaderResource, it.register, it.space)),
                    Payload::Uav(it) => Some((RegisterClass::UnorderedAccess, it.register, it.space)),
                };
                let single = single.map(|(class, index, space)| Entry {
                    site: Site::Parameter(parameter),
                    register: Register { class, index, space },
                    count: Some(1),
                    visibility,
                });
                let ranges = declared
                    .table()
                    .unwrap_or_default()
                    .iter()
                    .enumerate()
                    .filter_map(move |(range, it)| {
                        Some(Entry {
                            site: Site::Range { parameter, range },
                            register: Register {
                                class: it.range_type.register_class()?,
                                index: it.register,
                                space: it.space,
                            },
                            count: it.count.and_then(unless_max),
                            visibility,
                        })
                    });
                single.into_iter().chain(ranges)
            });
        parameters.chain(
            self.static_samplers
                .iter()
                .enumerate()
                .map(|(index, sampler)| Entry {
                    site: Site::StaticSampler(index),
                    register: Register {
                        class: RegisterClass::Sampler,
                        index: sampler.register,
                        space: sampler.space,
                    },
                    count: Some(1),
                    visibility: sampler.visibility,
                }),
        )
    }
}
