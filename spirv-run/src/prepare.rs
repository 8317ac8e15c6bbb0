//! Joins a shader and a job: chooses the entry point, binds the resources and decodes the code.

use std::collections::HashMap;

use spirv_types::{
    Module, Reflection, Value,
    reflect::{EntryPoint, Specialization},
    shader_common::{ScalarType, Stage as StageKind},
    spirv::ExecutionMode,
};

use crate::{
    bind::{Binder, MadeUp, Object},
    code::Purpose,
    error::{Error, Result, listed},
    job::Job,
    kernel::{convert, sign_extend},
    lanes::{LANES, Lanes},
    limits,
    lower::{self, Outline, Setting},
    program::Program,
    shader::Shader,
    shape::{Shapes, bits_of},
    stage::{Dispatch, Grid, Raster, Stage},
};

const DEFAULT_SUBGROUP_SIZE: u32 = 32;

pub(crate) struct Prepared {
    pub kind: StageKind,
    pub program: Program,
    pub objects: Vec<Object>,
    pub stage: Stage,
    pub made_up: Vec<MadeUp>,
    pub warnings: Vec<String>,
}

pub(crate) fn prepare(shader: &Shader, job: &Job, purpose: Purpose) -> Result<Prepared> {
    let module = &shader.module;
    let source = shader.source.as_ref();
    let (reflection, constants) = specialize(module, job)?;
    let entry = entry_point(&reflection, job)?;
    let outline = Outline::new(module)?;
    let modes: Vec<_> = outline
        .modes
        .iter()
        .filter(|mode| mode.0 == entry.function().0)
        .filter_map(|mode| ExecutionMode::from_u32(mode.1))
        .collect();
    if modes.contains(&ExecutionMode::RoundingModeRTZ) {
        return Err(Error::unsupported("the execution mode RoundingModeRTZ"));
    }
    let (kind, grid) = grid(entry, job, &modes)?;
    let subgroup_size = job
        .subgroup_size
        .or(source.and_then(required_subgroup_size))
        .unwrap_or(DEFAULT_SUBGROUP_SIZE);
    if !(subgroup_size.is_power_of_two() && (4..=LANES as u32).contains(&subgroup_size)) {
        return Err(Error::job("subgroup_size", "it must be 4, 8, 16, 32 or 64"));
    }

    let is_kernel = kind == StageKind::Kernel;
    let shapes = Shapes::new(reflection.types(), is_kernel);
    let mut binder = Binder::new(job, shader.layouts.as_ref());
    binder.bind_descriptors(
        &reflection,
        entry,
        &shapes,
        source,
        job.target.unwrap_or(Job::DEFAULT_TARGET),
    )?;
    let group_size = if let Grid::Groups(dispatch) = &grid {
        dispatch.size
    } else {
        [1; 3]
    };
    let flushed_widths = outline.flushed_widths(entry.function().0);
    let setting = Setting {
        purpose,
        is_kernel,
        is_translated: source.is_some(),
        subgroup_size,
        group_size,
        has_lines: shader.listing.has_lines,
        constants,
        flushed_widths,
    };
    let program = lower::lower(&outline, &reflection, entry, shapes, &setting, &mut binder)?;
    let (objects, made_up, mut warnings) = binder.finish()?;

    let (stage, more_warnings) = Stage::new(grid, subgroup_size, &program, job, source)?;
    warnings.extend(more_warnings);
    let batches = u64::from(stage.unit_size()).div_ceil(LANES as u64);
    limits::GROUP_BYTES.check(batches * (program.code.slot_count * size_of::<Lanes>()) as u64)?;
    Ok(Prepared {
        kind,
        program,
        objects,
        stage,
        made_up,
        warnings,
    })
}

/// The size nearest to the default that the source allows.
fn required_subgroup_size(source: &spirv_types::shader_common::Interface) -> Option<u32> {
    source.subgroup_size.map(|size| {
        size.preferred
            .unwrap_or(DEFAULT_SUBGROUP_SIZE)
            .max(size.min)
            .min(size.max)
            .min(LANES as u32)
    })
}

