//! What each removed opcode means, in modern ones.
//!
//! Only the last instruction of each expansion writes the destination, which may also be a source.

use super::{Rewriter, is_older};
use crate::{
    ErrorKind, ImmediateType, Instruction,
    Lane::{W, X, Y, Z},
    Mask, Opcode, Operation, Register, Src,
};

/// 2 to the 64th. `RCC` keeps the magnitude of its result between this and its reciprocal.
const RCC_LIMIT: f32 = 18_446_744_073_709_551_616.0;

impl Rewriter {
    /// Emits any instruction, as modern ones.
    pub fn lower(&mut self, instruction: Instruction<'_>) -> Result<(), ErrorKind> {
        let Some(info) = instruction.op.opcode.info().filter(|_| is_older(&instruction)) else {
            self.push(instruction);
            return Ok(());
        };
        if !instruction.has_operands_of(info) {
            return Err(info.operand_count_error());
        }
        match instruction.op.opcode {
            Opcode::EMIT | Opcode::ENDPRIM => {
                let stream = self.constant_of(ImmediateType::INT32, 0);
                self.push(Instruction {
                    src: &[stream],
                    ..instruction
                });
            }
            Opcode::BREAKC => {
                self.push(Instruction::new(Opcode::UIF, &[], instruction.src));
                self.push(Instruction::new(Opcode::BRK, &[], &[]));
                self.push(Instruction::new(Opcode::ENDIF, &[], &[]));
            }
            removed => {
                self.precise = instruction.op.precise;
                let sources = std::array::from_fn(|position| {
                    instruction.src.get(position).copied().unwrap_or_default()
                });
                let (opcode, src) = self
                    .expand(removed, sources)
                    .ok_or(ErrorKind::RemovedOpcode(info.name))?;
                self.precise = false;
                self.push(Instruction::new(
                    Operation {
                        opcode,
                        ..instruction.op
                    },
                    instruction.dst,
                    &src,
                ));
            }
        }
        Ok(())
    }

    /// Emits all but the last instruction, and returns that one's opcode and sources.
    fn expand(&mut self, opcode: Opcode, [a, b, c]: [Src; 3]) -> Option<(Opcode, Vec<Src>)> {
        Some(match opcode {
            Opcode::SUB => (Opcode::ADD, vec![a, -b]),
            Opcode::ABS => (Opcode::MOV, vec![a.abs()]),
            Opcode::SFL => (Opcode::MOV, vec![self.constant(0.0)]),
            Opcode::STR => (Opcode::MOV, vec![self.constant(1.0)]),
            Opcode::CLAMP => (Opcode::MIN, vec![self.vector(Opcode::MAX, &[a, b]), c]),
            Opcode::CND0 => (Opcode::CMP, vec![c, b, a]),
            Opcode::CND => {
                let half = self.constant(0.5);
                (Opcode::CMP, vec![self.vector(Opcode::ADD, &[half, -c]), a, b])
            }
            Opcode::DP2A => (Opcode::ADD, vec![self.scalar(Opcode::DP2, &[a, b]), c.lane(X)]),
            Opcode::DPH => (Opcode::ADD, vec![self.scalar(Opcode::DP3, &[a, b]), b.lane(W)]),
            Opcode::X2D => {
                let first = self.vector(
                    Opcode::MAD,
                    &[b.lane(X), c.swizzled([X, Z, X, Z]), a.swizzled([X, Y, X, Y])],
                );
                (Opcode::MAD, vec![b.lane(Y), c.swizzled([Y, W, Y, W]), first])
            }
            Opcode::NRM4 => (Opcode::MUL, vec![a, self.inverse_length(Opcode::DP4, a)]),
            Opcode::RCC => (Opcode::CMP, self.clamped_reciprocal(a.lane(X)).into()),
            _ => (Opcode::MOV, vec![self.with_w_of_one(opcode, a, b)?.src()]),
        })
    }

    /// The result of one of the opcodes that compute x, y and z, and give 1 in w.
    fn with_w_of_one(&mut self, opcode: Opcode, a: Src, b: Src) -> Option<Register> {
        let result = self.scratch();
        let xyz = result.masked(Mask::XYZ);
        match opcode {
            Opcode::XPD => {
                self.emit(
                    Opcode::MUL,
                    xyz,
                    &[a.swizzled([Z, X, Y, W]), b.swizzled([Y, Z, X, W])],
                );
                self.emit(
                    Opcode::MAD,
                    xyz,
                    &[a.swizzled([Y, Z, X, W]), b.swizzled([Z, X, Y, W]), -result.src()],
                );
            }
            Opcode::SCS => {
                let zero = self.constant(0.0);
                self.emit(Opcode::COS, result.masked(Mask::X), &[a.lane(X)]);
                self.emit(Opcode::SIN, result.masked(Mask::Y), &[a.lane(X)]);
                self.emit(Opcode::MOV, result.masked(Mask::Z), &[zero]);
            }
            Opcode::NRM => {
                let scale = self.inverse_length(Opcode::DP3, a);
                self.emit(Opcode::MUL, xyz, &[a, scale]);
            }
            Opcode::RFL => {
                let products = [
                    self.scalar(Opcode::DP3, &[a, b]),
                    self.scalar(Opcode::DP3, &[a, a]),
                ];
                let ratio = self.scalar(Opcode::DIV, &products);
                let twice = self.scalar(Opcode::ADD, &[ratio, ratio]);
                self.emit(Opcode::MAD, xyz, &[twice, a, -b]);
            }
            _ => return None,
        }
        let one = self.constant(1.0);
        self.emit(Opcode::MOV, result.masked(Mask::W), &[one]);
        Some(result)
    }

    fn inverse_length(&mut self, dot: Opcode, vector: Src) -> Src {
        let square = self.scalar(dot, &[vector, vector]);
        self.scalar(Opcode::RSQ, &[square])
    }

    /// The sources of the `CMP` that gives it.
    fn clamped_reciprocal(&mut self, value: Src) -> [Src; 3] {
        let (least, most) = (self.constant(RCC_LIMIT.recip()), self.constant(RCC_LIMIT));
        let reciprocal = self.scalar(Opcode::RCP, &[value]);
        let raised = self.scalar(Opcode::MAX, &[reciprocal.abs(), least]);
        let magnitude = self.scalar(Opcode::MIN, &[raised, most]);
        // The sum has the value's sign even where the value or its reciprocal is a zero.
        [
            self.scalar(Opcode::ADD, &[reciprocal, value]),
            -magnitude,
            magnitude,
        ]
    }

    /// The result of an opcode, in a scratch register.
    pub fn vector(&mut self, opcode: Opcode, src: &[Src]) -> Src {
        let result = self.scratch();
        self.emit(opcode, result.dst(), src);
        result.src()
    }

    /// Lane x of the result of an opcode, four times.
    pub fn scalar(&mut self, opcode: Opcode, src: &[Src]) -> Src {
        let result = self.scratch();
        self.emit(opcode, result.masked(Mask::X), src);
        result.src().lane(X)
    }
}
