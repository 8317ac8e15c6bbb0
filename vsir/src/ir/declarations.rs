//! All that a program's code can name.

use shader_common::{
    BuiltIn, Code, Diagnostic, Dimension, DriverValueKind, ImageFormat, Interpolation, Location,
    MeshTopology, Register, RegisterClass, Sampling, ScalarType, Stage, SubgroupSize, named_enum,
};

use super::{Mask, ResourceId, RowNames, Span};

/// A program, apart from its code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Declarations {
    /// The stage.
    pub stage: Stage,
    /// How the stage runs.
    pub modes: Modes,
    /// How resources get their bindings by default.
    pub numbering: Numbering,
    /// How many temporaries there are.
    pub temps: u32,
    /// How many of them each hold one value of a source in SSA form. These count as instructions, not as registers.
    pub value_temps: u32,
    /// The inputs.
    pub inputs: Vec<Varying>,
    /// The outputs.
    pub outputs: Vec<Varying>,
    /// What the caller binds.
    pub resources: Vec<Resource>,
    /// What the source calls the rows of its constant buffers.
    pub row_names: RowNames,
    /// The indexable registers.
    pub arrays: Vec<Array>,
    /// The contents of the arrays that are tables.
    pub table_rows: Vec<[u32; 4]>,
    /// What a workgroup shares.
    pub shared: Vec<SharedMemory>,
    /// What only the draw knows.
    pub driver_values: Vec<DriverValue>,
    /// Where the program departs from its source. The `Interface` takes these over, and text leaves them out.
    pub warnings: Vec<Diagnostic>,
    /// If it is there, a front end fills it in, and the SPIR-V can be stepped. Text leaves it out.
    pub register_names: Option<Box<super::RegisterNames>>,
}

impl Declarations {
    /// No declarations.
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            modes: Modes::default(),
            numbering: Numbering::ByRegister,
            temps: 0,
            value_temps: 0,
            inputs: Vec::new(),
            outputs: Vec::new(),
            resources: Vec::new(),
            row_names: RowNames::default(),
            arrays: Vec::new(),
            table_rows: Vec::new(),
            shared: Vec::new(),
            driver_values: Vec::new(),
            warnings: Vec::new(),
            register_names: None,
        }
    }

    /// How many temporaries count against the limit of registers.
    pub(crate) fn register_temps(&self) -> usize {
        self.temps.saturating_sub(self.value_temps) as usize
    }

    pub(crate) fn reset(&mut self, stage: Stage) {
        self.stage = stage;
        self.modes = Modes::default();
        self.numbering = Numbering::ByRegister;
        self.temps = 0;
        self.value_temps = 0;
        self.inputs.clear();
        self.outputs.clear();
        self.resources.clear();
        self.row_names.clear();
        self.arrays.clear();
        self.table_rows.clear();
        self.shared.clear();
        self.driver_values.clear();
        self.warnings.clear();
        self.register_names
            .iter_mut()
            .for_each(|names| **names = Default::default());
    }

    /// Adds a warning, unless there is one with the same words.
    #[cold]
    pub fn warn(&mut self, code: Code, location: Location, message: impl Into<String>) {
        /// More would help nobody, and this keeps the search short.
        const MOST: usize = 64;
        let warning = Diagnostic::warning(code, location, message);
        if self.warnings.len() < MOST && self.warnings.iter().all(|known| known.message != warning.message) {
            self.warnings.push(warning);
        }
    }
}

named_enum! {
    /// How resources get their bindings by default.
    pub enum Numbering {
        /// The register's number plus a base for its class.
        ByRegister = "by_register",
        /// In the order of their declarations, for sources with register spaces.
        InOrder = "in_order",
    }
}

