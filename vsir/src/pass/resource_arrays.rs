//! Gives each element of an array of resources a binding of its own, since WebGPU has no such arrays.
//!
//! Only the elements that the code can name are added. An instruction that computes its element becomes a switch
//! with a copy for each, if the array is short. Other arrays are left for the back end to refuse.

use std::collections::BTreeMap;

use shader_common::{Limit, RegisterClass};

use crate::{
    Options, Result,
    ir::{
        Flags, Index, Instruction, Numbering, Op, Operand, Program, Register, Resource, ResourceId,
        ResourceKind, Span,
    },
};

/// WebGPU promises a stage 16 textures, and fewer of most else.
const MOST_ELEMENTS: u32 = 16;

/// A texture and its sampler. More would multiply the copies.
const MOST_COMPUTED: usize = 2;

/// The array that an operand names, and which element.
fn element_of(register: &mut Register) -> Option<(&mut ResourceId, &mut Index)> {
    if let Register::Resource(id, element)
    | Register::Constant {
        buffer: id, element, ..
    } = register
    {
        Some((id, element))
    } else {
        None
    }
}

/// Rewrites a verified program.
pub(crate) fn split(program: &mut Program, options: &Options) -> Result<()> {
    if program
        .declarations
        .resources
        .iter()
        .all(|resource| resource.count == Some(1))
    {
        return Ok(());
    }
    let mut splitter = Splitter {
        lengths: lengths(program),
        elements: BTreeMap::new(),
        instructions: Vec::new(),
        options,
    };
    for function in 0..program.functions.len() {
        let start = splitter.instructions.len();
        for at in program.functions[function].range() {
            splitter.instruction(program, program.instructions[at]);
            options
                .limits
                .check(Limit::Instructions, splitter.instructions.len())?;
        }
        program.functions[function] = Span::new(start, splitter.instructions.len());
    }
    program.instructions = splitter.instructions;
    Ok(())
}

/// For each resource: its length, if it is an array that can be split.
fn lengths(program: &mut Program) -> Vec<Option<u32>> {
    let is_by_register = program.declarations.numbering == Numbering::ByRegister;
    let length = |resource: &Resource| {
        // These have one binding by rule: a heap, and the spaces that class linkage adds.
        let is_one_binding =
            resource.register.class == RegisterClass::Heap || is_by_register && resource.register.space != 0;
        (resource.count != Some(1) && !is_one_binding).then_some(resource.count.unwrap_or(u32::MAX))
    };
    let mut lengths: Vec<_> = program.declarations.resources.iter().map(length).collect();
    for instruction in &program.instructions {
        let mut computed = 0;
        for operand in &mut program.operands[instruction.operands.range()] {
            if let Some((
                id,
                Index {
                    relative: Some(_), ..
                },
            )) = element_of(&mut operand.register)
            {
                computed += 1;
                let can_be_copied = computed <= MOST_COMPUTED && !instruction.op.is_marker();
                lengths[id.index()].take_if(|length| *length > MOST_ELEMENTS || !can_be_copied);
            }
        }
    }
    lengths
}

struct Splitter<'a> {
    lengths: Vec<Option<u32>>,
    /// The resource for an array's element. The array itself becomes its first.
    elements: BTreeMap<(ResourceId, u32), ResourceId>,
    instructions: Vec<Instruction>,
    options: &'a Options,
}

impl Splitter<'_> {
    fn instruction(&mut self, program: &mut Program, instruction: Instruction) {
        let mut operands = instruction.operands.of(&program.operands).to_vec();
        self.copies(program, instruction, &mut operands, 0);
    }

    /// Writes an instruction whose operands before `first` name no array any more.
    fn copies(
        &mut self,
        program: &mut Program,
        instruction: Instruction,
        operands: &mut [Operand],
        first: usize,
    ) {
        let Some(mut register) = operands.get(first).map(|operand| operand.register) else {
            return self.emit(program, instruction, operands);
        };
        let array = element_of(&mut register).map(|(id, element)| (*id, *element));
        let Some(((id, element), length)) = array.and_then(|it| Some((it, self.lengths[it.0.index()]?)))
        else {
            return self.copies(program, instruction, operands, first + 1);
        };

        let mut copy = |this: &mut Self, program: &mut Program, number: u32| {
            if let Some((own, element)) = element_of(&mut operands[first].register) {
                *own = this.element(program, id, number);
                *element = Index::ZERO;
            }
            this.copies(program, instruction, operands, first + 1);
            operands[first].register = register;
        };
        let Some(selector) = element.relative else {
            return copy(self, program, element.offset.min(length - 1));
        };

        let marker = |op| Instruction {
            op,
            flags: Flags::empty(),
            ..instruction
        };
        self.emit(
            program,
            marker(Op::Switch),
            &[Operand::temp(selector.temp()).splat(selector.lane())],
        );
        for number in 0..length {
            if number + 1 < length {
                self.emit(
                    program,
                    marker(Op::Case),
                    &[Operand::u32(number.wrapping_sub(element.offset))],
                );
            } else {
                self.emit(program, marker(Op::Default), &[]);
            }
            copy(self, program, number);
            self.emit(program, marker(Op::Break), &[]);
        }
        self.emit(program, marker(Op::EndSwitch), &[]);
    }

    fn emit(&mut self, program: &mut Program, instruction: Instruction, operands: &[Operand]) {
        let start = program.operands.len();
        program.operands.extend(operands);
        let operands = Span::new(start, program.operands.len());
        self.instructions.push(Instruction {
            operands,
            ..instruction
        });
    }

    fn element(&mut self, program: &mut Program, array: ResourceId, number: u32) -> ResourceId {
        let resources = &mut program.declarations.resources;
        resources[array.index()].count = Some(1);
        if number == 0 {
            return array;
        }
        *self.elements.entry((array, number)).or_insert_with(|| {
            let mut element = resources[array.index()].clone();
            let choice = self
                .options
                .formats
                .iter()
                .find(|choice| choice.register == element.register);
            if let (ResourceKind::Image(image), Some(choice)) = (&mut element.kind, choice) {
                image.format = Some(choice.format);
            }
            element.name = element.name.map(|name| format!("{name}[{number}]"));
            element.register.index = element.register.index.saturating_add(number);
            resources.push(element);
            ResourceId(resources.len() as u32 - 1)
        })
    }
}
