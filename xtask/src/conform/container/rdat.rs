//! Our reading of `RDAT` beside DXC's dump of it. Both become one flat list of values, in the dump's order.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result, ensure};
use dxcontainer::{
    Container, Tag,
    parts::{
        program::ShaderKind,
        rdat::{Function, Node, Rdat, Resource, SubobjectValue},
    },
};
use serde::Serialize;
use serde_json::{Value, json};

use super::{read, same_name};
use crate::{conform::Tally, workspace};

const SYNONYMS: &[(&str, &str)] = &[
    ("cbv", "CBuffer"),
    ("acceleration_structure", "RTAccelerationStructure"),
    ("triangles", "Triangle"),
    ("procedural", "ProceduralPrimitive"),
    ("0x20000000000", "Opt_RequiresGroup"),
    ("0x10000000000", "Opt_UsesDerivatives"),
    ("COUNTER", "UAVCounter"),
    ("GLOBALLY_COHERENT", "UAVGloballyCoherent"),
];

pub fn run(corpus: &Path) -> Result<Tally> {
    let (folder, mut tally) = (corpus.join("container"), Tally::default());
    let containers = workspace::files(&folder.join("containers"), "bin")?;
    for dump in workspace::files(&folder.join("expected/rdat"), "txt")? {
        let path = containers
            .iter()
            .find(|path| path.file_stem() == dump.file_stem())
            .context("a dump has no container")?;
        tally.record(
            path.display(),
            compare(&read(path)?, &std::fs::read_to_string(&dump)?),
        );
    }
    Ok(tally)
}

fn compare(file: &[u8], dump: &str) -> Result<()> {
    let rdat = Rdat::parse(Container::parse(file)?.require(Tag::RDAT)?)?;
    let mut ours = Values::default();
    rdat.resources.iter().for_each(|resource| ours.resource(resource));
    rdat.functions
        .iter()
        .for_each(|function| ours.function(&rdat, function));
    rdat.subobjects
        .iter()
        .for_each(|subobject| ours.subobject(&subobject.name, &subobject.value));
    let expected = dumped(dump);
    for (own, (key, value)) in ours.0.iter().zip(&expected) {
        ensure!(same_name(own, value, SYNONYMS), "{key} is {own}, not {value}");
    }
    ensure!(
        ours.0.len() == expected.len(),
        "{} values for {}",
        ours.0.len(),
        expected.len()
    );
    Ok(())
}

/// The keys and values of the tables, less those of nodes, whose records are shown under their functions.
fn dumped(dump: &str) -> Vec<(String, String)> {
    let (mut values, mut open, mut records) = (Vec::new(), Vec::new(), HashMap::new());
    let tables = dump
        .split("RecordTable")
        .filter(|table| table.lines().next().is_some_and(|title| !title.contains("Node")));
    for line in tables.flat_map(str::lines).map(str::trim) {
        let (key, value) = line.split_once(": ").unwrap_or(("", line));
        if let Some(label) = value.strip_suffix(" = {") {
            open.push((label, values.len()));
        } else if line == "}" {
            records.extend(open.pop().map(|(label, start)| (label, start..values.len())));
        } else if let Some(shown_before) = records.get(value) {
            values.extend_from_within(shown_before.clone());
        } else if let Some((_, items)) = value.split_once("> = {") {
            values.extend(
                items
                    .split([',', ' ', '}'])
                    .filter(|it| !it.is_empty())
                    .map(|it| (key.to_owned(), it.to_owned())),
            );
        } else if let Some((_, size)) = value.split_once(":bytes[") {
            values.push((key.to_owned(), size.trim_end_matches("]>").to_owned()));
        } else if !key.is_empty() && !value.starts_with('<') {
            let plain = value
                .replace(" (None)", "")
                .trim_matches(['"', '(', ')'])
                .replace("\\01", "\x01");
            values.push((key.to_owned(), plain));
        }
    }
    values
}

#[derive(Default)]
struct Values(Vec<String>);

