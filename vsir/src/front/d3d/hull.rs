//! A hull shader's entry point.
//!
//! Direct3D's hull shader is several phases, and Vulkan's is one function that runs for each control point.
//! So each phase is a function. Every invocation runs the control point phase; then the first one runs all
//! instances of the patch constant phases, and writes the patch constants.

use shader_common::{Limit, Limits, Location};

use super::{Bank, Fetch, SystemInput, Varyings, inputs::Read, signature::REGISTERS};
use crate::{
    Error, Result,
    ir::{Builder, Flags, FunctionId, Mask, Op, Operand, Register, TempId},
};

/// Each instance must write a patch constant of its own.
const MAX_INSTANCES: u32 = 4 * REGISTERS;

/// A phase that writes patch constants.
#[derive(Clone, Copy, Debug)]
struct PatchPhase {
    function: FunctionId,
    instances: u32,
}

/// A hull shader's phases.
#[derive(Debug, Default)]
pub(crate) struct Hull {
    control_point_phase: Option<FunctionId>,
    patch_phases: Vec<PatchPhase>,
    instance: Option<TempId>,
}

impl Hull {
    /// Starts another shader.
    pub(crate) fn clear(&mut self) {
        self.control_point_phase = None;
        self.patch_phases.clear();
        self.instance = None;
    }

    pub(crate) fn has_control_point_phase(&self) -> bool {
        self.control_point_phase.is_some()
    }

    /// Opens the function that makes one control point. It must copy [`Bank::Output`] before it returns.
    pub(crate) fn begin_control_point_phase(&mut self, out: &mut Builder) {
        let function = out.function();
        out.begin_function(function);
        self.control_point_phase = Some(function);
    }

    /// Opens a function that writes [`Bank::Patch`]'s temporaries. The entry point copies those out.
    pub(crate) fn begin_patch_phase(&mut self, out: &mut Builder) {
        let function = out.function();
        out.begin_function(function);
        self.patch_phases.push(PatchPhase {
            function,
            instances: 1,
        });
    }

    /// Makes the latest patch constant phase run this many times.
    pub(crate) fn set_instances(&mut self, count: u32) -> Result<()> {
        match self.patch_phases.last_mut() {
            Some(phase) if count <= MAX_INSTANCES => {
                phase.instances = count;
                Ok(())
            }
            _ => Err(Error::invalid(format!(
                "only a fork or join phase has instances, and at most {MAX_INSTANCES}"
            ))),
        }
    }

    /// The temporary whose lane x numbers the running instance.
    pub(crate) fn instance(&mut self, out: &mut Builder) -> TempId {
        *self.instance.get_or_insert_with(|| out.temps(1))
    }

    /// Writes the entry point, once all phases are there.
    pub(crate) fn finish(&self, out: &mut Builder, varyings: &mut Varyings, limits: &Limits) -> Result<()> {
        out.begin_function(FunctionId::MAIN);
        out.at(Location::Unknown);

        let invocation = varyings.system_input(out, SystemInput::OutputControlPointId);
        match self.control_point_phase {
            Some(phase) => out.emit(Op::Call, &[Register::Function(phase).into()]),
            None => pass_control_point(out, varyings, invocation),
        }

        if out.stays_on_direct3d {
            let patch_constants = out.function();
            out.begin_function(patch_constants);
            return self.run_patch_phases(out, varyings, limits);
        }

        // The patch constant phases may read every control point.
        out.emit_with(Op::Barrier, Flags::WAIT, &[]);
        out.emit_with(Op::If, Flags::ZERO, &[invocation]);
        self.run_patch_phases(out, varyings, limits)?;
        out.emit(Op::EndIf, &[]);
        Ok(())
    }

    fn run_patch_phases(&self, out: &mut Builder, varyings: &mut Varyings, limits: &Limits) -> Result<()> {
        for phase in &self.patch_phases {
            for number in 0..phase.instances {
                if let Some(instance) = self.instance {
                    out.emit(
                        Op::Mov,
                        &[Operand::temp(instance).masked(Mask::X), Operand::u32(number)],
                    );
                }
                out.emit(Op::Call, &[Register::Function(phase.function).into()]);
            }
            limits.check(Limit::Instructions, out.instruction_count())?;
        }
        varyings.copy_outputs(out, Bank::Patch, 0);
        Ok(())
    }
}

/// With no control point phase, each output is the input in the same register.
fn pass_control_point(out: &mut Builder, varyings: &mut Varyings, invocation: Operand) {
    let read = Read {
        bank: Bank::Input,
        vertex: Some(out.index(invocation, 0)),
        lanes: Mask::ALL,
        fetch: Fetch::Declared,
    };
    for register in 0..REGISTERS {
        let Some(output) = varyings.output_temp(Bank::Output, register) else {
            break;
        };
        varyings.connect_input(out, Bank::Input, register, Mask::ALL, None);
        let input = varyings.read(out, register, &read);
        out.emit(Op::Mov, &[Operand::temp(output), input.into()]);
    }
    varyings.copy_outputs(out, Bank::Output, 0);
}
