//! The signatures, and the operands that name their registers.

use dxcontainer::{
    Name,
    parts::signature::{self, ComponentType, SignatureKind, SignatureView, SystemValue},
    sm4::{self, InterpolationMode, OperandKind as Kind},
};
use shader_common::{ScalarType, Stage};

use super::Lifter;
use crate::{
    Error, Result,
    front::d3d::{Bank, Fetch, RegisterSet, Row, SystemInput, inputs::Read},
    ir::{Mask, Op, Operand, Register, TempId},
};

/// Where the elements come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signatures {
    /// The container's signatures.
    Stored,
    /// Those, and then the code's declarations for the lanes that they lack.
    Completed,
}

/// A result that is still to be copied to the output register with a computed number.
#[derive(Clone, Copy, Debug)]
struct IndexedWrite {
    number: Operand,
    value: Operand,
}

/// What the declarations so far say about `v` and `o` registers.
#[derive(Debug, Default)]
pub(super) struct State {
    /// The stream that output declarations are for.
    pub stream: u8,
    /// Whether `o` registers are patch constants. A routine goes by the phase that it follows.
    writes_patch: bool,
    /// The registers of each bank that are in an index range.
    index_ranges: [RegisterSet; 3],
    /// Writes to `o[r0.x]` that wait for the end of the instruction.
    pending_writes: [Option<IndexedWrite>; 2],
}

impl State {
    /// Each phase of a hull shader declares its own ranges.
    pub(super) fn begin_phase(&mut self, writes_patch: bool) {
        self.writes_patch = writes_patch;
        self.index_ranges = Default::default();
    }

    #[inline]
    pub(super) fn output_bank(&self) -> Bank {
        if self.writes_patch {
            Bank::Patch
        } else {
            Bank::Output
        }
    }

    #[inline]
    pub(super) fn has_pending_writes(&self) -> bool {
        self.pending_writes[0].is_some()
    }
}

fn row(element: &signature::Element<Name<'_>>) -> Result<Row> {
    let scalar = match element.component_type {
        ComponentType::U32 | ComponentType::U16 => ScalarType::U32,
        ComponentType::I32 | ComponentType::I16 => ScalarType::I32,
        ComponentType::F32 | ComponentType::F16 | ComponentType::UNKNOWN => ScalarType::F32,
        other => {
            let semantic = element.semantic;
            return Err(Error::unsupported(format!(
                "the signature's {semantic}, of type {other},"
            )));
        }
    };
    // fxc leaves the meaning of an element that has no register to its name.
    let system_value = match element.register {
        Some(_) => element.system_value,
        None => element.effective_system_value(),
    };
    Ok(Row {
        semantic: element.semantic.to_str().into_owned(),
        semantic_index: element.semantic_index,
        system_value,
        scalar,
        register: element.register,
        lanes: Mask::from_bits(element.mask),
        stream: element.stream,
    })
}

/// The register is an operand's last index; a vertex may come before it.
fn register_of(operand: &sm4::Operand<'_>) -> u32 {
    operand.index(operand.index_count().saturating_sub(1))
}

#[cold]
fn not_in_signature(kind: Kind, register: u32) -> Error {
    Error::invalid(format!("{kind}{register} is not in the signature"))
}

