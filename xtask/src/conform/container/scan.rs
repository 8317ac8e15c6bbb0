//! Plants every container and SPIR-V module of the corpus in noise, and scans for them.

use std::path::Path;

use anyhow::{Result, ensure};
use dxcontainer::{Container, scan::scan};

use super::{read, whole::all_containers};
use crate::{conform::Tally, workspace};

const MOST_NOISE: usize = 300;

pub fn run(corpus: &Path) -> Result<Tally> {
    let (mut tally, mut random) = (Tally::default(), fastrand::Rng::with_seed(4));
    let mut paths = all_containers(corpus)?;
    paths.extend(workspace::files(&corpus.join("spirv"), "spv")?);
    for path in paths {
        let file = read(&path)?;
        let shader = Container::parse(&file).map_or(&file[..], |container| container.as_bytes());
        tally.record(path.display(), planted(shader, &mut random));
    }
    Ok(tally)
}

/// The shader is followed by random bytes, by zeros, by itself, and by the end.
fn planted(shader: &[u8], random: &mut fastrand::Rng) -> Result<()> {
    let (mut input, mut expected) = (Vec::new(), Vec::new());
    for gap in [Some(0..=255), Some(0..=255), Some(0..=0), None] {
        if let Some(values) = gap {
            input.extend((0..random.usize(1..MOST_NOISE)).map(|_| random.u8(values.clone())));
        }
        expected.push((input.len(), shader.len()));
        input.extend(shader);
    }
    let found: Vec<_> = scan(&input).map(|find| (find.offset, find.bytes.len())).collect();
    ensure!(found == expected, "found {found:?}, not {expected:?}");
    Ok(())
}
