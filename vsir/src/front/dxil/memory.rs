//! Variables and pointers: `alloca`, globals, `getelementptr`, loads, stores and atomics.

use dxil::{AddressSpace, AtomicOp, GlobalId, Module, Type, TypeId, ValueId, ValueKind};
use shader_common::Limit;

use super::{
    layout::{Cell, Layouts},
    writer::{Scalar, Slot, Writer, ZERO},
};
use crate::{
    Error, Result,
    ir::{ArrayId, Index, Mask, Op, Operand, Register, SharedId, SharedMemory, Word},
};

/// A variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Object {
    pub storage: Storage,
    pub cell: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Array(ArrayId),
    Shared(SharedId),
}

/// A place in a variable. A cast changes nothing, since cells have no type.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pointer {
    pub object: Object,
    /// In cells.
    pub offset: Index,
}

#[derive(Debug, Default)]
pub(super) struct Memory {
    pub layouts: Layouts,
    /// Each global is declared when it is first named.
    globals: Vec<Option<Object>>,
    /// The cells of all private variables so far.
    private_cells: usize,
    words: Vec<u32>,
}

impl Memory {
    pub fn reset(&mut self, module: &Module) {
        self.layouts.clear();
        self.globals.clear();
        self.globals.resize(module.globals().len(), None);
        self.private_cells = 0;
    }

    /// Gives the private globals their first values, where a function starts. They are zero until then.
    pub fn initialise(&mut self, writer: &mut Writer<'_>) -> Result<()> {
        for (id, global) in (0..).map(GlobalId).zip(writer.shader.module.globals()) {
            let has_numbers = |&value: &ValueId| {
                !matches!(writer.scope.value(value).kind, ValueKind::Undef | ValueKind::Zero)
            };
            let is_variable = !global.constant && global.space == AddressSpace::PRIVATE;
            // What LLVM itself lists, such as constructors, holds pointers.
            let is_llvms = || writer.scope.name(global.name).starts_with(b"llvm.");
            let Some(value) = global
                .initializer
                .filter(|value| is_variable && has_numbers(value) && !is_llvms())
            else {
                continue;
            };

            let object = self.global(writer, id)?;
            self.flatten(writer, value, global.pointee)?;
            for (row, words) in (0..).zip(rows(&self.words, object.cell)) {
                write_cell(writer, object, Index::at(row), Operand::words(words));
            }
        }
        Ok(())
    }

    fn flatten(&mut self, writer: &Writer<'_>, value: ValueId, ty: TypeId) -> Result<()> {
        self.words.clear();
        self.layouts.flatten(
            writer.scope,
            value,
            ty,
            writer.shader.native_16_bit,
            &mut self.words,
        )
    }

    /// The cell and the length of a private variable.
    fn reserve(&mut self, writer: &Writer<'_>, ty: TypeId, count: u32) -> Result<(Cell, u32)> {
        let extent = self.layouts.extent(writer.scope, ty);
        let cell = if extent.bits == Some(64) {
            Cell::Long
        } else {
            Cell::Word
        };
        let length = extent.cells(cell).saturating_mul(count);
        self.private_cells = self.private_cells.saturating_add(length as usize);
        writer
            .shader
            .options
            .limits
            .check(Limit::Registers, self.private_cells)?;
        Ok((cell, length))
    }

    pub fn allocate(&mut self, writer: &mut Writer<'_>, ty: TypeId, count: ValueId) -> Result<Pointer> {
        let (cell, length) = self.reserve(writer, ty, writer.constant(count)?)?;
        let storage = Storage::Array(writer.out.array(length, lanes(cell).count()));
        Ok(Pointer {
            object: Object { storage, cell },
            offset: Index::ZERO,
        })
    }

    fn global(&mut self, writer: &mut Writer<'_>, id: GlobalId) -> Result<Object> {
        if let Some(known) = self.globals[id.index()] {
            return Ok(known);
        }
        let global = writer.shader.module.global(id);
        let object = match (global.space, global.initializer) {
            (AddressSpace::GROUP_SHARED, _) => self.shared(writer, global.pointee),
            (AddressSpace::PRIVATE, Some(value)) if global.constant => {
                let (cell, _) = self.reserve(writer, global.pointee, 1)?;
                self.flatten(writer, value, global.pointee)?;
                let table = writer.out.table(rows(&self.words, cell));
                writer.out.declarations_mut().arrays[table.index()].components = lanes(cell).count();
                Object {
                    storage: Storage::Array(table),
                    cell,
                }
            }
            (AddressSpace::PRIVATE, _) => {
                let (cell, length) = self.reserve(writer, global.pointee, 1)?;
                Object {
                    storage: Storage::Array(writer.out.array(length, lanes(cell).count())),
                    cell,
                }
            }
            (space, _) => return Err(Error::unsupported(format!("a variable in address space {space}"))),
        };
        self.globals[id.index()] = Some(object);
        Ok(object)
    }

