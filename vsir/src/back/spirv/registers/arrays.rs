//! Indexable registers, tables and shared memory. Each gets its variable when the code first needs it.
//!
//! An array has a row of zeros after its last, which reads past the end are sent to. If it is written at
//! computed indices, it has one more, which takes the writes past the end.

use shader_common::ScalarType::{self, F32, U32};
use spirv_types::{builder::Id, spirv::StorageClass};

use crate::{
    back::{
        plan::{Layout, Plan, scan::Use},
        spirv::{
            emitter::{Emitter, Path},
            value::{Lane, Lanes},
        },
    },
    ir::{Array, ArrayId, Declarations, Mask, SharedId},
};

/// The variables; zero until they are needed.
#[derive(Debug, Default)]
pub struct Arrays {
    private: Vec<Id>,
    shared: Vec<Id>,
    ray_queries: Vec<Id>,
}

/// Tables hold any bits, which only integer constants are sure to keep.
fn scalar_of(array: &Array) -> ScalarType {
    if array.table.is_some() { U32 } else { F32 }
}

impl Arrays {
    pub fn reset(&mut self, declarations: &Declarations) {
        self.private.clear();
        self.private.resize(declarations.arrays.len(), Id(0));
        self.ray_queries.clear();
        self.shared.clear();
        self.shared.resize(declarations.shared.len(), Id(0));
    }

    /// The variable of each array and of each shared memory, or zero where the code has needed none.
    pub fn variables(&self) -> (&[Id], &[Id]) {
        (&self.private, &self.shared)
    }

    /// The variable of shared memory that has this many elements.
    pub fn shared_variable(
        &mut self,
        emitter: &mut Emitter,
        id: SharedId,
        class: StorageClass,
        layout: Layout,
        length: u32,
    ) -> Id {
        let variable = &mut self.shared[id.index()];
        if *variable == Id(0) {
            let ty = emitter.shared_type(layout, length);
            *variable = emitter.global(class, ty, None);
        }
        *variable
    }

    /// The variable of the ray query with this number, which the verifier has found to be small.
    pub fn ray_query(&mut self, emitter: &mut Emitter, number: u32) -> Id {
        self.ray_queries
            .resize(self.ray_queries.len().max(number as usize + 1), Id(0));
        let variable = &mut self.ray_queries[number as usize];
        if *variable == Id(0) {
            let ty = emitter
                .module
                .intern(spirv_types::spirv::Op::TypeRayQueryKHR, None, &[]);
            *variable = emitter.global(StorageClass::Private, ty, None);
        }
        *variable
    }

    fn variable(&mut self, emitter: &mut Emitter, plan: &Plan<'_>, id: ArrayId) -> Id {
        let variable = &mut self.private[id.index()];
        if *variable == Id(0) {
            *variable = declare(emitter, plan, id);
        }
        *variable
    }

    pub(super) fn read(
        &mut self,
        emitter: &mut Emitter,
        plan: &Plan<'_>,
        id: ArrayId,
        row: Lane,
    ) -> [Lane; 4] {
        let array = &plan.declarations.arrays[id.index()];
        if let Some(row) = row.as_immediate() {
            if row >= array.length {
                return [Lane::ZERO; 4];
            }
            if let Some(rows) = array.table {
                return rows.of(&plan.declarations.table_rows)[row as usize].map(Lane::immediate);
            }
        }

        let variable = self.variable(emitter, plan, id);
        let row = emitter.clamp_index(row, array.length);
        let path = Path::new(variable).then(row.id);
        let value = emitter.load_at(StorageClass::Private, &path, scalar_of(array), array.components);
        value.lanes().padded()
    }

    pub(super) fn write(
        &mut self,
        emitter: &mut Emitter,
        plan: &Plan<'_>,
        id: ArrayId,
        row: Lane,
        mask: Mask,
        lanes: &Lanes,
    ) {
        let array = &plan.declarations.arrays[id.index()];
        let row = match row.as_immediate() {
            Some(row) if row >= array.length => return,
            Some(row) => emitter.uint(row),
            None if emitter.highest(row) < array.length => emitter.assemble_lane(row, U32),
            None => {
                let row = emitter.assemble_lane(row, U32);
                let length = emitter.uint(array.length);
                let spare = emitter.uint(array.length + 1);
                let is_inside = emitter.is_below(row, length);
                emitter.select(is_inside, row, spare)
            }
        };
        let path = Path::new(self.variable(emitter, plan, id)).then(row.id);

        let whole = Mask::run(0, array.components);
        if mask & whole == whole {
            let kept = lanes[..array.components.into()].iter().copied().collect();
            let value = emitter.assemble(&kept, F32);
            return emitter.store_at(StorageClass::Private, &path, value);
        }
        for (component, &lane) in (mask & whole).lanes().zip(lanes.iter()) {
            let path = emitter.step(path.clone(), component.into());
            let value = emitter.assemble_lane(lane, F32);
            emitter.store_at(StorageClass::Private, &path, value);
        }
    }
}

fn declare(emitter: &mut Emitter, plan: &Plan<'_>, id: ArrayId) -> Id {
    let array = &plan.declarations.arrays[id.index()];
    let spare_rows = 1 + u32::from(plan.scan.arrays[id.index()].contains(Use::INDEXED));
    let row = emitter.ty(scalar_of(array), array.components);
    let ty = emitter.module.type_array(row, array.length + spare_rows);

    let Some(rows) = array.table else {
        let zeros = emitter.module.constant_null(ty);
        return emitter.global(StorageClass::Private, ty, Some(zeros));
    };
    emitter.scratch.clear();
    for &words in rows.of(&plan.declarations.table_rows).iter().chain(&[[0; 4]]) {
        let row = emitter.constants(U32, words, array.components);
        emitter.scratch.push(row.word());
    }
    let table = emitter.module.constant_composite(ty, &emitter.scratch);
    emitter.global(StorageClass::Private, ty, Some(table))
}
