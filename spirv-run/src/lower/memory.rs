//! Pointers, loads, stores and atomics.

use spirv_types::{
    grammar::Open,
    spirv::{Op, StorageClass},
};

use super::{Inst, Lowered, Lowerer, mismatch, variables};
use crate::{
    code::{Action, Part, Purpose, Region, Role, Scalar},
    error::{Error, Result},
    kernel::{Kernel, Widths, float, integer},
    lanes::Slot,
    limits,
    memory::fits,
    program::Value,
    shape::{Form, Leaf, MOST_BYTES, Placed, ShapeId, Shapes, advance, bits_of},
};

type Class = Open<StorageClass>;

/// A pointer, with what its type says.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub address: Scalar,
    pub class: Class,
    pub placed: Placed,
    /// The distance between the things that it can step over.
    pub stride: u32,
}

pub(super) fn pointee(shapes: &Shapes, pointer: ShapeId) -> Result<ShapeId> {
    let Form::Pointer { pointee, .. } = shapes[pointer].form else {
        return Err(mismatch());
    };
    shapes.supported(pointee)
}

impl Pointer {
    pub fn of(shapes: &Shapes, value: &Value) -> Result<Self> {
        let (
            &Form::Pointer {
                class,
                pointee,
                stride,
            },
            &[address],
        ) = (&shapes[value.shape].form, &*value.scalars)
        else {
            return Err(mismatch());
        };
        let shape = shapes.supported(pointee)?;
        Ok(Self {
            address,
            class,
            placed: Placed {
                shape,
                order: value.order,
            },
            stride: stride.unwrap_or(shapes[shape].bytes),
        })
    }

    pub fn operand(lowerer: &Lowerer<'_, '_>, inst: &Inst<'_>, index: usize) -> Result<Self> {
        Self::of(lowerer.shapes, &lowerer.operand(inst, index)?)
    }

    /// This pointer after `index` steps of `stride` bytes.
    pub fn stepped(self, lowerer: &mut Lowerer<'_, '_>, index: Scalar, stride: u32) -> Self {
        if lowerer.code.value_of(index) == Some(0) || stride == 0 {
            return self;
        }
        let operands = [
            Scalar::word(self.address.low),
            narrow_index(lowerer, index),
            lowerer.code.word(stride),
        ];
        Self {
            address: Scalar::pair(lowerer.code.test(&integer::STEP, operands).low, self.address.high),
            ..self
        }
    }
}

/// Indices are signed, and one that does not fit 32 bits is outside any array either way.
fn narrow_index(lowerer: &mut Lowerer<'_, '_>, index: Scalar) -> Scalar {
    if index.bits == 32 {
        index
    } else {
        lowerer.code.test(&integer::S_TO_S_SATURATED, [index])
    }
}

