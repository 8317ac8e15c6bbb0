//! Buffers and shared memory: their addresses, loads and stores.

use arrayvec::ArrayVec;
use shader_common::{
    ScalarType::{F32, U32},
    Stage,
};
use spirv_types::{
    builder::Id,
    spirv::{Op as Spv, StorageClass},
};

use super::{NO_RESULT, Operands};
use crate::{
    Error, Result,
    back::{
        plan::{Form, Layout, Plan},
        spirv::{
            emitter::{Emitter, Path},
            registers::{Descriptor, Registers},
            value::{Lane, Lanes, Value, is_wide},
        },
    },
    ir::{Mask, MemoryOp, Modifiers, Op, Operand, Register, SharedId},
};

pub(super) fn write(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: MemoryOp,
    operands: Operands<'_>,
) -> Result<Lanes> {
    let sources = operands.sources;
    let object = &sources[0];
    // A texel buffer may be a storage buffer underneath, but is not addressed by element and byte.
    if registers.plan.image_of(object).is_some() {
        return Err(wrong_resource(registers.plan, op, object));
    }
    let memory = Memory::named_by(emitter, registers, op.into(), object)?;

    match op {
        MemoryOp::Load => {
            let element = registers.integer(emitter, &sources[1]);
            let first = memory.word_offset(emitter, registers, &sources[2]);
            if is_wide(memory.layout.scalar) {
                let [word, ..] = memory.load(emitter, element, first, Mask::X);
                return Ok(operands.through_swizzle(&both_halves(word)));
            }
            let wanted = object.swizzle.lanes_at(operands.positions);
            Ok(operands.through_swizzle(&memory.load(emitter, element, first, wanted)))
        }
        MemoryOp::Store if object.mask.is_empty() => Ok(NO_RESULT),
        MemoryOp::Store => {
            memory.check_writable(registers.plan)?;
            let element = registers.integer(emitter, &sources[1]);
            let first = memory.word_offset(emitter, registers, &sources[2]);
            if is_wide(memory.layout.scalar) {
                if object.mask != Mask::XY {
                    return Err(Error::invalid("a 64-bit word is stored from `xy`"));
                }
                let word = registers.read(emitter, &sources[3], Mask::XY, memory.layout.scalar);
                memory.store(emitter, element, first, Mask::X, &word.lanes());
                return Ok(NO_RESULT);
            }
            let lanes = registers.lanes(emitter, &sources[3], object.mask, F32);
            memory.store(emitter, element, first, object.mask, &lanes);
            Ok(NO_RESULT)
        }
        MemoryOp::BufferSize => {
            let mut size = memory.element_count(emitter);
            if memory.layout.stride == 0 {
                size = emitter.apply_constant(Spv::IMul, size, memory.layout.word_bytes().into());
            }
            Ok(operands.everywhere(size.lane(0)))
        }
    }
}

/// The error for an operation on a kind of resource that it does not work on.
#[cold]
pub(super) fn wrong_resource(plan: &Plan<'_>, op: impl Into<Op>, object: &Operand) -> Error {
    let op = op.into();
    let Register::Resource(id, _) = object.register else {
        return Error::invalid(format!("`{op}` does not suit shared memory"));
    };
    let register = plan.resource(id).register;
    Error::invalid(format!("`{op}` does not suit what {register} is declared as"))
}

/// The lanes of a 64-bit word, given its first, or given the zero that stands for none.
pub(super) fn both_halves(word: Lane) -> [Lane; 4] {
    if word == Lane::ZERO {
        [word; 4]
    } else {
        word.value().lanes().padded()
    }
}

/// A buffer, or shared memory.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub layout: Layout,
    descriptor: Descriptor,
    class: StorageClass,
    extent: Extent,
    /// The code keeps accesses inside. No device does that for shared memory.
    guards: bool,
}

#[derive(Clone, Copy)]
enum Extent {
    /// A buffer, of this type. It is as long as what is bound.
    Bound { block: Id },
    /// Shared memory, with this many elements.
    Shared { length: u32 },
}

