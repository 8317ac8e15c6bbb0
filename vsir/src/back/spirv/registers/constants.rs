//! Reads rows of constant buffers.

use shader_common::ScalarType::{F32, U32};
use spirv_types::spirv::{GlslStd450Op as Glsl, Op, StorageClass};

use super::Registers;
use crate::{
    back::{
        plan::Form,
        spirv::{
            emitter::{Emitter, Key, Path},
            globals::Declared,
            value::{Lane, Value},
        },
    },
    ir::{Index, Mask, ResourceId, Span},
};

/// Many times more rows than a buffer has, and many times fewer than wrap.
const FAR_ROWS: u32 = 1 << 16;

/// One uniform buffer, as an operand names it.
#[derive(Clone, Copy)]
struct Uniform {
    id: ResourceId,
    element: Index,
    non_uniform: bool,
    rows: u32,
    members: Span,
}

impl Registers<'_> {
    #[inline]
    pub(super) fn constant_row(
        &mut self,
        emitter: &mut Emitter,
        id: ResourceId,
        element: Index,
        non_uniform: bool,
        row: Index,
        wanted: Mask,
    ) -> [Lane; 4] {
        let row = self.row_number(emitter, row);
        let declared = &self.globals.resources[id.index()];
        let buffer = match self.plan.resources[id.index()].form {
            Form::Rows(rows) => Uniform {
                id,
                element,
                non_uniform,
                rows,
                members: declared.members,
            },
            Form::Pushed(words) => {
                return pushed_row(emitter, declared, words, row, wanted);
            }
            // The verifier lets only a constant buffer have rows.
            Form::Words(_) | Form::Image(..) | Form::Sampler | Form::AccelerationStructure => {
                return [Lane::ZERO; 4];
            }
        };

        let value = match row.as_immediate() {
            Some(number) if number >= buffer.rows => return [Lane::ZERO; 4],
            // Most reads. The key is the operand itself, so that a second read builds no path.
            Some(number) if element.relative.is_none() => {
                let key = Key::new(Op::AccessChain, 0, [id.0, element.offset, number, 0]);
                let loaded = emitter.cached(key, |emitter| self.load_row(emitter, &buffer, row).id);
                Value::new(loaded, F32, 4)
            }
            _ => self.load_row(emitter, &buffer, row),
        };
        [value.lane(0), value.lane(1), value.lane(2), value.lane(3)]
    }

    /// A device guards a row's byte offset, which for a huge row has wrapped round into the buffer. So the
    /// row is first brought near enough not to wrap, and still far outside.
    #[inline]
    fn row_number(&mut self, emitter: &mut Emitter, row: Index) -> Lane {
        // wgpu clamps the row itself, and naga would take the signed clamp below for an unsigned one.
        if row.relative.is_none() || self.plan.guards || !self.plan.profile.robust_access {
            return self.index(emitter, row);
        }

        // The rows of a matrix have one base, and share its clamp. The base may be negative.
        let offset = if row.offset < FAR_ROWS / 2 { row.offset } else { 0 };
        let mut base = self.index(
            emitter,
            Index {
                offset: row.offset - offset,
                ..row
            },
        );
        if base.as_immediate().is_none() && emitter.highest(base) > FAR_ROWS {
            let bounds = [FAR_ROWS.wrapping_neg(), FAR_ROWS].map(|bound| emitter.uint(bound).word());
            let operands = [emitter.assemble_lane(base, U32).word(), bounds[0], bounds[1]];
            let key = Key::new(
                Op::ExtInst,
                Glsl::SClamp as u16,
                [operands[0], bounds[0], bounds[1], 0],
            );
            let clamped = emitter.cached(key, |emitter| emitter.glsl_as(Glsl::SClamp, U32, 1, &operands).id);
            base = Value::new(clamped, U32, 1).lane(0);
        }
        emitter.offset(base, offset)
    }

    #[inline(always)]
    fn load_row(&mut self, emitter: &mut Emitter, buffer: &Uniform, row: Lane) -> Value {
        let descriptor = match self.descriptor(emitter, buffer.id, buffer.element, buffer.non_uniform) {
            Ok(descriptor) => descriptor,
            Err(error) => {
                self.fail(error);
                return emitter.constant(F32, 0, 4);
            }
        };

        let mut path = descriptor.path();
        let mut is_inside = None;
        let members = buffer.members.of(&self.globals.members);
        if let Some(row) = row.as_immediate().filter(|_| !members.is_empty()) {
            let member = members.partition_point(|member| member.end <= row);
            let Span { start, end } = members[member];
            path.push(emitter.uint(member as u32).id);
            if end - start > 1 {
                path.push(emitter.uint(row - start).id);
            }
        } else {
            let index;
            (index, is_inside) = if self.plan.guards {
                safe_index(emitter, row, buffer.rows)
            } else {
                (emitter.assemble_lane(row, U32), None)
            };
            path.push(emitter.uint(0).id);
            path.push(index.id);
        }

        let value = if row.as_immediate().is_some() || descriptor.non_uniform {
            let ty = emitter.ty(F32, 4);
            let pointer = emitter.pointer(StorageClass::Uniform, ty, &path);
            descriptor.mark(emitter, pointer);
            emitter.load(pointer, F32, 4)
        } else {
            emitter.load_fixed(StorageClass::Uniform, &path, F32, 4)
        };
        emitter.zero_unless(is_inside, value)
    }
}

/// An index that is safe to use, and, if it had to be guarded, whether it is the one asked for.
#[inline]
fn safe_index(emitter: &mut Emitter, wanted: Lane, count: u32) -> (Value, Option<Value>) {
    let index = emitter.assemble_lane(wanted, U32);
    if wanted.as_immediate().is_some() {
        return (index, None);
    }
    let limit = emitter.uint(count);
    let clamped = emitter.clamp_index(wanted, count - 1);
    (clamped, Some(emitter.is_below(index, limit)))
}

/// Root constants need not be whole rows, nor start on one, so they are read word by word.
/// Robust access does not cover push constants, so they are always guarded.
fn pushed_row(emitter: &mut Emitter, declared: &Declared, words: u32, row: Lane, wanted: Mask) -> [Lane; 4] {
    // The row is clamped first, so that the product cannot wrap round into range.
    let first = match row.as_immediate() {
        Some(row) => Lane::immediate(row.min(words) * 4),
        None => {
            let row = emitter.clamp_index(row, words);
            emitter.apply_constant(Op::IMul, row, 4).lane(0)
        }
    };

    let mut lanes = [Lane::ZERO; 4];
    for lane in wanted.lanes() {
        let word = emitter.offset(first, lane.into());
        if word.as_immediate().is_some_and(|word| word >= words) {
            continue;
        }
        let (index, is_inside) = safe_index(emitter, word, words);
        let path = emitter
            .step(Path::new(declared.variable), declared.pushed_member)
            .then(index.id);
        let value = emitter.load_fixed(StorageClass::PushConstant, &path, U32, 1);
        lanes[usize::from(lane)] = emitter.zero_unless(is_inside, value).lane(0);
    }
    lanes
}
