//! The front end for shader models 4.0 to 5.1.
//!
//! It walks the code once, decodes each instruction and maps it onto VSIR. What Direct3D means by a
//! signature, a hull shader's phases or a counter is [`d3d`]'s to say.

mod arithmetic;
mod declarations;
mod flow;
mod images;
mod linkage;
mod memory;
mod names;
mod operands;
mod plain;
mod register_names;
mod varyings;

use dxcontainer::{
    Container, Tag,
    parts::features::Features,
    sm4::{self, Instruction, Opcode, ValueType, Version},
};
use shader_common::{Limit, Stage};

use self::{flow::Section, operands::Temps, varyings::Signatures};
use super::d3d::{self, Counters, Hull, Interlock, Table, Varyings, formulas::SamplePositions};
use crate::{
    Error, Foreign, Options, Result,
    ir::{ArrayId, Builder, Flags, Numbering, ResourceId, SharedId, TempId},
};

macro_rules! errors_of_the_format {
    ($($error:ty),*) => {$(
        impl From<$error> for Error {
            #[cold]
            fn from(error: $error) -> Self {
                Self::invalid(error.kind().to_string()).at(error.location())
            }
        }
    )*};
}

errors_of_the_format!(dxcontainer::Error, sm4::DecodeError, sm4::AssembleError);

/// What the source's numbers stand for. The buffers are kept between shaders.
#[derive(Debug, Default)]
pub(super) struct Tables {
    /// By range id, for `cb`, `t`, `s` and `u`.
    ranges: [Table<ResourceId>; 4],
    counters: Counters,
    /// The UAVs of `unorm` and `snorm` texels, by their own ids.
    normalised: Table<()>,
    /// The `r` registers past the declared count.
    uncounted_temps: Table<TempId>,
    arrays: Table<ArrayId>,
    shared: Table<SharedId>,
    labels: Table<flow::Routine>,
    bodies: Table<flow::Routine>,
    linkage: linkage::Linkage,
    varyings: Varyings,
    /// The code has declared lanes that its signatures lack.
    signatures_fall_short: bool,
    hull: Hull,
}

impl Tables {
    fn reset(&mut self, stage: Stage) {
        self.ranges.iter_mut().for_each(Table::clear);
        self.counters.clear();
        self.normalised.clear();
        self.uncounted_temps.clear();
        self.arrays.clear();
        self.shared.clear();
        self.labels.clear();
        self.bodies.clear();
        self.linkage.clear();
        self.varyings.reset(stage);
        self.signatures_fall_short = false;
        self.hull.clear();
    }
}

/// Lifts one program.
struct Lifter<'a> {
    out: &'a mut Builder,
    tables: &'a mut Tables,
    options: &'a Options,
    container: Container<'a>,
    version: Version,
    stage: Stage,
    temps: Temps,
    immediate_constants: Option<ArrayId>,
    sample_positions: SamplePositions,
    banks: varyings::State,
    interlock: Interlock,
    /// What the code being read is part of.
    section: Section,
    /// The flags of the instruction being read.
    flags: Flags,
    /// The flags that every instruction has.
    global_flags: Flags,
    /// Whether the latest instruction was `ret`.
    has_returned: bool,
}

pub(super) fn lift(
    container: Container<'_>,
    options: &Options,
    tables: &mut Tables,
    out: &mut Builder,
) -> Result<()> {
    let Some(part) = container.sm4_code() else {
        return Err(if container.part(Tag::DXIL).is_some() {
            Foreign::Dxil
        } else {
            Foreign::NoCode
        }
        .into());
    };
    d3d::check_checksum(&container, options)?;

    let program = sm4::Program::parse(part.data, part.offset)?;
    // Games ship containers whose signatures lack what the code declares. That is rare, so it is not looked for
    // until a first attempt has met it.
    match attempt(container, &program, Signatures::Stored, options, tables, out) {
        Err(_) if tables.signatures_fall_short => {
            attempt(container, &program, Signatures::Completed, options, tables, out)
        }
        result => result,
    }
}

