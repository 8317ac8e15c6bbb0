//! Places and findings as plain structs.

use std::ffi::c_char;

use toolkit::shader_common::{Diagnostic, Location};

use crate::boundary::Strings;

/// Stands for a number that is not there.
pub const SHADERLITH_NONE: u32 = 0xFFFF_FFFF;

/// A place in an input. What is not known is `SHADERLITH_NONE`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct shaderlith_location {
    /// In binary data: bytes from the start.
    pub offset: u32,
    /// In binary code: how many instructions come before it.
    pub instruction: u32,
    /// In text: the line, from 1.
    pub line: u32,
    /// In text: the character in the line, from 1.
    pub column: u32,
}

impl From<Location> for shaderlith_location {
    fn from(location: Location) -> Self {
        let nowhere = Self {
            offset: SHADERLITH_NONE,
            instruction: SHADERLITH_NONE,
            line: SHADERLITH_NONE,
            column: SHADERLITH_NONE,
        };
        match location {
            Location::Byte { offset } => Self { offset, ..nowhere },
            Location::Instruction { offset, index } => Self {
                offset,
                instruction: index,
                ..nowhere
            },
            Location::Text { line, column } => Self {
                line,
                column,
                ..nowhere
            },
            _ => nowhere,
        }
    }
}

/// One finding about an input.
#[repr(C)]
#[derive(Debug)]
pub struct shaderlith_diagnostic {
    /// The stable name of the rule, such as "range-overlap".
    pub code: *const c_char,
    /// What is wrong, for a person.
    pub message: *const c_char,
    /// Where it is.
    pub location: shaderlith_location,
    /// False for a warning.
    pub is_error: bool,
}

pub(crate) fn plain_diagnostics(
    diagnostics: &[Diagnostic],
    strings: &mut Strings,
) -> Vec<shaderlith_diagnostic> {
    let plain = |it: &Diagnostic| shaderlith_diagnostic {
        code: strings.keep(it.code.as_str()),
        message: strings.keep(&it.message),
        location: it.location.into(),
        is_error: it.is_error(),
    };
    diagnostics.iter().map(plain).collect()
}
