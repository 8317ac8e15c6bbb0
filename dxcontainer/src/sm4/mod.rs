//! Shader model 4.0 to 5.1 code.
//!
//! [`Program`] is a borrowed view of a code part, which decodes without allocating:
//!
//! ```
//! use dxcontainer::sm4::{Opcode, OperandKind, Program};
//!
//! // ps_4_0: mov o0.xyzw, l(0)
//! let words: [u32; 7] = [0x40, 7, 0x0500_0036, 0x0010_20f2, 0, 0x4001, 0];
//! let bytes = words.map(u32::to_le_bytes);
//! for instruction in Program::parse(bytes.as_flattened(), 0)?.instructions() {
//!     let instruction = instruction?;
//!     assert_eq!(instruction.opcode()?, Opcode::Mov);
//!     assert_eq!(instruction.operands().read()?.kind(), OperandKind::Output);
//! }
//! # Ok::<(), dxcontainer::sm4::DecodeError>(())
//! ```
//!
//! [`model`] owns the code and writes it again. [`disassemble`] and [`assemble()`] go to text and back, and
//! keep every word of the code:
//!
//! ```
//! use dxcontainer::{Container, sm4};
//!
//! let file = sm4::assemble("ps_5_0\ndcl_output o0.xyzw\nmov o0.xyzw, l(1.0, 0.5, 0, 1.0)\nret")?;
//! let listing = sm4::disassemble(&Container::parse(&file)?, &sm4::PrintOptions::default())?;
//! assert!(listing.contains("mov o0.xyzw, l(1.000000,0.500000,0,1.000000)"));
//! assert_eq!(sm4::assemble(&listing)?, file);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod check;
mod declaration;
mod decode;
mod error;
mod features;
mod message;
pub mod model;
mod opcode;
mod print;
mod register;
mod spelling;
mod token;
mod values;
mod varyings;

pub use assemble::{AssembleError, AssembleErrorKind, Assembly, assemble, implied_elements, is_listing};
pub use check::{check, check_code};
pub use declaration::{Declaration, RegisterRange, SystemValue};
pub use decode::{
    DeclarationView, Instruction, Instructions, MAX_INDEX_DEPTH, Operand, Operands, Program, Words,
};
pub use error::{DecodeError, DecodeErrorKind};
pub use opcode::{Form, Opcode, ValueType};
pub use print::{DisassembleError, PrintOptions, disassemble, disassemble_code};
pub use register::{Components, Modifier, OperandKind};
pub use shader_common::{Mask, Swizzle};
pub use token::{Controls, Extensions, ResourceShape, Test, Version};
pub use values::{
    CustomDataClass, GlobalFlags, InfoType, InputPrimitive, InterpolationMode, MinPrecision, OutputTopology,
    ProgramType, ResourceDimension, ReturnType, SamplerMode, SyncFlags, SystemName, TessDomain,
    TessOutputPrimitive, TessPartitioning, UavFlags,
};
