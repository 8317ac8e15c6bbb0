//! What `inspect` says of a Direct3D 9 shader or effect.

use std::fmt::{self, Formatter};

use toolkit::{
    d3d9::{
        constants::{Constant, DefaultValue},
        effect::{Parameter, ShaderNumber, StateKind, Value},
    },
    inspect::{D3d9Facts, EffectFacts},
};

use super::{
    interface,
    table::{Table, cell, facts, joined},
};

/// A longer value is for `--json` or `disasm` to show.
const LONGEST_VALUE: usize = 60;

fn shortened(mut value: String) -> String {
    if value.len() > LONGEST_VALUE {
        value.replace_range(value.floor_char_boundary(LONGEST_VALUE).., "...");
    }
    value
}

fn default_value(value: &DefaultValue) -> String {
    shortened(match value {
        DefaultValue::Floats(rows) => joined(rows.as_flattened(), ", "),
        DefaultValue::Integers(rows) => joined(rows.as_flattened(), ", "),
        DefaultValue::Booleans(rows) => joined(rows, ", "),
    })
}

fn constants(heading: &str, constants: &[Constant]) -> Table<5> {
    let rows = constants.iter().map(|constant| {
        let length = (constant.elements > 1).then(|| format!("[{}]", constant.elements));
        [
            constant.name.clone(),
            constant.declaration().type_name() + &cell(length),
            format!("{}{}", constant.set, constant.index),
            constant.count.to_string(),
            cell(constant.default.as_ref().map(default_value)),
        ]
    });
    Table::new(heading, ["name", "type", "register", ">count", "default"], rows)
}

pub fn write_shader(f: &mut Formatter<'_>, it: &D3d9Facts) -> fmt::Result {
    let preshader = it
        .preshader
        .as_ref()
        .map(|it| format!("of length {}", it.instructions.len()));
    let overview = [
        ("format", it.format.to_string()),
        ("profile", it.profile.to_string()),
        ("creator", cell(it.creator.as_ref())),
        ("preshader", cell(preshader)),
    ];
    write!(f, "{}", facts("", overview))?;
    interface::write_all(f, &it.interfaces)?;
    write!(f, "{}", constants("Constants", &it.constants))?;
    it.preshader
        .iter()
        .try_for_each(|it| write!(f, "{}", constants("Preshader inputs", &it.inputs.constants)))
}

fn parameter_row(parameter: &Parameter) -> [String; 4] {
    let length = (parameter.elements != 0).then(|| format!("[{}]", parameter.elements));
    [
        cell(parameter.name.as_ref()),
        parameter.type_name() + &cell(length),
        cell(parameter.semantic.as_ref()),
        cell((parameter.value != Value::None).then(|| shortened(parameter.value.to_string()))),
    ]
}

pub fn write_effect(f: &mut Formatter<'_>, it: &EffectFacts) -> fmt::Result {
    write!(f, "{}", facts("", [("format", it.format.to_string())]))?;
    let parameters = it.parameters.iter().map(parameter_row);
    write!(
        f,
        "{}",
        Table::new("Parameters", ["name", "type", "semantic", "value"], parameters)
    )?;

    let numbers = |shaders: &[ShaderNumber]| shortened(joined(shaders.iter().map(|number| number.0), " "));
    let passes = it
        .techniques
        .iter()
        .flat_map(|technique| technique.passes.iter().map(move |pass| (technique, pass)));
    let rows = passes.map(|(technique, pass)| {
        let kinds = pass.states.iter().map(|state| state.kind);
        let others = kinds.filter(|kind| ![StateKind::VERTEX_SHADER, StateKind::PIXEL_SHADER].contains(kind));
        [
            cell(technique.name.as_ref()),
            cell(pass.name.as_ref()),
            numbers(&pass.vertex_shaders),
            numbers(&pass.pixel_shaders),
            shortened(joined(others, " ")),
        ]
    });
    let labels = [
        "technique",
        "pass",
        "vertex shaders",
        "pixel shaders",
        "other states",
    ];
    write!(f, "{}", Table::new("Passes", labels, rows))?;

    let rows = it.shaders.iter().enumerate().map(|(number, shader)| {
        [
            number.to_string(),
            shader.profile.to_string(),
            shader.offset.to_string(),
            shader.size.to_string(),
            shader.constants.len().to_string(),
            cell(shader.preshader.as_ref().map(|_| "preshader")),
        ]
    });
    write!(
        f,
        "{}",
        Table::new(
            "Shaders",
            [">number", "profile", ">offset", ">size", ">constants", "notes"],
            rows
        )
    )
}
