//! The entry point's execution model and modes.

use shader_common::{BuiltIn, Feature, MeshTopology, Stage};
use spirv_types::spirv::{Capability, ExecutionMode as Mode, ExecutionModel};

use super::emitter::Emitter;
use crate::{
    Error, Result,
    back::plan::Plan,
    ir::{Declarations, DepthBound, Domain, Modes, Place, Primitive, Quads, Spacing, Topology, Winding},
};

/// Declares the stage's capability and modes.
#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "any other stage is refused by name"
)]
pub(super) fn declare_stage(emitter: &mut Emitter, plan: &Plan<'_>) -> Result<ExecutionModel> {
    let modes = &plan.declarations.modes;
    match plan.stage {
        Stage::Vertex => Ok(ExecutionModel::Vertex),
        Stage::Hull => {
            emitter.mode(Mode::OutputVertices, &[modes.output_vertices.max(1)]);
            tessellation_modes(emitter, modes)?;
            Ok(ExecutionModel::TessellationControl)
        }
        Stage::Domain => {
            tessellation_modes(emitter, modes)?;
            Ok(ExecutionModel::TessellationEvaluation)
        }
        Stage::Geometry => {
            geometry_modes(emitter, modes)?;
            Ok(ExecutionModel::Geometry)
        }
        Stage::Pixel => {
            pixel_modes(emitter, plan.declarations)?;
            Ok(ExecutionModel::Fragment)
        }
        Stage::Compute => {
            workgroup_modes(emitter, plan)?;
            Ok(ExecutionModel::GLCompute)
        }
        Stage::Mesh => {
            workgroup_modes(emitter, plan)?;
            mesh_modes(emitter, modes)?;
            Ok(ExecutionModel::MeshEXT)
        }
        Stage::Amplification => {
            workgroup_modes(emitter, plan)?;
            emitter.require(Capability::MeshShadingEXT)?;
            emitter.features.insert(Feature::TaskShader);
            Ok(ExecutionModel::TaskEXT)
        }
        other => Err(Error::unsupported(format!("a {other} shader"))),
    }
}

fn workgroup_modes(emitter: &mut Emitter, plan: &Plan<'_>) -> Result<()> {
    let modes = &plan.declarations.modes;
    let size = &modes.workgroup_size;
    emitter.mode(Mode::LocalSize, size);
    emitter.target.demand(
        plan.profile.lanes_among_rows || plan.lane_among_rows().is_none(),
        "a lane's index in a workgroup of several rows, other than as WGSL",
    )?;

    // Quad operations take consecutive invocations without being told.
    let [x, y, z] = *size;
    let (capability, mode, fits) = match modes.quads {
        Some(Quads::Square) => (
            Capability::ComputeDerivativeGroupQuadsKHR,
            Mode::DerivativeGroupQuadsKHR,
            (x | y) % 2 == 0,
        ),
        Some(Quads::Linear) if plan.scan.has_derivative => (
            Capability::ComputeDerivativeGroupLinearKHR,
            Mode::DerivativeGroupLinearKHR,
            x * y * z % 4 == 0,
        ),
        Some(Quads::Linear) | None => return Ok(()),
    };
    if !fits {
        return Err(Error::invalid("the workgroup is not a whole number of quads"));
    }
    emitter.target.demand(
        plan.profile.workgroup_derivatives,
        "derivatives, or quads of two by two, outside pixel shaders",
    )?;
    emitter.require(capability)?;
    emitter.mode(mode, &[]);
    Ok(())
}

fn mesh_modes(emitter: &mut Emitter, modes: &Modes) -> Result<()> {
    emitter.require(Capability::MeshShadingEXT)?;
    emitter.features.insert(Feature::MeshShader);
    let topology = match modes.mesh_topology {
        Some(MeshTopology::Points) => Mode::OutputPoints,
        Some(MeshTopology::Lines) => Mode::OutputLinesEXT,
        Some(MeshTopology::Triangles) => Mode::OutputTrianglesEXT,
        None => return Err(Error::invalid("the mesh shader's topology is missing")),
    };
    emitter.mode(topology, &[]);
    emitter.mode(Mode::OutputVertices, &[modes.output_vertices.max(1)]);
    emitter.mode(Mode::OutputPrimitivesEXT, &[modes.output_primitives.max(1)]);
    Ok(())
}