    /// Declares shared memory that holds one `ty`.
    pub fn shared(&mut self, writer: &mut Writer<'_>, ty: TypeId) -> Object {
        let extent = self.layouts.extent(writer.scope, ty);
        let has_shorts = writer.shader.native_16_bit && writer.shader.options.target.profile().short_words;
        let (cell, stride, word) = match extent.bits {
            Some(8) => (Cell::Byte, 4, Word::Bits32),
            Some(16) if has_shorts => (Cell::Short, 2, Word::Bits16),
            Some(64) => (Cell::Long, 8, Word::Bits32),
            _ => (Cell::Word, 4, Word::Bits32),
        };
        let length = if cell == Cell::Byte {
            extent.words.div_ceil(4)
        } else {
            extent.cells(cell)
        };
        let bytes = length.clamp(1, u32::MAX / stride) * stride;
        Object {
            storage: Storage::Shared(writer.out.shared(SharedMemory {
                bytes,
                stride,
                word,
                payload: false,
            })),
            cell,
        }
    }

    /// What a value of pointer type stands for.
    pub fn pointer(&mut self, writer: &mut Writer<'_>, value: ValueId) -> Result<Pointer> {
        if let Slot::Pointer(pointer) = writer.slot(value) {
            return Ok(pointer);
        }
        writer.constant_step(|writer| match writer.scope.value(value).kind {
            ValueKind::Global(id) => self.global(writer, id).map(|object| Pointer {
                object,
                offset: Index::ZERO,
            }),
            ValueKind::Cast { value, .. } => self.pointer(writer, value),
            ValueKind::Gep { base, indices, .. } => self.step(writer, base, writer.scope.values(indices)),
            _ => Err(Error::invalid("a pointer leads to no variable")),
        })
    }

    /// `getelementptr`.
    pub fn step(&mut self, writer: &mut Writer<'_>, base: ValueId, indices: &[ValueId]) -> Result<Pointer> {
        let scope = writer.scope;
        let mut pointer = self.pointer(writer, base)?;
        let cell = pointer.object.cell;
        let mut ty = scope.value(base).ty;
        for (position, &index) in indices.iter().enumerate() {
            let (count, each) = match (scope.ty(ty), scope.scalar(index).map(|member| member as usize)) {
                (Type::Struct { members, .. }, Some(member)) if member < members.len() => {
                    let before = self.layouts.before(scope, ty, member);
                    ty = scope.types(members)[member];
                    (Operand::u32(1), before)
                }
                (Type::Pointer { to: element, .. }, _)
                | (Type::Array { element, .. } | Type::Vector { element, .. }, _)
                    if position == 0 || !matches!(scope.ty(ty), Type::Pointer { .. }) =>
                {
                    ty = element;
                    (
                        writer.read_extended(index, true)?.splat(0),
                        self.layouts.extent(scope, ty),
                    )
                }
                _ => return Err(Error::invalid("an index names no member of its type")),
            };
            if cell == Cell::Long && each.bits != Some(64) {
                return Err(mixed_widths());
            }
            pointer.offset = advance(writer, pointer.offset, count, each.cells(cell));
        }
        Ok(pointer)
    }

    /// Where a scalar is: its first cell, and its second if it takes two.
    fn locate(
        &mut self,
        writer: &mut Writer<'_>,
        pointer: ValueId,
        ty: Scalar,
    ) -> Result<(Object, Index, Option<Index>)> {
        let Pointer { object, mut offset } = self.pointer(writer, pointer)?;
        let suits = match object.cell {
            Cell::Byte => ty.bits() >= 32,
            Cell::Short => ty.bits() == 16,
            Cell::Word => true,
            Cell::Long => ty.is_wide(),
        };
        if !suits {
            return Err(mixed_widths());
        }
        if object.cell == Cell::Byte {
            let byte = writer.out.index_value(offset);
            let word = byte.as_u32().map_or_else(
                || writer.word(Op::UShr, &[byte, Operand::u32(2)]),
                |byte| Operand::u32(byte / 4),
            );
            offset = writer.index(word);
        }
        let second = Index {
            offset: offset.offset.wrapping_add(1),
            ..offset
        };
        Ok((
            object,
            offset,
            (ty.is_wide() && object.cell != Cell::Long).then_some(second),
        ))
    }

    pub fn load(&mut self, writer: &mut Writer<'_>, pointer: ValueId, ty: Scalar) -> Result<Operand> {
        let (object, first, second) = self.locate(writer, pointer, ty)?;
        let bits = read_cell(writer, object, first);
        Ok(match second.map(|second| read_cell(writer, object, second)) {
            Some(high) => writer.join(bits, high),
            None => writer.loaded(bits, ty),
        })
    }

    pub fn store(&mut self, writer: &mut Writer<'_>, pointer: ValueId, value: ValueId) -> Result<Slot> {
        let ty = writer.scalar_of(value)?;
        let (object, first, second) = self.locate(writer, pointer, ty)?;
        if let Storage::Array(array) = object.storage
            && writer.out.declarations().arrays[array.index()].table.is_some()
        {
            return Err(Error::invalid("a constant cannot be written"));
        }
        let value = writer.read(value)?;
        let bits = writer.stored(value, ty);
        write_cell(writer, object, first, bits);
        if let Some(second) = second {
            write_cell(writer, object, second, bits.splat(1));
        }
        Ok(Slot::Nothing)
    }

