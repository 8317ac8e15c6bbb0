//! A container's DXIL, which `dxcontainer` leaves as bytes.

use std::collections::HashMap;

use dxcontainer::{BufferLayout, Container, ContainerBuf, Part, Summary, Tag};
use dxil::{
    Module,
    shader::{ResourceClass, Variables},
};
use shader_common::{
    Binding, Code, Diagnostic, Interface, Limits, Location, Register, RegisterClass, Severity,
};

use crate::{Error, ErrorKind, Result, Warned, check::relocated};

const LIMITS: &Limits = &Limits::DEFAULT;

/// The part with the code. A file of debug information has only the copy that keeps that information.
fn code_of<'a>(container: &Container<'a>) -> Option<Part<'a>> {
    container.part(Tag::DXIL).or_else(|| container.part(Tag::ILDB))
}

/// The modules that can be read, from the one that keeps the most names to the one that keeps the fewest.
fn modules(container: &Container<'_>) -> impl Iterator<Item = Module> {
    let parts = [Tag::STAT, Tag::ILDB, Tag::DXIL]
        .into_iter()
        .filter_map(|tag| container.part(tag));
    parts.filter_map(without_code)
}

fn without_code(part: Part<'_>) -> Option<Module> {
    let mut module = Module::default();
    module
        .read_metadata(part.data, part.offset, LIMITS)
        .ok()
        .map(|()| module)
}

pub(crate) fn disassemble(container: &Container<'_>) -> Result<String> {
    let part = code_of(container).ok_or_else(|| {
        Error::new(
            ErrorKind::WrongFormat,
            "the container describes DXIL, but has no part with its code",
        )
    })?;
    Ok(dxil::disassemble(part.data, part.offset, LIMITS)?)
}

/// Nothing if the bytes are no container or have no DXIL: `dxcontainer::check` reports that.
pub(crate) fn check(bytes: &[u8], limits: &Limits) -> Vec<Diagnostic> {
    let part = Container::parse(bytes)
        .ok()
        .and_then(|container| code_of(&container));
    part.map_or_else(Vec::new, |part| dxil::check(part.data, part.offset, limits))
}

/// Puts the text's code in `shader`, or in a container of its own.
pub(crate) fn assemble(text: &[u8], shader: Option<&[u8]>) -> Result<Warned<Vec<u8>>> {
    let part = dxil::assemble(text, LIMITS)?;
    let mut warnings = dxil::check(&part, 0, LIMITS);
    warnings
        .iter_mut()
        .for_each(|finding| finding.severity = Severity::Warning);

    let mut container = ContainerBuf::default();
    if let Some(shader) = shader {
        let edited = crate::edit(shader).map_err(Error::about_other_input)?;
        if edited.value.part(Tag::DXIL).is_none() {
            return Err(Error::about_other_input(Error::new(
                ErrorKind::WrongFormat,
                "the container has no DXIL to replace",
            )));
        }
        container = edited.value;
        // That copy of the code, and the hash, would be of the old code.
        container.remove(Tag::ILDB);
        container.remove(Tag::HASH);
        warnings.extend(edited.warnings);
    } else {
        let message = "the container has only the code, which can be translated; Direct3D also needs the parts that `--into` keeps";
        warnings.push(Diagnostic::warning(
            Code::new("code-only"),
            Location::Unknown,
            message,
        ));
    }
    Ok(Warned {
        value: container.set(Tag::DXIL, part).to_bytes()?,
        warnings: relocated(warnings, |_| Location::Unknown),
    })
}

/// The contents of the buffers, from the first module that describes any.
pub(crate) fn variables(container: &Container<'_>) -> Result<Variables> {
    for module in modules(container) {
        let variables = module.variables()?;
        if !variables.types.buffers.is_empty() {
            return Ok(variables);
        }
    }
    Ok(Variables::default())
}

