//! What the source called the registers of an instruction.

use shader_common::{Limits, text::Printable};

use crate::{
    ConstantTable, Instruction, Register, Shader,
    constants::{Constant, RegisterSet},
    reflect::{Port, Survey},
};

pub(super) struct Names {
    /// By set and first register.
    constants: Vec<Constant>,
    /// Those whose register does not say what it is for.
    ports: Vec<Port>,
}

impl Names {
    pub fn new(shader: &Shader<'_>, table: Option<ConstantTable>, limits: &Limits) -> Self {
        let mut constants = table.unwrap_or_default().constants;
        constants.sort_by_key(|constant| (constant.set, constant.index));

        let Survey { inputs, outputs, .. } = Survey::of(shader, limits).unwrap_or_default();
        let mut ports = [inputs, outputs].concat();
        ports.retain(|port| matches!(port.register.file, crate::File::Input | crate::File::Output));
        Self { constants, ports }
    }

    /// Such as `c5: lights+4` and `v1: NORMAL0`, each once.
    pub fn of(&self, instruction: &Instruction) -> Vec<String> {
        let written = instruction
            .destination
            .filter(|_| !instruction.opcode.is_declaration());
        let registers = written
            .iter()
            .map(|it| it.register)
            .chain(instruction.sources.iter().map(|it| it.register));
        let mut found = Vec::new();
        for register in registers {
            let name = self.constant(register).or_else(|| self.semantics(register));
            found.extend(
                name.map(|name| format!("{register}: {name}"))
                    .filter(|new| !found.contains(new)),
            );
        }
        found
    }

    fn constant(&self, Register { file, number }: Register) -> Option<String> {
        let set = RegisterSet::of(file)?;
        let after = self
            .constants
            .partition_point(|it| (it.set, it.index) <= (set, number));
        let constant = self.constants[..after]
            .last()
            .filter(|it| it.set == set && number - it.index < it.count)?;
        Some(match constant.count {
            1 => Printable(&constant.name).to_string(),
            _ => format!("{}+{}", Printable(&constant.name), number - constant.index),
        })
    }

    fn semantics(&self, register: Register) -> Option<String> {
        let ports = self.ports.iter().filter(|port| port.register == register);
        ports
            .map(|port| port.semantic.to_string())
            .reduce(|all, next| all + "/" + &next)
    }
}
