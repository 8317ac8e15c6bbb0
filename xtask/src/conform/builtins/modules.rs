//! What the pass and `explain` write, judged by spirv-val.

use std::{collections::BTreeSet, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use spirv_types::{
    Module,
    builtins::{self, Builtin, Error, ImportKind, Reason},
    spirv::{ImageOperands, Op},
};

use crate::{
    conform::{Tally, tools},
    workspace,
};

pub fn calls(corpus: &Path) -> Result<Tally> {
    let paths = workspace::files(&corpus.join("builtins/calls"), "spv")?;
    let results: Vec<_> = paths.par_iter().map(|path| lower_file(path).map(drop)).collect();
    let mut tally = Tally::default();
    paths
        .iter()
        .zip(results)
        .for_each(|(path, result)| tally.record(path.display(), result));
    Ok(tally)
}

/// Lowers a module whose imports are all builtins, and checks the result.
pub fn lower_file(path: &Path) -> Result<Module<'static>> {
    let lowered = lower_and_validate(&Module::parse(&std::fs::read(path)?)?)?;
    let left: Vec<_> = builtins::list(&lowered)?
        .into_iter()
        .map(|import| import.symbol)
        .collect();
    ensure!(left.is_empty(), "these imports are left: {left:?}");
    Ok(lowered)
}

fn lower_and_validate(module: &Module<'_>) -> Result<Module<'static>> {
    let lowered = builtins::lower(module)?;
    ensure!(
        builtins::list(&lowered)?
            .iter()
            .all(|it| matches!(it.kind, ImportKind::Foreign)),
        "a builtin is left"
    );
    ensure!(
        builtins::lower(&lowered)?.words() == lowered.words(),
        "a second run changes the module"
    );
    validate(&lowered)?;
    Ok(lowered)
}

/// spirv-val rejects a write to a mip level in any form, so it sees such a write without its level.
fn validate(module: &Module<'_>) -> Result<()> {
    let lod = ImageOperands::LOD.bits();
    let mut words = module.words()[..5].to_vec();
    for instruction in module.instructions() {
        let operands = match (instruction.op(), instruction.operands) {
            (Some(Op::ImageWrite), &[image, place, texel, mask, _]) if mask & lod != 0 => {
                &[image, place, texel, mask & !lod]
            }
            (_, operands) => operands,
        };
        words.push((operands.len() as u32 + 1) << 16 | u32::from(instruction.opcode));
        words.extend(operands);
    }
    tools::spirv_val(&words, &format!("spv{}", module.version()))
}

/// What the corpus lacks: an example of each name in the table, and the inputs of the crate's own tests.
pub fn names(_corpus: &Path) -> Result<Tally> {
    // The corpus has every conversion, and they are two in five of the names.
    let spellings = Builtin::all()
        .iter()
        .map(Builtin::spelling)
        .filter(|name| !name.starts_with("convert_"));
    let explained: Vec<_> = Vec::from_iter(BTreeSet::from_iter(spellings))
        .into_par_iter()
        .map(|name| match builtins::explain(name) {
            Err(Error::Call {
                reason: Reason::UnknownTypes | Reason::NoInstruction,
                ..
            }) => (name, None),
            result => (
                name,
                Some(result.map_err(Into::into).and_then(|it| validate(&it.module))),
            ),
        })
        .collect();
    let mut tally = Tally::default();
    let without = explained.iter().filter(|(_, result)| result.is_none()).count();
    tally.note(format_args!(
        "{without} names have no example: only a mangled name gives their types, or SPIR-V lacks them"
    ));
    for (name, result) in explained {
        result.into_iter().for_each(|result| tally.record(name, result));
    }
    for path in workspace::files(
        &workspace::root().join("spirv-types/tests/inputs/builtins"),
        "spvasm",
    )? {
        tally.record(
            path.display(),
            assemble(&path).and_then(|module| lower_and_validate(&module).map(drop)),
        );
    }
    Ok(tally)
}

fn assemble(path: &Path) -> Result<Module<'static>> {
    let text = std::fs::read_to_string(path)?;
    let version = text
        .lines()
        .find_map(|line| line.strip_prefix("; Version: "))
        .context("no `; Version:` line")?;
    let output = Command::new("spirv-as")
        .args(["--target-env", &format!("spv{version}"), "-o", "-"])
        .arg(path)
        .output();
    let output = output.context("cannot start spirv-as (conda-forge's spirv-tools)")?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(Module::parse(&output.stdout)?)
}
