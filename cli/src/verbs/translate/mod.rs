mod names;
mod options;

use std::path::{Path, PathBuf, is_separator};

use dxcontainer::{Container, Format};
use shader_common::Interface;
use vsir::{Translation, Translator};

use self::names::{Clashes, with_suffix};
use crate::{
    batch::{Batch, Said},
    input::{Input, is_standard},
    kind::Kind,
    output,
    stop::{About, Result, Stop},
    walk::{self, Entry},
};

const EXAMPLES: &str = "\
Examples:
  shaderlith translate ps.dxbc -o ps.spv
  shaderlith translate vs.dxbc --next-stage ps.dxbc --target wgpu -o vs.spv
  shaderlith translate dump/ -o out/ --interface";

const INTERFACE_SUFFIX: &str = ".json";

/// Translate DXBC, its assembly text, or TGSI to SPIR-V
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// The output file; with a folder or several inputs, the output folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Also write each output's Interface, at its path + `.json`
    #[arg(long)]
    interface: bool,
    #[command(flatten)]
    flags: options::Flags,
}

#[derive(serde::Serialize)]
struct Written<'a> {
    output: &'a str,
    interface: &'a Interface,
}

impl Args {
    pub fn run(self) -> Result {
        self.check_usage()?;
        let options = self.flags.resolve()?;
        let entries = walk::list(&self.batch.inputs);
        let (into_folder, suffix) = (self.writes_folder(), ".spv");
        let mut clashes = Clashes::default();
        if self.batch.inputs.len() > 1 {
            clashes = Clashes::among(&entries, &options.limits);
        }
        if into_folder {
            let suffixes = [suffix, &(suffix.to_owned() + INTERFACE_SUFFIX)];
            clashes.protect_inputs(&entries, &self.output, &suffixes, &options.limits);
            output::create_folder(&self.output)?;
        }
        let work = |translator: &mut Translator, entry: &Entry| {
            let Some(input) = entry.read(&options.limits, is_translated)? else { return Ok(None) };
            clashes.check(entry).about(&input)?;
            let translation = translator.translate(&input.bytes).about(&input)?;
            if !into_folder {
                return self.write(&input, &translation, &self.output).map(Some);
            }
            let path = with_suffix(self.output.join(entry.relative()), suffix);
            output::create_folder(path.parent().unwrap_or(&self.output))?;
            self.write(&input, &translation, &path).map(Some)
        };
        self.batch.run(&entries, "translated", || Translator::new(options.clone()), work)
    }

    fn check_usage(&self) -> Result {
        Err(Stop::Usage(match is_standard(&self.output) {
            true if self.batch.is_many() => {
                "a folder or several inputs need a folder for their outputs, not `-`"
            }
            true if self.interface => "`--interface` needs an output file to write beside, not `-`",
            true if self.batch.json => "`--json` and `-o -` cannot share standard output",
            _ => return Ok(()),
        }))
    }

    fn writes_folder(&self) -> bool {
        self.batch.is_many()
            || walk::is_folder(&self.output)
            || self.output.to_string_lossy().ends_with(is_separator)
    }

    fn write(&self, input: &Input, translation: &Translation, path: &Path) -> Result<Said> {
        let code = translation.spirv_bytes();
        if self.interface {
            let beside = with_suffix(path.to_owned(), INTERFACE_SUFFIX);
            let interface = output::json_file(&translation.interface)?;
            output::write_together(&[(&beside, interface.as_bytes()), (path, &code)])?;
        } else {
            output::write_binary(path, &code)?;
        }
        if !self.batch.json {
            return Ok(Said::default());
        }
        let written = Written { output: &path.to_string_lossy(), interface: &translation.interface };
        output::json_line(&input.path, &written).map(Said::from)
    }
}

/// Whether a file in a folder is translated or refused, rather than skipped. SPIR-V is left alone, as it
/// may be the output of an earlier run.
fn is_translated(kind: Kind, bytes: &[u8]) -> bool {
    match kind {
        Kind::Container => !Container::parse(bytes).is_ok_and(|it| it.format() == Format::RootSignature),
        Kind::Listing | Kind::Tgsi | Kind::Direct3d9 => true,
        Kind::Spirv | Kind::SpirvText | Kind::RootSignature => false,
    }
}
