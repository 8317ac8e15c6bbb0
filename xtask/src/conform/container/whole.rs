//! Containers as wholes: checksums, round trips, reflection and checks.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use dxcontainer::{
    CheckOptions, Checksum, ChecksumState, Container, ContainerBuf, Tag,
    dump::{Content, Dump},
    parts::{
        psv::Psv,
        rdef::{Rdef, TypeClass},
    },
    rootsig::RootSignature,
};
use serde::Deserialize;
use shader_common::{Interface, Limits};

use super::{read, same_bytes};
use crate::{
    conform::{Tally, tools::read_tsv},
    workspace,
};

pub fn all_containers(corpus: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = workspace::files(&corpus.join("container/containers"), "bin")?;
    paths.extend(workspace::compiled_dxbc(corpus)?);
    Ok(paths)
}

pub fn checksums(corpus: &Path) -> Result<Tally> {
    #[derive(Deserialize)]
    struct Row {
        part_size: usize,
        checksum: String,
    }
    let mut tally = Tally::default();
    for Row { part_size, checksum } in read_tsv(&corpus.join("container/checksum.tsv"))? {
        let data: Vec<_> = (0..part_size).map(|index| (7 * index + 1) as u8).collect();
        let ours = Container::parse(&ContainerBuf::new().set(Tag::PRIV, data).to_bytes()?)?.stored_checksum();
        tally.record(part_size, agree("checksum", ours.to_string(), &checksum));
    }
    Ok(tally)
}

fn agree(what: &str, ours: String, expected: &str) -> Result<()> {
    ensure!(ours == expected, "the {what} is {ours}, not {expected}");
    Ok(())
}

#[derive(Deserialize)]
struct Described {
    file: String,
    profile: String,
    parts: String,
    checksum: String,
    computed_checksum: String,
    psv_info_size: String,
    rts0_version: String,
}

pub fn containers(corpus: &Path) -> Result<Tally> {
    let (folder, mut tally) = (corpus.join("container"), Tally::default());
    for row in read_tsv::<Described>(&folder.join("expected/containers.tsv"))? {
        tally.record(&row.file, described(&read(&folder.join(&row.file))?, &row));
    }
    Ok(tally)
}

fn described(file: &[u8], row: &Described) -> Result<()> {
    let container = Container::parse(file)?;
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".to_owned());
    // The table has no name for the kind of an fxc library function.
    agree(
        "profile",
        or_dash(container.profile()),
        &row.profile.replace("x_", "lib_"),
    )?;
    agree(
        "list of parts",
        container
            .parts()
            .map(|part| part.tag.to_string())
            .collect::<Vec<_>>()
            .join(","),
        &row.parts,
    )?;
    agree(
        "checksum",
        Checksum::of(container.as_bytes()).to_string(),
        &row.computed_checksum,
    )?;
    let state = row.checksum.replace("ok", "valid").replace("preview-", "");
    agree("checksum's state", container.checksum_state().to_string(), &state)?;
    let info_size =
        Psv::of(&container)?.map(|psv| [24, 36, 48, 52, 56][usize::from(psv.version)].to_string());
    agree("size of PSV0's info", or_dash(info_size), &row.psv_info_size)?;
    let signature = container.part(Tag::RTS0).map(RootSignature::parse).transpose()?;
    agree(
        "root signature's version",
        or_dash(signature.map(|it| it.version.to_string())),
        &row.rts0_version,
    )
}

/// Reads and writes each container; then dumps it, as JSON, and builds it.
pub fn dump(corpus: &Path) -> Result<Tally> {
    let (mut tally, mut counts) = (Tally::default(), BTreeMap::<String, usize>::new());
    for path in all_containers(corpus)? {
        tally.record(
            path.display(),
            round_trips(&read(&path)?, &mut |what| *counts.entry(what).or_default() += 1),
        );
    }
    counts
        .into_iter()
        .for_each(|(what, count)| tally.note(format!("{count} {what}")));
    Ok(tally)
}