/// Declares what the shader asks of subgroups, once the code has said whether it uses them.
#[inline]
pub(super) fn declare_subgroups(emitter: &mut Emitter, plan: &Plan<'_>) -> Result<()> {
    if plan.declarations.modes.subgroup_size.is_some() {
        emitter
            .target
            .demand(plan.profile.whole_subgroups, "a required wave size")?;
        emitter.need(&[Feature::SubgroupSizeControl, Feature::ExtSubgroupSizeControl]);
    }
    if plan.options.maximal_reconvergence && emitter.has(Capability::GroupNonUniform) {
        emitter
            .target
            .demand(plan.profile.whole_subgroups, "maximal reconvergence")?;
        emitter.module.extension("SPV_KHR_maximal_reconvergence");
        emitter.need(&[
            Feature::ShaderMaximalReconvergence,
            Feature::KhrShaderMaximalReconvergence,
        ]);
        emitter.mode(Mode::MaximallyReconvergesKHR, &[]);
    }
    Ok(())
}

fn pixel_modes(emitter: &mut Emitter, declarations: &Declarations) -> Result<()> {
    let modes = &declarations.modes;
    emitter.mode(Mode::OriginUpperLeft, &[]);
    if modes.early_tests || modes.post_depth_coverage {
        emitter.mode(Mode::EarlyFragmentTests, &[]);
    }
    if modes.post_depth_coverage {
        emitter.require(Capability::SampleMaskPostDepthCoverage)?;
        emitter.mode(Mode::PostDepthCoverage, &[]);
    }

    let writes = |builtin| {
        let mut outputs = declarations.outputs.iter();
        outputs.any(|output| output.place == Place::BuiltIn(builtin))
    };
    if writes(BuiltIn::FRAG_DEPTH) {
        emitter.mode(Mode::DepthReplacing, &[]);
        // The promise only lets a device be faster, so a target that lacks it loses nothing else.
        match modes.depth_bound.filter(|_| emitter.profile.depth_bounds) {
            Some(DepthBound::Greater) => emitter.mode(Mode::DepthGreater, &[]),
            Some(DepthBound::Less) => emitter.mode(Mode::DepthLess, &[]),
            Some(DepthBound::Unchanged) => emitter.mode(Mode::DepthUnchanged, &[]),
            None => {}
        }
    }
    if writes(BuiltIn::FRAG_STENCIL_REF_EXT) {
        emitter.mode(Mode::StencilRefReplacingEXT, &[]);
    }
    Ok(())
}

fn geometry_modes(emitter: &mut Emitter, modes: &Modes) -> Result<()> {
    emitter.require(Capability::Geometry)?;
    let input = match modes.primitive {
        Some(Primitive::Point) => Mode::InputPoints,
        Some(Primitive::Line) => Mode::InputLines,
        Some(Primitive::Triangle) => Mode::Triangles,
        Some(Primitive::LineWithAdjacency) => Mode::InputLinesAdjacency,
        Some(Primitive::TriangleWithAdjacency) => Mode::InputTrianglesAdjacency,
        None => return Err(Error::invalid("the geometry shader's input primitive is missing")),
    };
    let output = match modes.topology {
        Some(Topology::Points) | None => Mode::OutputPoints,
        Some(Topology::LineStrip) => Mode::OutputLineStrip,
        Some(Topology::TriangleStrip) => Mode::OutputTriangleStrip,
    };

    emitter.mode(input, &[]);
    emitter.mode(output, &[]);
    emitter.mode(Mode::OutputVertices, &[modes.output_vertices.max(1)]);
    emitter.mode(Mode::Invocations, &[modes.invocations.max(1)]);
    Ok(())
}

/// Vulkan takes each of these modes from either tessellation stage, so a stage declares those it knows.
fn tessellation_modes(emitter: &mut Emitter, modes: &Modes) -> Result<()> {
    emitter.require(Capability::Tessellation)?;
    let domain = modes.domain.map(|domain| match domain {
        Domain::Isolines => Mode::Isolines,
        Domain::Triangles => Mode::Triangles,
        Domain::Quads => Mode::Quads,
    });
    let spacing = modes.spacing.map(|spacing| match spacing {
        Spacing::Equal => Mode::SpacingEqual,
        Spacing::FractionalOdd => Mode::SpacingFractionalOdd,
        Spacing::FractionalEven => Mode::SpacingFractionalEven,
    });
    let winding = modes.winding.map(|winding| match winding {
        Winding::Clockwise => Mode::VertexOrderCw,
        Winding::CounterClockwise => Mode::VertexOrderCcw,
    });
    let points = modes.point_mode.then_some(Mode::PointMode);

    for mode in [domain, spacing, winding, points].into_iter().flatten() {
        emitter.mode(mode, &[]);
    }
    Ok(())
}
