//! `inspect` has the values that the corpus records, and agrees with a translation.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};
use shader_common::{Binding, Interface, Varying};
use vsir::Options;

use crate::conform::Tally;

pub(super) fn run(corpus: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for line in fs::read_to_string(corpus.join("d3d9/reflection.jsonl"))?.lines() {
        let mut expected: Map<String, Value> = serde_json::from_str(line)?;
        let file = expected.remove("file").context("a line has no file")?;
        let file = file.as_str().context("a file is no string")?;
        tally.record(
            file,
            judge(&fs::read(corpus.join("d3d9").join(file))?, &expected.into()),
        );
    }
    Ok(tally)
}

fn judge(bytes: &[u8], expected: &Value) -> Result<()> {
    let inspection = toolkit::inspect(bytes)?;
    has_all(&serde_json::to_value(&inspection)?, expected)?;
    if let toolkit::Inspection::D3d9(facts) = inspection {
        agrees(
            &facts.interfaces[0],
            &vsir::translate(bytes, &Options::default())?.interface,
        )?;
    }
    Ok(())
}

/// An object may have more keys than are expected.
fn has_all(found: &Value, expected: &Value) -> Result<()> {
    match (found, expected) {
        (_, Value::Object(keys)) => keys.iter().try_for_each(|(key, value)| {
            let found = found.get(key).context("it is missing");
            found
                .and_then(|found| has_all(found, value))
                .with_context(|| key.clone())
        }),
        (Value::Array(found), Value::Array(items)) if found.len() == items.len() => found
            .iter()
            .zip(items)
            .try_for_each(|(found, item)| has_all(found, item)),
        _ => {
            ensure!(found == expected, "{found} is not {expected}");
            Ok(())
        }
    }
}

/// A translation has all that `inspect` says, and besides it sets, bindings and outputs that fill gaps.
fn agrees(inspected: &Interface, translated: &Interface) -> Result<()> {
    let unplaced = |binding: &Binding| Binding {
        set: None,
        binding: None,
        ..binding.clone()
    };
    let bindings: Vec<Binding> = translated.bindings.iter().map(unplaced).collect();
    ensure!(
        inspected.bindings == bindings,
        "{:?} become {bindings:?}",
        inspected.bindings
    );
    ensure!(
        inspected.sampled_pairs == translated.sampled_pairs,
        "the sampled pairs differ"
    );
    ensure!(
        inspected.inputs == translated.inputs,
        "{:?} become {:?}",
        inspected.inputs,
        translated.inputs
    );

    let lost: Option<&Varying> = inspected
        .outputs
        .iter()
        .find(|output| !translated.outputs.contains(output));
    ensure!(lost.is_none(), "{lost:?} is not among {:?}", translated.outputs);
    Ok(())
}
