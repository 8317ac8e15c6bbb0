//! All that can be said of a container, in one value.

use shader_common::{Interface, Limits};

use crate::{
    ChecksumState, Container, Result, Tag,
    parts::{
        debug_name::DebugName,
        features::Features,
        hash::ShaderHash,
        program::DxilProgram,
        rdat::{Rdat, Subobject},
        rdef::{BufferKind, Field, Rdef},
        version::CompilerVersion,
    },
    rootsig::{Loaded, RootSignature},
    sm4::Program,
};

shader_common::named_enum! {
    /// What a file holds.
    #[non_exhaustive]
    pub enum Format {
        /// A container from fxc, or one of no other kind.
        Dxbc = "dxbc",
        /// A container with DXIL code.
        Dxil = "dxil",
        /// A container with a root signature and no code.
        RootSignature = "root_signature",
        /// A SPIR-V module. Only [`scan`](crate::scan) finds these.
        Spirv = "spirv",
    }
}

model! {
    /// What [`Container::summary`] gives.
    #[non_exhaustive]
    pub struct Summary {
        /// What the container holds.
        pub format: Format,
        /// The stage and shader model, such as `ps_5_0`.
        pub profile: Option<String>,
        /// The parts, in order.
        pub parts: Vec<PartSummary>,
        /// How the checksum stands.
        pub checksum: ChecksumState,
        /// The entry points.
        pub interfaces: Vec<Interface>,
        /// The layouts of the buffers that `RDEF` describes.
        pub buffers: Vec<BufferLayout>,
        /// The root signature in `RTS0`, valid or not.
        pub root_signature: Option<RootSignature>,
        /// A library's subobjects.
        pub subobjects: Vec<Subobject>,
        /// What the shader needs of a Direct3D device.
        pub features: Features,
        /// The compiler, from `RDEF` or `VERS`.
        pub compiler: Option<String>,
        /// The shader's hash.
        pub hash: Option<ShaderHash>,
        /// The name of its debug file.
        pub debug_name: Option<String>,
    }

    /// A part's place in its container.
    #[derive(Copy)]
    pub struct PartSummary {
        /// The tag.
        pub tag: Tag,
        /// Where its data starts in the file.
        pub offset: usize,
        /// The size of its data in bytes.
        pub size: usize,
    }

    /// A buffer with its variables spelled out.
    #[non_exhaustive]
    pub struct BufferLayout {
        /// The name.
        pub name: String,
        /// What the fields describe.
        pub kind: BufferKind,
        /// The size in bytes.
        pub size: u32,
        /// The variables, each followed by its members.
        pub fields: Vec<Field>,
    }
}

impl Container<'_> {
    /// What the container holds, going by its tags.
    pub fn format(&self) -> Format {
        let has = |tags: &[Tag]| self.parts().any(|part| tags.contains(&part.tag));
        if has(&[Tag::SHDR, Tag::SHEX]) {
            Format::Dxbc
        } else if has(&[Tag::DXIL, Tag::ILDB, Tag::PSV0, Tag::RDAT]) {
            Format::Dxil
        } else if has(&[Tag::RTS0]) {
            Format::RootSignature
        } else {
            Format::Dxbc
        }
    }

    /// The stage and shader model as a compiler's profile, such as `ps_5_0`, if there is readable code.
    pub fn profile(&self) -> Option<String> {
        match self.sm4_code() {
            Some(code) => Some(Program::parse(code.data, code.offset).ok()?.version().to_string()),
            None => Some(
                DxilProgram::parse(self.part(Tag::DXIL).or(self.part(Tag::ILDB))?)
                    .ok()?
                    .version
                    .to_string(),
            ),
        }
    }

    /// The variables in the buffers that `RDEF` describes. Without that part there are none.
    pub fn buffer_types(&self, limits: &Limits) -> Result<shader_common::buffers::BufferTypes> {
        match self.part(Tag::RDEF) {
            Some(part) => Rdef::parse(part)?.buffer_types(limits),
            None => Ok(Default::default()),
        }
    }

    /// Reads every part that tells something of the shader. A wrong checksum or an invalid root
    /// signature is reported; a part that cannot be read is an error.
    pub fn summary(&self, limits: &Limits) -> Result<Summary> {
        self.summary_with(self.interfaces(limits)?, limits)
    }

    /// As [`summary`](Self::summary), with interfaces that the caller found some other way.
    pub fn summary_with(&self, interfaces: Vec<Interface>, limits: &Limits) -> Result<Summary> {
        let rdef = self.part(Tag::RDEF).map(Rdef::parse).transpose()?;
        let version = self.part(Tag::VERS).map(CompilerVersion::parse).transpose()?;
        let root_signature = self
            .part(Tag::RTS0)
            .map(|part| Loaded::from_part(part, limits))
            .transpose()?;
        Ok(Summary {
            format: self.format(),
            profile: self.profile(),
            parts: self
                .parts()
                .map(|part| PartSummary {
                    tag: part.tag,
                    offset: part.offset,
                    size: part.data.len(),
                })
                .collect(),
            checksum: self.checksum_state(),
            interfaces,
            buffers: rdef
                .as_ref()
                .map_or(Ok(Vec::new()), |rdef| layouts(rdef, limits))?,
            root_signature: root_signature.map(|loaded| loaded.signature),
            subobjects: self
                .part(Tag::RDAT)
                .map(Rdat::parse)
                .transpose()?
                .unwrap_or_default()
                .subobjects,
            features: Features::of(self)?,
            compiler: rdef
                .map(|rdef| rdef.creator)
                .or(version.and_then(|version| version.text)),
            hash: self.part(Tag::HASH).map(ShaderHash::parse).transpose()?,
            debug_name: self
                .part(Tag::ILDN)
                .map(DebugName::parse)
                .transpose()?
                .map(|debug| debug.name),
        })
    }
}

fn layouts(rdef: &Rdef, limits: &Limits) -> Result<Vec<BufferLayout>> {
    let buffers = rdef.buffers.iter().zip(rdef.layout(limits)?);
    Ok(buffers
        .map(|(it, fields)| BufferLayout {
            name: it.name.clone(),
            kind: it.kind,
            size: it.size,
            fields,
        })
        .collect())
}
