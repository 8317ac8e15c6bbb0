//! Class linkage: the API picks, for each interface slot, a function table and the instance's resources.
//!
//! The caller passes those choices as driver values, and the code switches on them.

use dxcontainer::sm4::{
    self, Instruction, Opcode, OperandKind as Kind, RegisterRange, ResourceDimension, Words,
};
use shader_common::{DriverValueKind, Limits, Location, RegisterClass};

use super::{Lifter, declarations, images};
use crate::{
    Error, Result,
    front::d3d::{Table, resources::RAW},
    ir::{
        ConstantBuffer, FunctionId, Index, Mask, Op, Operand, Register, Resource, ResourceId, ResourceKind,
        Role, Sampler, Span, TempId, TempLane,
    },
};

/// Direct3D 11's counts of slots.
const INTERFACE_SLOTS: u32 = 253;
const CONSTANT_BUFFER_SLOTS: u32 = 14;
const TEXTURE_SLOTS: u32 = 128;
const SAMPLER_SLOTS: u32 = 16;

const MAX_SLOT_ARRAYS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Linkage {
    /// Each function table's bodies and each interface's tables, in `numbers`.
    tables: Table<Span>,
    interfaces: Table<Span>,
    numbers: Vec<u32>,
    slots: u32,
    /// The function that reads row y of constant buffer x of this temporary, into the same.
    constants_reader: Option<(FunctionId, TempId)>,
    slot_arrays: Vec<ResourceId>,
    /// The texture and the sampler that the current instruction describes.
    shapes: Option<[ResourceKind; 2]>,
}

impl Linkage {
    pub(super) fn clear(&mut self) {
        self.tables.clear();
        self.interfaces.clear();
        self.numbers.clear();
        self.slot_arrays.clear();
        self.slots = 0;
        self.constants_reader = None;
        self.shapes = None;
    }

    #[inline]
    pub(super) fn is_used(&self) -> bool {
        self.slots != 0
    }

    fn keep(&mut self, numbers: Words<'_>) -> Span {
        let start = self.numbers.len();
        self.numbers.extend(numbers.iter());
        Span::new(start, self.numbers.len())
    }

    pub(super) fn declare_table(&mut self, id: u32, bodies: Words<'_>, limits: &Limits) -> Result<()> {
        let bodies = self.keep(bodies);
        self.tables.insert(id, bodies, limits).map(drop)
    }

    pub(super) fn declare_interface(
        &mut self,
        id: u32,
        length: u16,
        tables: Words<'_>,
        limits: &Limits,
    ) -> Result<()> {
        self.slots = self.slots.max(id.saturating_add(length.max(1).into()));
        if self.slots > INTERFACE_SLOTS {
            return Err(Error::invalid(format!(
                "there are only {INTERFACE_SLOTS} interface slots"
            )));
        }
        let tables = self.keep(tables);
        self.interfaces.insert(id, tables, limits).map(drop)
    }
}

