//! What `inspect` says of containers and root signatures.

use std::fmt::{self, Formatter};

use dxcontainer::{
    BufferLayout, Part, PartSummary, Summary, Tag,
    parts::rdat::{Subobject, SubobjectValue},
    rootsig::RootSignature,
};

use super::{
    interface,
    table::{Table, cell, facts, joined},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Saved {
    AsBinary,
    /// The container was assembled from text, so its parts and its checksum say nothing of the file.
    AsAssembly,
}

pub fn write(f: &mut Formatter<'_>, it: &Summary, saved: Saved) -> fmt::Result {
    let is_binary = saved == Saved::AsBinary;
    let form = if is_binary { "" } else { ", as assembly text" };
    let digest = it.hash.iter().flat_map(|hash| &hash.digest.0);
    let needs = it
        .features
        .iter()
        .map(|flag| feature_name(flag.iter_names().next(), flag.bits()));
    let overview = [
        ("format", format!("{}{form}", it.format)),
        ("model", cell(it.profile.as_ref())),
        ("checksum", cell(is_binary.then_some(it.checksum))),
        ("compiler", cell(it.compiler.as_ref())),
        ("hash", joined(digest.map(|byte| format!("{byte:02x}")), "")),
        ("debug name", cell(it.debug_name.as_ref())),
        ("needs", joined(needs, ", ")),
    ];
    write!(f, "{}", facts("", overview))?;

    if is_binary {
        write!(f, "{}", parts("Parts", &it.parts))?;
    }
    interface::write_all(f, &it.interfaces)?;
    for layout in &it.buffers {
        write!(f, "{}", buffer(layout))?;
    }
    if let Some(signature) = &it.root_signature {
        write!(f, "{}", root_signature(signature))?;
    }
    write!(
        f,
        "{}",
        Table::plain("Subobjects", it.subobjects.iter().map(subobject))
    )
}

fn feature_name<T>(known: Option<(&str, T)>, bits: u64) -> String {
    known.map_or_else(|| format!("{bits:#x}"), |(name, _)| name.to_owned())
}

pub fn parts(heading: &str, parts: &[PartSummary]) -> Table<4> {
    let row = |it: &PartSummary| {
        [
            it.tag.to_string(),
            format!("{:#x}", it.offset),
            it.size.to_string(),
            cell(it.tag.description()),
        ]
    };
    Table::new(
        heading,
        ["tag", ">offset", ">size", "holds"],
        parts.iter().map(row),
    )
}

pub fn buffer(layout: &BufferLayout) -> Table<6> {
    let gap = |from: u64, to: u64, indent: &str| {
        let cells = || {
            [
                from.to_string(),
                String::new(),
                (to - from).to_string(),
                format!("{indent}~~~~"),
            ]
        };
        (from < to)
            .then(cells)
            .map(|[a, b, c, d]| [a, b, c, d, String::new(), String::new()])
    };
    // For each open struct, where its last member so far ends.
    let (mut rows, mut ends) = (Vec::new(), vec![0]);
    for it in &layout.fields {
        let (depth, indent) = (it.depth as usize, "  ".repeat(it.depth as usize));
        ends.resize(depth + 1, it.offset);
        rows.extend(gap(ends[depth], it.offset, &indent));
        ends[depth] = ends[depth].max(it.offset.saturating_add(it.size));
        let ty = it.type_name.clone() + &cell(it.elements.map(|count| format!("[{count}]")));
        let note = cell((!it.used).then_some("unused"));
        rows.push([
            it.offset.to_string(),
            it.size.to_string(),
            String::new(),
            indent + &it.name,
            ty,
            note,
        ]);
    }
    rows.extend(gap(ends[0], layout.size.into(), ""));
    let heading = format!("Layout of {} {}, {} bytes", layout.kind, layout.name, layout.size);
    Table::new(
        &heading,
        [">offset", ">size", ">padding", "member", "type", "notes"],
        rows,
    )
}

pub fn root_signature(signature: &RootSignature) -> Table<1> {
    let (cost, most) = (signature.cost_in_dwords(), RootSignature::MAX_COST_IN_DWORDS);
    let heading = format!("Root signature {}, {cost} of {most} dwords", signature.version);
    Table::plain(
        &heading,
        signature
            .to_hlsl("RS")
            .lines()
            .skip(1)
            .map(|line| [line.to_owned()]),
    )
}

fn subobject(it: &Subobject) -> [String; 2] {
    let root_signature = |data: &[u8]| match RootSignature::parse(Part::new(Tag::RTS0, data)) {
        Ok(signature) => cell(signature.to_string().lines().next_back()),
        Err(error) => error.to_string(),
    };
    let value = match &it.value {
        SubobjectValue::GlobalRootSignature(data) => {
            format!("global root signature: {}", root_signature(&data.0))
        }
        SubobjectValue::LocalRootSignature(data) => {
            format!("local root signature: {}", root_signature(&data.0))
        }
        SubobjectValue::StateObjectConfig { flags } => {
            format!("state object configuration: flags {flags:#x}")
        }
        SubobjectValue::Association { subobject, exports } => {
            format!("association of {subobject} with [{}]", exports.join(", "))
        }
        SubobjectValue::ShaderConfig {
            max_payload_bytes: payload,
            max_attribute_bytes: attributes,
        } => {
            format!("shader configuration: {payload} bytes of payload, {attributes} of attributes")
        }
        SubobjectValue::PipelineConfig {
            max_recursion_depth: depth,
            flags,
        } => {
            format!(
                "pipeline configuration: recursion depth {depth}, flags {:#x}",
                flags.unwrap_or(0)
            )
        }
        SubobjectValue::HitGroup {
            geometry,
            any_hit,
            closest_hit,
            intersection,
        } => {
            let shaders = [
                ("any hit", any_hit),
                ("closest hit", closest_hit),
                ("intersection", intersection),
            ];
            let named = shaders.into_iter().filter(|(_, name)| !name.is_empty());
            format!(
                "hit group of {geometry}: {}",
                joined(named.map(|(role, name)| format!("{role} {name}")), ", ")
            )
        }
        _ => "of an unknown kind".to_owned(),
    };
    [it.name.clone(), value]
}
