//! One pass over a module that finds its functions, and what reflection does not keep.

use std::{collections::HashMap, ops::Range};

use spirv_types::{
    Instruction, Module,
    grammar::{Decoder, ExtSet},
    spirv::{Decoration, ExecutionMode, NonsemanticShaderDebuginfo100Op as Debug, Op},
};

use crate::error::{Error, Result};

pub(crate) struct Function {
    /// The type and the id of each.
    pub parameters: Vec<(u32, u32)>,
    /// Each block's label, and its instructions after that.
    pub blocks: Vec<(u32, Range<usize>)>,
}

pub(crate) struct Outline<'m> {
    pub instructions: Vec<Instruction<'m>>,
    /// How many instructions come before the first function.
    pub globals: usize,
    pub functions: HashMap<u32, Function>,
    pub names: HashMap<u32, String>,
    pub imports: HashMap<u32, (ExtSet, String)>,
    pub decoder: Decoder,
    /// The function, the mode and the first operand of each `OpExecutionMode`.
    pub modes: Vec<(u32, u32, Option<u32>)>,
    /// The first operand of the few decorations that code has, by target.
    decorations: HashMap<(u32, u32), u32>,
}

/// The decorations that [`Outline::decoration`] knows.
const KEPT: [Decoration; 3] = [
    Decoration::SpecId,
    Decoration::FPRoundingMode,
    Decoration::SaturatedConversion,
];

impl<'m> Outline<'m> {
    pub fn new(module: &'m Module<'_>) -> Result<Self> {
        let instructions: Vec<_> = module.instructions().collect();
        let globals = instructions
            .iter()
            .position(|instruction| instruction.op() == Some(Op::Function))
            .unwrap_or(instructions.len());
        let mut outline = Self {
            functions: functions(&instructions)?,
            instructions,
            globals,
            names: HashMap::new(),
            imports: HashMap::new(),
            decoder: Decoder::new(module),
            modes: Vec::new(),
            decorations: HashMap::new(),
        };
        let mut strings = HashMap::new();
        for instruction in module.instructions() {
            outline.note(&instruction, &mut strings);
        }
        Ok(outline)
    }

    /// The widths of the floats whose denormals an entry point flushes.
    pub fn flushed_widths(&self, function: u32) -> Vec<u8> {
        let flushes = |width: &u8| {
            self.modes.contains(&(
                function,
                ExecutionMode::DenormFlushToZero as u32,
                Some((*width).into()),
            ))
        };
        [16, 32, 64].into_iter().filter(flushes).collect()
    }

    pub fn decoration(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(id, decoration as u32)).copied()
    }

    /// `strings` holds the text of each `OpString`, and of each variable of the debug information.
    fn note(&mut self, instruction: &Instruction<'m>, strings: &mut HashMap<u32, Instruction<'m>>) {
        let text = |instruction: &Instruction<'_>| {
            instruction
                .string(1)
                .map(|(text, _)| text)
                .filter(|text| !text.is_empty())
        };
        match (instruction.op(), instruction.operands) {
            (Some(Op::Name), &[id, ..]) => self.names.extend(text(instruction).map(|name| (id, name))),
            (Some(Op::String), &[id, ..]) => _ = strings.insert(id, *instruction),
            (Some(Op::ExtInstImport), &[id, ..]) => {
                self.imports
                    .extend(text(instruction).map(|name| (id, (ExtSet::from_name(&name), name))));
            }
            (Some(Op::ExecutionMode), &[function, mode, ref rest @ ..]) => {
                self.modes.push((function, mode, rest.first().copied()))
            }
            (Some(Op::Decorate), &[id, kind, ref rest @ ..])
                if KEPT.iter().any(|&kept| kept as u32 == kind) =>
            {
                self.decorations
                    .insert((id, kind), rest.first().copied().unwrap_or(0));
            }
            (Some(Op::GroupDecorate), &[group, ref targets @ ..]) => {
                for kind in KEPT {
                    let value = self.decoration(group, kind);
                    self.decorations
                        .extend(targets.iter().filter_map(|&id| Some(((id, kind as u32), value?))));
                }
            }
            (Some(Op::ExtInst), &[_, id, set, number, first, second, ..]) if self.is_debug_set(set) => {
                match Debug::from_u32(number) {
                    Some(Debug::DebugLocalVariable) => {
                        strings.extend(strings.get(&first).map(|&name| (id, name)))
                    }
                    Some(Debug::DebugDeclare) if !self.names.contains_key(&second) => {
                        // Long names that are declared often would take memory out of all proportion.
                        let name = strings.get(&first).filter(|name| name.operands.len() <= 64);
                        self.names.extend(name.and_then(text).map(|name| (second, name)));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    pub fn is_debug_set(&self, set: u32) -> bool {
        matches!(self.imports.get(&set), Some((ExtSet::ShaderDebugInfo, _)))
    }
}

fn functions(instructions: &[Instruction<'_>]) -> Result<HashMap<u32, Function>> {
    let mut functions = HashMap::new();
    let mut open: Option<(u32, Function)> = None;
    for (index, instruction) in instructions.iter().enumerate() {
        match (instruction.op(), instruction.operands, &mut open) {
            (Some(Op::Function), &[_, id, ..], None) => {
                open = Some((
                    id,
                    Function {
                        parameters: Vec::new(),
                        blocks: Vec::new(),
                    },
                ))
            }
            (Some(Op::FunctionParameter), &[ty, id], Some((_, function))) => {
                function.parameters.push((ty, id))
            }
            (Some(Op::Label), &[id], Some((_, function))) => function.blocks.push((id, index + 1..index + 1)),
            (Some(Op::FunctionEnd), _, Some(_)) => functions.extend(open.take()),
            (Some(Op::Function | Op::FunctionParameter | Op::Label | Op::FunctionEnd), ..) => {
                return Err(Error::invalid("a part of a function is out of place").at(instruction.location()));
            }
            // Lines may stand between a block's last instruction and the next label.
            (Some(Op::Line | Op::NoLine), ..) | (_, _, None) => {}
            (_, _, Some((_, function))) => function
                .blocks
                .last_mut()
                .into_iter()
                .for_each(|(_, body)| body.end = index + 1),
        }
    }
    Ok(functions)
}
