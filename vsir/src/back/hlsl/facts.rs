//! What a shader says to Direct3D, and VSIR has no need of.

use std::collections::HashMap;

use shader_common::{
    Register,
    buffers::{BufferTypes, Number},
};

use crate::ir::{Resource, ResourceId, Varying};

#[derive(Clone, Debug, Default)]
pub(crate) struct Direct3d {
    /// The original's profile, such as `ps_5_0`.
    pub profile: String,
    pub buffers: BufferTypes,
    /// Sorted by register.
    pub views: Vec<(Register, View)>,
    pub heap_views: HashMap<ResourceId, View>,
    pub narrow_elements: Vec<NarrowElement>,
    /// Whether its model has register spaces.
    pub has_spaces: bool,
    /// Whether all of its arithmetic is precise, which a compiler's flag says better than a word on each line.
    pub is_strict: bool,
    pub has_16_bit_types: bool,
    pub includes_helper_lanes: bool,
    /// Whether a hull shader's partitioning is `pow2`.
    pub has_powers_of_two: bool,
    pub max_tess_factor: Option<f32>,
}

/// What a resource's type says beyond its shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct View {
    pub is_ordered: bool,
    pub range: Option<Range>,
    pub samples: Option<u32>,
}

shader_common::named_enum! {
    /// The floats that a normalised format holds.
    pub(crate) enum Range { Unsigned = "unorm", Signed = "snorm", }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Input,
    Output,
}

/// An element of a signature that has 16 bits, or a minimum precision.
#[derive(Clone, Debug)]
pub(crate) struct NarrowElement {
    pub side: Side,
    pub semantic: String,
    pub semantic_index: u32,
    pub number: Number,
}

impl Direct3d {
    pub(super) fn view(&self, id: ResourceId, resource: &Resource) -> View {
        let at = self
            .views
            .binary_search_by_key(&resource.register, |(register, _)| *register);
        at.ok()
            .map(|at| &self.views[at].1)
            .or(self.heap_views.get(&id))
            .copied()
            .unwrap_or_default()
    }

    pub(super) fn narrow_type(&self, side: Side, varying: &Varying) -> Option<Number> {
        let semantic = varying.semantic.as_deref()?;
        let is_it = |element: &&NarrowElement| {
            (element.side, element.semantic_index) == (side, varying.semantic_index)
                && element.semantic.eq_ignore_ascii_case(semantic)
        };
        self.narrow_elements
            .iter()
            .find(is_it)
            .map(|element| element.number)
    }
}
