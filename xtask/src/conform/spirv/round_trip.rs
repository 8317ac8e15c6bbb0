//! Every module comes back the same from each of its forms, and `check` agrees with spirv-val.

use std::{path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use spirv_types::{
    Dump, Module, Reflection, Rule,
    layout::{Problem, Report, Vectors, Violation},
};

use super::{read_module, same};
use crate::{
    conform::{Tally, tools},
    workspace,
};

pub fn run(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    let folder = tempfile::tempdir()?;
    for path in workspace::files(&corpus.join("spirv/modules"), "spv")? {
        tally.record(path.display(), round_trip(&path, folder.path()));
    }
    Ok(tally)
}

fn round_trip(path: &Path, folder: &Path) -> Result<()> {
    let bytes = std::fs::read(path)?;
    let module = Module::parse(&bytes)?;
    ensure!(module.to_bytes() == bytes, "writing changes the bytes");
    let dump: Dump = serde_json::from_str(&serde_json::to_string(&module.dump()?)?)?;
    ensure!(dump.build()?.to_bytes() == bytes, "the dump builds other bytes");
    let text = module.disassemble()?;
    ensure!(
        Module::assemble(&text)?.words() == module.words(),
        "the text assembles to other words"
    );

    let (source, output) = (folder.join("in.spvasm"), folder.join("out.spv"));
    std::fs::write(&source, text)?;
    let mut assembler = Command::new("spirv-as");
    let ran = assembler
        .arg("--preserve-numeric-ids")
        .arg(&source)
        .arg("-o")
        .arg(&output)
        .output();
    let ran = ran.context("cannot start spirv-as (conda-forge's spirv-tools)")?;
    ensure!(
        ran.status.success(),
        "spirv-as: {}",
        String::from_utf8_lossy(&ran.stderr).trim()
    );
    let theirs = read_module(&output)?;
    let difference = theirs
        .instructions()
        .zip(module.instructions())
        .find(|(theirs, ours)| theirs != ours);
    same("spirv-as's first other instruction", difference, None)?;
    same("spirv-as's length", theirs.words().len(), module.words().len())
}

#[derive(Deserialize)]
struct Listed {
    path: String,
    vulkan_valid: String,
}

pub fn check(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for listed in tools::read_tsv::<Listed>(&corpus.join("spirv/MANIFEST.tsv"))? {
        tally.record(
            &listed.path,
            check_one(&corpus.join("spirv").join(&listed.path), &listed.vulkan_valid),
        );
    }
    Ok(tally)
}

fn check_one(path: &Path, vulkan_valid: &str) -> Result<()> {
    let module = read_module(path)?;
    let found = module.check();
    same(
        "the first error",
        found.iter().find(|found| found.is_error()),
        None,
    )?;
    let needs_scalar = found
        .iter()
        .find(|found| found.message.contains("calarBlockLayout"));
    let needs_std430 = found
        .iter()
        .any(|found| found.message.contains("uniformBufferStandardLayout"));
    match vulkan_valid {
        // Vulkan keeps members out of a matrix's last padding, which spirv-val does not check.
        "yes" if uses_only_matrix_padding(&module.reflect()?) => {}
        "yes" => same("the need of scalar layout", needs_scalar, None)?,
        "scalar" => ensure!(
            needs_scalar.is_some() || needs_std430,
            "its layout needs a feature"
        ),
        _ => {}
    }
    Report::new(&module.reflect()?.blocks(), None)?;
    Ok(())
}

fn uses_only_matrix_padding(reflection: &Reflection) -> bool {
    let blocks = reflection.blocks();
    let violations: Vec<_> = blocks
        .iter()
        .flat_map(|block| {
            block
                .ty()
                .violations(Rule::Std430, Vectors::Relaxed)
                .unwrap_or_default()
        })
        .collect();
    let follows_matrix = |found: &Violation<'_>| {
        let before = found.parent.member(found.member.index().wrapping_sub(1));
        matches!(found.problem, Problem::InPadding { .. })
            && before.is_some_and(|before| before.ty().is_matrix())
    };
    !violations.is_empty() && violations.iter().all(follows_matrix)
}
