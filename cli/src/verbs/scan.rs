use std::path::{Path, PathBuf};

use dxcontainer::ChecksumState;
use serde::Serialize;
use shader_common::text::Printable;
use toolkit::Find;

use crate::{
    batch::{Batch, Said},
    input, output,
    paths::{display_name, is_standard},
    problem::Problem,
    show::table::cell,
    stop::{Result, Stop},
    walk::{self, Entry},
};

const EXAMPLES: [&str; 2] = ["scan cache.bin", "scan game/ --extract shaders/"];

/// Find containers and SPIR-V modules inside any file
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES), mut_arg("json", |arg| arg.help("Print one line of JSON for each find")))]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Write each find into this folder. It is named by its hash, so copies become one file
    #[arg(long, value_name = "DIR")]
    extract: Option<PathBuf>,
}

#[derive(Serialize)]
struct Found<'a> {
    #[serde(flatten)]
    find: &'a Find<'a>,
    output: Option<String>,
}

impl Args {
    pub fn run(self) -> Result {
        if self.extract.as_deref().is_some_and(is_standard) {
            return Err(Stop::Usage("`--extract` needs a folder, not `-`"));
        }
        let entries = walk::list(&self.batch.inputs);
        self.extract.as_deref().map(output::create_folder).transpose()?;

        let work = |(): &mut (), entry: &Entry| {
            let path = entry.is_file()?.then_some(&entry.path);
            path.into_iter().map(|path| self.scan(path)).collect()
        };
        self.batch.run(&entries, "scanned", || Ok(()), work)
    }

    fn scan(&self, path: &Path) -> Result<Said> {
        let unreadable = |error| Problem::unreadable(path, &error);
        let (stream, _) = input::open(path).map_err(unreadable)?;

        let mut said = Said::default();
        let visit = |find: Find| self.take(path, &find).map(|line| said.stdout += &line);
        let broken_headers = toolkit::scan(stream, visit).map_err(unreadable)??;

        if broken_headers > 0 {
            let message =
                "some places start as a shader does but hold none: it may be compressed or cut short";
            said.stderr = Problem::warning(message).in_file(path).render();
        } else if said.stdout.is_empty() && !self.batch.is_many() {
            said.stderr = format!("{}: no shader found\n", Printable(&display_name(path)));
        }
        Ok(said)
    }

    /// Extracts a find if that is wanted, and gives its line.
    fn take(&self, path: &Path, find: &Find) -> Result<String> {
        let mut output = None;
        if let Some(folder) = &self.extract {
            let file = folder.join(&find.hash).with_extension(find.format.extension());
            output::write_binary(&file, find.bytes)?;
            output = Some(display_name(&file));
        }
        if self.batch.json {
            return output::json_line(path, &Found { find, output });
        }

        let Find {
            offset,
            size,
            format,
            hash,
            ..
        } = find;
        let name = display_name(path);
        let stage = cell(find.stage.as_ref());
        let note = cell((find.checksum == Some(ChecksumState::Wrong)).then_some("  wrong checksum"));
        Ok(format!(
            "{}: {offset:#010x} {size:8}  {format:14}  {stage:8}  {hash}{note}\n",
            Printable(&name)
        ))
    }
}