/// What an address is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// A load, which is not skipped: the path must be safe even where the address is not inside.
    Reading,
    /// A store or an atomic, which is skipped where the address is not inside.
    Writing,
}

/// One vector in memory.
pub(super) struct Address {
    pub path: Path,
    /// Whether it exists, if that is ours to check.
    pub is_inside: Option<Value>,
}

impl Memory {
    pub fn named_by(
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        op: Op,
        object: &Operand,
    ) -> Result<Self> {
        if let Register::Shared(id) = object.register {
            return Self::shared(emitter, registers, id);
        }
        if let Register::Resource(id, element) = object.register
            && let Form::Words(layout) | Form::Image(_, Some(layout)) =
                registers.plan.resources[id.index()].form
        {
            let non_uniform = object.modifiers.contains(Modifiers::NON_UNIFORM);
            return Ok(Self {
                layout,
                class: StorageClass::StorageBuffer,
                extent: Extent::Bound {
                    block: registers.globals.resources[id.index()].ty,
                },
                descriptor: registers.descriptor(emitter, id, element, non_uniform)?,
                guards: registers.plan.guards,
            });
        }
        Err(wrong_resource(registers.plan, op, object))
    }

    pub fn shared(emitter: &mut Emitter, registers: &mut Registers<'_>, id: SharedId) -> Result<Self> {
        let plan = registers.plan;
        let declared = plan.declarations.shared[id.index()];
        if !plan.stage.has_workgroup() || declared.payload && plan.stage == Stage::Compute {
            return Err(Error::invalid(format!(
                "a {} shader has no such shared memory",
                plan.stage
            )));
        }
        let class = if declared.payload {
            StorageClass::TaskPayloadWorkgroupEXT
        } else {
            StorageClass::Workgroup
        };
        Layout::check_bytes(plan, declared.bytes)?;

        let layout = Layout::of_words(plan, declared.word, declared.stride, plan.scan.shared[id.index()])?;
        emitter.require_words(layout, false)?;
        let length = declared.bytes / declared.stride.max(layout.word_bytes());
        let variable = registers
            .files
            .arrays
            .shared_variable(emitter, id, class, layout, length);
        Ok(Self {
            layout,
            class,
            descriptor: Descriptor::whole(variable),
            extent: Extent::Shared { length },
            guards: true,
        })
    }

    pub fn clear_shared_element(&self, emitter: &mut Emitter, element: Value) {
        let ty = emitter.shared_element_type(self.layout);
        let zero = emitter.module.constant_null(ty);
        let pointer = emitter.pointer(
            StorageClass::Workgroup,
            ty,
            &self.descriptor.path().then(element.id),
        );
        emitter.code(Spv::Store, &[pointer.0, zero.0]);
    }

    /// A byte offset as a count of words.
    pub fn word_offset(&self, emitter: &mut Emitter, registers: &mut Registers<'_>, bytes: &Operand) -> Lane {
        let size = self.layout.word_bytes();
        let bytes = registers.integer(emitter, bytes);
        if let Some(bytes) = bytes.as_immediate() {
            return Lane::immediate(bytes / size);
        }
        let highest = emitter.highest(bytes);
        let bytes = emitter.assemble_lane(bytes, U32);
        let shift = emitter.uint(size.ilog2());
        let words = emitter.cached_op(Spv::ShiftRightLogical, U32, 1, [bytes.word(), shift.word()]);
        emitter.set_highest(words, [highest / size; 4]);
        words.lane(0)
    }

    pub fn variable(&self) -> Id {
        self.descriptor.variable
    }

