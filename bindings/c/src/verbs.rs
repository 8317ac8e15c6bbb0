//! The calls that take a file and give a `shaderlith_output`.

use std::{
    collections::BTreeMap,
    convert::Infallible,
    ffi::{c_char, c_void},
    io,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use toolkit::{
    CheckOptions, Packaging, Verdict, Warned,
    dxcontainer::rootsig::{self, Define, Includes, RootSignature, Version},
    spirv_types::Rule,
};

use crate::{
    boundary::{Result, Terminated, create, input, optional_input, options},
    shaderlith_error, shaderlith_output,
};

/// Runs a verb on the caller's bytes.
pub(crate) unsafe fn verb(
    bytes: *const c_void,
    size: usize,
    error: *mut *mut shaderlith_error,
    body: impl FnOnce(&[u8]) -> Result<shaderlith_output>,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe { create(error, || body(input(bytes, size)?)) }
}

pub(crate) fn valid_root_signature(file: &[u8]) -> toolkit::Result<RootSignature> {
    Ok(toolkit::root_signature(file, &Default::default())?.into_valid()?)
}

/// What a file is, as the JSON of `shaderlith inspect --json`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_inspect(
    bytes: *const c_void,
    size: usize,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(bytes, size, error, |file| {
            Ok(shaderlith_output::json(&toolkit::inspect(file)?))
        })
    }
}

/// Everything that is wrong with a file: as the output's diagnostics, and as the JSON of `shaderlith check --json`.
/// A bad file is no failure of the call. With a `root_signature` that is not null, each shader must be covered by it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_check(
    bytes: *const c_void,
    size: usize,
    root_signature: *const c_void,
    root_signature_size: usize,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(bytes, size, error, |file| {
            let given = optional_input(root_signature, root_signature_size)?;
            let signature = given.map(valid_root_signature).transpose()?;

            let options = CheckOptions {
                root_signature: signature.as_ref(),
                ..Default::default()
            };
            let findings = toolkit::check(file, &options);
            Ok(shaderlith_output::new(
                Terminated::json(&Verdict::new(&findings)),
                &findings,
            ))
        })
    }
}

/// A file as text. `options_json` is null, or has any of `as` ("source", "vsir", "blocks" or "dot"), `hex_floats`,
/// `names`, and the options of a `translation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_disassemble(
    bytes: *const c_void,
    size: usize,
    options_json: *const c_char,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(bytes, size, error, |file| {
            Ok(shaderlith_output::of(toolkit::disassemble(
                file,
                &options(options_json)?,
            )?))
        })
    }
}

/// The binary form of assembly text in any format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_assemble(
    text: *const c_char,
    size: usize,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(text.cast(), size, error, |text| {
            Ok(shaderlith_output::of(toolkit::assemble(text)?))
        })
    }
}

/// A copy of `shader` whose code is that of the text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_assemble_into(
    text: *const c_char,
    size: usize,
    shader: *const c_void,
    shader_size: usize,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(text.cast(), size, error, |text| {
            Ok(shaderlith_output::of(toolkit::assemble_into(
                text,
                input(shader, shader_size)?,
            )?))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RootSignatureOptions {
    version: Option<Version>,
    define: Option<String>,
    raw: bool,
    macros: BTreeMap<String, String>,
    includes: BTreeMap<PathBuf, String>,
}

/// A root signature as a container, from text or from another binary form. `options_json` is null, or has any of
/// `version` ("1.0", "1.1" or "1.2"), `define` (the macro that holds it), `raw` (the `RTS0` data alone), `macros`
/// (values by name, as `-D` gives them) and `includes` (texts by path: the library opens no file).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_compile_root_signature(
    bytes: *const c_void,
    size: usize,
    options_json: *const c_char,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(bytes, size, error, |file| {
            compile_root_signature(file, &options(options_json)?)
        })
    }
}

fn compile_root_signature(file: &[u8], given: &RootSignatureOptions) -> Result<shaderlith_output> {
    let define = |(name, value): (&String, &String)| Define {
        name: name.clone(),
        value: value.clone(),
    };
    let predefined: Vec<_> = given.macros.iter().map(define).collect();
    let read = |path: &Path| match given.includes.get(path) {
        Some(text) => Ok(text.clone().into_bytes()),
        None => Err(io::ErrorKind::NotFound.into()),
    };
    let options = rootsig::Options {
        version: given.version,
        define: given.define.as_deref(),
        predefined: &predefined,
        includes: Includes {
            read: Some(&read),
            ..Includes::default()
        },
        ..Default::default()
    };

    let loaded = toolkit::root_signature(file, &options)?;
    let warnings = loaded.diagnostics.clone();

    let packaging = if given.raw {
        Packaging::Raw
    } else {
        Packaging::Container
    };
    let value = toolkit::write_root_signature(&loaded.into_valid()?, given.version, packaging)?;
    Ok(shaderlith_output::of(Warned { value, warnings }))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LayoutOptions {
    rule: Option<Rule>,
    block: Option<String>,
}

/// The layouts of a shader's buffers, as the JSON of `shaderlith layout --json`. `options_json` is null, or has
/// any of `rule` and `block`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_layout(
    bytes: *const c_void,
    size: usize,
    options_json: *const c_char,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(bytes, size, error, |file| {
            let given: LayoutOptions = options(options_json)?;
            let options = toolkit::LayoutOptions {
                rule: given.rule,
                block: given.block.as_deref(),
                ..Default::default()
            };
            Ok(shaderlith_output::json(&toolkit::layout(file, &options)?))
        })
    }
}

/// The shaders inside any bytes, as a JSON list of what `shaderlith scan --json` prints.
/// `shaderlith_output_shader` gives each one's bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_scan(
    bytes: *const c_void,
    size: usize,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe { verb(bytes, size, error, |file| Ok(scan(file))) }
}

fn scan(file: &[u8]) -> shaderlith_output {
    let mut finds = Vec::new();
    let mut shaders = Vec::new();

    // Neither reading from memory nor keeping a find can fail.
    let _ = toolkit::scan(file, |find| {
        finds.push(serde_json::json!(find));
        shaders.push(find.bytes.to_vec());
        Ok::<_, Infallible>(())
    });
    shaderlith_output::json(&finds).with_shaders(shaders)
}

/// A file's whole model as JSON that `shaderlith_build` takes back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_dump(
    bytes: *const c_void,
    size: usize,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(bytes, size, error, |file| {
            Ok(shaderlith_output::of(toolkit::dump(file)?))
        })
    }
}

/// The file that a dump describes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_build(
    json: *const c_char,
    size: usize,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(json.cast(), size, error, |dump| {
            Ok(shaderlith_output::of(Warned::from(toolkit::build(dump)?)))
        })
    }
}

/// What changed between two shaders, as the JSON of `shaderlith diff --json`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderlith_diff(
    before: *const c_void,
    before_size: usize,
    after: *const c_void,
    after_size: usize,
    error: *mut *mut shaderlith_error,
) -> *mut shaderlith_output {
    // SAFETY: each pointer is null or live.
    unsafe {
        verb(before, before_size, error, |before| {
            Ok(shaderlith_output::json(&toolkit::diff::diff(
                before,
                input(after, after_size)?,
            )?))
        })
    }
}
