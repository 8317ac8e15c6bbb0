//! Connects and reads inputs.
//!
//! Code reads registers, and a register may hold several elements, or a built-in that Vulkan defines in
//! another way. Such a register is gathered into a temporary each time that it is read.

use dxcontainer::sm4::InterpolationMode;
use shader_common::{BuiltIn, Code, Interpolation, ScalarType};

use super::{Bank, RegisterSet, SystemInput, Varyings, signature::Element, system_values};
use crate::ir::{Builder, Index, InputId, Mask, Op, Operand, Place, Register, Varying};

const MIXED_INTERPOLATION: Code = Code::new("mixed-interpolation");

/// Where in the pixel an input is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fetch {
    /// Where its declaration says.
    Declared,
    Centroid,
    /// At the sample with this number.
    Sample(Operand),
    /// At an offset from the centre, as floats: see [`snapped_offset`](super::formulas::snapped_offset).
    Offset(Operand),
}

impl Fetch {
    pub(crate) fn emit(self, out: &mut Builder, destination: Operand, input: Operand) {
        match self {
            Self::Declared => out.emit(Op::Mov, &[destination, input]),
            Self::Centroid => out.emit(Op::AtCentroid, &[destination, input]),
            Self::Sample(sample) => out.emit(Op::AtSample, &[destination, input, sample]),
            Self::Offset(offset) => out.emit(Op::AtOffset, &[destination, input, offset]),
        }
    }
}

/// What is wanted of a register.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Read {
    pub bank: Bank,
    /// The vertex or control point. Without one, an output bank gives what this invocation has written.
    pub vertex: Option<Index>,
    /// The lanes that will be used.
    pub lanes: Mask,
    pub fetch: Fetch,
}

/// Whether [`Varyings::correct`] changes what is read from here.
fn needs_correction(place: Place) -> bool {
    matches!(
        place,
        Place::BuiltIn(BuiltIn::VERTEX_INDEX | BuiltIn::INSTANCE_INDEX | BuiltIn::FRAG_COORD)
    )
}

impl Varyings {
    /// Connects the elements that have any of these lanes of an input register. Until then they read as
    /// zero and take no Location. Gives the lanes that the signature has in that register.
    pub(crate) fn connect_input(
        &mut self,
        out: &mut Builder,
        bank: Bank,
        register: u32,
        lanes: Mask,
        mode: Option<InterpolationMode>,
    ) -> Mask {
        let inputs = &mut out.declarations_mut().inputs;
        let mut listed = Mask::NONE;
        let mut connected = 0;
        let mut plain_input = None;
        for element in self
            .elements
            .iter()
            .filter(|element| element.is_in(bank, register))
        {
            listed |= element.lanes;
            let varying = &mut inputs[element.input().index()];
            if !(element.lanes & lanes).is_empty() {
                varying.place = element.place;
                if let Some(mode) = mode {
                    let (interpolation, sampling) = mode.meaning().unwrap_or((Interpolation::Flat, None));
                    varying.interpolation = Some(interpolation);
                    varying.sampling = sampling;
                }
            }
            if varying.place != Place::Nowhere {
                connected += 1;
                plain_input = u16::try_from(element.varying)
                    .ok()
                    .filter(|_| !needs_correction(element.place));
            }
        }

        if !listed.is_empty() {
            let registers = &mut self.banks[bank as usize];
            registers.connected.insert(register);
            registers.plain_inputs[register as usize] = plain_input.filter(|_| connected == 1);
        }
        if connected > 1 && mode.is_some() {
            self.check_interpolation(out, register);
        }
        listed
    }

    /// One variable has one mode, and Direct3D allows a register no more.
    fn check_interpolation(&self, out: &mut Builder, register: u32) {
        let inputs = out
            .declarations()
            .inputs
            .iter()
            .filter(|input| input.place == Place::Location(register));
        let mut modes = inputs.map(|input| (input.interpolation, input.sampling));
        if modes
            .next()
            .is_some_and(|first| modes.any(|other| other != first))
        {
            out.warn(MIXED_INTERPOLATION, format!("the lanes of input register {register} are interpolated in different ways; all take the first"));
        }
    }

    /// The registers that can be read: an input bank's connected ones, or all of an output bank.
    #[inline]
    pub(crate) fn readable(&self, bank: Bank) -> RegisterSet {
        if self.is_input(bank) {
            self.bank(bank).connected
        } else {
            RegisterSet::range(0, self.bank(bank).count).unwrap_or_default()
        }
    }

    /// The input that is all of a register, if reading the register is just reading that.
    #[inline]
    pub(crate) fn plain_input(&self, bank: Bank, register: u32) -> Option<InputId> {
        let input = (*self.bank(bank).plain_inputs.get(register as usize)?)?;
        Some(InputId(input.into()))
    }

