//! An entry's body in version 1: an `InterfaceRecord`, then the module's words.
//!
//! These records are frozen, since users keep their packs. They name no type of the library: an enum is stored
//! by its spelling, or by SPIR-V's number. A new field of `Interface` fails to compile here, and needs a new
//! version with records of its own; these then stay, to read old files.

use serde::{Deserialize, Serialize};
use shader_common::{
    Access, Binding, BindingKind, BuiltIn, Dimension, DriverValue, DriverValueKind, Feature, ImageFormat,
    Interface, Interpolation, PushConstants, Register, RegisterClass, SampleType, Sampling, ScalarType,
    SpecializationConstant, Stage, Varying,
};

use super::file;
use crate::Translation;

pub(super) enum Fault {
    Malformed,
    Unknown { set: &'static str, value: String },
}

type Result<T> = std::result::Result<T, Fault>;

pub(super) fn encode(Translation { spirv, interface }: &Translation) -> Vec<u8> {
    let mut body = file::encode(&InterfaceRecord::new(interface));
    body.extend(spirv.iter().flat_map(|word| word.to_le_bytes()));
    body
}

pub(super) fn decode(body: &[u8]) -> Result<Translation> {
    let (record, module) = file::decode::<InterfaceRecord<'_>>(body).ok_or(Fault::Malformed)?;
    let (words, []) = module.as_chunks() else {
        return Err(Fault::Malformed);
    };
    Ok(Translation {
        interface: record.load()?,
        spirv: words.iter().map(|&word| u32::from_le_bytes(word)).collect(),
    })
}

fn named<T>(set: &'static str, from_name: fn(&str) -> Option<T>, name: &str) -> Result<T> {
    from_name(name).ok_or_else(|| Fault::Unknown {
        set,
        value: name.to_owned(),
    })
}

fn optional<T>(set: &'static str, from_name: fn(&str) -> Option<T>, name: Option<&str>) -> Result<Option<T>> {
    name.map(|name| named(set, from_name, name)).transpose()
}

fn each<R, T>(records: Vec<R>, load: impl FnMut(R) -> Result<T>) -> Result<Vec<T>> {
    records.into_iter().map(load).collect()
}

#[derive(Serialize, Deserialize)]
struct InterfaceRecord<'a> {
    stage: &'a str,
    entry_point: &'a str,
    workgroup_size: Option<[u32; 3]>,
    /// The offset and the size.
    push_constants: Option<(u32, u32)>,
    bindings: Vec<BindingRecord<'a>>,
    inputs: Vec<VaryingRecord<'a>>,
    outputs: Vec<VaryingRecord<'a>>,
    driver_values: Vec<DriverValueRecord<'a>>,
    specialization_constants: Vec<ConstantRecord<'a>>,
    features: Vec<&'a str>,
}

impl<'a> InterfaceRecord<'a> {
    fn new(interface: &'a Interface) -> Self {
        Self {
            stage: interface.stage.name(),
            entry_point: &interface.entry_point,
            workgroup_size: interface.workgroup_size,
            push_constants: interface.push_constants.map(|range| (range.offset, range.size)),
            bindings: interface.bindings.iter().map(BindingRecord::new).collect(),
            inputs: interface.inputs.iter().map(VaryingRecord::new).collect(),
            outputs: interface.outputs.iter().map(VaryingRecord::new).collect(),
            driver_values: interface
                .driver_values
                .iter()
                .map(DriverValueRecord::new)
                .collect(),
            specialization_constants: interface
                .specialization_constants
                .iter()
                .map(ConstantRecord::new)
                .collect(),
            features: interface.features.iter().map(|feature| feature.name()).collect(),
        }
    }

