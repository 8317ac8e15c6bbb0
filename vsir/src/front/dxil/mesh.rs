//! What mesh and amplification shaders have apart from their varyings.

use dxil::{Op as Dx, Type, TypeId, ValueId};
use shader_common::{BuiltIn, Location, MeshTopology, ScalarType, Stage};

use super::{
    layout::Cell,
    memory::{self, Memory, Object, Pointer, Storage},
    writer::{Call, Slot, Writer, ZERO},
};
use crate::{
    Error, Result,
    front::d3d::{SystemInput, Varyings},
    ir::{
        Builder, Flags, FunctionId, Index, Mask, Op, Operand, OutputId, Place, Register, SharedMemory,
        TempId, Varying,
    },
};

#[derive(Debug, Default)]
pub(super) struct State {
    indices: Option<OutputId>,
    payload: Option<Object>,
    /// The temporary that holds how many mesh groups to start.
    groups: Option<TempId>,
}

impl State {
    pub fn lift(
        &mut self,
        writer: &mut Writer<'_>,
        memory: &mut Memory,
        varyings: &Varyings,
        call: &Call<'_>,
    ) -> Result<Slot> {
        let stage = if call.op == Dx::DISPATCH_MESH {
            Stage::Amplification
        } else {
            Stage::Mesh
        };
        if writer.shader.stage != stage {
            return Err(Error::invalid(format!(
                "a {} shader cannot use {}",
                writer.shader.stage, call.op
            )));
        }
        let arguments = call.arguments;
        match call.op {
            Dx::SET_MESH_OUTPUT_COUNTS => {
                let counts: [Operand; 2] = writer.read_all(arguments)?;
                writer.out.emit(Op::SetMeshCounts, &counts);
            }
            Dx::EMIT_INDICES => {
                let output = self.indices(writer.out);
                let primitive = writer.read(arguments[0])?;
                let destination = Operand::new(Register::Output(output, writer.index(primitive)));
                let lanes = writer.out.declarations().outputs[output.index()].lanes();
                let vertices = writer.read_vector(&arguments[1..])?;
                writer.out.emit(Op::Mov, &[destination.masked(lanes), vertices]);
            }
            Dx::GET_MESH_PAYLOAD => {
                let ty = pointee(writer, call.result)?;
                return Ok(Slot::Pointer(Pointer {
                    object: self.payload(writer, memory, ty),
                    offset: Index::ZERO,
                }));
            }
            _ => {
                self.hand_over(writer, memory, varyings, arguments[3])?;
                let groups = Operand::temp(*self.groups.get_or_insert_with(|| writer.out.temps(1)));
                let counts = writer.read_vector(&arguments[..3])?;
                writer.out.emit(Op::Mov, &[groups.masked(Mask::XYZ), counts]);
            }
        }
        Ok(Slot::Nothing)
    }

    fn indices(&mut self, out: &mut Builder) -> OutputId {
        *self.indices.get_or_insert_with(|| {
            let (builtin, vertices) = match out.declarations().modes.mesh_topology {
                Some(MeshTopology::Lines) => (BuiltIn::PRIMITIVE_LINE_INDICES_EXT, 2),
                _ => (BuiltIn::PRIMITIVE_TRIANGLE_INDICES_EXT, 3),
            };
            out.output(Varying {
                per_primitive: true,
                ..Varying::new(Place::BuiltIn(builtin), ScalarType::U32, vertices)
            })
        })
    }

    /// The payload is words on both sides, whatever it holds.
    fn payload(&mut self, writer: &mut Writer<'_>, memory: &mut Memory, ty: TypeId) -> Object {
        *self.payload.get_or_insert_with(|| {
            let bytes = memory
                .layouts
                .extent(writer.scope, ty)
                .words
                .clamp(1, u32::MAX / 4)
                * 4;
            let id = writer.out.shared(SharedMemory {
                bytes,
                stride: 4,
                payload: true,
                ..SharedMemory::default()
            });
            Object {
                storage: Storage::Shared(id),
                cell: Cell::Word,
            }
        })
    }

    /// Shared memory that is all of the payload becomes it. Anything else the first invocation copies.
    fn hand_over(
        &mut self,
        writer: &mut Writer<'_>,
        memory: &mut Memory,
        varyings: &Varyings,
        value: ValueId,
    ) -> Result<()> {
        let ty = pointee(writer, Some(writer.scope.value(value).ty))?;
        let words = memory.layouts.extent(writer.scope, ty).words;
        let source = memory.pointer(writer, value)?;
        if source.object.cell != Cell::Word {
            return Err(Error::invalid("a payload must be a struct"));
        }
        if let Storage::Shared(id) = source.object.storage {
            writer
                .out
                .emit_with(Op::Barrier, Flags::WAIT | Flags::SHARED, &[]);
            let shared = &mut writer.out.declarations_mut().shared[id.index()];
            if source.offset == Index::ZERO
                && shared.bytes / 4 == words
                && self.payload.is_none_or(|it| it == source.object)
            {
                shared.payload = true;
                self.payload = Some(source.object);
                return Ok(());
            }
        }

        let payload = self.payload(writer, memory, ty);
        let invocation = varyings.system_input(writer.out, SystemInput::FlattenedThreadIdInGroup);
        writer.out.emit_with(Op::If, Flags::ZERO, &[invocation]);
        copy_words(writer, source, payload, words);
        writer.out.emit(Op::EndIf, &[]);
        Ok(())
    }

    /// `DispatchMesh` returns, but Vulkan's instruction ends the shader. So it follows the code.
    pub fn finish_amplification(&self, body: FunctionId, out: &mut Builder) -> Result<()> {
        let groups = self
            .groups
            .ok_or_else(|| Error::invalid("an amplification shader must call DispatchMesh"))?;
        out.begin_function(FunctionId::MAIN);
        out.at(Location::Unknown);
        out.emit(Op::Call, &[Register::Function(body).into()]);
        out.emit(Op::EmitMeshTasks, &[Operand::temp(groups)]);
        Ok(())
    }
}

fn pointee(writer: &Writer<'_>, pointer: Option<TypeId>) -> Result<TypeId> {
    match pointer.map(|ty| writer.scope.ty(ty)) {
        Some(Type::Pointer { to, .. }) => Ok(to),
        _ => Err(Error::invalid("a payload is reached through a pointer")),
    }
}

fn copy_words(writer: &mut Writer<'_>, from: Pointer, to: Object, count: u32) {
    let word = Operand::temp(writer.out.temps(1)).splat(0);
    writer.out.emit(Op::Mov, &[word.masked(Mask::X), ZERO]);
    writer.out.emit(Op::Loop, &[]);
    let is_done = writer.word(Op::UGe, &[word, Operand::u32(count)]);
    writer.out.emit(Op::BreakIf, &[is_done]);

    let start = writer.out.index_value(from.offset);
    let place = writer.word(Op::IAdd, &[start, word]);
    let [source, destination] = [place, word].map(|offset| writer.index(offset));
    let value = memory::read_cell(writer, from.object, source);
    memory::write_cell(writer, to, destination, value);

    writer
        .out
        .emit(Op::IAdd, &[word.masked(Mask::X), word, Operand::u32(1)]);
    writer.out.emit(Op::EndLoop, &[]);
}
