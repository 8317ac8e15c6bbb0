//! The module being written, and short ways to write typed instructions into it.
//!
//! An [`Emitter`] knows SPIR-V and the target, and nothing of the program's registers or resources.

mod assemble;
mod blocks;
mod cache;
mod constants;
mod features;
mod floats;
mod ranges;
mod switches;
mod variables;
mod zero_products;

use shader_common::{
    FeatureSet,
    ScalarType::{self, Bool, U32},
};
use spirv_types::{
    Builder,
    builder::{Id, Section},
    spirv::{
        AddressingModel, Capability, ExecutionMode, ExecutionModel, GlslStd450Op as Glsl, MemoryModel, Op,
    },
};

use self::{cache::Cache, ranges::Ranges, variables::Variables, zero_products::ZeroProducts};
pub use self::{cache::Key, floats::FloatWidths, variables::Path, zero_products::Factor};
use super::value::{Lanes, Value};
use crate::{
    Error, Result, Target,
    ir::{BlockId, BlockProgram, FunctionId},
    target::Profile,
};

/// One of SPIR-V's universal limits.
const MAX_GLOBALS: usize = 65_535;

#[derive(Debug)]
pub struct Emitter {
    pub module: Builder,
    pub target: Target,
    pub profile: &'static Profile,
    /// What the module needs of a device.
    pub features: FeatureSet,
    /// Room for the operands of a long instruction.
    pub scratch: Vec<u32>,
    /// The floats that have precise arithmetic so far.
    pub precise_widths: FloatWidths,
    cache: Cache,
    ranges: Ranges,
    /// In the order of their ids.
    switches: Vec<switches::Switch>,
    variables: Variables,
    glsl_set: Option<Id>,
    zero_products: ZeroProducts,
    /// The program's functions and blocks have consecutive ids, from these on.
    first_function: Id,
    first_label: Id,
    /// The block being written. A guard splits one of the program's blocks into several.
    current_label: Id,
}

impl Default for Emitter {
    fn default() -> Self {
        let target = Target::default();
        Self {
            module: Builder::new(target.profile().version),
            target,
            profile: target.profile(),
            features: FeatureSet::default(),
            scratch: Vec::new(),
            precise_widths: FloatWidths::empty(),
            cache: Cache::default(),
            ranges: Ranges::default(),
            switches: Vec::new(),
            variables: Variables::default(),
            glsl_set: None,
            zero_products: ZeroProducts::default(),
            first_function: Id(0),
            first_label: Id(0),
            current_label: Id(0),
        }
    }
}

impl Emitter {
    /// Starts the module for a program, and keeps the buffers.
    pub fn reset(&mut self, target: Target, program: &BlockProgram) {
        self.target = target;
        self.profile = target.profile_for(&program.declarations);
        self.features = FeatureSet::default();
        self.precise_widths = FloatWidths::empty();
        self.ranges.clear();
        self.switches.clear();
        self.cache.begin_module(program.blocks.len() as u32);
        self.variables.clear();
        self.glsl_set = None;
        self.zero_products = ZeroProducts::default();

        self.module.reset(self.profile.version);
        self.module.set_generator(self.profile.generator);
        self.module.capability(Capability::Shader);
        self.module
            .memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        self.first_function = self.module.ids(program.functions.len() as u32);
        self.first_label = self.module.ids(program.blocks.len() as u32);
    }

    /// Declares the entry point, which lists the variables, and gives the module's words.
    #[inline]
    pub fn finish(&mut self, model: ExecutionModel, name: &str) -> Result<Vec<u32>> {
        if self.variables.count > MAX_GLOBALS {
            return Err(Error::unsupported(format!(
                "a shader that needs more than {MAX_GLOBALS} global variables"
            )));
        }
        self.define_zero_products();
        let main = self.function_id(FunctionId::MAIN);
        self.module.entry_point(model, main, name, &self.variables.listed);
        Ok(self.module.finish()?)
    }

    pub fn function_id(&self, function: FunctionId) -> Id {
        Id(self.first_function.0 + function.0)
    }

    pub fn label_id(&self, block: BlockId) -> Id {
        Id(self.first_label.0 + block.0)
    }

    /// Gives the entry point an execution mode.
    pub fn mode(&mut self, mode: ExecutionMode, literals: &[u32]) {
        let main = self.function_id(FunctionId::MAIN);
        self.module.execution_mode(main, mode, literals);
    }

    /// Names an id with two texts and a number. `format!` would be a tenth of a small shader's time.
    pub fn name(&mut self, target: Id, prefix: &str, stem: &str, number: u32) {
        let mut digits = itoa::Buffer::new();
        self.module
            .name_from(target, [prefix, stem, digits.format(number)]);
    }

    /// A scalar or vector type.
    #[inline(always)]
    pub fn ty(&mut self, scalar: ScalarType, width: u8) -> Id {
        self.module.type_vector(scalar, width.into())
    }

    /// An instruction that has no result.
    #[inline(always)]
    pub fn code(&mut self, op: Op, operands: &[u32]) {
        self.module.emit(Section::Code, op, operands);
    }

    /// An instruction whose result is a scalar or a vector.
    #[inline(always)]
    pub fn op(&mut self, op: Op, scalar: ScalarType, width: u8, operands: &[u32]) -> Value {
        let ty = self.ty(scalar, width);
        Value::new(self.module.value(op, ty, operands), scalar, width)
    }

