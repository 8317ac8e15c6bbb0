//! Reads a job's JSON. Every fault names its key.

use std::io;

use serde_json::{Map, Value};
use shader_common::{ImageFormat, ScalarType};
use spirv_run::{Address, Compare, Contents, Data, Error, Filter, Job, Literal, Number, Resource, Sampler};

use super::picture;
use crate::json;

type Result<T> = std::result::Result<T, Error>;

/// Gives the contents of a file that a job names.
pub type Files<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

const JOB_KEYS: &str = "entry, resources, constants, dispatch, global, local, subgroup_size, inputs, vertices, \
                        instances, target, triangles, follow";
const DATA_KEYS: &str =
    "u8, u16, u32, u64, i8, i16, i32, i64, f16, f32, f64, members, file, count, step, bytes";
const IMAGE_KEYS: &str = "size, format, levels, samples, sampler";
const SAMPLER_KEYS: &str = "filter, mip, address, compare, lod_bias, normalized";

/// Reads a job. The error of a fault in it names the key.
pub fn read_job(json: &[u8], files: Files<'_>) -> crate::Result<Job> {
    let value = json::read(json)?;
    let mut job = Job::new();
    for (name, at) in (At {
        value: &value,
        path: String::new(),
    })
    .entries()?
    {
        match name {
            "entry" => job.entry = Some(at.text()?.to_owned()),
            "resources" => job.resources = at.map_entries(|at| at.resource(files))?,
            "constants" => job.constants = at.map_entries(|at| at.number(at.value))?,
            "dispatch" => job.dispatch = Some(at.sizes(1)?),
            "global" => job.global = Some(at.counts()?),
            "local" => job.local = Some(at.counts()?),
            "subgroup_size" => job.subgroup_size = Some(at.count(at.value)?),
            "inputs" => job.inputs = at.map_entries(|at| at.input(files))?,
            "vertices" => job.vertices = Some(at.count(at.value)?),
            "instances" => job.instances = Some(at.count(at.value)?),
            "target" => job.target = Some(at.sizes(1)?),
            "triangles" => job.triangles = Some(at.vertices()?),
            "follow" => job.follow = Some(at.sizes(0)?),
            _ => return Err(at.unknown(JOB_KEYS).into()),
        }
    }
    Ok(job)
}

/// A format by its name in a job: GLSL's, with `u` for `ui`, or `d32f`.
fn format_named(name: &str) -> Option<ImageFormat> {
    let depth = name.eq_ignore_ascii_case("d32f").then_some(ImageFormat::R32F);
    depth
        .or_else(|| ImageFormat::from_name(name))
        .or_else(|| ImageFormat::from_name(&format!("{name}i")).filter(|_| name.ends_with(['u', 'U'])))
}

/// A part of the job, and the keys that lead to it.
struct At<'v> {
    value: &'v Value,
    path: String,
}

impl<'v> At<'v> {
    fn fail(&self, why: impl Into<String>) -> Error {
        Error::job(&self.path, why)
    }

    fn expected(&self, what: &str, found: &Value) -> Error {
        let found = match found {
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            other => format!("{:.40}", other.to_string()),
        };
        self.fail(format!("expected {what}, not {found}"))
    }

    fn unknown(&self, known: &str) -> Error {
        self.fail(format!("there is no such key; there are: {known}"))
    }

    fn entries(&self) -> Result<impl Iterator<Item = (&'v str, Self)>> {
        let entries: &Map<_, _> = self
            .value
            .as_object()
            .ok_or_else(|| self.expected("an object", self.value))?;
        let path = |name: &str| {
            if self.path.is_empty() {
                name.to_owned()
            } else {
                format!("{}.{name}", self.path)
            }
        };
        Ok(entries.iter().map(move |(name, value)| {
            (
                &name[..],
                Self {
                    value,
                    path: path(name),
                },
            )
        }))
    }

    fn map_entries<T>(&self, mut read: impl FnMut(&Self) -> Result<T>) -> Result<Vec<(String, T)>> {
        self.entries()?
            .map(|(name, at)| Ok((name.to_owned(), read(&at)?)))
            .collect()
    }

