#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod assemble;
pub mod bitstream;
mod check;
mod code;
mod error;
mod ids;
mod instruction;
mod metadata;
mod module;
mod op;
mod part;
mod print;
mod read;
pub mod shader;
mod table;

pub use assemble::{assemble, is_listing};
pub use check::check;
pub use error::{Error, ErrorKind, Result};
pub use ids::{
    BlockId, EdgeList, FunctionId, GlobalId, InstructionId, MetadataId, MetadataList, Name, TypeId, TypeList,
    ValueId, ValueList, WordList,
};
pub use instruction::{
    AtomicOp, Attachment, BinaryOp, Body, CastOp, Edge, Instruction, MathFlags, MemoryAccess, Operation,
    Predicate,
};
pub use metadata::{Metadata, Node};
pub use module::{AddressSpace, Attribute, Function, Global, Module};
pub use op::{Op, OpInfo};
pub use part::is_bitcode;
pub use print::disassemble;
pub use table::{Scope, Type, Value, ValueKind};