fn attempt(
    container: Container<'_>,
    program: &sm4::Program<'_>,
    signatures: Signatures,
    options: &Options,
    tables: &mut Tables,
    out: &mut Builder,
) -> Result<()> {
    let version = program.version();
    let stage = program.stage().ok_or(Foreign::NoCode)?;
    if stage == Stage::Library {
        return Err(Error::unsupported(
            "a library function that is not linked into a shader",
        ));
    }
    tables.reset(stage);
    out.reset(stage);
    if version.has_ranges() {
        out.declarations_mut().numbering = Numbering::InOrder;
    }

    let mut lifter = Lifter {
        out,
        tables,
        options,
        container,
        version,
        stage,
        temps: Temps::default(),
        immediate_constants: None,
        sample_positions: SamplePositions::default(),
        banks: varyings::State::default(),
        interlock: Interlock::default(),
        section: if stage == Stage::Hull {
            Section::HullDeclarations
        } else {
            Section::Main
        },
        flags: Flags::empty(),
        // Code is precise until the global flags allow refactoring.
        global_flags: Flags::PRECISE,
        has_returned: false,
    };
    lifter.read_signatures(program, signatures)?;
    lifter.program(program)
}

impl Lifter<'_> {
    fn program(&mut self, program: &sm4::Program<'_>) -> Result<()> {
        for instruction in program.instructions() {
            let instruction = instruction?;
            self.out.at(instruction.location());
            self.statement(&instruction)
                .map_err(|error| error.at(instruction.location()))?;
        }
        self.end_section();

        if self.stage == Stage::Hull {
            let Tables { hull, varyings, .. } = self.tables;
            hull.finish(self.out, varyings, &self.options.limits)?;
        }
        self.finish_linkage()?;
        self.check_routines()?;
        self.name_resources();
        d3d::resources::warn_of_short_buffers(self.out, self.options);
        self.name_registers();
        Ok(())
    }

    /// Lifts a declaration or an instruction.
    #[inline(always)]
    fn statement(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        let opcode = instruction.opcode()?;
        if opcode.is_declaration() {
            return self.declare(instruction);
        }
        if self.section == Section::HullDeclarations && !flow::is_phase(opcode) {
            return Err(Error::invalid("a hull shader has code outside its phases"));
        }

        self.flags = self.global_flags;
        let controls = instruction.controls();
        if controls != sm4::Controls::default() {
            let saturates = opcode.form() == sm4::Form::Plain && controls.saturate();
            self.flags.set(Flags::SAT, saturates);
            if controls.precise() != sm4::Mask::NONE {
                self.flags |= Flags::PRECISE;
            }
        }
        if self.tables.linkage.is_used() {
            self.note_shapes(opcode, instruction)?;
        }

        if opcode == Opcode::Ret {
            self.leave();
        } else if !self.plain(opcode, instruction) {
            self.instruction(opcode, instruction)?;
        }
        self.has_returned = opcode == Opcode::Ret;

        let count = self.out.instruction_count();
        Ok(self.options.limits.check(Limit::Instructions, count)?)
    }

    /// The general way, for what [`Self::plain`] leaves. The opcode's operands tell its family.
    #[inline(never)]
    fn instruction(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        let takes = |wanted| opcode.operand_types().any(|ty| ty == wanted);
        if let Some(direct) = arithmetic::direct(opcode) {
            self.direct(direct, instruction)?;
        } else if let Some(form) = images::sampling_form(opcode) {
            self.sample(opcode, form, instruction)?;
        } else if opcode.destinations().is_empty() {
            self.flow(opcode, instruction)?;
        } else if opcode == Opcode::StoreUavTyped {
            self.image(opcode, instruction)?;
        } else if takes(ValueType::Memory) {
            self.memory(opcode, instruction)?;
        } else if takes(ValueType::Resource) {
            self.image(opcode, instruction)?;
        } else {
            self.composite(opcode, instruction)?;
        }

        if self.banks.has_pending_writes() {
            self.finish_indexed_writes();
        }
        Ok(())
    }

    /// Whether typed UAV loads may have formats other than one 32-bit channel.
    fn loads_any_format(&self) -> bool {
        Features::of(&self.container).map_or(true, |features| {
            features.contains(Features::TYPED_UAV_LOAD_ADDITIONAL_FORMATS)
        })
    }
}
