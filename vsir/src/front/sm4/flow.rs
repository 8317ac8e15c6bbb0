//! The instructions that have no destination: control flow, routines, phases, vertices and barriers.

use dxcontainer::sm4::{self, Instruction, Opcode, OperandKind as Kind, SyncFlags, Test};
use shader_common::{Location, Stage};

use super::Lifter;
use crate::{
    Error, Result,
    front::d3d::Bank,
    ir::{Flags, FunctionId, Op, Operand, Register},
};

/// What a stretch of code is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Main,
    HullDeclarations,
    ControlPointPhase,
    /// A fork or a join phase.
    PatchPhase,
    /// A subroutine or a class's method, which returns to its caller and leaves the outputs alone.
    Routine,
}

/// A label or a function body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Routine {
    function: FunctionId,
    /// Where it was first called, until its code is found.
    missing: Option<Location>,
}

pub(super) fn is_phase(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Opcode::HsDecls | Opcode::HsControlPointPhase | Opcode::HsForkPhase | Opcode::HsJoinPhase
    )
}

impl Lifter<'_> {
    pub(super) fn flow(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let operands = &mut instruction.operands();
        let test = if opcode.form() == sm4::Form::Test && instruction.controls().test() == Test::Zero {
            Flags::ZERO
        } else {
            Flags::empty()
        };
        let op = match opcode {
            Opcode::If => Op::If,
            Opcode::Else => Op::Else,
            Opcode::EndIf => Op::EndIf,
            Opcode::Loop => Op::Loop,
            Opcode::EndLoop => Op::EndLoop,
            Opcode::Switch => Op::Switch,
            Opcode::Case => Op::Case,
            Opcode::Default => Op::Default,
            Opcode::EndSwitch => Op::EndSwitch,
            Opcode::Break => Op::Break,
            Opcode::BreakC => Op::BreakIf,
            Opcode::Continue => Op::Continue,
            Opcode::ContinueC => Op::ContinueIf,
            Opcode::Discard => Op::DiscardIf,
            Opcode::RetC | Opcode::CallC => {
                let condition = self.source(operands)?;
                self.out.emit_with(Op::If, test, &[condition]);
                if opcode == Opcode::RetC {
                    self.leave()
                } else {
                    self.call(&operands.read()?)?
                }
                self.out.emit(Op::EndIf, &[]);
                return Ok(());
            }
            _ => return self.unconditional(opcode, instruction),
        };
        if opcode.sources().is_empty() {
            self.out.emit(op, &[]);
            return Ok(());
        }
        let source = self.source(operands)?;
        if op == Op::Case && source.as_u32().is_none() {
            return Err(Error::invalid("a case's value must be an immediate"));
        }
        self.out.emit_with(op, test, &[source]);
        Ok(())
    }

    fn unconditional(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let operand = || instruction.operands().read();
        match opcode {
            // A debugger's breakpoint does nothing where there is no debugger.
            Opcode::Nop | Opcode::DebugBreak => {}
            Opcode::Call => self.call(&operand()?)?,
            Opcode::Label => self.begin_routine(&operand()?)?,
            Opcode::InterfaceCall => self.interface_call(&operand()?, instruction.call_site()?)?,
            Opcode::Sync => self.barrier(instruction.controls().sync_flags()),
            Opcode::Emit | Opcode::Cut | Opcode::EmitThenCut => self.geometry(opcode, 0),
            Opcode::EmitStream | Opcode::CutStream | Opcode::EmitThenCutStream => {
                self.geometry(opcode, operand()?.index(0))
            }
            _ if is_phase(opcode) => self.begin_phase(opcode)?,
            _ => return Err(Error::unsupported(format!("`{opcode}`"))),
        }
        Ok(())
    }

    fn geometry(&mut self, opcode: Opcode, stream: u32) {
        if !matches!(opcode, Opcode::Cut | Opcode::CutStream) {
            self.tables.varyings.emit_vertex(self.out, stream);
        }
        if !matches!(opcode, Opcode::Emit | Opcode::EmitStream) {
            self.out.emit(Op::EndPrimitive, &[Operand::u32(stream)]);
        }
    }

    fn begin_phase(&mut self, opcode: Opcode) -> Result<()> {
        let is_in_place = match opcode {
            Opcode::HsDecls => self.section == Section::HullDeclarations,
            Opcode::HsControlPointPhase => !self.tables.hull.has_control_point_phase(),
            _ => true,
        };
        if self.stage != Stage::Hull || !is_in_place {
            return Err(Error::invalid(format!("`{opcode}` is out of place")));
        }
        if opcode == Opcode::HsDecls {
            return Ok(());
        }

        self.end_section();
        if opcode == Opcode::HsControlPointPhase {
            self.tables.hull.begin_control_point_phase(self.out);
            self.section = Section::ControlPointPhase;
        } else {
            self.tables.hull.begin_patch_phase(self.out);
            self.section = Section::PatchPhase;
        }
        self.banks.begin_phase(self.section == Section::PatchPhase);
        Ok(())
    }

    fn barrier(&mut self, sync: SyncFlags) {
        let meanings = [
            (SyncFlags::THREADS, Flags::WAIT),
            (SyncFlags::SHARED_MEMORY, Flags::SHARED),
            (SyncFlags::UAV_GROUP, Flags::GROUP),
            (SyncFlags::UAV_GLOBAL, Flags::DEVICE),
        ];
        let flags = meanings
            .into_iter()
            .filter_map(|(theirs, ours)| sync.contains(theirs).then_some(ours))
            .collect();
        self.out.emit_with(Op::Barrier, flags, &[]);
    }

    /// Returns from the current section.
    pub(super) fn leave(&mut self) {
        if matches!(self.section, Section::Main | Section::ControlPointPhase) && self.stage != Stage::Geometry
        {
            self.tables.varyings.copy_outputs(self.out, Bank::Output, 0);
        }
        if self.section == Section::Main {
            self.interlock.leave(self.out);
        }
        self.out.emit(Op::Return, &[]);
    }

    /// Code may end without a `ret`.
    pub(super) fn end_section(&mut self) {
        if !self.has_returned && self.section != Section::HullDeclarations {
            self.leave();
        }
    }

    /// The function of a label or of a function body. `is_defined` says that its code starts here.
    pub(super) fn routine(&mut self, kind: Kind, number: u32, is_defined: bool) -> Result<FunctionId> {
        let table = match kind {
            Kind::Label => &mut self.tables.labels,
            Kind::FunctionBody => &mut self.tables.bodies,
            _ => return Err(Error::invalid(format!("{kind} is no label"))),
        };
        let known = table.get(number);
        if is_defined && known.is_some_and(|routine| routine.missing.is_none()) {
            return Err(Error::invalid(format!("the label {kind}{number} comes twice")));
        }

        let mut routine = known.unwrap_or_else(|| Routine {
            function: self.out.function(),
            missing: Some(self.out.location()),
        });
        if is_defined {
            routine.missing = None;
        }
        table.insert(number, routine, &self.options.limits)?;
        Ok(routine.function)
    }

    fn begin_routine(&mut self, label: &sm4::Operand<'_>) -> Result<()> {
        self.end_section();
        let function = self.routine(label.kind(), label.index(0), true)?;
        self.out.begin_function(function);
        self.section = Section::Routine;
        Ok(())
    }

    fn call(&mut self, label: &sm4::Operand<'_>) -> Result<()> {
        let function = self.routine(label.kind(), label.index(0), false)?;
        self.call_function(function);
        Ok(())
    }

    pub(super) fn call_function(&mut self, function: FunctionId) {
        self.out.emit(Op::Call, &[Register::Function(function).into()]);
    }

    pub(super) fn check_routines(&self) -> Result<()> {
        let mut all = self.tables.labels.iter().chain(self.tables.bodies.iter());
        match all.find_map(|(number, routine)| Some((number, routine.missing?))) {
            Some((number, location)) => {
                Err(Error::invalid(format!("routine {number} is called, but has no label")).at(location))
            }
            None => Ok(()),
        }
    }
}
