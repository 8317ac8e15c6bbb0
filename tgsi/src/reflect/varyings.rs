//! Inputs and outputs: which semantics are built in, and where the others go.

use shader_common::{BuiltIn, Interpolation, Sampling, ScalarType, Varying};

use crate::{
    Declaration, File, InterpolationLocation, InterpolationMode, Processor, Program, PropertyName, Semantic,
    SemanticName,
};

/// The Locations that a Vulkan device with 128 components between stages has.
const LOCATIONS: u32 = 32;

/// The semantics that count down from the last Location, each with how many indices it has there.
const FROM_THE_TOP: [(SemanticName, u32); 7] = [
    (SemanticName::COLOR, 2),
    (SemanticName::BCOLOR, 2),
    (SemanticName::FOG, 1),
    (SemanticName::TEXCOORD, 8),
    (SemanticName::CLIPVERTEX, 1),
    (SemanticName::NORMAL, 1),
    (SemanticName::PATCH, 17),
];

impl Semantic {
    /// The Location between two stages that were not linked. `GENERIC[n]` is at n; the others have fixed
    /// places counting down from 31, so that stages agree without seeing each other. Two of them can
    /// clash.
    pub fn location(self) -> Option<u32> {
        let index = u32::from(self.index);
        if self.name == SemanticName::GENERIC {
            return (index < LOCATIONS).then_some(index);
        }
        let row = FROM_THE_TOP
            .iter()
            .position(|&(name, count)| name == self.name && index < count)?;
        Some(LOCATIONS - 1 - index - FROM_THE_TOP[..row].iter().map(|(_, count)| count).sum::<u32>())
    }
}

impl SemanticName {
    /// The SPIR-V built-in that this is in a file of a stage, with its type and its number of lanes.
    pub fn built_in(self, processor: Processor, file: File) -> Option<(BuiltIn, ScalarType, u32)> {
        use ScalarType::{Bool, F32, I32, U32};
        Some(match self {
            Self::POSITION if processor != Processor::Fragment => (BuiltIn::POSITION, F32, 4),
            Self::POSITION if file == File::OUT => (BuiltIn::FRAG_DEPTH, F32, 1),
            Self::POSITION => (BuiltIn::FRAG_COORD, F32, 4),
            Self::PSIZE => (BuiltIn::POINT_SIZE, F32, 1),
            Self::CLIPDIST => (BuiltIn::CLIP_DISTANCE, F32, 4),
            Self::FACE => (BuiltIn::FRONT_FACING, Bool, 1),
            Self::PCOORD => (BuiltIn::POINT_COORD, F32, 2),
            Self::STENCIL => (BuiltIn::FRAG_STENCIL_REF_EXT, I32, 1),
            Self::PRIM_ID => (BuiltIn::PRIMITIVE_ID, I32, 1),
            Self::INSTANCEID => (BuiltIn::INSTANCE_INDEX, I32, 1),
            Self::VERTEXID | Self::VERTEXID_NOBASE => (BuiltIn::VERTEX_INDEX, I32, 1),
            Self::BASEVERTEX => (BuiltIn::BASE_VERTEX, I32, 1),
            Self::BASEINSTANCE => (BuiltIn::BASE_INSTANCE, I32, 1),
            Self::DRAWID => (BuiltIn::DRAW_INDEX, I32, 1),
            Self::VIEWPORT_INDEX => (BuiltIn::VIEWPORT_INDEX, I32, 1),
            Self::VIEWPORT_MASK => (BuiltIn::VIEWPORT_MASK_NV, I32, 1),
            Self::LAYER => (BuiltIn::LAYER, I32, 1),
            Self::SAMPLEID => (BuiltIn::SAMPLE_ID, I32, 1),
            Self::SAMPLEPOS => (BuiltIn::SAMPLE_POSITION, F32, 2),
            Self::SAMPLEMASK => (BuiltIn::SAMPLE_MASK, I32, 1),
            Self::HELPER_INVOCATION => (BuiltIn::HELPER_INVOCATION, Bool, 1),
            Self::INVOCATIONID => (BuiltIn::INVOCATION_ID, I32, 1),
            Self::TESSCOORD => (BuiltIn::TESS_COORD, F32, 3),
            Self::TESSOUTER => (BuiltIn::TESS_LEVEL_OUTER, F32, 4),
            Self::TESSINNER => (BuiltIn::TESS_LEVEL_INNER, F32, 2),
            Self::VERTICESIN => (BuiltIn::PATCH_VERTICES, I32, 1),
            Self::GRID_SIZE => (BuiltIn::NUM_WORKGROUPS, U32, 3),
            Self::BLOCK_ID => (BuiltIn::WORKGROUP_ID, U32, 3),
            Self::BLOCK_SIZE => (BuiltIn::WORKGROUP_SIZE, U32, 3),
            Self::THREAD_ID => (BuiltIn::LOCAL_INVOCATION_ID, U32, 3),
            Self::WORK_DIM => (BuiltIn::WORK_DIM, U32, 1),
            Self::SUBGROUP_SIZE => (BuiltIn::SUBGROUP_SIZE, U32, 1),
            Self::SUBGROUP_INVOCATION => (BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID, U32, 1),
            Self::SUBGROUP_EQ_MASK => (BuiltIn::SUBGROUP_EQ_MASK, U32, 4),
            Self::SUBGROUP_GE_MASK => (BuiltIn::SUBGROUP_GE_MASK, U32, 4),
            Self::SUBGROUP_GT_MASK => (BuiltIn::SUBGROUP_GT_MASK, U32, 4),
            Self::SUBGROUP_LE_MASK => (BuiltIn::SUBGROUP_LE_MASK, U32, 4),
            Self::SUBGROUP_LT_MASK => (BuiltIn::SUBGROUP_LT_MASK, U32, 4),
            _ => return None,
        })
    }
}

