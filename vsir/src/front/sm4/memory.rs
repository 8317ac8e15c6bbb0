//! Raw and structured memory, atomics and counters.

use dxcontainer::sm4::{Instruction, Opcode, Operands};
use shader_common::RegisterClass;

use super::Lifter;
use crate::{
    Error, Result,
    ir::{Buffer, Mask, Op, Operand, Register, Resource, ResourceKind},
};

const ZERO: Operand = Operand::u32(0);

impl Lifter<'_> {
    /// The stride of a buffer or of shared memory; `None` for anything else.
    pub(super) fn stride_of(&self, object: &Operand) -> Option<u32> {
        let all = self.out.declarations();
        match object.register {
            Register::Shared(id) => Some(all.shared[id.index()].stride),
            Register::Resource(id, _)
                if let ResourceKind::Buffer(buffer) = all.resources[id.index()].kind =>
            {
                Some(buffer.stride)
            }
            _ => None,
        }
    }

    pub(super) fn memory(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let operands = &mut instruction.operands();
        let is_raw = matches!(opcode, Opcode::LdRaw | Opcode::LdRawFeedback | Opcode::StoreRaw);
        let address = |this: &mut Self, operands: &mut Operands<'_>| -> Result<_> {
            Ok(if is_raw {
                [ZERO, this.source(operands)?]
            } else {
                this.sources(operands)?
            })
        };
        let object = match opcode {
            Opcode::LdRaw | Opcode::LdStructured | Opcode::LdRawFeedback | Opcode::LdStructuredFeedback => {
                let destination = self.destination(operands)?;
                if opcode.destinations().len() == 2 && self.destination(operands)?.register != Register::Null
                {
                    return Err(Error::unsupported(
                        "feedback from a tiled raw or structured buffer, which Vulkan does not give,",
                    ));
                }
                let ([element, offset], object) = (address(self, operands)?, self.object(&operands.read()?)?);
                self.finish(Op::Load, &[destination, object, element, offset]);
                object
            }
            Opcode::StoreRaw | Opcode::StoreStructured => {
                let target = operands.read()?;
                let object = self.object(&target)?.masked(Mask::from_bits(target.mask().0));
                let ([element, offset], value) = (address(self, operands)?, self.source(operands)?);
                self.out.emit(Op::Store, &[object, element, offset, value]);
                object
            }
            Opcode::ImmAtomicAlloc | Opcode::ImmAtomicConsume => {
                return self.count(opcode == Opcode::ImmAtomicAlloc, operands);
            }
            _ => return self.atomic(opcode, operands),
        };
        if self
            .stride_of(&object)
            .is_some_and(|stride| is_raw == (stride == 0))
        {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "`{opcode}` does not suit what its memory is declared as"
        )))
    }

    fn atomic(&mut self, opcode: Opcode, operands: &mut Operands<'_>) -> Result<()> {
        let op = match opcode {
            Opcode::AtomicAnd | Opcode::ImmAtomicAnd => Op::AtomicAnd,
            Opcode::AtomicOr | Opcode::ImmAtomicOr => Op::AtomicOr,
            Opcode::AtomicXor | Opcode::ImmAtomicXor => Op::AtomicXor,
            Opcode::AtomicIAdd | Opcode::ImmAtomicIAdd => Op::AtomicAdd,
            Opcode::AtomicIMin | Opcode::ImmAtomicIMin => Op::AtomicIMin,
            Opcode::AtomicIMax | Opcode::ImmAtomicIMax => Op::AtomicIMax,
            Opcode::AtomicUMin | Opcode::ImmAtomicUMin => Op::AtomicUMin,
            Opcode::AtomicUMax | Opcode::ImmAtomicUMax => Op::AtomicUMax,
            Opcode::ImmAtomicExch => Op::AtomicExchange,
            Opcode::AtomicCmpStore | Opcode::ImmAtomicCmpExch => Op::AtomicCompareExchange,
            _ => return Err(Error::unsupported(format!("`{opcode}`"))),
        };
        let destination = if opcode.destinations().len() == 2 {
            self.destination(operands)?
        } else {
            Operand::NULL
        };
        let (object, address) = (self.object(&operands.read()?)?, self.source(operands)?);
        let [element, offset] = match self.stride_of(&object) {
            Some(0) => [ZERO, address],
            Some(_) => [address.splat(0), address.splat(1)],
            None => [address, ZERO],
        };
        let first = self.source(operands)?;
        if op == Op::AtomicCompareExchange {
            let value = self.source(operands)?;
            self.out
                .emit(op, &[destination, object, element, offset, value, first]);
        } else {
            self.out.emit(op, &[destination, object, element, offset, first]);
        }
        Ok(())
    }

    /// Append buffers do not declare their counter, so it is declared when it is used.
    fn count(&mut self, is_up: bool, operands: &mut Operands<'_>) -> Result<()> {
        let (destination, view) = (self.destination(operands)?, self.object(&operands.read()?)?);
        let (Register::Resource(id, element), Some(_)) = (view.register, self.stride_of(&view)) else {
            return Err(Error::invalid("only a buffer has a counter"));
        };
        let counter = match (
            self.tables.counters.get(id.0),
            &self.out.declarations().resources[id.index()],
        ) {
            (Some(counter), _) => counter,
            (None, owner) if !owner.is_writable() => return Err(Error::invalid("only a UAV has a counter")),
            (None, &Resource { register, count, .. }) => {
                let register = shader_common::Register {
                    class: RegisterClass::Counter,
                    ..register
                };
                let counter = self.out.resource(Resource {
                    count,
                    ..Resource::new(register, ResourceKind::Buffer(Buffer { stride: 0 }))
                });
                self.tables.counters.insert(id.0, counter, &self.options.limits)?;
                counter
            }
        };
        let (counter, step) = (
            Operand {
                register: Register::Resource(counter, element),
                ..view
            },
            Operand::u32(if is_up { 1 } else { u32::MAX }),
        );
        if is_up {
            self.out
                .emit(Op::AtomicAdd, &[destination, counter, ZERO, ZERO, step]);
        } else {
            let old = self
                .out
                .compute(Op::AtomicAdd, Mask::X, &[counter, ZERO, ZERO, step]);
            self.out.emit(Op::IAdd, &[destination, old.splat(0), step]);
        }
        Ok(())
    }
}
