//! Makes a pixel shader's inputs follow the outputs of the mesh shader before it.
//!
//! Direct3D links these two by semantic, and only the mesh shader knows which values are per primitive.

use shader_common::{Code, Interface, Location, Stage};

use crate::{
    Error, Result,
    ir::{Place, Program, Register, Swizzle, Varying},
};

const UNWRITTEN_INPUT: Code = Code::new("unwritten-input");

pub(crate) fn follow(program: &mut Program, mesh: &Interface) -> Result<()> {
    let all = &mut program.declarations;
    if (mesh.stage, all.stage) != (Stage::Mesh, Stage::Pixel) {
        return Err(Error::invalid(format!(
            "`previous_stage` is for a pixel shader after a mesh shader, not for a {} shader after a {} shader",
            all.stage, mesh.stage
        )));
    }

    let mut shifts = vec![0; all.inputs.len()];
    let mut unwritten = Vec::new();
    for (input, shift) in all.inputs.iter_mut().zip(&mut shifts) {
        let output = mesh.outputs.iter().find(|output| has_semantic_of(input, output));
        input.per_primitive = output.is_some_and(|output| output.per_primitive);
        if !matches!(input.place, Place::Location(_)) {
            continue;
        }
        match output.and_then(|output| Some((output, output.location?))) {
            Some((output, location)) => *shift = adopt(input, output, location),
            None => {
                input.place = Place::Nowhere;
                unwritten.push(format!(
                    "{}{}",
                    input.semantic.as_deref().unwrap_or_default(),
                    input.semantic_index
                ));
            }
        }
    }
    for name in unwritten {
        all.warn(
            UNWRITTEN_INPUT,
            Location::Unknown,
            format!("the mesh shader does not write {name}, so it reads as zero"),
        );
    }

    for operand in &mut program.operands {
        if let Register::Input(input, _) = operand.register {
            operand.swizzle = Swizzle::new(
                operand
                    .swizzle
                    .lanes()
                    .map(|lane| (lane + shifts[input.index()]) % 4),
            );
        }
    }
    Ok(())
}

fn has_semantic_of(input: &Varying, output: &shader_common::Varying) -> bool {
    let names = input.semantic.as_ref().zip(output.semantic.as_ref());
    names.is_some_and(|(ours, theirs)| ours.eq_ignore_ascii_case(theirs))
        && output.semantic_index == Some(input.semantic_index)
}

/// Gives an input its output's place and shape, and says by how many lanes it moved, modulo 4.
fn adopt(input: &mut Varying, output: &shader_common::Varying, location: u32) -> u8 {
    let component = output.component.unwrap_or(0).min(3) as u8;
    let shift = (4 + component - input.component) % 4;
    input.place = Place::Location(location);
    input.component = component;
    input.components = output.components.clamp(1, 4 - u32::from(component)) as u8;
    input.whole = None;
    if output.scalar.bits() == Some(32) {
        input.scalar = output.scalar;
    }
    shift
}