impl InterpolationLocation {
    /// Where an input is sampled, if not at the pixel's centre.
    pub fn sampling(self) -> Option<Sampling> {
        match self {
            Self::CENTROID => Some(Sampling::Centroid),
            Self::SAMPLE => Some(Sampling::Sample),
            _ => None,
        }
    }
}

/// One entry for each declared register of these files.
pub(super) fn of(program: &Program, files: &[File]) -> Vec<Varying> {
    let clip_distances = program.property(PropertyName::NUM_CLIPDIST_ENABLED);
    let has_cull_distances = program
        .property(PropertyName::NUM_CULLDIST_ENABLED)
        .is_some_and(|count| count > 0);
    let first_cull_distance = has_cull_distances.then_some(clip_distances.unwrap_or(0));
    let declarations = program
        .declarations()
        .iter()
        .filter(|(item, _)| files.contains(&item.file));
    let registers = declarations.flat_map(|(item, _)| item.range().map(move |register| (item, register)));
    registers
        .map(|(item, register)| varying(program.processor, item, register, first_cull_distance))
        .collect()
}

fn varying(
    processor: Processor,
    item: &Declaration,
    register: u16,
    first_cull_distance: Option<u32>,
) -> Varying {
    let semantic = item.semantic_at(register);
    let is_attribute = (processor, item.file) == (Processor::Vertex, File::IN);
    let built_in = semantic
        .filter(|_| !is_attribute)
        .and_then(|semantic| semantic.name.built_in(processor, item.file));
    let location = match semantic {
        _ if is_attribute => Some(register.into()),
        Some(semantic) if (processor, item.file) == (Processor::Fragment, File::OUT) => {
            (semantic.name == SemanticName::COLOR).then_some(semantic.index.into())
        }
        other => other.and_then(Semantic::location),
    };
    let first_lane = usize::from(item.mask.lanes().next().unwrap_or(0));
    let lanes = item
        .mask
        .lanes()
        .last()
        .map_or(0, |last| usize::from(last) + 1 - first_lane);
    let (scalar, components) = built_in.map_or((ScalarType::F32, lanes as u32), |(_, scalar, lanes)| {
        (scalar, lanes)
    });
    let only_culls = semantic
        .zip(first_cull_distance)
        .is_some_and(|(semantic, first)| u32::from(semantic.index) * 4 >= first);
    let interpolated = item
        .interpolation
        .filter(|_| (processor, item.file) == (Processor::Fragment, File::IN));
    let is_tessellation = matches!(processor, Processor::TessControl | Processor::TessEvaluation);
    Varying {
        semantic: semantic.map(|semantic| semantic.name.to_string()),
        semantic_index: semantic.map(|semantic| semantic.index.into()),
        location,
        component: location.map(|_| first_lane as u32),
        builtin: built_in.map(|(name, ..)| {
            if name == BuiltIn::CLIP_DISTANCE && only_culls {
                BuiltIn::CULL_DISTANCE
            } else {
                name
            }
        }),
        interpolation: interpolated.and_then(|interpolation| match interpolation.mode {
            InterpolationMode::CONSTANT => Some(Interpolation::Flat),
            InterpolationMode::LINEAR => Some(Interpolation::Linear),
            InterpolationMode::PERSPECTIVE | InterpolationMode::COLOR => Some(Interpolation::Perspective),
            _ => None,
        }),
        sampling: interpolated.and_then(|interpolation| interpolation.location.sampling()),
        patch: is_tessellation
            && semantic.is_some_and(|semantic| {
                semantic.name.is_per_patch() && semantic.name != SemanticName::PRIM_ID
            }),
        stream: semantic.map_or(0, |semantic| semantic.streams[first_lane].into()),
        ..Varying::new(scalar, components)
    }
}
