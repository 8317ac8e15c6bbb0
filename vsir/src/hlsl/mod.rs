//! The way from a Direct3D shader back to HLSL.

#[cfg(feature = "d3d9")]
mod d3d9;

use dxcontainer::{
    Container, Tag,
    parts::signature::{MinPrecision, SignatureKind, SignatureView},
    sm4::{self, Declaration, GlobalFlags, ReturnType, TessPartitioning, UavFlags},
};
use shader_common::{Limit, Limits, Register, RegisterClass, ScalarType, Stage, buffers::Number};

use crate::{
    Error, Format, Options, Result,
    back::hlsl::{self, Direct3d, NarrowElement, Range, Side, View},
    front::Frontends,
    ir::{self, BlockProgram, Builder, Class, Program, ResourceKind},
    pass::flatten::{Flattener, Names},
};

/// Decompiles a Direct3D shader to HLSL that has the same registers, signatures and buffer layouts.
///
/// Of the options, only `ignore_checksum`, `d3d9` and `limits` count: the others describe Vulkan.
///
/// ```
/// let listing = b"ps_5_0\ndcl_input_ps linear v0.xy\ndcl_output o0.x\nadd o0.x, v0.x, -v0.y\nret\n";
/// let hlsl = vsir::translate_to_hlsl(listing, &vsir::Options::default())?;
/// assert!(hlsl.contains("return input.texcoord.x - input.texcoord.y;"));
/// # Ok::<(), vsir::Error>(())
/// ```
pub fn translate_to_hlsl(bytes: &[u8], options: &Options) -> Result<String> {
    Decompiler::default().run(bytes, options)
}

/// The buffers of all steps, for reuse.
#[derive(Debug)]
pub(crate) struct Decompiler {
    frontends: Frontends,
    builder: Builder,
    flattener: Flattener,
    blocks: BlockProgram,
    backend: hlsl::Buffers,
}

impl Default for Decompiler {
    fn default() -> Self {
        let mut builder = Builder::new(Stage::Vertex);
        builder.stays_on_direct3d = true;
        Self {
            frontends: Frontends::default(),
            builder,
            flattener: Flattener::default(),
            blocks: BlockProgram::empty(Stage::Vertex),
            backend: hlsl::Buffers::default(),
        }
    }
}

impl Decompiler {
    pub(crate) fn run(&mut self, bytes: &[u8], options: &Options) -> Result<String> {
        let options = Options {
            ignore_checksum: options.ignore_checksum,
            d3d9: options.d3d9.clone(),
            limits: options.limits,
            ..Options::default()
        };
        let limits = &options.limits;
        limits.check(Limit::InputBytes, bytes.len())?;
        let format = Format::of(bytes)?;
        self.frontends.run(format, bytes, &options, &mut self.builder)?;
        let facts = self.describe(format, bytes, limits)?;
        self.write(&facts, limits)
            .map_err(|error| error.relocated(|at| self.frontends.locate(at)))
    }

    fn write(&mut self, facts: &Direct3d, limits: &Limits) -> Result<String> {
        let program = self.builder.close();
        check_images(program)?;
        // Only for its check that the markers nest.
        self.flattener
            .run(program, &mut self.blocks, Names::Omitted, limits)?;
        self.blocks.trade_pools(program);
        hlsl::write(program, facts, &mut self.backend, limits)
    }

    fn describe(&mut self, format: Format, bytes: &[u8], limits: &Limits) -> Result<Direct3d> {
        let bytes = self.frontends.binary(bytes);
        match format {
            Format::Container | Format::Assembly | Format::DxilAssembly => {
                self.describe_container(bytes, limits)
            }
            #[cfg(feature = "d3d9")]
            Format::Direct3d9 => d3d9::describe(bytes, self.builder.close(), limits),
            _ => Err(Error::unsupported("a shader that is not Direct3D's, as HLSL,")),
        }
    }

    fn describe_container(&self, bytes: &[u8], limits: &Limits) -> Result<Direct3d> {
        let container = Container::parse(bytes)?;
        let mut facts = Direct3d {
            profile: container.profile().unwrap_or_default(),
            // Direct3D runs a shader whatever its RDEF holds, so one that cannot be read costs only the names.
            buffers: container.buffer_types(limits).unwrap_or_default(),
            narrow_elements: narrow_elements(&container, self.builder.declarations().stage),
            ..Direct3d::default()
        };
        match container.sm4_code() {
            Some(code) => describe_sm4(&mut facts, &sm4::Program::parse(code.data, code.offset)?)?,
            #[cfg(feature = "dxil")]
            None => describe_dxil(&mut facts, &container, &self.frontends.dxil, limits)?,
            #[cfg(not(feature = "dxil"))]
            None => {}
        }
        facts.views.sort_by_key(|(register, _)| *register);
        Ok(facts)
    }
}

/// A damaged shader can name any resource where an image belongs.
fn check_images(program: &Program) -> Result<()> {
    for instruction in program
        .instructions
        .iter()
        .filter(|it| matches!(it.op.class(), Class::Image(_)))
    {
        let first = instruction
            .operands
            .of(&program.operands)
            .iter()
            .find_map(|operand| match operand.register {
                ir::Register::Resource(id, _) => program.declarations.resources.get(id.index()),
                _ => None,
            });
        if let Some(resource) = first.filter(|it| !matches!(it.kind, ResourceKind::Image(_))) {
            return Err(
                Error::invalid(format!("{} is used as an image, and is none", resource.register))
                    .at(instruction.location),
            );
        }
    }
    Ok(())
}