/// How a stage runs. A stage ignores what does not apply to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Modes {
    /// Compute, mesh and amplification: invocations along each axis.
    pub workgroup_size: [u32; 3],
    /// Pixel: depth and stencil are tested before the shader runs.
    pub early_tests: bool,
    /// Pixel: the coverage input holds what passed those tests.
    pub post_depth_coverage: bool,
    /// Pixel: what the shader promises of the depth that it writes.
    pub depth_bound: Option<DepthBound>,
    /// Geometry: what comes in.
    pub primitive: Option<Primitive>,
    /// Geometry: what goes out.
    pub topology: Option<Topology>,
    /// Geometry: how many times it runs per primitive; 0 means once.
    pub invocations: u32,
    /// Hull and domain: the most control points that come in; 0 means 32.
    pub input_vertices: u32,
    /// Hull: the control points that go out. Geometry and mesh: the most vertices.
    pub output_vertices: u32,
    /// Hull and domain: what is tessellated.
    pub domain: Option<Domain>,
    /// Hull and domain: how edges are divided.
    pub spacing: Option<Spacing>,
    /// Hull and domain: the triangles' order, with the domain's origin at the upper left.
    pub winding: Option<Winding>,
    /// Hull and domain: the tessellator makes points.
    pub point_mode: bool,
    /// Mesh: the most primitives.
    pub output_primitives: u32,
    /// Mesh: what it makes.
    pub mesh_topology: Option<MeshTopology>,
    /// Mesh and amplification: the bytes of the payload, as the source counts them.
    pub payload_bytes: u32,
    /// With a workgroup: which invocations form a quad. Without this, such a stage has no derivatives.
    pub quads: Option<Quads>,
    /// What must happen to denormal 32-bit floats. Without this, either may.
    pub denormals: Option<Denormals>,
    /// The sizes of subgroup that it accepts, if not any.
    pub subgroup_size: Option<SubgroupSize>,
}

named_enum! {
    /// Which invocations of a workgroup form a quad.
    pub enum Quads {
        /// Four with consecutive indices.
        Linear = "linear",
        /// Two by two, along x and y.
        Square = "square",
    }
}

named_enum! {
    /// What happens to denormal floats.
    pub enum Denormals { Preserve = "preserve", Flush = "flush", }
}

/// How many ray queries a program can have. They need no declaration.
pub const RAY_QUERIES: u32 = 256;

named_enum! {
    /// How the written depth relates to the interpolated one.
    pub enum DepthBound { Greater = "greater", Less = "less", Unchanged = "unchanged", }
}

named_enum! {
    /// A geometry shader's input.
    pub enum Primitive {
        Point = "point",
        Line = "line",
        Triangle = "triangle",
        LineWithAdjacency = "line_with_adjacency",
        TriangleWithAdjacency = "triangle_with_adjacency",
    }
}

impl Primitive {
    /// How many vertices it has.
    pub const fn vertices(self) -> u32 {
        match self {
            Self::Point => 1,
            Self::Line => 2,
            Self::Triangle => 3,
            Self::LineWithAdjacency => 4,
            Self::TriangleWithAdjacency => 6,
        }
    }
}

named_enum! {
    /// A geometry shader's output.
    pub enum Topology { Points = "points", LineStrip = "line_strip", TriangleStrip = "triangle_strip", }
}

named_enum! {
    /// What the tessellator divides.
    pub enum Domain { Isolines = "isolines", Triangles = "triangles", Quads = "quads", }
}

named_enum! {
    /// How the tessellator divides an edge.
    pub enum Spacing { Equal = "equal", FractionalOdd = "fractional_odd", FractionalEven = "fractional_even", }
}

named_enum! {
    /// The order of a tessellated triangle's vertices.
    pub enum Winding { Clockwise = "clockwise", CounterClockwise = "counter_clockwise", }
}

/// What an input or an output is connected to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Place {
    /// Nothing: it reads as zero and keeps no write, but the `Interface` lists it.
    Nowhere,
    /// A Location, within which it has the same lanes as in its register.
    Location(u32),
    /// A built-in with SPIR-V's meaning, which may be named by several varyings.
    BuiltIn(BuiltIn),
}

