//! Layouts against the numbers that glslang and clang gave for random declarations.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use spirv_types::{Id, Layout, Rule, layout::Vectors, spirv::Decoration};

use super::{read_json, read_module, same};
use crate::{conform::Tally, workspace};

pub fn run(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for path in workspace::files(&corpus.join("spirv/layouts"), "spv")? {
        let is_opencl = path.parent().is_some_and(|folder| folder.ends_with("opencl"));
        tally.record(
            path.display(),
            if is_opencl { opencl(&path) } else { glsl(&path) },
        );
    }
    Ok(tally)
}

#[derive(Deserialize)]
struct GlslCase {
    blocks: BTreeMap<Rule, GlslBlock>,
}

#[derive(Deserialize)]
struct GlslBlock {
    binding: u32,
    end: u64,
    members: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    kind: String,
    align: Option<u64>,
    size: Option<u64>,
    offset: Option<u64>,
    count: Option<u64>,
    columns: Option<u64>,
    stride: Option<u64>,
    row_major: Option<bool>,
    element: Option<Box<Node>>,
    #[serde(default)]
    members: Vec<Node>,
}

fn glsl(path: &Path) -> Result<()> {
    let case: GlslCase = read_json(&path.with_extension("json"))?;
    let reflection = read_module(path)?.reflect()?;
    let block_at = |binding| {
        let variable = reflection
            .variables()
            .find(|variable| variable.binding() == Some(binding));
        variable
            .and_then(|variable| variable.ty())
            .with_context(|| format!("no block at binding {binding}"))
    };
    ensure!(!case.blocks.is_empty(), "the case has no blocks");
    for (&rule, expected) in &case.blocks {
        let ty = block_at(expected.binding)?;
        members(&ty.layout()?, &expected.members).with_context(|| format!("{rule}, from decorations"))?;

        // Each block has the same members, so each must give these numbers once its decorations are ignored.
        for other in case.blocks.values() {
            let layout = block_at(other.binding)?.layout_under(rule)?;
            members(&layout, &expected.members)
                .with_context(|| format!("binding {} under {rule}", other.binding))?;
            let end = layout
                .members()
                .last()
                .map(|(_, last)| last.offset() + last.size());
            same("the end", end, Some(expected.end))?;
        }
        for vectors in [Vectors::Strict, Vectors::Relaxed] {
            let violations = ty.violations(rule, vectors)?;
            ensure!(
                violations.is_empty(),
                "the {rule} block breaks its rule: {}",
                violations[0]
            );
        }
    }
    Ok(())
}

fn members(layout: &Layout<'_>, expected: &[Node]) -> Result<()> {
    same("the number of members", layout.members().count(), expected.len())?;
    layout
        .members()
        .zip(expected)
        .try_for_each(|((member, placed), expected)| {
            let offset = same(
                "the offset",
                Some(placed.offset() - layout.offset()),
                expected.offset,
            );
            offset
                .and_then(|()| node(&placed, expected))
                .with_context(|| member.label().into_owned())
        })
}

fn node(layout: &Layout<'_>, expected: &Node) -> Result<()> {
    // Decorations state neither an alignment nor the padding at the end of a struct.
    if layout.rule().is_some() || !layout.ty().is_composite() || layout.ty().is_vector() {
        same(
            "the alignment",
            layout.alignment().or(expected.align),
            expected.align.or(layout.alignment()),
        )?;
        same("the size", layout.size(), expected.size.unwrap_or(layout.size()))?;
    }
    match expected.kind.as_str() {
        "struct" => members(layout, &expected.members),
        "array" => {
            same("the length", layout.ty().element_count(), expected.count)?;
            same("the array stride", layout.stride(), expected.stride)?;
            let first = layout.element(0).context("the array has no element")?;
            node(
                &first,
                expected.element.as_ref().context("the case gives no element")?,
            )
        }
        "matrix" => {
            same("the columns", layout.ty().element_count(), expected.columns)?;
            same("the order", layout.is_row_major(), expected.row_major)?;
            same("the matrix stride", layout.stride(), expected.stride)
        }
        _ => same("the components", layout.ty().element_count(), expected.count),
    }
}

#[derive(Deserialize)]
struct OpenClCase {
    structs: Vec<OpenClStruct>,
}

#[derive(Deserialize)]
struct OpenClStruct {
    id: u32,
    size: u64,
    cpacked: bool,
    members: Vec<OpenClMember>,
}

#[derive(Deserialize)]
struct OpenClMember {
    index: u64,
    offset: u64,
    size: u64,
    #[serde(default)]
    strides: Vec<u64>,
}

fn opencl(path: &Path) -> Result<()> {
    let case: OpenClCase = read_json(&path.with_extension("json"))?;
    let reflection = read_module(path)?.reflect()?;
    ensure!(!case.structs.is_empty(), "the case has no structs");
    for expected in &case.structs {
        let ty = reflection
            .types()
            .find(Id(expected.id))
            .context("a struct is missing")?;
        same(
            "CPacked",
            ty.decorations().has(Decoration::CPacked),
            expected.cpacked,
        )?;
        for layout in [ty.layout()?, ty.layout_under(Rule::OpenCl)?] {
            opencl_struct(&layout, expected).with_context(|| format!("struct %{}", expected.id))?;
        }
        let violations = ty.violations(Rule::OpenCl, Vectors::Strict)?;
        ensure!(
            violations.is_empty(),
            "a struct breaks its rule: {}",
            violations[0]
        );
    }
    Ok(())
}

fn opencl_struct(layout: &Layout<'_>, expected: &OpenClStruct) -> Result<()> {
    same("the size", layout.size(), expected.size)?;
    for member in &expected.members {
        let placed = layout.element(member.index).context("a member is missing")?;
        same(
            "an offset and size",
            (placed.offset(), placed.size()),
            (member.offset, member.size),
        )?;
        let levels = std::iter::successors(Some(placed), |level| level.element(0));
        let strides: Vec<_> = levels
            .take_while(|level| level.ty().is_array())
            .filter_map(|level| level.stride())
            .collect();
        same("the strides", &strides, &member.strides)?;
    }
    Ok(())
}