fn round_trips(file: &[u8], count: &mut impl FnMut(String)) -> Result<()> {
    let (container, limits) = (Container::parse(file)?, &Limits::DEFAULT);
    let mut owned = ContainerBuf::from(container);
    same_bytes(&owned.to_bytes()?, file)?;

    let dump = Dump::new(&container, limits)?;
    let built = serde_json::from_str::<Dump>(&serde_json::to_string(&dump)?)?.build(limits)?;
    if container.checksum_state() == ChecksumState::Wrong {
        count("built with their wrong checksum put right, and otherwise the same".to_owned());
        same_bytes(&built, &owned.rehash().to_bytes()?)?;
    } else {
        count("built to the same bytes".to_owned());
        same_bytes(&built, file)?;
    }

    // What an edit would give: every part written from its fields.
    let mut from_fields = dump.clone();
    for part in &mut from_fields.parts {
        match (&part.content, part.original.take()) {
            (Content::Bytes(_), _) => count(format!("{} parts kept as bytes", part.tag)),
            (_, Some(_)) => count(format!("{} parts laid out anew if edited", part.tag)),
            _ => count("parts written from their fields to the same bytes".to_owned()),
        }
    }
    let reread = Dump::new(&Container::parse(&from_fields.build(limits)?)?, limits)?;
    ensure!(
        reread == from_fields,
        "the parts that are written from their fields read as other models"
    );
    Ok(())
}

/// Reflects and checks each container, and holds what is found against `RDEF`, which is a second witness.
pub fn reflect(corpus: &Path) -> Result<Tally> {
    let (mut tally, mut findings) = (Tally::default(), BTreeMap::<_, Vec<_>>::new());
    for path in all_containers(corpus)? {
        let file = read(&path)?;
        tally.record(path.display(), reflected(&file));
        for finding in dxcontainer::check(&file, &CheckOptions::default()) {
            let example = format!("{}: {}", path.strip_prefix(corpus)?.display(), finding.message);
            findings
                .entry(format!("{}[{}]", finding.severity, finding.code))
                .or_default()
                .push(example);
        }
    }
    findings
        .into_iter()
        .for_each(|(code, all)| tally.note(format!("{} of {code}, such as {}", all.len(), all[0])));
    Ok(tally)
}

fn reflected(file: &[u8]) -> Result<()> {
    let container = Container::parse(file)?;
    let summary = container.summary(&Limits::DEFAULT)?;
    let is_shader = container.sm4_code().or(container.part(Tag::PSV0)).is_some();
    ensure!(
        !is_shader || summary.interfaces.len() == 1,
        "a shader has one interface"
    );
    let (Some(part), [interface]) = (container.part(Tag::RDEF), &summary.interfaces[..]) else {
        return Ok(());
    };

    let mut stripped = ContainerBuf::from(container);
    stripped.remove(Tag::RDEF);
    let without = Container::parse(&stripped.to_bytes()?)?.interfaces(&Limits::DEFAULT)?;
    let registers = |it: &Interface| -> Vec<_> {
        it.bindings
            .iter()
            .map(|it| (it.register, it.kind, it.count))
            .collect()
    };
    let declared = registers(interface);
    ensure!(
        registers(&without[0]).iter().all(|it| declared.contains(it)),
        "RDEF changes the registers"
    );
    let rdef = Rdef::parse(part)?;
    let is_named = interface.bindings.iter().all(|binding| binding.name.is_some());
    ensure!(is_named || rdef.interface_slots > 0, "a binding has no name");
    sizes(&rdef)
}

/// Wraps each variable in a struct, so that its size is computed, and compares that with fxc's.
fn sizes(rdef: &Rdef) -> Result<()> {
    use dxcontainer::parts::rdef::{Member, Type, TypeIndex};
    let mut wrapped = rdef.clone();
    for variable in wrapped
        .buffers
        .iter_mut()
        .flat_map(|buffer| &mut buffer.variables)
    {
        let is_data = rdef
            .ty(variable.ty)
            .is_some_and(|ty| ty.class != TypeClass::OBJECT && ty.class != TypeClass::INTERFACE_POINTER);
        if is_data {
            let members = vec![Member {
                name: "wrapped".to_owned(),
                offset: 0,
                ty: variable.ty,
            }];
            variable.ty = TypeIndex(wrapped.types.len() as u32);
            wrapped.types.push(Type {
                class: TypeClass::STRUCT,
                members,
                ..Type::default()
            });
        }
    }
    let fields = wrapped.layout(&Limits::DEFAULT)?.concat();
    for [variable, inner] in fields
        .array_windows()
        .filter(|[_, inner]| inner.name == "wrapped")
    {
        ensure!(
            variable.size == inner.size,
            "{} has {} bytes, not {}",
            variable.name,
            variable.size,
            inner.size
        );
    }
    Ok(())
}
