//! `PSV0`: what the runtime needs to validate a DXIL shader against a pipeline, without reading its code.
//!
//! In order: the stage's info; the resources; and from version 1 a string table, a table of semantic
//! indices, the signature elements, and bit masks that say which outputs depend on which inputs.
//! Versions are told apart only by the size of the info.

mod read;
mod stage;
mod values;
mod write;

pub use stage::{MeshTopology, StageInfo};
pub use values::{ResourceFlags, ResourceKind, ResourceType, SemanticKind};

use super::{program::ShaderKind, signature::ComponentType};
use crate::sm4::InterpolationMode;

/// The size of the info in each version.
const INFO_SIZES: [u32; 5] = [24, 36, 48, 52, 56];
const ELEMENT_SIZE: u32 = 16;
const STREAMS: usize = 4;

model! {
    /// The `PSV0` part. A field that the version does not store is zero or empty.
    pub struct Psv {
        /// 0 to 4.
        pub version: u8,
        /// The stage, and what is particular to it.
        pub stage: StageInfo,
        /// The fewest and the most lanes in a wave; 0 and `u32::MAX` if the shader does not care.
        pub wave_lanes: [u32; 2],
        /// Whether the shader reads `SV_ViewID`. From version 1, as are the signatures and dependencies.
        pub uses_view_id: bool,
        /// Threads along x, y and z. From version 2.
        pub thread_counts: [u32; 3],
        /// The entry point's name. From version 3.
        pub entry_point: String,
        /// Bytes of group-shared memory. From version 4.
        pub group_shared_bytes: u32,
        /// The resources that the shader uses.
        pub resources: Vec<Resource>,
        /// The inputs.
        pub inputs: Vec<Element>,
        /// The outputs.
        pub outputs: Vec<Element>,
        /// A hull shader's patch outputs, a domain shader's patch inputs, or a mesh shader's primitive outputs.
        pub patch_constants: Vec<Element>,
        /// How many registers the inputs take.
        pub input_vectors: u8,
        /// How many registers each stream's outputs take.
        pub output_vectors: [u8; STREAMS],
        /// How many registers the patch constants take.
        pub patch_constant_vectors: u8,
        /// What each output depends on.
        pub dependencies: Dependencies,
        /// Whether the part has fields of a later version than these. It then cannot be written from them.
        pub has_newer_fields: bool,
    }

    /// A resource, or an array of them. It has no name here.
    #[derive(Copy)]
    pub struct Resource {
        /// The class of view.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub resource_type: ResourceType,
        /// The register space.
        pub space: u32,
        /// The first register.
        pub first: u32,
        /// The last register; `u32::MAX` if the array is unbounded.
        pub last: u32,
        /// The shape. From version 2.
        pub kind: ResourceKind,
        /// The flags. From version 2.
        pub flags: ResourceFlags,
    }

    /// A signature element. Unlike one of `ISG1`, it can take several registers.
    pub struct Element {
        /// The semantic. Most system values have none.
        pub semantic: String,
        /// The semantic index of each register that it takes.
        pub indices: Vec<u32>,
        /// The system value.
        pub kind: SemanticKind,
        /// The type of each lane.
        pub component_type: ComponentType,
        /// How it is interpolated.
        pub interpolation: InterpolationMode,
        /// Whether it has a register at all.
        pub allocated: bool,
        /// The first register.
        pub start_row: u8,
        /// The first lane, 0 to 3.
        pub start_column: u8,
        /// How many lanes.
        pub columns: u8,
        /// The lanes that the code indexes dynamically.
        pub dynamic_mask: u8,
        /// The geometry stream, 0 to 3.
        pub stream: u8,
    }

    /// Sets of output lanes, as words in which bit `4 * register + lane` stands for one lane.
    /// A table has one such set for each input lane.
    #[derive(Default)]
    pub struct Dependencies {
        /// For each stream, the outputs that depend on the view.
        pub view_to_outputs: [Vec<u32>; STREAMS],
        /// The patch constants or primitive outputs that depend on the view.
        pub view_to_patch_constants: Vec<u32>,
        /// For each stream, a table from inputs to outputs.
        pub inputs_to_outputs: [Vec<u32>; STREAMS],
        /// A hull shader's table from inputs to patch constants.
        pub inputs_to_patch_constants: Vec<u32>,
        /// A domain shader's table from patch constants to outputs.
        pub patch_constants_to_outputs: Vec<u32>,
    }
}

impl Psv {
    /// The length in words of each list of [`Dependencies`], in the order in which they are stored.
    fn dependency_lengths(&self) -> impl Iterator<Item = usize> + use<> {
        let kind = self.stage.kind();
        let set = |vectors: u8| usize::from(vectors).div_ceil(8);
        let table = |from: u8, to: u8| 4 * usize::from(from) * set(to);
        let when = |is_stored: bool, length: usize| if is_stored { length } else { 0 };
        let (inputs, patch, has_view) = (self.input_vectors, self.patch_constant_vectors, self.uses_view_id);
        let mut outputs = self.output_vectors;
        if kind != ShaderKind::GEOMETRY {
            outputs[1..].fill(0);
        }
        let view_to_patch = when(
            has_view && matches!(kind, ShaderKind::HULL | ShaderKind::MESH),
            set(patch),
        );
        let last_two = [
            when(kind == ShaderKind::HULL, table(inputs, patch)),
            when(kind == ShaderKind::DOMAIN, table(patch, outputs[0])),
        ];
        (outputs.map(|to| when(has_view, set(to))).into_iter())
            .chain([view_to_patch])
            .chain(outputs.map(|to| when(kind != ShaderKind::MESH, table(inputs, to))))
            .chain(last_two)
    }
}

impl Dependencies {
    fn lists_mut(&mut self) -> impl Iterator<Item = &mut Vec<u32>> {
        (self.view_to_outputs.iter_mut())
            .chain([&mut self.view_to_patch_constants])
            .chain(&mut self.inputs_to_outputs)
            .chain([
                &mut self.inputs_to_patch_constants,
                &mut self.patch_constants_to_outputs,
            ])
    }
}
