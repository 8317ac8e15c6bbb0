//! Entry points, and how their stages run.

use shader_common::{Limit, Location};

use super::{Element, Resource, ResourceClass, SignatureKind};
use crate::{FunctionId, Module, Node, Result};

mod tag {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

/// What a shader needs or promises, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShaderFlags(pub u64);

impl ShaderFlags {
    /// All arithmetic is `precise`.
    pub const fn forbids_refactoring(self) -> bool {
        self.0 & 1 << 1 != 0
    }

    /// Depth and stencil are tested before the shader runs.
    pub const fn early_depth_stencil(self) -> bool {
        self.0 & 1 << 3 != 0
    }

    /// It may load from typed UAVs of other formats than one 32-bit channel.
    pub const fn loads_any_format(self) -> bool {
        self.0 & 1 << 13 != 0
    }

    /// `half` and `i16` have exactly 16 bits. Otherwise they are minimum precision, and take 4 bytes.
    pub const fn native_16_bit(self) -> bool {
        self.0 & 1 << 23 != 0
    }
}

/// How a geometry shader runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// What comes in, as `D3D_PRIMITIVE` numbers it.
    pub primitive: u32,
    /// The most vertices that go out.
    pub max_vertices: u32,
    /// What goes out, as `D3D_PRIMITIVE_TOPOLOGY` numbers it.
    pub topology: u32,
    /// How many times it runs per primitive.
    pub instances: u32,
}

/// How a hull shader runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    /// The function that runs once per patch.
    pub patch_function: Option<FunctionId>,
    /// The control points that come in.
    pub input_control_points: u32,
    /// The control points that go out.
    pub output_control_points: u32,
    /// As `D3D_TESSELLATOR_DOMAIN` numbers it.
    pub domain: u32,
    /// As `D3D_TESSELLATOR_PARTITIONING` numbers it.
    pub partitioning: u32,
    /// As `D3D_TESSELLATOR_OUTPUT_PRIMITIVE` numbers it.
    pub primitive: u32,
    /// What tessellation factors are clamped to.
    pub max_factor: f32,
}

/// How a domain shader runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain {
    /// As `D3D_TESSELLATOR_DOMAIN` numbers it.
    pub domain: u32,
    /// The control points that come in.
    pub input_control_points: u32,
}

/// How a mesh shader runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mesh {
    /// Invocations along x, y and z.
    pub threads: [u32; 3],
    /// The most vertices.
    pub max_vertices: u32,
    /// The most primitives.
    pub max_primitives: u32,
    /// 1 for lines, 2 for triangles.
    pub topology: u32,
    /// The size of what the amplification shader hands over.
    pub payload_bytes: u32,
}

/// How an amplification shader runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amplification {
    /// Invocations along x, y and z.
    pub threads: [u32; 3],
    /// The size of what it hands over.
    pub payload_bytes: u32,
}

/// The wave sizes that a shader accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaveSize {
    /// The least.
    pub min: u32,
    /// The most.
    pub max: u32,
    /// The best.
    pub preferred: Option<u32>,
}

/// An entry point. A library's first has no function, and holds the resources of all.
#[derive(Clone, Copy, Debug)]
pub struct EntryPoint<'a> {
    /// Its code.
    pub function: Option<FunctionId>,
    /// Its name.
    pub name: &'a [u8],
    signatures: Node<'a>,
    resources: Node<'a>,
    properties: Node<'a>,
    location: Location,
}

impl Module {
    /// The entry points. Anything but a library has one.
    pub fn entry_points(&self) -> Result<impl Iterator<Item = Result<EntryPoint<'_>>>> {
        Ok(self
            .required("dx.entryPoints")?
            .nodes()
            .map(|node| EntryPoint::read(node?)))
    }

    /// The first entry point.
    pub fn entry_point(&self) -> Result<EntryPoint<'_>> {
        let list = self.required("dx.entryPoints")?;
        EntryPoint::read(
            list.nodes()
                .next()
                .ok_or_else(|| list.wrong(0, "an entry point"))??,
        )
    }
}

fn threads(node: Node<'_>) -> Result<[u32; 3]> {
    Ok([node.u32(0)?, node.u32(1)?, node.u32(2)?])
}