impl Values {
    /// Adds each leaf of a value. No flag is shown as 0.
    fn add(&mut self, value: impl Serialize) {
        match json!(value) {
            Value::Array(items) => items.into_iter().for_each(|item| self.add(item)),
            Value::String(text) => self.0.push(text),
            other => self.0.push(other.to_string()),
        }
    }

    fn flags(&mut self, flags: impl Serialize) {
        self.add(Some(json!(flags)).filter(|names| names != "").unwrap_or(json!(0)));
    }

    fn resource(&mut self, it: &Resource) {
        self.add((it.class, it.kind, it.id, it.space, it.first, it.last, &it.name));
        self.flags(it.flags);
    }

    fn function(&mut self, rdat: &Rdat, it: &Function) {
        self.add((&it.mangled_name, &it.name));
        it.resources
            .iter()
            .for_each(|&index| self.resource(&rdat.resources[index as usize]));
        self.add((&it.dependencies, it.kind, it.payload_bytes, it.attribute_bytes));
        for half in [u64::from(u32::MAX), !u64::from(u32::MAX)] {
            self.flags(it.features & dxcontainer::parts::features::Features::from_bits_retain(half));
        }
        let stages = ShaderKind::KNOWN
            .iter()
            .filter(|kind| it.stage_mask >> kind.0 & 1 != 0);
        self.add(stages.map(ShaderKind::to_string).collect::<Vec<_>>().join(" | "));
        let [major, minor] = it.min_target.model.map(u32::from);
        self.add(format!(
            "{:#x}",
            u32::from(it.min_target.kind.0) << 16 | major << 4 | minor
        ));
        if let Some(extension) = &it.extension {
            self.add(extension.wave_lanes);
            self.flags(extension.flags);
            extension.node.iter().for_each(|node| self.node(node));
        }
    }

    fn node(&mut self, node: &Node) {
        self.add((node.launch, node.group_shared_bytes));
        node.attributes
            .iter()
            .for_each(|attribute| self.attribute(attribute));
        for port in node.outputs.iter().chain(&node.inputs) {
            self.add(port.flags_and_kind);
            port.attributes
                .iter()
                .for_each(|attribute| self.attribute(attribute));
        }
    }

    fn attribute(&mut self, attribute: impl Serialize) {
        for (kind, value) in json!(attribute).as_object().into_iter().flatten() {
            match (value.get("name"), value.get("offset")) {
                (Some(name), _) => self.add((kind, name, &value["index"])),
                (_, Some(offset)) => self.add((kind, offset, &value["components_and_type"])),
                _ => self.add((kind, value)),
            }
        }
    }

    fn subobject(&mut self, name: &str, value: &SubobjectValue) {
        match value {
            SubobjectValue::StateObjectConfig { flags } => self.add(("StateObjectConfig", name, flags)),
            SubobjectValue::GlobalRootSignature(data) => {
                self.add(("GlobalRootSignature", name, data.0.len()))
            }
            SubobjectValue::LocalRootSignature(data) => self.add(("LocalRootSignature", name, data.0.len())),
            SubobjectValue::Association { subobject, exports } => {
                self.add(("SubobjectToExportsAssociation", name, subobject, exports))
            }
            SubobjectValue::ShaderConfig {
                max_payload_bytes,
                max_attribute_bytes,
            } => {
                self.add((
                    "RaytracingShaderConfig",
                    name,
                    max_payload_bytes,
                    max_attribute_bytes,
                ));
            }
            SubobjectValue::PipelineConfig {
                max_recursion_depth,
                flags: None,
            } => self.add(("RaytracingPipelineConfig", name, max_recursion_depth)),
            SubobjectValue::PipelineConfig {
                max_recursion_depth,
                flags,
            } => self.add(("RaytracingPipelineConfig1", name, max_recursion_depth, flags)),
            SubobjectValue::HitGroup {
                geometry,
                any_hit,
                closest_hit,
                intersection,
            } => {
                self.add(("HitGroup", name, geometry, any_hit, closest_hit, intersection));
            }
            SubobjectValue::Unknown { kind, .. } => self.add((kind, name)),
        }
    }
}
