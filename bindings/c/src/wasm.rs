//! JavaScript can hand over bytes only by copying them into the module's memory.

use std::{
    alloc::{Layout, alloc, dealloc},
    ptr,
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
