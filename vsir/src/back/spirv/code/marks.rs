//! What a debugger needs: each instruction's line, and a named variable that follows each register.
//!
//! Nothing reads these variables, so the code computes exactly what it does without them.

use std::collections::HashMap;

use shader_common::{Location, ScalarType::U32};
use spirv_types::{
    builder::{Id, Section},
    spirv::{Op as Spv, StorageClass},
};

use super::write_instruction;
use crate::{
    Result,
    back::spirv::{
        emitter::{Emitter, Path},
        registers::Registers,
    },
    ir::{Block, Instruction, Operand, Register, RegisterNames},
};

/// The state of a translation whose program has [`RegisterNames`].
pub struct Marks<'a> {
    names: &'a RegisterNames,
    file: Id,
    variables: HashMap<&'a str, Id>,
}

impl<'a> Marks<'a> {
    /// This comes before any name is given, as a module's strings must.
    pub fn new(emitter: &mut Emitter, names: &'a RegisterNames) -> Self {
        let file = emitter.module.id();
        emitter
            .module
            .emit_with_string(Section::Debug, Spv::String, &[file.0], "", &[]);
        Self {
            names,
            file,
            variables: HashMap::new(),
        }
    }

    /// A line ends with its block, and an instruction may make blocks of its own. So each states its line.
    fn mark_line(&self, emitter: &mut Emitter, location: Location) {
        if let Location::Text { line, .. } = location {
            emitter.code(Spv::Line, &[self.file.0, line, 0]);
        } else {
            emitter.code(Spv::NoLine, &[]);
        }
    }

    /// Marks a block's branch. One that no instruction of the source asked for still has an earlier one's place.
    pub fn mark_end(&self, emitter: &mut Emitter, block: &Block, instructions: &[Instruction]) {
        let line = |location: Location| {
            if let Location::Text { line, .. } = location {
                line
            } else {
                0
            }
        };
        if instructions
            .last()
            .is_none_or(|last| line(last.location) <= line(block.location))
        {
            self.mark_line(emitter, block.location);
        }
    }

    /// Names the arrays and the shared memory that the code has used.
    pub fn name_arrays(&self, emitter: &mut Emitter, registers: &Registers<'_>) {
        let (private, shared) = registers.files.arrays.variables();
        let arrays = self
            .names
            .arrays
            .iter()
            .map(|(array, name)| (private[array.index()], name));
        let memories = self
            .names
            .shared
            .iter()
            .map(|(memory, name)| (shared[memory.index()], name));
        for (variable, name) in arrays.chain(memories).filter(|&(variable, _)| variable != Id(0)) {
            emitter.module.name(variable, name);
        }
    }

    #[cold]
    pub fn write(
        &mut self,
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        instruction: &Instruction,
        operands: &[Operand],
    ) -> Result<()> {
        self.mark_line(emitter, instruction.location);
        write_instruction(emitter, registers, instruction, operands)?;

        let Some(destination) = operands
            .first()
            .filter(|_| instruction.op.info().result.is_some())
        else {
            return Ok(());
        };
        let Register::Temp(temp) = destination.register else {
            return Ok(());
        };
        let Some(name) = self.names.temps.get(&temp) else {
            return Ok(());
        };
        let variable = *self.variables.entry(name).or_insert_with(|| {
            let ty = emitter.ty(U32, 4);
            let variable = emitter.global(StorageClass::Private, ty, None);
            emitter.module.name(variable, name);
            variable
        });
        for lane in destination.mask.lanes() {
            let bits = registers.integer(emitter, &Operand::temp(temp).splat(lane));
            let value = emitter.assemble_lane(bits, U32);
            let path = emitter.step(Path::new(variable), lane.into());
            emitter.store_at(StorageClass::Private, &path, value);
        }
        Ok(())
    }
}
