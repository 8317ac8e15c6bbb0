//! What stands above the code: resources, arrays, shared memory and driver values.

use std::fmt::Write;

use foldhash::HashMap;

use shader_common::{
    Dimension, DriverValueKind, RegisterClass, ScalarType, Stage,
    buffers::{self, Contents, Element},
};

use super::{
    Direct3d, View,
    buffers::{Detail, Layout, Layouts, array_of},
    print::{Printer, scalar_name},
    scope::Identifiers,
    syntax::{Locals, Type},
    usage::{Usage, Usages},
};
use crate::{
    back::source::names::Name,
    ir::{Declarations, Image, Resource, ResourceId, ResourceKind},
};

/// A resource, or a piece of shared memory.
#[derive(Clone, Debug)]
pub(super) struct Global {
    /// A counter has its buffer's.
    pub name: Name,
    /// A raw buffer, a sampler and an image have none.
    pub layout: Option<Layout>,
    /// The type of an image's texels.
    pub texel: Type,
}

pub(super) struct Globals<'a> {
    all: &'a Declarations,
    facts: &'a Direct3d,
    pub layouts: Layouts<'a>,
    /// In the order of [`Usages`].
    pub objects: Vec<Global>,
    pub arrays: Vec<Name>,
    pub driver_values: Vec<Name>,
    driver_buffer: Name,
}

fn letter(class: RegisterClass) -> &'static str {
    if class == RegisterClass::ConstantBuffer {
        "cb"
    } else {
        class.name()
    }
}

fn kind_name(resource: &Resource) -> &'static str {
    match resource.kind {
        ResourceKind::ConstantBuffer(_) => "constants",
        ResourceKind::Buffer(_) => "buffer",
        ResourceKind::Image(_) if resource.is_writable() => "image",
        ResourceKind::Image(_) => "texture",
        ResourceKind::Sampler(_) => "sampler",
        ResourceKind::AccelerationStructure(_) => "scene",
    }
}

/// Whether it has a declaration of its own. A counter has none, and neither has a buffer at a second width.
fn is_declared(resource: &Resource) -> bool {
    let class = resource.register.class;
    class == RegisterClass::Heap || class != RegisterClass::Counter && resource.alias_of.is_none()
}

/// The name of a resource, as `tex_1` for `tex[1]`; or else its register.
fn wanted_name(resource: &Resource) -> String {
    let register = resource.register;
    match (&resource.name, register.space) {
        _ if register.class == RegisterClass::Heap => format!("heap_{}", kind_name(resource)),
        (Some(name), _) if !name.is_empty() => name.trim_end_matches(']').to_owned(),
        (_, 0) => [letter(register.class), itoa::Buffer::new().format(register.index)].concat(),
        (_, space) => format!("{}{}_space{space}", letter(register.class), register.index),
    }
}