/// An input or an output: some neighbouring lanes of one register.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Varying {
    /// Its name, by which stages are linked unless both have registers. The `Interface` leaves out built-ins that have none.
    pub semantic: Option<String>,
    /// The semantic's index.
    pub semantic_index: u32,
    /// Its register in a Direct3D signature.
    pub register: Option<u8>,
    /// What it is connected to.
    pub place: Place,
    /// Its first lane.
    pub component: u8,
    /// How many lanes it has.
    pub components: u8,
    /// In a built-in that is an array or a vector, the element that its first lane is.
    pub element: u8,
    /// At a Location, the type: `f32`, `i32` or `u32`. A built-in has its own, and a bool is all ones or 0.
    pub scalar: ScalarType,
    /// If all of its Location is one variable of four lanes, which its neighbours share: that variable's type.
    pub whole: Option<ScalarType>,
    /// There is one per vertex of the primitive, patch or mesh.
    pub per_vertex: bool,
    /// There is one per patch.
    pub patch: bool,
    /// There is one per primitive of a mesh.
    pub per_primitive: bool,
    /// The geometry stream.
    pub stream: u8,
    /// How it is interpolated. Integers are always flat.
    pub interpolation: Option<Interpolation>,
    /// Where it is interpolated.
    pub sampling: Option<Sampling>,
    /// Equal code must give it equal values in every shader.
    pub invariant: bool,
    /// The source has no such output: it is there for a next stage that may read it. Its variable gets no name.
    pub filler: bool,
    /// Where stream output puts its variable. If it is connected to nothing, it is given a free Location.
    pub capture: Option<Capture>,
}

/// An output's place in a transform feedback buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Capture {
    /// The buffer.
    pub buffer: u32,
    /// Its first byte within a vertex.
    pub offset: u32,
    /// The bytes of one vertex.
    pub stride: u32,
}

impl Varying {
    /// A varying that starts at lane x, and has nothing else set.
    pub const fn new(place: Place, scalar: ScalarType, components: u8) -> Self {
        Self {
            semantic: None,
            semantic_index: 0,
            place,
            component: 0,
            components,
            element: 0,
            scalar,
            per_vertex: false,
            patch: false,
            per_primitive: false,
            stream: 0,
            interpolation: None,
            sampling: None,
            invariant: false,
            filler: false,
            register: None,
            whole: None,
            capture: None,
        }
    }

    /// Its lanes in its register.
    #[inline]
    pub const fn lanes(&self) -> Mask {
        Mask::run(self.component, self.components)
    }
}

/// A buffer, image or sampler that the caller binds, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Resource {
    /// The name in the source.
    pub name: Option<String>,
    /// Where the source has it. Only the classes `u` and `counter`, and the like in a heap, can be written.
    pub register: Register,
    /// How many; `None` for an unbounded array.
    pub count: Option<u32>,
    /// Other workgroups see its writes after a barrier.
    pub coherent: bool,
    /// Its contents may change between any two reads.
    pub volatile: bool,
    /// Another resource may be bound to the same memory.
    pub aliased: bool,
    /// An earlier resource for the same register, if the caller must bind that register twice.
    pub twin_of: Option<ResourceId>,
    /// An earlier resource whose binding it shares, and sees as another type.
    pub alias_of: Option<ResourceId>,
    /// What it is.
    pub kind: ResourceKind,
}

impl Resource {
    /// One resource with no name.
    pub const fn new(register: Register, kind: ResourceKind) -> Self {
        Self {
            name: None,
            register,
            count: Some(1),
            coherent: false,
            volatile: false,
            aliased: false,
            twin_of: None,
            alias_of: None,
            kind,
        }
    }

    /// Whether its class is one that can be written.
    #[inline]
    pub const fn is_writable(&self) -> bool {
        let Register { class, index, .. } = self.register;
        if matches!(class, RegisterClass::Heap) && (index as usize) < Heap::ALL.len() {
            return matches!(
                Heap::ALL[index as usize],
                Heap::StorageImages | Heap::StorageTexelBuffers | Heap::StorageBuffers | Heap::Counters
            );
        }
        matches!(class, RegisterClass::UnorderedAccess | RegisterClass::Counter)
    }
}

named_enum! {
    /// The arrays that stand for Direct3D's descriptor heaps, in the order of their registers' numbers.
    pub enum Heap {
        Samplers = "samplers",
        SampledImages = "sampled_images",
        StorageImages = "storage_images",
        UniformTexelBuffers = "uniform_texel_buffers",
        StorageTexelBuffers = "storage_texel_buffers",
        UniformBuffers = "uniform_buffers",
        StorageBuffers = "storage_buffers",
        Counters = "counters",
        AccelerationStructures = "acceleration_structures",
    }
}

