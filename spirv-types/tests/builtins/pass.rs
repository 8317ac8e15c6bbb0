//! What the pass promises of any module.

use shader_common::Limits;
use spirv_types::{
    ByteOrder, Module, Version,
    builtins::{self, Error},
    spirv::{Capability, Op},
};

use crate::{all, declares, inputs, lowered, only, source};

fn lower_edited(name: &str, from: &str, to: &str) -> Result<Module<'static>, Error> {
    assert!(source(name).contains(from));
    builtins::lower(&Module::assemble(&source(name).replace(from, to)).unwrap())
}

#[test]
fn a_second_run_changes_nothing() {
    for (name, module) in inputs() {
        let once = builtins::lower(&module).unwrap();
        assert_ne!(once.words(), module.words(), "{name}");
        assert_eq!(builtins::lower(&once).unwrap().words(), once.words(), "{name}");
    }
}

#[test]
fn the_byte_order_is_kept() {
    let module = Module::assemble(&source("interfaces"))
        .unwrap()
        .with_byte_order(ByteOrder::Big);
    let swapped = builtins::lower(&Module::parse(&module.to_bytes()).unwrap()).unwrap();
    assert_eq!(swapped, lowered("interfaces").with_byte_order(ByteOrder::Big));
}

#[test]
fn a_programs_own_imports_stay() {
    let left = builtins::list(&lowered("own_imports")).unwrap();
    let left: Vec<_> = left
        .iter()
        .map(|import| (import.symbol.as_str(), import.calls))
        .collect();
    assert_eq!(left, [("_Z3sini", 1), ("_Z3maxP4Pair", 1), ("abs", 1)]);
}

#[test]
fn only_what_is_needed_is_asked_of_the_device() {
    assert!(!declares(&lowered("addressing32"), Capability::Int64));
    assert_eq!(lowered("old_version").version(), Version::new(1, 3));
    assert_eq!(lowered("no_instruction").version(), Version::new(1, 2));
}

#[test]
fn a_value_is_copied_for_an_instruction_that_the_grammar_lacks() {
    assert!(all(&lowered("no_instruction"), Op::CopyObject).is_empty());
    let module = lower_edited(
        "no_instruction",
        "%exit = OpLabel",
        "%exit = OpLabel\n!0x0002fff0 !1",
    )
    .unwrap();
    let green = only(&module, Op::CompositeExtract)[1];
    assert!(
        all(&module, Op::CopyObject)
            .iter()
            .any(|copy| copy[1..] == [1, green])
    );
}

#[test]
fn a_refusal_names_the_builtin_and_the_cause() {
    let global_id = "_Z13get_global_idj";
    for (from, to, expected) in [
        (
            global_id,
            "__spirv_NoSuchOp",
            "`__spirv_NoSuchOp`: the name is reserved",
        ),
        (
            global_id,
            "_Z3sinf",
            "`_Z3sinf`: an argument is uint where float is needed (at byte",
        ),
        (
            global_id,
            "_Z3minjj",
            "`_Z3minjj`: the call has the wrong number of arguments",
        ),
        (
            "Physical64",
            "Logical",
            "`_Z13get_global_idj`: the module is no OpenCL kernel",
        ),
        (
            "Kernel %main",
            "Kernel %id",
            "`_Z13get_global_idj`: it is used other than by a call",
        ),
    ] {
        let message = lower_edited("reported_global_id", from, to)
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(&format!("cannot lower {expected}")),
            "{message}"
        );
    }
}

#[test]
fn the_output_is_bounded() {
    let limits = Limits {
        output_bytes: 100,
        ..Limits::DEFAULT
    };
    let words = Module::assemble(&source("byte_pointers"))
        .unwrap()
        .words()
        .to_vec();
    let module = Module::from_words_with_limits(&words, &limits).unwrap();
    assert!(
        builtins::lower(&module)
            .unwrap_err()
            .to_string()
            .contains("`output_bytes`")
    );
}