impl<'a> EntryPoint<'a> {
    fn read(node: Node<'a>) -> Result<Self> {
        Ok(Self {
            function: node.function(0)?,
            name: node.string(1)?,
            signatures: node.node(2)?,
            resources: node.node(3)?,
            properties: node.node(4)?,
            location: node.location(),
        })
    }

    /// Where its metadata is.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The elements of one signature.
    pub fn signature(
        &self,
        kind: SignatureKind,
    ) -> Result<impl ExactSizeIterator<Item = Result<Element<'a>>> + use<'a>> {
        let list = within(self.signatures.node(kind as usize)?, Limit::Registers)?;
        Ok(list.nodes().map(|node| Element::read(node?)))
    }

    /// The resources of one class.
    pub fn resources(
        &self,
        class: ResourceClass,
    ) -> Result<impl ExactSizeIterator<Item = Result<Resource<'a>>> + use<'a>> {
        let list = within(self.resources.node(class as usize)?, Limit::Resources)?;
        Ok(list.nodes().map(move |node| Resource::read(node?, class)))
    }

    /// What the shader needs or promises.
    pub fn flags(&self) -> Result<ShaderFlags> {
        self.properties
            .tagged(tag::FLAGS)
            .map_or(Ok(0), |field| self.properties.u64(field))
            .map(ShaderFlags)
    }

    /// A compute shader's or a node's invocations along x, y and z.
    pub fn threads(&self) -> Result<Option<[u32; 3]>> {
        self.property(tag::THREADS, threads)
    }

    /// The wave sizes that it accepts, if not any.
    pub fn wave_size(&self) -> Result<Option<WaveSize>> {
        let range = self.property(tag::WAVE_SIZE_RANGE, threads)?;
        let single = self.property(tag::WAVE_SIZE, |node| Ok([node.u32(0)?, 0, 0]))?;
        Ok(range.or(single).map(|[min, max, preferred]| WaveSize {
            min,
            max: max.max(min),
            preferred: (preferred != 0).then_some(preferred),
        }))
    }

    /// How it runs, if it is a geometry shader.
    pub fn geometry(&self) -> Result<Option<Geometry>> {
        self.property(tag::GEOMETRY, |node| {
            Ok(Geometry {
                primitive: node.u32(0)?,
                max_vertices: node.u32(1)?,
                topology: node.u32(3)?,
                instances: node.u32(4)?,
            })
        })
    }

    /// How it runs, if it is a hull shader.
    pub fn hull(&self) -> Result<Option<Hull>> {
        self.property(tag::HULL, |node| {
            Ok(Hull {
                patch_function: node.function(0)?,
                input_control_points: node.u32(1)?,
                output_control_points: node.u32(2)?,
                domain: node.u32(3)?,
                partitioning: node.u32(4)?,
                primitive: node.u32(5)?,
                max_factor: f32::from_bits(node.u32(6)?),
            })
        })
    }

    /// How it runs, if it is a domain shader.
    pub fn domain(&self) -> Result<Option<Domain>> {
        self.property(tag::DOMAIN, |node| {
            Ok(Domain {
                domain: node.u32(0)?,
                input_control_points: node.u32(1)?,
            })
        })
    }

    /// How it runs, if it is a mesh shader.
    pub fn mesh(&self) -> Result<Option<Mesh>> {
        self.property(tag::MESH, |node| {
            Ok(Mesh {
                threads: threads(node.node(0)?)?,
                max_vertices: node.u32(1)?,
                max_primitives: node.u32(2)?,
                topology: node.u32(3)?,
                payload_bytes: node.u32(4)?,
            })
        })
    }

    /// How it runs, if it is an amplification shader.
    pub fn amplification(&self) -> Result<Option<Amplification>> {
        self.property(tag::AMPLIFICATION, |node| {
            Ok(Amplification {
                threads: threads(node.node(0)?)?,
                payload_bytes: node.u32(1)?,
            })
        })
    }

    fn property<T>(&self, tag: u32, read: impl FnOnce(Node<'a>) -> Result<T>) -> Result<Option<T>> {
        self.properties.tagged_node(tag)?.map(read).transpose()
    }
}

fn within(list: Node<'_>, limit: Limit) -> Result<Node<'_>> {
    let checked = list.module.limits.check(limit, list.fields().len());
    checked
        .map(|()| list)
        .map_err(|limit| crate::ErrorKind::from(limit).at(list.location()))
}
