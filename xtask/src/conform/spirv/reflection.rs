//! Reflection against `expected.jsonl`, and big-endian modules against their originals.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Context, Result};
use serde::Deserialize;
use shader_common::{Interface, PushConstants};
use spirv_types::{
    ByteOrder, Reflection,
    layout::Report,
    reflect::{EntryPoint, Variable},
    spirv::StorageClass,
};

use super::{read_module, same};
use crate::{
    conform::{Tally, tools},
    workspace,
};

#[derive(Deserialize)]
struct Expected {
    path: String,
    entry_points: Vec<ExpectedEntry>,
    resources: Vec<Resource>,
}

#[derive(Deserialize)]
struct ExpectedEntry {
    name: String,
    model: String,
    named_in_code: BTreeSet<u32>,
    interface: BTreeSet<u32>,
    local_size: Option<[u32; 3]>,
}

#[derive(Deserialize)]
struct Resource {
    id: u32,
    kind: String,
    set: Option<u32>,
    binding: Option<u32>,
    count: Option<u32>,
    size: Option<u64>,
    end: Option<u64>,
    runtime_stride: Option<u64>,
    offset: Option<u32>,
}

pub fn run(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for expected in tools::read_jsonl::<Expected>(&corpus.join("spirv/expected.jsonl"))? {
        tally.record(
            &expected.path,
            module(&corpus.join("spirv").join(&expected.path), &expected),
        );
    }
    Ok(tally)
}

fn module(path: &Path, expected: &Expected) -> Result<()> {
    let module = read_module(path)?;
    let reflection = module.reflect()?;
    for (ours, wanted) in module.variables_in_code()?.iter().zip(&expected.entry_points) {
        same(
            "named_in_code",
            &ours.iter().map(|id| id.0).collect(),
            &wanted.named_in_code,
        )?;
    }
    let is_resource = |variable: &Variable<'_>| {
        variable.binding().and(variable.descriptor_kind()).is_some()
            || variable.storage_class() == StorageClass::PushConstant
    };
    let ids = reflection
        .variables()
        .filter(is_resource)
        .map(|variable| variable.id().0);
    same(
        "the list of resources",
        ids.collect::<Vec<_>>(),
        expected.resources.iter().map(|resource| resource.id).collect(),
    )?;
    for resource in expected
        .resources
        .iter()
        .filter(|resource| resource.size.is_some())
    {
        block(&reflection, resource).with_context(|| format!("block %{}", resource.id))?;
    }
    same(
        "the number of entry points",
        reflection.entry_points().len(),
        expected.entry_points.len(),
    )?;
    for ((entry, interface), wanted) in reflection
        .entry_points()
        .zip(reflection.interfaces()?)
        .zip(&expected.entry_points)
    {
        entry_point(entry, &interface, wanted, &expected.resources).with_context(|| wanted.name.clone())?;
    }
    Ok(())
}

fn block(reflection: &Reflection, expected: &Resource) -> Result<()> {
    let layout = reflection.block(&format!("%{}", expected.id))?.layout()?;
    same("the size", Some(layout.block_size()), expected.size)?;
    same("the end", Some(layout.data_size()), expected.end)?;
    same(
        "the runtime stride",
        layout.runtime_array().and_then(|array| array.stride()),
        expected.runtime_stride,
    )
}

fn entry_point(
    entry: EntryPoint<'_>,
    interface: &Interface,
    expected: &ExpectedEntry,
    resources: &[Resource],
) -> Result<()> {
    same("the name", &interface.entry_point, &expected.name)?;
    same("the model", &entry.model().to_string(), &expected.model)?;
    same(
        "the static use",
        entry.used_variables().map(|variable| variable.id().0).collect(),
        &expected.named_in_code | &expected.interface,
    )?;
    same(
        "the interface",
        &entry.listed_variables().map(|variable| variable.id().0).collect(),
        &expected.interface,
    )?;
    same(
        "the workgroup size",
        interface.workgroup_size,
        expected.local_size,
    )?;

    let is_used = |resource: &Resource| {
        expected.named_in_code.contains(&resource.id) || expected.interface.contains(&resource.id)
    };
    let (pushed, bound): (Vec<_>, Vec<_>) = resources
        .iter()
        .partition(|resource| resource.kind == "push_constant");
    same("the number of bindings", interface.bindings.len(), bound.len())?;
    for (ours, resource) in interface.bindings.iter().zip(bound) {
        same(
            "a binding",
            (
                ours.kind.name(),
                ours.set,
                ours.binding,
                Some(ours.count.unwrap_or(0)),
                ours.size,
                ours.used,
            ),
            (
                &resource.kind,
                resource.set,
                resource.binding,
                resource.count,
                resource.size,
                is_used(resource),
            ),
        )?;
    }
    let range = pushed.into_iter().find(|block| is_used(block)).and_then(|block| {
        let (offset, end) = (block.offset? / 4 * 4, (block.size? as u32).next_multiple_of(4));
        Some(PushConstants {
            offset,
            size: end - offset,
        })
    });
    same("the push-constant range", interface.push_constants, range)
}

pub fn big_endian(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for path in workspace::files(&corpus.join("spirv/big-endian"), "spv")? {
        let original = corpus
            .join("spirv/modules/own")
            .join(path.file_name().unwrap_or_default());
        tally.record(path.display(), like_original(&path, &original));
    }
    Ok(tally)
}

fn like_original(path: &Path, original: &Path) -> Result<()> {
    let (swapped, original) = (read_module(path)?, read_module(original)?);
    same("the byte order", swapped.byte_order(), ByteOrder::Big)?;
    same(
        "the bytes",
        swapped.dump()?.build()?.to_bytes(),
        std::fs::read(path)?,
    )?;
    same("the text", swapped.disassemble()?, original.disassemble()?)?;
    let (swapped, original) = (swapped.reflect()?, original.reflect()?);
    same(
        "the blocks",
        Report::new(&swapped.blocks(), None)?,
        Report::new(&original.blocks(), None)?,
    )?;
    same("the interfaces", swapped.interfaces()?, original.interfaces()?)
}