    fn change(
        &mut self,
        writer: &mut Writer<'_>,
        op: Op,
        pointer: ValueId,
        ty: Scalar,
        [value, expected]: [Operand; 2],
    ) -> Result<Operand> {
        let (object, offset, second) = self.locate(writer, pointer, ty)?;
        let (Storage::Shared(id), Scalar::WORD | Scalar::LONG, None) = (object.storage, ty, second) else {
            return Err(Error::unsupported(
                "an atomic on private memory, on 16 bits, or on 64 bits in a struct",
            ));
        };
        if ty.is_wide() {
            writer.out.declarations_mut().shared[id.index()].word = Word::Bits64;
        }
        let sources = [
            Register::Shared(id).into(),
            writer.out.index_value(offset),
            ZERO,
            value,
            expected,
        ];
        Ok(writer.compute(op, ty, &sources[..op.info().sources.len()]))
    }

    pub fn atomic(
        &mut self,
        writer: &mut Writer<'_>,
        op: AtomicOp,
        pointer: ValueId,
        value: ValueId,
    ) -> Result<Operand> {
        let ty = writer.scalar_of(value)?;
        let mut value = writer.read(value)?;
        if op == AtomicOp::Sub {
            value = writer.compute(Op::INeg, ty, &[value]);
        }
        let op = match op {
            AtomicOp::Exchange => Op::AtomicExchange,
            AtomicOp::Add | AtomicOp::Sub => Op::AtomicAdd,
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
            AtomicOp::Max => Op::AtomicIMax,
            AtomicOp::Min => Op::AtomicIMin,
            AtomicOp::UMax => Op::AtomicUMax,
            AtomicOp::UMin => Op::AtomicUMin,
            AtomicOp::Nand => return Err(Error::unsupported("`atomicrmw nand`")),
        };
        self.change(writer, op, pointer, ty, [value, ZERO])
    }

    pub fn compare_exchange(
        &mut self,
        writer: &mut Writer<'_>,
        pointer: ValueId,
        expected: ValueId,
        value: ValueId,
    ) -> Result<Slot> {
        let ty = writer.scalar_of(value)?;
        let [value, expected] = writer.read_all(&[value, expected])?;
        let old = self.change(writer, Op::AtomicCompareExchange, pointer, ty, [value, expected])?;
        let was_replaced = writer.convert(Op::IEq, ty, Scalar::BOOL, &[old, expected]);
        Ok(writer.pair([old, was_replaced]))
    }
}

#[cold]
fn mixed_widths() -> Error {
    Error::unsupported("a variable that is read at another width than its own")
}

fn lanes(cell: Cell) -> Mask {
    if cell == Cell::Long { Mask::XY } else { Mask::X }
}

fn rows(words: &[u32], cell: Cell) -> impl Iterator<Item = [u32; 4]> {
    words
        .chunks(lanes(cell).count().into())
        .map(|row| [row[0], row.get(1).copied().unwrap_or(0), 0, 0])
}

/// An offset, `count` steps of `each` cells further on.
fn advance(writer: &mut Writer<'_>, offset: Index, count: Operand, each: u32) -> Index {
    if let Some(count) = count.as_u32() {
        return Index {
            offset: offset.offset.wrapping_add(count.wrapping_mul(each)),
            ..offset
        };
    }
    let mut cells = if each == 1 {
        count
    } else {
        writer.word(Op::IMul, &[count, Operand::u32(each)])
    };
    if offset.relative.is_some() {
        let earlier = writer.out.index_value(Index { offset: 0, ..offset });
        cells = writer.word(Op::IAdd, &[earlier, cells]);
    }
    Index {
        offset: offset.offset,
        ..writer.index(cells)
    }
}

pub(super) fn read_cell(writer: &mut Writer<'_>, object: Object, offset: Index) -> Operand {
    let ty = if object.cell == Cell::Long {
        Scalar::LONG
    } else {
        Scalar::WORD
    };
    match object.storage {
        Storage::Array(array) => writer.copy(ty, Register::Array(array, offset).into()),
        Storage::Shared(id) => {
            let element = writer.out.index_value(offset);
            writer.on_bits(Op::Load, ty, &[Register::Shared(id).into(), element, ZERO])
        }
    }
}

pub(super) fn write_cell(writer: &mut Writer<'_>, object: Object, offset: Index, value: Operand) {
    let mask = lanes(object.cell);
    match object.storage {
        Storage::Array(array) => writer.out.emit(
            Op::Mov,
            &[Operand::new(Register::Array(array, offset)).masked(mask), value],
        ),
        Storage::Shared(id) => {
            let element = writer.out.index_value(offset);
            writer.out.emit(
                Op::Store,
                &[
                    Operand::new(Register::Shared(id)).masked(mask),
                    element,
                    ZERO,
                    value,
                ],
            );
        }
    }
}
