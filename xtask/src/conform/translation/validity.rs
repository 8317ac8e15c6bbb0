//! Every shader gives valid SPIR-V, or is refused by name.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use vsir::{ErrorKind, Options, Target, WgslError, ir::Program};

use super::agreement;
use crate::{
    conform::{Tally, tools},
    naga, workspace,
};

#[derive(Clone, Copy)]
pub(super) enum Source {
    Dxbc,
    /// The shaders that compilers made.
    Tgsi,
}

enum Outcome {
    Valid,
    /// Valid for wgpu, but not as WGSL.
    NoWgsl(String),
    Refused(String),
}

pub(super) fn run(corpus: &Path, source: Source, target: Target) -> Result<Tally> {
    let files = match source {
        Source::Dxbc => workspace::compiled_dxbc(corpus)?,
        Source::Tgsi => workspace::compiled_tgsi(corpus)?,
    };
    let options = Options {
        ignore_checksum: true,
        ..Options::new(target)
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(naga::STACK_BYTES)
        .build()?;
    let outcomes: Vec<_> = pool.install(|| {
        files
            .par_iter()
            .map(|path| judge(&fs::read(path)?, &options))
            .collect()
    });

    let (mut tally, mut valid, mut reasons) = (Tally::default(), 0, BTreeMap::<String, usize>::new());
    for (path, outcome) in files.iter().zip(outcomes) {
        valid += usize::from(matches!(outcome, Ok(Outcome::Valid | Outcome::NoWgsl(_))));
        match &outcome {
            Ok(Outcome::Refused(why)) => {
                *reasons
                    .entry(format!("refused: {}", without_numbers(why)))
                    .or_default() += 1
            }
            Ok(Outcome::NoWgsl(why)) => {
                *reasons
                    .entry(format!("no WGSL: {}", without_numbers(why)))
                    .or_default() += 1
            }
            _ => {}
        }
        tally.record(path.display(), outcome.map(drop));
    }
    tally.note(format_args!("{valid} of {} give valid SPIR-V", files.len()));
    reasons
        .into_iter()
        .for_each(|(reason, count)| tally.note(format_args!("{count:>4} {reason}")));
    Ok(tally)
}

/// Makes one reason of those that differ only in a register's number.
fn without_numbers(reason: &str) -> String {
    let is_register = |word: &str| {
        word.starts_with(['b', 't', 's', 'u', '[']) && word.contains(|c: char| c.is_ascii_digit())
    };
    reason
        .split(' ')
        .map(|word| if is_register(word) { "#" } else { word })
        .collect::<Vec<_>>()
        .join(" ")
}

fn judge(bytes: &[u8], options: &Options) -> Result<Outcome> {
    let translation = match vsir::translate(bytes, options) {
        Ok(translation) => translation,
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::Unsupported(_) | ErrorKind::NotOnTarget { .. } | ErrorKind::NeedsOption { .. }
            ) =>
        {
            return Ok(Outcome::Refused(error.kind().to_string()));
        }
        Err(error) => return Err(error.into()),
    };
    tools::spirv_val(&translation.spirv, tools::environment(options.target))?;
    agreement::check(&translation).context("reflection disagrees")?;
    match options.target {
        Target::Wgpu => {
            naga::accept(&translation.spirv_bytes()).context("naga refuses it")?;
            match translation.to_wgsl() {
                Err(WgslError::Inexpressible(why)) => return Ok(Outcome::NoWgsl(why)),
                text => naga::read_wgsl(&text?).context("naga cannot read the WGSL")?,
            }
        }
        Target::Vulkan11 => {
            let text = vsir::lift(bytes, options)?.to_string();
            ensure!(
                text.parse::<Program>()?.to_string() == text,
                "the VSIR text does not parse back"
            );
        }
        _ => {}
    }
    Ok(Outcome::Valid)
}
