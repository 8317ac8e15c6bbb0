//! The text of both forms.
//!
//! ```text
//! pixel temps=1
//! in0 place=1 components=2 semantic="TEXCOORD"
//! out0 place=0
//! res0 constant_buffer register=b0 rows=2
//!
//! f0:
//!   flt r0.x, in0.x, res0[0][1].y    ; a comment
//!   if r0.x
//!     mov.sat out0, -|in0.xyxy|
//!   endif
//! ```
//!
//! The stage comes first, then one declaration a line, with the attributes that differ from their defaults.
//! An immediate is one word for all lanes or four, in brackets: a float has a point or an exponent.

mod attributes;
mod dot;
mod parse;
mod print;

pub use dot::Dot;
