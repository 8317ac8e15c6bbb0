//! Class linkage: the API picks, for each interface slot, a function table and the instance's resources.
//!
//! The caller passes those choices as driver values, and the code switches on them.

use dxcontainer::sm4::{self, Instruction, Opcode, OperandKind as Kind, RegisterRange, Words};
use shader_common::{DriverValueKind, Limit, Limits, Location};

use super::{Lifter, declarations, operands::range_class, table::Table};
use crate::{
    Error, Result,
    ir::{
        ConstantBuffer, FunctionId, Index, Mask, Op, Operand, Register, ResourceId, ResourceKind, Span,
        TempId, TempLane,
    },
};

/// Direct3D 11's counts of slots.
const INTERFACE_SLOTS: u32 = 253;
const CONSTANT_BUFFER_SLOTS: u32 = 14;
const TEXTURE_SLOTS: u32 = 128;

#[derive(Debug, Default)]
pub(super) struct Linkage {
    /// Each function table's bodies and each interface's tables, in `numbers`.
    tables: Table<Span>,
    interfaces: Table<Span>,
    numbers: Vec<u32>,
    slots: u32,
    /// The function that reads row y of constant buffer x of this temporary, into the same.
    constants_reader: Option<(FunctionId, TempId)>,
}

impl Linkage {
    pub(super) fn clear(&mut self) {
        self.tables.clear();
        self.interfaces.clear();
        self.numbers.clear();
        (self.slots, self.constants_reader) = (0, None);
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
            return Err(Error::invalid(format!("there are only {INTERFACE_SLOTS} interface slots")));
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
        let (first, element) = (operand.index(0), self.index(operand, 1)?);
        let tables = self
            .tables
            .linkage
            .interfaces
            .get(first)
            .ok_or_else(|| Error::invalid(format!("fp{first} is not declared")))?;
        let chosen = self.slot_value(
            DriverValueKind::FunctionTable,
            Index { offset: element.offset.wrapping_add(first), ..element },
        )?;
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
        let [slot, row] =
            [self.index(operand, 0)?, self.index(operand, 1)?].map(|index| self.out.index_value(index));
        let (reader, temp) = *self
            .tables
            .linkage
            .constants_reader
            .get_or_insert_with(|| (self.out.function(), self.out.temps(1)));
        self.out.emit(Op::Mov, &[Operand::temp(temp).masked(Mask::X), slot]);
        self.out.emit(Op::Mov, &[Operand::temp(temp).masked(Mask::Y), row]);
        self.call_function(reader);
        Ok(self.out.compute(Op::Mov, Mask::ALL, &[Operand::temp(temp)]).register)
    }

    /// An instance's data may be in any slot, also in one that the shader does not declare.
    pub(super) fn finish_linkage(&mut self) -> Result<()> {
        let Some((reader, temp)) = self.tables.linkage.constants_reader else { return Ok(()) };
        self.out.begin_function(reader);
        self.out.at(Location::Unknown);
        self.out.emit(Op::Switch, &[Operand::temp(temp)]);
        for slot in 0..CONSTANT_BUFFER_SLOTS {
            let whole = ResourceKind::ConstantBuffer(ConstantBuffer { rows: ConstantBuffer::MAX_ROWS });
            let buffer = match self.tables.ranges[0].get(slot) {
                Some(buffer) => buffer,
                None => self.add_range(Kind::ConstantBuffer, RegisterRange::single(slot), whole)?,
            };
            let row = Index { offset: 0, relative: Some(TempLane::new(temp, 1)) };
            self.out.emit(Op::Case, &[Operand::u32(slot)]);
            self.out.emit(
                Op::Mov,
                &[Operand::temp(temp), Register::Constant { buffer, element: Index::ZERO, row }.into()],
            );
            self.out.emit(Op::Return, &[]);
        }
        self.out.emit(Op::EndSwitch, &[]);
        self.out.emit(Op::Mov, &[Operand::temp(temp), Operand::u32(0)]);
        Ok(())
    }

    pub(super) fn chosen_slot(&self, kind: Kind) -> Result<u32> {
        let slot = match kind {
            Kind::Resource => self.chosen_slots[0],
            Kind::Sampler => self.chosen_slots[1],
            _ => None,
        };
        slot.ok_or_else(|| Error::invalid(format!("the number of this {kind} register cannot be computed")))
    }

    /// Writes an instruction once for each declared texture and sampler that a computed slot may name.
    pub(super) fn linked_instruction(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let mut operands = instruction.operands();
        for _ in opcode.operand_types() {
            let operand = operands.read()?;
            let which = usize::from(operand.kind() == Kind::Sampler);
            let is_open = matches!(operand.kind(), Kind::Resource | Kind::Sampler)
                && self.chosen_slots[which].is_none();
            if is_open && operand.relative(0).is_some() {
                return self.each_slot(opcode, instruction, &operand, which);
            }
        }
        self.instruction(opcode, instruction)
    }

    fn each_slot(
        &mut self,
        opcode: Opcode,
        instruction: &Instruction<'_>,
        operand: &sm4::Operand<'_>,
        which: usize,
    ) -> Result<()> {
        let (slot, class) = (self.index(operand, 0)?, range_class(operand.kind()).unwrap_or(0));
        let (slot, mut is_declared) = (self.out.index_value(slot), false);
        self.out.emit(Op::Switch, &[slot]);
        for slot in 0..TEXTURE_SLOTS {
            let Some(resource) = self.tables.ranges[class].get(slot) else { continue };
            if self.suits(resource, instruction)? {
                self.out.emit(Op::Case, &[Operand::u32(slot)]);
                self.chosen_slots[which] = Some(slot);
                self.linked_instruction(opcode, instruction)?;
                self.out.emit(Op::Break, &[]);
                self.options.limits.check(Limit::Instructions, self.out.instruction_count())?;
                is_declared = true;
            }
        }
        self.chosen_slots[which] = None;
        self.out.emit(Op::EndSwitch, &[]);
        if is_declared {
            Ok(())
        } else {
            Err(Error::unsupported(
                "a class instance's texture or sampler in a slot that the shader does not declare",
            ))
        }
    }

    /// Whether a resource has the shape that an instruction states.
    fn suits(&self, resource: ResourceId, instruction: &Instruction<'_>) -> Result<bool> {
        let (extensions, kind) =
            (instruction.extensions()?, self.out.declarations().resources[resource.index()].kind);
        let comparing = [Opcode::SampleC, Opcode::SampleCLz, Opcode::Gather4C, Opcode::Gather4PoC]
            .contains(&instruction.opcode()?);
        Ok(match (kind, extensions.shape, extensions.return_types) {
            (ResourceKind::Sampler(sampler), ..) => sampler.comparison == comparing,
            (ResourceKind::Image(image), Some(shape), Some([returns, ..])) => {
                declarations::image(shape.dimension, returns).is_ok_and(|stated| stated == image)
            }
            (ResourceKind::Buffer(buffer), Some(shape), _) => {
                shape.dimension >= sm4::ResourceDimension::RAW_BUFFER
                    && buffer.stride == u32::from(shape.stride)
            }
            _ => true,
        })
    }
}
