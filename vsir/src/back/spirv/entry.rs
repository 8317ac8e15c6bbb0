//! The entry point and its execution modes.

use shader_common::{BuiltIn, Stage};
use spirv_types::spirv::{Capability, ExecutionMode as Mode, ExecutionModel};

use super::Writer;
use crate::{
    Error, Result,
    ir::{DepthBound, Domain, FunctionId, Modes, Place, Primitive, Spacing, Topology, Winding},
};

pub(super) const ENTRY_POINT: &str = "main";
const NAGA_WORKGROUP_SIDE: u32 = 16_384;

impl Writer<'_> {
    pub(super) fn mode(&mut self, mode: Mode, literals: &[u32]) {
        self.out
            .execution_mode(self.function_id(FunctionId::MAIN), mode, literals);
    }

    /// Declares the stage's capability and modes.
    pub(super) fn declare_stage(&mut self) -> Result<ExecutionModel> {
        let modes = &self.program.declarations.modes;
        if !self.profile.all_capabilities
            && !matches!(self.stage, Stage::Vertex | Stage::Pixel | Stage::Compute)
        {
            return Err(self.options.target.lacks(format!("{} shaders", self.stage)));
        }
        Ok(match self.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Pixel => self.pixel_modes(modes).map(|()| ExecutionModel::Fragment)?,
            Stage::Geometry => self.geometry_modes(modes).map(|()| ExecutionModel::Geometry)?,
            Stage::Domain => self
                .tessellation_modes(modes)
                .map(|()| ExecutionModel::TessellationEvaluation)?,
            Stage::Hull => {
                self.mode(Mode::OutputVertices, &[modes.output_vertices.max(1)]);
                self.tessellation_modes(modes)
                    .map(|()| ExecutionModel::TessellationControl)?
            }
            Stage::Compute if modes.workgroup_size.contains(&0) => {
                return Err(Error::invalid("the workgroup's size is missing, or zero"));
            }
            Stage::Compute => {
                if modes
                    .workgroup_size
                    .iter()
                    .any(|&side| side > NAGA_WORKGROUP_SIDE)
                {
                    self.only_on_vulkan("a workgroup this large")?;
                }
                self.mode(Mode::LocalSize, &modes.workgroup_size);
                ExecutionModel::GLCompute
            }
            other => return Err(Error::unsupported(format!("a {other} shader"))),
        })
    }

    fn pixel_modes(&mut self, modes: &Modes) -> Result<()> {
        self.mode(Mode::OriginUpperLeft, &[]);
        if modes.early_tests || modes.post_depth_coverage {
            self.mode(Mode::EarlyFragmentTests, &[]);
        }
        if modes.post_depth_coverage {
            self.require(Capability::SampleMaskPostDepthCoverage)?;
            self.mode(Mode::PostDepthCoverage, &[]);
        }
        if self
            .program
            .declarations
            .outputs
            .iter()
            .any(|output| output.place == Place::BuiltIn(BuiltIn::FRAG_DEPTH))
        {
            self.mode(Mode::DepthReplacing, &[]);
            // The promise only lets a device be faster, and wgpu wants a feature for it.
            match modes.depth_bound.filter(|_| self.profile.all_capabilities) {
                Some(DepthBound::Greater) => self.mode(Mode::DepthGreater, &[]),
                Some(DepthBound::Less) => self.mode(Mode::DepthLess, &[]),
                Some(DepthBound::Unchanged) => self.mode(Mode::DepthUnchanged, &[]),
                None => {}
            }
        }
        if self
            .program
            .declarations
            .outputs
            .iter()
            .any(|output| output.place == Place::BuiltIn(BuiltIn::FRAG_STENCIL_REF_EXT))
        {
            self.mode(Mode::StencilRefReplacingEXT, &[]);
        }
        Ok(())
    }

    fn geometry_modes(&mut self, modes: &Modes) -> Result<()> {
        self.require(Capability::Geometry)?;
        let input = match modes
            .primitive
            .ok_or_else(|| Error::invalid("the geometry shader's input primitive is missing"))?
        {
            Primitive::Point => Mode::InputPoints,
            Primitive::Line => Mode::InputLines,
            Primitive::Triangle => Mode::Triangles,
            Primitive::LineWithAdjacency => Mode::InputLinesAdjacency,
            Primitive::TriangleWithAdjacency => Mode::InputTrianglesAdjacency,
        };
        let output = match modes.topology {
            Some(Topology::Points) | None => Mode::OutputPoints,
            Some(Topology::LineStrip) => Mode::OutputLineStrip,
            Some(Topology::TriangleStrip) => Mode::OutputTriangleStrip,
        };
        self.mode(input, &[]);
        self.mode(output, &[]);
        self.mode(Mode::OutputVertices, &[modes.output_vertices.max(1)]);
        self.mode(Mode::Invocations, &[modes.invocations.max(1)]);
        Ok(())
    }

    fn tessellation_modes(&mut self, modes: &Modes) -> Result<()> {
        self.require(Capability::Tessellation)?;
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
        [domain, spacing, winding, points]
            .into_iter()
            .flatten()
            .for_each(|mode| self.mode(mode, &[]));
        Ok(())
    }
}
