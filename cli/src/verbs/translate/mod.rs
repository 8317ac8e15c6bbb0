mod job;
mod options;
mod pack;

use std::path::{Path, PathBuf};

use toolkit::{Language, Translation};

use self::job::{Job, Shader};
use super::one_of;
use crate::{
    batch::Batch,
    output::{self, Writer},
    paths::{is_standard, names_folder, with_suffix},
    stop::{Result, Stop},
    walk,
};

const EXAMPLES: [&str; 3] = [
    "translate ps.dxbc -o ps.spv",
    "translate vs.dxbc --next-stage ps.dxbc -o vs.wgsl",
    "translate dump/ -o out/ --interface",
];

const INTERFACE_SUFFIX: &str = ".json";
const NEEDS_FOLDER: &str = "several outputs need a folder, not `-`";

/// Translate Direct3D 9, DXBC, DXIL or TGSI to SPIR-V, WGSL or HLSL
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// The output file; with a folder or several shaders, the output folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The output's language; wgsl implies --target wgpu [default: as OUT's extension says, or else spirv]
    #[arg(long, value_name = "LANGUAGE", ignore_case = true, value_parser = one_of(Language::ALL, Language::name))]
    to: Option<Language>,
    /// Also write each output's Interface, at its path + `.json`
    #[arg(long)]
    interface: bool,
    /// Write one shader pack, which holds every module with its Interface
    #[arg(long)]
    pack: bool,
    #[command(flatten)]
    flags: options::Flags,
}

impl Args {
    pub fn run(self) -> Result {
        let language = self.language();
        if let Some(mistake) = self.mistake(language) {
            return Err(Stop::Usage(mistake));
        }

        let options = self.flags.resolve(language.target())?;
        let entries = walk::list(&self.batch.inputs);
        let job = Job::new(&self.batch, &entries, options, language);

        let suffix = format!(".{}", language.extension());
        if self.pack {
            output::spare(&self.output, self.flags.files())?;
            pack::write(&job, &self.output)
        } else if self.batch.is_many() || names_folder(&self.output) {
            self.write_folder(job, &suffix)
        } else {
            self.write_file(&job, &suffix)
        }
    }

    fn language(&self) -> Language {
        let extension = self.output.extension().unwrap_or_default();
        let mut languages = Language::ALL.iter().copied();
        let named = languages.find(|language| extension.eq_ignore_ascii_case(language.extension()));
        self.to.or(named).unwrap_or_default()
    }

    fn mistake(&self, language: Language) -> Option<&'static str> {
        let is_piped = is_standard(&self.output);
        let targets = self.flags.target.zip(language.target());

        if targets.is_some_and(|(given, implied)| given != implied) {
            Some("WGSL is for the target `wgpu` alone")
        } else if is_piped && self.batch.is_many() && !self.pack {
            Some(NEEDS_FOLDER)
        } else if is_piped && self.interface && !self.pack {
            Some("`--interface` needs an output file, not `-`")
        } else if is_piped && self.batch.json {
            Some("`--json` and `-o -` cannot share standard output")
        } else {
            None
        }
    }

    fn write_file(&self, job: &Job, suffix: &str) -> Result {
        let sources = || self.batch.inputs.iter().chain(self.flags.files());
        output::spare(&self.output, sources())?;
        if self.interface {
            output::spare(&with_suffix(self.output.clone(), INTERFACE_SUFFIX), sources())?;
        }

        let keep = |writer: &Writer, shader: &Shader, translation| {
            // Only reading the file has shown that it counts as a folder.
            let path = match shader.number {
                None => self.output.clone(),
                Some(_) if is_standard(&self.output) => return Err(Stop::Usage(NEEDS_FOLDER)),
                Some(_) => with_suffix(self.output.join(shader.relative()), suffix),
            };
            self.write(writer, translation, &path).map(|()| path)
        };
        job.run(|| Ok(Writer::default()), keep)
    }

    fn write_folder(&self, mut job: Job, suffix: &str) -> Result {
        let interface_suffix = suffix.to_owned() + INTERFACE_SUFFIX;
        job.clashes
            .protect_inputs(&self.output, &[suffix, &interface_suffix]);

        let keep = |writer: &Writer, shader: &Shader, translation| {
            let path = with_suffix(self.output.join(shader.relative()), suffix);
            self.write(writer, translation, &path).map(|()| path)
        };
        job.run(Writer::for_folder(&self.output)?, keep)
    }

    fn write(&self, writer: &Writer, translation: Translation, path: &Path) -> Result {
        if matches!(translation.code, toolkit::Code::Spirv(_)) {
            output::refuse_terminal(path)?;
        }
        let code = translation.code.into_bytes();
        if !self.interface {
            return writer.write_together(&[(path, &code)]);
        }

        // The module comes last, so that whoever sees it finds its Interface.
        let beside = with_suffix(path.to_owned(), INTERFACE_SUFFIX);
        let interface = toolkit::json::pretty(&translation.interface)?;
        writer.write_together(&[(&beside, interface.as_bytes()), (path, &code)])
    }
}
