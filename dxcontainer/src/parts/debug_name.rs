//! `ILDN`: the name of the file that has a shader's debug information.

use crate::{
    Part, Result, Tag,
    bytes::{Writer, from_halves, halves, words},
};

model! {
    /// The `ILDN` part.
    pub struct DebugName {
        /// No flag is defined.
        pub flags: u16,
        /// The file's name. It comes from the shader: do not trust it as a path.
        pub name: String,
    }
}

impl DebugName {
    /// Reads the part.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        let [header] = part.read(0, "the header", words)?;
        let [flags, length] = halves(header);
        Ok(Self {
            flags,
            name: String::from_utf8_lossy(part.table(4, length.into(), 1, "the name")?).into_owned(),
        })
    }

    /// The part's data.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Writer::new(Tag::ILDN);
        out.words(&[from_halves(self.flags, self.name.len() as u16)]);
        out.name(&self.name)?;
        out.align(0);
        out.finish()
    }
}
