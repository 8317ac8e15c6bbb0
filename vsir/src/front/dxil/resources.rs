//! Ranges of registers, the descriptor heaps, and handles.

use std::collections::HashMap;

use dxil::{
    Module, Op as Dx, ValueId,
    shader::{EntryPoint, Properties, ResourceClass, ResourceKind as Shape},
};
use shader_common::{Dimension, Limit, Limits, Register, ScalarType};

use super::writer::{Call, Slot, Writer};
use crate::{
    Error, Result,
    front::d3d::{Counters, Interlock, formulas::SamplePositions, resources as rules, unknown},
    ir::{
        self, Buffer, Builder, ConstantBuffer, Heap, Image, Index, Modifiers, Operand, Resource, ResourceId,
        ResourceKind, Sampler, Word,
    },
};

/// The order in which the classes are numbered.
const CLASSES: [ResourceClass; 4] = [
    ResourceClass::ConstantBuffer,
    ResourceClass::Sampler,
    ResourceClass::ShaderResource,
    ResourceClass::UnorderedAccess,
];

/// One resource of a range or of a heap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Handle {
    /// What comes from a heap has no type, and so no array, until it is annotated.
    pub resource: Option<ResourceId>,
    pub index: Index,
    pub non_uniform: bool,
    /// The texels are signed integers.
    pub is_signed: bool,
    /// The texels are `unorm` or `snorm`.
    pub is_normalised: bool,
}

/// A handle that can be used.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub id: ResourceId,
    pub kind: ResourceKind,
    pub handle: Handle,
}

impl View {
    #[inline]
    pub fn of(writer: &Writer<'_>, value: ValueId) -> Result<Self> {
        match writer.slot(value) {
            Slot::Handle(
                handle @ Handle {
                    resource: Some(id), ..
                },
            ) => Ok(Self {
                id,
                kind: writer.out.declarations().resources[id.index()].kind,
                handle,
            }),
            _ => Err(Error::invalid(
                "a handle is needed here, and one from a heap must be annotated",
            )),
        }
    }

    /// A register of this resource, as an operand.
    #[inline]
    pub fn name(&self, register: ir::Register) -> Operand {
        let modifiers = if self.handle.non_uniform {
            Modifiers::NON_UNIFORM
        } else {
            Modifiers::empty()
        };
        Operand {
            modifiers,
            ..register.into()
        }
    }

    #[inline]
    pub fn operand(&self) -> Operand {
        self.name(ir::Register::Resource(self.id, self.handle.index))
    }
}

#[derive(Clone, Copy, Debug)]
struct Range {
    class: ResourceClass,
    /// The number by which `createHandle` names it.
    number: u32,
    first: Register,
    id: ResourceId,
    is_signed: bool,
    is_normalised: bool,
    has_counter: bool,
}

#[derive(Debug, Default)]
pub(super) struct Resources {
    /// By class and number, and by register.
    by_number: Vec<Range>,
    by_register: Vec<Range>,
    /// The heaps have an array for each type that is used. All those of one kind share a binding.
    pub heap_arrays: HashMap<Properties, ResourceId>,
    heap_bindings: [Option<ResourceId>; Heap::ALL.len()],
    /// For each buffer, the resource that reads it in words of each width.
    widths: Vec<[Option<ResourceId>; Word::ALL.len()]>,
    pub counters: Counters,
    pub interlock: Interlock,
    pub sample_positions: SamplePositions,
}

