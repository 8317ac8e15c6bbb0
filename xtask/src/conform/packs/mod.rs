//! One pack of every shader that translates, for every target, reads back equal.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use vsir::{
    Options, Target, Translation, Translator,
    pack::{Key, Pack},
};

use super::{Suite, Tally};
use crate::workspace;

pub(super) const SUITES: &[Suite] = &[Suite { name: "packs", run }];

struct Packed {
    name: String,
    key: Key,
    translation: Translation,
}

fn run(corpus: &Path) -> Result<Tally> {
    let (mut tally, mut all) = (Tally::default(), Vec::new());
    for (files, extension) in [
        (workspace::compiled_dxbc(corpus)?, "dxbc"),
        (workspace::files(&corpus.join("d3d9/shaders"), "d3dbc")?, "d3dbc"),
        (workspace::compiled_tgsi(corpus)?, "tgsi"),
    ] {
        let before = all.len();
        for path in files {
            all.extend(translations(path.strip_prefix(corpus)?, &fs::read(&path)?));
        }
        ensure!(all.len() > before, "no .{extension} file translates");
        tally.note(format_args!(
            "{} translations of .{extension} files",
            all.len() - before
        ));
    }

    let mut pack = Pack::new();
    for Packed {
        name,
        key,
        translation,
    } in &all
    {
        pack.insert(name, Some(*key), translation);
    }
    let file = pack.to_bytes();
    let opened = Pack::open(&file)?;
    ensure!(opened.len() == all.len(), "{} entries come back", opened.len());
    all.iter()
        .for_each(|packed| tally.record(&packed.name, comes_back(packed, &opened)));

    let module_bytes: usize = all
        .iter()
        .map(|packed| size_of_val(&packed.translation.spirv[..]))
        .sum();
    tally.note(format_args!(
        "the pack has {} bytes, of which {module_bytes} are SPIR-V",
        file.len()
    ));
    Ok(tally)
}

/// Whether a refusal is right is for the translation suites to judge.
fn translations(path: &Path, source: &[u8]) -> Vec<Packed> {
    let for_target = |&target: &Target| {
        let mut translator = Translator::new(Options {
            ignore_checksum: true,
            ..Options::new(target)
        });
        Some(Packed {
            name: format!("{target}/{}", path.display()),
            key: Key::new(source, translator.options()),
            translation: translator.translate(source).ok()?,
        })
    };
    Target::ALL.iter().filter_map(for_target).collect()
}

fn comes_back(packed: &Packed, pack: &Pack<'_>) -> Result<()> {
    for (way, entry) in [("name", pack.get(&packed.name)), ("key", pack.find(packed.key))] {
        let found = entry
            .with_context(|| format!("its {way} finds nothing"))?
            .translation()?;
        ensure!(found == packed.translation, "its {way} finds another translation");
    }
    Ok(())
}