    /// Reads a register. Lanes that no element has are zero.
    #[inline]
    pub(crate) fn read(&self, out: &mut Builder, register: u32, read: &Read) -> Register {
        if read.vertex.is_none()
            && let Some(temp) = self.output_temp(read.bank, register)
        {
            return Register::Temp(temp);
        }
        match self.plain_input(read.bank, register) {
            Some(input) if read.fetch == Fetch::Declared => {
                Register::Input(input, read.vertex.unwrap_or_default())
            }
            _ => self.gather(out, register, read),
        }
    }

    /// Reads the register with a computed number, or zero if it is not `among` these.
    ///
    /// A range of registers may cross elements and built-ins, so it cannot be an array: the register is
    /// chosen by comparing.
    pub(crate) fn read_indexed(
        &self,
        out: &mut Builder,
        index: Index,
        among: RegisterSet,
        read: &Read,
    ) -> Register {
        let number = out.index_value(index);
        let result = out.compute(Op::Mov, Mask::ALL, &[Operand::u32(0)]);
        for register in among.iter() {
            let value = self.read(out, register, read);
            let is_this = out.compute(Op::IEq, Mask::X, &[number, Operand::u32(register)]);
            out.emit(
                Op::Select,
                &[result.masked(read.lanes), is_this.splat(0), value.into(), result],
            );
        }
        result.register
    }

    fn gather(&self, out: &mut Builder, register: u32, read: &Read) -> Register {
        let vertex = read.vertex.unwrap_or_default();
        let result = out.compute(Op::Mov, Mask::ALL, &[Operand::u32(0)]);
        for element in self
            .elements
            .iter()
            .filter(|element| element.is_in(read.bank, register))
        {
            let destination = result.masked(element.lanes & read.lanes);
            if destination.mask.is_empty() {
                continue;
            }

            let source = if self.is_input(read.bank) {
                Register::Input(element.input(), vertex)
            } else {
                Register::Output(element.output(), vertex)
            };
            read.fetch.emit(out, destination, source.into());
            self.correct(out, element, destination);
        }
        result.register
    }

    /// Gives a built-in Direct3D's meaning.
    fn correct(&self, out: &mut Builder, element: &Element, value: Operand) {
        if out.stays_on_direct3d {
            return;
        }

        // Vulkan counts vertices and instances from the draw's first, and Direct3D from 0.
        let mut subtract = |base| {
            let base = self.builtin_input(out, base, 1).splat(0);
            out.emit(Op::IAdd, &[value, value, base.negated()]);
        };
        match element.place {
            Place::BuiltIn(BuiltIn::VERTEX_INDEX) => subtract(BuiltIn::BASE_VERTEX),
            Place::BuiltIn(BuiltIn::INSTANCE_INDEX) => subtract(BuiltIn::BASE_INSTANCE),
            Place::BuiltIn(BuiltIn::FRAG_COORD) => {
                let sampling = out.declarations().inputs[element.input().index()].sampling;
                self.move_position(out, Operand::input(element.input()), sampling, value);
                // Vulkan gives 1 / w.
                if value.mask.has(3) {
                    out.emit(Op::Rcp, &[value.masked(Mask::W), value]);
                }
            }
            _ => {}
        }
    }

    /// Reads an input that has no register, from lane x on.
    pub(crate) fn system_input(&self, out: &mut Builder, input: SystemInput) -> Operand {
        let (builtin, components) = input.builtin();
        let value = self.builtin_input(out, builtin, components);
        if input == SystemInput::Coverage {
            self.check_coverage(out);
        }
        if input == SystemInput::InnerCoverage {
            // True is 1 here, not all ones.
            return out.compute(Op::And, Mask::X, &[value, Operand::u32(1)]);
        }
        value
    }

    /// A built-in with Vulkan's meaning, from lane x on. It is declared when it is first asked for.
    pub(crate) fn builtin_input(&self, out: &mut Builder, builtin: BuiltIn, components: u8) -> Operand {
        let place = Place::BuiltIn(builtin);
        let inputs = &mut out.declarations_mut().inputs;

        let listed =
            system_values::listed_as(builtin).and_then(|value| self.unregistered(Bank::Input, value));
        if let Some(at) = listed {
            let input = self.elements[at].input();
            inputs[input.index()].place = place;
            return Operand::input(input);
        }

        let known = inputs
            .iter()
            .rposition(|input| input.place == place && input.semantic.is_none());
        Operand::input(match known {
            Some(at) => InputId(at as u32),
            None => out.input(Varying::new(place, ScalarType::U32, components)),
        })
    }
}
