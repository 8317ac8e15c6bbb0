//! What lets two stages join by register and lane, whether or not they are translated together.
//!
//! Vulkan joins variables, whose types must match. Direct3D lets each side declare any part of a register,
//! under any name. So between two shaders a register is always one variable of four lanes.

use dxcontainer::parts::signature::SystemValue;
use shader_common::{BuiltIn, Interface, ScalarType, Stage};

use super::{Bank, Varyings, outputs::Extra, signature::Element};
use crate::{
    Options, Result, StreamOutput, StreamOutputEntry,
    front::capture::Captures,
    ir::{Builder, Mask, Operand, Place, Varying},
    pass::link::is_read_as,
};

impl Varyings {
    /// The type of the variable that carries an element's register from one shader to the next.
    ///
    /// A register of mixed types is never interpolated, and travels as integers so that all bits arrive.
    pub(super) fn carrier(&self, element: &Element) -> Option<ScalarType> {
        let register = element.register?;
        // Only stream 0 reaches another shader.
        if element.stream != 0 || !self.side(element.bank).faces_a_shader() {
            return None;
        }

        // A compiler packs what the rasteriser makes into any register that has room, on one side only.
        let is_generated = |other: &Element| {
            matches!(
                other.system_value,
                SystemValue::PRIMITIVE_ID | SystemValue::IS_FRONT_FACE | SystemValue::SAMPLE_INDEX
            )
        };
        let is_neighbour = |other: &&Element| {
            other.is_in(element.bank, register) && other.stream == 0 && !is_generated(other)
        };
        let scalars = self
            .elements
            .iter()
            .filter(is_neighbour)
            .map(|other| other.scalar);
        let common = scalars.reduce(|a, b| if a == b { a } else { ScalarType::U32 });
        Some(common.unwrap_or(element.scalar))
    }

    /// Gives a second output to each element that the next stage looks for in another place.
    pub(super) fn repeat_outputs(&mut self, out: &mut Builder, options: &Options) {
        for at in 0..self.elements.len() {
            let element = self.elements[at];
            let Some(register) = element
                .register
                .filter(|_| element.bank == Bank::Output && element.stream == 0)
            else {
                continue;
            };

            let output = &out.declarations().outputs[element.output().index()];
            let place = match &options.next_stage {
                Some(next) => place_in_consumer(output, register, next),
                // A hull or a geometry shader may follow, and neither can read these built-ins.
                None if self.stage != Stage::Geometry
                    && matches!(
                        element.place,
                        Place::BuiltIn(BuiltIn::LAYER | BuiltIn::VIEWPORT_INDEX)
                    ) =>
                {
                    Some(Place::Location(register))
                }
                None => None,
            };
            let (Some(place), Some(temp)) = (place, self.output_temp(Bank::Output, register)) else {
                continue;
            };

            let is_located = matches!(place, Place::Location(_));
            // The `Interface` has one entry for each element, so the copy has a name only if a link needs it.
            let semantic = output
                .semantic
                .clone()
                .filter(|_| is_located && options.next_stage.is_some());
            let copy = out.output(Varying {
                semantic,
                place,
                element: output.component,
                whole: self.carrier(&element).filter(|_| is_located),
                invariant: false,
                ..output.clone()
            });
            self.extras.push(Extra {
                destination: Operand::output(copy).masked(element.lanes),
                value: Operand::temp(temp),
                stream: 0,
            });
        }
    }

    /// Declares what stream output captures.
    pub(super) fn capture(&mut self, out: &mut Builder, wanted: &StreamOutput) -> Result<()> {
        let mut captures = Captures::new(wanted)?;
        for entry in &wanted.entries {
            let element = self.elements.iter().find(|element| is_named(out, element, entry));
            let temp = element.and_then(|element| self.output_temp(Bank::Output, element.register?));
            let Some((element, temp)) = element.zip(temp) else {
                return Err(entry.fault("names no output of that stream"));
            };

            let lanes = if entry.register.is_some() {
                Mask::ALL
            } else {
                element.lanes
            };
            if let Some(extra) = captures.declare(out, entry, lanes, Some(element.output()))? {
                self.extras.push(Extra {
                    destination: Operand::output(extra.output).masked(extra.lanes),
                    value: Operand::temp(temp).swizzled(extra.sources),
                    stream: element.stream,
                });
            }
        }
        Ok(())
    }
}

/// Where the next stage reads an output's register, if that is not where the output goes.
fn place_in_consumer(output: &Varying, register: u32, next: &Interface) -> Option<Place> {
    let mut readers = next.inputs.iter().filter(|input| is_read_as(output, input));
    match output.place {
        Place::BuiltIn(_) => readers
            .any(|input| input.location.is_some())
            .then_some(Place::Location(register)),
        Place::Location(_) => readers
            .any(|input| input.builtin == Some(BuiltIn::POSITION))
            .then_some(Place::BuiltIn(BuiltIn::POSITION)),
        Place::Nowhere => None,
    }
}

fn is_named(out: &Builder, element: &Element, entry: &StreamOutputEntry) -> bool {
    if element.bank != Bank::Output || u32::from(element.stream) != entry.stream {
        return false;
    }
    if entry.register.is_some() {
        return element.register == entry.register;
    }
    let semantic = &out.declarations().outputs[element.output().index()].semantic;
    semantic
        .as_ref()
        .is_some_and(|name| name.eq_ignore_ascii_case(&entry.semantic))
        && element.semantic_index == entry.semantic_index
}