impl Lifter<'_> {
    fn slot_value(&mut self, kind: DriverValueKind, slot: Index) -> Result<Register> {
        match self.tables.linkage.slots {
            0 => Err(Error::invalid("no interface is declared")),
            slots => Ok(Register::Driver(self.out.driver_value(kind, slots), slot)),
        }
    }

    /// `this[slot]`.
    pub(super) fn class_instance(&mut self, operand: &sm4::Operand<'_>) -> Result<Register> {
        let slot = self.index(operand, 0)?;
        self.slot_value(DriverValueKind::ClassInstance, slot)
    }

    pub(super) fn interface_call(&mut self, operand: &sm4::Operand<'_>, site: u32) -> Result<()> {
        let first = operand.index(0);
        let element = self.index(operand, 1)?;
        let Some(tables) = self.tables.linkage.interfaces.get(first) else {
            return Err(Error::invalid(format!("fp{first} is not declared")));
        };

        let slot = Index {
            offset: element.offset.wrapping_add(first),
            ..element
        };
        let chosen = self.slot_value(DriverValueKind::FunctionTable, slot)?;
        self.out.emit(Op::Switch, &[chosen.into()]);
        for at in tables.range() {
            let linkage = &self.tables.linkage;
            let table = linkage.numbers[at];
            let body = linkage
                .tables
                .get(table)
                .and_then(|bodies| bodies.of(&linkage.numbers).get(site as usize).copied());
            let body = body
                .ok_or_else(|| Error::invalid(format!("ft{table} has no function for call site {site}")))?;
            let function = self.routine(Kind::FunctionBody, body, false)?;
            self.out.emit(Op::Case, &[Operand::u32(table)]);
            self.call_function(function);
            self.out.emit(Op::Break, &[]);
        }
        self.out.emit(Op::EndSwitch, &[]);
        Ok(())
    }

    /// `cb[slot][row]`, where both are computed.
    pub(super) fn instance_constants(&mut self, operand: &sm4::Operand<'_>) -> Result<Register> {
        let slot = self.index(operand, 0)?;
        let row = self.index(operand, 1)?;
        let slot = self.out.index_value(slot);
        let row = self.out.index_value(row);

        let known = &mut self.tables.linkage.constants_reader;
        let (reader, temp) = *known.get_or_insert_with(|| (self.out.function(), self.out.temps(1)));
        let temp = Operand::temp(temp);
        self.out.emit(Op::Mov, &[temp.masked(Mask::X), slot]);
        self.out.emit(Op::Mov, &[temp.masked(Mask::Y), row]);
        self.call_function(reader);

        // The instruction may read another such operand, which would overwrite the result.
        Ok(self.out.compute(Op::Mov, Mask::ALL, &[temp]).register)
    }

    /// An instance's data may be in any slot, also in one that the shader does not declare.
    pub(super) fn finish_linkage(&mut self) -> Result<()> {
        let Some((reader, temp)) = self.tables.linkage.constants_reader else {
            return Ok(());
        };
        self.out.begin_function(reader);
        self.out.at(Location::Unknown);
        self.out.emit(Op::Switch, &[Operand::temp(temp)]);
        for slot in 0..CONSTANT_BUFFER_SLOTS {
            let whole = ResourceKind::ConstantBuffer(ConstantBuffer {
                rows: ConstantBuffer::MAX_ROWS,
            });
            let buffer = match self.tables.ranges[0].get(slot) {
                Some(buffer) => buffer,
                None => self.add_range(Kind::ConstantBuffer, RegisterRange::single(slot), whole)?,
            };
            let row = Index {
                offset: 0,
                relative: Some(TempLane::new(temp, 1)),
            };
            let constant = Register::Constant {
                buffer,
                element: Index::ZERO,
                row,
            };
            self.out.emit(Op::Case, &[Operand::u32(slot)]);
            self.out.emit(Op::Mov, &[Operand::temp(temp), constant.into()]);
            self.out.emit(Op::Return, &[]);
        }
        self.out.emit(Op::EndSwitch, &[]);
        self.out.emit(Op::Mov, &[Operand::temp(temp), Operand::u32(0)]);
        Ok(())
    }

    /// `t[slot]` or `s[slot]`, where the slot is computed. It may be any, also one that the shader does not
    /// declare, so each shape has an array of all slots, in a register space of its own from 1 on.
    pub(super) fn instance_resource(&mut self, operand: &sm4::Operand<'_>) -> Result<(ResourceId, Index)> {
        let (class, slots, kind) = match (operand.kind(), self.tables.linkage.shapes) {
            (Kind::Resource, Some([texture, _])) => (RegisterClass::ShaderResource, TEXTURE_SLOTS, texture),
            (Kind::Sampler, Some([_, sampler])) => (RegisterClass::Sampler, SAMPLER_SLOTS, sampler),
            (kind, _) => {
                return Err(Error::invalid(format!(
                    "the number of this {kind} register cannot be computed"
                )));
            }
        };

        let arrays = &mut self.tables.linkage.slot_arrays;
        let resources = &self.out.declarations().resources;
        let known = arrays
            .iter()
            .copied()
            .find(|id| resources[id.index()].kind == kind);
        if known.is_none() && arrays.len() == MAX_SLOT_ARRAYS {
            return Err(Error::unsupported(format!(
                "class instances with more than {MAX_SLOT_ARRAYS} kinds of resource"
            )));
        }
        let id = known.unwrap_or_else(|| {
            let register = shader_common::Register {
                class,
                index: 0,
                space: arrays.len() as u32 + 1,
            };
            *arrays.push_mut(self.out.resource(Resource {
                count: Some(slots),
                ..Resource::new(register, kind)
            }))
        });
        Ok((id, self.index(operand, 0)?))
    }

    /// Notes what an instruction's texture and sampler are, in case no declaration says so.
    pub(super) fn note_shapes(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let extensions = instruction.extensions()?;
        let comparison =
            images::sampling_form(opcode).is_some_and(|(_, roles)| roles.contains(&Role::Reference));
        let texture = extensions
            .shape
            .zip(extensions.return_types)
            .and_then(|(shape, [returns, ..])| match shape.dimension {
                ResourceDimension::RAW_BUFFER => Some(RAW),
                ResourceDimension::STRUCTURED_BUFFER => declarations::structured(shape.stride.into()).ok(),
                dimension => declarations::image(dimension, returns)
                    .ok()
                    .map(ResourceKind::Image),
            });
        self.tables.linkage.shapes =
            texture.map(|texture| [texture, ResourceKind::Sampler(Sampler { comparison })]);
        Ok(())
    }
}
