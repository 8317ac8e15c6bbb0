//! The header that a `DXIL`, `ILDB` or `STAT` part has before its bitcode.

use crate::{ErrorKind, Result, bitstream::MAGIC, shader::ShaderModel};

/// Where `DXIL` stands in a part. The bitcode's offset counts from here.
const TAG_OFFSET: usize = 8;

/// Whether `data` starts as a DXIL part or as bare bitcode does.
pub fn is_bitcode(data: &[u8]) -> bool {
    data.starts_with(&MAGIC)
        || data
            .get(TAG_OFFSET..)
            .is_some_and(|rest| rest.starts_with(b"DXIL"))
}

/// The bitcode in `data`, and its offset in a file where `data` is at `offset`.
pub(crate) fn bitcode(data: &[u8], offset: usize) -> Result<(&[u8], u32)> {
    let in_file = |at: usize| u32::try_from(offset.saturating_add(at)).unwrap_or(u32::MAX);
    if !is_bitcode(data) {
        return Err(ErrorKind::NotBitcode.at_byte(in_file(0)));
    }
    if data.starts_with(&MAGIC) {
        return Ok((data, in_file(0)));
    }

    let word = |at: usize| Some(u32::from_le_bytes(*data.get(at..)?.first_chunk()?) as usize);
    let found = word(16).zip(word(20)).and_then(|(start, size)| {
        let start = start.checked_add(TAG_OFFSET)?;
        Some((data.get(start..)?.get(..size)?, in_file(start)))
    });
    found.ok_or_else(|| ErrorKind::Truncated.at_byte(in_file(16)))
}

/// A part's data: the header, and then this bitcode.
pub(crate) fn wrap(bitcode: &[u8], model: ShaderModel) -> Vec<u8> {
    const HEADER_BYTES: usize = 24;
    let dxil_version = 1 << 8 | model.minor & 0xff;
    let words = ((HEADER_BYTES + bitcode.len()) / 4) as u32;
    let header = [
        model.to_word(),
        words,
        u32::from_le_bytes(*b"DXIL"),
        dxil_version,
        (HEADER_BYTES - TAG_OFFSET) as u32,
        bitcode.len() as u32,
    ];
    [header.map(u32::to_le_bytes).as_flattened(), bitcode].concat()
}
