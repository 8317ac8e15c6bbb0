//! Ranges, and kernels that kernels enqueue. The calls are those that Clang writes for blocks.

use shader_common::ScalarType;
use spirv::{Op, StorageClass};

use super::emitter::{Emitter, Operand, Outcome, Typed};
use crate::builtins::{Constant, IncomingCall, Number, Reason, Type, Value};

/// A kernel's parameters take at most 1,024 bytes on a device that has only the required minimum.
const MAX_LOCAL_SIZES: u64 = 256;
const UINT: Number = Number::new(ScalarType::U32, 1);

impl Emitter<'_> {
    /// `ndrange_1D` and the like. Compilers return the struct through a hidden first argument.
    pub(super) fn nd_range(&mut self, call: &IncomingCall<'_>, dimensions: u32) -> Result<Outcome, Reason> {
        let (destination, arguments) = match call.arguments.split_first() {
            Some((first, rest)) if rest.len() == call.parameters.len() => {
                let pointer = Operand {
                    id: first.id,
                    typed: self.known(first.ty),
                    constant: None,
                };
                (Some(self.range_pointer(pointer)?), rest)
            }
            _ => (None, call.arguments),
        };
        let each = if dimensions == 1 {
            self.size_type(1)
        } else {
            self.size_array(dimensions)
        };
        let mut sizes = self.operands(call, arguments)?;
        for size in sizes.iter_mut().filter(|_| dimensions > 1) {
            let array = self.point_at(*size, Value::Declared(each.id))?;
            *size = self.value(Op::Load, each, &[array.id.0]);
        }
        let unset = self.null(each);
        let operands = match sizes[..] {
            [global] => [global, unset, unset],
            [global, local] => [global, local, unset],
            [offset, global, local] => [global, local, offset],
            _ => return Err(Reason::ArgumentCount),
        };
        let Some((pointer, range)) = destination else {
            let declared = self.known(call.result_type);
            let is_struct = matches!(declared.ty, Type::Value(Value::Declared(_)));
            let range = if is_struct {
                declared
            } else {
                self.typed(Value::NdRange)
            };
            return self.instruction(Op::BuildNDRange, range, &operands);
        };
        let range = self.emit_instruction(Op::BuildNDRange, range, &operands)?;
        self.statement(Op::Store, &[pointer, range])
    }

    /// A pointer to an `ndrange_t`, and that type: the module's own if the pointer tells it.
    fn range_pointer(&mut self, pointer: Operand) -> Result<(Operand, Typed), Reason> {
        let pointee = match pointer.pointer()?.pointee {
            own @ Value::Declared(_) => own,
            _ => Value::NdRange,
        };
        Ok((self.point_at(pointer, pointee)?, self.typed(pointee)))
    }

    fn range(&mut self, range: Operand) -> Result<Operand, Reason> {
        if let Type::Value(Value::NdRange | Value::Declared(_)) = range.typed.ty {
            return Ok(range);
        }
        let (pointer, typed) = self.range_pointer(range)?;
        Ok(self.value(Op::Load, typed, &[pointer.id.0]))
    }

    fn element(&mut self, array: Operand, number: Number, index: u32) -> Result<Operand, Reason> {
        let (first, typed, index) = (
            self.point_at(array, Value::Number(number))?,
            self.typed(number),
            self.uint(index),
        );
        let address = self.value(Op::InBoundsPtrAccessChain, first.typed, &[first.id.0, index.id.0]);
        Ok(self.value(Op::Load, typed, &[address.id.0]))
    }

    /// A block's function and its captures, whose size and alignment are their own first two fields.
    fn block(&mut self, body: Operand, captures: Operand) -> Result<[Operand; 4], Reason> {
        let Some(Constant::Function(id)) = body.constant else {
            return Err(Reason::NotConstant("block"));
        };
        let bytes = self.point_at(captures, Value::number(ScalarType::U8, 1))?;
        let fields = self.point_at(captures, Value::Number(UINT))?;
        Ok([
            Operand { id, ..body },
            bytes,
            self.element(fields, UINT, 0)?,
            self.element(fields, UINT, 1)?,
        ])
    }

    pub(super) fn enqueue_kernel(
        &mut self,
        result: Typed,
        arguments: &[Operand],
        has_events: bool,
    ) -> Result<Outcome, Reason> {
        let &[queue, flags, range, ref rest @ ..] = arguments else {
            return Err(Reason::ArgumentCount);
        };
        let mut operands = vec![queue, flags, self.range(range)?];
        let rest = match *rest {
            [count, waited, returned, ref rest @ ..] if has_events => {
                operands.push(count);
                operands.push(self.point_at(waited, Value::DeviceEvent)?);
                operands.push(self.point_at(returned, Value::DeviceEvent)?);
                rest
            }
            _ => {
                let events = self.typed(Type::pointer(StorageClass::Generic, Value::DeviceEvent));
                operands.extend([self.uint(0), self.null(events), self.null(events)]);
                rest
            }
        };
        let &[body, captures, ref local_sizes @ ..] = rest else {
            return Err(Reason::ArgumentCount);
        };
        operands.extend(self.block(body, captures)?);
        if let [count, sizes] = *local_sizes {
            let value = count.bits().unwrap_or_default();
            if value > MAX_LOCAL_SIZES {
                return Err(Reason::InvalidConstant {
                    what: "count of local sizes",
                    value,
                });
            }
            let size = Number::new(self.lowerer.addressing.size_type(), 1);
            let sizes = self.point_at(sizes, Value::Number(size))?;
            for index in 0..value as u32 {
                let bytes = self.element(sizes, size, index)?;
                operands.push(self.convert_to(bytes, UINT)?);
            }
        }
        self.instruction(Op::EnqueueKernel, result, &operands)
    }

    pub(super) fn kernel_query(
        &mut self,
        op: Op,
        result: Typed,
        arguments: &[Operand],
    ) -> Result<Outcome, Reason> {
        let &[ref range @ .., body, captures] = arguments else {
            return Err(Reason::ArgumentCount);
        };
        let mut operands = range
            .iter()
            .map(|&range| self.range(range))
            .collect::<Result<Vec<_>, _>>()?;
        operands.extend(self.block(body, captures)?);
        self.instruction(op, result, &operands)
    }
}
