//! The words of one section.

/// Unlike a `Vec`, it hands out room for a whole instruction after one check, without `unsafe`.
#[derive(Clone, Debug, Default)]
pub(super) struct Buffer {
    room: Vec<u32>,
    length: usize,
}

impl Buffer {
    pub(super) fn clear(&mut self) {
        self.length = 0;
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub(super) fn words(&self) -> &[u32] {
        &self.room[..self.length]
    }

    /// Appends `count` words, each of which the caller must set.
    #[inline(always)]
    pub(super) fn append(&mut self, count: usize) -> &mut [u32] {
        let (start, end) = (self.length, self.length + count);
        self.length = end;
        if end > self.room.len() {
            self.grow();
        }
        &mut self.room[start..end]
    }

    /// Takes the last `count` words off.
    #[inline]
    pub(super) fn give_back(&mut self, count: usize) {
        self.length -= count;
    }

    #[cold]
    fn grow(&mut self) {
        self.room.resize(self.length.next_power_of_two().max(64), 0);
    }
}
