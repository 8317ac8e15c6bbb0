//! Small edits that keep enough of an input's structure to get past its parser.

mod binary;
mod bitcode;
mod json;
mod text;

use fastrand::Rng;

/// Sizes of fields, tables and Direct3D's register files. Faults gather at these, and one either side.
const EDGES: [u32; 16] = [
    1,
    4,
    8,
    16,
    32,
    64,
    128,
    256,
    1024,
    4096,
    1 << 15,
    1 << 16,
    1 << 24,
    1 << 30,
    1 << 31,
    u32::MAX,
];

/// An input of any format, with one edit. Some edits copy from `donor`, which should be of the same kind.
pub fn mutate(input: &[u8], donor: &[u8], random: &mut Rng) -> Vec<u8> {
    match as_text(input) {
        _ if random.u8(..16) == 0 => binary::edit_bytes(input, random),
        Some(text) => json::edit(text, donor, random)
            .unwrap_or_else(|| text::edit(text, as_text(donor).unwrap_or(text), random).into()),
        None => binary::edit(input, donor, random),
    }
}

fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

fn another_number(old: u32, random: &mut Rng) -> u32 {
    match random.u8(..8) {
        0 | 1 => old.wrapping_add_signed(random.i32(-2..=2)),
        2 | 3 => random.u32(..8),
        4 => random.u32(..256),
        5 | 6 => EDGES[random.usize(..EDGES.len())].wrapping_add_signed(random.i32(-1..=1)),
        _ => random.u32(..) >> random.u8(..32),
    }
}

/// Removes, repeats or moves items of a list, or adds some of the donor's.
fn edit_list<T: Clone>(items: &mut Vec<T>, donor: &[T], random: &mut Rng) {
    let (run, place) = (short_run(items.len(), random), random.usize(..=items.len()));
    let added = match random.u8(..8) {
        0 | 1 => return drop(items.drain(run)),
        2 => items.drain(run).collect(),
        3 | 4 => items[run].to_vec(),
        5 => vec![&items[run]; 1 << random.u8(1..9)].concat(),
        _ => donor[short_run(donor.len(), random)].to_vec(),
    };
    let place = place.min(items.len());
    items.splice(place..place, added);
}

fn short_run(length: usize, random: &mut Rng) -> std::ops::Range<usize> {
    let start = random.usize(..length.max(1));
    start
        ..length.min(
            start
                + if random.u8(..4) == 0 {
                    random.usize(2..8)
                } else {
                    1
                },
        )
}
