//! What the metadata says of a shader: its model, entry points, signatures, resources and buffer layouts.
//!
//! These are views. They borrow the [`Module`], and decode a node when it is asked for.

mod entry;
mod layout;
mod resource;
mod signature;
mod values;

use std::fmt;

pub use entry::{Amplification, Domain, EntryPoint, Geometry, Hull, Mesh, ShaderFlags, WaveSize};
pub use layout::Variables;
pub use resource::{Properties, Resource, ResourceClass};
use shader_common::Stage;
pub use signature::{Element, SignatureKind};
pub use values::{ComponentType, InterpolationMode, ResourceKind, SystemValue};

use crate::{ErrorKind, Module, Node, Result};

/// Each with its number in the header of a part.
const PROFILES: [(&str, Stage, u16); 9] = [
    ("vs", Stage::Vertex, 1),
    ("hs", Stage::Hull, 3),
    ("ds", Stage::Domain, 4),
    ("gs", Stage::Geometry, 2),
    ("ps", Stage::Pixel, 0),
    ("cs", Stage::Compute, 5),
    ("ms", Stage::Mesh, 13),
    ("as", Stage::Amplification, 14),
    ("lib", Stage::Library, 6),
];

/// A stage and a shader model. It prints as a profile, such as `ps_6_0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShaderModel {
    /// The stage, or [`Stage::Library`].
    pub stage: Stage,
    /// 6.
    pub major: u32,
    /// The number after the point.
    pub minor: u32,
}

impl ShaderModel {
    fn profile(self) -> Option<&'static (&'static str, Stage, u16)> {
        PROFILES.iter().find(|(_, stage, _)| *stage == self.stage)
    }

    /// The first word of a part.
    pub(crate) fn to_word(self) -> u32 {
        self.profile().map_or(0, |&(.., kind)| u32::from(kind) << 16)
            | (self.major & 15) << 4
            | self.minor & 15
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}_{}_{}",
            self.profile().map_or(self.stage.name(), |(name, ..)| name),
            self.major,
            self.minor
        )
    }
}

impl Module {
    /// The stage and the shader model.
    pub fn shader_model(&self) -> Result<ShaderModel> {
        let node = self.required("dx.shaderModel")?.node(0)?;
        let name = node.string(0)?;
        let profile = PROFILES.iter().find(|(profile, ..)| profile.as_bytes() == name);
        let &(_, stage, _) = profile.ok_or_else(|| node.wrong(0, "a kind of shader"))?;
        Ok(ShaderModel {
            stage,
            major: node.u32(1)?,
            minor: node.u32(2)?,
        })
    }

    fn required(&self, name: &'static str) -> Result<Node<'_>> {
        self.named_metadata(name)
            .ok_or_else(|| self.fault(ErrorKind::MissingMetadata(name)))
    }
}
