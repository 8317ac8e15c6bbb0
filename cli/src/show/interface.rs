//! An entry point as tables, the same for every format.

use std::fmt::{self, Formatter};

use shader_common::{Binding, Interface, ScalarType, SpecializationConstant, Varying};

use super::table::{Table, cell, facts, joined};

pub fn write_all(f: &mut Formatter<'_>, interfaces: &[Interface]) -> fmt::Result {
    interfaces.iter().try_for_each(|interface| write(f, interface))
}

fn write(f: &mut Formatter<'_>, interface: &Interface) -> fmt::Result {
    let push_constants = interface
        .push_constants
        .map(|it| format!("{} bytes at {}", it.size, it.offset));
    let driver_values = interface
        .driver_values
        .iter()
        .map(|it| format!("{} at {}", it.name, it.offset));
    let entry_point = [
        ("name", interface.entry_point.clone()),
        ("stage", interface.stage.to_string()),
        (
            "workgroup",
            cell(interface.workgroup_size.map(|size| joined(size, " x "))),
        ),
        ("push constants", cell(push_constants)),
        ("driver values", joined(driver_values, ", ")),
        ("features", joined(&interface.features, ", ")),
    ];
    write!(f, "{}", facts("Entry point", entry_point))?;
    for (heading, varyings) in [("Inputs", &interface.inputs), ("Outputs", &interface.outputs)] {
        let labels = ["name", "semantic", "location", "type", "notes"];
        write!(f, "{}", Table::new(heading, labels, varyings.iter().map(varying)))?;
    }
    let labels = ["name", "register", ">set", ">binding", "kind", ">size", "notes"];
    write!(
        f,
        "{}",
        Table::new("Bindings", labels, interface.bindings.iter().map(binding))
    )?;
    let constants = interface.specialization_constants.iter().map(constant);
    write!(
        f,
        "{}",
        Table::new(
            "Specialization constants",
            ["name", ">id", "type", "default"],
            constants
        )
    )
}

fn varying(it: &Varying) -> [String; 5] {
    let semantic = it.semantic.as_ref().map(|name| match it.semantic_index {
        Some(index @ 1..) => format!("{name}{index}"),
        _ => name.clone(),
    });
    let place = match (it.location, it.component) {
        (Some(location), Some(lane @ 1..)) => format!("{location}, component {lane}"),
        (Some(location), _) => location.to_string(),
        (None, _) => cell(it.builtin),
    };
    let ty = if it.components == 1 {
        it.scalar.to_string()
    } else {
        format!("{}x{}", it.scalar, it.components)
    };
    let notes = [
        cell(it.interpolation),
        cell(it.sampling),
        cell(it.patch.then_some("patch")),
        cell((it.stream != 0).then(|| format!("stream {}", it.stream))),
    ];
    [cell(it.name.as_ref()), cell(semantic), place, ty, sentence(notes)]
}

fn binding(it: &Binding) -> [String; 7] {
    let kind = match it.count {
        Some(1) => it.kind.to_string(),
        count => format!("{}[{}]", it.kind, cell(count)),
    };
    let flag = |is_set: Option<bool>, word| cell((is_set == Some(true)).then_some(word));
    let notes = [
        cell(it.dimension),
        flag(it.arrayed, "arrayed"),
        flag(it.multisampled, "multisampled"),
        cell(it.sample_type),
        flag(it.comparison, "comparison"),
        cell(it.format),
        cell(it.access),
        flag(Some(!it.used), "unused"),
    ];
    [
        cell(it.name.as_ref()),
        cell(it.register),
        cell(it.set),
        cell(it.binding),
        kind,
        cell(it.size),
        sentence(notes),
    ]
}

fn constant(it: &SpecializationConstant) -> [String; 4] {
    let default = match it.scalar {
        ScalarType::Bool => (it.default != 0).to_string(),
        ScalarType::F32 => format!("{:?}", f32::from_bits(it.default as u32)),
        ScalarType::F64 => format!("{:?}", f64::from_bits(it.default)),
        ScalarType::I32 => (it.default as i32).to_string(),
        ScalarType::I8 => (it.default as i8).to_string(),
        ScalarType::I16 => (it.default as i16).to_string(),
        ScalarType::I64 => (it.default as i64).to_string(),
        ScalarType::U8 | ScalarType::U16 | ScalarType::U32 | ScalarType::U64 => it.default.to_string(),
        _ => format!("bits {:#x}", it.default),
    };
    [
        cell(it.name.as_ref()),
        it.id.to_string(),
        it.scalar.to_string(),
        default,
    ]
}

fn sentence<const N: usize>(notes: [String; N]) -> String {
    joined(notes.iter().filter(|note| !note.is_empty()), ", ")
}
