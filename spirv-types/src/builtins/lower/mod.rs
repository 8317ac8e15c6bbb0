//! Writes the instructions for one call.
//!
//! The arguments are first brought to the types that the builtin's name promises. Its rule then writes all
//! instructions but the last, which is left pending, so that it can take the call's own result id.

mod arithmetic;
mod collective;
mod emitter;
mod enqueue;
mod image;
mod instruction;
mod memory;
mod type_map;

use shader_common::Location;
use spirv::{BuiltIn, Capability, Op, StorageClass};

use self::emitter::{Emitter, Operand, Outcome};
pub(super) use self::type_map::TypeMap;
use super::{Addressing, Error, IncomingCall, Reason, Type, table::Rule};
use crate::{Builder, Id, builder::Section};

/// Lowers the calls of one module. It remembers the types, variables and capabilities that it has declared.
///
/// ```
/// use shader_common::ScalarType;
/// use spirv_types::builtins::{Addressing, Argument, IncomingCall, Lowerer, Type};
/// use spirv_types::{Builder, Version, spirv::BuiltIn};
///
/// let mut builder = Builder::new(Version::new(1, 2));
/// let mut lowerer = Lowerer::new(Addressing::Physical64);
/// // ... the preamble, and the start of a function ...
/// let uint = lowerer.type_id(&mut builder, Type::scalar(ScalarType::U32));
/// let size = lowerer.type_id(&mut builder, Type::scalar(ScalarType::U64));
/// let dimension = [Argument::constant(builder.constant_u32(0), uint, 0)];
/// let parameters = [Type::scalar(ScalarType::U32)];
/// let call = IncomingCall::new("get_global_id", &parameters, builder.id(), size, &dimension)?;
/// lowerer.lower(&mut builder, &call)?;
///
/// // These go in the interface of the entry point.
/// assert_eq!(lowerer.variables().next().unwrap().0, BuiltIn::GlobalInvocationId);
/// # Ok::<(), spirv_types::builtins::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lowerer {
    addressing: Addressing,
    pub(super) types: TypeMap,
    /// At most one for each built-in that the table has, which is fewer than 32.
    pub(super) variables: Vec<BuiltInVariable>,
    /// The module's own, which join `variables` when they are first read.
    pub(super) declared_variables: Vec<BuiltInVariable>,
    /// A bit for each of `variables` that was read since this was last cleared.
    pub(super) variables_read: u32,
    capabilities: Vec<Capability>,
    pub(super) extensions: Vec<&'static str>,
    opencl_std: Option<Id>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BuiltInVariable {
    pub built_in: BuiltIn,
    pub id: Id,
    pub class: StorageClass,
    pub pointee: super::Number,
}

/// What became of a call's result id.
pub(super) enum Lowered {
    Defined,
    /// No instruction defines it, and this id has its value.
    SameAs(Id),
    /// No instruction defines it, since there is no value.
    Void,
}

impl Lowerer {
    /// A lowerer for a new module.
    pub fn new(addressing: Addressing) -> Self {
        Self {
            addressing,
            types: TypeMap::default(),
            variables: Vec::new(),
            declared_variables: Vec::new(),
            variables_read: 0,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            opencl_std: None,
        }
    }

    /// The SPIR-V type for a type of OpenCL C, with its capabilities declared. Integers lose their sign, and
    /// a pointer to `void` or to an unknown type points at bytes.
    pub fn type_id(&mut self, builder: &mut Builder, ty: Type) -> Id {
        Emitter {
            lowerer: self,
            builder,
        }
        .typed(ty)
        .id
    }

    /// Appends the call's instructions to the builder's code, and declares all that they need.
    ///
    /// They define the call's result id, unless its type is `void`.
    pub fn lower(&mut self, builder: &mut Builder, call: &IncomingCall<'_>) -> Result<(), Error> {
        let lowered = self.lower_or_alias(builder, call);
        if let Lowered::SameAs(value) = lowered.map_err(|reason| reason.at(call.name, Location::Unknown))? {
            builder.emit(
                Section::Code,
                Op::CopyObject,
                &[call.result_type.0, call.result.0, value.0],
            );
        }
        Ok(())
    }

