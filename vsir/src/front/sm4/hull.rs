//! A hull shader's phases.
//!
//! Each phase is a function. Every invocation runs the control point phase; then the first one runs all
//! instances of the fork and join phases, and writes the patch constants.

use dxcontainer::sm4::Opcode;
use shader_common::{BuiltIn, Location, Stage};

use super::{
    Lifter,
    flow::Section,
    inputs::PLAIN,
    signature::{Bank, Element, REGISTERS},
};
use crate::{
    Error, Result,
    ir::{Flags, FunctionId, Mask, Op, Operand, Place, TempId},
};

/// Each instance must write a patch constant of its own.
const MAX_INSTANCES: u32 = 4 * REGISTERS as u32;

/// A fork or a join phase.
#[derive(Clone, Copy, Debug)]
pub(super) struct Phase {
    function: FunctionId,
    instances: u32,
}

#[derive(Debug, Default)]
pub(super) struct State {
    /// The bits of the highest tessellation factor.
    pub max_factor: Option<u32>,
    control_point_phase: Option<FunctionId>,
    instance: Option<TempId>,
    /// Whether `o` registers are patch constants. A routine goes by the phase that it follows.
    writes_patch: bool,
}

pub(super) fn is_phase(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Opcode::HsDecls | Opcode::HsControlPointPhase | Opcode::HsForkPhase | Opcode::HsJoinPhase
    )
}

impl Lifter<'_> {
    #[inline]
    pub(super) fn output_bank(&self) -> Bank {
        if self.hull.writes_patch {
            Bank::Patch
        } else {
            Bank::Output
        }
    }

    pub(super) fn begin_phase(&mut self, opcode: Opcode) -> Result<()> {
        let is_repeated = opcode == Opcode::HsControlPointPhase && self.hull.control_point_phase.is_some();
        if self.stage != Stage::Hull
            || is_repeated
            || opcode == Opcode::HsDecls && self.section != Section::HullDeclarations
        {
            return Err(Error::invalid(format!("`{opcode}` is out of place")));
        }
        if opcode == Opcode::HsDecls {
            return Ok(());
        }
        self.end_section();
        let function = self.out.function();
        self.out.begin_function(function);
        self.hull.writes_patch = opcode != Opcode::HsControlPointPhase;
        if self.hull.writes_patch {
            self.section = Section::PatchPhase;
            self.tables.phases.push(Phase {
                function,
                instances: 1,
            });
        } else {
            self.section = Section::ControlPointPhase;
            self.hull.control_point_phase = Some(function);
        }
        [Bank::Input, Bank::Output, Bank::Patch]
            .into_iter()
            .for_each(|bank| self.varyings[bank].indexed = 0);
        Ok(())
    }

    pub(super) fn set_phase_instances(&mut self, count: u32) -> Result<()> {
        let phase = self.tables.phases.last_mut().filter(|_| count <= MAX_INSTANCES);
        phase
            .ok_or_else(|| {
                Error::invalid(format!(
                    "only a fork or join phase has instances, and at most {MAX_INSTANCES}"
                ))
            })?
            .instances = count;
        Ok(())
    }

    /// The temporary whose lane x numbers the running instance.
    pub(super) fn phase_instance(&mut self) -> TempId {
        *self.hull.instance.get_or_insert_with(|| self.out.temps(1))
    }

    /// An output's value, held to `dcl_hs_max_tessfactor`. A NaN stays, since it culls the patch.
    #[inline]
    pub(super) fn limit_tessellation(&mut self, element: &Element, value: Operand) -> Operand {
        let (Some(highest), Place::BuiltIn(BuiltIn::TESS_LEVEL_OUTER | BuiltIn::TESS_LEVEL_INNER)) =
            (self.hull.max_factor, element.place)
        else {
            return value;
        };
        let is_too_high = self
            .out
            .compute(Op::FLt, element.lanes, &[Operand::u32(highest), value]);
        self.out.compute(
            Op::Select,
            element.lanes,
            &[is_too_high, Operand::u32(highest), value],
        )
    }

    /// Writes the entry point.
    pub(super) fn finish_hull(&mut self) -> Result<()> {
        if self.stage != Stage::Hull {
            return Ok(());
        }
        self.out.begin_function(FunctionId::MAIN);
        self.out.at(Location::Unknown);
        let invocation = self.builtin_input(BuiltIn::INVOCATION_ID, 1);
        match self.hull.control_point_phase {
            Some(phase) => self.call_function(phase),
            None => self.pass_control_points(invocation),
        }
        self.out.emit_with(Op::Barrier, Flags::WAIT, &[]);
        self.out.emit_with(Op::If, Flags::ZERO, &[invocation]);
        for at in 0..self.tables.phases.len() {
            let Phase { function, instances } = self.tables.phases[at];
            for number in 0..instances {
                if let Some(instance) = self.hull.instance {
                    self.out.emit(
                        Op::Mov,
                        &[Operand::temp(instance).masked(Mask::X), Operand::u32(number)],
                    );
                }
                self.call_function(function);
            }
            self.options
                .limits
                .check(shader_common::Limit::Instructions, self.out.instruction_count())?;
        }
        self.copy_outputs(Bank::Patch, 0);
        self.out.emit(Op::EndIf, &[]);
        Ok(())
    }

    /// With no control point phase, each output is the input in the same place.
    fn pass_control_points(&mut self, invocation: Operand) {
        let vertex = Some(self.out.index(invocation, 0));
        for register in 0..self.varyings[Bank::Output].temps.1 {
            self.connect_inputs(Bank::Input, register, Mask::ALL, None);
            let input = self.read_register(Bank::Input, register, vertex, Mask::ALL, PLAIN);
            self.out.emit(
                Op::Mov,
                &[
                    Operand::temp(self.output_temp(Bank::Output, register)),
                    input.into(),
                ],
            );
        }
        self.copy_outputs(Bank::Output, 0);
    }
}
