//! The peer: libvkd3d-shader, loaded at run time so that nothing else needs it.

use std::{
    ffi::{c_char, c_int, c_uint, c_void},
    ptr::{null, null_mut},
};

use anyhow::{Context, Result};
use libloading::Library;

#[repr(C)]
struct Code {
    code: *const c_void,
    size: usize,
}

/// `struct vkd3d_shader_compile_info`.
#[repr(C)]
struct CompileInfo {
    structure_type: c_uint,
    next: *const c_void,
    source: Code,
    source_type: c_uint,
    target_type: c_uint,
    options: *const [c_uint; 2],
    option_count: c_uint,
    log_level: c_uint,
    source_name: *const c_char,
}

const SOURCE_DXBC: c_uint = 1;
const TARGET_SPIRV: c_uint = 1;
const STRIP_DEBUG: [c_uint; 2] = [1, 1];

pub(super) struct Vkd3d {
    compile: unsafe extern "C" fn(*const CompileInfo, *mut Code, *mut *mut c_char) -> c_int,
    free: unsafe extern "C" fn(*mut Code),
    _library: Library,
}

impl Vkd3d {
    pub(super) fn load() -> Result<Self> {
        // SAFETY: the signatures are those of vkd3d_shader.h, and the library outlives the pointers.
        // No other thread runs yet to read the environment.
        unsafe {
            std::env::set_var("VKD3D_SHADER_DEBUG", "none");
            let library = Library::new("libvkd3d-shader.so.1").context("install libvkd3d-dev")?;
            let compile = *library.get(b"vkd3d_shader_compile")?;
            Ok(Self {
                compile,
                free: *library.get(b"vkd3d_shader_free_shader_code")?,
                _library: library,
            })
        }
    }

    /// How many words the module has; `None` if the shader is refused.
    pub(super) fn translate(&self, bytes: &[u8], strip: bool) -> Option<usize> {
        let info = CompileInfo {
            structure_type: 0,
            next: null(),
            source: Code {
                code: bytes.as_ptr().cast(),
                size: bytes.len(),
            },
            source_type: SOURCE_DXBC,
            target_type: TARGET_SPIRV,
            options: &STRIP_DEBUG,
            option_count: strip.into(),
            log_level: 0,
            source_name: null(),
        };
        let mut module = Code {
            code: null(),
            size: 0,
        };
        // SAFETY: every pointer is live for the call, and the module is freed once, after a success.
        unsafe {
            ((self.compile)(&info, &mut module, null_mut()) >= 0).then(|| {
                let words = module.size / 4;
                (self.free)(&mut module);
                words
            })
        }
    }
}
