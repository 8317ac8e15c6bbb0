//! Constant, raw and structured buffers; counters; and atomics on buffers and images.

use dxil::{Op as Dx, Type, ValueId};
use shader_common::{RegisterClass, ScalarType};

use super::{
    images,
    resources::{Resources, View},
    writer::{Call, Scalar, Slot, Writer, ZERO},
};
use crate::{
    Error, Result,
    front::d3d::{
        resources::{self as rules, Step},
        unknown,
    },
    ir::{Buffer, Flags, Mask, Op, Operand, Register, ResourceKind, Word},
};

/// A row never changes, so it is an operand that is read wherever it is used.
#[inline]
fn row(writer: &mut Writer<'_>, handle: ValueId, number: Operand) -> Result<Operand> {
    let view = View::of(writer, handle)?;
    if !matches!(view.kind, ResourceKind::ConstantBuffer(_)) {
        return Err(Error::invalid("only a constant buffer has rows"));
    }
    Ok(view.name(Register::Constant {
        buffer: view.id,
        element: view.handle.index,
        row: writer.index(number),
    }))
}

pub(super) fn load_row(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Slot> {
    let number = writer.read(call.arguments[1])?;
    let row = row(writer, call.arguments[0], number)?;
    let ty = writer.result_of(call)?;
    let is_packed = matches!(call.result.map(|it| writer.scope.ty(it)), Some(Type::Struct { members, .. }) if members.len() == 8);
    if !is_packed {
        return Ok(writer.members(call, 4, |_, member| ty.element(row, member)));
    }
    Ok(writer.members(call, 8, |writer, member| {
        let word = row.splat(member / 2);
        let bits = if member % 2 == 0 {
            word
        } else {
            writer.word(Op::UShr, &[word, Operand::u32(16)])
        };
        writer.loaded(bits, ty)
    }))
}

/// Some bits of an integer, which are folded if it is a constant.
fn field(writer: &mut Writer<'_>, value: Operand, offset: u32, width: u32) -> Operand {
    match value.as_u32() {
        Some(word) => Operand::u32(word >> offset & ((1 << width) - 1)),
        None => writer.word(Op::UExtract, &[value, Operand::u32(offset), Operand::u32(width)]),
    }
}

/// One value, at an offset in bytes.
pub(super) fn load_constant(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Operand> {
    let offset = writer.read(call.arguments[1])?;
    let number = field(writer, offset, 4, 28);
    let row = row(writer, call.arguments[0], number)?;
    let ty = writer.result_of(call)?;
    if ty.is_wide() {
        let is_second = field(writer, offset, 3, 1);
        return Ok(writer.on_bits(
            Op::Select,
            ty,
            &[is_second, ty.element(row, 1), ty.element(row, 0)],
        ));
    }

    let lane = field(writer, offset, 2, 2);
    let word = writer.pick(row, 4, lane);
    if word_of(writer, ty) == Word::Bits32 {
        return Ok(word);
    }
    let is_high = field(writer, offset, 1, 1);
    let high = writer.word(Op::UShr, &[word, Operand::u32(16)]);
    let bits = writer.word(Op::Select, &[is_high, high, word]);
    Ok(writer.loaded(bits, ty))
}

/// The words that values of a type are loaded and stored in. A 64-bit value is two.
fn word_of(writer: &Writer<'_>, ty: Scalar) -> Word {
    if ty.bits() == 16 && writer.shader.native_16_bit {
        Word::Bits16
    } else {
        Word::Bits32
    }
}

/// The element and the byte. A raw buffer's first coordinate is its byte.
fn address(writer: &mut Writer<'_>, buffer: Buffer, coordinates: &[ValueId]) -> Result<[Operand; 2]> {
    let [first, second] = writer.read_all(coordinates)?;
    Ok(if buffer.stride == 0 {
        [ZERO, first]
    } else {
        [first, second]
    })
}

/// Four 64-bit values take two accesses. This gives each one's byte, and its lanes among those of `members`.
fn accesses(writer: &mut Writer<'_>, ty: Scalar, members: u8, byte: Operand) -> [(Operand, Mask); 2] {
    if !ty.is_wide() {
        return [(byte, Mask::from_bits(members)), (byte, Mask::NONE)];
    }
    let lanes = |pair: u8| Mask::from_bits((pair & 1) * 3 + (pair & 2) * 6);
    let later = match byte.as_u32() {
        Some(byte) => Operand::u32(byte.saturating_add(16)),
        None if lanes(members >> 2).is_empty() => byte,
        None => writer.word(Op::IAdd, &[byte, Operand::u32(16)]),
    };
    [(byte, lanes(members)), (later, lanes(members >> 2))]
}

pub(super) fn load(writer: &mut Writer<'_>, resources: &mut Resources, call: &Call<'_>) -> Result<Slot> {
    let view = View::of(writer, call.arguments[0])?;
    let ResourceKind::Buffer(buffer) = view.kind else {
        let index = writer.read(call.arguments[1])?;
        return images::read_texel(writer, call, Op::Fetch, &[view.operand(), index]);
    };
    if call.extracted >> images::STATUS & 1 != 0 {
        return Err(rules::buffer_feedback());
    }

    let ty = writer.result_of(call)?;
    let object = resources.in_words(writer.out, view, buffer, word_of(writer, ty))?;
    let [element, byte] = address(writer, buffer, &call.arguments[1..3])?;
    let loaded = accesses(writer, ty, call.extracted & 15, byte).map(|(byte, lanes)| {
        if lanes.is_empty() {
            ZERO
        } else {
            writer.emit(Op::Load, Flags::empty(), lanes, &[object, element, byte])
        }
    });
    Ok(writer.members(call, 4, |writer, member| {
        let bits = ty.element(loaded[usize::from(ty.is_wide() && member >= 2)], member);
        writer.loaded(bits, ty)
    }))
}

pub(super) fn store(writer: &mut Writer<'_>, resources: &mut Resources, call: &Call<'_>) -> Result<Slot> {
    let view = View::of(writer, call.arguments[0])?;
    let values = &call.arguments[3..7];
    let ResourceKind::Buffer(buffer) = view.kind else {
        let sources = [
            view.operand(),
            writer.read(call.arguments[1])?,
            images::texel(writer, &view, values)?,
        ];
        writer.out.emit(Op::WriteTexel, &sources);
        return Ok(Slot::Nothing);
    };

    let ty = writer.scalar_of(values[0])?;
    let members = Mask::from_bits(writer.constant(call.arguments[7])? as u8);
    let object = resources.in_words(writer.out, view, buffer, word_of(writer, ty))?;
    let [element, byte] = address(writer, buffer, &call.arguments[1..3])?;
    let mut words = [ZERO; 8];
    for member in members.lanes().map(usize::from) {
        let value = writer.read(values[member])?;
        if ty.is_wide() {
            words[2 * member..][..2].copy_from_slice(&[value.splat(0), value.splat(1)]);
        } else {
            words[member] = writer.stored(value, ty);
        }
    }

    for ((byte, lanes), words) in accesses(writer, ty, members.bits(), byte)
        .into_iter()
        .zip(words.chunks(4))
    {
        if let Some(last) = lanes.lanes().last() {
            let value = writer.vector(&words[..=last.into()]);
            writer
                .out
                .emit(Op::Store, &[object.masked(lanes), element, byte, value]);
        }
    }
    Ok(Slot::Nothing)
}

pub(super) fn count(writer: &mut Writer<'_>, resources: &mut Resources, call: &Call<'_>) -> Result<Operand> {
    let view = View::of(writer, call.arguments[0])?;
    let id = if writer.out.declarations().resources[view.id.index()]
        .register
        .class
        == RegisterClass::Heap
    {
        resources.heap_counters(writer, view.id)?
    } else {
        resources
            .counters
            .counter_of(writer.out, view.id, &writer.shader.options.limits)?
    };
    let step = if writer.constant(call.arguments[1])? as i8 > 0 {
        Step::Up
    } else {
        Step::Down
    };
    let result = Operand::temp(writer.out.value_temp());
    step.emit(writer.out, result.masked(Mask::X), View { id, ..view }.operand());
    Ok(result.splat(0))
}

pub(super) fn atomic(writer: &mut Writer<'_>, resources: &mut Resources, call: &Call<'_>) -> Result<Operand> {
    use Op::{
        AtomicAdd, AtomicAnd, AtomicExchange, AtomicIMax, AtomicIMin, AtomicOr, AtomicUMax, AtomicUMin,
        AtomicXor,
    };
    const OPERATIONS: [Op; 9] = [
        AtomicAdd,
        AtomicAnd,
        AtomicOr,
        AtomicXor,
        AtomicIMin,
        AtomicIMax,
        AtomicUMin,
        AtomicUMax,
        AtomicExchange,
    ];

    let arguments = call.arguments;
    let (op, coordinates) = if call.op == Dx::ATOMIC_COMPARE_EXCHANGE {
        (Op::AtomicCompareExchange, &arguments[1..4])
    } else {
        let number = writer.constant(arguments[1])?;
        (
            *OPERATIONS
                .get(number as usize)
                .ok_or_else(|| unknown("an atomic operation", number))?,
            &arguments[2..5],
        )
    };
    let ty = writer.scalar_of(arguments[5])?;
    let view = View::of(writer, arguments[0])?;
    let (object, [element, byte]) = if let ResourceKind::Buffer(buffer) = view.kind {
        let word = if ty.is_wide() { Word::Bits64 } else { Word::Bits32 };
        (
            resources.in_words(writer.out, view, buffer, word)?,
            address(writer, buffer, coordinates)?,
        )
    } else {
        if let Some(image) = rules::image_of(writer.out, &view.operand()).filter(|_| ty.is_wide()) {
            image.scalar = ScalarType::U64;
        }
        (
            view.operand(),
            [images::coordinates(writer, &view, coordinates)?, ZERO],
        )
    };

    let sources = [
        object,
        element,
        byte,
        writer.read(arguments[5])?,
        writer.read(arguments[4])?,
    ];
    let ty = if ty.is_wide() { Scalar::LONG } else { Scalar::WORD };
    Ok(writer.compute(op, ty, &sources[..op.info().sources.len()]))
}
