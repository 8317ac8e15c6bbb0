//! Textures and typed buffers.

use dxcontainer::sm4::{InfoType, Instruction, Opcode, OperandKind as Kind, Operands};
use shader_common::{Code, Dimension, DriverValueKind};

use super::{Lifter, operands::dressed};
use crate::{
    Result, Target,
    front::d3d::{formulas, resources},
    ir::{Index, Mask, Op, Operand, Register, Role, Swizzle},
};

const UNDEFINED_READ: Code = Code::new("undefined-texture-read");

/// The operation, and what the sources after the sampler mean.
type Form = (Op, &'static [Role]);

#[inline]
pub(super) fn sampling_form(opcode: Opcode) -> Option<Form> {
    use Role::{Bias, GradientX, GradientY, Level, MinLevel, Reference};
    Some(match opcode {
        Opcode::Sample => (Op::Sample, &[]),
        Opcode::SampleB => (Op::Sample, &[Bias]),
        Opcode::SampleL | Opcode::SampleLFeedback => (Op::Sample, &[Level]),
        Opcode::SampleD => (Op::Sample, &[GradientX, GradientY]),
        Opcode::SampleC | Opcode::SampleCLz | Opcode::SampleCLzFeedback => (Op::Sample, &[Reference]),
        Opcode::SampleClampFeedback => (Op::Sample, &[MinLevel]),
        Opcode::SampleBClampFeedback => (Op::Sample, &[Bias, MinLevel]),
        Opcode::SampleDClampFeedback => (Op::Sample, &[GradientX, GradientY, MinLevel]),
        Opcode::SampleCClampFeedback => (Op::Sample, &[Reference, MinLevel]),
        Opcode::Gather4 | Opcode::Gather4Feedback | Opcode::Gather4Po | Opcode::Gather4PoFeedback => {
            (Op::Gather, &[])
        }
        Opcode::Gather4C | Opcode::Gather4CFeedback | Opcode::Gather4PoC | Opcode::Gather4PoCFeedback => {
            (Op::Gather, &[Reference])
        }
        Opcode::Lod => (Op::QueryLevel, &[]),
        _ => return None,
    })
}

/// An instruction's operands while they are collected.
struct List {
    all: [Operand; 10],
    count: usize,
}

impl List {
    /// Leaves room for the fixed operands.
    fn new(op: Op) -> Self {
        Self {
            all: [Operand::NULL; 10],
            count: op.info().fixed_operands(),
        }
    }

    fn add(&mut self, role: Role, operand: Operand) {
        self.all[self.count] = operand.with_role(role);
        self.count += 1;
    }

    fn position(&self, role: Role) -> Option<usize> {
        self.all[..self.count]
            .iter()
            .position(|operand| operand.role == role)
    }

    fn remove(&mut self, role: Role) {
        if let Some(at) = self.position(role) {
            self.all.copy_within(at + 1..self.count, at);
            self.count -= 1;
        }
    }

    fn add_offsets(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        if let Some([u, v, w]) = instruction.extensions()?.offsets
            && [u, v, w] != [0; 3]
        {
            let words = [u, v, w, 0].map(|offset| i32::from(offset) as u32);
            self.add(Role::Offset, Operand::words(words));
        }
        Ok(())
    }
}

impl Lifter<'_> {
    /// Reads the destination, and the status if the opcode has one.
    fn results(&mut self, op: Op, opcode: Opcode, operands: &mut Operands<'_>) -> Result<List> {
        let mut list = List::new(op);
        list.all[0] = self.destination(operands)?;
        if opcode.destinations().len() == 2 {
            let status = self.destination(operands)?;
            if status.register != Register::Null {
                list.add(Role::Status, status);
            }
        }
        Ok(list)
    }

    pub(super) fn sample(
        &mut self,
        opcode: Opcode,
        (op, roles): Form,
        instruction: &Instruction<'_>,
    ) -> Result<()> {
        let operands = &mut instruction.operands();
        let mut list = self.results(op, opcode, operands)?;
        list.all[3] = self.source(operands)?;

        let has_programmable_offset = opcode.sources().len() > 3 + roles.len();
        if has_programmable_offset {
            let offset = self.source(operands)?;
            list.add(Role::Offset, formulas::gather_offset(self.out, offset));
        } else if op != Op::QueryLevel {
            list.add_offsets(instruction)?;
        }

        list.all[1] = self.object(&operands.read()?)?;
        list.all[2] = self.object(&operands.read()?)?;
        for &role in roles {
            let source = self.source(operands)?;
            // No level is below 0, and the compiler writes that for "no clamp".
            if role != Role::MinLevel || source.as_u32() != Some(0) {
                list.add(role, source);
            }
        }
        if matches!(opcode, Opcode::SampleCLz | Opcode::SampleCLzFeedback) {
            list.add(Role::Level, Operand::u32(0));
        }

        self.read_texture(opcode, op, list);
        Ok(())
    }

    /// Writes a sample, a gather or a fetch, as far as the texture's shape gives it a meaning.
    fn read_texture(&mut self, opcode: Opcode, op: Op, mut list: List) {
        let Some(&mut image) = resources::image_of(self.out, &list.all[1]) else {
            return self.finish(op, &list.all[..list.count]);
        };
        if image.dimension == Dimension::Cube {
            list.remove(Role::Offset);
        }
        if !image.multisampled {
            list.remove(Role::Sample);
        }
        if resources::is_defined(op, list.position(Role::Reference).is_some(), &image) {
            return self.finish(op, &list.all[..list.count]);
        }

        // Vulkan has no valid way to write it, so the result and the status are zero.
        self.out.warn(
            UNDEFINED_READ,
            format!("Direct3D does not define `{opcode}` on such a texture; it gives 0 here"),
        );
        for at in list.position(Role::Status).into_iter().chain([0]) {
            self.out
                .emit(Op::Mov, &[list.all[at].with_role(Role::Fixed), Operand::u32(0)]);
        }
    }

    pub(super) fn image(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let operands = &mut instruction.operands();
        match opcode {
            Opcode::StoreUavTyped => {
                let object = self.object(&operands.read()?)?;
                let [coordinates, value] = self.sources(operands)?;
                self.out.emit(Op::WriteTexel, &[object, coordinates, value]);
            }
            Opcode::BufInfo => {
                let destination = self.destination(operands)?;
                let object = self.object(&operands.read()?)?;
                let op = if self.stride_of(&object).is_some() {
                    Op::BufferSize
                } else {
                    Op::ImageSize
                };
                let swizzle = Swizzle::splat(0);
                self.finish(op, &[destination, Operand { swizzle, ..object }]);
            }
            Opcode::ResInfo => self.resource_info(instruction.controls().resinfo_type(), operands)?,
            Opcode::SampleInfo | Opcode::SamplePos => self.sample_info(opcode, instruction)?,
            _ => self.fetch(opcode, instruction)?,
        }
        Ok(())
    }

    fn fetch(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let operands = &mut instruction.operands();
        let mut list = self.results(Op::Fetch, opcode, operands)?;
        let coordinates = self.source(operands)?;
        let object = self.object(&operands.read()?)?;

        list.all[1] = object;
        list.all[2] = coordinates;
        list.add_offsets(instruction)?;
        match opcode {
            Opcode::Ld | Opcode::LdFeedback => list.add(Role::Level, coordinates.splat(3)),
            Opcode::LdMs | Opcode::LdMsFeedback => list.add(Role::Sample, self.source(operands)?),
            _ if self.options.target == Target::Wgpu => self.restrict_format(&object),
            _ => {}
        }
        self.read_texture(opcode, Op::Fetch, list);
        Ok(())
    }

    /// wgpu must have a format. Unless the shader says that it loads others, it is one 32-bit channel.
    fn restrict_format(&mut self, object: &Operand) {
        let is_normalised = matches!(object.register, Register::Resource(id, _) if self.tables.normalised.get(id.0).is_some());
        if !is_normalised
            && !self.loads_any_format()
            && let Some(image) = resources::image_of(self.out, object)
        {
            resources::restrict_format(image);
        }
    }

    /// `resinfo`: the size in x, y and z, and the number of levels in w.
    fn resource_info(&mut self, kind: InfoType, operands: &mut Operands<'_>) -> Result<()> {
        let destination = self.destination(operands)?;
        let level = self.source(operands)?;
        let object = self.object(&operands.read()?)?;

        let wanted = object.swizzle.lanes_at(destination.mask);
        let whole = Operand {
            swizzle: Swizzle::IDENTITY,
            ..object
        };
        let info = Operand::temp(self.out.scratch());
        if !(wanted & Mask::XYZ).is_empty() {
            self.out.emit(
                Op::ImageSize,
                &[
                    info.masked(wanted & Mask::XYZ),
                    whole,
                    level.with_role(Role::Level),
                ],
            );
        }
        if wanted.has(3) {
            self.out.emit(Op::ImageLevels, &[info.masked(Mask::W), whole]);
        }
        if kind != InfoType::UINT {
            self.out.emit(Op::UToF, &[info.masked(wanted), info]);
        }
        if kind == InfoType::RCP_FLOAT {
            // Only the axes are inverted: not the layers, nor the levels.
            let image = resources::image_of(self.out, &object).filter(|it| it.dimension != Dimension::Buffer);
            let axes = Mask::run(0, image.map_or(0, |image| image.axes()));
            self.out.emit(Op::Rcp, &[info.masked(wanted & axes), info]);
        }

        let swizzle = object.swizzle;
        self.finish(Op::Mov, &[destination, Operand { swizzle, ..info }]);
        Ok(())
    }

    fn sample_info(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let operands = &mut instruction.operands();
        let destination = self.destination(operands)?;
        let subject = operands.read()?;

        let count = if subject.kind() == Kind::Rasterizer {
            let value = self.out.driver_value(DriverValueKind::SampleCount, 1);
            Register::Driver(value, Index::ZERO).into()
        } else {
            let object = self.object(&subject)?;
            self.out.compute(Op::ImageSamples, Mask::X, &[object])
        };
        let result = if opcode == Opcode::SamplePos {
            let sample = self.source(operands)?;
            self.sample_positions.read(self.out, count.splat(0), sample)
        } else {
            let info = self.out.compute(Op::Mov, Mask::ALL, &[Operand::u32(0)]);
            let op = if instruction.controls().sample_info_type() == InfoType::UINT {
                Op::Mov
            } else {
                Op::UToF
            };
            self.out.emit(op, &[info.masked(Mask::X), count]);
            info.register
        };
        self.finish(Op::Mov, &[destination, dressed(result, &subject)]);
        Ok(())
    }
}
