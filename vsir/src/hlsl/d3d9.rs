//! What a Direct3D 9 shader says of its variables.

use std::collections::BTreeSet;

use d3d9::{
    ConstantTable, Shader,
    constants::{BaseType, Class, Constant},
    reflect::ConstantBuffer,
};
use shader_common::Limits;

use crate::{
    Result,
    back::hlsl::Direct3d,
    ir::{Index, Program, Register},
};

pub(super) fn describe(bytes: &[u8], program: &Program, limits: &Limits) -> Result<Direct3d> {
    let shader = Shader::new(bytes)?;
    let mut table = shader.constant_table(limits).ok().flatten().unwrap_or_default();
    name_unlisted_registers(&mut table, program);
    Ok(Direct3d {
        profile: shader.version().to_string(),
        buffers: table.buffer_types(),
        ..Direct3d::default()
    })
}

/// A table leaves out the registers that a preshader fills. Each becomes a variable, such as `c11`.
fn name_unlisted_registers(table: &mut ConstantTable, program: &Program) {
    for (buffer, letter, base) in [
        (ConstantBuffer::Floats, 'c', BaseType::FLOAT),
        (ConstantBuffer::Integers, 'i', BaseType::INT),
    ] {
        let read = program.operands.iter().filter_map(|operand| {
            let Register::Constant {
                buffer: id,
                row: Index {
                    offset,
                    relative: None,
                },
                ..
            } = operand.register
            else {
                return None;
            };
            let is_its = program.declarations.resources[id.index()].register == buffer.register();
            u16::try_from(offset).ok().filter(|_| is_its)
        });
        let mut unlisted: BTreeSet<u16> = read.collect();
        let mut is_described = false;
        for constant in table.constants.iter().filter(|it| it.set == buffer.set()) {
            is_described = true;
            let end = constant.index.saturating_add(constant.count);
            unlisted.extract_if(constant.index..end, |_| true).for_each(drop);
        }
        table.constants.extend(
            unlisted
                .into_iter()
                .filter(|_| is_described)
                .map(|index| Constant {
                    name: format!("{letter}{index}"),
                    set: buffer.set(),
                    index,
                    count: 1,
                    class: Class::VECTOR,
                    base,
                    rows: 1,
                    columns: 4,
                    elements: 1,
                    members: Vec::new(),
                    default: None,
                }),
        );
    }
}
