//! A job as the JSON that reads back to it, laid out to be edited.

use serde_json::{Map, Value, json};
use shader_common::ScalarType;
use spirv_run::{Contents, Data, Job, Literal, Number, Resource, Sampler};

use crate::{Result, json};

/// The text of a job file. Each resource and each input has a line.
pub fn write_job(job: &Job) -> Result<String> {
    let compact = |value: &Value| json::line(value).map(|line| line.trim_end().to_owned());
    let plain = [
        ("entry", json!(job.entry)),
        ("dispatch", json!(job.dispatch)),
        ("global", json!(job.global)),
        ("local", json!(job.local)),
        ("subgroup_size", json!(job.subgroup_size)),
        ("vertices", json!(job.vertices)),
        ("instances", json!(job.instances)),
        ("target", json!(job.target)),
        ("triangles", json!(job.triangles)),
        ("follow", json!(job.follow)),
    ];
    let mut lines = Vec::new();
    for (key, value) in plain.iter().filter(|(_, value)| !value.is_null()) {
        lines.push(format!("  \"{key}\": {}", compact(value)?));
    }

    let tables: [(&str, Vec<(&String, Value)>); 3] = [
        (
            "constants",
            job.constants
                .iter()
                .map(|(key, value)| (key, number(*value)))
                .collect(),
        ),
        (
            "inputs",
            job.inputs
                .iter()
                .map(|(key, value)| (key, data(value).into()))
                .collect(),
        ),
        (
            "resources",
            job.resources
                .iter()
                .map(|(key, value)| (key, resource(value)))
                .collect(),
        ),
    ];
    for (key, entries) in tables.iter().filter(|(_, entries)| !entries.is_empty()) {
        let entry = |(name, value): &(&String, Value)| {
            Ok(format!("    {}: {}", compact(&json!(name))?, compact(value)?))
        };
        lines.push(format!(
            "  \"{key}\": {{\n{}\n  }}",
            entries.iter().map(entry).collect::<Result<Vec<_>>>()?.join(",\n")
        ));
    }
    Ok(format!("{{\n{}\n}}\n", lines.join(",\n")))
}

fn number(number: Number) -> Value {
    match number {
        Number::Integer(value) => serde_json::Number::from_i128(value).into(),
        Number::Float(value) if value.is_finite() => value.into(),
        Number::Float(value) => value.to_string().to_lowercase().into(),
        Number::Bits(bits) => format!("{bits:#x}").into(),
    }
}

fn literal(value: &Literal) -> Value {
    match value {
        Literal::Number(value) => number(*value),
        Literal::List(parts) => parts.iter().map(literal).collect(),
        Literal::Members(members) => members
            .iter()
            .map(|(name, value)| (name.clone(), literal(value)))
            .collect(),
    }
}

fn data(data: &Data) -> Map<String, Value> {
    let contents = match &data.contents {
        Contents::Empty => None,
        Contents::Members(members) => Some(("members", literal(members))),
        Contents::Bytes(bytes) => Some(("u8", json!(bytes))),
        Contents::Numbers(numbers) => {
            let value = if let [only] = numbers[..] {
                number(only)
            } else {
                numbers.iter().copied().map(number).collect()
            };
            Some((data.scalar.unwrap_or(ScalarType::F32).name(), value))
        }
    };
    let sizes = [
        ("count", json!(data.count)),
        ("step", data.step.map(number).into()),
        ("bytes", json!(data.bytes)),
    ];
    present(contents.into_iter().chain(sizes))
}

fn present<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Map<String, Value> {
    entries
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

fn sampler(sampler: Sampler) -> Map<String, Value> {
    let default = Sampler::default();
    present([
        ("filter", sampler.filter.name().into()),
        ("mip", sampler.mip.name().into()),
        ("address", sampler.address.name().into()),
        (
            "compare",
            (sampler.compare != default.compare)
                .then_some(sampler.compare.name())
                .into(),
        ),
        (
            "lod_bias",
            (sampler.lod_bias != default.lod_bias)
                .then_some(sampler.lod_bias)
                .into(),
        ),
        ("normalized", (!sampler.normalized).then_some(false).into()),
    ])
}

fn resource(resource: &Resource) -> Value {
    let mut entries = data(&resource.data);
    entries.extend(present([
        (
            "format",
            resource
                .format
                .map(|format| format.to_string().replace("ui", "u"))
                .into(),
        ),
        ("size", json!(resource.size)),
        ("levels", json!(resource.levels)),
        ("samples", json!(resource.samples)),
    ]));
    match resource.sampler.map(sampler) {
        Some(sampler) if entries.is_empty() => entries = sampler,
        sampler => entries.extend(present([("sampler", sampler.into())])),
    }
    entries.into()
}
