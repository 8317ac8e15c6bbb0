//! The tables under `container/rootsig`.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use dxcontainer::{
    Container, Part, Tag,
    parts::rdat::{Rdat, SubobjectValue},
    rootsig::{self, Options, RootSignature},
};
use serde::{Deserialize, de::DeserializeOwned};

use super::{hex, read, same_bytes};
use crate::{
    conform::{Tally, tools::read_tsv},
    workspace,
};

/// Runs `case` on each row of a table. It gets the folder that the row's paths start from.
fn each<Row: DeserializeOwned>(
    corpus: &Path,
    table: &str,
    name: fn(&Row) -> String,
    mut case: impl FnMut(&Path, &Row) -> Result<()>,
) -> Result<Tally> {
    let (folder, mut tally) = (corpus.join("container"), Tally::default());
    for row in read_tsv(&folder.join("rootsig").join(table))? {
        tally.record(name(&row), case(&folder, &row));
    }
    Ok(tally)
}

fn compile(path: &Path, version: &str, define: Option<&str>) -> Result<dxcontainer::Result<RootSignature>> {
    let options = Options {
        version: Some(version.parse()?),
        define,
        ..Options::default()
    };
    Ok(rootsig::load(&read(path)?, &options).and_then(rootsig::Loaded::into_valid))
}

pub fn pairs(corpus: &Path) -> Result<Tally> {
    #[derive(Deserialize)]
    struct Row {
        case: String,
        version: String,
    }
    each(
        corpus,
        "pairs.tsv",
        |row: &Row| row.case.clone(),
        |folder, row| {
            let compiled = compile(&folder.join(format!("{}.txt", row.case)), &row.version, None)??;
            let expected = read(&folder.join(format!("{}.rts0", row.case)))?;
            ensure!(
                RootSignature::load(&expected)? == compiled,
                "the binary reads as another model"
            );
            same_bytes(&compiled.to_bytes()?, &expected)
        },
    )
}

pub fn texts(corpus: &Path) -> Result<Tally> {
    #[derive(Deserialize)]
    struct Row {
        file: String,
        version: String,
        expected_rts0_hex: String,
    }
    each(
        corpus,
        "texts.tsv",
        |row: &Row| row.file.clone(),
        |folder, row| {
            let compiled = compile(&folder.join(&row.file), &row.version, None)??;
            ensure!(hex(&compiled.to_bytes()?) == row.expected_rts0_hex, "other bytes");
            Ok(())
        },
    )
}

pub fn written(corpus: &Path) -> Result<Tally> {
    #[derive(Deserialize)]
    struct Row {
        case: String,
        version: String,
        expect: String,
        expected_file: String,
        oracle: String,
    }
    let mut taken = Vec::new();
    let mut tally = each(
        corpus,
        "written.tsv",
        |row: &Row| format!("{} at {}", row.case, row.version),
        |folder, row| {
            for (extension, define) in [("hlsl", Some("RS")), ("txt", None)] {
                let folder = folder.join("rootsig");
                match (
                    compile(
                        &folder.join(format!("{}.{extension}", row.case)),
                        &row.version,
                        define,
                    )?,
                    &*row.expect,
                ) {
                    (compiled, "ok") => same_bytes(
                        &compiled?.to_container()?,
                        &read(&folder.join(&row.expected_file))?,
                    )?,
                    (Err(_), _) => {}
                    (Ok(_), _) if row.oracle == "dxc-only" => taken.push(row.case.clone()),
                    (Ok(_), _) => bail!("the .{extension} file is taken"),
                }
            }
            Ok(())
        },
    )?;
    taken.dedup();
    tally.note(format!(
        "taken, though dxc alone refuses them: {}",
        taken.join(", ")
    ));
    Ok(tally)
}

pub fn binary(corpus: &Path) -> Result<Tally> {
    #[derive(Deserialize)]
    struct Row {
        file: String,
        expect: String,
    }
    each(
        corpus,
        "binary.tsv",
        |row: &Row| row.file.clone(),
        |folder, row| {
            let loaded = rootsig::load(
                &read(&folder.join("rootsig").join(&row.file))?,
                &Options::default(),
            );
            let verdict = loaded.map_or("unreadable", |loaded| {
                loaded.into_valid().map_or("invalid", |_| "ok")
            });
            // DXC refuses this filter, which Direct3D 12 has since gained.
            let is_newer = row.file.ends_with("filter_0x54.bin");
            let expected = if is_newer { "ok" } else { &row.expect };
            ensure!(verdict == expected, "{verdict}, not {expected}");
            Ok(())
        },
    )
}

