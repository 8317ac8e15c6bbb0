//! Turns the source's operands into VSIR's.

use dxcontainer::sm4::{self, Modifier, OperandKind as Kind, Operands};
use shader_common::{Limit, RegisterClass};

use super::Lifter;
use crate::{
    Error, Result,
    front::d3d::Fetch,
    ir::{Index, Mask, Modifiers, Operand, Register, ResourceId, Role, Swizzle, TempId},
};

/// The `r` registers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Temps {
    pub first: TempId,
    pub count: u32,
}

impl Temps {
    #[inline(always)]
    pub(super) fn get(self, number: u32) -> Option<TempId> {
        (number < self.count).then(|| TempId(self.first.0 + number))
    }
}

/// The classes of [`Tables::ranges`](super::Tables::ranges).
pub(super) const CLASSES: [RegisterClass; 4] = [
    RegisterClass::ConstantBuffer,
    RegisterClass::ShaderResource,
    RegisterClass::Sampler,
    RegisterClass::UnorderedAccess,
];

/// The position in [`Tables::ranges`](super::Tables::ranges) of a kind of resource.
pub(super) fn range_class(kind: Kind) -> Option<usize> {
    [Kind::ConstantBuffer, Kind::Resource, Kind::Sampler, Kind::Uav]
        .iter()
        .position(|&other| other == kind)
}

#[cold]
fn undeclared(operand: &sm4::Operand<'_>) -> Error {
    Error::invalid(format!("{}{} is not declared", operand.kind(), operand.index(0)))
}

/// An operand's swizzle, mask and modifiers, on another register.
#[inline(always)]
pub(super) fn dressed(register: Register, operand: &sm4::Operand<'_>) -> Operand {
    let mut modifiers = match operand.modifier() {
        Modifier::None => Modifiers::empty(),
        Modifier::Neg => Modifiers::NEGATE,
        Modifier::Abs => Modifiers::ABS,
        Modifier::AbsNeg => Modifiers::ABS | Modifiers::NEGATE,
    };
    modifiers.set(Modifiers::NON_UNIFORM, operand.is_non_uniform());
    let swizzle = if operand.kind().is_immediate() {
        Swizzle::IDENTITY
    } else {
        operand.swizzle()
    };
    Operand {
        register,
        swizzle,
        mask: Mask::ALL,
        modifiers,
        role: Role::Fixed,
    }
}

