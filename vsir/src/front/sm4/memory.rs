//! Raw and structured memory, atomics and counters.

use dxcontainer::sm4::{Instruction, Opcode, Operands};

use super::Lifter;
use crate::{
    Error, Result,
    front::d3d::resources::{Step, buffer_feedback},
    ir::{Op, Operand, Register, ResourceKind},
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
                    return Err(buffer_feedback());
                }
                let [element, offset] = address(self, operands)?;
                let object = self.object(&operands.read()?)?;
                self.finish(Op::Load, &[destination, object, element, offset]);
                object
            }
            Opcode::StoreRaw | Opcode::StoreStructured => {
                let target = operands.read()?;
                let object = self.object(&target)?.masked(target.mask());
                let [element, offset] = address(self, operands)?;
                let value = self.source(operands)?;
                self.out.emit(Op::Store, &[object, element, offset, value]);
                object
            }
            Opcode::ImmAtomicAlloc => return self.count(Step::Up, operands),
            Opcode::ImmAtomicConsume => return self.count(Step::Down, operands),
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
        let object = self.object(&operands.read()?)?;
        let address = self.source(operands)?;

        // The address is a byte, an element and a byte, or a texel's coordinates.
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

    fn count(&mut self, step: Step, operands: &mut Operands<'_>) -> Result<()> {
        let destination = self.destination(operands)?;
        let view = self.object(&operands.read()?)?;
        self.tables
            .counters
            .step(self.out, destination, view, step, &self.options.limits)
    }
}
