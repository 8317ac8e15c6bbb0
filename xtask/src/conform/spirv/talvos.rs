//! Types against what the Talvos emulator prints and computes, apart from its known faults.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use spirv_types::{Id, Reflection, Type, spirv::Decoration};

use super::{read_module, same};
use crate::conform::{Tally, tools};

#[derive(Deserialize)]
struct Row {
    path: String,
    id: u32,
    printed: String,
    size: u64,
    element_count: u64,
    offsets_or_stride: String,
}

pub fn run(corpus: &Path) -> Result<Tally> {
    let (mut tally, mut excepted) = (Tally::default(), 0);
    let rows: Vec<Row> = tools::read_tsv(&corpus.join("spirv/talvos-types.tsv"))?;
    for rows in rows.chunk_by(|a, b| a.path == b.path) {
        let reflection = read_module(&corpus.join("spirv").join(&rows[0].path))?.reflect()?;
        for row in rows {
            let result = compare(&reflection, row).map(|is_excepted| excepted += usize::from(is_excepted));
            tally.record(format_args!("{} %{}", row.path, row.id), result);
        }
    }
    tally.note(format_args!(
        "{excepted} rows differ because Talvos ends a struct at its last member, not its highest"
    ));
    Ok(tally)
}

/// Whether the row shows a fault of Talvos's.
fn compare(reflection: &Reflection, row: &Row) -> Result<bool> {
    let ty = reflection.types().find(Id(row.id)).context("no such type")?;
    same("the printed form", &ty.to_string(), &row.printed)?;
    same(
        "the element count",
        ty.element_count().unwrap_or(1),
        row.element_count,
    )?;
    let mut is_excepted = false;
    let mut number = |what, ours: Option<u64>, theirs: u64| {
        if ours > Some(theirs) && holds_unordered_struct(ty) {
            is_excepted = true;
            return Ok(());
        }
        same(what, ours, Some(theirs))
    };
    for (index, expected) in (0..).zip(row.offsets_or_stride.split(',').filter(|text| !text.is_empty())) {
        let ours = match ty.is_composite() && !ty.is_array() {
            true => ty.element_offset(index),
            // The row has a stride, and an array of one has no second element.
            false => ty.element_offset(1).or(ty.size()),
        };
        number("an offset or stride", ours, expected.parse()?)?;
    }
    number("the size", ty.size(), row.size)?;
    Ok(is_excepted)
}

/// Talvos has no forward pointers, so this ends.
fn holds_unordered_struct(ty: Type<'_>) -> bool {
    !ty.members()
        .map(|member| member.decorations().value(Decoration::Offset))
        .is_sorted()
        || ty.members().any(|member| holds_unordered_struct(member.ty()))
        || (!ty.is_struct() && ty.element_type(0).is_some_and(holds_unordered_struct))
}
