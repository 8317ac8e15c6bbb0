//! The front end for shader models 4.0 to 5.1.
//!
//! It walks the code once. Inputs are read where they are used. Outputs live in temporaries, which are
//! copied out at each return and each emitted vertex.

mod arithmetic;
mod declarations;
mod flow;
mod hull;
mod images;
mod inputs;
mod linkage;
mod memory;
mod names;
mod operands;
mod outputs;
mod plain;
mod signature;
mod table;

use dxcontainer::{
    ChecksumState, Container, Tag,
    parts::features::Features,
    sm4::{self, Instruction, Opcode, Version},
};
use shader_common::{Limit, Location, Stage};

use self::table::Table;
use crate::{
    Error, ErrorKind, Foreign, Options, Result,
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
    /// By the UAV's own id.
    counters: Table<ResourceId>,
    /// The UAVs of `unorm` and `snorm` texels, by their own ids.
    normalised: Table<()>,
    arrays: Table<ArrayId>,
    shared: Table<SharedId>,
    labels: Table<flow::Routine>,
    bodies: Table<flow::Routine>,
    linkage: linkage::Linkage,
    elements: Vec<signature::Element>,
    phases: Vec<hull::Phase>,
}

impl Tables {
    fn clear(&mut self) {
        self.ranges.iter_mut().for_each(Table::clear);
        self.counters.clear();
        self.normalised.clear();
        self.arrays.clear();
        self.shared.clear();
        self.labels.clear();
        self.bodies.clear();
        self.linkage.clear();
        self.elements.clear();
        self.phases.clear();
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
    /// The first `r` register, and how many there are.
    temps: (TempId, u32),
    immediate_constants: Option<ArrayId>,
    sample_positions: Option<ArrayId>,
    varyings: signature::Varyings,
    hull: hull::State,
    /// What the code being read is part of.
    section: flow::Section,
    /// Writes to `o[r0.x]` that wait for the end of the instruction.
    pending_writes: [Option<outputs::IndexedWrite>; 2],
    /// The flags of the instruction being read, and those that every instruction has.
    flags: Flags,
    global_flags: Flags,
    has_ordered_views: bool,
    has_returned: bool,
}

pub(super) fn lift(bytes: &[u8], options: &Options, tables: &mut Tables, out: &mut Builder) -> Result<()> {
    let container = Container::parse(bytes)?;
    let Some(part) = container.sm4_code() else {
        return Err(if container.part(Tag::DXIL).is_some() {
            Foreign::Dxil
        } else {
            Foreign::NoCode
        }
        .into());
    };
    if !options.ignore_checksum && container.checksum_state() == ChecksumState::Wrong {
        return Err(Error::from(ErrorKind::Checksum).at(Location::byte(Container::MAGIC.len())));
    }
    let program = sm4::Program::parse(part.data, part.offset)?;
    let (version, stage) = (program.version(), program.stage().ok_or(Foreign::NoCode)?);
    tables.clear();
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
        temps: (TempId(0), 0),
        immediate_constants: None,
        sample_positions: None,
        varyings: signature::Varyings::default(),
        hull: hull::State::default(),
        section: if stage == Stage::Hull {
            flow::Section::HullDeclarations
        } else {
            flow::Section::Main
        },
        pending_writes: [None; 2],

        flags: Flags::empty(),
        global_flags: Flags::PRECISE,
        has_ordered_views: false,
        has_returned: false,
    };
    lifter.program(&program)
}

impl Lifter<'_> {
    fn program(&mut self, program: &sm4::Program<'_>) -> Result<()> {
        self.read_signatures()?;
        for instruction in program.instructions() {
            let instruction = instruction?;
            self.out.at(instruction.location());
            self.statement(&instruction)
                .map_err(|error| error.at(instruction.location()))?;
        }
        self.end_section();
        self.finish_hull()?;
        self.finish_linkage()?;
        self.check_routines()?;
        self.name_resources();
        Ok(())
    }

    #[inline(always)]
    fn statement(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        let opcode = instruction.opcode()?;
        if opcode.is_declaration() {
            return self.declare(instruction);
        }
        let controls = instruction.controls();
        self.flags = self.global_flags;
        if controls != sm4::Controls::default() {
            self.flags.set(
                Flags::SAT,
                opcode.form() == sm4::Form::Plain && controls.saturate(),
            );
            if controls.precise() != sm4::Mask::NONE {
                self.flags |= Flags::PRECISE;
            }
        }
        if self.section == flow::Section::HullDeclarations && !hull::is_phase(opcode) {
            return Err(Error::invalid("a hull shader has code outside its phases"));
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
        Ok(self
            .options
            .limits
            .check(Limit::Instructions, self.out.instruction_count())?)
    }

    #[inline(never)]
    fn instruction(&mut self, opcode: Opcode, instruction: &Instruction<'_>) -> Result<()> {
        if let Some(direct) = arithmetic::direct(opcode) {
            self.direct(direct, instruction)?;
        } else if let Some(form) = images::sampling_form(opcode) {
            self.sample(opcode, form, instruction)?;
        } else if opcode.destinations().is_empty() {
            self.flow(opcode, instruction)?;
        } else if opcode.operand_types().any(|ty| ty == sm4::ValueType::Memory)
            && opcode != Opcode::StoreUavTyped
        {
            self.memory(opcode, instruction)?;
        } else if opcode
            .operand_types()
            .any(|ty| matches!(ty, sm4::ValueType::Resource | sm4::ValueType::Memory))
        {
            self.image(opcode, instruction)?;
        } else {
            self.composite(opcode, instruction)?;
        }
        if self.pending_writes[0].is_some() {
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
