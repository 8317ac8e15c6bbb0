//! Words in bytes that need not be aligned.

use std::fmt;

/// A borrowed run of little-endian 32-bit words.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Words<'a>(&'a [[u8; 4]]);

impl<'a> Words<'a> {
    /// The whole words in `bytes`.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    /// The number of words.
    #[inline]
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether there is no word.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// One word.
    #[inline]
    pub fn get(self, index: usize) -> Option<u32> {
        self.0.get(index).copied().map(u32::from_le_bytes)
    }

    /// Each word in turn.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = u32> + DoubleEndedIterator + Clone + 'a {
        self.0.iter().copied().map(u32::from_le_bytes)
    }

    /// The words, copied.
    pub fn to_vec(self) -> Vec<u32> {
        self.iter().collect()
    }

    /// The bytes.
    #[inline]
    pub fn as_bytes(self) -> &'a [u8] {
        self.0.as_flattened()
    }

    #[inline]
    pub(in crate::sm4) fn split(self, count: usize) -> Option<(Self, Self)> {
        self.0
            .split_at_checked(count)
            .map(|(head, rest)| (Self(head), Self(rest)))
    }

    #[inline]
    pub(in crate::sm4) fn skip(self, count: usize) -> Self {
        Self(self.0.get(count..).unwrap_or_default())
    }

    /// Takes the first `N` words off.
    #[inline]
    pub(super) fn take<const N: usize>(&mut self) -> Option<[u32; N]> {
        let (head, rest) = self.0.split_first_chunk::<N>()?;
        self.0 = rest;
        Some(std::array::from_fn(|at| u32::from_le_bytes(head[at])))
    }
}

impl fmt::Debug for Words<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// Words as a file holds them.
pub(in crate::sm4) fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
