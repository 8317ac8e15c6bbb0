//! Inputs and outputs, as one entry for each scalar or vector.
//!
//! A matrix, an array or a struct takes consecutive locations, so it gives an entry for each of its parts.
//! A built-in gives one entry, whose `components` counts all its scalars.

use shader_common::{BuiltIn, Interface, Interpolation, Limit, Sampling, Stage, Varying};
use spirv::{Decoration, StorageClass};

use super::Variable;
use crate::{
    Error, ErrorKind, Type,
    budget::Budget,
    types::{Decorations, TypeKind},
};

/// What a variable or a member says of all that is inside it.
#[derive(Clone, Copy, Default)]
struct Qualifiers {
    builtin: Option<BuiltIn>,
    component: u32,
    interpolation: Option<Interpolation>,
    sampling: Option<Sampling>,
    patch: bool,
    stream: u32,
}

impl Qualifiers {
    fn and(self, decorations: Decorations<'_>) -> Self {
        let has = |decoration| decorations.has(decoration);
        Self {
            builtin: decorations
                .value(Decoration::BuiltIn)
                .map(BuiltIn)
                .or(self.builtin),
            component: decorations.value(Decoration::Component).unwrap_or(self.component),
            interpolation: (has(Decoration::Flat) || has(Decoration::PerVertexKHR))
                .then_some(Interpolation::Flat)
                .or(has(Decoration::NoPerspective).then_some(Interpolation::Linear))
                .or(self.interpolation),
            sampling: (has(Decoration::Sample).then_some(Sampling::Sample))
                .or(has(Decoration::Centroid).then_some(Sampling::Centroid))
                .or(self.sampling),
            patch: self.patch || has(Decoration::Patch),
            stream: decorations.value(Decoration::Stream).unwrap_or(self.stream),
        }
    }
}

pub(super) fn add(
    variable: Variable<'_>,
    interface: &mut Interface,
    budget: &mut Budget,
) -> Result<(), Error> {
    let is_input = variable.storage_class() == StorageClass::Input;
    let Some(ty) = variable
        .ty()
        .filter(|_| is_input || variable.storage_class() == StorageClass::Output)
    else {
        return Ok(());
    };
    let decorations = variable.decorations();
    let mut qualifiers = Qualifiers::default().and(decorations);
    let is_per_vertex = match (interface.stage, is_input) {
        (Stage::Hull, _) | (Stage::Domain | Stage::Geometry, true) | (Stage::Mesh, false) => {
            let is_level = matches!(
                qualifiers.builtin,
                Some(BuiltIn::TESS_LEVEL_OUTER | BuiltIn::TESS_LEVEL_INNER)
            );
            qualifiers.patch |= is_level;
            budget.spend(4 * ty.innermost().members().len())?;
            !qualifiers.patch
                && !ty
                    .innermost()
                    .members()
                    .any(|member| member.decorations().has(Decoration::Patch))
        }
        (Stage::Pixel, true) if ty.is_array() => {
            budget.spend(4 * decorations.iter().count())?;
            decorations.has(Decoration::PerVertexKHR)
        }
        _ => false,
    };
    let mut flattener = Flattener {
        is_interpolated: is_input && interface.stage == Stage::Pixel,
        list: if is_input {
            &mut interface.inputs
        } else {
            &mut interface.outputs
        },
        budget,
        location: decorations.value(Decoration::Location),
    };
    flattener.add(
        ty.array_element().filter(|_| is_per_vertex).unwrap_or(ty),
        variable.name(),
        qualifiers,
    )
}

struct Flattener<'a> {
    list: &'a mut Vec<Varying>,
    budget: &'a mut Budget,
    is_interpolated: bool,
    /// The next free location.
    location: Option<u32>,
}

impl Flattener<'_> {
    fn add(&mut self, ty: Type<'_>, name: Option<&str>, qualifiers: Qualifiers) -> Result<(), Error> {
        self.budget
            .spend(size_of::<Varying>() + name.map_or(0, str::len))?;
        if ty.is_struct() {
            return ty.members().try_for_each(|member| {
                self.location = member.decorations().value(Decoration::Location).or(self.location);
                let path = name.map(|name| format!("{name}.{}", member.label()));
                self.add(
                    member.ty(),
                    path.as_deref().or(member.name()),
                    qualifiers.and(member.decorations()),
                )
            });
        }
        let is_whole = ty.is_vector() || (qualifiers.builtin.is_some() && !ty.innermost().is_struct());
        if !is_whole
            && (ty.is_matrix() || ty.array_element().is_some())
            && let Some(part) = ty.element_type(0)
        {
            return (0..count(ty)?).try_for_each(|_| self.add(part, name, qualifiers));
        }
        self.add_entry(ty, name, qualifiers)
    }

    fn add_entry(
        &mut self,
        mut ty: Type<'_>,
        name: Option<&str>,
        qualifiers: Qualifiers,
    ) -> Result<(), Error> {
        let mut components = 1u32;
        while (ty.is_composite() || ty.is_runtime_array())
            && let Some(part) = ty.element_type(0)
        {
            let product = components.checked_mul(count(ty)?);
            (components, ty) = (
                product.ok_or_else(|| Error::from(ErrorKind::TooLarge("an input or output")))?,
                part,
            );
        }
        // An image or a sampler here is a 64-bit handle.
        let scalar = ty.shared_scalar().unwrap_or(shader_common::ScalarType::U64);
        let Qualifiers {
            builtin,
            component,
            interpolation,
            sampling,
            patch,
            stream,
        } = qualifiers;
        let is_user = builtin.is_none();
        ty.types.limits.check(Limit::Registers, self.list.len() + 1)?;
        self.list.push(Varying {
            name: name.map(str::to_owned),
            location: self.location.filter(|_| is_user),
            component: is_user.then_some(component),
            builtin,
            interpolation: interpolation
                .or((is_user && self.is_interpolated).then_some(Interpolation::Perspective)),
            sampling,
            patch,
            stream,
            ..Varying::new(scalar, components)
        });
        if is_user {
            // A location holds four 32-bit lanes.
            let locations = components.div_ceil(if scalar.bits() == Some(64) { 2 } else { 4 });
            self.location = self.location.and_then(|location| location.checked_add(locations));
        }
        Ok(())
    }
}

/// How many parts a vector, a matrix or an array has. Of a runtime array, one is shown.
fn count(ty: Type<'_>) -> Result<u32, Error> {
    let what = "the length of an input or output";
    let count = match ty.kind() {
        TypeKind::Array { length, .. } => length
            .value()
            .map_err(|cause| ErrorKind::Unevaluated { what, cause })?,
        _ => ty.element_count().unwrap_or(1),
    };
    u32::try_from(count).map_err(|_| ErrorKind::TooLarge(what).into())
}
