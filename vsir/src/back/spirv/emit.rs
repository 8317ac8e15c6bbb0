//! Short ways to write typed instructions.

use shader_common::ScalarType::{self, Bool, U32};
use spirv_types::{
    builder::{Id, Section, Version},
    spirv::{Decoration, GlslStd450Op as Glsl, Op, SelectionControl, StorageClass},
};

use super::{
    Writer,
    values::{Key, Lanes, Value},
};

/// From this version on, an entry point lists all its global variables, and not only inputs and outputs.
const LISTS_ALL_GLOBALS: Version = Version::new(1, 4);

#[inline(always)]
fn words_of<const N: usize>(values: [Value; N]) -> [u32; N] {
    let mut words = [0; N];
    words
        .iter_mut()
        .zip(&values)
        .for_each(|(word, value)| *word = value.word());
    words
}

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, scalar: ScalarType, width: u8) -> Id {
        self.out.type_vector(scalar, width.into())
    }

    #[inline(always)]
    pub(super) fn code(&mut self, op: Op, operands: &[u32]) {
        self.out.emit(Section::Code, op, operands);
    }

    #[inline(always)]
    pub(super) fn op(&mut self, op: Op, scalar: ScalarType, width: u8, operands: &[u32]) -> Value {
        let ty = self.ty(scalar, width);
        Value::new(self.out.value(op, ty, operands), scalar, width)
    }

    /// An operation whose result has the type of its first operand.
    #[inline]
    pub(super) fn apply<const N: usize>(&mut self, op: Op, operands: [Value; N]) -> Value {
        self.op(op, operands[0].scalar, operands[0].width, &words_of(operands))
    }

    #[inline]
    pub(super) fn apply_constant(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let constant = self.constant_like(value, bits);
        self.apply(op, [value, constant])
    }

    #[inline]
    pub(super) fn compare(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, Bool, a.width, &[a.word(), b.word()])
    }

    pub(super) fn compare_constant(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let constant = self.constant_like(value, bits);
        self.compare(op, value, constant)
    }

    /// The condition may be a scalar where the values are vectors.
    pub(super) fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let condition = if condition.width == yes.width {
            condition
        } else {
            self.assemble(&Lanes::splat(condition.lane(0), yes.width), Bool)
        };
        self.op(
            Op::Select,
            yes.scalar,
            yes.width,
            &[condition.word(), yes.word(), no.word()],
        )
    }

    pub(super) fn select_or_zero(&mut self, condition: Value, value: Value) -> Value {
        let zero = self.constant_like(value, 0);
        self.select(condition, value, zero)
    }

    /// Both conditions, of which the first may be missing.
    pub(super) fn both(&mut self, first: Option<Value>, second: Value) -> Value {
        first.map_or(second, |first| self.apply(Op::LogicalAnd, [first, second]))
    }

    /// A function of GLSL.std.450 whose result has the type of its first operand.
    #[inline]
    pub(super) fn glsl<const N: usize>(&mut self, function: Glsl, operands: [Value; N]) -> Value {
        self.glsl_as(
            function,
            operands[0].scalar,
            operands[0].width,
            &words_of(operands),
        )
    }

    #[inline(always)]
    pub(super) fn glsl_as(
        &mut self,
        function: Glsl,
        scalar: ScalarType,
        width: u8,
        operands: &[u32],
    ) -> Value {
        let ty = self.ty(scalar, width);
        Value::new(self.glsl_id(function, ty, operands), scalar, width)
    }

    #[inline(always)]
    pub(super) fn glsl_id(&mut self, function: Glsl, ty: Id, operands: &[u32]) -> Id {
        let set = *self
            .glsl_set
            .get_or_insert_with(|| self.out.import("GLSL.std.450"));
        self.out.extended(set, function as u32, ty, operands)
    }

    /// Keeps a result from being fused with its neighbours, if the instruction is precise.
    #[inline]
    pub(super) fn exact(&mut self, value: Value) -> Value {
        if self.precise {
            self.out.decorate(value.id, Decoration::NoContraction, &[]);
        }
        value
    }

    #[inline]
    pub(super) fn load(&mut self, pointer: Id, scalar: ScalarType, width: u8) -> Value {
        self.op(Op::Load, scalar, width, &[pointer.0])
    }

    #[inline]
    pub(super) fn store(&mut self, pointer: Id, value: Value) {
        self.code(Op::Store, &[pointer.0, value.word()]);
    }

    /// A pointer to `pointee`, by a path that is a variable and then indices.
    #[inline]
    pub(super) fn pointer(&mut self, class: StorageClass, pointee: Id, path: &Path) -> Id {
        if let [variable] = **path {
            return Id(variable);
        }
        let ty = self.out.type_pointer(class, pointee);
        match **path {
            [variable, a] => self.out.value(Op::AccessChain, ty, &[variable, a]),
            [variable, a, b] => self.out.value(Op::AccessChain, ty, &[variable, a, b]),
            _ => self.out.value(Op::AccessChain, ty, path),
        }
    }

    #[inline]
    pub(super) fn load_at(
        &mut self,
        class: StorageClass,
        path: &Path,
        scalar: ScalarType,
        width: u8,
    ) -> Value {
        let ty = self.ty(scalar, width);
        let pointer = self.pointer(class, ty, path);
        self.load(pointer, scalar, width)
    }

    /// As [`Writer::load_at`], for memory that never changes and a path of at most four steps.
    #[inline]
    pub(super) fn load_fixed(
        &mut self,
        class: StorageClass,
        path: &Path,
        scalar: ScalarType,
        width: u8,
    ) -> Value {
        let [a, b, c, d, ..] = path.steps;
        let id = self.cached(Key::new(Op::Load, 0, [a, b, c, d]), |this| {
            this.load_at(class, path, scalar, width).id
        });
        Value::new(id, scalar, width)
    }

    #[inline]
    pub(super) fn store_at(&mut self, class: StorageClass, path: &Path, value: Value) {
        let ty = self.ty(value.scalar, value.width);
        let pointer = self.pointer(class, ty, path);
        self.store(pointer, value);
    }

    /// A path with a constant step added.
    #[inline]
    pub(super) fn step(&mut self, path: Path, index: u32) -> Path {
        path.then(self.out.constant_u32(index))
    }

    pub(super) fn global(&mut self, class: StorageClass, pointee: Id, initializer: Option<Id>) -> Id {
        let variable = self.out.global_variable(class, pointee, initializer);
        self.list_global(class, variable);
        variable
    }

    pub(super) fn list_global(&mut self, class: StorageClass, variable: Id) {
        self.global_count += 1;
        if self.profile.version >= LISTS_ALL_GLOBALS
            || matches!(class, StorageClass::Input | StorageClass::Output)
        {
            self.entry_globals.push(variable.0);
        }
    }

    pub(super) fn begin_block(&mut self, label: Id) {
        self.out.label(label);
        self.current_label = label;
    }

    /// Opens a block that runs if the condition holds, and gives the label at which the paths meet.
    /// Nothing that is read or cached may be first made inside it.
    pub(super) fn begin_if(&mut self, condition: Value) -> Id {
        let (inside, merge) = (self.out.id(), self.out.id());
        self.code(Op::SelectionMerge, &[merge.0, SelectionControl::NONE.bits()]);
        self.code(Op::BranchConditional, &[condition.word(), inside.0, merge.0]);
        self.begin_block(inside);
        merge
    }

    /// Writes `body` so that it runs only if the condition, if there is one, holds.
    pub(super) fn only_if<T>(&mut self, condition: Option<Value>, body: impl FnOnce(&mut Self) -> T) -> T {
        let merge = condition.map(|condition| self.begin_if(condition));
        let result = body(self);
        if let Some(merge) = merge {
            self.code(Op::Branch, &[merge.0]);
            self.begin_block(merge);
        }
        result
    }

    /// As [`Writer::only_if`], for a value that is zero where `body` does not run.
    pub(super) fn value_if(
        &mut self,
        condition: Option<Value>,
        body: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let before = self.current_label;
        let (value, inside) = self.only_if(condition, |this| (body(this), this.current_label));
        if condition.is_none() {
            return value;
        }
        let zero = self.constant_like(value, 0);
        self.op(
            Op::Phi,
            value.scalar,
            value.width,
            &[value.word(), inside.0, zero.word(), before.0],
        )
    }

    /// Whether an index is below a count.
    pub(super) fn is_below(&mut self, index: Value, count: Value) -> Value {
        debug_assert_eq!((index.scalar, count.scalar), (U32, U32));
        self.cached_op(Op::ULessThan, Bool, index.width, [index.word(), count.word()])
    }
}

/// A variable and up to five indices into it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    steps: [u32; 6],
    count: usize,
}

impl Path {
    #[inline]
    pub(super) fn new(variable: Id) -> Self {
        Self {
            steps: [variable.0, 0, 0, 0, 0, 0],
            count: 1,
        }
    }

    #[inline]
    pub(super) fn push(&mut self, index: Id) {
        self.steps[self.count] = index.0;
        self.count += 1;
    }

    #[inline]
    pub(super) fn then(mut self, index: Id) -> Self {
        self.push(index);
        self
    }
}

impl std::ops::Deref for Path {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.steps[..self.count]
    }
}
