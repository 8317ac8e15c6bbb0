//! Translates every shader of a batch, whatever then becomes of the results.

use std::path::PathBuf;

use serde::Serialize;
use shader_common::Interface;
use toolkit::{Language, Translation, Translator};
use vsir::Options;

use crate::{
    batch::{Batch, Said},
    clashes::Clashes,
    input::{About, Input},
    output::{self, Writer},
    paths::with_suffix,
    stop::Result,
    walk::Entry,
};

pub struct Job<'a> {
    batch: &'a Batch,
    entries: &'a [Entry<'a>],
    pub language: Language,
    pub options: Options,
    pub clashes: Clashes<'a>,
}

/// A file of the batch, or one of the shaders in a file that holds several.
pub struct Shader<'a> {
    entry: &'a Entry<'a>,
    pub input: &'a Input,
    /// Its place among the shaders of its file.
    pub number: Option<usize>,
}

impl Shader<'_> {
    /// Its name within an output folder or a pack.
    pub fn relative(&self) -> PathBuf {
        numbered(self.entry.relative().to_owned(), self.number)
    }
}

fn numbered(path: PathBuf, number: Option<usize>) -> PathBuf {
    match number {
        Some(number) => with_suffix(path, &format!(".{number}")),
        None => path,
    }
}

#[derive(Serialize)]
struct Written<'a> {
    output: &'a str,
    interface: &'a Interface,
}

impl<'a> Job<'a> {
    pub fn new(batch: &'a Batch, entries: &'a [Entry], options: Options, language: Language) -> Self {
        let clashes = Clashes::new(&batch.inputs, entries, options.limits, &toolkit::is_translatable);
        Self {
            batch,
            entries,
            language,
            options,
            clashes,
        }
    }

    /// Hands each translation to `keep`, which tells the file that it goes to.
    pub fn run(
        &self,
        writer: impl Fn() -> Result<Writer>,
        keep: impl Fn(&Writer, &Shader, Translation) -> Result<PathBuf> + Sync,
    ) -> Result {
        let state = || Ok((Translator::new(self.options.clone(), self.language), writer()?));
        let work = |(translator, writer): &mut (Translator, Writer), entry: &Entry| {
            self.each_shader(entry, |shader| {
                let translation = translator.translate(&shader.input.bytes)?;
                let interface = self.batch.json.then(|| translation.interface.clone());
                let mut said = Said {
                    stderr: shader.input.render(&translation.interface.warnings),
                    ..Said::default()
                };

                let path = keep(writer, shader, translation)?;
                if let Some(interface) = &interface {
                    let written = Written {
                        output: &path.to_string_lossy(),
                        interface,
                    };
                    said.stdout = output::json_line(&shader.input.path, &written)?;
                }
                Ok(said)
            })
        };
        self.batch.run(self.entries, "translated", state, work)
    }

    fn each_shader(&self, entry: &Entry, mut work: impl FnMut(&Shader) -> Result<Said>) -> Result<Vec<Said>> {
        let Some(file) = entry.read(&self.options.limits, &toolkit::is_translatable)? else {
            return Ok(Vec::new());
        };
        self.clashes.check(entry).about(&file)?;

        let mut attempt = |input: &Input, number| {
            let said = work(&Shader { entry, input, number }).about(input);
            said.or_else(|stop| self.batch.failure(&input.path, stop))
        };
        let Some(members) = toolkit::members(&file.bytes).about(&file)? else {
            return Ok(vec![attempt(&file, None)?]);
        };

        let attempts = members.into_iter().enumerate().map(|(number, member)| {
            let input = Input {
                path: numbered(file.path.clone(), Some(number)),
                bytes: member.bytes.into_owned(),
            };
            attempt(&input, Some(number))
        });
        attempts.collect()
    }
}
