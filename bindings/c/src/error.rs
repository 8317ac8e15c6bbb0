//! Why a call failed.

use std::{ffi::c_char, ptr};

use serde_json::json;
use toolkit::shader_common::Location;

use crate::{
    boundary::{Terminated, destroy},
    shaderlith_location,
};

/// Why a call failed, and where in its input. Free it with `shaderlith_error_free`.
#[derive(Debug)]
pub struct shaderlith_error {
    code: Terminated,
    message: Terminated,
    json: Terminated,
    location: Location,
}

impl shaderlith_error {
    fn new(code: &str, cause: &str, location: Location) -> Self {
        Self {
            code: Terminated::new(code),
            message: Terminated::new(format!("{cause}{}", location.suffix())),
            json: Terminated::json(&json!({ "code": code, "message": cause, "location": location })),
            location,
        }
    }

    pub(crate) fn misuse(cause: &str) -> Self {
        Self::new("invalid-argument", cause, Location::Unknown)
    }

    /// Its location is no place in the shader, so it goes into the message.
    pub(crate) fn in_options(error: toolkit::Error) -> Self {
        Self::misuse(&format!("in the options: {error}"))
    }

    pub(crate) fn panicked() -> Self {
        Self::new(
            "internal",
            "a fault in Shaderlith itself: please report it",
            Location::Unknown,
        )
    }
}

impl<E: Into<toolkit::Error>> From<E> for shaderlith_error {
    fn from(error: E) -> Self {
        let error = error.into();
        let subject = if error.is_about_other_input() {
            "in the second input: "
        } else {
            ""
        };
        Self::new(
            error.kind().name(),
            &format!("{subject}{}", error.message()),
            error.location(),
        )
    }
}

/// The cause and the place, for a person. For a null error it is "no error", so it is always safe to print.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_error_message(error: *const shaderlith_error) -> *const c_char {
    // SAFETY: it is null or a live error.
    unsafe { error.as_ref() }.map_or(c"no error".as_ptr(), |error| error.message.as_ptr())
}

/// What sort of failure it is: "unrecognised", "wrong-format", "unreadable", "limit-exceeded", "checksum",
/// "needs-option", "untranslatable", "invalid-argument" or "internal". Later releases may add others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_error_code(error: *const shaderlith_error) -> *const c_char {
    // SAFETY: it is null or a live error.
    unsafe { error.as_ref() }.map_or(ptr::null(), |error| error.code.as_ptr())
}

/// The place in the input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_error_location(error: *const shaderlith_error) -> shaderlith_location {
    // SAFETY: it is null or a live error.
    unsafe { error.as_ref() }
        .map_or(Location::Unknown, |error| error.location)
        .into()
}

/// An object with `code`, `location`, and a `message` that leaves out the place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_error_json(error: *const shaderlith_error) -> *const c_char {
    // SAFETY: it is null or a live error.
    unsafe { error.as_ref() }.map_or(ptr::null(), |error| error.json.as_ptr())
}

/// Frees an error and its strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_error_free(error: *mut shaderlith_error) {
    // SAFETY: it is null or a live error, which the caller gives up.
    unsafe { destroy(error) }
}
