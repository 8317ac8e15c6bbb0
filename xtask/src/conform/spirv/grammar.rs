//! Writes the operand tables from the Khronos grammar, and checks that the committed ones are the same.
//!
//! A table that differs is written beside the old one, with `.new` after its name.

use std::{fmt::Write, path::Path};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::read_json;
use crate::{conform::Tally, workspace};

const HEADING: &str = "\
// Facts from the machine-readable SPIR-V grammar, (c) The Khronos Group Inc., MIT licence.
// Written by `cargo xtask conform spirv-grammar`; do not edit.

";

/// Each grammar's file, its table, and what goes before the names of its enumerations if they are used.
const GRAMMARS: [(&str, &str, Option<&str>); 6] = [
    ("spirv.core", "CORE", Some("")),
    ("extinst.glsl.std.450", "GLSL", None),
    ("extinst.opencl.std.100", "OPENCL", None),
    ("extinst.debuginfo", "DEBUG_INFO", Some("")),
    (
        "extinst.opencl.debuginfo.100",
        "OPENCL_DEBUG_INFO",
        Some("OpenCl"),
    ),
    (
        "extinst.nonsemantic.shader.debuginfo.100",
        "SHADER_DEBUG_INFO",
        None,
    ),
];

#[derive(Deserialize)]
struct Grammar {
    instructions: Vec<Entry>,
    #[serde(default)]
    operand_kinds: Vec<OperandKind>,
}

#[derive(Deserialize)]
struct OperandKind {
    category: String,
    kind: String,
    #[serde(default)]
    enumerants: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(alias = "opname", alias = "enumerant")]
    name: String,
    #[serde(alias = "opcode")]
    value: serde_json::Value,
    #[serde(default, alias = "parameters")]
    operands: Vec<Operand>,
    #[serde(default)]
    aliases: Vec<String>,
}

#[derive(Deserialize)]
struct Operand {
    kind: String,
    #[serde(default)]
    quantifier: String,
}

pub fn run(corpus: &Path) -> Result<Tally> {
    let [mut core, mut extended, mut enumerations] = [HEADING; 3].map(str::to_owned);
    enumerations += "enumerations! {\n";
    for (file, table, prefix) in GRAMMARS {
        let mut grammar: Grammar = read_json(&corpus.join(format!("spirv/grammar/{file}.grammar.json")))?;
        grammar
            .operand_kinds
            .retain(|kind| prefix.is_some() && !kind.enumerants.is_empty());
        let spell = |name: &str| match grammar.operand_kinds.iter().any(|own| own.kind == name) {
            true => format!("{}{name}", prefix.unwrap_or_default()),
            false => basic_kind(name).to_owned(),
        };
        let instructions = if table == "CORE" { &mut core } else { &mut extended };
        writeln!(
            instructions,
            "instructions! {{\n    {table}\n{}}}",
            rows(&grammar.instructions, "    ", &spell)?
        )?;
        for kind in &grammar.operand_kinds {
            let category = if kind.category == "BitEnum" {
                "Mask"
            } else {
                "Value"
            };
            let rows = rows(&kind.enumerants, "        ", &spell)?;
            writeln!(
                enumerations,
                "    {category} {} {{\n{rows}    }}",
                spell(&kind.kind)
            )?;
        }
    }
    enumerations += "}\n";

    let mut tally = Tally::default();
    for (file, text) in [
        ("core.rs", core),
        ("extended.rs", extended),
        ("enumerations.rs", enumerations),
    ] {
        tally.record(
            file,
            compare(
                &workspace::root()
                    .join("spirv-types/src/grammar/tables")
                    .join(file),
                &text,
            ),
        );
    }
    Ok(tally)
}

fn basic_kind(name: &str) -> &str {
    match name {
        "IdResultType" => "ResultType",
        "IdResult" => "Result",
        "IdRef" | "IdScope" | "IdMemorySemantics" => "Id",
        "LiteralContextDependentNumber" => "Number",
        "LiteralExtInstInteger" => "ExtInst",
        "LiteralSpecConstantOpInteger" => "SpecOp",
        // Only OpSwitch has this pair, and its literals are as wide as the selector.
        "PairLiteralIntegerIdRef" => "Number Id",
        "PairIdRefLiteralInteger" => "Id Integer",
        "PairIdRefIdRef" => "Id Id",
        other => other.strip_prefix("Literal").unwrap_or(other),
    }
}

fn rows(entries: &[Entry], indent: &str, spell: &dyn Fn(&str) -> String) -> Result<String> {
    let mut rows = Vec::new();
    for entry in entries {
        let value = match entry.value.as_str() {
            Some(text) => text
                .strip_prefix("0x")
                .map_or_else(|| text.parse(), |hex| u64::from_str_radix(hex, 16))?,
            None => entry.value.as_u64().context("a value is not a number")?,
        };
        let mut row = format!("{indent}{value} \"{}\"", entry.name);
        for alias in &entry.aliases {
            write!(row, " | \"{alias}\"")?;
        }
        let mut quantifier = "";
        for operand in &entry.operands {
            if operand.quantifier != quantifier {
                ensure!(
                    quantifier.is_empty() || operand.quantifier == "*",
                    "{}'s operands are out of order",
                    entry.name
                );
                quantifier = &operand.quantifier;
                write!(row, " {quantifier}")?;
            }
            write!(row, " {}", spell(&operand.kind))?;
        }
        rows.push((value, row + ";\n"));
    }
    rows.sort_by_key(|&(value, _)| value);
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}

fn compare(path: &Path, fresh: &str) -> Result<()> {
    if std::fs::read_to_string(path)?.lines().eq(fresh.lines()) {
        return Ok(());
    }
    let new = path.with_extension("rs.new");
    std::fs::write(&new, fresh)?;
    bail!(
        "the table differs from the grammar; the grammar's is in {}",
        new.display()
    )
}
