//! The container's checksum: MD5's block function with Microsoft's own final blocks.
//!
//! It guards against damage. It is not a signature, and says nothing of whether the code is valid.

use std::fmt;

use md5::block_api::compress;

/// The checksum covers the container from this byte on.
const COVERED_FROM: usize = 20;
const MD5_INITIAL_STATE: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

/// The sixteen bytes at offset 4 of a container. Prints as hex digits, in file order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Checksum(pub [u8; 16]);

impl Checksum {
    /// Left by a compiler that ran without its validator.
    pub const ZERO: Self = Self([0; 16]);
    /// Tells a recent runtime to skip the check.
    pub const BYPASS: Self = Self([1; 16]);
    /// As [`BYPASS`](Self::BYPASS), for a preview shader model.
    pub const PREVIEW_BYPASS: Self = Self([2; 16]);

    /// The checksum that these bytes, a whole container and no more, should carry.
    pub fn of(container: &[u8]) -> Self {
        let covered = container.get(COVERED_FROM..).unwrap_or_default();
        let (blocks, tail) = covered.as_chunks();
        let mut state = MD5_INITIAL_STATE;
        compress(&mut state, blocks);

        // The bit count opens the last block, so a tail that leaves it no room gets a block of its own.
        let mut ending = [[0; 64]; 2];
        let (last, tail_at) = if tail.len() < 56 { (0, 4) } else { (1, 0) };
        ending[0][tail_at..][..tail.len()].copy_from_slice(tail);
        ending[0][tail_at + tail.len()] = 0x80;
        let length = covered.len() as u32;
        ending[last][..4].copy_from_slice(&(length << 3).to_le_bytes());
        ending[last][60..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
        compress(&mut state, &ending[..=last]);

        Self(std::array::from_fn(|index| {
            state[index / 4].to_le_bytes()[index % 4]
        }))
    }

    /// The state that this value stands for, if it is a marker and not a digest.
    #[inline]
    pub(crate) fn marker(self) -> Option<ChecksumState> {
        match self {
            Self::ZERO => Some(ChecksumState::Zero),
            Self::BYPASS | Self::PREVIEW_BYPASS => Some(ChecksumState::Bypass),
            _ => None,
        }
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

shader_common::named_enum! {
    /// How a container's stored checksum stands to its contents.
    pub enum ChecksumState {
        Valid = "valid",
        /// Never hashed. Direct3D takes it only in experimental mode.
        Zero = "zero",
        /// One of the two values that ask the runtime not to check.
        Bypass = "bypass",
        /// Direct3D refuses the container.
        Wrong = "wrong",
    }
}
