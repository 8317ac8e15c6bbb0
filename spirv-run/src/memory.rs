//! Bytes that threads share: buffers, images and shared memory.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::kernel::ones;

/// The little-endian number in at most 8 bytes.
#[inline]
pub(crate) fn from_bytes(bytes: &[u8]) -> u64 {
    let mut all = [0; 8];
    all[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(all)
}

/// Whether `bytes` from `offset` lie within `size`.
#[inline]
pub(crate) fn fits(offset: u32, bytes: u32, size: u32) -> bool {
    u64::from(offset) + u64::from(bytes) <= size.into()
}

/// Reads at most 4 bytes at any offset, from the words that hold them.
#[inline]
pub(crate) fn read_bytes(offset: u32, bytes: u8, word: impl Fn(usize) -> u32) -> u32 {
    let at = offset as usize / 4;
    let shift = offset % 4 * 8;
    let next = if offset % 4 + u32::from(bytes) > 4 {
        word(at + 1) << (32 - shift)
    } else {
        0
    };
    (word(at) >> shift | next) & ones(bytes * 8) as u32
}

/// Writes at most 4 bytes at any offset. `change` gets a word's index, the bits to replace and their values.
#[inline]
pub(crate) fn write_bytes(offset: u32, bytes: u8, value: u32, mut change: impl FnMut(usize, u32, u32)) {
    let at = offset as usize / 4;
    let bits = ones(bytes * 8) << (offset % 4 * 8);
    let value = u64::from(value) << (offset % 4 * 8) & bits;
    change(at, bits as u32, value as u32);
    if bits >> 32 != 0 {
        change(at + 1, (bits >> 32) as u32, (value >> 32) as u32);
    }
}

/// A shader's data races must not be ours, so every word is atomic.
#[derive(Debug, Default)]
pub(crate) struct Memory {
    words: Box<[AtomicU32]>,
    bytes: u32,
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self {
            words: self.words.iter().map(|word| word.load(Relaxed).into()).collect(),
            bytes: self.bytes,
        }
    }
}

impl Memory {
    pub fn new(bytes: &[u8]) -> Self {
        let (whole, rest) = bytes.as_chunks::<4>();
        let last = (!rest.is_empty()).then(|| from_bytes(rest) as u32);
        let words = whole.iter().map(|&word| u32::from_le_bytes(word)).chain(last);
        Self {
            words: words.map(AtomicU32::new).collect(),
            bytes: bytes.len() as u32,
        }
    }

    pub fn zeros(bytes: u32) -> Self {
        Self {
            words: (0..bytes.div_ceil(4)).map(|_| AtomicU32::new(0)).collect(),
            bytes,
        }
    }

    pub fn clear(&mut self) {
        self.words.iter_mut().for_each(|word| *word.get_mut() = 0);
    }

    pub fn bytes(&self) -> u32 {
        self.bytes
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let words: Vec<[u8; 4]> = self
            .words
            .iter()
            .map(|word| word.load(Relaxed).to_le_bytes())
            .collect();
        let mut bytes = words.into_flattened();
        bytes.truncate(self.bytes as usize);
        bytes
    }

    /// The words that lie wholly within it.
    #[inline]
    pub fn words(&self) -> &[AtomicU32] {
        &self.words[..self.bytes as usize / 4]
    }

    /// At most 4 bytes, or 0 if they are not all there.
    #[inline]
    pub fn read(&self, offset: u32, bytes: u8) -> u32 {
        if fits(offset, bytes.into(), self.bytes) {
            read_bytes(offset, bytes, |at| self.words[at].load(Relaxed))
        } else {
            0
        }
    }

    /// At most 4 bytes, or nothing if they are not all there.
    #[inline]
    pub fn write(&self, offset: u32, bytes: u8, value: u32) {
        if fits(offset, bytes.into(), self.bytes) {
            write_bytes(offset, bytes, value, |at, bits, value| match bits {
                u32::MAX => self.words[at].store(value, Relaxed),
                // Another thread may own the word's other bytes.
                _ => _ = self.words[at].fetch_update(Relaxed, Relaxed, |word| Some(word & !bits | value)),
            });
        }
    }
}
