//! One entry point, and its [`Interface`].

use shader_common::{Binding, Interface, Location, PushConstants, SpecializationConstant, Stage};
use spirv::{ExecutionModel, StorageClass};

use super::{Reflection, Variable, features, varyings};
use crate::{
    Error, ErrorKind, Id, Type,
    budget::Budget,
    grammar::Open,
    types::{TypeId, Unevaluated},
};

#[derive(Clone, Debug)]
pub(super) struct EntryPointData {
    pub name: String,
    pub model: Open<ExecutionModel>,
    pub function: Id,
    pub location: Location,
    pub ty: Option<TypeId>,
    /// The variables in `OpEntryPoint`'s list, by index, in its order.
    pub listed: Vec<u32>,
    /// The variables that the call tree names, by index, sorted. Some that are also listed may be missing.
    pub named: Vec<u32>,
    pub workgroup_size: Option<Result<[u32; 3], Unevaluated>>,
    pub has_local_size_id: bool,
}

impl EntryPointData {
    pub fn new(name: String, model: Open<ExecutionModel>, function: Id, location: Location) -> Self {
        let (listed, named) = (Vec::new(), Vec::new());
        Self {
            name,
            model,
            function,
            location,
            ty: None,
            listed,
            named,
            workgroup_size: None,
            has_local_size_id: false,
        }
    }
}

/// An entry point.
#[derive(Clone, Copy)]
pub struct EntryPoint<'r> {
    pub(super) reflection: &'r Reflection,
    pub(super) data: &'r EntryPointData,
}

