//! Writing `RDAT`, as DXC lays it out: equal strings, lists and node records are stored once.

use std::collections::HashMap;

use super::{
    BASIC_FUNCTION_WORDS, FULL_FUNCTION_WORDS, Function, NONE, Rdat, Section, Subobject, SubobjectValue,
    VERSION, subobject_kind,
};
use crate::{
    Result, Tag,
    bytes::{Writer, from_halves},
};

#[derive(Default)]
struct Table {
    words: Vec<u32>,
    /// How many records there are. The lists are no records, and leave it 0.
    count: u32,
    shared: HashMap<Vec<u32>, u32>,
}

pub(super) struct Tables<'a> {
    strings: Writer<'a>,
    raw: Writer<'a>,
    blobs: HashMap<&'a [u8], u32>,
    tables: HashMap<Section, Table>,
}

impl Rdat {
    /// The part's data.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (strings, raw) = (Writer::new(Tag::RDAT), Writer::new(Tag::RDAT));
        let mut tables = Tables {
            strings,
            raw,
            blobs: HashMap::new(),
            tables: HashMap::new(),
        };
        if self.has_newer_fields {
            return Err(tables.raw.refuse("it has sections or fields of a later version"));
        }
        tables.string("")?;
        for it in &self.resources {
            let record = [
                it.class.0,
                it.kind.0,
                it.id,
                it.space,
                it.first,
                it.last,
                tables.string(&it.name)?,
                it.flags.bits(),
            ];
            tables.record(Section::Resources, &record);
        }
        let is_extended = self.functions.iter().any(|function| function.extension.is_some());
        for function in &self.functions {
            if let Some(stray) = function
                .resources
                .iter()
                .find(|&&index| index as usize >= self.resources.len())
            {
                return Err(tables.raw.refuse(format!("there is no resource {stray}")));
            }
            let record = tables.function(function)?;
            tables.record(
                Section::Functions,
                if is_extended {
                    &record
                } else {
                    &record[..BASIC_FUNCTION_WORDS]
                },
            );
        }
        self.subobjects
            .iter()
            .try_for_each(|subobject| tables.subobject(subobject))?;
        tables.finish()
    }
}

impl<'a> Tables<'a> {
    pub(super) fn string(&mut self, string: &'a str) -> Result<u32> {
        self.strings.shared_name(string)
    }

    fn strings(&mut self, strings: &'a [String]) -> Result<u32> {
        let offsets = strings
            .iter()
            .map(|string| self.string(string))
            .collect::<Result<_>>()?;
        Ok(self.optional_list(offsets))
    }

    /// Outside nodes, an empty list is not stored.
    fn optional_list(&mut self, items: Vec<u32>) -> u32 {
        if items.is_empty() { NONE } else { self.list(items) }
    }

    pub(super) fn list(&mut self, items: Vec<u32>) -> u32 {
        let Table { words, shared, .. } = self.tables.entry(Section::Lists).or_default();
        *shared.entry(items).or_insert_with_key(|items| {
            let position = words.len() as u32;
            words.push(items.len() as u32);
            words.extend(items);
            position
        })
    }

    fn record(&mut self, section: Section, record: &[u32]) -> u32 {
        let table = self.tables.entry(section).or_default();
        table.words.extend(record);
        table.count += 1;
        table.count - 1
    }

    pub(super) fn shared_record(&mut self, section: Section, record: &[u32]) -> u32 {
        let stored = self
            .tables
            .get(&section)
            .and_then(|table| table.shared.get(record).copied());
        stored.unwrap_or_else(|| {
            let number = self.record(section, record);
            self.tables
                .entry(section)
                .or_default()
                .shared
                .insert(record.to_vec(), number);
            number
        })
    }

    fn blob(&mut self, bytes: &'a [u8]) -> [u32; 4] {
        let offset = *self.blobs.entry(bytes).or_insert_with(|| {
            let start = self.raw.position();
            self.raw.bytes(bytes);
            start
        });
        [offset, bytes.len() as u32, 0, 0]
    }

