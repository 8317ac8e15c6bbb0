//! Pipeline stages, and which of them see a root signature's entry.

crate::named_enum! {
    /// A pipeline stage, under the same name for every format.
    #[non_exhaustive]
    pub enum Stage {
        Vertex = "vertex",
        /// Tessellation control.
        Hull = "hull",
        /// Tessellation evaluation.
        Domain = "domain",
        Geometry = "geometry",
        /// Fragment.
        Pixel = "pixel",
        Compute = "compute",
        Mesh = "mesh",
        /// Task.
        Amplification = "amplification",
        /// An OpenCL kernel.
        Kernel = "kernel",
        /// A function that other shaders link to.
        Library = "library",
        RayGeneration = "ray_generation",
        Intersection = "intersection",
        AnyHit = "any_hit",
        ClosestHit = "closest_hit",
        Miss = "miss",
        Callable = "callable",
        /// A node of a work graph.
        Node = "node",
    }
}

impl Stage {
    /// Whether its invocations run in workgroups, which share memory and can wait for each other.
    pub const fn has_workgroup(self) -> bool {
        matches!(
            self,
            Self::Compute | Self::Mesh | Self::Amplification | Self::Kernel | Self::Node
        )
    }
}

crate::open_enum! {
    /// The stages that see an entry of a root signature (`D3D12_SHADER_VISIBILITY`).
    pub struct Visibility(u32) {
        ALL = 0 => "all",
        VERTEX = 1 => "vertex",
        HULL = 2 => "hull",
        DOMAIN = 3 => "domain",
        GEOMETRY = 4 => "geometry",
        PIXEL = 5 => "pixel",
        AMPLIFICATION = 6 => "amplification",
        MESH = 7 => "mesh",
    }
}

impl Visibility {
    /// The visibility that singles this stage out. Compute and ray stages have none.
    pub const fn of(stage: Stage) -> Option<Self> {
        match stage {
            Stage::Vertex => Some(Self::VERTEX),
            Stage::Hull => Some(Self::HULL),
            Stage::Domain => Some(Self::DOMAIN),
            Stage::Geometry => Some(Self::GEOMETRY),
            Stage::Pixel => Some(Self::PIXEL),
            Stage::Amplification => Some(Self::AMPLIFICATION),
            Stage::Mesh => Some(Self::MESH),
            _ => None,
        }
    }

    /// Whether a shader of this stage sees the entry.
    pub fn includes(self, stage: Stage) -> bool {
        self == Self::ALL || Some(self) == Self::of(stage)
    }

    /// Whether some stage sees both entries.
    pub fn overlaps(self, other: Self) -> bool {
        self == other || self == Self::ALL || other == Self::ALL
    }
}