/// Lowers an instruction whose result keeps the matrix order of its pointer. False for any other.
pub(super) fn lower_pointer(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<bool> {
    let steps_first = match inst.op {
        Op::AccessChain | Op::InBoundsAccessChain => false,
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => true,
        Op::Variable => return variables::define_private(lowerer, inst, Role::Local).map(|_| true),
        Op::CopyObject => {
            lowerer.define(inst.result.ok_or_else(mismatch)?.1, lowerer.operand(inst, 0)?);
            return Ok(true);
        }
        _ => return Ok(false),
    };
    let mut pointer = Pointer::operand(lowerer, inst, 0)?;
    if steps_first {
        let index = lowerer.scalar(inst, 1)?;
        pointer = pointer.stepped(lowerer, index, pointer.stride);
    }
    let indices =
        (1 + usize::from(steps_first)..inst.operands.len()).map(|index| lowerer.scalar(inst, index));
    let indices = indices.collect::<Result<Vec<_>>>()?;
    let Pointer { address, placed, .. } = descend(lowerer, pointer, &indices)?;
    let (shape, id) = inst.result.ok_or_else(mismatch)?;
    pointee(lowerer.shapes, shape)?;
    lowerer.define(
        id,
        Value {
            shape,
            scalars: [address].into(),
            order: placed.order,
        },
    );
    Ok(true)
}

fn has_descriptors(lowerer: &Lowerer<'_, '_>, pointer: &Pointer) -> bool {
    let is_bound = matches!(
        pointer.class.known(),
        Some(StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer)
    );
    is_bound && !lowerer.setting.is_kernel && lowerer.shapes.descriptors(pointer.placed.shape).is_some()
}

fn descend(lowerer: &mut Lowerer<'_, '_>, mut pointer: Pointer, indices: &[Scalar]) -> Result<Pointer> {
    let shapes = lowerer.shapes;
    // The constant parts are summed, and added with the next index or at the end.
    let mut pending = 0;
    for &index in indices {
        let known = lowerer
            .code
            .value_of(index)
            .and_then(|index| u32::try_from(index).ok());
        let part = known
            .filter(|&index| index < MOST_BYTES)
            .and_then(|index| shapes.part(pointer.placed, index));
        pointer.placed = match (shapes.sequence(pointer.placed), part) {
            (Some(array), _) if has_descriptors(lowerer, &pointer) => {
                let first = pointer.address.high;
                let each = shapes
                    .descriptors(array.element.shape)
                    .and_then(|(_, count)| count)
                    .unwrap_or(1);
                let bound = lowerer
                    .code
                    .word_of(first)
                    .and_then(|first| lowerer.variables.descriptor_counts.get(&first));
                let count = array
                    .count
                    .or(bound.map(|&count| count / each.max(1)))
                    .unwrap_or(0);
                pointer.address.high = element(lowerer, first, index, each, Some(count));
                array.element
            }
            (_, Some((part, offset))) => {
                pending = advance(pending, 1, offset);
                part
            }
            // As in C, a kernel's index may leave an inner array.
            (Some(sequence), None) if lowerer.setting.is_kernel => {
                pointer = pointer.stepped(lowerer, index, sequence.stride);
                sequence.element
            }
            (Some(sequence), None) => {
                pointer = displaced(lowerer, pointer, std::mem::take(&mut pending));
                pointer.address.low = element(
                    lowerer,
                    pointer.address.low,
                    index,
                    sequence.stride,
                    sequence.count,
                );
                sequence.element
            }
            (None, None) => return Err(Error::invalid("an index names no member")),
        };
    }
    Ok(displaced(lowerer, pointer, pending))
}

fn element(
    lowerer: &mut Lowerer<'_, '_>,
    base: Slot,
    index: Scalar,
    stride: u32,
    count: Option<u32>,
) -> Slot {
    let count = count.unwrap_or(u32::MAX).min(MOST_BYTES / stride.max(1));
    let operands = [
        Scalar::word(base),
        narrow_index(lowerer, index),
        lowerer.code.word(stride),
        lowerer.code.word(count),
    ];
    lowerer.code.test(&integer::ELEMENT, operands).low
}

pub(super) fn displaced(lowerer: &mut Lowerer<'_, '_>, pointer: Pointer, bytes: u32) -> Pointer {
    let one = lowerer.code.word(1);
    if lowerer.setting.is_kernel || bytes == 0 {
        return pointer.stepped(lowerer, one, bytes);
    }
    let offset = lowerer
        .code
        .with(&integer::ADD, Scalar::word(pointer.address.low), bytes.into());
    Pointer {
        address: Scalar::pair(offset.low, pointer.address.high),
        ..pointer
    }
}

/// The words of these scalars.
pub(super) fn parts(leaves: &[Leaf]) -> Vec<Part> {
    let words = |leaf: &Leaf| {
        let Leaf { offset, bytes, .. } = *leaf;
        (0..bytes).step_by(4).map(move |within| Part {
            offset: offset + u32::from(within),
            bytes: bytes.min(4),
        })
    };
    leaves.iter().flat_map(words).collect()
}

/// The slots of `parts`, if they are whole words of a known variable.
fn direct_slots(lowerer: &mut Lowerer<'_, '_>, address: Scalar, parts: &[Part]) -> Option<Vec<Slot>> {
    let base = lowerer.code.word_of(address.low)?;
    let &Region::Private(number) = lowerer
        .binder
        .regions
        .get(lowerer.code.word_of(address.high)? as usize)?
    else {
        return None;
    };
    let variable = lowerer.code.variables()[number as usize];
    let slot = |part: &Part| {
        let offset = base.checked_add(part.offset)?;
        (part.bytes == 4 && offset % 4 == 0 && fits(offset, 4, variable.bytes))
            .then(|| variable.first.plus(offset / 4))
    };
    parts.iter().map(slot).collect()
}

/// Notes an access that finds its place at run time.
pub(super) fn note_access(lowerer: &mut Lowerer<'_, '_>, region: Slot, class: Class, writes: bool) {
    use StorageClass::{Function, Generic, Input, Output, Private, Workgroup};
    let known = lowerer.code.word_of(region);
    let is_private = match known.and_then(|region| lowerer.binder.regions.get(region as usize)) {
        Some(&Region::Private(number)) => {
            lowerer.code.variables()[number as usize].is_addressed = true;
            true
        }
        Some(_) => false,
        None => {
            let may_be_private = matches!(class.known(), Some(Function | Private | Generic | Input | Output));
            lowerer.variables.has_loose_private_pointers |= may_be_private;
            may_be_private
        }
    };
    if writes && is_private {
        lowerer.code.forget_variables();
    }
    if writes && !matches!(class.known(), Some(Function | Private | Output | Workgroup)) {
        lowerer.variables.written_regions.insert(known);
    }
}

pub(super) fn load_leaves(
    lowerer: &mut Lowerer<'_, '_>,
    address: Scalar,
    class: Class,
    leaves: &[Leaf],
) -> Vec<Scalar> {
    let parts = parts(leaves);
    let words: Vec<Slot> = match direct_slots(lowerer, address, &parts) {
        Some(slots) => slots.into_iter().map(|slot| lowerer.code.read(slot)).collect(),
        None => {
            note_access(lowerer, address.high, class, false);
            lowerer.variables.has_narrow_accesses |= parts.iter().any(|part| part.bytes < 4);
            let words: Vec<Slot> = parts.iter().map(|_| lowerer.code.temporary()).collect();
            lowerer
                .code
                .push(Action::Load(parts.into()), &words, &[address.low, address.high]);
            words
        }
    };
    let mut words = words.into_iter();
    leaves
        .iter()
        .map(|leaf| {
            Scalar::filled(Slot::ZERO, bits_of(leaf.scalar)).map(|_| words.next().unwrap_or(Slot::ZERO))
        })
        .collect()
}

pub(super) fn store_leaves(
    lowerer: &mut Lowerer<'_, '_>,
    address: Scalar,
    class: Class,
    leaves: &[Leaf],
    scalars: &[Scalar],
) {
    let parts = parts(&leaves[..leaves.len().min(scalars.len())]);
    let words = leaves.iter().zip(scalars).flat_map(|(leaf, scalar)| {
        [scalar.low, scalar.high]
            .into_iter()
            .take(leaf.bytes.div_ceil(4).into())
    });
    match direct_slots(lowerer, address, &parts) {
        Some(slots) => slots
            .into_iter()
            .zip(words)
            .for_each(|(slot, word)| lowerer.code.write(slot, word)),
        None => {
            note_access(lowerer, address.high, class, true);
            lowerer.variables.has_narrow_accesses |= parts.iter().any(|part| part.bytes < 4);
            let operands: Vec<Slot> = address.words().chain(words).collect();
            lowerer.code.push(Action::Store(parts.into()), &[], &operands);
        }
    }
}

pub(super) fn load(lowerer: &mut Lowerer<'_, '_>, pointer: Pointer) -> Result<Vec<Scalar>> {
    let leaves = lowerer.shapes.leaves(pointer.placed)?;
    if pointer.class == StorageClass::UniformConstant && has_descriptors(lowerer, &pointer) {
        let first = Scalar::word(pointer.address.high);
        let handle = |index: usize| {
            if index == 0 {
                first
            } else {
                lowerer.code.with(&integer::ADD, first, index as u64)
            }
        };
        return Ok((0..leaves.len())
            .map(handle)
            .map(|region| Scalar::filled(region.low, 64))
            .collect());
    }
    Ok(load_leaves(lowerer, pointer.address, pointer.class, &leaves))
}

pub(super) fn store(lowerer: &mut Lowerer<'_, '_>, pointer: &Value, scalars: &[Scalar]) -> Result<()> {
    let Pointer {
        address,
        class,
        placed,
        ..
    } = Pointer::of(lowerer.shapes, pointer)?;
    let leaves = lowerer.shapes.leaves(placed)?;
    if leaves.len() != scalars.len() {
        return Err(mismatch());
    }
    store_leaves(lowerer, address, class, &leaves, scalars);
    mark_store(lowerer, address, placed);
    Ok(())
}

fn mark_store(lowerer: &mut Lowerer<'_, '_>, address: Scalar, placed: Placed) {
    if lowerer.setting.purpose == Purpose::Debugging {
        lowerer
            .code
            .push(Action::Stored(placed), &[], &[address.low, address.high]);
        if let Some(variable) = lowerer
            .code
            .word_of(address.high)
            .and_then(|region| lowerer.symbols.variables.get_mut(&region))
        {
            variable.first_store.get_or_insert(lowerer.code.site);
        }
    }
}

pub(super) fn lower(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    Ok(Some(match inst.op {
        Op::Load => load(lowerer, Pointer::operand(lowerer, inst, 0)?)?,
        Op::Store => store(
            lowerer,
            &lowerer.operand(inst, 0)?,
            &lowerer.operand(inst, 1)?.scalars,
        )
        .map(|()| Vec::new())?,
        Op::CopyMemory => {
            let scalars = load(lowerer, Pointer::operand(lowerer, inst, 1)?)?;
            store(lowerer, &lowerer.operand(inst, 0)?, &scalars).map(|()| Vec::new())?
        }
        Op::CopyMemorySized => copy_bytes(lowerer, inst).map(|()| Vec::new())?,
        Op::ArrayLength => {
            let block = Pointer::operand(lowerer, inst, 0)?;
            let (array, offset) = lowerer.shapes.runtime_array(block.placed).ok_or_else(mismatch)?;
            let [bytes] = lowerer.code.emit(Action::RegionBytes, &[block.address.high]);
            let bytes = lowerer
                .code
                .with(&integer::U_SUBTRACT_SATURATED, Scalar::word(bytes), offset.into());
            let length = lowerer.code.with(&integer::U_DIVIDE, bytes, array.stride.into());
            vec![lowerer.code.resize(length, lowerer.result_bits(inst)?)]
        }
        Op::PtrDiff => {
            let [left, right] = [
                Pointer::operand(lowerer, inst, 0)?,
                Pointer::operand(lowerer, inst, 1)?,
            ];
            let bytes = lowerer.code.same(
                &integer::SUBTRACT,
                [left, right].map(|pointer| Scalar::word(pointer.address.low)),
            );
            let steps = lowerer.code.with(&integer::S_DIVIDE, bytes, left.stride.into());
            vec![lowerer.code.resize_signed(steps, lowerer.result_bits(inst)?)]
        }
        Op::ConvertPtrToU | Op::ConvertUToPtr if lowerer.shapes.has_narrow_pointers => {
            return Err(Error::unsupported(format!(
                "Op{:?} with 32-bit pointers",
                inst.op
            )));
        }
        Op::ConvertPtrToU | Op::ConvertUToPtr => vec![
            lowerer
                .code
                .resize(lowerer.scalar(inst, 0)?, lowerer.result_bits(inst)?),
        ],
        Op::PtrCastToGeneric | Op::GenericCastToPtr => lowerer.scalars(inst, 0)?,
        Op::LifetimeStart | Op::LifetimeStop | Op::MemoryBarrier | Op::AssumeTrueKHR => Vec::new(),
        _ => return atomic(lowerer, inst),
    }))
}

fn copy_bytes(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<()> {
    let [to, from] = [
        Pointer::operand(lowerer, inst, 0)?,
        Pointer::operand(lowerer, inst, 1)?,
    ];
    let size = lowerer.scalar(inst, 2)?;
    let piece = |offset: u32, bytes: u8| Leaf {
        offset,
        scalar: spirv_types::shader_common::ScalarType::U32,
        bytes,
    };
    match lowerer.code.value_of(size) {
        Some(size) if size <= limits::VALUE_SCALARS.most => {
            let size = size as u32;
            let leaves: Vec<Leaf> = (0..size)
                .step_by(4)
                .map(|offset| piece(offset, (size - offset).min(4) as u8))
                .collect();
            let scalars = load_leaves(lowerer, from.address, from.class, &leaves);
            store_leaves(lowerer, to.address, to.class, &leaves, &scalars);
        }
        _ => copy_in_loop(
            lowerer,
            [(to, 1), (from, 1)].map(|(pointer, stride)| (pointer, stride, None)),
            &[piece(0, 1)],
            Scalar::word(Slot::ZERO),
            1,
            size,
        ),
    }
    Ok(())
}

/// Copies the elements `first`, `first + step` and so on below `count`, to the first pointer from the second.
/// Each pointer has its elements' size, and perhaps a number of elements between those that are copied.
pub(super) fn copy_in_loop(
    lowerer: &mut Lowerer<'_, '_>,
    ends: [(Pointer, u32, Option<Scalar>); 2],
    leaves: &[Leaf],
    first: Scalar,
    step: u32,
    count: Scalar,
) {
    use crate::code::Exit;
    let [test, body, after] = [(); 3].map(|()| lowerer.code.label());
    let counter = lowerer.code.cell(32);
    lowerer.code.write_cell(counter, first);
    lowerer.code.end(Exit::Jump(test));

    lowerer.code.begin(test, false);
    let index = lowerer.code.read_cell(counter);
    let goes_on = lowerer.code.test(&integer::U_LESS, [index, count]);
    lowerer
        .code
        .decide(goes_on, Exit::Branch { yes: body, no: after });

    lowerer.code.begin(body, false);
    lowerer.code.steps = 1;
    let [to, from] = ends.map(|(pointer, bytes, spacing)| {
        let index = spacing.map_or(index, |spacing| {
            lowerer
                .code
                .same(&integer::MULTIPLY, [index, Scalar::word(spacing.low)])
        });
        pointer.stepped(lowerer, index, bytes)
    });
    let scalars = load_leaves(lowerer, from.address, from.class, leaves);
    store_leaves(lowerer, to.address, to.class, leaves, &scalars);
    let next = lowerer.code.with(&integer::ADD, index, step.into());
    lowerer.code.write_cell(counter, next);
    lowerer.code.end(Exit::Jump(test));
    lowerer.code.begin(after, false);
}

/// Where an atomic's value comes from.
enum Given {
    Operand(usize),
    Number(u64),
}

fn atomic(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    let with = |kernel: &'static Kernel| (Some(kernel), Given::Operand(3));
    let (kernel, given) = match inst.op {
        Op::AtomicLoad => (None, Given::Number(0)),
        Op::AtomicStore | Op::AtomicExchange => with(&integer::EXCHANGE),
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
            (Some(&integer::COMPARE_EXCHANGE), Given::Operand(4))
        }
        Op::AtomicIIncrement => (Some(&integer::ADD), Given::Number(1)),
        Op::AtomicIDecrement => (Some(&integer::SUBTRACT), Given::Number(1)),
        Op::AtomicFlagTestAndSet => (Some(&integer::EXCHANGE), Given::Number(1)),
        Op::AtomicFlagClear => (Some(&integer::EXCHANGE), Given::Number(0)),
        Op::AtomicIAdd => with(&integer::ADD),
        Op::AtomicISub => with(&integer::SUBTRACT),
        Op::AtomicSMin => with(&integer::S_MIN),
        Op::AtomicUMin => with(&integer::U_MIN),
        Op::AtomicSMax => with(&integer::S_MAX),
        Op::AtomicUMax => with(&integer::U_MAX),
        Op::AtomicAnd => with(&integer::AND),
        Op::AtomicOr => with(&integer::OR),
        Op::AtomicXor => with(&integer::XOR),
        Op::AtomicFAddEXT => with(&float::ADD),
        Op::AtomicFMinEXT => with(&float::N_MIN),
        Op::AtomicFMaxEXT => with(&float::N_MAX),
        _ => return Ok(None),
    };
    let Pointer {
        address,
        class,
        placed,
        ..
    } = Pointer::operand(lowerer, inst, 0)?;
    let Form::Scalar(scalar) = lowerer.shapes[placed.shape].form else {
        return Err(Error::unsupported(format!(
            "Op{:?} on anything but a number",
            inst.op
        )));
    };
    let bits = bits_of(scalar);
    let (value, comparand) = match given {
        Given::Operand(4) => (lowerer.scalar(inst, 4)?, lowerer.scalar(inst, 5)?),
        Given::Operand(index) => (lowerer.scalar(inst, index)?, Scalar::word(Slot::ZERO)),
        Given::Number(number) => (lowerer.code.constant(number, bits), Scalar::word(Slot::ZERO)),
    };
    note_access(lowerer, address.high, class, kernel.is_some());
    lowerer.variables.has_narrow_accesses |= bits < 32;
    let operands = [address, value, comparand].map(|scalar| [scalar.low, scalar.high]);
    let old = lowerer.code.emit_scalar(
        Action::Atomic(kernel, Widths::both(bits)),
        bits,
        operands.as_flattened(),
    );
    if kernel.is_some() {
        mark_store(lowerer, address, placed);
    }
    Ok(Some(match inst.op {
        Op::AtomicFlagTestAndSet => vec![
            lowerer
                .code
                .test(&integer::NOT_EQUAL, [old, Scalar::word(Slot::ZERO)]),
        ],
        _ => vec![old],
    }))
}