impl<'r> EntryPoint<'r> {
    /// Its name, which entry points of other stages may share.
    pub fn name(self) -> &'r str {
        &self.data.name
    }

    /// Its execution model.
    pub fn model(self) -> Open<ExecutionModel> {
        self.data.model
    }

    /// Its stage, if the execution model is a known one.
    pub fn stage(self) -> Option<Stage> {
        Some(match self.model().known()? {
            ExecutionModel::Vertex => Stage::Vertex,
            ExecutionModel::TessellationControl => Stage::Hull,
            ExecutionModel::TessellationEvaluation => Stage::Domain,
            ExecutionModel::Geometry => Stage::Geometry,
            ExecutionModel::Fragment => Stage::Pixel,
            ExecutionModel::GLCompute => Stage::Compute,
            ExecutionModel::Kernel => Stage::Kernel,
            ExecutionModel::TaskNV | ExecutionModel::TaskEXT => Stage::Amplification,
            ExecutionModel::MeshNV | ExecutionModel::MeshEXT => Stage::Mesh,
            ExecutionModel::RayGenerationKHR => Stage::RayGeneration,
            ExecutionModel::IntersectionKHR => Stage::Intersection,
            ExecutionModel::AnyHitKHR => Stage::AnyHit,
            ExecutionModel::ClosestHitKHR => Stage::ClosestHit,
            ExecutionModel::MissKHR => Stage::Miss,
            ExecutionModel::CallableKHR => Stage::Callable,
        })
    }

    /// The id of its function.
    pub fn function(self) -> Id {
        self.data.function
    }

    /// The types of a kernel's arguments. A pointer's storage class gives its address space.
    pub fn parameters(self) -> impl Iterator<Item = Type<'r>> {
        self.data
            .ty
            .into_iter()
            .flat_map(|ty| self.reflection.types.at(ty).parameters())
    }

    /// The variables that `OpEntryPoint` lists: before SPIR-V 1.4, only inputs and outputs.
    pub fn listed_variables(self) -> impl ExactSizeIterator<Item = Variable<'r>> {
        let Reflection { types, variables, .. } = self.reflection;
        self.data.listed.iter().map(move |&index| Variable {
            types,
            data: &variables[index as usize],
        })
    }

    /// Vulkan's static use: the variables that it lists or that its call tree names, in order of declaration.
    pub fn used_variables(self) -> impl Iterator<Item = Variable<'r>> {
        self.reflection
            .variables()
            .zip(self.usage())
            .filter_map(|(variable, used)| used.then_some(variable))
    }

    /// Whether it uses each of the module's variables.
    fn usage(self) -> Vec<bool> {
        let mut is_used: Vec<_> = self.reflection.variables.iter().map(|_| false).collect();
        self.data
            .listed
            .iter()
            .chain(&self.data.named)
            .for_each(|&index| is_used[index as usize] = true);
        is_used
    }

    /// Invocations along x, y and z, if the stage has workgroups and the module gives their size.
    pub fn workgroup_size(self) -> Result<Option<[u32; 3]>, Error> {
        let has_workgroups = matches!(
            self.stage(),
            Some(Stage::Compute | Stage::Kernel | Stage::Mesh | Stage::Amplification)
        );
        let size = self.data.workgroup_size.filter(|_| has_workgroups).transpose();
        size.map_err(|cause| {
            self.error(ErrorKind::Unevaluated {
                what: "the workgroup size",
                cause,
            })
        })
    }

    /// All that a pipeline needs to know of it.
    ///
    /// `bindings` has every resource of the module; `used` is Vulkan's static use, which is being listed or
    /// named in the code.
    pub fn interface(self) -> Result<Interface, Error> {
        self.interface_within(&mut Budget::new(&self.reflection.types.limits))
    }

    pub(super) fn interface_within(self, budget: &mut Budget) -> Result<Interface, Error> {
        let stage = self
            .stage()
            .ok_or_else(|| self.error(ErrorKind::UnknownStage(self.model())))?;
        let mut interface = Interface::new(stage, self.name());
        interface.workgroup_size = self.workgroup_size()?;
        self.add_resources(&mut interface, budget)?;
        let count = |class| {
            self.listed_variables()
                .filter(|variable| variable.storage_class() == class)
                .count()
        };
        interface.inputs.reserve(count(StorageClass::Input));
        interface.outputs.reserve(count(StorageClass::Output));
        for variable in self.listed_variables() {
            varyings::add(variable, &mut interface, budget).map_err(|error| error.at(variable.location()))?;
        }
        for constant in &self.reflection.specialization_constants {
            budget
                .spend(size_of::<SpecializationConstant>() + constant.name.as_ref().map_or(0, String::len))?;
        }
        interface
            .specialization_constants
            .clone_from(&self.reflection.specialization_constants);
        interface.features = features::needed(self, &interface);
        budget.spend(size_of_val(&interface.features[..]))?;
        Ok(interface)
    }

    fn add_resources(self, interface: &mut Interface, budget: &mut Budget) -> Result<(), Error> {
        budget.spend(4 * self.reflection.variables.len())?;
        for (variable, used) in self.reflection.variables().zip(self.usage()) {
            let is_push_block = used && variable.storage_class() == StorageClass::PushConstant;
            if !is_push_block && variable.binding().is_none() {
                continue;
            }
            let members = variable.block_type().map_or(0, |ty| ty.members().len());
            budget.spend(size_of::<Binding>() + members + variable.name_or_block().map_or(0, str::len))?;
            if is_push_block {
                interface.push_constants = push_range(variable, interface.push_constants)?;
            } else if let Some(binding) = variable.descriptor()? {
                interface.bindings.push(Binding { used, ..binding });
            }
        }
        Ok(())
    }

    fn error(self, kind: ErrorKind) -> Error {
        Error::new(kind, self.data.location)
    }
}

/// The range that covers a block, from its lowest member, and `others`. Vulkan counts in whole words.
fn push_range(variable: Variable<'_>, others: Option<PushConstants>) -> Result<Option<PushConstants>, Error> {
    // As for a binding's size, a block without its decorations has no range; `check` reports it.
    let Some(layout) = variable.ty().and_then(Type::known_layout) else {
        return Ok(others);
    };
    let end = u32::try_from(layout.block_size())
        .ok()
        .and_then(|end| end.checked_next_multiple_of(4));
    let mut end =
        end.ok_or_else(|| Error::new(ErrorKind::TooLarge("a push-constant range"), variable.location()))?;
    let mut offset = layout
        .members()
        .map(|(_, member)| member.offset() as u32 & !3)
        .min()
        .unwrap_or(0);
    if let Some(other) = others {
        (offset, end) = (offset.min(other.offset), end.max(other.offset + other.size));
    }
    Ok((end > offset).then(|| PushConstants {
        offset,
        size: end - offset,
    }))
}

impl std::fmt::Debug for EntryPoint<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {:?}", self.model(), self.name())
    }
}
