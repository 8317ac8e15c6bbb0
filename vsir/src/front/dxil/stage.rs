//! How each stage runs, from the entry point's properties.

use dxcontainer::sm4::{InputPrimitive, OutputTopology, TessDomain, TessOutputPrimitive, TessPartitioning};
use dxil::shader::EntryPoint;
use shader_common::{MeshTopology, Stage, SubgroupSize};

use super::Shader;
use crate::{
    Error, Result,
    front::d3d::{modes, unknown},
    ir::{Denormals, Modes, Quads},
};

/// The enumerations have eight bits, and 255 is in none of them.
fn small(number: u32) -> u8 {
    u8::try_from(number).unwrap_or(u8::MAX)
}

fn stated<T>(property: dxil::Result<Option<T>>, stage: Stage) -> Result<T> {
    property?
        .ok_or_else(|| Error::invalid(format!("the entry point does not say how its {stage} stage runs")))
}

pub(super) fn set_modes(shader: &Shader<'_>, entry: &EntryPoint<'_>, modes: &mut Modes) -> Result<()> {
    let stage = shader.stage;
    match stage {
        Stage::Pixel => modes.early_tests = entry.flags()?.early_depth_stencil(),
        Stage::Compute => modes.workgroup_size = stated(entry.threads(), stage)?,
        Stage::Geometry => {
            let geometry = stated(entry.geometry(), stage)?;
            modes.primitive = Some(modes::primitive(InputPrimitive(small(geometry.primitive)))?);
            modes.topology = modes::topology(OutputTopology(small(geometry.topology)))?;
            modes.output_vertices = geometry.max_vertices;
            modes.invocations = geometry.instances;
        }
        Stage::Hull => {
            let hull = stated(entry.hull(), stage)?;
            modes.input_vertices = hull.input_control_points;
            modes.output_vertices = hull.output_control_points;
            modes.domain = Some(modes::domain(TessDomain(small(hull.domain)))?);
            modes.spacing = Some(modes::spacing(TessPartitioning(small(hull.partitioning)))?);
            modes::set_tessellator_output(modes, TessOutputPrimitive(small(hull.primitive)))?;
        }
        Stage::Domain => {
            let domain = stated(entry.domain(), stage)?;
            modes.input_vertices = domain.input_control_points;
            modes.domain = Some(modes::domain(TessDomain(small(domain.domain)))?);
        }
        Stage::Mesh => {
            let mesh = stated(entry.mesh(), stage)?;
            modes.workgroup_size = mesh.threads;
            modes.output_vertices = mesh.max_vertices;
            modes.output_primitives = mesh.max_primitives;
            modes.payload_bytes = mesh.payload_bytes;
            modes.mesh_topology = Some(match mesh.topology {
                1 => MeshTopology::Lines,
                2 => MeshTopology::Triangles,
                other => return Err(unknown("what a mesh shader can make", other)),
            });
        }
        Stage::Amplification => {
            let amplification = stated(entry.amplification(), stage)?;
            modes.workgroup_size = amplification.threads;
            modes.payload_bytes = amplification.payload_bytes;
        }
        _ => {}
    }

    modes.subgroup_size = entry.wave_size()?.map(|size| SubgroupSize {
        min: size.min,
        max: size.max,
        preferred: size.preferred,
    });
    modes.denormals = match entry
        .function
        .and_then(|function| shader.module.attribute(function, "fp32-denorm-mode"))
    {
        Some(b"preserve") => Some(Denormals::Preserve),
        Some(b"ftz") => Some(Denormals::Flush),
        _ => None,
    };
    Ok(())
}

/// Says which invocations of a workgroup form a quad, for code that takes derivatives there.
pub(super) fn form_quads(stage: Stage, modes: &mut Modes) {
    if stage.has_workgroup() {
        let [_, y, z] = modes.workgroup_size;
        modes.quads.get_or_insert(if y == 1 && z == 1 {
            Quads::Linear
        } else {
            Quads::Square
        });
    }
}