fn kind_of(properties: &Properties) -> Result<ResourceKind> {
    let bytes = properties.bytes;
    Ok(match properties.kind {
        Shape::CBUFFER => ResourceKind::ConstantBuffer(ConstantBuffer {
            rows: bytes.div_ceil(16),
        }),
        Shape::SAMPLER => ResourceKind::Sampler(Sampler {
            comparison: properties.comparison,
        }),
        Shape::RAW_BUFFER => rules::RAW,
        Shape::STRUCTURED_BUFFER if !bytes.is_multiple_of(2) => {
            return Err(unknown("a stride of whole words", bytes));
        }
        Shape::STRUCTURED_BUFFER => {
            let word = if bytes.is_multiple_of(4) {
                Word::Bits32
            } else {
                Word::Bits16
            };
            ResourceKind::Buffer(Buffer { stride: bytes, word })
        }
        Shape::ACCELERATION_STRUCTURE => ResourceKind::AccelerationStructure(ir::AccelerationStructure),
        Shape::FEEDBACK_TEXTURE_2D | Shape::FEEDBACK_TEXTURE_2D_ARRAY => {
            return Err(Error::unsupported("sampler feedback"));
        }
        shape => {
            let dimension = shape
                .dimension()
                .ok_or_else(|| unknown("a kind of resource", shape))?;
            // A `tbuffer` is mixed, and a 64-bit channel is two words.
            let scalar = match properties.component_type.scalar() {
                _ if shape == Shape::TBUFFER => ScalarType::U32,
                Some(ScalarType::F16 | ScalarType::F32) => ScalarType::F32,
                Some(ScalarType::I16 | ScalarType::I32) => ScalarType::I32,
                _ => ScalarType::U32,
            };
            ResourceKind::Image(Image {
                arrayed: shape.is_arrayed(),
                multisampled: shape.is_multisampled(),
                channels: if matches!(properties.channels, 1..=4) {
                    properties.channels
                } else {
                    4
                },
                ..Image::new(dimension, scalar)
            })
        }
    })
}

fn is_signed(properties: &Properties) -> bool {
    properties
        .component_type
        .scalar()
        .is_some_and(ScalarType::is_signed)
}

fn heap_of(properties: &Properties, kind: ResourceKind) -> Heap {
    let is_writable = properties.class == ResourceClass::UnorderedAccess;
    match kind {
        ResourceKind::Sampler(_) => Heap::Samplers,
        ResourceKind::ConstantBuffer(_) => Heap::UniformBuffers,
        ResourceKind::Buffer(_) => Heap::StorageBuffers,
        ResourceKind::AccelerationStructure(_) => Heap::AccelerationStructures,
        ResourceKind::Image(image) => match (image.dimension == Dimension::Buffer, is_writable) {
            (true, true) => Heap::StorageTexelBuffers,
            (true, false) => Heap::UniformTexelBuffers,
            (false, true) => Heap::StorageImages,
            (false, false) => Heap::SampledImages,
        },
    }
}

/// Many resources could share one long name, so each copy is cut.
fn name_of(resource: &dxil::shader::Resource<'_>) -> Option<String> {
    const MAX_BYTES: usize = 1024;
    let name = &resource.name[..resource.name.len().min(MAX_BYTES)];
    (!name.is_empty()).then(|| String::from_utf8_lossy(name).into_owned())
}

impl Resources {
    /// Declares the ranges, in the order that numbers their bindings.
    pub fn declare(&mut self, entry: &EntryPoint<'_>, limits: &Limits, out: &mut Builder) -> Result<()> {
        self.by_number.clear();
        self.heap_arrays.clear();
        self.heap_bindings = Default::default();
        self.widths.clear();
        self.counters.clear();
        self.interlock = Interlock::default();
        self.sample_positions = SamplePositions::default();

        for class in CLASSES {
            for resource in entry.resources(class)? {
                let resource = resource?;
                self.declare_range(class, &resource, out)
                    .map_err(|error| error.at(resource.location()))?;
            }
        }
        limits.check(Limit::Resources, self.by_number.len())?;
        for range in &self.by_number {
            if range.has_counter {
                self.counters.counter_of(out, range.id, limits)?;
            }
        }

        self.by_number
            .sort_unstable_by_key(|range| (range.class, range.number));
        self.by_register.clone_from(&self.by_number);
        self.by_register.sort_unstable_by_key(|range| range.first);
        Ok(())
    }

