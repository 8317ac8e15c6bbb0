//! Textures and typed buffers.

use dxcontainer::sm4::{InfoType, Instruction, Opcode, OperandKind as Kind, Operands};
use shader_common::{Dimension, DriverValueKind, ImageFormat, ScalarType};

use super::{Lifter, operands::dressed};
use crate::{
    Result,
    ir::{Image, Index, Mask, Op, Operand, Register, ResourceKind, Role, Swizzle},
};

/// The standard sample positions in sixteenths of a pixel. Those for n samples start at n.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0],
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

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

    fn add_offsets(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        if let Some([u, v, w]) = instruction
            .extensions()?
            .offsets
            .filter(|&offsets| offsets != [0; 3])
        {
            self.add(
                Role::Offset,
                Operand::words([u, v, w, 0].map(|offset| i32::from(offset) as u32)),
            );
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
        if opcode.sources().len() > 3 + roles.len() {
            let offset = self.source(operands)?;
            let low_bits = |word: u32| ((word << 26) as i32 >> 26) as u32;
            list.add(
                Role::Offset,
                match offset.register {
                    Register::Immediate(words) if offset.modifiers.is_empty() => {
                        Operand::words(words.map(low_bits))
                    }
                    _ => self.out.compute(
                        Op::IExtract,
                        Mask::XY,
                        &[offset, Operand::u32(0), Operand::u32(6)],
                    ),
                },
            );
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
        self.finish(op, &list.all[..list.count]);
        Ok(())
    }

    pub(super) fn image(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let operands = &mut instruction.operands();
        match opcode {
            Opcode::StoreUavTyped => {
                let (object, [coordinates, value]) =
                    (self.object(&operands.read()?)?, self.sources(operands)?);
                self.out.emit(Op::WriteTexel, &[object, coordinates, value]);
            }
            Opcode::BufInfo => {
                let (destination, object) = (self.destination(operands)?, self.object(&operands.read()?)?);
                let op = if self.stride_of(&object).is_some() {
                    Op::BufferSize
                } else {
                    Op::ImageSize
                };
                self.finish(
                    op,
                    &[
                        destination,
                        Operand {
                            swizzle: Swizzle::splat(0),
                            ..object
                        },
                    ],
                );
            }
            Opcode::ResInfo => self.resource_info(instruction.controls().resinfo_type(), operands)?,
            Opcode::SampleInfo | Opcode::SamplePos => self.sample_info(opcode, instruction)?,
            _ => self.fetch(opcode, instruction)?,
        }
        Ok(())
    }

    fn image_of(&mut self, object: &Operand) -> Option<&mut Image> {
        let Register::Resource(id, _) = object.register else {
            return None;
        };
        if let ResourceKind::Image(image) = &mut self.out.declarations_mut().resources[id.index()].kind {
            Some(image)
        } else {
            None
        }
    }

    fn fetch(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let operands = &mut instruction.operands();
        let mut list = self.results(Op::Fetch, opcode, operands)?;
        let (coordinates, object) = (self.source(operands)?, self.object(&operands.read()?)?);
        (list.all[1], list.all[2]) = (object, coordinates);
        list.add_offsets(instruction)?;
        match opcode {
            Opcode::Ld | Opcode::LdFeedback => list.add(Role::Level, coordinates.splat(3)),
            Opcode::LdMs | Opcode::LdMsFeedback => list.add(Role::Sample, self.source(operands)?),
            _ => self.restrict_format(&object),
        }
        self.finish(Op::Fetch, &list.all[..list.count]);
        Ok(())
    }

    /// Unless the shader asks for more, Direct3D loads only from UAVs of one 32-bit channel. Saying so
    /// spares the device a feature.
    fn restrict_format(&mut self, object: &Operand) {
        let is_normalised = matches!(object.register, Register::Resource(id, _) if self.tables.normalised.get(id.0).is_some());
        if !is_normalised
            && !self.loads_any_format()
            && let Some(image) = self.image_of(object)
        {
            image.format = Some(match image.scalar {
                ScalarType::U32 => ImageFormat::R32UI,
                ScalarType::I32 => ImageFormat::R32I,
                _ => ImageFormat::R32F,
            });
        }
    }

    fn resource_info(&mut self, kind: InfoType, operands: &mut Operands<'_>) -> Result<()> {
        let (destination, level, object) = (
            self.destination(operands)?,
            self.source(operands)?,
            self.object(&operands.read()?)?,
        );
        let (wanted, whole) = (
            object.swizzle.lanes_at(destination.mask),
            Operand {
                swizzle: Swizzle::IDENTITY,
                ..object
            },
        );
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
            let axes = self.image_of(&object).map_or(0, |image| {
                if image.dimension == Dimension::Buffer {
                    0
                } else {
                    image.axes()
                }
            });
            self.out
                .emit(Op::Rcp, &[info.masked(wanted & Mask::run(0, axes)), info]);
        }
        self.finish(
            Op::Mov,
            &[
                destination,
                Operand {
                    swizzle: object.swizzle,
                    ..info
                },
            ],
        );
        Ok(())
    }

    fn sample_info(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let operands = &mut instruction.operands();
        let (destination, subject) = (self.destination(operands)?, operands.read()?);
        let count = if subject.kind() == Kind::Rasterizer {
            Register::Driver(
                self.out.driver_value(DriverValueKind::SampleCount, 1),
                Index::ZERO,
            )
            .into()
        } else {
            let object = self.object(&subject)?;
            self.out.compute(Op::ImageSamples, Mask::X, &[object])
        };
        let result = if opcode == Opcode::SamplePos {
            let sample = self.source(operands)?;
            self.sample_position(count.splat(0), sample)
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

    fn sample_position(&mut self, count: Operand, sample: Operand) -> Register {
        let row = |[x, y]: [i8; 2]| [x, y, 0, 0].map(|sixteenths| (f32::from(sixteenths) / 16.0).to_bits());
        let table = *self
            .sample_positions
            .get_or_insert_with(|| self.out.table(SAMPLE_POSITIONS.map(row)));
        let exists = self.out.compute(Op::ULt, Mask::X, &[sample, count]);
        let row = self.out.compute(Op::IAdd, Mask::X, &[sample, count]);
        let row = self.out.compute(Op::And, Mask::X, &[exists, row]);
        Register::Array(table, self.out.index(row, 0))
    }
}
