//! The C interface to `shaderlith-toolkit`. `include/shaderlith.h` is generated from this crate, and starts with the
//! rules for pointers, errors, ownership and threads. They are the safety contract of every function here.
//!
//! The npm package is this same library, built for WebAssembly.

#![allow(non_camel_case_types, reason = "the types have their C names")]
#![allow(
    clippy::missing_safety_doc,
    reason = "the contract is stated once, in the header"
)]

mod boundary;
mod diagnostic;
mod error;
mod interface;
mod output;
mod run;
mod translate;
mod verbs;
/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod wasm;

pub use diagnostic::*;
pub use error::*;
pub use interface::*;
pub use output::*;
pub use run::*;
pub use translate::*;
pub use verbs::*;

/// The library's version, such as "0.2.0". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn shaderlith_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
