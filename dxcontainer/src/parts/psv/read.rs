//! Reading `PSV0`. Every record's size is stored: what is known is read, and the rest stepped over.

use super::{
    Dependencies, ELEMENT_SIZE, Element, INFO_SIZES, Psv, Resource, ResourceFlags, ResourceKind,
    ResourceType, SemanticKind, StageInfo,
};
use crate::{
    Container, Part, Result, Tag,
    bytes::{all_words, halves, padded_words, words},
    parts::{
        program::{DxilProgram, ShaderKind},
        signature::ComponentType,
    },
    sm4::InterpolationMode,
};

const BASIC_RESOURCE_SIZE: u32 = 16;
const FULL_RESOURCE_SIZE: u32 = 24;

struct Cursor<'a> {
    part: Part<'a>,
    at: usize,
    has_newer_fields: bool,
}

impl<'a> Cursor<'a> {
    fn word(&mut self, what: &'static str) -> Result<u32> {
        let [word] = self.part.read(self.at, what, words)?;
        self.at += 4;
        Ok(word)
    }

    fn take(&mut self, count: u32, stride: usize, what: &'static str) -> Result<Part<'a>> {
        let data = self.part.table(self.at, count, stride, what)?;
        let section = Part {
            offset: self.part.offset + self.at,
            data,
            ..self.part
        };
        self.at += data.len();
        Ok(section)
    }

    /// `count` records after their size, which is stored only if there are any.
    fn records(
        &mut self,
        count: u32,
        [least, most]: [u32; 2],
        what: &'static str,
    ) -> Result<std::slice::ChunksExact<'a, u8>> {
        let stride = if count == 0 { least } else { self.word(what)? };
        if stride < least {
            return Err(self.part.bad_value(self.at - 4, "a record's size", stride));
        }
        self.has_newer_fields |= stride > most;
        Ok(self
            .take(count, stride as usize, what)?
            .data
            .chunks_exact(stride as usize))
    }
}

impl Psv {
    /// A container's `PSV0` part, if it has one.
    pub fn of(container: &Container<'_>) -> Result<Option<Self>> {
        let program = container
            .part(Tag::DXIL)
            .and_then(|part| DxilProgram::parse(part).ok());
        container
            .part(Tag::PSV0)
            .map(|part| Self::parse(part, program.map(|it| it.version.kind)))
            .transpose()
    }

    /// Reads the part. Version 0 does not store its stage: give the `kind` from the `DXIL` part, or the
    /// stage's info is left as [`StageInfo::Other`].
    pub fn parse(part: Part<'_>, kind: Option<ShaderKind>) -> Result<Self> {
        let mut cursor = Cursor {
            part,
            at: 0,
            has_newer_fields: false,
        };
        let info = cursor
            .records(1, [INFO_SIZES[0], INFO_SIZES[4]], "the info")?
            .next()
            .unwrap_or_default();
        let version = INFO_SIZES
            .iter()
            .rposition(|&size| size as usize <= info.len())
            .unwrap_or(0);
        let [
            a,
            b,
            c,
            d,
            fewest,
            most,
            stage,
            counts,
            output_vectors,
            thread_counts @ ..,
            entry_point,
            group_shared_bytes,
        ] = padded_words::<14>(&info[..INFO_SIZES[version] as usize]);
        let ([stored_kind, uses_view_id, ..], [_, half]) = (stage.to_le_bytes(), halves(stage));
        let [inputs, outputs, patch_constants, input_vectors] = counts.to_le_bytes();
        let kind = if version == 0 {
            kind.unwrap_or(ShaderKind(u16::MAX))
        } else {
            ShaderKind(stored_kind.into())
        };
        let stage = StageInfo::from_words(kind, [a, b, c, d], half);

        let count = cursor.word("the resource count")?;
        let resources = cursor.records(
            count,
            [BASIC_RESOURCE_SIZE, FULL_RESOURCE_SIZE],
            "the resource table",
        )?;
        let mut psv = Self {
            version: version as u8,
            stage,
            wave_lanes: [fewest, most],
            uses_view_id: uses_view_id != 0,
            thread_counts,
            entry_point: String::new(),
            group_shared_bytes,
            resources: resources.map(resource).collect(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            patch_constants: Vec::new(),
            input_vectors,
            output_vectors: output_vectors.to_le_bytes(),
            patch_constant_vectors: if stage.has_patch_constants() {
                half as u8
            } else {
                0
            },
            dependencies: Dependencies::default(),
            has_newer_fields: false,
        };
        if version > 0 {
            psv.read_tables(&mut cursor, entry_point, [inputs, outputs, patch_constants])?;
        }
        psv.has_newer_fields =
            cursor.has_newer_fields || part.data[cursor.at..].iter().any(|&byte| byte != 0);
        Ok(psv)
    }

    fn read_tables(&mut self, cursor: &mut Cursor<'_>, entry_point: u32, counts: [u8; 3]) -> Result<()> {
        let size = cursor.word("the string table")?;
        let strings = cursor.take(size, 1, "the string table")?;
        let count = cursor.word("the index table")?;
        let indices = cursor.take(count, 4, "the index table")?;
        self.entry_point = string(strings, entry_point)?;

        let mut records = cursor.records(
            counts.map(u32::from).iter().sum(),
            [ELEMENT_SIZE; 2],
            "the element table",
        )?;
        for (elements, count) in [&mut self.inputs, &mut self.outputs, &mut self.patch_constants]
            .into_iter()
            .zip(counts)
        {
            let own = records.by_ref().take(count.into());
            *elements = own
                .map(|record| element(record, strings, indices))
                .collect::<Result<_>>()?;
        }
        for (length, list) in self.dependency_lengths().zip(self.dependencies.lists_mut()) {
            *list = all_words(cursor.take(length as u32, 4, "a table of dependencies")?.data);
        }
        Ok(())
    }
}

/// Offset 0 is the empty string, even in an empty table.
fn string(strings: Part<'_>, offset: u32) -> Result<String> {
    if offset == 0 && strings.data.is_empty() {
        Ok(String::new())
    } else {
        Ok(strings.name(offset)?.to_str().into_owned())
    }
}

fn resource(record: &[u8]) -> Resource {
    let [resource_type, space, first, last, kind, flags] = padded_words(record);
    let (resource_type, flags) = (
        ResourceType(resource_type),
        ResourceFlags::from_bits_retain(flags),
    );
    Resource {
        resource_type,
        space,
        first,
        last,
        kind: ResourceKind(kind),
        flags,
    }
}

fn element(record: &[u8], strings: Part<'_>, indices: Part<'_>) -> Result<Element> {
    let [name, first_index, place, kinds] = padded_words(record);
    let [rows, start_row, lanes, kind] = place.to_le_bytes();
    let [component_type, interpolation, dynamic, _] = kinds.to_le_bytes();
    let own_indices = indices.table(
        (first_index as usize).saturating_mul(4),
        rows.into(),
        4,
        "an element's indices",
    )?;
    Ok(Element {
        semantic: string(strings, name)?,
        indices: all_words(own_indices),
        kind: SemanticKind(kind),
        component_type: ComponentType(component_type.into()),
        interpolation: InterpolationMode(interpolation),
        allocated: lanes & 0x40 != 0,
        start_row,
        start_column: lanes >> 4 & 3,
        columns: lanes & 15,
        dynamic_mask: dynamic & 15,
        stream: dynamic >> 4 & 3,
    })
}