    fn declare_range(
        &mut self,
        class: ResourceClass,
        resource: &dxil::shader::Resource<'_>,
        out: &mut Builder,
    ) -> Result<()> {
        rules::refuse_vendor_extension(resource.register)?;
        if resource.count == Some(0) {
            return Err(Error::invalid(format!(
                "the range at {} is empty",
                resource.register
            )));
        }
        let id = out.resource(Resource {
            name: name_of(resource),
            count: resource.count,
            coherent: resource.properties.coherent,
            ..Resource::new(resource.register, kind_of(&resource.properties)?)
        });
        self.by_number.push(Range {
            class,
            number: resource.id,
            first: resource.register,
            id,
            is_signed: is_signed(&resource.properties),
            is_normalised: resource.properties.component_type.is_normalised(),
            has_counter: resource.properties.has_counter,
        });
        if resource.properties.rasterizer_ordered {
            self.interlock.order(out, id)?;
        }
        Ok(())
    }

    pub fn lacks_names(&self, out: &Builder) -> bool {
        self.by_number
            .iter()
            .any(|range| out.declarations().resources[range.id.index()].name.is_none())
    }

    /// Takes the names from the module in `STAT`, which has the same ranges.
    pub fn take_names(&self, reflection: &Module, out: &mut Builder) {
        let Ok(entry) = reflection.entry_point() else {
            return;
        };
        for resource in CLASSES
            .into_iter()
            .flat_map(|class| entry.resources(class))
            .flatten()
            .flatten()
        {
            if let Some(range) = self.at_register(resource.register) {
                out.declarations_mut().resources[range.id.index()].name = name_of(&resource);
            }
        }
    }

    pub fn finish(&self, out: &mut Builder) {
        self.counters.name(&mut out.declarations_mut().resources);
    }

    fn at_register(&self, first: Register) -> Option<&Range> {
        let found = self.by_register.binary_search_by_key(&first, |range| range.first);
        found.ok().map(|at| &self.by_register[at])
    }

