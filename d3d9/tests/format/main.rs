//! The crate as a user calls it.

mod damage;
mod effect;
mod preshader;
mod samples;
mod shader;
mod snapshots;
mod text;

use d3d9::{Assembly, Limits};

const LIMITS: Limits = Limits::DEFAULT;

#[track_caller]
fn assemble(text: &str) -> Vec<u8> {
    Assembly::parse(text.as_bytes(), &LIMITS).unwrap().into_bytes()
}

fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
