//! Reading `RDAT`.

use std::collections::HashMap;

use super::{
    BASIC_FUNCTION_WORDS, FULL_FUNCTION_WORDS, Function, FunctionExtension, FunctionFlags, HitGroupType,
    NONE, Node, Rdat, Resource, ResourceFlags, Section, Subobject, SubobjectValue, VERSION, subobject_kind,
};
use crate::{
    Part, Result,
    bytes::{Budget, all_words, halves, padded_words, words},
    parts::{
        features::Features,
        program::{ProgramVersion, ShaderKind},
        psv::ResourceKind,
    },
    rootsig::RangeType,
};

/// A table starts with its count of records and their size.
const TABLE_HEADER_SIZE: usize = 8;

pub(super) struct Reader<'a> {
    part: Part<'a>,
    sections: HashMap<Section, Part<'a>>,
    budget: Budget<'a>,
    pub(super) has_newer_fields: bool,
}

impl Rdat {
    /// Reads the part.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        let mut reader = Reader::new(part)?;
        Ok(Self {
            resources: reader.each(Section::Resources, Reader::resource)?,
            functions: reader.each(Section::Functions, Reader::function)?,
            subobjects: reader.each(Section::Subobjects, Reader::subobject)?,
            has_newer_fields: reader.has_newer_fields,
        })
    }
}

impl<'a> Reader<'a> {
    fn new(part: Part<'a>) -> Result<Self> {
        let [version, count] = part.read(0, "the header", words)?;
        if version < VERSION {
            return Err(part.bad_value(0, "the version", version));
        }
        let mut reader = Self {
            part,
            sections: HashMap::new(),
            budget: Budget::new(part),
            has_newer_fields: version > VERSION,
        };
        for offset in all_words(part.table(8, count, 4, "the section table")?) {
            let [number, size] = part.read(offset as usize, "a section", words)?;
            let data = part.section(offset as usize + 8, size, "a section")?;
            let known = Section::ALL.into_iter().find(|&section| section as u32 == number);
            reader.has_newer_fields |=
                known.is_none_or(|section| reader.sections.insert(section, data).is_some());
        }
        Ok(reader)
    }

