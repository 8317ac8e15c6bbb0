//! Turns calls of OpenCL's builtin functions into SPIR-V instructions.
//!
//! | To | Call |
//! |---|---|
//! | replace the imported builtins of a module | [`lower`] |
//! | see which imports of a module are builtins | [`list`] |
//! | see what one name becomes | [`explain`] |
//! | write one call from a code generator | [`IncomingCall`] and [`Lowerer`] |
//! | read a mangled name | [`demangle`] |
//!
//! A name and its parameter types select a [`Builtin`] of the one table, whose rule writes the code.
//!
//! ```
//! let explanation = spirv_types::builtins::explain("_Z3maxDv4_jj")?;
//! assert_eq!(explanation.signature.to_string(), "max(uint4, uint)");
//! assert_eq!(explanation.signature.builtin().name(), "u_max");
//! # Ok::<(), spirv_types::builtins::Error>(())
//! ```

mod call;
mod demangle;
mod error;
mod explain;
mod lower;
mod pass;
mod pattern;
mod signature;
mod suffix;
mod table;
mod types;

pub use call::{Argument, Constant, IncomingCall};
pub use demangle::{DemangleError, Demangled, demangle};
pub use error::{Error, Reason};
pub use explain::{Explanation, explain};
pub use lower::Lowerer;
pub use pass::{Import, ImportKind, list, lower};
pub use signature::Signature;
pub use table::{Builtin, Group, InstructionSet};
pub use types::{Addressing, Image, Number, Pointer, Type, Value};
