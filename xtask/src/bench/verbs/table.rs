//! Each verb, as each interface calls it.

use std::{hint::black_box, ptr};

use shaderlith_c as c;
use toolkit::{Language, Translator};

/// Takes a file, and says whether the call succeeded. It drops the result, as a caller must.
pub type Call = Box<dyn FnMut(&[u8]) -> bool>;

pub struct Verb {
    /// What `bindings/js/tests/bench.ts` calls it too.
    pub name: &'static str,
    /// Makes the verb's input from a shader.
    pub input: fn(&[u8]) -> Option<Vec<u8>>,
    pub library: fn() -> Call,
    pub c: fn() -> Call,
    /// The command's arguments before the file.
    pub command: &'static [&'static str],
}

fn itself(shader: &[u8]) -> Option<Vec<u8>> {
    Some(shader.to_vec())
}

fn call<T>(mut work: impl FnMut(&[u8]) -> toolkit::Result<T> + 'static) -> Call {
    Box::new(move |file| black_box(work(file)).is_ok())
}

fn translation(language: Language) -> Call {
    let mut translator = Translator::new(Default::default(), language);
    call(move |file| translator.translate(file))
}

/// The translator lasts until the process ends.
fn c_translation(language: Language) -> Call {
    // SAFETY: the pointers are null, or live for as long as they are used.
    unsafe {
        let translator = c::shaderlith_translator_new_for(language as u32 + 1, ptr::null(), ptr::null_mut());
        Box::new(move |file| {
            let result =
                c::shaderlith_translate(translator, file.as_ptr().cast(), file.len(), ptr::null_mut());
            c::shaderlith_translation_free(black_box(result));
            !result.is_null()
        })
    }
}

/// A function that takes a file, then these parameters, and gives an output.
macro_rules! c_call {
    ($function:ident $(, $parameter:expr)*) => {
        || Box::new(|file| {
            // SAFETY: the pointers are null, or live for as long as they are used.
            unsafe {
                let output = c::$function(file.as_ptr().cast(), file.len(), $($parameter,)* ptr::null_mut());
                c::shaderlith_output_free(black_box(output));
                !output.is_null()
            }
        })
    };
}

/// The first is what the others are compared with.
pub const VERBS: &[Verb] = &[
    Verb {
        name: "translate",
        input: itself,
        library: || translation(Language::Spirv),
        c: || c_translation(Language::Spirv),
        command: &["translate", "-o", "-"],
    },
    Verb {
        name: "wgsl",
        input: itself,
        library: || translation(Language::Wgsl),
        c: || c_translation(Language::Wgsl),
        command: &["translate", "--to", "wgsl", "-o", "-"],
    },
    Verb {
        name: "hlsl",
        input: itself,
        library: || translation(Language::Hlsl),
        c: || c_translation(Language::Hlsl),
        command: &["translate", "--to", "hlsl", "-o", "-"],
    },
    Verb {
        name: "inspect",
        input: itself,
        library: || call(|file| toolkit::json::line(&toolkit::inspect(file)?)),
        c: c_call!(shaderlith_inspect),
        command: &["inspect", "--json"],
    },
    Verb {
        name: "check",
        input: |shader| {
            toolkit::Verdict::new(&toolkit::check(shader, &Default::default()))
                .valid
                .then(|| shader.to_vec())
        },
        library: || call(|file| Ok(toolkit::check(file, &Default::default()))),
        c: c_call!(shaderlith_check, ptr::null(), 0),
        command: &["check"],
    },
    Verb {
        name: "disasm",
        input: itself,
        library: || call(|file| toolkit::disassemble(file, &Default::default())),
        c: c_call!(shaderlith_disassemble, ptr::null()),
        command: &["disasm"],
    },
    Verb {
        name: "asm",
        input: |shader| {
            Some(
                toolkit::disassemble(shader, &Default::default())
                    .ok()?
                    .value
                    .into(),
            )
        },
        library: || call(toolkit::assemble),
        c: c_call!(shaderlith_assemble),
        command: &["asm", "-o", "-"],
    },
    Verb {
        name: "dump",
        input: itself,
        library: || call(toolkit::dump),
        c: c_call!(shaderlith_dump),
        command: &["dump"],
    },
    Verb {
        name: "build",
        input: |shader| Some(toolkit::dump(shader).ok()?.value.into()),
        library: || call(toolkit::build),
        c: c_call!(shaderlith_build),
        command: &["build", "-o", "-"],
    },
    Verb {
        name: "layout",
        input: itself,
        library: || call(|file| toolkit::json::line(&toolkit::layout(file, &Default::default())?)),
        c: c_call!(shaderlith_layout, ptr::null()),
        command: &["layout", "--json"],
    },
    Verb {
        name: "scan",
        input: itself,
        library: || Box::new(|file| toolkit::scan(file, |find| toolkit::json::line(&find).map(drop)).is_ok()),
        c: c_call!(shaderlith_scan),
        command: &["scan", "--json"],
    },
    Verb {
        name: "run",
        // A default job can keep a shader in its loops up to the limit, which says nothing of the verb.
        input: |shader| {
            let runner = toolkit::run::Runner::new(shader, &Default::default()).ok()?;
            let mut options = spirv_run::Options::default();
            options.max_total_steps = 1 << 20;
            let outcome = runner.run(&Default::default(), &options).ok()?.outcome;
            (outcome.errors().count() == 0).then(|| shader.to_vec())
        },
        library: || call(|file| toolkit::json::line(&toolkit::run(file, b"{}")?)),
        c: c_call!(shaderlith_run, ptr::null(), ptr::null()),
        command: &["run", "--json"],
    },
];
