//! Constant buffers, as uniform buffers or as push constants.

use shader_common::{
    Feature, PushConstants,
    ScalarType::{F32, U32},
};
use spirv_types::{
    builder::{Id, Section},
    spirv::{Decoration, Op, StorageClass},
};

use super::{
    Writer,
    emit::Path,
    resources::{Descriptor, Form},
    scan::{Usage, Use},
    values::{Key, Lane, Value},
};
use crate::{
    binding::Placement,
    ir::{ConstantBuffer, Index, Mask, ResourceId, Span},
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

    /// A buffer's block. Where every row is picked by a constant, each name that the source has is a member.
    pub(super) fn constant_block(&mut self, id: ResourceId, rows: u32, name: Option<&str>) -> Id {
        if !self.guards {
            self.rely_on_robustness(Feature::RobustBufferAccess2);
        }
        let (row, all) = (self.ty(F32, 4), &self.program.declarations);
        let mut names = all
            .row_names
            .of(id)
            .filter(|(span, _)| span.start < span.end.min(rows))
            .peekable();
        if self.options.strip
            || self.scan.resources[id.index()].how.contains(Use::INDEXED)
            || names.peek().is_none()
        {
            let rows = self.laid_out_array(row, Some(rows), 16);
            return self.block_of(rows, name);
        }
        let (block, first, mut start) = (self.out.id(), self.members.len(), 0);
        self.words.clear();
        self.words.push(block.0);
        self.out.name(block, name.unwrap_or_default());
        while start < rows {
            let member = (self.members.len() - first) as u32;
            let (end, name) = match names.next_if(|(span, _)| span.start <= start) {
                Some((span, name)) => (span.end.clamp(start + 1, rows), name),
                None => (names.peek().map_or(rows, |(next, _)| next.start), "unused"),
            };
            let ty = if end - start > 1 {
                self.laid_out_array(row, Some(end - start), 16)
            } else {
                row
            };
            self.words.push(ty.0);
            self.members.push(Span { start, end });
            self.out
                .decorate_member(block, member, Decoration::Offset, &[16 * start]);
            self.out.member_name(block, member, name);
            start = end;
        }
        self.out.emit(Section::Globals, Op::TypeStruct, self.words);
        self.out.decorate(block, Decoration::Block, &[]);
        self.resources[id.index()].form = Form::Rows(rows, Span::new(first, self.members.len()));
        block
    }

    #[inline]
    pub(super) fn constant_row(
        &mut self,
        id: ResourceId,
        element: Index,
        row: Index,
        non_uniform: bool,
        wanted: Mask,
    ) -> [Lane; 4] {
        let row = self.index(row);
        let value = match self.resources[id.index()].form {
            Form::Rows(rows, _) if row.as_immediate().is_some_and(|row| row >= rows) => {
                return [Lane::ZERO; 4];
            }
            Form::Rows(rows, members) => match (row.as_immediate(), element.relative) {
                (Some(number), None) => {
                    let key = Key::new(Op::AccessChain, 0, [id.0, element.offset, number, 0]);
                    let load = |this: &mut Self| this.load_row(id, element, row, (rows, members), false).id;
                    Value::new(self.cached(key, load), F32, 4)
                }
                _ => self.load_row(id, element, row, (rows, members), non_uniform),
            },
            Form::Pushed { member, words } => return self.pushed_row(id, member, words, row, wanted),
            _ => return [Lane::ZERO; 4],
        };
        [value.lane(0), value.lane(1), value.lane(2), value.lane(3)]
    }

    #[inline(always)]
    fn load_row(
        &mut self,
        id: ResourceId,
        element: Index,
        row: Lane,
        (rows, members): (u32, Span),
        non_uniform: bool,
    ) -> Value {
        let Descriptor {
            mut path,
            non_uniform,
        } = match self.descriptor(id, element, non_uniform) {
            Ok(descriptor) => descriptor,
            Err(error) => {
                self.fail(error);
                return self.constant(F32, 0, 4);
            }
        };
        let (members, mut is_inside) = (members.of(self.members), None);
        if let (Some(row), false) = (row.as_immediate(), members.is_empty()) {
            let member = members.partition_point(|member| member.end <= row);
            let Span { start, end } = members[member];
            path.push(self.uint(member as u32).id);
            if end - start > 1 {
                path.push(self.uint(row - start).id);
            }
        } else {
            let index;
            (index, is_inside) = self.row_index(row, rows, self.guards);
            path.push(self.uint(0).id);
            path.push(index.id);
        }
        let value = if row.as_immediate().is_some() || non_uniform {
            let ty = self.ty(F32, 4);
            let pointer = self.pointer(StorageClass::Uniform, ty, &path);
            let pointer = self.derived_from(non_uniform, pointer);
            self.load(pointer, F32, 4)
        } else {
            self.load_fixed(StorageClass::Uniform, &path, F32, 4)
        };
        is_inside.map_or(value, |is_inside| self.select_or_zero(is_inside, value))
    }

    /// An index that is safe to use, and, if it had to be guarded, whether it is the one asked for.
    #[inline]
    fn row_index(&mut self, row: Lane, count: u32, guard: bool) -> (Value, Option<Value>) {
        let index = self.assemble_lane(row, U32);
        if !guard || row.as_immediate().is_some() {
            return (index, None);
        }
        let limit = self.uint(count);
        (
            self.clamp_index(row, count - 1),
            Some(self.is_below(index, limit)),
        )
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
                let path = self
                    .step(Path::new(self.resources[id.index()].variable), member)
                    .then(index.id);
                let value = self.load_fixed(StorageClass::PushConstant, &path, U32, 1);
                lanes[usize::from(lane)] = is_inside
                    .map_or(value, |is_inside| self.select_or_zero(is_inside, value))
                    .lane(0);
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
        self.push_constants = Some(PushConstants {
            offset: first,
            size: last + 4 * last_words - first,
        });
        let word = self.ty(U32, 1);
        let members: Vec<u32> = pushed
            .iter()
            .map(|&(_, words, _)| self.laid_out_array(word, Some(words), 4).0)
            .collect();
        let block = self.out.unique(Op::TypeStruct, None, &members);
        self.out.decorate(block, Decoration::Block, &[]);
        let variable = self.global(StorageClass::PushConstant, block, None);
        for (member, (offset, words, at)) in (0..).zip(pushed) {
            self.out
                .decorate_member(block, member, Decoration::Offset, &[offset]);
            if let (Some(name), false) = (&self.program.declarations.resources[at].name, self.options.strip) {
                self.out.member_name(block, member, name);
            }
            (self.resources[at].variable, self.resources[at].form) =
                (variable, Form::Pushed { member, words });
        }
    }
}