impl<'a> Globals<'a> {
    /// `details` has an entry for each of `usages`.
    pub(super) fn new(
        all: &'a Declarations,
        facts: &'a Direct3d,
        usages: &Usages,
        details: &[Detail],
        names: &mut Identifiers,
    ) -> Self {
        let blank = Global {
            name: Name::default(),
            layout: None,
            texel: Type::OPAQUE,
        };
        let mut globals = Self {
            all,
            facts,
            layouts: Layouts::new(&facts.buffers),
            objects: vec![blank; details.len()],
            arrays: Vec::new(),
            driver_values: Vec::new(),
            driver_buffer: Name::default(),
        };

        // A variable keeps its name before a buffer, a struct or anything of ours does.
        for (at, resource) in all.resources.iter().enumerate() {
            let described = globals
                .layouts
                .described(resource.register)
                .filter(|_| details[at] == Detail::Described);
            if let (Some(Contents::Variables(variables)), Some(1)) =
                (described.map(|it| &it.contents), resource.count)
            {
                globals.objects[at].layout = Some(globals.layouts.variables(variables, names));
            }
        }
        let mut views = HashMap::default();
        for (at, resource) in all.resources.iter().enumerate().filter(|(_, it)| is_declared(it)) {
            let is_rows = matches!(resource.kind, ResourceKind::ConstantBuffer(_))
                && globals.objects[at].layout.is_none()
                && resource.count == Some(1);
            let described = globals
                .layouts
                .described(resource.register)
                .filter(|_| resource.name.is_none());
            let wanted = described.map_or_else(|| wanted_name(resource), |buffer| buffer.name.clone());
            // Direct3D 9 has one name for a sampler and its texture.
            let shares_name = resource.name.is_some()
                && all.resources[..at]
                    .last()
                    .is_some_and(|before| before.name == resource.name);
            let suffix = match resource.kind {
                ResourceKind::Image(_) if shares_name => "_texture",
                ResourceKind::ConstantBuffer(_) if is_rows && resource.name.is_none() => "_buffer",
                ResourceKind::ConstantBuffer(_)
                | ResourceKind::Buffer(_)
                | ResourceKind::Image(_)
                | ResourceKind::Sampler(_)
                | ResourceKind::AccelerationStructure(_) => "",
            };
            globals.objects[at].name = names.global(&(wanted + suffix));
            views.insert(resource.register, globals.objects[at].name);
        }
        globals.layouts.name_structs(names);

        for (at, resource) in all.resources.iter().enumerate() {
            if resource.register.class == RegisterClass::Counter {
                let view = shader_common::Register {
                    class: RegisterClass::UnorderedAccess,
                    ..resource.register
                };
                let in_heap = resource
                    .twin_of
                    .map(|buffers| globals.objects[buffers.index()].name);
                globals.objects[at].name = in_heap.or(views.get(&view).copied()).unwrap_or_default();
            } else if is_declared(resource) && globals.objects[at].layout.is_none() {
                globals.describe(at, details[at], &usages[at], names);
            }
        }
        for (number, shared) in all.shared.iter().enumerate() {
            let at = all.resources.len() + number;
            let name = if shared.payload {
                "task_payload".to_owned()
            } else {
                format!("shared{number}")
            };
            let ty = match shared.stride {
                _ if shared.payload => {
                    globals
                        .layouts
                        .words("Payload", usages[at].scalar(), shared.bytes / 4, names)
                }
                0 => array_of(usages[at].scalar(), 1, shared.bytes / 4),
                stride => globals
                    .layouts
                    .element(&name, stride, details[at], &usages[at], names),
            };
            globals.objects[at].name = names.global(&name);
            globals.objects[at].layout = Some(Layout::Element(ty));
        }

        let stem = |array: &crate::ir::Array| if array.table.is_some() { "table" } else { "array" };
        globals.arrays = all
            .arrays
            .iter()
            .enumerate()
            .map(|(number, it)| names.global(&format!("{}{number}", stem(it))))
            .collect();
        globals.driver_values = all
            .driver_values
            .iter()
            .map(|value| names.global(value.kind.name()))
            .collect();
        if !all.driver_values.is_empty() {
            globals.driver_buffer = names.global("DriverValues");
        }
        globals
    }

    /// The type and the name of what an amplification shader hands to its mesh shaders.
    pub(super) fn payload(&self) -> Option<(&buffers::Type, Name)> {
        let at = self.all.shared.iter().position(|shared| shared.payload)?;
        match &self.objects[self.all.resources.len() + at] {
            Global {
                layout: Some(Layout::Element(ty)),
                name,
                ..
            } => Some((ty, *name)),
            Global { .. } => None,
        }
    }

