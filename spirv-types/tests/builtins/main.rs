//! OpenCL builtins: names, single calls, and the pass over the modules in `inputs/builtins`.

mod generator;
mod mutations;
mod names;
mod pass;
mod reported;
mod snapshots;

use std::path::{Path, PathBuf};

use spirv_types::{
    Module, builtins,
    spirv::{Capability, Op},
};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/builtins")
}

fn source(name: &str) -> String {
    std::fs::read_to_string(folder().join(name).with_extension("spvasm")).unwrap()
}

/// Each input, by name.
fn inputs() -> Vec<(String, Module<'static>)> {
    let stem = |path: PathBuf| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let mut names: Vec<_> = folder()
        .read_dir()
        .unwrap()
        .map(|entry| stem(entry.unwrap().path()))
        .collect();
    names.sort();
    names
        .into_iter()
        .map(|name| (name.clone(), Module::assemble(&source(&name)).unwrap()))
        .collect()
}

fn lowered(name: &str) -> Module<'static> {
    builtins::lower(&Module::assemble(&source(name)).unwrap()).unwrap()
}

/// The operands of each instruction with this opcode.
fn all<'a>(module: &'a Module<'_>, op: Op) -> Vec<&'a [u32]> {
    module
        .instructions()
        .filter(|it| it.op() == Some(op))
        .map(|it| it.operands)
        .collect()
}

/// The operands of the one instruction with this opcode.
fn only<'a>(module: &'a Module<'_>, op: Op) -> &'a [u32] {
    let found = all(module, op);
    assert_eq!(found.len(), 1, "{op:?}");
    found[0]
}

fn constant(module: &Module<'_>, id: u32) -> u32 {
    all(module, Op::Constant)
        .into_iter()
        .find(|operands| operands[1] == id)
        .unwrap()[2]
}

/// The id that has this name.
fn named(module: &Module<'_>, name: &str) -> u32 {
    let mut names = module.instructions().filter(|it| it.op() == Some(Op::Name));
    names.find(|it| it.string(1).unwrap().0 == name).unwrap().operands[0]
}

fn declares(module: &Module<'_>, capability: Capability) -> bool {
    all(module, Op::Capability).contains(&&[capability as u32][..])
}
