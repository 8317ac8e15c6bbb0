//! The `RTS0` part.
//!
//! Six words (version, parameter count and offset, sampler count and offset, flags), then whatever
//! the offsets point at. The writer keeps Microsoft's order: every parameter's header, each payload
//! with a table's ranges straight after it, and the samplers last.

use std::collections::HashMap;

use shader_common::{Limit, Limits, Visibility};

use super::{
    DescriptorFlags, DescriptorRange, ParameterType, Payload, RangeType, RootConstants, RootDescriptor,
    RootFlags, RootSignature, Site, StaticSampler, Version, model::unless_max,
};
use crate::{
    ContainerBuf, ErrorKind, Part, Result, Tag,
    bytes::{Writer, padded_words, words},
};

const HEADER_SIZE: u32 = 24;
const FLAGS_OFFSET: usize = 20;
const PARAMETER_SIZE: usize = 12;

impl Version {
    const fn has_descriptor_flags(self) -> bool {
        !matches!(self, Self::V1_0)
    }

    const fn descriptor_words(self) -> usize {
        2 + self.has_descriptor_flags() as usize
    }

    const fn range_words(self) -> usize {
        5 + self.has_descriptor_flags() as usize
    }

    const fn sampler_words(self) -> usize {
        13 + matches!(self, Self::V1_2) as usize
    }
}

struct Reader<'a> {
    part: Part<'a>,
    version: Version,
    limits: &'a Limits,
    /// The place of each site in the file. Tables can share ranges, so its size is what the limit counts.
    offsets: HashMap<Site, usize>,
}

/// A root signature, and the byte of the file at which each of its sites lies.
pub(super) fn read(part: Part<'_>, limits: &Limits) -> Result<(RootSignature, HashMap<Site, usize>)> {
    let [
        version,
        parameter_count,
        parameters,
        sampler_count,
        samplers,
        flags,
    ] = part.read(0, "the header", words)?;
    let known = version
        .checked_sub(1)
        .and_then(|index| Version::ALL.get(index as usize));
    let version = *known.ok_or_else(|| part.bad_value(0, "the version", version))?;
    let mut signature = RootSignature {
        version,
        flags: RootFlags::from_bits_retain(flags),
        ..Default::default()
    };
    let mut reader = Reader {
        part,
        version,
        limits,
        offsets: HashMap::new(),
    };

    let table = reader.records(
        parameters,
        parameter_count,
        PARAMETER_SIZE,
        "the parameter table",
        Site::Parameter,
    )?;
    for (index, record) in table.enumerate() {
        let [code, visibility, payload] = padded_words(record);
        let at = parameters as usize + index * PARAMETER_SIZE;
        let known = ParameterType::ALL.get(code as usize);
        let parameter_type = *known.ok_or_else(|| part.bad_value(at, "a parameter's type", code))?;
        signature.push(
            reader.payload(index, parameter_type, payload as usize)?,
            Visibility(visibility),
        );
    }
    let stride = 4 * version.sampler_words();
    let table = reader.records(
        samplers,
        sampler_count,
        stride,
        "the sampler table",
        Site::StaticSampler,
    )?;
    signature.static_samplers = table
        .map(|record| StaticSampler::from_words(padded_words(record)))
        .collect();
    reader.offsets.insert(Site::Flags, part.offset + FLAGS_OFFSET);
    Ok((signature, reader.offsets))
}

impl<'a> Reader<'a> {
    fn records(
        &mut self,
        at: u32,
        count: u32,
        stride: usize,
        what: &'static str,
        site: impl Fn(usize) -> Site,
    ) -> Result<std::slice::ChunksExact<'a, u8>> {
        let records = self
            .part
            .table(at as usize, count, stride, what)?
            .chunks_exact(stride);
        let allowed = self
            .limits
            .check(Limit::Resources, self.offsets.len() + records.len());
        allowed.map_err(|limit| self.part.error(at as usize, ErrorKind::Limit(limit)))?;
        let start = self.part.offset.saturating_add(at as usize);
        self.offsets
            .extend((0..records.len()).map(|index| (site(index), start + index * stride)));
        Ok(records)
    }

    fn payload(&mut self, parameter: usize, parameter_type: ParameterType, at: usize) -> Result<Payload> {
        let descriptor = || {
            let record = self
                .part
                .table(at, 1, 4 * self.version.descriptor_words(), "a root descriptor")?;
            let [register, space, flags] = padded_words(record);
            Ok(RootDescriptor {
                register,
                space,
                flags: DescriptorFlags::from_bits_retain(flags),
            })
        };
        match parameter_type {
            ParameterType::Cbv => descriptor().map(Payload::Cbv),
            ParameterType::Srv => descriptor().map(Payload::Srv),
            ParameterType::Uav => descriptor().map(Payload::Uav),
            ParameterType::Constants => {
                let [register, space, count] = self.part.read(at, "a set of root constants", words)?;
                Ok(Payload::Constants(RootConstants {
                    register,
                    space,
                    count,
                }))
            }
            ParameterType::Table => {
                let [count, ranges] = self.part.read(at, "a descriptor table", words)?;
                let (version, site) = (self.version, |range| Site::Range { parameter, range });
                let ranges =
                    self.records(ranges, count, 4 * version.range_words(), "a table's ranges", site)?;
                Ok(Payload::Table(
                    ranges.map(|record| range(record, version)).collect(),
                ))
            }
        }
    }
}

