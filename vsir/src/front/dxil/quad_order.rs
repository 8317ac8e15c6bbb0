//! The ids of a workgroup whose quads are two by two, where the device cannot be asked for that.
//!
//! Vulkan wants even sides for such quads, and wgpu has none. Four invocations with consecutive indices
//! always form a quad, so each is told that it stands where that quad is. Those in an odd last column or
//! row, for which Direct3D defines no neighbours, come last.

use dxil::{Body, Op as Dx};

use super::{
    Shader,
    writer::{Writer, ZERO},
};
use crate::{
    front::d3d::{SystemInput, Varyings},
    ir::{Op, Operand},
};

/// The first model in which a workgroup has derivatives, and quads that follow them.
pub(super) const FIRST_MODEL: u32 = 6;

/// Direct3D allows a workgroup no more.
const MAX_INVOCATIONS: u128 = 1024;

/// An invocation's place in its workgroup.
#[derive(Clone, Copy, Debug)]
pub(super) struct QuadOrder {
    size: [u32; 3],
    position: [Operand; 3],
}

fn needs_quads(op: Dx) -> bool {
    let is_sample = matches!(
        op,
        Dx::SAMPLE | Dx::SAMPLE_BIAS | Dx::SAMPLE_CMP | Dx::SAMPLE_CMP_BIAS | Dx::CALCULATE_LOD
    );
    is_sample || (Dx::DERIV_COARSE_X..=Dx::DERIV_FINE_Y).contains(&op) || super::wave::is_quad(op)
}

fn is_needed(shader: &Shader<'_>, size: [u32; 3], body: &Body) -> bool {
    let [x, y, _] = size;
    let has_squares = shader.options.target.profile().workgroup_derivatives && (x | y) % 2 == 0;
    let mut operations = body
        .instructions()
        .iter()
        .filter_map(|it| shader.module.op(body, &it.operation));
    shader.model >= FIRST_MODEL
        && x > 1
        && y > 1
        && !has_squares
        && size.map(u128::from).iter().product::<u128>() <= MAX_INVOCATIONS
        && operations.any(|(op, _)| needs_quads(op))
}

fn divide(writer: &mut Writer<'_>, value: Operand, by: u32) -> [Operand; 2] {
    [Op::UDiv, Op::URem].map(|op| writer.word(op, &[value, Operand::u32(by)]))
}

impl QuadOrder {
    /// Works the place out, where the function starts, if the shader needs that.
    pub fn new(writer: &mut Writer<'_>, varyings: &Varyings, body: &Body) -> Option<Self> {
        let size = writer.out.declarations().modes.workgroup_size;
        if writer.out.stays_on_direct3d || !is_needed(writer.shader, size, body) {
            return None;
        }
        writer.out.declarations_mut().modes.quads = Some(crate::ir::Quads::Linear);
        let [width, height, depth] = size;
        let [even_width, even_height] = [width & !1, height & !1];
        let index = varyings
            .system_input(writer.out, SystemInput::FlattenedThreadIdInGroup)
            .splat(0);

        let [z, within] = divide(writer, index, even_width * even_height);
        let [quad, corner] = divide(writer, within, 4);
        let [quad_y, quad_x] = divide(writer, quad, even_width / 2);
        let [corner_y, corner_x] = divide(writer, corner, 2);
        let [x, y] = [[quad_x, corner_x], [quad_y, corner_y]]
            .map(|[quad, corner]| writer.word(Op::IMad, &[quad, Operand::u32(2), corner]));

        let spare_per_slice = width * height - even_width * even_height;
        if spare_per_slice == 0 {
            return Some(Self {
                size,
                position: [x, y, z],
            });
        }
        let in_quads = Operand::u32(even_width * even_height * depth);
        let spare = writer.word(Op::IAdd, &[index, in_quads.negated()]);
        let [spare_z, spare] = divide(writer, spare, spare_per_slice);
        let in_column = Operand::u32((width - even_width) * even_height);
        let is_in_column = writer.word(Op::ULt, &[spare, in_column]);
        let along_row = writer.word(Op::IAdd, &[spare, in_column.negated()]);
        let spare_x = writer.word(Op::Select, &[is_in_column, Operand::u32(even_width), along_row]);
        let spare_y = writer.word(Op::Select, &[is_in_column, spare, Operand::u32(even_height)]);

        let is_in_quad = writer.word(Op::ULt, &[index, in_quads]);
        let position = [[x, spare_x], [y, spare_y], [z, spare_z]]
            .map(|[own, spare]| writer.word(Op::Select, &[is_in_quad, own, spare]));
        Some(Self { size, position })
    }

    /// One lane of an id that depends on the place.
    pub fn read(
        &self,
        writer: &mut Writer<'_>,
        varyings: &Varyings,
        input: SystemInput,
        lane: u8,
    ) -> Option<Operand> {
        let axis = usize::from(lane);
        Some(match input {
            SystemInput::ThreadIdInGroup => *self.position.get(axis)?,
            SystemInput::ThreadId => {
                let group = varyings
                    .system_input(writer.out, SystemInput::GroupId)
                    .splat(lane);
                writer.word(
                    Op::IMad,
                    &[group, Operand::u32(*self.size.get(axis)?), self.position[axis]],
                )
            }
            SystemInput::FlattenedThreadIdInGroup => {
                let axes = self.size.into_iter().zip(self.position).rev();
                axes.fold(ZERO, |index, (side, position)| {
                    writer.word(Op::IMad, &[index, Operand::u32(side), position])
                })
            }
            _ => return None,
        })
    }
}