    fn load(self) -> Result<Interface> {
        Ok(Interface {
            stage: named("stage", Stage::from_name, self.stage)?,
            entry_point: self.entry_point.to_owned(),
            workgroup_size: self.workgroup_size,
            push_constants: self
                .push_constants
                .map(|(offset, size)| PushConstants { offset, size }),
            bindings: each(self.bindings, BindingRecord::load)?,
            inputs: each(self.inputs, VaryingRecord::load)?,
            outputs: each(self.outputs, VaryingRecord::load)?,
            driver_values: each(self.driver_values, DriverValueRecord::load)?,
            specialization_constants: each(self.specialization_constants, ConstantRecord::load)?,
            features: each(self.features, |name| named("feature", Feature::from_name, name))?,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct RegisterRecord<'a> {
    class: &'a str,
    index: u32,
    space: u32,
}

impl RegisterRecord<'_> {
    fn new(register: Register) -> Self {
        Self {
            class: register.class.name(),
            index: register.index,
            space: register.space,
        }
    }

    fn load(self) -> Result<Register> {
        let class = named("register class", RegisterClass::from_name, self.class)?;
        Ok(Register {
            class,
            index: self.index,
            space: self.space,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct BindingRecord<'a> {
    name: Option<&'a str>,
    register: Option<RegisterRecord<'a>>,
    set: Option<u32>,
    binding: Option<u32>,
    kind: &'a str,
    count: Option<u32>,
    used: bool,
    size: Option<u64>,
    dimension: Option<&'a str>,
    arrayed: Option<bool>,
    multisampled: Option<bool>,
    sample_type: Option<&'a str>,
    comparison: Option<bool>,
    format: Option<u32>,
    access: Option<&'a str>,
}

impl<'a> BindingRecord<'a> {
    fn new(binding: &'a Binding) -> Self {
        Self {
            name: binding.name.as_deref(),
            register: binding.register.map(RegisterRecord::new),
            set: binding.set,
            binding: binding.binding,
            kind: binding.kind.name(),
            count: binding.count,
            used: binding.used,
            size: binding.size,
            dimension: binding.dimension.map(Dimension::name),
            arrayed: binding.arrayed,
            multisampled: binding.multisampled,
            sample_type: binding.sample_type.map(SampleType::name),
            comparison: binding.comparison,
            format: binding.format.map(|format| format.0),
            access: binding.access.map(Access::name),
        }
    }

    fn load(self) -> Result<Binding> {
        Ok(Binding {
            name: self.name.map(str::to_owned),
            register: self.register.map(RegisterRecord::load).transpose()?,
            set: self.set,
            binding: self.binding,
            kind: named("binding kind", BindingKind::from_name, self.kind)?,
            count: self.count,
            used: self.used,
            size: self.size,
            dimension: optional("dimension", Dimension::from_name, self.dimension)?,
            arrayed: self.arrayed,
            multisampled: self.multisampled,
            sample_type: optional("sample type", SampleType::from_name, self.sample_type)?,
            comparison: self.comparison,
            format: self.format.map(ImageFormat),
            access: optional("access", Access::from_name, self.access)?,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct VaryingRecord<'a> {
    name: Option<&'a str>,
    semantic: Option<&'a str>,
    semantic_index: Option<u32>,
    location: Option<u32>,
    component: Option<u32>,
    components: u32,
    scalar: &'a str,
    builtin: Option<u32>,
    interpolation: Option<&'a str>,
    sampling: Option<&'a str>,
    patch: bool,
    stream: u32,
}

impl<'a> VaryingRecord<'a> {
    fn new(varying: &'a Varying) -> Self {
        Self {
            name: varying.name.as_deref(),
            semantic: varying.semantic.as_deref(),
            semantic_index: varying.semantic_index,
            location: varying.location,
            component: varying.component,
            components: varying.components,
            scalar: varying.scalar.name(),
            builtin: varying.builtin.map(|builtin| builtin.0),
            interpolation: varying.interpolation.map(Interpolation::name),
            sampling: varying.sampling.map(Sampling::name),
            patch: varying.patch,
            stream: varying.stream,
        }
    }

    fn load(self) -> Result<Varying> {
        Ok(Varying {
            name: self.name.map(str::to_owned),
            semantic: self.semantic.map(str::to_owned),
            semantic_index: self.semantic_index,
            location: self.location,
            component: self.component,
            components: self.components,
            scalar: named("type", ScalarType::from_name, self.scalar)?,
            builtin: self.builtin.map(BuiltIn),
            interpolation: optional("interpolation", Interpolation::from_name, self.interpolation)?,
            sampling: optional("sampling", Sampling::from_name, self.sampling)?,
            patch: self.patch,
            stream: self.stream,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct DriverValueRecord<'a> {
    name: &'a str,
    offset: u32,
    register: Option<RegisterRecord<'a>>,
    slot: Option<u32>,
}

impl DriverValueRecord<'_> {
    fn new(value: &DriverValue) -> Self {
        Self {
            name: value.name.name(),
            offset: value.offset,
            register: value.register.map(RegisterRecord::new),
            slot: value.slot,
        }
    }

    fn load(self) -> Result<DriverValue> {
        Ok(DriverValue {
            name: named("driver value", DriverValueKind::from_name, self.name)?,
            offset: self.offset,
            register: self.register.map(RegisterRecord::load).transpose()?,
            slot: self.slot,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct ConstantRecord<'a> {
    name: Option<&'a str>,
    id: u32,
    scalar: &'a str,
    default: u64,
}

impl<'a> ConstantRecord<'a> {
    fn new(constant: &'a SpecializationConstant) -> Self {
        Self {
            name: constant.name.as_deref(),
            id: constant.id,
            scalar: constant.scalar.name(),
            default: constant.default,
        }
    }

    fn load(self) -> Result<SpecializationConstant> {
        Ok(SpecializationConstant {
            name: self.name.map(str::to_owned),
            id: self.id,
            scalar: named("type", ScalarType::from_name, self.scalar)?,
            default: self.default,
        })
    }
}
