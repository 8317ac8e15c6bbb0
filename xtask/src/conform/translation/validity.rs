//! Every shader gives valid SPIR-V, or is refused by name.

use std::{
    fs,
    path::{Path, PathBuf},
};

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
    check_files(&files, target)
}

/// Translates each file, in whatever format it is.
pub(in crate::conform) fn check_files(files: &[PathBuf], target: Target) -> Result<Tally> {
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

    let mut tally = Tally::default();
    for (path, outcome) in files.iter().zip(outcomes) {
        match outcome {
            Ok(Outcome::Refused(why)) => tally.refused(path.display(), why),
            Ok(Outcome::NoWgsl(why)) => tally.refused(path.display(), format_args!("as WGSL only: {why}")),
            valid => tally.record(path.display(), valid.map(drop)),
        }
    }
    Ok(tally)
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
    tools::validate(&translation, options.target)?;
    agreement::check(&translation).context("reflection disagrees")?;
    match options.target {
        Target::Wgpu => {
            let (module, info) = naga::accept(&translation.spirv_bytes()).context("naga refuses it")?;
            if naga::loads_texels(&module) {
                let restricted = naga::rewrite(&module, &info, ::naga::proc::BoundsCheckPolicy::Restrict)?;
                tools::spirv_val(&restricted, tools::environment(options.target))
                    .context("naga's code under the policy `Restrict`")?;
            }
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
