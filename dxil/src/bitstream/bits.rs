//! Fixed and variable-width numbers, from the lowest bit up.

/// Reads zeros past the end, so that callers need only look at [`Bits::position`] once per record.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    pub position: u64,
}

/// Where a number of more than 64 bits leaves the position: past the end of any input.
pub(super) const OVERFLOWED: u64 = 1 << 62;

/// The bits of nine six-bit chunks that say "more follow".
const MORE: u64 = 0o40_4040_4040_4040_4040;

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8], position: u64) -> Self {
        Self { bytes, position }
    }

    /// At least 57 bits.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let at = usize::try_from(self.position >> 3).unwrap_or(usize::MAX - 8);
        let word = match self.bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
            Some(chunk) => u64::from_le_bytes(*chunk),
            None => tail(self.bytes, at),
        };
        word >> (self.position & 7)
    }

    /// `width` is at most 32.
    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += u64::from(width);
        value
    }

    /// `width` is 2 to 32.
    #[inline(always)]
    pub fn vbr(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let word = self.peek();
        if word & more == 0 {
            self.position += u64::from(width);
            return word & (more - 1);
        }
        if width <= 28 && word >> width & more == 0 {
            self.position += u64::from(2 * width);
            return word & (more - 1) | (word >> width & (more - 1)) << (width - 1);
        }
        let (value, position) = self.long_vbr(width);
        self.position = position;
        value
    }

    /// Takes a copy, so that the caller's position can stay in a register.
    #[inline(never)]
    fn long_vbr(mut self, width: u32) -> (u64, u64) {
        let more = 1 << (width - 1);
        let mut value = 0;
        for shift in (0..64).step_by(width as usize - 1) {
            let chunk = self.fixed(width);
            let payload = chunk & (more - 1);
            if payload << shift >> shift != payload {
                break;
            }
            value |= payload << shift;
            if chunk & more == 0 {
                return (value, self.position);
            }
        }
        (0, OVERFLOWED)
    }

    /// Passes `count` numbers in chunks of six bits, by counting their last chunks nine at a time.
    #[inline]
    pub fn skip_vbr6(&mut self, mut count: u64) {
        while count > 0 {
            let mut last_chunks = !self.peek() & MORE;
            let found = u64::from(last_chunks.count_ones());
            if found < count {
                count -= found;
                self.position += 54;
                continue;
            }
            for _ in 1..count {
                last_chunks &= last_chunks - 1;
            }
            self.position += u64::from(last_chunks.trailing_zeros()) + 1;
            return;
        }
    }

    #[inline]
    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[cold]
fn tail(bytes: &[u8], at: usize) -> u64 {
    let rest = bytes.get(at..).unwrap_or_default();
    rest.iter()
        .rev()
        .fold(0, |word, &byte| word << 8 | u64::from(byte))
}
