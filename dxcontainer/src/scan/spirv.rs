//! Where a SPIR-V module ends. Its header does not say, so the instructions are walked until one
//! could not stand where it does.

pub(super) const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
/// Opcodes are handed out from below; the highest is near 6,500.
const OPCODE_CEILING: u16 = 1 << 13;

const OP_SOURCE_CONTINUED: u16 = 2;
const OP_SOURCE: u16 = 3;
const OP_SOURCE_EXTENSION: u16 = 4;
const OP_LINE: u16 = 8;
const OP_EXTENSION: u16 = 10;
const OP_EXT_INST: u16 = 12;
const OP_MEMORY_MODEL: u16 = 14;
const OP_ENTRY_POINT: u16 = 15;
const OP_CAPABILITY: u16 = 17;
const OP_FUNCTION: u16 = 54;
const OP_FUNCTION_END: u16 = 56;
const OP_NO_LINE: u16 = 317;
const OP_MODULE_PROCESSED: u16 = 330;
const OP_GRAPH_ENTRY_POINT: u16 = 4182;
const OP_GRAPH: u16 = 4183;
const OP_GRAPH_END: u16 = 4186;
const OP_EXT_INST_WITH_FORWARD_REFS: u16 = 4433;
const OP_SAMPLER_IMAGE_ADDRESSING_MODE: u16 = 5397;

#[derive(Clone, Copy, Debug)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    fn word(self, words: &[[u8; 4]], index: usize) -> Option<u32> {
        let &bytes = words.get(index)?;
        Some(match self {
            Self::Little => u32::from_le_bytes(bytes),
            Self::Big => u32::from_be_bytes(bytes),
        })
    }
}

/// Whether the word after the magic is a version 1.x.
pub(super) fn has_version(header: &[u8], order: ByteOrder) -> bool {
    order
        .word(header.as_chunks().0, 1)
        .is_some_and(|version| version & !0x0f00 == 0x0001_0000)
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Preamble,
    InFunction,
    AfterFunction,
}

/// The size in bytes of the module that `room` starts with, unless it is broken or cut short.
pub(super) fn module_size(room: &[u8], order: ByteOrder) -> Option<usize> {
    let words = room.as_chunks().0;
    let (bound, schema) = (order.word(words, 3)?, order.word(words, 4)?);
    let (mut at, mut place) = (HEADER_WORDS, Place::Preamble);
    let (mut has_memory_model, mut has_entry_point) = (false, false);
    while let Some(first) = order.word(words, at) {
        let (opcode, length) = (first as u16, (first >> 16) as usize);
        if length == 0 || length > words.len() - at || opcode >= OPCODE_CEILING {
            break;
        }
        let starts_with_id = || {
            length > 1
                && order
                    .word(words, at + 1)
                    .is_some_and(|id| (1..bound).contains(&id))
        };
        place = match (place, opcode) {
            (Place::InFunction, OP_FUNCTION_END | OP_GRAPH_END) if length == 1 => Place::AfterFunction,
            (Place::InFunction, OP_FUNCTION) => break,
            (Place::InFunction, _) => place,
            (_, OP_FUNCTION | OP_GRAPH) if starts_with_id() => Place::InFunction,
            (_, OP_NO_LINE) if length == 1 => place,
            (_, OP_LINE | OP_EXT_INST | OP_EXT_INST_WITH_FORWARD_REFS | OP_GRAPH_ENTRY_POINT)
                if starts_with_id() =>
            {
                place
            }
            (Place::Preamble, _) if starts_with_literal(opcode) || starts_with_id() => {
                has_memory_model |= opcode == OP_MEMORY_MODEL;
                has_entry_point |= opcode == OP_ENTRY_POINT;
                place
            }
            _ => break,
        };
        at += length;
    }
    // Only a module that is there to be linked has no function.
    let is_whole = place == Place::AfterFunction || place == Place::Preamble && !has_entry_point;
    (is_whole && has_memory_model && schema == 0).then_some(4 * at)
}

/// Every other instruction outside a function has an id as its first operand.
fn starts_with_literal(opcode: u16) -> bool {
    matches!(
        opcode,
        OP_SOURCE_CONTINUED
            | OP_SOURCE
            | OP_SOURCE_EXTENSION
            | OP_EXTENSION
            | OP_MEMORY_MODEL
            | OP_ENTRY_POINT
            | OP_CAPABILITY
            | OP_MODULE_PROCESSED
            | OP_SAMPLER_IMAGE_ADDRESSING_MODE
    )
}
