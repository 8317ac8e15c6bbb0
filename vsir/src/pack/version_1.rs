//! An entry's body as version 1 wrote it: an `InterfaceRecord`, then the module's words.
//!
//! These records are frozen, since users keep their packs. They name no type of the library: an enum is stored
//! by its spelling, or by SPIR-V's number.

use serde::Deserialize;
use shader_common::{
    Access, Binding, BindingKind, BuiltIn, Dimension, DriverValue, DriverValueKind, Feature, ImageFormat,
    Interface, Interpolation, PushConstants, Register, RegisterClass, SampleType, Sampling, ScalarType,
    SpecializationConstant, Stage, Varying,
};

use super::{
    body::{Fault, Result},
    file,
};

/// Gives the interface, and the bytes of the module.
pub(super) fn decode(body: &[u8]) -> Result<(Interface, &[u8])> {
    let (record, module) = file::decode::<InterfaceRecord<'_>>(body).ok_or(Fault::Malformed)?;
    Ok((record.load()?, module))
}

fn named<T>(set: &'static str, from_name: fn(&str) -> Option<T>, name: &str) -> Result<T> {
    from_name(name).ok_or_else(|| Fault::Unknown(format!("the {set} {name:?}")))
}

fn optional<T>(set: &'static str, from_name: fn(&str) -> Option<T>, name: Option<&str>) -> Result<Option<T>> {
    name.map(|name| named(set, from_name, name)).transpose()
}

fn each<R, T>(records: Vec<R>, load: impl FnMut(R) -> Result<T>) -> Result<Vec<T>> {
    records.into_iter().map(load).collect()
}

#[derive(Deserialize)]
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

impl InterfaceRecord<'_> {
    fn load(self) -> Result<Interface> {
        let stage = named("stage", Stage::from_name, self.stage)?;

        let mut interface = Interface::new(stage, self.entry_point);
        interface.workgroup_size = self.workgroup_size;
        interface.push_constants = self
            .push_constants
            .map(|(offset, size)| PushConstants { offset, size });
        interface.bindings = each(self.bindings, BindingRecord::load)?;
        interface.inputs = each(self.inputs, VaryingRecord::load)?;
        interface.outputs = each(self.outputs, VaryingRecord::load)?;
        interface.driver_values = each(self.driver_values, DriverValueRecord::load)?;
        interface.specialization_constants = each(self.specialization_constants, ConstantRecord::load)?;
        interface.features = each(self.features, |name| named("feature", Feature::from_name, name))?;
        Ok(interface)
    }
}

#[derive(Deserialize)]
struct RegisterRecord<'a> {
    class: &'a str,
    index: u32,
    space: u32,
}

impl RegisterRecord<'_> {
    fn load(self) -> Result<Register> {
        let class = named("register class", RegisterClass::from_name, self.class)?;
        Ok(Register {
            class,
            index: self.index,
            space: self.space,
        })
    }
}

#[derive(Deserialize)]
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

impl BindingRecord<'_> {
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

#[derive(Deserialize)]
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

impl VaryingRecord<'_> {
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
            per_primitive: false,
            register: None,
        })
    }
}

#[derive(Deserialize)]
struct DriverValueRecord<'a> {
    name: &'a str,
    offset: u32,
    register: Option<RegisterRecord<'a>>,
    slot: Option<u32>,
}

impl DriverValueRecord<'_> {
    fn load(self) -> Result<DriverValue> {
        Ok(DriverValue {
            name: named("driver value", DriverValueKind::from_name, self.name)?,
            offset: self.offset,
            register: self.register.map(RegisterRecord::load).transpose()?,
            slot: self.slot,
        })
    }
}

#[derive(Deserialize)]
struct ConstantRecord<'a> {
    name: Option<&'a str>,
    id: u32,
    scalar: &'a str,
    default: u64,
}

impl ConstantRecord<'_> {
    fn load(self) -> Result<SpecializationConstant> {
        Ok(SpecializationConstant {
            name: self.name.map(str::to_owned),
            id: self.id,
            scalar: named("type", ScalarType::from_name, self.scalar)?,
            default: self.default,
        })
    }
}