    /// A section that is not there is empty.
    fn section(&self, section: Section) -> Part<'a> {
        self.sections.get(&section).copied().unwrap_or(Part {
            data: &[],
            ..self.part
        })
    }

    fn table(&self, section: Section) -> Result<std::slice::ChunksExact<'a, u8>> {
        let table = self.section(section);
        let [count, stride] = padded_words(table.data);
        if count != 0 && stride < 8 {
            return Err(table.bad_value(4, "a record's size", stride));
        }
        Ok(table
            .table(TABLE_HEADER_SIZE, count, stride as usize, "a table")?
            .chunks_exact(stride.max(1) as usize))
    }

    fn each<T>(&mut self, section: Section, read: fn(&mut Self, u32) -> Result<T>) -> Result<Vec<T>> {
        (0..self.table(section)?.len() as u32)
            .map(|index| read(self, index))
            .collect()
    }

    pub(super) fn record<const N: usize>(&mut self, section: Section, index: u32) -> Result<[u32; N]> {
        let record = self.table(section)?.nth(index as usize);
        let record = record.ok_or_else(|| self.section(section).bad_value(0, "a record's index", index))?;
        self.has_newer_fields |= record.len() > 4 * N;
        self.budget.spend(4 * N)?;
        Ok(padded_words(record))
    }

    pub(super) fn string(&mut self, offset: u32) -> Result<String> {
        self.budget.string(self.section(Section::Strings).name(offset)?)
    }

    pub(super) fn list(&mut self, position: u32) -> Result<Vec<u32>> {
        if position == NONE {
            return Ok(Vec::new());
        }
        let (lists, at) = (
            self.section(Section::Lists),
            (position as usize).saturating_mul(4),
        );
        let [length] = lists.read(at, "a list", words)?;
        let items = lists.table(at + 4, length, 4, "a list")?;
        self.budget.spend(items.len())?;
        Ok(all_words(items))
    }

    fn strings(&mut self, position: u32) -> Result<Vec<String>> {
        self.list(position)?
            .into_iter()
            .map(|offset| self.string(offset))
            .collect()
    }

    fn resource(&mut self, index: u32) -> Result<Resource> {
        let [class, kind, id, space, first, last, name, flags] = self.record(Section::Resources, index)?;
        let (class, kind, flags) = (
            RangeType(class),
            ResourceKind(kind),
            ResourceFlags::from_bits_retain(flags),
        );
        Ok(Resource {
            name: self.string(name)?,
            class,
            kind,
            id,
            space,
            first,
            last,
            flags,
        })
    }

    fn function(&mut self, index: u32) -> Result<Function> {
        let record = self.record::<FULL_FUNCTION_WORDS>(Section::Functions, index)?;
        let [
            mangled_name,
            name,
            resources,
            dependencies,
            kind,
            payload_bytes,
            attribute_bytes,
            rest @ ..,
        ] = record;
        let [
            features_low,
            features_high,
            stage_mask,
            min_target,
            lanes_and_flags,
            details,
        ] = rest;
        let functions = self.section(Section::Functions);
        let kind = ShaderKind(
            kind.try_into()
                .map_err(|_| functions.bad_value(0, "a function's kind", kind))?,
        );
        let (resources, resource_count) = (self.list(resources)?, self.table(Section::Resources)?.len());
        if let Some(&stray) = resources
            .iter()
            .find(|&&resource| resource as usize >= resource_count)
        {
            return Err(functions.bad_value(0, "a resource's index", stray));
        }
        let [_, stride] = padded_words(functions.data);
        let extension = (stride as usize > 4 * BASIC_FUNCTION_WORDS)
            .then(|| self.extension(kind, lanes_and_flags, details));
        Ok(Function {
            name: self.string(name)?,
            mangled_name: self.string(mangled_name)?,
            kind,
            resources,
            dependencies: self.strings(dependencies)?,
            payload_bytes,
            attribute_bytes,
            features: Features::from_bits_retain(u64::from(features_high) << 32 | u64::from(features_low)),
            stage_mask,
            min_target: ProgramVersion::from_word(min_target),
            extension: extension.transpose()?,
        })
    }

    fn extension(
        &mut self,
        kind: ShaderKind,
        lanes_and_flags: u32,
        details: u32,
    ) -> Result<FunctionExtension> {
        let [lanes, flags] = halves(lanes_and_flags);
        let node = (kind == ShaderKind::NODE && details != NONE)
            .then(|| Node::read(details, self))
            .transpose()?;
        Ok(FunctionExtension {
            wave_lanes: lanes.to_le_bytes(),
            flags: FunctionFlags::from_bits_retain(flags),
            node,
        })
    }

    fn subobject(&mut self, index: u32) -> Result<Subobject> {
        let [kind, name, a, b, c, d] = self.record(Section::Subobjects, index)?;
        let mut blob = || {
            self.budget.bytes(
                self.section(Section::RawBytes)
                    .table(a as usize, b, 1, "a root signature")?,
            )
        };
        let value = match kind {
            subobject_kind::STATE_OBJECT_CONFIG => SubobjectValue::StateObjectConfig { flags: a },
            subobject_kind::GLOBAL_ROOT_SIGNATURE => SubobjectValue::GlobalRootSignature(blob()?),
            subobject_kind::LOCAL_ROOT_SIGNATURE => SubobjectValue::LocalRootSignature(blob()?),
            subobject_kind::ASSOCIATION => SubobjectValue::Association {
                subobject: self.string(a)?,
                exports: self.strings(b)?,
            },
            subobject_kind::SHADER_CONFIG => SubobjectValue::ShaderConfig {
                max_payload_bytes: a,
                max_attribute_bytes: b,
            },
            subobject_kind::PIPELINE_CONFIG => SubobjectValue::PipelineConfig {
                max_recursion_depth: a,
                flags: None,
            },
            subobject_kind::PIPELINE_CONFIG_1 => SubobjectValue::PipelineConfig {
                max_recursion_depth: a,
                flags: Some(b),
            },
            subobject_kind::HIT_GROUP => SubobjectValue::HitGroup {
                geometry: HitGroupType(a),
                any_hit: self.string(b)?,
                closest_hit: self.string(c)?,
                intersection: self.string(d)?,
            },
            _ => {
                self.has_newer_fields = true;
                SubobjectValue::Unknown {
                    kind,
                    words: [a, b, c, d],
                }
            }
        };
        Ok(Subobject {
            name: self.string(name)?,
            value,
        })
    }
}
