//! Indexable registers and tables.
//!
//! An array has a row of zeros after its last, which reads past the end are sent to. If it is written at
//! computed indices, it has one more, which takes the writes past the end.

use shader_common::ScalarType::{self, F32, U32};
use spirv_types::{builder::Id, spirv::StorageClass};

use super::{
    Writer,
    emit::Path,
    scan::Use,
    values::{Lane, Lanes},
};
use crate::ir::{Array, ArrayId, Index, Mask};

/// Tables hold any bits, which only integer constants are sure to keep.
fn scalar_of(array: &Array) -> ScalarType {
    if array.table.is_some() { U32 } else { F32 }
}

impl Writer<'_> {
    fn array_variable(&mut self, id: ArrayId) -> Id {
        if self.arrays[id.index()].0 != 0 {
            return self.arrays[id.index()];
        }
        let all = &self.program.declarations;
        let array = &all.arrays[id.index()];
        let spare_rows = 1 + u32::from(self.scan.arrays[id.index()].contains(Use::INDEXED));
        let row = self.ty(scalar_of(array), array.components);
        let ty = self.out.type_array(row, array.length + spare_rows);
        let initializer = match array.table {
            None => self.out.constant_null(ty),
            Some(rows) => {
                self.words.clear();
                for &words in rows.of(&all.table_rows).iter().chain(&[[0; 4]]) {
                    let row = self.constants(U32, words, 4);
                    self.words.push(row.word());
                }
                self.out.constant_composite(ty, self.words)
            }
        };
        self.arrays[id.index()] = self.global(StorageClass::Private, ty, Some(initializer));
        self.arrays[id.index()]
    }

    pub(super) fn array_row(&mut self, id: ArrayId, row: Index) -> [Lane; 4] {
        let all = &self.program.declarations;
        let (array, row) = (&all.arrays[id.index()], self.index(row));
        match (row.as_immediate(), array.table) {
            (Some(row), _) if row >= array.length => return [Lane::ZERO; 4],
            (Some(row), Some(rows)) => return rows.of(&all.table_rows)[row as usize].map(Lane::immediate),
            _ => {}
        }
        let path = Path::new(self.array_variable(id)).then(self.clamp_index(row, array.length).id);
        self.load_at(StorageClass::Private, &path, scalar_of(array), array.components)
            .lanes()
            .padded()
    }

    pub(super) fn write_array(&mut self, id: ArrayId, row: Index, mask: Mask, lanes: &Lanes) {
        let (array, row) = (&self.program.declarations.arrays[id.index()], self.index(row));
        let row = match row.as_immediate() {
            Some(row) if row >= array.length => return,
            Some(row) => self.uint(row),
            None => {
                let (row, length, spare) = (
                    self.assemble_lane(row, U32),
                    self.uint(array.length),
                    self.uint(array.length + 1),
                );
                let is_inside = self.is_below(row, length);
                self.select(is_inside, row, spare)
            }
        };
        let (path, whole) = (
            Path::new(self.array_variable(id)).then(row.id),
            Mask::run(0, array.components),
        );
        if mask & whole == whole {
            let value = self.assemble(&lanes[..array.components.into()].iter().copied().collect(), F32);
            return self.store_at(StorageClass::Private, &path, value);
        }
        for (component, &lane) in (mask & whole).lanes().zip(lanes.iter()) {
            let path = if array.components > 1 {
                self.step(path, component.into())
            } else {
                path
            };
            let value = self.assemble_lane(lane, F32);
            self.store_at(StorageClass::Private, &path, value);
        }
    }
}