fn narrow_elements(container: &Container<'_>, stage: Stage) -> Vec<NarrowElement> {
    let mut found = Vec::new();
    for signature in container
        .parts()
        .filter(|part| [Tag::ISG1, Tag::OSG1, Tag::PSG1].contains(&part.tag))
        .flat_map(SignatureView::parse)
    {
        let side = match (signature.kind(), stage) {
            (SignatureKind::Input, _) | (SignatureKind::PatchConstant, Stage::Domain) => Side::Input,
            _ => Side::Output,
        };
        found.extend(signature.elements().filter_map(|element| {
            let (scalar, min_bits) = match element.min_precision {
                MinPrecision::F16 | MinPrecision::F2_8 => (ScalarType::F32, Some(16)),
                MinPrecision::I16 => (ScalarType::I32, Some(16)),
                MinPrecision::U16 => (ScalarType::U32, Some(16)),
                _ => (
                    element
                        .component_type
                        .scalar()
                        .filter(|it| it.bits() == Some(16))?,
                    None,
                ),
            };
            Some(NarrowElement {
                side,
                semantic: String::from_utf8_lossy(element.semantic.as_bytes()).into_owned(),
                semantic_index: element.semantic_index,
                number: Number { scalar, min_bits },
            })
        }));
    }
    found
}

fn describe_sm4(facts: &mut Direct3d, program: &sm4::Program<'_>) -> Result<()> {
    facts.has_spaces = program.version().has_ranges();
    facts.is_strict = true;
    let says_more = |opcode| {
        use sm4::Opcode::*;
        matches!(
            opcode,
            DclResource
                | DclUavTyped
                | DclUavRaw
                | DclUavStructured
                | DclGlobalFlags
                | DclTessPartitioning
                | DclHsMaxTessFactor
        )
    };
    for instruction in program
        .instructions()
        .flatten()
        .filter(|it| it.opcode().is_ok_and(says_more))
    {
        note(facts, &instruction.declaration()?);
    }
    Ok(())
}

#[cfg(feature = "dxil")]
fn describe_dxil(
    facts: &mut Direct3d,
    container: &Container<'_>,
    lifted: &crate::front::dxil::Buffers,
    limits: &Limits,
) -> Result<()> {
    use dxil::shader::{ComponentType, Properties, ResourceClass};

    let view_of = |properties: &Properties| View {
        is_ordered: properties.rasterizer_ordered,
        range: match properties.component_type {
            ComponentType::UNORM_F32 => Some(Range::Unsigned),
            ComponentType::SNORM_F32 => Some(Range::Signed),
            _ => None,
        },
        samples: None,
    };
    let (module, heap_arrays) = lifted.latest();
    let entry = module.entry_point()?;
    for class in [ResourceClass::ShaderResource, ResourceClass::UnorderedAccess] {
        for resource in entry.resources(class)? {
            let resource = resource?;
            facts
                .views
                .push((resource.register, view_of(&resource.properties)));
        }
    }
    facts.heap_views = heap_arrays
        .iter()
        .map(|(properties, &id)| (id, view_of(properties)))
        .collect();
    facts.has_spaces = true;
    facts.has_16_bit_types = entry.flags()?.native_16_bit();
    facts.includes_helper_lanes = crate::front::dxil::includes_helper_lanes(module, &entry);
    if let Some(hull) = entry.hull()? {
        facts.has_powers_of_two = u32::from(TessPartitioning::POW2.0) == hull.partitioning;
        facts.max_tess_factor = Some(hull.max_factor).filter(|it| it.is_finite());
    }

    // Newer compilers describe the buffers only in STAT. One that cannot be read costs only the names.
    let stat = container.part(Tag::STAT);
    let reflection = stat.and_then(|part| dxil::Module::parse(part.data, part.offset, limits).ok());
    let mut described = reflection
        .iter()
        .chain([module])
        .filter_map(|module| module.variables().ok());
    if let Some(variables) = described.find(|variables| !variables.types.buffers.is_empty()) {
        facts.buffers = variables.types;
    }
    Ok(())
}

fn note(facts: &mut Direct3d, declaration: &sm4::DeclarationView<'_>) {
    let mut view = |class, range: sm4::RegisterRange, view: View| {
        let register = Register {
            class,
            index: range.first,
            space: range.space,
        };
        facts
            .views
            .extend((view != View::default()).then_some((register, view)));
    };
    let range_of = |types: [ReturnType; 4]| match types[0] {
        ReturnType::UNORM => Some(Range::Unsigned),
        ReturnType::SNORM => Some(Range::Signed),
        _ => None,
    };
    let ordered = |flags: UavFlags| View {
        is_ordered: flags.contains(UavFlags::RASTERIZER_ORDERED),
        ..View::default()
    };
    match *declaration {
        Declaration::Resource {
            range,
            return_types,
            samples,
            ..
        } => {
            let samples = Some(samples.into()).filter(|&samples| samples > 0);
            view(
                RegisterClass::ShaderResource,
                range,
                View {
                    range: range_of(return_types),
                    samples,
                    is_ordered: false,
                },
            );
        }
        Declaration::UavTyped {
            range,
            flags,
            return_types,
            ..
        } => view(
            RegisterClass::UnorderedAccess,
            range,
            View {
                range: range_of(return_types),
                ..ordered(flags)
            },
        ),
        Declaration::UavRaw { range, flags } | Declaration::UavStructured { range, flags, .. } => {
            view(RegisterClass::UnorderedAccess, range, ordered(flags))
        }
        Declaration::GlobalFlags(flags) => {
            facts.is_strict = !flags.contains(GlobalFlags::REFACTORING_ALLOWED)
        }
        Declaration::TessPartitioning(partitioning) => {
            facts.has_powers_of_two = partitioning == TessPartitioning::POW2
        }
        Declaration::MaxTessFactor { bits } => {
            facts.max_tess_factor = Some(f32::from_bits(bits)).filter(|it| it.is_finite())
        }
        _ => {}
    }
}
