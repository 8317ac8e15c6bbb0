//! Writing `PSV0`, as DXC lays it out.

use super::{ELEMENT_SIZE, Element, INFO_SIZES, Psv};
use crate::{
    Part, Result, Tag,
    bytes::{Writer, from_halves},
};

/// The string table and the table of semantic indices.
struct Tables<'a> {
    strings: Writer<'a>,
    indices: Vec<u32>,
}

impl Tables<'_> {
    /// DXC shares only the empty string.
    fn string(&mut self, string: &str) -> Result<u32> {
        if string.is_empty() {
            Ok(0)
        } else {
            self.strings.name(string)
        }
    }

    fn element(&mut self, it: &Element) -> Result<[u32; 4]> {
        let rows = it.indices.len();
        let stored = self
            .indices
            .windows(rows.max(1))
            .position(|run| run == it.indices);
        let first_index = stored.unwrap_or_else(|| {
            self.indices.extend(&it.indices);
            self.indices.len() - rows
        });
        let lanes = it.columns & 15 | (it.start_column & 3) << 4 | u8::from(it.allocated) << 6;
        let place = [rows as u8, it.start_row, lanes, it.kind.0];
        let kinds = [
            it.component_type.0 as u8,
            it.interpolation.0,
            it.dynamic_mask & 15 | (it.stream & 3) << 4,
            0,
        ];
        Ok([
            self.string(&it.semantic)?,
            first_index as u32,
            u32::from_le_bytes(place),
            u32::from_le_bytes(kinds),
        ])
    }
}

impl Psv {
    /// The part's data. It fails if the version has no room for a field's value, or if the
    /// dependencies are not of the lengths that the counts of registers call for.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Writer::new(Tag::PSV0);
        let info_size = INFO_SIZES
            .get(usize::from(self.version))
            .filter(|_| !self.has_newer_fields);
        let &info_size = info_size.ok_or_else(|| out.refuse("it is of a later version than 4"))?;
        let lists = [&self.inputs, &self.outputs, &self.patch_constants];
        if lists
            .iter()
            .any(|list| list.len() > 255 || list.iter().any(|element| element.indices.len() > 255))
        {
            return Err(
                out.refuse("a signature has more than 255 elements, or an element more than 255 rows")
            );
        }
        let mut tables = Tables {
            strings: Writer::new(Tag::PSV0),
            indices: Vec::new(),
        };
        tables.strings.name("")?;
        let elements: Vec<_> = lists
            .into_iter()
            .flatten()
            .map(|it| tables.element(it))
            .collect::<Result<_>>()?;

        out.words(&[info_size]);
        out.words(&self.info(tables.string(&self.entry_point)?)[..info_size as usize / 4]);
        self.write_resources(&mut out);
        if self.version > 0 {
            tables.strings.align(0);
            out.words(&[tables.strings.position()]);
            out.bytes(&tables.strings.finish()?);
            out.words(&[tables.indices.len() as u32]);
            out.words(&tables.indices);
            if !elements.is_empty() {
                out.words(&[ELEMENT_SIZE]);
            }
            out.words(elements.as_flattened());
            self.write_dependencies(&mut out)?;
        }
        // Many fields are narrow or come with a version. Reading back catches each that was cut.
        let refusal = out.refuse(format!(
            "a field has a value that version {} cannot hold",
            self.version
        ));
        let data = out.finish()?;
        let is_whole =
            Self::parse(Part::new(Tag::PSV0, &data), Some(self.stage.kind())).is_ok_and(|read| read == *self);
        if is_whole { Ok(data) } else { Err(refusal) }
    }

    fn info(&self, entry_point: u32) -> [u32; 14] {
        let (([a, b, c, d], half), [fewest, most], [x, y, z]) =
            (self.stage.to_words(), self.wave_lanes, self.thread_counts);
        let kind_and_view = u16::from_le_bytes([self.stage.kind().0 as u8, self.uses_view_id.into()]);
        let stage = from_halves(kind_and_view, half | u16::from(self.patch_constant_vectors));
        let [inputs, outputs, patch] =
            [&self.inputs, &self.outputs, &self.patch_constants].map(|list| list.len() as u8);
        let [counts, vectors] =
            [[inputs, outputs, patch, self.input_vectors], self.output_vectors].map(u32::from_le_bytes);
        [
            a,
            b,
            c,
            d,
            fewest,
            most,
            stage,
            counts,
            vectors,
            x,
            y,
            z,
            entry_point,
            self.group_shared_bytes,
        ]
    }

    fn write_resources(&self, out: &mut Writer<'_>) {
        let words = if self.version >= 2 { 6 } else { 4 };
        out.words(&[self.resources.len() as u32]);
        if !self.resources.is_empty() {
            out.words(&[4 * words as u32]);
        }
        for it in &self.resources {
            out.words(
                &[
                    it.resource_type.0,
                    it.space,
                    it.first,
                    it.last,
                    it.kind.0,
                    it.flags.bits(),
                ][..words],
            );
        }
    }

    fn write_dependencies(&self, out: &mut Writer<'_>) -> Result<()> {
        for (length, list) in self
            .dependency_lengths()
            .zip(self.dependencies.clone().lists_mut())
        {
            if list.len() != length {
                return Err(out.refuse(format!(
                    "a list of dependencies has {} words and needs {length}",
                    list.len()
                )));
            }
            out.words(list);
        }
        Ok(())
    }
}
