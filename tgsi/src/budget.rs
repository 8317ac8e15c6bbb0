//! The running counts that every reader holds against the caller's limits.

use shader_common::{Limit, LimitExceeded, Limits};

use crate::{File, Item, Opcode};

/// A 2009 instruction takes several times the memory of a modern one, in its model and in its upgrade.
const LEGACY_WEIGHT: u32 = 8;

pub(crate) struct Budget {
    limits: Limits,
    instructions: usize,
    depth: usize,
    registers: usize,
    resources: usize,
}

impl Budget {
    pub fn new(limits: &Limits, input_bytes: usize) -> Result<Self, LimitExceeded> {
        limits.check(Limit::InputBytes, input_bytes)?;
        Ok(Self {
            limits: *limits,
            instructions: 0,
            depth: 0,
            registers: 0,
            resources: 0,
        })
    }

    /// Lowers a high limit on instructions to one that holds a 2009 program to the same memory.
    pub fn weigh_for_legacy(&mut self) {
        let given = self.limits.instructions;
        self.limits.instructions = given.min(given.max(Limits::DEFAULT.instructions) / LEGACY_WEIGHT);
    }

    pub fn instructions(&self) -> usize {
        self.instructions
    }

    #[inline]
    pub fn item(&mut self, item: &Item<'_>) -> Result<(), LimitExceeded> {
        match item {
            Item::Declaration(declaration) => self.declaration(declaration.file, declaration.range().len()),
            Item::Immediate(_) => self.declaration(File::IMM, 1),
            Item::Property(_) => self.declaration(File::NULL, 1),
            Item::Instruction(instruction) => self.instruction(instruction.op.opcode),
        }
    }

    #[inline]
    pub fn instruction(&mut self, opcode: Opcode) -> Result<(), LimitExceeded> {
        self.instructions += 1;
        self.depth =
            self.depth.saturating_sub(opcode.closes_block().into()) + usize::from(opcode.opens_block());
        self.limits.check(Limit::Instructions, self.instructions)?;
        self.limits.check(Limit::Nesting, self.depth)
    }

    pub fn declaration(&mut self, file: File, count: usize) -> Result<(), LimitExceeded> {
        let count = count.max(1);
        match file {
            // These live in a buffer, so a long range costs no more than a short one.
            File::CONST | File::HWATOMIC => self.resources += 1,
            File::SAMP | File::SVIEW | File::IMAGE | File::BUFFER | File::MEMORY => self.resources += count,
            _ => self.registers += count,
        }
        self.limits.check(Limit::Registers, self.registers)?;
        self.limits.check(Limit::Resources, self.resources)
    }
}