    /// An instruction whose result has the type of its first operand.
    #[inline]
    pub fn apply<const N: usize>(&mut self, op: Op, operands: [Value; N]) -> Value {
        self.op(op, operands[0].scalar, operands[0].width, &words_of(operands))
    }

    /// As [`Emitter::apply`], where the second operand has these bits in every component.
    #[inline]
    pub fn apply_constant(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let constant = self.constant_like(value, bits);
        self.apply(op, [value, constant])
    }

    #[inline]
    pub fn compare(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, Bool, a.width, &[a.word(), b.word()])
    }

    pub fn compare_constant(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let constant = self.constant_like(value, bits);
        self.compare(op, value, constant)
    }

    /// Whether an index is below a count.
    pub fn is_below(&mut self, index: Value, count: Value) -> Value {
        debug_assert_eq!((index.scalar, count.scalar), (U32, U32));
        self.cached_op(Op::ULessThan, Bool, index.width, [index.word(), count.word()])
    }

    /// The condition may be a scalar where the values are vectors.
    pub fn select(&mut self, mut condition: Value, yes: Value, no: Value) -> Value {
        // Before SPIR-V 1.4 the instruction itself wants a condition for each component.
        if condition.width != yes.width {
            condition = self.assemble(&Lanes::splat(condition.lane(0), yes.width), Bool);
        }
        let operands = [condition.word(), yes.word(), no.word()];
        self.op(Op::Select, yes.scalar, yes.width, &operands)
    }

    pub fn select_or_zero(&mut self, condition: Value, value: Value) -> Value {
        let zero = self.constant_like(value, 0);
        self.select(condition, value, zero)
    }

    /// The value, or zero where a guard fails. With no guard, the value itself.
    #[inline]
    pub fn zero_unless(&mut self, guard: Option<Value>, value: Value) -> Value {
        guard.map_or(value, |guard| self.select_or_zero(guard, value))
    }

    /// Both conditions, of which the first may be missing.
    pub fn both(&mut self, first: Option<Value>, second: Value) -> Value {
        first.map_or(second, |first| self.apply(Op::LogicalAnd, [first, second]))
    }

    pub fn negate(&mut self, value: Value) -> Value {
        let Value { scalar, width, .. } = value;
        if scalar.is_float() {
            return self.cached_op(Op::FNegate, scalar, width, [value.word()]);
        }
        if scalar.is_signed() {
            return self.cached_op(Op::SNegate, scalar, width, [value.word()]);
        }
        // naga refuses to negate an unsigned value.
        let zero = self.constant_like(value, 0);
        self.cached_op(Op::ISub, scalar, width, [zero.word(), value.word()])
    }

    /// A function of GLSL.std.450 whose result has the type of its first operand.
    #[inline]
    pub fn glsl<const N: usize>(&mut self, function: Glsl, operands: [Value; N]) -> Value {
        let Value { scalar, width, .. } = operands[0];
        self.glsl_as(function, scalar, width, &words_of(operands))
    }

    /// A function of GLSL.std.450 whose result is a scalar or a vector.
    #[inline(always)]
    pub fn glsl_as(&mut self, function: Glsl, scalar: ScalarType, width: u8, operands: &[u32]) -> Value {
        let ty = self.ty(scalar, width);
        Value::new(self.glsl_id(function, ty, operands), scalar, width)
    }

    /// A function of GLSL.std.450 whose result has any type.
    #[inline(always)]
    pub fn glsl_id(&mut self, function: Glsl, ty: Id, operands: &[u32]) -> Id {
        let import = || self.module.import("GLSL.std.450");
        let set = *self.glsl_set.get_or_insert_with(import);
        self.module.extended(set, function as u32, ty, operands)
    }

    /// The result that `make` writes, unless a block that dominates this one has it already.
    #[inline(always)]
    pub fn cached(&mut self, key: Key, make: impl FnOnce(&mut Self) -> Id) -> Id {
        if let Some(known) = self.cache.get(&key) {
            return known;
        }
        let id = make(self);
        self.cache.insert(key, id);
        id
    }

    /// As [`Emitter::op`], for up to four operands, and shared with an equal instruction before it.
    #[inline]
    pub fn cached_op<const N: usize>(
        &mut self,
        op: Op,
        scalar: ScalarType,
        width: u8,
        operands: [u32; N],
    ) -> Value {
        let operand = |at: usize| operands.get(at).copied().unwrap_or(0);
        let padded = [operand(0), operand(1), operand(2), operand(3)];
        let key = Key::new(op, shape(scalar, width), padded);
        let id = self.cached(key, |this| this.op(op, scalar, width, &operands).id);
        Value::new(id, scalar, width)
    }

    /// Starts the program's block at `position`. Its results can be shared by the blocks before `reach`.
    pub fn enter(&mut self, position: u32, reach: u32) {
        self.cache.enter(position, reach);
    }
}

/// A type, as the part of a [`Key`] that varies its opcode.
fn shape(scalar: ScalarType, width: u8) -> u16 {
    (scalar as u16) << 3 | u16::from(width)
}

#[inline(always)]
fn words_of<const N: usize>(values: [Value; N]) -> [u32; N] {
    let mut words = [0; N];
    for (word, value) in words.iter_mut().zip(&values) {
        *word = value.word();
    }
    words
}
