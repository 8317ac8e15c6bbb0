//! The position, on its way to the rasteriser or to the next shader.
//!
//! The last stage before rasterising converts the position to Vulkan's clip space. A vertex or evaluation
//! shader seldom says whether it is that stage, and is taken to be. So that a control or geometry shader
//! after it still gets the value as it was written, the position also travels unconverted at a Location.

use shader_common::{Code, DriverValueKind};
use tgsi::{File, Processor, PropertyName, Semantic, SemanticName};

use super::{Lifter, ports};
use crate::{
    DepthRange, Target,
    front::fixed_function::driver_word,
    ir::{Mask, Op, Operand},
};

const POSITION_HAS_NO_LOCATION: Code = Code::new("position-has-no-location");

impl Lifter<'_> {
    /// Without a `next_stage`, the shader's own word that another stage follows is taken too.
    pub(super) fn is_rasterized(&self) -> bool {
        use Processor::{Geometry, TessControl, TessEvaluation, Vertex};
        let next = self
            .properties
            .stated(PropertyName::NEXT_SHADER)
            .and_then(Processor::from_number);
        let says_otherwise = matches!(
            (self.processor, next),
            (Vertex, Some(TessControl | TessEvaluation | Geometry)) | (TessEvaluation, Some(Geometry))
        );
        self.options.is_rasterized(self.processor.stage())
            && (!says_otherwise || self.options.next_stage.is_some())
    }

    /// Whether the position of the gathered inputs or outputs is at a Location.
    pub(super) fn has_located_position(&mut self, file: File) -> bool {
        let is_on_the_way = match file {
            File::IN => {
                matches!(self.processor, Processor::TessControl | Processor::Geometry) && !self.options.linked
            }
            _ => matches!(self.processor, Processor::Vertex | Processor::TessEvaluation),
        };
        // wgpu has no stage that could read it.
        if !is_on_the_way || self.options.target == Target::Wgpu {
            return false;
        }
        if let (File::OUT, Some(next)) = (file, &self.options.next_stage) {
            let is_position =
                |input: &&shader_common::Varying| input.semantic.as_deref() == SemanticName::POSITION.name();
            return next
                .inputs
                .iter()
                .filter(is_position)
                .any(|input| input.location.is_some());
        }

        let location = ports::fixed_location(Semantic::new(SemanticName::POSITION, 0));
        let mut semantics = self
            .tables
            .ports
            .iter()
            .flatten()
            .filter_map(|port| port.semantic);
        let Some(other) =
            semantics.find(|&it| it.name != SemanticName::POSITION && ports::fixed_location(it) == location)
        else {
            return true;
        };
        self.out.warn(
            POSITION_HAS_NO_LOCATION,
            format!(
                "{}[{}] has the Location of the unconverted position, so in a pipeline with a geometry or a \
                 tessellation shader, link the stages",
                other.name, other.index
            ),
        );
        false
    }

    /// The value of the built-in position.
    pub(super) fn position(&mut self, value: Operand) -> Operand {
        if !self.is_rasterized() {
            // The back end flips by the options alone, and does not know of `NEXT_SHADER`.
            let is_flipped = self.options.flip_y && self.options.is_rasterized(self.processor.stage());
            return if is_flipped {
                self.vector([value, value.negated(), value, value])
            } else {
                value
            };
        }
        if self.properties.is_set(PropertyName::VS_WINDOW_SPACE_POSITION) {
            return self.window_to_clip(value);
        }
        if self.options.tgsi.depth_range == DepthRange::ZeroToOne {
            return value;
        }

        let sum = self.scalar(Op::FAdd, &[value.splat(2), value.splat(3)]);
        let z = self.scalar(Op::FMul, &[sum, Operand::f32(0.5)]);
        self.vector([value, value, z, value])
    }

    /// Undoes a viewport that covers the target, and the division. The window position's w is 1 / w.
    fn window_to_clip(&mut self, window: Operand) -> Operand {
        let width = driver_word(self.out, DriverValueKind::TargetWidth);
        let height = driver_word(self.out, DriverValueKind::TargetHeight);
        let size = self.vector([width, height, width, height]);
        let fraction = self.step(Op::FDiv, Mask::XY, &[window, size]);
        let centred = self.step(
            Op::FMad,
            Mask::XY,
            &[fraction, Operand::f32(2.0), Operand::f32(-1.0)],
        );

        // wgpu's viewport turns y over, and so does the back end under `flip_y`.
        let is_turned = self.options.flip_y != (self.options.target == Target::Wgpu);
        let y = if is_turned { centred.negated() } else { centred };
        let divided = self.vector([centred, y, window, Operand::f32(1.0)]);
        self.step(Op::FDiv, Mask::ALL, &[divided, window.splat(3)])
    }
}
