//! Primitives, topologies and the tessellator's settings. Models 5 and 6 number them alike.

use dxcontainer::sm4::{InputPrimitive, OutputTopology, TessDomain, TessOutputPrimitive, TessPartitioning};

use super::unknown;
use crate::{
    Error, Result,
    ir::{Domain, Modes, Primitive, Spacing, Topology, Winding},
};

pub(crate) fn primitive(primitive: InputPrimitive) -> Result<Primitive> {
    match primitive {
        InputPrimitive::POINT => Ok(Primitive::Point),
        InputPrimitive::LINE => Ok(Primitive::Line),
        InputPrimitive::TRIANGLE => Ok(Primitive::Triangle),
        InputPrimitive::LINE_ADJACENCY => Ok(Primitive::LineWithAdjacency),
        InputPrimitive::TRIANGLE_ADJACENCY => Ok(Primitive::TriangleWithAdjacency),
        patch if patch.control_points().is_some() => {
            Err(Error::unsupported("a geometry shader that takes patches"))
        }
        other => Err(unknown("a primitive", other)),
    }
}

/// `None` for a stream that emits nothing.
pub(crate) fn topology(topology: OutputTopology) -> Result<Option<Topology>> {
    match topology {
        OutputTopology::UNDEFINED => Ok(None),
        OutputTopology::POINT_LIST => Ok(Some(Topology::Points)),
        OutputTopology::LINE_STRIP => Ok(Some(Topology::LineStrip)),
        OutputTopology::TRIANGLE_STRIP => Ok(Some(Topology::TriangleStrip)),
        other => Err(unknown("what a geometry shader can emit", other)),
    }
}

pub(crate) fn domain(domain: TessDomain) -> Result<Domain> {
    match domain {
        TessDomain::ISOLINE => Ok(Domain::Isolines),
        TessDomain::TRIANGLE => Ok(Domain::Triangles),
        TessDomain::QUAD => Ok(Domain::Quads),
        other => Err(unknown("a domain", other)),
    }
}

pub(crate) fn spacing(partitioning: TessPartitioning) -> Result<Spacing> {
    match partitioning {
        // The shader itself rounds the factors to a power of two.
        TessPartitioning::INTEGER | TessPartitioning::POW2 => Ok(Spacing::Equal),
        TessPartitioning::FRACTIONAL_ODD => Ok(Spacing::FractionalOdd),
        TessPartitioning::FRACTIONAL_EVEN => Ok(Spacing::FractionalEven),
        other => Err(unknown("a partitioning", other)),
    }
}

/// Says what the tessellator makes.
pub(crate) fn set_tessellator_output(modes: &mut Modes, primitive: TessOutputPrimitive) -> Result<()> {
    modes.winding = Some(match primitive {
        TessOutputPrimitive::TRIANGLE_CCW => Winding::CounterClockwise,
        TessOutputPrimitive::TRIANGLE_CW => Winding::Clockwise,
        // Vulkan wants a winding even for these.
        TessOutputPrimitive::POINT | TessOutputPrimitive::LINE => Winding::Clockwise,
        other => return Err(unknown("what the tessellator can make", other)),
    });
    modes.point_mode = primitive == TessOutputPrimitive::POINT;
    Ok(())
}