impl Lifter<'_> {
    /// Index `n` of an operand.
    #[inline]
    pub(super) fn index(&mut self, operand: &sm4::Operand<'_>, n: usize) -> Result<Index> {
        if operand.is_relative(n) {
            self.relative_index(operand, n)
        } else {
            Ok(Index::at(operand.index(n)))
        }
    }

    fn relative_index(&mut self, operand: &sm4::Operand<'_>, n: usize) -> Result<Index> {
        let Some(relative) = operand.relative(n) else {
            return Ok(Index::at(operand.index(n)));
        };
        let value = self.value(&relative)?;
        Ok(self.out.index(value, operand.index(n)))
    }

    #[inline(always)]
    fn temp(&mut self, operand: &sm4::Operand<'_>) -> Result<Register> {
        if operand.has_relative() {
            return Err(undeclared(operand));
        }
        self.numbered_temp(operand.index(0)).map(Register::Temp)
    }

    #[inline(always)]
    fn numbered_temp(&mut self, number: u32) -> Result<TempId> {
        self.temps
            .get(number)
            .map_or_else(|| self.uncounted_temp(number), Ok)
    }

    /// Games ship code that uses more temporaries than it declares, and Direct3D runs it.
    #[cold]
    fn uncounted_temp(&mut self, number: u32) -> Result<TempId> {
        let known = &mut self.tables.uncounted_temps;
        if let Some(temp) = known.get(number) {
            return Ok(temp);
        }

        let limits = &self.options.limits;
        let temp = self.out.temps(1);
        limits.check(
            Limit::Registers,
            temp.index().max(number as usize).saturating_add(1),
        )?;
        known.insert(number, temp, limits)?;
        Ok(temp)
    }

    fn array(&mut self, operand: &sm4::Operand<'_>) -> Result<Register> {
        let array = self
            .tables
            .arrays
            .get(operand.index(0))
            .ok_or_else(|| undeclared(operand))?;
        Ok(Register::Array(array, self.index(operand, 1)?))
    }

    /// Reads the next operand as a source.
    pub(super) fn source(&mut self, operands: &mut Operands<'_>) -> Result<Operand> {
        let Some((number, swizzle)) = operands.read_temp_source() else {
            return self.value(&operands.read()?);
        };
        Ok(Operand {
            swizzle,
            ..Operand::temp(self.numbered_temp(number)?)
        })
    }

    pub(super) fn sources<const N: usize>(&mut self, operands: &mut Operands<'_>) -> Result<[Operand; N]> {
        let mut sources = [Operand::NULL; N];
        for source in &mut sources {
            *source = self.source(operands)?;
        }
        Ok(sources)
    }

    #[inline(always)]
    pub(super) fn value(&mut self, operand: &sm4::Operand<'_>) -> Result<Operand> {
        let register = match operand.kind() {
            Kind::Temp => self.temp(operand)?,
            Kind::Immediate32 | Kind::Immediate64 => Register::Immediate(operand.values()),
            _ => self.other_value(operand)?,
        };
        Ok(dressed(register, operand))
    }

    fn other_value(&mut self, operand: &sm4::Operand<'_>) -> Result<Register> {
        match operand.kind() {
            Kind::ConstantBuffer if !self.version.has_ranges() && operand.is_relative(0) => {
                self.instance_constants(operand)
            }
            Kind::ConstantBuffer => {
                let (buffer, element) = self.resource(operand)?;
                let row = self.index(operand, 1 + usize::from(self.version.has_ranges()))?;
                Ok(Register::Constant { buffer, element, row })
            }
            Kind::IndexableTemp => self.array(operand),
            Kind::ImmediateConstantBuffer => {
                let table = self
                    .immediate_constants
                    .ok_or_else(|| Error::invalid("there is no immediate constant buffer"))?;
                Ok(Register::Array(table, self.index(operand, 0)?))
            }
            Kind::This => self.class_instance(operand),
            kind => match self.bank_of(kind) {
                Some(bank) => self.read_bank(bank, operand, Fetch::Declared),
                None => self.special_input(kind),
            },
        }
    }

    /// Reads the next operand as a destination.
    pub(super) fn destination(&mut self, operands: &mut Operands<'_>) -> Result<Operand> {
        if let Some((number, mask)) = operands.read_temp_destination() {
            return Ok(Operand::temp(self.numbered_temp(number)?).masked(mask));
        }

        let operand = operands.read()?;
        let register = match operand.kind() {
            Kind::Temp => self.temp(&operand)?,
            Kind::Output => self.output_register(&operand)?,
            Kind::Null => return Ok(Operand::NULL.masked(Mask::NONE)),
            Kind::IndexableTemp => self.array(&operand)?,
            kind => Register::Temp(self.special_output(kind)?),
        };
        Ok(Operand::new(register).masked(operand.mask()))
    }

    /// The resource that a `cb`, `t`, `s` or `u` operand names, and which one of its range.
    #[inline]
    pub(super) fn resource(&mut self, operand: &sm4::Operand<'_>) -> Result<(ResourceId, Index)> {
        let class = range_class(operand.kind())
            .ok_or_else(|| Error::invalid(format!("{} is no resource", operand.kind())))?;
        if operand.is_relative(0) {
            return self.instance_resource(operand);
        }
        let id = self.tables.ranges[class]
            .get(operand.index(0))
            .ok_or_else(|| undeclared(operand))?;
        if !self.version.has_ranges() {
            return Ok((id, Index::ZERO));
        }

        // The operand has the register's own number, not its place in the range.
        let index = self.index(operand, 1)?;
        let resource = &self.out.declarations().resources[id.index()];
        let offset = index.offset.wrapping_sub(resource.register.index);
        // fxc lets a constant pass the end of its range; the back end holds it inside.
        if index.relative.is_none() && index.offset < resource.register.index {
            return Err(Error::invalid(format!(
                "register {} is outside the range that starts at {}",
                index.offset, resource.register
            )));
        }
        Ok((id, Index { offset, ..index }))
    }

    /// A resource or shared memory, with the operand's swizzle.
    pub(super) fn object(&mut self, operand: &sm4::Operand<'_>) -> Result<Operand> {
        let register = if operand.kind() == Kind::SharedMemory {
            let memory = self.tables.shared.get(operand.index(0));
            Register::Shared(memory.ok_or_else(|| undeclared(operand))?)
        } else {
            let (id, element) = self.resource(operand)?;
            Register::Resource(id, element)
        };

        let object = dressed(register, operand);
        let swizzle = if operand.components() == sm4::Components::None {
            Swizzle::IDENTITY
        } else {
            object.swizzle
        };
        Ok(Operand {
            modifiers: object.modifiers & Modifiers::NON_UNIFORM,
            swizzle,
            ..object
        })
    }
}
