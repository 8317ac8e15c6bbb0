//! The front end for shader models 6.0 to 6.8.
//!
//! Each function is decoded whole, put in order by [`structure`](super::structure), and lifted one
//! instruction at a time. What Direct3D means by a signature or a hull shader is [`d3d`]'s to say.
//!
//! | DXIL | VSIR |
//! |---|---|
//! | A scalar value | A lane of a temporary that is written once, or any other operand that never changes |
//! | `i1` | All ones or zero |
//! | Another integer of under 32 or 64 bits | The low bits of that width. The rest are junk until they matter |
//! | `half` | A float. If it is native and not minimum precision, its operations have [`Flags::HALF`] |
//! | A phi | A temporary that each edge writes |
//! | A handle, a pointer, a ray query | Nothing at run time but an index: the object is known here |
//!
//! [`Flags::HALF`]: crate::ir::Flags::HALF

mod buffers;
mod formulas;
mod function;
mod images;
mod instructions;
mod layout;
mod math;
mod memory;
mod mesh;
mod operations;
mod quad_order;
mod ray_query;
mod resources;
mod stage;
mod varyings;
mod wave;
mod writer;

use std::collections::HashMap;

use dxcontainer::{Container, ContainerBuf, Part, Tag};
use dxil::{
    Module,
    shader::{EntryPoint, Properties},
};
use shader_common::{Limit, Limits, Stage};

use self::{function::Functions, memory::Memory, resources::Resources, varyings::Signatures};
use super::d3d::{self, Bank, Hull};
use crate::{
    Error, Options, Result,
    ir::{Builder, Flags, Numbering, ResourceId},
};

impl From<dxil::Error> for Error {
    #[cold]
    fn from(error: dxil::Error) -> Self {
        let located = match error.kind() {
            dxil::ErrorKind::Limit(limit) => Self::from(*limit),
            kind => Self::invalid(kind.to_string()),
        };
        located.at(error.location())
    }
}

/// The front end's buffers, for reuse.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    module: Module,
    /// The module in `STAT`, which has the names that the other was stripped of.
    reflection: Module,
    functions: Functions,
    declared: Declared,
    hull: Hull,
}

impl Buffers {
    /// The latest shader's module, and the type of each array that stands for a part of a heap.
    pub(crate) fn latest(&self) -> (&Module, &HashMap<Properties, ResourceId>) {
        (&self.module, &self.declared.resources.heap_arrays)
    }
}

/// What a shader's functions share.
#[derive(Debug, Default)]
struct Declared {
    signatures: Signatures,
    resources: Resources,
    memory: Memory,
    mesh: mesh::State,
    /// How many ray queries have been allocated.
    ray_queries: u32,
}

/// What holds for a whole shader.
#[derive(Clone, Copy)]
struct Shader<'a> {
    module: &'a Module,
    options: &'a Options,
    stage: Stage,
    /// The number after `6.`.
    model: u32,
    native_16_bit: bool,
    /// The target must know a typed UAV's format, and the shader loads only those with one 32-bit channel.
    restricts_formats: bool,
    /// The flags that every instruction has.
    flags: Flags,
    /// Some invocations may be helpers, which must take no part in wave operations.
    hides_helpers: bool,
}

/// The part with the code. A file of debug information has only the copy that keeps that information.
pub(crate) fn code_of<'a>(container: &Container<'a>) -> Option<Part<'a>> {
    container.part(Tag::DXIL).or_else(|| container.part(Tag::ILDB))
}

/// A container that has only the code of this text.
pub(super) fn assemble(text: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    Ok(ContainerBuf::default()
        .set(Tag::DXIL, dxil::assemble(text, limits)?)
        .to_bytes()?)
}

/// Whether a pixel shader's helper lanes take part in its wave operations.
pub(crate) fn includes_helper_lanes(module: &Module, entry: &EntryPoint<'_>) -> bool {
    entry.function.is_some_and(|function| {
        module
            .attribute(function, "waveops-include-helper-lanes")
            .is_some()
    })
}

