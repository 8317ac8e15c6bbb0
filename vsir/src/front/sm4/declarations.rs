//! Reads declarations.

use dxcontainer::sm4::{
    Declaration, DeclarationView, GlobalFlags, InputPrimitive, Instruction, Opcode, OperandKind as Kind,
    OutputTopology, RegisterRange, ResourceDimension, ReturnType, SamplerMode, TessDomain,
    TessOutputPrimitive, TessPartitioning, UavFlags, Words,
};
use shader_common::{Dimension, Limit, Register, RegisterClass, ScalarType, Stage};

use super::{Lifter, operands::range_class, signature::REGISTERS};
use crate::{
    Error, Result,
    ir::{
        Buffer, ConstantBuffer, Domain, Flags, Image, Modes, Op, Primitive, Resource, ResourceId,
        ResourceKind, Sampler, SharedMemory, Spacing, Topology, Winding,
    },
};

fn unknown(what: &str, value: impl std::fmt::Display) -> Error {
    Error::invalid(format!("{value} is not {what}"))
}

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
    Ok(ResourceKind::Buffer(Buffer { stride }))
}

pub(super) const RAW: ResourceKind = ResourceKind::Buffer(Buffer { stride: 0 });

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
                if count > self.temps.1 {
                    let all = self.out.declarations().temps as usize + count as usize;
                    self.options.limits.check(Limit::Registers, all)?;
                    self.temps = (self.out.temps(count), count);
                }
            }
            Opcode::DclOutput | Opcode::DclOutputSiv | Opcode::DclOutputSgv
                if let Declaration::Output { operand, .. } = &instruction.declaration()? =>
            {
                self.declare_output(operand)?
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
                self.declare_input(operand, *interpolation)?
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
        let (declaration, limits) = (instruction.declaration()?, &self.options.limits);
        match declaration {
            Declaration::IndexableTemp {
                id,
                length,
                components: components @ 1..=4,
            } => {
                self.tables
                    .arrays
                    .insert(id, self.out.array(length, components as u8), limits)?;
            }
            Declaration::IndexableTemp { components, .. } => {
                return Err(unknown("a number of components", components));
            }
            Declaration::ImmediateConstantBuffer(words) => self.declare_immediate_constants(words)?,
            Declaration::SharedRaw { id, bytes } => self.declare_shared(id, Some(bytes), 0)?,
            Declaration::SharedStructured { id, stride, count } => {
                self.declare_shared(id, stride.checked_mul(count), stride)?
            }
            Declaration::IndexRange { operand, count } => {
                let first = operand.index(operand.index_count().saturating_sub(1));
                let bank = self
                    .bank_of(operand.kind())
                    .filter(|_| first.saturating_add(count) <= REGISTERS as u32);
                let bank = bank.ok_or_else(|| {
                    Error::invalid("the index range is not within the inputs or the outputs")
                })?;
                self.varyings[bank].indexed |= (((1_u64 << count) - 1) << first) as u32;
            }
            Declaration::Stream(stream) => self.varyings.stream = stream.min(u8::MAX.into()) as u8,
            Declaration::MaxTessFactor { bits } => self.hull.max_factor = Some(bits),
            Declaration::ForkPhaseInstanceCount(count) | Declaration::JoinPhaseInstanceCount(count) => {
                self.set_phase_instances(count)?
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
        self.tables
            .shared
            .insert(
                id,
                self.out.shared(SharedMemory { bytes, stride }),
                &self.options.limits,
            )
            .map(drop)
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
        let is_ordered = flags.contains(UavFlags::RASTERIZER_ORDERED) && self.stage == Stage::Pixel;
        self.out.declarations_mut().resources[id.index()].coherent =
            is_ordered || flags.contains(UavFlags::GLOBALLY_COHERENT);
        if is_ordered && !std::mem::replace(&mut self.has_ordered_views, true) {
            if self.out.instruction_count() > 0 {
                return Err(Error::invalid(
                    "a rasterizer-ordered view is declared after the code has begun",
                ));
            }
            self.out.emit(Op::BeginInterlock, &[]);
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

    pub(super) fn add_range(
        &mut self,
        operand_kind: Kind,
        range: RegisterRange,
        kind: ResourceKind,
    ) -> Result<ResourceId> {
        const CLASSES: [RegisterClass; 4] = [
            RegisterClass::ConstantBuffer,
            RegisterClass::ShaderResource,
            RegisterClass::Sampler,
            RegisterClass::UnorderedAccess,
        ];
        let class = range_class(operand_kind).unwrap_or(0);
        let register = Register {
            class: CLASSES[class],
            index: range.first,
            space: range.space,
        };
        let count = match range.last.checked_sub(range.first) {
            None => {
                return Err(Error::invalid(format!(
                    "the range that starts at {register} ends before it"
                )));
            }
            Some(_) if range.last == RegisterRange::UNBOUNDED && self.version.has_ranges() => None,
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
        Declaration::InputPrimitive(primitive) => modes.primitive = Some(input_primitive(primitive)?),
        Declaration::OutputTopology(OutputTopology::UNDEFINED) => {}
        Declaration::OutputTopology(OutputTopology::POINT_LIST) => modes.topology = Some(Topology::Points),
        Declaration::OutputTopology(OutputTopology::LINE_STRIP) => modes.topology = Some(Topology::LineStrip),
        Declaration::OutputTopology(OutputTopology::TRIANGLE_STRIP) => {
            modes.topology = Some(Topology::TriangleStrip)
        }
        Declaration::OutputTopology(other) => return Err(unknown("what a geometry shader can emit", other)),
        Declaration::TessDomain(TessDomain::ISOLINE) => modes.domain = Some(Domain::Isolines),
        Declaration::TessDomain(TessDomain::TRIANGLE) => modes.domain = Some(Domain::Triangles),
        Declaration::TessDomain(TessDomain::QUAD) => modes.domain = Some(Domain::Quads),
        Declaration::TessDomain(other) => return Err(unknown("a domain", other)),
        // The shader itself rounds the factors to a power of two.
        Declaration::TessPartitioning(TessPartitioning::INTEGER | TessPartitioning::POW2) => {
            modes.spacing = Some(Spacing::Equal)
        }
        Declaration::TessPartitioning(TessPartitioning::FRACTIONAL_ODD) => {
            modes.spacing = Some(Spacing::FractionalOdd)
        }
        Declaration::TessPartitioning(TessPartitioning::FRACTIONAL_EVEN) => {
            modes.spacing = Some(Spacing::FractionalEven)
        }
        Declaration::TessPartitioning(other) => return Err(unknown("a partitioning", other)),
        Declaration::TessOutputPrimitive(primitive) => {
            // Vulkan wants a winding even for points and lines.
            modes.winding = Some(match primitive {
                TessOutputPrimitive::TRIANGLE_CCW => Winding::CounterClockwise,
                TessOutputPrimitive::TRIANGLE_CW | TessOutputPrimitive::POINT | TessOutputPrimitive::LINE => {
                    Winding::Clockwise
                }
                other => return Err(unknown("what the tessellator can make", other)),
            });
            modes.point_mode = primitive == TessOutputPrimitive::POINT;
        }
        _ => return Err(Error::unsupported(format!("`{}`", declaration.opcode()))),
    }
    Ok(())
}

fn input_primitive(primitive: InputPrimitive) -> Result<Primitive> {
    Ok(match primitive {
        InputPrimitive::POINT => Primitive::Point,
        InputPrimitive::LINE => Primitive::Line,
        InputPrimitive::TRIANGLE => Primitive::Triangle,
        InputPrimitive::LINE_ADJACENCY => Primitive::LineWithAdjacency,
        InputPrimitive::TRIANGLE_ADJACENCY => Primitive::TriangleWithAdjacency,
        patch if patch.control_points().is_some() => {
            return Err(Error::unsupported("a geometry shader that takes patches"));
        }
        other => return Err(unknown("a primitive", other)),
    })
}
