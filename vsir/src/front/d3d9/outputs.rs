//! Declares the outputs, and copies the registers to them when the main program ends.

use d3d9::{Semantic, Usage, reflect::Port};
use shader_common::BuiltIn;

use super::{
    Context, Lifter, ONE, ZERO,
    inputs::{FIRST_SPARE_LOCATION, needs_link, varying},
    registers::Registers,
    vertex::Rasterising,
};
use crate::{
    Result,
    ir::{Builder, Flags, Mask, Op, Operand, OutputId, Place, Varying},
};

const DIFFUSE: Semantic = Semantic::new(Usage::Color, 0);
const SPECULAR: Semantic = Semantic::new(Usage::Color, 1);

#[derive(Debug, Default)]
pub(super) struct Outputs {
    /// The outputs that have a Location, and the depth.
    exports: Vec<(Semantic, OutputId)>,
    pub rasterising: Option<Rasterising>,
}

/// What a pixel shader reads where the vertex shader wrote nothing.
fn unwritten(semantic: Semantic) -> Operand {
    if semantic == DIFFUSE { ONE } else { ZERO }
}

/// The semantics that the next stage reads.
fn wanted(next: &shader_common::Interface) -> impl Iterator<Item = Semantic> {
    next.inputs
        .iter()
        .filter(|input| input.location.is_some())
        .filter_map(|input| {
            let name = input.semantic.as_deref()?;
            let usage = Usage::ALL
                .iter()
                .find(|usage| usage.name().eq_ignore_ascii_case(name))?;
            Some(Semantic::new(*usage, input.semantic_index?.try_into().ok()?))
        })
}

impl Outputs {
    pub fn declare(
        &mut self,
        out: &mut Builder,
        context: Context<'_>,
        registers: &mut Registers,
    ) -> Result<()> {
        self.exports.clear();
        self.rasterising = None;
        if context.version.is_pixel() {
            for port in &context.survey.outputs {
                self.declare_pixel_output(out, port);
            }
            return Ok(());
        }

        self.rasterising = Some(Rasterising::declare(out, context)?);
        for port in context
            .survey
            .outputs
            .iter()
            .filter(|port| port.builtin().is_none())
        {
            self.declare_varying(out, context, port.semantic)?;
            if port.semantic == DIFFUSE {
                let register = registers.written(out, port.register, None);
                out.emit(Op::Mov, &[register.masked(port.mask), unwritten(DIFFUSE)]);
            }
        }
        if let Some(next) = &context.options.next_stage {
            return wanted(next).try_for_each(|semantic| self.declare_varying(out, context, semantic));
        }

        if out.stays_on_direct3d {
            return Ok(());
        }

        // With these, it fits every pixel shader before model 3.
        let coordinates = (0..8).map(|index| Semantic::new(Usage::TexCoord, index));
        let fog = context.options.d3d9.fog.then_some(Semantic::FOG);
        let mut always = coordinates.chain([DIFFUSE, SPECULAR]).chain(fog);
        always.try_for_each(|semantic| self.declare_varying(out, context, semantic))
    }

    fn declare_pixel_output(&mut self, out: &mut Builder, port: &Port) {
        let output = match port.builtin() {
            Some(builtin) => Varying {
                components: 1,
                ..varying(port.semantic, Place::BuiltIn(builtin))
            },
            None => varying(port.semantic, Place::Location(port.register.number.into())),
        };
        self.exports.push((port.semantic, out.output(output)));
    }

    fn declare_varying(&mut self, out: &mut Builder, context: Context<'_>, semantic: Semantic) -> Result<()> {
        if self.exports.iter().any(|&(known, _)| known == semantic) {
            return Ok(());
        }
        let spare = context
            .options
            .next_stage
            .as_ref()
            .map(|_| FIRST_SPARE_LOCATION + self.exports.len() as u32);
        let location = semantic
            .location()
            .or(spare)
            .ok_or_else(|| needs_link(semantic, "next_stage"))?;
        let filler = context
            .survey
            .outputs
            .iter()
            .all(|port| port.semantic != semantic);
        let output = Varying {
            filler,
            ..varying(semantic, Place::Location(location))
        };
        self.exports.push((semantic, out.output(output)));
        Ok(())
    }
}

impl Lifter<'_> {
    /// What the registers hold for a semantic, if any is for it. Each lane keeps its place.
    pub(super) fn output_value(&mut self, semantic: Semantic) -> Option<Operand> {
        let mut ports = self
            .context
            .survey
            .outputs
            .iter()
            .filter(|port| port.semantic == semantic)
            .peekable();
        let first = ports.peek()?;
        if first.mask == Mask::ALL {
            return Some(self.registers.written(self.out, first.register, None));
        }
        let joined = self.out.compute(Op::Mov, Mask::ALL, &[unwritten(semantic)]);
        for port in ports {
            let register = self.registers.written(self.out, port.register, None);
            self.out.emit(Op::Mov, &[joined.masked(port.mask), register]);
        }
        Some(joined)
    }

    pub(super) fn export(&mut self) {
        let outputs = self.outputs;
        match &outputs.rasterising {
            Some(rasterising) => self.export_position(rasterising),
            None => self.finish_color(),
        }

        let clamps_varyings = !self.context.version.is_pixel() && self.context.version.model.major() < 3;
        for &(semantic, output) in &outputs.exports {
            let declared = &self.out.declarations().outputs[output.index()];
            let destination = Operand::output(output).masked(declared.lanes());
            let is_depth = declared.place == Place::BuiltIn(BuiltIn::FRAG_DEPTH);

            let written = match self.output_value(semantic) {
                None if semantic == Semantic::FOG && self.context.options.d3d9.fog => {
                    self.output_value(SPECULAR).map(|specular| specular.splat(3))
                }
                written => written,
            };
            let is_clamped =
                is_depth || clamps_varyings && matches!(semantic.usage, Usage::Color | Usage::Fog);
            let flags = if is_clamped && written.is_some() {
                Flags::SAT
            } else {
                Flags::empty()
            };
            self.out.emit_with(
                Op::Mov,
                flags,
                &[destination, written.unwrap_or(unwritten(semantic))],
            );
        }
    }
}
