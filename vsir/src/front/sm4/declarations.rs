//! Reads declarations.

use dxcontainer::sm4::{
    Declaration, DeclarationView, GlobalFlags, Instruction, Opcode, OperandKind as Kind, RegisterRange,
    ResourceDimension, ReturnType, SamplerMode, UavFlags, Words,
};
use shader_common::{Dimension, Limit, Register, ScalarType};

use super::{
    Lifter,
    operands::{CLASSES, Temps, range_class},
};
use crate::{
    Error, Result,
    front::d3d::{modes, resources::RAW, unknown},
    ir::{
        Buffer, ConstantBuffer, Flags, Image, Modes, Resource, ResourceId, ResourceKind, Sampler,
        SharedMemory,
    },
};

pub(super) fn image(dimension: ResourceDimension, return_type: ReturnType) -> Result<Image> {
    let (shape, arrayed, multisampled) = match dimension {
        ResourceDimension::BUFFER => (Dimension::Buffer, false, false),
        ResourceDimension::TEXTURE_1D => (Dimension::D1, false, false),
        ResourceDimension::TEXTURE_1D_ARRAY => (Dimension::D1, true, false),
        ResourceDimension::TEXTURE_2D => (Dimension::D2, false, false),
        ResourceDimension::TEXTURE_2D_ARRAY => (Dimension::D2, true, false),
        ResourceDimension::TEXTURE_2D_MS => (Dimension::D2, false, true),
        ResourceDimension::TEXTURE_2D_MS_ARRAY => (Dimension::D2, true, true),
        ResourceDimension::TEXTURE_3D => (Dimension::D3, false, false),
        ResourceDimension::TEXTURE_CUBE => (Dimension::Cube, false, false),
        ResourceDimension::TEXTURE_CUBE_ARRAY => (Dimension::Cube, true, false),
        other => return Err(unknown("the shape of a typed resource", other)),
    };
    let scalar = match return_type {
        ReturnType::FLOAT | ReturnType::UNORM | ReturnType::SNORM => ScalarType::F32,
        ReturnType::SINT => ScalarType::I32,
        // A `tbuffer` is mixed, and a double is two words.
        ReturnType::UINT | ReturnType::MIXED | ReturnType::DOUBLE => ScalarType::U32,
        other => return Err(unknown("a type that a resource returns", other)),
    };
    Ok(Image {
        arrayed,
        multisampled,
        ..Image::new(shape, scalar)
    })
}

pub(super) fn structured(stride: u32) -> Result<ResourceKind> {
    if stride == 0 || !stride.is_multiple_of(4) {
        return Err(unknown("a stride of whole words", stride));
    }
    Ok(ResourceKind::Buffer(Buffer::of_words(stride)))
}

