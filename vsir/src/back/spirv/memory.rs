//! Buffers and shared memory: their layouts, addresses, loads and stores.

use shader_common::{
    Feature,
    ScalarType::{self, F32, I32, U32},
    Stage,
};
use spirv_types::{
    builder::Id,
    spirv::{Op as Spv, StorageClass},
};

use super::{
    Writer,
    emit::Path,
    resources::{Descriptor, Form},
    scan::Use,
    values::{Lane, Lanes, Value, pick},
};
use crate::{
    Error, Result,
    ir::{Mask, Modifiers, Op, Operand, Register, SharedId},
};

/// Memory as an array of elements, each an array of vectors. A level that has one item is left out.
///
/// Keeping the elements, rather than flattening them to words, spares the address arithmetic, which could
/// also wrap around into range.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub scalar: ScalarType,
    /// The words of an element; 0 if there are only words, and addresses are in bytes.
    pub stride: u32,
    /// More than 1 only if every offset in the code is a constant.
    pub vector: u8,
}

/// A buffer, or shared memory.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub layout: Layout,
    pub class: StorageClass,
    descriptor: Descriptor,
    /// The type of one buffer.
    block: Id,
    /// How many elements shared memory has.
    length: Option<u32>,
}

/// One vector in memory.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub path: Path,
    /// Whether it exists, if that is ours to check.
    pub is_inside: Option<Value>,
}

