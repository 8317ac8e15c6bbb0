//! From a case's number to its input.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use fastrand::Rng;
use harness::Format;

use crate::workspace;

/// Folders of the corpus, and the extension of the files to take from each. All are drawn from equally often.
type Sources = &'static [(&'static str, &'static str)];

const SHADERS: Sources = &[
    ("dxbc", "dxbc"),
    ("dxil", "dxil"),
    ("d3d9", "d3dbc"),
    ("tgsi", "tgsi"),
];

const fn sources(format: Format) -> Sources {
    match format {
        Format::Container => &[
            ("container/containers", "bin"),
            ("dxbc", "dxbc"),
            ("container", "rts0"),
        ],
        Format::Rootsig => &[("container", "hlsl"), ("container", "rts0")],
        Format::Effect => &[("d3d9", "fxb")],
        Format::Source => &[
            ("dxbc", "dxbc"),
            ("dxbc", "asm"),
            ("dxil", "dxil"),
            ("d3d9", "d3dbc"),
            ("tgsi", "tgsi"),
        ],
        Format::Dxil => &[("dxil", "dxil")],
        Format::Sm4 => &[("dxbc", "dxbc"), ("dxbc", "asm")],
        Format::D3d9 => &[("d3d9/shaders", "d3dbc"), ("d3d9/exec-spec", "d3dbc")],
        Format::Spirv => &[("spirv", "spv"), ("builtins", "spv")],
        Format::Tgsi => &[("tgsi", "tgsi"), ("tgsi", "tokens"), ("tgsi/legacy", "tokens")],
        Format::Vsir | Format::Pack => SHADERS,
        Format::Run => &[
            ("run", "spv"),
            ("run", "json"),
            ("builtins/kernels", "spv"),
            ("dxbc", "dxbc"),
            ("dxil", "dxil"),
            ("d3d9", "d3dbc"),
            ("tgsi", "tgsi"),
        ],
        Format::Json => &[
            ("container", "bin"),
            ("dxbc", "dxbc"),
            ("d3d9", "fxb"),
            ("spirv", "spv"),
            ("tgsi", "tokens"),
        ],
    }
}

/// A few files are far larger, and would take most of the time. The suite `limits` has large inputs.
const LARGEST_FILE: u64 = 32 << 10;

pub(super) struct Cases {
    format: Format,
    seed: u64,
    groups: Vec<Vec<PathBuf>>,
}

impl Cases {
    pub(super) fn new(corpus: &Path, format: Format, seed: u64) -> Result<Self> {
        let group = |&(folder, extension): &(&str, &str)| {
            let mut files = workspace::files(&corpus.join(folder), extension)?;
            files.retain(|path| path.metadata().is_ok_and(|it| it.len() <= LARGEST_FILE));
            Ok(files)
        };
        Ok(Self {
            format,
            seed,
            groups: sources(format).iter().map(group).collect::<Result<_>>()?,
        })
    }

    pub(super) fn make(&self, number: u64) -> Result<Vec<u8>> {
        let mut random = Rng::with_seed(self.seed << 32 | number);
        let group = &self.groups[random.usize(..self.groups.len())];
        let form = random.usize(..);
        let (original, donor) = (
            self.draw(group, form, &mut random)?,
            self.draw(group, form, &mut random)?,
        );
        let mut input = original.clone();
        while input == original || random.u8(..3) == 0 {
            input = harness::mutate(&input, &donor, &mut random);
        }
        Ok(input)
    }

    fn draw(&self, group: &[PathBuf], form: usize, random: &mut Rng) -> Result<Vec<u8>> {
        for path in std::iter::from_fn(|| random.choice(group)).take(1000) {
            let mut seeds = self.format.seeds(&fs::read(path)?);
            // A module's many names count as one form.
            let index = match form % seeds.len().clamp(1, 3) {
                2 => 2 + form / 3 % (seeds.len() - 2),
                index => index,
            };
            if index < seeds.len() {
                return Ok(seeds.swap_remove(index));
            }
        }
        bail!(
            "the corpus has too few files that give an input of the format {}",
            self.format
        )
    }
}
