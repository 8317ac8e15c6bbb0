//! The text form, both ways. `lex`, `number`, `header`, `source` and `sink` serve the 2009 text too.

mod declaration;
pub(crate) mod header;
mod instruction;
pub(crate) mod lex;
pub(crate) mod number;
mod parse;
mod print;
pub(crate) mod sink;
pub(crate) mod source;

pub(crate) use self::{
    declaration::{range, semantic_index},
    instruction::{label, lane_and_offset, register_number, write_mask},
    parse::{immediate, instruction_number},
    print::register_text,
};
