//! DXIL's interfaces, from the parts beside its bitcode.

use shader_common::{Binding, Interface, Limit, Limits, Register, RegisterClass, Stage};

use super::{USUAL_ENTRY_POINT, binding, counter, varyings};
use crate::{
    Container, ErrorKind, Result, Tag,
    parts::{
        program::ShaderKind,
        psv::{self, Psv, ResourceKind, ResourceType},
        rdat::{self, Function, Rdat},
    },
};

pub(super) fn interfaces(container: &Container<'_>, limits: &Limits) -> Result<Vec<Interface>> {
    if let Some(part) = container.part(Tag::RDAT) {
        return library(&Rdat::parse(part)?, limits);
    }
    let psv = Psv::of(container)?.ok_or(ErrorKind::MissingPart(Tag::PSV0))?;
    limits.check(Limit::Resources, psv.resources.len())?;
    let name = if psv.entry_point.is_empty() {
        USUAL_ENTRY_POINT
    } else {
        &psv.entry_point
    };
    let mut interface = Interface::new(stage(psv.stage.kind(), Tag::PSV0)?, name);
    interface.workgroup_size = Some(psv.thread_counts).filter(|&counts| counts != [0; 3]);
    for resource in &psv.resources {
        let has_counter = resource.resource_type == ResourceType::UAV_STRUCTURED_WITH_COUNTER;
        push(&mut interface, shader_binding(resource)?, has_counter);
    }
    let mut modes = varyings::Modes::new();
    for input in psv.inputs.iter().filter(|input| input.allocated) {
        let rows = (u32::from(input.start_row)..).take(input.indices.len());
        modes.extend(rows.map(|row| ((row, input.start_column), input.interpolation)));
    }
    varyings::add(&mut interface, container, &modes, limits)?;
    Ok(vec![interface])
}

fn stage(kind: ShaderKind, tag: Tag) -> Result<Stage> {
    Ok(kind.stage().ok_or(ErrorKind::BadValue {
        tag,
        what: "the kind of shader",
        value: kind.0.into(),
    })?)
}

fn class(class: Option<RegisterClass>, tag: Tag, value: u32) -> Result<RegisterClass> {
    Ok(class.ok_or(ErrorKind::BadValue {
        tag,
        what: "a resource's type",
        value,
    })?)
}

fn push(interface: &mut Interface, binding: Binding, has_counter: bool) {
    let counter = has_counter.then(|| counter(&binding));
    interface.bindings.push(binding);
    interface.bindings.extend(counter);
}

fn shader_binding(resource: &psv::Resource) -> Result<Binding> {
    let class = class(
        resource.resource_type.register_class(),
        Tag::PSV0,
        resource.resource_type.0,
    )?;
    // Before version 2 only the type is stored, which does not tell a texture from a typed buffer.
    let shape = match resource.resource_type {
        _ if resource.kind != ResourceKind::INVALID => resource.kind,
        ResourceType::SRV_TYPED | ResourceType::UAV_TYPED => ResourceKind::INVALID,
        _ => ResourceKind::RAW_BUFFER,
    };
    Ok(binding(
        Register {
            class,
            index: resource.first,
            space: resource.space,
        },
        resource.last,
        shape,
    ))
}

fn library(rdat: &Rdat, limits: &Limits) -> Result<Vec<Interface>> {
    limits.check(Limit::Resources, rdat.resources.len())?;
    // Each function gets its own copy of the resources that it uses.
    let used = rdat
        .functions
        .iter()
        .flat_map(|function| resources(rdat, function));
    let copied = used
        .map(|resource| size_of::<Binding>() + resource.name.len())
        .fold(0, usize::saturating_add);
    limits.check(Limit::OutputBytes, copied)?;
    rdat.functions.iter().map(|it| function(rdat, it)).collect()
}

fn resources<'a>(rdat: &'a Rdat, function: &'a Function) -> impl Iterator<Item = &'a rdat::Resource> {
    function
        .resources
        .iter()
        .filter_map(|&index| rdat.resources.get(index as usize))
}

fn function(rdat: &Rdat, function: &Function) -> Result<Interface> {
    let mut interface = Interface::new(stage(function.kind, Tag::RDAT)?, &function.name);
    interface.workgroup_size = function
        .extension
        .as_ref()
        .and_then(|it| it.node.as_ref()?.thread_counts());
    for resource in resources(rdat, function) {
        let class = class(resource.class.register_class(), Tag::RDAT, resource.class.0)?;
        let register = Register {
            class,
            index: resource.first,
            space: resource.space,
        };
        let mut binding = Binding {
            name: Some(resource.name.clone()),
            ..binding(register, resource.last, resource.kind)
        };
        if resource.first == u32::MAX {
            // The linker is left to choose the register. The last one is then the count less two, wrapped.
            binding.register = None;
            binding.count = Some(resource.last.wrapping_add(2));
        }
        push(
            &mut interface,
            binding,
            resource.flags.contains(rdat::ResourceFlags::COUNTER),
        );
    }
    Ok(interface)
}
