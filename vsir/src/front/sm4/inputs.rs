//! Declares and reads inputs.

use dxcontainer::{
    parts::signature::SystemValue,
    sm4::{self, InterpolationMode, OperandKind as Kind},
};
use shader_common::{BuiltIn, Interpolation, Sampling, ScalarType, Stage};

use super::{
    Lifter,
    signature::{Bank, Element, REGISTERS},
};
use crate::{
    Error, Result,
    ir::{Index, InputId, Mask, Op, Operand, Place, Register, Swizzle, Varying},
};

/// How each element's lanes are fetched: with a move, or with an interpolation and its second source.
pub(super) type Fetch = (Op, Option<Operand>);
pub(super) const PLAIN: Fetch = (Op::Mov, None);

fn interpolation_of(mode: InterpolationMode) -> (Interpolation, Option<Sampling>) {
    match mode {
        InterpolationMode::LINEAR => (Interpolation::Perspective, None),
        InterpolationMode::LINEAR_CENTROID => (Interpolation::Perspective, Some(Sampling::Centroid)),
        InterpolationMode::LINEAR_SAMPLE => (Interpolation::Perspective, Some(Sampling::Sample)),
        InterpolationMode::NOPERSPECTIVE => (Interpolation::Linear, None),
        InterpolationMode::NOPERSPECTIVE_CENTROID => (Interpolation::Linear, Some(Sampling::Centroid)),
        InterpolationMode::NOPERSPECTIVE_SAMPLE => (Interpolation::Linear, Some(Sampling::Sample)),
        _ => (Interpolation::Flat, None),
    }
}

/// The registers whose bits are set.
pub(super) fn each_register(set: u32) -> impl Iterator<Item = u32> {
    (0..REGISTERS as u32).filter(move |register| set >> register & 1 != 0)
}

