//! Atomics, barriers, fences and address spaces. An order, a scope or flags that only the running kernel knows
//! become the strongest there are, which is always right.

use shader_common::ScalarType;
use spirv::{MemorySemantics as Semantics, Op, Scope, StorageClass};

use super::emitter::{Emitter, Operand, Outcome, Typed};
use crate::builtins::{IncomingCall, Number, Reason, Type, Value, pattern::Param, table::Atomic};

const STRONGEST: Semantics = Semantics::SEQUENTIALLY_CONSISTENT;

fn memory_scope(argument: Operand) -> Result<Scope, Reason> {
    Ok(match argument.bits() {
        Some(0) => Scope::Invocation,
        Some(1) => Scope::Workgroup,
        Some(2) => Scope::Device,
        Some(3) | None => Scope::CrossDevice,
        Some(4) => Scope::Subgroup,
        Some(value) => {
            return Err(Reason::InvalidConstant {
                what: "memory_scope",
                value,
            });
        }
    })
}

fn memory_order(argument: Operand) -> Result<Semantics, Reason> {
    Ok(match argument.bits() {
        Some(0) => Semantics::RELAXED,
        // 1 is C's `memory_order_consume`.
        Some(1 | 2) => Semantics::ACQUIRE,
        Some(3) => Semantics::RELEASE,
        Some(4) => Semantics::ACQUIRE_RELEASE,
        Some(5) | None => STRONGEST,
        Some(value) => {
            return Err(Reason::InvalidConstant {
                what: "memory_order",
                value,
            });
        }
    })
}

/// The kinds of memory that `cl_mem_fence_flags` name.
fn fenced_memory(flags: Operand) -> Semantics {
    let flags = flags.bits().unwrap_or(u64::MAX);
    [
        (1, Semantics::WORKGROUP_MEMORY),
        (2, Semantics::CROSS_WORKGROUP_MEMORY),
        (4, Semantics::IMAGE_MEMORY),
    ]
    .into_iter()
    .filter_map(|(flag, memory)| (flags & flag != 0).then_some(memory))
    .collect()
}

/// An order applies only to the kinds of memory that the semantics name: here, the atomic object's.
fn with_memory(order: Semantics, class: StorageClass) -> Semantics {
    match class {
        _ if order.is_empty() => order,
        StorageClass::Workgroup => order | Semantics::WORKGROUP_MEMORY,
        StorageClass::CrossWorkgroup => order | Semantics::CROSS_WORKGROUP_MEMORY,
        _ => order | Semantics::WORKGROUP_MEMORY | Semantics::CROSS_WORKGROUP_MEMORY,
    }
}

/// The weakest order that `op` may have and that is no weaker than `order`.
fn legal_order(op: Op, order: Semantics) -> Semantics {
    let forbidden = match op {
        Op::AtomicLoad => Semantics::RELEASE | Semantics::ACQUIRE_RELEASE,
        Op::AtomicStore | Op::AtomicFlagClear => Semantics::ACQUIRE | Semantics::ACQUIRE_RELEASE,
        _ => Semantics::RELAXED,
    };
    if order.intersects(forbidden) {
        STRONGEST
    } else {
        order
    }
}

/// SPIR-V wants a failed exchange to be a load, and no stronger than one that succeeds.
fn exchange_orders(success: Semantics, failure: Semantics) -> [Semantics; 2] {
    match legal_order(Op::AtomicLoad, failure) {
        STRONGEST => [STRONGEST; 2],
        Semantics::ACQUIRE if success == Semantics::RELAXED => [failure; 2],
        Semantics::ACQUIRE if success == Semantics::RELEASE => [Semantics::ACQUIRE_RELEASE, failure],
        _ => [success, failure],
    }
}

/// An atomic object, and who must agree on it.
#[derive(Clone, Copy)]
struct Target {
    pointer: Operand,
    number: Number,
    scope: Scope,
}

