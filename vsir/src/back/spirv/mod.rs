//! The SPIR-V back end.
//!
//! [`scan`] looks at the whole program first. Then a [`Writer`] declares what is used and writes each block
//! in one pass. It refuses all that a stage or the target cannot do, so that what it writes is valid.

mod arithmetic;
mod arrays;
mod constants;
mod driver;
mod emit;
mod entry;
mod features;
mod flow;
mod image;
mod instruction;
mod interface;
mod memory;
mod resources;
mod scan;
mod synchronise;
mod values;
mod varyings;

use shader_common::{Limit, PushConstants, Stage};
use spirv_types::{
    Builder,
    builder::Id,
    spirv::{AddressingModel, Capability, MemoryModel},
};

use self::{
    driver::DriverBuffer,
    resources::Declared,
    scan::Scan,
    values::{Cache, Lane, Temps},
    varyings::Variable,
};
use crate::{
    Error, Options, Result, Translation,
    binding::{Binder, Placement, Slot},
    ir::{BlockProgram, ConstantBuffer, FunctionId, Span},
    target::Profile,
};

/// SPIR-V's universal limits.
const MAX_GLOBALS: usize = 65_535;

/// An array type's element, length and stride.
type ArrayKey = (Id, Option<u32>, u32);

/// The back end's buffers, for reuse.
#[derive(Debug)]
pub(crate) struct Backend {
    out: Builder,
    scan: Scan,
    binder: Binder,
    temps: Temps,
    cache: Cache,
    inputs: Vec<Variable>,
    outputs: Vec<Variable>,
    resources: Vec<Declared>,
    members: Vec<Span>,
    arrays: Vec<Id>,
    shared: Vec<Id>,
    array_types: Vec<(ArrayKey, Id)>,
    entry_globals: Vec<u32>,
    words: Vec<u32>,
    driver: DriverBuffer,
}

impl Default for Backend {
    fn default() -> Self {
        Self {
            out: Builder::new(crate::Target::default().profile().version),
            scan: Scan::default(),
            binder: Binder::default(),
            temps: Temps::default(),
            cache: Cache::default(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            resources: Vec::new(),
            members: Vec::new(),
            arrays: Vec::new(),
            shared: Vec::new(),
            array_types: Vec::new(),
            entry_globals: Vec::new(),
            words: Vec::new(),
            driver: DriverBuffer::default(),
        }
    }
}

/// Writes one module.
struct Writer<'a> {
    program: &'a BlockProgram,
    options: &'a Options,
    scan: &'a Scan,
    placements: &'a [Placement],
    stage: Stage,
    profile: Profile,
    /// The code itself keeps accesses within buffers and images.
    guards: bool,

    out: &'a mut Builder,
    temps: &'a mut Temps,
    cache: &'a mut Cache,
    inputs: &'a mut Vec<Variable>,
    outputs: &'a mut Vec<Variable>,
    resources: &'a mut Vec<Declared>,
    /// The rows of each member of the constant buffers that have names.
    members: &'a mut Vec<Span>,
    /// The variables of arrays and of shared memory; zero until they are needed.
    arrays: &'a mut Vec<Id>,
    shared: &'a mut Vec<Id>,
    array_types: &'a mut Vec<(ArrayKey, Id)>,
    entry_globals: &'a mut Vec<u32>,
    /// Room for a long instruction.
    words: &'a mut Vec<u32>,
    driver: &'a mut DriverBuffer,
    features: shader_common::FeatureSet,
    push_constants: Option<PushConstants>,
    global_count: usize,
    glsl_set: Option<Id>,
    own_invocation_id: Option<Id>,
    has_interlock: bool,
    has_storage_images: bool,
    first_function: Id,
    first_label: Id,
    /// The SPIR-V block being written, and the position of the program's block that it is part of.
    current_label: Id,
    position: u32,
    /// The instruction being written is precise.
    precise: bool,
    /// A fault met while reading an operand. It ends the translation after the instruction.
    failure: Option<Error>,
}