impl Lifter<'_> {
    /// The frequent declarations have an arm each, in which the compiler decodes only that kind.
    #[inline(never)]
    pub(super) fn declare(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        match instruction.opcode()? {
            Opcode::DclGlobalFlags if let Declaration::GlobalFlags(flags) = instruction.declaration()? => {
                self.global_flags
                    .set(Flags::PRECISE, !flags.contains(GlobalFlags::REFACTORING_ALLOWED));
                self.out.declarations_mut().modes.early_tests =
                    flags.contains(GlobalFlags::EARLY_DEPTH_STENCIL);
            }
            Opcode::DclTemps if let Declaration::Temps(count) = instruction.declaration()? => {
                // Each phase of a hull shader declares its own, and they can share them.
                if count > self.temps.count {
                    let all = self.out.declarations().temps as usize + count as usize;
                    self.options.limits.check(Limit::Registers, all)?;
                    self.temps = Temps {
                        first: self.out.temps(count),
                        count,
                    };
                }
            }
            Opcode::DclOutput | Opcode::DclOutputSiv | Opcode::DclOutputSgv
                if let Declaration::Output { operand, .. } = &instruction.declaration()? =>
            {
                self.declare_output(operand)?;
                if self.out.register_names().is_some() {
                    self.name_output(operand);
                }
            }
            Opcode::DclInput
            | Opcode::DclInputSiv
            | Opcode::DclInputSgv
            | Opcode::DclInputPs
            | Opcode::DclInputPsSiv
            | Opcode::DclInputPsSgv
                if let Declaration::Input {
                    operand,
                    interpolation,
                    ..
                } = &instruction.declaration()? =>
            {
                self.declare_input(operand, *interpolation)?;
                if self.out.register_names().is_some() {
                    self.show_input(operand);
                }
            }
            Opcode::DclConstantBuffer
                if let Declaration::ConstantBuffer { range, size, .. } = instruction.declaration()? =>
            {
                self.add_range(
                    Kind::ConstantBuffer,
                    range,
                    ResourceKind::ConstantBuffer(ConstantBuffer { rows: size }),
                )?;
            }
            _ => self.declare_other(instruction)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn declare_other(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        let declaration = instruction.declaration()?;
        let limits = &self.options.limits;
        match declaration {
            Declaration::IndexableTemp {
                id,
                length,
                components: components @ 1..=4,
            } => {
                let array = self.out.array(length, components as u8);
                self.tables.arrays.insert(id, array, limits)?;
            }
            Declaration::IndexableTemp { components, .. } => {
                return Err(unknown("a number of components", components));
            }
            Declaration::ImmediateConstantBuffer(words) => self.declare_immediate_constants(words)?,
            Declaration::SharedRaw { id, bytes } => self.declare_shared(id, Some(bytes), 0)?,
            Declaration::SharedStructured { id, stride, count } => {
                self.declare_shared(id, stride.checked_mul(count), stride)?
            }
            Declaration::IndexRange { operand, count } => self.declare_index_range(&operand, count)?,
            Declaration::Stream(stream) => self.banks.stream = u8::try_from(stream).unwrap_or(u8::MAX),
            Declaration::MaxTessFactor { bits } => self.tables.varyings.max_tess_factor = Some(bits),
            Declaration::ForkPhaseInstanceCount(count) | Declaration::JoinPhaseInstanceCount(count) => {
                self.tables.hull.set_instances(count)?
            }
            Declaration::FunctionTable { id, bodies } => {
                self.tables.linkage.declare_table(id, bodies, limits)?
            }
            Declaration::Interface {
                id,
                array_length,
                tables,
                ..
            } => self
                .tables
                .linkage
                .declare_interface(id, array_length, tables, limits)?,
            Declaration::FunctionBody(_) | Declaration::CustomData { .. } => {}
            _ if declaration.range().is_some() => self.declare_resource(&declaration)?,
            _ => set_mode(&mut self.out.declarations_mut().modes, &declaration)?,
        }
        Ok(())
    }

    fn declare_immediate_constants(&mut self, words: Words<'_>) -> Result<()> {
        let rows = words.len().div_ceil(4);
        self.options.limits.check(Limit::Registers, rows)?;
        let row = |row: usize| [0, 1, 2, 3].map(|lane| words.get(4 * row + lane).unwrap_or(0));
        self.immediate_constants = Some(self.out.table((0..rows).map(row)));
        Ok(())
    }

    fn declare_shared(&mut self, id: u32, bytes: Option<u32>, stride: u32) -> Result<()> {
        let bytes = bytes.filter(|&bytes| bytes > 0 && bytes.is_multiple_of(4) && stride.is_multiple_of(4));
        let bytes = bytes
            .ok_or_else(|| Error::invalid("shared memory must be a whole number of words, under 4 GiB"))?;

        let memory = self.out.shared(SharedMemory {
            bytes,
            stride,
            ..SharedMemory::default()
        });
        self.tables.shared.insert(id, memory, &self.options.limits)?;
        Ok(())
    }

    fn declare_resource(&mut self, declaration: &DeclarationView<'_>) -> Result<()> {
        let none = UavFlags::empty();
        let (kind, flags) = match *declaration {
            Declaration::Sampler { mode, .. } => (
                ResourceKind::Sampler(Sampler {
                    comparison: mode == SamplerMode::COMPARISON,
                }),
                none,
            ),
            Declaration::Resource {
                dimension,
                return_types,
                ..
            } => (ResourceKind::Image(image(dimension, return_types[0])?), none),
            Declaration::UavTyped {
                flags,
                dimension,
                return_types,
                ..
            } => (ResourceKind::Image(image(dimension, return_types[0])?), flags),
            Declaration::ResourceStructured { stride, .. } => (structured(stride)?, none),
            Declaration::UavStructured { flags, stride, .. } => (structured(stride)?, flags),
            Declaration::UavRaw { flags, .. } => (RAW, flags),
            _ => (RAW, none),
        };
        let Some((operand_kind, range)) = declaration.range() else {
            return Ok(());
        };
        let id = self.add_range(operand_kind, range, kind)?;

        self.out.declarations_mut().resources[id.index()].coherent =
            flags.contains(UavFlags::GLOBALLY_COHERENT);
        if flags.contains(UavFlags::RASTERIZER_ORDERED) {
            self.interlock.order(self.out, id)?;
        }
        if let Declaration::UavTyped {
            return_types: [ReturnType::UNORM | ReturnType::SNORM, ..],
            ..
        } = declaration
        {
            self.tables.normalised.insert(id.0, (), &self.options.limits)?;
        }
        Ok(())
    }

    /// Declares a resource, or from model 5.1 on an array of them.
    pub(super) fn add_range(
        &mut self,
        operand_kind: Kind,
        range: RegisterRange,
        kind: ResourceKind,
    ) -> Result<ResourceId> {
        let class = range_class(operand_kind).unwrap_or(0);
        let register = Register {
            class: CLASSES[class],
            index: range.first,
            space: range.space,
        };
        crate::front::d3d::resources::refuse_vendor_extension(register)?;
        let count = match range.last.checked_sub(range.first) {
            None => {
                return Err(Error::invalid(format!(
                    "the range that starts at {register} ends before it"
                )));
            }
            Some(1..) if range.last == RegisterRange::UNBOUNDED => None,
            Some(more) => Some(more + 1),
        };
        let id = self.out.resource(Resource {
            count,
            ..Resource::new(register, kind)
        });
        match self.tables.ranges[class].insert(range.id, id, &self.options.limits)? {
            None => Ok(id),
            Some(_) => Err(Error::invalid(format!(
                "{operand_kind}{} is declared twice",
                range.id
            ))),
        }
    }
}

fn set_mode(modes: &mut Modes, declaration: &DeclarationView<'_>) -> Result<()> {
    match *declaration {
        Declaration::ThreadGroup(size) => modes.workgroup_size = size,
        Declaration::MaxOutputVertexCount(count) | Declaration::OutputControlPointCount(count) => {
            modes.output_vertices = count
        }
        Declaration::InputControlPointCount(count) => modes.input_vertices = count,
        Declaration::GsInstanceCount(count) => modes.invocations = count,
        Declaration::InputPrimitive(primitive) => modes.primitive = Some(modes::primitive(primitive)?),
        Declaration::OutputTopology(topology) => {
            modes.topology = modes::topology(topology)?.or(modes.topology)
        }
        Declaration::TessDomain(domain) => modes.domain = Some(modes::domain(domain)?),
        Declaration::TessPartitioning(partitioning) => modes.spacing = Some(modes::spacing(partitioning)?),
        Declaration::TessOutputPrimitive(primitive) => modes::set_tessellator_output(modes, primitive)?,
        _ => return Err(Error::unsupported(format!("`{}`", declaration.opcode()))),
    }
    Ok(())
}