pub(crate) fn buffer_layouts(container: &Container<'_>) -> Result<Vec<BufferLayout>> {
    let Variables { types, unused } = variables(container)?;
    let is_used = |buffer: usize, variable| unused[buffer].binary_search(&variable).is_err();
    Ok(BufferLayout::of_types(&types, is_used, LIMITS)?)
}

pub(crate) fn summary(container: &Container<'_>) -> Result<Summary> {
    let mut summary = container.summary_with(interfaces(container)?, LIMITS)?;
    summary.buffers = buffer_layouts(container).unwrap_or_default();
    Ok(summary)
}

pub(crate) fn interfaces(container: &Container<'_>) -> Result<Vec<Interface>> {
    // `asm` makes a container with no part that describes its code.
    let is_code_only = container.parts().all(|part| part.tag == Tag::DXIL);
    let translated = is_code_only
        .then(|| translated_interface(container))
        .transpose()?;
    let mut interfaces = match &translated {
        Some(interface) => vec![interface.clone()],
        None => container.interfaces(LIMITS)?,
    };
    if let [interface] = &mut interfaces[..] {
        complete(interface, container, translated);
    }
    Ok(interfaces)
}

fn translated_interface(container: &Container<'_>) -> Result<Interface> {
    let lenient = vsir::Options {
        ignore_checksum: true,
        ..Default::default()
    };
    Ok(vsir::translate(container.as_bytes(), &lenient)?.interface)
}

/// Adds what only the bitcode says. Bitcode that cannot be read adds nothing: `check` says why.
fn complete(interface: &mut Interface, container: &Container<'_>, translated: Option<Interface>) {
    match translated.map_or_else(|| translated_interface(container), Ok) {
        Ok(translated) => take_from_translation(interface, translated),
        Err(_) => modules(container).for_each(|module| _ = take_names(interface, &module)),
    }
    let code = code_of(container).and_then(without_code);
    let entry = code.as_ref().and_then(|module| module.entry_point().ok());
    if let Some(entry) = entry.filter(|entry| entry.function.is_some()) {
        interface.entry_point = String::from_utf8_lossy(entry.name).into_owned();
    }
}

/// So that `inspect` and a translation cannot disagree on a resource.
fn take_from_translation(interface: &mut Interface, mut full: Interface) {
    // Only a translation has these.
    full.bindings.retain(|binding| {
        binding
            .register
            .is_some_and(|register| register.class != RegisterClass::Driver)
    });
    for binding in &mut full.bindings {
        binding.set = None;
        binding.binding = None;
    }
    full.driver_values.clear();
    full.features.clear();
    full.warnings.clear();

    // The signatures give each element as it is declared, and not the variable that holds it.
    for output in &mut interface.outputs {
        output.per_primitive = full.outputs.iter().any(|theirs| {
            theirs.per_primitive
                && theirs.semantic == output.semantic
                && theirs.semantic_index == output.semantic_index
        });
    }
    full.inputs = std::mem::take(&mut interface.inputs);
    full.outputs = std::mem::take(&mut interface.outputs);
    *interface = full;
}

fn take_names(interface: &mut Interface, module: &Module) -> dxil::Result<()> {
    let entry = module.entry_point()?;
    let mut unnamed: HashMap<Register, &mut Binding> = interface
        .bindings
        .iter_mut()
        .filter(|it| it.name.is_none())
        .filter_map(|it| Some((it.register?, it)))
        .collect();
    let mut bytes = 0;
    for &class in ResourceClass::ALL {
        for resource in entry.resources(class)? {
            let resource = resource?;
            // Many resources could share one long name.
            bytes += resource.name.len();
            if let Some(binding) = unnamed
                .remove(&resource.register)
                .filter(|_| bytes <= LIMITS.output_bytes as usize)
            {
                binding.name =
                    (!resource.name.is_empty()).then(|| String::from_utf8_lossy(resource.name).into_owned());
            }
        }
    }
    Ok(())
}
