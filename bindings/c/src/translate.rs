//! Translators and their results.

use std::{
    ffi::{c_char, c_void},
    ptr,
    sync::OnceLock,
};

use toolkit::{Code, Language, Translator, shader_common::Interface, vsir::Options};

use crate::{
    boundary::{Result, Terminated, array, attempt, create, destroy, input, optional_input, options},
    interface::PlainInterface,
    shaderlith_error, shaderlith_interface, shaderlith_language,
};

/// Translates many shaders with one set of options, and keeps its buffers between them. Use one for each thread.
/// Free it with `shaderlith_translator_free`.
#[derive(Debug)]
pub struct shaderlith_translator(Translator);

/// Code and its Interface. It does not depend on its translator. Free it with `shaderlith_translation_free`.
#[derive(Debug)]
pub struct shaderlith_translation {
    spirv: Option<Vec<u32>>,
    text: Option<Terminated>,
    pub(crate) interface: Interface,
    // Each form of the Interface is made when it is first asked for.
    plain: OnceLock<Box<PlainInterface>>,
    json: OnceLock<Terminated>,
}

/// A translator to SPIR-V. `options_json` is what the command's `--options` takes, or null for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translator_new(
    options_json: *const c_char,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_translator {
    // SAFETY: the pointers are passed on under the same contract.
    unsafe { shaderlith_translator_new_for(Language::Spirv as u32 + 1, options_json, error) }
}

/// A translator to any language. WGSL implies the target `wgpu`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translator_new_for(
    language: shaderlith_language,
    options_json: *const c_char,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_translator {
    // SAFETY: each pointer is null or live.
    unsafe {
        create(error, || {
            let language = Language::ALL.get((language as usize).wrapping_sub(1));
            let language = language.ok_or_else(|| shaderlith_error::misuse("there is no such language"))?;
            Ok(shaderlith_translator(Translator::new(
                options(options_json)?,
                *language,
            )))
        })
    }
}

unsafe fn live<'a>(translator: *mut shaderlith_translator) -> Result<&'a mut Translator> {
    // SAFETY: it is null or a live translator that no other thread is using.
    let translator = unsafe { translator.as_mut() }.map(|it| &mut it.0);
    translator.ok_or_else(|| shaderlith_error::misuse("the translator is a null pointer"))
}

/// Changes an option that is read from a file. Null, with a size of 0, unsets it.
unsafe fn set_option(
    translator: *mut shaderlith_translator,
    bytes: *const c_void,
    size: usize,
    error: *mut *mut shaderlith_error,
    set: impl FnOnce(&mut Options, Option<&[u8]>) -> toolkit::Result<()>,
) -> bool {
    // SAFETY: each pointer is null or live.
    unsafe {
        attempt(error, || {
            let file = optional_input(bytes, size)?;
            Ok(set(live(translator)?.options_mut(), file)?)
        })
        .is_some()
    }
}

/// Numbers the bindings of later translations through a root signature: text, a container or `RTS0` data.
/// Null, with a size of 0, takes it away. False on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translator_set_root_signature(
    translator: *mut shaderlith_translator,
    bytes: *const c_void,
    size: usize,
    error: *mut *mut shaderlith_error,
) -> bool {
    let set = |options: &mut Options, file: Option<&[u8]>| {
        options.root_signature = file.map(crate::verbs::valid_root_signature).transpose()?;
        Ok(())
    };
    // SAFETY: the pointers are passed on under the same contract.
    unsafe { set_option(translator, bytes, size, error, set) }
}

/// Matches the outputs of later translations to the inputs of a shader, or of its Interface as JSON.
/// Null, with a size of 0, takes it away. False on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translator_set_next_stage(
    translator: *mut shaderlith_translator,
    bytes: *const c_void,
    size: usize,
    error: *mut *mut shaderlith_error,
) -> bool {
    let set = |options: &mut Options, file: Option<&[u8]>| {
        options.next_stage = file.map(|it| toolkit::stage_interface(it, options)).transpose()?;
        Ok(())
    };
    // SAFETY: the pointers are passed on under the same contract.
    unsafe { set_option(translator, bytes, size, error, set) }
}

/// Matches the inputs of later pixel shaders to the outputs of a mesh shader, or of its Interface as JSON.
/// Null, with a size of 0, takes it away. False on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translator_set_previous_stage(
    translator: *mut shaderlith_translator,
    bytes: *const c_void,
    size: usize,
    error: *mut *mut shaderlith_error,
) -> bool {
    let set = |options: &mut Options, file: Option<&[u8]>| {
        options.previous_stage = file.map(|it| toolkit::stage_interface(it, options)).transpose()?;
        Ok(())
    };
    // SAFETY: the pointers are passed on under the same contract.
    unsafe { set_option(translator, bytes, size, error, set) }
}

/// Frees a translator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translator_free(translator: *mut shaderlith_translator) {
    // SAFETY: it is null or a live translator, which the caller gives up.
    unsafe { destroy(translator) }
}

/// Translates one shader, whose format is recognised from its bytes. They need no alignment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translate(
    translator: *mut shaderlith_translator,
    bytes: *const c_void,
    size: usize,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_translation {
    // SAFETY: each pointer is null or live.
    unsafe {
        create(error, || {
            Ok(live(translator)?.translate(input(bytes, size)?)?.into())
        })
    }
}

impl From<toolkit::Translation> for shaderlith_translation {
    fn from(translation: toolkit::Translation) -> Self {
        let (spirv, text) = match translation.code {
            Code::Spirv(words) => (Some(words), None),
            Code::Text(text) => (None, Some(Terminated::new(text))),
        };
        Self {
            spirv,
            text,
            interface: translation.interface,
            plain: OnceLock::new(),
            json: OnceLock::new(),
        }
    }
}

/// The module, and the number of its `words`. Null if the language is not SPIR-V.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translation_spirv(
    translation: *const shaderlith_translation,
    words: *mut usize,
) -> *const u32 {
    // SAFETY: each pointer is null or live.
    unsafe { array(translation.as_ref().and_then(|it| it.spirv.as_deref()), words) }
}

/// The source text, and its `length` without the final NUL. Null if the language is SPIR-V.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translation_text(
    translation: *const shaderlith_translation,
    length: *mut usize,
) -> *const c_char {
    // SAFETY: each pointer is null or live.
    unsafe {
        array(
            translation
                .as_ref()
                .and_then(|it| it.text.as_ref())
                .map(Terminated::bytes),
            length,
        )
        .cast()
    }
}

/// The Interface as plain structs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translation_interface(
    translation: *const shaderlith_translation,
) -> *const shaderlith_interface {
    // SAFETY: it is null or a live translation.
    let Some(it) = (unsafe { translation.as_ref() }) else {
        return ptr::null();
    };
    &raw const it
        .plain
        .get_or_init(|| Box::new(PlainInterface::new(&it.interface)))
        .root
}

/// The Interface as the JSON that the command's `--interface` writes, on one line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translation_interface_json(
    translation: *const shaderlith_translation,
) -> *const c_char {
    // SAFETY: it is null or a live translation.
    let Some(it) = (unsafe { translation.as_ref() }) else {
        return ptr::null();
    };
    it.json.get_or_init(|| Terminated::json(&it.interface)).as_ptr()
}

/// Frees a translation and all that was taken from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_translation_free(translation: *mut shaderlith_translation) {
    // SAFETY: it is null or a live translation, which the caller gives up.
    unsafe { destroy(translation) }
}
