//! Constant buffers, as uniform buffers or as push constants.

use shader_common::{
    Feature, PushConstants,
    ScalarType::{F32, U32},
};
use spirv_types::{
    builder::Id,
    spirv::{Decoration, Op, StorageClass},
};

use super::{
    Writer,
    emit::Path,
    resources::Form,
    scan::{Usage, Use},
    values::{Lane, Value},
};
use crate::{
    binding::Placement,
    ir::{ConstantBuffer, Index, Mask, ResourceId},
};

impl Writer<'_> {
    /// Games read past the size that a shader declares, and count on getting the bound data. So where the
    /// device keeps reads within that data, the block is as large as the code could need.
    pub(super) fn declared_rows(&self, buffer: ConstantBuffer, usage: Usage) -> u32 {
        let rows = match usage.how.contains(Use::INDEXED) {
            _ if self.guards || !self.profile.oversized_blocks => buffer.rows,
            true => ConstantBuffer::MAX_ROWS,
            false => buffer.rows.max(usage.rows),
        };
        rows.clamp(1, ConstantBuffer::MAX_ROWS)
    }

    pub(super) fn constant_rows_type(&mut self, rows: u32) -> Id {
        if !self.guards {
            self.rely_on_robustness(Feature::RobustBufferAccess2);
        }
        let row = self.ty(F32, 4);
        self.laid_out_array(row, Some(rows), 16)
    }

    pub(super) fn constant_row(
        &mut self,
        id: ResourceId,
        element: Index,
        row: Index,
        non_uniform: bool,
        wanted: Mask,
    ) -> [Lane; 4] {
        let row = self.index(row);
        let rows = match self.resources[id.index()].form {
            Form::Rows(rows) if row.as_immediate().is_none_or(|row| row < rows) => rows,
            Form::Pushed { member, words } => return self.pushed_row(id, member, words, row, wanted),
            _ => return [Lane::ZERO; 4],
        };
        let descriptor = match self.descriptor(id, element, non_uniform) {
            Ok(descriptor) => descriptor,
            Err(error) => return [self.fail(error); 4],
        };
        let (index, is_inside) = self.row_index(row, rows, self.guards);
        let path = self.step(descriptor.path, 0).then(index.id);
        let mut value = if descriptor.non_uniform {
            let ty = self.ty(F32, 4);
            let pointer = self.pointer(StorageClass::Uniform, ty, &path);
            let pointer = self.derived_from(true, pointer);
            self.load(pointer, F32, 4)
        } else {
            self.load_fixed(StorageClass::Uniform, &path, F32, 4)
        };
        if let Some(is_inside) = is_inside {
            value = self.select_or_zero(is_inside, value);
        }
        [0, 1, 2, 3].map(|index| value.lane(index))
    }

    /// An index that is safe to use, and, if it had to be guarded, whether it is the one asked for.
    #[inline]
    fn row_index(&mut self, row: Lane, count: u32, guard: bool) -> (Value, Option<Value>) {
        let index = self.assemble_lane(row, U32);
        if !guard || row.as_immediate().is_some() {
            return (index, None);
        }
        let limit = self.uint(count);
        (self.clamp_index(row, count - 1), Some(self.is_below(index, limit)))
    }

    /// Root constants need not be whole rows, nor start on one, so they are read word by word.
    fn pushed_row(&mut self, id: ResourceId, member: u32, words: u32, row: Lane, wanted: Mask) -> [Lane; 4] {
        let first = match row.as_immediate() {
            Some(row) => Lane::immediate(row.min(words) * 4),
            None => {
                let row = self.clamp_index(row, words);
                self.apply_constant(Op::IMul, row, 4).lane(0)
            }
        };
        let mut lanes = [Lane::ZERO; 4];
        for lane in wanted.lanes() {
            let word = self.offset(first, lane.into());
            if word.as_immediate().is_none_or(|word| word < words) {
                let (index, is_inside) = self.row_index(word, words, true);
                let path = self.step(Path::new(self.resources[id.index()].variable), member).then(index.id);
                let value = self.load_fixed(StorageClass::PushConstant, &path, U32, 1);
                lanes[usize::from(lane)] =
                    is_inside.map_or(value, |is_inside| self.select_or_zero(is_inside, value)).lane(0);
            }
        }
        lanes
    }

    /// Declares the one block that has a member for each pushed buffer that is used.
    pub(super) fn declare_push_constants(&mut self) {
        let mut pushed: Vec<(u32, u32, usize)> = Vec::new();
        for (at, placement) in self.placements.iter().enumerate() {
            if let (&Placement::Pushed { offset, words }, true) = (placement, self.is_named(at)) {
                pushed.push((offset, words, at));
            }
        }
        pushed.sort_unstable();
        let (Some(&(first, ..)), Some(&(last, last_words, _))) = (pushed.first(), pushed.last()) else {
            return;
        };
        self.push_constants = Some(PushConstants { offset: first, size: last + 4 * last_words - first });
        let word = self.ty(U32, 1);
        let members: Vec<u32> =
            pushed.iter().map(|&(_, words, _)| self.laid_out_array(word, Some(words), 4).0).collect();
        let block = self.out.unique(Op::TypeStruct, None, &members);
        self.out.decorate(block, Decoration::Block, &[]);
        let variable = self.global(StorageClass::PushConstant, block, None);
        for (member, (offset, words, at)) in (0..).zip(pushed) {
            self.out.decorate_member(block, member, Decoration::Offset, &[offset]);
            if let (Some(name), false) = (&self.program.declarations.resources[at].name, self.options.strip) {
                self.out.member_name(block, member, name);
            }
            (self.resources[at].variable, self.resources[at].form) =
                (variable, Form::Pushed { member, words });
        }
    }
}
