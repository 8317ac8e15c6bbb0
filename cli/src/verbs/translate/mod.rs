mod names;
mod options;

use std::{
    path::{MAIN_SEPARATOR, Path, PathBuf, is_separator},
    sync::{Mutex, PoisonError},
};

use dxcontainer::{Container, Format};
use shader_common::Interface;
use vsir::{
    Options, Target, Translation, Translator,
    pack::{Key, Pack},
};

use self::names::{Clashes, with_suffix};
use crate::{
    batch::{Batch, Product, Said},
    input::{Input, is_standard},
    kind::Kind,
    output::{self, Writer},
    problem::Problem,
    stop::{About, Result, Stop},
    walk::{self, Entry},
};

const EXAMPLES: [&str; 3] = [
    "translate ps.dxbc -o ps.spv",
    "translate vs.dxbc --next-stage ps.dxbc --to wgsl -o vs.wgsl",
    "translate dump/ -o out/ --interface",
];

const INTERFACE_SUFFIX: &str = ".json";

/// Translate DXBC, its assembly text, or TGSI to SPIR-V or WGSL
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// The output file; with a folder or several inputs, the output folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The output's language; wgsl implies --target wgpu
    #[arg(
        long,
        value_enum,
        value_name = "LANGUAGE",
        ignore_case = true,
        default_value_t
    )]
    to: Language,
    /// Also write each output's Interface, at its path + `.json`
    #[arg(long)]
    interface: bool,
    /// Write one shader pack, which holds every module with its Interface
    #[arg(long)]
    pack: bool,
    #[command(flatten)]
    flags: options::Flags,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Language {
    #[default]
    Spirv,
    Wgsl,
}

#[derive(serde::Serialize)]
struct Written<'a> {
    output: &'a str,
    interface: &'a Interface,
}

impl Args {
    pub fn run(self) -> Result {
        if let Some(mistake) = self.mistake() {
            return Err(Stop::Usage(mistake));
        }
        let options = self
            .flags
            .resolve((self.to == Language::Wgsl).then_some(Target::Wgpu))?;
        let entries = walk::list(&self.batch.inputs);
        let mut clashes = Clashes::default();
        if self.batch.inputs.len() > 1 {
            clashes = Clashes::among(&entries, &options.limits);
        }
        let job = Job {
            args: &self,
            options,
            entries: &entries,
            clashes,
        };
        let names_folder =
            walk::is_folder(&self.output) || self.output.to_string_lossy().ends_with(is_separator);
        if self.pack {
            job.write_pack()
        } else if self.batch.is_many() || names_folder {
            job.write_folder()
        } else {
            job.each(None, |writer, _, _, translation| {
                self.write(writer, translation, self.output.clone())
            })
        }
    }

    fn mistake(&self) -> Option<&'static str> {
        let (is_piped, is_wgsl) = (is_standard(&self.output), self.to == Language::Wgsl);
        let is_for_vulkan = self.flags.target.is_some_and(|target| target != Target::Wgpu);
        let mistakes = [
            (
                is_wgsl && is_for_vulkan,
                "`--to wgsl` is for the target `wgpu` alone",
            ),
            (self.pack && is_wgsl, "a pack holds SPIR-V, not WGSL"),
            (
                is_piped && self.batch.is_many() && !self.pack,
                "several outputs need a folder, not `-`",
            ),
            (
                is_piped && self.interface && !self.pack,
                "`--interface` needs an output file, not `-`",
            ),
            (
                is_piped && self.batch.json,
                "`--json` and `-o -` cannot share standard output",
            ),
        ];
        mistakes
            .into_iter()
            .find_map(|(is_made, message)| is_made.then_some(message))
    }

    fn write(&self, writer: &Writer, translation: &Translation, path: PathBuf) -> Result<PathBuf> {
        let code = match self.to {
            Language::Spirv => output::refuse_terminal(&path).map(|()| translation.spirv_bytes())?,
            Language::Wgsl => translation.to_wgsl()?.into_bytes(),
        };
        if self.interface {
            let beside = with_suffix(path.clone(), INTERFACE_SUFFIX);
            let interface = output::json_file(&translation.interface)?;
            writer.write_together(&[(&beside, interface.as_bytes()), (&path, &code)])?;
        } else {
            writer.write_together(&[(&path, &code)])?;
        }
        Ok(path)
    }
}

struct Job<'a> {
    args: &'a Args,
    options: Options,
    entries: &'a [Entry<'a>],
    clashes: Clashes<'a>,
}

