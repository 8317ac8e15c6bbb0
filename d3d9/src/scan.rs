//! Finds shaders inside any file.

use crate::{Shader, Version};

/// A shader inside a larger file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Find<'a> {
    /// Where it starts.
    pub offset: usize,
    /// Its bytes, from the version to the end token.
    pub bytes: &'a [u8],
    /// Its type and model.
    pub version: Version,
}

/// After this many good tokens, a candidate is a shader that was cut short. The search goes on where it broke,
/// so that no byte is walked more than this often.
const CONVINCING_TOKENS: usize = 32;

/// Every shader in `input`, at any byte offset: a version, well-formed tokens of which one at least is no
/// declaration, and the end token.
pub fn scan(input: &[u8]) -> impl Iterator<Item = Find<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            let offset = start + find_version(input.get(start..)?)?;
            start = offset + 1;
            let Ok(shader) = Shader::new(&input[offset..]) else {
                continue;
            };
            match measure(shader) {
                Ok(size) => {
                    start = offset + size;
                    return Some(Find {
                        offset,
                        bytes: &input[offset..start],
                        version: shader.version(),
                    });
                }
                Err(skip) => start += skip,
            }
        }
    })
}

/// The first place that could hold a version token: any minor number, a major one, and a stage's mark.
fn find_version(input: &[u8]) -> Option<usize> {
    const STRIDE: usize = 128;
    let fits = |major: u8, mark: u8, top: u8| (major.wrapping_sub(1) < 3) & (mark >= 0xfe) & (top == 0xff);

    // With no branch inside a stride, the compiler tests many places at once.
    let mut start = 0;
    while let Some(stride) = input[start..].first_chunk::<{ STRIDE + 3 }>() {
        if (0..STRIDE).fold(false, |any, at| {
            any | fits(stride[at + 1], stride[at + 2], stride[at + 3])
        }) {
            break;
        }
        start += STRIDE;
    }
    let found = input[start..]
        .windows(4)
        .position(|word| fits(word[1], word[2], word[3]))?;
    Some(start + found)
}

/// The shader's size, or else how many bytes need not be searched.
fn measure(shader: Shader<'_>) -> Result<usize, usize> {
    let mut tokens = shader.tokens();
    let mut good_tokens = 0;
    let mut has_code = false;
    loop {
        let read = shader.bytes().len() - tokens.rest().len();
        let skip = if good_tokens < CONVINCING_TOKENS {
            0
        } else {
            read - 1
        };
        let token = match tokens.next() {
            None if has_code => return Ok(read + 4),
            Some(Ok(token)) => token,
            None | Some(Err(_)) => return Err(skip),
        };
        if token.comment().is_none() {
            let instruction = token.decode().map_err(|_| skip)?;
            let opcode = instruction.opcode;
            let has_operands = instruction.destination.is_some() || !instruction.sources.is_empty();
            // Every operand token has its top bit set, and no opcode token has.
            let mut marks = token.words().map(|word| word >> 31 != 0);
            let is_marked =
                marks.next() == Some(false) && (opcode.is_declaration() || marks.all(|mark| mark));
            if !is_marked {
                return Err(skip);
            }
            // Zeros would pass for `nop`.
            has_code |= has_operands && !opcode.is_declaration();
        }
        good_tokens += 1;
    }
}