    pub fn make_handle(&mut self, writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Handle> {
        let (range, index, non_uniform) = match (call.op, call.arguments) {
            (Dx::CREATE_HANDLE, &[class, number, index, non_uniform]) => {
                let key = (
                    ResourceClass::from_code(writer.constant(class)?.into()),
                    writer.constant(number)?,
                );
                let found = self
                    .by_number
                    .binary_search_by_key(&key, |range| (Some(range.class), range.number));
                (found.ok().map(|at| &self.by_number[at]), index, non_uniform)
            }
            (Dx::CREATE_HANDLE_FROM_BINDING, &[binding, index, non_uniform]) => {
                let field = |number| writer.scope.member(binding, number);
                let first = || {
                    let class = ResourceClass::from_code(field(3)?)?.register_class();
                    Some(Register {
                        class,
                        index: field(0)? as u32,
                        space: field(2)? as u32,
                    })
                };
                (
                    first().and_then(|first| self.at_register(first)),
                    index,
                    non_uniform,
                )
            }
            (Dx::CREATE_HANDLE_FROM_HEAP, &[index, _, non_uniform]) => {
                let index = writer.read(index)?;
                let non_uniform = writer.scope.scalar(non_uniform) != Some(0);
                return Ok(Handle {
                    resource: None,
                    index: writer.index(index),
                    non_uniform,
                    is_signed: false,
                    is_normalised: false,
                });
            }
            _ => return self.annotate(writer, call),
        };

        let range = range
            .ok_or_else(|| Error::invalid("a handle names a range of registers that is not declared"))?;
        let register = writer.read(index)?;
        let mut index = writer.index(register);
        // The code counts from register 0, and an array from the range's first.
        index.offset = index.offset.wrapping_sub(range.first.index);
        let non_uniform = writer.scope.scalar(non_uniform) != Some(0);
        Ok(Handle {
            resource: Some(range.id),
            index,
            non_uniform,
            is_signed: range.is_signed,
            is_normalised: range.is_normalised,
        })
    }

    fn annotate(&mut self, writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Handle> {
        let words = [0, 1].map(|member| writer.scope.member(call.arguments[1], member));
        let (Slot::Handle(handle), [Some(basic), Some(extra)]) = (writer.slot(call.arguments[0]), words)
        else {
            return Err(Error::invalid(
                "an annotation needs a handle and constant properties",
            ));
        };
        if handle.resource.is_some() {
            return Ok(handle);
        }

        let properties = Properties::from_annotation([basic as u32, extra as u32]);
        let id = match self.heap_arrays.get(&properties) {
            Some(&known) => known,
            None => self.declare_heap_array(writer, properties)?,
        };
        Ok(Handle {
            resource: Some(id),
            is_signed: is_signed(&properties),
            is_normalised: properties.component_type.is_normalised(),
            ..handle
        })
    }

    fn declare_heap_array(&mut self, writer: &mut Writer<'_>, properties: Properties) -> Result<ResourceId> {
        let kind = kind_of(&properties)?;
        let id = self.add_to_heap(writer, heap_of(&properties, kind), kind)?;
        writer.out.declarations_mut().resources[id.index()].coherent = properties.coherent;
        if properties.rasterizer_ordered {
            self.interlock.order(writer.out, id)?;
        }
        self.heap_arrays.insert(properties, id);
        Ok(id)
    }

    fn add_to_heap(&mut self, writer: &mut Writer<'_>, heap: Heap, kind: ResourceKind) -> Result<ResourceId> {
        writer
            .shader
            .options
            .limits
            .check(Limit::Resources, writer.out.declarations().resources.len() + 1)?;
        let binding = &mut self.heap_bindings[heap as usize];
        let id = writer.out.resource(Resource {
            count: None,
            alias_of: *binding,
            ..Resource::new(heap.register(), kind)
        });
        binding.get_or_insert(id);
        Ok(id)
    }

    /// The heap's array of counters. HLSL reaches a counter through its buffer, so there each type has a twin.
    pub fn heap_counters(&mut self, writer: &mut Writer<'_>, buffers: ResourceId) -> Result<ResourceId> {
        if writer.out.stays_on_direct3d {
            let id = self
                .counters
                .counter_of(writer.out, buffers, &writer.shader.options.limits)?;
            writer.out.declarations_mut().resources[id.index()].twin_of = Some(buffers);
            return Ok(id);
        }
        match self.heap_bindings[Heap::Counters as usize] {
            Some(known) => Ok(known),
            None => self.add_to_heap(writer, Heap::Counters, rules::RAW),
        }
    }

    /// A buffer in words of one width. The first width that is used is its own, and others are aliases.
    #[inline]
    pub fn in_words(&mut self, out: &mut Builder, view: View, buffer: Buffer, word: Word) -> Result<Operand> {
        if self.widths.len() <= view.id.index() {
            self.widths.resize(view.id.index() + 1, Default::default());
        }
        let widths = &mut self.widths[view.id.index()];
        if let Some(id) = widths[word as usize] {
            return Ok(View { id, ..view }.operand());
        }
        if !buffer.stride.is_multiple_of(word.bytes()) {
            return Err(Error::invalid(format!(
                "a buffer with a stride of {} bytes has no {word}-bit words",
                buffer.stride
            )));
        }

        let kind = ResourceKind::Buffer(Buffer { word, ..buffer });
        let own = &mut out.declarations_mut().resources[view.id.index()];
        let id = if widths.iter().all(Option::is_none) {
            own.kind = kind;
            view.id
        } else {
            let alias = Resource {
                kind,
                alias_of: own.alias_of.or(Some(view.id)),
                name: None,
                ..own.clone()
            };
            out.resource(alias)
        };
        widths[word as usize] = Some(id);
        Ok(View { id, ..view }.operand())
    }
}
