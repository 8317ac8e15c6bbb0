//! Connects and writes outputs.
//!
//! Code writes temporaries, one for each register. They are copied to the elements when a vertex, a patch
//! or a pixel is done, so that each output is stored once, and whole.

use dxcontainer::parts::signature::SystemValue;
use shader_common::{BuiltIn, ScalarType};

use super::{Bank, RegisterSet, Varyings, signature::Element, system_values};
use crate::{
    Result,
    ir::{Builder, Mask, Op, Operand, Place, TempId, Varying},
};

/// A copy to an output that is no element: a second place for one, or something that stream output captures.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extra {
    pub destination: Operand,
    pub value: Operand,
    pub stream: u8,
}

impl Varyings {
    /// Connects the elements of an output register. A render target is left alone until then.
    /// Gives the lanes that the signature has in that register of that stream.
    pub(crate) fn connect_output(&self, out: &mut Builder, bank: Bank, register: u32, stream: u8) -> Mask {
        let outputs = &mut out.declarations_mut().outputs;
        let mut listed = Mask::NONE;
        for element in &self.elements {
            if element.is_in(bank, register) && element.stream == stream {
                outputs[element.output().index()].place = element.place;
                listed |= element.lanes;
            }
        }
        listed
    }

    /// The temporary that stands for an output register, if there is such a register.
    #[inline]
    pub(crate) fn output_temp(&self, bank: Bank, register: u32) -> Option<TempId> {
        let registers = self.bank(bank);
        let exists = register < registers.count && !self.is_input(bank);
        exists.then(|| TempId(registers.first_temp.0.saturating_add(register)))
    }

    /// The temporary whose lane x stands for a pixel shader's depth, coverage or stencil reference.
    pub(crate) fn system_output(&mut self, out: &mut Builder, value: SystemValue) -> Result<TempId> {
        let (builtin, depth_bound) = system_values::pixel_output(value)
            .ok_or_else(|| super::unknown("an output that has no register", value))?;
        let place = Place::BuiltIn(builtin);

        // The code decides, also where the signature lacks it.
        let at = self.unregistered(Bank::Output, value).unwrap_or_else(|| {
            self.elements.push(Element {
                bank: Bank::Output,
                register: None,
                lanes: Mask::X,
                stream: 0,
                system_value: value,
                semantic_index: 0,
                scalar: ScalarType::F32,
                varying: out.output(Varying::new(place, ScalarType::F32, 1)).0,
                place,
                temp: None,
            });
            self.elements.len() - 1
        });

        let element = &mut self.elements[at];
        let all = out.declarations_mut();
        all.outputs[element.output().index()].place = place;
        all.modes.depth_bound = all.modes.depth_bound.or(depth_bound);
        Ok(*element.temp.get_or_insert_with(|| out.temps(1)))
    }

    /// Writes the lanes of `value`'s mask to the register with a computed number, if it is `among` these.
    pub(crate) fn write_indexed(
        &self,
        out: &mut Builder,
        bank: Bank,
        number: Operand,
        among: RegisterSet,
        value: Operand,
    ) {
        for register in among.iter() {
            let Some(output) = self.output_temp(bank, register).map(Operand::temp) else {
                continue;
            };
            let is_this = out.compute(Op::IEq, Mask::X, &[number, Operand::u32(register)]);
            out.emit(
                Op::Select,
                &[
                    output.masked(value.mask),
                    is_this.splat(0),
                    value.masked(Mask::ALL),
                    output,
                ],
            );
        }
    }

    /// Copies a bank's temporaries to the outputs of one stream.
    pub(crate) fn copy_outputs(&self, out: &mut Builder, bank: Bank, stream: u8) {
        for element in &self.elements {
            if element.bank != bank || element.stream != stream {
                continue;
            }

            let temp = element
                .register
                .and_then(|register| self.output_temp(bank, register));
            if let Some(temp) = temp.or(element.temp) {
                let value = self.limit(out, element, Operand::temp(temp));
                out.emit(
                    Op::Mov,
                    &[Operand::output(element.output()).masked(element.lanes), value],
                );
            }
        }

        for extra in self
            .extras
            .iter()
            .filter(|extra| bank == Bank::Output && extra.stream == stream)
        {
            out.emit(Op::Mov, &[extra.destination, extra.value]);
        }
        if stream == 0
            && let Some(point_size) = self.rasteriser.point_size(out)
        {
            out.emit(
                Op::Mov,
                &[Operand::output(point_size).masked(Mask::X), Operand::f32(1.0)],
            );
        }
    }

    /// Ends a geometry shader's vertex.
    pub(crate) fn emit_vertex(&self, out: &mut Builder, stream: u32) {
        self.copy_outputs(out, Bank::Output, u8::try_from(stream).unwrap_or(u8::MAX));
        out.emit(Op::EmitVertex, &[Operand::u32(stream)]);
    }

    /// A layer that a mesh shader is about to write, held to the target's layers if the caller asks for that.
    #[cfg(feature = "dxil")]
    pub(crate) fn guard_layer(&self, out: &mut Builder, lanes: Mask, layer: Operand) -> Operand {
        self.rasteriser.layer(out, lanes, layer)
    }

    /// Holds an output to the range that Direct3D gives it.
    #[inline]
    fn limit(&self, out: &mut Builder, element: &Element, value: Operand) -> Operand {
        match (element.place, self.max_tess_factor.map(Operand::u32)) {
            _ if out.stays_on_direct3d => value,
            (Place::BuiltIn(BuiltIn::LAYER), _) => self.rasteriser.layer(out, element.lanes, value),
            // A NaN stays, since it culls the patch.
            (Place::BuiltIn(BuiltIn::TESS_LEVEL_OUTER | BuiltIn::TESS_LEVEL_INNER), Some(highest)) => {
                let is_too_high = out.compute(Op::FLt, element.lanes, &[highest, value]);
                out.compute(Op::Select, element.lanes, &[is_too_high, highest, value])
            }
            _ => value,
        }
    }
}
