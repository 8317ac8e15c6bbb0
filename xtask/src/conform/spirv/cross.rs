//! Reflection against SPIRV-Cross's JSON: members, image details, varyings and specialization constants.
//!
//! SPIRV-Cross leaves some things out, so the test is that we have all that it has.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use shader_common::{Access, Binding, Interface, Varying};
use spirv_types::{Id, Layout, Reflection};

use super::{read_json, read_module, same};
use crate::{conform::Tally, workspace};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Theirs {
    types: HashMap<String, Struct>,
    inputs: Vec<Item>,
    outputs: Vec<Item>,
    ubos: Vec<Item>,
    ssbos: Vec<Item>,
    push_constants: Vec<Item>,
    textures: Vec<Item>,
    separate_images: Vec<Item>,
    images: Vec<Item>,
    specialization_constants: Vec<Item>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Struct {
    members: Vec<Item>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    #[serde(rename = "type")]
    ty: String,
    id: Option<u32>,
    set: Option<u32>,
    binding: Option<u32>,
    location: Option<u32>,
    offset: Option<u64>,
    array_stride: Option<u64>,
    matrix_stride: Option<u64>,
    row_major: bool,
    readonly: bool,
    format: Option<String>,
    default_value: serde_json::Value,
}

pub fn run(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    let reports = workspace::files(&corpus.join("spirv/modules"), "json")?;
    for report in reports {
        let path = report.with_extension("").with_extension("spv");
        tally.record(path.display(), module(&path, &report));
    }
    Ok(tally)
}

fn module(path: &Path, report: &Path) -> Result<()> {
    let (theirs, reflection): (Theirs, _) = (read_json(report)?, read_module(path)?.reflect()?);
    for block in theirs
        .ubos
        .iter()
        .chain(&theirs.ssbos)
        .chain(&theirs.push_constants)
    {
        let id = block.ty.strip_prefix('_').and_then(|id| id.parse().ok());
        let Some(ty) = id.and_then(|id| reflection.types().find(Id(id))) else {
            ensure!(id.is_none(), "no type {}", block.ty);
            continue;
        };
        let has_offsets = theirs
            .types
            .get(&block.ty)
            .is_some_and(|ty| ty.members.iter().all(|member| member.offset.is_some()));
        match ty.layout() {
            Ok(layout) => members(&layout, &block.ty, &theirs)?,
            Err(error) => ensure!(!has_offsets, error),
        }
    }
    constants(&reflection, &theirs.specialization_constants)?;
    // It reports the first entry point.
    let Some(entry) = reflection.entry_points().next() else {
        return same(
            "its number of inputs and outputs",
            theirs.inputs.len() + theirs.outputs.len(),
            0,
        );
    };
    let interface = entry.interface()?;
    varyings(&interface.inputs, &theirs.inputs).context("inputs")?;
    varyings(&interface.outputs, &theirs.outputs).context("outputs")?;
    for buffer in &theirs.ssbos {
        find(&interface, buffer, |ours| {
            (ours.access == Some(Access::Read)) == buffer.readonly
        })?;
    }
    let mut images = theirs
        .textures
        .iter()
        .chain(&theirs.separate_images)
        .chain(&theirs.images);
    images.try_for_each(|image| find(&interface, image, |ours| is_same_image(ours, image)))
}

fn members(layout: &Layout<'_>, name: &str, theirs: &Theirs) -> Result<()> {
    let expected = &theirs.types.get(name).context("a type is missing")?.members;
    same("the number of members", layout.members().count(), expected.len())?;
    for ((member, placed), expected) in layout.members().zip(expected) {
        let label = member.label();
        same(
            &format!("the offset of {label}"),
            Some(placed.offset() - layout.offset()),
            expected.offset,
        )?;
        let is_array = |level: &Layout<'_>| level.ty().is_array() || level.ty().is_runtime_array();
        let mut levels = std::iter::successors(Some(placed), |level| level.element(0));
        let inner = levels
            .find(|level| !is_array(level))
            .context("an array has no element")?;
        if is_array(&placed) {
            same(
                &format!("the array stride of {label}"),
                placed.stride(),
                expected.array_stride,
            )?;
        }
        if inner.ty().is_matrix() {
            let ours = (inner.stride(), inner.is_row_major());
            same(
                &format!("the matrix {label}"),
                ours,
                (expected.matrix_stride, Some(expected.row_major)),
            )?;
        }
        if inner.ty().is_struct() {
            members(&inner, &expected.ty, theirs)?;
        }
    }
    Ok(())
}

fn constants(reflection: &Reflection, theirs: &[Item]) -> Result<()> {
    for expected in theirs {
        // Constants that share an id may have different defaults.
        if theirs
            .iter()
            .any(|other| other.id == expected.id && other.default_value != expected.default_value)
        {
            continue;
        }
        let ours = reflection
            .specialization_constants()
            .iter()
            .find(|ours| Some(ours.id) == expected.id);
        let ours = ours.with_context(|| format!("no specialization constant {:?}", expected.id))?;
        let default = match expected.ty.as_str() {
            "bool" => expected.default_value.as_bool().map(u64::from),
            "int" | "uint" => expected
                .default_value
                .as_i64()
                .map(|value| u64::from(value as u32)),
            _ => continue,
        };
        same("a default", Some(ours.default), default)?;
    }
    Ok(())
}

fn varyings(ours: &[Varying], theirs: &[Item]) -> Result<()> {
    for expected in theirs
        .iter()
        .filter(|item| item.location.is_some() && !item.ty.starts_with('_'))
    {
        // `vec3` and `mat2x3` both end with the lanes of one location.
        let is_composite = expected.ty.contains("vec") || expected.ty.contains("mat");
        let last = expected.ty.chars().last().and_then(|digit| digit.to_digit(10));
        let components = last.filter(|_| is_composite).unwrap_or(1);
        let is_there = ours
            .iter()
            .any(|ours| ours.location == expected.location && ours.components == components);
        ensure!(is_there, "no {} at location {:?}", expected.ty, expected.location);
    }
    Ok(())
}

fn find(interface: &Interface, expected: &Item, is_alike: impl Fn(&Binding) -> bool) -> Result<()> {
    let mut in_slot = interface
        .bindings
        .iter()
        .filter(|ours| (ours.set, ours.binding) == (expected.set.or(Some(0)), expected.binding));
    ensure!(
        expected.binding.is_none() || in_slot.any(is_alike),
        "nothing like its {} at binding {:?}",
        expected.ty,
        expected.binding
    );
    Ok(())
}

fn is_same_image(ours: &Binding, theirs: &Item) -> bool {
    let says = |word: &str| theirs.ty.to_lowercase().contains(word);
    ours.dimension.is_some_and(|dimension| says(dimension.name()))
        && ours.arrayed.unwrap_or(false) == says("array")
        && ours.multisampled.unwrap_or(false) == says("dms")
        && theirs
            .format
            .as_deref()
            .is_none_or(|format| ours.format.and_then(|ours| ours.name()) == Some(format))
}
