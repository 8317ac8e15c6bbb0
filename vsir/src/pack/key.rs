//! What a translation was made from.

use std::fmt;

use sha2::{Digest, Sha256};

use super::file;
use crate::Options;

/// The SHA-256 of all that decides a translation: the source, the options and the translator's own code.
///
/// The hash is a strong one so that a shader's author cannot make it take another's place in a cache.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub [u8; 32]);

impl Key {
    /// The key of this source, translated with these options by this revision of the translator.
    pub fn new(source: &[u8], options: &Options) -> Self {
        // The options go through their derived `Serialize`, so that a new field cannot be forgotten. Which
        // fields there are depends on the version and the front ends. The encoding delimits itself, so no
        // bytes can move between the options and the source.
        let front_ends = [cfg!(feature = "sm4"), cfg!(feature = "tgsi")];
        let recipe = file::encode(&(
            env!("CARGO_PKG_VERSION"),
            env!("SHADERLITH_SOURCE_HASH"),
            front_ends,
            options,
        ));
        Self(
            Sha256::new()
                .chain_update(recipe)
                .chain_update(source)
                .finalize()
                .into(),
        )
    }
}

/// 64 hexadecimal digits.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key({self})")
    }
}