impl Lifter<'_> {
    pub(super) fn read_signatures(
        &mut self,
        program: &sm4::Program<'_>,
        signatures: Signatures,
    ) -> Result<()> {
        let all = [
            (Bank::Input, SignatureKind::Input),
            (Bank::Output, SignatureKind::Output),
            (Bank::Patch, SignatureKind::PatchConstant),
        ];
        let has_patches = matches!(self.stage, Stage::Hull | Stage::Domain);
        for (bank, kind) in all
            .into_iter()
            .filter(|&(bank, _)| has_patches || bank != Bank::Patch)
        {
            let stored = SignatureView::of(&self.container, kind)?;
            for element in stored.elements() {
                self.tables.varyings.add(self.out, bank, row(&element)?)?;
            }
            if signatures == Signatures::Completed {
                for implied in sm4::implied_elements(program, kind) {
                    self.add_unlisted(bank, &implied)?;
                }
            }
        }
        self.tables.varyings.place(self.out, self.options)
    }

    /// Adds the lanes of a declared register that no element has. They have no semantic.
    fn add_unlisted(&mut self, bank: Bank, implied: &signature::Element) -> Result<()> {
        let Some(register) = implied.register else {
            return Ok(());
        };
        let listed = self.tables.varyings.lanes_in(bank, register, implied.stream);
        let missing = Mask::from_bits(implied.mask) & !listed;

        for run in [0, 1, 2, 3]
            .chunk_by(|&a, &b| missing.has(a) == missing.has(b))
            .filter(|run| missing.has(run[0]))
        {
            let row = Row {
                semantic: String::new(),
                semantic_index: implied.semantic_index,
                system_value: implied.system_value,
                scalar: implied.component_type.scalar().unwrap_or(ScalarType::F32),
                register: Some(register),
                lanes: Mask::run(run[0], run.len() as u8),
                stream: implied.stream,
            };
            self.tables.varyings.add(self.out, bank, row)?;
        }
        Ok(())
    }

    /// Fails unless the signature has the lanes that an operand declares. `listed` are those that it has.
    #[inline]
    fn check_listed(&mut self, operand: &sm4::Operand<'_>, listed: Mask) -> Result<()> {
        if listed.is_empty() || !(operand.mask() & !listed).is_empty() {
            self.tables.signatures_fall_short = true;
            return Err(not_in_signature(operand.kind(), register_of(operand)));
        }
        Ok(())
    }

    /// The bank that an operand names, if it names one.
    pub(super) fn bank_of(&self, kind: Kind) -> Option<Bank> {
        match (kind, self.stage) {
            (Kind::Input | Kind::InputControlPoint, _) => Some(Bank::Input),
            (Kind::OutputControlPoint, Stage::Hull) => Some(Bank::Output),
            (Kind::OutputControlPoint, Stage::Domain) => Some(Bank::Input),
            (Kind::PatchConstant, Stage::Hull | Stage::Domain) => Some(Bank::Patch),
            (Kind::Output, _) => Some(self.banks.output_bank()),
            _ => None,
        }
    }

    /// As [`Self::bank_of`], for the banks that come from the stage before.
    pub(super) fn input_bank_of(&self, kind: Kind) -> Option<Bank> {
        self.bank_of(kind)
            .filter(|&bank| self.tables.varyings.is_input(bank))
    }

    pub(super) fn declare_input(
        &mut self,
        operand: &sm4::Operand<'_>,
        mode: Option<InterpolationMode>,
    ) -> Result<()> {
        // Registers such as `vThreadID` are declared when they are read.
        let Some(bank) = self.input_bank_of(operand.kind()) else {
            return Ok(());
        };

        let register = register_of(operand);
        let lanes = operand.mask();
        let listed = self
            .tables
            .varyings
            .connect_input(self.out, bank, register, lanes, mode);
        self.check_listed(operand, listed)
    }

    #[inline(always)]
    pub(super) fn declare_output(&mut self, operand: &sm4::Operand<'_>) -> Result<()> {
        if operand.kind() != Kind::Output {
            return self.special_output(operand.kind()).map(drop);
        }

        let bank = self.banks.output_bank();
        let register = operand.index(0);
        let listed = self
            .tables
            .varyings
            .connect_output(self.out, bank, register, self.banks.stream);
        self.check_listed(operand, listed)
    }

    pub(super) fn declare_index_range(&mut self, operand: &sm4::Operand<'_>, count: u32) -> Result<()> {
        let range = RegisterSet::range(register_of(operand), count);
        let Some((bank, range)) = self.bank_of(operand.kind()).zip(range) else {
            return Err(Error::invalid(
                "the index range is not within the inputs or the outputs",
            ));
        };

        let ranges = &mut self.banks.index_ranges[bank as usize];
        *ranges = ranges.union(range);
        Ok(())
    }

    /// The registers that a computed index may name: those of the declared ranges, or else all.
    fn indexable(&self, bank: Bank) -> RegisterSet {
        let readable = self.tables.varyings.readable(bank);
        let ranges = self.banks.index_ranges[bank as usize];
        if ranges.is_empty() {
            readable
        } else {
            ranges.intersection(readable)
        }
    }

    /// Reads an operand of a bank. The result's swizzle is still to be set.
    #[inline]
    pub(super) fn read_bank(
        &mut self,
        bank: Bank,
        operand: &sm4::Operand<'_>,
        fetch: Fetch,
    ) -> Result<Register> {
        let kind = operand.kind();
        let has_vertex = kind == Kind::OutputControlPoint
            || bank == Bank::Input && !matches!(self.stage, Stage::Vertex | Stage::Pixel);
        if operand.index_count() != 1 + usize::from(has_vertex) {
            return Err(Error::invalid(format!("{kind} has the wrong number of indices")));
        }

        let vertex = has_vertex.then(|| self.index(operand, 0)).transpose()?;
        let index = self.index(operand, has_vertex.into())?;
        let lanes = operand.swizzle().lanes_at(Mask::ALL);
        let read = Read {
            bank,
            vertex,
            lanes,
            fetch,
        };

        let varyings = &self.tables.varyings;
        if index.relative.is_some() {
            let among = self.indexable(bank);
            Ok(varyings.read_indexed(self.out, index, among, &read))
        } else if varyings.readable(bank).contains(index.offset) {
            Ok(varyings.read(self.out, index.offset, &read))
        } else {
            Err(Error::invalid(format!("{kind}{} is not declared", index.offset)))
        }
    }

    /// A register such as `vThreadID`.
    pub(super) fn special_input(&mut self, kind: Kind) -> Result<Register> {
        let input = match kind {
            Kind::ThreadId => SystemInput::ThreadId,
            Kind::ThreadGroupId => SystemInput::GroupId,
            Kind::ThreadIdInGroup => SystemInput::ThreadIdInGroup,
            Kind::ThreadIdInGroupFlattened => SystemInput::FlattenedThreadIdInGroup,
            Kind::DomainPoint => SystemInput::DomainLocation,
            Kind::PrimitiveId => SystemInput::PrimitiveId,
            Kind::OutputControlPointId => SystemInput::OutputControlPointId,
            Kind::GsInstanceId => SystemInput::GsInstanceId,
            Kind::InputCoverage => SystemInput::Coverage,
            Kind::InnerCoverage => SystemInput::InnerCoverage,
            Kind::CycleCounter => return Ok(self.out.compute(Op::Clock, Mask::ALL, &[]).register),
            Kind::ForkInstanceId | Kind::JoinInstanceId => {
                return Ok(Register::Temp(self.tables.hull.instance(self.out)));
            }
            _ => return Err(Error::invalid(format!("{kind} cannot be read"))),
        };
        Ok(self.tables.varyings.system_input(self.out, input).register)
    }

    /// The temporary that stands for a register such as `oDepth`.
    pub(super) fn special_output(&mut self, kind: Kind) -> Result<TempId> {
        let value = match kind {
            Kind::Depth => SystemValue::DEPTH,
            Kind::DepthGreaterEqual => SystemValue::DEPTH_GREATER_EQUAL,
            Kind::DepthLessEqual => SystemValue::DEPTH_LESS_EQUAL,
            Kind::OutputCoverage => SystemValue::COVERAGE,
            Kind::StencilRef => SystemValue::STENCIL_REF,
            _ => return Err(Error::invalid(format!("{kind} cannot be written"))),
        };
        self.tables.varyings.system_output(self.out, value)
    }

    /// Where an instruction writes an `o` operand.
    #[inline]
    pub(super) fn output_register(&mut self, operand: &sm4::Operand<'_>) -> Result<Register> {
        let index = self.index(operand, 0)?;
        if index.relative.is_none() {
            let temp = self
                .tables
                .varyings
                .output_temp(self.banks.output_bank(), index.offset);
            return temp
                .map(Register::Temp)
                .ok_or_else(|| not_in_signature(Kind::Output, index.offset));
        }

        // The number is copied, since the instruction may overwrite the index's own register.
        let number = self.out.index_value(index);
        let number = self.out.compute(Op::Mov, Mask::X, &[number]).splat(0);
        let value = Operand::temp(self.out.scratch()).masked(operand.mask());
        self.banks.pending_writes = [Some(IndexedWrite { number, value }), self.banks.pending_writes[0]];
        Ok(value.register)
    }

    pub(super) fn finish_indexed_writes(&mut self) {
        let bank = self.banks.output_bank();
        let among = self.indexable(bank);
        for write in std::mem::take(&mut self.banks.pending_writes)
            .into_iter()
            .flatten()
        {
            self.tables
                .varyings
                .write_indexed(self.out, bank, write.number, among, write.value);
        }
    }
}