/// The module's declarations with the job's constants, and the bits of those by `SpecId`.
fn specialize(module: &Module<'_>, job: &Job) -> Result<(Reflection, HashMap<u32, u64>)> {
    let reflection = module.reflect()?;
    if job.constants.is_empty() {
        return Ok((reflection, HashMap::new()));
    }
    let declared = reflection.specialization_constants();
    let mut overrides = Specialization::new();
    let mut constants = HashMap::new();
    for (key, number) in &job.constants {
        let fail = |why: String| Error::job(format!("constants.{key}"), why);
        let constant = declared
            .iter()
            .find(|constant| constant.name.as_ref() == Some(key) || key.parse() == Ok(constant.id))
            .ok_or_else(|| {
                let known = declared
                    .iter()
                    .map(|constant| constant.name.clone().unwrap_or_else(|| constant.id.to_string()));
                fail(format!(
                    "the shader has no such constant; it has: {}",
                    listed(known)
                ))
            })?;
        let mut bits = number.to_bits(constant.scalar).map_err(fail)?;
        let width = bits_of(constant.scalar);
        let value = match constant.scalar {
            ScalarType::Bool => {
                bits = bits.min(1);
                Value::Bool(bits == 1)
            }
            scalar if scalar.is_float() => Value::Double(convert::to_f64(bits, width)),
            scalar if scalar.is_signed() => Value::Int(sign_extend(bits, width)),
            _ => Value::Uint(bits),
        };
        overrides = overrides.with(constant.id, value);
        constants.insert(constant.id, bits);
    }
    Ok((module.reflect_specialized(&overrides)?, constants))
}

fn entry_point<'r>(reflection: &'r Reflection, job: &Job) -> Result<EntryPoint<'r>> {
    let mut chosen = reflection
        .entry_points()
        .filter(|entry| job.entry.as_ref().is_none_or(|name| entry.name() == name));
    let known = || listed(reflection.entry_points().map(EntryPoint::name));
    match (chosen.next(), chosen.next(), &job.entry) {
        (Some(only), None, _) => Ok(only),
        (None, _, None) => Err(Error::unsupported("a module without an entry point")),
        (None, _, Some(name)) => Err(Error::job(
            "entry",
            format!("the module has no `{name}`; it has: {}", known()),
        )),
        (Some(_), Some(_), None) => Err(Error::job(
            "entry",
            format!("the job must choose one of the entry points: {}", known()),
        )),
        (Some(_), Some(_), Some(name)) => Err(Error::job(
            "entry",
            format!("several entry points are named `{name}`"),
        )),
    }
}

fn grid(entry: EntryPoint<'_>, job: &Job, modes: &[ExecutionMode]) -> Result<(StageKind, Grid)> {
    Ok(match entry.stage() {
        Some(kind @ (StageKind::Compute | StageKind::Kernel)) => {
            let in_quads = modes.contains(&ExecutionMode::DerivativeGroupQuadsKHR);
            (
                kind,
                Grid::Groups(Dispatch::new(
                    job,
                    entry.workgroup_size()?,
                    kind == StageKind::Kernel,
                    in_quads,
                )?),
            )
        }
        Some(StageKind::Vertex) => (
            StageKind::Vertex,
            Grid::Vertices {
                vertices: 1,
                instances: job.instances.unwrap_or(1),
            },
        ),
        Some(StageKind::Pixel) => {
            let mut raster = Raster::new(job)?;
            raster.counts_from_bottom = modes.contains(&ExecutionMode::OriginLowerLeft);
            raster.has_whole_centres = modes.contains(&ExecutionMode::PixelCenterInteger);
            (StageKind::Pixel, Grid::Pixels(raster))
        }
        other => {
            let stage = other.map_or(entry.model().to_string(), |stage| stage.to_string());
            return Err(Error::unsupported(format!(
                "a {stage} shader; compute, vertex and pixel shaders and kernels run"
            )));
        }
    })
}