impl Lifter<'_> {
    /// The bank that an operand names, if it names one.
    pub(super) fn bank_of(&self, kind: Kind) -> Option<Bank> {
        let is_tessellation = matches!(self.stage, Stage::Hull | Stage::Domain);
        match kind {
            Kind::Input | Kind::InputControlPoint => Some(Bank::Input),
            Kind::OutputControlPoint if self.stage == Stage::Hull => Some(Bank::Output),
            Kind::OutputControlPoint if is_tessellation => Some(Bank::Input),
            Kind::PatchConstant if is_tessellation => Some(Bank::Patch),
            Kind::Output => Some(self.output_bank()),
            _ => None,
        }
    }

    pub(super) fn declare_input(
        &mut self,
        operand: &sm4::Operand<'_>,
        mode: Option<InterpolationMode>,
    ) -> Result<()> {
        let Some(bank) = self.bank_of(operand.kind()).filter(|&bank| self.is_input(bank)) else {
            return Ok(());
        };
        let register = operand.index(operand.index_count().saturating_sub(1));
        if self.elements_in(bank, register).next().is_none() {
            return Err(Error::invalid(format!(
                "{}{register} is not in the signature",
                operand.kind()
            )));
        }
        self.connect_inputs(bank, register, Mask::from_bits(operand.mask().0), mode);
        Ok(())
    }

    /// Connects the elements that have these lanes of a register that exists.
    pub(super) fn connect_inputs(
        &mut self,
        bank: Bank,
        register: u32,
        lanes: Mask,
        mode: Option<InterpolationMode>,
    ) {
        let (mut connected, mut plain) = (0, 0);
        for at in self.varyings[bank].elements.clone() {
            let element = self.tables.elements[at];
            if element.register != Some(register as u8) {
                continue;
            }
            let varying = &mut self.out.declarations_mut().inputs[element.input().index()];
            if !(element.lanes & lanes).is_empty() {
                varying.place = element.place;
                if let Some((interpolation, sampling)) = mode.map(interpolation_of) {
                    (varying.interpolation, varying.sampling) = (Some(interpolation), sampling);
                }
            }
            if varying.place != Place::Nowhere {
                connected += 1;
                plain = if needs_correction(element.place) {
                    0
                } else {
                    u8::try_from(element.varying + 1).unwrap_or(0)
                };
            }
        }
        self.varyings[bank].declared |= 1 << register;
        self.varyings[bank].plain_input[register as usize] = if connected == 1 { plain } else { 0 };
    }

    /// Reads an operand of a bank. The result's swizzle is still to be set.
    #[inline]
    pub(super) fn read_bank(
        &mut self,
        bank: Bank,
        operand: &sm4::Operand<'_>,
        fetch: Fetch,
    ) -> Result<Register> {
        let has_vertex = bank == Bank::Input && !matches!(self.stage, Stage::Vertex | Stage::Pixel)
            || operand.kind() == Kind::OutputControlPoint;
        if operand.index_count() != 1 + usize::from(has_vertex) {
            return Err(Error::invalid(format!(
                "{} has the wrong number of indices",
                operand.kind()
            )));
        }
        let vertex = if has_vertex {
            Some(self.index(operand, 0)?)
        } else {
            None
        };
        let index = self.index(operand, has_vertex.into())?;
        let lanes = Swizzle::from_bits(operand.swizzle().0).lanes_at(Mask::ALL);
        if index.relative.is_some() {
            return Ok(self.read_indexed(bank, index, vertex, lanes, fetch));
        }
        if self
            .readable(bank)
            .checked_shr(index.offset)
            .is_none_or(|rest| rest & 1 == 0)
        {
            return Err(Error::invalid(format!(
                "{}{} is not declared",
                operand.kind(),
                index.offset
            )));
        }
        Ok(self.read_register(bank, index.offset, vertex, lanes, fetch))
    }

    /// One bit for each register that exists.
    #[inline]
    pub(super) fn readable(&self, bank: Bank) -> u32 {
        let registers = &self.varyings[bank];
        if self.is_input(bank) {
            registers.declared
        } else {
            ((1_u64 << registers.temps.1) - 1) as u32
        }
    }

    /// The registers that a computed index may name.
    pub(super) fn indexable(&self, bank: Bank) -> u32 {
        match self.varyings[bank].indexed {
            0 => self.readable(bank),
            indexed => indexed & self.readable(bank),
        }
    }

    /// Ranges cross elements and built-ins, so the register is chosen by comparing. Outside them it is zero.
    fn read_indexed(
        &mut self,
        bank: Bank,
        index: Index,
        vertex: Option<Index>,
        lanes: Mask,
        fetch: Fetch,
    ) -> Register {
        let (number, result) = (
            self.out.index_value(index),
            self.out.compute(Op::Mov, Mask::ALL, &[Operand::u32(0)]),
        );
        for register in each_register(self.indexable(bank)) {
            let value = self.read_register(bank, register, vertex, lanes, fetch);
            let is_this = self
                .out
                .compute(Op::IEq, Mask::X, &[number, Operand::u32(register)]);
            self.out.emit(
                Op::Select,
                &[result.masked(lanes), is_this.splat(0), value.into(), result],
            );
        }
        result.register
    }

    #[inline]
    pub(super) fn read_register(
        &mut self,
        bank: Bank,
        register: u32,
        vertex: Option<Index>,
        lanes: Mask,
        fetch: Fetch,
    ) -> Register {
        match self.varyings[bank].plain_input[register as usize] {
            _ if !self.is_input(bank) && vertex.is_none() => Register::Temp(self.output_temp(bank, register)),
            plain if plain != 0 && fetch.0 == Op::Mov => {
                Register::Input(InputId(u32::from(plain) - 1), vertex.unwrap_or_default())
            }
            _ => self.gather_register(bank, register, vertex.unwrap_or_default(), lanes, fetch),
        }
    }

    fn gather_register(
        &mut self,
        bank: Bank,
        register: u32,
        vertex: Index,
        lanes: Mask,
        (op, second): Fetch,
    ) -> Register {
        let result = self.out.compute(Op::Mov, Mask::ALL, &[Operand::u32(0)]);
        for at in self.varyings[bank].elements.clone() {
            let element = self.tables.elements[at];
            let destination = result.masked(element.lanes & lanes);
            if element.register != Some(register as u8) || destination.mask.is_empty() {
                continue;
            }
            let source = if self.is_input(bank) {
                Register::Input(element.input(), vertex)
            } else {
                Register::Output(element.output(), vertex)
            };
            let operands = [destination, source.into(), second.unwrap_or(Operand::NULL)];
            self.out.emit(op, &operands[..2 + usize::from(second.is_some())]);
            self.correct(&element, destination);
        }
        result.register
    }

    /// Gives a built-in Direct3D's meaning.
    fn correct(&mut self, element: &Element, value: Operand) {
        let base = match element.place {
            Place::BuiltIn(BuiltIn::VERTEX_INDEX) => BuiltIn::BASE_VERTEX,
            Place::BuiltIn(BuiltIn::INSTANCE_INDEX) => BuiltIn::BASE_INSTANCE,
            Place::BuiltIn(BuiltIn::FRAG_COORD) if value.mask.has(3) => {
                return self.out.emit(Op::Rcp, &[value.masked(Mask::W), value]);
            }
            _ => return,
        };
        let base = self.builtin_input(base, 1).splat(0);
        self.out.emit(Op::IAdd, &[value, value, base.negated()]);
    }

    /// A built-in that has no register of a signature, from lane x on.
    pub(super) fn builtin_input(&mut self, builtin: BuiltIn, components: u8) -> Operand {
        let place = Place::BuiltIn(builtin);
        let inputs = &mut self.out.declarations_mut().inputs;
        let listed = self.tables.elements.iter().find(|element| {
            element.bank == Bank::Input
                && element.register.is_none()
                && system_value_of(builtin) == Some(element.system_value)
        });
        if let Some(element) = listed {
            inputs[element.input().index()].place = place;
            return Operand::input(element.input());
        }
        let known = inputs
            .iter()
            .rposition(|input| input.place == place && input.semantic.is_none());
        Operand::input(known.map_or_else(
            || self.out.input(Varying::new(place, ScalarType::U32, components)),
            |at| InputId(at as u32),
        ))
    }

    /// A register such as `vThreadID`.
    pub(super) fn special_input(&mut self, kind: Kind) -> Result<Register> {
        let (builtin, components) = match kind {
            Kind::ThreadId => (BuiltIn::GLOBAL_INVOCATION_ID, 3),
            Kind::ThreadGroupId => (BuiltIn::WORKGROUP_ID, 3),
            Kind::ThreadIdInGroup => (BuiltIn::LOCAL_INVOCATION_ID, 3),
            Kind::DomainPoint => (BuiltIn::TESS_COORD, 3),
            Kind::ThreadIdInGroupFlattened => (BuiltIn::LOCAL_INVOCATION_INDEX, 1),
            Kind::PrimitiveId => (BuiltIn::PRIMITIVE_ID, 1),
            Kind::OutputControlPointId | Kind::GsInstanceId => (BuiltIn::INVOCATION_ID, 1),
            Kind::InputCoverage => (BuiltIn::SAMPLE_MASK, 1),
            Kind::InnerCoverage => {
                let is_covered = self.builtin_input(BuiltIn::FULLY_COVERED_EXT, 1);
                return Ok(self
                    .out
                    .compute(Op::And, Mask::X, &[is_covered, Operand::u32(1)])
                    .register);
            }
            Kind::CycleCounter => return Ok(self.out.compute(Op::Clock, Mask::ALL, &[]).register),
            Kind::ForkInstanceId | Kind::JoinInstanceId => return Ok(Register::Temp(self.phase_instance())),
            _ => return Err(Error::invalid(format!("{kind} cannot be read"))),
        };
        Ok(self.builtin_input(builtin, components).register)
    }
}

fn needs_correction(place: Place) -> bool {
    matches!(
        place,
        Place::BuiltIn(BuiltIn::VERTEX_INDEX | BuiltIn::INSTANCE_INDEX | BuiltIn::FRAG_COORD)
    )
}

fn system_value_of(builtin: BuiltIn) -> Option<SystemValue> {
    match builtin {
        BuiltIn::PRIMITIVE_ID => Some(SystemValue::PRIMITIVE_ID),
        BuiltIn::SAMPLE_MASK => Some(SystemValue::COVERAGE),
        BuiltIn::FULLY_COVERED_EXT => Some(SystemValue::INNER_COVERAGE),
        _ => None,
    }
}
