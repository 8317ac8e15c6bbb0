//! A mesh's size, and the start of mesh shaders.

use arrayvec::ArrayVec;
use shader_common::{ScalarType::U32, Stage};
use spirv_types::spirv::Op as Spv;

use super::{NO_RESULT, Operands, memory::Memory};
use crate::{
    Error, Result,
    back::spirv::{emitter::Emitter, registers::Registers, value::Lanes},
    ir::{Mask, MeshOp, SharedId},
};

pub(super) fn write(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: MeshOp,
    operands: Operands<'_>,
) -> Result<Lanes> {
    let sources = operands.sources;
    match op {
        MeshOp::SetMeshCounts => {
            registers.plan.only_in(&[Stage::Mesh], op)?;
            let modes = &registers.plan.declarations.modes;
            let mut declared = sources
                .iter()
                .zip([modes.output_vertices, modes.output_primitives]);
            // SPIR-V declares at least one of each, and real shaders that declare none give one.
            if declared.any(|(count, most)| count.as_u32().is_some_and(|count| count > most.max(1))) {
                return Err(Error::invalid("the mesh is larger than the shader declares"));
            }
            let counts = [0, 1].map(|at| registers.read(emitter, &sources[at], Mask::X, U32).word());
            emitter.code(Spv::SetMeshOutputsEXT, &counts);
        }
        MeshOp::EmitMeshTasks => {
            registers.plan.only_in(&[Stage::Amplification], op)?;
            let count = |axis| registers.read(emitter, &sources[0], Mask::lane(axis), U32).word();
            let mut words: ArrayVec<u32, 4> = (0..3).map(count).collect();
            if let Some(at) = registers
                .plan
                .declarations
                .shared
                .iter()
                .position(|memory| memory.payload)
            {
                words.push(
                    Memory::shared(emitter, registers, SharedId(at as u32))?
                        .variable()
                        .0,
                );
            }
            emitter.code(Spv::EmitMeshTasksEXT, &words);

            // The instruction ends its block, so what follows needs one that nothing reaches.
            let rest = emitter.module.id();
            emitter.begin_block(rest);
        }
    }
    Ok(NO_RESULT)
}
