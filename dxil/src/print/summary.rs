//! The comment that opens a listing: the profile, the signatures and the resources.

use std::fmt::{self, Write};

use super::text::{Bounded, Escaped};
use crate::{
    Module,
    shader::{ComponentType, Element, Resource, ResourceClass, SignatureKind, SystemValue},
};

/// Metadata that does not decode is left out here: it is printed in full below, and `check` reports it.
pub(super) fn write(module: &Module, out: &mut Bounded) -> fmt::Result {
    let (Ok(model), Ok(entry)) = (module.shader_model(), module.entry_point()) else {
        return Ok(());
    };
    writeln!(out, "; {}", format!("{model} {}", Escaped(entry.name)).trim_end())?;
    for &kind in SignatureKind::ALL {
        for element in entry.signature(kind).into_iter().flatten().flatten() {
            write_element(kind, &element, out)?;
        }
    }
    for &class in ResourceClass::ALL {
        for resource in entry.resources(class).into_iter().flatten().flatten() {
            write_resource(&resource, out)?;
        }
    }
    writeln!(out)
}

fn write_element(kind: SignatureKind, element: &Element<'_>, out: &mut Bounded) -> fmt::Result {
    write!(
        out,
        "; {kind} {}: {}{}",
        element.id, element.component_type, element.columns
    )?;
    if element.rows != 1 {
        write!(out, "[{}]", element.rows)?;
    }
    write!(
        out,
        " {}{}",
        Escaped(element.semantic),
        element.semantic_index(0).unwrap_or_default()
    )?;
    if let Some((row, column)) = element.start {
        let lanes = "xyzw".chars().skip(column.into()).take(element.columns.into());
        write!(out, ", register {row}.{}", lanes.collect::<String>())?;
    }
    if kind == SignatureKind::Input
        && element.system_value == SystemValue::NONE
        && element.interpolation.0 != 0
    {
        write!(out, ", {}", element.interpolation)?;
    }
    writeln!(out)
}

fn write_resource(resource: &Resource<'_>, out: &mut Bounded) -> fmt::Result {
    let properties = resource.properties;
    write!(out, "; {} {}: {}", properties.class, resource.id, properties.kind)?;
    if properties.component_type != ComponentType::INVALID {
        write!(out, "<{}>", properties.component_type)?;
    }
    if !resource.name.is_empty() {
        write!(out, " {}", Escaped(resource.name))?;
    }
    match resource.count {
        Some(1) => {}
        Some(count) => write!(out, "[{count}]")?,
        None => out.write_str("[]")?,
    }
    write!(out, ", register({})", resource.register)?;
    if properties.bytes != 0 {
        write!(out, ", {} bytes", properties.bytes)?;
    }
    writeln!(out)
}
