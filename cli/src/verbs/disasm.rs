use std::path::{Path, PathBuf};

use serde::Serialize;
use toolkit::{DisassembleOptions, Kind, Source, View};

use super::one_of;
use crate::{
    batch::{Batch, Said},
    clashes::Clashes,
    input::{About, Input},
    output::{self, Writer},
    paths::{is_standard, names_folder, with_suffix},
    stop::Result,
    walk::{self, Entry},
};

const EXAMPLES: [&str; 3] = [
    "disasm ps.dxbc > ps.asm",
    "disasm ps.dxbc --as dot | dot -Tsvg > ps.svg",
    "disasm dump/ -o listings/",
];

/// Print a shader as text, or show the steps of its translation
#[derive(clap::Args)]
#[command(after_help = super::examples(&EXAMPLES))]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// The format's own text, structured VSIR, its block form, or their graph for Graphviz
    #[arg(long = "as", ignore_case = true, value_parser = one_of(View::ALL, View::name), default_value = "source")]
    view: View,
    /// Print every float as its bits, not only those that decimals would change
    #[arg(long)]
    hex_floats: bool,
    /// End each line of Direct3D assembly with the names of its constants, resources and semantics
    #[arg(long)]
    names: bool,
    /// The options of `translate`, for the views other than `source`
    #[arg(long, value_name = "FILE.json")]
    options: Option<PathBuf>,
    /// The output file; with a folder or several inputs, the output folder
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

#[derive(Serialize)]
struct Listed<'a> {
    text: &'a str,
}

impl Args {
    pub fn run(self) -> Result {
        let mut options = DisassembleOptions {
            view: self.view,
            hex_floats: self.hex_floats,
            names: self.names,
            ..Default::default()
        };
        if let Some(path) = &self.options {
            options.translation = Input::read(path)?.json()?;
        }
        let limits = options.translation.limits;

        let entries = walk::list(&self.batch.inputs);
        let takes = |source: &Source| self.takes(source);
        let mut clashes = None;
        if self.writes_folder() {
            let found = clashes.insert(Clashes::new(&self.batch.inputs, &entries, limits, &takes));
            found.protect_inputs(&self.output, &[self.suffix()]);
        } else {
            output::spare(&self.output, self.batch.inputs.iter().chain(&self.options))?;
        }

        let work = |writer: &mut Writer, entry: &Entry| {
            let Some(input) = entry.read(&limits, &takes)? else {
                return Ok(Vec::new());
            };
            let mut path = self.output.clone();
            if let Some(clashes) = &clashes {
                clashes.check(entry).about(&input)?;
                path = with_suffix(path.join(entry.relative()), self.suffix());
            }
            Ok(vec![self.list(&input, &options, writer, &path).about(&input)?])
        };

        if self.writes_folder() {
            self.batch
                .run(&entries, "listed", Writer::for_folder(&self.output)?, work)
        } else {
            self.batch.run(&entries, "listed", || Ok(Writer::default()), work)
        }
    }

    fn list(
        &self,
        input: &Input,
        options: &DisassembleOptions,
        writer: &Writer,
        path: &Path,
    ) -> Result<Said> {
        let listing = toolkit::disassemble(&input.bytes, options)?;
        if !is_standard(path) {
            writer.write_together(&[(path, listing.value.as_bytes())])?;
        }

        let mut said = if self.batch.json {
            output::json_line(&input.path, &Listed { text: &listing.value })?.into()
        } else if is_standard(path) {
            self.batch.titled(input, listing.value)
        } else {
            Said::default()
        };
        said.stderr = input.render(&listing.warnings);
        Ok(said)
    }

    fn writes_folder(&self) -> bool {
        !is_standard(&self.output) && (self.batch.is_many() || names_folder(&self.output))
    }

    fn suffix(&self) -> &'static str {
        match self.view {
            View::Source => ".asm",
            View::Dot => ".dot",
            _ => ".vsir",
        }
    }

    fn takes(&self, source: &Source) -> bool {
        match self.view {
            // A text may be an earlier run's output, which would get a listing of its own on each run.
            View::Source if source.kind().is_text() => !self.writes_folder(),
            View::Source => source.kind() != Kind::Pack,
            _ => toolkit::is_translatable(source),
        }
    }
}