fn range(record: &[u8], version: Version) -> DescriptorRange {
    let [range_type, count, register, space, fifth, sixth] = padded_words(record);
    let (flags, offset) = if version.has_descriptor_flags() {
        (fifth, sixth)
    } else {
        (0, fifth)
    };
    DescriptorRange {
        range_type: RangeType(range_type),
        register,
        space,
        count: unless_max(count),
        offset: unless_max(offset),
        flags: DescriptorFlags::from_bits_retain(flags),
    }
}

impl RootSignature {
    /// Reads an `RTS0` part, without judging it. [`load`](Self::load) takes every other form too.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        read(part, &Limits::DEFAULT).map(|(signature, _)| signature)
    }

    /// The `RTS0` data, byte for byte as Microsoft's compilers write it.
    ///
    /// This fails if a flag is set that the version has no room for; it does not otherwise validate.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Writer::new(Tag::RTS0);
        if let Some((site, needed)) = self.too_new().next() {
            return Err(out.refuse(format!("{site} has flags, which need version {needed}")));
        }
        let (parameter_count, sampler_count) =
            (self.parameters.len() as u32, self.static_samplers.len() as u32);
        out.reserve(1, HEADER_SIZE as usize);
        let table = out.reserve(self.parameters.len(), PARAMETER_SIZE);
        for (index, parameter) in self.parameters.iter().enumerate() {
            let header = [
                parameter.parameter_type() as u32,
                parameter.visibility.0,
                out.position(),
            ];
            out.patch(table + index * PARAMETER_SIZE, &header);
            write_payload(&mut out, &parameter.payload, self.version);
        }
        let version = self.version as u32 + 1;
        out.patch(
            0,
            &[
                version,
                parameter_count,
                HEADER_SIZE,
                sampler_count,
                out.position(),
                self.flags.bits(),
            ],
        );
        for sampler in &self.static_samplers {
            out.words(&sampler.to_words()[..self.version.sampler_words()]);
        }
        out.finish()
    }

    /// A container with the one part `RTS0`: what `D3D12SerializeVersionedRootSignature` gives.
    pub fn to_container(&self) -> Result<Vec<u8>> {
        ContainerBuf::new().set(Tag::RTS0, self.to_bytes()?).to_bytes()
    }

    /// The sites whose flags the version cannot hold, each with the version that can.
    pub(super) fn too_new(&self) -> impl Iterator<Item = (Site, Version)> + '_ {
        let parameters = self.parameters.iter().enumerate().filter(|(_, parameter)| {
            let ranges = parameter
                .table()
                .unwrap_or_default()
                .iter()
                .map(|range| range.flags);
            ranges
                .chain(parameter.descriptor().map(|it| it.flags))
                .any(|flags| !flags.is_empty())
        });
        let samplers = self
            .static_samplers
            .iter()
            .enumerate()
            .filter(|(_, sampler)| !sampler.flags.is_empty());
        parameters
            .map(|(index, _)| (Site::Parameter(index), Version::V1_1))
            .chain(samplers.map(|(index, _)| (Site::StaticSampler(index), Version::V1_2)))
            .filter(|&(_, needed)| needed > self.version)
    }
}

fn write_payload(out: &mut Writer<'_>, payload: &Payload, version: Version) {
    match payload {
        Payload::Constants(it) => out.words(&[it.register, it.space, it.count]),
        Payload::Cbv(it) | Payload::Srv(it) | Payload::Uav(it) => {
            out.words(&[it.register, it.space, it.flags.bits()][..version.descriptor_words()]);
        }
        Payload::Table(ranges) => {
            out.words(&[ranges.len() as u32, out.position().wrapping_add(8)]);
            for range in ranges {
                out.words(&[
                    range.range_type.0,
                    range.count.unwrap_or(u32::MAX),
                    range.register,
                    range.space,
                ]);
                if version.has_descriptor_flags() {
                    out.words(&[range.flags.bits()]);
                }
                out.words(&[range.offset.unwrap_or(u32::MAX)]);
            }
        }
    }
}
