//! What a back end decides before it writes any code, whatever its language: how resources are used and
//! bound, which variables hold the varyings, and so what the `Interface` says.

mod aliases;
pub mod builtins;
mod driver;
pub mod formats;
mod images;
pub mod interface;
mod layout;
mod resources;
pub mod scan;
mod varyings;

use shader_common::{BuiltIn, ImageFormat, Limit, Stage};

use self::scan::{Scan, Use};
pub use self::{
    driver::DriverLayout,
    layout::Layout,
    resources::{Form, Planned},
    varyings::{Holder, Side},
};
use crate::{
    Error, Options, Result,
    binding::{Binder, Placement},
    ir::{
        BlockProgram, ConstantBuffer, Declarations, Image, Op, Operand, Place, Register, Resource, ResourceId,
    },
    target::Profile,
};

/// What is being translated, and all that is decided before any code is written.
pub(crate) struct Plan<'a> {
    pub program: &'a BlockProgram,
    pub declarations: &'a Declarations,
    pub options: &'a Options,
    pub profile: &'static Profile,
    pub scan: &'a Scan,
    pub binder: &'a Binder,
    /// One for each of the program's inputs, outputs and resources.
    pub inputs: &'a [Holder],
    pub outputs: &'a [Holder],
    pub resources: &'a [Planned],
    pub stage: Stage,
    /// The code itself keeps accesses within buffers and images.
    pub guards: bool,
}

impl<'a> Plan<'a> {
    #[inline]
    pub fn resource(&self, id: ResourceId) -> &'a Resource {
        &self.declarations.resources[id.index()]
    }

    /// The format that the caller has named for an image.
    fn given_format(&self, id: ResourceId) -> Option<ImageFormat> {
        let register = self.resource(id).register;
        let mut choices = self.options.formats.iter();
        Some(choices.find(|choice| choice.register == register)?.format)
    }

    /// What the code does with a resource.
    #[inline]
    pub fn use_of(&self, id: ResourceId) -> Use {
        self.scan.resources[id.index()].how
    }

    #[inline]
    pub fn placement(&self, id: ResourceId) -> Placement {
        self.binder.placements()[id.index()]
    }

    /// The image that an operand names, as the target has it.
    pub fn image_of(&self, object: &Operand) -> Option<Image> {
        if let Register::Resource(id, _) = object.register
            && let Form::Image(image, _) = self.resources[id.index()].form
        {
            return Some(image);
        }
        None
    }

    /// The input that has a lane's index, if the workgroup has several rows. naga refuses that built-in there.
    pub fn lane_among_rows(&self) -> Option<usize> {
        let all = self.declarations;
        let has_rows = self.stage == Stage::Compute && all.modes.workgroup_size[1..] != [1, 1];
        let lane = Place::BuiltIn(BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID);
        all.inputs
            .iter()
            .position(|input| has_rows && input.place == lane)
    }

    /// Whether invocations run in quads, between which derivatives can be taken.
    pub fn has_derivatives(&self) -> bool {
        self.stage == Stage::Pixel || self.stage.has_workgroup() && self.declarations.modes.quads.is_some()
    }

    /// Refuses an operation where there are no derivatives.
    pub fn only_with_derivatives(&self, op: impl Into<Op>) -> Result<()> {
        if self.has_derivatives() {
            Ok(())
        } else {
            self.only_in(&[Stage::Pixel], op)
        }
    }

    /// Refuses an operation in any stage but these.
    pub fn only_in(&self, stages: &[Stage], op: impl Into<Op>) -> Result<()> {
        if stages.contains(&self.stage) {
            return Ok(());
        }
        let fault = format!("a {} shader cannot use `{}`", self.stage, op.into());
        Err(Error::invalid(fault))
    }
}

/// The buffers of a [`Plan`], for reuse.
#[derive(Debug, Default)]
pub(crate) struct Planner {
    scan: Scan,
    binder: Binder,
    inputs: Vec<Holder>,
    outputs: Vec<Holder>,
    resources: Vec<Planned>,
}

impl Planner {
    /// Plans a verified program, and refuses the declarations that its stage or the target cannot have.
    #[inline(always)]
    pub fn run<'a>(
        &'a mut self,
        program: &'a BlockProgram,
        options: &'a Options,
        profile: &'static Profile,
        guards: bool,
    ) -> Result<Plan<'a>> {
        let declarations = &program.declarations;
        check_limits(program, options)?;
        self.scan.run(program)?;
        let is_used = |at: usize| self.scan.resources[at].how.contains(Use::NAMED);
        self.binder.place(declarations, options, is_used)?;

        let mut plan = Plan {
            program,
            declarations,
            options,
            profile,
            scan: &self.scan,
            binder: &self.binder,
            inputs: &[],
            outputs: &[],
            resources: &[],
            stage: declarations.stage,
            guards,
        };
        if !plan.profile.optional_stages
            && !matches!(plan.stage, Stage::Vertex | Stage::Pixel | Stage::Compute)
        {
            return Err(options.target.lacks(format!("{} shaders", plan.stage)));
        }
        if plan.stage.has_workgroup() {
            check_workgroup(&plan)?;
        }
        Side::inputs(&plan).choose_holders(&mut self.inputs)?;
        Side::outputs(&plan).choose_holders(&mut self.outputs)?;
        resources::choose_forms(&plan, &mut self.resources)?;

        plan.inputs = &self.inputs;
        plan.outputs = &self.outputs;
        plan.resources = &self.resources;
        Ok(plan)
    }

    /// Where the resources of the latest program went.
    pub fn placements(&self) -> &[Placement] {
        self.binder.placements()
    }
}

fn check_workgroup(plan: &Plan<'_>) -> Result<()> {
    let size = plan.declarations.modes.workgroup_size;
    if size.contains(&0) {
        return Err(Error::invalid("the workgroup's size is missing, or zero"));
    }
    // An invocation's index has 32 bits.
    let fits = size.into_iter().try_fold(1, u32::checked_mul).is_some()
        && size.iter().all(|&side| side <= plan.profile.workgroup_side);
    plan.options.target.demand(fits, "a workgroup this large")
}

fn check_limits(program: &BlockProgram, options: &Options) -> Result<()> {
    let all = &program.declarations;
    let limits = &options.limits;

    let lengths = all.arrays.iter().map(|array| array.length as usize);
    let registers = lengths.fold(all.register_temps(), usize::saturating_add);
    limits.check(Limit::Registers, registers)?;
    limits.check(Limit::Resources, all.resources.len() + all.shared.len())?;
    limits.check(
        Limit::Instructions,
        program.instructions.len().max(all.value_temps as usize),
    )?;

    // The other half is for the values that the back end adds.
    let slots: u64 = all.driver_values.iter().map(|value| u64::from(value.slots)).sum();
    if slots > u64::from(ConstantBuffer::MAX_ROWS / 2) {
        return Err(Error::unsupported(
            "a shader whose driver values do not fit a uniform buffer",
        ));
    }
    Ok(())
}