impl Writer<'_> {
    pub(super) fn layout_of(&self, stride_bytes: u32, how: Use) -> Result<Layout> {
        if how.contains(Use::ATOMIC) {
            return Err(Error::unsupported("memory with both float and integer atomics"));
        }
        self.check_bytes(stride_bytes)?;
        let is_signed = how.contains(Use::SIGNED_ATOMIC) && !self.profile.untyped_atomics;
        if is_signed && how.contains(Use::UNSIGNED_ATOMIC) {
            return Err(self
                .options
                .target
                .lacks("signed and unsigned atomic extremes on the same memory"));
        }
        let scalar = if how.contains(Use::FLOAT_ATOMIC) {
            F32
        } else if is_signed {
            I32
        } else {
            U32
        };
        let stride = stride_bytes / 4;
        let fits =
            |&vector: &u8| stride != 0 && !how.contains(Use::INDEXED) && stride.is_multiple_of(vector.into());
        Ok(Layout {
            scalar,
            stride,
            vector: [4, 2].into_iter().find(fits).unwrap_or(1),
        })
    }

    /// naga panics on a type that is near the size of an address space. No device comes close.
    fn check_bytes(&self, bytes: u32) -> Result<()> {
        if bytes > 1 << 24 {
            self.only_on_vulkan("a structure or shared memory of more than 16 MiB")
        } else {
            Ok(())
        }
    }

    /// The array of all elements: in shared memory of this length, and in a buffer of any.
    pub(super) fn elements_type(&mut self, layout: Layout, length: Option<u32>) -> Id {
        let (vector, vector_words) = (self.ty(layout.scalar, layout.vector), u32::from(layout.vector));
        let vectors = layout.stride / vector_words;
        if let Some(length) = length {
            let element = if vectors > 1 {
                self.out.type_array(vector, vectors)
            } else {
                vector
            };
            return self.out.type_array(element, length);
        }
        if !self.guards {
            self.rely_on_robustness(Feature::RobustBufferAccess2);
        }
        let element = if vectors > 1 {
            self.laid_out_array(vector, Some(vectors), 4 * vector_words)
        } else {
            vector
        };
        self.laid_out_array(element, None, 4 * layout.stride.max(1))
    }

    pub(super) fn memory(&mut self, op: Op, object: &Operand) -> Result<Memory> {
        match object.register {
            Register::Shared(id) => self.shared_memory(id),
            Register::Resource(id, element) => match self.resources[id.index()].form {
                Form::Words(layout) | Form::Image(_, Some(layout)) => {
                    let descriptor =
                        self.descriptor(id, element, object.modifiers.contains(Modifiers::NON_UNIFORM))?;
                    let block = self.resources[id.index()].ty;
                    Ok(Memory {
                        layout,
                        class: StorageClass::StorageBuffer,
                        descriptor,
                        block,
                        length: None,
                    })
                }
                _ => Err(self.wrong_resource(op, object)),
            },
            _ => Err(self.wrong_resource(op, object)),
        }
    }

    #[cold]
    pub(super) fn wrong_resource(&self, op: Op, object: &Operand) -> Error {
        match object.register {
            Register::Resource(id, _) => Error::invalid(format!(
                "`{op}` does not suit what {} is declared as",
                self.program.declarations.resources[id.index()].register
            )),
            _ => Error::invalid(format!("`{op}` does not suit shared memory")),
        }
    }

    fn shared_memory(&mut self, id: SharedId) -> Result<Memory> {
        if self.stage != Stage::Compute {
            return Err(Error::invalid("only a compute shader has shared memory"));
        }
        let declared = self.program.declarations.shared[id.index()];
        self.check_bytes(declared.bytes)?;
        let layout = self.layout_of(declared.stride, self.scan.shared[id.index()])?;
        let length = Some(declared.bytes / declared.stride.max(4));
        if self.shared[id.index()].0 == 0 {
            let ty = self.elements_type(layout, length);
            self.shared[id.index()] = self.global(StorageClass::Workgroup, ty, None);
        }
        let descriptor = Descriptor {
            path: Path::new(self.shared[id.index()]),
            non_uniform: false,
        };
        Ok(Memory {
            layout,
            class: StorageClass::Workgroup,
            descriptor,
            block: Id(0),
            length,
        })
    }

    /// How many elements there are.
    pub(super) fn element_count(&mut self, memory: &Memory) -> Value {
        match (memory.length, &*memory.descriptor.path) {
            (Some(length), _) => self.uint(length),
            (None, &[variable]) => self.cached_op(Spv::ArrayLength, U32, 1, [variable, 0]),
            (None, _) => {
                let pointer = self.pointer(memory.class, memory.block, &memory.descriptor.path);
                let pointer = self.derived_from(memory.descriptor.non_uniform, pointer);
                self.op(Spv::ArrayLength, U32, 1, &[pointer.0, 0])
            }
        }
    }

    /// A byte offset as a count of words.
    pub(super) fn word_offset(&mut self, bytes: &Operand) -> Lane {
        let bytes = self.source(bytes, Mask::X, U32);
        if let Some(bytes) = bytes.as_one_immediate() {
            return Lane::immediate(bytes / 4);
        }
        let (bytes, two) = (self.assemble(&bytes, U32), self.uint(2));
        self.cached_op(Spv::ShiftRightLogical, U32, 1, [bytes.word(), two.word()])
            .lane(0)
    }

    /// The vector that holds a word of an element; `None` if it is plainly outside.
    /// With `for_reading` the path is safe even where the address is not inside.
    pub(super) fn address(
        &mut self,
        memory: &Memory,
        element: Lane,
        word: Lane,
        for_reading: bool,
    ) -> Option<Address> {
        let Layout { stride, vector, .. } = memory.layout;
        let (element, word) = match stride {
            0 => (word, word),
            _ if self.guards && memory.length.is_none() && word.as_immediate().is_none() => {
                self.carry(element, word, stride)
            }
            _ => (element, word),
        };
        let is_past = |lane: Lane, count| lane.as_immediate().is_some_and(|number| number >= count);
        if memory.length.is_some_and(|length| is_past(element, length))
            || stride != 0 && is_past(word, stride)
        {
            return None;
        }
        let (mut path, mut index, mut is_inside) =
            (memory.descriptor.path, self.assemble_lane(element, U32), None);
        let guards = self.guards || memory.length.is_some();
        match memory.length {
            Some(_) if element.as_immediate().is_some() => {}
            Some(length) if for_reading => index = self.clamp_index(element, length - 1),
            _ if guards => {
                let count = self.element_count(memory);
                let inside = *is_inside.insert(self.is_below(index, count));
                if for_reading {
                    index = self.select_or_zero(inside, index);
                }
            }
            _ => {}
        }
        if memory.length.is_none() {
            path = self.step(path, 0);
        }
        path = path.then(index.id);
        if stride > vector.into() {
            path = match word.as_immediate() {
                Some(word) => self.step(path, word / u32::from(vector)),
                None if guards => path.then(self.clamp_index(word, stride - 1).id),
                None => path.then(self.assemble_lane(word, U32).id),
            };
        }
        Some(Address { path, is_inside })
    }

    /// Direct3D leaves an offset past its element undefined. Drivers go on into the next element.
    fn carry(&mut self, element: Lane, word: Lane, stride: u32) -> (Lane, Lane) {
        let operands = [self.assemble_lane(word, U32).word(), self.uint(stride).word()];
        let [elements, word] = [Spv::UDiv, Spv::UMod].map(|op| self.cached_op(op, U32, 1, operands));
        let element = self.assemble_lane(element, U32);
        (
            self.cached_op(Spv::IAdd, U32, 1, [element.word(), elements.word()])
                .lane(0),
            word.lane(0),
        )
    }

    pub(super) fn memory_pointer(&mut self, memory: &Memory, path: &Path, width: u8) -> Id {
        let ty = self.ty(memory.layout.scalar, width);
        let pointer = self.pointer(memory.class, ty, path);
        self.derived_from(memory.descriptor.non_uniform, pointer)
    }

    /// The `wanted` ones of the four words from `first` on.
    pub(super) fn load_words(
        &mut self,
        memory: &Memory,
        element: Lane,
        first: Lane,
        wanted: Mask,
    ) -> [Lane; 4] {
        let Layout { scalar, vector, .. } = memory.layout;
        let (mut lanes, mut latest) = ([Lane::ZERO; 4], None);
        for lane in wanted.lanes() {
            let word = self.offset(first, lane.into());
            let place = word
                .as_immediate()
                .filter(|_| vector > 1)
                .map(|word| (word / u32::from(vector), word as u8 % vector));
            let value = match (place, latest) {
                (Some((number, _)), Some((loaded, value))) if number == loaded => value,
                _ => {
                    let Some(address) = self.address(memory, element, word, true) else {
                        continue;
                    };
                    let pointer = self.memory_pointer(memory, &address.path, vector);
                    let value = self.load(pointer, scalar, vector);
                    address
                        .is_inside
                        .map_or(value, |is_inside| self.select_or_zero(is_inside, value))
                }
            };
            latest = place.map(|(number, _)| (number, value));
            lanes[usize::from(lane)] = value.lane(place.map_or(0, |(_, component)| component));
        }
        lanes
    }

    /// Writes one lane for each of the `mask`ed ones of the four words from `first` on.
    pub(super) fn store_words(
        &mut self,
        memory: &Memory,
        element: Lane,
        first: Lane,
        mask: Mask,
        lanes: &Lanes,
    ) {
        let Layout { scalar, vector, .. } = memory.layout;
        let mut stores = [None; 4];
        let mut done = Mask::NONE;
        for (at, lane) in mask.lanes().enumerate() {
            let word = self.offset(first, lane.into());
            let Some(mut address) = (!done.has(lane))
                .then(|| self.address(memory, element, word, false))
                .flatten()
            else {
                continue;
            };
            let component = word.as_immediate().map_or(0, |word| word as u8 % vector);
            let run = Mask::run(lane, vector);
            let width = if component == 0 && (run & mask).count() == vector {
                vector
            } else {
                1
            };
            if width < vector {
                address.path = self.step(address.path, component.into());
            }
            done |= Mask::run(lane, width);
            stores[at] = Some((
                address,
                self.assemble(
                    &lanes[at..at + usize::from(width)].iter().copied().collect(),
                    scalar,
                ),
            ));
        }
        // The words of one element share their guard.
        let mut stores = stores.into_iter().flatten().peekable();
        while let Some(&(Address { is_inside, .. }, _)) = stores.peek() {
            self.only_if(is_inside, |this| {
                while let Some((address, value)) =
                    stores.next_if(|(address, _)| address.is_inside == is_inside)
                {
                    let pointer = this.memory_pointer(memory, &address.path, value.width);
                    this.store(pointer, value);
                }
            });
        }
    }

    /// Memory that is addressed by element and byte, which a texel buffer is not.
    pub(super) fn plain_memory(&mut self, op: Op, object: &Operand) -> Result<Memory> {
        if self.image_of(object).is_some() {
            Err(self.wrong_resource(op, object))
        } else {
            self.memory(op, object)
        }
    }

    pub(super) fn load_operation(&mut self, sources: &[Operand], positions: Mask) -> Result<Lanes> {
        let memory = self.plain_memory(Op::Load, &sources[0])?;
        let (element, first) = (
            self.source(&sources[1], Mask::X, U32)[0],
            self.word_offset(&sources[2]),
        );
        let words = self.load_words(&memory, element, first, sources[0].swizzle.lanes_at(positions));
        Ok(pick(&words, sources[0].swizzle, positions))
    }

    pub(super) fn store_operation(&mut self, sources: &[Operand]) -> Result<()> {
        let (memory, mask) = (self.plain_memory(Op::Store, &sources[0])?, sources[0].mask);
        if !mask.is_empty() {
            let (element, first) = (
                self.source(&sources[1], Mask::X, U32)[0],
                self.word_offset(&sources[2]),
            );
            let lanes = self.source(&sources[3], mask, F32);
            self.store_words(&memory, element, first, mask, &lanes);
        }
        Ok(())
    }

    pub(super) fn buffer_size(&mut self, object: &Operand) -> Result<Value> {
        let memory = self.plain_memory(Op::BufferSize, object)?;
        let count = self.element_count(&memory);
        Ok(if memory.layout.stride == 0 {
            self.apply_constant(Spv::IMul, count, 4)
        } else {
            count
        })
    }
}
