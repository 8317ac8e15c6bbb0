//! DXIL: every corpus file is read, written back, printed and assembled; translated; and run.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use dxcontainer::{Container, Tag, dump::Dump, parts::program::DxilProgram};
use dxil::{Module, bitstream::Tree};
use rayon::prelude::*;
use serde::Deserialize;
use shader_common::Limits;
use vsir::Target;

use super::{
    Suite, Tally,
    lavapipe::Lavapipe,
    runner::{self, Exception},
    tools,
    translation::validity::check_files,
};
use crate::workspace;

pub(super) const SUITES: &[Suite] = &[
    Suite {
        name: "dxil-format",
        run: format,
    },
    Suite {
        name: "dxil-vulkan1.1",
        run: |corpus| check_files(&shaders(corpus)?, Target::Vulkan11),
    },
    Suite {
        name: "dxil-vulkan1.3",
        run: |corpus| check_files(&shaders(corpus)?, Target::Vulkan13),
    },
    Suite {
        name: "dxil-wgpu",
        run: |corpus| check_files(&shaders(corpus)?, Target::Wgpu),
    },
    Suite {
        name: "dxil-execution",
        run: execution,
    },
];

const LIMITS: &Limits = &Limits::DEFAULT;

/// The cases whose recorded values differ from ours.
const EXCEPTIONS: &[Exception] = &[Exception {
    pieces: &["/proton-fork_phase_ds.dxil", "COLOR0"],
    why: "the scene feeds a patch constant in the lanes that the shader's DXBC twin has it in",
}];

fn shaders(corpus: &Path) -> Result<Vec<PathBuf>> {
    workspace::files(&corpus.join("dxil"), "dxil")
}

fn execution(corpus: &Path) -> Result<Tally> {
    let mut files = workspace::files(&corpus.join("dxil"), "jsonl")?;
    files.retain(|file| !file.ends_with("digest.jsonl"));
    runner::run(&files, Target::Vulkan11, Lavapipe::Recent, EXCEPTIONS)
}

/// What LLVM's own reader counts in a file.
#[derive(Debug, Default, Deserialize, PartialEq)]
struct Digest {
    file: String,
    functions: usize,
    blocks: usize,
    opcodes: BTreeMap<String, usize>,
    dx_ops: BTreeMap<u32, usize>,
}

fn format(corpus: &Path) -> Result<Tally> {
    let folder = corpus.join("dxil");

    let digests: Vec<Digest> = tools::read_jsonl(&folder.join("digest.jsonl"))?;
    let results: Vec<_> = digests
        .par_iter()
        .map(|digest| judge(&fs::read(folder.join(&digest.file))?, digest))
        .collect();

    let mut tally = Tally::default();
    for (digest, result) in digests.iter().zip(results) {
        tally.record(&digest.file, result);
    }
    Ok(tally)
}

fn judge(file: &[u8], expected: &Digest) -> Result<()> {
    let container = Container::parse(file)?;
    ensure!(
        Dump::new(&container, LIMITS)?.build(LIMITS)? == file,
        "a dump builds other bytes"
    );
    for part in container.parts().filter(|&part| DxilProgram::is_in(part)) {
        let bitcode = DxilProgram::parse(part)?.bitcode;
        ensure!(
            Tree::parse(part.data, part.offset, LIMITS)?.to_bytes()? == bitcode,
            "{} is written back as other bytes",
            part.tag
        );
        Module::parse(part.data, part.offset, LIMITS)?.variables()?;
    }

    let part = container.part(Tag::DXIL).context("there is no DXIL part")?;
    let findings = dxil::check(part.data, part.offset, LIMITS);
    ensure!(findings.is_empty(), "{}", findings[0]);
    let module = Module::parse(part.data, part.offset, LIMITS)?;
    let text = module.to_text()?;
    let found = digest(&expected.file, &module, &text)?;
    ensure!(found == *expected, "the counts are {found:?}");

    if !text.contains("; debug information") {
        let again = dxil::disassemble(&dxil::assemble(text.as_bytes(), LIMITS)?, 0, LIMITS)?;
        let difference = text
            .lines()
            .zip(again.lines())
            .find(|(before, after)| before != after);
        ensure!(again == text, "the listing assembles to another: {difference:?}");
    }
    Ok(())
}

/// LLVM's opcodes are counted in the listing, which so is checked too.
fn digest(file: &str, module: &Module, text: &str) -> Result<Digest> {
    let mut digest = Digest {
        file: file.to_owned(),
        ..Digest::default()
    };
    for function in module.definitions() {
        let body = module.body(function)?;
        digest.functions += 1;
        digest.blocks += body.block_count();
        for (op, _) in body
            .instructions()
            .iter()
            .filter_map(|it| module.op(&body, &it.operation))
        {
            *digest.dx_ops.entry(op.0).or_default() += 1;
        }
    }
    // The recorded counts leave out the calls whose function has a quoted name. All of those are of this one.
    let quoted = text
        .lines()
        .filter(|line| line.contains(" call ") && line.contains("@\"dx.op."));
    if let Entry::Occupied(mut count) = digest.dx_ops.entry(dxil::Op::CREATE_HANDLE_FOR_LIB.0) {
        *count.get_mut() = count.get().saturating_sub(quoted.count());
        if *count.get() == 0 {
            count.remove();
        }
    }

    for line in text
        .lines()
        .filter_map(|line| line.strip_prefix("  "))
        .filter(|line| !line.starts_with([' ', ']']))
    {
        let code = if line.starts_with('%') {
            line.split_once(" = ").map_or(line, |(_, code)| code)
        } else {
            line
        };
        *digest
            .opcodes
            .entry(code.split(' ').next().unwrap_or_default().to_owned())
            .or_default() += 1;
    }
    Ok(digest)
}
