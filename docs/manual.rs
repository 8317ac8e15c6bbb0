//! The pages that have Rust examples, as doctests. The suite `manual` runs their commands.
#![cfg(doctest)]

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("builtins.md")]
mod builtins {}

#[doc = include_str!("d3d9.md")]
mod d3d9 {}

#[doc = include_str!("limits.md")]
mod limits {}

#[doc = include_str!("packs.md")]
mod packs {}

#[doc = include_str!("translating.md")]
mod translating {}

#[doc = include_str!("wgpu.md")]
mod wgpu {}
