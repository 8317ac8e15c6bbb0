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
pub use layout::{BufferLayout, Field};
pub use resource::{Properties, Resource, ResourceClass};
use shader_common::Stage;
pub use signature::{Element, SignatureKind};
pub use values::{ComponentType, InterpolationMode, ResourceKind, SystemValue};

use crate::{ErrorKind, Module, Node, Result};

const PROFILES: [(&str, Stage); 9] = [
    ("vs", Stage::Vertex),
    ("hs", Stage::Hull),
    ("ds", Stage::Domain),
    ("gs", Stage::Geometry),
    ("ps", Stage::Pixel),
    ("cs", Stage::Compute),
    ("ms", Stage::Mesh),
    ("as", Stage::Amplification),
    ("lib", Stage::Library),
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

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let profile = PROFILES.iter().find(|(_, stage)| *stage == self.stage);
        write!(
            f,
            "{}_{}_{}",
            profile.map_or(self.stage.name(), |(name, _)| name),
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
        let profile = PROFILES.iter().find(|(profile, _)| profile.as_bytes() == name);
        let &(_, stage) = profile.ok_or_else(|| node.wrong(0, "a kind of shader"))?;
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
