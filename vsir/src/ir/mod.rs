//! VSIR, the form in which source formats meet.
//!
//! A program works on untyped registers of four 32-bit lanes. Each [`Op`] has one meaning, edge cases
//! included; a front end maps its dialect onto these, and nothing later asks where a program came from.
//!
//! There are two forms. A [`Program`] is structured: markers such as `if` and `endloop` nest.
//! [`flatten`](crate::pass::flatten()) turns it into a [`BlockProgram`], which the back end takes.
//! Both print as text, and the structured text parses back.
//!
//! ```
//! use shader_common::{ScalarType, Stage};
//! use vsir::ir::{Builder, Op, Operand, Place, Varying};
//!
//! let mut builder = Builder::new(Stage::Pixel);
//! let colour = builder.output(Varying::new(Place::Location(0), ScalarType::F32, 4));
//! builder.emit(Op::FAdd, &[Operand::output(colour), Operand::f32(0.25), Operand::f32(0.5)]);
//! let program = builder.finish();
//!
//! assert!(program.to_string().contains("fadd out0, (0.25), (0.5)"));
//! assert_eq!(program.to_string().parse::<vsir::ir::Program>()?.operands, program.operands);
//! let translation = vsir::compile(program, &vsir::Options::default())?;
//! assert_eq!(translation.interface.outputs[0].location, Some(0));
//! # Ok::<(), vsir::Error>(())
//! ```

mod blocks;
mod builder;
mod declarations;
mod ids;
mod op;
mod operand;
mod program;
mod register_names;
mod row_names;
mod text;
mod verify;

pub use blocks::{Block, BlockName, BlockProgram, BlockRole, Case, Merge, Terminator};
pub use builder::Builder;
pub use declarations::{
    AccelerationStructure, Array, Buffer, Capture, ConstantBuffer, Declarations, Denormals, DepthBound,
    Domain, DriverValue, Heap, Image, Modes, Numbering, Place, Primitive, Quads, RAY_QUERIES, Resource,
    ResourceKind, Sampler, SharedMemory, Spacing, Topology, Varying, Winding, Word,
};
pub use ids::{
    ArrayId, BlockId, DriverId, FunctionId, InputId, OperandId, OutputId, ResourceId, SharedId, Span, TempId,
};
pub use op::*;
pub use operand::{Index, Modifiers, Operand, Register, TempLane};
pub use program::{Flags, Instruction, Program};
pub use register_names::RegisterNames;
pub use row_names::RowNames;
pub use shader_common::{Mask, Swizzle};
pub use text::Dot;
pub use verify::{verify, verify_blocks};
