//! What is easier to change in a program than to work around while writing it for wgpu.

use shader_common::{BuiltIn, Stage};

use crate::ir::{Instruction, Op, Operand, Place, Program, Register, Resource, ResourceId, Role};

pub(crate) fn adapt(program: &mut Program) {
    fix_layer_and_viewport(program);
    split_comparisons(program);
}

/// No stage of wgpu can choose a layer or a viewport, and then Direct3D and OpenGL give the pixel 0.
fn fix_layer_and_viewport(program: &mut Program) {
    let all = &mut program.declarations;
    for input in all.inputs.iter_mut().filter(|_| all.stage == Stage::Pixel) {
        if matches!(
            input.place,
            Place::BuiltIn(BuiltIn::LAYER | BuiltIn::VIEWPORT_INDEX)
        ) {
            input.place = Place::Nowhere;
        }
    }
}

/// Whether an instruction compares, and the positions in the pool of the objects whose texels it reads.
fn texel_reads(instruction: &Instruction, pool: &[Operand]) -> (bool, std::ops::Range<usize>) {
    let objects = match instruction.op {
        Op::Sample | Op::Gather => 2,
        Op::Fetch => 1,
        _ => return (false, 0..0),
    };
    let first = instruction.operands.range().start + 1;
    (
        instruction
            .operands
            .of(pool)
            .iter()
            .any(|operand| operand.role == Role::Reference),
        first..first + objects,
    )
}

/// A texture or a sampler that compares has another type than one that does not, so one that is used both
/// ways gets a twin for the comparisons.
fn split_comparisons(program: &mut Program) {
    let Program {
        declarations,
        instructions,
        operands,
        ..
    } = program;
    if !operands.iter().any(|operand| operand.role == Role::Reference) {
        return;
    }
    let mut is_read_plainly = vec![false; declarations.resources.len()];
    for (_, objects) in instructions
        .iter()
        .map(|each| texel_reads(each, operands))
        .filter(|(compares, _)| !compares)
    {
        for object in &operands[objects] {
            if let Register::Resource(id, _) = object.register {
                is_read_plainly[id.index()] = true;
            }
        }
    }
    let mut twins = vec![None; declarations.resources.len()];
    for instruction in instructions {
        let (true, objects) = texel_reads(instruction, operands) else {
            continue;
        };
        for object in &mut operands[objects] {
            if let Register::Resource(id, _) = &mut object.register
                && is_read_plainly[id.index()]
            {
                *id = *twins[id.index()].get_or_insert_with(|| {
                    let twin = Resource {
                        twin_of: Some(*id),
                        ..declarations.resources[id.index()].clone()
                    };
                    declarations.resources.push(twin);
                    ResourceId(declarations.resources.len() as u32 - 1)
                });
            }
        }
    }
}
