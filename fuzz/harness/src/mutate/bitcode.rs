//! Edits of the records in DXIL's bitcode. An edit of its bytes seldom leaves a stream that can be read.

use dxil::bitstream::{Block, Item, Record, Tree};
use fastrand::Rng;

use super::{another_number, edit_list};
use crate::exercise::LIMITS;

/// The blocks that hold constants, a function's code and metadata.
const CONSTANTS: u32 = 11;
const FUNCTION: u32 = 12;
const METADATA: u32 = 15;

/// Takes a part's data, and gives bare bitcode, which may stand in its place.
pub(super) fn edit(part: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut tree = Tree::parse(part, 0, LIMITS).ok()?;
    let wanted = random.choice([
        Some(CONSTANTS),
        Some(FUNCTION),
        Some(FUNCTION),
        Some(METADATA),
        None,
    ])?;
    let items = &mut some_block(tree.blocks.first_mut()?, wanted, random)?.items;
    let donor = items.clone();
    match (random.u8(..8), random.choice(items.iter_mut())?) {
        (0..6, Item::Record(record)) => edit_record(record, &donor, random),
        _ => edit_list(items, &donor, random),
    }
    tree.to_bytes().ok()
}

/// The block itself or one inside it, with the id that is wanted.
fn some_block<'a>(block: &'a mut Block, wanted: Option<u32>, random: &mut Rng) -> Option<&'a mut Block> {
    if wanted.map_or_else(|| random.bool(), |id| id == block.id) {
        return Some(block);
    }
    let found: Vec<_> = (block.items.iter_mut())
        .filter_map(|item| match item {
            Item::Block(inner) => some_block(inner, wanted, random),
            _ => None,
        })
        .collect();
    random.choice(found)
}

/// Likely values are those that other records of the block have in the same place.
fn edit_record(record: &mut Record, block: &[Item], random: &mut Rng) {
    let other = match random.choice(block) {
        Some(Item::Record(other)) => other.clone(),
        _ => record.clone(),
    };
    let at = random.usize(..record.operands.len().max(1));
    match (random.u8(..16), record.operands.get_mut(at)) {
        (0..8, Some(operand)) => *operand = another_number(*operand as u32, random).into(),
        (8, Some(operand)) => *operand = random.u64(..) >> random.u8(..32),
        (9..13, Some(operand)) => *operand = other.operands.get(at).copied().unwrap_or_default(),
        (13, _) => record.code = other.code,
        _ => edit_list(&mut record.operands, &other.operands, random),
    }
}