impl Backend {
    /// Translates a verified program, and takes the names out of it.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        program: &mut BlockProgram,
        options: &Options,
        guards: bool,
    ) -> Result<Translation> {
        check_limits(program, options)?;
        self.scan.run(program)?;
        let scan = &self.scan;
        self.binder.place(&program.declarations, options, |at| {
            scan.resources[at].how.contains(scan::Use::NAMED)
        })?;
        let (mut writer, binder) = self.writer(program, options, guards);
        let driver_slot = writer.module(binder)?;
        let (spirv, mut interface) = (writer.out.finish()?, writer.interface(driver_slot));
        interface::move_names(
            &mut program.declarations,
            self.binder.placements(),
            &mut interface,
        );
        Ok(Translation { spirv, interface })
    }

    fn writer<'a>(
        &'a mut self,
        program: &'a BlockProgram,
        options: &'a Options,
        guards: bool,
    ) -> (Writer<'a>, &'a Binder) {
        let (all, profile) = (&program.declarations, options.target.profile());
        self.out.reset(profile.version);
        self.out.set_generator(profile.generator);
        self.temps.reset(all.temps);
        for (variables, count) in [
            (&mut self.arrays, all.arrays.len()),
            (&mut self.shared, all.shared.len()),
        ] {
            variables.clear();
            variables.resize(count, Id(0));
        }
        self.array_types.clear();
        self.driver.clear();
        self.entry_globals.clear();
        let writer = Writer {
            program,
            options,
            scan: &self.scan,
            placements: self.binder.placements(),
            stage: all.stage,
            profile,
            guards,
            first_function: self.out.ids(program.functions.len() as u32),
            first_label: self.out.ids(program.blocks.len() as u32),
            out: &mut self.out,
            temps: &mut self.temps,
            cache: &mut self.cache,
            inputs: &mut self.inputs,
            outputs: &mut self.outputs,
            resources: &mut self.resources,
            members: &mut self.members,
            arrays: &mut self.arrays,
            shared: &mut self.shared,
            array_types: &mut self.array_types,
            entry_globals: &mut self.entry_globals,
            words: &mut self.words,
            driver: &mut self.driver,
            features: shader_common::FeatureSet::default(),
            push_constants: None,
            global_count: 0,
            glsl_set: None,
            own_invocation_id: None,
            has_interlock: false,
            has_storage_images: false,
            current_label: Id(0),
            position: 0,
            precise: false,
            failure: None,
        };
        (writer, &self.binder)
    }
}

fn check_limits(program: &BlockProgram, options: &Options) -> Result<()> {
    let (all, limits) = (&program.declarations, &options.limits);
    let rows = all.arrays.iter().fold(all.temps as usize, |sum, array| {
        sum.saturating_add(array.length as usize)
    });
    limits.check(Limit::Registers, rows)?;
    limits.check(Limit::Resources, all.resources.len() + all.shared.len())?;
    limits.check(Limit::Instructions, program.instructions.len())?;
    if all
        .driver_values
        .iter()
        .map(|value| u64::from(value.slots))
        .sum::<u64>()
        > u64::from(ConstantBuffer::MAX_ROWS / 2)
    {
        return Err(Error::unsupported(
            "a shader whose driver values do not fit a uniform buffer",
        ));
    }
    Ok(())
}

impl Writer<'_> {
    /// Writes all of the module, and gives the place of its driver values.
    #[inline(never)]
    fn module(&mut self, binder: &Binder) -> Result<Option<Slot>> {
        self.out.capability(Capability::Shader);
        self.out
            .memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        let model = self.declare_stage()?;
        self.declare_varyings()?;
        self.declare_resources()?;
        self.functions()?;
        let driver_slot = self
            .driver
            .size()
            .map(|_| binder.driver_slot(&self.program.declarations, self.options))
            .transpose()?;
        driver_slot
            .into_iter()
            .for_each(|slot| self.declare_driver_buffer(slot));
        if self.global_count > MAX_GLOBALS {
            return Err(Error::unsupported(format!(
                "a shader that needs more than {MAX_GLOBALS} global variables"
            )));
        }
        self.out.entry_point(
            model,
            self.function_id(FunctionId::MAIN),
            entry::ENTRY_POINT,
            self.entry_globals,
        );
        Ok(driver_slot)
    }

    /// Names an id with some text and a number. `format!` would be a tenth of a small shader's time.
    fn name(&mut self, target: Id, [prefix, stem]: [&str; 2], number: u32) {
        self.out
            .name_from(target, [prefix, stem, itoa::Buffer::new().format(number)]);
    }

    #[cold]
    fn fail(&mut self, error: Error) -> Lane {
        self.failure.get_or_insert(error);
        Lane::ZERO
    }
}
