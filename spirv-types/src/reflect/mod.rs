//! What a module declares, and what each of its entry points uses.
//!
//! [`Module::reflect`] gives a [`Reflection`]. From it come an [`Interface`] per entry point, which
//! [`PipelineLayout::merge`] joins over a pipeline's stages, and the [`Block`]s with their layouts.

mod annotations;
mod block;
mod buffers;
mod comparison;
mod constants;
mod entry_point;
mod features;
mod globals;
mod ids;
mod pipeline;
mod reader;
mod usage;
mod variable;
mod varyings;

pub use block::{Block, BlockKind};
pub use buffers::Buffers;
pub use entry_point::EntryPoint;
use entry_point::EntryPointData;
pub use pipeline::{PipelineBinding, PipelineLayout, PushConstantRange};
use shader_common::{FeatureSet, Interface, SpecializationConstant};
use spirv::Capability;
use usage::Search;
pub use variable::Variable;
use variable::VariableData;

use crate::{Error, ErrorKind, Id, Module, Types, Value, Version, budget::Budget, grammar::Open};

/// Values for specialization constants, by `SpecId`. As in Vulkan, an id that the module lacks is ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Specialization(std::collections::BTreeMap<u32, Value>);

impl Specialization {
    /// No overrides.
    pub fn new() -> Self {
        Self::default()
    }

    /// Overrides one constant. The value must fit its type.
    #[must_use]
    pub fn with(mut self, id: u32, value: impl Into<Value>) -> Self {
        self.0.insert(id, value.into());
        self
    }
}

impl Module<'_> {
    /// Reads the module's declarations, with specialization constants at their defaults.
    pub fn reflect(&self) -> Result<Reflection, Error> {
        self.reflect_specialized(&Specialization::new())
    }

    /// As [`Module::reflect`], with array lengths and workgroup sizes following `overrides`.
    ///
    /// Offsets do not move, so a longer array may run into the next member: [`Reflection::check`] says so.
    pub fn reflect_specialized(&self, overrides: &Specialization) -> Result<Reflection, Error> {
        reader::read(self, overrides, Search::Unlisted)
    }

    /// For each entry point, the global variables that are an operand somewhere in its call tree. This
    /// leaves out what it only lists, which [`EntryPoint::used_variables`] has too.
    pub fn variables_in_code(&self) -> Result<Vec<Vec<Id>>, Error> {
        let Reflection {
            entry_points,
            variables,
            ..
        } = reader::read(self, &Specialization::new(), Search::All)?;
        let ids = |entry: &EntryPointData| {
            entry
                .named
                .iter()
                .map(|&index| variables[index as usize].id)
                .collect()
        };
        Ok(entry_points.iter().map(ids).collect())
    }
}

/// A module's types, global variables and entry points. It does not borrow the module.
#[derive(Clone, Debug)]
pub struct Reflection {
    version: Version,
    types: Types,
    variables: Vec<VariableData>,
    entry_points: Vec<EntryPointData>,
    specialization_constants: Vec<SpecializationConstant>,
    capabilities: Vec<Open<Capability>>,
    extensions: Vec<String>,
    /// What those two need of a device.
    features: FeatureSet,
}

impl Reflection {
    /// Every type.
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// The global variables, in order of declaration.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = Variable<'_>> {
        self.variables.iter().map(|data| Variable {
            types: &self.types,
            data,
        })
    }

    /// The entry points, in the file's order.
    pub fn entry_points(&self) -> impl ExactSizeIterator<Item = EntryPoint<'_>> {
        self.entry_points.iter().map(|data| EntryPoint {
            reflection: self,
            data,
        })
    }

    /// The entry point with this name. If stages share a name, pick from [`Reflection::entry_points`].
    pub fn entry_point(&self, name: &str) -> Result<EntryPoint<'_>, Error> {
        let (what, named) = (
            "entry point",
            self.entry_points().filter(|entry| entry.name() == name),
        );
        match &named.collect::<Vec<_>>()[..] {
            [only] => Ok(*only),
            [] => {
                let known = self.entry_points().map(|entry| entry.name().to_owned()).collect();
                Err(ErrorKind::NotFound {
                    what,
                    name: name.to_owned(),
                    known,
                }
                .into())
            }
            several => {
                let choices = several.iter().map(|entry| entry.model().to_string()).collect();
                Err(ErrorKind::Ambiguous {
                    what,
                    name: name.to_owned(),
                    choices,
                }
                .into())
            }
        }
    }

    /// The interface of the entry point with this name.
    pub fn interface(&self, name: &str) -> Result<Interface, Error> {
        self.entry_point(name)?.interface()
    }

    /// The interface of each entry point, in the file's order.
    pub fn interfaces(&self) -> Result<Vec<Interface>, Error> {
        let mut budget = Budget::new(&self.types.limits);
        self.entry_points()
            .map(|entry| entry.interface_within(&mut budget))
            .collect()
    }

    /// The constants that a pipeline may override, one for each `SpecId`, in order of id.
    pub fn specialization_constants(&self) -> &[SpecializationConstant] {
        &self.specialization_constants
    }

    /// The capabilities that the module declares.
    pub fn capabilities(&self) -> &[Open<Capability>] {
        &self.capabilities
    }

    /// The SPIR-V extensions that the module declares.
    pub fn extensions(&self) -> &[String] {
        &self.extensions
    }
}
