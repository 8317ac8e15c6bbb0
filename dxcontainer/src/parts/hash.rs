//! `HASH`: the digest by which tools find a shader's debug file.

use md5::{Digest, Md5};

use crate::{
    Bytes, Part, Result, Tag,
    bytes::{Writer, words},
};

const DIGEST_SIZE: u32 = 16;

flags! {
    /// What was hashed.
    pub struct HashFlags: u32 {
        /// The source too, so the digest cannot be checked against the code.
        INCLUDES_SOURCE = 0x1,
    }
}

model! {
    /// The `HASH` part.
    pub struct ShaderHash {
        /// What was hashed.
        pub flags: HashFlags,
        /// Sixteen bytes of MD5.
        pub digest: Bytes,
    }
}

impl ShaderHash {
    /// The hash that DXC gives this bitcode by default.
    pub fn of_bitcode(bitcode: &[u8]) -> Self {
        Self {
            flags: HashFlags::empty(),
            digest: Bytes(Md5::digest(bitcode).to_vec()),
        }
    }

    /// Reads the part.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        let [flags] = part.read(0, "the flag word", words)?;
        let digest = Bytes(part.table(4, DIGEST_SIZE, 1, "the digest")?.to_vec());
        Ok(Self {
            flags: HashFlags::from_bits_retain(flags),
            digest,
        })
    }

    /// The part's data.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Writer::new(Tag::HASH);
        if self.digest.0.len() != DIGEST_SIZE as usize {
            return Err(out.refuse(format!("the digest must have {DIGEST_SIZE} bytes")));
        }
        out.words(&[self.flags.bits()]);
        out.bytes(&self.digest.0);
        out.finish()
    }
}
