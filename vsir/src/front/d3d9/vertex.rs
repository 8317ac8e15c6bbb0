//! What follows a vertex shader: clip planes, the half-pixel offset and the point size.

use arrayvec::ArrayVec;
use d3d9::Semantic;
use shader_common::{BuiltIn, DriverValueKind, ScalarType, Stage};

use super::{Context, Lifter, ONE, ZERO, inputs::varying};
use crate::{
    Error, Result, Target,
    front::fixed_function::{Rasteriser, driver_word},
    ir::{Builder, Flags, Index, Mask, Op, Operand, OutputId, Place, Register, Varying},
};

const CLIP_PLANES: usize = 6;

/// The outputs that the rasteriser takes.
#[derive(Debug)]
pub(super) struct Rasterising {
    position: OutputId,
    point_size: Option<OutputId>,
    /// Each enabled plane's number, and its distance.
    planes: ArrayVec<(u32, OutputId), CLIP_PLANES>,
}

impl Rasterising {
    pub fn declare(out: &mut Builder, context: Context<'_>) -> Result<Self> {
        let options = context.options;
        if options.d3d9.clip_planes >> CLIP_PLANES != 0 {
            return Err(Error::invalid(
                "the option `d3d9.clip_planes` has a bit for each of 6 planes",
            ));
        }
        if options.stream_output.is_some() {
            return Err(Error::unsupported("stream output from a Direct3D 9 shader"));
        }

        // Passes that draw the same triangles with different shaders must get the same depths.
        let position = Varying {
            invariant: true,
            ..varying(Semantic::POSITION, Place::BuiltIn(BuiltIn::POSITION))
        };
        let position = out.output(position);

        let has_own_size = context
            .survey
            .outputs
            .iter()
            .any(|port| port.semantic == Semantic::POINT_SIZE);
        let point_size = if options.target == Target::Wgpu {
            None
        } else if has_own_size || options.point_size && options.is_rasterized(Stage::Vertex) {
            let size = varying(Semantic::POINT_SIZE, Place::BuiltIn(BuiltIn::POINT_SIZE));
            Some(out.output(Varying {
                components: 1,
                ..size
            }))
        } else {
            options
                .is_rasterized(Stage::Vertex)
                .then(|| Rasteriser::new(options).point_size(out))
                .flatten()
        };

        let enabled = (0..CLIP_PLANES as u32).filter(|plane| options.d3d9.clip_planes >> plane & 1 != 0);
        let distance = |element| Varying {
            element,
            ..Varying::new(Place::BuiltIn(BuiltIn::CLIP_DISTANCE), ScalarType::F32, 1)
        };
        let planes = enabled
            .zip(0..)
            .map(|(plane, element)| (plane, out.output(distance(element))))
            .collect();
        Ok(Self {
            position,
            point_size,
            planes,
        })
    }
}

impl Lifter<'_> {
    pub(super) fn export_position(&mut self, outputs: &Rasterising) {
        let options = self.context.options;
        let mut position = self.output_value(Semantic::POSITION).unwrap_or(ZERO);
        for &(number, distance) in &outputs.planes {
            let planes = self.out.driver_value(DriverValueKind::ClipPlane, number + 1);
            let plane = Register::Driver(planes, Index::at(number)).into();
            self.out.emit(
                Op::Dot4,
                &[Operand::output(distance).masked(Mask::X), position, plane],
            );
        }
        if options.d3d9.half_pixel && options.is_rasterized(Stage::Vertex) {
            position = self.moved_half_a_pixel(position);
        }
        self.out
            .emit(Op::Mov, &[Operand::output(outputs.position), position]);

        if let Some(output) = outputs.point_size {
            let size = self.point_size();
            self.out
                .emit(Op::Mov, &[Operand::output(output).masked(Mask::X), size]);
        }
    }

    /// Clip space spans 2, so half a pixel is 1 / size. It is precise, so that the position stays invariant.
    fn moved_half_a_pixel(&mut self, position: Operand) -> Operand {
        let width = driver_word(self.out, DriverValueKind::ViewportWidth);
        let height = driver_word(self.out, DriverValueKind::ViewportHeight);
        let size = self.formulas().vector([width, height.negated(), ZERO, ZERO]);
        let offset = self
            .out
            .compute_with(Op::FDiv, Flags::PRECISE, Mask::XY, &[position.splat(3), size]);
        let moved = self.out.compute(Op::Mov, Mask::ALL, &[position]);
        self.out.emit_with(
            Op::FAdd,
            Flags::PRECISE,
            &[moved.masked(Mask::XY), position, offset],
        );
        moved
    }

    fn point_size(&mut self) -> Operand {
        let port = self
            .context
            .survey
            .outputs
            .iter()
            .find(|port| port.semantic == Semantic::POINT_SIZE);
        let own = port.map(|port| {
            let lane = port.mask.lanes().next().unwrap_or(0);
            self.registers.written(self.out, port.register, None).splat(lane)
        });
        if !self.context.options.point_size {
            return own.unwrap_or(ONE);
        }

        let size = own.unwrap_or_else(|| driver_word(self.out, DriverValueKind::PointSize));
        let least = driver_word(self.out, DriverValueKind::PointSizeMin);
        let greatest = driver_word(self.out, DriverValueKind::PointSizeMax);
        let raised = self.out.compute(Op::FMax, Mask::X, &[size, least]);
        self.out.compute(Op::FMin, Mask::X, &[raised, greatest])
    }
}
