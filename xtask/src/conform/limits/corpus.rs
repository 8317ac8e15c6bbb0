//! How much of each limit the corpus needs. These are the figures in `docs/limits.md`.

use std::{fs, path::Path};

use anyhow::{Result, ensure};
use shader_common::{Limit, Limits};

use super::{Tally, readers::Reader, readers::Reader::*, refusing_limit};
use crate::workspace;

/// Each default is at least this many times what any file needs.
const HEADROOM: u32 = 8;

const FILES: [(&str, &str, &[Reader]); 9] = [
    (
        "dxbc",
        "dxbc",
        &[
            ContainerCheck,
            ContainerSummary,
            Disassemble,
            Translate,
            TranslateForWgpu,
        ],
    ),
    (
        "container",
        "bin",
        &[ContainerCheck, ContainerSummary, RootSignature],
    ),
    ("container", "hlsl", &[RootSignature]),
    (
        "d3d9/shaders",
        "d3dbc",
        &[D3d9Check, D3d9Dump, Translate, TranslateForWgpu],
    ),
    ("d3d9", "fxb", &[D3d9Check, D3d9Dump]),
    ("spirv", "spv", &[SpirvReflect, SpirvDump, SpirvReport, SpirvRust]),
    ("builtins", "spv", &[SpirvReflect, SpirvDump, SpirvLower]),
    ("tgsi", "tgsi", &[TgsiPrint, Translate, TranslateForWgpu]),
    ("tgsi", "tokens", &[TgsiPrint]),
];

pub(super) fn run(corpus: &Path) -> Result<Tally> {
    let mut needed = Limit::ALL
        .iter()
        .fold(Limits::DEFAULT, |limits, &limit| limits.with(limit, 0));
    let mut neediest = std::collections::HashMap::new();
    for (folder, extension, readers) in FILES {
        for path in workspace::files(&corpus.join(folder), extension)? {
            let bytes = fs::read(&path)?;
            for reader in readers {
                let refusal = |limits: &Limits| refusing_limit(&reader.read(&bytes, limits).err()?);
                while let Some(limit) = refusal(&needed) {
                    ensure!(
                        refusal(&Limits::DEFAULT).is_none(),
                        "{} is past a limit",
                        path.display()
                    );
                    let is_refused = |value| refusal(&Limits::DEFAULT.with(limit, value)).is_some();
                    let least = least_passing(needed.get(limit), Limits::DEFAULT.get(limit), is_refused);
                    needed = needed.with(limit, least);
                    neediest.insert(
                        limit,
                        format!("{}, {reader:?}", path.strip_prefix(corpus)?.display()),
                    );
                }
            }
        }
    }
    let mut tally = Tally::default();
    for &limit in Limit::ALL {
        let Some(file) = neediest.get(&limit) else {
            tally.record(
                limit.name(),
                Err(anyhow::anyhow!("no file is refused even when it is 0")),
            );
            continue;
        };
        let (most, default) = (needed.get(limit), Limits::DEFAULT.get(limit));
        tally.note(format_args!("{}: {most} of {default} ({file})", limit.name()));
        let is_ample = (most <= default / HEADROOM).then_some(());
        tally.record(
            limit.name(),
            is_ample.ok_or_else(|| anyhow::anyhow!("the default leaves too little room")),
        );
    }
    Ok(tally)
}

fn least_passing(mut refused: u32, mut passing: u32, is_refused: impl Fn(u32) -> bool) -> u32 {
    while passing - refused > 1 {
        let middle = refused.midpoint(passing);
        *(if is_refused(middle) {
            &mut refused
        } else {
            &mut passing
        }) = middle;
    }
    passing
}
