//! The front end for TGSI.
//!
//! Declarations are read first, wherever they stand; then the code is walked once. Inputs are read where
//! they are used. Outputs live in temporaries and are copied out at each return and each emitted vertex,
//! except in a tessellation control shader, whose invocations share them.

mod arithmetic;
mod capture;
mod flow;
mod formulas;
mod inputs;
mod memory;
mod operands;
mod outputs;
mod ports;
mod position;
mod properties;
mod registers;
mod resources;
mod texture;

use shader_common::{Limit, Location};
use tgsi::{Instruction, Opcode, OperandType, Processor, Program};

use self::properties::Properties;
use super::fixed_function::Rasteriser;
use crate::{
    Error, ErrorKind, Options, Result,
    ir::{ArrayId, Builder, Flags, FunctionId, Mask, Op, Operand, SharedId, TempId},
};

impl From<tgsi::Error> for Error {
    #[cold]
    fn from(error: tgsi::Error) -> Self {
        let location = error.location();
        let kind = match error.into_kind() {
            tgsi::ErrorKind::Empty => ErrorKind::Empty,
            tgsi::ErrorKind::Limit(limit) => limit.into(),
            other => ErrorKind::Invalid(other.to_string().into()),
        };
        Self::from(kind).at(location)
    }
}

/// The buffers that are kept between shaders.
#[derive(Debug, Default)]
pub(super) struct Buffers {
    program: Program,
    tables: Tables,
}

/// What the source's numbers stand for. Each is filled anew before it is read.
#[derive(Debug, Default)]
struct Tables {
    registers: registers::Registers,
    resources: resources::Resources,
    /// By register, for the file that is being declared.
    ports: Vec<Option<ports::Port>>,
    locations: ports::Locations,
    /// By register: `IN`, `SV`, and a tessellation control shader's `OUT`.
    inputs: Vec<Option<inputs::Input>>,
    system_values: Vec<Option<inputs::Input>>,
    shared_outputs: Vec<Option<inputs::Input>>,
    exports: Vec<outputs::Export>,
    /// The number of each `BGNSUB`, in order.
    subroutines: Vec<(usize, FunctionId)>,
}

/// The value of each source of an instruction. Those that name a resource are null.
type Sources = [Operand; 5];

/// Lifts one program.
struct Lifter<'a> {
    out: &'a mut Builder,
    tables: &'a mut Tables,
    options: &'a Options,
    program: &'a Program,
    processor: Processor,
    properties: Properties,
    immediate_table: Option<ArrayId>,
    shared_memory: Option<SharedId>,
    rasteriser: Rasteriser,
    /// Under the alpha test, the colour whose alpha is tested.
    tested_color: Option<Operand>,
    /// Under `max_loop_iterations`, the temporary whose lane x counts them.
    iterations: Option<TempId>,
    /// What the barriers just before this instruction do.
    pending_barrier: Flags,
    /// The destination of the instruction being read.
    result: Operand,
    /// Its flags.
    flags: Flags,
}

pub(super) fn lift(bytes: &[u8], options: &Options, buffers: &mut Buffers, out: &mut Builder) -> Result<()> {
    let Buffers { program, tables } = buffers;
    program.load(bytes, &options.limits)?;
    out.reset(program.processor.stage());
    let mut lifter = Lifter {
        out,
        tables,
        options,
        program,
        processor: program.processor,
        properties: Properties::of(program)?,
        immediate_table: None,
        shared_memory: None,
        rasteriser: Rasteriser::default(),
        tested_color: None,
        iterations: None,
        pending_barrier: Flags::empty(),
        result: Operand::NULL,
        flags: Flags::empty(),
    };
    lifter.declare_modes()?;
    lifter.declare_registers()?;
    lifter.declare_resources()?;
    lifter.declare_inputs()?;
    lifter.declare_outputs()?;
    lifter.name_registers();
    lifter.functions()
}

impl Lifter<'_> {
    #[inline]
    fn statement(&mut self, number: usize, item: &Instruction<'_>, location: Location) -> Result<()> {
        self.out.at(location);
        self.instruction(number, item)
            .map_err(|error| error.at(location))?;

        let within_limit = self
            .options
            .limits
            .check(Limit::Instructions, self.out.instruction_count());
        within_limit.map_err(|limit| Error::from(limit).at(location))
    }

    fn instruction(&mut self, number: usize, item: &Instruction<'_>) -> Result<()> {
        let opcode = item.op.opcode;
        let info = opcode
            .info()
            .ok_or_else(|| Error::unsupported(format!("the opcode {opcode}")))?;
        if (item.dst.len(), item.src.len()) != (info.dst.len(), info.src.len()) {
            let fault = tgsi::ErrorKind::OperandCount {
                opcode: info.name,
                dst: info.dst.len(),
                src: info.src.len(),
            };
            return Err(Error::invalid(fault.to_string()));
        }

        self.flags = Flags::empty();
        self.flags.set(Flags::SAT, item.op.saturate);
        self.flags.set(Flags::PRECISE, item.op.precise);

        // Sources are read before anything is written. The kind of resource that it names tells an opcode's family.
        let mut sources = [Operand::NULL; 5];
        let mut object = None;
        for ((source, &ty), value) in item.src.iter().zip(info.src).zip(&mut sources) {
            match ty {
                OperandType::Sampler | OperandType::View | OperandType::Resource => object = Some(ty),
                _ => *value = self.source(source)?,
            }
        }

        self.result = Operand::NULL;
        let destination = match item.dst {
            [] => return self.effect(number, item, &sources),
            [resource] if opcode == Opcode::STORE => return self.store(item, resource, &sources),
            [destination] => destination,
            [mantissa, exponent, ..] => return self.split_double(sources[0], mantissa, exponent),
        };
        self.write(destination, |this| match object {
            _ if matches!(opcode, Opcode::IMG2HND | Opcode::SAMP2HND) => Err(Error::unsupported(format!(
                "{opcode}, which makes a bindless handle,"
            ))),
            None => this.arithmetic(item, info, &sources),
            Some(OperandType::Resource) => this.access(item, &sources),
            Some(_) => this.texture(item, info, &sources),
        })
    }

    /// Computes a step on the way to the result.
    #[inline]
    fn step(&mut self, op: Op, mask: Mask, sources: &[Operand]) -> Operand {
        self.out
            .compute_with(op, self.flags & Flags::PRECISE, mask, sources)
    }

    /// Computes one lane, and gives it in all four.
    fn scalar(&mut self, op: Op, sources: &[Operand]) -> Operand {
        self.step(op, Mask::X, sources).splat(0)
    }

    /// Writes the result. It comes last, since the destination may be one of the sources.
    #[inline]
    fn finish(&mut self, op: Op, sources: &[Operand]) {
        let mut operands = [self.result; 8];
        operands[1..=sources.len()].copy_from_slice(sources);
        self.out.emit_with(op, self.flags, &operands[..=sources.len()]);
    }

    /// A register whose lanes are those positions of four sources.
    fn vector(&mut self, lanes: [Operand; 4]) -> Operand {
        let vector = Operand::temp(self.out.scratch());
        let mut first = 0;
        for run in lanes.chunk_by(PartialEq::eq) {
            let count = run.len() as u8;
            self.out
                .emit(Op::Mov, &[vector.masked(Mask::run(first, count)), run[0]]);
            first += count;
        }
        vector
    }
}
