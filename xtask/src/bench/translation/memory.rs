//! What a warm translator allocates.

use std::{fs, path::Path};

use anyhow::Result;
use vsir::{Options, Translator};

use crate::workspace;

pub(super) fn run(corpus: &Path) -> Result<()> {
    let shaders = workspace::compiled_dxbc(corpus)?
        .iter()
        .map(fs::read)
        .collect::<Result<Vec<_>, _>>()?;
    let mut translator = None;
    let cold = allocation_counter::measure(|| {
        let translator = translator.insert(Translator::new(Options::default()));
        shaders.iter().for_each(|bytes| drop(translator.translate(bytes)));
    });
    let (mut translator, mut returned, mut others) = (translator.expect("it was just made"), 0, 0);
    for bytes in &shaders {
        // A refusal leaves names behind, whose freeing would be counted against the next shader.
        drop(translator.translate(bytes));
        let mut result = None;
        let warm = allocation_counter::measure(|| result = translator.translate(bytes).ok());
        if result.is_some() {
            returned += warm.count_current;
            others += warm.count_total as i64 - warm.count_current;
        }
    }
    println!(
        "peak over {} shaders: {:.1} MiB",
        shaders.len(),
        cold.bytes_max as f64 / f64::from(1 << 20)
    );
    println!("a second pass makes {returned} allocations that it returns, and {others} others");
    Ok(())
}