impl Heap {
    /// Its register.
    pub const fn register(self) -> Register {
        Register::new(RegisterClass::Heap, self as u32)
    }
}

/// What a resource is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ResourceKind {
    /// Rows that are read as registers.
    ConstantBuffer(ConstantBuffer),
    /// Words.
    Buffer(Buffer),
    /// Texels.
    Image(Image),
    /// A way to filter.
    Sampler(Sampler),
    /// A scene that rays are traced through.
    AccelerationStructure(AccelerationStructure),
}

/// A scene that rays are traced through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AccelerationStructure;

named_enum! {
    /// The width of the words of a buffer or of shared memory.
    #[derive(Default)]
    pub enum Word {
        /// Each is the low half of a lane, and is loaded with zeros above it.
        Bits16 = "16",
        #[default]
        Bits32 = "32",
        /// For 64-bit atomics. One is loaded or stored at a time, in `xy`.
        Bits64 = "64",
    }
}

impl Word {
    /// Its size.
    pub const fn bytes(self) -> u32 {
        2 << self as u32
    }
}

/// Rows of 16 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ConstantBuffer {
    /// How many rows the source declares. The bound buffer may have more, and those can be read.
    pub rows: u32,
}

impl ConstantBuffer {
    /// The most rows that one can have on hardware.
    pub const MAX_ROWS: u32 = 4096;
    /// The most that Direct3D 9's software shaders can declare.
    pub const MAX_SOFTWARE_ROWS: u32 = 8192;
}

/// Words, which may be grouped into elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Buffer {
    /// The bytes of one element, a whole number of words; or 0.
    pub stride: u32,
    /// The width of its words.
    pub word: Word,
}

impl Buffer {
    /// A buffer of 32-bit words.
    pub const fn of_words(stride: u32) -> Self {
        Self {
            stride,
            word: Word::Bits32,
        }
    }
}

/// A texture, a storage image, or a buffer of texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Image {
    /// The shape.
    pub dimension: Dimension,
    /// It has layers.
    pub arrayed: bool,
    /// It has samples.
    pub multisampled: bool,
    /// What a texel's channels are read as: `f32`, `i32` or `u32`. For 64-bit atomics it is `u64`, and the one
    /// channel is in `xy`.
    pub scalar: ScalarType,
    /// The format that the source demands of a writable one.
    pub format: Option<ImageFormat>,
    /// How many channels the source cares for. It picks the format where a target must have one.
    pub channels: u8,
}

impl Image {
    /// An image with one layer, one sample and any format.
    pub const fn new(dimension: Dimension, scalar: ScalarType) -> Self {
        Self {
            dimension,
            arrayed: false,
            multisampled: false,
            scalar,
            format: None,
            channels: 4,
        }
    }

    /// How many axes its size has, apart from layers.
    pub const fn axes(&self) -> u8 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Cube => 2,
            Dimension::D3 => 3,
        }
    }
}

/// A sampler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sampler {
    /// It compares depths.
    pub comparison: bool,
}

/// Registers that can be indexed. They start as zero, or hold a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Array {
    /// How many rows.
    pub length: u32,
    /// How many lanes each has. The others read as zero.
    pub components: u8,
    /// For a table, which cannot be written: its `length` rows in [`Declarations::table_rows`].
    pub table: Option<Span>,
}

/// Words that a workgroup shares. They start as zero where the code guards accesses, and else undefined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SharedMemory {
    /// The size: a whole number of words and of elements.
    pub bytes: u32,
    /// The bytes of one element, a whole number of words; or 0.
    pub stride: u32,
    /// The width of its words.
    pub word: Word,
    /// It is what an amplification shader hands to its mesh shaders, which only read it. At most one is.
    pub payload: bool,
}

/// A value that the caller writes into the driver buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DriverValue {
    /// Which value.
    pub kind: DriverValueKind,
    /// For class instances and clip planes, how many slots there are; the operand's index picks one.
    pub slots: u32,
}
