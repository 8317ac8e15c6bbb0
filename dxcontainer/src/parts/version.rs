//! `VERS`: the compiler that made a library.

use crate::{
    Part, Result, Tag,
    bytes::{Writer, from_halves, halves, words},
};

const HEADER_SIZE: u32 = 16;

flags! {
    /// How the compiler was built.
    pub struct BuildFlags: u32 {
        DEBUG = 0x1,
        INTERNAL = 0x2,
    }
}

model! {
    /// The `VERS` part.
    pub struct CompilerVersion {
        /// The major and minor version.
        pub version: [u16; 2],
        /// How the compiler was built.
        pub flags: BuildFlags,
        /// How many commits its source had.
        pub commit_count: u32,
        /// The last of those commits.
        pub commit: Option<String>,
        /// The version as text, such as `1.8.2405.15`.
        pub text: Option<String>,
    }
}

impl CompilerVersion {
    /// Reads the part.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        let [version, flags, commit_count, size] = part.read(0, "the header", words)?;
        let list = part.section(HEADER_SIZE as usize, size, "the list of strings")?;
        let mut strings = list
            .data
            .split_inclusive(|&byte| byte == 0)
            .map(|string| String::from_utf8_lossy(string.strip_suffix(b"\0").unwrap_or(string)).into_owned());
        let flags = BuildFlags::from_bits_retain(flags);
        Ok(Self {
            version: halves(version),
            flags,
            commit_count,
            commit: strings.next(),
            text: strings.next(),
        })
    }

    /// The part's data.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Writer::new(Tag::VERS);
        out.words(&[
            from_halves(self.version[0], self.version[1]),
            self.flags.bits(),
            self.commit_count,
            0,
        ]);
        // The strings are told apart by their place, so a text needs a commit before it.
        let commit = self.commit.as_deref().or(self.text.as_ref().map(|_| ""));
        for string in commit.into_iter().chain(self.text.as_deref()) {
            out.name(string)?;
        }
        out.patch(12, &[out.position() - HEADER_SIZE]);
        out.align(0);
        out.finish()
    }
}
