//! The `PROPERTY` lines, and the execution modes that follow from them.

use tgsi::{DepthLayout, Processor, Program, PropertyName};

use super::Lifter;
use crate::{
    Error, Result,
    ir::{DepthBound, Domain, Modes, Primitive, Spacing, Topology, Winding},
};

/// What Mesa allows a geometry shader that does not say.
const UNSTATED_OUTPUT_VERTICES: u32 = 32;

/// The value of each property, by its number.
pub(super) struct Properties([Option<u32>; PropertyName::KNOWN.len()]);

impl Properties {
    pub(super) fn of(program: &Program) -> Result<Self> {
        let mut values = [None; PropertyName::KNOWN.len()];
        for &(tgsi::Property { name, value }, location) in program.properties() {
            let is_foreign = matches!(
                name,
                PropertyName::VS_BLIT_SGPRS_AMD | PropertyName::LAYER_VIEWPORT_RELATIVE
            );
            let slot = values
                .get_mut(usize::from(name.0))
                .filter(|_| !is_foreign || value == 0);
            *slot.ok_or_else(|| Error::unsupported(format!("the property {name}")).at(location))? =
                Some(value);
        }
        Ok(Self(values))
    }

    #[inline]
    pub(super) fn stated(&self, name: PropertyName) -> Option<u32> {
        self.0[usize::from(name.0)]
    }

    /// As in Mesa, a property that is left out is 0.
    #[inline]
    pub(super) fn value(&self, name: PropertyName) -> u32 {
        self.stated(name).unwrap_or(0)
    }

    #[inline]
    pub(super) fn is_set(&self, name: PropertyName) -> bool {
        self.value(name) != 0
    }
}

impl Lifter<'_> {
    pub(super) fn declare_modes(&mut self) -> Result<()> {
        self.out.declarations_mut().modes = match self.processor {
            Processor::Vertex => Modes::default(),
            Processor::TessControl => match self.properties.value(PropertyName::TCS_VERTICES_OUT) {
                0 => return Err(self.bad_property(PropertyName::TCS_VERTICES_OUT)),
                output_vertices => Modes {
                    output_vertices,
                    ..Modes::default()
                },
            },
            Processor::TessEvaluation => self.evaluation_modes()?,
            Processor::Geometry => self.geometry_modes()?,
            Processor::Fragment => self.fragment_modes(),
            Processor::Compute => Modes {
                workgroup_size: self.workgroup_size()?,
                ..Modes::default()
            },
        };
        Ok(())
    }

    #[cold]
    pub(super) fn bad_property(&self, name: PropertyName) -> Error {
        match self
            .program
            .properties()
            .iter()
            .rfind(|(property, _)| property.name == name)
        {
            None => Error::invalid(format!("the property {name} is missing")),
            Some(&(tgsi::Property { value, .. }, location)) => {
                let value = name
                    .value_name(value)
                    .map_or_else(|| value.to_string(), str::to_owned);
                Error::invalid(format!("the property {name} cannot be {value}")).at(location)
            }
        }
    }

    fn evaluation_modes(&self) -> Result<Modes> {
        let domain = match tgsi::Primitive(self.properties.value(PropertyName::TES_PRIM_MODE)) {
            tgsi::Primitive::LINES => Domain::Isolines,
            tgsi::Primitive::TRIANGLES => Domain::Triangles,
            tgsi::Primitive::QUADS => Domain::Quads,
            _ => return Err(self.bad_property(PropertyName::TES_PRIM_MODE)),
        };
        let spacing = match tgsi::Spacing(self.properties.value(PropertyName::TES_SPACING)) {
            tgsi::Spacing::FRACTIONAL_ODD => Spacing::FractionalOdd,
            tgsi::Spacing::FRACTIONAL_EVEN => Spacing::FractionalEven,
            tgsi::Spacing::EQUAL => Spacing::Equal,
            _ => return Err(self.bad_property(PropertyName::TES_SPACING)),
        };
        // OpenGL's domain has its origin at the lower left, so the same triangles turn the other way.
        let is_clockwise = self.properties.is_set(PropertyName::TES_VERTEX_ORDER_CW);
        Ok(Modes {
            domain: Some(domain),
            spacing: Some(spacing),
            winding: Some(if is_clockwise {
                Winding::CounterClockwise
            } else {
                Winding::Clockwise
            }),
            point_mode: self.properties.is_set(PropertyName::TES_POINT_MODE),
            ..Modes::default()
        })
    }

    fn geometry_modes(&self) -> Result<Modes> {
        let primitive = match tgsi::Primitive(self.properties.value(PropertyName::GS_INPUT_PRIMITIVE)) {
            tgsi::Primitive::POINTS => Primitive::Point,
            tgsi::Primitive::LINES => Primitive::Line,
            tgsi::Primitive::TRIANGLES => Primitive::Triangle,
            tgsi::Primitive::LINES_ADJACENCY => Primitive::LineWithAdjacency,
            tgsi::Primitive::TRIANGLES_ADJACENCY => Primitive::TriangleWithAdjacency,
            _ => return Err(self.bad_property(PropertyName::GS_INPUT_PRIMITIVE)),
        };
        let topology = match tgsi::Primitive(self.properties.value(PropertyName::GS_OUTPUT_PRIMITIVE)) {
            tgsi::Primitive::POINTS => Topology::Points,
            tgsi::Primitive::LINE_STRIP => Topology::LineStrip,
            tgsi::Primitive::TRIANGLE_STRIP => Topology::TriangleStrip,
            _ => return Err(self.bad_property(PropertyName::GS_OUTPUT_PRIMITIVE)),
        };
        let most = self.properties.stated(PropertyName::GS_MAX_OUTPUT_VERTICES);
        Ok(Modes {
            primitive: Some(primitive),
            topology: Some(topology),
            output_vertices: most.unwrap_or(UNSTATED_OUTPUT_VERTICES),
            invocations: self.properties.value(PropertyName::GS_INVOCATIONS),
            ..Modes::default()
        })
    }

    fn fragment_modes(&self) -> Modes {
        Modes {
            early_tests: self.properties.is_set(PropertyName::FS_EARLY_DEPTH_STENCIL),
            post_depth_coverage: self.properties.is_set(PropertyName::FS_POST_DEPTH_COVERAGE),
            depth_bound: match DepthLayout(self.properties.value(PropertyName::FS_DEPTH_LAYOUT)) {
                DepthLayout::GREATER => Some(DepthBound::Greater),
                DepthLayout::LESS => Some(DepthBound::Less),
                DepthLayout::UNCHANGED => Some(DepthBound::Unchanged),
                _ => None,
            },
            ..Modes::default()
        }
    }

    fn workgroup_size(&self) -> Result<[u32; 3]> {
        let names = [
            PropertyName::CS_FIXED_BLOCK_WIDTH,
            PropertyName::CS_FIXED_BLOCK_HEIGHT,
            PropertyName::CS_FIXED_BLOCK_DEPTH,
        ];
        match names.map(|name| self.properties.value(name)) {
            [0, ..] => self.options.tgsi.workgroup_size.ok_or_else(|| {
                Error::needs_option(
                    "the shader does not fix its workgroup's size",
                    "tgsi.workgroup_size",
                )
            }),
            size => Ok(size.map(|count| count.max(1))),
        }
    }
}
