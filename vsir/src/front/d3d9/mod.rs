//! The front end for Direct3D 9: shader models 1 to 3.
//!
//! [`Survey`] decodes the code and says what it uses, so all is declared first, and the code is then walked once.
//! Outputs live in temporaries. They get their clamps, their defaults and the fixed-function stages that follow
//! a shader wherever the main program ends.

mod arithmetic;
mod constants;
mod flow;
mod formulas;
mod inputs;
mod operands;
mod outputs;
mod pixel;
mod registers;
mod samplers;
mod stages;
mod vertex;

use d3d9::{
    Assembly, Destination, File, Form, Instruction, Opcode, Shader, Shift, SourceModifier, Version,
    reflect::Survey,
};
use shader_common::{Limit, Location};

use self::{
    constants::Constants, flow::Flow, formulas::Formulas, inputs::Inputs, outputs::Outputs,
    registers::Registers, samplers::Samplers, stages::MatrixRows,
};
use crate::{
    Error, ErrorKind, Options, Result,
    ir::{Builder, Flags, Mask, Op, Operand},
};

const ZERO: Operand = Operand::f32(0.0);
const ONE: Operand = Operand::f32(1.0);

impl From<d3d9::Error> for Error {
    #[cold]
    fn from(error: d3d9::Error) -> Self {
        let location = error.location();
        match error.into_kind() {
            d3d9::ErrorKind::Limit(limit) => Self::new(limit, location),
            other => Self::new(ErrorKind::Invalid(other.to_string().into()), location),
        }
    }
}

/// The buffers that are kept between shaders.
#[derive(Debug, Default)]
pub(super) struct Buffers {
    survey: Survey,
    constants: Constants,
    outputs: Outputs,
    flow: Flow,
    /// The text that the latest program was assembled from.
    pub assembly: Option<Assembly>,
}

pub(super) fn lift(bytes: &[u8], options: &Options, buffers: &mut Buffers, out: &mut Builder) -> Result<()> {
    if Form::of_binary(bytes).is_some() {
        return lift_tokens(bytes, options, buffers, out);
    }
    let assembly = Assembly::parse(bytes, &options.limits)?;
    lift_tokens(assembly.bytes(), options, buffers, out)
        .map_err(|error| error.relocated(|at| assembly.locate(at)))?;
    buffers.assembly = Some(assembly);
    Ok(())
}

fn lift_tokens(bytes: &[u8], options: &Options, buffers: &mut Buffers, out: &mut Builder) -> Result<()> {
    let Buffers {
        survey,
        constants,
        outputs,
        flow,
        ..
    } = buffers;
    let shader = Shader::new(bytes)?;
    let version = shader.version();
    survey.run(&shader, &options.limits)?;
    let context = Context {
        survey,
        version,
        options,
    };

    // The table only gives names, so a damaged one is as good as none.
    let table = shader.constant_table_view().ok().flatten();
    out.reset(version.stage());
    constants.declare(out, context, table.as_ref())?;
    let samplers = Samplers::declare(out, context, table.as_ref())?;
    let inputs = Inputs::declare(out, context)?;
    let mut registers = Registers::new(out, context);
    outputs.declare(out, context, &mut registers)?;
    flow.reset();

    let mut lifter = Lifter {
        out,
        context,
        constants,
        samplers,
        inputs,
        registers,
        outputs,
        flow,
        matrix_rows: MatrixRows::default(),
        postponed: None,
    };
    if lifter.out.register_names().is_some() {
        lifter.show_inputs();
    }
    lifter.code()
}

/// What stays the same throughout one shader.
#[derive(Clone, Copy)]
struct Context<'a> {
    survey: &'a Survey,
    version: Version,
    options: &'a Options,
}

impl Context<'_> {
    fn is_model_1_pixel(self) -> bool {
        self.version.is_pixel() && self.version.model.major() == 1
    }

    /// Model 3 leaves fog to the pixel shader's own code.
    fn has_fog_stage(self) -> bool {
        self.options.d3d9.fog && self.version.is_pixel() && self.version.model.major() < 3
    }
}

/// Lifts one shader's code.
struct Lifter<'a> {
    out: &'a mut Builder,
    context: Context<'a>,
    constants: &'a mut Constants,
    samplers: Samplers,
    inputs: Inputs,
    registers: Registers,
    outputs: &'a Outputs,
    flow: &'a mut Flow,
    matrix_rows: MatrixRows,
    /// The destination and the value of the first of a co-issued pair.
    postponed: Option<[Operand; 2]>,
}

/// Where an instruction's last operation writes, and with which flags.
#[derive(Clone, Copy)]
struct Sink {
    destination: Operand,
    flags: Flags,
}

impl Sink {
    /// It comes last, since the destination may be one of the sources.
    #[inline(always)]
    fn write<const N: usize>(self, out: &mut Builder, op: Op, sources: [Operand; N]) {
        let start = out.operand_count();
        out.operands_mut().push(self.destination);
        out.operands_mut().extend(sources);
        out.emit_pushed(op, self.flags, start);
    }
}