    fn describe(&mut self, at: usize, detail: Detail, usage: &Usage, names: &mut Identifiers) {
        let resource = &self.all.resources[at];
        let own = names[self.objects[at].name].to_owned();
        let described = self
            .layouts
            .described(resource.register)
            .filter(|_| detail == Detail::Described);
        match resource.kind {
            ResourceKind::ConstantBuffer(buffer) if resource.count == Some(1) => {
                let name = wanted_name(&Resource {
                    name: None,
                    ..resource.clone()
                });
                self.objects[at].layout = Some(
                    self.layouts
                        .variables(&[Layouts::rows(&name, buffer.rows, usage)], names),
                );
            }
            // `ConstantBuffer<T>` is described as one variable of that struct.
            ResourceKind::ConstantBuffer(buffer) => {
                let ty = match described.map(|buffer| &buffer.contents) {
                    Some(Contents::Variables(only))
                        if let [only] = &only[..]
                            && matches!(only.ty.element, Element::Struct(_)) =>
                    {
                        buffers::Type {
                            element: only.ty.element,
                            arrays: Vec::new(),
                        }
                    }
                    Some(_) | None => self.layouts.structure(
                        &format!("{own}_rows"),
                        &[Layouts::rows("rows", buffer.rows, usage)],
                        names,
                    ),
                };
                self.objects[at].layout = Some(Layout::Element(ty));
            }
            ResourceKind::Buffer(buffer) if buffer.stride > 0 => {
                let ty =
                    described.and_then(|_| self.layouts.described_element(resource.register, buffer.stride));
                let ty =
                    ty.unwrap_or_else(|| self.layouts.element(&own, buffer.stride, detail, usage, names));
                self.objects[at].layout = Some(Layout::Element(ty));
            }
            // Only a texel of one channel has atomics.
            ResourceKind::Image(image) => {
                let channels = if usage.has_atomics || image.scalar == ScalarType::U64 {
                    1
                } else {
                    image.channels.max(usage.channels).clamp(1, 4)
                };
                let is_signed = image.scalar == ScalarType::U64 && usage.has_signed_atomics;
                self.objects[at].texel =
                    Type::new(if is_signed { ScalarType::I64 } else { image.scalar }, channels);
            }
            ResourceKind::Buffer(_) | ResourceKind::Sampler(_) | ResourceKind::AccelerationStructure(_) => {}
        }
    }

    /// `arrays` is what each array holds.
    pub(super) fn write(&self, out: &mut String, arrays: &[Option<ScalarType>], names: &Identifiers) {
        self.layouts.write_structs(out, names);
        let mut lines = String::with_capacity(64 * self.objects.len());
        for (id, (resource, global)) in (0..)
            .map(ResourceId)
            .zip(self.all.resources.iter().zip(&self.objects))
        {
            let register = resource.register;
            let space = if self.facts.has_spaces {
                format!(", space{}", register.space)
            } else {
                String::new()
            };
            let binding = [
                "register(",
                register.class.name(),
                itoa::Buffer::new().format(register.index),
                &space,
                ")",
            ]
            .concat();
            let name = &names[global.name];
            if let Some(Layout::Variables(place)) = global.layout {
                let keyword = if register.class == RegisterClass::ConstantBuffer {
                    "cbuffer"
                } else {
                    "tbuffer"
                };
                out.extend([keyword, " ", name, " : ", &binding, "\n{\n"]);
                self.layouts.write_variables(out, place, names);
                out.push_str("};\n\n");
            } else if register.class == RegisterClass::Heap {
                let heap = if matches!(resource.kind, ResourceKind::Sampler(_)) {
                    "Sampler"
                } else {
                    "Resource"
                };
                let ty = self.type_of(id, names);
                _ = writeln!(
                    lines,
                    "{ty} {name}(uint index) {{ return {heap}DescriptorHeap[index]; }}"
                );
            } else if is_declared(resource) {
                let count = match resource.count {
                    Some(1) => String::new(),
                    Some(count) => format!("[{count}]"),
                    None => "[]".to_owned(),
                };
                lines.extend([
                    &self.type_of(id, names),
                    " ",
                    name,
                    &count,
                    " : ",
                    &binding,
                    ";\n",
                ]);
            }
        }
        self.write_driver_values(out, names);

        for (shared, global) in self
            .all
            .shared
            .iter()
            .zip(&self.objects[self.all.resources.len()..])
        {
            // A mesh shader's payload is a parameter.
            let is_global = !(shared.payload && self.all.stage == Stage::Mesh);
            if let (Some(Layout::Element(ty)), true) = (&global.layout, is_global) {
                let count = shared
                    .bytes
                    .checked_div(shared.stride)
                    .filter(|_| !shared.payload)
                    .map(|count| format!("[{count}]"))
                    .unwrap_or_default();
                lines.push_str("groupshared ");
                self.layouts.declare(&mut lines, ty, global.name, names);
                lines.extend([&count, ";\n"]);
            }
        }
        self.write_arrays(&mut lines, arrays, names);
        if !lines.is_empty() {
            out.extend([&lines, "\n"]);
        }
    }

