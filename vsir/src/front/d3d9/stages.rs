//! The texture instructions of model 1, where the destination's number picks the stage.
//!
//! Up to 1.3, stage N has sampler N and the coordinate `TEXCOORD` N, and its one instruction fills `tN`.

use d3d9::{File, Instruction, Opcode};
use shader_common::DriverValueKind;

use super::{Lifter, ONE, Sink, ZERO};
use crate::{
    Error, Result,
    ir::{Flags, Index, Mask, Op, Operand, Register, Swizzle},
};

/// The rows of a matrix product that `texm3x2pad` and `texm3x3pad` have computed so far.
#[derive(Debug, Default)]
pub(super) struct MatrixRows {
    /// A lane for each row.
    products: Option<Operand>,
    /// Each row's stage.
    stages: arrayvec::ArrayVec<u16, 3>,
}

impl Lifter<'_> {
    fn coordinate(&self, stage: u16) -> Operand {
        self.inputs.read(d3d9::Register::new(File::Texture, stage))
    }

    fn sample_stage(&mut self, sink: Sink, stage: u16, coordinate: Operand) -> Result<()> {
        self.samplers
            .get(stage)?
            .sample(self.out, sink, Swizzle::IDENTITY, coordinate, &[]);
        Ok(())
    }

    /// A stage's coordinate, after any division by w that the caller asks for.
    fn projected_coordinate(&mut self, stage: u16) -> Result<Operand> {
        let (unit, coordinate) = (self.samplers.get(stage)?, self.coordinate(stage));
        Ok(if unit.is_projected {
            unit.project(self.out, coordinate)
        } else {
            coordinate
        })
    }

    pub(super) fn texture_stage(&mut self, instruction: &Instruction, stage: u16, sink: Sink) -> Result<()> {
        let source = instruction
            .sources
            .first()
            .map_or(Ok(ZERO), |source| self.source(source))?;
        let coordinate = match instruction.opcode {
            Opcode::Tex => self.projected_coordinate(stage)?,
            Opcode::TexLd | Opcode::TexReg2Rgb => source,
            Opcode::TexReg2Ar => source.swizzled([3, 0, 0, 0]),
            Opcode::TexReg2Gb => source.swizzled([1, 2, 2, 2]),
            Opcode::TexBem | Opcode::TexBemL => {
                return self.sample_bumped(instruction.opcode, sink, stage, source);
            }
            Opcode::TexDp3Tex => {
                let dot = self.stage_dot(stage, source);
                self.formulas().vector([dot, ZERO, ZERO, ZERO])
            }
            Opcode::TexM3x2Tex => self.last_row(stage, source, 2)?,
            Opcode::TexM3x3Tex => self.last_row(stage, source, 3)?,
            Opcode::TexM3x3Spec | Opcode::TexM3x3VSpec => self.reflection(instruction, stage, source)?,
            opcode => return self.stage_without_texture(opcode, sink, stage, source),
        };
        self.sample_stage(sink, stage, coordinate)
    }

    fn stage_without_texture(
        &mut self,
        opcode: Opcode,
        sink: Sink,
        stage: u16,
        source: Operand,
    ) -> Result<()> {
        let register = Operand::temp(
            self.registers
                .temp(self.out, d3d9::Register::new(self.stage_file(), stage)),
        );
        let value = match opcode {
            Opcode::TexCrd => source,
            Opcode::TexCoord => {
                let color = self
                    .out
                    .compute_with(Op::Mov, Flags::SAT, Mask::XYZ, &[self.coordinate(stage)]);
                self.formulas().vector([color, color, color, ONE])
            }
            Opcode::TexDp3 => self.stage_dot(stage, source),
            Opcode::TexM3x3 => {
                let product = self.last_row(stage, source, 3)?;
                self.formulas().vector([product, product, product, ONE])
            }
            // These leave their register as it is.
            Opcode::TexM3x2Pad | Opcode::TexM3x3Pad => self.add_row(stage, source).map(|_| register)?,
            Opcode::TexM3x2Depth => {
                let product = self.last_row(stage, source, 2)?;
                self.write_depth(product);
                register
            }
            Opcode::TexDepth => {
                self.write_depth(register);
                register
            }
            _ => {
                return Err(Error::invalid(format!(
                    "{} has no `{opcode}`",
                    self.context.version
                )));
            }
        };
        sink.write(self.out, Op::Mov, [value]);
        Ok(())
    }

    fn stage_file(&self) -> File {
        if self.context.version.has_texture_stages() {
            File::Texture
        } else {
            File::Temp
        }
    }

    fn stage_dot(&mut self, stage: u16, source: Operand) -> Operand {
        let coordinate = self.coordinate(stage);
        self.formulas().dot_value(3, coordinate, source)
    }

    /// Computes the next row, and gives all so far.
    fn add_row(&mut self, stage: u16, source: Operand) -> Result<Operand> {
        let lane = Mask::lane(self.matrix_rows.stages.len() as u8);
        self.matrix_rows
            .stages
            .try_push(stage)
            .map_err(|_| Error::invalid("a matrix has more than three rows"))?;
        let products = *self
            .matrix_rows
            .products
            .get_or_insert_with(|| Operand::temp(self.out.temps(1)));
        let dot = self.stage_dot(stage, source);
        self.out.emit(Op::Mov, &[products.masked(lane), dot]);
        Ok(products)
    }

    /// Ends a matrix product of `rows` rows, and gives it.
    fn last_row(&mut self, stage: u16, source: Operand, rows: usize) -> Result<Operand> {
        let products = self.add_row(stage, source)?;
        if self.matrix_rows.stages.take().len() != rows {
            return Err(Error::invalid(format!(
                "this must follow {} `texm3x{rows}pad`",
                ["one", "two"][rows - 2]
            )));
        }
        Ok(products)
    }

    /// The eye vector, mirrored at the normal that the matrix gives.
    fn reflection(&mut self, instruction: &Instruction, stage: u16, source: Operand) -> Result<Operand> {
        let earlier = self.matrix_rows.stages.clone();
        let normal = self.last_row(stage, source, 3)?;
        let eye = match instruction.sources.get(1) {
            Some(constant) => self.source(constant)?,
            None => {
                let [x, y, z] = [earlier[0], earlier[1], stage].map(|stage| self.coordinate(stage).splat(3));
                self.formulas().vector([x, y, z, ZERO])
            }
        };

        let mut formulas = self.formulas();
        let along = formulas.dot_value(3, normal, eye);
        let squared = formulas.dot_value(3, normal, normal);
        let ratio = formulas.scalar(Op::FDiv, &[along, squared]);
        let doubled = formulas.scalar(Op::FAdd, &[ratio, ratio]);
        let (sink, mirrored) = formulas.step(Mask::XYZ);
        formulas.multiply_add(sink, normal, doubled, eye.negated());
        Ok(mirrored)
    }

    /// The depth is x / y, or 1 if y is 0.
    fn write_depth(&mut self, ratio: Operand) {
        let depth = self.registers.single(self.out, File::Depth);
        let quotient = self.out.compute(Op::FDiv, Mask::X, &[ratio, ratio.splat(1)]);
        let is_far = self.out.compute(Op::FEq, Mask::X, &[ratio.splat(1), ZERO]);
        self.out
            .emit(Op::Select, &[depth.masked(Mask::X), is_far, ONE, quotient]);
    }

    fn stage_value(&mut self, kind: DriverValueKind, stage: u16) -> Operand {
        Register::Driver(
            self.out.driver_value(kind, u32::from(stage) + 1),
            Index::at(stage.into()),
        )
        .into()
    }

    /// A coordinate whose xy are moved by a stage's bump matrix times `slope`.
    pub(super) fn bump(&mut self, stage: u16, coordinate: Operand, slope: Operand) -> Operand {
        let matrix = self.stage_value(DriverValueKind::BumpMatrix, stage);
        let moved = self.out.compute(Op::Mov, Mask::ALL, &[coordinate]);
        let sink = Sink {
            destination: moved.masked(Mask::XY),
            flags: Flags::empty(),
        };
        self.formulas().multiply_add(sink, matrix, slope.splat(0), moved);
        self.formulas()
            .multiply_add(sink, matrix.swizzled([2, 3, 3, 3]), slope.splat(1), moved);
        moved
    }

    fn sample_bumped(&mut self, opcode: Opcode, sink: Sink, stage: u16, slope: Operand) -> Result<()> {
        let coordinate = self.projected_coordinate(stage)?;
        let moved = self.bump(stage, coordinate, slope);
        if opcode == Opcode::TexBem {
            return self.sample_stage(sink, stage, moved);
        }

        let (step, color) = self.formulas().step(Mask::ALL);
        self.sample_stage(step, stage, moved)?;
        let scale_and_offset = self.stage_value(DriverValueKind::BumpLuminance, stage);
        let (step, luminance) = self.formulas().step(Mask::X);
        let saturated = Sink {
            flags: Flags::SAT,
            ..step
        };
        self.formulas().multiply_add(
            saturated,
            slope.splat(2),
            scale_and_offset,
            scale_and_offset.splat(1),
        );
        self.formulas().multiply(sink, color, luminance.splat(0));
        Ok(())
    }
}