    fn text(&self) -> Result<&'v str> {
        self.value
            .as_str()
            .ok_or_else(|| self.expected("a string", self.value))
    }

    fn one_of<T: Copy>(&self, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
        let given = self.text()?;
        let names = || {
            all.iter()
                .map(|&value| name(value))
                .collect::<Vec<_>>()
                .join(", ")
        };
        all.iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(given))
            .ok_or_else(|| self.expected(&format!("one of {}", names()), self.value))
    }

    fn count<T: TryFrom<u64>>(&self, value: &Value) -> Result<T> {
        let whole = value.as_u64().or(value
            .as_f64()
            .filter(|number| number.fract() == 0.0 && *number >= 0.0)
            .map(|number| number as u64));
        whole
            .and_then(|count| count.try_into().ok())
            .ok_or_else(|| self.expected(&format!("a whole number below 2^{}", 8 * size_of::<T>()), value))
    }

    /// A number stands for a list of one.
    fn counts(&self) -> Result<Vec<u32>> {
        self.value
            .as_array()
            .map_or(std::slice::from_ref(self.value), |list| list)
            .iter()
            .map(|value| self.count(value))
            .collect()
    }

    fn sizes<const N: usize>(&self, missing: u32) -> Result<[u32; N]> {
        let counts = self.counts()?;
        if counts.is_empty() || counts.len() > N {
            return Err(self.fail(format!("expected 1 to {N} numbers")));
        }
        Ok(std::array::from_fn(|axis| {
            counts.get(axis).copied().unwrap_or(missing)
        }))
    }

    fn number(&self, value: &Value) -> Result<Number> {
        let number = match value {
            Value::Bool(truth) => Some((*truth).into()),
            Value::Number(number) => number
                .as_i128()
                .map(Number::Integer)
                .or(number.as_f64().map(Number::Float)),
            Value::String(text) => match &text.to_ascii_lowercase()[..] {
                "nan" => Some(Number::Float(f64::NAN)),
                "inf" | "+inf" => Some(Number::Float(f64::INFINITY)),
                "-inf" => Some(Number::Float(f64::NEG_INFINITY)),
                text => text
                    .strip_prefix("0x")
                    .and_then(|digits| u64::from_str_radix(digits, 16).ok())
                    .map(Number::Bits),
            },
            _ => None,
        };
        number.ok_or_else(|| {
            self.expected(
                r#"a number, "nan", "inf", "-inf" or bits such as "0x7fc00001""#,
                value,
            )
        })
    }

    /// Nesting is ignored.
    fn numbers(&self) -> Result<Vec<Number>> {
        let mut numbers = Vec::new();
        let mut open = vec![std::slice::from_ref(self.value).iter()];
        while let Some(list) = open.last_mut() {
            match list.next() {
                Some(Value::Array(inner)) => open.push(inner.iter()),
                Some(value) => numbers.push(self.number(value)?),
                None => _ = open.pop(),
            }
        }
        Ok(numbers)
    }

    fn float(&self, number: Number) -> Result<f32> {
        Ok(f32::from_bits(
            number.to_bits(ScalarType::F32).map_err(|why| self.fail(why))? as u32,
        ))
    }

    fn vertices(&self) -> Result<Vec<[f32; 4]>> {
        let floats: Vec<f32> = self
            .numbers()?
            .into_iter()
            .map(|number| self.float(number))
            .collect::<Result<_>>()?;
        let (vertices, []) = floats.as_chunks() else {
            return Err(self.fail("each vertex has four numbers: x, y, depth and w"));
        };
        Ok(vertices.to_vec())
    }

    /// The JSON reader has bounded the depth.
    fn literal(&self, value: &'v Value) -> Result<Literal> {
        Ok(match value {
            Value::Array(parts) => Literal::List(
                parts
                    .iter()
                    .map(|part| self.literal(part))
                    .collect::<Result<_>>()?,
            ),
            Value::Object(_) => Literal::Members(
                Self {
                    value,
                    path: self.path.clone(),
                }
                .map_entries(|at| at.literal(at.value))?,
            ),
            _ => Literal::Number(self.number(value)?),
        })
    }

    fn input(&self, files: Files<'_>) -> Result<Data> {
        let resource = self.resource(files)?;
        if resource != Resource::from(resource.data.clone()) {
            return Err(self.fail(format!("an input is only data, whose keys are: {DATA_KEYS}")));
        }
        Ok(resource.data)
    }

    fn resource(&self, files: Files<'_>) -> Result<Resource> {
        let mut resource = Resource::default();
        if !self.value.is_object() {
            resource.data.contents = Contents::Numbers(self.numbers()?);
            return Ok(resource);
        }
        let mut picture_size = None;
        for (name, at) in self.entries()? {
            let scalar = ScalarType::from_name(name).filter(|&scalar| scalar != ScalarType::Bool);
            let contents = match name {
                _ if scalar.is_some() => Some(Contents::Numbers(at.numbers()?)),
                "members" => Some(Contents::Members(at.literal(at.value)?)),
                "file" => Some(at.file(files, &mut picture_size)?),
                _ => None,
            };
            match (name, contents) {
                (_, Some(_)) if resource.data.contents != Contents::Empty => {
                    return Err(self.fail("it has data twice"));
                }
                (_, Some(contents)) => (resource.data.contents, resource.data.scalar) = (contents, scalar),
                ("count", _) => resource.data.count = Some(at.count(at.value)?),
                ("step", _) => resource.data.step = Some(at.number(at.value)?),
                ("bytes", _) => resource.data.bytes = Some(at.count(at.value)?),
                ("size", _) => resource.size = Some(at.sizes(1)?),
                ("levels", _) => resource.levels = Some(at.count(at.value)?),
                ("samples", _) => resource.samples = Some(at.count(at.value)?),
                ("format", _) => {
                    let known = "r, rg or rgba, then 8, 8u, 8i, 16, 16f, 16u, 16i, 32f, 32u or 32i; or d32f";
                    resource.format =
                        Some(format_named(at.text()?).ok_or_else(|| at.expected(known, at.value))?);
                }
                ("sampler", _) => {
                    let sampler = resource.sampler.get_or_insert_default();
                    at.entries()?
                        .try_for_each(|(name, at)| at.set_sampler(sampler, name, SAMPLER_KEYS))?;
                }
                _ => at.set_sampler(
                    resource.sampler.get_or_insert_default(),
                    name,
                    &format!("{DATA_KEYS}; {IMAGE_KEYS}; {SAMPLER_KEYS}"),
                )?,
            }
        }
        if let Some([width, height]) = picture_size {
            resource.size.get_or_insert([width, height, 1]);
            resource.format.get_or_insert(ImageFormat::RGBA8);
        }
        Ok(resource)
    }

    fn file(&self, files: Files<'_>, picture_size: &mut Option<[u32; 2]>) -> Result<Contents> {
        let name = self.text()?;
        let bytes = files(name).map_err(|error| self.fail(format!("`{name}` cannot be read: {error}")))?;
        if !picture::is_png(&bytes) {
            return Ok(Contents::Bytes(bytes));
        }
        let (size, texels) =
            picture::decode(&bytes).map_err(|why| self.fail(format!("`{name}` is no sound PNG: {why}")))?;
        *picture_size = Some(size);
        Ok(Contents::Bytes(texels))
    }

    fn set_sampler(&self, sampler: &mut Sampler, name: &str, known: &str) -> Result<()> {
        match name {
            "filter" => sampler.filter = self.one_of(Filter::ALL, Filter::name)?,
            "mip" => sampler.mip = self.one_of(Filter::ALL, Filter::name)?,
            "address" => sampler.address = self.one_of(Address::ALL, Address::name)?,
            "compare" => sampler.compare = self.one_of(Compare::ALL, Compare::name)?,
            "lod_bias" => sampler.lod_bias = self.float(self.number(self.value)?)?,
            "normalized" => {
                sampler.normalized = self
                    .value
                    .as_bool()
                    .ok_or_else(|| self.expected("true or false", self.value))?
            }
            _ => return Err(self.unknown(known)),
        }
        Ok(())
    }
}