    fn type_of(&self, id: ResourceId, names: &Identifiers) -> String {
        let (resource, global) = (&self.all.resources[id.index()], &self.objects[id.index()]);
        let view = self.facts.view(id, resource);
        let access = match (resource.is_writable(), view.is_ordered, resource.coherent) {
            (false, _, _) => "",
            (true, true, _) => "RasterizerOrdered",
            (true, false, true) => "globallycoherent RW",
            (true, false, false) => "RW",
        };
        let element = if let Some(Layout::Element(ty)) = &global.layout {
            Some(self.layouts.type_name(ty, names).concat())
        } else {
            None
        };
        match (resource.kind, element) {
            (ResourceKind::Sampler(sampler), _) if sampler.comparison => "SamplerComparisonState".to_owned(),
            (ResourceKind::Sampler(_), _) => "SamplerState".to_owned(),
            (ResourceKind::Image(image), _) => image_type(access, image, global.texel, view),
            (ResourceKind::AccelerationStructure(_), _) => "RaytracingAccelerationStructure".to_owned(),
            (ResourceKind::ConstantBuffer(_), Some(element)) => format!("ConstantBuffer<{element}>"),
            (_, Some(element)) => format!("{access}StructuredBuffer<{element}>"),
            (_, None) => format!("{access}ByteAddressBuffer"),
        }
    }

    /// They take the first `b` register past the shader's own.
    fn write_driver_values(&self, out: &mut String, names: &Identifiers) {
        let mut members = String::new();
        for (value, &name) in self.all.driver_values.iter().zip(&self.driver_values) {
            let slots = if value.kind.has_slots() {
                format!("[{}]", value.slots)
            } else {
                String::new()
            };
            if value.kind != DriverValueKind::SampleCount {
                _ = writeln!(
                    members,
                    "    {} {}{slots};",
                    Type::new(value.kind.scalar(), value.kind.lanes()),
                    &names[name]
                );
            }
        }
        let buffers = self
            .all
            .resources
            .iter()
            .filter(|it| it.register.class == RegisterClass::ConstantBuffer);
        let register = buffers
            .map(|it| it.register.index.saturating_add(1))
            .max()
            .unwrap_or(0);
        if !members.is_empty() {
            _ = writeln!(
                out,
                "cbuffer {} : register(b{register})\n{{\n{members}}};\n",
                &names[self.driver_buffer]
            );
        }
    }

    /// A `static` starts as zero, as the arrays do.
    fn write_arrays(&self, out: &mut String, scalars: &[Option<ScalarType>], names: &Identifiers) {
        for ((array, &name), scalar) in self.all.arrays.iter().zip(&self.arrays).zip(scalars) {
            let Some(ty) = scalar.map(|scalar| Type::new(scalar, array.components)) else {
                continue;
            };
            let Some(rows) = array.table else {
                _ = writeln!(out, "static {ty} {}[{}];", &names[name], array.length.max(1));
                continue;
            };
            _ = writeln!(out, "static const {ty} {}[{}] =\n{{", &names[name], array.length);
            for &row in rows.of(&self.all.table_rows) {
                _ = write!(out, "    {ty}(");
                Printer {
                    out,
                    names,
                    locals: &Locals::default(),
                }
                .numbers(ty, row);
                out.push_str("),\n");
            }
            out.push_str("};\n");
        }
    }
}

fn image_type(access: &str, image: Image, texel: Type, view: View) -> String {
    let shape = match image.dimension {
        Dimension::Buffer => "Buffer",
        Dimension::D1 => "Texture1D",
        Dimension::D2 if image.multisampled => "Texture2DMS",
        Dimension::D2 => "Texture2D",
        Dimension::D3 => "Texture3D",
        Dimension::Cube => "TextureCube",
    };
    let range = view.range.map(|range| format!("{range} ")).unwrap_or_default();
    let samples = view
        .samples
        .filter(|_| image.multisampled)
        .map(|samples| format!(", {samples}"))
        .unwrap_or_default();
    let layers = if image.arrayed { "Array" } else { "" };
    [
        access,
        shape,
        layers,
        "<",
        &range,
        scalar_name(texel.scalar),
        texel.counts()[2],
        &samples,
        ">",
    ]
    .concat()
}