    /// The built-in variables that the calls so far read. Entry points must list them in their interfaces.
    pub fn variables(&self) -> impl Iterator<Item = (BuiltIn, Id)> + '_ {
        self.variables
            .iter()
            .map(|variable| (variable.built_in, variable.id))
    }

    pub(super) fn lower_or_alias(
        &mut self,
        builder: &mut Builder,
        call: &IncomingCall<'_>,
    ) -> Result<Lowered, Reason> {
        let mut emitter = Emitter {
            lowerer: self,
            builder,
        };
        let outcome = emitter.apply_rule(call)?;
        emitter.finish(outcome, call)
    }
}

impl Emitter<'_> {
    fn apply_rule(&mut self, call: &IncomingCall<'_>) -> Result<Outcome, Reason> {
        let (rule, result) = (call.builtin.rule, self.result_type(call));
        if let Rule::NdRange(dimensions) = rule {
            return self.nd_range(call, dimensions);
        }
        let operands = self.operands(call, call.arguments)?;
        let generic = call.builtin.form.generic_type(call.parameters);
        match (rule, operands.as_slice()) {
            (Rule::Extended { instruction, literal }, _) => {
                self.extended(call, instruction, result, &operands, literal)
            }
            (Rule::Direct { op, scope, operation }, _) => {
                let scope = scope.map(|scope| self.uint(scope as u32));
                let operation = operation.map(|operation| Operand::literal(operation as u32));
                let mut operands: Vec<_> = scope.into_iter().chain(operation).chain(operands).collect();
                let op = op.choose(generic);
                if matches!(op, Op::ImageRead | Op::ImageSampleExplicitLod) {
                    image::extend_as_named(call.name, &mut operands);
                }
                self.instruction(op, result, &operands)
            }
            (Rule::TopBits(op), &[value]) => self.top_bits(op, value),
            (Rule::Dot, &[left, right]) => self.dot(result, left, right),
            (Rule::IntegerDot { packed_signs }, _) => self.integer_dot(call, result, operands, packed_signs),
            (Rule::Convert(modifiers), &[value]) => self.convert(call, result, value, modifiers),
            (Rule::SpirvConvert(op), &[value]) => self.spirv_convert(call, op, result, value),
            (Rule::Load(variable), _) => self.work_item(variable, operands.first().copied()),
            (Rule::Barrier(scope), &[flags, ref rest @ ..]) => {
                self.barrier(scope, flags, rest.first().copied())
            }
            (Rule::Fence(order), &[flags, ref rest @ ..]) => self.fence(order, flags, rest),
            (Rule::Atomic1(what), &[pointer, ref rest @ ..]) => {
                self.first_atomic(what, generic, result, pointer, rest)
            }
            (Rule::Atomic2(what), _) => self.second_atomic(call, what, result, &operands),
            (Rule::CastFromGeneric, &[pointer]) => self.cast_from_generic(call, pointer),
            (Rule::GetFence, &[pointer]) => self.get_fence(result, pointer),
            (Rule::Broadcast(scope), &[value, ref place @ ..]) => self.broadcast(scope, value, place),
            (Rule::NonUniformBroadcast, &[value, index]) => self.non_uniform_broadcast(value, index),
            (Rule::AsyncCopy, _) => self.async_copy(result, operands),
            (Rule::ReadImage(scalar), _) => self.read_image(scalar, result, &operands),
            (Rule::WriteImage(scalar), _) => self.write_image(scalar, &operands),
            (Rule::ImageSize(query), &[image]) => self.image_size(query, result, image),
            (Rule::ImageChannel(op, first), &[image]) => self.image_channel(op, first, result, image),
            (Rule::Sampler, &[bits]) => self.sampler(bits),
            (Rule::EnqueueKernel { has_events }, _) => self.enqueue_kernel(result, &operands, has_events),
            (Rule::KernelQuery(op), _) => self.kernel_query(op, result, &operands),
            (Rule::NoInstruction, _) => Err(Reason::NoInstruction),
            _ => Err(Reason::ArgumentCount),
        }
    }
}
