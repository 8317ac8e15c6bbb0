//! What crosses the boundary: pointers on their way in, and results, strings and panics on their way out.

use std::{
    ffi::{CStr, c_char, c_void},
    panic::{AssertUnwindSafe, catch_unwind},
    ptr, slice,
};

use serde::de::DeserializeOwned;

use crate::error::shaderlith_error;

pub(crate) type Result<T> = std::result::Result<T, shaderlith_error>;

/// Runs the body of a call that can fail. A panic becomes an error, since it must not unwind into C.
pub(crate) unsafe fn attempt<T>(
    error: *mut *mut shaderlith_error,
    body: impl FnOnce() -> Result<T>,
) -> Option<T> {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| Err(shaderlith_error::panicked()));

    // SAFETY: the caller's pointer is null or can be written to.
    match (result, unsafe { error.as_mut() }) {
        (Ok(value), _) => Some(value),
        (Err(failure), Some(slot)) => {
            *slot = Box::into_raw(Box::new(failure));
            None
        }
        (Err(_), None) => None,
    }
}

/// The same for a call that makes an object, which the caller then owns.
pub(crate) unsafe fn create<T>(
    error: *mut *mut shaderlith_error,
    body: impl FnOnce() -> Result<T>,
) -> *mut T {
    // SAFETY: the contract is the same.
    let made = unsafe { attempt(error, body) };
    made.map_or(ptr::null_mut(), |object| Box::into_raw(Box::new(object)))
}

pub(crate) unsafe fn destroy<T>(object: *mut T) {
    if !object.is_null() {
        // SAFETY: it came from `create` or `attempt`, and is freed once.
        drop(unsafe { Box::from_raw(object) });
    }
}

/// An empty `std::vector` has a null pointer, so that is an empty input, which each verb refuses in its own words.
pub(crate) unsafe fn input<'a>(bytes: *const c_void, size: usize) -> Result<&'a [u8]> {
    if size == 0 {
        return Ok(&[]);
    }
    if bytes.is_null() {
        return Err(shaderlith_error::misuse("the input is a null pointer"));
    }
    if isize::try_from(size).is_err() {
        return Err(shaderlith_error::misuse(
            "the input's size is larger than any object",
        ));
    }
    // SAFETY: the caller has `size` bytes there for the length of the call.
    Ok(unsafe { slice::from_raw_parts(bytes.cast(), size) })
}

/// An input that a null pointer, with a size of zero, leaves out.
pub(crate) unsafe fn optional_input<'a>(bytes: *const c_void, size: usize) -> Result<Option<&'a [u8]>> {
    // SAFETY: the pointer is passed on under the same contract.
    let file = unsafe { input(bytes, size) }?;
    Ok((!bytes.is_null()).then_some(file))
}

/// The bytes of a string that may be left out.
pub(crate) unsafe fn optional_text<'a>(text: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: the caller's string ends with a NUL, and lasts for the length of the call.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
}

/// Options from JSON, or the defaults for a null pointer.
pub(crate) unsafe fn options<T: DeserializeOwned + Default>(json: *const c_char) -> Result<T> {
    // SAFETY: the contract is the same.
    match unsafe { optional_text(json) } {
        Some(json) => toolkit::json::read(json).map_err(shaderlith_error::in_options),
        None => Ok(T::default()),
    }
}

/// Gives an array's start, and stores its length if the caller has asked for that. `None` is null and 0.
pub(crate) unsafe fn array<T>(items: Option<&[T]>, length: *mut usize) -> *const T {
    // SAFETY: the caller's pointer is null or can be written to.
    if let Some(length) = unsafe { length.as_mut() } {
        *length = items.map_or(0, <[T]>::len);
    }
    items.map_or(ptr::null(), <[T]>::as_ptr)
}

/// Bytes with a NUL after them, so that they are a C string if they are text.
#[derive(Debug)]
pub(crate) struct Terminated(Vec<u8>);

impl Terminated {
    pub(crate) fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        bytes.push(0);
        Self(bytes)
    }

    /// Serialising fails only for maps whose keys are not strings, and no model has one.
    pub(crate) fn json(value: &impl serde::Serialize) -> Self {
        Self::new(serde_json::to_vec(value).unwrap_or_default())
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0[..self.0.len() - 1]
    }

    pub(crate) fn as_ptr(&self) -> *const c_char {
        self.0.as_ptr().cast()
    }
}

/// Owns the strings that plain structs point to. Their addresses stay as they are when it moves.
#[derive(Debug, Default)]
pub(crate) struct Strings(Vec<Terminated>);

impl Strings {
    pub(crate) fn keep(&mut self, text: &str) -> *const c_char {
        let text = Terminated::new(text);
        let pointer = text.as_ptr();
        self.0.push(text);
        pointer
    }

    pub(crate) fn keep_optional(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.keep(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{shaderlith_error_code, shaderlith_error_free};

    #[test]
    fn a_panic_becomes_an_error() {
        let mut error = ptr::null_mut();
        // SAFETY: `error` can be written to, and is freed once.
        unsafe {
            assert!(create::<u8>(&raw mut error, || panic!("a fault of ours")).is_null());
            assert_eq!(CStr::from_ptr(shaderlith_error_code(error)), c"internal");
            shaderlith_error_free(error);
        }
    }
}