impl Job<'_> {
    /// Hands each translation to `keep`, which tells the file that it goes to.
    fn each(
        &self,
        empty_folder: Option<&Path>,
        keep: impl Fn(&Writer, &Entry, &Input, &Translation) -> Result<PathBuf> + Sync,
    ) -> Result {
        let batch = &self.args.batch;
        let work = |(translator, writer): &mut (Translator, Writer), entry: &Entry| {
            let Some(input) = entry.read(&self.options.limits, is_translated)? else {
                return Ok(None);
            };
            self.clashes.check(entry).about(&input)?;
            let translation = translator
                .translate(&input.bytes)
                .map_err(|it| refusal(it, &input))
                .about(&input)?;
            let path = keep(writer, entry, &input, &translation).about(&input)?;
            let written = Written {
                output: &path.to_string_lossy(),
                interface: &translation.interface,
            };
            Ok(Some(if batch.json {
                output::json_line(&input.path, &written)?.into()
            } else {
                Said::default()
            }))
        };
        let state = || {
            let writer = empty_folder
                .map(Writer::for_empty)
                .transpose()?
                .unwrap_or_default();
            Ok((Translator::new(self.options.clone()), writer))
        };
        batch.run(self.entries, "translated", Product::Files, state, work)
    }

    fn write_folder(mut self) -> Result {
        let folder = &self.args.output;
        let suffix = if self.args.to == Language::Wgsl {
            ".wgsl"
        } else {
            ".spv"
        };
        let suffixes = [suffix, &(suffix.to_owned() + INTERFACE_SUFFIX)];
        self.clashes
            .protect_inputs(self.entries, folder, &suffixes, &self.options.limits);
        output::create_folder(folder)?;
        let is_empty = folder.read_dir().is_ok_and(|mut files| files.next().is_none());
        self.each(is_empty.then_some(folder), |writer, entry, _, translation| {
            let path = with_suffix(folder.join(entry.relative()), suffix);
            if let Some(subfolder) = path.parent().filter(|&parent| parent != folder) {
                output::create_folder(subfolder)?;
            }
            self.args.write(writer, translation, path)
        })
    }

    /// After failures the shaders that did translate make a pack, but that never replaces an earlier one.
    fn write_pack(self) -> Result {
        let (path, pack) = (&self.args.output, Mutex::new(Pack::new()));
        let ended = self.each(None, |_, entry, input, translation| {
            let (name, key) = (
                name_in_pack(entry.relative())?,
                Key::new(&input.bytes, &self.options),
            );
            pack.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(name, Some(key), translation);
            Ok(path.clone())
        });
        let pack = pack.into_inner().unwrap_or_else(PoisonError::into_inner);
        match ended {
            Ok(()) if pack.is_empty() => Err(Problem::new("not written: no shader was found")
                .in_file(path)
                .into()),
            Ok(()) => output::write_binary(path, &pack.to_bytes()),
            Err(Stop::Reported) if !pack.is_empty() && path.is_file() => {
                let problem = Problem::new("left as it was, because some inputs failed").in_file(path);
                Err(problem
                    .with_help("remove it first to get a pack of the others")
                    .into())
            }
            Err(Stop::Reported) if !pack.is_empty() => {
                output::write_binary(path, &pack.to_bytes()).and(ended)
            }
            Err(stop) => Err(stop),
        }
    }
}

/// The translator knows fewer formats than the command, which can often say what the input is instead.
fn refusal(error: vsir::Error, input: &Input) -> Problem {
    match (error.kind(), Kind::evident(&input.bytes)) {
        (vsir::ErrorKind::Unrecognised, Some(kind)) => kind.is_not("DXBC, its assembly text, or TGSI"),
        _ => error.into(),
    }
}

/// The path with `/` on every platform, so that a pack is the same wherever it was made.
fn name_in_pack(relative: &Path) -> Result<String> {
    let name = relative
        .to_str()
        .ok_or_else(|| Problem::new("a name in a pack must be valid Unicode"))?;
    Ok(name.replace(MAIN_SEPARATOR, "/"))
}

/// Whether a file in a folder is translated or refused, rather than skipped. SPIR-V and packs are left
/// alone, as they may be the output of an earlier run.
fn is_translated(kind: Kind, bytes: &[u8]) -> bool {
    match kind {
        Kind::Container => !Container::parse(bytes).is_ok_and(|it| it.format() == Format::RootSignature),
        Kind::Listing | Kind::Tgsi | Kind::Direct3d9 => true,
        Kind::Spirv | Kind::SpirvText | Kind::RootSignature | Kind::Pack => false,
    }
}
