//! The result of every verb but `translate`.

use std::{ffi::c_char, ptr};

use toolkit::{Warned, shader_common::Diagnostic};

use crate::{
    boundary::{Strings, Terminated, array, destroy},
    diagnostic::plain_diagnostics,
    shaderlith_diagnostic,
};

/// Text, JSON or a binary file, with the diagnostics about the input. Free it with `shaderlith_output_free`.
#[derive(Debug)]
pub struct shaderlith_output {
    contents: Terminated,
    diagnostics: Vec<shaderlith_diagnostic>,
    diagnostics_json: Terminated,
    shaders: Vec<Vec<u8>>,
    _strings: Strings,
}

impl shaderlith_output {
    pub(crate) fn new(contents: Terminated, diagnostics: &[Diagnostic]) -> Self {
        let mut strings = Strings::default();
        Self {
            contents,
            diagnostics: plain_diagnostics(diagnostics, &mut strings),
            diagnostics_json: Terminated::json(&diagnostics),
            shaders: Vec::new(),
            _strings: strings,
        }
    }

    pub(crate) fn of(result: Warned<impl Into<Vec<u8>>>) -> Self {
        Self::new(Terminated::new(result.value), &result.warnings)
    }

    pub(crate) fn json(value: &impl serde::Serialize) -> Self {
        Self::new(Terminated::json(value), &[])
    }

    pub(crate) fn with_shaders(self, shaders: Vec<Vec<u8>>) -> Self {
        Self { shaders, ..self }
    }
}

/// The contents, and their `size`. A NUL follows them, which is not counted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_output_bytes(
    output: *const shaderlith_output,
    size: *mut usize,
) -> *const u8 {
    // SAFETY: each pointer is null or live.
    unsafe { array(output.as_ref().map(|it| it.contents.bytes()), size) }
}

/// The contents as a string, for the calls that give text or JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_output_text(output: *const shaderlith_output) -> *const c_char {
    // SAFETY: it is null or a live output.
    unsafe { output.as_ref() }.map_or(ptr::null(), |it| it.contents.as_ptr())
}

/// The findings of `shaderlith_check`, or the warnings of another call, and their `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_output_diagnostics(
    output: *const shaderlith_output,
    count: *mut usize,
) -> *const shaderlith_diagnostic {
    // SAFETY: each pointer is null or live.
    unsafe { array(output.as_ref().map(|it| &it.diagnostics[..]), count) }
}

/// The same as a JSON list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_output_diagnostics_json(
    output: *const shaderlith_output,
) -> *const c_char {
    // SAFETY: it is null or a live output.
    unsafe { output.as_ref() }.map_or(ptr::null(), |it| it.diagnostics_json.as_ptr())
}

/// The bytes of a find of `shaderlith_scan`, counted from 0, and their `size`. Null past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_output_shader(
    output: *const shaderlith_output,
    index: usize,
    size: *mut usize,
) -> *const u8 {
    // SAFETY: each pointer is null or live.
    unsafe {
        array(
            output
                .as_ref()
                .and_then(|it| it.shaders.get(index))
                .map(Vec::as_slice),
            size,
        )
    }
}

/// Frees an output and all that was taken from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_output_free(output: *mut shaderlith_output) {
    // SAFETY: it is null or a live output, which the caller gives up.
    unsafe { destroy(output) }
}