/// Arithmetic means the same in every model, so it is taken where Direct3D would not. Texturing does not.
fn has_meaning(opcode: Opcode, version: Version) -> bool {
    use Opcode::{Bem, Dsx, Dsy, TexLdd, TexLdl};
    let is_later_pixel = version.is_pixel() && version.model.major() > 1;
    match opcode {
        Dsx | Dsy | TexLdd | TexLdl => is_later_pixel || opcode.exists_in(version),
        _ => opcode != Bem && !opcode.is_texture_instruction() || opcode.exists_in(version),
    }
}

impl Lifter<'_> {
    fn code(&mut self) -> Result<()> {
        let Context { survey, options, .. } = self.context;
        for (at, (instruction, location)) in survey.code.iter().enumerate() {
            self.out.at(*location);
            let next = survey.code.get(at + 1).map(|(next, _)| next);
            self.instruction(instruction, next)
                .map_err(|error| error.at(*location))?;
            let counted = options
                .limits
                .check(Limit::Instructions, self.out.instruction_count());
            counted.map_err(|limit| Error::new(limit, *location))?;
        }
        self.out.at(Location::Unknown);
        self.end_code()
    }

    #[inline]
    fn instruction(&mut self, instruction: &Instruction, next: Option<&Instruction>) -> Result<()> {
        let (opcode, version) = (instruction.opcode, self.context.version);
        if !has_meaning(opcode, version) {
            return Err(Error::invalid(format!("{version} has no `{opcode}`")));
        }

        let first_of_pair = self.postponed.take();
        match &instruction.destination {
            None => self.control(instruction, next)?,
            Some(tested) if opcode == Opcode::TexKill => self.kill(instruction, tested)?,
            Some(destination) => {
                let is_paired = next.is_some_and(|next| next.coissue) && !instruction.coissue;
                self.compute(instruction, destination, is_paired)?;
            }
        }
        if let Some(operands) = first_of_pair {
            self.out.emit(Op::Mov, &operands);
        }
        Ok(())
    }

    /// Computes a value and writes it. `is_paired` says that the next instruction must not see it yet.
    #[inline]
    fn compute(&mut self, instruction: &Instruction, written: &Destination, is_paired: bool) -> Result<()> {
        let destination = self.destination(instruction.opcode, written)?;
        let flags = if written.saturate {
            Flags::SAT
        } else {
            Flags::empty()
        };
        let is_address = written.register.file == File::Address;
        if !(is_paired || is_address || written.shift != Shift::NONE || instruction.predicate.is_some()) {
            return self.operation(instruction, written, Sink { destination, flags });
        }

        let mask = destination.mask;
        let mut value = Operand::temp(self.out.scratch());
        let is_shifted = written.shift != Shift::NONE;
        let first_flags = if is_shifted { Flags::empty() } else { flags };
        self.operation(
            instruction,
            written,
            Sink {
                destination: value.masked(mask),
                flags: first_flags,
            },
        )?;
        if is_shifted {
            value = self.out.compute_with(
                Op::FMul,
                flags,
                mask,
                &[value, Operand::f32(written.shift.factor())],
            );
        }
        if is_address {
            let rounding = if self.context.version.model.major() == 1 {
                Op::Floor
            } else {
                Op::RoundEven
            };
            let whole = self.out.compute(rounding, mask, &[value]);
            value = self.out.compute(Op::FToI, mask, &[whole]);
            self.constants.forget_reads();
        }

        // A predicated instruction always runs, so that a `texld` keeps its derivatives.
        if let Some(predicate) = &instruction.predicate {
            let holds = self.registers.predicate(self.out, predicate);
            let old = Operand::new(destination.register);
            let choices = if predicate.modifier == SourceModifier::Not {
                [old, value]
            } else {
                [value, old]
            };
            value = self
                .out
                .compute(Op::Select, mask, &[holds, choices[0], choices[1]]);
        }

        if is_paired {
            let kept = self.registers.spare(self.out);
            self.out.emit(Op::Mov, &[kept.masked(mask), value]);
            self.postponed = Some([destination, kept]);
        } else {
            self.out.emit(Op::Mov, &[destination, value]);
        }
        Ok(())
    }

    #[inline(always)]
    fn operation(&mut self, instruction: &Instruction, written: &Destination, sink: Sink) -> Result<()> {
        if !instruction.opcode.is_texture_instruction() {
            self.arithmetic(instruction, written, sink)
        } else if self.context.is_model_1_pixel() {
            self.texture_stage(instruction, written.register.number, sink)
        } else {
            self.texture_load(instruction, sink)
        }
    }

    /// Puts the inputs and the `def`s where a debugger finds them.
    #[cold]
    fn show_inputs(&mut self) {
        let survey = self.context.survey;
        for register in self.inputs.registers(self.context) {
            self.out.show(register, self.inputs.read(register), Mask::ALL);
        }
        for definition in &survey.floats.definitions {
            let register = d3d9::Register::new(File::Constant, definition.number);
            self.out
                .show(register, Operand::words(definition.value), Mask::ALL);
        }
    }

    fn formulas(&mut self) -> Formulas<'_> {
        Formulas::new(self.out, self.context.options.d3d9.zero_wins)
    }
}
