//! Global variables, the types that lay memory out, and pointers into them.

use arrayvec::ArrayVec;
use shader_common::ScalarType;
use spirv_types::{
    builder::{Id, Version},
    spirv::{Capability, Decoration, Op, StorageClass},
};

use super::{Emitter, Key};
use crate::{
    Result,
    back::{plan::Layout, spirv::value::Value},
    binding::Slot,
};

/// From this version on, an entry point lists all its global variables, and not only inputs and outputs.
const LISTS_ALL_GLOBALS: Version = Version::new(1, 4);
/// How many of the latest array types are searched for one to share. Repeating one is legal.
const SHARED_ARRAY_TYPES: usize = 16;

/// A variable and up to five indices into it: the operands of an access chain.
#[derive(Clone, Debug)]
pub struct Path(ArrayVec<u32, 6>);

impl Path {
    #[inline]
    pub fn new(variable: Id) -> Self {
        Self(ArrayVec::new()).then(variable)
    }

    #[inline]
    pub fn push(&mut self, index: Id) {
        self.0.push(index.0);
    }

    #[inline]
    pub fn then(mut self, index: Id) -> Self {
        self.push(index);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct ArrayShape {
    element: Id,
    length: Option<u32>,
    stride: u32,
}

#[derive(Debug, Default)]
pub(super) struct Variables {
    /// How many global variables there are.
    pub count: usize,
    /// Those that the entry point must list.
    pub listed: Vec<u32>,
    array_types: Vec<(ArrayShape, Id)>,
}

impl Variables {
    pub fn clear(&mut self) {
        self.count = 0;
        self.listed.clear();
        self.array_types.clear();
    }
}

impl Emitter {
    pub fn global(&mut self, class: StorageClass, pointee: Id, initializer: Option<Id>) -> Id {
        let variable = self.module.global_variable(class, pointee, initializer);
        self.list_global(class, variable);
        variable
    }

    /// Notes a global variable that was written without [`Emitter::global`].
    pub fn list_global(&mut self, class: StorageClass, variable: Id) {
        self.variables.count += 1;
        let is_varying = matches!(class, StorageClass::Input | StorageClass::Output);
        if is_varying || self.profile.version >= LISTS_ALL_GLOBALS {
            self.variables.listed.push(variable.0);
        }
    }

    #[inline(always)]
    pub fn decorate(&mut self, target: Id, decoration: Decoration) {
        self.module.decorate(target, decoration, &[]);
    }

    #[inline(always)]
    pub fn decorate_with(&mut self, target: Id, decoration: Decoration, literal: u32) {
        self.module.decorate(target, decoration, &[literal]);
    }

    pub fn decorate_slot(&mut self, variable: Id, slot: Slot) {
        self.decorate_with(variable, Decoration::DescriptorSet, slot.set);
        self.decorate_with(variable, Decoration::Binding, slot.binding);
    }

    /// An array type that has a stride; a runtime array if it has no length.
    pub fn laid_out_array(&mut self, element: Id, length: Option<u32>, stride: u32) -> Id {
        let shape = ArrayShape {
            element,
            length,
            stride,
        };
        let mut latest = self.variables.array_types.iter().rev().take(SHARED_ARRAY_TYPES);
        if let Some(&(_, known)) = latest.find(|(other, _)| *other == shape) {
            return known;
        }

        let array = match length.map(|length| self.uint(length)) {
            Some(length) => self
                .module
                .unique(Op::TypeArray, None, &[element.0, length.word()]),
            None => self.module.unique(Op::TypeRuntimeArray, None, &[element.0]),
        };
        self.decorate_with(array, Decoration::ArrayStride, stride);
        self.variables.array_types.push((shape, array));
        array
    }

    /// Declares what words of another width than 32 bits need.
    pub fn require_words(&mut self, layout: Layout, in_buffer: bool) -> Result<()> {
        if layout.scalar == ScalarType::U64 {
            self.require(Capability::Int64)?;
        } else if layout.scalar == ScalarType::U16 {
            self.require(Capability::Int16)?;
            if in_buffer {
                self.require(Capability::StorageBuffer16BitAccess)?;
            }
        }
        Ok(())
    }

    /// The type of shared memory that has this many elements. Vulkan forbids strides there.
    pub fn shared_type(&mut self, layout: Layout, length: u32) -> Id {
        let element = self.shared_element_type(layout);
        self.module.type_array(element, length)
    }

    pub fn shared_element_type(&mut self, layout: Layout) -> Id {
        let vector = self.ty(layout.scalar, layout.vector);
        match layout.vectors_per_element() {
            0 | 1 => vector,
            vectors => self.module.type_array(vector, vectors),
        }
    }

    /// The type of a buffer's elements, however many are bound.
    pub fn buffer_type(&mut self, layout: Layout) -> Id {
        let mut element = self.ty(layout.scalar, layout.vector);
        if layout.vectors_per_element() > 1 {
            let vector_bytes = layout.word_bytes() * u32::from(layout.vector);
            element = self.laid_out_array(element, Some(layout.vectors_per_element()), vector_bytes);
        }
        self.laid_out_array(element, None, layout.word_bytes() * layout.stride.max(1))
    }

    /// A block that has one member.
    pub fn block_of(&mut self, member: Id, name: Option<&str>) -> Id {
        let block = self.module.unique(Op::TypeStruct, None, &[member.0]);
        self.decorate(block, Decoration::Block);
        self.module.decorate_member(block, 0, Decoration::Offset, &[0]);
        if let Some(name) = name {
            self.module.name(block, name);
            self.module.member_name(block, 0, "data");
        }
        block
    }

    /// A path with a constant step added.
    #[inline]
    pub fn step(&mut self, path: Path, index: u32) -> Path {
        path.then(self.module.constant_u32(index))
    }

    /// A pointer to the `pointee` at the end of a path.
    #[inline]
    pub fn pointer(&mut self, class: StorageClass, pointee: Id, path: &Path) -> Id {
        if let [variable] = *path.0 {
            return Id(variable);
        }
        let ty = self.module.type_pointer(class, pointee);
        // With a fixed length the operands are written without a loop.
        match *path.0 {
            [variable, a] => self.module.value(Op::AccessChain, ty, &[variable, a]),
            [variable, a, b] => self.module.value(Op::AccessChain, ty, &[variable, a, b]),
            _ => self.module.value(Op::AccessChain, ty, &path.0),
        }
    }

    #[inline]
    pub fn load(&mut self, pointer: Id, scalar: ScalarType, width: u8) -> Value {
        self.op(Op::Load, scalar, width, &[pointer.0])
    }

    #[inline]
    pub fn store(&mut self, pointer: Id, value: Value) {
        self.code(Op::Store, &[pointer.0, value.word()]);
    }

    #[inline]
    pub fn load_at(&mut self, class: StorageClass, path: &Path, scalar: ScalarType, width: u8) -> Value {
        let ty = self.ty(scalar, width);
        let pointer = self.pointer(class, ty, path);
        self.load(pointer, scalar, width)
    }

    /// As [`Emitter::load_at`], for memory that never changes and a path of at most four steps.
    #[inline]
    pub fn load_fixed(&mut self, class: StorageClass, path: &Path, scalar: ScalarType, width: u8) -> Value {
        let step = |at: usize| path.0.get(at).copied().unwrap_or(0);
        let key = Key::new(Op::Load, 0, [step(0), step(1), step(2), step(3)]);
        let id = self.cached(key, |this| this.load_at(class, path, scalar, width).id);
        Value::new(id, scalar, width)
    }

    #[inline]
    pub fn store_at(&mut self, class: StorageClass, path: &Path, value: Value) {
        let ty = self.ty(value.scalar, value.width);
        let pointer = self.pointer(class, ty, path);
        self.store(pointer, value);
    }
}
