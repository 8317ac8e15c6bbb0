//! What is easier to change in a program than to work around while writing it for wgpu.

use std::ops::Range;

use shader_common::{BuiltIn, Code, Location, Stage};

use crate::ir::{
    Class, Declarations, ImageOp, Instruction, Operand, Place, Program, Register, Resource, ResourceId, Role,
    Varying,
};

/// Rewrites a verified program.
pub fn adapt(program: &mut Program) {
    fix_layer_and_viewport(program);
    split_comparisons(program);
}

/// WGSL has no point size: every point is one pixel.
pub(crate) fn drop_point_size(all: &mut Declarations) {
    let is_size = |output: &&mut Varying| output.place == Place::BuiltIn(BuiltIn::POINT_SIZE);
    if let Some(size) = all.outputs.iter_mut().find(is_size) {
        size.place = Place::Nowhere;
        let message = "WGSL has no point size, so points are drawn one pixel wide";
        all.warn(Code::new("point-size-dropped"), Location::Unknown, message);
    }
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

/// The positions in the pool of the image, and the sampler, through which an instruction reads texels.
fn texel_sources(instruction: &Instruction) -> Range<usize> {
    let Class::Image(op) = instruction.op.class() else {
        return 0..0;
    };
    let count = match op {
        ImageOp::Sample | ImageOp::Gather => 2,
        ImageOp::Fetch => 1,
        ImageOp::WriteTexel
        | ImageOp::ImageSize
        | ImageOp::ImageLevels
        | ImageOp::ImageSamples
        | ImageOp::QueryLevel
        | ImageOp::Resident => 0,
    };
    let after_destination = instruction.operands.range().start + 1;
    after_destination..after_destination + count
}

fn has_reference(operands: &[Operand]) -> bool {
    operands.iter().any(|operand| operand.role == Role::Reference)
}

/// A texture or a sampler that compares has another type than one that does not, so one that is used both
/// ways gets a twin for the comparisons.
fn split_comparisons(program: &mut Program) {
    let resources = &mut program.declarations.resources;
    let pool = &mut program.operands;
    if !has_reference(pool) {
        return;
    }

    let mut is_read_plainly = vec![false; resources.len()];
    for instruction in &program.instructions {
        if has_reference(instruction.operands.of(pool)) {
            continue;
        }
        for object in &pool[texel_sources(instruction)] {
            if let Register::Resource(id, _) = object.register {
                is_read_plainly[id.index()] = true;
            }
        }
    }

    let mut twins = vec![None; resources.len()];
    for instruction in &program.instructions {
        if !has_reference(instruction.operands.of(pool)) {
            continue;
        }
        for object in &mut pool[texel_sources(instruction)] {
            if let Register::Resource(id, _) = &mut object.register
                && is_read_plainly[id.index()]
            {
                *id = *twins[id.index()].get_or_insert_with(|| add_twin(resources, *id));
            }
        }
    }
}

fn add_twin(resources: &mut Vec<Resource>, original: ResourceId) -> ResourceId {
    resources.push(Resource {
        twin_of: Some(original),
        ..resources[original.index()].clone()
    });
    ResourceId(resources.len() as u32 - 1)
}