impl Emitter<'_> {
    pub(super) fn barrier(
        &mut self,
        group: Scope,
        flags: Operand,
        scope: Option<Operand>,
    ) -> Result<Outcome, Reason> {
        let scope = scope.map_or(Ok(Scope::Workgroup), memory_scope)?;
        let memory = fenced_memory(flags);
        let semantics = if memory.is_empty() {
            memory
        } else {
            memory | STRONGEST
        };
        let operands = [group as u32, scope as u32, semantics.bits()].map(|value| self.uint(value));
        self.statement(Op::ControlBarrier, &operands)
    }

    pub(super) fn fence(
        &mut self,
        order: Semantics,
        flags: Operand,
        rest: &[Operand],
    ) -> Result<Outcome, Reason> {
        let (order, scope) = match *rest {
            [order, scope] => (memory_order(order)?, memory_scope(scope)?),
            _ => (order, Scope::Workgroup),
        };
        let operands = [scope as u32, (order | fenced_memory(flags)).bits()].map(|value| self.uint(value));
        self.statement(Op::MemoryBarrier, &operands)
    }

    /// The atomics of OpenCL 1 order nothing, and are atomic for all work-items that can reach the object.
    pub(super) fn first_atomic(
        &mut self,
        what: Atomic,
        number: Option<Number>,
        result: Typed,
        pointer: Operand,
        values: &[Operand],
    ) -> Result<Outcome, Reason> {
        let is_local = pointer.pointer()?.class == StorageClass::Workgroup;
        let scope = if is_local { Scope::Workgroup } else { Scope::Device };
        let target = Target {
            pointer,
            number: number.ok_or(Reason::UnknownTypes)?,
            scope,
        };
        let &[comparator, value] = values else {
            return self.update(what, target, Semantics::RELAXED, result, values.first().copied());
        };
        let target = self.as_integer_target(target)?;
        let (comparator, value) = (
            self.reinterpret(comparator, target.number),
            self.reinterpret(value, target.number),
        );
        let old = self.compare_exchange(target, [Semantics::RELAXED; 2], value, comparator)?;
        if result.ty == target.number.signless().into() {
            return Ok(old);
        }
        Ok(Outcome::value(Op::Bitcast, result, [self.emit(old).id.0]))
    }

    pub(super) fn second_atomic(
        &mut self,
        call: &IncomingCall<'_>,
        what: Atomic,
        result: Typed,
        operands: &[Operand],
    ) -> Result<Outcome, Reason> {
        let form = &call.builtin.form;
        let of_kind = |kind| {
            form.params
                .iter()
                .zip(operands)
                .filter(move |pair| *pair.0 == kind)
                .map(|pair| *pair.1)
        };
        let order = |nth| of_kind(Param::Order).nth(nth).map_or(Ok(STRONGEST), memory_order);
        let scope = of_kind(Param::Scope)
            .next()
            .map_or(Ok(Scope::Device), memory_scope)?;
        let number = form.generic_type(call.parameters).ok_or(Reason::UnknownTypes)?;
        let target = Target {
            pointer: *operands.first().ok_or(Reason::ArgumentCount)?,
            number,
            scope,
        };
        let value = of_kind(Param::T).chain(of_kind(Param::Operand)).next();
        match (of_kind(Param::PointerToT).next(), value) {
            (Some(expected), Some(value)) => {
                self.exchange_if_expected(target, exchange_orders(order(0)?, order(1)?), expected, value)
            }
            _ => self.update(what, target, order(0)?, result, value),
        }
    }

    fn update(
        &mut self,
        what: Atomic,
        target: Target,
        order: Semantics,
        result: Typed,
        mut value: Option<Operand>,
    ) -> Result<Outcome, Reason> {
        let op = match what {
            Atomic::Op(op) => op.choose(Some(target.number)),
            Atomic::Subtract if target.number.scalar.is_float() => {
                value = value.map(|value| self.value(Op::FNegate, value.typed, &[value.id.0]));
                Op::AtomicFAddEXT
            }
            Atomic::Subtract => Op::AtomicISub,
            Atomic::CompareExchange => return Err(Reason::ArgumentCount),
        };
        let semantics = with_memory(legal_order(op, order), target.pointer.pointer()?.class);
        let mut operands = vec![
            target.pointer,
            self.uint(target.scope as u32),
            self.uint(semantics.bits()),
        ];
        operands.extend(value);
        self.instruction(op, result, &operands)
    }

    /// C's compare-and-exchange, which writes the old value to `expected` and tells whether it was that.
    fn exchange_if_expected(
        &mut self,
        target: Target,
        orders: [Semantics; 2],
        expected: Operand,
        value: Operand,
    ) -> Result<Outcome, Reason> {
        let bits = self.as_integer_target(target)?;
        let comparator = self.value(Op::Load, value.typed, &[expected.id.0]);
        let (comparator, value) = (
            self.reinterpret(comparator, bits.number),
            self.reinterpret(value, bits.number),
        );
        let old = self.compare_exchange(bits, orders, value, comparator)?;
        let old = self.emit(old);
        let stored = self.reinterpret(old, target.number);
        let store = self.statement(Op::Store, &[expected, stored])?;
        self.emit(store);
        Ok(Outcome::value(
            Op::IEqual,
            self.typed(Type::scalar(ScalarType::Bool)),
            [old.id.0, comparator.id.0],
        ))
    }

    fn compare_exchange(
        &mut self,
        target: Target,
        orders: [Semantics; 2],
        value: Operand,
        comparator: Operand,
    ) -> Result<Outcome, Reason> {
        let class = target.pointer.pointer()?.class;
        let scope = self.uint(target.scope as u32);
        let [equal, unequal] = orders.map(|order| self.uint(with_memory(order, class).bits()));
        let operands = [target.pointer, scope, equal, unequal, value, comparator];
        self.instruction(Op::AtomicCompareExchange, value.typed, &operands)
    }

    /// Only integers can be compared and exchanged.
    fn as_integer_target(&mut self, target: Target) -> Result<Target, Reason> {
        let number = target.number.unsigned();
        Ok(Target {
            pointer: self.point_at(target.pointer, Value::Number(number))?,
            number,
            ..target
        })
    }

    fn reinterpret(&mut self, value: Operand, number: Number) -> Operand {
        let typed = self.typed(number);
        if typed.id == value.typed.id {
            value
        } else {
            self.value(Op::Bitcast, typed, &[value.id.0])
        }
    }

    pub(super) fn cast_from_generic(
        &mut self,
        call: &IncomingCall<'_>,
        pointer: Operand,
    ) -> Result<Outcome, Reason> {
        let pointer = self.as_generic(pointer)?;
        let natural = call
            .builtin
            .form
            .result(call.name, &[pointer.typed.ty], self.lowerer.addressing);
        let to = natural.and_then(Type::as_pointer).ok_or(Reason::UnknownTypes)?;
        let declared = self.known(call.result_type);
        let result = if declared.ty == Type::Pointer(to) {
            declared
        } else {
            self.typed(Type::Pointer(to))
        };
        self.instruction(
            Op::GenericCastToPtrExplicit,
            result,
            &[pointer, Operand::literal(to.class as u32)],
        )
    }

    /// The memory bits of SPIR-V are OpenCL's flags, eight places up.
    pub(super) fn get_fence(&mut self, result: Typed, pointer: Operand) -> Result<Outcome, Reason> {
        let pointer = self.as_generic(pointer)?;
        let semantics = self.value(Op::GenericPtrMemSemantics, result, &[pointer.id.0]);
        Ok(Outcome::value(
            Op::ShiftRightLogical,
            result,
            [semantics.id.0, self.uint(8).id.0],
        ))
    }

    fn as_generic(&mut self, pointer: Operand) -> Result<Operand, Reason> {
        let from = pointer.pointer()?;
        match from.class {
            StorageClass::Generic => Ok(pointer),
            StorageClass::CrossWorkgroup | StorageClass::Workgroup | StorageClass::Function => {
                let generic = self.typed(Type::pointer(StorageClass::Generic, from.pointee));
                Ok(self.value(Op::PtrCastToGeneric, generic, &[pointer.id.0]))
            }
            _ => Err(Reason::UnfitArgument(pointer.typed.ty)),
        }
    }
}
