//! From a result to its destination: the factor, the clamp, then the condition registers.

use super::{Upgrade, Upgraded, refuse};
use crate::{
    Dst, ErrorKind, File, Instruction, Opcode, Operation, Register, Src,
    legacy::{self, Condition, Modulate, Saturate, token::InsnExtNv},
};

/// Four bits number the condition registers.
const CONDITION_REGISTERS: u8 = 16;

/// The instruction's word of condition codes, if that can keep a lane from being written.
pub(super) fn test_of(item: &legacy::Instruction) -> Option<InsnExtNv> {
    item.nv
        .filter(|nv| nv.cond_flow_enable && nv.condition != Condition::TR)
}

impl Upgrade {
    /// Gives a temporary to each condition register that is used. Each starts as equal to zero.
    pub(super) fn declare_conditions(&mut self, words: impl Iterator<Item = InsnExtNv>) {
        let used = words.flat_map(|nv| {
            [
                nv.cond_dst_update.then_some(nv.cond_dst_index),
                nv.cond_flow_enable.then_some(nv.cond_flow_index),
            ]
        });
        for number in used.flatten().filter(|&number| number < CONDITION_REGISTERS) {
            self.conditions.entry(number).or_insert_with(|| {
                let (register, zero) = (self.out.lasting(), self.out.constant(0.0));
                self.out.emit(Opcode::MOV, register.dst(), &[zero]);
                register
            });
        }
    }

    fn condition_register(&self, number: u8) -> Upgraded<Register> {
        self.conditions
            .get(&number)
            .copied()
            .ok_or_else(|| ErrorKind::out_of_range("a condition register", number))
    }

    pub(super) fn result(
        &mut self,
        item: &legacy::Instruction,
        dst: &legacy::Dst,
        op: Operation,
        src: &[Src],
    ) -> Upgraded {
        if dst.condition.is_some_and(|code| code.condition != Condition::TR) {
            return refuse("the condition code of a destination");
        }
        let target = self.register(dst.file, dst.register, None)?.masked(dst.mask);
        let (test, update) = (test_of(item), item.nv.filter(|nv| nv.cond_dst_update));
        let is_address = target.register.file == File::ADDR;
        if test.is_none() && update.is_none() {
            if !is_address {
                return self.compute(target, op, src, dst.modulate, item.saturate);
            }
            if op.opcode == Opcode::FLR && (dst.modulate, item.saturate) == (Modulate::X1, Saturate::NONE) {
                self.out.emit(Opcode::ARL, target, src);
                return Ok(());
            }
        }
        let value = self.out.scratch();
        self.compute(value.masked(dst.mask), op, src, dst.modulate, item.saturate)?;
        let passes = test.map(|nv| self.test(nv)).transpose()?;
        if is_address {
            let address = self.out.scratch();
            self.out
                .emit(Opcode::F2I, address.masked(dst.mask), &[value.src()]);
            if let Some(passes) = passes {
                self.out.emit(
                    Opcode::UCMP,
                    address.masked(dst.mask),
                    &[passes, address.src(), target.register.src()],
                );
            }
            self.out.emit(Opcode::UARL, target, &[address.src()]);
        } else if target.register.file != File::NULL {
            self.store(target, value.src(), passes);
        }
        if let Some(nv) = update {
            self.store(
                self.condition_register(nv.cond_dst_index)?.masked(dst.mask),
                value.src(),
                passes,
            );
        }
        Ok(())
    }

    /// The operation, its factor and its clamp. Only the last instruction writes `target`.
    fn compute(
        &mut self,
        target: Dst,
        op: Operation,
        src: &[Src],
        modulate: Modulate,
        saturate: Saturate,
    ) -> Upgraded {
        let factors = [1.0, 2.0, 4.0, 8.0, 0.5, 0.25, 0.125];
        let Some(&factor) = factors.get(usize::from(modulate.0)) else {
            return refuse(format!("the factor {modulate}"));
        };
        let mut steps = Vec::from_iter((modulate != Modulate::X1).then_some((Opcode::MUL, factor)));
        match saturate {
            Saturate::NONE | Saturate::SAT => {}
            Saturate::SATNV => steps.extend([(Opcode::MAX, -1.0), (Opcode::MIN, 1.0)]),
            other => return refuse(format!("the saturate mode {other}")),
        }
        let (mut op, mut src) = (op, src.to_vec());
        for (opcode, constant) in steps {
            let value = self.out.scratch();
            self.out
                .lower(Instruction::new(op, &[value.masked(target.mask)], &src))?;
            (op, src) = (opcode.into(), vec![value.src(), self.out.constant(constant)]);
        }
        self.out.lower(Instruction::new(
            Operation {
                saturate: saturate == Saturate::SAT,
                ..op
            },
            &[target],
            &src,
        ))
    }

    /// All ones in the lanes that pass.
    fn test(&mut self, nv: InsnExtNv) -> Upgraded<Src> {
        let value = Src {
            swizzle: nv.cond_swizzle,
            ..self.condition_register(nv.cond_flow_index)?.src()
        };
        let zero = self.out.constant(0.0);
        let (opcode, operands) = match nv.condition {
            Condition::GT => (Opcode::FSLT, [zero, value]),
            Condition::EQ => (Opcode::FSEQ, [value, zero]),
            Condition::LT => (Opcode::FSLT, [value, zero]),
            Condition::GE => (Opcode::FSGE, [value, zero]),
            Condition::LE => (Opcode::FSGE, [zero, value]),
            Condition::NE => (Opcode::FSNE, [value, zero]),
            Condition::FL => return Ok(zero),
            other => return refuse(format!("the condition {other}")),
        };
        Ok(self.out.vector(opcode, &operands))
    }

    fn store(&mut self, target: Dst, value: Src, passes: Option<Src>) {
        match passes {
            Some(passes) => self
                .out
                .emit(Opcode::UCMP, target, &[passes, value, target.register.src()]),
            None => self.out.emit(Opcode::MOV, target, &[value]),
        }
    }
}
