//! What only JavaScript needs. It can hand over bytes only by copying them into the module's memory.

use std::{
    alloc::{Layout, alloc, dealloc},
    ffi::c_void,
    ptr,
};

use toolkit::{Warned, shader_common::Interface};

use crate::{
    boundary::{create, input},
    shaderlith_error, shaderlith_output, shaderlith_translation,
};

/// Aligned for the words that calls store their lengths and errors in.
fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), align_of::<usize>()).ok()
}

/// Room for `size` bytes, or null.
#[unsafe(no_mangle)]
extern "C" fn shaderlith_allocate(size: usize) -> *mut u8 {
    // SAFETY: the layout is not empty.
    layout(size).map_or(ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn shaderlith_deallocate(room: *mut u8, size: usize) {
    if let Some(layout) = layout(size) {
        // SAFETY: it came from `shaderlith_allocate` with the same size.
        unsafe { dealloc(room, layout) }
    }
}

/// An Interface in a form that is quick to make. JSON costs more than a small translation, so it is made on demand.
#[unsafe(no_mangle)]
unsafe extern "C" fn shaderlith_pack_interface(
    translation: &shaderlith_translation,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    let packed = || bincode::serde::encode_to_vec(&translation.interface, bincode::config::standard());
    // SAFETY: the pointer is null or live.
    unsafe {
        create(error, || {
            Ok(shaderlith_output::of(Warned::from(packed().map_err(misuse)?)))
        })
    }
}

/// The JSON of what [`shaderlith_pack_interface`] gave.
#[unsafe(no_mangle)]
unsafe extern "C" fn shaderlith_unpack_interface(
    bytes: *const c_void,
    size: usize,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        create(error, || {
            let unpacked =
                bincode::serde::decode_from_slice(input(bytes, size)?, bincode::config::standard());
            let (interface, _): (Interface, _) = unpacked.map_err(misuse)?;
            Ok(shaderlith_output::json(&interface))
        })
    }
}

fn misuse(error: impl ToString) -> shaderlith_error {
    shaderlith_error::misuse(&error.to_string())
}
