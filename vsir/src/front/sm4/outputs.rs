//! Declares and writes outputs.

use dxcontainer::{
    parts::signature::SystemValue,
    sm4::{self, OperandKind as Kind},
};
use shader_common::{BuiltIn, ScalarType};

use super::{
    Lifter,
    inputs::each_register,
    signature::{Bank, Element},
};
use crate::{
    Error, Result,
    ir::{DepthBound, Flags, Mask, Op, Operand, Place, Register, TempId, Varying},
};

/// A result that is still to be copied to the output register with a computed number.
#[derive(Clone, Copy, Debug)]
pub(super) struct IndexedWrite {
    number: Operand,
    value: Operand,
}

impl Lifter<'_> {
    pub(super) fn output_temp(&self, bank: Bank, register: u32) -> TempId {
        TempId(self.varyings[bank].temps.0.0.saturating_add(register))
    }

    #[inline(always)]
    pub(super) fn declare_output(&mut self, operand: &sm4::Operand<'_>) -> Result<()> {
        if operand.kind() != Kind::Output {
            return self.special_output(operand.kind()).map(drop);
        }
        let (bank, register, mut is_listed) = (self.output_bank(), operand.index(0), false);
        for at in self.varyings[bank].elements.clone() {
            let element = &self.tables.elements[at];
            if element.register.map(u32::from) == Some(register) && element.stream == self.varyings.stream {
                self.out.declarations_mut().outputs[element.output().index()].place = element.place;
                is_listed = true;
            }
        }
        if is_listed {
            Ok(())
        } else {
            Err(Error::invalid(format!("o{register} is not in the signature")))
        }
    }

    /// The temporary that stands for a register such as `oDepth`.
    pub(super) fn special_output(&mut self, kind: Kind) -> Result<TempId> {
        let (system_value, builtin, bound) = match kind {
            Kind::Depth => (SystemValue::DEPTH, BuiltIn::FRAG_DEPTH, None),
            Kind::DepthGreaterEqual => (
                SystemValue::DEPTH_GREATER_EQUAL,
                BuiltIn::FRAG_DEPTH,
                Some(DepthBound::Greater),
            ),
            Kind::DepthLessEqual => (
                SystemValue::DEPTH_LESS_EQUAL,
                BuiltIn::FRAG_DEPTH,
                Some(DepthBound::Less),
            ),
            Kind::OutputCoverage => (SystemValue::COVERAGE, BuiltIn::SAMPLE_MASK, None),
            Kind::StencilRef => (SystemValue::STENCIL_REF, BuiltIn::FRAG_STENCIL_REF_EXT, None),
            _ => return Err(Error::invalid(format!("{kind} cannot be written"))),
        };
        let place = Place::BuiltIn(builtin);
        let is_it = |element: &Element| {
            element.bank == Bank::Output && element.register.is_none() && element.system_value == system_value
        };
        let at = self.tables.elements.iter().position(is_it).unwrap_or_else(|| {
            let varying = self.out.output(Varying::new(place, ScalarType::F32, 1)).0;
            let (bank, lanes) = (Bank::Output, Mask::X);
            self.tables.elements.push(Element {
                bank,
                register: None,
                lanes,
                stream: 0,
                system_value,
                varying,
                place,
                temp: None,
            });
            self.tables.elements.len() - 1
        });
        let element = &mut self.tables.elements[at];
        let all = self.out.declarations_mut();
        all.outputs[element.output().index()].place = place;
        all.modes.depth_bound = all.modes.depth_bound.or(bound);
        Ok(*element.temp.get_or_insert_with(|| self.out.temps(1)))
    }

    #[inline]
    pub(super) fn output_register(&mut self, operand: &sm4::Operand<'_>) -> Result<Register> {
        let (bank, index) = (self.output_bank(), self.index(operand, 0)?);
        if index.relative.is_some() {
            // The instruction may overwrite the index's own register.
            let number = self.out.index_value(index);
            let number = self.out.compute(Op::Mov, Mask::X, &[number]).splat(0);
            let value = Operand::temp(self.out.scratch()).masked(Mask::from_bits(operand.mask().0));
            self.pending_writes = [Some(IndexedWrite { number, value }), self.pending_writes[0]];
            return Ok(value.register);
        }
        if index.offset >= self.varyings[bank].temps.1 {
            return Err(Error::invalid(format!(
                "o{} is not in the signature",
                index.offset
            )));
        }
        Ok(Register::Temp(self.output_temp(bank, index.offset)))
    }

    pub(super) fn finish_indexed_writes(&mut self) {
        let bank = self.output_bank();
        for IndexedWrite { number, value } in std::mem::take(&mut self.pending_writes).into_iter().flatten() {
            for register in each_register(self.indexable(bank)) {
                let output = Operand::temp(self.output_temp(bank, register));
                let is_this = self
                    .out
                    .compute(Op::IEq, Mask::X, &[number, Operand::u32(register)]);
                self.out.emit(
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
    }

    /// Copies a bank's temporaries to the outputs of one stream.
    pub(super) fn copy_outputs(&mut self, bank: Bank, stream: u8) {
        for at in self.varyings[bank].elements.start..self.tables.elements.len() {
            let element = self.tables.elements[at];
            if element.bank != bank || element.stream != stream {
                continue;
            }
            if let Some(temp) = element
                .register
                .map(|register| self.output_temp(bank, register.into()))
                .or(element.temp)
            {
                let value = self.limit_tessellation(&element, Operand::temp(temp));
                let start = self.out.operand_count();
                self.out
                    .operands_mut()
                    .push(Operand::output(element.output()).masked(element.lanes));
                self.out.operands_mut().push(value);
                self.out.emit_pushed(Op::Mov, Flags::empty(), start);
            }
        }
        if let (Some(point_size), 0) = (self.varyings.point_size, stream) {
            self.out.emit(
                Op::Mov,
                &[Operand::output(point_size).masked(Mask::X), Operand::f32(1.0)],
            );
        }
    }
}
