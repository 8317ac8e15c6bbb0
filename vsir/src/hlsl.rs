//! The way from a Direct3D shader back to HLSL.

use dxcontainer::{
    Container,
    sm4::{self, Declaration, GlobalFlags, ReturnType, TessPartitioning, UavFlags},
};
use shader_common::{Limits, Register, RegisterClass, Stage};

use crate::{
    Error, Format, Options, Result,
    back::hlsl::{self, Direct3d, Range, View},
    ir::{BlockProgram, Builder},
    pass::flatten::{Flattener, Names},
    translator::lift_with,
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
    let options = Options {
        ignore_checksum: options.ignore_checksum,
        d3d9: options.d3d9.clone(),
        limits: options.limits,
        strip: true,
        ..Options::default()
    };
    let mut builder = Builder::new(Stage::Vertex);
    builder.stays_on_direct3d = true;
    let mut program = lift_with(builder, bytes, &options)?;
    let facts = describe(bytes, &options.limits)?;

    // Only for its check that the markers nest.
    let mut blocks = BlockProgram::empty(Stage::Vertex);
    Flattener::default().run(&mut program, &mut blocks, Names::Omitted, &options.limits)?;
    blocks.trade_pools(&mut program);
    hlsl::write(&mut program, &facts, &options.limits)
}

fn describe(bytes: &[u8], limits: &Limits) -> Result<Direct3d> {
    match Format::of(bytes)? {
        Format::Container => describe_container(bytes, limits),
        Format::Assembly => describe_container(
            &sm4::Assembly::parse(bytes, limits)?.to_container()?.to_bytes()?,
            limits,
        ),
        #[cfg(feature = "d3d9")]
        Format::Direct3d9 => describe_d3d9(bytes, limits),
        _ => Err(Error::unsupported("a shader that is not Direct3D's, as HLSL,")),
    }
}

#[cfg(feature = "d3d9")]
fn describe_d3d9(bytes: &[u8], limits: &Limits) -> Result<Direct3d> {
    if d3d9::Form::of_binary(bytes).is_none() {
        return describe_d3d9(d3d9::Assembly::parse(bytes, limits)?.bytes(), limits);
    }
    let shader = d3d9::Shader::new(bytes)?;
    let table = shader.constant_table(limits).ok().flatten().unwrap_or_default();
    Ok(Direct3d {
        profile: shader.version().to_string(),
        buffers: table.buffer_types(),
        ..Direct3d::default()
    })
}

fn describe_container(bytes: &[u8], limits: &Limits) -> Result<Direct3d> {
    let container = Container::parse(bytes)?;
    let mut facts = Direct3d {
        profile: container.profile().unwrap_or_default(),
        // Direct3D runs a shader whatever its RDEF holds, so one that cannot be read costs only the names.
        buffers: container.buffer_types(limits).unwrap_or_default(),
        has_spaces: true,
        ..Direct3d::default()
    };
    if let Some(code) = container.sm4_code() {
        let program = sm4::Program::parse(code.data, code.offset)?;
        facts.has_spaces = program.version().has_ranges();
        facts.is_strict = true;
        let declarations = program
            .instructions()
            .flatten()
            .filter(|it| it.opcode().is_ok_and(sm4::Opcode::is_declaration));
        for instruction in declarations {
            note(&mut facts, &instruction.declaration()?);
        }
    }
    #[cfg(feature = "dxil")]
    if let Some(code) = crate::front::dxil::code_of(&container) {
        describe_dxil(&mut facts, &container, code, limits)?;
    }
    Ok(facts)
}

#[cfg(feature = "dxil")]
fn describe_dxil(
    facts: &mut Direct3d,
    container: &Container<'_>,
    code: dxcontainer::Part<'_>,
    limits: &Limits,
) -> Result<()> {
    use dxil::shader::{ComponentType, ResourceClass};

    let mut module = dxil::Module::default();
    module.read_metadata(code.data, code.offset, limits)?;
    let entry = module.entry_point()?;
    for resource in entry
        .resources(ResourceClass::ShaderResource)?
        .chain(entry.resources(ResourceClass::UnorderedAccess)?)
    {
        let resource = resource?;
        let range = match resource.properties.component_type {
            ComponentType::UNORM_F32 => Some(Range::Unsigned),
            ComponentType::SNORM_F32 => Some(Range::Signed),
            _ => None,
        };
        facts.views.insert(
            resource.register,
            View {
                is_ordered: resource.properties.rasterizer_ordered,
                range,
                samples: None,
            },
        );
    }
    if let Some(hull) = entry.hull()? {
        facts.has_powers_of_two = u32::from(TessPartitioning::POW2.0) == hull.partitioning;
        facts.max_tess_factor = Some(hull.max_factor).filter(|it| it.is_finite());
    }

    // Newer compilers describe the buffers only in STAT. One that cannot be read costs only the names.
    let stat = container.part(dxcontainer::Tag::STAT);
    let reflection = stat.and_then(|part| dxil::Module::parse(part.data, part.offset, limits).ok());
    let mut described = reflection
        .iter()
        .chain([&module])
        .filter_map(|module| module.variables().ok());
    if let Some(variables) = described.find(|variables| !variables.types.buffers.is_empty()) {
        facts.buffers = variables.types;
    }
    Ok(())
}

fn note(facts: &mut Direct3d, declaration: &sm4::DeclarationView<'_>) {
    let mut view = |class, range: sm4::RegisterRange, view| {
        facts.views.insert(
            Register {
                class,
                index: range.first,
                space: range.space,
            },
            view,
        );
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