pub(super) fn lift(
    container: &Container<'_>,
    part: Part<'_>,
    options: &Options,
    buffers: &mut Buffers,
    out: &mut Builder,
) -> Result<()> {
    d3d::check_checksum(container, options)?;
    buffers.module.read(part.data, part.offset, &options.limits)?;
    let Buffers {
        module,
        reflection,
        functions,
        declared,
        hull,
    } = buffers;
    let entry = module.entry_point()?;
    let shader = Shader::new(module, &entry, options, out).map_err(|error| error.at(entry.location()))?;

    out.reset(shader.stage);
    out.at(entry.location());
    out.declarations_mut().numbering = Numbering::InOrder;
    declared
        .reset(&shader, &entry, out)
        .map_err(|error| error.at(entry.location()))?;
    lift_stage(&shader, &entry, functions, declared, hull, out)
        .map_err(|error| error.at(entry.location()))?;
    options
        .limits
        .check(Limit::Instructions, out.instruction_count())?;

    // Direct3D runs a shader whatever its STAT holds, so one that cannot be read costs only the names.
    if declared.resources.lacks_names(out)
        && let Some(part) = container.part(Tag::STAT)
        && reflection
            .read_metadata(part.data, part.offset, &options.limits)
            .is_ok()
    {
        declared.resources.take_names(reflection, out);
    }
    declared.resources.finish(out);
    d3d::resources::warn_of_short_buffers(out, options);
    Ok(())
}

impl<'a> Shader<'a> {
    fn new(module: &'a Module, entry: &EntryPoint<'_>, options: &'a Options, out: &Builder) -> Result<Self> {
        let model = module.shader_model()?;
        if model.stage == Stage::Library {
            return Err(Error::unsupported(format!(
                "a library ({model}), as ray tracing pipelines and work graphs use,"
            )));
        }
        // What is new in 6.9 and later is refused where the code uses it.
        if model.major != 6 {
            return Err(Error::unsupported(format!(
                "shader model {}.{}",
                model.major, model.minor
            )));
        }

        let flags = entry.flags()?;
        Ok(Self {
            module,
            options,
            stage: model.stage,
            model: model.minor,
            native_16_bit: flags.native_16_bit(),
            restricts_formats: options.target == crate::Target::Wgpu && !flags.loads_any_format(),
            flags: if flags.forbids_refactoring() {
                Flags::PRECISE
            } else {
                Flags::empty()
            },
            hides_helpers: model.stage == Stage::Pixel
                && !out.stays_on_direct3d
                && !includes_helper_lanes(module, entry),
        })
    }
}

impl Declared {
    fn reset(&mut self, shader: &Shader<'_>, entry: &EntryPoint<'_>, out: &mut Builder) -> Result<()> {
        stage::set_modes(shader, entry, &mut out.declarations_mut().modes)?;
        self.signatures.declare(shader, entry, out)?;
        self.resources.declare(entry, &shader.options.limits, out)?;
        self.memory.reset(shader.module);
        self.mesh = mesh::State::default();
        self.ray_queries = 0;
        Ok(())
    }
}

/// Lifts the entry point's function, and whatever else its stage runs.
fn lift_stage(
    shader: &Shader<'_>,
    entry: &EntryPoint<'_>,
    functions: &mut Functions,
    declared: &mut Declared,
    hull: &mut Hull,
    out: &mut Builder,
) -> Result<()> {
    let code = || {
        entry
            .function
            .ok_or_else(|| Error::invalid("the entry point has no code"))
    };
    if shader.stage == Stage::Amplification {
        let body = out.function();
        out.begin_function(body);
        functions.lift(shader, code()?, None, declared, out)?;
        return declared.mesh.finish_amplification(body, out);
    }
    if shader.stage != Stage::Hull {
        let outputs = !matches!(shader.stage, Stage::Geometry | Stage::Mesh);
        return functions.lift(shader, code()?, outputs.then_some(Bank::Output), declared, out);
    }

    hull.clear();
    if let Some(function) = entry.function {
        hull.begin_control_point_phase(out);
        functions.lift(shader, function, Some(Bank::Output), declared, out)?;
    }
    if let Some(function) = entry.hull()?.and_then(|hull| hull.patch_function) {
        hull.begin_patch_phase(out);
        functions.lift(shader, function, None, declared, out)?;
    }
    hull.finish(out, &mut declared.signatures.varyings, &shader.options.limits)
}