    fn function(&mut self, it: &'a Function) -> Result<[u32; FULL_FUNCTION_WORDS]> {
        let (mangled_name, name) = (self.string(&it.mangled_name)?, self.string(&it.name)?);
        let (resources, dependencies) = (
            self.optional_list(it.resources.clone()),
            self.strings(&it.dependencies)?,
        );
        let extension = it.extension.as_ref();
        let lanes_and_flags = extension.map_or(0, |it| {
            from_halves(u16::from_le_bytes(it.wave_lanes), it.flags.bits())
        });
        let details = extension
            .and_then(|it| it.node.as_ref())
            .map_or(Ok(NONE), |node| node.write(self))?;
        let features = it.features.bits();
        Ok([
            mangled_name,
            name,
            resources,
            dependencies,
            it.kind.0.into(),
            it.payload_bytes,
            it.attribute_bytes,
            features as u32,
            (features >> 32) as u32,
            it.stage_mask,
            it.min_target.to_word(&self.raw)?,
            lanes_and_flags,
            details,
        ])
    }

    fn subobject(&mut self, subobject: &'a Subobject) -> Result<()> {
        use subobject_kind as kind;
        let name = self.string(&subobject.name)?;
        let (kind, [a, b, c, d]) = match &subobject.value {
            &SubobjectValue::StateObjectConfig { flags } => (kind::STATE_OBJECT_CONFIG, [flags, 0, 0, 0]),
            SubobjectValue::GlobalRootSignature(data) => (kind::GLOBAL_ROOT_SIGNATURE, self.blob(&data.0)),
            SubobjectValue::LocalRootSignature(data) => (kind::LOCAL_ROOT_SIGNATURE, self.blob(&data.0)),
            SubobjectValue::Association { subobject, exports } => (
                kind::ASSOCIATION,
                [self.string(subobject)?, self.strings(exports)?, 0, 0],
            ),
            &SubobjectValue::ShaderConfig {
                max_payload_bytes,
                max_attribute_bytes,
            } => (
                kind::SHADER_CONFIG,
                [max_payload_bytes, max_attribute_bytes, 0, 0],
            ),
            &SubobjectValue::PipelineConfig {
                max_recursion_depth,
                flags,
            } => {
                let kind = if flags.is_some() {
                    kind::PIPELINE_CONFIG_1
                } else {
                    kind::PIPELINE_CONFIG
                };
                (kind, [max_recursion_depth, flags.unwrap_or(0), 0, 0])
            }
            SubobjectValue::HitGroup {
                geometry,
                any_hit,
                closest_hit,
                intersection,
            } => (
                kind::HIT_GROUP,
                [
                    geometry.0,
                    self.string(any_hit)?,
                    self.string(closest_hit)?,
                    self.string(intersection)?,
                ],
            ),
            &SubobjectValue::Unknown { kind, words } => (kind, words),
        };
        self.record(Section::Subobjects, &[kind, name, a, b, c, d]);
        Ok(())
    }

    /// Joins the sections that have something in them.
    fn finish(self) -> Result<Vec<u8>> {
        let mut bodies = HashMap::from([(Section::Strings, self.strings), (Section::RawBytes, self.raw)]);
        for (section, table) in self.tables {
            let body = bodies.entry(section).or_insert_with(|| Writer::new(Tag::RDAT));
            if let Some(stride) = (4 * table.words.len() as u32).checked_div(table.count) {
                body.words(&[table.count, stride]);
            }
            body.words(&table.words);
        }
        bodies.retain(|_, body| body.position() != 0);

        let mut out = Writer::new(Tag::RDAT);
        out.words(&[VERSION, bodies.len() as u32]);
        let offsets = out.reserve(bodies.len(), 4);
        let ordered = Section::ALL
            .into_iter()
            .filter_map(|section| Some((section, bodies.remove(&section)?)));
        for (index, (section, mut body)) in ordered.enumerate() {
            body.align(0);
            out.patch(offsets + 4 * index, &[out.position()]);
            out.words(&[section as u32, body.position()]);
            out.bytes(&body.finish()?);
        }
        out.finish()
    }
}