    pub fn check_writable(&self, plan: &Plan<'_>) -> Result<()> {
        if self.class == StorageClass::TaskPayloadWorkgroupEXT && plan.stage == Stage::Mesh {
            return Err(Error::invalid("a mesh shader cannot write its payload"));
        }
        Ok(())
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.extent, Extent::Shared { .. })
    }

    pub fn element_count(&self, emitter: &mut Emitter) -> Value {
        match self.extent {
            Extent::Shared { length } => emitter.uint(length),
            Extent::Bound { .. } if self.descriptor.element.is_none() => {
                emitter.cached_op(Spv::ArrayLength, U32, 1, [self.descriptor.variable.0, 0])
            }
            Extent::Bound { block } => {
                let pointer = self
                    .descriptor
                    .pointer(emitter, StorageClass::StorageBuffer, block);
                emitter.op(Spv::ArrayLength, U32, 1, &[pointer.0, 0])
            }
        }
    }

    /// A pointer to the scalar or vector at the end of a path.
    pub fn pointer(&self, emitter: &mut Emitter, path: &Path, width: u8) -> Id {
        let ty = emitter.ty(self.layout.scalar, width);
        let pointer = emitter.pointer(self.class, ty, path);
        self.descriptor.mark(emitter, pointer)
    }

    /// The vector that holds a word of an element; `None` if it is plainly outside.
    pub fn address(
        &self,
        emitter: &mut Emitter,
        mut element: Lane,
        mut word: Lane,
        purpose: Purpose,
    ) -> Option<Address> {
        let Layout { stride, vector, .. } = self.layout;
        if stride == 0 {
            element = word;
        } else if self.guards && !self.is_shared() && word.as_immediate().is_none() {
            (element, word) = carry(emitter, element, word, stride);
        }

        let is_past = |lane: Lane, count| lane.as_immediate().is_some_and(|number| number >= count);
        let is_past_end = matches!(self.extent, Extent::Shared { length } if is_past(element, length));
        if is_past_end || stride != 0 && is_past(word, stride) {
            return None;
        }

        let (index, is_inside) = self.element_index(emitter, element, purpose);
        let mut path = self.descriptor.path();
        if !self.is_shared() {
            path.push(emitter.uint(0).id);
        }
        path.push(index.id);
        if stride > vector.into() {
            let within = match word.as_immediate() {
                Some(word) => emitter.uint(word / u32::from(vector)),
                None if self.guards => emitter.clamp_index(word, stride - 1),
                None => emitter.assemble_lane(word, U32),
            };
            path.push(within.id);
        }
        Some(Address { path, is_inside })
    }

    /// The device guards an element's byte offset, which for a huge index has wrapped round into the buffer.
    /// This element lies within 4 GiB, so it does not wrap, and is past the end of any buffer of Direct3D.
    fn last_unwrapped_element(&self) -> u32 {
        let last_word = u32::MAX / self.layout.word_bytes();
        match self.layout.stride {
            0 => last_word,
            stride => (last_word / stride).saturating_sub(1),
        }
    }

    /// For memory with no stride, a first word from which none of the `wanted` wraps. Clamping it once, and
    /// not each word, lets a driver see that the words are neighbours.
    fn unwrapped_first(&self, emitter: &mut Emitter, first: Lane, wanted: Mask) -> Lane {
        if self.guards || self.layout.stride != 0 || first.as_immediate().is_some() || wanted.is_empty() {
            return first;
        }
        let last = self.last_unwrapped_element() - wanted.bits().ilog2();
        let highest = emitter.highest(first).min(last);
        let first = emitter.clamp_index(first, last);
        emitter.set_highest(first, [highest; 4]);
        first.lane(0)
    }

    /// The index to use for an element, and whether the element exists, if that is ours to check.
    fn element_index(
        &self,
        emitter: &mut Emitter,
        element: Lane,
        purpose: Purpose,
    ) -> (Value, Option<Value>) {
        if let Extent::Shared { length } = self.extent {
            // Past the end, shared memory may give any of its own words.
            if purpose == Purpose::Reading || emitter.highest(element) < length {
                return (emitter.clamp_index(element, length - 1), None);
            }
        }
        if !self.guards {
            return (emitter.clamp_index(element, self.last_unwrapped_element()), None);
        }

        let index = emitter.assemble_lane(element, U32);
        let count = self.element_count(emitter);
        let is_inside = emitter.is_below(index, count);
        match purpose {
            Purpose::Reading => (emitter.select_or_zero(is_inside, index), Some(is_inside)),
            Purpose::Writing => (index, Some(is_inside)),
        }
    }

    /// The `wanted` ones of the four words from `first` on. Words of one vector share their load.
    pub fn load(&self, emitter: &mut Emitter, element: Lane, first: Lane, wanted: Mask) -> [Lane; 4] {
        let Layout { scalar, vector, .. } = self.layout;
        let first = self.unwrapped_first(emitter, first, wanted);
        let mut lanes = [Lane::ZERO; 4];
        let mut latest: Option<(u32, Value)> = None;
        for lane in wanted.lanes() {
            let word = emitter.offset(first, lane.into());
            let fixed_word = word.as_immediate().filter(|_| vector > 1);
            let number = fixed_word.map(|word| word / u32::from(vector));

            let value = match latest {
                Some((loaded, value)) if Some(loaded) == number => value,
                _ => {
                    let Some(address) = self.address(emitter, element, word, Purpose::Reading) else {
                        continue;
                    };
                    let pointer = self.pointer(emitter, &address.path, vector);
                    let value = emitter.load(pointer, scalar, vector);
                    emitter.zero_unless(address.is_inside, value)
                }
            };
            latest = number.map(|number| (number, value));
            lanes[usize::from(lane)] = value.lane(fixed_word.map_or(0, |word| word as u8 % vector));
        }
        lanes
    }

    /// Writes one lane for each of the `mask`ed ones of the four words from `first` on.
    pub fn store(&self, emitter: &mut Emitter, element: Lane, first: Lane, mask: Mask, lanes: &Lanes) {
        let Layout { scalar, vector, .. } = self.layout;

        let first = self.unwrapped_first(emitter, first, mask);

        // Addresses and values come first, since nothing may be cached inside a guard.
        let mut stores = ArrayVec::<(Address, Value), 4>::new();
        let mut done = Mask::NONE;
        for (at, lane) in mask.lanes().enumerate() {
            let word = emitter.offset(first, lane.into());
            if done.has(lane) {
                continue;
            }
            let Some(mut address) = self.address(emitter, element, word, Purpose::Writing) else {
                continue;
            };

            let component = word.as_immediate().map_or(0, |word| word as u8 % vector);
            let fills_vector = component == 0 && (Mask::run(lane, vector) & mask).count() == vector;
            let width = if fills_vector { vector } else { 1 };
            if !fills_vector {
                address.path.push(emitter.uint(component.into()).id);
            }
            done |= Mask::run(lane, width);

            let stored = lanes[at..at + usize::from(width)].iter().copied().collect();
            stores.push((address, emitter.assemble(&stored, scalar)));
        }

        // The words of one element share their guard.
        for group in stores.chunk_by(|(a, _), (b, _)| a.is_inside == b.is_inside) {
            emitter.only_if(group[0].0.is_inside, |emitter| {
                for (address, value) in group {
                    let pointer = self.pointer(emitter, &address.path, value.width);
                    emitter.store(pointer, *value);
                }
            });
        }
    }
}

/// Direct3D leaves an offset past its element undefined. Drivers go on into the next element.
fn carry(emitter: &mut Emitter, element: Lane, word: Lane, stride: u32) -> (Lane, Lane) {
    let operands = [
        emitter.assemble_lane(word, U32).word(),
        emitter.uint(stride).word(),
    ];
    let skipped = emitter.cached_op(Spv::UDiv, U32, 1, operands);
    let word = emitter.cached_op(Spv::UMod, U32, 1, operands);

    let element = emitter.assemble_lane(element, U32);
    let element = emitter.cached_op(Spv::IAdd, U32, 1, [element.word(), skipped.word()]);
    (element.lane(0), word.lane(0))
}