pub fn bind(corpus: &Path) -> Result<Tally> {
    #[derive(Deserialize)]
    struct Row {
        shader: String,
        change: String,
        expect: String,
        root_signature: String,
    }
    each(
        corpus,
        "bind.tsv",
        |row: &Row| format!("{} with {}", row.shader, row.change),
        |folder, row| {
            let signature = RootSignature::load(row.root_signature.as_bytes())?;
            let found = signature.check_shader(&Container::parse(&read(&folder.join(&row.shader))?)?)?;
            match (found.iter().find(|finding| finding.is_error()), &*row.expect) {
                (Some(error), "ok") => bail!("{error}"),
                (None, "reject") => bail!("taken"),
                _ => Ok(()),
            }
        },
    )
}

pub fn convert(corpus: &Path) -> Result<Tally> {
    #[derive(Deserialize)]
    struct Row {
        from: String,
        to_version: String,
        expected_rts0_hex: String,
    }
    each(
        corpus,
        "convert.tsv",
        |row: &Row| row.from.clone(),
        |folder, row| {
            let converted =
                RootSignature::load(&read(&folder.join(&row.from))?)?.convert(row.to_version.parse()?)?;
            ensure!(
                hex(&converted.to_bytes()?) == row.expected_rts0_hex,
                "other bytes"
            );
            Ok(())
        },
    )
}

/// The `RTS0` data in a file: all of it, its part, or its subobjects.
fn blobs(file: &[u8]) -> Result<Vec<Vec<u8>>> {
    let Ok(container) = Container::parse(file) else {
        return Ok(vec![file.to_vec()]);
    };
    let subobjects = container
        .part(Tag::RDAT)
        .map(Rdat::parse)
        .transpose()?
        .unwrap_or_default()
        .subobjects;
    let embedded = subobjects
        .into_iter()
        .filter_map(|subobject| match subobject.value {
            SubobjectValue::GlobalRootSignature(data) | SubobjectValue::LocalRootSignature(data) => {
                Some(data.0)
            }
            _ => None,
        });
    Ok(embedded
        .chain(container.part(Tag::RTS0).map(|part| part.data.to_vec()))
        .collect())
}

/// Prints every valid binary root signature, both ways, and compiles the text.
pub fn print(corpus: &Path) -> Result<Tally> {
    /// Laid out as no compiler would, which text cannot say.
    const IRREGULAR: [&str; 2] = ["samplers_before_parameters.bin", "trailing_bytes.bin"];
    let (mut tally, mut invalid) = (Tally::default(), 0);
    let mut paths = workspace::files(&corpus.join("container"), "bin")?;
    paths.extend(workspace::files(&corpus.join("container"), "rts0")?);
    for path in paths {
        for data in blobs(&read(&path)?)? {
            let parsed = RootSignature::parse(Part::new(Tag::RTS0, &data)).ok();
            let Some(signature) = parsed.filter(|it| !it.validate().iter().any(|finding| finding.is_error()))
            else {
                invalid += 1;
                continue;
            };
            let is_irregular = IRREGULAR.iter().any(|name| path.ends_with(name));
            if is_irregular {
                let name = path.strip_prefix(corpus)?.display();
                tally.note(format!(
                    "{name} is not laid out as a compiler would: the same model, other bytes"
                ));
            }
            let result = [signature.to_hlsl("RS"), signature.to_string()]
                .into_iter()
                .try_for_each(|text| {
                    ensure!(
                        RootSignature::load(text.as_bytes())? == signature,
                        "{text} compiles to another"
                    );
                    ensure!(
                        is_irregular || signature.to_bytes()? == data,
                        "{text} compiles to other bytes"
                    );
                    Ok(())
                });
            tally.record(path.display(), result);
        }
    }
    tally.note(format_args!("{invalid} left out: they are not valid"));
    Ok(tally)
}
